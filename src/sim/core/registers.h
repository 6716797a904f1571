#pragma once

#include <optional>
#include <unordered_map>

#include "hw/tables.h"
#include "sim/core/job.h"

namespace scoria::sim {

// The registers that a submission has set, by their addresses.
class Registers {
 public:
  Registers(Job& job, const hw::RegisterTable& table) : job_(job), table_(table) {}

  // Reports a register that is unknown, or bits that it does not have.
  void write(uint32_t address, uint32_t value);
  // Reports a register that was never set, and reads it as zero.
  uint32_t read(uint32_t address) const;
  std::optional<uint32_t> find(uint32_t address) const;

  template <typename Register>
  Register get(uint32_t index = 0) const {
    const uint32_t step = Register::kStep == 1 ? table_.stride : Register::kStep;
    return Register::from_word(read(Register::kAddress + step * index));
  }

 private:
  Job& job_;
  hw::RegisterTable table_;
  std::unordered_map<uint32_t, uint32_t> values_;
};

}  // namespace scoria::sim
