// Writes the machine code of a program whose waits are in place.
//
// It adds what depends on the layout: jumps to successors that do not follow, s_clause before runs
// of like loads, the address of the constant data, the early exit of a pixel shader, and padding.
// Branches are first taken to be short; in the rare shader where one does not reach, the code is
// written again with it made long.
#include "amd/aco/assemble.h"

#include "amd/aco/encoding.h"
#include "amd/aco/late_rules.h"
#include "amd/hw/isa/assembly.h"
#include "util/text.h"

namespace scoria::aco {
namespace {

using isa::Format;
using isa::kOff;

constexpr isa::Code kMinusOne = 193;  // As an inline constant.
constexpr uint16_t kIdleCycles = 8;
constexpr uint32_t kMostPaddingWords = 80;

bool may_start_clause(const Instr& instr) {
  const Stream stream = stream_of(instr);
  return (stream == Stream::vector_load || stream == Stream::scalar_load) &&
         !info(instr).has(isa::Property::writes_memory);
}

// A clause keeps other waves from the cache, which pays where its loads touch the same lines.
bool continues_clause(const Instr& first, const Instr& next, const LateRules& rules) {
  const Format format = info(first).format;
  if (info(next).format != format || !may_start_clause(next)) return false;
  if (format == Format::global || format == Format::scratch) return true;
  if (format == Format::mimg && !rules.clauses_mix_samples_and_loads &&
      info(first).operands[isa::kSampler].used() != info(next).operands[isa::kSampler].used()) {
    return false;
  }
  const unsigned base = format == Format::smem ? isa::kSmemBase : isa::kScalarBase;
  return code_of(first.operand(base)) == code_of(next.operand(base));
}

// A literal that is added to what an s_getpc gives. Both count words.
struct Reference {
  uint32_t origin = 0;
  uint32_t literal = 0;
};

void set_distance(Vec<uint32_t>& words, Reference reference, uint32_t target) {
  words[reference.literal] = (target - reference.origin) * sizeof(uint32_t);
}

// The instruction fetcher may run ahead, and faults where nothing is mapped.
bool needs_padding(const amd::Gpu& gpu) { return gpu.can.prefetch_bytes != 0; }

uint32_t code_end_word(const amd::Gpu& gpu) {
  uint32_t word = 0;
  isa::encode({.opcode = Opcode::s_code_end}, gpu.generation, &word);
  return word;
}

Code append_data(const amd::Gpu& gpu, Vec<uint32_t>& words, std::span<const uint32_t> data,
                 std::span<const Reference> references) {
  const uint32_t instruction_words = words.size();
  if (needs_padding(gpu)) {
    const uint32_t fetched = instruction_words + gpu.can.prefetch_bytes / sizeof(uint32_t);
    words.resize(align_up(fetched, late_rules(gpu).cache_line_words), code_end_word(gpu));
  }
  for (const Reference reference : references) set_distance(words, reference, words.size());
  words.append(data);
  return {
      .words = words, .instruction_words = instruction_words, .data_words = low_word(data.size())};
}

class Assembler {
 public:
  Assembler(const Program& program, bool idle_after_each, bool locates)
      : program_(program),
        generation_(program.gpu->generation),
        rules_(late_rules(program)),
        idle_after_each_(idle_after_each),
        locates_(locates),
        places_(program.arena()),
        words_(program.arena()),
        blocks_(program.arena().array<BlockLayout>(program.blocks.size() + 1)),
        exits_(program.arena()),
        data_references_(program.arena()) {
    size_t instrs = 0;
    for (const Block& block : program.blocks) instrs += block.instrs.size() + 1;
    words_.reserve(2 * instrs + kMostPaddingWords + program.constant_data.size());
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

    Code code = append_data(*program_.gpu, words_, program_.constant_data, data_references_);
    code.counts = counts_;
    code.places = places_;
    code.has_long_branch = has_long_branch_;
    return code;
  }

 private:
  struct BlockLayout {
    uint32_t start = 0;
    bool jumps = false;
    bool is_long = false;
    uint32_t target = 0;
    uint32_t branch = 0;  // Its first word.
    Reference reference;  // If it is long.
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
      write(choose_encoding(instr, generation_));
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
    const bool is_explicit = rules_.longest_clause != 0;
    if (is_explicit) instrs = instrs.first(std::min<size_t>(instrs.size(), rules_.longest_clause));
    uint32_t length = 1;
    while (length < instrs.size() && continues_clause(*instrs[0], *instrs[length], rules_)) {
      ++length;
    }
    if (is_explicit && length > 1) {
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
           .exported = {.target = empty_export_target(),
                        .done = true,
                        .valid_mask = isa::traits(generation_).has_export_flags}});
    write({.opcode = Opcode::s_endpgm});
  }

  // Without the null target, it must be one that has a format. Colours come after the depth.
  uint8_t empty_export_target() const {
    if (isa::traits(generation_).export_targets >> isa::kExportNull & 1) return isa::kExportNull;
    bool ends_with_depth = false;
    for (const Instr* instr : program_.blocks.back().instrs) {
      if (opcode_of(*instr) != Opcode::exp) continue;
      ends_with_depth = instr->fields<isa::ExportFields>().target == isa::kExportDepth;
    }
    return ends_with_depth ? isa::kExportDepth : isa::kExportColor;
  }

  void write_branch(const Block& block, Opcode opcode, uint32_t target) {
    write_branch(blocks_[block.index], opcode, target, target <= block.index);
  }

