#include "compiler/compile.h"

#include <algorithm>
#include <new>

#include "compiler/nir/text/names.h"
#include "compiler/nir/text/text.h"
#include "compiler/stage_text.h"
#include "compiler/vtn/assemble.h"
#include "util/dump.h"
#include "util/state_text.h"
#include "util/text.h"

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

nir::Shader translate_module(const StageSource& source, const vtn::Options& options,
                             const nir::PassContext& context, Arena& arena) {
  if (context.dumps && context.dumps->wants(DebugFlag::spirv)) {
    context.dumps->write(DebugFlag::spirv, "input", "spvasm", vtn::disassemble(*source.module));
  }
  return vtn::translate(source, options, nir::gate_for(nir::kTranslateStep, context), arena);
}

// vtn names a word, where the editor of a text needs a line.
[[noreturn]] void fail_in_text(ErrorKind kind, std::string_view message, std::string_view file,
                               std::span<const uint32_t> lines) {
  constexpr std::string_view kWord = " word ";
  const size_t start = std::min(message.find(kWord), message.size());
  const std::string_view rest = message.substr(std::min(start + kWord.size(), message.size()));
  const size_t digits = rest.find_first_not_of("0123456789");
  const uint64_t word = parse_unsigned(rest.substr(0, digits)).value_or(lines.size());
  if (word >= lines.size() || digits == std::string_view::npos) fail(kind, "{}: {}", file, message);
  fail(kind, "{}:{}:{}", file, lines[word], rest.substr(digits + 1));
}

nir::Shader translate_text(const StageSource& source, const vtn::Options& options,
                           const nir::PassContext& context, Arena& arena) {
  const AssembledModule assembled = assemble_module(source.text, arena);
  StageSource with_module = source;
  with_module.module = &assembled.module;
  try {
    return translate_module(with_module, options, context, arena);
  } catch (const CompileError& error) {
    fail_in_text(error.kind(), error.what(), source.text.file, assembled.lines);
  }
}

nir::Shader read_input(const StageSource& source, const vtn::Options& options,
                       const nir::PassContext& context, Arena& arena) {
  if (source.text.form == TextForm::none) return translate_module(source, options, context, arena);
  if (source.text.form == TextForm::spirv) return translate_text(source, options, context, arena);
  return parse_nir(source.text, source.stage, arena);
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

nir::RewriteGate make_gate(const DebugFlags& debug, uint32_t pipeline) {
  if (debug.has(DebugFlag::noopt)) return nir::RewriteGate(0);
  if (!debug.has(DebugFlag::limit)) return nir::RewriteGate();
  if (debug.limited_pipeline == DebugFlags::kEveryPipeline || debug.limited_pipeline == pipeline) {
    return nir::RewriteGate(debug.rewrite_limit);
  }
  return nir::RewriteGate(pipeline < debug.limited_pipeline ? nir::RewriteGate::kUnlimited : 0);
}

AssembledModule assemble_module(const StageText& text, Arena& arena) {
  vtn::Assembled assembled;
  with_file_name(text.file, [&] { assembled = vtn::assemble(text.text, arena); });
  vtn::Module module;
  if (const auto failure = vtn::open_module(assembled.words, module)) {
    fail_in_text(failure->kind, failure->message, text.file, assembled.lines);
  }
  return {module, assembled.lines};
}

nir::Shader translate_stage(const StageSource& source, const vtn::Options& options,
                            const nir::PassContext& context, Arena& arena) {
  nir::Shader shader = read_input(source, options, context, arena);
  nir::finish_pass(shader, nir::kTranslateStep, context);
  return shader;
}

nir::Shader read_stage(const StageSource& source, const vtn::Options& options,
                       const nir::PassContext& context, Arena& arena) {
  const nir::Shader shader = read_input(source, options, context, arena);
  if (source.text.form != TextForm::nir) {
    return nir::continue_neutrally(shader, nir::kTranslateStep, context);
  }
  const StateReader reader(source.text.file, source.text.text, arena);
  return nir::continue_neutrally(shader, read_title(source.text, reader).step, context);
}

nir::Shader parse_nir(const StageText& text, Stage stage, Arena& arena) {
  std::optional<nir::Shader> shader;
  with_file_name(text.file, [&] { shader = nir::parse(text.text, arena); });
  if (shader->interface.stage != stage) {
    fail(ErrorKind::invalid_input, "{}: the nir is for the stage {}, not {}", text.file,
         stage_name(shader->interface.stage), stage_name(stage));
  }
  return *shader;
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
