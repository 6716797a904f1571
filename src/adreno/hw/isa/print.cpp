// Instructions to text.
#include <bit>
#include <map>

#include "adreno/hw/isa/assembly.h"
#include "adreno/hw/isa/syntax.h"
#include "util/half.h"
#include "util/text.h"

namespace scoria::adreno::isa {
namespace {

class Printer final : public Text {
 public:
  explicit Printer(Generation written_for, std::string_view label = {})
      : Text(written_for), label_(label) {}
  std::string take() { return std::move(line_); }

  void word(std::string_view word) override { line_ += word; }
  bool maybe(bool present, std::string_view word) override {
    if (present) line_ += word;
    return present;
  }
  bool has_number(bool present) override { return present; }
  int64_t number(int64_t value, int64_t /*least*/, int64_t /*most*/) override {
    line_ += std::to_string(value);
    return value;
  }
  uint32_t hexadecimal(uint32_t value) override {
    append(line_, "{:x}", value);
    return value;
  }
  uint32_t real(uint32_t bits, bool half) override {
    append(line_, "{:f}", half ? half_to_float(bits) : std::bit_cast<float>(bits));
    return bits;
  }
  unsigned choice(unsigned index, Names names) override {
    line_ += index < names.size() ? names[index] : "?";
    return index;
  }
  int32_t branch_target(int32_t offset) override {
    line_ += label_.empty() ? std::to_string(offset) : std::string(label_);
    return offset;
  }

 private:
  std::string line_;
  std::string_view label_;
};

std::string print(Generation generation, Instruction instruction, std::string_view label) {
  Printer printer(generation, label);
  visit_flags(printer, instruction);
  if (instruction.opcode == Opcode::mov) {
    visit_move(printer, instruction);
  } else {
    printer.word(instruction.opcode == Opcode::ldc_k ? "ldc" : info(instruction.opcode).name);
    visit_operands(printer, instruction);
  }
  return printer.take();
}

// The syntax rounds floats, and leaves out some bits that have no effect.
bool text_is_exact(Generation generation, const Instruction& instruction, uint64_t word) {
  const Format format = info(instruction.opcode).format;
  if ((format != Format::move && format != Format::alias) ||
      instruction.sources[0].kind != Kind::immediate)
    return encode(generation, instruction) == word;
  return assemble_line(generation, print(generation, instruction)) == word;
}

}  // namespace

std::string register_name(unsigned number, bool half) {
  if (number == kA0 || number == kA1) return number == kA0 ? "a0.x" : "a1.x";
  Printer printer(Generation{});
  printer.maybe(half, "h");
  visit_register(printer, number);
  return printer.take();
}

std::string print(Generation generation, const Instruction& instruction) {
  return print(generation, instruction, {});
}

std::string disassemble(Generation generation, std::span<const uint32_t> code) {
  const auto count = static_cast<int64_t>(code.size() / 2);
  const auto word_at = [&](int64_t index) {
    return code[2 * index] | uint64_t{code[2 * index + 1]} << 32;
  };
  std::vector<Instruction> instructions(count);
  std::map<int64_t, std::string> labels;
  for (int64_t index = 0; index < count; ++index) {
    Instruction& instruction = instructions[index];
    if (!decode(generation, word_at(index), instruction)) instruction = {};
    const int64_t target = index + instruction.offset;
    if (info(instruction.opcode).format == Format::branch && target >= 0 && target < count)
      labels[target] = fmt::format("l{}", target);
  }

  std::string text;
  for (int64_t index = 0; index < count; ++index) {
    const Instruction& instruction = instructions[index];
    if (const auto label = labels.find(index); label != labels.end()) text += label->second + ":\n";
    if (instruction.opcode == kNoOpcode) {
      append(text, "  raw {:#018x}\n", word_at(index));
    } else if (!text_is_exact(generation, instruction, word_at(index))) {
      append(text, "  raw {:#018x} ; {}\n", word_at(index), print(generation, instruction));
    } else {
      const auto target = labels.find(index + instruction.offset);
      append(text, "  {}\n",
             print(generation, instruction, target == labels.end() ? "" : target->second));
    }
  }
  return text;
}

}  // namespace scoria::adreno::isa
