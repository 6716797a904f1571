#include "compiler/backend/allocate.h"
#include "compiler/backend/copy_list.h"

namespace scoria::backend {
namespace {

// The registers of `whole` that hold `part`.
Operand piece(const Operand& whole, const Operand& part, unsigned offset) {
  return at(Temp(whole.id(), part.reg_class().in(whole.file())), whole.reg + offset);
}

void add_if_needed(CopyList& copies, const Definition& to, const Operand& from) {
  if (to.is_undef() || from.is_undef()) return;
  if (from.is_temp() && from.file() == to.file() && from.reg == to.reg) return;
  copies.add(to, from);
}

void gather_copies(const Instr& instr, CopyList& copies) {
  unsigned offset = 0;
  if (instr.opcode == kCollect) {
    for (const Operand& part : instr.operands()) {
      add_if_needed(copies, piece(instr.definition(), part, offset), part);
      offset += part.size();
    }
  } else if (instr.opcode == kSplit) {
    for (const Definition& part : instr.definitions()) {
      add_if_needed(copies, part, piece(instr.operand(0), part, offset));
      offset += part.size();
    }
  } else {
    for (unsigned i = 0; i < instr.operand_count; ++i) {
      add_if_needed(copies, instr.definition(i), instr.operand(i));
    }
  }
}

// What stands in the place of a pseudo-instruction, or null.
Instr* resolve(Instr& instr, CopyList& copies) {
  switch (instr.opcode) {
    case kParallelCopy:
    case kCollect:
    case kSplit: {
      gather_copies(instr, copies);
      if (copies.empty()) return nullptr;
      Instr* copy = copies.take();
      copy->location = instr.location;
      return copy;
    }
    case kSpill:
      return instr.operand(0).is_undef() ? nullptr : &instr;
    case kEntry:
      return nullptr;
    default:
      return &instr;
  }
}

}  // namespace

void resolve_pseudos(Program& program) {
  CopyList copies(program);
  for (Block& block : program.blocks) {
    block.phis.clear();
    uint32_t kept = 0;
    for (Instr* instr : block.instrs) {
      if (instr->is_pseudo()) instr = resolve(*instr, copies);
      if (instr) block.instrs[kept++] = instr;
    }
    block.instrs.truncate(kept);
  }
}

}  // namespace scoria::backend
