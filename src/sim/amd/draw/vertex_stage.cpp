// Vertex waves: those of the legacy VS stage, and NGG ones, which also export their primitives. A
// batch of vertices is one wave, so an NGG workgroup never has more.
#include "sim/amd/draw/draw.h"
#include "sim/amd/stage.h"

namespace scoria::sim::amd {
namespace {

// An NGG wave's registers.
constexpr isa::Code kGroupInfo = isa::sgpr(2);
constexpr isa::Code kWaveInfo = isa::sgpr(3);
constexpr isa::Code kNggScratchOffset = isa::sgpr(5);
constexpr isa::Code kRingOffset = isa::sgpr(5);  // Where the hardware sets scratch up.
constexpr isa::Code kNggUserData = isa::sgpr(8);
constexpr isa::Code kNggVertexInputs = isa::vgpr(5);

// The attribute ring interleaves the parameters of so many vertices.
constexpr uint32_t kRingVertices = 32;
constexpr uint32_t kParameterBytes = 16;
constexpr uint32_t kRingOffsetUnit = 512;
constexpr uint64_t kLargestRing = 16 << 20;

float real(const Lanes& lanes, unsigned lane) { return std::bit_cast<float>(lanes[lane]); }

pm4::OutputPrimitive output_of(Topology topology) {
  switch (topology) {
    case Topology::points:
      return pm4::OutputPrimitive::points;
    case Topology::lines:
    case Topology::line_strip:
      return pm4::OutputPrimitive::lines;
    case Topology::rectangles:
      return pm4::OutputPrimitive::rectangles;
    default:
      return pm4::OutputPrimitive::triangles;
  }
}

// The primitives that an NGG shader exports have no kind of their own.
void check_ngg_outputs(const RingState& state, Topology topology) {
  const uint32_t type = state.registers.read(rules_of(state).ngg_primitive_type);
  if (pm4::VgtGsOutPrimType::from_word(type).type != output_of(topology)) {
    state.job.report(Check::reg, "VGT_GS_OUT_PRIM_TYPE is not the topology's kind of primitive");
  }
  if (state.registers.get<pm4::SpiShaderIdxFormat>().format != pm4::PositionFormat::one_component) {
    state.job.report(Check::reg, "SPI_SHADER_IDX_FORMAT has no room for the primitives");
  }
}

}  // namespace

VertexStage::VertexStage(const RingState& state, GraphicsUnit& unit, Topology topology)
    : job_(state.job),
      unit_(unit),
      rules_(rules_of(state)),
      stages_(state.registers.get<pm4::VgtShaderStagesEn>()),
      outputs_(state.registers.get<pm4::PaClVsOutCntl>()),
      point_size_(static_cast<float>(state.registers.get<pm4::PaSuPointSize>().height) / 8) {
  if (stages_.ls_en != 0 || stages_.hs_en || stages_.gs_en || stages_.vs_en != 0 ||
      stages_.es_en != (stages_.primgen_en ? pm4::EsStage::vertex : pm4::EsStage::off)) {
    job_.stop("register check: tessellation, geometry and mesh shaders are not simulated");
  }
  if (state.hardware.gpu.can.has_legacy_vertex_stage) {
    reject_mode(state, state.registers.get<pm4::VgtStrmoutConfig>().value != 0,
                "VGT_STRMOUT_CONFIG");
  } else if (!stages_.primgen_en) {
    job_.stop("register check: this GPU runs vertex shaders only as NGG");
  }
  stages_.primgen_en ? read_ngg_program(state, stages_.gs_w32_en)
                     : read_legacy_program(state, stages_.vs_w32_en);
  if (stages_.primgen_en) check_ngg_outputs(state, topology);
  read_indexing(state);
  read_outputs(state);
}

void VertexStage::read_legacy_program(const RingState& state, bool wave32) {
  require_registers(state, rules_.legacy_vertex_registers);
  const auto rsrc1 = state.registers.get<pm4::SpiShaderPgmRsrc1Vs>();
  const auto rsrc2 =
      rules_.read_resources(state.registers.read(pm4::SpiShaderPgmRsrc2Vs::kAddress));
  program_ = read_program(
      state, graphics_registers(pm4::SpiShaderPgmLoVs::kAddress, pm4::SpiShaderUserDataVs::kAddress,
                                wave32, rsrc1, rsrc2));
  vertex_inputs_ = rsrc1.vgpr_comp_cnt;
}

void VertexStage::read_ngg_program(const RingState& state, bool wave32) {
  require_registers(state, rules_.ngg_registers);
  const auto rsrc1 = state.registers.get<pm4::SpiShaderPgmRsrc1Gs>();
  const auto rsrc2 = state.registers.get<pm4::SpiShaderPgmRsrc2Gs>();
  StageRegisters stage = graphics_registers(
      pm4::SpiShaderPgmLoEs::kAddress, pm4::SpiShaderUserDataGs::kAddress, wave32, rsrc1, rsrc2);
  stage.lds_bytes = rsrc2.lds_size * pm4::kLdsGranuleBytes;
  program_ = read_program(state, stage);
  vertex_inputs_ = rsrc2.es_vgpr_comp_cnt;
  primitive_inputs_ = rsrc1.gs_vgpr_comp_cnt;
  ngg_address_ = {state.registers.find(rules_.ngg_address),
                  state.registers.find(rules_.ngg_address + 4)};
  is_allocated_ =
      rules_.allocates_for_shader != nullptr && rules_.allocates_for_shader(state.registers);
}

void VertexStage::read_indexing(const RingState& state) {
  const Registers& registers = state.registers;
  index_offset_ = registers.get<pm4::GeIndxOffset>().value;
  min_index_ = registers.get<pm4::GeMinVtxIndx>().value;
  max_index_ = registers.read(rules_.max_vertex_index);
  needs_primitive_id_ = registers.get<pm4::VgtPrimitiveidEn>().word() != 0;
  reject_mode(state, registers.get<pm4::VgtInstanceBaseId>().value != 0, "VGT_INSTANCE_BASE_ID");
  if (rules_.instance_step_rate == 0 || vertex_inputs_ == 0) return;
  instance_step_ = registers.read(rules_.instance_step_rate);
  if (instance_step_ == 0) job_.report(Check::reg, "VGT_INSTANCE_STEP_RATE_0 is zero");
}

void VertexStage::read_outputs(const RingState& state) {
  const unsigned positions = 1 + outputs_.vs_out_misc_vec_ena + outputs_.vs_out_ccdist0_vec_ena +
                             outputs_.vs_out_ccdist1_vec_ena;
  constexpr auto kWhole = pm4::PositionFormat::four_components;
  if (state.registers.get<pm4::SpiShaderPosFormat>().word() !=
      (pm4::SpiShaderPosFormat{kWhole, kWhole, kWhole, kWhole}.word() & low_mask(4 * positions))) {
    job_.report(Check::reg,
                "SPI_SHADER_POS_FORMAT does not have the {} vectors of PA_CL_VS_OUT_CNTL",
                positions);
  }
  const auto config = state.registers.get<pm4::SpiVsOutConfig>();
  reject_mode(state, config.prim_export_count != 0 && rules_.read_attribute_ring == nullptr,
              "SPI_VS_OUT_CONFIG.prim_export_count");
  vertex_parameters_ = config.no_pc_export ? 0 : config.vs_export_count + 1;
  parameters_ =
      at_most(state, vertex_parameters_ + config.prim_export_count, kMaxAttributes, "parameters");
  if (rules_.read_attribute_ring == nullptr || parameters_ == 0) return;

  // The end of the ring is what a buffer that is too small lacks.
  const AttributeRing ring = rules_.read_attribute_ring(state.registers);
  const uint64_t size = ring.bytes_per_engine * state.hardware.gpu.shader_engines;
  ring_bytes_ = program_.wave_size * parameters_ * kParameterBytes;
  ring_offset_ =
      at_most(state, low_word(size), kLargestRing, "bytes of attribute ring") - ring_bytes_;
  ring_address_ = ring.address + ring_offset_;
}

void VertexStage::configure(DrawState& draw) const {
  draw.batch_vertices = program_.wave_size;
  // A vertex that carries the id or the parameters of its primitive cannot be shared.
  draw.batch_primitives =
      needs_primitive_id_ || parameters_ != vertex_parameters_ ? 1 : program_.wave_size;
}

// The vertex, a user's value or the instance's step, the primitive in the legacy stage, and the
// instance.
void VertexStage::load_vertex_ids(const VertexBatch& batch, isa::Code first) {
  const LaneMask lanes = low_mask(batch.indices.size());
  Lanes& ids = unit_.wave.writable_vector(first, lanes);
  for_each_bit(lanes, [&](unsigned lane) {
    ids[lane] = std::max(std::min(batch.indices[lane] + index_offset_, max_index_), min_index_);
  });
  if (instance_step_ != 0) {
    unit_.wave.writable_vector(first + 1, lanes).fill(batch.instance / instance_step_);
  }
  if (vertex_inputs_ >= 2 && needs_primitive_id_ && !stages_.primgen_en) {
    unit_.wave.writable_vector(first + 2, lanes).fill(batch.primitives[0].id);
  }
  if (vertex_inputs_ == 3) unit_.wave.writable_vector(first + 3, lanes).fill(batch.instance);
}

void VertexStage::load_ngg_inputs(const VertexBatch& batch) {
  constexpr uint32_t kOneWave = 1U << 28;
  Wave& wave = unit_.wave;
  const uint64_t vertices = batch.indices.size();
  const uint64_t primitives = batch.primitives.size();
  for (unsigned half = 0; half < ngg_address_.size(); ++half) {
    if (const std::optional<uint32_t> value = ngg_address_[half])
      wave.set_scalar({isa::sgpr(half), 1}, *value);
  }
  wave.set_scalar({kGroupInfo, 1}, vertices << 12 | primitives << 22);
  wave.set_scalar({kWaveInfo, 1}, vertices | primitives << 8 | kOneWave);
  if (is_allocated_) unit_.port.allocation = {low_word(vertices), low_word(primitives)};
  if (program_.gpu->can.has_attribute_ring) give_ring_space();
  for (unsigned lane = 0; lane < primitives; ++lane) {
    const auto& [corners, id] = batch.primitives[lane];
    const uint32_t packed =
        pm4::PrimitiveExport{.vertex0 = corners[0], .vertex1 = corners[1], .vertex2 = corners[2]}
            .word();
    const uint32_t inputs[] = {stages_.primgen_passthru_en ? packed : corners[0] | corners[1] << 16,
                               corners[2], id, 0};
    for (unsigned index = 0; index <= primitive_inputs_; ++index) {
      wave.writable_vector(isa::vgpr(index), lane_bit(lane))[lane] = inputs[index];
    }
  }
}

// What an earlier wave left there must not pass for this one's.
void VertexStage::give_ring_space() {
  unit_.wave.set_scalar({kRingOffset, 1}, ring_offset_ / kRingOffsetUnit);
  if (ring_bytes_ == 0) return;
  const std::vector<uint32_t> poison(ring_bytes_ / 4, kPoison);
  job_.write(Cache::scratch, ring_address_, poison.data(), ring_bytes_);
}

void VertexStage::shade(VertexBatch& batch) {
  Wave& wave = unit_.wave;
  const bool ngg = stages_.primgen_en;
  WaveRunner runner(program_, job_, unit_.code);
  runner.launch(unit_.workgroup, {&wave, 1});
  wave.origin = {job_.options(), batch};
  unit_.port.reset(ngg ? GraphicsPort::Stage::ngg : GraphicsPort::Stage::vertex);
  wave.graphics = &unit_.port;
  wave.set_exec(low_mask(batch.indices.size()));
  const isa::Code next = runner.load_user_data(wave, ngg ? kNggUserData : 0);
  runner.load_scratch_offset(wave, ngg ? kNggScratchOffset : next);
  load_vertex_ids(batch, ngg ? kNggVertexInputs : isa::vgpr(0));
  if (ngg) load_ngg_inputs(batch);
  runner.run_to_end(wave);

  if (!unit_.port.done) job_.stop("opcode check: the wave ends without its last position export");
  if (ngg) take_primitives(batch);
  take_vertices(batch);
  program_.gpu->can.has_attribute_ring ? take_stored_parameters(batch)
                                       : take_exported_parameters(batch);
}

void VertexStage::take_primitives(VertexBatch& batch) const {
  const GraphicsPort& port = unit_.port;
  const GraphicsPort::Export& exported = port.exports[isa::kExportPrimitive];
  const GraphicsPort::Allocation counts = port.allocation.value_or(GraphicsPort::Allocation{});
  if (counts.vertices > batch.vertices.size() || counts.primitives > batch.primitives.size() ||
      !port.has(isa::kExportPrimitive) || exported.lanes != low_mask(counts.primitives)) {
    job_.stop("opcode check: the wave does not export the primitives that it allocates");
  }
  batch.vertices.resize(counts.vertices);
  size_t kept = 0;
  for (unsigned lane = 0; lane < counts.primitives; ++lane) {
    const auto given = pm4::PrimitiveExport::from_word(exported.values[0][lane]);
    if (given.is_null) continue;
    batch.primitives[kept++] = {{given.vertex0, given.vertex1, given.vertex2},
                                batch.primitives[lane].id};
  }
  batch.primitives.resize(kept);
}

const GraphicsPort::Export& VertexStage::position(unsigned index, LaneMask lanes) const {
  const unsigned target = isa::kExportPosition + index;
  if (!unit_.port.has(target) || (lanes & ~unit_.port.exports[target].lanes) != 0) {
    job_.stop("opcode check: PA_CL_VS_OUT_CNTL needs pos{} of every vertex, and the wave lacks it",
              index);
  }
  return unit_.port.exports[target];
}

void VertexStage::take_vertices(VertexBatch& batch) const {
  const LaneMask lanes = low_mask(batch.vertices.size());
  unsigned next = 0;
  const auto take = [&](bool enabled) {
    return enabled ? &position(next++, lanes).values : nullptr;
  };
  const auto* place = take(true);
  const auto* misc = take(outputs_.vs_out_misc_vec_ena);
  const std::array distances = {take(outputs_.vs_out_ccdist0_vec_ena),
                                take(outputs_.vs_out_ccdist1_vec_ena)};
  for_each_bit(lanes, [&](unsigned lane) {
    Vertex& vertex = batch.vertices[lane];
    for (unsigned i = 0; i < 4; ++i) vertex.position[i] = real((*place)[i], lane);
    for (unsigned i = 0; i < kMaxDistances; ++i) {
      if (distances[i / 4] != nullptr) vertex.distances[i] = real((*distances[i / 4])[i % 4], lane);
    }
    vertex.point_size = misc && outputs_.use_vtx_point_size ? real((*misc)[0], lane) : point_size_;
    if (misc && outputs_.use_vtx_render_target_indx)
      vertex.layer = (*misc)[2][lane] & low_mask(rules_.layer_bits);
    if (misc && outputs_.use_vtx_viewport_indx)
      vertex.viewport = ((*misc)[2][lane] >> 16) % kMaxViewports;
    vertex.varyings.fill(kPoison);
  });
}

void VertexStage::take_exported_parameters(VertexBatch& batch) const {
  const uint64_t parameters = unit_.port.exported >> isa::kExportParameter;
  if (parameters >> parameters_ != 0) {
    job_.report(Check::count, "it exports a parameter beyond the {} of SPI_VS_OUT_CONFIG",
                parameters_);
  }
  for_each_bit(parameters, [&](unsigned parameter) {
    const auto& values = unit_.port.exports[isa::kExportParameter + parameter].values;
    for (unsigned lane = 0; lane < batch.vertices.size(); ++lane) {
      for (unsigned i = 0; i < 4; ++i)
        batch.vertices[lane].varyings[4 * parameter + i] = values[i][lane];
    }
  });
}

void VertexStage::take_stored_parameters(VertexBatch& batch) const {
  for (uint32_t lane = 0; lane < batch.vertices.size(); ++lane) {
    for (uint32_t parameter = 0; parameter < parameters_; ++parameter) {
      const uint32_t owner = parameter < vertex_parameters_ ? lane : 0;
      const uint64_t row = owner / kRingVertices * parameters_ + parameter;
      job_.read(Cache::scratch,
                ring_address_ + (row * kRingVertices + owner % kRingVertices) * kParameterBytes,
                &batch.vertices[lane].varyings[size_t{4} * parameter], kParameterBytes);
    }
  }
}

}  // namespace scoria::sim::amd
