// Reads the registers of the rasteriser, the depth and stencil tests and the colour targets.
#pragma once

#include <deque>

#include "sim/adreno/packets.h"
#include "sim/adreno/texel_layout.h"
#include "sim/core/raster/draw.h"

namespace scoria::sim::adreno {

class Attachment final : public Surface {
 public:
  Attachment(const Format& texel_format, const TexelLayout& layout) : layout_(layout) {
    format = texel_format;
  }

  uint64_t address(const SamplePlace& place) const override {
    return layout_.address_of(place.x, place.y, place.layer) +
           uint64_t{place.sample} * format.bytes;
  }

 private:
  TexelLayout layout_;
};

// A register is needed only where the others make it matter.
RasterState decode_raster_state(const RingState& state, Topology topology);

// Fills in the depth, stencil and colour state of `draw`, which points into `attachments`.
void decode_outputs(const RingState& state, DrawState& draw, std::deque<Attachment>& attachments);

}  // namespace scoria::sim::adreno
