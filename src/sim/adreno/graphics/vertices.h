// The vertex stage: fetching, the waves, and the way from their registers to locations.
#pragma once

#include "sim/adreno/graphics/unit.h"
#include "sim/adreno/packets.h"
#include "sim/adreno/shader/runner.h"
#include "sim/core/raster/draw.h"

namespace scoria::sim::adreno {

// One of those for which a draw is repeated.
struct View {
  uint32_t id = 0;
  uint32_t position = 0;  // Which of a vertex's positions it takes.
};

class VertexStage {
 public:
  VertexStage(const RingState& state, GraphicsUnit& unit);

  // At most one wave.
  void shade(VertexBatch& batch, View view);

 private:
  struct Attribute {
    uint64_t buffer = 0;
    uint32_t buffer_bytes = 0;
    uint32_t offset = 0;
    uint32_t stride = 0;
    std::optional<uint32_t> instance_step;
    Format format;
    pm4::VfdDestCntl destination;
  };

  void decode_attribute(uint32_t index);
  void decode_locations();
  void fetch(const Attribute& attribute, const VertexBatch& batch);
  void load_ids(const VertexBatch& batch, View view);
  // `store` gets a vertex and what it has at the location.
  void collect(uint32_t location, VertexBatch& batch, auto store);
  void collect_position(VertexBatch& batch, View view);
  void collect_layer_and_viewport(VertexBatch& batch, View view);

  const RingState& state_;
  Stage stage_;
  Runner runner_;
  Wave& wave_;
  uint32_t first_vertex_;
  uint32_t first_instance_;
  std::vector<Attribute> attributes_;
  std::array<uint8_t, pm4::kNoLocation + 1> registers_by_location_;
};

}  // namespace scoria::sim::adreno
