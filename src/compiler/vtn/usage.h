// How the Function and Private variables are used, which decides where they live. It is known
// before any code is built, from one look at each instruction.
#pragma once

#include "compiler/vtn/context.h"

namespace scoria::vtn {

// Of a variable or a pointer parameter, and of every pointer that is derived from it.
struct Usage {
  uint32_t variable = 0;                  // Its id; 0 for a parameter.
  uint32_t constant = 0;                  // The id of a constant that is stored to the whole of it.
  bool written = false;                   // With anything but that constant.
  bool indexed = false;                   // An array or matrix in it is indexed at run time.
  std::optional<uint16_t> private_array;  // Calls take turns, so all can share one.
};

class Usages {
 public:
  explicit Usages(Context& context)
      : context_(context), usages_(context.arena, 1), chosen_(context.arena) {}

  // In the order of the module, once the result is reserved and before any function runs.
  void note(Instruction instruction);
  // When the callee's own calls have been noted.
  void note_argument(uint32_t argument, uint32_t parameter);

  // For each instruction that the entry point can reach, if the module has variable pointers.
  void note_pointer_sources(Instruction instruction);
  // Whether the variable with that id may be where a variable pointer comes from.
  bool may_be_chosen(uint32_t id) const { return id < chosen_.size() && chosen_[id]; }

  // Pointers into other memory share one Usage, which means nothing.
  Usage& of(uint32_t id) { return usages_[context_.id(id).usage]; }

 private:
  void note_root(Instruction instruction, uint32_t variable);
  void note_derived(Instruction instruction);
  void note_store(uint32_t pointer, uint32_t value);
  bool indexes_dynamically(const Type* type, std::span<const uint32_t> indices);
  bool set_pointee(Instruction instruction);

  Context& context_;
  Vec<Usage> usages_;
  Vec<bool> chosen_;
};

}  // namespace scoria::vtn
