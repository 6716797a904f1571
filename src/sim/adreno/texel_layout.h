// Where the texels of one level lie.
//
// A tiled surface is cut into blocks of 256 bytes, inside which the bits of X and Y interleave.
// Four rows of blocks make a band. Within a band the blocks' order is scrambled by XOR, to spread
// neighbours over the memory's channels; if the pitch would put successive bands in the same bank,
// bits of the band's number are mixed in too.
#pragma once

#include <cstdint>

#include "adreno/hw/gpu.h"
#include "adreno/hw/pm4/pm4.h"

namespace scoria::sim {
class Job;
}

namespace scoria::sim::adreno {

class TexelLayout {
 public:
  // An element is a texel with all its samples, or a compressed block. Pitches count bytes.
  struct Shape {
    uint64_t address = 0;
    uint32_t pitch = 0;
    uint64_t layer_pitch = 0;
    uint32_t element_bytes = 0;
    scoria::adreno::pm4::TileMode tile_mode = {};
  };

  TexelLayout() = default;
  // Stops the job if the hardware cannot address such a shape, or the simulator cannot.
  TexelLayout(const Shape& shape, const scoria::adreno::Gpu& gpu, Job& job);

  bool is_tiled() const { return tiled_; }
  // Of a linear surface that starts between two aligned addresses.
  void skip_elements(uint32_t count) { shape_.address += uint64_t{count} * shape_.element_bytes; }

  uint64_t address_of(uint32_t x, uint32_t y, uint32_t layer = 0) const {
    const uint64_t base = shape_.address + layer * shape_.layer_pitch;
    if (tiled_) return base + tiled_offset(x, y);
    return base + uint64_t{y} * shape_.pitch + uint64_t{x} * shape_.element_bytes;
  }

 private:
  static constexpr unsigned kBlockBytesLog2 = 8;
  static constexpr unsigned kBandRowsLog2 = 2;

  uint64_t tiled_offset(uint32_t x, uint32_t y) const {
    const uint32_t column = x >> width_log2_;
    const uint32_t row = y >> height_log2_;
    x -= column << width_log2_;
    y -= row << height_log2_;
    const uint32_t element =
        (x & 1) | (y & 1) << 1 | (x & 2) << 1 | (y & 2) << 2 | (x & 0x1c) << 2 | (y & 4) << 5;
    uint32_t block = (column & 1) * 7 ^ (row & 1) * 6 ^ (row >> 1 & 1) * 3 ^ column >> 1 << 3;
    block ^= ((column & 6) ^ (row & 4)) & channel_mask_;
    const uint32_t band = row >> kBandRowsLog2;
    const uint32_t within = block << kBlockBytesLog2 ^ (band & bank_mask_) << bank_shift_;
    return uint64_t{band} * band_bytes_ + within + element * shape_.element_bytes;
  }

  Shape shape_;
  bool tiled_ = false;
  uint8_t width_log2_ = 0;  // Of a block, in elements.
  uint8_t height_log2_ = 0;
  uint8_t channel_mask_ = 0;
  uint8_t bank_mask_ = 0;
  uint8_t bank_shift_ = 0;
  uint32_t band_bytes_ = 0;
};

}  // namespace scoria::sim::adreno
