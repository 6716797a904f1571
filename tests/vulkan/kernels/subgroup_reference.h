// GLSL's subgroup operations on the CPU. The lanes of a subgroup run one after another, twice: the
// first time they only leave their operands. So in a kernel, neither an operand nor a branch may
// depend on such a result. The lanes that reach a line for the Nth time are active together.
#pragma once

#include <algorithm>
#include <any>
#include <bit>
#include <glm/glm.hpp>
#include <limits>
#include <map>

namespace scoria::test::glsl {

struct Subgroup {
  uint32_t size = 0;
  uint32_t lane = 0;
  int undefined_line = 0;     // Of the last operation, if its result is undefined.
  std::map<int, int> visits;  // Of this lane, by line.
  std::map<std::pair<int, int>, std::any> operands;

  // The operand of each active lane.
  template <typename T>
  const std::map<uint32_t, T>& exchange(T value, int line) {
    undefined_line = 0;
    std::any& entry = operands[{line, visits[line]++}];
    if (!entry.has_value()) entry = std::map<uint32_t, T>();
    auto& values = std::any_cast<std::map<uint32_t, T>&>(entry);
    values[lane] = value;
    return values;
  }

  template <typename T>
  T read(T value, uint32_t source, int line) {
    const auto& values = exchange(value, line);
    if (values.contains(source)) return values.at(source);
    undefined_line = line;
    return value;
  }

  // Over the active lanes from `first` to before `end`.
  template <typename T>
  T fold(T value, T identity, auto combine, uint32_t first, uint32_t end, int line) {
    for (const auto& [source, operand] : exchange(value, line)) {
      if (source >= first && source < end) identity = static_cast<T>(combine(identity, operand));
    }
    return identity;
  }

