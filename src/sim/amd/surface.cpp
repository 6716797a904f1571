// Mip chains. A slab holds all levels, the smallest first, and each layer has a slab. Levels that
// fit in half a block share the first one, the tail. Here the sizes of levels are rounded up.
#include "sim/amd/surface.h"

#include <bit>

#include "sim/core/job.h"
#include "util/bits.h"

namespace scoria::sim::amd {
namespace {

constexpr unsigned kMicroBlockLog2 = 8;
constexpr uint32_t kLinearPitchBytes = 256;

uint32_t reduced(uint32_t size, unsigned steps) { return ((size - 1) >> steps) + 1; }

// Every other bit, from the lowest.
uint32_t even_bits(uint32_t value) {
  uint32_t packed = 0;
  for_each_bit(value & 0x55555555, [&](unsigned bit) { packed |= 1U << bit / 2; });
  return packed;
}

}  // namespace

Surface::Surface(const SurfaceShape& shape, Job& job)
    : base_(shape.address), element_bytes_(shape.element_bytes) {
  if (shape.mode == pm4::SwizzleMode::linear && shape.samples == 1) {
    lay_out_linear(shape);
    return;
  }
  equation_ = find_swizzle_equation(shape);
  if (equation_ == nullptr) {
    job.stop("register check: the swizzle mode {} is not simulated for a {} surface of {} samples",
             static_cast<int>(shape.mode), shape.is_3d ? "3D" : "2D", shape.samples);
  }
  scramble_ = base_ & low_mask(equation_->block_log2);
  base_ -= scramble_;
  if (scramble_ != 0 && shape.mode < pm4::SwizzleMode::s_4kb_x) {
    job.report(Check::address, "the surface at {:#x} is not aligned to its blocks of {} bytes",
               shape.address, 1U << equation_->block_log2);
  }
  lay_out_tiled(shape);
}

void Surface::lay_out_linear(const SurfaceShape& shape) {
  for (uint32_t level = shape.levels; level-- != 0;) {
    const uint32_t pitch =
        align_up(reduced(shape.width, level), kLinearPitchBytes / element_bytes_);
    levels_[level] = {slab_bytes_, pitch, 0, 0};
    slab_bytes_ += uint64_t{pitch} * reduced(shape.height, level) * element_bytes_;
  }
}

// Returns the first level in it.
uint32_t Surface::lay_out_tail(const SurfaceShape& shape) {
  const SwizzleEquation& swizzle = *equation_;
  if (shape.levels == 1 || swizzle.block_log2 == kMicroBlockLog2) return shape.levels;
  const bool thick = swizzle.block[2] != 0;
  const bool small_block = swizzle.block_log2 == 12;
  const uint32_t slots = thick ? (small_block ? 5 : 10) : (small_block ? 8 : 12);
  SwizzleEquation::Extent largest = swizzle.block;
  --largest[thick && small_block ? 1 : 0];
  // Depth and stencil share one table of tiles, so their tails start as that of 32 bits does.
  if (shape.mode == pm4::SwizzleMode::z_64kb_x && element_bytes_ < 4) {
    --largest[0];
    largest[1] -= element_bytes_ == 1;
  }

  uint32_t first = shape.levels > slots ? shape.levels - slots : 0;
  while (first < shape.levels && (reduced(shape.width, first) > 1U << largest[0] ||
                                  reduced(shape.height, first) > 1U << largest[1])) {
    ++first;
  }
  // The last seven slots are micro blocks in a row. Each before them is twice as far out.
  constexpr uint32_t kSmallSlots = 7;
  for (uint32_t level = first; level < shape.levels; ++level) {
    const uint32_t slot = slots - 1 - (level - first);
    const uint32_t position = slot < kSmallSlots ? slot : 8U << (slot - kSmallSlots);
    levels_[level] = {0, 0,
                      static_cast<uint16_t>(even_bits(position >> 1) << swizzle.micro_block[0]),
                      static_cast<uint16_t>(even_bits(position) << swizzle.micro_block[1])};
  }
  return first;
}

void Surface::lay_out_tiled(const SurfaceShape& shape) {
  const SwizzleEquation& swizzle = *equation_;
  const uint32_t first_in_tail = lay_out_tail(shape);
  uint64_t blocks = first_in_tail < shape.levels ? 1 : 0;
  for (uint32_t level = first_in_tail; level-- != 0;) {
    const uint32_t pitch = reduced(shape.width, level + swizzle.block[0]);
    levels_[level] = {blocks << swizzle.block_log2, pitch, 0, 0};
    blocks += uint64_t{pitch} * reduced(shape.height, level + swizzle.block[1]);
  }
  slab_bytes_ = blocks << swizzle.block_log2;
}

}  // namespace scoria::sim::amd
