// The vertex and fragment programs, and the path of varyings between them (VPC).
#include <algorithm>

#include "adreno/driver/generation.h"
#include "adreno/driver/packets/program.h"

namespace scoria::adreno::packets {
namespace {

using namespace pm4;

constexpr uint32_t kPrimitiveAllocationThreshold = 7;

constexpr StageRegisters kVertexRegisters = {
    StateBlock::vs_shader, SpVsConfig::kAddress, SpVsInstrlen::kAddress,
    SpVsObjFirstExecOffset::kAddress, SpVsPvtMemHwStackOffset::kAddress};
constexpr StageRegisters kFragmentRegisters = {
    StateBlock::fs_shader, SpFsConfig::kAddress, SpFsInstrlen::kAddress,
    SpFsObjFirstExecOffset::kAddress, SpFsPvtMemHwStackOffset::kAddress};

// The order of FragmentConfig::barycentrics.
enum Weights : uint8_t { kPixel, kCentroid, kSample, kLinearPixel, kLinearCentroid, kLinearSample };

constexpr bool is_used(uint8_t shader_register) { return shader_register != kUnusedRegister; }

// Registers that hold a field for each of many things.
template <size_t kWords, unsigned kFieldBits>
struct FieldArray {
  static constexpr unsigned kPerWord = 32 / kFieldBits;

  template <typename Value>
  void set(uint32_t index, Value value) {
    words[index / kPerWord] |= static_cast<uint32_t>(value) << index % kPerWord * kFieldBits;
  }
  std::span<const uint32_t> first(uint32_t fields) const {
    return std::span(words).first(div_round_up(fields, kPerWord));
  }

