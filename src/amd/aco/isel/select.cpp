#include "amd/aco/isel/select.h"

#include "amd/aco/isel/emitter.h"
#include "amd/aco/isel/planner.h"
#include "util/error.h"

namespace scoria::aco {
namespace {

HardwareStage hardware_stage(Stage stage) {
  if (stage == Stage::compute) return HardwareStage::compute;
  return stage == Stage::vertex ? HardwareStage::vertex : HardwareStage::pixel;
}

}  // namespace

void select_instructions(const nir::Shader& shader, nir::RewriteGate& gate, Program& program) {
  const nir::Interface& interface = shader.interface;
  SCORIA_ASSERT(interface.private_arrays.size() <= 1);
  program.stage = hardware_stage(interface.stage);
  program.workgroup_invocations =
      interface.stage == Stage::compute ? interface.workgroup_invocations() : program.wave_size;
  program.lds_bytes = interface.shared_bytes;
  const nir::OpSet& ops = shader.ops();
  if (ops.contains(nir::Op::load_private) || ops.contains(nir::Op::store_private)) {
    program.private_bytes = interface.private_arrays[0].bytes;
  }
  if (ops.contains(nir::Op::load_constant_data)) program.constant_data = interface.constant_data;

  isel::Facts facts(shader);
  const std::span<const isel::Step> steps =
      isel::Planner(shader, facts, gate, program.gpu->generation, program.wave_size).run();
  isel::Emitter(shader, facts, steps, program).run();
}

}  // namespace scoria::aco
