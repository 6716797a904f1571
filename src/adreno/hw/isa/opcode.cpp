#include "adreno/hw/isa/opcode.h"

#include "hw/opcode_index.h"

namespace scoria::adreno::isa {

const OpcodeInfo kOpcodeTable[kOpcodeCount] = {
#include "adreno/hw/isa/opcode_table.inc"
};

std::optional<Opcode> find_opcode(std::string_view name) {
  static const hw::OpcodeIndex<Opcode> index(kOpcodeTable);
  return index.find(name);
}

}  // namespace scoria::adreno::isa
