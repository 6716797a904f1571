#include "adreno/ir3/isel/select.h"

#include "adreno/ir3/isel/emitter.h"
#include "adreno/ir3/isel/planner.h"
#include "compiler/nir/analysis/preamble.h"
#include "util/error.h"

namespace scoria::ir3 {
namespace {

// Beyond these, stc would need a1.x.
constexpr uint32_t kStorableWords = 256;

void describe_shader(const nir::Shader& shader, Program& program) {
  const nir::Interface& interface = shader.interface;
  SCORIA_ASSERT(interface.private_arrays.size() <= 1);
  program.stage = interface.stage;
  program.workgroup_invocations = interface.workgroup_invocations();
  program.local_bytes = interface.shared_bytes;
  const nir::OpSet& ops = shader.ops();
  if (ops.contains(nir::Op::load_private) || ops.contains(nir::Op::store_private)) {
    program.private_bytes = interface.private_arrays[0].bytes;
  }
}

void select(const nir::Shader& shader, const isel::Slots& slots, nir::RewriteGate& gate,
            isel::Output& output) {
  isel::Facts facts(shader, slots);
  const std::span<const isel::Step> steps = isel::Planner(shader, facts, gate).run();
  isel::Emitter(shader, facts, steps, output).run();
}

// One fiber of the first wave runs it.
void select_preamble(const nir::Preamble& preamble, uint32_t first_word, nir::RewriteGate& gate,
                     isel::Output& output) {
  Builder& builder = output.builder;
  builder.begin_if(builder.branch({}, {.test = Test::preamble}), false);
  builder.begin_if(builder.branch({}, {.test = Test::elected}), true);
  select(preamble.shader, {.first_word = first_word, .stores = preamble.stores}, gate, output);
  builder.end_if({});
  builder.end_if({});
}

}  // namespace

Selection select_instructions(const nir::Shader& shader, const Arguments& arguments,
                              nir::RewriteGate& gate, Program& program) {
  describe_shader(shader, program);
  isel::Slots slots = {.first_word = arguments.constant_vec4s * isel::kVec4Words};
  const std::optional<nir::Preamble> preamble =
      nir::find_preamble(shader, kStorableWords - slots.first_word, gate);
  const uint32_t first_immediate_vec4 =
      arguments.constant_vec4s +
      div_round_up(preamble ? preamble->slot_count : 0, isel::kVec4Words);

  isel::Output output(program, shader.ops(), arguments.inputs, first_immediate_vec4);
  if (preamble && preamble->slot_count != 0) {
    select_preamble(*preamble, slots.first_word, gate, output);
    slots.loads = preamble->loads;
  }
  select(shader, slots, gate, output);
  return output.finish();
}

}  // namespace scoria::ir3
