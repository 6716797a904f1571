// What the compile functions of all vendors have in common.
#pragma once

#include <optional>

#include "compiler/nir/optimize.h"
#include "compiler/request.h"
#include "compiler/vtn/module.h"
#include "compiler/vtn/translate.h"
#include "util/float_environment.h"

namespace scoria {

// Describes the exception that is being handled.
CompileFailure current_failure() noexcept;

// The edge of the compiler: neither the application's float state comes in, nor an exception out.
template <typename Body>
std::optional<CompileFailure> run_compile(const Body& body) noexcept {
  const DefaultFloatEnvironment environment;
  try {
    body();
    return std::nullopt;
  } catch (...) {
    return current_failure();
  }
}

// With a limit for one pipeline, it needs that of pipeline_hash().
nir::RewriteGate make_gate(const DebugFlags& debug, uint32_t pipeline = 0);

struct AssembledModule {
  vtn::Module module;
  std::span<const uint32_t> lines;  // Of the text, for each word. Empty if that was binary.
};

AssembledModule assemble_module(const StageText& text, Arena& arena);

// Runs vtn, with the dumps before and after it. A text may be SPIR-V, or nir before linking.
nir::Shader translate_stage(const StageSource& source, const vtn::Options& options,
                            const nir::PassContext& context, Arena& arena);

// That, and then those of the neutral passes that a text has not been through.
nir::Shader read_stage(const StageSource& source, const vtn::Options& options,
                       const nir::PassContext& context, Arena& arena);

// Checks that the text is of that stage.
nir::Shader parse_nir(const StageText& text, Stage stage, Arena& arena);

// Fails if the layout lacks the resource's binding, or has descriptors of another kind there.
const BindingLayout& find_binding(const PipelineKey& key, const nir::Resource& resource);

constexpr bool is_dynamic(DescriptorKind kind) {
  return kind == DescriptorKind::dynamic_uniform_buffer ||
         kind == DescriptorKind::dynamic_storage_buffer;
}

}  // namespace scoria
