#include "adreno/a7xx/ir3/preamble.h"

#include <algorithm>

#include "adreno/ir3/occupancy.h"

namespace scoria::ir3::a7xx {
namespace {

// The elected arm, which selection has put into the first if.
Block* find_preamble(Program& program) {
  const Block& entry = program.blocks[0];
  const Instr* branch = entry.terminator();
  if (!branch || branch->fields<BranchFields>().test != Test::preamble) return nullptr;
  return &program.blocks[program.blocks[entry.successors.vector[0]].successors.vector[0]];
}

Vec<Instr*> make_loads(Program& program) {
  const ConstantLoads loads = program.loads;
  Vec<Instr*> code(program.arena());
  if (loads.push_vec4s != 0) {
    const auto words = static_cast<int16_t>(loads.push_vec4s * kVec4);
    code.push_back(program.make(Opcode::stsc, {}, {Operand(), immediate(0)},
                                pack(MemoryFields{.offset = words})));
  }
  if (loads.immediate_vec4s != 0) {
    const Operand place = immediate(loads.first_immediate_vec4 * kVec4, true);
    const MemoryFields fields = {.offset = static_cast<int16_t>(loads.immediate_vec4s),
                                 .base = kNotBindless};
    code.push_back(program.make(Opcode::mov, {a1()}, {place}, move_payload(true)));
    code.push_back(program.make(
        Opcode::ldc_k, {}, {immediate(0), Operand(), immediate(kImmediatesBuffer)}, pack(fields)));
  }
  return code;
}

void mark_address_writes(std::span<Instr* const> code) {
  for (Instr* instr : code) {
    if (instr->definition_count == 0 || !instr->definition().is_special()) continue;
    auto fields = instr->fields<AluFields>();
    fields.early = true;
    instr->payload = pack(fields);
  }
}

}  // namespace

std::span<Instr* const> take_early_preamble(Program& program) {
  Vec<Instr*> code = make_loads(program);
  if (Block* arm = find_preamble(program)) {
    if (!append_as_scalar(program, *arm, code)) {
      code.append(arm->instrs);
      arm->instrs = code;
      return {};
    }
    arm->instrs.clear();
  }
  mark_address_writes(code);
  return {code.data(), code.size()};  // The items are in the arena.
}

}  // namespace scoria::ir3::a7xx
