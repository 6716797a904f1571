// What the compile functions of all vendors have in common.
#pragma once

#include <optional>

#include "compiler/nir/optimize.h"
#include "compiler/request.h"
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

inline nir::RewriteGate make_gate(DebugFlags debug) {
  return nir::RewriteGate(debug.has(DebugFlag::noopt) ? 0 : nir::RewriteGate::kUnlimited);
}

// Runs vtn, with the dumps before and after it.
nir::Shader translate_stage(const StageSource& source, const vtn::Options& options,
                            const nir::PassContext& context, Arena& arena);

// Fails if the layout lacks the resource's binding, or has descriptors of another kind there.
const BindingLayout& find_binding(const PipelineKey& key, const nir::Resource& resource);

constexpr bool is_dynamic(DescriptorKind kind) {
  return kind == DescriptorKind::dynamic_uniform_buffer ||
         kind == DescriptorKind::dynamic_storage_buffer;
}

}  // namespace scoria
