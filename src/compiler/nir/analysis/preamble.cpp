// A forward walk finds the invariant values, and a backward walk chooses those that the rest of the
// shader reads. What they need is then copied, and the equal ones of different arms are merged.
#include "compiler/nir/analysis/preamble.h"

#include <algorithm>

#include "compiler/nir/value_table.h"
#include "util/bits.h"

namespace scoria::nir {
namespace {

// About what a wave spends on skipping the preamble.
constexpr uint32_t kLeastGain = 3;

constexpr uint32_t kRowWords = 4;
constexpr uint32_t kChunkWords = UniformCopy::kCopiedRows * kRowWords;

// The least that can be copied from a uniform buffer.
struct Chunk {
  std::array<uint32_t, 2> descriptor;
  uint32_t number;

  auto operator<=>(const Chunk&) const = default;
};

struct CopiedWord {
  Value value;
  Chunk chunk;
  uint32_t word;
};

// Appends instructions, each once. A Builder would apply rules too, and those can make ops that the
// target lacks now that no lowering follows.
class Merger {
 public:
  explicit Merger(Shader& target) : shader(target), table_(target) {}

  Shader& shader;
  uint32_t location = 0;

  Value constant(Type type, uint64_t bits) {
    Value& entry = table_.constant_entry(type, bits);
    if (!entry) entry = shader.append_constant(type, bits);
    return entry;
  }

  Value add(const Operation& operation, bool exact = false) {
    Value& entry = table_.entry(operation);
    if (!entry) entry = shader.append(operation, exact, location);
    if (exact) shader.make_exact(entry);
    return entry;
  }

  Value select(Value condition, Value if_true, Value if_false) {
    if (shader.op(if_true) == Op::undef) return if_false;
    if (shader.op(if_false) == Op::undef || if_true == if_false) return if_true;
    return add({Op::select, shader.type(if_true), std::array{condition, if_true, if_false}});
  }

 private:
  ValueTable table_;
};

class PreambleFinder {
 public:
  PreambleFinder(const Shader& shader, const PreambleRoom& room, RewriteGate& gate)
      : main_(shader),
        arena_(shader.arena()),
        room_(room),
        gate_(gate),
        states_(arena_.array<State>(shader.size())),
        chunks_(arena_),
        copied_(arena_) {}

  std::optional<Preamble> run() {
    if (!gate_.is_open() || find_invariants() < kLeastGain || !gate_.allow()) return std::nullopt;
    choose();
    if (stored_count_ == 0 && chunks_.empty()) return std::nullopt;
    loads_ = arena_.array(main_.size(), kNoSlot);
    Preamble preamble = {.loads = loads_, .end = room_.first};
    const uint32_t copies_end = chunks_.empty() ? 0 : lay_out_copies(preamble);
    if (stored_count_ != 0) build_shader(preamble);
    preamble.end = std::max(preamble.end, copies_end);
    return preamble;
  }

 private:
  struct State {
    bool invariant : 1 = false;
    bool read : 1 = false;      // By the main shader.
    bool computed : 1 = false;  // In the preamble.
    bool stored : 1 = false;
    bool copied : 1 = false;
  };

  // Returns their cost.
  uint32_t find_invariants() {
    uint32_t cost = 0;
    uint32_t depth = 0;
    for (const Value value : values(main_)) {
      const Op op = main_.op(value);
      depth += op == Op::begin_if || op == Op::begin_loop || op == Op::terminate_if;
      depth += op == Op::terminate_if;  // All that follows is conditional.
      depth -= op == Op::end_if || op == Op::end_loop;
      if (op == Op::loop_phi) states_[main_.source(value, 1)].read = true;
      const std::span<const Value> sources = main_.sources(value);
      const auto is_invariant = [&](Value source) { return states_[source].invariant; };
      if (!std::all_of(sources.begin(), sources.end(), is_invariant) ||
          !can_move(value, depth != 0)) {
        continue;
      }
      states_[value].invariant = true;
      cost += info(op).is(kTraitLoad) ? kLeastGain : info(op).cost;
    }
    return cost;
  }

  Value condition_of(Value phi) const { return main_.source(main_.construct_of(phi).begin, 0); }

  bool can_move(Value value, bool is_conditional) const {
    const Op op = main_.op(value);
    const bool is_query = op == Op::buffer_size || op == Op::image_size || op == Op::image_levels ||
                          op == Op::image_samples;
    if (info(op).is(kTraitLoad) || is_query) {
      const bool never_changes = !main_.reads(value) && !main_.writes(value);
      return never_changes && (!is_conditional || is_constant_vector(main_.source(value, 0)));
    }
    // It becomes a select, which a target may lack at 64 bits.
    if (op == Op::phi) {
      return states_[condition_of(value)].invariant && main_.type(value).bits() < 64;
    }
    return info(op).is(kTraitAlu) || op == Op::constant || op == Op::undef || op == Op::argument ||
           op == Op::vec || op == Op::extract;
  }

  bool is_constant_vector(Value value) const {
    const std::span<const Value> parts = main_.sources(value);
    return main_.op(value) == Op::vec && std::all_of(parts.begin(), parts.end(), [&](Value part) {
             return main_.is_constant(part);
           });
  }

  void choose() {
    for (uint32_t index = main_.size() - 1; index > 0; --index) {
      const Value value{index};
      State& state = states_[value];
      const bool stays = !state.invariant || (state.read && !take(value));
      // The preamble's registers count for the whole shader, so it reads the copies too.
      if (state.computed && !state.stored && !state.copied) take_copied(value);
      if (state.copied || (!stays && !state.computed)) continue;
      for (const Value source : main_.sources(value)) {
        states_[source].read |= stays;
        states_[source].computed |= state.computed;
      }
      if (state.computed && main_.op(value) == Op::phi) {
        states_[condition_of(value)].computed = true;
      }
    }
  }

