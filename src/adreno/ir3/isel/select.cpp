#include "adreno/ir3/isel/select.h"

#include "adreno/ir3/isel/emitter.h"
#include "adreno/ir3/isel/memory.h"
#include "adreno/ir3/isel/planner.h"
#include "adreno/ir3/occupancy.h"
#include "compiler/nir/analysis/preamble.h"
#include "util/error.h"

namespace scoria::ir3 {
namespace {

// Beyond these, stc would need a1.x.
constexpr uint32_t kStorableWords = 256;
// The preamble leaves this much of the constant file.
constexpr uint32_t kImmediateVec4s = 32;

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

nir::PreambleRoom room_after(const Arguments& arguments, const Program& program) {
  return {.first = arguments.constant_vec4s * isel::kVec4Words,
          .stored_end = kStorableWords,
          .end = (constant_file_vec4s(program) - kImmediateVec4s) * isel::kVec4Words};
}

unsigned first_free_register(std::span<const Input> inputs) {
  return div_round_up(inputs.back().position + inputs.back().reg_class.size(),
                      backend::kHalvesPerWord);
}

void copy_uniforms(const nir::UniformCopy& copy, isel::Output& output) {
  Builder& builder = output.builder;
  const auto number = [&](uint32_t value) {
    if (value <= isel::kLargestImmediateSlot) return immediate(value);
    const Temp temp = builder.program().new_temp(full_class());
    builder.move(temp, immediate(value));
    return Operand(temp);
  };
  MemoryFields fields;
  fields.base = copy.descriptor[0];
  output.use_uniforms(fields.base, copy.descriptor[1]);
  for (uint32_t done = 0; done < copy.rows; done += kLongestCopyVec4s) {
    fields.offset = static_cast<int16_t>(std::min(copy.rows - done, kLongestCopyVec4s));
    const std::array operands = {number(copy.first_row + done), Operand(),
                                 number(copy.descriptor[1])};
    builder.move(a1(), immediate(copy.first_slot + done * isel::kVec4Words, true));
    builder.emit(Opcode::ldc_k, {}, operands, pack(fields));
  }
}

// One fiber of the first wave runs it.
void select_preamble(const nir::Preamble& preamble, nir::RewriteGate& gate, isel::Output& output) {
  Builder& builder = output.builder;
  builder.begin_if(builder.branch({}, {.test = Test::preamble}), false);
  builder.begin_if(builder.branch({}, {.test = Test::elected}), true);
  for (const nir::UniformCopy& copy : preamble.copies) copy_uniforms(copy, output);
  if (preamble.shader) {
    isel::Facts facts(*preamble.shader, {.stores = preamble.stores});
    const std::span<const isel::Step> steps =
        isel::Planner(builder.program().gpu->can, *preamble.shader, facts, gate).run();
    isel::Emitter(*preamble.shader, facts, steps, output).run();
  }
  builder.end_if({});
  builder.end_if({});
}

}  // namespace

Selection select_instructions(const nir::Shader& shader, const Arguments& arguments,
                              nir::RewriteGate& gate, Program& program) {
  describe_shader(shader, program);
  program.loads.push_vec4s = arguments.push_vec4s;
  const nir::PreambleRoom room = room_after(arguments, program);
  const std::optional<nir::Preamble> preamble = nir::find_preamble(shader, room, gate);
  isel::Facts facts(shader, preamble ? isel::Slots{.loads = preamble->loads} : isel::Slots());
  isel::Planner planner(program.gpu->can, shader, facts, gate);
  if (arguments.allows_prefetches) planner.allow_prefetches(first_free_register(arguments.inputs));
  const std::span<const isel::Step> steps = planner.run();

  isel::Output output(program, shader, arguments.inputs, planner.prefetches(),
                      div_round_up(preamble ? preamble->end : room.first, isel::kVec4Words));
  if (preamble) select_preamble(*preamble, gate, output);
  isel::Emitter(shader, facts, steps, output).run();
  return output.finish();
}

}  // namespace scoria::ir3
