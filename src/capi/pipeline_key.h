// From what an application said to the key of a compile, through the driver's own code. No
// validation layer has seen the description, so this refuses what the compiler does not expect.
#pragma once

#include "capi/targets.h"
#include "capture/pipeline.h"

namespace scoria::capi {

// Attributes of four floats in one binding, and RGBA8 targets with one sample and no blending.
capture::Graphics plain_graphics();

// Each binding that the shaders use. An array reaches to the highest index that they may use, up to
// a limit.
std::vector<capture::Binding> derive_bindings(std::span<const StageSource> sources,
                                              DebugFlags debug);

struct KeyedPipeline {
  PipelineKey key;
  bool rasterizes = true;  // If not, the fragment shader is left out.
};

// The key's bindings lie in the arena.
KeyedPipeline make_key(const capture::Pipeline& pipeline, const Target& target, DebugFlags debug,
                       Arena& arena);

}  // namespace scoria::capi
