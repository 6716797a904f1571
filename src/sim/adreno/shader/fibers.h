// One register across the fibers of a wave, and sets of fibers.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "adreno/hw/isa/instruction.h"
#include "util/bits.h"

namespace scoria::sim::adreno {

namespace isa = scoria::adreno::isa;

constexpr unsigned kMaxFibers = 128;

struct alignas(64) Lanes : std::array<uint32_t, kMaxFibers> {};

using Fibers = __uint128_t;

constexpr Fibers kAllFibers = ~Fibers{0};

constexpr Fibers fiber_bit(unsigned fiber) { return Fibers{1} << fiber; }
constexpr bool has_fiber(Fibers fibers, unsigned fiber) { return (fibers >> fiber & 1) != 0; }

constexpr Fibers first_fibers(unsigned count) {
  return count >= kMaxFibers ? kAllFibers : fiber_bit(count) - 1;
}

// The same four bits for each quad: the top left, top right, bottom left and bottom right pixel.
constexpr Fibers in_every_quad(unsigned bits) { return kAllFibers / 0xf * bits; }
constexpr Fibers kCoarseFibers = in_every_quad(0b0111);

// All four fibers of each quad that has any of these.
constexpr Fibers whole_quads(Fibers fibers) {
  return ((fibers | fibers >> 1 | fibers >> 2 | fibers >> 3) & in_every_quad(1)) * 0xf;
}

// These two need at least one.
constexpr unsigned first_fiber(Fibers fibers) {
  const auto low = static_cast<uint64_t>(fibers);
  return low != 0 ? std::countr_zero(low)
                  : 64 + std::countr_zero(static_cast<uint64_t>(fibers >> 64));
}

constexpr unsigned last_fiber(Fibers fibers) {
  const auto high = static_cast<uint64_t>(fibers >> 64);
  return high != 0 ? 127 - std::countl_zero(high)
                   : 63 - std::countl_zero(static_cast<uint64_t>(fibers));
}

void for_each_fiber(Fibers fibers, auto&& function) {
  for (unsigned first = 0; first < kMaxFibers; first += 64) {
    for_each_bit(static_cast<uint64_t>(fibers >> first),
                 [&](unsigned bit) { function(first + bit); });
  }
}

// A register by its number and width.
struct Register {
  unsigned number = 0;
  bool half = false;

  constexpr Register operator+(unsigned count) const { return {number + count, half}; }

  // Counts halves through the merged file, so that registers which overlap have some in common.
  constexpr unsigned first_half() const {
    if (!half || number >= isa::kFirstShared + isa::kSharedCount) return 2 * number;
    return number < isa::kFirstShared ? number : isa::kFirstShared + number;
  }
  constexpr unsigned end_half() const { return first_half() + (half ? 1 : 2); }
};

constexpr Register register_of(const isa::Operand& operand) {
  return {static_cast<unsigned>(operand.value), operand.half};
}

// A vector that starts at the last number may end past it, where the count check lets it.
constexpr unsigned kRegisterRoom = 256 + 8;

}  // namespace scoria::sim::adreno
