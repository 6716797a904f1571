// The instructions of category 5 that use a texture. instruction.h gives the order of their
// sources.
#include <cmath>

#include "sim/adreno/shader/access.h"
#include "sim/adreno/shader/descriptors.h"
#include "util/half.h"

namespace scoria::sim::adreno {
namespace {

using isa::Opcode;

constexpr unsigned kFirstGradient = 4;
constexpr unsigned kOffsetBits = 7;
constexpr float kMostLayers = 1 << 14;

// What an instruction has besides coordinates.
enum class Extra : uint8_t { none, level, sample, bias, gradients };

// A quad has one pair of gradients, taken from the places of its first three fibers.
Gradients gradients_of_quad(unsigned fiber, auto place) {
  const unsigned first = fiber & ~3U;
  const Vector3 origin = place(first);
  Gradients gradients = {place(first + 1), place(first + 2)};
  for (unsigned axis = 0; axis < origin.size(); ++axis) {
    gradients.x[axis] -= origin[axis];
    gradients.y[axis] -= origin[axis];
  }
  return gradients;
}

Sampler sampler_for(const Wave& wave, const Image& image, Slot slot) {
  if (image.is_null()) return {};
  if (image.is_buffer() || image.samples != 1)
    wave.job().stop("address check: a buffer or a multisampled texture cannot be filtered");
  return decode_sampler(sampler_words(wave, slot), image.format, wave.stage().border_colors,
                        wave.job());
}

// Turnip's blits sample without helpers, where the level of detail changes nothing.
bool uses_gradients(const Sampler& sampler) {
  return sampler.mip != MipFilter::none || sampler.magnify != sampler.minify ||
         sampler.max_anisotropy > 1;
}

// The registers of an instruction's sources, once it is checked that they may be read.
class Sources {
 public:
  Sources(Wave& wave, const Step& step, Extra extra)
      : wave_(wave),
        resource_(step.instruction.resource),
        first_(register_of(step.instruction.sources[isa::kAddress])),
        second_(register_of(step.instruction.sources[isa::kData])),
        axes_(resource_.three_d ? 3 : 2),
        layer_(axes_ + resource_.shadow),
        offsets_(resource_.offsets ? axes_ : 0) {
    if (resource_.projected) wave.job().stop("opcode check: projection is not simulated");
    const unsigned count = layer_ + resource_.arrayed + (extra == Extra::sample);
    check(first_, count);
    if (extra == Extra::gradients) {
      if (count > kFirstGradient)
        wave.job().stop("opcode check: the coordinates leave no room for gradients");
      check(first_ + kFirstGradient, 2 * axes_);
    }
    check(second_, offsets_ + (extra == Extra::level || extra == Extra::bias));
  }

  TexelPlace place(unsigned fiber, Extra extra) const {
    std::array<uint32_t, 3> at = {};
    for (unsigned axis = 0; axis < axes_; ++axis)
      at[axis] = integer(first_ + axis, fiber) + offset(axis, fiber);
    if (resource_.arrayed) at[2] = integer(first_ + layer_, fiber);
    return {extra == Extra::level ? integer(second_ + offsets_, fiber) : 0, at[0], at[1], at[2],
            extra == Extra::sample ? integer(first_ + layer_ + resource_.arrayed, fiber) : 0};
  }

  Lookup lookup(unsigned fiber, Extra extra) const {
    Lookup lookup = {.coordinates = vector(first_, fiber)};
    if (resource_.shadow) lookup.reference = real(first_ + axes_, fiber);
    if (resource_.arrayed) {
      // It is not rounded: compilers add a half.
      const float layer = real(first_ + layer_, fiber);
      lookup.layer = layer > 0 ? static_cast<int32_t>(std::min(layer, kMostLayers)) : 0;
    }
    for (unsigned axis = 0; axis < offsets_; ++axis) lookup.offset[axis] = offset(axis, fiber);
    if (extra == Extra::level || extra == Extra::bias) lookup.lod = real(second_ + offsets_, fiber);
    if (extra == Extra::gradients) {
      const Register gradients = first_ + kFirstGradient;
      lookup.gradients = {vector(gradients, fiber), vector(gradients + axes_, fiber)};
    }
    return lookup;
  }

  Vector3 coordinates(unsigned fiber) const { return vector(first_, fiber); }

 private:
  void check(Register first, unsigned count) const {
    Lanes scratch;
    for (unsigned index = 0; index < count; ++index) wave_.read(first + index, scratch);
  }