  std::array<uint32_t, kWords> words = {};
};

uint32_t varying_count(const FragmentConfig& config) {
  uint32_t count = kMaxVaryings;
  while (count != 0 && config.varyings[count - 1] == Varying::unused) --count;
  return count;
}

void set_prefetches(Packets& packets, const GraphicsOps& ops, const FragmentConfig& config) {
  std::array<uint32_t, SpFsPrefetchCmd::kCount> commands = {};
  std::array<uint32_t, SpFsPrefetchCmd::kCount> slots = {};
  uint32_t count = 0;
  for (const Prefetch& prefetch : config.prefetches) {
    if (prefetch.components == 0) continue;
    commands[count] = ops.prefetch_command(prefetch);
    slots[count++] = SpFsBindlessPrefetchCmd{prefetch.sampler, prefetch.texture}.word();
  }
  ops.prepare_fragment_waves(packets, config, count);
  if (count == 0) return;
  packets.set_words(SpFsPrefetchCmd::kAddress, std::span(commands).first(count))
      .set_words(SpFsBindlessPrefetchCmd::kAddress, std::span(slots).first(count));
}

void set_input_registers(Packets& packets, uint32_t address, const FragmentConfig& config) {
  const auto& weights = config.barycentrics;
  const uint32_t xy = config.frag_coord.first;
  packets.set_words(address,
                    std::array{HlsqControl1Reg{kPrimitiveAllocationThreshold}.word(),
                               HlsqControl2Reg{config.face, config.sample_id, config.sample_mask,
                                               config.center_rhw}
                                   .word(),
                               HlsqControl3Reg{weights[kPixel], weights[kLinearPixel],
                                               weights[kCentroid], weights[kLinearCentroid]}
                                   .word(),
                               HlsqControl4Reg{weights[kSample], weights[kLinearSample], xy,
                                               is_used(xy) ? xy + 2 : kUnusedRegister}
                                   .word(),
                               HlsqControl5Reg{kUnusedRegister, kUnusedRegister}.word()});
}

// The rasteriser derives the face, the coordinates and 1 / W from the linear weights.
void request_inputs(Packets& packets, const FragmentConfig& config) {
  const auto& weights = config.barycentrics;
  const bool rhw = is_used(config.center_rhw);
  const GrasCntl computed = {
      .perspective_pixel = is_used(weights[kPixel]),
      .perspective_centroid = is_used(weights[kCentroid]),
      .perspective_sample = is_used(weights[kSample]),
      .linear_pixel = is_used(weights[kLinearPixel]) || is_used(config.face) ||
                      config.frag_coord.mask != 0 || (rhw && !config.per_sample),
      .linear_centroid = is_used(weights[kLinearCentroid]),
      .linear_sample = is_used(weights[kLinearSample]) || (rhw && config.per_sample),
      .coordinates = config.frag_coord.mask};
  auto control = RbRenderControl0::from_word(computed.word());
  control.varyings = varying_count(config) != 0;
  const CoordinatePlace place =
      config.per_sample ? CoordinatePlace::sample : CoordinatePlace::center;
  packets.set(computed)
      .set(control, RbRenderControl1{.sample_mask = is_used(config.sample_mask),
                                     .face = is_used(config.face),
                                     .sample_id = is_used(config.sample_id),
                                     .coordinates = place,
                                     .center_w = rhw})
      .set(GrasLrzPsInputCntl{is_used(config.sample_id), place})
      .set_with_copies<RbSampleCntl>(GrasSampleCntl{config.per_sample});
}

void set_output_registers(Packets& packets, const FragmentConfig& config) {
  std::array<uint32_t, kMaxColorTargets> registers = {};
  FieldArray<1, 4> components;
  for (uint32_t index = 0; index < kMaxColorTargets; ++index) {
    registers[index] = SpFsOutput{config.colors[index].first}.word();
    components.set(index, config.colors[index].mask);
  }
  packets
      .set(SpFsOutputCntl0{config.dual_source, config.depth_output, config.sample_mask_output,
                           kUnusedRegister})
      .set(RbFsOutputCntl0{config.dual_source, is_used(config.depth_output),
                           is_used(config.sample_mask_output)})
      .set_words(SpFsOutput::kAddress, registers)
      .set_with_copies<RbRenderComponents>(SpFsRenderComponents{components.words[0]});
}

void set_vertex_outputs(Packets& packets, const VertexConfig& config) {
  FieldArray<SpVsOut::kCount, 16> sources;
  FieldArray<SpVsVpcDst::kCount, 8> locations;
  for (uint32_t index = 0; index < config.output_count; ++index) {
    const VertexOutput& output = config.outputs[index];
    sources.set(index, SpVsOut{output.registers.first, output.registers.mask}.word());
    locations.set(index, output.location);
  }
  const uint32_t distances = config.clip_mask | config.cull_mask;
  packets.set(SpVsPrimitiveCntl{config.output_count})
      .set_words(SpVsOut::kAddress, sources.first(config.output_count))
      .set_words(SpVsVpcDst::kAddress, locations.first(config.output_count))
      .set(VpcVsPack{config.location_count, config.position, config.point_size})
      .set(PcVsOutCntl{.stride = config.location_count,
                       .point_size = config.point_size != kUnusedLocation,
                       .distances = distances})
      .set_with_copies<VpcVsClipCntlV2>(
          VpcVsClipCntl{distances, config.distances[0], config.distances[1]})
      .set(GrasVsClCntl{config.clip_mask, config.cull_mask});
}

void set_varyings(Packets& packets, const FragmentConfig& config) {
  FieldArray<VpcVarDisable::kCount, 1> disabled;
  FieldArray<VpcVaryingInterpMode::kCount, 2> modes;
  FieldArray<VpcVaryingPsReplMode::kCount, 2> replacements;
  for (uint32_t location = 0; location < kMaxVaryings; ++location) {
    const Varying varying = config.varyings[location];
    disabled.set(location, varying == Varying::unused);
    if (varying == Varying::flat) modes.set(location, Interpolation::flat);
    if (varying == Varying::point_s) replacements.set(location, Replacement::s);
    if (varying == Varying::point_t) replacements.set(location, Replacement::t);
  }
  const uint32_t count = varying_count(config);
  packets.set(VpcCntl0{count, kNoLocation, count != 0, kNoLocation})
      .set_words(VpcVarDisable::kAddress, disabled.words);
  if (count == 0) return;
  packets.set_words(VpcVaryingInterpMode::kAddress, modes.first(count))
      .set_words(VpcVaryingPsReplMode::kAddress, replacements.first(count));
}

}  // namespace

Packets bind_vertex_shader(const Gpu& gpu, uint64_t address, const VertexConfig& config,
                           const PrivateMemory& memory) {
  const ShaderConfig& shader = config.stage.shader;
  Packets packets;
  ops_for(gpu).program.invalidate(packets, gpu, {.graphics_state = true});
  return packets
      .set(SpVsCtrlReg0{.full_footprint = shader.full_vec4s,
                        .branch_stack = div_round_up(shader.branch_stack, 2),
                        .merged_registers = true,
                        .early_preamble = shader.early_preamble})
      .append(load_program(gpu, kVertexRegisters, address, shader, memory))
      .set(VfdControl1{config.vertex_index, config.instance_id, kUnusedRegister, kUnusedRegister});
}

Packets bind_fragment_shader(const Gpu& gpu, uint64_t address, const FragmentConfig& config,
                             const PrivateMemory& memory) {
  const ShaderConfig& shader = config.stage.shader;
  const GenerationOps& ops = ops_for(gpu);
  const bool has_varyings = varying_count(config) != 0;
  Packets packets;
  packets
      .set(SpFsCtrlReg0{.full_footprint = shader.full_vec4s,
                        .branch_stack = div_round_up(shader.branch_stack, 2),
                        .thread_size = thread_size(shader),
                        .varyings = has_varyings,
                        .full_quads = config.needs_full_quads,
                        .unknown_24 = true,
                        .pixel_lod = config.needs_helpers,
                        .early_preamble = shader.early_preamble,
                        .merged_registers = true})
      .append(load_program(gpu, kFragmentRegisters, address, shader, memory));
  packets.set_as(ops.at.fragment_waves, HlsqFsCntl0{thread_size(shader), has_varyings});
  set_prefetches(packets, ops.graphics, config);
  set_input_registers(packets, ops.at.fragment_inputs, config);
  request_inputs(packets, config);
  set_output_registers(packets, config);
  return packets;
}

Packets connect_stages(const GraphicsConfig& config) {
  Packets packets;
  set_vertex_outputs(packets, config.vertex);
  set_varyings(packets, config.fragment);
  return packets;
}

}  // namespace scoria::adreno::packets
