#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <unordered_map>

namespace scoria::hw {

// Finds an opcode by its name in a vendor's table, whose rows are numbered like the opcodes.
template <typename Opcode>
class OpcodeIndex {
 public:
  explicit OpcodeIndex(const auto& table) {
    for (uint16_t number = 0; const auto& row : table) {
      if (row.name != nullptr) by_name_.emplace(row.name, Opcode{number});
      ++number;
    }
  }

  std::optional<Opcode> find(std::string_view name) const {
    const auto found = by_name_.find(name);
    return found != by_name_.end() ? std::optional(found->second) : std::nullopt;
  }

 private:
  std::unordered_map<std::string_view, Opcode> by_name_;
};

}  // namespace scoria::hw
