// Text to machine code. Letter case and the spaces between tokens do not matter.
#include <algorithm>
#include <bit>
#include <cctype>
#include <charconv>
#include <map>

#include "adreno/hw/isa/assembly.h"
#include "adreno/hw/isa/syntax.h"
#include "util/bits.h"
#include "util/half.h"
#include "util/text.h"

namespace scoria::adreno::isa {
namespace {

using Labels = std::map<std::string, int32_t, std::less<>>;

struct Line {
  unsigned number;
  std::string text;
};

std::string in_lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<uint8_t>(letter)));
  return lower;
}

class Parser final : public Text {
 public:
  Parser(Generation written_for, const Line& line, const Labels& labels, int32_t position)
      : Text(written_for), line_(line), labels_(labels), position_(position), rest_(line.text) {}

  uint64_t parse() {
    const uint64_t word = maybe(false, "raw 0x") ? integer<uint64_t>(16) : encoded(instruction());
    if (!rest_.empty()) expected("the end of the line");
    return word;
  }

  void word(std::string_view word) override {
    if (!maybe(false, word)) expected(fmt::format("'{}'", trim(word)));
  }

  bool maybe(bool /*present*/, std::string_view word) override {
    std::string_view rest = rest_;
    for (const char letter : word) {
      if (letter == ' ') continue;
      if (!rest.starts_with(letter)) return false;
      rest = trim(rest.substr(1));
    }
    rest_ = rest;
    return true;
  }

  bool has_number(bool /*present*/) override { return rest_.find_first_of("-0123456789") == 0; }

  int64_t number(int64_t /*value*/, int64_t least, int64_t most) override {
    const auto value = integer<int64_t>(maybe(false, "0x") ? 16 : 10);
    if (value < least || value > most) error("{} is not from {} to {}", value, least, most);
    return value;
  }

  uint32_t hexadecimal(uint32_t /*value*/) override { return integer<uint32_t>(16); }

  uint32_t real(uint32_t /*bits*/, bool half) override {
    float value = 0;
    took(std::from_chars(rest_.data(), rest_.data() + rest_.size(), value));
    return half ? float_to_half(value) : std::bit_cast<uint32_t>(value);
  }

  // The longest that matches.
  unsigned choice(unsigned /*index*/, Names names) override {
    std::optional<unsigned> best;
    std::string list;
    for (unsigned index = 0; index < names.size(); ++index) {
      if (rest_.starts_with(names[index]) && (!best || names[index].size() > names[*best].size()))
        best = index;
      if (!names[index].ends_with('?')) append(list, " {}", names[index]);
    }
    if (!best) expected("one of" + list);
    word(names[*best]);
    return *best;
  }

  int32_t branch_target(int32_t /*offset*/) override {
    if (has_number(false)) return integer<int32_t>(10);
    const auto label = labels_.find(rest_);
    if (label == labels_.end()) error("there is no label {}", rest_);
    rest_ = {};
    return label->second - position_;
  }

 private:
  template <typename... Args>
  [[noreturn]] void error(fmt::format_string<Args...> format, Args&&... arguments) const {
    fail(ErrorKind::invalid_input, "{}: {}", line_.number,
         fmt::vformat(format, fmt::make_format_args(arguments...)));
  }

  [[noreturn]] void expected(std::string_view what) const {
    if (rest_.empty()) error("expected {}, but the line ends", what);
    error("expected {}, but found '{}'", what, rest_);
  }

  void took(std::from_chars_result result) {
    if (result.ec == std::errc::result_out_of_range) error("a number is too large in '{}'", rest_);
    if (result.ec != std::errc()) expected("a number");
    rest_ = trim(rest_.substr(result.ptr - rest_.data()));
  }

  template <typename T>
  T integer(int base) {
    T value = 0;
    took(std::from_chars(rest_.data(), rest_.data() + rest_.size(), value, base));
    return value;
  }

  // Mnemonics and their suffixes both have dots.
  Opcode mnemonic() {
    const std::string_view whole = rest_.substr(0, rest_.find_first_of(" \t"));
    for (std::string_view name = whole;; name = name.substr(0, name.rfind('.'))) {
      if (const std::optional<Opcode> opcode = find_opcode(name)) {
        word(name);
        const bool copies = opcode == Opcode::ldc && whole.find(".k") != std::string_view::npos;
        return copies ? Opcode::ldc_k : *opcode;
      }
      if (name.find('.') == std::string_view::npos) error("'{}' is not an instruction", whole);
    }
  }

  Instruction instruction() {
    Instruction instruction;
    for (size_t before = 0; before != rest_.size();) {
      before = rest_.size();
      visit_flags(*this, instruction);
    }
    if (rest_.starts_with("mov.") || rest_.starts_with("cov.") || rest_.starts_with("mova")) {
      instruction.opcode = Opcode::mov;
      visit_move(*this, instruction);
    } else {
      instruction.opcode = mnemonic();
      visit_operands(*this, instruction);
    }
    return instruction;
  }

  // Where the opcode or a type gives the width, encoding ignores the one that was typed.
  void check_widths(const Instruction& typed, const Instruction& encoded) const {
    const bool shown = info(typed.opcode).category() != Category::memory;
    const auto check = [&](const Operand& given, const Operand& taken) {
      if (given.kind == Kind::reg && given.half != taken.half && (shown || given.half)) {
        error("{} has the wrong width", register_name(given.value, given.half));
      }
    };
    for (unsigned slot = 0; slot < kMaxResults; ++slot)
      check(typed.results[slot], encoded.results[slot]);
    for (unsigned slot = 0; slot < kMaxSources; ++slot)
      check(typed.sources[slot], encoded.sources[slot]);
  }

  uint64_t encoded(const Instruction& instruction) const {
    uint64_t word = 0;
    try {
      word = encode(generation, instruction);
    } catch (const CompileError& failure) {
      error("{}", failure.what());
    }
    Instruction decoded;
    SCORIA_ASSERT(decode(generation, word, decoded));
    check_widths(instruction, decoded);
    return word;
  }

  const Line& line_;
  const Labels& labels_;
  int32_t position_;
  std::string_view rest_;
};

}  // namespace

uint64_t assemble_line(Generation generation, std::string_view line) {
  return Parser(generation, {1, std::string(line)}, {}, 0).parse();
}

std::vector<uint32_t> assemble(Generation generation, std::string_view text) {
  std::vector<Line> lines;
  Labels labels;
  for (Scanner scanner(text); scanner.next_line();) {
    std::string line = in_lower_case(scanner.rest_of_line());
    if (!line.ends_with(':')) {
      lines.push_back({scanner.line_number(), std::move(line)});
      continue;
    }
    line.pop_back();
    if (!labels.emplace(trim(line), lines.size()).second)
      scanner.error("{} is defined twice", line);
  }

  std::vector<uint32_t> code;
  for (const Line& line : lines) {
    const uint64_t word =
        Parser(generation, line, labels, static_cast<int32_t>(code.size() / 2)).parse();
    code.insert(code.end(), {low_word(word), high_word(word)});
  }
  return code;
}

}  // namespace scoria::adreno::isa
