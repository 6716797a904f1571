#include "tools/scoriac/layout.h"

#include <algorithm>
#include <map>

#include "compiler/compile.h"
#include "compiler/nir/analysis/bounds.h"

namespace scoria::scoriac {
namespace {

constexpr uint32_t kMaxArrayElements = 256;

// Enough for an image, a sampler or a texel buffer on every target.
constexpr uint32_t kImageDescriptorRoom = 64;

// For each nir::Resource::Kind.
constexpr DescriptorKind kDescriptorKinds[] = {DescriptorKind::uniform_buffer,
                                               DescriptorKind::storage_buffer,
                                               DescriptorKind::sampled_image,
                                               DescriptorKind::storage_image,
                                               DescriptorKind::sampler,
                                               DescriptorKind::uniform_texel_buffer,
                                               DescriptorKind::storage_texel_buffer};

bool is_half_of_combined(DescriptorKind kind) {
  return kind == DescriptorKind::sampled_image || kind == DescriptorKind::sampler;
}

uint32_t stride_of(DescriptorKind kind, uint32_t buffer_bytes) {
  if (kind == DescriptorKind::uniform_buffer || kind == DescriptorKind::storage_buffer)
    return buffer_bytes;
  return kind == DescriptorKind::combined_image_sampler ? 2 * kImageDescriptorRoom
                                                        : kImageDescriptorRoom;
}

using Bindings = std::map<uint32_t, BindingLayout>;

void add_bindings(const nir::Shader& shader, std::array<Bindings, kMaxDescriptorSets>& sets) {
  const std::span<const nir::Bounds> bounds = nir::analyze_bounds(shader);
  for (const nir::Value value : values(shader)) {
    if (shader.op(value) != nir::Op::descriptor) continue;
    const nir::Resource& resource = shader.interface.resources[shader[value].immediate()];
    if (resource.set >= kMaxDescriptorSets) {
      fail(ErrorKind::unsupported, "the shader uses descriptor set {}, but there are only {}",
           resource.set, kMaxDescriptorSets);
    }
    const uint32_t highest = std::min(bounds[shader.source(value, 0)].max, kMaxArrayElements - 1);
    BindingLayout& layout = sets[resource.set][resource.binding];
    layout.binding = resource.binding;
    const DescriptorKind kind = kDescriptorKinds[static_cast<size_t>(resource.kind)];
    const bool is_combined = layout.count != 0 && layout.kind != kind && is_half_of_combined(kind);
    layout.kind = is_combined ? DescriptorKind::combined_image_sampler : kind;
    layout.count = std::max(layout.count, highest + 1);
  }
}

}  // namespace

GraphicsKey plain_graphics_key() {
  constexpr ElementFormat kFloats = {
      ElementFormat::Number::real, {32, 32, 32, 32}, {0, 32, 64, 96}};
  constexpr ElementFormat kBytes = {ElementFormat::Number::unorm, {8, 8, 8, 8}, {0, 8, 16, 24}};
  constexpr uint32_t kAttributeBytes = 4 * sizeof(float);
  GraphicsKey key;
  for (uint32_t i = 0; i < kMaxVertexAttributes; ++i)
    key.attributes[i] = {.format = kFloats, .offset = i * kAttributeBytes};
  key.color_targets.fill({kBytes});
  return key;
}

std::array<SetLayout, kMaxDescriptorSets> derive_layout(std::span<const StageSource> sources,
                                                        uint32_t descriptor_bytes, DebugFlags debug,
                                                        Arena& arena) {
  const GraphicsKey graphics = plain_graphics_key();
  // The compile that follows checks the target's own limits.
  const vtn::Options options = {.max_shared_bytes = UINT32_MAX,
                                .max_workgroup_invocations = UINT32_MAX,
                                .features = vtn::kAllFeatures,
                                .graphics = &graphics};
  nir::RewriteGate gate = make_gate(debug);
  std::array<Bindings, kMaxDescriptorSets> used;
  for (const StageSource& source : sources)
    add_bindings(vtn::translate(source, options, gate, arena), used);

  std::array<SetLayout, kMaxDescriptorSets> sets;
  for (size_t set = 0; set < sets.size(); ++set) {
    Vec<BindingLayout> bindings(arena);
    uint32_t offset = 0;
    for (const auto& entry : used[set]) {
      BindingLayout& layout = bindings.push_back(entry.second);
      layout.offset = offset;
      layout.stride = stride_of(layout.kind, descriptor_bytes);
      offset += layout.count * layout.stride;
    }
    sets[set].bindings = {bindings.data(), bindings.size()};
  }
  return sets;
}

}  // namespace scoria::scoriac
