// What only vertex and fragment shaders need after allocation. No varying may be read after a kill.
#include <algorithm>

#include "adreno/ir3/occupancy.h"
#include "adreno/ir3/passes.h"
#include "compiler/backend/copy_list.h"

namespace scoria::ir3 {
namespace {

// Where a flag may stand that each fiber must meet once: outside loops, and where no branch passes.
std::span<const bool> find_trunk(const Program& program) {
  const std::span<bool> on_trunk = program.arena().array<bool>(program.blocks.size());
  uint32_t reach = 0;
  for (const Block& block : program.blocks) {
    on_trunk[block.index] = reach <= block.index;
    for (const uint32_t next : block.successors.scalar) reach = std::max(reach, next);
  }
  uint32_t loop_start = program.blocks.size();
  for (uint32_t index = program.blocks.size(); index-- > 0;) {
    for (const uint32_t next : program.blocks[index].successors.scalar) {
      loop_start = std::min(loop_start, next);
    }
    if (loop_start <= index) on_trunk[index] = false;
  }
  return on_trunk;
}

// It reads nothing, and stands after the nops that the end of predication needs.
void release_varyings_in(Program& program, Block& block) {
  const Operand any_weights = backend::at(Temp(1, full_class(2)), 0);
  Instr* release = program.make(Opcode::bary_f, {Operand::special(isa::kNoRegister)},
                                {immediate(0), any_weights}, pack(AluFields{.ei = true}));
  const auto is_work = [](const Instr* instr) {
    return opcode_of(*instr) != Opcode::nop && opcode_of(*instr) != Opcode::prede;
  };
  const auto position = static_cast<uint32_t>(
      std::find_if(block.instrs.begin(), block.instrs.end(), is_work) - block.instrs.begin());
  if (position == 0) {
    Issue first = issue_of(*block.instrs[0]);
    set_issue(*release, {.ss = first.ss, .sy = first.sy, .jp = first.jp});
    first.jp = false;
    set_issue(*block.instrs[0], first);
  }
  block.insert(position, {&release, 1});
}

// Every wave must pass one (ei), after its last read of a varying.
void mark_last_varying(Program& program) {
  Instr* last = nullptr;
  uint32_t last_block = 0;
  for (const Block& block : program.blocks) {
    for (Instr* instr : block.instrs) {
      if (info(*instr).format != isa::Format::varying) continue;
      last = instr;
      last_block = block.index;
    }
  }
  program.usage.reads_varyings = last != nullptr;
  if (!last) return;
  const std::span<const bool> on_trunk = find_trunk(program);
  if (!on_trunk[last_block]) {
    while (!on_trunk[last_block]) ++last_block;
    return release_varyings_in(program, program.blocks[last_block]);
  }
  const Issue issue = issue_of(*last);
  last->payload = pack(AluFields{.ei = true});
  set_issue(*last, issue);
}

Instr* reissue(Program& program, const Instr& instr, Opcode opcode, MemoryFields fields,
               Issue issue) {
  Instr* again = program.create(number_of(opcode), instr.definitions(), instr.operands());
  again->payload = pack(fields);
  again->removable = instr.removable;
  set_issue(*again, issue);
  return again;
}

void repeat_quad_instructions(Program& program, Block& block) {
  const auto is_repeated = [&](const Instr* instr) {
    return isa::is_fine_derivative(opcode_of(*instr)) || is_sampled_by_fiber(program, *instr);
  };
  if (std::none_of(block.instrs.begin(), block.instrs.end(), is_repeated)) return;
  Vec<Instr*> code(program.arena());
  for (Instr* instr : block.instrs) {
    code.push_back(instr);
    if (!is_repeated(instr)) continue;
    auto fields = instr->fields<MemoryFields>();
    if (opcode_of(*instr) != Opcode::samgq) {
      fields.projected = true;
      code.push_back(reissue(program, *instr, opcode_of(*instr), fields, {}));
      continue;
    }
    instr->opcode = number_of(Opcode::samgp0);
    for (const Opcode opcode : {Opcode::samgp1, Opcode::samgp2, Opcode::samgp3}) {
      code.push_back(reissue(program, *instr, opcode, fields, {.sy = opcode != Opcode::samgp1}));
    }
  }
  block.instrs = code;
}

}  // namespace

// The hardware reads a whole vec4 from an output's first register on.
std::span<const uint8_t> locate_outputs(Program& program) {
  const Block& last = program.blocks.back();
  const Instr& end = *last.instrs[last.logical_end() - 1];
  Vec<uint8_t> registers(program.arena());
  for (const Operand output : end.operands()) {
    const unsigned first = registers.push_back(output.reg / backend::kHalvesPerWord);
    program.usage.registers =
        std::max(program.usage.registers, std::min(first + kVec4, isa::kRegisterCount));
  }
  return registers;
}

void finish_graphics_stage(Program& program) {
  if (program.stage == Stage::compute) return;
  mark_last_varying(program);
  for (Block& block : program.blocks) repeat_quad_instructions(program, block);
}

}  // namespace scoria::ir3
