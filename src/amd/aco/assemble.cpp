// Writes the machine code of a program whose waits are in place.
//
// It adds what depends on the layout: jumps to successors that do not follow, s_clause before runs
// of like loads, the address of the constant data, the early exit of a pixel shader, and padding.
// Branches are first taken to be short; in the rare shader where one does not reach, the code is
// written again with it made long.
#include "amd/aco/assemble.h"

#include "amd/aco/encoding.h"
#include "amd/hw/isa/assembly.h"
#include "util/text.h"

namespace scoria::aco {
namespace {

using isa::Format;
using isa::kOff;

constexpr uint32_t kLongestClause = 63;
constexpr isa::Code kMinusOne = 193;  // As an inline constant.
constexpr uint16_t kIdleCycles = 8;
// The instruction fetcher runs three cache lines ahead, and faults where nothing is mapped.
constexpr uint32_t kCacheLineWords = 16;
constexpr uint32_t kPrefetchWords = 3 * kCacheLineWords;

bool may_start_clause(const Instr& instr) {
  const Stream stream = stream_of(instr);
  return (stream == Stream::vector_load || stream == Stream::scalar_load) &&
         !info(instr).has(isa::Property::writes_memory);
}

// A clause keeps other waves from the cache, which pays where its loads touch the same lines.
bool continues_clause(const Instr& first, const Instr& next) {
  const Format format = info(first).format;
  if (info(next).format != format || !may_start_clause(next)) return false;
  if (format == Format::global || format == Format::scratch) return true;
  const unsigned base = format == Format::smem ? isa::kSmemBase : isa::kScalarBase;
  return code_of(first.operand(base)) == code_of(next.operand(base));
}

// s_getpc gives the address of the word before the literal.
void set_distance(Vec<uint32_t>& words, uint32_t literal, uint32_t target) {
  words[literal] = (target - (literal - 1)) * sizeof(uint32_t);
}

uint32_t code_end_word() {
  uint32_t word = 0;
  isa::encode({.opcode = Opcode::s_code_end}, amd::Generation::gfx10_3, &word);
  return word;
}

// `references` are the literals that hold the distance to the data.
Code append_data(Vec<uint32_t>& words, std::span<const uint32_t> data,
                 std::span<const uint32_t> references) {
  const uint32_t instruction_words = words.size();
  words.resize(align_up(instruction_words + kPrefetchWords, kCacheLineWords), code_end_word());
  for (const uint32_t literal : references) set_distance(words, literal, words.size());
  words.append(data);
  return {
      .words = words, .instruction_words = instruction_words, .data_words = low_word(data.size())};
}

class Assembler {
 public:
  Assembler(const Program& program, bool idle_after_each, bool locates)
      : program_(program),
        idle_after_each_(idle_after_each),
        locates_(locates),
        places_(program.arena()),
        words_(program.arena()),
        blocks_(program.arena().array<BlockLayout>(program.blocks.size() + 1)),
        exits_(program.arena()),
        data_references_(program.arena()) {
    size_t instrs = 0;
    for (const Block& block : program.blocks) instrs += block.instrs.size() + 1;
    words_.reserve(2 * instrs + kPrefetchWords + kCacheLineWords + program.constant_data.size());
  }

  Code run() {
    do {
      words_.clear();
      places_.clear();
      data_references_.clear();
      counts_ = {};
      exit_count_ = 0;
      for (const Block& block : program_.blocks) write_block(block);
      if (exit_count_ != 0) write_early_exit();
    } while (!resolve_branches());

    Code code = append_data(words_, program_.constant_data, data_references_);
    code.counts = counts_;
    code.places = places_;
    return code;
  }

 private:
  struct BlockLayout {
    uint32_t start = 0;
    bool jumps = false;
    bool is_long = false;
    uint32_t target = 0;
    uint32_t patch = 0;  // The word of a short branch, or the literal of a long one.
  };

