#include <algorithm>

#include "compiler/backend/toy.h"

namespace scoria::backend::toy {
namespace {

constexpr std::array<std::string_view, 3> kNames = {"op", "use", "branch"};
constexpr std::array<std::string_view, 2> kModifiers = {"neg", "abs"};

class Syntax final : public TargetSyntax {
 public:
  std::string_view opcode_name(uint16_t opcode) const override { return kNames.at(opcode - kOp); }
  std::optional<uint16_t> find_opcode(std::string_view name) const override {
    const auto* found = std::find(kNames.begin(), kNames.end(), name);
    if (found == kNames.end()) return std::nullopt;
    return static_cast<uint16_t>(kOp + (found - kNames.begin()));
  }
  std::string special_name(uint32_t /*number*/) const override { return "flag"; }
  std::optional<uint32_t> find_special(std::string_view name) const override {
    return name == "flag" ? std::optional(0U) : std::nullopt;
  }
  std::span<const std::string_view> modifier_names() const override { return kModifiers; }
  std::string print_fields(const Instr& instr) const override {
    return instr.payload ? std::to_string(instr.payload) : "";
  }
  void parse_fields(Scanner& scanner, Instr& instr) const override {
    instr.removable = instr.opcode == kOp;
    if (!scanner.at_end_of_line()) instr.payload = scanner.integer();
  }
};

}  // namespace

const TargetSyntax& syntax() {
  static const Syntax kSyntax;
  return kSyntax;
}

}  // namespace scoria::backend::toy
