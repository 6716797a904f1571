// The image instructions that use a sampler. This reads their descriptors and registers; the
// filtering is sim/core's.
#include <cmath>

#include "sim/amd/shader/graphics.h"
#include "sim/amd/shader/image.h"
#include "sim/core/job.h"

namespace scoria::sim::amd {
namespace {

using Level = ImageOperands::Level;
using Part = AddressReader::Part;

constexpr float kLodUnit = 1.0F / 256;
constexpr unsigned kLodBiasBits = 14;
constexpr unsigned kOffsetBits = 6;  // In a byte for each axis.
constexpr unsigned kFaceBits = 3;    // Of the last coordinate of a cube, below the layer.

Wrap wrap_of(pm4::Wrap wrap, Job& job) {
  switch (wrap) {
    case pm4::Wrap::repeat:
      return Wrap::repeat;
    case pm4::Wrap::mirror:
      return Wrap::mirror;
    case pm4::Wrap::clamp_to_edge:
      return Wrap::edge;
    case pm4::Wrap::mirror_once_to_edge:
      return Wrap::mirror_edge;
    case pm4::Wrap::clamp_to_border:
      return Wrap::border;
  }
  job.report(Check::opcode, "the sampler's wrap mode {} is not simulated", static_cast<int>(wrap));
  return Wrap::edge;
}

Filter filter_of(pm4::Filter filter) {
  const bool linear =
      filter == pm4::Filter::bilinear || filter == pm4::Filter::anisotropic_bilinear;
  return linear ? Filter::linear : Filter::nearest;
}

// As the channels of a texel.
Texel border_of(const Wave& wave, const pm4::SamplerDescriptor& sampler, const ImageView& view) {
  using enum Select;
  constexpr Swizzle kOrders[8] = {{x, y, z, w}, {x, w, y, z}, {w, z, y, x},
                                  {w, x, y, z}, {z, y, x, w}, {y, x, w, z}};
  const uint32_t unit = view.format.one();
  Texel color = {};
  if (sampler.border_color == pm4::BorderColor::opaque_black) color[3] = unit;
  if (sampler.border_color == pm4::BorderColor::opaque_white) color.fill(unit);
  if (sampler.border_color == pm4::BorderColor::table) {
    if (const std::optional<uint64_t> table = wave.program->border_colors) {
      color =
          wave.job->load<Texel>(Cache::vector, *table + sampler.border_color_index * sizeof color);
    } else {
      wave.job->report(Check::reg,
                       "the address of the border colours has not been set in this submission");
    }
  }
  return swizzled(color, kOrders[static_cast<unsigned>(view.descriptor().bc_swizzle)], unit);
}

Sampler read_sampler(const Wave& wave, const Step& step, const ImageView& view) {
  const Operand& operand = step.operands[isa::kSampler];
  wave.check_written(operand.range());
  const auto given = descriptors_of(*wave.program->gpu).sampler(&wave.sgprs[operand.code]);
  Job& job = *wave.job;
  if (given.mip_filter > pm4::MipFilter::linear || given.reduction > pm4::Reduction::max) {
    job.report(Check::opcode, "the sampler has an unknown mip filter or reduction");
  }
  const bool anisotropic = given.min_filter >= pm4::Filter::anisotropic_point &&
                           (!given.aniso_override || view.first_level != view.last_level);
  Sampler sampler = {
      .wrap = {wrap_of(given.wrap_x, job), wrap_of(given.wrap_y, job), wrap_of(given.wrap_z, job)},
      .magnify = filter_of(given.mag_filter),
      .minify = filter_of(given.min_filter),
      .mip = static_cast<MipFilter>(given.mip_filter),
      .reduction = static_cast<Reduction>(given.reduction),
      .compare = static_cast<Compare>(given.compare),
      .unnormalized = given.force_unnormalized || step.instruction.image.unnormalized,
      .seamless = !given.disable_cube_wrap,
      .max_anisotropy = static_cast<uint8_t>(anisotropic ? 1U << given.max_aniso_ratio : 1),
      .snap_nearest = !given.trunc_coord,
      .bias = static_cast<float>(sign_extend(given.lod_bias, kLodBiasBits)) * kLodUnit,
      .min_lod = static_cast<float>(given.min_lod) * kLodUnit,
      .max_lod = static_cast<float>(given.max_lod) * kLodUnit};
  if (std::find(sampler.wrap.begin(), sampler.wrap.end(), Wrap::border) != sampler.wrap.end()) {
    sampler.border = border_of(wave, given, view);
  }
  return sampler;
}

// From the centre of a cube to a place on its face.
Vector3 direction_of(const Lookup& lookup) {
  const float s = 2 * lookup.coordinates[0] - 1;
  const float t = 2 * lookup.coordinates[1] - 1;
  const Vector3 by_face[] = {{1, -t, -s}, {-1, -t, s}, {s, 1, t},
                             {s, -1, -t}, {s, -t, 1},  {-s, -t, -1}};
  return by_face[std::min<unsigned>(lookup.face, 5)];
}

Vector3 difference(const Vector3& to, const Vector3& from) {
  return {to[0] - from[0], to[1] - from[1], to[2] - from[2]};
}

class Sampling {
 public:
  Sampling(Wave& wave, const Step& step)
      : wave_(wave),
        step_(step),
        operands_(step.behaviour->image),
        view_(wave, step),
        sampler_(read_sampler(wave, step, view_)) {
    find_address_parts();
    if (view_.samples > 1) wave.job->report(Check::opcode, "it samples a multisampled image");
  }

