// nir: one function in SSA form, as a flat array of instructions in the order of the program.
//
// Control flow is structured and narrow, so that dominance and nesting need no analysis:
//
//     begin_if %c ... begin_else ... end_if        every lane that enters leaves at end_if
//     begin_loop ... break_if %c ... end_loop      break_if stands directly in its loop, in no if
//
// The front end turns continue, return, switch and nested breaks into these. A value can be used
// after its definition, in its own region (an arm or a loop body) and in the regions inside that.
// It leaves the region only through a phi.
//
// Constants, undefs and phis are placeless: walks in program order skip them. A phi belongs to the
// marker that lists it. A source always has a lower index than its user, except for the second
// source of a loop_phi. There are no use lists and no edits: a pass builds a new shader.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "compiler/nir/op.h"
#include "compiler/stage.h"
#include "util/vec.h"

namespace scoria::nir {

// The index of an instruction, which names its result. It indexes side arrays directly.
enum Value : uint32_t { kNoValue = 0 };

// 1 to 16 components of 1, 8, 16, 32 or 64 bits. Arithmetic is on scalars, or on a pair of 16-bit
// values where a target packs them. Phis are scalars.
class Type {
 public:
  static constexpr unsigned kMaxComponents = 16;

  constexpr Type() = default;  // Of an instruction without a result.
  constexpr explicit Type(unsigned bits, unsigned components = 1)
      : packed_(static_cast<uint8_t>(components << 3 | std::countr_zero(bits))) {}

  constexpr unsigned bits() const { return 1U << (packed_ & 7); }
  constexpr unsigned components() const { return packed_ >> 3; }
  constexpr unsigned bytes() const { return bits() / 8 * components(); }
  constexpr Type scalar() const { return Type(bits()); }
  constexpr bool operator==(const Type&) const = default;

 private:
  uint8_t packed_ = 0;
};

constexpr Type kBool(1);
constexpr Type kWord(32);

struct Instr {
  static constexpr uint8_t kInPool = 7;

  Op op = Op::nop;
  Type type;
  bool exact : 1 = false;  // Is neither fused nor reassociated, and keeps NaNs and signed zeros.
  uint8_t inline_sources : 3 = 0;
  // The sources, or their place and number in the pool; the last word is any immediate. A constant
  // has its bits in the first two.
  std::array<Value, 3> words = {};

  uint32_t immediate() const { return words[2]; }
  Access access() const { return std::bit_cast<Access>(words[2]); }
  Barrier barrier() const { return std::bit_cast<Barrier>(words[2]); }
  Reduction reduction() const { return std::bit_cast<Reduction>(words[2]); }
  ImageAccess image() const { return std::bit_cast<ImageAccess>(words[2]); }
  IoSlot slot() const { return IoSlot{immediate()}; }
  Weights weights() const { return std::bit_cast<Weights>(words[2]); }
  uint64_t bits() const { return words[0] | uint64_t{words[1]} << 32; }  // Zero-extended.
};
static_assert(sizeof(Instr) == 16);

// An instruction that is not in a shader yet.
struct Operation {
  Op op;
  Type type;
  std::span<const Value> sources;
  uint32_t immediate = 0;

  Access access() const { return std::bit_cast<Access>(immediate); }
  Reduction reduction() const { return std::bit_cast<Reduction>(immediate); }
  ImageAccess image() const { return std::bit_cast<ImageAccess>(immediate); }
  IoSlot slot() const { return IoSlot{immediate}; }
  Weights weights() const { return std::bit_cast<Weights>(immediate); }
};

// A hint, which never changes a result: Flatten or DontFlatten, Unroll or DontUnroll.
enum class Control : uint8_t { none, remove, keep };

enum ConstructId : uint32_t {};

// An if or a loop. Its markers and phis have its id as their immediate.
struct Construct {
  explicit Construct(Arena& arena) : loop_phis(arena), breaks(arena), end_phis(arena) {}

  Value begin = kNoValue;
  Value middle = kNoValue;  // The begin_else, which every if has.
  Value end = kNoValue;
  Control control = Control::none;
  Vec<Value> loop_phis;
  Vec<Value> breaks;
  Vec<Value> end_phis;  // The phis of an if, or the exit_phis of a loop.

  bool is_loop() const { return middle == kNoValue; }
};

// A combined image sampler is two of these, with one set and binding.
struct Resource {
  enum class Kind : uint8_t {
    uniform_buffer,
    storage_buffer,
    sampled_image,
    storage_image,
    sampler,
    uniform_texel_buffer,
    storage_texel_buffer
  };

  uint32_t set;
  uint32_t binding;
  Kind kind;
};

// Memory of one invocation that is indexed at run time. Its offsets start at 0. Lowering leaves at
// most one, which holds all that did not go into registers.
struct PrivateArray {
  uint32_t bytes;
};

// What float ops do with denormal sources and results. All of them round to nearest even.
enum class Denormals : uint8_t { any, flush, preserve };

struct FloatMode {
  std::array<Denormals, 3> by_size = {};  // For 16, 32 and 64 bits.

