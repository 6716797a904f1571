#include "sim/amd/rules.h"

#include "amd/gfx9/hw/layouts.h"

namespace scoria::sim::amd::gfx9 {
namespace {

namespace own = pm4::gfx9;

constexpr uint32_t kDrawRegisters[] = {own::IaMultiVgtParam::kAddress};
constexpr uint32_t kVertexRegisters[] = {own::SpiShaderPgmRsrc3Vs::kAddress,
                                         own::SpiShaderLateAllocVs::kAddress};
constexpr uint32_t kPixelRegisters[] = {own::SpiShaderPgmRsrc3Ps::kAddress};

bool take_packet(RingState& state, pm4::Header header, std::span<const uint32_t> body) {
  const auto opcode = static_cast<pm4::Opcode>(header.opcode);
  if (opcode == pm4::Opcode::release_mem && state.is_graphics() && !state.follows_zpass_done) {
    state.job.report(Check::packet, "no zpass_done comes just before it, so the GPU may hang");
  }
  state.follows_zpass_done = opcode == pm4::Opcode::event_write &&
                             pm4::EventWrite::unpack(body.data()).event == pm4::Event::zpass_done;
  return false;
}

pm4::SpiShaderPgmRsrc2Ps read_resources(uint32_t word) {
  const auto given = own::SpiShaderPgmRsrc2Ps::from_word(word);
  return {.scratch_en = given.scratch_en,
          .user_sgpr = given.user_sgpr,
          .extra_lds_size = given.extra_lds_size,
          .user_sgpr_msb = given.user_sgpr_msb};
}

ColorView read_color_view(const RingState& state, unsigned index) {
  const Registers& registers = state.registers;
  const auto view = registers.get<own::CbColorView>(index);
  SurfaceShape shape =
      read_color_shape<own::CbColorBaseExt, own::CbColorAttrib2, own::CbColorAttrib>(
          state, index, registers.get<own::CbColorAttrib>(index).num_fragments);
  shape.chain_pitch = registers.get<own::CbMrtEpitch>(index).epitch + 1;
  return {{view.slice_start, view.slice_max, view.mip_level}, shape};
}

}  // namespace

constinit const Rules kRules = {
    .take_packet = take_packet,
    .draw_registers = kDrawRegisters,
    .legacy_vertex_registers = kVertexRegisters,
    .pixel_registers = kPixelRegisters,
    .read_resources = read_resources,
    .has_compute_rsrc3 = false,
    .gives_wave_id = false,
    .max_vertex_index = own::GeMaxVtxIndx::kAddress,
    .instance_step_rate = own::VgtInstanceStepRate0::kAddress,
    .layer_bits = 11,
    .loses_scissors = true,
    .lone_alpha_operand = 3,
    .pixel_waves_must_export = true,
    .depth = {own::DbZInfo::kAddress, own::DbZReadBase::kAddress, own::DbZReadBaseHi::kAddress,
              own::DbZWriteBase::kAddress, own::DbZWriteBaseHi::kAddress, own::DbZInfo2::kAddress},
    .stencil = {own::DbStencilInfo::kAddress, own::DbStencilReadBase::kAddress,
                own::DbStencilReadBaseHi::kAddress, own::DbStencilWriteBase::kAddress,
                own::DbStencilWriteBaseHi::kAddress, own::DbStencilInfo2::kAddress},
    .read_color_view = read_color_view};

}  // namespace scoria::sim::amd::gfx9
