#include "sim/core/sampler.h"

#include <bit>
#include <cmath>

namespace scoria::sim {
namespace {

using Color = std::array<float, 4>;
using Index3 = std::array<int32_t, 3>;

constexpr int32_t kBorder = -1;
constexpr float kMaxBias = 16;

// Which axes of a direction are a face's s and t, and with which signs.
struct Face {
  unsigned s_axis;
  int s_sign;
  unsigned t_axis;
  int t_sign;
};
constexpr Face kFaces[6] = {{2, -1, 1, -1}, {2, 1, 1, -1}, {0, 1, 2, 1},
                            {0, 1, 2, -1},  {0, 1, 1, -1}, {0, -1, 1, -1}};

// The texel of a neighbouring face that lies just beyond one edge of `face`.
TexelPlace across_edge(unsigned face, int32_t x, int32_t y, int32_t size) {
  // In half texels from the cube's centre, so that texels have odd coordinates.
  const Face& from = kFaces[face];
  Index3 direction = {};
  direction[from.s_axis] = (2 * x + 1 - size) * from.s_sign;
  direction[from.t_axis] = (2 * y + 1 - size) * from.t_sign;
  direction[face / 2] = face % 2 == 0 ? size - 1 : 1 - size;
  const unsigned major = x < 0 || x >= size ? from.s_axis : from.t_axis;
  const unsigned next = 2 * major + (direction[major] < 0 ? 1 : 0);
  const Face& to = kFaces[next];
  return {.x = static_cast<uint32_t>(direction[to.s_axis] * to.s_sign + size - 1) / 2,
          .y = static_cast<uint32_t>(direction[to.t_axis] * to.t_sign + size - 1) / 2,
          .z = next};
}

int32_t wrap_index(Wrap wrap, int32_t index, int32_t size) {
  if (index >= 0 && index < size) return index;
  const int32_t mirrored = index < 0 ? ~index : index;
  switch (wrap) {
    case Wrap::repeat:
      return (index % size + size) % size;
    case Wrap::mirror:
      return std::min(mirrored % (2 * size), 2 * size - 1 - mirrored % (2 * size));
    case Wrap::edge:
      return std::clamp(index, 0, size - 1);
    case Wrap::mirror_edge:
      return std::min(mirrored, size - 1);
    case Wrap::mirror_border:
      return mirrored < size ? mirrored : kBorder;
    case Wrap::border:
      break;
  }
  return kBorder;
}

unsigned axes_of(Dimension dimension) {
  return dimension == Dimension::d1 ? 1 : dimension == Dimension::d3 ? 3 : 2;
}

// Averages texels by weight, or keeps their least or greatest components.
class Accumulator {
 public:
  explicit Accumulator(Reduction reduction) : reduction_(reduction) {}

  void add(const Texel& texel, float weight) {
    const auto color = std::bit_cast<Color>(texel);
    for (unsigned i = 0; i < 4; ++i) {
      if (reduction_ == Reduction::average) {
        sum_[i] = empty_ ? color[i] * weight : sum_[i] + color[i] * weight;
      } else if (empty_ ||
                 (reduction_ == Reduction::min ? color[i] < sum_[i] : color[i] > sum_[i])) {
        sum_[i] = color[i];
      }
    }
    empty_ = false;
  }

  Texel result() const { return std::bit_cast<Texel>(sum_); }

 private:
  Reduction reduction_;
  Color sum_ = {};
  bool empty_ = true;
};

// One level of the texture, as one lookup sees it.
class Level {
 public:
  Level(const Texture& texture, const Sampler& sampler, const Lookup& lookup, uint32_t level)
      : texture_(texture),
        sampler_(sampler),
        lookup_(lookup),
        level_(level),
        axes_(axes_of(texture.dimension)),
        size_(std::bit_cast<Index3>(texture.extent(level))) {
    const bool cube = texture.dimension == Dimension::cube;
    const int32_t faces = cube ? 6 : 1;
    layer_ = faces * std::clamp(lookup.layer, 0, std::max(size_[2] / faces - 1, 0));
    face_ = cube ? std::min<unsigned>(lookup.face, 5) : 0;
    seamless_ = cube && sampler.seamless;
  }

