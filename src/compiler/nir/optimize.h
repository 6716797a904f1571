// The passes from the front end's shader to the one that a back end selects from.
#pragma once

#include <span>
#include <string_view>

#include "compiler/nir/builder.h"
#include "util/debug_options.h"

namespace scoria {
class DumpSink;
}

namespace scoria::nir {

// What the passes need to know of a target.
class Target {
 public:
  // Whether one instruction does this load or store of a vector, at an offset with that alignment.
  virtual bool can_access(Op op, Type type, unsigned alignment, bool divergent) const = 0;
  // Called once, with the optimised shader, which the lowering may study to lay out its arguments.
  virtual Lowering& lowering(const Shader& shader) = 0;

 protected:
  ~Target() = default;
};

struct PassContext {
  RewriteGate& gate;
  DebugFlags debug;
  DumpSink* dumps = nullptr;
};

// The steps that no table lists: the two that start one, and the name of the final dump.
constexpr std::string_view kTranslateStep = "vtn";
constexpr std::string_view kLowerStep = "combine_and_lower";
constexpr std::string_view kFinalStep = "optimized";

// A pass that needs neither a target nor another stage.
struct Pass {
  std::string_view name;
  Shader (*run)(const Shader& shader, RewriteGate& gate);
  // Whether a compile needs it. `follows` says that the pass before it has run.
  bool (*is_needed)(const Shader& shader, bool follows);
  bool optional = true;  // It makes optional rewrites.
};

// Those before linking and those after lowering, in their order.
std::span<const Pass> neutral_passes();
std::span<const Pass> lowered_passes();

// The context's gate, or one that is closed if the debug flags skip that pass.
RewriteGate& gate_for(std::string_view pass, const PassContext& context);

// Validates the result of a pass, if the debug flags ask.
void check_pass(const Shader& shader, std::string_view name, const PassContext& context);
// Dumps it first, if they ask.
void finish_pass(const Shader& shader, std::string_view name, const PassContext& context);

// These finish `step`, which made the shader, and run the passes of their table that follow it, or
// all of them if it is not there.
Shader continue_neutrally(const Shader& input, std::string_view step, const PassContext& context);
Shader continue_lowered(const Shader& input, std::string_view step, const PassContext& context);

// The step kLowerStep, not yet finished.
Shader lower(const Shader& input, Target& target, const PassContext& context);

// The two halves of optimize(), between which stages are linked. The first knows no target.
Shader optimize_neutrally(const Shader& input, const PassContext& context);
Shader lower_for_target(const Shader& input, Target& target, const PassContext& context);

// Runs every pass, and makes the `passes` and `nir` dumps. The result has no dead code, no op that
// the lowering replaces, and at most one private array. With a closed gate it may still have
// constant conditions and operations on constants.
Shader optimize(const Shader& input, Target& target, const PassContext& context);

}  // namespace scoria::nir
