#include "sim/adreno/image.h"

#include "sim/adreno/variant.h"
#include "util/bits.h"

namespace scoria::sim::adreno {
namespace {

using scoria::adreno::Gpu;

constexpr uint32_t kLeastTiledWidth = 16;
constexpr unsigned kLodBiasBits = 13;
constexpr unsigned kMostAnisotropyLog2 = 4;

float level_of_detail(int64_t fixed) {
  return static_cast<float>(fixed) / (1 << pm4::kLodFractionBits);
}

Dimension dimension_of(pm4::TextureType type) {
  if (type == pm4::TextureType::d3) return Dimension::d3;
  if (type == pm4::TextureType::cube) return Dimension::cube;
  return type == pm4::TextureType::d1 ? Dimension::d1 : Dimension::d2;
}

// Nothing if a field is not a swizzle.
std::optional<Swizzle> swizzle_of(const auto& descriptor) {
  Swizzle swizzle = {};
  size_t index = 0;
  for (const pm4::Swizzle field : {descriptor.x, descriptor.y, descriptor.z, descriptor.w}) {
    if (field > pm4::Swizzle::one) return std::nullopt;
    swizzle[index++] = static_cast<Select>(field);
  }
  return swizzle;
}

// The rows that a tiled level takes are a multiple of this.
uint32_t row_alignment(const Format& format, uint32_t samples, bool any_format) {
  const bool two_bytes = !any_format && format.bytes == 2 && format.channels[0].bits == 8;
  return samples == 1 && (format.bytes == 1 || two_bytes) ? 32 : 16;
}

// The table holds each colour in many forms. This gives the one for a format, and its bits.
std::pair<Format, uint64_t> border_form(const pm4::BorderColor& entry, const Format& format) {
  const Numeric numeric = format.numeric();
  const bool has_sign = numeric == Numeric::snorm;
  const Format halves =
      plain_format(format.integer() ? numeric : Numeric::floating, 16, 16, 16, 16);
  if (numeric == Numeric::srgb) return {halves, entry.srgb};
  if (format.compressed() || (numeric != Numeric::unorm && !has_sign))
    return {halves, entry.float16};
  switch (std::max(format.channels[0].bits, format.channels[3].bits)) {
    case 4:
      return {plain_format(numeric, 4, 4, 4, 4), entry.rgba4};
    case 5:
      if (format.channels[3].bits == 0) return {plain_format(numeric, 5, 6, 5), entry.r5g6b5};
      return {plain_format(numeric, 5, 5, 5, 1), entry.rgb5a1};
    case 8:
      return {plain_format(numeric, 8, 8, 8, 8), has_sign ? entry.snorm8 : entry.unorm8};
    case 10:
      return {plain_format(numeric, 10, 10, 10, 2), entry.rgb10a2};
    case 24:
      return {plain_format(numeric, 24, 8), entry.z24};
    default:
      return {plain_format(numeric, 16, 16, 16, 16), has_sign ? entry.snorm16 : entry.unorm16};
  }
}

Texel border_color(const Format& format, uint64_t table, uint32_t index, Job& job) {
  using Words = std::array<uint32_t, pm4::BorderColor::kDwords>;
  if (table == 0 || table % sizeof(Words) != 0) {
    job.report(Check::reg, "the table of border colours is not set, or not aligned to {} bytes",
               sizeof(Words));
    return {};
  }
  const auto words = job.load<Words>(Cache::l2, table + index * sizeof(Words));
  const auto entry = pm4::BorderColor::unpack(words.data());
  if (format.channels[0].bits == 32) return {entry.red, entry.green, entry.blue, entry.alpha};
  const auto [form, bits] = border_form(entry, format);
  return decode(form, reinterpret_cast<const std::byte*>(&bits));
}

}  // namespace

Image::Image(TextureWords words, const Gpu& gpu, Job& job, Cache cache) : job_(job), cache_(cache) {
  if (words == TextureWords{}) return;
  any_format_ = variant_of(gpu).take_any_format(words);
  const auto descriptor = pm4::TextureDescriptor::unpack(words.data());
  if (descriptor.compressed) refuse(words, "UBWC is not simulated");
  format = texel_format(descriptor.format, descriptor.swap, descriptor.srgb);
  if (descriptor.format == pm4::Format::z24_uint_s8_uint && !gpu.can.has_z24_uint_s8_uint)
    refuse(words, "this GPU does not have its format");
  if (!format.valid()) refuse(words, "its format is not simulated");
  const std::optional<Swizzle> selects = swizzle_of(descriptor);
  if (!selects || descriptor.type > pm4::TextureType::buffer) refuse(words, "a mode is unknown");
  swizzle = *selects;
  if (descriptor.type == pm4::TextureType::buffer) {
    set_buffer(words, gpu);
    return;
  }
  if (descriptor.pack() != words) refuse(words, "it has unknown bits");
  if (descriptor.width == 0 || descriptor.height == 0) refuse(words, "its extent is empty");
  dimension = dimension_of(descriptor.type);
  width = descriptor.width;
  height = descriptor.height;
  // Turnip's blits from a buffer leave it zero.
  depth = std::max(descriptor.depth, 1U) * (dimension == Dimension::cube ? 6 : 1);
  samples = 1U << static_cast<unsigned>(descriptor.samples);
  last_level = descriptor.last_level;
  min_level = level_of_detail(descriptor.min_lod);
  // Turnip converts a negative float for a view that starts at a later level. On ARM that gives 0,
  // but on x86 it wraps to a level which no view has.
  if (min_level > static_cast<float>(last_level)) min_level = 0;
  set_levels(descriptor, gpu);
}

void Image::refuse(const TextureWords& words, std::string_view cause) const {
  job_.stop("address check: {}, in the texture descriptor {:#x} {:#x} {:#x} {:#x} {:#x} {:#x}",
            cause, words[0], words[1], words[2], words[3], words[4], words[5]);
}

void Image::set_buffer(const TextureWords& words, const Gpu& gpu) {
  const auto descriptor = pm4::TexelBufferDescriptor::unpack(words.data());
  if (descriptor.pack() != words || descriptor.texels_per_element != 1)
    refuse(words, "it has unknown bits");
  is_buffer_ = true;
  dimension = Dimension::d1;
  width = descriptor.texels;
  first_texel_ = descriptor.first_texel;
  levels_[0] =
      TexelLayout({.address = descriptor.address, .element_bytes = format.bytes}, gpu, job_);
}

void Image::set_levels(const pm4::TextureDescriptor& descriptor, const Gpu& gpu) {
  TexelLayout::Shape shape = {.address = descriptor.address,
                              .pitch = descriptor.pitch,
                              .layer_pitch = uint64_t{descriptor.array_pitch} * pm4::kPageBytes,
                              .element_bytes = format.bytes * samples,
                              .tile_mode = descriptor.tile_mode};
  levels_[0] = TexelLayout(shape, gpu, job_);
  for (uint32_t level = 1; level <= last_level; ++level) {
    const std::array<uint32_t, 3> before = extent(level - 1);
    if (dimension == Dimension::d3) {
      shape.address += shape.layer_pitch * before[2];
      shape.layer_pitch =
          std::max(shape.layer_pitch / 4, uint64_t{descriptor.min_slice_size} * pm4::kPageBytes);
    } else {
      const uint32_t rows = div_round_up(before[1], 1U << format.block_log2());
      const uint32_t alignment =
          levels_[level - 1].is_tiled() ? row_alignment(format, samples, any_format_) : 1;
      shape.address += uint64_t{shape.pitch} * align_up(rows, alignment);
    }
    shape.pitch = align_up(std::max(descriptor.pitch >> level, 1U),
                           pm4::kSurfaceAlignment << descriptor.pitch_alignment);
    if (!descriptor.tile_all && extent(level)[0] < kLeastTiledWidth)
      shape.tile_mode = pm4::TileMode::linear;
    levels_[level] = TexelLayout(shape, gpu, job_);
  }
}

Texel Image::fetch(const TexelPlace& place) const {
  if (is_null()) return {};
  const Texel outside = {0, 0, 0, format.channels[3].bits != 0 ? 0 : format.one()};
  return swizzled(has(place) ? load(place) : outside, swizzle, format.one());
}

Sampler decode_sampler(const SamplerWords& words, const Format& format, uint64_t border_colors,
                       Job& job) {
  constexpr Wrap kWraps[] = {Wrap::repeat, Wrap::edge, Wrap::mirror, Wrap::border,
                             Wrap::mirror_edge};
  const auto found = pm4::SamplerDescriptor::unpack(words.data());
  const pm4::Wrap last_wrap = std::max({found.wrap_s, found.wrap_t, found.wrap_r});
  if (found.pack() != words || last_wrap > pm4::Wrap::mirror_clamp_to_edge ||
      found.reduction > pm4::Reduction::max || found.anisotropy > kMostAnisotropyLog2 ||
      std::max(found.magnify, found.minify) == pm4::TextureFilter::cubic) {
    job.stop("address check: a mode is not simulated, in the sampler {:#x} {:#x} {:#x} {:#x}",
             words[0], words[1], words[2], words[3]);
  }
  const auto wrap = [&](pm4::Wrap mode) { return kWraps[static_cast<size_t>(mode)]; };
  const auto filter = [](pm4::TextureFilter mode) {
    return mode == pm4::TextureFilter::nearest ? Filter::nearest : Filter::linear;
  };
  const MipFilter mip = found.linear_mipmaps ? MipFilter::linear : MipFilter::nearest;
  const bool anisotropic = found.minify == pm4::TextureFilter::anisotropic;
  Sampler sampler = {
      .wrap = {wrap(found.wrap_s), wrap(found.wrap_t), wrap(found.wrap_r)},
      .magnify = filter(found.magnify),
      .minify = filter(found.minify),
      .mip = found.no_mipmaps ? MipFilter::none : mip,
      .reduction = static_cast<Reduction>(found.reduction),
      .compare = static_cast<Compare>(found.compare),
      .unnormalized = found.unnormalized,
      .seamless = !found.cube_seams,
      .max_anisotropy = static_cast<uint8_t>(anisotropic ? 1U << found.anisotropy : 1),
      .bias = level_of_detail(sign_extend(found.lod_bias, kLodBiasBits)),
      .min_lod = level_of_detail(found.min_lod),
      .max_lod = level_of_detail(found.max_lod)};
  if (std::find(sampler.wrap.begin(), sampler.wrap.end(), Wrap::border) != sampler.wrap.end())
    sampler.border = border_color(format, border_colors, found.border, job);
  return sampler;
}

}  // namespace scoria::sim::adreno
