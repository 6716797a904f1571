#include "sim/amd/surface.h"

#include <bit>
#include <mutex>

#include "sim/core/immortal.h"
#include "sim/core/job.h"
#include "util/bits.h"

namespace scoria::sim::amd {
namespace {

using scoria::amd::Gpu;

constexpr const Tiling* kTilings[scoria::amd::kGenerationCount] = {&gfx10_3::kTiling,
                                                                   &gfx9::kTiling, &gfx11::kTiling};

const Tiling& tiling_of(const Gpu& gpu) { return *kTilings[static_cast<size_t>(gpu.generation)]; }

// By groups of four modes. Zero for those of sparse images, which are not simulated.
constexpr uint8_t kBlockSizes[] = {8, 12, 16, 0, 0, 12, 16, 18};

// Those of one GPU, each made when it is first needed.
struct Equations {
  struct Slot {
    std::once_flag made;
    std::unique_ptr<const SwizzleEquation> equation;
  };

  Slot slots[4 * std::size(kBlockSizes)][2][kSampleCounts][kElementSizes];
};

// Null if there is none.
const SwizzleEquation* find_equation(const Gpu& gpu, const SurfaceShape& shape) {
  struct ByGpu {
    std::vector<Equations> rows = std::vector<Equations>(scoria::amd::gpus().size());
  };
  static Immortal<ByGpu> all;
  const auto mode = static_cast<unsigned>(shape.mode);
  const unsigned size = std::countr_zero(shape.element_bytes);
  const unsigned samples = std::countr_zero(shape.samples);
  if (shape.mode == pm4::SwizzleMode::linear || kBlockSizes[mode / 4] == 0 ||
      samples >= kSampleCounts) {
    return nullptr;
  }
  Equations& equations = all.value.rows[&gpu - scoria::amd::gpus().data()];
  Equations::Slot& slot = equations.slots[mode][shape.is_3d][samples][size];
  std::call_once(slot.made, [&] {
    const auto made = tiling_of(gpu).make_equation(
        {pm4::AddressConfig::from_word(gpu.address_config), Tile::order_of(shape.mode),
         kBlockSizes[mode / 4], shape.mode >= pm4::SwizzleMode::z_4kb_x, shape.is_3d, size,
         samples});
    if (made) slot.equation = std::make_unique<SwizzleEquation>(*made);
  });
  return slot.equation.get();
}

// Every other bit, from the lowest.
uint32_t even_bits(uint32_t value) {
  uint32_t packed = 0;
  for_each_bit(value & 0x55555555, [&](unsigned bit) { packed |= 1U << bit / 2; });
  return packed;
}

void lay_out_linear(const SurfaceShape& shape, MipChain& chain) {
  for (uint32_t level = shape.levels; level-- != 0;) {
    const uint32_t pitch =
        align_up(reduced(shape.width, level), kLinearPitchBytes / shape.element_bytes);
    chain.levels[level] = {chain.slab_bytes, pitch, 0, 0, 0};
    chain.slab_bytes += uint64_t{pitch} * reduced(shape.height, level) * shape.element_bytes;
  }
}

uint32_t tail_slots(const SwizzleEquation& swizzle) {
  const unsigned above_micro_block = swizzle.block_log2 - kMicroBlockLog2;
  // The levels in the tail differ in x and y alone.
  const unsigned bits = above_micro_block - (swizzle.is_thick() ? above_micro_block / 3 : 0);
  return bits <= 3 ? 1 + (1U << (bits - 1)) : bits + 4;
}

// Returns the first level in it.
uint32_t lay_out_tail(const SurfaceShape& shape, const SwizzleEquation& swizzle, MipChain& chain) {
  if (shape.levels == 1 || swizzle.block_log2 == kMicroBlockLog2) return shape.levels;
  const uint32_t slots = tail_slots(swizzle);
  SwizzleEquation::Extent largest = swizzle.block;
  --largest[halved_axis(swizzle)];
  // Depth and stencil share one table of tiles, so their tails start as that of 32 bits does.
  if (Tile::order_of(shape.mode) == Tile::depth && shape.element_bytes < 4) {
    --largest[0];
    largest[1] -= shape.element_bytes == 1;
  }

  uint32_t first = shape.levels > slots ? shape.levels - slots : 0;
  while (first < shape.levels && (reduced(shape.width, first) > 1U << largest[0] ||
                                  reduced(shape.height, first) > 1U << largest[1])) {
    ++first;
  }
  for (uint32_t level = first; level < shape.levels; ++level) {
    const uint32_t position = tail_position(slots - 1 - (level - first));
    chain.levels[level] = {
        0, 0, static_cast<uint16_t>(even_bits(position >> 1) << swizzle.micro_block[0]),
        static_cast<uint16_t>(even_bits(position) << swizzle.micro_block[1]), 0};
  }
  return first;
}

}  // namespace

void lay_out_smallest_first(const SurfaceShape& shape, const SwizzleEquation* equation,
                            MipChain& chain, Job& /*job*/) {
  if (equation == nullptr) return lay_out_linear(shape, chain);
  const uint32_t first_in_tail = lay_out_tail(shape, *equation, chain);
  uint64_t blocks = first_in_tail < shape.levels ? 1 : 0;
  for (uint32_t level = first_in_tail; level-- != 0;) {
    const uint32_t pitch = reduced(shape.width, level + equation->block[0]);
    chain.levels[level] = {blocks << equation->block_log2, pitch, 0, 0, 0};
    blocks += uint64_t{pitch} * reduced(shape.height, level + equation->block[1]);
  }
  chain.slab_bytes = blocks << equation->block_log2;
}

Surface::Surface(const Gpu& gpu, const SurfaceShape& shape, Job& job)
    : equation_(find_equation(gpu, shape)),
      base_(shape.address),
      element_bytes_(shape.element_bytes) {
  if (equation_ != nullptr) {
    scramble_ = base_ & low_mask(equation_->block_log2);
    base_ -= scramble_;
    if (scramble_ != 0 && shape.mode < pm4::SwizzleMode::z_4kb_x) {
      job.report(Check::address, "the surface at {:#x} is not aligned to its blocks of {} bytes",
                 shape.address, 1U << equation_->block_log2);
    }
  } else if (shape.mode != pm4::SwizzleMode::linear || shape.samples != 1) {
    job.stop("register check: the swizzle mode {} is not simulated for a {} surface of {} samples",
             static_cast<int>(shape.mode), shape.is_3d ? "3D" : "2D", shape.samples);
  }
  tiling_of(gpu).lay_out(shape, equation_, chain_, job);
}

}  // namespace scoria::sim::amd