  void run() {
    // The result may overwrite the coordinates from which another lane takes its derivatives.
    std::array<Texel, kMaxLanes> results;
    const LaneMask active = wave_.exec();
    const bool derives = operands_.level == Level::implicit;
    if (derives) check_quads();
    std::optional<Gradients> gradients;
    unsigned quad = kMaxLanes;
    for_each_bit(active, [&](unsigned lane) {
      if (derives && lane / kQuadLanes != quad)
        gradients = quad_gradients(quad = lane / kQuadLanes);
      results[lane] = view_.is_null() ? Texel{} : evaluate(lookup_of(lane, gradients));
    });
    TexelRegisters registers = image_registers(step_, step_.results[0].code, view_);
    if (operands_.result == ImageOperands::Result::gather) registers.components = kAllComponents;
    for_each_bit(active, [&](unsigned lane) { registers.write(wave_, lane, results[lane]); });
  }

 private:
  void find_address_parts() {
    const isa::ImageFields& fields = step_.instruction.image;
    const Coordinates coordinates = coordinates_of(wave_, step_, view_);
    const bool half_gradients =
        operands_.half_gradients || (fields.a16 && wave_.core->a16_halves_gradients);
    AddressReader reader(wave_, step_);
    if (operands_.offset) offset_ = reader.next(false);
    if (operands_.bias) lod_ = reader.next(fields.a16);
    reader.align();
    if (operands_.reference) reference_ = reader.next(false);
    for (std::array<Part, 3>& along : gradients_) {
      for (unsigned axis = 0; axis < coordinates.axes && operands_.level == Level::gradients;
           ++axis) {
        along[axis] = reader.next(half_gradients);
      }
      reader.align();
    }
    for (unsigned axis = 0; axis < coordinates.axes; ++axis)
      position_[axis] = reader.next(fields.a16);
    if (coordinates.has_layer) layer_ = reader.next(fields.a16);
    if (operands_.level == Level::given) lod_ = reader.next(fields.a16);
    if (operands_.min_level) min_lod_ = reader.next(fields.a16);
  }

  Vector3 vector_of(const std::array<Part, 3>& parts, unsigned lane) const {
    return {parts[0].real(wave_, lane), parts[1].real(wave_, lane), parts[2].real(wave_, lane)};
  }

  bool is_cube() const { return view_.dimension == Dimension::cube; }

  // On a cube the coordinates run from 1 to 2.
  Lookup place_of(unsigned lane) const {
    constexpr float kFar = 1 << 20;
    const float given = layer_.real(wave_, lane);
    const float bounded = std::isnan(given) ? 0 : std::clamp(given, -kFar, kFar);
    const auto layer =
        static_cast<int32_t>(sampler_.snap_nearest ? std::nearbyint(bounded) : bounded);
    const Vector3 position = vector_of(position_, lane);
    if (!is_cube()) return {.coordinates = position, .layer = layer};
    return {.coordinates = {position[0] - 1, position[1] - 1, 0},
            .layer = layer >> kFaceBits,
            .face = static_cast<uint8_t>(layer & low_mask(kFaceBits))};
  }

  void check_quads() const {
    for (const Part& part : position_) {
      if (part.exists()) wave_.helpers.check(wave_, part.code, whole_quads(wave_.exec()), false);
    }
  }

