// Decides where each variable lives, and gives out room in the shader's interface.
#pragma once

#include "compiler/vtn/pointers.h"
#include "compiler/vtn/translate.h"
#include "compiler/vtn/usage.h"

namespace scoria::vtn {

class Placement {
 public:
  Placement(Context& context, Usages& usages, const Options& options)
      : context_(context),
        usages_(usages),
        options_(options),
        live_(context.arena),
        tables_(context.arena),
        choosable_buffers_(context.arena) {}

  // Defines the id of an OpVariable. It stores no initializer.
  const Pointer& declare(Instruction variable);

  // Variables end in the reverse of the order of their declarations.
  uint32_t live_count() const { return live_.size(); }
  void release_down_to(uint32_t count);

  // The variables that a variable pointer may point into.
  std::span<const Pointer* const> choosable_buffers() const { return choosable_buffers_; }

  uint32_t place_of(Storage& storage) {
    if (!storage.place) [[unlikely]] {
      storage.place = allocate(storage);
    }
    return *storage.place;
  }

  // An index into Interface::resources.
  uint32_t resource_of(const Storage& storage, nir::Resource::Kind kind);

 private:
  // A constant in Interface::constant_data.
  struct Table {
    uint32_t constant;
    uint32_t offset;
  };

  Space space_of(const Storage& storage);
  Space space_of_io(const Storage& storage);
  Space space_of_own(const Storage& storage);
  uint32_t declare_registers(const Type& type);
  uint32_t allocate(const Storage& storage);
  uint32_t allocate_private_array(const Storage& storage);
  uint32_t allocate_shared(const Type& type);
  uint32_t find_or_add_table(const Storage& storage);
  void write_table(const Type& type, const Value* values, uint32_t offset);

  Context& context_;
  Usages& usages_;
  const Options& options_;
  Vec<Storage*> live_;
  Vec<Table> tables_;
  Vec<const Pointer*> choosable_buffers_;
  uint64_t private_bytes_ = 0;
  uint64_t unplaced_shared_bytes_ = 0;
};

}  // namespace scoria::vtn
