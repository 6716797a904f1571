#include "compiler/isel/constructs.h"

namespace scoria::isel {

using backend::Operand;

void Constructs::take_sources(OpenIf& open, unsigned arm) {
  for (size_t index = 0; index < open.sources.size(); ++index) {
    open.sources[index][arm] = operands_.phi_source(open.construct->end_phis[index], arm);
  }
}

void Constructs::enter_if(const nir::Construct& construct, bool has_then, bool has_else) {
  const std::span<OpenIf::Sources> sources =
      arena_.array<OpenIf::Sources>(construct.end_phis.size());
  OpenIf& open = ifs_.push_back({&construct, has_then, has_else, sources});
  if (!has_then) take_sources(open, kThen);
  if (!has_else) take_sources(open, kElse);
}

bool Constructs::leave_then() {
  OpenIf& open = ifs_.back();
  if (open.has_then) take_sources(open, kThen);
  return open.has_then && open.has_else;
}

OpenIf Constructs::leave_if() {
  OpenIf open = ifs_.pop_back();
  if (open.has_else) take_sources(open, kElse);
  return open;
}

void Constructs::begin_loop(const nir::Construct& construct) {
  const std::span<Operand> firsts = arena_.array<Operand>(construct.loop_phis.size());
  for (size_t index = 0; index < firsts.size(); ++index) {
    firsts[index] = operands_.phi_source(construct.loop_phis[index], 0);
  }
  builder_.begin_loop();
  for (size_t index = 0; index < firsts.size(); ++index) {
    builder_.add_loop_phi(operands_.define_temp(construct.loop_phis[index]), firsts[index]);
  }
  const size_t source_count = size_t{construct.end_phis.size()} * construct.breaks.size();
  loops_.push_back({&construct, arena_.array<Operand>(source_count)});
}

void Constructs::end_loop() {
  const OpenLoop loop = loops_.pop_back();
  const nir::Construct& construct = *loop.construct;
  for (uint32_t index = 0; index < construct.loop_phis.size(); ++index) {
    builder_.set_loop_phi_source(index, operands_.phi_source(construct.loop_phis[index], 1));
  }
  builder_.end_loop();
  for (uint32_t exit = 0; exit < construct.end_phis.size(); ++exit) {
    builder_.add_exit_phi(operands_.define_temp(construct.end_phis[exit]), loop.sources_of(exit));
  }
}

}  // namespace scoria::isel
