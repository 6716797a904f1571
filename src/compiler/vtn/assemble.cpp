#include "compiler/vtn/assemble.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>
#include <string>
#include <unordered_map>
#include <vector>

#include "compiler/nir/evaluate.h"
#include "compiler/vtn/grammar_lists.h"
#include "compiler/vtn/module_limits.h"
#include "util/bits.h"
#include "util/lines.h"
#include "util/text.h"
#include "util/vec.h"

namespace scoria::vtn {
namespace {

constexpr uint32_t kDefaultVersion = 0x10600;
constexpr uint32_t kIdBoundWord = 3;

struct Statement {
  unsigned line;
  std::vector<std::string_view> tokens;  // A string keeps its quotes.
};

template <typename... Args>
[[noreturn]] void refuse(unsigned line, fmt::format_string<Args...> format, Args&&... arguments) {
  fail(ErrorKind::invalid_input, "{}: {}", line,
       fmt::vformat(format, fmt::make_format_args(arguments...)));
}

size_t string_length(std::string_view text, unsigned line) {
  for (size_t at = 1; at < text.size(); at += text[at] == '\\' ? 2 : 1) {
    if (text[at] == '"') return at + 1;
  }
  refuse(line, "the string has no end");
}

std::vector<Statement> split_into_statements(std::string_view text) {
  std::vector<Statement> statements;
  bool is_open = false;
  for (unsigned line = 1; !text.empty();) {
    size_t length = 1;
    if (text[0] == '\n') {
      is_open = false;
    } else if (text[0] == ';') {
      length = text.find('\n');
    } else if (!trim(text.substr(0, 1)).empty()) {
      if (text[0] != '=') {
        length = text[0] == '"' ? string_length(text, line) : text.find_first_of(" \t\r\n;=");
      }
      if (!std::exchange(is_open, true)) statements.push_back({line});
      statements.back().tokens.push_back(text.substr(0, length));
    }
    const std::string_view taken = text.substr(0, length);
    line += std::count(taken.begin(), taken.end(), '\n');
    text.remove_prefix(taken.size());
  }
  return statements;
}

// From the comment that our dump or that of spirv-dis starts with.
uint32_t find_version(std::string_view text) {
  while (!text.empty()) {
    const std::string_view line = trim(cut(text, '\n'));
    if (!line.empty() && line[0] != ';') break;
    for (const std::string_view start : {"; SPIR-V 1.", "; Version: 1."}) {
      if (!line.starts_with(start)) continue;
      if (const auto minor = parse_unsigned(line.substr(start.size(), 1))) {
        return 1 << 16 | low_word(*minor) << 8;
      }
    }
  }
  return kDefaultVersion;
}

template <typename Real>
std::optional<Real> parse_real(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative) text.remove_prefix(1);
  const bool hexadecimal = text.starts_with("0x");
  if (hexadecimal) text.remove_prefix(2);
  Real real = 0;
  const auto [end, error] =
      std::from_chars(text.begin(), text.end(), real,
                      hexadecimal ? std::chars_format::hex : std::chars_format::general);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return negative ? -real : real;
}

class Assembler {
 public:
  explicit Assembler(Arena& arena) : words_(arena), lines_(arena) {
    for (const Entry& entry : all_instructions()) instructions_[entry.name] = &entry;
  }

  Assembled run(std::string_view text) {
    const std::vector<Statement> statements = split_into_statements(text);
    for (const Statement& statement : statements) reserve_ids(statement);
    words_.append(std::array<uint32_t, kHeaderWords>{spv::MagicNumber, find_version(text)});
    for (const Statement& statement : statements) {
      add_instruction(statement);
      lines_.resize(words_.size(), statement.line);
    }
    words_[kIdBoundWord] = id_bound_;
    return {words_, lines_};
  }

 private:
  // How the literals of a type, or of a value of that type, are written.
  struct NumberType {
    uint32_t bits = 32;
    bool is_real = false;
    bool is_signed = true;
  };

  // Names get the ids above all numbers.
  void reserve_ids(const Statement& statement) {
    for (const std::string_view token : statement.tokens) {
      const uint64_t id = token[0] == '%' ? parse_unsigned(token.substr(1)).value_or(0) : 0;
      if (id >= kMaxIdBound) refuse(statement.line, "{} is beyond the limit of ids", token);
      id_bound_ = std::max(id_bound_, low_word(id) + 1);
    }
  }

