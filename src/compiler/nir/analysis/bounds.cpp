#include "compiler/nir/analysis/bounds.h"

#include <algorithm>

#include "util/bits.h"

namespace scoria::nir {
namespace {

constexpr uint32_t kMaxSubgroupSize = 128;
// No device offers more.
constexpr uint32_t kMaxWorkgroupCounts[] = {INT32_MAX, UINT16_MAX, UINT16_MAX};
// A counter's test is looked for among the first breaks only, which keeps the search linear.
constexpr size_t kMaxTestedBreaks = 4;

uint32_t saturate(uint64_t value) {
  return low_word(std::min<uint64_t>(value, Bounds::kUnbounded));
}
uint32_t low_zeros(unsigned count) { return low_word(low_mask(std::min(count, 32U))); }
Bounds either(Bounds a, Bounds b) { return {std::max(a.max, b.max), a.zeros & b.zeros}; }

Bounds sum(Bounds a, Bounds b) {
  const bool never_carries = (~a.zeros & ~b.zeros) == 0;
  return {saturate(uint64_t{a.max} + b.max),
          never_carries ? a.zeros & b.zeros
                        : low_zeros(std::min(a.trailing_zeros(), b.trailing_zeros()))};
}

Bounds shifted_right(Bounds a, unsigned count) { return {a.max >> count, ~(~a.zeros >> count)}; }

// For ops of at most 32 bits, as if the result had 32.
Bounds bounds_of_op(const Shader& shader, Value value, Bounds a, Bounds b, Bounds c) {
  const Instr& instr = shader[value];
  const auto has_constant_second = [&] { return shader.is_constant(instr.words[1]); };
  const unsigned count = b.max & (instr.type.bits() - 1);
  switch (instr.op) {
    case Op::iadd:
      return sum(a, b);
    case Op::isub: {
      const bool never_wraps = shader.is_constant(instr.words[0]) && b.max <= a.max;
      return {never_wraps ? a.max : Bounds::kUnbounded,
              low_zeros(std::min(a.trailing_zeros(), b.trailing_zeros()))};
    }
    case Op::imul:
      return {saturate(uint64_t{a.max} * b.max),
              low_zeros(a.trailing_zeros() + b.trailing_zeros())};
    case Op::umul_high:
      return {low_word(uint64_t{a.max} * b.max >> instr.type.bits())};
    case Op::udiv:
      return has_constant_second() && b.max != 0 ? Bounds{a.max / b.max} : Bounds{};
    case Op::umod:
      return has_constant_second() && b.max != 0 ? Bounds{std::min(a.max, b.max - 1)} : Bounds{};
    case Op::uhadd:
      return {low_word((uint64_t{a.max} + b.max) / 2)};
    case Op::ishl:
    case Op::scale_index:
      if (!has_constant_second()) return {.zeros = low_zeros(a.trailing_zeros())};
      return {saturate(uint64_t{a.max} << count), ~(~a.zeros << count)};
    case Op::ushr:
      return has_constant_second() ? shifted_right(a, count) : Bounds{a.max};
    case Op::ubfe:
      return {std::min(a.max, c.max < 32 ? low_zeros(c.max) : Bounds::kUnbounded)};
    case Op::iand:
      return {std::min(a.max, b.max), a.zeros | b.zeros};
    case Op::ior:
    case Op::ixor:
      return {saturate(uint64_t{a.max} + b.max), a.zeros & b.zeros};
    case Op::umin:
      return {std::min(a.max, b.max), a.zeros & b.zeros};
    case Op::exit_phi: {
      const size_t sources = shader.sources(value).size();
      return sources == 1 ? a : sources == 2 ? either(a, b) : Bounds{};
    }
    case Op::imin:
    case Op::imax:
    case Op::umax:
    case Op::phi:
      return either(a, b);
    case Op::select:
      return either(b, c);
    case Op::u2u:
      return a;
    case Op::bit_count:
      return {64};
    case Op::local_id:
      return {shader.interface.workgroup_size[instr.immediate() % 3] - 1};
    case Op::workgroup_id:
      return {kMaxWorkgroupCounts[instr.immediate() % 3] - 1};
    case Op::workgroup_count:
      return {kMaxWorkgroupCounts[instr.immediate() % 3]};
    case Op::lane_id:
      return {kMaxSubgroupSize - 1};
    case Op::subgroup_size:
      return {kMaxSubgroupSize};
    default:
      return {};
  }
}

bool is_known_before(const Shader& shader, Value value, const Construct& loop) {
  return shader.is_constant(value) || shader.position(value) < loop.begin;
}

}  // namespace

Bounds combine_bounds(const Shader& shader, Value value, Bounds a, Bounds b, Bounds c) {
  return tightened(bounds_of_op(shader, value, a, b, c), shader.type(value).bits());
}

std::optional<Counter> find_counter(const Shader& shader, Value loop_phi) {
  const Construct& loop = shader.construct_of(loop_phi);
  const Instr& next = shader[shader.source(loop_phi, 1)];
  if (next.op != Op::iadd || next.type != kWord) return std::nullopt;
  const bool is_first = next.words[0] == loop_phi;
  const Value step = next.words[is_first];
  if (next.words[!is_first] != loop_phi || !is_known_before(shader, step, loop))
    return std::nullopt;

  const std::span<const Value> breaks = loop.breaks;
  for (const Value marker : breaks.first(std::min(breaks.size(), kMaxTestedBreaks))) {
    const Instr& test = shader[shader.source(marker, 0)];
    const bool is_inclusive = test.op == Op::ult || test.op == Op::ilt;
    if (!is_inclusive && test.op != Op::uge && test.op != Op::ige) continue;
    const Value tested = test.words[is_inclusive];
    if (tested != loop_phi && tested != shader.source(loop_phi, 1)) continue;
    const Value limit = test.words[!is_inclusive];
    return Counter{step, true, test.op == Op::ilt || test.op == Op::ige, is_inclusive,
                   is_known_before(shader, limit, loop) ? limit : kNoValue};
  }
  return Counter{step};
}

// Whichever value is tested, no sum on the way exceeds `highest`, so none wraps.
Bounds counter_bounds(const Counter& counter, Bounds first, Bounds step, Bounds limit) {
  const uint32_t ceiling = counter.is_signed ? INT32_MAX : UINT32_MAX;
  const uint64_t passing = std::max(std::min(limit.max, ceiling), 1U) - !counter.is_inclusive;
  const uint64_t highest = std::max<uint64_t>(first.max, passing) + step.max;
  return tightened(
      {counter.is_tested && highest <= ceiling ? low_word(highest) : Bounds::kUnbounded,
       low_zeros(std::min(first.trailing_zeros(), step.trailing_zeros()))},
      32);
}

std::span<const Bounds> analyze_bounds(const Shader& shader) {
  const std::span<Bounds> bounds = shader.arena().array<Bounds>(shader.size());
  const auto bounds_of = [&](Value value) { return bounds[value]; };
  // A counter's constants may come after it.
  const auto ahead = [&](Value value) {
    const Instr& instr = shader[value];
    return instr.op == Op::constant ? bounds_of_constant(instr.type, instr.bits()) : bounds[value];
  };
  for (const Value value : values(shader)) {
    bounds[value] = infer_bounds(shader, value, bounds_of);
    if (shader.op(value) != Op::loop_phi) continue;
    if (const std::optional<Counter> counter = find_counter(shader, value)) {
      bounds[value] = counter_bounds(*counter, bounds[shader.source(value, 0)],
                                     ahead(counter->step), ahead(counter->limit));
    }
  }
  return bounds;
}

}  // namespace scoria::nir