  glm::uvec4 mask(auto includes) const {
    glm::uvec4 bits(0);
    for (uint32_t other = 0; other < size; other++)
      bits[static_cast<int>(other / 32)] |= uint32_t{includes(other)} << other % 32;
    return bits;
  }
};

inline Subgroup subgroup;

template <typename T>
constexpr T kLargest = std::numeric_limits<T>::has_infinity ? std::numeric_limits<T>::infinity()
                                                            : std::numeric_limits<T>::max();
template <typename T>
constexpr T kSmallest = std::is_floating_point_v<T> ? -kLargest<T> : std::numeric_limits<T>::min();

inline bool has_lane(glm::uvec4 mask, uint32_t lane) {
  return mask[static_cast<int>(lane / 32)] >> lane % 32 & 1;
}
inline uint64_t first_64_lanes(glm::uvec4 mask) { return uint64_t{mask.y} << 32 | mask.x; }

inline uint32_t count_lanes_below(glm::uvec4 mask, uint32_t end) {
  uint32_t count = 0;
  for (uint32_t lane = 0; lane < end; lane++) count += has_lane(mask, lane);
  return count;
}

// NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses): GLSL's names.
#define SCORIA_LINE int line = __builtin_LINE()
#define SCORIA_LANES(relation) \
  subgroup.mask([](uint32_t other) { return other relation subgroup.lane; })
#define gl_SubgroupSize subgroup.size
#define gl_SubgroupInvocationID subgroup.lane
#define gl_SubgroupEqMask SCORIA_LANES(==)
#define gl_SubgroupGeMask SCORIA_LANES(>=)
#define gl_SubgroupGtMask SCORIA_LANES(>)
#define gl_SubgroupLeMask SCORIA_LANES(<=)
#define gl_SubgroupLtMask SCORIA_LANES(<)
#define gl_SubGroupEqMaskARB first_64_lanes(gl_SubgroupEqMask)
#define gl_SubGroupGeMaskARB first_64_lanes(gl_SubgroupGeMask)
#define gl_SubGroupGtMaskARB first_64_lanes(gl_SubgroupGtMask)
#define gl_SubGroupLeMaskARB first_64_lanes(gl_SubgroupLeMask)
#define gl_SubGroupLtMaskARB first_64_lanes(gl_SubgroupLtMask)
#define ballotARB(condition) first_64_lanes(subgroupBallot(condition))
#define readInvocationARB subgroupShuffle
#define readFirstInvocationARB subgroupBroadcastFirst
#define anyInvocationARB subgroupAny
#define allInvocationsARB subgroupAll
#define allInvocationsEqualARB subgroupAllEqual
#define subgroupBroadcast subgroupShuffle
#define subgroupAny subgroupOr
#define subgroupAll subgroupAnd
#define subgroupShuffleXor(value, mask) subgroupShuffle(value, subgroup.lane ^ (mask))
#define subgroupShuffleUp(value, delta) subgroupShuffle(value, subgroup.lane - (delta))
#define subgroupShuffleDown(value, delta) subgroupShuffle(value, subgroup.lane + (delta))
#define subgroupQuadBroadcast(value, index) subgroupShuffle(value, subgroup.lane / 4 * 4 + (index))
#define subgroupQuadSwapHorizontal(value) subgroupShuffleXor(value, 1)
#define subgroupQuadSwapVertical(value) subgroupShuffleXor(value, 2)
#define subgroupQuadSwapDiagonal(value) subgroupShuffleXor(value, 3)
#define subgroupBallotBitExtract has_lane
#define subgroupInverseBallot(mask) has_lane(mask, subgroup.lane)
#define subgroupBallotBitCount(mask) count_lanes_below(mask, subgroup.size)
#define subgroupBallotInclusiveBitCount(mask) count_lanes_below(mask, subgroup.lane + 1)
#define subgroupBallotExclusiveBitCount(mask) count_lanes_below(mask, subgroup.lane)

#define SCORIA_FOLDS(Name, identity, expression)                                 \
  template <typename T>                                                          \
  T fold##Name(T value, uint32_t first, uint32_t end, int line) {                \
    return subgroup.fold<T>(                                                     \
        value, identity, [](T a, T b) { return expression; }, first, end, line); \
  }                                                                              \
  auto subgroup##Name(auto value, SCORIA_LINE) {                                 \
    return fold##Name(value, 0, subgroup.size, line);                            \
  }                                                                              \
  auto subgroupInclusive##Name(auto value, SCORIA_LINE) {                        \
    return fold##Name(value, 0, subgroup.lane + 1, line);                        \
  }                                                                              \
  auto subgroupExclusive##Name(auto value, SCORIA_LINE) {                        \
    return fold##Name(value, 0, subgroup.lane, line);                            \
  }                                                                              \
  auto subgroupClustered##Name(auto value, uint32_t size, SCORIA_LINE) {         \
    const uint32_t first = subgroup.lane / size * size;                          \
    return fold##Name(value, first, first + size, line);                         \
  }

SCORIA_FOLDS(Add, T(0), a + b)
SCORIA_FOLDS(Mul, T(1), (a * b))
SCORIA_FOLDS(Min, kLargest<T>, std::min(a, b))
SCORIA_FOLDS(Max, kSmallest<T>, std::max(a, b))
SCORIA_FOLDS(And, T(-1), (a & b))
SCORIA_FOLDS(Or, T(0), a | b)
SCORIA_FOLDS(Xor, T(0), a ^ b)

auto subgroupShuffle(auto value, uint32_t source, SCORIA_LINE) {
  return subgroup.read(value, source, line);
}

auto subgroupBroadcastFirst(auto value, SCORIA_LINE) {
  return subgroup.exchange(value, line).begin()->second;
}

bool subgroupAllEqual(auto value, SCORIA_LINE) {
  const auto& values = subgroup.exchange(value, line);
  return std::all_of(values.begin(), values.end(),
                     [&](const auto& other) { return other.second == value; });
}

inline glm::uvec4 subgroupBallot(bool condition, SCORIA_LINE) {
  const auto& values = subgroup.exchange(condition, line);
  return subgroup.mask([&](uint32_t other) { return values.contains(other) && values.at(other); });
}

inline uint32_t subgroupBallotFindLSB(glm::uvec4 mask) {
  uint32_t lane = 0;
  while (lane < subgroup.size && !has_lane(mask, lane)) lane++;
  return lane;
}

inline uint32_t subgroupBallotFindMSB(glm::uvec4 mask) {
  uint32_t lane = subgroup.size - 1;
  while (lane > 0 && !has_lane(mask, lane)) lane--;
  return lane;
}
// NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses)

}  // namespace scoria::test::glsl
