#include "tools/scoriac/layout.h"

#include <algorithm>
#include <map>

#include "compiler/compile.h"
#include "compiler/nir/analysis/bounds.h"

namespace scoria::scoriac {
namespace {

constexpr uint32_t kMaxArrayElements = 256;

using Bindings = std::map<uint32_t, BindingLayout>;

std::array<Bindings, kMaxDescriptorSets> used_bindings(const nir::Shader& shader) {
  std::array<Bindings, kMaxDescriptorSets> sets;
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
    layout.kind = resource.kind == nir::Resource::Kind::uniform_buffer
                      ? DescriptorKind::uniform_buffer
                      : DescriptorKind::storage_buffer;
    layout.count = std::max(layout.count, highest + 1);
  }
  return sets;
}

}  // namespace

std::array<SetLayout, kMaxDescriptorSets> derive_layout(const StageSource& source,
                                                        uint32_t descriptor_bytes, DebugFlags debug,
                                                        Arena& arena) {
  // The compile that follows checks the target's own limits.
  const vtn::Options options = {.max_shared_bytes = UINT32_MAX,
                                .max_workgroup_invocations = UINT32_MAX,
                                .features = vtn::kAllFeatures};
  nir::RewriteGate gate = make_gate(debug);
  const auto used = used_bindings(vtn::translate(source, options, gate, arena));

  std::array<SetLayout, kMaxDescriptorSets> sets;
  for (size_t set = 0; set < sets.size(); ++set) {
    Vec<BindingLayout> bindings(arena);
    uint32_t offset = 0;
    for (const auto& entry : used[set]) {
      BindingLayout& layout = bindings.push_back(entry.second);
      layout.offset = offset;
      layout.stride = descriptor_bytes;
      offset += layout.count * descriptor_bytes;
    }
    sets[set].bindings = {bindings.data(), bindings.size()};
  }
  return sets;
}

}  // namespace scoria::scoriac
