#include "compiler/backend/ir.h"

#include <algorithm>

#include "util/error.h"

namespace scoria::backend {
namespace {

Instr* start_instr(Arena& arena, uint16_t opcode, size_t definitions, size_t operands) {
  if ((definitions | operands) > UINT16_MAX) [[unlikely]] {
    fail(ErrorKind::unsupported, "an instruction has more than {} operands", UINT16_MAX);
  }
  auto* instr =
      new (arena.allocate(sizeof(Instr) + (definitions + operands) * sizeof(Operand))) Instr;
  instr->opcode = opcode;
  instr->operand_count = static_cast<uint16_t>(operands);
  instr->definition_count = static_cast<uint16_t>(definitions);
  instr->removable = opcode <= kSplit || opcode == kReload;
  return instr;
}

}  // namespace

uint32_t Block::logical_begin() const {
  uint32_t position = 0;
  while (instrs[position]->opcode != kLogicalBegin) ++position;
  return position;
}

uint32_t Block::logical_end() const {
  uint32_t position = instrs.size() - 1;
  while (instrs[position]->opcode != kLogicalEnd) --position;
  return position;
}

void Block::insert(uint32_t position, std::span<Instr* const> added) {
  const uint32_t old_size = instrs.size();
  instrs.resize(old_size + added.size());
  std::copy_backward(instrs.begin() + position, instrs.begin() + old_size, instrs.end());
  std::copy(added.begin(), added.end(), instrs.begin() + position);
}

Program::Program(Arena& arena, const RegisterRules& rules)
    : blocks(arena), arena_(&arena), rules_(rules) {
  for (unsigned bits = 0; bits < shapes_.size(); ++bits) {
    const RegClass reg_class = RegClass::from_bits(bits);
    const unsigned alignment = reg_class.is_half()
                                   ? rules.half_alignment
                                   : std::min<unsigned>(std::bit_ceil(reg_class.size()),
                                                        rules.max_alignment[reg_class.file()]);
    const unsigned footprint = (reg_class.size() + alignment - 1) & -alignment;
    shapes_[bits] = {static_cast<uint8_t>(alignment), static_cast<uint8_t>(footprint)};
  }
}

Instr* Program::create(uint16_t opcode, unsigned definitions, unsigned operands) {
  Instr* instr = start_instr(*arena_, opcode, definitions, operands);
  for (unsigned i = 0; i < definitions + operands; ++i) new (&instr->operand(i)) Operand;
  return instr;
}

Instr* Program::create(uint16_t opcode, std::span<const Definition> definitions,
                       std::span<const Operand> operands) {
  Instr* instr = start_instr(*arena_, opcode, definitions.size(), operands.size());
  Operand* next = instr->operands().data();
  for (const Operand& operand : operands) new (next++) Operand(operand);
  for (const Definition& definition : definitions) new (next++) Definition(definition);
  return instr;
}

Block& Program::add_block() {
  Block& block = blocks.push_back(Block(*arena_));
  block.index = blocks.size() - 1;
  return block;
}

void Program::add_edge(File file, uint32_t from, uint32_t to) {
  Successors& successors = blocks[from].successors[file];
  SCORIA_ASSERT(successors.count < successors.blocks.size());
  successors.phi_operands[successors.count] = blocks[to].predecessors[file].size();
  successors.blocks[successors.count++] = to;
  blocks[to].predecessors[file].push_back(from);
}

void Program::fail_for_size() {
  fail(ErrorKind::unsupported, "the shader has more than {} values", Temp::kMaxId);
}

}  // namespace scoria::backend
