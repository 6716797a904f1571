// Where the elements of an image lie in memory, for the texture unit and the render back ends. An
// element is a texel's sample, or a compressed block.
#pragma once

#include <array>
#include <cstdint>

#include "amd/hw/pm4/pm4.h"

namespace scoria::sim {
class Job;
}

namespace scoria::sim::amd {

namespace pm4 = scoria::amd::pm4;

// What a descriptor or the registers of a target say.
struct SurfaceShape {
  uint64_t address = 0;
  pm4::SwizzleMode mode = pm4::SwizzleMode::linear;
  bool is_3d = false;
  uint32_t element_bytes = 4;  // A power of two up to 16.
  uint32_t samples = 1;
  uint32_t levels = 1;
  uint32_t width = 1;  // Of level 0, in elements.
  uint32_t height = 1;
};

// The offset within a block is the XOR of one term for each coordinate.
struct SwizzleEquation {
  using Extent = std::array<uint8_t, 3>;  // As logarithms.

  uint8_t block_log2 = 0;  // Of its bytes. Zero if the hardware has no such equation.
  Extent block = {};
  Extent micro_block = {};  // Of 256 bytes.
  std::array<uint16_t, 512> x = {};
  std::array<uint16_t, 512> y = {};
  std::array<uint16_t, 128> z = {};
  std::array<uint16_t, 8> sample = {};
};

// For a tiled shape on a GPU with 16 pipes and 16 packers. Null if there is none.
const SwizzleEquation* find_swizzle_equation(const SurfaceShape& shape);

class Surface {
 public:
  Surface() = default;
  // Stops the job if the hardware cannot address such a shape.
  Surface(const SurfaceShape& shape, Job& job);

  // `z` is the slice or the layer.
  uint64_t address_of(uint32_t level, uint32_t x, uint32_t y, uint32_t z, uint32_t sample) const {
    const Level& at = levels_[level];
    if (equation_ == nullptr) {
      return base_ + z * slab_bytes_ + at.offset + (uint64_t{y} * at.pitch + x) * element_bytes_;
    }
    const SwizzleEquation& swizzle = *equation_;
    const uint64_t block = uint64_t{y >> swizzle.block[1]} * at.pitch + (x >> swizzle.block[0]);
    const uint32_t within = swizzle.x[(x + at.tail_x) % swizzle.x.size()] ^
                            swizzle.y[(y + at.tail_y) % swizzle.y.size()] ^
                            swizzle.z[z % swizzle.z.size()] ^ swizzle.sample[sample] ^ scramble_;
    return base_ + (z >> swizzle.block[2]) * slab_bytes_ + at.offset +
           (block << swizzle.block_log2) + within;
  }

 private:
  struct Level {
    uint64_t offset;
    uint32_t pitch;   // In blocks, or in elements if linear.
    uint16_t tail_x;  // Where it starts in the block that the smallest levels share.
    uint16_t tail_y;
  };

  void lay_out_linear(const SurfaceShape& shape);
  uint32_t lay_out_tail(const SurfaceShape& shape);
  void lay_out_tiled(const SurfaceShape& shape);

  const SwizzleEquation* equation_ = nullptr;
  uint64_t base_ = 0;
  uint64_t slab_bytes_ = 0;  // All levels, one block deep.
  uint32_t scramble_ = 0;
  uint32_t element_bytes_ = 0;
  std::array<Level, 16> levels_;
};

}  // namespace scoria::sim::amd
