#include "sim/amd/shader/behaviour.h"

#include <string>

#include "sim/amd/shader/core_rules.h"

namespace scoria::sim::amd {

void Behaviours::define(std::initializer_list<std::string_view> name_parts,
                        const Behaviour& behaviour) {
  std::string name;
  for (const std::string_view part : name_parts) name += part;
  if (const std::optional<isa::Opcode> opcode = isa::find_opcode(name))
    (*this)[*opcode] = behaviour;
}

const CoreRules& core_rules(const scoria::amd::Gpu& gpu) {
  static constexpr CoreRules kGfx10Core;
  static constexpr const CoreRules* kByGeneration[] = {&kGfx10Core, &kGfx9Core, &kGfx11Core};
  return *kByGeneration[static_cast<unsigned>(gpu.generation)];
}

const Behaviour& behaviour_of(isa::Opcode opcode) {
  static const Behaviours behaviours = [] {
    Behaviours table;
    define_control(table);
    define_scalar_alu(table);
    define_scalar_memory(table);
    define_vector_floats(table);
    define_vector_conversions(table);
    define_vector_integers(table);
    define_vector_comparisons(table);
    define_cross_lane(table);
    define_vector_memory(table);
    define_lds(table);
    define_formatted_buffers(table);
    define_image_accesses(table);
    define_sampling(table);
    define_graphics(table);
    define_interpolation(table);
    return table;
  }();
  return behaviours[opcode];
}

}  // namespace scoria::sim::amd
