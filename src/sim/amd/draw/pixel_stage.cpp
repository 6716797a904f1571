// Pixel waves: their inputs and attributes. A wave holds quads of several
// primitives, and starts with only its covered pixels active.
#include "sim/amd/draw/draw.h"
#include "sim/amd/stage.h"

namespace scoria::sim::amd {
namespace {

// The bits of PixelInputs.
enum Input : uint8_t {
  persp_sample,
  persp_center,
  persp_centroid,
  pull_model,
  linear_sample,
  linear_center,
  linear_centroid,
  line_stipple,
  pos_x,
  pos_y,
  pos_z,
  pos_w,
  front_face,
  ancillary,
  sample_coverage,
  pos_fixed_point,
};

constexpr unsigned vgprs_of(unsigned input) {
  return input == pull_model ? 3 : input < line_stipple ? 2 : 1;
}

uint32_t bits_of(double value) { return std::bit_cast<uint32_t>(static_cast<float>(value)); }

uint32_t difference(uint32_t to, uint32_t from, bool halves) {
  if (!halves) return bits_of(std::bit_cast<float>(to) - std::bit_cast<float>(from));
  return float_to_half(half_to_float(to) - half_to_float(from)) |
         float_to_half(half_to_float(to >> 16) - half_to_float(from >> 16)) << 16;
}

// On a point the barycentrics are its coordinates.
std::array<uint32_t, 3> sprite_parameters(pm4::SpriteCoordinate coordinate) {
  using enum pm4::SpriteCoordinate;
  return {coordinate == s ? kFloatOne : 0, coordinate == t ? kFloatOne : 0,
          coordinate == one ? kFloatOne : 0};
}

}  // namespace

PixelStage::PixelStage(const RingState& state, GraphicsUnit& unit, DrawState& draw)
    : job_(state.job),
      unit_(unit),
      draw_(draw),
      control_(state.registers.get<pm4::DbShaderControl>()) {
  const auto& targets = draw.color.targets;
  const bool has_color = std::any_of(targets.begin(), targets.end(), [](const ColorTarget& target) {
    return target.surface != nullptr;
  });
  const bool decides =
      control_.kill_enable || control_.z_export_enable || control_.mask_export_enable ||
      control_.stencil_test_val_export_enable ||
      (draw.color.alpha_to_coverage && state.registers.get<pm4::SpiShaderColFormat>().value != 0);
  // The hardware starts no wave whose results nothing would use.
  draw.shader.enabled = !draw.raster.discard && !draw.color.resolve &&
                        (has_color || decides || control_.exec_on_noop);
  if (!draw.shader.enabled) return;

  read_program(state);
  read_inputs(state);
  exports_.emplace(state, draw);
  // With several samples, an early test would show in the shader's coverage.
  const bool may_test_early =
      control_.z_order != pm4::DepthOrder::late && !decides && draw.raster.samples == 1;
  draw.shader.early_tests = control_.depth_before_shader || may_test_early;
  draw.shader.writes_depth = control_.z_export_enable;
  draw.shader.writes_stencil = control_.stencil_test_val_export_enable;
  if (state.registers.get<pm4::PaScModeCntl1>().ps_iter_sample) {
    draw.shader.shaded_samples = 1U << state.registers.get<pm4::DbEqaa>().ps_iter_samples;
  }
  draw.wave_quads = program_.wave_size / kQuadLanes;
}

void PixelStage::read_program(const RingState& state) {
  const Registers& registers = state.registers;
  const auto rsrc1 = registers.get<pm4::SpiShaderPgmRsrc1Ps>();
  reject_mode(state, rsrc1.load_provoking_vtx, "load_provoking_vtx");
  const Rules& rules = rules_of(state);
  require_registers(state, rules.pixel_registers);
  const auto rsrc2 = rules.read_resources(registers.read(pm4::SpiShaderPgmRsrc2Ps::kAddress));
  StageRegisters stage =
      graphics_registers(pm4::SpiShaderPgmLoPs::kAddress, pm4::SpiShaderUserDataPs::kAddress,
                         registers.get<pm4::SpiPsInControl>().ps_w32_en, rsrc1, rsrc2);
  stage.lds_bytes = rsrc2.extra_lds_size * rules.pixel_lds_granule;
  program_ = amd::read_program(state, stage);
}

void PixelStage::read_inputs(const RingState& state) {
  const Registers& registers = state.registers;
  placed_inputs_ = registers.get<pm4::SpiPsInputAddr>().word();
  filled_inputs_ = registers.get<pm4::SpiPsInputEna>().word();
  if ((filled_inputs_ & low_mask(line_stipple + 1)) == 0 ||
      (filled_inputs_ & ~placed_inputs_) != 0) {
    job_.report(Check::reg,
                "SPI_PS_INPUT_ENA needs barycentrics, and only inputs of SPI_PS_INPUT_ADDR");
  }
  barycentrics_ = registers.get<pm4::SpiBarycCntl>();
  interpolation_ = registers.get<pm4::SpiInterpControl0>();
  const uint32_t count =
      at_most(state, registers.get<pm4::SpiPsInControl>().num_interp, kMaxAttributes, "attributes");
  for (uint32_t index = 0; index < count; ++index)
    inputs_.push_back(registers.get<pm4::SpiPsInputCntl>(index));
}

Attribute PixelStage::attribute_of(const Primitive& primitive,
                                   const pm4::SpiPsInputCntl& input) const {
  if (input.pt_sprite_tex && interpolation_.pnt_sprite_ena && primitive.is_point) {
    return {sprite_parameters(interpolation_.sprite_x), sprite_parameters(interpolation_.sprite_y),
            sprite_parameters(interpolation_.sprite_z), sprite_parameters(interpolation_.sprite_w)};
  }
  Attribute attribute;
  for (unsigned channel = 0; channel < attribute.size(); ++channel) {
    const auto at = [&](unsigned vertex) {
      return primitive.vertices[vertex]->varyings[4 * input.parameter + channel];
    };
    if (input.use_default && input.flat_shade) {
      attribute[channel] = {at(1), at(2), at(0)};
    } else if (input.use_default) {
      attribute[channel] = {0, 0,
                            (input.default_val & (channel == 3 ? 1 : 2)) != 0 ? kFloatOne : 0};
    } else if (input.flat_shade && interpolation_.flat_shade_ena) {
      attribute[channel] = {0, 0, at(primitive.provoking)};
    } else {
      attribute[channel] = {difference(at(1), at(0), input.fp16_interp_mode),
                            difference(at(2), at(0), input.fp16_interp_mode), at(0)};
    }
  }
  return attribute;
}

// The primitive mask has a bit for each quad after the first that starts another primitive.
void PixelStage::load_attributes(std::span<const Quad> quads) {
  constexpr unsigned kSecondQuadBit = 16;
  GraphicsPort& port = unit_.port;
  port.attribute_count = inputs_.size();
  port.primitive_mask = 0;
  attributes_.resize(port.attributes.size() * inputs_.size());
  Attribute* current = attributes_.data();
  for (unsigned index = 0; index < port.attributes.size(); ++index) {
    if (index < quads.size() &&
        (index == 0 || quads[index].primitive != quads[index - 1].primitive)) {
      if (index != 0) port.primitive_mask |= 1U << (kSecondQuadBit + index - 1);
      current = attributes_.data() + index * inputs_.size();
      for (size_t i = 0; i < inputs_.size(); ++i)
        current[i] = attribute_of(*quads[index].primitive, inputs_[i]);
    }
    port.attributes[index] = current;
  }
}

// Inlined, its result stays in registers.
[[gnu::always_inline]] inline std::array<uint32_t, 3> PixelStage::input_of(unsigned input,
                                                                           const Quad& quad,
                                                                           unsigned pixel) const {
  using Where = pm4::PositionPlace;
  const Primitive& primitive = *quad.primitive;
  const auto place = [&](Where where) {
    if (where == Where::centroid) return quad.centroid(pixel, draw_.raster);
    if (where == Where::center || draw_.shader.shaded_samples == 1) return quad.center(pixel);
    return quad.at(pixel, draw_.raster.sample_positions[quad.sample]);
  };
  if (input < line_stipple && input != pull_model) {
    constexpr Where kPlaces[] = {Where::sample, Where::center, Where::centroid};
    const Point at = place(kPlaces[input % linear_sample]);
    const Barycentrics weights =
        input < linear_sample ? primitive.perspective(at) : primitive.linear(at);
    return {bits_of(weights.i), bits_of(weights.j)};
  }
  const Point at = place(input == pull_model ? Where::center : barycentrics_.pos_float_location);
  switch (input) {
    case pull_model:
      return {bits_of(primitive.value(primitive.i_over_w, at)),
              bits_of(primitive.value(primitive.j_over_w, at)),
              bits_of(primitive.reciprocal_w(at))};
    case pos_x:
      return {bits_of(at.x)};
    case pos_y:
      return {bits_of(at.y)};
    case pos_z:
      return {bits_of(primitive.depth(at))};
    case pos_w:
      return {bits_of(1 / primitive.value(primitive.inverse_w, at))};
    case front_face:
      return {barycentrics_.front_face_all_bits ? uint32_t{primitive.front}
                                                : bits_of(primitive.front ? 1 : -1)};
    case ancillary:
      return {quad.sample << 8 | primitive.layer << 16};
    case sample_coverage:
      return {quad.coverage[pixel]};
    case pos_fixed_point:
      return {(quad.x + pixel % 2) | (quad.y + pixel / 2) << 16};
    default:
      return {};
  }
}

void PixelStage::load_vector_inputs(std::span<const Quad> quads) {
  const unsigned lanes = quads.size() * kQuadLanes;
  isa::Code next = isa::vgpr(0);
  for_each_bit(placed_inputs_, [&](unsigned input) {
    if (filled_inputs_ >> input & 1) {
      std::array<Lanes*, 3> registers = {};
      for (unsigned i = 0; i < vgprs_of(input); ++i)
        registers[i] = &unit_.wave.writable_vector(next + i, low_mask(lanes));
      for (unsigned lane = 0; lane < lanes; ++lane) {
        const auto [first, second, third] =
            input_of(input, quads[lane / kQuadLanes], lane % kQuadLanes);
        (*registers[0])[lane] = first;
        if (registers[1]) (*registers[1])[lane] = second;
        if (registers[2]) (*registers[2])[lane] = third;
      }
    }
    next += vgprs_of(input);
  });
}

void PixelStage::shade(std::span<Quad> quads) {
  Wave& wave = unit_.wave;
  GraphicsPort& port = unit_.port;
  WaveRunner runner(program_, job_, unit_.code);
  runner.launch(unit_.workgroup, {&wave, 1});
  wave.origin = {job_.options(), quads};
  port.reset(GraphicsPort::Stage::pixel);
  wave.graphics = &port;
  LaneMask covered = 0;
  for (unsigned lane = 0; lane < quads.size() * kQuadLanes; ++lane) {
    if (quads[lane / kQuadLanes].coverage[lane % kQuadLanes] != 0) covered |= lane_bit(lane);
  }
  wave.set_exec(covered);
  wave.helpers.reset(whole_quads(covered) & ~covered);
  load_attributes(quads);
  load_vector_inputs(quads);
  const isa::Code next = runner.load_user_data(wave, 0);
  wave.set_scalar({next, 1}, port.primitive_mask);
  runner.load_scratch_offset(wave, next + 1);
  runner.run_to_end(wave);
  exports_->take(port, covered, quads);
}

}  // namespace scoria::sim::amd
