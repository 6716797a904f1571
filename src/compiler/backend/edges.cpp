#include "compiler/backend/edges.h"

#include "util/error.h"

namespace scoria::backend {
namespace {

void renumber(Block& block, std::span<const uint32_t> new_index) {
  block.index = new_index[block.index];
  block.opener = new_index[block.opener];
  for (const File file : kFiles) {
    for (uint32_t& predecessor : block.predecessors[file]) predecessor = new_index[predecessor];
    for (uint32_t& successor : block.successors[file].blocks) successor = new_index[successor];
  }
}

}  // namespace

void EdgeInserter::insert(File file, uint32_t from, std::span<Instr* const> code) {
  if (code.empty()) return;
  Block* block = &program_.blocks[from];
  if (block->successors[file].size() > 1) block = &edge_block(*block);
  SCORIA_ASSERT(file == File::scalar || block->logical);
  block->insert(file == File::vector ? block->logical_end() : block->instrs.size(), code);
}

Block& EdgeInserter::edge_block(const Block& from) {
  Arena& arena = program_.arena();
  if (on_taken_edge_.empty()) on_taken_edge_ = arena.array<Block*>(program_.blocks.size());
  Block*& edge = on_taken_edge_[from.index];
  if (edge) return *edge;
  ++added_;
  edge = arena.create<Block>(arena);
  edge->kind = BlockKind::edge;
  edge->loop_depth = program_.blocks[from.successors.scalar[1]].loop_depth;
  edge->logical = from.branch == Branch::uniform_if || from.branch == Branch::uniform_break;
  if (edge->logical) {
    edge->instrs.push_back(program_.create(kLogicalBegin, 0, 0));
    edge->instrs.push_back(program_.create(kLogicalEnd, 0, 0));
  }
  return *edge;
}

std::span<const uint32_t> EdgeInserter::finish() {
  if (added_ == 0) return {};
  Arena& arena = program_.arena();
  const std::span<uint32_t> new_index = arena.array<uint32_t>(program_.blocks.size());
  uint32_t next = 0;
  for (const Block& block : program_.blocks) {
    for (const uint32_t from : block.predecessors.scalar) {
      Block* edge = on_taken_edge_[from];
      if (edge && program_.blocks[from].successors.scalar[1] == block.index) edge->index = next++;
    }
    new_index[block.index] = next++;
  }

  Vec<Block> blocks(arena, next, Block(arena));
  for (Block& block : program_.blocks) {
    renumber(block, new_index);
    blocks[block.index] = block;
  }
  program_.blocks = blocks;
  for (uint32_t from = 0; from < new_index.size(); ++from) {
    if (on_taken_edge_[from]) splice(*on_taken_edge_[from], program_.blocks[new_index[from]]);
  }
  return new_index;
}

void EdgeInserter::splice(Block& edge, Block& from) {
  for (const File file : kFiles) {
    if (file == File::vector && !edge.logical) continue;
    Successors& successors = from.successors[file];
    const uint32_t to = std::exchange(successors.blocks[1], edge.index);
    const uint32_t phi_operand = std::exchange(successors.phi_operands[1], 0);
    edge.predecessors[file].push_back(from.index);
    edge.successors[file] = {.blocks = {to}, .phi_operands = {phi_operand}, .count = 1};
    program_.blocks[to].predecessors[file][phi_operand] = edge.index;
  }
  program_.blocks[edge.index] = edge;
}

}  // namespace scoria::backend
