#include "compiler/compile.h"

#include <algorithm>
#include <new>

#include "compiler/nir/text/names.h"
#include "util/dump.h"

namespace scoria {
namespace {

CompileFailure failure(ErrorKind kind, const char* message) noexcept {
  try {
    return {kind, message};
  } catch (const std::bad_alloc&) {
    return {ErrorKind::out_of_memory, {}};
  }
}

bool holds(DescriptorKind descriptor, nir::Resource::Kind resource) {
  using Kind = nir::Resource::Kind;
  switch (descriptor) {
    case DescriptorKind::uniform_buffer:
    case DescriptorKind::dynamic_uniform_buffer:
    case DescriptorKind::inline_uniform_block:
      return resource == Kind::uniform_buffer;
    case DescriptorKind::storage_buffer:
    case DescriptorKind::dynamic_storage_buffer:
      return resource == Kind::storage_buffer;
    case DescriptorKind::sampled_image:
    case DescriptorKind::input_attachment:
      return resource == Kind::sampled_image;
    case DescriptorKind::storage_image:
      return resource == Kind::storage_image;
    case DescriptorKind::sampler:
      return resource == Kind::sampler;
    case DescriptorKind::combined_image_sampler:
      return resource == Kind::sampled_image || resource == Kind::sampler;
    case DescriptorKind::uniform_texel_buffer:
      return resource == Kind::uniform_texel_buffer;
    case DescriptorKind::storage_texel_buffer:
      return resource == Kind::storage_texel_buffer;
    default:
      return false;
  }
}

[[noreturn]] void fail_binding(const nir::Resource& resource, std::string_view cause) {
  std::string kind(nir::kResourceKindNames[static_cast<size_t>(resource.kind)]);
  std::replace(kind.begin(), kind.end(), '_', ' ');
  fail(ErrorKind::invalid_input,
       "the shader uses a {} at set {}, binding {}, where the pipeline layout has {}", kind,
       resource.set, resource.binding, cause);
}

}  // namespace

CompileFailure current_failure() noexcept {
  try {
    throw;
  } catch (const CompileError& error) {
    return failure(error.kind(), error.what());
  } catch (const std::bad_alloc&) {
    return failure(ErrorKind::out_of_memory, "out of memory");
  } catch (const std::exception& error) {
    return failure(ErrorKind::internal, error.what());
  }
}

nir::Shader translate_stage(const StageSource& source, const vtn::Options& options,
                            const nir::PassContext& context, Arena& arena) {
  if (context.dumps && context.dumps->wants(DebugFlag::spirv)) {
    context.dumps->write(DebugFlag::spirv, "input", "spvasm", vtn::disassemble(*source.module));
  }
  nir::Shader shader = vtn::translate(source, options, context.gate, arena);
  nir::finish_pass(shader, "vtn", context);
  return shader;
}

const BindingLayout& find_binding(const PipelineKey& key, const nir::Resource& resource) {
  if (resource.set >= key.sets.size()) fail_binding(resource, "no such set");
  const std::span<const BindingLayout> bindings = key.sets[resource.set].bindings;
  const auto found = std::partition_point(
      bindings.begin(), bindings.end(),
      [&](const BindingLayout& layout) { return layout.binding < resource.binding; });
  if (found == bindings.end() || found->binding != resource.binding || found->count == 0) {
    fail_binding(resource, "no descriptor");
  }
  if (!holds(found->kind, resource.kind)) fail_binding(resource, "another type of descriptor");
  return *found;
}

}  // namespace scoria
