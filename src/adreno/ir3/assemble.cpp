#include "adreno/ir3/assemble.h"

#include <algorithm>

#include "adreno/hw/isa/assembly.h"
#include "adreno/ir3/encoding.h"
#include "util/text.h"

namespace scoria::ir3 {
namespace {

constexpr uint32_t kWordsPerInstruction = 2;
// Decoders of command streams take a run of nops, which are zeros, for the end of a shader.
constexpr uint32_t kLeastPaddingWords = 4 * kWordsPerInstruction;

bool is_relative(const Instr& instr) {
  const auto relative = [](Operand operand) { return (operand.modifiers & kRelative) != 0; };
  return std::any_of(instr.operands().begin(), instr.operands().end(), relative) ||
         (instr.definition_count != 0 && relative(instr.definition()));
}

bool writes_a0(const Instr& instr) {
  return instr.definition_count != 0 && instr.definition().is_special() &&
         instr.definition().data == isa::kA0;
}

// Whether no later instruction reads the same value of a0.x. Each scan ends at the next reader.
bool is_last_use_of_a0(std::span<Instr* const> rest) {
  if (writes_a0(*rest[0])) return true;
  for (const Instr* instr : rest.subspan(1)) {
    if (is_relative(*instr)) return false;
    if (writes_a0(*instr)) break;
  }
  return true;
}

void store(adreno::Generation generation, uint32_t* words, const isa::Instruction& machine) {
  const uint64_t bits = isa::encode(generation, machine);
  words[0] = low_word(bits);
  words[1] = high_word(bits);
}

// `places` may be null.
void add_block(adreno::Generation generation, const Block& block, bool repeats,
               Vec<uint32_t>& words, Vec<CodePlace>* places) {
  const auto add = [&](const isa::Instruction& machine) {
    words.resize(words.size() + kWordsPerInstruction);
    store(generation, words.end() - kWordsPerInstruction, machine);
  };
  const std::span<Instr* const> instrs = block.instrs;
  isa::Instruction open;
  for (uint32_t index = 0; index < instrs.size(); ++index) {
    isa::Instruction machine = to_machine(*instrs[index]);
    machine.ul = is_relative(*instrs[index]) && is_last_use_of_a0(instrs.subspan(index));
    if (index != 0) {
      if (repeats && merge_repeat(open, machine)) continue;
      add(open);
    }
    open = machine;
    if (places)
      places->push_back({words.size() * uint32_t{sizeof(uint32_t)}, instrs[index]->location});
  }
  add(open);
}

Code append_data(adreno::Generation generation, Vec<uint32_t>& words,
                 std::span<const uint32_t> data) {
  Code code = {.generation = generation,
               .instruction_words = words.size(),
               .padded_words = align_up(words.size() + kLeastPaddingWords, kWordsPerGroup)};
  words.resize(code.padded_words);
  words.append(data);
  code.words = words;
  return code;
}

}  // namespace

Code assemble(const Program& program, bool repeats, bool locates) {
  const adreno::Generation generation = program.gpu->generation;
  Vec<uint32_t> words(program.arena());
  Vec<CodePlace> places(program.arena());
  size_t instr_count = 0;
  for (const Block& block : program.blocks) instr_count += block.instrs.size();
  words.reserve(instr_count * kWordsPerInstruction + kLeastPaddingWords + kWordsPerGroup +
                program.constant_data.size());

  // In instructions.
  const std::span<int32_t> starts = program.arena().array<int32_t>(program.blocks.size() + 1);
  for (const Block& block : program.blocks) {
    add_block(generation, block, repeats, words, locates ? &places : nullptr);
    starts[block.index + 1] = static_cast<int32_t>(words.size() / kWordsPerInstruction);
  }
  for (const Block& block : program.blocks) {
    const Instr& last = *block.instrs.back();
    if (info(last).format != isa::Format::branch) continue;
    const int32_t position = starts[block.index + 1] - 1;
    isa::Instruction machine = to_machine(last);
    machine.offset = starts[taken_successor(block)] - position;
    store(generation, &words[size_t{kWordsPerInstruction} * position], machine);
  }

  Code code = append_data(generation, words, program.constant_data);
  code.places = places;
  return code;
}

std::string disassemble(const Code& code) {
  std::string text = isa::disassemble(code.generation, code.words.first(code.instruction_words));
  const std::span<const uint32_t> data = code.words.subspan(code.padded_words);
  if (!data.empty()) append(text, "; {} bytes of constant data follow\n", data.size_bytes());
  return text;
}

Code reassemble(adreno::Generation generation, std::string_view text,
                std::span<const uint32_t> data, Arena& arena) {
  Vec<uint32_t> words(arena);
  words.append(isa::assemble(generation, text));
  if (words.empty()) fail(ErrorKind::invalid_input, "there is no instruction");
  return append_data(generation, words, data);
}

}  // namespace scoria::ir3
