#include "sim/adreno/register_file.h"

#include "adreno/hw/pm4/decode.h"

namespace scoria::sim::adreno {
namespace {

namespace pm4 = scoria::adreno::pm4;
using scoria::adreno::Generation;
using Moves = std::unordered_map<uint32_t, uint32_t>;

Moves find_moves(Generation generation) {
  std::unordered_map<std::string_view, uint32_t> before;
  for (const hw::Layout& layout : pm4::register_layouts()) before[layout.name] = layout.number;
  Moves moves;
  for (const hw::Layout& layout : pm4::register_table(generation).layouts) {
    const auto found = before.find(layout.name);
    if (found != before.end() && found->second != layout.number)
      moves[found->second] = layout.number;
  }
  return moves;
}

const Moves& moves_of(Generation generation) {
  // Never destroyed, as a queue's thread may outlast main.
  static const auto* all = [] {
    auto* tables = new std::array<Moves, scoria::adreno::kGenerationCount>;
    for (size_t index = 0; index < tables->size(); ++index)
      (*tables)[index] = find_moves(static_cast<Generation>(index));
    return tables;
  }();
  return (*all)[static_cast<size_t>(generation)];
}

}  // namespace

RegisterFile::RegisterFile(Job& job, Generation generation)
    : Registers(job, pm4::register_table(generation)),
      names_(pm4::register_table(generation)),
      moves_(moves_of(generation)) {}

uint32_t RegisterFile::locate(uint32_t address) const {
  const auto found = moves_.find(address);
  return found != moves_.end() ? found->second : address;
}

void RegisterFile::require(uint32_t first, uint32_t count) const {
  for (uint32_t index = 0; index < count; ++index) read(first + index);
}

}  // namespace scoria::sim::adreno
