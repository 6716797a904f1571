// Changes a module by its grammar. Some changes damage it. Others put in the place of an id, an
// opcode or an enumerant one of its like, which often gives an odd module that must compile.
#include <algorithm>
#include <map>

#include "compiler/vtn/grammar.h"
#include "compiler/vtn/grammar_lists.h"
#include "fuzz/mutators/mutators.h"
#include "util/bits.h"

namespace scoria::fuzz {
namespace {

using vtn::Form;
using vtn::kHeaderWords;

constexpr uint32_t kIdBoundWord = 3;
// Attempts at finding something suitable at random.
constexpr unsigned kTries = 200;

// The count in an instruction's first word is set when the module is put together again.
uint32_t opcode_of(const Words& instruction) { return vtn::opcode_of(instruction[0]); }
vtn::Shape shape_of(const Words& instruction) { return vtn::shape_of(opcode_of(instruction)); }

// 0 if it has none.
uint32_t result_of(const Words& instruction) {
  const unsigned word = shape_of(instruction).result_word;
  return word != 0 && word < instruction.size() ? instruction[word] : 0;
}

// What a word after the first is. Those that enumerants and strings add pass for ids.
vtn::OperandKind kind_of(const Words& instruction, uint32_t word) {
  const vtn::Entry* entry = vtn::find_instruction(opcode_of(instruction));
  const auto kinds = entry ? entry->operands() : std::span<const vtn::OperandKind>();
  if (word <= kinds.size()) return kinds[word - 1];
  const size_t repeated =
      std::count_if(kinds.begin(), kinds.end(), [](vtn::OperandKind kind) { return kind.repeats; });
  if (repeated != 0) return kinds.last(repeated)[(word - 1 - kinds.size()) % repeated];
  const bool has_literals = shape_of(instruction).topic == vtn::Topic::annotation ||
                            shape_of(instruction).topic == vtn::Topic::constant ||
                            opcode_of(instruction) == spv::OpExecutionMode;
  return {has_literals ? Form::number : Form::id};
}

class Mutator {
 public:
  Mutator(const Words& words, Random& random)
      : header_(words.begin(), words.begin() + kHeaderWords), random_(random) {
    for (size_t at = kHeaderWords; at < words.size();) {
      const size_t size = std::clamp<size_t>(vtn::word_count_of(words[at]), 1, words.size() - at);
      code_.emplace_back(&words[at], &words[at] + size);
      definitions_.emplace(result_of(code_.back()), code_.size() - 1);
      at += size;
    }
  }

  Words run() {
    const size_t place = some_place();
    // clang-format off
    switch (random_.below(24)) {
      case 0:  code_.erase(code_.begin() + place); break;
      case 1:  move(place); break;
      case 2:  resize(code_[place]); break;
      case 3:  damage_id(code_[place]); break;
      case 4:  refer_to_itself(code_[place]); break;
      case 5:  retarget_branch(); break;
      case 6:  change_type(); break;
      case 7:  decorate(); break;
      case 8:  duplicate(place); break;
      case 9:
      case 10:
      case 11: change_constant(); break;
      case 12:
      case 13:
      case 14:
      case 15: change_opcode(code_[place]); break;
      default: change_operand(place);
    }
    // clang-format on
    Words words = header_;
    for (Words& instruction : code_) {
      instruction[0] = low_word(instruction.size()) << spv::WordCountShift | opcode_of(instruction);
      words.insert(words.end(), instruction.begin(), instruction.end());
    }
    return words;
  }

 private:
  uint32_t below(size_t bound) { return random_.below(low_word(bound)); }

  // Functions come last, and get more of the changes.
  size_t some_place() {
    const uint32_t first = below(code_.size());
    return std::max(first, below(code_.size()));
  }

  // Null if it meets none.
  template <typename Suits>
  Words* find(const Suits& suits, size_t end = SIZE_MAX) {
    for (unsigned i = 0; i < kTries; ++i) {
      Words& instruction = code_[below(std::min(end, code_.size()))];
      if (suits(instruction)) return &instruction;
    }
    return nullptr;
  }