  Denormals& denormals(unsigned bits) { return by_size[bits / 32]; }
  Denormals denormals(unsigned bits) const { return by_size[bits / 32]; }
  bool flushes_any() const {
    return by_size[0] == Denormals::flush || by_size[1] == Denormals::flush ||
           by_size[2] == Denormals::flush;
  }
};

// What a fragment shader promises of the depth that it writes, compared with frag_coord's.
enum class DepthChange : uint8_t { any, greater, less, unchanged };

// What a shader has besides its code. Passes hand it on as it is.
struct Interface {
  explicit Interface(Arena& arena)
      : resources(arena), private_arrays(arena), constant_data(arena) {}

  uint32_t workgroup_invocations() const {
    return workgroup_size[0] * workgroup_size[1] * workgroup_size[2];
  }

  Stage stage = Stage::compute;
  std::array<uint32_t, 3> workgroup_size = {1, 1, 1};
  uint32_t shared_bytes = 0;
  FloatMode float_mode;
  // The distances of a stage's interface: first those that clip, and right after them those that
  // cull.
  uint8_t clip_distances = 0;
  uint8_t cull_distances = 0;
  // Of a fragment shader.
  bool early_tests = false;
  bool per_sample = false;  // It runs once for each covered sample, of which a pixel has several.
  DepthChange depth_change = DepthChange::any;
  Vec<Resource> resources;
  Vec<PrivateArray> private_arrays;
  Vec<uint32_t> constant_data;
  bool has_locations = false;  // Set before the first instruction, and only for dumps.
};

struct Uses;

class Shader {
 public:
  Shader(Arena& arena, const Interface& interface, uint32_t expected_size = 0);

  Interface interface;
  mutable const Uses* known_uses = nullptr;  // For analyze_uses, which several passes may call.

  Arena& arena() const { return *arena_; }
  // One more than the highest value: the size of a side array.
  uint32_t size() const { return instrs_.size(); }
  uint32_t capacity() const { return instrs_.capacity(); }
  // Which ops occur, so that a pass with nothing to do can tell.
  const OpSet& ops() const { return ops_; }

  const Instr& operator[](Value value) const { return instrs_[value]; }
  Op op(Value value) const { return instrs_[value].op; }
  Type type(Value value) const { return instrs_[value].type; }
  bool is_constant(Value value) const { return op(value) == Op::constant; }
  // The word offset of the SPIR-V instruction that it came from, or 0.
  uint32_t location(Value value) const { return interface.has_locations ? locations_[value] : 0; }

  std::span<const Value> sources(Value value) const {
    const Instr& instr = instrs_[value];
    if (instr.inline_sources == Instr::kInPool) return {&pool_[instr.words[0]], instr.words[1]};
    return {instr.words.data(), instr.inline_sources};
  }
  Value source(Value value, unsigned index) const { return sources(value)[index]; }

  // The instruction's own effects: a read-only load reads no state, and a volatile one writes it.
  StateMask reads(Value value) const;
  StateMask writes(Value value) const;

  uint32_t construct_count() const { return constructs_.size(); }
  const Construct& construct(ConstructId id) const { return constructs_[id]; }
  ConstructId construct_id(Value marker_or_phi) const {
    return ConstructId{instrs_[marker_or_phi].immediate()};
  }
  const Construct& construct_of(Value marker_or_phi) const {
    return constructs_[construct_id(marker_or_phi)];
  }

  // Where it is defined in program order: itself, or the marker that a phi belongs to.
  Value position(Value value) const;

  // For Builder and the parser. These neither fold nor check. Markers and phis enter their
  // construct.
  ConstructId add_construct(Control control);
  Value append(const Operation& operation, bool exact, uint32_t location);
  Value append_constant(Type type, uint64_t bits);
  void set_next(Value loop_phi, Value next) { instrs_[loop_phi].words[1] = next; }
  void make_exact(Value value) { instrs_[value].exact = true; }

 private:
  void enter_in_construct(Value value);

  Arena* arena_;
  Vec<Instr> instrs_;
  Vec<Value> pool_;
  Vec<uint32_t> locations_;
  Vec<Construct> constructs_;
  OpSet ops_;
};

// Every value of a shader, lowest first: `for (Value value : values(shader))`.
class ValueRange {
 public:
  struct Iterator {
    uint32_t index;
    Value operator*() const { return Value{index}; }
    void operator++() { ++index; }
    bool operator==(const Iterator&) const = default;
  };

  ValueRange(uint32_t first, uint32_t end) : first_(first), end_(end) {}
  Iterator begin() const { return {first_}; }
  Iterator end() const { return {end_}; }

 private:
  uint32_t first_;
  uint32_t end_;
};

inline ValueRange values(const Shader& shader) { return {1, shader.size()}; }
inline ValueRange values_between(Value before, Value after) { return {before + 1, after}; }

}  // namespace scoria::nir
