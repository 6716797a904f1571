// Image ops in the form of adreno/lower/images.h. Those of storage images use the descriptor's
// format through ldib, stib and atomic.b; the rest go to the texture unit.
#include <algorithm>

#include "adreno/hw/isa/dialect.h"
#include "adreno/ir3/isel/emitter.h"
#include "adreno/ir3/isel/memory.h"
#include "adreno/ir3/isel/planner.h"
#include "compiler/nir/image.h"

namespace scoria::ir3::isel {

using enum isa::Opcode;
using nir::ImageOperation;

namespace {

constexpr size_t kLongestRow = 10;  // Of samgq, in 3D.

// The components of getinfo.
constexpr unsigned kLevelsComponent = 2;
constexpr unsigned kSamplesComponent = 3;

// The values of consecutive registers. kNoValue leaves one undefined.
class Row {
 public:
  void add(Value value) {
    if (value) values_[size_++] = value;
  }
  void add(std::span<const Value> values) {
    for (const Value value : values) add(value);
  }
  void skip_to(size_t size) { size_ = size; }
  std::span<const Value> values() const { return {values_.data(), size_}; }

 private:
  std::array<Value, kLongestRow> values_ = {};
  size_t size_ = 0;
};

bool is_storage_op(const ImageOperation& image) {
  return image.op == Op::image_load || writes_image(image.op) ||
         (image.op == Op::image_size && !image.lod);
}

isa::Type texel_type(const ImageOperation& image) {
  if (image.op == Op::image_query_lod) return isa::Type::s32;
  if (image.op >= Op::image_size || image.access.texel == nir::Texel::uint) return isa::Type::u32;
  return image.access.texel == nir::Texel::sint ? isa::Type::s32 : isa::Type::f32;
}

// Up to the last one.
unsigned components_read(nir::Type type, const ValueFacts& facts) {
  return facts.needed || facts.extracted == 0 ? type.components() : std::bit_width(facts.extracted);
}

Opcode texture_opcode(const ImageOperation& image) {
  constexpr Opcode kGathers[] = {gather4r, gather4g, gather4b, gather4a};
  switch (image.op) {
    case Op::image_fetch:
      if (image.sample) return isamm;
      return image.lod ? isaml : isam;
    case Op::image_sample:
      return image.lod ? saml : samgq;
    case Op::image_sample_implicit:
      return image.bias ? samb : sam;
    case Op::image_gather:
      return kGathers[image.gathered_component()];
    case Op::image_query_lod:
      return getlod;
    case Op::image_size:
      return getsize;
    default:
      return getinfo;
  }
}

Row texture_address(const ImageOperation& image, unsigned axes) {
  constexpr size_t kFirstGradient = 4;
  Row row;
  row.add(std::span(image.coordinates).first(axes));
  row.add(image.compare);
  row.add(image.coordinates[axes]);
  row.add(image.sample);
  if (image.ddx[0]) row.skip_to(kFirstGradient);
  row.add(image.ddx);
  row.add(image.ddy);
  if (image.op == Op::image_size) row.add(image.lod);
  return row;
}

Row texture_data(const ImageOperation& image) {
  Row row;
  row.add(image.offset);
  if (image.op != Op::image_size) row.add(image.lod);
  row.add(image.bias);
  return row;
}

}  // namespace

std::optional<adreno::Prefetch> Planner::as_prefetch(Value value) const {
  if (op(value) != Op::image_sample_implicit) return std::nullopt;
  constexpr size_t kPlainSources = 4;
  const ImageOperation image = ImageOperation::of(shader_, value);
  const auto is_fixed = [&](Value descriptor) {
    return source(descriptor, 1).is_constant() && source(descriptor, 1).bits <= UINT16_MAX;
  };
  const auto is_plain_varying = [&](Value coordinate) {
    if (op(coordinate) != Op::load_varying) return false;
    const nir::Instr& weights = shader_[input(coordinate, 0)];
    return weights.op == Op::lane_argument && weights.immediate() == 0;
  };
  const auto [u, v, unused_third, unused_layer] = image.coordinates;
  if (image.access.dimension != nir::Dimension::d2 ||
      shader_.sources(value).size() != kPlainSources || !is_fixed(image.image) ||
      !is_fixed(image.sampler) || !is_plain_varying(u) || !is_plain_varying(v) ||
      shader_[v].slot() != shader_[u].slot() + 1) {
    return std::nullopt;
  }
  return adreno::Prefetch{.texture = static_cast<uint16_t>(source(image.image, 1).bits),
                          .sampler = static_cast<uint16_t>(source(image.sampler, 1).bits),
                          .texture_base = static_cast<uint8_t>(source(image.image, 0).bits),
                          .sampler_base = static_cast<uint8_t>(source(image.sampler, 0).bits),
                          .location = static_cast<uint8_t>(shader_[u].slot())};
}

// A texel takes its registers from the start, so only the first samples before any branch qualify.
void Planner::allow_prefetches(unsigned first_register) {
  constexpr uint32_t kReach = 256;
  if (!shader_.ops().contains(Op::image_sample_implicit) ||
      first_register + prefetches_.size() * kVec4Words > adreno::Prefetch::kRegisterLimit) {
    return;
  }
  next_prefetched_register_ = static_cast<uint8_t>(first_register);
  size_t found = 0;
  for (const Value value : nir::ValueRange(1, std::min(shader_.size(), kReach))) {
    if (found == prefetches_.size() || (shader_.writes(value) & nir::kStateLanes)) break;
    if (!as_prefetch(value)) continue;
    last_prefetch_ = value;
    ++found;
  }
}

// The sources of the step are the slots of the two descriptors.
void Planner::plan_image(Value value) {
  std::optional<adreno::Prefetch> prefetch;
  if (value <= last_prefetch_) prefetch = as_prefetch(value);
  if (prefetch && gate_.allow()) {
    prefetch->first_register = next_prefetched_register_;
    prefetch->components = components_read(shader_.type(value), facts_[value]);
    next_prefetched_register_ += prefetch->components;
    prefetches_[prefetch_count_++] = *prefetch;
    return define(value, {.prefetch = prefetch_count_});
  }
  const ImageOperation image = ImageOperation::of(shader_, value);
  for (const Value used : shader_.sources(value).subspan(image.sampler ? 2 : 1)) {
    facts_[used].needed = true;
  }
  define(value, {.sources = {source(image.image, 1),
                             image.sampler ? source(image.sampler, 1) : Source()}});
}

void Emitter::emit_image(const Step& step) {
  output_.selection.uses_storage_buffers = true;
  if (step.prefetch != 0) return define_vector(step.result, output_.prefetched[step.prefetch - 1]);
  const ImageOperation image = ImageOperation::of(shader_, step.result);
  if (is_storage_op(image)) {
    emit_storage_image(image, step);
  } else {
    emit_texture(image, step);
  }
}

Operand Emitter::in_row(std::span<const Value> values) {
  if (values.empty()) return {};
  if (values.size() == 1) return in_register(operand(values[0]));
  std::array<Operand, kLongestRow> parts;
  std::transform(values.begin(), values.end(), parts.begin(), [&](Value value) {
    return value ? copyable(operand(value)) : Operand::undef(full_class());
  });
  return collect({parts.data(), values.size()});
}

Temp Emitter::texel_temp(Value value) {
  return program_.new_temp(full_class(components_read(shader_.type(value), facts_[value])));
}

void Emitter::emit_storage_image(const ImageOperation& image, const Step& step) {
  const nir::ImageAccess access = image.access;
  // A texel buffer may be a storage buffer too.
  MemoryFields fields = {.image = access.dimension != nir::Dimension::buffer,
                         .is_volatile = access.is_volatile};
  const Operand descriptor = descriptor_of(image.image, step.sources[0], fields);
  if (image.op == Op::image_size) {
    const bool is_cube = access.dimension == nir::Dimension::cube;
    fields.dimensions = (is_cube ? 2 : axis_count(access.dimension)) + access.arrayed;
    const Temp sizes = program_.new_temp(full_class(image.type.components()));
    builder_.emit(resinfo_b, {sizes}, {Operand(), Operand(), descriptor}, pack(fields));
    return define_vector(step.result, sizes);
  }

  fields.typed = true;
  fields.dimensions = access.coordinate_count;
  const Operand address = in_row(std::span(image.coordinates).first(access.coordinate_count));
  if (image.op == Op::image_load) {
    fields.type = texel_type(image);
    const Temp texel = texel_temp(step.result);
    builder_.emit(ldib_b, {texel}, {address, Operand(), descriptor}, pack(fields));
    define_vector(step.result, texel);
  } else if (image.op == Op::image_store) {
    fields.type = texel_type(image);
    builder_.emit(stib_b, {}, {address, in_register(operand(image.data)), descriptor},
                  pack(fields));
  } else {
    if (access.atomic == nir::Atomic::imin || access.atomic == nir::Atomic::imax) {
      fields.type = isa::Type::s32;
    }
    // The result's register comes first.
    const std::array values = {nir::kNoValue, image.data, image.expected};
    const Operand data = in_row(std::span(values).first(image.expected ? 3 : 2));
    const Temp result = program_.new_temp(data.reg_class());
    builder_.emit(buffer_atomic(access.atomic), {result}, {address, data, descriptor},
                  pack(fields));
    locations_[step.result].operand = first_word_of(result);
  }
}

// The instruction holds two small slots of one base. a1.x adds the sampler's base and a larger slot
// for the texture. Anything else takes two registers.
Operand Emitter::texture_descriptor(const ImageOperation& image, const Step& step,
                                    MemoryFields& fields) {
  constexpr uint32_t kSmallSlots = 16;
  constexpr uint32_t kLargeSlots = 256;
  constexpr uint32_t kBaseBits = 3;
  const auto base_of = [&](Value descriptor) {
    const uint32_t base = low_word(shader_[shader_.source(descriptor, 0)].bits());
    output_.selection.bindless_bases |= 1 << base;
    return base;
  };
  const Source texture = step.sources[0];
  const Source sampler = step.sources[1];
  fields.base = base_of(image.image);
  uint32_t extra = image.sampler ? base_of(image.sampler) : fields.base;
  fields.uses_a1 = extra != fields.base;

  Operand result;
  const uint32_t largest = std::max(texture.bits, sampler.bits);
  if (texture.is_constant() && sampler.is_constant() && largest < kLargeSlots) {
    fields.uses_a1 |= largest >= kSmallSlots;
    const bool moves_sampler =
        fields.uses_a1 && isa::dialect(program_.gpu->generation).a1_holds_sampler;
    fields.offset = static_cast<int16_t>(moves_sampler ? 0 : sampler.bits);
    extra |= (moves_sampler ? sampler : texture).bits << kBaseBits;
    result = immediate(fields.uses_a1 && !moves_sampler ? 0 : texture.bits);
  } else {
    const auto varies = [&](Source slot) { return slot.value && facts_.is_divergent(slot.value); };
    fields.nonuniform = varies(texture) || varies(sampler);
    result = collect(std::array{copyable(operand(texture)), copyable(operand(sampler))});
  }
  if (fields.uses_a1) builder_.move(a1(), immediate(extra, true));
  return result;
}

void Emitter::emit_texture(const ImageOperation& image, const Step& step) {
  const Opcode opcode = texture_opcode(image);
  const unsigned axes = std::max(axis_count(image.access.dimension), 2U);
  MemoryFields fields = {.type = texel_type(image),
                         .three_d = axes == 3 && opcode != getinfo,
                         .arrayed = image.access.arrayed && opcode != getinfo && opcode != getlod,
                         .offsets = image.access.offset_count != 0,
                         .shadow = image.access.has_compare,
                         .image = true,
                         .read_only = true};
  const Operand address = in_row(texture_address(image, axes).values());
  const Operand data = in_row(texture_data(image).values());
  const Operand descriptor = texture_descriptor(image, step, fields);
  if (opcode != getinfo) {
    const Temp texel = texel_temp(step.result);
    builder_.emit(opcode, {texel}, {address, data, descriptor}, pack(fields));
    return define_vector(step.result, texel);
  }
  const unsigned component = image.op == Op::image_levels ? kLevelsComponent : kSamplesComponent;
  const Temp facts = program_.new_temp(full_class(component + 1));
  builder_.emit(opcode, {facts}, {address, data, descriptor}, pack(fields));
  builder_.emit(backend::kSplit, {Operand::undef(full_class(component)), define_temp(step.result)},
                {facts});
}

}  // namespace scoria::ir3::isel
