#include "sim/adreno/graphics/fragments.h"

#include "sim/adreno/formats.h"
#include "sim/adreno/stages.h"

namespace scoria::sim::adreno {
namespace {

using isa::kNoRegister;

constexpr unsigned kModesPerRegister = 16;
constexpr float kCoordinateSteps = 16;

struct FragmentRegisters {
  using Control = pm4::SpFsCtrlReg0;
  using Config = pm4::SpFsConfig;
  using Constants = pm4::HlsqFsCntl;
  using Length = pm4::SpFsInstrlen;
  using FirstOffset = pm4::SpFsObjFirstExecOffset;
  using Start = pm4::SpFsObjStart;
  using PrivateItem = pm4::SpFsPvtMemParam;
  using PrivateAddress = pm4::SpFsPvtMemAddr;
  using PrivateSize = pm4::SpFsPvtMemSize;
  using StackOffset = pm4::SpFsPvtMemHwStackOffset;
  using BorderColors = pm4::SpPsTpBorderColorBaseAddr;
};

Stage decode_fragment_stage(const RingState& state) {
  Stage stage = decode_stage<FragmentRegisters>(state, Stage::Kind::fragment);
  if (state.registers.get<pm4::HlsqFsCntl0>().thread_size !=
      state.registers.get<pm4::SpFsCtrlReg0>().thread_size)
    state.job.report(Check::reg, "SP_FS_CTRL_REG0 and HLSQ_FS_CNTL_0 give different wave sizes");
  if (stage.constant_vec4s == 0 && state.hardware.gpu.can.needs_fragment_constants)
    state.job.report(Check::reg,
                     "on this GPU a fragment shader's constant length must not be zero");
  stage.samplers = state.address_if_set<pm4::SpFsTexSamp>();
  stage.textures = state.address_if_set<pm4::SpFsTexConst>();
  stage.texture_count = state.if_set<pm4::SpFsTexCount>().count;
  return stage;
}

uint32_t bits_of(float value) { return std::bit_cast<uint32_t>(value); }

// Equal ends have no slope, even if they are infinite.
float slope(uint32_t from, uint32_t to) {
  return from == to ? 0 : std::bit_cast<float>(to) - std::bit_cast<float>(from);
}

}  // namespace

FragmentStage::FragmentStage(const RingState& state, GraphicsUnit& unit, Topology topology,
                             DrawState& draw)
    : state_(state),
      raster_(draw.raster),
      stage_(decode_fragment_stage(state)),
      runner_(state.hardware.gpu, stage_, 1, state.job, unit.fragment_programs),
      wave_(unit.wave),
      rectangles_(topology == Topology::diagonals) {
  const auto control = state.registers.get<pm4::SpFsCtrlReg0>();
  launched_helpers_ = control.full_quads ? kAllFibers : control.pixel_lod ? kCoarseFibers : 0;
  decode_varyings();
  decode_system_values();
  decode_prefetches();
  decode_outputs(draw.shader);
  draw.shader.shaded_samples = per_sample_ ? raster_.samples : 1;
  draw.wave_quads = stage_.wave_size / 4;
  // A shader that reads its own targets needs each primitive written before the next.
  const bool in_order = state.registers.get<pm4::GrasScCntl>().single_primitive_mode != 0;
  draw.wave_primitives = in_order ? 1 : draw.wave_quads;
  for (uint32_t sample = 0; sample < raster_.samples; ++sample) {
    const Point place = Quad{}.at(0, raster_.sample_positions[sample]);
    runner_.core.sample_offsets.push_back({place.x - 0.5F, place.y - 0.5F});
  }
}

void FragmentStage::decode_varyings() {
  const RegisterFile& registers = state_.registers;
  varying_control_ = registers.get<pm4::VpcCntl0>();
  const bool any = varying_control_.varyings != 0;
  if (varying_control_.varyings > kMaxVaryings)
    state_.job.stop("register check: there are at most {} varyings", kMaxVaryings);
  if (varying_control_.has_varyings != any || registers.get<pm4::SpFsCtrlReg0>().varyings != any ||
      registers.get<pm4::HlsqFsCntl0>().varyings != any ||
      registers.get<pm4::RbRenderControl0>().varyings != any) {
    state_.job.report(Check::reg, "VPC, SP, HLSQ and RB disagree on whether there are varyings");
  }
  Core& core = runner_.core;
  core.has_varyings = any;
  for (uint32_t location = 0; location < varying_control_.varyings; ++location) {
    if ((registers.get<pm4::VpcVarDisable>(location / 32).value >> location % 32 & 1) != 0)
      continue;
    const uint32_t index = location / kModesPerRegister;
    const uint32_t shift = location % kModesPerRegister * 2;
    interpolations_[location] = static_cast<pm4::Interpolation>(
        registers.get<pm4::VpcVaryingInterpMode>(index).value >> shift & 3);
    replacements_[location] = static_cast<pm4::Replacement>(
        registers.get<pm4::VpcVaryingPsReplMode>(index).value >> shift & 3);
    core.enabled_varyings[location] = true;
    core.flat_varyings[location] = interpolations_[location] != pm4::Interpolation::smooth;
  }
}

// A value needs a register, and the rasteriser must be told to compute it.
void FragmentStage::decode_system_values() {
  const RegisterFile& registers = state_.registers;
  const auto computed = registers.get<pm4::GrasCntl>();
  auto passed = registers.get<pm4::RbRenderControl0>();
  passed.varyings = false;
  if (passed.word() != computed.word())
    state_.job.report(Check::reg, "GRAS_CNTL and RB_RENDER_CONTROL0 disagree");
  const auto is_wanted = [&](unsigned number, bool enabled, std::string_view name) {
    if (number != kNoRegister && !enabled)
      state_.job.report(Check::reg, "{} has a register, but is not switched on", name);
    return number != kNoRegister;
  };
  const auto add = [&](unsigned number, bool enabled, Spot spot, bool perspective) {
    if (is_wanted(number, enabled, "a barycentric"))
      barycentrics_.push_back({number, spot, perspective});
  };
  const auto pixel = registers.get<pm4::HlsqControl3Reg>();
  values_ = registers.get<pm4::HlsqControl2Reg>();
  coordinates_ = registers.get<pm4::HlsqControl4Reg>();
  if (!registers.get<pm4::SpFsPrefetchCntl>().no_barycentrics)
    add(pixel.perspective_pixel, computed.perspective_pixel, Spot::center, true);
  add(pixel.linear_pixel, computed.linear_pixel, Spot::center, false);
  add(pixel.perspective_centroid, computed.perspective_centroid, Spot::centroid, true);
  add(pixel.linear_centroid, computed.linear_centroid, Spot::centroid, false);
  add(coordinates_.perspective_sample, computed.perspective_sample, Spot::sample, true);
  add(coordinates_.linear_sample, computed.linear_sample, Spot::sample, false);

  const auto more = registers.get<pm4::RbRenderControl1>();
  is_wanted(values_.face, more.face && computed.linear_pixel, "the face");
  is_wanted(values_.sample_id, more.sample_id, "the sample's number");
  is_wanted(values_.sample_mask, more.sample_mask, "the sample mask");
  is_wanted(values_.center_w, more.center_w, "the centre's W");
  coordinate_mask_ = computed.coordinates;
  if (more.coordinates == pm4::CoordinatePlace::sample) coordinate_spot_ = Spot::sample;
  // Turnip copies multisampled images with a shader that only asks for the sample's number.
  per_sample_ =
      state_.mirrored<pm4::GrasSampleCntl, pm4::RbSampleCntl>().per_sample || more.sample_id;
}

void FragmentStage::decode_prefetches() {
  const auto control = state_.registers.get<pm4::SpFsPrefetchCntl>();
  helpers_end_at_once_ = control.end_of_quad;
  for (uint32_t index = 0; index < std::min(control.count, pm4::SpFsPrefetchCmd::kCount); ++index) {
    const auto command = state_.variant.decode_prefetch(state_, index);
    Prefetch prefetch = {.location = command.location,
                         .texture = {false, 0, command.texture},
                         .sampler = {false, 0, command.sampler},
                         .first = {command.first_register, command.half},
                         .mask = command.mask};
    if (command.bindless) {
      const auto indices = state_.registers.get<pm4::SpFsBindlessPrefetchCmd>(index);
      prefetch.texture = {true, command.texture, indices.texture};
      prefetch.sampler = {true, command.sampler, indices.sampler};
    }
    prefetches_.push_back(prefetch);
  }
}

void FragmentStage::decode_outputs(FragmentShaderState& shader) {
  const RegisterFile& registers = state_.registers;
  outputs_ = registers.get<pm4::SpFsOutputCntl0>();
  const auto expected = registers.get<pm4::RbFsOutputCntl0>();
  if (expected.depth != (outputs_.depth != kNoRegister) ||
      expected.sample_mask != (outputs_.sample_mask != kNoRegister) ||
      expected.stencil != (outputs_.stencil != kNoRegister)) {
    state_.job.report(Check::reg, "SP_FS_OUTPUT_CNTL0 and RB_FS_OUTPUT_CNTL0 disagree");
  }
  shader.writes_depth = expected.depth;
  shader.writes_stencil = expected.stencil;
  shader.early_tests = state_.mirrored<pm4::RbDepthPlaneCntl, pm4::GrasSuDepthPlaneCntl>().order ==
                       pm4::DepthOrder::early;

  const uint32_t count =
      std::max(registers.get<pm4::SpFsOutputCntl1>().targets, outputs_.dual_source ? 2U : 0U);
  const uint32_t all = registers.get<pm4::SpFsRenderComponents>().value;
  const uint32_t aliased = state_.variant.aliased_components(state_);
  for (uint32_t target = 0; target < std::min(count, kMaxColorTargets); ++target) {
    const uint32_t components = all >> 4 * target & kAllComponents;
    if (components == 0) continue;
    const auto output = registers.get<pm4::SpFsOutput>(target);
    const auto type = state_.if_set<pm4::SpFsMrt>(outputs_.dual_source ? 0 : target);
    const Numeric numeric = type.is_uint   ? Numeric::uint
                            : type.is_sint ? Numeric::sint
                                           : Numeric::floating;
    colors_.push_back({target,
                       {output.first_register, output.half},
                       components,
                       aliased >> 4 * target & components,
                       numeric});
  }
}

Varying FragmentStage::varying_of(const Primitive& primitive, uint32_t location,
                                  uint32_t view) const {
  using pm4::Replacement;
  if (location == varying_control_.primitive_id) return {primitive.id};
  if (location == varying_control_.view_id) return {view};
  const auto at = [&](unsigned corner) { return primitive.vertices[corner]->varyings[location]; };
  const Replacement replacement = replacements_[location];
  if (primitive.is_point && replacement != Replacement::none) {
    if (replacement == Replacement::s) return {0, 1, 0};
    const bool inverted = state_.registers.get<pm4::VpcPointCoordInvert>().invert;
    return (replacement == Replacement::t) != inverted ? Varying{0, 0, 1}
                                                       : Varying{kFloatOne, 0, -1};
  }
  switch (interpolations_[location]) {
    case pm4::Interpolation::flat:
      return {at(primitive.provoking)};
    case pm4::Interpolation::zero:
      return {0};
    case pm4::Interpolation::one:
      return {kFloatOne};
    case pm4::Interpolation::smooth:
      break;
  }
  if (!rectangles_) return {at(0), slope(at(0), at(1)), slope(at(0), at(2))};
  // Between the two vertices of a rectangle, the replacement chooses the axis.
  return {at(0), replacement == Replacement::s ? slope(at(0), at(1)) : 0,
          replacement == Replacement::t ? slope(at(0), at(1)) : 0};
}

Point FragmentStage::point_of(const Quad& quad, unsigned pixel, Spot spot) const {
  if (spot == Spot::center) return quad.center(pixel);
  if (per_sample_) return quad.at(pixel, raster_.sample_positions[quad.sample]);
  return spot == Spot::centroid ? quad.centroid(pixel, raster_) : quad.center(pixel);
}

void FragmentStage::start_wave(std::span<const Quad> quads) {
  Fibers covered = 0;
  for (unsigned fiber = 0; fiber < 4 * quads.size(); ++fiber) {
    if (quads[fiber / 4].coverage[fiber % 4] != 0) covered |= fiber_bit(fiber);
  }
  const Fibers helpers =
      helpers_end_at_once_ ? 0 : whole_quads(covered) & ~covered & launched_helpers_;
  runner_.reset(wave_, 0, covered | helpers, {state_.job.options(), quads});
  wave_.pixels.helpers = helpers;
  wave_.pixels.alive = covered | helpers;
}

void FragmentStage::set_up_varyings(std::span<const Quad> quads, uint32_t view) {
  const uint32_t count = varying_control_.varyings;
  varyings_.resize(quads.size() * count);
  for (size_t index = 0; index < quads.size(); ++index) {
    const Primitive* primitive = quads[index].primitive;
    if (index != 0 && primitive == quads[index - 1].primitive) {
      wave_.pixels.varyings[index] = wave_.pixels.varyings[index - 1];
      continue;
    }
    Varying* first = varyings_.data() + index * count;
    for (uint32_t location = 0; location < count; ++location)
      first[location] = varying_of(*primitive, location, view);
    wave_.pixels.varyings[index] = first;
  }
}

void FragmentStage::load_barycentrics(std::span<const Quad> quads, const BarycentricInput& input) {
  Lanes j;
  runner_.preload(wave_, {input.first_register}, false, [&](unsigned fiber) {
    const Quad& quad = quads[fiber / 4];
    const Point point = point_of(quad, fiber % 4, input.spot);
    const Barycentrics weights =
        input.perspective ? quad.primitive->perspective(point) : quad.primitive->linear(point);
    j[fiber] = bits_of(weights.j);
    return bits_of(weights.i);
  });
  runner_.preload(wave_, {input.first_register + 1}, false,
                  [&](unsigned fiber) { return j[fiber]; });
}

void FragmentStage::load_system_values(std::span<const Quad> quads) {
  const auto load = [&](Register reg, auto value_of) {
    if (reg.number == kNoRegister) return;
    runner_.preload(wave_, reg, false, [&](unsigned fiber) -> uint32_t {
      return value_of(quads[fiber / 4], fiber % 4);
    });
  };
  load({values_.face, true},
       [](const Quad& quad, unsigned) { return quad.primitive->front ? 0 : ~0U; });
  load({values_.sample_id, true}, [](const Quad& quad, unsigned) { return quad.sample; });
  load({values_.sample_mask},
       [](const Quad& quad, unsigned pixel) { return quad.coverage[pixel]; });
  load({values_.center_w}, [](const Quad& quad, unsigned pixel) {
    return bits_of(1 / quad.primitive->reciprocal_w(quad.center(pixel)));
  });
  for_each_bit(coordinate_mask_, [&](unsigned axis) {
    const unsigned first = axis < 2 ? coordinates_.xy : coordinates_.zw;
    if (first == kNoRegister) return;
    load({first + axis % 2}, [&](const Quad& quad, unsigned pixel) {
      const Point point = point_of(quad, pixel, coordinate_spot_);
      if (axis < 2)
        return static_cast<uint32_t>((axis == 0 ? point.x : point.y) * kCoordinateSteps);
      return bits_of(axis == 2 ? quad.primitive->depth(point)
                               : quad.primitive->reciprocal_w(point));
    });
  });
}

void FragmentStage::prefetch(std::span<const Quad> quads) {
  if (prefetches_.empty()) return;
  std::array<std::array<float, 2>, kMaxFibers> weights;
  for (unsigned fiber = 0; fiber < 4 * quads.size(); ++fiber) {
    const Quad& quad = quads[fiber / 4];
    const Barycentrics both = quad.primitive->perspective(quad.center(fiber % 4));
    weights[fiber] = {both.i, both.j};
  }
  const Runner::Where where(runner_, &wave_.origin);
  for (const Prefetch& prefetch : prefetches_) prefetch_texture(wave_, prefetch, weights);
}

void FragmentStage::collect_aliases(const ColorOutput& color, std::span<Quad> quads) const {
  for_each_bit(color.aliased, [&](unsigned component) {
    const std::optional<OutputAlias>& alias =
        runner_.core.output_aliases[4 * color.target + component];
    if (!alias) {
      return state_.job.report(Check::undefined, "rt{}.{} is aliased, and no alias.rt has given it",
                               color.target, "xyzw"[component]);
    }
    const uint32_t bits = alias->half ? widened(alias->bits, color.numeric) : alias->bits;
    for (Quad& quad : quads) {
      for (Fragment& fragment : quad.fragments) fragment.colors[color.target][component] = bits;
    }
  });
}

void FragmentStage::collect(std::span<Quad> quads) {
  const Fibers survivors = wave_.pixels.alive & ~wave_.pixels.helpers;
  const auto collect = [&](Register reg, auto store) {
    if (survivors == 0 || !runner_.check_output(wave_, reg)) return;
    for_each_fiber(survivors, [&](unsigned fiber) {
      store(quads[fiber / 4].fragments[fiber % 4], wave_.peek(reg, fiber));
    });
  };
  for (const ColorOutput& color : colors_) {
    if (survivors != 0) collect_aliases(color, quads);
    for_each_bit(color.components & ~color.aliased, [&](unsigned component) {
      collect(color.first + component, [&](Fragment& fragment, uint32_t bits) {
        fragment.colors[color.target][component] =
            color.first.half ? widened(bits, color.numeric) : bits;
      });
    });
  }
  collect({outputs_.depth},
          [](Fragment& fragment, uint32_t bits) { fragment.depth = std::bit_cast<float>(bits); });
  collect({outputs_.stencil}, [](Fragment& fragment, uint32_t bits) { fragment.stencil = bits; });
  collect({outputs_.sample_mask},
          [](Fragment& fragment, uint32_t bits) { fragment.sample_mask = bits; });
  for_each_fiber(wave_.pixels.killed,
                 [&](unsigned fiber) { quads[fiber / 4].fragments[fiber % 4].sample_mask = 0; });
}

void FragmentStage::shade(std::span<Quad> quads, uint32_t view) {
  start_wave(quads);
  set_up_varyings(quads, view);
  for (const BarycentricInput& input : barycentrics_) load_barycentrics(quads, input);
  load_system_values(quads);
  prefetch(quads);
  runner_.run_to_end(wave_);
  collect(quads);
}

}  // namespace scoria::sim::adreno
