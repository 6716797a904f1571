#include "vulkan/pipeline_capture.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "capture/capture.h"
#include "compiler/vtn/module.h"
#include "util/hash.h"
#include "util/text.h"

namespace scoria::vk {
namespace {

const std::string& capture_directory() {
  static const std::string directory = [] {
    const char* value = secure_getenv("SCORIA_CAPTURE_DIR");
    return value ? value : "";
  }();
  return directory;
}

capture::Pipeline describe(std::span<const StageSource> stages, const PipelineKey& key) {
  capture::Pipeline pipeline{.robust_buffer_access = key.robust_buffer_access,
                             .dispatch_base = key.dispatch_base};
  for (const StageSource& stage : stages) {
    pipeline.shaders.push_back({stage.stage,
                                std::string(stage.entry_point),
                                {stage.specializations.begin(), stage.specializations.end()},
                                {stage.module->words.begin(), stage.module->words.end()}});
  }
  for (uint32_t set = 0; set < kMaxDescriptorSets; ++set) {
    for (const BindingLayout& layout : key.sets[set].bindings) {
      pipeline.bindings.push_back({set, layout.binding, layout.kind, layout.count});
    }
  }
  return pipeline;
}

void describe_vertex_input(const GraphicsState& state, capture::Graphics& graphics) {
  std::array<bool, kMaxVertexBindings> is_used = {};
  for (uint32_t location = 0; location < kMaxVertexAttributes; ++location) {
    const auto& [format, binding, offset] = state.vertex_input.attributes[location];
    if (format == VK_FORMAT_UNDEFINED) continue;
    graphics.attributes.push_back({location, binding, format, offset});
    is_used[binding] = true;
  }
  for (uint32_t binding = 0; binding < kMaxVertexBindings; ++binding) {
    if (!is_used[binding]) continue;
    const auto& [per_instance, divisor] = state.vertex_input.bindings[binding];
    const auto rate = per_instance ? VK_VERTEX_INPUT_RATE_INSTANCE : VK_VERTEX_INPUT_RATE_VERTEX;
    graphics.vertex_buffers.push_back(
        {{binding, state.vertex_buffers[binding].stride, rate}, divisor});
  }
}

capture::Graphics describe(const VkGraphicsPipelineCreateInfo& info, const PipelineState& fixed) {
  const GraphicsState& state = fixed.state.values();
  const TargetFormats& formats = state.formats;
  const auto* multisample = fixed.rasterizes ? info.pMultisampleState : nullptr;
  capture::Graphics graphics{
      .topology = state.input_assembly.topology,
      .polygon_mode = state.rasterizer.polygon_mode,
      .discards = state.rasterizer.discard,
      .samples = formats.samples,
      .min_sample_shading =
          multisample && multisample->sampleShadingEnable ? multisample->minSampleShading : 0,
      .alpha_to_coverage = state.multisample.alpha_to_coverage,
      .alpha_to_one = state.multisample.alpha_to_one,
      .view_mask = fixed.key.view_mask,
      .depth_format = formats.has_depth ? formats.depth_stencil : VK_FORMAT_UNDEFINED,
      .stencil_format = formats.has_stencil ? formats.depth_stencil : VK_FORMAT_UNDEFINED,
      .color_formats = formats.colors,
      .blends = state.blend.targets,
      .has_logic_op = state.blend.logic_op_enable,
      .logic_op = state.blend.logic_op};
  if (const auto* dynamic = info.pDynamicState) {
    graphics.dynamic_states.assign(dynamic->pDynamicStates,
                                   dynamic->pDynamicStates + dynamic->dynamicStateCount);
  }
  describe_vertex_input(state, graphics);
  return graphics;
}

// The name is made of hashes alone: the shaders', as in dumps, and the text's. So a pipeline that
// is created twice has one file, which appears whole or not at all.
void write(std::span<const StageSource> stages, capture::Pipeline pipeline) {
  const std::string text = capture::print_capture(std::move(pipeline));
  std::string path = capture_directory() + '/';
  for (const StageSource& stage : stages) {
    append(path, "{:016x}.{}.", stage.module->hash, stage_name(stage.stage));
  }
  append(path, "{:016x}.capture", hash_bytes(std::as_bytes(std::span(text))));
  const std::string temporary = fmt::format("{}.{}.tmp", path, gettid());

  std::error_code reported_by_open;
  std::filesystem::create_directories(capture_directory(), reported_by_open);
  if (std::ofstream(temporary) << text << std::flush &&
      std::rename(temporary.c_str(), path.c_str()) == 0) {
    return;
  }
  std::fprintf(stderr, "scoria: SCORIA_CAPTURE_DIR: cannot write '%s': %m\n", path.c_str());
  std::remove(temporary.c_str());
}

}  // namespace

void capture_compute(std::span<const StageSource> stages, const PipelineKey& key,
                     bool requires_subgroup_size) {
  if (capture_directory().empty()) return;
  capture::Pipeline pipeline = describe(stages, key);
  if (requires_subgroup_size) pipeline.subgroup_size = key.subgroup_size;
  write(stages, std::move(pipeline));
}

void capture_graphics(std::span<const StageSource> stages, const PipelineKey& key,
                      const VkGraphicsPipelineCreateInfo& info, const PipelineState& fixed) {
  if (capture_directory().empty()) return;
  capture::Pipeline pipeline = describe(stages, key);
  pipeline.graphics = describe(info, fixed);
  write(stages, std::move(pipeline));
}

}  // namespace scoria::vk
