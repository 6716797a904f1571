#include "sim/amd/descriptors.h"

#include "amd/gfx9/hw/layouts.h"

namespace scoria::sim::amd::gfx9 {
namespace {

namespace own = pm4::gfx9;
using own::DataFormat;
using own::NumberFormat;

// Formats that follow each other in TexelFormat, and differ only in their kind of number.
struct FormatRun {
  pm4::TexelFormat first;
  DataFormat data;
  uint16_t numbers;  // A bit for each NumberFormat.
};

constexpr auto kFormatRuns = [] {
  using enum pm4::TexelFormat;
  using Data = DataFormat;
  constexpr auto bit = [](NumberFormat number) { return 1U << static_cast<unsigned>(number); };
  constexpr uint16_t kUnorm = bit(NumberFormat::unorm);
  constexpr uint16_t kSrgb = bit(NumberFormat::srgb);
  constexpr uint16_t kFloat = bit(NumberFormat::floating);
  constexpr uint16_t kNorms = kUnorm | bit(NumberFormat::snorm);
  constexpr uint16_t kIntegers = bit(NumberFormat::uint) | bit(NumberFormat::sint);
  constexpr uint16_t kFixed =
      kNorms | bit(NumberFormat::uscaled) | bit(NumberFormat::sscaled) | kIntegers;
  return std::to_array<FormatRun>({{r8_unorm, Data::r8, kFixed},
                                   {r16_unorm, Data::r16, kFixed | kFloat},
                                   {r8g8_unorm, Data::r8g8, kFixed},
                                   {r32_uint, Data::r32, kIntegers | kFloat},
                                   {r16g16_unorm, Data::r16g16, kFixed | kFloat},
                                   {r11g11b10_float, Data::r11g11b10, kFloat},
                                   {r10g10b10a2_unorm, Data::r10g10b10a2, kFixed},
                                   {r8g8b8a8_unorm, Data::r8g8b8a8, kFixed},
                                   {r32g32_uint, Data::r32g32, kIntegers | kFloat},
                                   {r16g16b16a16_unorm, Data::r16g16b16a16, kFixed | kFloat},
                                   {r32g32b32_uint, Data::r32g32b32, kIntegers | kFloat},
                                   {r32g32b32a32_uint, Data::r32g32b32a32, kIntegers | kFloat},
                                   {r8_srgb, Data::r8, kSrgb},
                                   {r8g8_srgb, Data::r8g8, kSrgb},
                                   {r8g8b8a8_srgb, Data::r8g8b8a8, kSrgb},
                                   {r9g9b9e5_float, Data::r9g9b9e5, kFloat},
                                   {r5g6b5_unorm, Data::r5g6b5, kUnorm},
                                   {r5g5b5a1_unorm, Data::r5g5b5a1, kUnorm},
                                   {r1g5b5a5_unorm, Data::r1g5b5a5, kUnorm},
                                   {r4g4b4a4_unorm, Data::r4g4b4a4, kUnorm},
                                   {r4g4_unorm, Data::r4g4, kUnorm},
                                   {bc1_unorm, Data::bc1, kUnorm | kSrgb},
                                   {bc2_unorm, Data::bc2, kUnorm | kSrgb},
                                   {bc3_unorm, Data::bc3, kUnorm | kSrgb},
                                   {bc4_unorm, Data::bc4, kNorms},
                                   {bc5_unorm, Data::bc5, kNorms},
                                   {bc6_ufloat, Data::bc6, kNorms},
                                   {bc7_unorm, Data::bc7, kUnorm | kSrgb}});
}();

// By DataFormat and NumberFormat.
constexpr auto kFormats = [] {
  std::array<std::array<pm4::TexelFormat, 16>, 64> formats = {};
  for (size_t data = 1; data < formats.size(); ++data) formats[data].fill(kUnknownFormat);
  for (const FormatRun& run : kFormatRuns) {
    auto next = static_cast<unsigned>(run.first);
    for_each_bit(run.numbers, [&](unsigned number) {
      formats[static_cast<size_t>(run.data)][number] = pm4::TexelFormat(next++);
    });
  }
  return formats;
}();

template <typename Descriptor>
pm4::TexelFormat format_in(const Descriptor& given) {
  return kFormats[static_cast<size_t>(given.data_format)][static_cast<size_t>(given.number_format)];
}

pm4::TexelFormat read_instruction_format(uint32_t number) {
  return kFormats[number % 16][number / 16];
}

// The instruction, and not the descriptor, chooses what is checked.
BufferResource read_buffer(const uint32_t* words, bool indexed) {
  constexpr unsigned kStrideBits = 14;
  const auto given = own::BufferDescriptor::unpack(words);
  BufferResource buffer = common_buffer_fields(given);
  buffer.format = format_in(given);
  if (given.add_tid_enable)
    buffer.stride |= static_cast<uint32_t>(given.data_format) << kStrideBits;
  if (!indexed && !given.add_tid_enable) {
    buffer.out_of_bounds = pm4::OutOfBounds::raw;
  } else if (buffer.stride != 0) {
    buffer.out_of_bounds = pm4::OutOfBounds::structured;
  } else {
    buffer.out_of_bounds = pm4::OutOfBounds::disabled;
    buffer.records = UINT32_MAX;
  }
  return buffer;
}

Format etc_format(DataFormat data, NumberFormat number) {
  if (data < DataFormat::etc2_rgb || data > DataFormat::etc2_rgb_a1) return {};
  constexpr Codec kCodecs[] = {Codec::etc2_rgb, Codec::etc2_rgba, Codec::eac_r, Codec::eac_rg,
                               Codec::etc2_rgb_a1};
  const Codec codec =
      kCodecs[static_cast<size_t>(data) - static_cast<size_t>(DataFormat::etc2_rgb)];
  if (number == NumberFormat::unorm) return block_format(codec, Numeric::unorm);
  if (codec == Codec::eac_r || codec == Codec::eac_rg) {
    return number == NumberFormat::snorm ? block_format(codec, Numeric::snorm) : Format{};
  }
  return number == NumberFormat::srgb ? block_format(codec, Numeric::srgb) : Format{};
}

ImageResource read_image(const uint32_t* words) {
  const auto given = own::ImageDescriptor::unpack(words);
  ImageResource image = common_image_fields(given);
  image.format = format_in(given);
  image.own_format = etc_format(given.data_format, given.number_format);
  image.chain_pitch = given.pitch + 1;
  return image;
}

pm4::SamplerDescriptor read_sampler(const uint32_t* words) {
  auto sampler = pm4::SamplerDescriptor::unpack(words);
  sampler.aniso_override = own::SamplerDescriptor::unpack(words).aniso_override;
  return sampler;
}

}  // namespace

const DescriptorReader kDescriptorReader = {read_buffer, read_image, read_sampler,
                                            read_instruction_format};

}  // namespace scoria::sim::amd::gfx9
