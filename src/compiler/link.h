// From the SPIR-V of a graphics pipeline to nir whose stages fit each other and the key.
#pragma once

#include <optional>

#include "compiler/compile.h"
#include "compiler/nir/io.h"

namespace scoria {

// What the live code of a stage uses.
struct StageSummary {
  nir::OpSet ops;       // Such as Op::vertex_index or Op::sample_id.
  nir::IoSlots inputs;  // Attributes or varyings.
  nir::IoSlots outputs;
  uint8_t frag_coord = 0;    // A bit for each component.
  uint8_t barycentrics = 0;  // Of weights_bit().
  bool writes_memory = false;
  bool discards = false;
  bool needs_quads = false;

  static constexpr unsigned weights_bit(nir::Weights weights) {
    return 1U << (static_cast<unsigned>(weights.place) + (weights.linear ? 3 : 0));
  }
};

StageSummary summarize(const nir::Shader& shader);

// Linking leaves the dump of this step to its caller.
constexpr std::string_view kLinkStep = "link";

struct LinkedStage {
  nir::Shader shader;        // Ready for nir::lower_for_target().
  nir::PassContext context;  // With the stage's own dumps.
  StageSummary summary;
};

// The varyings fill the locations from 0 without gaps: first the interpolated ones, and from a new
// location on the flat ones. Each is written by the one stage and read by the other.
//
// The vertex stage stores the whole position, every distance that its interface counts, and a point
// size exactly if the key draws points. It loads only the components that its attributes' formats
// have. The fragment stage stores only colours that the key has a use for, perhaps not all of
// those, and reads no distance but as a varying. With one sample it has no sample_id, and
// barycentrics at the centre only.
struct LinkedStages {
  LinkedStage vertex;
  std::optional<LinkedStage> fragment;
  uint32_t interpolated_locations = 0;
  uint32_t varying_locations = 0;  // With the flat ones.
};

LinkedStages link_stages(const CompileRequest& request, vtn::Options options,
                         nir::RewriteGate& gate, Arena& arena);

}  // namespace scoria
