#include "sim/amd/rules.h"

namespace scoria::sim::amd::gfx10_3 {
namespace {

using namespace pm4;

constexpr uint32_t kDrawRegisters[] = {GeCntl::kAddress, GePcAlloc::kAddress,
                                       GeStereoCntl::kAddress, GeUserVgprEn::kAddress};
constexpr uint32_t kLegacyVertexRegisters[] = {
    SpiShaderPgmRsrc3Vs::kAddress, SpiShaderPgmRsrc4Vs::kAddress, SpiShaderLateAllocVs::kAddress};
constexpr uint32_t kNggRegisters[] = {SpiShaderPgmRsrc3Gs::kAddress, SpiShaderPgmRsrc4Gs::kAddress};
constexpr uint32_t kPixelRegisters[] = {SpiShaderPgmRsrc3Ps::kAddress,
                                        SpiShaderPgmRsrc4Ps::kAddress};

ColorView read_color_view(const RingState& state, unsigned index) {
  const Registers& registers = state.registers;
  if (registers.get<CbColorAttrib3>(index).resource_level != 1) {
    state.job.stop("register check: colour target {} needs resource_level 1", index);
  }
  return {registers.get<CbColorView>(index),
          read_color_shape<CbColorBaseExt, CbColorAttrib2, CbColorAttrib3>(
              state, index, registers.get<CbColorAttrib>(index).num_fragments)};
}

}  // namespace

constinit const Rules kRules = {.draw_registers = kDrawRegisters,
                                .legacy_vertex_registers = kLegacyVertexRegisters,
                                .ngg_registers = kNggRegisters,
                                .pixel_registers = kPixelRegisters,
                                .read_color_view = read_color_view};

}  // namespace scoria::sim::amd::gfx10_3
