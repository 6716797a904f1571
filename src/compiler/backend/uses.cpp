#include "compiler/backend/uses.h"

namespace scoria::backend {
namespace {

bool is_recipe(const Instr& instr) {
  const auto operands = instr.operands();
  return (instr.opcode == kParallelCopy || instr.opcode == kCollect || instr.opcode == kReload) &&
         instr.definition_count == 1 &&
         std::none_of(operands.begin(), operands.end(),
                      [](const Operand& operand) { return operand.is_temp(); });
}

}  // namespace

Uses::Uses(const Program& program, const Liveness& liveness, File file, Arena& arena)
    : program_(program),
      file_(file),
      blocks_(arena.array<Span>(program.blocks.size())),
      loop_demand_(arena.array<Demand>(program.blocks.size())),
      temps_(arena.array<TempUses>(program.temp_count)),
      reads_(arena, 1, {kNever, 0}) {
  Vec<uint32_t> headers(arena, 1, 0);
  uint32_t time = 0;
  for (const Block& block : program.blocks) {
    if (block.kind == BlockKind::loop_header) headers.push_back(block.index);
    loop_demand_[headers.back()].raise_to(liveness.blocks[block.index].demand[file]);
    scan(block, time);
    time = blocks_[block.index].end + 1;
    if (block.is_latch()) {
      const uint32_t header = headers.pop_back();
      close_loop(program.blocks[header], liveness.blocks[header].live_in[file]);
      loop_demand_[headers.back()].raise_to(loop_demand_[header]);
    }
  }
}

void Uses::scan(const Block& block, uint32_t start) {
  uint32_t time = start;
  for (const Instr* instr : block.instrs) {
    ++time;
    for (const Operand& operand : instr->operands()) read(operand, time);
    for (const Definition& definition : instr->definitions()) {
      if (definition.is_temp()) touch(definition.temp(), time);
    }
    if (is_recipe(*instr)) temps_[instr->definition().id()].recipe = instr;
  }
  blocks_[block.index] = {start, ++time};
  for_each_phi_source(program_.blocks, block, file_,
                      [&](const Operand& source) { read(source, time); });
  for (const uint32_t successor : block.successors[file_]) {
    for (const Instr* phi : program_.blocks[successor].phis) touch(phi->definition().temp(), time);
  }
}

void Uses::close_loop(const Block& header, std::span<const Temp> live_in) {
  const uint32_t end = blocks_[header.latch()].end;
  for (const Temp temp : live_in) {
    const uint32_t last = temps_[temp.id()].last;
    if (last && reads_[last].time >= blocks_[header.index].start) read(temp, end);
    touch(temp, end);
  }
}

void Uses::touch(Temp temp, uint32_t time) {
  Span& life = temps_[temp.id()].life;
  life = {std::min(life.start, time), time};
}

void Uses::read(const Operand& operand, uint32_t time) {
  if (!operand.is_temp() || operand.file() != file_) return;
  touch(operand.temp(), time);
  TempUses& uses = temps_[operand.id()];
  (uses.last ? reads_[uses.last].next : uses.first) = reads_.size();
  uses.last = reads_.size();
  reads_.push_back({time, 0});
}

}  // namespace scoria::backend
