#include "sim/amd/shader/helper_lanes.h"

#include "amd/hw/isa/assembly.h"
#include "sim/amd/shader/wave.h"
#include "sim/core/job.h"

namespace scoria::sim::amd {

using enum isa::Opcode;

bool HelperLanes::gives_exact_mask(const Step& step) const {
  const auto exact = [&](unsigned slot) {
    const isa::Code code = step.operands[slot].code;
    return isa::is_scalar_register(code) && is_exact_[code];
  };
  switch (step.instruction.opcode) {
    case s_mov_b32:
    case s_mov_b64:
    case s_andn2_b32:
    case s_andn2_b64:
      return exact(0);
    case s_and_b32:
    case s_and_b64:
      return exact(0) || exact(1);
    case s_or_b32:
    case s_or_b64:
      return exact(0) && exact(1);
    case s_and_saveexec_b32:
    case s_and_saveexec_b64:
      return exact(0) || is_exact_[isa::kExec];
    default:
      return false;
  }
}

void HelperLanes::follow(const Step& step) {
  if (step.parts) follow((*step.parts)[1]);
  const Operand& result = step.results[0];
  if (result.dwords == 0) return;
  // A parameter load writes whole quads.
  bool exact = is_exact_[isa::kExec] && step.unit != Unit::parameters;
  if (step.behaviour->writes_exec && step.unit == Unit::scalar) {
    is_exact_[isa::kExec] = gives_exact_mask(step);  // The result is what exec was.
  } else if (!isa::is_vgpr(result.code)) {
    exact = gives_exact_mask(step);
  }
  for (unsigned index = 0; index < result.dwords; ++index) is_exact_[result.code + index] = exact;
}

void HelperLanes::check(const Wave& wave, isa::Code code, LaneMask sources,
                        bool needs_active) const {
  const LaneMask needed = sources & lanes_;
  if (needed == 0 || !(is_exact_[code] || (needs_active && is_exact_[isa::kExec]))) return;
  wave.job->report(Check::derivative,
                   "it reads helper lane {} of {}, which was not kept alive: s_wqm is missing, or "
                   "the exact mask came back too early",
                   std::countr_zero(needed), isa::register_name(code, 1));
}

}  // namespace scoria::sim::amd
