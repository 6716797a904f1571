// Exports and messages.
#include "sim/amd/shader/graphics.h"

#include "amd/hw/isa/traits.h"
#include "sim/amd/shader/wave.h"
#include "sim/core/job.h"

namespace scoria::sim::amd {
namespace {

using enum isa::Opcode;
using Stage = GraphicsPort::Stage;

GraphicsPort& port_of(const Wave& wave) {
  if (wave.graphics == nullptr)
    wave.job->stop("opcode check: a compute wave has no such instruction");
  return *wave.graphics;
}

bool is_dual_source(unsigned target) {
  return target == isa::kExportDualSource || target == isa::kExportDualSource + 1;
}

// Whether it is a pixel's export or a position, of which the last is marked as done.
bool awaits_done(unsigned target) {
  return target < isa::kExportPrimitive || is_dual_source(target);
}

void check_export(const Wave& wave, const GraphicsPort& port, unsigned target) {
  Job& job = *wave.job;
  const bool for_pixels = target <= isa::kExportNull || is_dual_source(target);
  const bool is_primitive = target == isa::kExportPrimitive;
  if (for_pixels != (port.stage == Stage::pixel) || (is_primitive && port.stage != Stage::ngg)) {
    job.report(Check::opcode, "this stage cannot export to this target");
  }
  if (wave.exec() == 0 && !for_pixels) job.report(Check::opcode, "it exports with no lane active");
  if (port.done && awaits_done(target)) {
    job.report(Check::opcode, "an earlier export was marked as the last of its kind");
  }
  if (port.stage == Stage::ngg && target < isa::kExportParameter && !port.allocation) {
    job.report(Check::opcode, "it exports before s_sendmsg has allocated the room");
  }
}

void export_data(Wave& wave, const Step& step) {
  GraphicsPort& port = port_of(wave);
  const isa::ExportFields& fields = step.instruction.exported;
  check_export(wave, port, fields.target);
  GraphicsPort::Export& data = port.exports[fields.target];
  data.lanes = wave.exec();
  data.compressed = fields.compressed;
  for (unsigned slot = 0; slot < data.values.size(); ++slot) {
    const Operand& operand = step.operands[slot];
    if (operand.dwords == 0) {
      data.values[slot].fill(kPoison);
    } else {
      data.values[slot] = wave.vector(operand.code);
    }
  }
  port.exported |= uint64_t{1} << fields.target;
  port.done |= fields.done && awaits_done(fields.target);
  const bool has_flags = isa::traits(wave.program->gpu->generation).has_export_flags;
  if (has_flags ? fields.valid_mask : fields.done) port.alive = wave.exec();
  wave.scoreboard.issue_export(step.instruction.operands, wave.exec(), step.address);
}

void send_message(Wave& wave, const Step& step) {
  if (step.instruction.immediate == isa::kMessageDeallocateVgprs && wave.core->can_deallocate_vgprs)
    return;
  constexpr unsigned kPrimitivesShift = 12;
  GraphicsPort& port = port_of(wave);
  if (step.instruction.immediate != isa::kMessageAllocate || port.stage != Stage::ngg) {
    wave.job->stop("opcode check: this message is not simulated in this stage");
  }
  if (port.allocation)
    wave.job->report(Check::opcode, "the room for its exports is allocated already");
  wave.check_written({isa::kM0, 1});
  const uint32_t counts = wave.sgprs[isa::kM0];
  port.allocation = {low_word(counts & low_mask(kPrimitivesShift)), counts >> kPrimitivesShift};
}

}  // namespace

void define_graphics(Behaviours& table) {
  table[isa::Opcode::exp] = {export_data};
  table[s_sendmsg] = {.run = send_message, .reads_m0 = true};
}

}  // namespace scoria::sim::amd
