#include "sim/adreno/graphics/vertices.h"

#include "sim/adreno/formats.h"
#include "sim/adreno/stages.h"

namespace scoria::sim::adreno {
namespace {

struct VertexRegisters {
  using Control = pm4::SpVsCtrlReg0;
  using Config = pm4::SpVsConfig;
  using Constants = pm4::HlsqVsCntl;
  using Length = pm4::SpVsInstrlen;
  using FirstOffset = pm4::SpVsObjFirstExecOffset;
  using Start = pm4::SpVsObjStart;
  using PrivateItem = pm4::SpVsPvtMemParam;
  using PrivateAddress = pm4::SpVsPvtMemAddr;
  using PrivateSize = pm4::SpVsPvtMemSize;
  using StackOffset = pm4::SpVsPvtMemHwStackOffset;
  using BorderColors = pm4::SpTpBorderColorBaseAddr;
};

Format scaled(Format format) {
  for (Channel& channel : format.channels) {
    if (channel.numeric == Numeric::uint) channel.numeric = Numeric::uscaled;
    if (channel.numeric == Numeric::sint) channel.numeric = Numeric::sscaled;
  }
  return format;
}

}  // namespace

VertexStage::VertexStage(const RingState& state, GraphicsUnit& unit)
    : state_(state),
      stage_(decode_stage<VertexRegisters>(state, Stage::Kind::vertex)),
      runner_(state.hardware.gpu, stage_, 1, state.job, unit.vertex_programs),
      wave_(unit.wave),
      first_vertex_(state.registers.get<pm4::VfdIndexOffset>().value),
      first_instance_(state.registers.get<pm4::VfdInstanceStartOffset>().value) {
  const uint32_t count = state.registers.get<pm4::VfdControl0>().attributes;
  for (uint32_t index = 0; index < std::min(count, pm4::VfdDestCntl::kCount); ++index)
    decode_attribute(index);
  decode_locations();
}

void VertexStage::decode_attribute(uint32_t index) {
  const RegisterFile& registers = state_.registers;
  Attribute attribute = {.destination = registers.get<pm4::VfdDestCntl>(index)};
  if (attribute.destination.mask == 0) return;
  const auto decode = registers.get<pm4::VfdDecodeInstr>(index);
  attribute.format = texel_format(decode.format, decode.swap);
  if (!attribute.format.valid() || attribute.format.codec != Codec::plain)
    return state_.job.report(Check::reg, "attribute {} has a format that cannot be fetched", index);
  if (decode.to_float) attribute.format = scaled(attribute.format);
  attribute.buffer = uint64_t{registers.get<pm4::VfdFetchBaseHi>(decode.buffer).value} << 32 |
                     registers.get<pm4::VfdFetchBaseLo>(decode.buffer).value;
  attribute.buffer_bytes = registers.get<pm4::VfdFetchSize>(decode.buffer).value;
  attribute.stride = registers.get<pm4::VfdFetchStride>(decode.buffer).stride;
  attribute.offset = decode.offset;
  if (decode.instanced)
    attribute.instance_step = registers.get<pm4::VfdDecodeStepRate>(index).value;
  attributes_.push_back(attribute);
}

void VertexStage::decode_locations() {
  const RegisterFile& registers = state_.registers;
  registers_by_location_.fill(isa::kNoRegister);
  const uint32_t stride = registers.get<pm4::VpcVsPack>().stride;
  if (stride != registers.get<pm4::PcVsOutCntl>().stride)
    state_.job.report(Check::reg, "VPC_VS_PACK and PC_VS_OUT_CNTL give different strides");
  const uint32_t count = registers.get<pm4::SpVsPrimitiveCntl>().outputs;
  if (count == 0 || count > 2 * pm4::SpVsOut::kCount)
    return state_.job.report(Check::reg, "a vertex has {} outputs, and needs 1 to 32", count);
  for (uint32_t index = 0; index < count; ++index) {
    const auto pair = registers.get<pm4::SpVsOut>(index / 2);
    const uint32_t first = index % 2 == 0 ? pair.even_register : pair.odd_register;
    const auto location =
        static_cast<uint8_t>(registers.get<pm4::SpVsVpcDst>(index / 4).word() >> index % 4 * 8);
    for_each_bit(index % 2 == 0 ? pair.even_mask : pair.odd_mask, [&](unsigned component) {
      if (location + component < stride) {
        registers_by_location_[location + component] = first + component;
      } else {
        state_.job.report(Check::reg, "output {} lies beyond the vertex's stride of {}", index,
                          stride);
      }
    });
  }
}

// An attribute that is not wholly inside its buffer is read from zeros.
void VertexStage::fetch(const Attribute& attribute, const VertexBatch& batch) {
  const Runner::Where where(runner_, &wave_.origin);
  std::array<Texel, kMaxFibers> values;
  for (size_t fiber = 0; fiber < batch.indices.size(); ++fiber) {
    uint32_t element = first_vertex_ + batch.indices[fiber];
    if (const auto step = attribute.instance_step)
      element = first_instance_ + (*step != 0 ? batch.instance / *step : 0);
    const uint64_t offset = uint64_t{element} * attribute.stride + attribute.offset;
    std::array<std::byte, kMaxBlockBytes> bytes = {};
    if (offset + attribute.format.bytes <= attribute.buffer_bytes)
      state_.job.read(Cache::l2, attribute.buffer + offset, bytes.data(), attribute.format.bytes);
    values[fiber] = decode(attribute.format, bytes.data());
  }
  for_each_bit(attribute.destination.mask, [&](unsigned component) {
    runner_.preload(wave_, {attribute.destination.first_register + component}, false,
                    [&](unsigned fiber) { return values[fiber][component]; });
  });
}

void VertexStage::load_ids(const VertexBatch& batch, View view) {
  const auto ids = state_.registers.get<pm4::VfdControl1>();
  const auto adds = state_.registers.get<pm4::VfdAddOffset>();
  const auto load = [&](unsigned number, auto value_of) {
    if (number != isa::kNoRegister) runner_.preload(wave_, {number}, false, value_of);
  };
  load(ids.vertex_id,
       [&](unsigned fiber) { return batch.indices[fiber] + (adds.vertex ? first_vertex_ : 0); });
  load(ids.instance_id,
       [&](unsigned) { return batch.instance + (adds.instance ? first_instance_ : 0); });
  load(ids.view_id, [&](unsigned) { return view.id; });
}

void VertexStage::collect(uint32_t location, VertexBatch& batch, auto store) {
  const Register reg = {registers_by_location_[std::min(location, pm4::kNoLocation)]};
  const bool exists = runner_.check_output(wave_, reg);
  for (unsigned fiber = 0; fiber < batch.vertices.size(); ++fiber)
    store(batch.vertices[fiber], exists ? wave_.peek(reg, fiber) : kPoison);
}

void VertexStage::collect_position(VertexBatch& batch, View view) {
  const RegisterFile& registers = state_.registers;
  const auto pack = registers.get<pm4::VpcVsPack>();
  for (uint32_t axis = 0; axis < 4; ++axis) {
    collect(pack.position + 4 * view.position + axis, batch, [&](Vertex& vertex, uint32_t bits) {
      vertex.position[axis] = std::bit_cast<float>(bits);
    });
  }
  if (registers.get<pm4::PcVsOutCntl>().point_size) {
    collect(pack.point_size, batch,
            [](Vertex& vertex, uint32_t bits) { vertex.point_size = std::bit_cast<float>(bits); });
  }
  const auto clip = state_.mirrored<pm4::VpcVsClipCntl, pm4::VpcVsClipCntlV2>();
  for_each_bit(clip.distances, [&](unsigned index) {
    collect((index < 4 ? clip.low : clip.high) + index % 4, batch,
            [&](Vertex& vertex, uint32_t bits) {
              vertex.distances[index] = std::bit_cast<float>(bits);
            });
  });
}

// A layer beyond the last one is the first.
void VertexStage::collect_layer_and_viewport(VertexBatch& batch, View view) {
  const RegisterFile& registers = state_.registers;
  const auto writes = registers.get<pm4::GrasVsLayerCntl>();
  const auto locations = state_.mirrored<pm4::VpcVsLayerCntl, pm4::VpcVsLayerCntlV2>();
  if (writes.writes_layer)
    collect(locations.layer, batch, [](Vertex& vertex, uint32_t layer) { vertex.layer = layer; });
  if (writes.writes_viewport)
    collect(locations.viewport, batch,
            [](Vertex& vertex, uint32_t index) { vertex.viewport = index; });
  const auto control = registers.get<pm4::GrasSuCntl>();
  for (Vertex& vertex : batch.vertices) {
    if (control.layer_by_view) vertex.layer += view.id;
    if (control.viewport_by_view) vertex.viewport += view.id;
    vertex.viewport %= kMaxViewports;
    if (vertex.layer != 0 && vertex.layer > registers.get<pm4::GrasMaxLayerIndex>().layer)
      vertex.layer = 0;
  }
}

void VertexStage::shade(VertexBatch& batch, View view) {
  runner_.reset(wave_, 0, first_fibers(batch.indices.size()), {state_.job.options(), batch});
  for (const Attribute& attribute : attributes_) fetch(attribute, batch);
  load_ids(batch, view);
  runner_.run_to_end(wave_);
  if (state_.registers.get<pm4::PcRasterCntl>().discard) return;
  collect_position(batch, view);
  collect_layer_and_viewport(batch, view);
  const uint32_t varyings = std::min(state_.if_set<pm4::VpcCntl0>().varyings, kMaxVaryings);
  for (uint32_t location = 0; location < varyings; ++location)
    collect(location, batch,
            [&](Vertex& vertex, uint32_t bits) { vertex.varyings[location] = bits; });
}

}  // namespace scoria::sim::adreno