  void add_instruction(const Statement& statement) {
    line_ = statement.line;
    tokens_ = statement.tokens;
    start_ = words_.size();
    result_ = {};
    if (tokens_.size() > 2 && tokens_[1] == "=") {
      result_ = tokens_[0];
      tokens_ = tokens_.subspan(2);
    }
    if (!tokens_[0].starts_with('!')) add_known_instruction(take());
    while (!tokens_.empty()) {
      if (!tokens_[0].starts_with('!')) refuse(line_, "'{}' is one operand too many", tokens_[0]);
      words_.push_back(word_of(take().substr(1)));
    }
    const uint32_t count = words_.size() - start_;
    const uint32_t opcode = opcode_of(words_[start_]);
    if (count < shape_of(opcode).least_words)
      refuse(line_, "{} lacks an operand", opcode_name(opcode));
    if (count > UINT16_MAX) refuse(line_, "the instruction is too long");
    words_[start_] = count << spv::WordCountShift | opcode;
    note_number_type(opcode);
  }

  void add_known_instruction(std::string_view name) {
    const Entry& entry = instruction_named(name);
    if (result_.empty() != (shape_of(entry.number).result_word == 0)) {
      refuse(line_, "{} {}", name, result_.empty() ? "needs a result" : "has no result");
    }
    words_.push_back(entry.number);
    add_operands(entry.operands());
  }

  const Entry& instruction_named(std::string_view name) const {
    const auto found = instructions_.find(name);
    if (found == instructions_.end()) refuse(line_, "there is no instruction '{}'", name);
    return *found->second;
  }

  void note_number_type(uint32_t opcode) {
    const uint32_t* words = &words_[start_];
    if (opcode == spv::OpTypeFloat) types_[words[1]] = {words[2], true};
    if (opcode == spv::OpTypeInt) types_[words[1]] = {words[2], false, words[3] != 0};
    if (shape_of(opcode).result_word == 2) types_[words[2]] = NumberType(types_[words[1]]);
  }

  // Recurses only as deep as the grammar nests.
  void add_operands(std::span<const OperandKind> kinds) {
    size_t first_repeated = 0;
    while (first_repeated < kinds.size() && !kinds[first_repeated].repeats) ++first_repeated;
    for (size_t index = 0; index < kinds.size();) {
      if (kinds[index].form != Form::result && tokens_.empty()) return;
      add_operand(kinds[index]);
      if (++index == kinds.size()) index = first_repeated;
    }
  }

  void add_operand(OperandKind kind) {
    if (kind.form == Form::result) return add_id(result_);
    const std::string_view token = take();
    if (kind.form == Form::number) return add_number(token);
    if (token[0] == '!') return add_word(word_of(token.substr(1)));
    switch (kind.form) {
      case Form::string:
        return add_string(token);
      case Form::value:
        return add_value(kind.enumeration, token);
      case Form::bits:
        return add_bits(kind.enumeration, token);
      case Form::opcode:
        return add_specialization_opcode(token);
      case Form::extended_instruction:
        return add_word(number_among(all_glsl_instructions(), token));
      default:
        return add_id(token);
    }
  }

  void add_id(std::string_view token) {
    if (token.size() < 2 || token[0] != '%') refuse(line_, "expected an id, but found '{}'", token);
    if (const auto number = parse_unsigned(token.substr(1))) return add_word(low_word(*number));
    const auto [named, is_new] = ids_.try_emplace(token, id_bound_);
    id_bound_ += is_new;
    add_word(named->second);
  }

  void add_number(std::string_view token) {
    const uint32_t opcode = opcode_of(words_[start_]);
    const bool is_typed =
        opcode == spv::OpConstant || opcode == spv::OpSpecConstant || opcode == spv::OpSwitch;
    const NumberType type = is_typed ? types_[words_[start_ + 1]] : NumberType();
    if (token[0] == '!') {
      add_word(word_of(token.substr(1)));
      if (type.bits > 32 && !tokens_.empty() && tokens_[0][0] == '!') {
        add_word(word_of(take().substr(1)));
      }
      return;
    }
    const uint64_t bits = type.is_real ? real_bits(token, type.bits) : integer_bits(token, type);
    add_word(low_word(bits));
    if (type.bits > 32) add_word(high_word(bits));
  }