  void write_block(const Block& block) {
    blocks_[block.index].start = words_.size();
    const Instr* terminator = block.terminator();
    const std::span<Instr* const> body(block.instrs.data(),
                                       block.instrs.size() - (terminator ? 1 : 0));
    uint32_t clause_end = 0;
    for (uint32_t position = 0; position < body.size(); ++position) {
      const Instr& instr = *body[position];
      location_ = instr.location;
      if (opcode_of(instr) == kConstantAddress) {
        data_references_.push_back(write_relative_address(code_of(instr.definition()), false));
        continue;
      }
      if (opcode_of(instr) == kExitUnlessScc) {
        if (exit_count_ == exits_.size()) exits_.push_back({});
        write_branch(exits_[exit_count_++], Opcode::s_cbranch_scc0, program_.blocks.size(), false);
        continue;
      }
      if (position >= clause_end) clause_end = position + start_clause(body.subspan(position));
      write(choose_encoding(instr));
      if (idle_after_each_ && opcode_of(instr) != Opcode::s_endpgm) {
        write({.opcode = Opcode::s_nop, .immediate = kIdleCycles - 1});
      }
    }
    const backend::Successors& successors = block.successors.scalar;
    location_ = terminator ? terminator->location : 0;
    if (terminator) {
      write_branch(block, opcode_of(*terminator), taken_successor(block));
    } else if (successors.size() == 1 && successors[0] != block.index + 1) {
      write_branch(block, Opcode::s_branch, successors[0]);
    }
  }

  // Returns its length.
  uint32_t start_clause(std::span<Instr* const> instrs) {
    const Stream stream = stream_of(*instrs[0]);
    if (stream == Stream::none || stream == Stream::shared) return 1;
    ++(stream == Stream::scalar_load ? counts_.smem_clauses : counts_.vmem_clauses);
    if (idle_after_each_ || !may_start_clause(*instrs[0])) return 1;
    uint16_t length = 1;
    while (length < instrs.size() && length < kLongestClause &&
           continues_clause(*instrs[0], *instrs[length])) {
      ++length;
    }
    if (length > 1) {
      write({.opcode = Opcode::s_clause, .immediate = static_cast<uint16_t>(length - 1)});
    }
    return length;
  }

  // The hardware waits for a last export even if no pixel is left.
  void write_early_exit() {
    blocks_.back().start = words_.size();
    write({.opcode = program_.for_lanes(Opcode::s_mov_b32, Opcode::s_mov_b64),
           .results = {isa::kExec, kOff},
           .operands = {isa::kZero, kOff, kOff, kOff}});
    write({.opcode = Opcode::exp,
           .exported = {.target = isa::kExportNull, .done = true, .valid_mask = true}});
    write({.opcode = Opcode::s_endpgm});
  }

  void write_branch(const Block& block, Opcode opcode, uint32_t target) {
    write_branch(blocks_[block.index], opcode, target, target <= block.index);
  }

  void write_branch(BlockLayout& layout, Opcode opcode, uint32_t target, bool backwards) {
    layout.jumps = true;
    layout.target = target;
    ++counts_.branches;
    const uint32_t branch = layout.patch = words_.size();
    if (!layout.is_long) {
      write({.opcode = opcode});
      return;
    }
    if (opcode != Opcode::s_branch) write({.opcode = opposite_branch(opcode)});
    layout.patch = write_relative_address(program_.spare_sgprs, backwards);
    write({.opcode = Opcode::s_setpc_b64, .operands = {program_.spare_sgprs, kOff, kOff, kOff}});
    if (opcode != Opcode::s_branch) words_[branch] |= words_.size() - branch - 1;
  }

  // Returns where the literal is that set_distance fills in.
  uint32_t write_relative_address(isa::Code low, bool backwards) {
    const auto high = static_cast<isa::Code>(low + 1);
    const isa::Code sign = backwards ? kMinusOne : isa::kZero;
    write({.opcode = Opcode::s_getpc_b64, .results = {low, kOff}});
    write({.opcode = Opcode::s_add_u32,
           .results = {low, kOff},
           .operands = {low, isa::kLiteral, kOff, kOff}});
    const uint32_t literal = words_.size() - 1;
    write({.opcode = Opcode::s_addc_u32,
           .results = {high, kOff},
           .operands = {high, sign, kOff, kOff}});
    return literal;
  }

