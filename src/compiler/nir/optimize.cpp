#include "compiler/nir/optimize.h"

#include <algorithm>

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

Shader simplify_while_it_pays(const Shader& input, RewriteGate& gate) {
  Shader shader = input;
  for (unsigned run = 0; run < kMaxSimplifyRuns && gate.is_open(); ++run) {
    const Simplified result = simplify(shader, gate);
    shader = result.shader;
    if (!result.may_gain_more || shader.construct_count() == 0) break;
  }
  return shader;
}

constexpr Pass kNeutralPasses[] = {
    {"simplify", simplify_while_it_pays,
     [](const Shader& shader, bool) { return shader.construct_count() != 0; }},
    {"private_arrays", lower_private_arrays,
     [](const Shader& shader, bool) { return !shader.interface.private_arrays.empty(); }},
    {"simplify_again", simplify_while_it_pays,
     [](const Shader& shader, bool follows) { return follows && can_simplify(shader); }},
};

constexpr Pass kLoweredPasses[] = {
    {"sink", sink_values, [](const Shader&, bool) { return true; }},
};

Shader run_passes_after(std::string_view step, std::span<const Pass> passes, Shader shader,
                        const PassContext& context) {
  const auto last = std::find_if(passes.begin(), passes.end(),
                                 [&](const Pass& pass) { return pass.name == step; });
  bool follows = last != passes.end();
  for (const Pass& pass : std::span(follows ? last + 1 : passes.begin(), passes.end())) {
    follows = pass.is_needed(shader, follows);
    if (!follows) continue;
    shader = pass.run(shader, gate_for(pass.name, context));
    finish_pass(shader, pass.name, context);
  }
  return shader;
}

}  // namespace

std::span<const Pass> neutral_passes() { return kNeutralPasses; }
std::span<const Pass> lowered_passes() { return kLoweredPasses; }

RewriteGate& gate_for(std::string_view pass, const PassContext& context) {
  static RewriteGate closed(0);  // Never changes, so threads can share it.
  return context.debug.skipped_passes.contains(pass) ? closed : context.gate;
}

void check_pass(const Shader& shader, std::string_view name, const PassContext& context) {
  if (!context.debug.has(DebugFlag::validate)) return;
  if (const std::optional<Violation> violation = validate(shader)) {
    fail(ErrorKind::internal, "internal error: invalid nir after {}: {}", name, violation->cause);
  }
}

void finish_pass(const Shader& shader, std::string_view name, const PassContext& context) {
  if (context.dumps) context.dumps->note_step(name);
  dump(shader, DebugFlag::passes, name, context);
  check_pass(shader, name, context);
}

Shader continue_neutrally(const Shader& input, std::string_view step, const PassContext& context) {
  finish_pass(input, step, context);
  return run_passes_after(step, kNeutralPasses, input, context);
}

Shader continue_lowered(const Shader& input, std::string_view step, const PassContext& context) {
  Shader shader = input;
  if (step != kFinalStep) {
    finish_pass(input, step, context);
    shader = run_passes_after(step, kLoweredPasses, input, context);
  }
  dump(shader, DebugFlag::nir, kFinalStep, context);
  return shader;
}

Shader lower(const Shader& input, Target& target, const PassContext& context) {
  return combine_accesses(input, target, gate_for(kLowerStep, context), &target.lowering(input));
}

Shader optimize_neutrally(const Shader& input, const PassContext& context) {
  return run_passes_after(kTranslateStep, kNeutralPasses, input, context);
}

Shader lower_for_target(const Shader& input, Target& target, const PassContext& context) {
  return continue_lowered(lower(input, target, context), kLowerStep, context);
}

Shader optimize(const Shader& input, Target& target, const PassContext& context) {
  return lower_for_target(optimize_neutrally(input, context), target, context);
}

}  // namespace scoria::nir
