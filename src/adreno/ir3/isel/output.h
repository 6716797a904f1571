// What the preamble and the main shader are both emitted into.
#pragma once

#include <array>
#include <optional>

#include "adreno/ir3/builder.h"
#include "adreno/ir3/isel/select.h"

namespace scoria::ir3::isel {

constexpr uint32_t kVec4Words = 4;

constexpr bool is_same_value(Operand a, Operand b) { return a.kind == b.kind && a.data == b.data; }

class Output {
 public:
  // Emits the entry, with the inputs, the prefetched texels and the ids that the shader reads.
  Output(Program& program, const nir::Shader& shader, std::span<const Input> inputs,
         const adreno::Prefetches& prefetches, uint32_t first_immediate_vec4);

  // The word of the constant file that holds these bits. Nothing if the file is full.
  std::optional<uint32_t> intern(uint32_t bits);

  // Notes that an instruction reads a uniform buffer behind this base. The slot matters
  // only if that is kNotBindless.
  void use_uniforms(uint8_t base, uint32_t slot);

  // The operand is one that a collect takes.
  void set_output(nir::IoSlot slot, Operand value);

  // Ends the program.
  Selection finish();

  Builder builder;
  Selection selection;
  std::array<Temp, 3> local_id = {};
  std::array<Temp, 3> workgroup_id = {};
  Temp fiber_id;  // Only on a GPU without getfiberid.
  std::array<Temp, std::tuple_size_v<adreno::Prefetches>> prefetched = {};
  Vec<Definition> arguments;  // Of the entry. The inputs come first.

 private:
  void define_prefetched();
  void compute_fiber_id(const nir::Interface& interface);
  std::span<const Operand> parts_of(unsigned location) const;
  Temp gather(std::span<const Operand> parts);
  void emit_end();

  std::span<Operand> outputs_;  // By slot, once there is one.
  Vec<uint32_t> immediates_;
  uint32_t capacity_;
  std::span<uint16_t> table_;  // A hash table of positions in `immediates_`, plus one.
};

}  // namespace scoria::ir3::isel
