#include "adreno/hw/isa/opcode.h"

#include "adreno/a7xx/hw/dialect.h"
#include "hw/opcode_index.h"

namespace scoria::adreno::isa {

const OpcodeInfo kOpcodeTable[kOpcodeCount] = {
#include "adreno/hw/isa/opcode_table.inc"
};

const Dialect& dialect(Generation generation) {
  static constexpr Dialect kDialects[kGenerationCount] = {{}, a7xx::kDialect};
  return kDialects[static_cast<size_t>(generation)];
}

std::optional<Opcode> find_opcode(std::string_view name) {
  static const hw::OpcodeIndex<Opcode> index(kOpcodeTable);
  return index.find(name);
}

}  // namespace scoria::adreno::isa