  Texel nearest(const Vector3& coordinates) const {
    Index3 index = {};
    for (unsigned i = 0; i < axes_; ++i) {
      index[i] = static_cast<int32_t>(subtexels(coordinates, i, sampler_.snap_nearest) >>
                                      sampler_.subtexel_bits);
      if (seamless_) index[i] = std::clamp(index[i], 0, size_[i] - 1);
    }
    return texel(index);
  }

  // The first texel of the linear filter's footprint, and the weights of those after it.
  struct Footprint {
    Index3 first = {};
    Vector3 weights = {};
  };

  Footprint footprint(const Vector3& coordinates) const {
    const int64_t one = int64_t{1} << sampler_.subtexel_bits;
    Footprint result;
    for (unsigned i = 0; i < axes_; ++i) {
      int64_t position = subtexels(coordinates, i, true);
      if (seamless_) position = std::clamp<int64_t>(position, 0, size_[i] * one);
      position -= one / 2;
      result.first[i] = static_cast<int32_t>(position >> sampler_.subtexel_bits);
      result.weights[i] = static_cast<float>(position & (one - 1)) / static_cast<float>(one);
    }
    return result;
  }

  Texel linear(const Vector3& coordinates) const {
    const Footprint area = footprint(coordinates);
    Accumulator sum(sampler_.reduction);
    for (unsigned corner = 0; corner < 1U << axes_; ++corner) {
      Index3 index = area.first;
      float weight = 1;
      for (unsigned i = 0; i < axes_; ++i) {
        const bool next = (corner >> i & 1) != 0;
        index[i] += next ? 1 : 0;
        weight *= next ? area.weights[i] : 1 - area.weights[i];
      }
      if (weight != 0) sum.add(texel(index), weight);
    }
    return sum.result();
  }

  // After wrapping and the comparison.
  Texel texel(Index3 index) const {
    if (seamless_) return cube_texel(index[0], index[1]);
    for (unsigned i = 0; i < axes_; ++i) {
      index[i] = wrap_index(sampler_.wrap[i], index[i], size_[i]);
      if (index[i] == kBorder) return compared(border());
    }
    return stored(index[0], index[1], axes_ == 3 ? index[2] : layer_ + face_);
  }

 private:
  int64_t subtexels(const Vector3& coordinates, unsigned axis, bool round) const {
    constexpr double kFar = 1 << 30;
    const double texels = double{coordinates[axis]} * (sampler_.unnormalized ? 1 : size_[axis]);
    const double bounded = std::isnan(texels) ? 0 : std::clamp(texels, -kFar, kFar);
    const double scaled = bounded * (1 << sampler_.subtexel_bits) + (round ? 0.5 : 0);
    return static_cast<int64_t>(std::floor(scaled)) +
           int64_t{lookup_.offset[axis]} * (1 << sampler_.subtexel_bits);
  }

  Texel cube_texel(int32_t x, int32_t y) const {
    const int32_t inner_x = std::clamp(x, 0, size_[0] - 1);
    const int32_t inner_y = std::clamp(y, 0, size_[0] - 1);
    if (x == inner_x && y == inner_y) return stored(x, y, layer_ + face_);
    if (x == inner_x || y == inner_y) {
      const TexelPlace place = across_edge(face_, x, y, size_[0]);
      return stored(place.x, place.y, layer_ + place.z);
    }
    // Only three texels meet at a corner, and together they stand in for the fourth.
    if (texture_.format.integer()) return cube_texel(inner_x, inner_y);
    Accumulator sum(sampler_.reduction);
    sum.add(cube_texel(inner_x, inner_y), 1);
    sum.add(cube_texel(x, inner_y), 1);
    sum.add(cube_texel(inner_x, y), 1);
    auto color = std::bit_cast<Color>(sum.result());
    for (float& component : color) component /= sampler_.reduction == Reduction::average ? 3 : 1;
    return std::bit_cast<Texel>(color);
  }

