// The compile function for a vertex and a fragment stage, and what the driver needs to draw with
// them. Registers are numbered by component, and kUnusedRegister stands for none.
#pragma once

#include "adreno/hw/prefetch.h"
#include "adreno/lower/compile.h"

namespace scoria::adreno {

constexpr uint32_t kMaxVertexOutputs = 32;
constexpr uint32_t kMaxVaryings = 128;
constexpr uint8_t kUnusedLocation = 0xff;

// Component C is in register `first + C`, for each bit C of the mask.
struct RegisterVector {
  uint8_t first = kUnusedRegister;
  uint8_t mask = 0;
};

// A location counts the words of a vertex. The varyings come first.
struct VertexOutput {
  RegisterVector registers;
  uint8_t location = 0;  // That of component 0.
};

struct StageConfig {
  // Its offsets count from the stage's first instruction. It has no workgroup or local memory.
  ShaderConfig shader;
  uint32_t code_offset = 0;  // In bytes, and a multiple of 128.
  ConstantRange view_index;  // In its first word.
};

struct VertexConfig {
  StageConfig stage;
  // The draw's index, its base vertex and its base instance. Never c0, which an indirect draw
  // cannot write.
  ConstantRange draw_parameters;
  uint8_t vertex_index = kUnusedRegister;  // Includes the base vertex.
  uint8_t instance_id = kUnusedRegister;   // Does not include the base instance.
  std::array<RegisterVector, kMaxVertexAttributes> attributes = {};

  std::array<VertexOutput, kMaxVertexOutputs> outputs = {};
  uint8_t output_count = 0;
  uint8_t location_count = 0;
  uint8_t position = kUnusedLocation;
  uint8_t point_size = kUnusedLocation;
  std::array<uint8_t, 2> distances = {kUnusedLocation, kUnusedLocation};  // Four in each.
  uint8_t clip_mask = 0;
  uint8_t cull_mask = 0;
};

// Where the value at a location comes from.
enum class Varying : uint8_t { unused, interpolated, flat, point_s, point_t };

struct FragmentConfig {
  bool exists = false;
  StageConfig stage;
  std::array<Varying, kMaxVaryings> varyings = {};

  // The first of two registers: with perspective at the centre, the centroid and the sample, and
  // then the same without.
  std::array<uint8_t, 6> barycentrics = {kUnusedRegister, kUnusedRegister, kUnusedRegister,
                                         kUnusedRegister, kUnusedRegister, kUnusedRegister};
  RegisterVector frag_coord;  // As HLSQ_CONTROL_4_REG describes it.
  uint8_t face = kUnusedRegister;
  uint8_t sample_id = kUnusedRegister;
  uint8_t sample_mask = kUnusedRegister;
  uint8_t center_rhw = kUnusedRegister;
  Prefetches prefetches = {};  // With any, the first barycentrics are in r0.x.

  // Full registers. A component outside the mask is not written to its target.
  std::array<RegisterVector, kMaxColorTargets> colors = {};
  uint8_t depth_output = kUnusedRegister;
  uint8_t sample_mask_output = kUnusedRegister;
  bool dual_source = false;  // Colour 1 is the second source of target 0.

  bool per_sample = false;
  bool early_tests = false;
  bool kills = false;
  bool writes_memory = false;
  bool needs_helpers = false;     // For implicit levels of detail, dsx or dsy.
  bool needs_full_quads = false;  // For dsxpp, dsypp or quad_shuffle.
};

struct GraphicsConfig {
  VertexConfig vertex;
  FragmentConfig fragment;
};

// The spans point into the arena of the compile.
struct CompiledGraphics {
  GraphicsConfig config;
  std::span<const uint32_t> code;         // Of both stages, each as in a CompiledShader.
  std::span<const Statistic> statistics;  // Likewise.
  uint32_t vertex_statistics = 0;  // How many of them are the vertex stage's, which come first.
};

// A pure function, like compile().
std::optional<CompileFailure> compile_graphics(const Gpu& gpu, const CompileRequest& request,
                                               Arena& arena, CompiledGraphics& graphics) noexcept;

}  // namespace scoria::adreno
