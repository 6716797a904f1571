// The two numbers by which GFX9 knows a format.
#pragma once

#include "amd/gfx9/hw/layouts.h"

namespace scoria::amd::pm4::gfx9 {

struct SplitFormat {
  DataFormat data = DataFormat::invalid;
  NumberFormat number = NumberFormat::unorm;

  // As MTBUF instructions hold it.
  constexpr uint32_t packed() const {
    return static_cast<uint32_t>(data) | static_cast<uint32_t>(number) << 4;
  }
};

// Formats that follow each other in TexelFormat, and differ only in their kind of number.
struct FormatRun {
  TexelFormat first;
  DataFormat data;
  uint16_t numbers;  // A bit for each NumberFormat.
};

constexpr auto kFormatRuns = [] {
  using enum TexelFormat;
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

// By TexelFormat.
inline constexpr std::array<SplitFormat, 256> kSplitFormats = [] {
  std::array<SplitFormat, 256> formats = {};
  for (const FormatRun& run : kFormatRuns) {
    auto next = static_cast<unsigned>(run.first);
    for_each_bit(run.numbers, [&](unsigned number) {
      formats[next++] = {run.data, static_cast<NumberFormat>(number)};
    });
  }
  return formats;
}();

constexpr SplitFormat split_format(TexelFormat format) {
  return kSplitFormats[static_cast<unsigned>(format)];
}

}  // namespace scoria::amd::pm4::gfx9
