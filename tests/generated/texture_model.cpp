#include "generated/texture_model.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "compiler/nir/evaluate.h"
#include "compiler/nir/image.h"
#include "util/bits.h"

namespace scoria::test {
namespace {

using nir::Op;

constexpr uint32_t kElementsPerBinding = 2;  // A descriptor counts in these.
constexpr uint32_t kCubeFaces = 6;

class ImageOp {
 public:
  ImageOp(const nir::Shader& shader, nir::Value value, const nir::LaneValues& lane)
      : op_(nir::ImageOperation::of(shader, value)), value_(value), lane_(lane) {}

  void run(Memory& memory) const {
    const uint32_t binding = word(op_.image) / kElementsPerBinding;
    if (binding == kStorageImageBinding) {
      return access(memory[kStorageImage], 1, {kStorageImageWidth, kStorageImageHeight});
    }
    if (binding < kStorageImageBinding) {
      Words& words = memory[binding == kStripBinding ? kInput : kOutTexels];
      return access(words, kTexelWords, {low_word(words.size() / kTexelWords)});
    }
    for (const Texture& texture : kTextures) {
      if (texture.binding * kElementsPerBinding + texture.element == word(op_.image)) read(texture);
    }
  }

 private:
  using Result = std::array<uint32_t, 4>;
  using Place = std::array<int, 3>;

  uint32_t word(nir::Value source) const { return source ? low_word(lane_(source)) : 0; }
  int integer(nir::Value source) const { return static_cast<int>(word(source)); }
  double real(nir::Value source) const { return nir::to_float(word(source), 32); }
  void give(const Result& result) const {
    for (unsigned i = 0; i < op_.type.components(); ++i) lane_(value_, i) = result[i];
  }

  void access(Words& words, uint32_t components, const Result& size) const {
    if (op_.op == Op::image_size) return give(size);
    const size_t index = word(op_.coordinates[0]) + word(op_.coordinates[1]) * size[0];
    uint32_t* const texel = &words.at(index * components);
    Result old = {0, 0, 0, 1};
    std::copy_n(texel, components, old.begin());
    give(old);
    if (op_.op == Op::image_store) {
      for (unsigned i = 0; i < components; ++i) texel[i] = low_word(lane_(op_.data, i));
    } else if (op_.op == Op::image_compare_swap) {
      if (*texel == word(op_.expected)) *texel = word(op_.data);
    } else if (op_.op == Op::image_atomic && op_.access.atomic == nir::Atomic::add) {
      *texel += word(op_.data);
    } else if (op_.op == Op::image_atomic) {
      if (op_.access.atomic != nir::Atomic::umax) throw std::runtime_error("no model of an atomic");
      *texel = std::max(*texel, word(op_.data));
    }
  }

  void read(const Texture& texture) const {
    if (op_.op == Op::image_levels) return give({texture.levels});
    const uint32_t level = level_of(texture);
    Result result = {};
    if (op_.op == Op::image_size) {
      result[texture.axes()] = texture.layers;
      std::fill_n(result.begin(), texture.axes(), texture.size >> level);
      return give(result);
    }
    constexpr Place kGathered[] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    const bool gathers = op_.op == Op::image_gather;
    for (unsigned i = 0; i < op_.type.components(); ++i) {
      const uint32_t index = index_of(texture, level, gathers ? kGathered[i] : Place{});
      result[i] = texture.word(level, index,
                               op_.compare ? 0
                               : gathers   ? op_.gathered_component()
                                           : i);
      if (!op_.compare) continue;
      result[i] = low_word(nir::from_float(real(op_.compare) < nir::to_float(result[i], 32), 32));
    }
    give(result);
  }

  // An implicit level is taken only from textures that have one.
  uint32_t level_of(const Texture& texture) const {
    if (!nir::takes_sampler(op_.op)) return word(op_.lod);
    const auto length = [&](const std::array<nir::Value, 3>& gradient) {
      return std::hypot(real(gradient[0]), real(gradient[1]), real(gradient[2])) * texture.size;
    };
    const double lod =
        op_.ddx[0] ? std::log2(std::max(length(op_.ddx), length(op_.ddy))) : real(op_.lod);
    return static_cast<uint32_t>(std::clamp<double>(std::round(lod), 0, texture.levels - 1));
  }

  uint32_t index_of(const Texture& texture, uint32_t level, const Place& step) const {
    const bool samples = nir::takes_sampler(op_.op);
    const int size = static_cast<int>(texture.size >> level);
    std::array<double, 4> at = {};
    for (size_t i = 0; i < at.size(); ++i) {
      at[i] = samples ? real(op_.coordinates[i]) : integer(op_.coordinates[i]);
    }
    if (texture.shape == Texture::Shape::cubes) {
      const double major = std::abs(cube_part(Op::cube_major));
      at = {cube_part(Op::cube_s) / major + 0.5, cube_part(Op::cube_t) / major + 0.5,
            cube_part(Op::cube_face) + at[3] * kCubeFaces};
    }
    auto index = static_cast<int>(std::min<double>(at[texture.axes()], texture.layers - 1));
    for (unsigned axis = texture.axes(); axis-- > 0;) {
      const double texels =
          at[axis] * (samples ? size : 1) - (op_.op == Op::image_gather ? 0.5 : 0);
      const int nearest = static_cast<int>(std::floor(texels));
      index = index * size + ((nearest + integer(op_.offset[axis]) + step[axis]) & (size - 1));
    }
    return index;
  }

  double cube_part(Op part) const {
    const uint64_t direction[] = {word(op_.coordinates[0]), word(op_.coordinates[1]),
                                  word(op_.coordinates[2])};
    return nir::to_float(nir::evaluate(part, 32, 32, direction), 32);
  }

  nir::ImageOperation op_;
  nir::Value value_;
  const nir::LaneValues& lane_;
};

}  // namespace

void run_image_op(const nir::Shader& shader, nir::Value value, const nir::LaneValues& lane,
                  Memory& memory) {
  if (shader.op(value) != Op::descriptor) return ImageOp(shader, value, lane).run(memory);
  const nir::Resource& resource = shader.interface.resources[shader[value].immediate()];
  lane(value) = uint64_t{resource.binding} * kElementsPerBinding + lane(shader.source(value, 0));
}

}  // namespace scoria::test