  uint64_t real_bits(std::string_view token, uint32_t bits) const {
    if (bits == 64) {
      if (const auto real = parse_real<double>(token)) return std::bit_cast<uint64_t>(*real);
    } else if (const auto real = parse_real<float>(token)) {
      return bits == 16 ? nir::from_float(*real, bits) : std::bit_cast<uint32_t>(*real);
    }
    refuse(line_, "'{}' is not a float of {} bits", token, bits);
  }

  uint64_t integer_bits(std::string_view token, NumberType type) const {
    const bool negative = token.starts_with('-');
    const std::optional<uint64_t> size = parse_unsigned(token.substr(negative ? 1 : 0));
    const unsigned bits = std::clamp(type.bits, 1U, 64U);
    if (!size || *size > low_mask(bits))
      refuse(line_, "'{}' is not an integer of {} bits", token, bits);
    const uint64_t value = (negative ? -*size : *size) & low_mask(bits);
    return type.is_signed ? sign_extend(value, bits) : value;
  }

  uint32_t word_of(std::string_view token) const { return low_word(integer_bits(token, {})); }

  void add_string(std::string_view token) {
    if (token[0] != '"') refuse(line_, "expected a string, but found '{}'", token);
    std::string bytes;
    for (size_t at = 1; at + 1 < token.size(); ++at) {
      if (token[at] == '\\' || token.substr(at).starts_with("\r\n")) ++at;
      bytes += token[at];
    }
    const size_t first = words_.size();
    words_.resize(first + bytes.size() / sizeof(uint32_t) + 1);
    std::memcpy(&words_[first], bytes.data(), bytes.size());
  }

  void add_value(Enum enumeration, std::string_view token) {
    const uint32_t value = number_among(all_enumerants(enumeration), token);
    add_word(value);
    add_parameters(enumeration, value);
  }

  void add_bits(Enum enumeration, std::string_view token) {
    uint32_t bits = 0;
    while (!token.empty()) bits |= number_among(all_enumerants(enumeration), cut(token, '|'));
    add_word(bits);
    for_each_bit(bits, [&](unsigned bit) { add_parameters(enumeration, 1U << bit); });
  }

  void add_parameters(Enum enumeration, uint32_t value) {
    if (const Entry* entry = find_enumerant(enumeration, value)) add_operands(entry->operands());
  }

  void add_specialization_opcode(std::string_view token) {
    const Entry& entry = instruction_named(fmt::format("Op{}", token));
    if (entry.number == spv::OpSpecConstantOp || shape_of(entry.number).result_word != 2) {
      refuse(line_, "{} makes no constant", token);
    }
    add_word(entry.number);
    add_operands(entry.operands().subspan(2));
  }

  uint32_t number_among(std::span<const Entry> entries, std::string_view token) const {
    for (const Entry& entry : entries) {
      if (entry.name == token) return entry.number;
    }
    if (!parse_unsigned(token)) refuse(line_, "'{}' means nothing in this place", token);
    return word_of(token);
  }

  void add_word(uint32_t word) { words_.push_back(word); }

  std::string_view take() {
    const std::string_view token = tokens_[0];
    tokens_ = tokens_.subspan(1);
    return token;
  }

  Vec<uint32_t> words_;
  Vec<uint32_t> lines_;
  std::unordered_map<std::string_view, const Entry*> instructions_;
  std::unordered_map<std::string_view, uint32_t> ids_;
  std::unordered_map<uint32_t, NumberType> types_;
  uint32_t id_bound_ = 1;

  // Of the current instruction.
  unsigned line_ = 0;
  uint32_t start_ = 0;
  std::string_view result_;
  std::span<const std::string_view> tokens_;
};

}  // namespace

bool is_binary_module(std::string_view bytes) { return bytes.starts_with("\x03\x02\x23\x07"); }

Assembled assemble(std::string_view text, Arena& arena) {
  if (!is_binary_module(text)) return Assembler(arena).run(without_byte_order_mark(text));
  if (text.size() % sizeof(uint32_t) != 0) {
    fail(ErrorKind::invalid_input, "the module's {} bytes are no whole number of words",
         text.size());
  }
  const std::span<uint32_t> words = arena.array<uint32_t>(text.size() / sizeof(uint32_t));
  std::memcpy(words.data(), text.data(), text.size());
  return {words};
}

}  // namespace scoria::vtn
