#include "amd/lower/stage_inputs.h"

#include <algorithm>
#include <numeric>

#include "amd/aco/isel/immediates.h"
#include "amd/hw/formats.h"
#include "amd/lower/rules.h"
#include "util/error.h"

namespace scoria::amd {
namespace {

using nir::Builder;
using nir::kWord;
using nir::Op;
using nir::Value;
using pm4::NumberType;

constexpr uint32_t kSampleIdShift = 8;  // In the ancillary input.
constexpr uint32_t kSampleIdBits = 4;

Value vertex_index(Builder& b, const StageInputs& inputs) {
  return b.iadd(b.lane_argument(kWord, lowering_rules(inputs.gpu).vertex_id_vgpr),
                b.argument(kWord, inputs.abi.base_vertex));
}

Value instance_index(Builder& b, const StageInputs& inputs) {
  return b.iadd(b.lane_argument(kWord, lowering_rules(inputs.gpu).instance_id_vgpr),
                b.argument(kWord, inputs.abi.base_instance));
}

NumberType number_type(const ElementFormat& format) {
  constexpr std::array kTypes = {NumberType::uint,    NumberType::unorm,    NumberType::snorm,
                                 NumberType::uscaled, NumberType::sscaled,  NumberType::uint,
                                 NumberType::sint,    NumberType::floating, NumberType::srgb};
  return kTypes[static_cast<size_t>(format.number)];
}

// The place of a component among the channels in memory.
unsigned channel_of(const ElementFormat& format, unsigned component) {
  unsigned channel = 0;
  for (unsigned other = 0; other < format.bits.size(); ++other) {
    channel += format.bits[other] != 0 && format.shifts[other] < format.shifts[component];
  }
  return channel;
}

// One instruction that reads some channels of an attribute.
struct Fetch {
  ChannelSizes sizes = {};
  unsigned first_channel = 0;
  unsigned channels = 1;
};

bool is_packed(const ElementFormat& format) { return format.bits[0] % 8 != 0; }

// Vulkan aligns an attribute to one of its channels, or to the whole of a packed format. So all
// that is known of a binding's address and stride follows from the attributes that are fetched.
unsigned binding_alignment(const GraphicsKey& key, uint32_t fetched, unsigned binding) {
  unsigned alignment = 1;
  for_each_bit(fetched, [&](unsigned location) {
    const VertexAttribute& attribute = key.attributes[location];
    const auto& bits = attribute.format.bits;
    const unsigned bytes =
        (is_packed(attribute.format) ? std::accumulate(bits.begin(), bits.end(), 0U) : bits[0]) / 8;
    if (attribute.binding == binding && bytes != 0 && attribute.offset % bytes == 0) {
      alignment = std::max(alignment, bytes);
    }
  });
  return alignment;
}

// The instruction that reads `channel`, and with it as many of the used ones as the hardware can:
// several channels of 8 or 16 bits must be 2 or 4, and their size must divide `alignment`.
Fetch plan_fetch(const VertexAttribute& attribute, unsigned alignment, unsigned used,
                 unsigned channel) {
  Fetch whole;
  unsigned count = 0;
  for (unsigned component = 0; component < whole.sizes.size(); ++component) {
    if (attribute.format.bits[component] == 0) continue;
    const unsigned place = channel_of(attribute.format, component);
    whole.sizes[place] = attribute.format.bits[component];
    ++count;
    if (used >> component & 1) whole.channels = std::max(whole.channels, place + 1);
  }
  const unsigned bytes = whole.sizes[0] / 8;
  if (is_packed(attribute.format) || (bytes != 1 && bytes != 2)) return whole;
  unsigned group = std::bit_floor(count);
  while (group > 1 &&
         (alignment % (group * bytes) != 0 || channel / group * group + group > count)) {
    group /= 2;
  }
  Fetch part = {.first_channel = channel / group * group};
  part.channels = std::min(group, whole.channels - part.first_channel);
  std::fill_n(part.sizes.begin(), group, whole.sizes[0]);
  return part;
}

// The loads for the components of one attribute are equal, so the builder merges them.
Value load_attribute(Builder& b, nir::IoSlot slot, const StageInputs& inputs) {
  const auto& [gpu, key, abi, config] = inputs;
  const uint32_t fetched = config.vertex.attribute_mask;
  const unsigned location = location_of(slot);
  const VertexAttribute& attribute = key.attributes[location];
  const unsigned channel = channel_of(attribute.format, component_of(slot));
  const unsigned alignment =
      lowering_rules(gpu).needs_aligned_fetches
          ? binding_alignment(key, fetched, attribute.binding) | attribute.offset
          : 0;
  const Fetch fetch = plan_fetch(attribute, alignment, abi.inputs.masks[location], channel);
  const pm4::TexelFormat format = find_texel_format(fetch.sizes, number_type(attribute.format));
  if (!is_buffer_format(format)) {
    fail(ErrorKind::unsupported, "the format of vertex attribute {} cannot be fetched", location);
  }
  const uint32_t entry = std::popcount(fetched & low_mask(location));
  const Value descriptor =
      b.load_table(kBufferDescriptorType, table_pointer(b, abi.vertex_buffer_table),
                   b.u32(entry * kBufferDescriptorBytes), {.read_only = true});
  const Value index = attribute.per_instance ? instance_index(b, inputs) : vertex_index(b, inputs);
  const aco::FormattedLoad load = {
      .offset = static_cast<uint16_t>(fetch.first_channel * fetch.sizes[0] / 8),
      .format = static_cast<uint8_t>(format_codes(gpu.generation).in_instruction(format))};
  const Value channels = b.load_formatted(nir::Type(32, fetch.channels), descriptor, index,
                                          std::bit_cast<uint32_t>(load));
  return b.extract(channels, channel - fetch.first_channel);
}

Value pixel_input(Builder& b, const PixelConfig& config, PixelInput input, unsigned word = 0) {
  return b.lane_argument(kWord, config.first_vgpr(input) + word);
}

Value barycentrics(Builder& b, const PixelConfig& config, PixelInput input) {
  return b.vec(std::array{pixel_input(b, config, input), pixel_input(b, config, input, 1)});
}

// For each lane of a quad in turn, the lane that it reads.
constexpr uint32_t quad_lanes(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
  return a | b << 2 | c << 4 | d << 6;
}

Value difference(Builder& b, Value value, uint32_t from, uint32_t to) {
  const Value start = b.quad_swizzle(value, from);
  return b.fadd(b.quad_swizzle(value, to), b.fneg(start));
}

Value lower_pixel_input(Builder& b, const nir::Operation& operation, const PixelConfig& config) {
  switch (operation.op) {
    case Op::frag_coord: {
      const Value position = pixel_input(b, config, position_input(operation.immediate));
      return operation.immediate == 3 ? b.frcp(position) : position;
    }
    case Op::point_coord:
      return b.load_varying(barycentrics(b, config, PixelInput::persp_center),
                            nir::io_slot(config.attributes - 1, operation.immediate));
    case Op::front_facing:
      return b.flt(b.f32(0), pixel_input(b, config, PixelInput::front_face));
    case Op::sample_id:
      return b.ubfe(pixel_input(b, config, PixelInput::ancillary), b.u32(kSampleIdShift),
                    b.u32(kSampleIdBits));
    case Op::sample_mask:
      return pixel_input(b, config, PixelInput::sample_coverage);
    case Op::barycentrics:
      return barycentrics(b, config, weights_input(operation.weights()));
    case Op::ddx_fine:
      return difference(b, operation.sources[0], quad_lanes(0, 0, 2, 2), quad_lanes(1, 1, 3, 3));
    case Op::ddy_fine:
      return difference(b, operation.sources[0], quad_lanes(0, 1, 0, 1), quad_lanes(2, 3, 2, 3));
    case Op::ddx_coarse:
      return difference(b, operation.sources[0], quad_lanes(0, 0, 0, 0), quad_lanes(1, 1, 1, 1));
    default:
      return difference(b, operation.sources[0], quad_lanes(0, 0, 0, 0), quad_lanes(2, 2, 2, 2));
  }
}

}  // namespace

Value lower_stage_input(Builder& builder, const nir::Operation& operation,
                        const StageInputs& inputs) {
  const Abi& abi = inputs.abi;
  switch (operation.op) {
    case Op::view_index:
      return builder.argument(kWord, abi.view_index);
    case Op::vertex_index:
      return vertex_index(builder, inputs);
    case Op::instance_index:
      return instance_index(builder, inputs);
    case Op::base_vertex:
      return builder.argument(kWord, abi.base_vertex);
    case Op::base_instance:
      return builder.argument(kWord, abi.base_instance);
    case Op::draw_index:
      return builder.argument(kWord, abi.draw_index);
    case Op::load_attribute:
      return load_attribute(builder, operation.slot(), inputs);
    default:
      return lower_pixel_input(builder, operation, inputs.config.pixel);
  }
}

}  // namespace scoria::amd