  // 0 if it has none.
  uint32_t some_id_word(const Words& instruction) {
    for (unsigned i = 0; i < kTries && instruction.size() > 1; ++i) {
      const uint32_t word = 1 + below(instruction.size() - 1);
      if (kind_of(instruction, word).form == Form::id) return word;
    }
    return 0;
  }

  void move(size_t place) {
    const Words instruction = code_[place];
    code_.erase(code_.begin() + place);
    code_.insert(code_.begin() + below(code_.size() + 1), instruction);
  }

  void resize(Words& instruction) {
    if (instruction.size() > 1 && below(2)) return instruction.pop_back();
    instruction.push_back(below(2) ? instruction.back() : below(header_[kIdBoundWord]));
  }

  void damage_id(Words& instruction) {
    const uint32_t bound = header_[kIdBoundWord];
    const uint32_t ids[] = {0, bound, UINT32_MAX, below(bound), below(bound)};
    if (instruction.size() > 1) instruction[1 + below(instruction.size() - 1)] = pick(ids, random_);
  }

  // For a call that is its own function, which makes it recursive.
  void refer_to_itself(Words& instruction) {
    if (opcode_of(instruction) == spv::OpFunctionCall && instruction.size() > 3) {
      const Words* start = &instruction;
      while (start != code_.data() && opcode_of(*start) != spv::OpFunction) --start;
      instruction[3] = result_of(*start);
    } else if (const uint32_t word = some_id_word(instruction)) {
      instruction[word] = result_of(instruction);
    }
  }

  void retarget_branch() {
    Words* branch = find([](const Words& at) { return shape_of(at).topic == vtn::Topic::control; });
    const Words* label = find([](const Words& at) { return opcode_of(at) == spv::OpLabel; });
    if (!branch || !label) return;
    if (const uint32_t word = some_id_word(*branch)) (*branch)[word] = result_of(*label);
  }

  // Another width, with the capabilities for it, or another count or part.
  void change_type() {
    Words* type = find([](const Words& at) { return shape_of(at).topic == vtn::Topic::type; });
    if (!type) return;
    const bool is_scalar =
        opcode_of(*type) == spv::OpTypeInt || opcode_of(*type) == spv::OpTypeFloat;
    if (!is_scalar || type->size() < 3) return change_operand(type - code_.data());
    const uint32_t bits = (*type)[2] = 8U << below(4);
    const spv::Capability wide =
        opcode_of(*type) == spv::OpTypeInt ? spv::CapabilityInt64 : spv::CapabilityFloat64;
    code_.insert(code_.begin(), Words{spv::OpCapability, bits == 64 ? wide : spv::CapabilityInt16});
  }

  void decorate() {
    constexpr uint32_t kDecorations[] = {
        spv::DecorationRelaxedPrecision, spv::DecorationNoContraction, spv::DecorationNonUniform,
        spv::DecorationVolatile,         spv::DecorationNonWritable,   spv::DecorationFlat,
        spv::DecorationSample,           spv::DecorationInvariant,     spv::DecorationBuiltIn,
        spv::DecorationComponent,        spv::DecorationIndex,         spv::DecorationArrayStride};
    const uint32_t target = result_of(code_[some_place()]);
    code_.insert(code_.begin(), Words{spv::OpDecorate, target, pick(kDecorations, random_),
                                      below(1U << below(6))});
    code_.insert(code_.begin(), Words{spv::OpCapability, spv::CapabilityShaderNonUniform});
  }

  // The copy may read the original, and takes over its uses.
  void duplicate(size_t place) {
    code_.insert(code_.begin() + place, Words(code_[place]));
    if (result_of(code_[place]) == 0) return;
    code_[place][shape_of(code_[place]).result_word] = header_[kIdBoundWord]++;
    change_operand(place + 1);
  }