  // All lanes of a quad use the differences from its first, whether that is active or not.
  Gradients quad_gradients(unsigned quad) const {
    const Lookup first = place_of(quad * kQuadLanes);
    const Lookup right = place_of(quad * kQuadLanes + 1);
    const Lookup below = place_of(quad * kQuadLanes + 2);
    if (right.face == first.face && below.face == first.face) {
      return {difference(right.coordinates, first.coordinates),
              difference(below.coordinates, first.coordinates)};
    }
    const Vector3 origin = direction_of(first);
    Lookup across = {.coordinates = origin,
                     .gradients = Gradients{difference(direction_of(right), origin),
                                            difference(direction_of(below), origin)}};
    project_onto_cube(across);
    return across.gradients.value_or(Gradients{});
  }

  Lookup lookup_of(unsigned lane, const std::optional<Gradients>& of_quad) const {
    Lookup lookup = place_of(lane);
    const uint32_t offsets = offset_.integer(wave_, lane);
    for (unsigned axis = 0; axis < lookup.offset.size() && offsets != 0; ++axis) {
      lookup.offset[axis] = static_cast<int32_t>(sign_extend(offsets >> 8 * axis, kOffsetBits));
    }
    lookup.gradients = of_quad;
    if (operands_.level == Level::gradients) {
      lookup.gradients = {vector_of(gradients_[0], lane), vector_of(gradients_[1], lane)};
    }
    lookup.lod = lod_.real(wave_, lane);
    if (min_lod_.exists()) lookup.min_lod = min_lod_.real(wave_, lane);
    if (reference_.exists()) lookup.reference = reference_.real(wave_, lane);
    return lookup;
  }

  Texel evaluate(const Lookup& lookup) const {
    if (operands_.result == ImageOperands::Result::texel) return sample(view_, sampler_, lookup);
    const LevelOfDetail lod = query_lod(view_, sampler_, lookup);
    if (operands_.result == ImageOperands::Result::level_of_detail) {
      // The hardware's fixed-point number has no room for the logarithm of zero.
      constexpr float kLeast = -32;
      return {std::bit_cast<uint32_t>(lod.accessed),
              std::bit_cast<uint32_t>(std::max(lod.unclamped, kLeast))};
    }
    const unsigned component = std::countr_zero(step_.instruction.image.dmask);
    if (lod.accessed < 1 || operands_.level == Level::zero)
      return gather(view_, sampler_, lookup, component);
    ImageView smaller = view_;
    smaller.first_level += static_cast<uint32_t>(lod.accessed);
    return gather(smaller, sampler_, lookup, component);
  }

  Wave& wave_;
  const Step& step_;
  const ImageOperands operands_;
  const ImageView view_;
  const Sampler sampler_;
  Part offset_, reference_, layer_, lod_, min_lod_;
  std::array<Part, 3> position_;
  std::array<std::array<Part, 3>, 2> gradients_;
};

void run_sampling(Wave& wave, const Step& step) {
  if (wave.exec() != 0) Sampling(wave, step).run();
  wave.issue(Queue::vector_sample);
}

struct LevelSuffix {
  std::string_view name;
  Level level;
  bool bias;
  bool min_level;
};

constexpr LevelSuffix kLevelSuffixes[] = {
    {"", Level::implicit, false, false},    {"_cl", Level::implicit, false, true},
    {"_b", Level::implicit, true, false},   {"_b_cl", Level::implicit, true, true},
    {"_d", Level::gradients, false, false}, {"_d_cl", Level::gradients, false, true},
    {"_l", Level::given, false, false},     {"_lz", Level::zero, false, false}};

}  // namespace

void define_sampling(Behaviours& table) {
  const auto define = [&](std::initializer_list<std::string_view> name, ImageOperands operands) {
    table.define(name, {.run = run_sampling, .image = operands, .queue = Queue::vector_sample});
  };
  define({"image_get_lod"},
         {.result = ImageOperands::Result::level_of_detail, .level = Level::implicit});
  for (const LevelSuffix& suffix : kLevelSuffixes) {
    for (const std::string_view compare : {"", "_c"}) {
      for (const std::string_view offset : {"", "_o"}) {
        ImageOperands operands = {.level = suffix.level,
                                  .offset = !offset.empty(),
                                  .bias = suffix.bias,
                                  .reference = !compare.empty(),
                                  .min_level = suffix.min_level};
        define({"image_sample", compare, suffix.name, offset}, operands);
        ImageOperands halved = operands;
        halved.half_gradients = true;
        define({"image_sample", compare, suffix.name, offset, "_g16"}, halved);
        operands.result = ImageOperands::Result::gather;
        define({"image_gather4", compare, suffix.name, offset}, operands);
      }
    }
  }
}

}  // namespace scoria::sim::amd
