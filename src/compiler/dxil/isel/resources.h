// Gives descriptors their registers, and makes handles for them.
//
// nir knows a descriptor's kind but not its type, so that comes from the ops that use it.
#pragma once

#include "compiler/dxil/intrinsics.h"
#include "compiler/dxil/isel/select.h"
#include "compiler/nir/analysis/bounds.h"

namespace scoria::dxil {

// The rows of the constant buffer that describes a dispatch.
constexpr uint32_t kWorkgroupCountRow = 0;
constexpr uint32_t kBaseWorkgroupRow = 1;

class Resources {
 public:
  // Fills in the program's resources.
  Resources(const nir::Shader& shader, const Layout& layout, Program& program,
            Intrinsics& intrinsics);

  const Resource& of(nir::Value descriptor) const {
    return program_.resources[index_of(descriptor)];
  }
  // Null if the shader does not read it.
  const Resource* push_constants() const { return at(push_constants_); }
  const Resource* dispatch() const { return at(dispatch_); }

  // `element` is a word, which is ignored unless the resource is an array.
  Value create_handle(const Resource& resource, Value element);

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  const Resource* at(uint32_t index) const {
    return index == kNone ? nullptr : &program_.resources[index];
  }
  uint32_t index_of(nir::Value descriptor) const;
  uint32_t add(Resource resource);
  void add_descriptors();
  void note_use(nir::Value value, std::span<const nir::Bounds> bounds);
  void note_image(nir::Value value);
  void note_own_rows(uint32_t& index, std::string_view name, uint32_t number, uint32_t rows);
  Value annotate(const Resource& resource, Value handle);

  const nir::Shader& shader_;
  const Layout& layout_;
  Program& program_;
  Intrinsics& intrinsics_;
  std::span<uint32_t> indices_;  // Into the program's resources, for each of nir's.
  std::array<uint32_t, 4> class_sizes_ = {};
  uint32_t push_constants_ = kNone;
  uint32_t dispatch_ = kNone;
};

}  // namespace scoria::dxil