  uint32_t integer(Register reg, unsigned fiber) const {
    const uint32_t bits = wave_.peek(reg, fiber);
    return reg.half ? sign_extend(bits, 16) : bits;
  }

  float real(Register reg, unsigned fiber) const {
    const uint32_t bits = wave_.peek(reg, fiber);
    return reg.half ? half_to_float(bits) : std::bit_cast<float>(bits);
  }

  Vector3 vector(Register first, unsigned fiber) const {
    return {real(first, fiber), real(first + 1, fiber), axes_ == 3 ? real(first + 2, fiber) : 0};
  }

  int32_t offset(unsigned axis, unsigned fiber) const {
    if (axis >= offsets_) return 0;
    return static_cast<int32_t>(sign_extend(wave_.peek(second_ + axis, fiber), kOffsetBits));
  }

  Wave& wave_;
  const isa::Resource& resource_;
  Register first_;
  Register second_;
  unsigned axes_;
  unsigned layer_;  // Which of the first source's registers has it.
  unsigned offsets_;
};

// Gives each fiber what `operation` makes of its texture, its sampler and its lookup.
void look_up(Wave& wave, const Step& step, Extra extra, bool implicit, auto operation) {
  const Sources sources(wave, step, extra);
  Images images(wave, step, Cache::vector);
  std::optional<std::pair<Slot, Slot>> decoded;
  Sampler sampler;
  load_texels(wave, step, step.instruction.write_mask, [&](unsigned fiber) {
    const Image& image = images.of(fiber);
    if (image.is_null()) return Texel{};
    const std::pair slots = {images.slots.resource(fiber), images.slots.sampler(fiber)};
    if (decoded != slots) {
      sampler = sampler_for(wave, image, slots.second);
      if (implicit) check_quads(wave, uses_gradients(sampler) ? kCoarseFibers : 0);
    }
    decoded = slots;
    Lookup lookup = sources.lookup(fiber, extra);
    if (implicit)
      lookup.gradients =
          gradients_of_quad(fiber, [&](unsigned other) { return sources.coordinates(other); });
    if (image.dimension == Dimension::cube) project_onto_cube(lookup);
    return operation(image, sampler, lookup);
  });
}

template <Extra kExtra, bool kImplicit = false>
void sample_texture(Wave& wave, const Step& step) {
  const bool half = step.instruction.results[0].half;
  look_up(wave, step, kExtra, kImplicit,
          [half](const Image& image, const Sampler& sampler, const Lookup& lookup) {
            return in_registers(sample(image, sampler, lookup), half, image.format);
          });
}

void sample_with_gradients(Wave& wave, const Step& step) {
  if (wave.stage().kind == Stage::Kind::vertex)
    wave.job().report(Check::opcode, "the vertex stage needs samgp0 to samgp3 in place of samgq");
  sample_texture<Extra::gradients>(wave, step);
}

// It serves one fiber of each quad.
template <unsigned kFiber>
void sample_one_with_gradients(Wave& wave, const Step& step) {
  wave.run_for(in_every_quad(1 << kFiber), sample_texture<Extra::gradients>, step);
}

template <unsigned kComponent>
void gather_texels(Wave& wave, const Step& step) {
  const bool half = step.instruction.results[0].half;
  look_up(wave, step, Extra::none, false,
          [half](const Image& image, const Sampler& sampler, const Lookup& lookup) {
            return in_registers(gather(image, sampler, lookup, kComponent), half, image.format);
          });
}

void get_lod(Wave& wave, const Step& step) {
  look_up(wave, step, Extra::none, true,
          [](const Image& image, const Sampler& sampler, const Lookup& lookup) {
            const auto fixed = [](float lod) -> uint32_t {
              constexpr float kFar = 32;
              return std::lround(std::clamp(lod, -kFar, kFar) * (1 << pm4::kLodFractionBits));
            };
            const LevelOfDetail lod = query_lod(image, sampler, lookup);
            return Texel{fixed(lod.accessed), fixed(lod.unclamped), kPoison, kPoison};
          });
}

template <Extra kExtra>
void fetch_texel(Wave& wave, const Step& step) {
  if (step.instruction.resource.vector) return load_through_texture_cache(wave, step);
  const Sources sources(wave, step, kExtra);
  Images images(wave, step, Cache::vector);
  const bool half = step.instruction.results[0].half;
  load_texels(wave, step, step.instruction.write_mask, [&](unsigned fiber) {
    const Image& image = images.of(fiber);
    return in_registers(image.fetch(sources.place(fiber, kExtra)), half, image.format);
  });
}

// `answer` takes an image that is not null, and a fiber.
void query(Wave& wave, const Step& step, auto answer) {
  Images images(wave, step, Cache::vector);
  load_texels(wave, step, step.instruction.write_mask, [&](unsigned fiber) {
    const Image& image = images.of(fiber);
    return image.is_null() ? Texel{} : answer(image, fiber);
  });
}

// The third component shrinks with the level, and the fourth counts layers or cubes.
void get_size(Wave& wave, const Step& step) {
  Lanes scratch;
  const Lanes& levels = wave.read(register_of(step.instruction.sources[isa::kAddress]), scratch);
  query(wave, step, [&](const Image& image, unsigned fiber) {
    if (image.is_buffer()) wave.job().report(Check::opcode, "the size of a buffer needs getbuf");
    const uint32_t layers = image.depth / (image.dimension == Dimension::cube ? 6 : 1);
    const auto reduced = [&](uint32_t size) { return std::max(size >> (levels[fiber] & 31), 1U); };
    return Texel{reduced(image.width), reduced(image.height), reduced(layers), layers};
  });
}

void get_buffer_size(Wave& wave, const Step& step) {
  query(wave, step, [](const Image& image, unsigned /*fiber*/) {
    return Texel{image.width, kPoison, kPoison, kPoison};
  });
}

void get_info(Wave& wave, const Step& step) {
  query(wave, step, [](const Image& image, unsigned /*fiber*/) {
    return Texel{kPoison, kPoison, image.last_level + 1, image.samples};
  });
}

}  // namespace

void prefetch_texture(Wave& wave, const Prefetch& prefetch,
                      std::span<const std::array<float, 2>> weights) {
  if (!check_varying(wave, prefetch.location) || !check_varying(wave, prefetch.location + 1))
    return;
  const Image image(texture_words(wave, prefetch.texture), wave.core->gpu, wave.job(),
                    Cache::vector);
  const Sampler sampler = sampler_for(wave, image, prefetch.sampler);
  const auto place = [&](unsigned fiber) -> Vector3 {
    const Varying* first = wave.pixels.varyings[fiber / 4] + prefetch.location;
    const auto [i, j] = weights[fiber];
    return {first[0].at(i, j), first[1].at(i, j)};
  };
  for_each_fiber(wave.running, [&](unsigned fiber) {
    const Lookup lookup = {.coordinates = place(fiber),
                           .gradients = gradients_of_quad(fiber, place)};
    const Texel texel = image.is_null() ? Texel{}
                                        : in_registers(sample(image, sampler, lookup),
                                                       prefetch.first.half, image.format);
    for_each_bit(prefetch.mask,
                 [&](unsigned index) { wave.poke(prefetch.first + index, fiber, texel[index]); });
  });
  for_each_bit(prefetch.mask, [&](unsigned index) {
    wave.check_footprint(prefetch.first + index);
    wave.hazards.preload_late(prefetch.first + index, wave.running);
  });
}

void add_textures(Behaviours& all) {
  const auto add = [&](Opcode opcode, void (*run)(Wave&, const Step&), bool reads_memory = true) {
    all[opcode] = {.run = run, .wait = Wait::sy, .accesses_memory = reads_memory};
  };
  add(Opcode::isam, fetch_texel<Extra::none>);
  add(Opcode::isaml, fetch_texel<Extra::level>);
  add(Opcode::isamm, fetch_texel<Extra::sample>);
  add(Opcode::sam, sample_texture<Extra::none, true>);
  add(Opcode::samb, sample_texture<Extra::bias, true>);
  add(Opcode::saml, sample_texture<Extra::level>);
  add(Opcode::samgq, sample_with_gradients);
  add(Opcode::samgp0, sample_one_with_gradients<0>);
  add(Opcode::samgp1, sample_one_with_gradients<1>);
  add(Opcode::samgp2, sample_one_with_gradients<2>);
  add(Opcode::samgp3, sample_one_with_gradients<3>);
  add(Opcode::gather4r, gather_texels<0>);
  add(Opcode::gather4g, gather_texels<1>);
  add(Opcode::gather4b, gather_texels<2>);
  add(Opcode::gather4a, gather_texels<3>);
  add(Opcode::getlod, get_lod, false);
  add(Opcode::getsize, get_size, false);
  add(Opcode::getbuf, get_buffer_size, false);
  add(Opcode::getinfo, get_info, false);
}

}  // namespace scoria::sim::adreno
