// The registers and packets of a dispatch.
#include <algorithm>

#include "adreno/driver/generation.h"
#include "adreno/driver/packets/program.h"

namespace scoria::adreno::packets {
namespace {

using namespace pm4;

constexpr StageRegisters kComputeRegisters = {
    StateBlock::cs_shader, SpCsConfig::kAddress, SpCsInstrlen::kAddress,
    SpCsObjFirstExecOffset::kAddress, SpCsPvtMemHwStackOffset::kAddress};

// CP_EVENT_WRITE7 has the same words for it.
constexpr CpEventWrite kLabel = {Event::label};

SpCsCtrlReg1 share_local_buffer(const ShaderConfig& config) {
  // A field of 0 would ask for all the local memory, so the least is 2 KiB.
  const uint32_t shared_size =
      std::max(div_round_up(config.local_bytes, kLocalGranuleBytes), 2U) - 1;
  using enum ConstantRam;
  ConstantRam ram = vec4s_512;
  for (const ConstantRam smaller : {vec4s_256, vec4s_192, vec4s_128}) {
    if (config.constant_vec4s <= vec4s_in(smaller)) ram = smaller;
  }
  return {shared_size, ram};
}

}  // namespace

SpCsCntl0 id_registers(const ShaderConfig& config) {
  return {.workgroup_id = config.workgroup_id_register,
          .workgroup_size = kUnusedRegister,
          .workgroup_offset = kUnusedRegister,
          .local_id = config.local_id_register};
}

Packets bind_compute_shader(const Gpu& gpu, uint64_t address, const ShaderConfig& config,
                            const PrivateMemory& memory) {
  const ProgramOps& ops = ops_for(gpu).program;
  const SpCsCtrlReg1 shares = share_local_buffer(config);
  Packets packets;
  ops.invalidate(packets, gpu, {.compute_state = true});
  packets
      .set(SpCsCtrlReg0{.full_footprint = config.full_vec4s,
                        .branch_stack = div_round_up(config.branch_stack, 2),
                        .thread_size = thread_size(config),
                        .early_preamble = config.early_preamble,
                        .merged_registers = true},
           shares)
      .append(load_program(gpu, kComputeRegisters, address, config, memory));
  ops.describe_workgroups(packets, gpu, config, shares);
  return packets;
}

Packets launch(const Gpu& gpu, const ShaderConfig& config, const vk::Grid& grid) {
  Packets packets;
  // An erratum: a miss in the instruction cache may be checked against the fragment stage's length
  // in the other of the two register contexts. An event switches contexts.
  const bool may_miss = instruction_lines(config) > gpu.instruction_cache_lines;
  if (may_miss) packets.set(SpFsInstrlen{instruction_lines(config)}).add(kLabel);

  const auto [x, y, z] = config.workgroup_size;
  packets.add(CpSetMarker{Marker::compute})
      .set_words(ops_for(gpu).at.ndrange,
                 std::array{HlsqCsNdrange0{3, x - 1, y - 1, z - 1}.word(), x * grid.count[0], 0U,
                            y * grid.count[1], 0U, z * grid.count[2], 0U});
  if (grid.indirect_address != 0) {
    packets.add(CpExecCsIndirect{grid.indirect_address, x - 1, y - 1, z - 1});
  } else {
    packets.add(CpExecCs{grid.count[0], grid.count[1], grid.count[2]});
  }
  if (may_miss) packets.add(kLabel);
  return packets;
}

}  // namespace scoria::adreno::packets
