#include "compiler/nir/optimize.h"

#include "compiler/nir/lower/private_arrays.h"
#include "compiler/nir/opt/combine_accesses.h"
#include "compiler/nir/opt/simplify.h"
#include "compiler/nir/opt/sink.h"
#include "compiler/nir/rewriter.h"
#include "compiler/nir/text/text.h"
#include "compiler/nir/validate.h"
#include "util/dump.h"
#include "util/error.h"

namespace scoria::nir {
namespace {

// A run unrolls one more level of a nest of loops.
constexpr unsigned kMaxSimplifyRuns = 4;

void dump(const Shader& shader, DebugFlag kind, std::string_view step, const PassContext& context) {
  if (context.dumps && context.dumps->wants(kind)) {
    context.dumps->write(kind, step, "nir", print(shader));
  }
}

Shader simplify_while_it_pays(Shader shader, const PassContext& context) {
  for (unsigned run = 0; run < kMaxSimplifyRuns; ++run) {
    if (shader.construct_count() == 0 || !context.gate.is_open()) break;
    const Simplified result = simplify(shader, context.gate);
    shader = result.shader;
    finish_pass(shader, "simplify", context);
    if (!result.may_gain_more) break;
  }
  return shader;
}

}  // namespace

void finish_pass(const Shader& shader, std::string_view name, const PassContext& context) {
  dump(shader, DebugFlag::passes, name, context);
  if (!context.debug.has(DebugFlag::validate)) return;
  if (const std::optional<Violation> violation = validate(shader)) {
    fail(ErrorKind::internal, "internal error: invalid nir after {}: {}", name, violation->cause);
  }
}

Shader optimize_neutrally(const Shader& input, const PassContext& context) {
  Shader shader = simplify_while_it_pays(input, context);
  if (!shader.interface.private_arrays.empty()) {
    shader = lower_private_arrays(shader, context.gate);
    finish_pass(shader, "private_arrays", context);
    if (can_simplify(shader)) shader = simplify_while_it_pays(shader, context);
  }
  return shader;
}

Shader lower_for_target(const Shader& input, Target& target, const PassContext& context) {
  Shader shader = combine_accesses(input, target, context.gate, &target.lowering(input));
  finish_pass(shader, "combine_and_lower", context);
  shader = sink_values(shader, context.gate);
  finish_pass(shader, "dead_code", context);
  dump(shader, DebugFlag::nir, "optimized", context);
  return shader;
}

Shader optimize(const Shader& input, Target& target, const PassContext& context) {
  return lower_for_target(optimize_neutrally(input, context), target, context);
}

}  // namespace scoria::nir
