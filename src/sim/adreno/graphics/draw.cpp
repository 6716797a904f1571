// The draw packets. The core's rasteriser does the drawing, and calls back for the two stages.
#include "sim/adreno/graphics/fixed_function.h"
#include "sim/adreno/graphics/fragments.h"
#include "sim/adreno/graphics/vertices.h"
#include "util/float_environment.h"

namespace scoria::sim::adreno {
namespace {

using Initiator = pm4::DrawInitiator;

struct IndexBuffer {
  uint64_t address = 0;
  uint32_t limit = 0;
};

struct Stages final : Shaders {
  Stages(const RingState& state, GraphicsUnit& unit) : vertex(state, unit) {}

  void shade_vertices(VertexBatch& batch) override { vertex.shade(batch, view); }
  void shade_fragments(std::span<Quad> quads) override {
    if (fragment) fragment->shade(quads, view.id);
  }

  VertexStage vertex;
  std::optional<FragmentStage> fragment;
  View view;
};

Topology topology_of(pm4::Topology topology, Job& job) {
  switch (topology) {
    case pm4::Topology::points:
    case pm4::Topology::points_with_size:
      return Topology::points;
    case pm4::Topology::lines:
      return Topology::lines;
    case pm4::Topology::line_strip:
      return Topology::line_strip;
    case pm4::Topology::triangles:
      return Topology::triangles;
    case pm4::Topology::triangle_strip:
      return Topology::triangle_strip;
    case pm4::Topology::triangle_fan:
      return Topology::triangle_fan;
    case pm4::Topology::rectangles:
      return Topology::diagonals;
    default:
      job.stop("packet check: primitives with adjacency are not simulated");
  }
}

std::vector<View> views_of(const RingState& state) {
  const auto control = state.mirrored<pm4::PcMultiviewCntl, pm4::VfdMultiviewCntl>();
  if (!control.enable) return {View{}};
  // With a position for each view, the mask counts for nothing.
  uint64_t mask = low_mask(control.views);
  if (control.single_position && state.hardware.gpu.can.has_multiview_mask)
    mask &= state.registers.get<pm4::PcMultiviewMask>().mask;
  std::vector<View> views;
  for_each_bit(mask, [&](unsigned id) { views.push_back({id, control.single_position ? 0 : id}); });
  return views;
}

void check_stages(const RingState& state) {
  using namespace pm4;
  const RegisterFile& registers = state.registers;
  registers.require<VfdModeCntl, HlsqControl5Reg>();
  if (registers.get<SpHsConfig>().enabled || registers.get<SpDsConfig>().enabled ||
      registers.get<SpGsConfig>().enabled || registers.get<HlsqHsCntl>().enabled ||
      registers.get<HlsqDsCntl>().enabled || registers.get<HlsqGsCntl>().enabled) {
    state.job.stop("register check: geometry and tessellation shaders are not simulated");
  }
  const uint32_t vec4s = kConstantLengthVec4s * (registers.get<HlsqVsCntl>().constant_length +
                                                 registers.get<HlsqFsCntl>().constant_length);
  if (vec4s > kGraphicsConstantVec4s) {
    state.job.report(Check::count, "the two stages have {} vec4s of constants, and the most is {}",
                     vec4s, kGraphicsConstantVec4s);
  }
}

// The hardware heeds these in a draw that is rasterised.
void require_pixel_state(const RingState& state) {
  using namespace pm4;
  state.registers
      .require<GrasScCntl, GrasLrzCntl, RbLrzCntl, RbAlphaControl, RbUnknown8811, RbUnknown88f0,
               GrasUnknown8110, GrasUnknown80af, VpcSoDisable, RbDitherCntl>();
  // Turnip leaves these alone for its blits, which it draws without clipping.
  if (!state.registers.get<GrasClCntl>().no_clip)
    state.registers.require<GrasClGuardbandClipAdj, RbWindowOffset, GrasSampleConfig>();
}

void run(RingState& state, const DrawCall& call) {
  if (call.count == 0 || call.instances == 0 || state.is_predicated_away()) return;
  begin_work(state);
  check_stages(state);
  if (state.registers.get<pm4::VpcSoStreamCntl>().streams != 0)
    state.job.stop("register check: transform feedback is not simulated");
  const DefaultFloatEnvironment environment;
  std::unique_ptr<GraphicsUnit>& unit = state.hardware.graphics_unit;
  if (!unit) unit = std::make_unique<GraphicsUnit>();

  DrawState setup = {.raster = decode_raster_state(state, call.topology)};
  state.variant.check_geometry(state, setup);
  std::deque<Attachment> attachments;
  Stages stages(state, *unit);
  if (!setup.raster.discard) {
    decode_outputs(state, setup, attachments);
    if (state.registers.get<pm4::SpFsConfig>().enabled)
      stages.fragment.emplace(state, *unit, call.topology, setup);
  }
  setup.shader.enabled = stages.fragment.has_value();
  if (!setup.raster.discard) {
    require_pixel_state(state);
    state.variant.check_pixels(state, setup);
  }
  for (const View view : views_of(state)) {
    stages.view = view;
    const uint64_t passed = draw(state.job, setup, call, stages);
    if (!state.if_set<pm4::RbSampleCountControl>().disable) state.hardware.samples_passed += passed;
  }
}

void launch(RingState& state, const Initiator& initiator, uint32_t count, uint32_t instances,
            const std::optional<IndexBuffer>& indices = {}, uint32_t first_index = 0) {
  DrawCall call = {topology_of(initiator.topology, state.job), count, instances};
  if (indices.has_value() != (initiator.source == pm4::IndexSource::buffer) ||
      (indices && initiator.index_size == pm4::IndexSize::unbound)) {
    return state.job.report(Check::packet,
                            "its form does not suit the source and size of its indices");
  }
  if (indices) {
    call.index_bytes = 1U << static_cast<unsigned>(initiator.index_size);
    state.check_alignment(indices->address, call.index_bytes);
    call.index_address = indices->address + uint64_t{first_index} * call.index_bytes;
    call.index_limit = indices->limit - std::min(indices->limit, first_index);
    if (state.registers.get<pm4::PcPrimitiveCntl0>().primitive_restart)
      call.restart = state.registers.get<pm4::PcRestartIndex>().value;
  }
  run(state, call);
}

// The records are those of Vulkan. An indexed one has its first index in the middle.
template <typename Packet>
void draw_indirect(RingState& state, const Packet& packet, pm4::IndirectKind kind) {
  if (packet.kind != kind)
    return state.job.report(Check::packet, "its length does not suit its kind");
  std::optional<IndexBuffer> indices;
  if constexpr (requires { packet.indices; }) indices = {packet.indices, packet.index_limit};
  uint32_t draws = packet.draws;
  if constexpr (requires { packet.count; })
    draws = std::min(draws, state.job.load<uint32_t>(Cache::none, packet.count));
  const size_t words = indices ? 5 : 4;
  for (uint32_t index = 0; index < draws; ++index) {
    state.job.spend(1);
    std::array<uint32_t, 5> record = {};
    const uint64_t address = packet.records + uint64_t{index} * packet.stride;
    state.check_alignment(address, sizeof(uint32_t));
    state.job.read(Cache::none, address, record.data(), words * sizeof(uint32_t));
    const std::array values = {index, record[words - 2], record[words - 1], 0U};
    set_registers(state, pm4::VfdIndexOffset::kAddress, std::span(values).subspan(1, 2));
    if (packet.constant != 0) {
      execute(state,
              pm4::CpLoadState6Frag{.first = packet.constant,
                                    .type = pm4::StateType::constants,
                                    .block = pm4::StateBlock::vs_shader,
                                    .units = 1},
              values);
    }
    launch(state, packet.initiator, record[0], record[1], indices, record[2]);
  }
}

}  // namespace

void execute_draw(RingState& state, std::span<const uint32_t> body) {
  if (body.size() == pm4::CpDrawIndxOffset::kDwords) {
    const auto packet = pm4::CpDrawIndxOffset::unpack(body.data());
    return launch(state, packet.initiator, packet.vertices, packet.instances);
  }
  const auto packet = pm4::CpDrawIndxOffsetIndexed::unpack(body.data());
  launch(state, packet.initiator, packet.vertices, packet.instances,
         IndexBuffer{packet.indices, packet.index_limit}, packet.first_index);
}

void execute_indirect_draw(RingState& state, std::span<const uint32_t> body) {
  using pm4::IndirectKind;
  switch (body.size()) {
    case pm4::CpDrawIndirectMulti::kDwords:
      return draw_indirect(state, pm4::CpDrawIndirectMulti::unpack(body.data()),
                           IndirectKind::plain);
    case pm4::CpDrawIndirectMultiCounted::kDwords:
      return draw_indirect(state, pm4::CpDrawIndirectMultiCounted::unpack(body.data()),
                           IndirectKind::counted);
    case pm4::CpDrawIndirectMultiIndexed::kDwords:
      return draw_indirect(state, pm4::CpDrawIndirectMultiIndexed::unpack(body.data()),
                           IndirectKind::indexed);
    default:
      draw_indirect(state, pm4::CpDrawIndirectMultiCountedIndexed::unpack(body.data()),
                    IndirectKind::counted_indexed);
  }
}

}  // namespace scoria::sim::adreno
