// What is known about each op. ops.py declares them, and says what they compute.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace scoria::nir {

enum class Op : uint16_t {
#include "compiler/nir/op_enumerators.inc"
  count
};

constexpr unsigned kOpCount = static_cast<unsigned>(Op::count);

// What an op may read or write besides its sources and result.
using StateMask = uint8_t;
constexpr StateMask kStateBuffer = 1 << 0;  // Also storage images.
constexpr StateMask kStateShared = 1 << 1;
constexpr StateMask kStatePrivate = 1 << 2;
constexpr StateMask kStateLanes = 1 << 3;  // Which lanes are active.
constexpr StateMask kStateOutput = 1 << 4;
constexpr unsigned kStateCount = 5;

using Traits = uint16_t;
constexpr Traits kTraitAlu = 1 << 0;           // evaluate() computes it.
constexpr Traits kTraitCommutative = 1 << 1;   // In its first two sources.
constexpr Traits kTraitFloating = 1 << 2;      // May be exact.
constexpr Traits kTraitLogical = 1 << 3;       // Its size N may be one bit.
constexpr Traits kTraitSpeculatable = 1 << 4;  // Harmless where the program would not run it.
constexpr Traits kTraitPlaceless = 1 << 5;     // Its index says nothing of where it runs.
constexpr Traits kTraitPhi = 1 << 6;
constexpr Traits kTraitMarker = 1 << 7;
constexpr Traits kTraitLoad = 1 << 8;        // The offset is the last source.
constexpr Traits kTraitStore = 1 << 9;       // The offset and the data are the last sources.
constexpr Traits kTraitSubgroup = 1 << 10;   // Lets the shader observe the size of a subgroup.
constexpr Traits kTraitOnRequest = 1 << 11;  // Occurs only where the target asks for it.
constexpr Traits kTraitImage = 1 << 12;      // ImageOperation names its sources.
constexpr Traits kTraitQuads = 1 << 13;    // Reads its sources in the helper lanes of its quad too.
constexpr Traits kTraitDiscard = 1 << 14;  // Demotes or terminates lanes.

// The letters of a signature in ops.py.
enum class Size : uint8_t { none, bit, word, double_word, same, chosen, any };
enum class Immediate : uint8_t {
  none,
  number,
  access,
  barrier,
  reduction,
  construct,
  image,
  slot,
  weights
};
enum class Divergence : uint8_t { like_sources, uniform, divergent };

constexpr uint8_t kVariadic = 0xff;
constexpr unsigned kMaxFixedSources = 4;

struct OpInfo {
  std::string_view name;
  uint8_t source_count;
  std::array<Size, kMaxFixedSources> sources;
  Size result;
  Immediate immediate;
  Divergence divergence;
  StateMask reads;
  StateMask writes;
  uint8_t cost;
  Traits traits;

  bool is(Traits any_of) const { return (traits & any_of) != 0; }
};

extern const OpInfo kOpInfo[kOpCount];

inline const OpInfo& info(Op op) { return kOpInfo[static_cast<unsigned>(op)]; }

constexpr bool is_comparison(Op op) { return op >= Op::ieq && op <= Op::fge; }

class OpSet {
 public:
  constexpr OpSet() = default;
  constexpr OpSet(std::initializer_list<Op> ops) {
    for (const Op op : ops) insert(op);
  }

  constexpr void insert(Op op) { words_[number(op) / 64] |= uint64_t{1} << number(op) % 64; }
  constexpr bool contains(Op op) const { return words_[number(op) / 64] >> number(op) % 64 & 1; }
  bool has_any_with(Traits traits) const;

 private:
  static constexpr unsigned number(Op op) { return static_cast<unsigned>(op); }

  std::array<uint64_t, (kOpCount + 63) / 64> words_ = {};
};

enum class Atomic : uint8_t { none, add, imin, imax, umin, umax, iand, ior, ixor, exchange };

// The immediate of a memory op.
struct Access {
  uint16_t object = 0;             // Indexes Shader::private_arrays; 0 in other memory.
  Atomic atomic = Atomic::none;    // Of the atomic_ ops.
  uint8_t alignment_log2 : 3 = 2;  // The offset is a multiple of this.
  bool coherent : 1 = false;       // Must reach, or come from, memory that the whole device sees.
  bool is_volatile : 1 = false;    // Is never merged, moved or removed.
  bool read_only : 1 = false;      // Nothing writes the location while the shader runs.
  bool nontemporal : 1 = false;
  bool unused : 1 = false;  // Leaves no padding, so that equal accesses have equal bits.
};

enum class Scope : uint8_t { none, subgroup, workgroup, device };

// The immediate of a barrier.
struct Barrier {
  Scope execution = Scope::none;
  Scope memory = Scope::none;
  StateMask storage = 0;  // kStateBuffer and kStateShared.
  bool acquire : 1 = false;
  bool release : 1 = false;
  uint8_t unused : 6 = 0;
};

// The immediate of a reduction or a scan.
struct Reduction {
  Op op = Op::nop;            // One of kReductionOps.
  uint16_t cluster_size = 0;  // A power of two for clustered_reduce, and otherwise 0.
};

constexpr Op kReductionOps[] = {Op::iadd, Op::imul, Op::imin, Op::imax, Op::umin,
                                Op::umax, Op::iand, Op::ior,  Op::ixor, Op::fadd,
                                Op::fmul, Op::fmin, Op::fmax};

enum class Dimension : uint8_t { d1, d2, d3, cube, buffer };
enum class Texel : uint8_t { real, sint, uint };

// The immediate of an image op.
struct ImageAccess {
  Dimension dimension : 3 = Dimension::d2;
  bool arrayed : 1 = false;
  bool multisampled : 1 = false;
  Texel texel : 2 = Texel::real;
  // A target's lowering has put the sources into its own form, so their counts may be any.
  bool lowered : 1 = false;

  Atomic atomic : 4 = Atomic::none;
  // The components of the result that are used; the others may hold anything. Of a gather, the one
  // component that it takes from four texels.
  uint8_t components : 4 = 0xf;

  // As in an Access.
  bool coherent : 1 = false;
  bool is_volatile : 1 = false;
  bool read_only : 1 = false;
  bool nontemporal : 1 = false;

  // Which sources there are. ImageOperation::emit sets these.
  bool has_compare : 1 = false;
  bool has_lod : 1 = false;
  bool has_bias : 1 = false;
  bool has_min_lod : 1 = false;
  bool has_sample : 1 = false;
  uint8_t coordinate_count : 3 = 0;
  uint8_t gradient_count : 2 = 0;
  uint8_t offset_count : 2 = 0;
};

// The immediate of an input or output: four times its location, plus its component.
enum IoSlot : uint32_t {};

// The immediate of barycentrics.
struct Weights {
  enum class Place : uint8_t { center, centroid, sample };

  Place place = Place::center;
  bool linear = false;  // In screen space, without perspective.
  uint16_t unused = 0;
};

static_assert(sizeof(ImageAccess) == sizeof(uint32_t) && sizeof(Weights) == sizeof(uint32_t));
static_assert(sizeof(Reduction) == sizeof(uint32_t));
static_assert(sizeof(Access) == sizeof(uint32_t) && sizeof(Barrier) == sizeof(uint32_t));

}  // namespace scoria::nir
