// The registers that a wave starts with.
#include <algorithm>

#include "amd/aco/isel/emitter.h"
#include "util/error.h"

namespace scoria::aco::isel {

using nir::Value;

Temp Emitter::argument(uint32_t number, File file) {
  SCORIA_ASSERT(number < isa::kSgprCount);
  Vec<Temp>& arguments = arguments_[file];
  if (number >= arguments.size()) arguments.resize(number + 1);
  if (!arguments[number]) arguments[number] = program_.new_temp(RegClass::words(file, 1));
  return arguments[number];
}

void Emitter::emit_argument(Value value, File file) {
  SCORIA_ASSERT(shader_.type(value) == nir::kWord);
  define(value, argument(shader_[value].immediate(), file));
}

bool Emitter::is_pointer(Value value) const {
  const std::span<const Value> words = shader_.sources(value);
  return shader_.op(value) == nir::Op::vec && words.size() == 2 &&
         shader_.op(words[0]) == nir::Op::argument && shader_.is_constant(words[1]);
}

// An argument and a constant high word are put together where they are first needed, unless that is
// in a loop. All other places share a pair that is made at the entry.
void Emitter::emit_pointer(Value value) {
  const std::span<const Value> words = shader_.sources(value);
  const Temp low = operand(words[0]).temp();
  const uint32_t high = operand(words[1]).data;
  Pointer* pointer = std::find_if(pointers_.begin(), pointers_.end(), [&](const Pointer& known) {
    return known.low == low && known.high == high;
  });
  const bool is_first = pointer == pointers_.end();
  if (is_first) pointer = &pointers_.push_back({low, high});
  if (is_first && loops_.empty()) {
    define(value, gather(words, File::scalar));
    return;
  }
  if (!pointer->at_entry) pointer->at_entry = program_.new_temp(scalar_class(2));
  define(value, pointer->at_entry);
}

// Comes last, when it is known which arguments are used.
void Emitter::emit_entry() {
  Vec<Definition> definitions(program_.arena());
  for (const File file : {File::scalar, File::vector}) {
    for (uint32_t number = 0; number < arguments_[file].size(); ++number) {
      const Temp argument = arguments_[file][number];
      if (argument) definitions.push_back(Definition(argument).fixed_at(position_of(number)));
    }
  }
  Vec<Instr*> prologue(program_.arena(), 1, program_.create(backend::kEntry, definitions, {}));
  for (const Pointer& pointer : pointers_) {
    if (!pointer.at_entry) continue;
    prologue.push_back(program_.create(backend::kCollect, {pointer.at_entry},
                                       {pointer.low, Operand::constant(pointer.high)}));
  }
  Block& first = program_.blocks[0];
  first.insert(first.logical_begin() + 1, prologue);
  if (!interpolates_) return;
  // Ahead of all that is scheduled, so that interpolation need not wait for it.
  const Operand primitives = physical(isa::sgpr(program_.primitive_sgpr));
  first.insert(0, std::array{program_.make(Opcode::s_mov_b32, {m0()}, {primitives})});
}

}  // namespace scoria::aco::isel
