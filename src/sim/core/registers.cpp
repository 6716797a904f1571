#include "sim/core/registers.h"

#include "sim/core/record.h"

namespace scoria::sim {

void Registers::write(uint32_t address, uint32_t value) {
  if (const hw::Layout* layout = table_.find(address); !layout) {
    job_.report(Check::reg, "unknown register {:#x}", address);
  } else if (const std::string flaw = hw::find_undeclared(*layout, &value); !flaw.empty()) {
    job_.report(Check::reg, "{} is set to {:#x}, with {}", table_.name(address), value, flaw);
  }
  if (const hw::Layout* layout = is_recording() ? table_.find(address) : nullptr) {
    record_fields("register", *layout, &value);
  }
  values_[address] = value;
}

uint32_t Registers::read(uint32_t address) const {
  if (const std::optional<uint32_t> value = find(address)) return *value;
  job_.report(Check::reg, "{} has not been set in this submission", table_.name(address));
  return 0;
}

std::optional<uint32_t> Registers::find(uint32_t address) const {
  const auto found = values_.find(address);
  if (found == values_.end()) return std::nullopt;
  return found->second;
}

}  // namespace scoria::sim