  void write_branch(BlockLayout& layout, Opcode opcode, uint32_t target, bool backwards) {
    layout.jumps = true;
    layout.target = target;
    ++counts_.branches;
    const uint32_t branch = layout.branch = words_.size();
    if (!layout.is_long) {
      write({.opcode = opcode});
      return;
    }
    if (opcode != Opcode::s_branch) write({.opcode = opposite_branch(opcode)});
    layout.reference = write_relative_address(program_.spare_sgprs, backwards);
    wait_for_scalar_write();
    write({.opcode = Opcode::s_setpc_b64, .operands = {program_.spare_sgprs, kOff, kOff, kOff}});
    if (opcode != Opcode::s_branch) words_[branch] |= words_.size() - branch - 1;
  }

  // In case a VALU has read those SGPRs as a lane mask.
  void wait_for_scalar_write() {
    if (!rules_.has_mask_write_hazard || program_.wave_size != 64) return;
    write({.opcode = Opcode::s_waitcnt_depctr,
           .immediate = isa::DependencyCounts{.salu_sgpr_writes = 0}.pack()});
  }

  Reference write_relative_address(isa::Code low, bool backwards) {
    const auto high = static_cast<isa::Code>(low + 1);
    const isa::Code sign = backwards ? kMinusOne : isa::kZero;
    write({.opcode = Opcode::s_getpc_b64, .results = {low, kOff}});
    const uint32_t origin = words_.size();
    wait_for_scalar_write();
    write({.opcode = Opcode::s_add_u32,
           .results = {low, kOff},
           .operands = {low, isa::kLiteral, kOff, kOff}});
    const uint32_t literal = words_.size() - 1;
    write({.opcode = Opcode::s_addc_u32,
           .results = {high, kOff},
           .operands = {high, sign, kOff, kOff}});
    return {origin, literal};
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
    const int64_t distance = int64_t{target} - layout.branch - 1;
    if (layout.is_long) {
      set_distance(words_, layout.reference, target);
    } else if (distance >= INT16_MIN && distance <= INT16_MAX) {
      words_[layout.branch] |= static_cast<uint16_t>(distance);
    } else {
      layout.is_long = has_long_branch_ = true;
      return false;
    }
    return true;
  }

  void write(const isa::Instruction& machine) {
    const uint32_t start = words_.size();
    if (locates_) places_.push_back({start * uint32_t{sizeof(uint32_t)}, location_});
    words_.resize(start + isa::kMaxInstructionDwords);
    words_.truncate(start + isa::encode(machine, generation_, &words_[start]));
    const Format format = isa::info(machine.opcode).format;
    ++counts_.all;
    counts_.valu += isa::is_valu(format) || isa::is_interpolation(format);
    counts_.salu += isa::is_salu(format) && format != Format::sopp;
    counts_.vmem += isa::is_vmem(format);
    counts_.smem += format == Format::smem;
    counts_.lds += format == Format::ds || format == Format::ldsdir;
  }

  const Program& program_;
  amd::Generation generation_;
  const LateRules& rules_;
  bool idle_after_each_;
  bool locates_;
  Vec<CodePlace> places_;
  uint32_t location_ = 0;
  Vec<uint32_t> words_;
  std::span<BlockLayout> blocks_;  // The last is the early exit.
  Vec<BlockLayout> exits_;         // The branches to that.
  uint32_t exit_count_ = 0;
  bool has_long_branch_ = false;
  Vec<Reference> data_references_;
  InstructionCounts counts_;
};

// Those of write_relative_address, but for the ones that a long branch jumps to.
Vec<Reference> find_data_references(std::span<const uint32_t> code, amd::Generation generation,
                                    Arena& arena) {
  Vec<Reference> references(arena);
  uint32_t origin = 0;  // If the last instruction was s_getpc.
  for (uint32_t end = 0; end < code.size();) {
    isa::Instruction machine;
    const unsigned count = std::max(isa::decode(code.subspan(end), generation, machine), 1U);
    end += count;
    if (machine.opcode == Opcode::s_waitcnt_depctr || machine.opcode == Opcode::s_nop) continue;
    if (origin != 0 && machine.opcode == Opcode::s_add_u32 && count == 2) {
      references.push_back({origin, end - 1});
    } else if (machine.opcode == Opcode::s_setpc_b64 && !references.empty()) {
      references.pop_back();
    }
    origin = machine.opcode == Opcode::s_getpc_b64 ? end : 0;
  }
  return references;
}

}  // namespace

Code assemble(const Program& program, bool idle_after_each, bool locates) {
  return Assembler(program, idle_after_each, locates).run();
}

std::string disassemble(const Code& code, const amd::Gpu& gpu, uint32_t wave_size) {
  const size_t data_start = code.words.size() - code.data_words;
  std::string text = isa::disassemble(code.words.first(data_start), gpu.generation, wave_size);
  for (const uint32_t word : code.words.subspan(data_start)) {
    append(text, "  .long {:#010x}\n", word);
  }
  return text;
}

Code reassemble(std::string_view text, const amd::Gpu& gpu, uint32_t wave_size, uint32_t data_words,
                Arena& arena) {
  const std::vector<uint32_t> all = isa::assemble(text, gpu.generation, wave_size);
  if (all.size() <= data_words) fail(ErrorKind::invalid_input, "there is no instruction");
  std::span<const uint32_t> code = std::span(all).first(all.size() - data_words);
  while (needs_padding(gpu) && !code.empty() && code.back() == code_end_word(gpu)) {
    code = code.first(code.size() - 1);
  }
  Vec<uint32_t> words(arena);
  words.append(code);
  return append_data(gpu, words, std::span(all).last(data_words),
                     find_data_references(code, gpu.generation, arena));
}

}  // namespace scoria::aco
