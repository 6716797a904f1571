#include "amd/hw/isa/opcode.h"

#include <array>

#include "amd/gfx10_3/hw/isa_traits.h"
#include "amd/gfx11/hw/isa_traits.h"
#include "amd/gfx9/hw/isa_traits.h"
#include "hw/opcode_index.h"

namespace scoria::amd::isa {

const Traits kTraitsByGeneration[kGenerationCount] = {gfx10_3::kIsaTraits, gfx9::kIsaTraits,
                                                      gfx11::kIsaTraits};

const OpcodeInfo kOpcodeTables[kGenerationCount][kOpcodeCount] = {
#include "amd/hw/isa/opcode_table.inc"
};

std::optional<Opcode> find_opcode(std::string_view name) {
  static const hw::OpcodeIndex<Opcode> index(kOpcodeTable);
  return index.find(name);
}

std::optional<Opcode> find_mnemonic(std::string_view name, Generation generation) {
  static const auto indices = [] {
    std::array<std::unordered_map<std::string_view, Opcode>, kGenerationCount> maps;
    for (unsigned table = 0; table < kGenerationCount; ++table) {
      for (uint16_t index = kFirstOpcode; index < kOpcodeCount; ++index) {
        const OpcodeInfo& row = kOpcodeTables[table][index];
        if (row.exists()) maps[table].emplace(row.name, Opcode{index});
      }
    }
    return maps;
  }();
  const auto& index = indices[static_cast<unsigned>(generation)];
  const auto found = index.find(name);
  return found != index.end() ? found->second : find_opcode(name);
}

}  // namespace scoria::amd::isa
