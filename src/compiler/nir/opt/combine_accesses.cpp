// Accesses are cut into pieces of one component, which gather in a window until something conflicts
// with them. A window is sorted by address, and each run of neighbours becomes one chunk: a load at
// its first member, or a store at its last.
#include "compiler/nir/opt/combine_accesses.h"

#include <algorithm>
#include <tuple>

#include "compiler/nir/analysis/divergence.h"
#include "compiler/nir/analysis/offset.h"
#include "compiler/nir/image.h"
#include "compiler/nir/rewriter.h"
#include "util/bits.h"

namespace scoria::nir {
namespace {

constexpr unsigned kMaxAlignmentLog2 = 7;

// Accesses with the same key differ only in a constant offset.
struct Key {
  Op op;
  unsigned bits;
  Value resource;  // kNoValue where the op has none.
  Value base;
  uint32_t access;  // Without its alignment.

  auto operator<=>(const Key&) const = default;
};

struct Piece {
  uint32_t key;  // Indexes the planner's keys, one for each access.
  int64_t offset;
  Value access;
  unsigned component;
  unsigned alignment_log2;
};

struct Member {
  Value access;
  unsigned component;
};

struct Chunk {
  Key key;
  uint32_t offset;
  Type type;
  unsigned alignment_log2;
  std::span<Member> members;  // Of a store: where each component's data comes from.
  uint32_t next;              // The next chunk at the same place, or 0.
  Value loaded = kNoValue;
};

struct Slot {
  uint32_t chunk;
  unsigned component;
};

struct Plan {
  Vec<Chunk> chunks;
  std::span<uint32_t> first_chunks;  // For each access, of the chunks emitted in its place.
  std::span<Slot*> slots;            // For each replaced access, one for each component.
  std::span<uint16_t> used;          // For each value, a bit for each component. Empty under noopt.
};

Type data_type(const Shader& shader, Value access) {
  return shader.type(info(shader.op(access)).is(kTraitStore) ? shader.sources(access).back()
                                                             : access);
}

class Planner {
 public:
  Planner(const Shader& shader, const Uses& uses, const Target& target, RewriteGate& gate)
      : shader_(shader),
        uses_(uses),
        target_(target),
        gate_(gate),
        arena_(shader.arena()),
        plan_{Vec<Chunk>(arena_, 1), arena_.array<uint32_t>(shader.size()),
              arena_.array<Slot*>(shader.size())},
        keys_(arena_),
        windows_(arena_.array(kStateCount + 1, Vec<Piece>(arena_))) {}

  Plan run() {
    if (!gate_.is_open()) return plan_;
    bounds_ = analyze_bounds(shader_);
    divergent_ = analyze_divergence(shader_);
    find_used_components();
    for (const Value value : values(shader_)) {
      const OpInfo& op_info = info(shader_.op(value));
      if (!uses_.live[value] || op_info.is(kTraitAlu | kTraitPlaceless)) continue;
      if (op_info.is(kTraitLoad | kTraitStore) && !shader_[value].access().is_volatile) {
        add(value);
      } else {
        flush_all(op_info.is(kTraitMarker | kTraitDiscard) ? kAllWindows
                                                           : op_info.reads | op_info.writes);
      }
    }
    flush_all(kAllWindows);
    return plan_;
  }

 private:
  // A window for each state, and a last one for memory that never changes.
  static constexpr unsigned kAllWindows = (2 << kStateCount) - 1;

  void find_used_components() {
    plan_.used = arena_.array<uint16_t>(shader_.size());
    for (const Value value : values(shader_)) {
      const Instr& instr = shader_[value];
      if (!uses_.live[value]) continue;
      for (const Value source : shader_.sources(value)) {
        plan_.used[source] |= instr.op == Op::extract ? 1 << instr.immediate() : UINT16_MAX;
      }
    }
  }