  Texel stored(uint32_t x, uint32_t y, uint32_t z) const {
    // A descriptor may call something a cube that is not square, or has too few layers.
    const auto inside = [&](uint32_t index, unsigned axis) {
      return std::min<uint32_t>(index, size_[axis] - 1);
    };
    return compared(texture_.load({level_, inside(x, 0), inside(y, 1), inside(z, 2)}));
  }

  Texel border() const {
    Texel color = {0, 0, 0, texture_.format.one()};
    for (unsigned i = 0; i < 4; ++i) {
      if (texture_.format.channels[i].bits != 0) color[i] = sampler_.border[i];
    }
    return color;
  }

  Texel compared(Texel texel) const {
    if (!lookup_.reference) return texel;
    float reference = *lookup_.reference;
    if (texture_.format.numeric() == Numeric::unorm) reference = std::clamp(reference, 0.0F, 1.0F);
    texel[0] = holds(sampler_.compare, reference, std::bit_cast<float>(texel[0])) ? kFloatOne : 0;
    return texel;
  }

  const Texture& texture_;
  const Sampler& sampler_;
  const Lookup& lookup_;
  uint32_t level_;
  unsigned axes_;
  Index3 size_;
  uint32_t layer_;  // Of a cube, that of its first face.
  unsigned face_;
  bool seamless_;
};

// How much of the texture one pixel covers.
struct Scale {
  float lod = 0;  // With the biases.
  unsigned probes = 1;
  Vector3 long_axis = {};  // Along which the probes lie.
};

Scale scale_of(const Texture& texture, const Sampler& sampler, const Lookup& lookup) {
  if (!lookup.gradients) return {.lod = lookup.lod + sampler.bias};
  const std::array<uint32_t, 3> size = texture.extent(texture.first_level);
  const auto length = [&](const Vector3& gradient) {
    double square = 0;
    for (unsigned i = 0; i < axes_of(texture.dimension); ++i) {
      const double texels = double{gradient[i]} * (sampler.unnormalized ? 1 : size[i]);
      square += texels * texels;
    }
    return std::isnan(square) ? 0 : std::sqrt(square);
  };
  const double x = length(lookup.gradients->x);
  const double y = length(lookup.gradients->y);
  const double longer = std::max(x, y);
  double ratio = 1;
  if (sampler.max_anisotropy > 1 && longer > 1 && std::isfinite(longer)) {
    ratio = std::min<double>(longer / std::max(std::min(x, y), 1.0), sampler.max_anisotropy);
  }
  const float bias = std::clamp(lookup.lod + sampler.bias, -kMaxBias, kMaxBias);
  return {.lod = std::log2(static_cast<float>(longer / ratio)) + bias,
          .probes = static_cast<unsigned>(std::ceil(ratio)),
          .long_axis = x > y ? lookup.gradients->x : lookup.gradients->y};
}

struct LevelChoice {
  Filter filter;
  uint32_t level;
  float next_weight = 0;
};

LevelChoice choose_levels(const Texture& texture, const Sampler& sampler, const Lookup& lookup,
                          float lod) {
  const auto first = static_cast<float>(texture.first_level);
  const auto last = static_cast<float>(std::max(texture.first_level, texture.last_level));
  // In this order, a NaN becomes the least level.
  lod = std::min(sampler.max_lod, std::max(std::max(sampler.min_lod, lookup.min_lod), lod));
  const float wanted = first + (sampler.mip == MipFilter::none ? 0 : std::max(lod, 0.0F));
  const float level = std::min(std::max(wanted, texture.min_level), last);
  const bool integer = texture.format.integer();
  const Filter filter = integer ? Filter::nearest : lod <= 0 ? sampler.magnify : sampler.minify;
  if (sampler.mip != MipFilter::linear || integer) {
    return {filter, static_cast<uint32_t>(std::ceil(level + 0.5F) - 1)};
  }
  const uint32_t one = 1U << sampler.subtexel_bits;
  const auto steps = static_cast<uint32_t>(std::floor(double{level} * one + 0.5));
  return {filter, steps >> sampler.subtexel_bits,
          static_cast<float>(steps % one) / static_cast<float>(one)};
}

Texel filter_level(const Level& level, Filter filter, const Vector3& coordinates) {
  return filter == Filter::linear ? level.linear(coordinates) : level.nearest(coordinates);
}

}  // namespace

Texel Texture::load(const TexelPlace& place) const {
  std::array<std::byte, kMaxBlockBytes> bytes = {};
  const unsigned shift = format.block_log2();
  read({place.level, place.x >> shift, place.y >> shift, place.z, place.sample}, bytes.data());
  return decode(format, bytes.data(), place.x, place.y);
}

void project_onto_cube(Lookup& lookup) {
  const Vector3 direction = lookup.coordinates;
  unsigned major = std::abs(direction[1]) >= std::abs(direction[0]) ? 1 : 0;
  if (std::abs(direction[2]) >= std::abs(direction[major])) major = 2;
  lookup.face = 2 * major + (direction[major] < 0 ? 1 : 0);

  const Face& face = kFaces[lookup.face];
  const auto on_face = [&](const Vector3& vector) -> Vector3 {
    const float length = std::abs(direction[major]);
    return {vector[face.s_axis] * static_cast<float>(face.s_sign) / length,
            vector[face.t_axis] * static_cast<float>(face.t_sign) / length,
            vector[major] / direction[major]};
  };
  const Vector3 place = on_face(direction);
  lookup.coordinates = {place[0] / 2 + 0.5F, place[1] / 2 + 0.5F, 0};
  if (!lookup.gradients) return;
  for (Vector3* gradient : {&lookup.gradients->x, &lookup.gradients->y}) {
    const Vector3 change = on_face(*gradient);
    *gradient = {(change[0] - place[0] * change[2]) / 2, (change[1] - place[1] * change[2]) / 2, 0};
  }
}

Texel sample(const Texture& texture, const Sampler& sampler, const Lookup& lookup) {
  const Scale scale = scale_of(texture, sampler, lookup);
  const LevelChoice choice = choose_levels(texture, sampler, lookup, scale.lod);
  const unsigned probes = texture.format.integer() ? 1 : scale.probes;
  if (probes == 1 && choice.next_weight == 0) {
    const Level level(texture, sampler, lookup, choice.level);
    return swizzled(filter_level(level, choice.filter, lookup.coordinates), texture.swizzle,
                    texture.format.one());
  }

  Accumulator sum(sampler.reduction);
  for (unsigned next = 0; next < (choice.next_weight == 0 ? 1U : 2U); ++next) {
    const Level level(texture, sampler, lookup, choice.level + next);
    const float weight = next == 0 ? 1 - choice.next_weight : choice.next_weight;
    for (unsigned probe = 1; probe <= probes; ++probe) {
      const float along = static_cast<float>(probe) / static_cast<float>(probes + 1) - 0.5F;
      Vector3 coordinates = lookup.coordinates;
      for (unsigned i = 0; probes > 1 && i < 3; ++i) coordinates[i] += along * scale.long_axis[i];
      sum.add(filter_level(level, choice.filter, coordinates), weight / static_cast<float>(probes));
    }
  }
  return swizzled(sum.result(), texture.swizzle, kFloatOne);
}

Texel gather(const Texture& texture, const Sampler& sampler, const Lookup& lookup,
             unsigned component) {
  constexpr int32_t kCorners[4][2] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
  if (texture.hides(texture.first_level)) return {};
  const Level level(texture, sampler, lookup, texture.first_level);
  const Index3 first = level.footprint(lookup.coordinates).first;
  Texel result = {};
  for (unsigned i = 0; i < 4; ++i) {
    const Texel texel =
        level.texel({first[0] + kCorners[i][0], first[1] + kCorners[i][1], first[2]});
    result[i] = lookup.reference
                    ? texel[0]
                    : swizzled(texel, texture.swizzle, texture.format.one())[component];
  }
  return result;
}

LevelOfDetail query_lod(const Texture& texture, const Sampler& sampler, const Lookup& lookup) {
  const float lod = scale_of(texture, sampler, lookup).lod;
  const LevelChoice choice = choose_levels(texture, sampler, lookup, lod);
  return {static_cast<float>(choice.level - texture.first_level) + choice.next_weight, lod};
}

}  // namespace scoria::sim
