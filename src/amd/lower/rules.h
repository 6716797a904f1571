// What lowering must know of a generation. Each has its own in lower/rules.h.
#pragma once

#include <array>
#include <cstdint>

#include "amd/hw/gpu.h"

namespace scoria::amd {

// Each is a descriptor with only the bits of that field set.
struct ImageFieldMasks {
  using Mask = std::array<uint32_t, 8>;

  template <typename Descriptor>
  static constexpr ImageFieldMasks of() {
    constexpr uint32_t kAll = UINT32_MAX;
    return {.extents = {Descriptor{.width = kAll}.pack(), Descriptor{.height = kAll}.pack(),
                        Descriptor{.depth = kAll}.pack()},
            .first_layer = Descriptor{.base_array = kAll}.pack(),
            .first_level = Descriptor{.base_level = kAll}.pack(),
            .last_level = Descriptor{.last_level = kAll}.pack()};
  }

  std::array<Mask, 3> extents;  // Less one. An array has its last layer as its depth.
  Mask first_layer;
  Mask first_level;
  Mask last_level;
};

struct LoweringRules {
  ImageFieldMasks image_fields;
  bool has_1d_images;  // Otherwise they are 2D images of one row.
  bool has_dot_products;

  // Of the wave's index in its workgroup, in the SGPR that TG_SIZE_EN asks for.
  uint8_t wave_index_shift;
  uint8_t wave_index_bits;

  uint8_t vertex_id_vgpr;
  uint8_t instance_id_vgpr;
  bool needs_aligned_fetches;  // Several narrow channels must be aligned as a whole.

  bool pairs_dual_sources;     // They have targets of their own, which take both of a pixel pair.
  bool covers_by_depth_alpha;  // Alpha-to-coverage reads the depth export, if there is one.
};

const LoweringRules& lowering_rules(const Gpu& gpu);

}  // namespace scoria::amd
