// Start-up state, vertex fetch, draws and sample counts on a6xx.
#include "adreno/a6xx/driver/graphics.h"

#include <algorithm>

#include "adreno/driver/formats.h"

namespace scoria::adreno {
namespace a6xx {
namespace {

using namespace pm4;

constexpr uint32_t kPollDelayCycles = 16;
constexpr uint32_t kCacheLineSize = 2;
constexpr uint32_t kPointSizeUnit = 16;
constexpr uint32_t kLargestPoint = 4092;

void disable_other_stages(Packets& packets) {
  // The registers that their ids would go to.
  constexpr uint32_t kNone = kUnusedRegister;
  constexpr uint32_t kTwoNones = kNone | kNone << 8;
  packets.set_with_copies<SpDsConfig, SpGsConfig>(SpHsConfig{})
      .set(HlsqHsCntl{}, HlsqDsCntl{}, HlsqGsCntl{})
      .set_words(VfdControl2::kAddress,
                 std::array{kTwoNones, kTwoNones | kTwoNones << 16, kNone, kTwoNones})
      .set(VfdControl6{})
      .set(PcPsCntl{})
      .set(PcTessCntl{})
      .set(VpcSoDisable{1})
      .set(VpcSoCntl{})
      .set(VpcSoStreamCntl{})
      .set(PcSoStreamCntl{})
      .set_with_copies<VfdMultiviewCntl>(PcMultiviewCntl{})
      .set_with_copies<VpcVsLayerCntlV2>(VpcVsLayerCntl{kNoLocation, kNoLocation, kNoLocation})
      .set(GrasVsLayerCntl{});
}

void disable_bins_and_compression(Packets& packets) {
  packets
      .set_with_copies<RbBinControl>(
          GrasBinControl{.no_lrz_write = true, .buffers = BufferPlace::system})
      .set(RbBinControl2{})
      .set_with_copies<RbWindowOffset2, SpWindowOffset, SpTpWindowOffset>(RbWindowOffset{})
      .set(RbRenderCntl{.cache_line_size = kCacheLineSize})
      .set(GrasScCntl{.cache_line_size = kCacheLineSize})
      .set(GrasLrzCntl{})
      .set(RbLrzCntl{});
}

Packets graphics_preamble() {
  Packets packets;
  disable_other_stages(packets);
  disable_bins_and_compression(packets);
  packets.set(VfdAddOffset{.vertex = true})
      .set(VfdModeCntl{})
      .set(VpcPointCoordInvert{})
      .set(GrasSuPointMinmax{1, kLargestPoint * kPointSizeUnit}, GrasSuPointSize{kPointSizeUnit})
      .set_with_copies<RbSampleConfig, SpTpSampleConfig>(GrasSampleConfig{})
      .set_with_copies<PcDgenSuConservativeRasCntl>(GrasSuConservativeRasCntl{})
      .set(RbDitherCntl{})
      .set(VpcUnknown9210{}, VpcUnknown9210{})
      .set(VpcUnknown9300{})
      .set(VpcUnknown9602{});
  for (uint32_t index = 0; index < RbUnknown8a00::kCount; ++index) {
    packets.set_at(index, RbUnknown8a00{});
  }
  return packets;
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

uint32_t index_limit(const vk::IndexBuffer& buffer) {
  return low_word(std::min<uint64_t>(buffer.range.size / buffer.index_bytes, UINT32_MAX));
}

void draw_directly(Packets& packets, const VertexConfig& config, const vk::GraphicsState& state,
                   const vk::Draw& draw) {
  const uint32_t base = draw.indexed ? static_cast<uint32_t>(draw.vertex_offset) : draw.first;
  packets.set(VfdIndexOffset{base}, VfdInstanceStartOffset{draw.first_instance})
      .append(load_constants(StateBlock::vs_shader, config.draw_parameters,
                             std::array{0U, base, draw.first_instance, 0U}));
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

Packets draw(const VertexConfig& config, const vk::GraphicsState& state, const vk::Draw& draw) {
  // The hardware would also restart at a vertex number that it made itself.
  const bool restarts = draw.indexed && state.input_assembly.primitive_restart;
  Packets packets;
  packets.set(PcPrimitiveCntl0{restarts, state.rasterizer.last_vertex_provokes});
  if (restarts) packets.set(PcRestartIndex{low_word(low_mask(8 * state.index_buffer.index_bytes))});
  if (draw.indirect.address != 0) {
    draw_indirectly(packets, config, state, draw);
  } else {
    draw_directly(packets, config, state, draw);
  }
  return packets;
}

// Nothing says when the event has written, so it has to replace an upper word that no count has.
Packets write_sample_count(uint64_t address) {
  const uint64_t upper = address + sizeof(uint32_t);
  return Packets()
      .add(CpMemWrite{upper}, std::array{UINT32_MAX})
      .add(CpWaitMemWrites{})
      .set(RbSampleCountControl{.copy = true})
      .set_address<RbSampleCountAddr>(address)
      .add(CpEventWrite{Event::zpass_done})
      .add(CpWaitRegMem{Compare::not_equal, Poll::memory, upper, UINT32_MAX, UINT32_MAX,
                        kPollDelayCycles});
}

}  // namespace
}  // namespace a6xx

const GraphicsOps kA6xxGraphicsOps = {.preamble = a6xx::graphics_preamble,
                                      .begin_rendering = a6xx::begin_rendering,
                                      .set_color_target = a6xx::set_color_target,
                                      .bind_vertex_shader = a6xx::bind_vertex_shader,
                                      .bind_fragment_shader = a6xx::bind_fragment_shader,
                                      .connect_stages = a6xx::connect_stages,
                                      .set_bindless_bases = a6xx::set_graphics_bases,
                                      .set_attributes = a6xx::set_attributes,
                                      .set_vertex_buffer = a6xx::set_vertex_buffer,
                                      .set_viewport = a6xx::set_viewport,
                                      .set_rasterizer = a6xx::set_rasterizer,
                                      .set_depth_stencil = a6xx::set_depth_stencil,
                                      .set_blending = a6xx::set_blending,
                                      .draw = a6xx::draw,
                                      .write_sample_count = a6xx::write_sample_count};

}  // namespace scoria::adreno
