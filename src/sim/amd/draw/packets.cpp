// The draw packets, and the state that CLEAR_STATE loads.
#include "amd/hw/pm4/decode.h"
#include "sim/amd/draw/draw.h"
#include "sim/amd/stage.h"
#include "util/float_environment.h"

namespace scoria::sim::amd {
namespace {

class Stages final : public Shaders {
 public:
  Stages(const RingState& state, GraphicsUnit& unit, Topology topology, DrawState& draw)
      : vertices_(state, unit, topology), pixels_(state, unit, draw) {
    vertices_.configure(draw);
  }

  void shade_vertices(VertexBatch& batch) override { vertices_.shade(batch); }
  void shade_fragments(std::span<Quad> quads) override { pixels_.shade(quads); }

 private:
  VertexStage vertices_;
  PixelStage pixels_;
};

Topology read_topology(const RingState& state) {
  const pm4::Topology topology = state.registers.get<pm4::VgtPrimitiveType>().topology;
  switch (topology) {
    case pm4::Topology::point_list:
      return Topology::points;
    case pm4::Topology::line_list:
      return Topology::lines;
    case pm4::Topology::line_strip:
      return Topology::line_strip;
    case pm4::Topology::triangle_list:
      return Topology::triangles;
    case pm4::Topology::triangle_fan:
      return Topology::triangle_fan;
    case pm4::Topology::triangle_strip:
      return Topology::triangle_strip;
    case pm4::Topology::rectangle_list:
      return Topology::rectangles;
    default:
      state.job.stop("register check: the topology {} is not simulated",
                     static_cast<int>(topology));
  }
}

void check_draw_state(RingState& state, const RasterState& raster) {
  const Rules& rules = rules_of(state);
  require_registers(state, rules.draw_registers);
  if (rules.loses_scissors && state.changed_context && !state.changed_scissor && !raster.discard) {
    state.job.report(Check::reg,
                     "this GPU loses its scissors when context registers change between draws, and "
                     "PA_SC_VPORT_SCISSOR was not set again");
  }
  state.changed_context = state.changed_scissor = false;
}

void run_draw(RingState& state, DrawCall call) {
  if (call.count == 0 || call.instances == 0) return;
  const DefaultFloatEnvironment environment;
  RingHardware& hardware = state.hardware;
  if (!hardware.graphics_unit) hardware.graphics_unit = std::make_shared<GraphicsUnit>();
  hardware.graphics_unit->code.begin_launch();

  call.topology = read_topology(state);
  Targets targets;
  DrawState pipeline = {.raster = read_raster_state(state)};
  check_draw_state(state, pipeline.raster);
  if (!pipeline.raster.discard) {
    pipeline.depth_stencil = read_depth_block(state, targets);
    pipeline.color = read_color_block(state, targets);
  }
  if (pipeline.color.resolve) {
    // The colour block takes all samples of a covered pixel, however many the rasteriser has.
    pipeline.raster.samples = targets.colors[0].samples;
    pipeline.raster.sample_positions.fill({});
    pipeline.raster.sample_mask = UINT32_MAX;
  }
  Stages stages(state, *hardware.graphics_unit, call.topology, pipeline);
  const uint64_t passed = draw(state.job, pipeline, call, stages);
  const auto counting = state.registers.get<pm4::DbCountControl>();
  if (counting.zpass_enable != 0 && !counting.zpass_increment_disable)
    hardware.samples_passed += passed;
}

void check_source(const RingState& state, pm4::DrawInitiator initiator, bool indexed) {
  if ((initiator.source == pm4::IndexSource::buffer) != indexed) {
    state.job.report(Check::packet, "its initiator names the wrong source of indices");
  }
}

template <typename T>
T set_by(const RingState& state, const std::optional<T>& value, std::string_view packet) {
  if (!value) state.job.report(Check::packet, "no {} came before it", packet);
  return value.value_or(0);
}

// `first` counts indices from `address`, of which there are `limit`.
void use_indices(const RingState& state, uint64_t address, uint32_t first, uint32_t limit,
                 DrawCall& call) {
  const pm4::IndexType type = state.registers.get<pm4::VgtIndexType>().type;
  call.index_bytes = type == pm4::IndexType::uint32 ? 4 : type == pm4::IndexType::uint16 ? 2 : 1;
  state.check_alignment(address, call.index_bytes);
  call.index_address = address + uint64_t{first} * call.index_bytes;
  call.index_limit = limit - std::min(first, limit);
  if (state.registers.get<pm4::GeMultiPrimIbResetEn>().reset_en) {
    call.restart = state.registers.get<pm4::VgtMultiPrimIbResetIndx>().value;
  }
}

void set_user_data(RingState& state, uint32_t offset, uint32_t value) {
  if (offset != 0) set_registers(state, pm4::kShSpace, offset, {&value, 1});
}

}  // namespace

void execute(RingState& state, const pm4::DrawIndexAuto& packet) {
  check_source(state, packet.initiator, false);
  run_draw(state,
           {.count = packet.count, .instances = set_by(state, state.instances, "NUM_INSTANCES")});
}

void execute(RingState& state, const pm4::DrawIndex2& packet) {
  check_source(state, packet.initiator, true);
  DrawCall call = {.count = packet.count,
                   .instances = set_by(state, state.instances, "NUM_INSTANCES")};
  use_indices(state, packet.address, 0, packet.max_indices, call);
  run_draw(state, call);
}

void execute(RingState& state, const pm4::DrawIndirect& packet, bool indexed) {
  execute(state,
          pm4::DrawIndirectMulti{.offset = packet.offset,
                                 .vertex_register = packet.vertex_register,
                                 .instance_register = packet.instance_register,
                                 .count = 1,
                                 .initiator = packet.initiator},
          indexed);
}

void execute(RingState& state, const pm4::DrawIndirectMulti& packet, bool indexed) {
  check_source(state, packet.initiator, indexed);
  uint64_t address = set_by(state, state.draw_base, "SET_BASE") + packet.offset;
  state.check_alignment(address, 4);
  uint32_t count = packet.count;
  if (packet.count_indirect) {
    count = std::min(count, state.job.load<uint32_t>(Cache::l2, packet.count_address));
  }
  for (uint32_t index = 0; index < count; ++index, address += packet.stride) {
    state.job.spend(1);
    // The count, the instances, with indices the first one, the vertex offset, the first instance.
    std::array<uint32_t, 5> arguments = {};
    state.job.read(Cache::l2, address, arguments.data(), sizeof arguments - (indexed ? 0 : 4));
    set_user_data(state, packet.vertex_register, arguments[2 + indexed]);
    set_user_data(state, packet.instance_register, arguments[3 + indexed]);
    if (packet.draw_index_enable) set_user_data(state, packet.draw_register, index);
    state.instances = arguments[1];
    DrawCall call = {.count = arguments[0], .instances = arguments[1]};
    if (indexed) {
      use_indices(state, set_by(state, state.index_base, "INDEX_BASE"), arguments[2],
                  set_by(state, state.index_limit, "INDEX_BUFFER_SIZE"), call);
    }
    run_draw(state, call);
  }
}

// Of the registers that a draw reads, all but these become zero.
void execute(RingState& state, const pm4::ClearState& /*packet*/) {
  Registers& registers = state.registers;
  const Rules::Addresses kept = rules_of(state).kept_by_clear_state;
  for (const hw::Layout& layout : pm4::register_table(state.generation()).layouts) {
    if (!pm4::kContextSpace.contains(layout.number)) continue;
    if (std::find(kept.begin(), kept.end(), layout.number) != kept.end()) continue;
    for (uint32_t index = 0; index < layout.count; ++index)
      registers.write(layout.number + 4 * index, 0);
  }
  const auto set = [&]<typename Register>(const Register& value) {
    const uint32_t step = Register::kStep == 1 ? 4 : Register::kStep;
    for (uint32_t index = 0; index < Register::kCount; ++index) {
      registers.write(Register::kAddress + step * index, value.word());
    }
  };
  constexpr uint32_t kScreenSize = 16384;
  set(pm4::PaScScreenScissorBr{kScreenSize, kScreenSize});
  set(pm4::PaScWindowScissorBr{kScreenSize, kScreenSize});
  set(pm4::PaScGenericScissorBr{kScreenSize, kScreenSize});
  set(pm4::PaScVportScissorBr{kScreenSize, kScreenSize});
  set(pm4::PaScVportZmax{kFloatOne});
  set(pm4::PaScCliprectRule{UINT16_MAX});
  set(pm4::PaScAaMask{UINT16_MAX, UINT16_MAX});
  set(pm4::CbTargetMask{UINT32_MAX});
  set(pm4::CbShaderMask{UINT32_MAX});
  set(pm4::DbStencilrefmask{.op_value = 1});
  set(pm4::SpiPsInControl{.num_interp = 2});
  set(pm4::PaClClipCntl{.clip_disable = true, .dx_clip_space_def = true});
  set(pm4::PaSuScModeCntl{.face = true});
  set(pm4::PaSuVtxCntl{.pix_center = true, .round_mode = 2});
}

}  // namespace scoria::sim::amd