  void change_constant() {
    constexpr uint32_t kFloats[] = {0x3f800000, 0xbf800000, 0x3f000000, 0x7f800000, 0x7fc00000};
    Words* constant = find([](const Words& at) {
      return opcode_of(at) == spv::OpConstant || opcode_of(at) == spv::OpSpecConstant;
    });
    if (!constant || constant->size() < 4) return;
    uint32_t& bits = constant->back();
    bits = below(8) ? mutated_word(bits, random_) : pick(kFloats, random_);
  }

  // Related opcodes have neighbouring numbers.
  void change_opcode(Words& instruction) {
    if (opcode_of(instruction) == spv::OpExtInst && instruction.size() > 4) {
      const auto entries = vtn::all_glsl_instructions();
      instruction[4] = pick(entries, random_).number;
      return;
    }
    const vtn::Shape shape = shape_of(instruction);
    for (unsigned i = 0; i < kTries; ++i) {
      const uint32_t reach = 4U << below(6);
      const uint32_t opcode = vtn::opcode_of(opcode_of(instruction) + below(2 * reach) - reach);
      const vtn::Shape other = vtn::shape_of(opcode);
      if (opcode == opcode_of(instruction) || other.topic != shape.topic) continue;
      instruction[0] = opcode;
      instruction.resize(std::max<size_t>(instruction.size(), other.least_words),
                         instruction.back());
      return;
    }
  }

  void change_operand(size_t place) {
    Words& instruction = code_[place];
    if (instruction.size() < 2) return;
    const uint32_t first = below(instruction.size() - 1);
    const uint32_t word = 1 + std::max(first, below(instruction.size() - 1));
    const vtn::OperandKind kind = kind_of(instruction, word);
    uint32_t& operand = instruction[word];
    if (kind.form == Form::id) {
      operand = id_like(operand, place);
    } else if (kind.form == Form::value || kind.form == Form::bits) {
      const auto entries = vtn::all_enumerants(kind.enumeration);
      const uint32_t end = 1 + below(entries.size());  // The extensions come last.
      operand = (kind.form == Form::bits ? operand : 0) ^ entries[below(end)].number;
    } else {
      operand = below(2) ? below(8) : mutated_word(operand, random_);
    }
  }

  // A value of the same type, or else something of the same topic, and mostly an earlier one.
  uint32_t id_like(uint32_t id, size_t place) {
    const auto found = definitions_.find(id);
    if (found == definitions_.end()) return below(header_[kIdBoundWord]);
    const Words& old = code_[found->second];
    const bool by_type = shape_of(old).result_word == 2 && result_of(old) != 0 && below(8);
    const Words* other = find(
        [&](const Words& at) {
          if (result_of(at) == 0 || result_of(at) == id) return false;
          if (shape_of(at).result_word != shape_of(old).result_word) return false;
          return by_type ? at[1] == old[1] : shape_of(at).topic == shape_of(old).topic;
        },
        below(8) ? place : SIZE_MAX);
    return other ? result_of(*other) : id;
  }

  Words header_;
  std::vector<Words> code_;
  std::map<uint32_t, size_t> definitions_;  // By id, a place in the code as it was.
  Random& random_;
};

}  // namespace

void mutate_module(Words& words, Random& random) {
  if (words.size() <= kHeaderWords) return words.push_back(low_word(random.next()));
  constexpr uint32_t kBounds[] = {0, 1, 1 << 16, 1 << 22, (1 << 22) + 1, UINT32_MAX};
  uint32_t& word = pick(words, random);
  // clang-format off
  switch (random.below(64)) {
    case 0:  return words.resize(&word - words.data());
    case 1:  words[kIdBoundWord] = pick(kBounds, random); return;
    case 2:  word += (random.below(5) - 2) << spv::WordCountShift; return;
    case 3:  word = mutated_word(word, random); return;
    default: words = Mutator(words, random).run();
  }
  // clang-format on
  // It names the front end, and the spirv target draws its settings from it.
  if (random.below(2)) words[kGeneratorWord] = low_word(random.next());
}

}  // namespace scoria::fuzz
