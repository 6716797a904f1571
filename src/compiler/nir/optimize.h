// The passes from the front end's shader to the one that a back end selects from.
#pragma once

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

// Dumps and validates the result of a pass, as far as the debug flags ask.
void finish_pass(const Shader& shader, std::string_view name, const PassContext& context);

// The two halves of optimize(), between which stages are linked. The first knows no target.
Shader optimize_neutrally(const Shader& input, const PassContext& context);
Shader lower_for_target(const Shader& input, Target& target, const PassContext& context);

// Runs every pass, and makes the `passes` and `nir` dumps. The result has no dead code, no op that
// the lowering replaces, and at most one private array. With a closed gate it may still have
// constant conditions and operations on constants.
Shader optimize(const Shader& input, Target& target, const PassContext& context);

}  // namespace scoria::nir
