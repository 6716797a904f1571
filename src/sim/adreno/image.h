// Descriptors of textures and samplers, as the core's sampler wants them.
#pragma once

#include "sim/adreno/formats.h"
#include "sim/adreno/texel_layout.h"
#include "sim/core/job.h"
#include "sim/core/sampler.h"

namespace scoria::sim::adreno {

using TextureWords = std::array<uint32_t, pm4::TextureDescriptor::kDwords>;
using SamplerWords = std::array<uint32_t, pm4::SamplerDescriptor::kDwords>;

// A texture, a storage image or a texel buffer. A null descriptor gives one without texels.
class Image final : public Texture {
 public:
  // Stops the job at a descriptor that it does not know.
  Image(TextureWords words, const scoria::adreno::Gpu& gpu, Job& job, Cache cache);
  // The blitter's source, whose format and extent the caller sets.
  Image(const TexelLayout& surface, Job& job)
      : job_(job), cache_(Cache::vector), levels_{surface} {}

  bool is_null() const { return !format.valid(); }
  bool is_buffer() const { return is_buffer_; }
  // Unlike contains(), it knows images without texels, and that `min_level` hides levels.
  bool has(const TexelPlace& place) const {
    if (is_buffer_) return place.x < width && place.level == 0;
    return !is_null() && contains(place) && place.level >= static_cast<uint32_t>(min_level);
  }

  // `x` and `y` count blocks.
  uint64_t address_of(const TexelPlace& place) const {
    return levels_[place.level].address_of(place.x + first_texel_, is_buffer_ ? 0 : place.y,
                                           place.z) +
           uint64_t{place.sample} * format.bytes;
  }

  void read(const TexelPlace& place, std::byte* bytes) const override {
    job_.read(cache_, address_of(place), bytes, format.bytes);
  }

  // After the swizzle. Outside the image, memory counts as zeros.
  Texel fetch(const TexelPlace& place) const;

 private:
  static constexpr unsigned kMaxLevels = 16;

  void set_buffer(const TextureWords& words, const scoria::adreno::Gpu& gpu);
  void set_levels(const pm4::TextureDescriptor& descriptor, const scoria::adreno::Gpu& gpu);
  [[noreturn]] void refuse(const TextureWords& words, std::string_view cause) const;

  Job& job_;
  Cache cache_;
  bool is_buffer_ = false;
  bool any_format_ = false;
  uint32_t first_texel_ = 0;
  std::array<TexelLayout, kMaxLevels> levels_;
};

// The border colour depends on the format, and comes from the table at `border_colors`.
Sampler decode_sampler(const SamplerWords& words, const Format& format, uint64_t border_colors,
                       Job& job);

}  // namespace scoria::sim::adreno