  void add(Value value) {
    const Op op = shader_.op(value);
    const bool is_store = info(op).is(kTraitStore);
    const std::span<const Value> sources = shader_.sources(value);
    const size_t offset_index = sources.size() - (is_store ? 2 : 1);
    const SplitOffset offset = split_offset(shader_, sources[offset_index]);
    const Type type = data_type(shader_, value);
    Access access = shader_[value].access();
    const unsigned alignment_log2 = access.alignment_log2;
    access.alignment_log2 = 0;
    const Key key{op, type.bits(), offset_index ? sources[0] : kNoValue, offset.base,
                  std::bit_cast<uint32_t>(access)};

    const StateMask state = shader_.reads(value) | shader_.writes(value);
    Vec<Piece>& window = windows_[state ? std::countr_zero(state) : kStateCount];
    // Stores under different keys may overlap, and so may pieces that are not aligned.
    const unsigned bytes = type.scalar().bytes();
    const bool may_overlap = bytes > 1U << alignment_log2;
    if (!window.empty()) {
      const Key& open = keys_[window.back().key];
      if (is_store ? open != key || may_overlap : info(open.op).is(kTraitStore)) flush(window);
    }
    if (may_overlap) return;

    keys_.push_back(key);
    unsigned base_alignment = offset.base ? bounds_[offset.base].trailing_zeros() : 32;
    // Nothing is known of the address that the offset is added to.
    if (op == Op::load_global || op == Op::store_global) base_alignment = 0;
    for (unsigned i = 0; i < type.components(); ++i) {
      if (!is_store && !(plan_.used[value] >> i & 1)) continue;
      const int64_t byte = sign_extend(offset.constant, 32) + int64_t{i} * bytes;
      const unsigned declared = std::min<unsigned>(alignment_log2, std::countr_zero(i * bytes));
      const unsigned derived = std::min<unsigned>(base_alignment, std::countr_zero(low_word(byte)));
      window.push_back({keys_.size() - 1, byte, value, i,
                        std::min(std::max(declared, derived), kMaxAlignmentLog2)});
    }
  }

  void flush_all(unsigned windows) {
    for_each_bit(windows, [&](unsigned index) { flush(windows_[index]); });
  }

  void flush(Vec<Piece>& window) {
    if (window.empty()) return;
    std::sort(window.begin(), window.end(), [&](const Piece& a, const Piece& b) {
      return std::tie(keys_[a.key], a.offset, a.access) <
             std::tie(keys_[b.key], b.offset, b.access);
    });
    for (std::span<const Piece> rest = window; !rest.empty();) {
      const auto end = std::find_if(rest.begin(), rest.end(), [&](const Piece& piece) {
        return keys_[piece.key] != keys_[rest[0].key];
      });
      plan_group({rest.begin(), end});
      rest = {end, rest.end()};
    }
    window.clear();
  }

  void plan_group(std::span<const Piece> pieces) {
    const Value first = pieces[0].access;
    const bool is_one_whole_access = pieces.size() == data_type(shader_, first).components() &&
                                     std::all_of(pieces.begin(), pieces.end(),
                                                 [&](const Piece& p) { return p.access == first; });
    if ((is_one_whole_access && pieces.size() == 1) || !gate_.allow()) return;
    while (!pieces.empty()) pieces = pieces.subspan(plan_chunk(pieces));
  }

  // The most components that one access can have, starting at the first piece.
  unsigned widest_from(std::span<const Piece> pieces) const {
    const Key& key = keys_[pieces[0].key];
    const unsigned bytes = key.bits / 8;
    unsigned count = 1;
    for (size_t i = 1; i < pieces.size() && count < Type::kMaxComponents; ++i) {
      const int64_t distance = pieces[i].offset - pieces[0].offset;
      if (distance > int64_t{count} * bytes) break;
      if (distance == int64_t{count} * bytes) ++count;
    }
    const bool divergent = divergent_[key.resource] || divergent_[key.base];
    const unsigned alignment = 1U << pieces[0].alignment_log2;
    while (count > 1 && !target_.can_access(key.op, Type(key.bits, count), alignment, divergent)) {
      --count;
    }
    return count;
  }

  // Returns how many pieces the chunk has taken.
  size_t plan_chunk(std::span<const Piece> pieces) {
    const Piece& first = pieces[0];
    const Key& key = keys_[first.key];
    const bool is_store = info(key.op).is(kTraitStore);
    const Type type(key.bits, widest_from(pieces));
    const std::span<Member> members = arena_.array<Member>(is_store ? type.components() : 0);
    Value place = first.access;
    size_t taken = 0;
    for (; taken < pieces.size() && pieces[taken].offset < first.offset + type.bytes(); ++taken) {
      const Piece& piece = pieces[taken];
      const unsigned component = low_word(piece.offset - first.offset) / type.scalar().bytes();
      place = is_store ? std::max(place, piece.access) : std::min(place, piece.access);
      if (is_store) members[component] = {piece.access, piece.component};  // The latest wins.
      Slot*& slots = plan_.slots[piece.access];
      if (!slots) slots = arena_.array<Slot>(data_type(shader_, piece.access).components()).data();
      slots[piece.component] = {plan_.chunks.size(), component};
    }
    const uint32_t next = std::exchange(plan_.first_chunks[place], plan_.chunks.size());
    plan_.chunks.push_back(
        {key, low_word(first.offset), type, first.alignment_log2, members, next});
    return taken;
  }

