// SPIR-V as text, in the form that spirv-as reads, with the word offset of each instruction.
#include <cstring>
#include <string_view>
#include <vector>

#include "compiler/vtn/grammar.h"
#include "compiler/vtn/module.h"
#include "compiler/vtn/translate.h"
#include "util/bits.h"
#include "util/text.h"

namespace scoria::vtn {
namespace {

class Disassembler {
 public:
  explicit Disassembler(const Module& module) : module_(module), notes_(module.id_bound) {}

  std::string run() {
    const std::span<const uint32_t> words = module_.words;
    append(text_, "; SPIR-V {}.{}, id bound {}\n", words[1] >> 16, words[1] >> 8 & 0xff, words[3]);
    for (uint32_t offset = kHeaderWords; offset < words.size();) {
      const uint32_t count = word_count_of(words[offset]);
      print_instruction(words.subspan(offset, count));
      append(text_, "  ; {}\n", offset);
      offset += count;
    }
    return std::move(text_);
  }

 private:
  // What an id or its type is, where that changes how literals read.
  enum class Note : uint8_t { none, glsl, float32, signed32, narrow, wide };

  Note note(uint32_t id) const { return id < notes_.size() ? notes_[id] : Note::none; }

  void take_note() {
    const uint32_t opcode = opcode_of(words_[0]);
    Note found = Note::none;
    if (opcode == spv::OpTypeFloat && words_[2] == 32) found = Note::float32;
    if (opcode == spv::OpTypeInt && words_[2] == 32 && words_[3]) found = Note::signed32;
    if (opcode == spv::OpExtInstImport && string_at(2) == "GLSL.std.450") found = Note::glsl;
    if ((opcode == spv::OpTypeFloat || opcode == spv::OpTypeInt) && words_[2] != 32) {
      found = words_[2] < 32 ? Note::narrow : Note::wide;
    }
    const unsigned result_word = shape_of(opcode).result_word;
    if (result_word == 2) found = note(words_[1]);
    if (result_word && words_[result_word] < notes_.size()) notes_[words_[result_word]] = found;
  }

  std::string_view string_at(size_t word) const {
    const char* start = reinterpret_cast<const char*>(&words_[word]);
    return {start, strnlen(start, words_.subspan(word).size_bytes())};
  }

  void print_instruction(std::span<const uint32_t> words) {
    words_ = words;
    next_ = 1;
    take_note();
    const uint32_t opcode = opcode_of(words[0]);
    const unsigned result_word = shape_of(opcode).result_word;
    append(text_, "{:>10}", result_word ? fmt::format("%{} = ", words[result_word]) : "");
    if (const Entry* entry = find_instruction(opcode)) {
      text_ += entry->name;
      print_operands(entry->operands());
    } else {
      append(text_, "!{:#x}", words[0]);
    }
    while (next_ < words_.size()) append(text_, " !{}", words_[next_++]);
  }

  // Recurses only as deep as the grammar nests.
  void print_operands(std::span<const OperandKind> kinds) {
    size_t first_repeated = 0;
    while (first_repeated < kinds.size() && !kinds[first_repeated].repeats) ++first_repeated;
    for (size_t index = 0; index < kinds.size() && next_ < words_.size();) {
      print_operand(kinds[index]);
      if (++index == kinds.size()) index = first_repeated;
    }
  }

  void print_operand(OperandKind kind) {
    const uint32_t word = words_[next_++];
    switch (kind.form) {
      case Form::result:
        return;
      case Form::id:
        return append(text_, " %{}", word);
      case Form::number:
        return print_number(word);
      case Form::string:
        return print_string();
      case Form::value:
        return print_value(find_enumerant(kind.enumeration, word), word);
      case Form::bits:
        return print_bits(kind.enumeration, word);
      case Form::opcode:
        return print_specialization_opcode(word);
      case Form::extended_instruction:
        print_value(note(words_[3]) == Note::glsl ? find_glsl_instruction(word) : nullptr, word);
        return;
    }
  }

  void print_number(uint32_t word) {
    const uint32_t opcode = opcode_of(words_[0]);
    const bool typed =
        opcode == spv::OpConstant || opcode == spv::OpSpecConstant || opcode == spv::OpSwitch;
    const Note type = typed ? note(words_[1]) : Note::none;
    const auto real = std::bit_cast<float>(word);
    if (type == Note::float32 && real - real == 0) return append(text_, " {}", real);
    if (type == Note::signed32) return append(text_, " {}", static_cast<int32_t>(word));
    // spirv-as takes a word after an exclamation mark as it is.
    append(text_, " {}{}", type != Note::none ? "!" : "", word);
    if (type == Note::wide && next_ < words_.size()) append(text_, " !{}", words_[next_++]);
  }

  void print_string() {
    const std::string_view string = string_at(next_ - 1);
    next_ += string.size() / sizeof(uint32_t);
    text_ += " \"";
    for (const char character : string) {
      if (character == '"' || character == '\\') text_ += '\\';
      text_ += character;
    }
    text_ += '"';
  }

  void print_value(const Entry* entry, uint32_t word) {
    if (!entry) return append(text_, " {}", word);
    append(text_, " {}", entry->name);
    print_operands(entry->operands());
  }

  void print_bits(Enum enumeration, uint32_t word) {
    if (word == 0) return print_value(find_enumerant(enumeration, 0), 0);
    char separator = ' ';
    for_each_bit(word, [&](unsigned bit) {
      append(text_, "{}{}", std::exchange(separator, '|'), enumerant_name(enumeration, 1U << bit));
    });
    for_each_bit(word, [&](unsigned bit) {
      if (const Entry* entry = find_enumerant(enumeration, 1U << bit)) {
        print_operands(entry->operands());
      }
    });
  }

  void print_specialization_opcode(uint32_t opcode) {
    const Entry* entry = find_instruction(opcode);
    if (!entry || opcode == spv::OpSpecConstantOp || shape_of(opcode).result_word != 2) {
      return append(text_, " !{}", opcode);
    }
    append(text_, " {}", entry->name + std::strlen("Op"));
    print_operands(entry->operands().subspan(2));
  }

  const Module& module_;
  std::vector<Note> notes_;
  std::span<const uint32_t> words_;
  size_t next_ = 0;
  std::string text_;
};

}  // namespace

std::string disassemble(const Module& module) { return Disassembler(module).run(); }

}  // namespace scoria::vtn
