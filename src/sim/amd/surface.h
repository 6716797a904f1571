// Where the elements of an image lie in memory, for the texture unit and the render back ends. An
// element is a texel's sample, or a compressed block.
#pragma once

#include "amd/hw/gpu.h"
#include "sim/amd/swizzle.h"

namespace scoria::sim {
class Job;
}

namespace scoria::sim::amd {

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
  uint32_t depth = 1;
  uint32_t chain_pitch = 0;  // GFX9's `epitch`, plus one.
};

// A slab holds all levels, one block deep. Each layer has one.
struct MipChain {
  struct Level {
    uint64_t offset;
    uint32_t pitch;  // In blocks, or in elements if linear.
    // Where it starts in the tail, the block that the smallest levels share: as a place, or in
    // bytes.
    uint16_t tail_x;
    uint16_t tail_y;
    uint32_t tail_offset;
  };

  std::array<Level, 16> levels;
  uint64_t slab_bytes = 0;
};

// What each generation does in its own way.
struct Tiling {
  // Nothing if the hardware has none.
  std::optional<SwizzleEquation> (*make_equation)(const Tile& tile);
  // `equation` is null for a linear surface.
  void (*lay_out)(const SurfaceShape& shape, const SwizzleEquation* equation, MipChain& chain,
                  Job& job);
};

// The size of a level, rounded up.
constexpr uint32_t reduced(uint32_t size, unsigned steps) { return ((size - 1) >> steps) + 1; }

constexpr uint32_t kLinearPitchBytes = 256;

// The axis along which a level must fit in half a block to be in the tail.
inline unsigned halved_axis(const SwizzleEquation& equation) {
  return equation.is_thick() && equation.block_log2 % 3 == 0 ? 1 : 0;
}

// In micro blocks. The last seven slots lie in a row, and each before them is twice as far out.
constexpr uint32_t tail_position(uint32_t slot) {
  constexpr uint32_t kSmallSlots = 7;
  return slot < kSmallSlots ? slot : 8U << (slot - kSmallSlots);
}

// The chain of GFX10 and later.
void lay_out_smallest_first(const SurfaceShape& shape, const SwizzleEquation* equation,
                            MipChain& chain, Job& job);

class Surface {
 public:
  Surface() = default;
  // Stops the job if the hardware cannot address such a shape. `gpu` is a row of gpus().
  Surface(const scoria::amd::Gpu& gpu, const SurfaceShape& shape, Job& job);

  // `z` is the slice or the layer.
  uint64_t address_of(uint32_t level, uint32_t x, uint32_t y, uint32_t z, uint32_t sample) const {
    const MipChain::Level& at = chain_.levels[level];
    if (equation_ == nullptr) {
      return base_ + z * chain_.slab_bytes + at.offset +
             (uint64_t{y} * at.pitch + x) * element_bytes_;
    }
    const SwizzleEquation& swizzle = *equation_;
    const uint64_t block = uint64_t{y >> swizzle.block[1]} * at.pitch + (x >> swizzle.block[0]);
    const uint32_t within = swizzle.x[(x + at.tail_x) % swizzle.x.size()] ^
                            swizzle.y[(y + at.tail_y) % swizzle.y.size()] ^
                            swizzle.z[z % swizzle.z.size()] ^ swizzle.sample[sample] ^
                            at.tail_offset ^ scramble_;
    return base_ + (z >> swizzle.block[2]) * chain_.slab_bytes + at.offset +
           (block << swizzle.block_log2) + within;
  }

 private:
  const SwizzleEquation* equation_ = nullptr;
  uint64_t base_ = 0;
  uint32_t scramble_ = 0;
  uint32_t element_bytes_ = 0;
  MipChain chain_;
};

namespace gfx9 {
extern const Tiling kTiling;
}
namespace gfx10_3 {
extern const Tiling kTiling;
}
namespace gfx11 {
extern const Tiling kTiling;
}

}  // namespace scoria::sim::amd