  const Shader& shader_;
  const Uses& uses_;
  const Target& target_;
  RewriteGate& gate_;
  Arena& arena_;
  Plan plan_;
  Vec<Key> keys_;
  std::span<Vec<Piece>> windows_;
  std::span<const Bounds> bounds_;
  std::span<const bool> divergent_;
};

class Combiner final : public Rewriter {
 public:
  Combiner(const Shader& shader, const Uses& uses, RewriteGate& gate, Lowering* lowering, Plan plan)
      : Rewriter(shader, uses, gate, lowering), plan_(plan) {
    counts_uses_ = true;
  }

 private:
  Value visit(Value value) override {
    const Slot* slots = plan_.slots[value];
    if (!slots) return has_unused_components(value) ? trim_texel(value) : copy(value);
    for (uint32_t i = plan_.first_chunks[value]; i; i = plan_.chunks[i].next) emit(plan_.chunks[i]);
    const Type type = old_.type(value);
    if (type == Type()) return kNoValue;

    std::array<Value, Type::kMaxComponents> components;
    for (unsigned i = 0; i < type.components(); ++i) {
      const Value loaded = plan_.chunks[slots[i].chunk].loaded;
      components[i] =
          loaded ? builder_.extract(loaded, slots[i].component) : builder_.undef(type.scalar());
    }
    return builder_.vec({components.data(), type.components()});
  }

  bool has_unused_components(Value value) {
    constexpr OpSet kGiveTexels = {Op::image_load, Op::image_fetch, Op::image_sample,
                                   Op::image_sample_implicit};
    if (!kGiveTexels.contains(old_.op(value)) || plan_.used.empty()) return false;
    const auto all = static_cast<uint16_t>(low_mask(old_.type(value).components()));
    const uint16_t used = plan_.used[value] & all;
    return used != all && used != 0 && builder_.gate().allow();
  }

  Value trim_texel(Value value) {
    std::array<Value, kMaxImageSources> sources;
    const size_t count = old_.sources(value).size();
    for (unsigned i = 0; i < count; ++i) sources[i] = mapped_source(value, i);
    ImageAccess access = old_[value].image();
    access.components = plan_.used[value];
    const Type type(32, std::bit_width<unsigned>(access.components));
    const Value texel = builder_.emit(
        {old_.op(value), type, {sources.data(), count}, std::bit_cast<uint32_t>(access)});

    std::array<Value, Type::kMaxComponents> components;
    components.fill(builder_.undef(kWord));
    for_each_bit(access.components,
                 [&](unsigned i) { components[i] = builder_.extract(texel, i); });
    return builder_.vec({components.data(), old_.type(value).components()});
  }

  void emit(Chunk& chunk) {
    const Key& key = chunk.key;
    std::array<Value, 3> sources;
    size_t count = 0;
    if (key.resource) sources[count++] = mapped(key.resource);
    sources[count++] = offset_of(chunk);
    if (!chunk.members.empty()) sources[count++] = data_of(chunk);
    auto access = std::bit_cast<Access>(key.access);
    access.alignment_log2 = chunk.alignment_log2;
    chunk.loaded = builder_.emit({key.op,
                                  chunk.members.empty() ? chunk.type : Type(),
                                  {sources.data(), count},
                                  std::bit_cast<uint32_t>(access)});
  }

  Value offset_of(const Chunk& chunk) {
    const Value constant = builder_.u32(chunk.offset);
    return chunk.key.base ? builder_.iadd(mapped(chunk.key.base), constant) : constant;
  }

  Value data_of(const Chunk& chunk) {
    std::array<Value, Type::kMaxComponents> components;
    for (size_t i = 0; i < chunk.members.size(); ++i) {
      const Member& member = chunk.members[i];
      components[i] =
          builder_.extract(mapped(old_.sources(member.access).back()), member.component);
    }
    return builder_.vec({components.data(), chunk.members.size()});
  }

  Plan plan_;
};

}  // namespace

Shader combine_accesses(const Shader& shader, const Target& target, RewriteGate& gate,
                        Lowering* lowering) {
  const Uses uses = analyze_uses(shader);
  return Combiner(shader, uses, gate, lowering, Planner(shader, uses, target, gate).run()).run();
}

}  // namespace scoria::nir
