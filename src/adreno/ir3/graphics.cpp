// What only vertex and fragment shaders need after allocation. No varying may be read after a kill.
#include <algorithm>
#include <utility>

#include "adreno/ir3/access.h"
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

struct Place {
  Block* block = nullptr;
  uint32_t position = 0;

  Instr& instr() const { return *block->instrs[position]; }
};

template <typename Predicate>
Place find_last(Program& program, const Predicate& matches) {
  for (uint32_t index = program.blocks.size(); index-- > 0;) {
    Block& block = program.blocks[index];
    for (uint32_t position = block.instrs.size(); position-- > 0;) {
      if (matches(*block.instrs[position])) return {&block, position};
    }
  }
  return {};
}

// The first place after `place` that each fiber passes once. It is behind the nops that the end of
// predication needs.
Place next_on_trunk(Program& program, Place place) {
  const std::span<const bool> on_trunk = find_trunk(program);
  uint32_t index = place.block->index;
  if (on_trunk[index] && info(place.instr()).format != isa::Format::branch) {
    return {place.block, place.position + 1};
  }
  do ++index;
  while (!on_trunk[index]);
  const Vec<Instr*>& code = program.blocks[index].instrs;
  const auto is_work = [](const Instr* instr) {
    return opcode_of(*instr) != Opcode::nop && opcode_of(*instr) != Opcode::prede;
  };
  return {&program.blocks[index],
          static_cast<uint32_t>(std::find_if(code.begin(), code.end(), is_work) - code.begin())};
}

// For an instruction that waits for nothing. At a block's start it takes over the flags.
void insert_at(Place place, Instr* instr) {
  if (place.position == 0) {
    Issue first = issue_of(place.instr());
    set_issue(*instr, {.ss = first.ss, .sy = first.sy, .jp = first.jp});
    first.jp = false;
    set_issue(place.instr(), first);
  }
  place.block->insert(place.position, {&instr, 1});
}

// Behind the preamble.
Place start_of_main(Program& program) {
  const Place preamble_end =
      find_last(program, [](const Instr& instr) { return opcode_of(instr) == Opcode::shpe; });
  return preamble_end.block ? next_on_trunk(program, preamble_end) : Place{&program.blocks[0], 0};
}

// Every wave must pass one (ei), on its last read of a varying or on an idle one after that.
void release_varyings(Program& program) {
  const Place last = find_last(
      program, [](const Instr& instr) { return info(instr).format == isa::Format::varying; });
  program.usage.reads_varyings = last.block || program.prefetched_count != 0;
  if (!program.usage.reads_varyings) return;
  const Place next = last.block ? next_on_trunk(program, last) : start_of_main(program);
  if (next.block == last.block) return last.instr().set_fields(AluFields{.ei = true});
  const Operand any_weights = backend::at(Temp(1, full_class(2)), 0);
  insert_at(next, program.make(Opcode::bary_f, {Operand::special(isa::kNoRegister)},
                               {immediate(0), any_weights}, pack(AluFields{.ei = true})));
}

// (eq) spares the helpers what follows the last instruction that can see them, if that has
// accesses.
void end_helpers(Program& program) {
  const auto needs_them = [](const Instr& instr) {
    return info(instr).has(isa::Property::reads_quad);
  };
  const auto sees_them = [](const Instr& instr) {
    return info(instr).has(isa::Property::reads_fibers) || reads_first_fiber(instr);
  };
  const auto accesses = [](const Instr& instr) {
    return info(instr).format >= isa::Format::texture;
  };
  if (!find_last(program, needs_them).block) return;
  const Place next = next_on_trunk(program, find_last(program, sees_them));
  const Place access = find_last(program, accesses);
  if (std::pair(access.block, access.position) < std::pair(next.block, next.position)) return;
  insert_at(next, program.make(Opcode::nop, {}, {}, pack(NopFields{.eq = true})));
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
  return {registers.begin(), registers.end()};
}

void finish_graphics_stage(Program& program) {
  if (program.stage == Stage::compute) return;
  for (Block& block : program.blocks) repeat_quad_instructions(program, block);
  if (program.stage != Stage::fragment) return;
  release_varyings(program);
  end_helpers(program);
}

}  // namespace scoria::ir3
