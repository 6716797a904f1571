// Categories 2 to 4 are written as functions of one fiber's sources, which see 32 bits: half
// integers are extended with zeros, and half floats converted.
#pragma once

#include <type_traits>

#include "sim/adreno/shader/step.h"
#include "sim/core/floats.h"

namespace scoria::sim::adreno {

struct KernelArguments {
  std::array<const uint32_t*, 3> sources;
  uint32_t* results;
  size_t count;
  const isa::Instruction* instruction;
  const scoria::adreno::Capabilities* can;
};

struct Sources {
  uint32_t a;
  uint32_t b;
  uint32_t c;
  unsigned missing_bits;  // 16 for half sources.

  constexpr int32_t with_sign(uint32_t value) const {
    return static_cast<int32_t>(value << missing_bits) >> missing_bits;
  }
  constexpr int32_t signed_a() const { return with_sign(a); }
  constexpr int32_t signed_b() const { return with_sign(b); }
  constexpr uint32_t shift(uint32_t amount) const { return amount & (31 - missing_bits); }

  constexpr float x() const { return std::bit_cast<float>(flush32(a)); }
  constexpr float y() const { return std::bit_cast<float>(flush32(b)); }
  constexpr float z() const { return std::bit_cast<float>(flush32(c)); }
};

constexpr uint32_t flushed_bits(float value) { return flush32(std::bit_cast<uint32_t>(value)); }

void for_each_lane(const KernelArguments& arguments, auto function) {
  const auto [a, b, c] = arguments.sources;
  uint32_t* __restrict results = arguments.results;
  const unsigned missing_bits = arguments.instruction->sources[0].half ? 16 : 0;
  for (size_t lane = 0, count = arguments.count; lane < count; ++lane) {
    const auto result = function(Sources{a[lane], b[lane], c[lane], missing_bits});
    if constexpr (std::is_floating_point_v<decltype(result)>) {
      results[lane] = flushed_bits(static_cast<float>(result));
    } else {
      results[lane] = static_cast<uint32_t>(result);
    }
  }
}

// Of a lambda without captures.
template <typename Function>
Kernel kernel(Function /*function*/) {
  return [](const KernelArguments& arguments) { for_each_lane(arguments, Function{}); };
}

// `Operands` gives the two values to compare.
template <typename Operands>
Kernel comparison(Operands /*operands*/) {
  return [](const KernelArguments& arguments) {
    constexpr uint8_t kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8;
    constexpr uint8_t kOutcomes[] = {
        kLess, kLess | kEqual, kGreater, kGreater | kEqual, kEqual, kLess | kGreater | kUnordered};
    const uint32_t wanted = kOutcomes[static_cast<unsigned>(arguments.instruction->condition)];
    for_each_lane(arguments, [wanted](Sources in) {
      const auto [left, right] = Operands{}(in);
      const uint32_t outcome = left < right    ? kLess
                               : left == right ? kEqual
                               : left > right  ? kGreater
                                               : kUnordered;
      return (outcome & wanted) != 0;
    });
  };
}

// Makes `opcode` an ALU instruction, and returns its behaviour for the details.
Behaviour& add_alu(Behaviours& all, isa::Opcode opcode, Domain domain, unsigned source_count,
                   Kernel kernel);

}  // namespace scoria::sim::adreno
