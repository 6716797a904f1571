#include "compiler/nir/analysis/bounds.h"

#include <algorithm>

#include "util/bits.h"

namespace scoria::nir {
namespace {

constexpr uint32_t kMaxSubgroupSize = 128;

uint32_t saturate(uint64_t value) {
  return low_word(std::min<uint64_t>(value, Bounds::kUnbounded));
}
uint32_t low_zeros(unsigned count) { return low_word(low_mask(count)); }
Bounds exactly(uint32_t value) { return {value, ~value}; }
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
    case Op::constant:
      return exactly(low_word(instr.bits()));
    case Op::iadd:
      return sum(a, b);
    case Op::isub:
      return {.zeros = low_zeros(std::min(a.trailing_zeros(), b.trailing_zeros()))};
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
      return {c.max < 32 ? low_zeros(c.max) : Bounds::kUnbounded};
    case Op::iand:
      return {std::min(a.max, b.max), a.zeros | b.zeros};
    case Op::ior:
    case Op::ixor:
      return {saturate(uint64_t{a.max} + b.max), a.zeros & b.zeros};
    case Op::umin:
      return {std::min(a.max, b.max), a.zeros & b.zeros};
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
    case Op::lane_id:
      return {kMaxSubgroupSize - 1};
    case Op::subgroup_size:
      return {kMaxSubgroupSize};
    default:
      return {};
  }
}

}  // namespace

Bounds infer_bounds(const Shader& shader, Value value, const std::array<Bounds, 3>& sources) {
  const Type type = shader.type(value);
  if (type.components() != 1 || type.bits() > 32) return {};
  Bounds bounds = bounds_of_op(shader, value, sources[0], sources[1], sources[2]);
  // Each of the two facts limits the other.
  bounds.zeros |= ~low_zeros(std::min<unsigned>(std::bit_width(bounds.max), type.bits()));
  bounds.max = std::min(bounds.max, ~bounds.zeros);
  return bounds;
}

std::span<const Bounds> analyze_bounds(const Shader& shader) {
  const std::span<Bounds> bounds = shader.arena().array<Bounds>(shader.size());
  for (const Value value : values(shader)) {
    const std::span<const Value> sources = shader.sources(value);
    std::array<Bounds, 3> known;
    for (size_t i = 0; i < std::min(sources.size(), known.size()); ++i)
      known[i] = bounds[sources[i]];
    bounds[value] = infer_bounds(shader, value, known);
  }
  return bounds;
}

}  // namespace scoria::nir