  // Returns whether it gets a slot.
  bool take(Value value) {
    const Op op = main_.op(value);
    const Type type = main_.type(value);
    if (take_copied(value)) return true;
    if (type.components() != 1 || type.bits() > 32 || (info(op).cost == 0 && op != Op::extract) ||
        room_.first + stored_count_ >= room_.stored_end) {
      return false;
    }
    ++stored_count_;
    states_[value].computed = true;
    states_[value].stored = true;
    return true;
  }

  uint32_t word_of(Value constant) const { return low_word(main_[constant].bits()); }

  bool take_copied(Value extract) {
    if (main_.op(extract) != Op::extract) return false;
    const Value load = main_.source(extract, 0);
    if (main_.op(load) != Op::load_uniform) return false;
    const Value descriptor = main_.source(load, 0);
    const Value row = main_.source(load, 1);
    if (!is_constant_vector(descriptor) || !main_.is_constant(row)) return false;
    const Chunk chunk = {
        {word_of(main_.source(descriptor, 0)), word_of(main_.source(descriptor, 1))},
        word_of(row) / UniformCopy::kCopiedRows};
    if (std::find(chunks_.begin(), chunks_.end(), chunk) == chunks_.end()) {
      if (room_.stored_end + (chunks_.size() + 1) * kChunkWords > room_.end) return false;
      chunks_.push_back(chunk);
    }
    const uint32_t first_word = word_of(row) % UniformCopy::kCopiedRows * kRowWords;
    copied_.push_back({extract, chunk, first_word + main_[extract].immediate()});
    states_[extract].copied = true;
    return true;
  }

  // Returns their end.
  uint32_t lay_out_copies(Preamble& preamble) {
    const uint32_t first_slot = align_up(room_.first + stored_count_, kChunkWords);
    std::sort(chunks_.begin(), chunks_.end());
    Vec<UniformCopy> copies(arena_);
    uint32_t end = first_slot;
    for (const Chunk& chunk : chunks_) {
      const uint32_t row = chunk.number * UniformCopy::kCopiedRows;
      if (copies.empty() || copies.back().descriptor != chunk.descriptor ||
          copies.back().first_row + copies.back().rows != row) {
        copies.push_back({chunk.descriptor, row, 0, end});
      }
      copies.back().rows += UniformCopy::kCopiedRows;
      end += kChunkWords;
    }
    preamble.copies = copies;
    for (const CopiedWord& copied : copied_) {
      const auto index =
          std::lower_bound(chunks_.begin(), chunks_.end(), copied.chunk) - chunks_.begin();
      loads_[copied.value] = static_cast<uint16_t>(first_slot + index * kChunkWords + copied.word);
    }
    return end;
  }

  void build_shader(Preamble& preamble) {
    Merger merger(preamble.shader.emplace(arena_, main_.interface));
    const std::span<Value> copies = arena_.array<Value>(main_.size());
    Vec<std::array<Value, 2>> stored(arena_);  // In the main shader and in the preamble.
    for (const Value value : values(main_)) {
      if (!states_[value].computed) continue;
      copies[value] = copy(merger, value, copies);
      if (states_[value].stored) stored.push_back({value, to_word(merger, copies[value])});
    }
    const std::span<uint16_t> stores = arena_.array(merger.shader.size(), kNoSlot);
    for (const auto [value, word] : stored) stores[word] = 0;
    for (uint16_t& slot : stores) {
      if (slot != kNoSlot) slot = static_cast<uint16_t>(preamble.end++);
    }
    for (const auto [value, word] : stored) loads_[value] = stores[word];
    preamble.stores = stores;
  }

  Value copy(Merger& merger, Value value, std::span<const Value> copies) const {
    const Instr& instr = main_[value];
    if (states_[value].copied) return merger.add({Op::argument, instr.type, {}, loads_[value]});
    if (instr.op == Op::constant) return merger.constant(instr.type, instr.bits());
    if (instr.op == Op::undef) return merger.add({Op::undef, instr.type});
    merger.location = main_.location(value);
    std::array<Value, Type::kMaxComponents> sources = {};
    size_t count = 0;
    for (const Value source : main_.sources(value)) sources[count++] = copies[source];
    if (instr.op == Op::phi) {
      return merger.select(copies[condition_of(value)], sources[0], sources[1]);
    }
    const uint32_t immediate = info(instr.op).immediate == Immediate::none ? 0 : instr.immediate();
    return merger.add({instr.op, instr.type, {sources.data(), count}, immediate}, instr.exact);
  }

  static Value to_word(Merger& merger, Value value) {
    const Type type = merger.shader.type(value);
    if (type == kWord) return value;
    if (type != kBool) return merger.add({Op::u2u, kWord, {&value, 1}});
    const Value one = merger.constant(kWord, 1);
    return merger.select(value, one, merger.constant(kWord, 0));
  }

  const Shader& main_;
  Arena& arena_;
  const PreambleRoom& room_;
  RewriteGate& gate_;
  std::span<State> states_;
  std::span<uint16_t> loads_;
  uint32_t stored_count_ = 0;
  Vec<Chunk> chunks_;
  Vec<CopiedWord> copied_;
};

}  // namespace

std::optional<Preamble> find_preamble(const Shader& shader, const PreambleRoom& room,
                                      RewriteGate& gate) {
  return PreambleFinder(shader, room, gate).run();
}

}  // namespace scoria::nir
