// The start-up state of drawing, vertex fetch, and draws.
#include <algorithm>

#include "adreno/driver/formats.h"
#include "adreno/driver/generation.h"

namespace scoria::adreno::packets {
namespace {

using namespace pm4;

constexpr uint32_t kPointSizeUnit = 16;
constexpr uint32_t kLargestPoint = 4092;

void disable_other_stages(Packets& packets, const MovedRegisters& at) {
  // The registers that their ids would go to.
  constexpr uint32_t kNone = kUnusedRegister;
  constexpr uint32_t kTwoNones = kNone | kNone << 8;
  for (const uint32_t address : at.other_stages) packets.set_as(address, HlsqHsCntl{});
  packets.set_with_copies<SpDsConfig, SpGsConfig>(SpHsConfig{})
      .set_words(VfdControl2::kAddress,
                 std::array{kTwoNones, kTwoNones | kTwoNones << 16, kNone, kTwoNones})
      .set(VfdControl6{})
      .set(PcPsCntl{})
      .set(PcTessCntl{})
      .set(VpcSoDisable{1})
      .set(VpcSoCntl{})
      .set(VpcSoStreamCntl{})
      .set(VfdMultiviewCntl{})
      .set_with_copies<VpcVsLayerCntlV2>(VpcVsLayerCntl{kNoLocation, kNoLocation, kNoLocation})
      .set(GrasVsLayerCntl{});
}

void disable_bins_and_compression(Packets& packets, const MovedRegisters& at) {
  packets.set(RbBinControl2{})
      .set_with_copies<RbWindowOffset2, SpTpWindowOffset, SpPs2dWindowOffset>(RbWindowOffset{})
      .set_as(at.window_offset, RbWindowOffset{})
      .set(GrasScCntl{.cache_line_size = kCacheLineSize})
      .set(GrasLrzCntl{})
      .set(RbLrzCntl{});
}

DrawInitiator initiator_of(const vk::GraphicsState& state, bool indexed) {
  using enum Topology;
  constexpr Topology kTopologies[] = {points,
                                      lines,
                                      line_strip,
                                      triangles,
                                      triangle_strip,
                                      triangle_fan,
                                      lines_adjacency,
                                      line_strip_adjacency,
                                      triangles_adjacency,
                                      triangle_strip_adjacency};
  return {.topology = kTopologies[state.input_assembly.topology],
          .source = indexed ? IndexSource::buffer : IndexSource::automatic,
          .use_visibility = true,
          .index_size = static_cast<IndexSize>(std::countr_zero(state.index_buffer.index_bytes))};
}

uint32_t base_vertex(const vk::Draw& draw) {
  return draw.indexed ? static_cast<uint32_t>(draw.vertex_offset) : draw.first;
}

uint32_t index_limit(const vk::IndexBuffer& buffer) {
  return low_word(std::min<uint64_t>(buffer.range.size / buffer.index_bytes, UINT32_MAX));
}

void draw_directly(Packets& packets, const vk::GraphicsState& state, const vk::Draw& draw) {
  packets.set(VfdIndexOffset{base_vertex(draw)}, VfdInstanceStartOffset{draw.first_instance});
  const DrawInitiator initiator = initiator_of(state, draw.indexed);
  if (draw.indexed) {
    packets.add(CpDrawIndxOffsetIndexed{initiator, draw.instance_count, draw.count, draw.first,
                                        state.index_buffer.range.address,
                                        index_limit(state.index_buffer)});
  } else {
    packets.add(CpDrawIndxOffset{initiator, draw.instance_count, draw.count});
  }
}

void draw_indirectly(Packets& packets, const VertexConfig& config, const vk::GraphicsState& state,
                     const vk::Draw& draw) {
  const DrawInitiator initiator = initiator_of(state, draw.indexed);
  const uint32_t constant =
      config.draw_parameters.vec4s != 0 ? config.draw_parameters.first_vec4 : 0;
  const uint64_t indices = state.index_buffer.range.address;
  const uint32_t limit = index_limit(state.index_buffer);
  const auto [records, draws, stride, count] = draw.indirect;
  if (count != 0 && draw.indexed) {
    packets.add(CpDrawIndirectMultiCountedIndexed{initiator, IndirectKind::counted_indexed,
                                                  constant, draws, indices, limit, records, count,
                                                  stride});
  } else if (count != 0) {
    packets.add(CpDrawIndirectMultiCounted{initiator, IndirectKind::counted, constant, draws,
                                           records, count, stride});
  } else if (draw.indexed) {
    packets.add(CpDrawIndirectMultiIndexed{initiator, IndirectKind::indexed, constant, draws,
                                           indices, limit, records, stride});
  } else {
    packets.add(
        CpDrawIndirectMulti{initiator, IndirectKind::plain, constant, draws, records, stride});
  }
}

}  // namespace

std::array<Packets, 2> graphics_preamble(const Gpu& gpu) {
  const GenerationOps& ops = ops_for(gpu);
  Packets packets;
  disable_other_stages(packets, ops.at);
  if (gpu.can.has_pc_stream_control) packets.set(PcSoStreamCntl{});
  disable_bins_and_compression(packets, ops.at);
  packets.set(VfdAddOffset{.vertex = true})
      .set(VfdModeCntl{})
      .set(VpcPointCoordInvert{})
      .set(GrasSuPointMinmax{1, kLargestPoint * kPointSizeUnit}, GrasSuPointSize{kPointSizeUnit})
      .set_with_copies<RbSampleConfig, SpTpSampleConfig>(GrasSampleConfig{})
      .set_with_copies<PcDgenSuConservativeRasCntl>(GrasSuConservativeRasCntl{})
      .set(RbDitherCntl{})
      .set(VpcUnknown9300{})
      .set(VpcUnknown9602{});
  return {packets, ops.graphics.start_up(gpu)};
}

Packets set_attributes(const VertexConfig& config, const vk::VertexInput& input) {
  std::array<uint32_t, size_t{2}* kMaxVertexAttributes> decoders = {};
  std::array<uint32_t, kMaxVertexAttributes> destinations = {};
  uint32_t count = 0;
  for (size_t location = 0; location < kMaxVertexAttributes; ++location) {
    const RegisterVector registers = config.attributes[location];
    destinations[location] = VfdDestCntl{registers.mask, registers.first}.word();
    if (registers.mask == 0) continue;
    count = location + 1;
    const vk::VertexInput::Attribute& attribute = input.attributes[location];
    const vk::VertexInput::Binding& binding = input.bindings[attribute.binding];
    const vk::FormatInfo& info = vk::format_info(attribute.format);
    const HardwareFormat format = vertex_format(info);
    decoders[2 * location] = VfdDecodeInstr{.buffer = attribute.binding,
                                            .offset = attribute.offset,
                                            .instanced = binding.per_instance,
                                            .format = format.format,
                                            .swap = format.swap,
                                            .unknown_30 = true,
                                            .to_float = !info.is_integer()}
                                 .word();
    decoders[2 * location + 1] = binding.divisor;
  }
  Packets packets;
  packets.set(VfdControl0{count, count});
  if (count == 0) return packets;
  return packets.set_words(VfdDecodeInstr::kAddress, std::span(decoders).first(size_t{2} * count))
      .set_words(VfdDestCntl::kAddress, std::span(destinations).first(count));
}

Packets set_vertex_buffer(uint32_t binding, const vk::VertexBuffer& buffer) {
  const vk::BufferRange range = buffer.range;
  return Packets().set_at(binding, VfdFetchBaseLo{low_word(range.address)},
                          VfdFetchBaseHi{high_word(range.address)},
                          VfdFetchSize{low_word(std::min<uint64_t>(range.size, UINT32_MAX))},
                          VfdFetchStride{buffer.stride});
}

std::array<uint32_t, 4> draw_parameters(const vk::Draw& draw) {
  return {0, base_vertex(draw), draw.first_instance, 0};
}

Packets draw(const Gpu& gpu, const VertexConfig& config, const vk::GraphicsState& state,
             const vk::Draw& draw) {
  // The hardware would also restart at a vertex number that it made itself.
  const bool restarts = draw.indexed && state.input_assembly.primitive_restart;
  Packets packets;
  ops_for(gpu).graphics.set_assembly(packets, {restarts, state.rasterizer.last_vertex_provokes});
  if (restarts) packets.set(PcRestartIndex{low_word(low_mask(8 * state.index_buffer.index_bytes))});
  if (draw.indirect.address != 0) {
    draw_indirectly(packets, config, state, draw);
  } else {
    draw_directly(packets, state, draw);
  }
  return packets;
}

}  // namespace scoria::adreno::packets
