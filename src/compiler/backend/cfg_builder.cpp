#include "compiler/backend/cfg_builder.h"

#include <algorithm>

#include "util/error.h"

namespace scoria::backend {
namespace {

bool needs_conversion(const Operand& source, RegClass reg_class) {
  return source.is_temp() && source.reg_class() != reg_class;
}

}  // namespace

CfgBuilder::CfgBuilder(Program& program)
    : program_(program), ifs_(program.arena()), loops_(program.arena()), breaks_(program.arena()) {
  open(BlockKind::plain);
}

Instr* CfgBuilder::emit(PseudoOpcode opcode, std::span<const Definition> definitions,
                        std::span<const Operand> operands) {
  Instr* instr = program_.create(opcode, definitions, operands);
  instr->location = location;
  append(instr);
  return instr;
}

uint32_t CfgBuilder::open(BlockKind kind, uint32_t opener, bool logical) {
  constexpr size_t kUsualLength = 8;
  Block& added = program_.add_block();
  added.kind = kind;
  added.opener = opener;
  added.logical = logical;
  added.loop_depth = static_cast<uint16_t>(loops_.size());
  added.instrs.reserve(kUsualLength);
  if (logical) append(program_.create(kLogicalBegin, 0, 0));
  return added.index;
}

uint32_t CfgBuilder::close(Branch branch, Instr* terminator) {
  SCORIA_ASSERT((branch == Branch::none) == (terminator == nullptr));
  if (block().logical) append(program_.create(kLogicalEnd, 0, 0));
  if (terminator) append(terminator);
  block().branch = branch;
  return block().index;
}

void CfgBuilder::link(uint32_t from, uint32_t to) {
  for (const File file : kFiles) program_.add_edge(file, from, to);
}

void CfgBuilder::begin_if(Instr* terminator, bool divergent) {
  const uint32_t head = close(divergent ? Branch::divergent_if : Branch::uniform_if, terminator);
  ifs_.push_back({head, 0, divergent});
  link(head, open(BlockKind::plain));
}

uint32_t CfgBuilder::open_invert(const If& construct, uint32_t then_end, bool logical) {
  const uint32_t invert = open(BlockKind::invert, construct.head, logical);
  program_.add_edge(File::scalar, then_end, invert);
  program_.add_edge(File::scalar, construct.head, invert);
  if (logical) program_.add_edge(File::vector, construct.head, invert);
  return invert;
}

void CfgBuilder::begin_else(Instr* terminator) {
  If& construct = ifs_.back();
  construct.then_end = close();
  if (!construct.divergent) {
    link(construct.head, open(BlockKind::plain));
    return;
  }
  const uint32_t invert = open_invert(construct, construct.then_end, false);
  close(Branch::divergent_else, terminator);
  const uint32_t arm = open(BlockKind::plain);
  program_.add_edge(File::scalar, invert, arm);
  program_.add_edge(File::vector, construct.head, arm);
}

void CfgBuilder::end_if(std::span<const IfPhi> phis) {
  const If construct = ifs_.pop_back();
  if (construct.divergent) {
    end_divergent_if(construct, phis);
    return;
  }
  const uint32_t last = close();
  const uint32_t merge = open(BlockKind::merge, construct.head);
  link(construct.then_end ? construct.then_end : last, merge);
  link(construct.then_end ? last : construct.head, merge);
  for (const IfPhi& phi : phis) add_merge_phi(construct, phi);
}

// Without an else arm, what must be copied anyway is copied before the branch. On the edge it would
// also cost a jump or a switch of lanes.
void CfgBuilder::add_merge_phi(const If& construct, const IfPhi& phi) {
  const RegClass reg_class = phi.result.reg_class();
  Operand source = phi.else_source;
  if (!construct.then_end && (source.is_constant() || needs_conversion(source, reg_class))) {
    source = copy_at_end(construct.head, source, reg_class);
  }
  add_phi(block().index, phi.result, std::array{phi.then_source, source});
}

void CfgBuilder::end_divergent_if(const If& construct, std::span<const IfPhi> phis) {
  const auto is_vector = [](const IfPhi& phi) { return phi.result.file() == File::vector; };
  const bool has_else = construct.then_end != 0;
  uint32_t last = close();
  const uint32_t then_end = has_else ? construct.then_end : last;
  if (!has_else && std::any_of(phis.begin(), phis.end(), is_vector)) {
    open_invert(construct, then_end, true);
    last = close();
  }
  const uint32_t merge = open(BlockKind::merge, construct.head);
  block().divergent = true;
  program_.add_edge(File::vector, then_end, merge);
  program_.add_edge(File::vector, last == then_end ? construct.head : last, merge);
  program_.add_edge(File::scalar, last, merge);
  if (has_else) program_.add_edge(File::scalar, then_end + 1, merge);
  if (last == then_end) program_.add_edge(File::scalar, construct.head, merge);

  for (const IfPhi& phi : phis) {
    if (is_vector(phi)) {
      add_merge_phi(construct, phi);
    } else {
      add_scalar_phi(construct, then_end + 1, phi);
    }
  }
}

// The value is defined where the wave's paths through and past its arm meet.
void CfgBuilder::add_scalar_phi(const If& construct, uint32_t after_then, const IfPhi& phi) {
  const Operand undef = Operand::undef(phi.result.reg_class());
  SCORIA_ASSERT(phi.then_source.is_undef() || phi.else_source.is_undef());
  if (phi.else_source.is_undef()) {
    add_phi(after_then, phi.result, std::array{phi.then_source, undef});
  } else if (construct.then_end) {
    add_phi(block().index, phi.result, std::array{phi.else_source, undef});
  } else {
    append(program_.create(kParallelCopy, {phi.result}, {phi.else_source}));
  }
}

void CfgBuilder::begin_loop() {
  if (loops_.size() == UINT16_MAX) fail(ErrorKind::unsupported, "loops are nested too deeply");
  const uint32_t preheader = close();
  loops_.push_back({preheader + 1, breaks_.size()});
  link(preheader, open(BlockKind::loop_header, preheader));
}

uint32_t CfgBuilder::add_loop_phi(Temp result, Operand initial) {
  const uint32_t header = loops_.back().header;
  add_phi(header, result, std::array{initial, Operand::undef(result.reg_class())});
  return program_.blocks[header].phis.size() - 1;
}

void CfgBuilder::set_loop_phi_source(uint32_t number, Operand next) {
  program_.blocks[loops_.back().header].phis[number]->operand(1) = next;
}

void CfgBuilder::break_if(Instr* terminator, bool divergent) {
  const uint32_t header = loops_.back().header;
  SCORIA_ASSERT(ifs_.empty() || ifs_.back().head < header);
  if (!divergent) {
    const uint32_t from = breaks_.push_back(close(Branch::uniform_break, terminator));
    link(from, open(BlockKind::plain));
    return;
  }
  program_.blocks[header].divergent = true;
  const uint32_t from = close();
  link(from, open(BlockKind::break_lanes, header - 1));
  const uint32_t leaving = breaks_.push_back(close(Branch::divergent_break, terminator));
  const uint32_t next = open(BlockKind::plain);
  program_.add_edge(File::scalar, leaving, next);
  program_.add_edge(File::vector, from, next);
}

void CfgBuilder::end_loop() {
  const Loop loop = loops_.pop_back();
  SCORIA_ASSERT(breaks_.size() > loop.first_break);
  link(close(), loop.header);
  for (Instr* phi : program_.blocks[loop.header].phis) {
    set_source(loop.header, *phi, 1, phi->operand(1));
  }
  const uint32_t exit = open(BlockKind::loop_exit, loop.header - 1);
  block().divergent = program_.blocks[loop.header].divergent;
  for (uint32_t i = loop.first_break; i < breaks_.size(); ++i) link(breaks_[i], exit);
  breaks_.truncate(loop.first_break);
}

void CfgBuilder::add_exit_phi(Temp result, std::span<const Operand> sources) {
  SCORIA_ASSERT(block().kind == BlockKind::loop_exit);
  SCORIA_ASSERT(sources.size() == block().predecessors.scalar.size());
  add_phi(block().index, result, sources);
}

void CfgBuilder::finish() {
  SCORIA_ASSERT(ifs_.empty() && loops_.empty());
  close();
}

void CfgBuilder::add_phi(uint32_t block, Temp result, std::span<const Operand> sources) {
  Instr* phi = program_.create(result.file() == File::vector ? kPhi : kLinearPhi, 1,
                               static_cast<unsigned>(sources.size()));
  phi->definition() = result;
  for (uint32_t i = 0; i < sources.size(); ++i) set_source(block, *phi, i, sources[i]);
  program_.blocks[block].phis.push_back(phi);
}

void CfgBuilder::set_source(uint32_t block, Instr& phi, uint32_t index, Operand source) {
  const RegClass reg_class = phi.definition().reg_class();
  if (needs_conversion(source, reg_class)) {
    const uint32_t from = program_.blocks[block].predecessors[reg_class.file()][index];
    source = copy_at_end(from, source, reg_class);
  }
  phi.operand(index) = source;
}

Temp CfgBuilder::copy_at_end(uint32_t block, Operand source, RegClass reg_class) {
  const Temp copy = program_.new_temp(reg_class);
  Block& where = program_.blocks[block];
  where.insert(where.logical_end(), std::array{program_.create(kParallelCopy, {copy}, {source})});
  return copy;
}

}  // namespace scoria::backend
