// The registers and packets of a dispatch on a6xx.
#include <algorithm>

#include "adreno/a6xx/driver/a6xx.h"

namespace scoria::adreno::a6xx {
namespace {

using namespace pm4;

constexpr StageRegisters kComputeRegisters = {StateBlock::cs_shader,
                                              SpCsConfig::kAddress,
                                              HlsqCsCntl::kAddress,
                                              SpCsInstrlen::kAddress,
                                              SpCsObjFirstExecOffset::kAddress,
                                              SpCsPvtMemHwStackOffset::kAddress};

void set_resources(Packets& packets, const ShaderConfig& config) {
  packets.set(SpCsCtrlReg0{.full_footprint = config.full_vec4s,
                           .branch_stack = div_round_up(config.branch_stack, 2),
                           .thread_size = thread_size(config),
                           .merged_registers = true});

  // A field of 0 would ask for all the local memory, so the least is 2 KiB.
  const uint32_t shared_size =
      std::max(div_round_up(config.local_bytes, kLocalGranuleBytes), 2U) - 1;
  ConstantRam ram = ConstantRam::vec4s_256;
  for (const ConstantRam smaller : {ConstantRam::vec4s_192, ConstantRam::vec4s_128}) {
    if (config.constant_vec4s <= vec4s_in(smaller)) ram = smaller;
  }
  packets.set(SpCsCtrlReg1{shared_size, ram}).set(HlsqCsCtrlReg1{shared_size, ram});
}

void set_system_values(Packets& packets, const ShaderConfig& config) {
  const std::array words = {
      SpCsCntl0{.workgroup_id = config.workgroup_id_register,
                .workgroup_size = kUnusedRegister,
                .workgroup_offset = kUnusedRegister,
                .local_id = config.local_id_register}
          .word(),
      SpCsCntl1{.local_index = kUnusedRegister, .thread_size = thread_size(config)}.word()};
  packets.set_words(HlsqCsCntl0::kAddress, words).set_words(SpCsCntl0::kAddress, words);
}

}  // namespace

Packets bind_compute_shader(const Gpu& gpu, uint64_t address, const ShaderConfig& config,
                            const PrivateMemory& memory) {
  Packets packets;
  packets.set(HlsqInvalidateCmd{.cs_state = true, .cs_ibo = true});
  set_resources(packets, config);
  packets.append(load_program(gpu, kComputeRegisters, address, config, memory));
  set_system_values(packets, config);
  return packets;
}

Packets set_compute_bases(uint32_t first, std::span<const uint64_t> addresses) {
  return set_bases({SpCsBindlessBase::kAddress, HlsqCsBindlessBase::kAddress}, first, addresses)
      .set(HlsqInvalidateCmd{.cs_bindless = kAllBindlessBases});
}

Packets launch(const Gpu& gpu, const ShaderConfig& config, const vk::Grid& grid) {
  Packets packets;
  // An erratum: a miss in the instruction cache may be checked against the fragment stage's length
  // in the other of the two register contexts. An event switches contexts.
  const bool may_miss = instruction_lines(config) > gpu.instruction_cache_lines;
  if (may_miss)
    packets.set(SpFsInstrlen{instruction_lines(config)}).add(CpEventWrite{Event::label});

  const auto [x, y, z] = config.workgroup_size;
  packets.add(CpSetMarker{Marker::compute})
      .set_words(HlsqCsNdrange0::kAddress,
                 std::array{HlsqCsNdrange0{3, x - 1, y - 1, z - 1}.word(), x * grid.count[0], 0U,
                            y * grid.count[1], 0U, z * grid.count[2], 0U});
  if (grid.indirect_address != 0) {
    packets.add(CpExecCsIndirect{grid.indirect_address, x - 1, y - 1, z - 1});
  } else {
    packets.add(CpExecCs{grid.count[0], grid.count[1], grid.count[2]});
  }
  if (may_miss) packets.add(CpEventWrite{Event::label});
  return packets;
}

}  // namespace scoria::adreno::a6xx
