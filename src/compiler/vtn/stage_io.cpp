#include "compiler/vtn/stage_io.h"

#include <algorithm>

#include "compiler/vtn/decorations.h"
#include "util/bits.h"

namespace scoria::vtn {
namespace {

using nir::io_slot;
using nir::IoSlot;
using nir::kLocationComponents;
using nir::kWord;
using nir::Op;
using Place = nir::Weights::Place;

constexpr uint32_t kNone = IoDecorations::kNone;
constexpr unsigned kAlpha = 3;

const Type& scalar_of(const Type& type) { return type.element ? *type.element : type; }

void check_distance_count(uint32_t count) {
  Limit{nir::kMaxDistances, "clip and cull distances"}.check(count);
}

}  // namespace

void StageIo::declare(Storage& storage) {
  if (context_.stage() == Stage::compute || !context_.id(storage.id).in_interface) return;
  IoDecorations io;
  for (const Decoration* item = context_.decorations[storage.id]; item; item = item->next) {
    decorate_io(io, *item);
  }
  if (storage.space == Space::built_in) {
    context_.shader.interface.per_sample |=
        io.built_in == spv::BuiltInSampleId || io.built_in == spv::BuiltInSamplePosition;
  } else if (storage.space == Space::input) {
    const uint32_t first = storage.place.emplace(inputs_.size());
    lay_out(*storage.type, io, inputs_);
    for (uint32_t i = first; i < inputs_.size(); ++i) note_input(inputs_[i]);
  } else if (storage.space == Space::registers) {
    const uint32_t first = outputs_.size();
    lay_out(*storage.type, io, outputs_);
    for (uint32_t i = first; i < outputs_.size(); ++i) {
      outputs_[i].variable = nir::Variable{storage.place.value_or(0) + i - first};
      // What an output depends on is not known yet, as it is built.
      context_.all_exact |= outputs_[i].io.invariant;
    }
  }
}

// Returns the location after the last one that it takes.
uint32_t StageIo::lay_out(const Type& type, IoDecorations io, Vec<Scalar>& scalars) {
  context_.budget.charge(type.length + 1);
  if (io.built_in != kNone) {
    lay_out_built_in(type, io, scalars);
    return io.location;
  }
  if (type.kind == Type::Kind::structure) return lay_out_members(type, io, scalars);
  if (!type.is_vector_or_scalar()) {
    for (uint32_t i = 0; i < type.length; ++i) io.location = lay_out(*type.element, io, scalars);
    return io.location;
  }
  const Numeric shape = type.numeric;
  if ((shape.base != Base::integer && shape.base != Base::real) || shape.bits == 8) {
    malformed("an input or output cannot be {}", describe(type));
  }
  if (io.location == kNone) malformed("an input or output has no Location");
  const uint32_t words = div_round_up<uint32_t>(shape.bits, 32);
  const uint32_t locations =
      div_round_up(io.component + words * shape.components, kLocationComponents);
  Limit{nir::kUserLocations, "locations"}.check(uint64_t{io.location} + locations);
  for (uint32_t i = 0; i < shape.components; ++i) {
    scalars.push_back({&scalar_of(type), io_slot(io.location, io.component + i * words), io});
  }
  return io.location + locations;
}

uint32_t StageIo::lay_out_members(const Type& type, IoDecorations io, Vec<Scalar>& scalars) {
  for (const Member& member : std::span(type.members, type.length)) {
    IoDecorations own = member.io;
    if (own.location == kNone) own.location = io.location;
    if (own.place == Place::center) own.place = io.place;
    own.invariant |= io.invariant;
    own.flat |= io.flat;
    own.linear |= io.linear;
    io.location = lay_out(*member.type, own, scalars);
  }
  return io.location;
}

void StageIo::lay_out_built_in(const Type& type, IoDecorations io, Vec<Scalar>& scalars) {
  struct BuiltIn {
    uint32_t name;
    Stage writer;
    uint32_t first_slot;
    uint32_t most_scalars;
    Numeric scalar = kReal32;
  };
  static constexpr BuiltIn kBuiltIns[] = {
      {spv::BuiltInPosition, Stage::vertex, io_slot(nir::kPositionLocation), 4},
      {spv::BuiltInPointSize, Stage::vertex, io_slot(nir::kPointSizeLocation), 1},
      {spv::BuiltInClipDistance, Stage::vertex, kFirstClipSlot, nir::kMaxDistances},
      {spv::BuiltInCullDistance, Stage::vertex, kFirstCullSlot, nir::kMaxDistances},
      {spv::BuiltInFragDepth, Stage::fragment, io_slot(nir::kDepthLocation), 1},
      {spv::BuiltInSampleMask, Stage::fragment, io_slot(nir::kSampleMaskLocation), 1, kInteger32},
  };
  const BuiltIn* found = std::find_if(std::begin(kBuiltIns), std::end(kBuiltIns),
                                      [&](const BuiltIn& row) { return row.name == io.built_in; });
  const bool is_input = &scalars == &inputs_;
  if (found == std::end(kBuiltIns) || (is_input && !is_distance(io.built_in))) {
    unsupported("the built-in {} is not supported here",
                enumerant_name(Enum::BuiltIn, io.built_in));
  }
  context_.require_stage(is_input ? Stage::fragment : found->writer);
  require_type(scalar_of(type), found->scalar);
  Limit{found->most_scalars, "scalars in this built-in"}.check(type.scalars);
  for (uint32_t i = 0; i < type.scalars; ++i)
    scalars.push_back({&scalar_of(type), found->first_slot + i, io});
}

void StageIo::note_input(const Scalar& input) {
  nir::Interface& interface = context_.shader.interface;
  interface.per_sample |= input.io.place == Place::sample;
  interface.clip_distances += input.io.built_in == spv::BuiltInClipDistance;
  interface.cull_distances += input.io.built_in == spv::BuiltInCullDistance;
  check_distance_count(interface.clip_distances + interface.cull_distances);
}

void StageIo::begin() {
  const bool is_fragment = context_.stage() == Stage::fragment;
  bool& per_sample = context_.shader.interface.per_sample;
  per_sample = is_fragment && key().samples > 1 && (per_sample || key().sample_shading);
  if (!is_fragment || !context_.interpolates_freely) return;
  // Only here are the quads sure to be whole.
  Builder& builder = context_.builder;
  for (const bool linear : {false, true}) {
    const Value center = builder.barycentrics(nir::Type(32, 2), {.linear = linear});
    Plane& plane = planes_[linear];
    for (const unsigned i : {0, 1}) {
      plane.center[i] = builder.extract(center, i);
      plane.ddx[i] = builder.ddx_fine(plane.center[i]);
      plane.ddy[i] = builder.ddy_fine(plane.center[i]);
    }
  }
}

Value StageIo::load(uint32_t scalar, const InterpolationPlace* place) {
  Builder& builder = context_.builder;
  const Scalar& input = inputs_[scalar];
  const Numeric shape = input.type->numeric;
  const uint32_t first_cull = kFirstClipSlot + context_.shader.interface.clip_distances;
  const uint32_t slot =
      input.slot < kFirstCullSlot ? input.slot : input.slot - kFirstCullSlot + first_cull;
  const Value word = load_word(input, slot, place);
  if (shape.bits == 64) return builder.join_words(word, load_word(input, slot + 1, place));
  return resize(builder, shape.base == Base::real ? Op::f2f : Op::u2u, shape.scalar(), word);
}

Value StageIo::load_word(const Scalar& input, uint32_t slot, const InterpolationPlace* place) {
  if (context_.stage() == Stage::vertex) return load_attribute(IoSlot{slot});
  const Numeric shape = input.type->numeric;
  if (input.io.flat || shape.base != Base::real || shape.bits == 64) {
    return context_.builder.load_flat(IoSlot{slot});
  }
  return context_.builder.load_varying(weights_of(input.io, place), IoSlot{slot});
}

Value StageIo::load_attribute(IoSlot slot) {
  Builder& builder = context_.builder;
  const ElementFormat& format = key().attributes[location_of(slot)].format;
  if (format.exists() && format.bits[component_of(slot)] != 0) return builder.load_attribute(slot);
  if (component_of(slot) != kAlpha) return builder.u32(0);
  return format.is_integer() ? builder.u32(1) : builder.f32(1);
}

Value StageIo::weights_of(const IoDecorations& io, const InterpolationPlace* place) {
  Builder& builder = context_.builder;
  if (!place || !place->offset[0]) {
    nir::Weights weights = {place ? Place::centroid : io.place, io.linear};
    if (!place && key().sample_shading) weights.place = Place::sample;
    if (key().samples == 1) weights.place = Place::center;
    return builder.barycentrics(nir::Type(32, 2), weights);
  }
  const Plane& plane = planes_[io.linear];
  std::array<Value, 2> moved = {};
  for (const unsigned i : {0, 1}) {
    const Value across =
        builder.fadd(builder.fmul(plane.ddx[i], place->offset[0]), plane.center[i]);
    moved[i] = builder.fadd(builder.fmul(plane.ddy[i], place->offset[1]), across);
  }
  return builder.vec(moved);
}

// Whether the rest of the pipeline has a use for an output of a fragment shader.
bool StageIo::is_consumed(const Scalar& output) const {
  if (output.io.built_in == spv::BuiltInFragDepth) return !context_.shader.interface.early_tests;
  if (output.io.built_in == spv::BuiltInSampleMask) return true;
  const unsigned location = location_of(IoSlot{output.slot});
  const unsigned component = component_of(IoSlot{output.slot});
  const bool is_second = output.io.is_second_color;
  if (location >= (key().dual_source ? 1 : kMaxColorTargets)) return false;
  if (is_second && !key().dual_source) return false;
  if (component == kAlpha && location == 0 && !is_second && key().alpha_to_coverage) return true;
  const ColorTarget& target = key().color_targets[location];
  if (!target.format.exists() || target.write_mask == 0) return false;
  if (component == kAlpha && target.blends) return true;
  return target.format.bits[component] != 0 && (target.write_mask >> component & 1);
}

// A word that the shader never writes is kNoValue.
StageIo::Words StageIo::output_words() {
  Builder& builder = context_.builder;
  const bool is_fragment = context_.stage() == Stage::fragment;
  Words words = {};
  for (const Scalar& output : outputs_) {
    const Value value = context_.variables.read(output.variable);
    if (context_.shader.op(value) == Op::undef || (is_fragment && !is_consumed(output))) continue;
    const bool is_second = is_fragment && output.io.is_second_color && output.io.built_in == kNone;
    const uint32_t slot = output.slot + (is_second ? kLocationComponents : 0);
    const Numeric shape = output.type->numeric;
    Op conversion = Op::u2u;
    if (shape.bits == 16 && output.type->is_signed) conversion = Op::i2i;
    if (shape.bits == 16 && shape.base == Base::real) conversion = Op::f2f;
    words[slot] = resize(builder, conversion, kWord, value);
    if (shape.bits == 64) words[slot + 1] = builder.upper_word(value);
  }
  return words;
}

// Front ends declare distances that they never write. Returns how many reach up to the last
// written.
uint8_t StageIo::move_distances(Words& words, uint32_t first_slot, uint32_t target) {
  uint8_t count = nir::kMaxDistances;
  while (count != 0 && !words[first_slot + count - 1]) --count;
  check_distance_count(target + count);
  for (uint32_t i = 0; i < count; ++i) {
    const Value distance = words[first_slot + i];
    words[kFirstClipSlot + target + i] = distance ? distance : context_.builder.u32(0);
  }
  return count;
}

void StageIo::finish_vertex(Words& words) {
  Builder& builder = context_.builder;
  for (unsigned i = 0; i < kLocationComponents; ++i) {
    Value& word = words[io_slot(nir::kPositionLocation, i)];
    if (!word) word = builder.f32(i == kAlpha ? 1 : 0);
  }
  Value& point_size = words[io_slot(nir::kPointSizeLocation)];
  if (!point_size) point_size = builder.f32(1);
  if (!key().draws_points) point_size = kNoValue;
  nir::Interface& interface = context_.shader.interface;
  interface.clip_distances = move_distances(words, kFirstClipSlot, 0);
  interface.cull_distances = move_distances(words, kFirstCullSlot, interface.clip_distances);
}

void StageIo::store_outputs() {
  if (context_.stage() == Stage::compute) return;
  context_.builder.set_exact(context_.all_exact);
  Words words = output_words();
  if (context_.stage() == Stage::vertex) finish_vertex(words);
  for (uint32_t slot = 0; slot < nir::kIoSlotCount; ++slot) {
    if (words[slot]) context_.builder.store_output(words[slot], IoSlot{slot});
  }
}

}  // namespace scoria::vtn
