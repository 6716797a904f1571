#include "adreno/lower/stage_inputs.h"

#include <algorithm>

#include "adreno/ir3/occupancy.h"

namespace scoria::adreno {
namespace {

using nir::Builder;
using nir::kWord;
using nir::Op;
using nir::Operation;
using nir::Type;
using nir::Value;

constexpr Type kHalf(16);
constexpr Type kWeights(32, 2);
constexpr float kSubpixel = 1.0F / 16;

enum DrawParameter : uint8_t { kDrawIndex, kBaseVertex, kBaseInstance };

}  // namespace

StageInputs::StageInputs(const LinkedStage& stage, uint32_t point_location, GraphicsConfig& config)
    : summary_(stage.summary),
      point_location_(point_location),
      vertex_(config.vertex),
      fragment_(config.fragment),
      stage_(stage.shader.interface.stage == Stage::vertex ? vertex_.stage : fragment_.stage),
      inputs_(stage.shader.arena()) {
  // Prefetches need these in r0.x.
  if (summary_.barycentrics & StageSummary::weights_bit({})) {
    allot(fragment_.barycentrics[0], kWeights);
  }
}

Value StageInputs::lower(Builder& b, const Operation& operation) {
  switch (operation.op) {
    case Op::view_index:
      return read_constant(b, stage_.view_index, 0);
    case Op::draw_index:
      return read_draw_parameter(b, kDrawIndex);
    case Op::base_vertex:
      return read_draw_parameter(b, kBaseVertex);
    case Op::base_instance:
      return read_draw_parameter(b, kBaseInstance);
    case Op::vertex_index:
      return read(b, vertex_.vertex_index, kWord);
    case Op::instance_index: {
      const Value instance = read(b, vertex_.instance_id, kWord);
      return b.iadd(instance, read_draw_parameter(b, kBaseInstance));
    }
    case Op::load_attribute: {
      const unsigned location = location_of(operation.slot());
      return read_component(b, vertex_.attributes[location],
                            std::bit_width(summary_.inputs.masks[location]),
                            component_of(operation.slot()));
    }
    default:
      return lower_for_fragments(b, operation);
  }
}

Value StageInputs::lower_for_fragments(Builder& b, const Operation& operation) {
  switch (operation.op) {
    case Op::frag_coord:
      return read_frag_coord(b, operation.immediate);
    case Op::point_coord: {
      const uint32_t location = point_location_ + operation.immediate;
      fragment_.varyings[location] = operation.immediate == 0 ? Varying::point_s : Varying::point_t;
      return b.load_varying(b.barycentrics(kWeights, {}), nir::IoSlot{location});
    }
    case Op::front_facing: {
      const Value face = read(b, fragment_.face, kHalf);
      return b.ieq(face, b.constant(kHalf, 0));
    }
    case Op::sample_id:
      return b.u2u(kWord, read(b, fragment_.sample_id, kHalf));
    case Op::sample_mask:
      return read(b, fragment_.sample_mask, kWord);
    case Op::is_helper:
      return is_uncovered(b);
    case Op::barycentrics: {
      const unsigned index = std::countr_zero(StageSummary::weights_bit(operation.weights()));
      return read(b, fragment_.barycentrics[index], kWeights);
    }
    default:
      return nir::kNoValue;
  }
}

Value StageInputs::read_constant(Builder& b, ConstantRange& range, uint32_t word) {
  if (range.vec4s == 0) range = {static_cast<uint16_t>(constant_vec4s_++), 1};
  return b.argument(kWord, range.first_vec4 * ir3::kVec4 + word);
}

Value StageInputs::read_draw_parameter(Builder& b, uint32_t word) {
  constant_vec4s_ = std::max(constant_vec4s_, 1U);
  return read_constant(b, vertex_.draw_parameters, word);
}

// A half has a number of its own, and leaves the other half of its register free.
void StageInputs::allot(uint8_t& first, Type type) {
  const bool half = type == kHalf;
  const auto position = static_cast<uint16_t>(ir3::position_of(next_register_));
  inputs_.push_back({position, half ? ir3::half_class() : ir3::full_class(type.components())});
  first = half ? position : next_register_;
  next_register_ += type.components();
}

Value StageInputs::read(Builder& b, uint8_t& first, Type type) {
  if (first == kUnusedRegister) allot(first, type);
  const unsigned position = type == kHalf ? first : ir3::position_of(first);
  const ir3::Input* input =
      std::partition_point(inputs_.begin(), inputs_.end(),
                           [&](const ir3::Input& other) { return other.position < position; });
  return b.lane_argument(type, static_cast<uint32_t>(input - inputs_.begin()));
}

// Each component is an input by itself, so that it frees its register when it dies.
Value StageInputs::read_component(Builder& b, RegisterVector& registers, unsigned count,
                                  unsigned component) {
  if (registers.mask == 0) {
    registers = {next_register_, static_cast<uint8_t>(low_mask(count))};
    for (unsigned index = 0; index < count; ++index) {
      inputs_.push_back(
          {static_cast<uint16_t>(ir3::position_of(next_register_++)), ir3::full_class()});
    }
  }
  uint8_t own = registers.first + component;
  return read(b, own, kWord);
}

Value StageInputs::read_frag_coord(Builder& b, unsigned component) {
  const Value word = read_component(b, fragment_.frag_coord, ir3::kVec4, component);
  fragment_.frag_coord.mask = summary_.frag_coord;
  if (component >= 2) return word;
  const Value subpixels = b.u2f(kWord, word);
  return b.fmul(subpixels, b.f32(kSubpixel));
}

Value StageInputs::is_uncovered(Builder& b) {
  Value covered = b.sample_mask();
  if (b.shader().interface.per_sample) {
    const Value sample = b.sample_id();
    covered = b.iand(covered, b.ishl(b.u32(1), sample));
  }
  return b.ieq(covered, b.u32(0));
}

}  // namespace scoria::adreno
