#include "sim/adreno/texel_layout.h"

#include <bit>

#include "sim/core/job.h"

namespace scoria::sim::adreno {
namespace {

namespace pm4 = scoria::adreno::pm4;

// By the logarithm of an element's bytes.
constexpr uint8_t kBlockHeightsLog2[] = {3, 2, 2, 2, 2, 1, 1};
constexpr uint32_t kLeastElementWithoutChannelBits = 16;

}  // namespace

TexelLayout::TexelLayout(const Shape& shape, const scoria::adreno::Gpu& gpu, Job& job)
    : shape_(shape), tiled_(shape.tile_mode != pm4::TileMode::linear) {
  if (shape.address % pm4::kSurfaceAlignment != 0) {
    job.report(Check::address, "the surface at {:#x} is not aligned to {} bytes", shape.address,
               pm4::kSurfaceAlignment);
  }
  if (!tiled_) return;
  if (shape.tile_mode != pm4::TileMode::tiled)
    job.stop("register check: surfaces in GMEM are not simulated");
  const unsigned bytes_log2 = std::countr_zero(shape.element_bytes);
  if (!std::has_single_bit(shape.element_bytes) || bytes_log2 >= std::size(kBlockHeightsLog2))
    job.stop("register check: elements of {} bytes cannot be tiled", shape.element_bytes);
  height_log2_ = kBlockHeightsLog2[bytes_log2];
  width_log2_ = kBlockBytesLog2 - bytes_log2 - height_log2_;
  if (const uint32_t pair = 2 * shape.element_bytes << width_log2_; shape.pitch % pair != 0) {
    job.report(Check::reg, "the tiled surface at {:#x} has a pitch of {} bytes, no multiple of {}",
               shape.address, shape.pitch, pair);
  }
  if (shape.element_bytes < kLeastElementWithoutChannelBits)
    channel_mask_ = gpu.macrotile_channels - 1;
  band_bytes_ = shape.pitch << (height_log2_ + kBandRowsLog2);
  bank_shift_ = gpu.highest_bank_bit - 1;
  const uint32_t bank_period = 1U << (gpu.highest_bank_bit + (shape.element_bytes == 1 ? 1 : 0));
  bank_mask_ = band_bytes_ % (2 * bank_period) == 0 ? 3 : band_bytes_ % bank_period == 0 ? 1 : 0;
}

}  // namespace scoria::sim::adreno
