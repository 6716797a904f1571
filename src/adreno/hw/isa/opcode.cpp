#include "adreno/hw/isa/opcode.h"

#include <unordered_map>

namespace scoria::adreno::isa {

const OpcodeInfo kOpcodeTable[kOpcodeCount] = {
#include "adreno/hw/isa/opcode_table.inc"
};

std::optional<Opcode> find_opcode(std::string_view name) {
  static const auto by_name = [] {
    std::unordered_map<std::string_view, Opcode> map;
    for (uint16_t index = kFirstOpcode; index < kOpcodeCount; ++index) {
      map.emplace(kOpcodeTable[index].name, Opcode{index});
    }
    return map;
  }();
  const auto found = by_name.find(name);
  if (found == by_name.end()) return std::nullopt;
  return found->second;
}

}  // namespace scoria::adreno::isa