  // Returns false if some branch has to be made long.
  bool resolve_branches() {
    bool all_reach = true;
    for (BlockLayout& layout : blocks_) all_reach &= !layout.jumps || resolve_branch(layout);
    for (BlockLayout& layout : exits_) all_reach &= resolve_branch(layout);
    return all_reach;
  }

  bool resolve_branch(BlockLayout& layout) {
    const uint32_t target = blocks_[layout.target].start;
    const int64_t distance = int64_t{target} - layout.patch - 1;
    if (layout.is_long) {
      set_distance(words_, layout.patch, target);
    } else if (distance >= INT16_MIN && distance <= INT16_MAX) {
      words_[layout.patch] |= static_cast<uint16_t>(distance);
    } else {
      layout.is_long = true;
      return false;
    }
    return true;
  }

  void write(const isa::Instruction& machine) {
    const uint32_t start = words_.size();
    if (locates_) places_.push_back({start * uint32_t{sizeof(uint32_t)}, location_});
    words_.resize(start + isa::kMaxInstructionDwords);
    words_.truncate(start + isa::encode(machine, program_.gpu->generation, &words_[start]));
    const Format format = isa::info(machine.opcode).format;
    ++counts_.all;
    counts_.valu += isa::is_valu(format) || isa::is_interpolation(format);
    counts_.salu += isa::is_salu(format) && format != Format::sopp;
    counts_.vmem += isa::is_vmem(format);
    counts_.smem += format == Format::smem;
    counts_.lds += format == Format::ds;
  }

  const Program& program_;
  bool idle_after_each_;
  bool locates_;
  Vec<CodePlace> places_;
  uint32_t location_ = 0;
  Vec<uint32_t> words_;
  std::span<BlockLayout> blocks_;  // The last is the early exit.
  Vec<BlockLayout> exits_;         // The branches to that.
  uint32_t exit_count_ = 0;
  Vec<uint32_t> data_references_;
  InstructionCounts counts_;
};

}  // namespace

Code assemble(const Program& program, bool idle_after_each, bool locates) {
  return Assembler(program, idle_after_each, locates).run();
}

std::string disassemble(const Code& code, amd::Generation generation, uint32_t wave_size) {
  const size_t data_start = code.words.size() - code.data_words;
  std::string text = isa::disassemble(code.words.first(data_start), generation, wave_size);
  for (const uint32_t word : code.words.subspan(data_start)) {
    append(text, "  .long {:#010x}\n", word);
  }
  return text;
}

Code reassemble(std::string_view text, amd::Generation generation, uint32_t wave_size,
                uint32_t data_words, Arena& arena) {
  const std::vector<uint32_t> all = isa::assemble(text, generation, wave_size);
  if (all.size() <= data_words) fail(ErrorKind::invalid_input, "there is no instruction");
  std::span<const uint32_t> rest = std::span(all).first(all.size() - data_words);
  while (!rest.empty() && rest.back() == code_end_word()) rest = rest.first(rest.size() - 1);

  Vec<uint32_t> words(arena);
  Vec<uint32_t> references(arena);
  for (bool follows_getpc = false; !rest.empty();) {
    isa::Instruction machine;
    const unsigned count = std::max(isa::decode(rest, generation, machine), 1U);
    words.append(rest.first(count));
    rest = rest.subspan(count);
    if (follows_getpc && machine.opcode == Opcode::s_add_u32 && count == 2) {
      references.push_back(words.size() - 1);
    }
    // The spare pair is that of a long branch.
    follows_getpc =
        machine.opcode == Opcode::s_getpc_b64 && machine.results[0] != isa::kSgprCount - 2;
  }
  return append_data(words, std::span(all).last(data_words), references);
}

}  // namespace scoria::aco
