#include "vulkan/meta/programs.h"

#include "vulkan/device.h"
#include "vulkan/meta/spirv_writer.h"
#include "vulkan/shader_module.h"

namespace scoria::vk::meta {
namespace {

constexpr std::string_view kCommand = "an internal shader";

// In the order of Stage.
constexpr spv::ExecutionModel kModels[] = {spv::ExecutionModelGLCompute, spv::ExecutionModelVertex,
                                           spv::ExecutionModelFragment};

Digest digest_of(std::span<const Recipe> stages, const PipelineKey& key) {
  Digester digester;
  for (const Recipe& recipe : stages) {
    digester.add(reinterpret_cast<uintptr_t>(recipe.write));
    digester.add_bytes(recipe.variant);
  }
  digester.add_bytes(std::as_bytes(std::span(&key.graphics, 1)));
  return digester.digest();
}

}  // namespace

Programs::~Programs() {
  while (Entry* entry = entries_.pop_front()) Allocator::destroy(entry, device_.allocator());
}

VkResult Programs::find(std::span<const Recipe> stages, const PipelineKey& key,
                        const Shader*& shader) {
  const Digest digest = digest_of(stages, key);
  const std::lock_guard lock(mutex_);
  for (const Entry& entry : entries_) {
    if (entry.digest != digest) continue;
    shader = &entry.program.shader();
    return VK_SUCCESS;
  }
  Owned<Entry> entry = device_.allocator().make<Entry>(device_, device_.allocator());
  if (!entry) return VK_ERROR_OUT_OF_HOST_MEMORY;
  entry->digest = digest;
  SCORIA_TRY(compile(stages, key, entry->program));
  shader = &entry->program.shader();
  entries_.push_back(entry.release());
  return VK_SUCCESS;
}

VkResult Programs::compile(std::span<const Recipe> stages, const PipelineKey& key,
                           Program& program) {
  const Allocator allocator = device_.allocator().temporary();
  std::array words = {HostVec<uint32_t>(allocator), HostVec<uint32_t>(allocator)};
  std::array<vtn::Module, kMaxStages> modules;
  std::array<StageSource, kMaxStages> sources;
  for (size_t i = 0; i < stages.size(); ++i) {
    const Stage graphics_stage = i == 0 ? Stage::vertex : Stage::fragment;
    const Stage stage = stages.size() == 1 ? Stage::compute : graphics_stage;
    SpirvWriter writer(kModels[static_cast<size_t>(stage)], allocator);
    stages[i].write(stages[i].variant.data(), writer);
    SCORIA_TRY(writer.finish(words[i]));
    if (const auto failure = vtn::open_module(words[i].span(), modules[i])) {
      return report_failure(device_, VK_OBJECT_TYPE_DEVICE, device_, kCommand, *failure);
    }
    sources[i] = {.stage = stage, .module = &modules[i], .entry_point = "main"};
  }
  return program.init({.stages = std::span(sources).first(stages.size()),
                       .key = key,
                       .internal = true,
                       .command = kCommand,
                       .subject = &device_});
}

}  // namespace scoria::vk::meta
