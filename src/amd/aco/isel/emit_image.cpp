// Images, texel buffers and vertex attributes. amd/lower/images.h says what form they arrive in.
#include <bit>

#include "amd/aco/isel/emitter.h"
#include "amd/aco/isel/immediates.h"
#include "amd/aco/isel/memory_opcodes.h"
#include "compiler/nir/image.h"
#include "util/error.h"

namespace scoria::aco::isel {

using enum isa::Opcode;
using isa::Property;
using nir::ImageOperation;
using nir::Op;
using nir::Value;

namespace {

// By the number of components, less one.
constexpr std::array kTexelBufferLoads = {buffer_load_format_x, buffer_load_format_xy,
                                          buffer_load_format_xyz, buffer_load_format_xyzw};
constexpr std::array kTexelBufferStores = {buffer_store_format_x, buffer_store_format_xy,
                                           buffer_store_format_xyz, buffer_store_format_xyzw};
constexpr std::array kFormattedLoads = {tbuffer_load_format_x, tbuffer_load_format_xy,
                                        tbuffer_load_format_xyz, tbuffer_load_format_xyzw};
// In the order of nir::Atomic.
constexpr std::array kImageAtomics = {image_atomic_cmpswap, image_atomic_add,  image_atomic_smin,
                                      image_atomic_smax,    image_atomic_umin, image_atomic_umax,
                                      image_atomic_and,     image_atomic_or,   image_atomic_xor,
                                      image_atomic_swap};

constexpr uint32_t kSamplingProperties =
    bit(Property::takes_offset) | bit(Property::takes_bias) | bit(Property::takes_reference) |
    bit(Property::takes_gradients) | bit(Property::takes_level) | bit(Property::half_gradients) |
    bit(Property::gathers) | bit(Property::needs_quads);

// The one whose address has just the parts that the op has.
Opcode sampling_opcode(const ImageOperation& image) {
  const auto if_given = [](bool given, Property property) { return given ? bit(property) : 0; };
  const uint32_t wanted = if_given(image.offset[0], Property::takes_offset) |
                          if_given(image.bias, Property::takes_bias) |
                          if_given(image.compare, Property::takes_reference) |
                          if_given(image.ddx[0], Property::takes_gradients) |
                          if_given(image.lod || image.min_lod, Property::takes_level) |
                          if_given(image.op == Op::image_gather, Property::gathers) |
                          if_given(image.op == Op::image_sample_implicit, Property::needs_quads);
  for (unsigned number = number_of(image_sample); number < isa::kOpcodeCount; ++number) {
    const isa::OpcodeInfo& opcode = isa::kOpcodeTable[number];
    if (opcode.format == isa::Format::mimg && (opcode.properties & kSamplingProperties) == wanted) {
      return static_cast<Opcode>(number);
    }
  }
  fail(ErrorKind::internal, "no instruction samples with these operands");
}

Opcode image_opcode(const ImageOperation& image) {
  switch (image.op) {
    case Op::image_load:
    case Op::image_fetch:
      return image.lod ? image_load_mip : image_load;
    case Op::image_store:
      return image_store;
    case Op::image_atomic:
    case Op::image_compare_swap:
      return kImageAtomics[static_cast<size_t>(image.access.atomic)];
    case Op::image_query_lod:
      return image_get_lod;
    default:
      return sampling_opcode(image);
  }
}

isa::Dimension dimension_of(nir::ImageAccess access) {
  using enum isa::Dimension;
  if (access.dimension == nir::Dimension::d1) return access.arrayed ? d1_array : d1;
  if (access.dimension == nir::Dimension::d3) return d3;
  if (access.dimension == nir::Dimension::cube) return cube;
  if (access.multisampled) return access.arrayed ? d2_msaa_array : d2_msaa;
  return access.arrayed ? d2_array : d2;
}

// At least one, since an instruction that loads nothing does not exist.
unsigned loaded_components(const ImageOperation& image) {
  const unsigned used = image.access.components & low_mask(image.type.components());
  return used != 0 ? used : 1;
}

}  // namespace

void Emitter::emit_image(Value value) {
  const ImageOperation image = ImageOperation::of(shader_, value);
  SCORIA_ASSERT(image.access.lowered);
  Temp data;
  if (image.expected) {
    data = gather(std::array{image.data, image.expected}, File::vector);
  } else if (image.data) {
    data = in_file(image.data, File::vector);
  }
  const bool is_buffer = image.access.dimension == nir::Dimension::buffer;
  unsigned mask = data ? low_mask(data.reg_class().word_count()) : loaded_components(image);
  if (is_buffer) mask = low_mask(std::bit_width(mask));
  if (image.op == Op::image_gather) mask = low_mask(4);
  const bool returns = !data || facts_[value].needed;
  const Temp result = returns ? program_.new_temp(vector_class(std::popcount(mask))) : Temp();

  if (is_buffer) {
    emit_texel_buffer_access(image, result, data);
  } else {
    emit_image_access(image, mask, result, data);
  }
  if (!result) return;
  if (data) {
    define(value, leading_words(result, 1));
  } else {
    define_components(value, result, mask);
  }
}

MemoryFields Emitter::cache_fields(const ImageOperation& image) const {
  const nir::ImageAccess access = image.access;
  const bool is_load = !writes_image(image.op);
  const bool passes_caches = (access.coherent || access.is_volatile) &&
                             (image.op == Op::image_load || image.op == Op::image_store);
  const bool is_constant = image.op != Op::image_load || (access.read_only && !access.is_volatile);
  return with_coherence({.slc = access.nontemporal,
                         .read_only = is_load && is_constant,
                         .is_volatile = access.is_volatile},
                        passes_caches, is_load);
}

void Emitter::emit_texel_buffer_access(const ImageOperation& image, Temp result, Temp data) {
  Opcode opcode = atomic_opcodes(image.access.atomic, 1).buffer;
  if (!data) opcode = kTexelBufferLoads[result.reg_class().word_count() - 1];
  if (image.op == Op::image_store) opcode = kTexelBufferStores[data.reg_class().word_count() - 1];
  Address address = {.vector = in_file(image.coordinates[0], File::vector),
                     .base = in_file(image.image, File::scalar),
                     .fields = cache_fields(image)};
  address.fields.idxen = true;
  emit_access(opcode, result, address, data ? data : off());
}

void Emitter::emit_image_access(const ImageOperation& image, unsigned mask, Temp result,
                                Temp data) {
  const Opcode opcode = image_opcode(image);
  std::array<Operand, isa::kMaxOperands + isa::kMaxImageAddresses> operands = {
      Operand(), data ? data : off(), in_file(image.image, File::scalar)};
  if (image.sampler) operands[isa::kSampler] = in_file(image.sampler, File::scalar);
  std::array<Value, isa::kMaxImageAddresses> address = {};
  size_t words = 0;
  const auto add_address = [&](std::span<const Value> parts) {
    for (const Value word : parts) {
      if (word) address[words++] = word;
    }
  };
  add_address(std::array{image.offset[0], image.bias, image.compare});
  add_address(image.ddx);
  add_address(image.ddy);
  add_address(image.coordinates);
  add_address(std::array{image.sample, image.lod, image.min_lod});
  size_t count = slot_count(info(opcode));
  const size_t ranges = std::min<size_t>(words, traits_.max_image_address_ranges);
  for (size_t range = 0; range < ranges; ++range) {
    const size_t size = range + 1 == ranges ? words - range : 1;
    operands[range == 0 ? isa::kAddress : count++] = gather({&address[range], size}, File::vector);
  }

  MemoryFields fields = cache_fields(image);
  if (image.op == Op::image_gather) mask = image.compare ? 1 : image.access.components;
  fields.dmask = mask;
  fields.dimension = static_cast<uint8_t>(dimension_of(image.access));
  fields.unnormalized = !image.sampler;
  emit_with_fields(opcode, result, {operands.data(), count}, fields);
}

// `packed` holds the components that `mask` names. The others get any value.
void Emitter::define_components(Value value, Temp packed, unsigned mask) {
  const unsigned count = shader_.type(value).components();
  if (mask == low_mask(count)) {
    define(value, packed);
    return;
  }
  const std::span<const Temp> words = split(packed);
  const std::span<Temp> components = program_.arena().array<Temp>(count, words[0]);
  std::array<Operand, 4> parts;
  for (unsigned index = 0; index < count; ++index) {
    if (mask >> index & 1) components[index] = words[std::popcount(mask & low_mask(index))];
    parts[index] = components[index];
  }
  locations_[value].operand = collect({parts.data(), count}, File::vector);
  locations_[value].components = components.data();
}

void Emitter::emit_formatted_load(Value value) {
  const auto load = std::bit_cast<FormattedLoad>(shader_[value].immediate());
  const Address address = {
      .vector = in_file(shader_.source(value, 1), File::vector),
      .base = in_file(shader_.source(value, 0), File::scalar),
      .fields = {.offset = load.offset, .idxen = true, .read_only = true, .format = load.format}};
  const Temp result = program_.new_temp(class_of(value));
  emit_access(kFormattedLoads[shader_.type(value).components() - 1], result, address);
  define(value, result);
}

}  // namespace scoria::aco::isel
