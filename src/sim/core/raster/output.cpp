#include "sim/core/raster/output.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "sim/core/coherence.h"
#include "sim/core/job.h"
#include "util/bits.h"

namespace scoria::sim {
namespace {

using Color = std::array<float, 4>;

// One texel of a surface, read into a register of the unit.
class Cell {
 public:
  Cell(Job& job, Cache cache, const Surface& surface, const SamplePlace& place)
      : job_(job), cache_(cache), format_(surface.format), address_(surface.address(place)) {
    job.read(cache, address_, words.data(), format_.bytes);
  }

  void write() const { job_.write(cache_, address_, words.data(), format_.bytes); }
  std::byte* bytes() { return reinterpret_cast<std::byte*>(words.data()); }

  // The stored bits of the first component.
  uint32_t first() const {
    const Channel channel = format_.channels[0];
    return words[channel.offset / 32] >> channel.offset % 32 & low_mask(channel.bits);
  }
  void write_first(uint32_t value) {
    const Channel channel = format_.channels[0];
    words[channel.offset / 32] ^= (first() ^ value) << channel.offset % 32;
    write();
  }

  Texel words = {};

 private:
  Job& job_;
  Cache cache_;
  const Format& format_;
  uint64_t address_;
};

uint8_t apply(StencilOp op, uint8_t stored, uint8_t reference) {
  switch (op) {
    case StencilOp::zero:
      return 0;
    case StencilOp::replace:
      return reference;
    case StencilOp::increment_clamp:
      return std::min(stored + 1, 0xff);
    case StencilOp::decrement_clamp:
      return std::max(stored - 1, 0);
    case StencilOp::invert:
      return ~stored;
    case StencilOp::increment_wrap:
      return stored + 1;
    case StencilOp::decrement_wrap:
      return stored - 1;
    case StencilOp::keep:
      break;
  }
  return stored;
}

// The fragment's depth is compared as the surface would hold it.
bool test_depth(Job& job, const DepthStencilState& state, const SamplePlace& place, float depth) {
  if (!state.depth_test || !state.depth) return true;
  Cell cell(job, Cache::depth, *state.depth, place);
  const Channel channel = state.depth->format.channels[0];
  const uint32_t incoming = encode_channel(channel, std::bit_cast<uint32_t>(depth));
  const bool passes = channel.numeric == Numeric::floating
                          ? holds(state.depth_compare, depth, std::bit_cast<float>(cell.first()))
                          : holds(state.depth_compare, incoming, cell.first());
  if (passes && state.depth_write) cell.write_first(incoming);
  return passes;
}

bool within_bounds(Job& job, const DepthStencilState& state, const SamplePlace& place) {
  if (!state.bounds_test || !state.depth) return true;
  const Channel channel = state.depth->format.channels[0];
  const auto as_stored = [&](uint32_t bits) {
    return std::bit_cast<float>(decode_channel(channel, bits));
  };
  const auto bound = [&](float value) {
    return as_stored(encode_channel(channel, std::bit_cast<uint32_t>(value)));
  };
  const float stored = as_stored(Cell(job, Cache::depth, *state.depth, place).first());
  return stored >= bound(state.min_bound) && stored <= bound(state.max_bound);
}

// The operands of the blend equations. A fixed-point target clamps them. A factor that is made from
// them may reach 2 for a signed one, as on GPUs that pass the conformance tests.
class Blender {
 public:
  Blender(const Format& format, const Color& constant, const Texel& source, const Texel& second,
          const Texel& stored)
      : clamps_(format.numeric() != Numeric::floating),
        lowest_(format.numeric() == Numeric::snorm ? -1 : 0),
        source_(clamped(std::bit_cast<Color>(source))),
        second_(clamped(std::bit_cast<Color>(second))),
        constant_(clamped(constant)),
        stored_(std::bit_cast<Color>(stored)) {}

  float evaluate(const BlendEquation& equation, unsigned i) const {
    const float source = term(source_[i], equation.source, i);
    const float target = term(stored_[i], equation.target, i);
    switch (equation.op) {
      case BlendOp::subtract:
        return source - target;
      case BlendOp::reverse_subtract:
        return target - source;
      case BlendOp::min:
        return std::fmin(source_[i], stored_[i]);
      case BlendOp::max:
        return std::fmax(source_[i], stored_[i]);
      case BlendOp::add:
        break;
    }
    return source + target;
  }

 private:
  float clamped(float value) const {
    return !clamps_ ? value : std::isnan(value) ? 0 : std::clamp(value, lowest_, 1.0F);
  }
  Color clamped(Color color) const {
    for (float& value : color) value = clamped(value);
    return color;
  }

  // The factor zero also silences an infinity or a NaN.
  float term(float value, BlendFactor factor, unsigned i) const {
    return factor == BlendFactor::zero ? 0 : value * weight(factor, i);
  }

  float weight(BlendFactor factor, unsigned i) const {
    if (factor == BlendFactor::source_alpha_saturate)
      return i == 3 ? 1 : std::min(source_[3], 1 - stored_[3]);
    // The others come in pairs, of a value and of one less that value.
    const auto number =
        static_cast<unsigned>(factor) - (factor > BlendFactor::source_alpha_saturate ? 1 : 0);
    const float values[] = {0,          source_[i],   stored_[i],   source_[3],
                            stored_[3], constant_[i], constant_[3], second_[i],
                            second_[3]};
    return number % 2 == 0 ? values[number / 2] : 1 - values[number / 2];
  }

  bool clamps_;
  float lowest_;
  Color source_;
  Color second_;
  Color constant_;
  Color stored_;
};

uint32_t apply_logic(uint8_t table, uint32_t source, uint32_t stored) {
  const auto row = [table](unsigned number) { return 0 - (table >> number & 1U); };
  return (~source & ~stored & row(0)) | (~source & stored & row(1)) | (source & ~stored & row(2)) |
         (source & stored & row(3));
}

void write_color(Cell& cell, const ColorTarget& target, const Color& constant, const Texel& source,
                 const Texel& second) {
  const Format& format = target.surface->format;
  const Texel before = cell.words;
  const bool blends = target.blend && !format.integer();
  encode(format,
         blends ? blend(target, constant, source, second, decode(format, cell.bytes())) : source,
         cell.bytes(), target.write_mask);
  if (target.logic_op != kLogicCopy && format.numeric() != Numeric::floating &&
      format.numeric() != Numeric::srgb) {
    for_each_bit(target.write_mask & format.components(), [&](unsigned i) {
      const Channel channel = format.channels[i];
      uint32_t& word = cell.words[channel.offset / 32];
      const uint32_t result = apply_logic(target.logic_op, word, before[channel.offset / 32]);
      word ^= (word ^ result) & low_mask(channel.bits) << channel.offset % 32;
    });
  }
  cell.write();
}

// Whether it overwrites a whole word, which then need not be read.
bool replaces_word(const ColorTarget& target) {
  const Format& format = target.surface->format;
  const auto& [x, y, z, w] = format.channels;
  return !target.blend && target.logic_op == kLogicCopy && target.write_mask == kAllComponents &&
         format.codec == Codec::plain && format.bytes == 4 &&
         x.bits + y.bits + z.bits + w.bits == 32;
}

void resolve(Job& job, const ColorState& state, SamplePlace place, uint32_t coverage) {
  const Surface* from = state.targets[0].surface;
  const Surface* to = state.targets[1].surface;
  if (!from || !to) job.stop("a resolve needs two colour targets");
  Color sum = {};
  Texel first = {};
  for_each_bit(coverage, [&](unsigned sample) {
    const Texel texel =
        decode(from->format,
               Cell(job, Cache::color, *from, {place.x, place.y, place.layer, sample}).bytes());
    if (sample == 0) first = texel;
    for (unsigned i = 0; i < 4; ++i)
      sum[i] += std::bit_cast<float>(texel[i]) / static_cast<float>(std::popcount(coverage));
  });
  Cell cell(job, Cache::color, *to, place);
  encode(to->format, from->format.integer() ? first : std::bit_cast<Texel>(sum), cell.bytes());
  cell.write();
}

}  // namespace

bool test_depth_stencil(Job& job, const DepthStencilState& state, const StencilFace& face,
                        const SamplePlace& place, float depth) {
  if (!within_bounds(job, state, place)) return false;
  if (!state.stencil_test || !state.stencil) return test_depth(job, state, place, depth);

  const uint8_t stored = Cell(job, Cache::depth, *state.stencil, place).first();
  const bool stencil_passes =
      holds(face.compare, face.reference & face.compare_mask, stored & face.compare_mask);
  const bool passes = stencil_passes && test_depth(job, state, place, depth);
  const StencilOp op = passes ? face.pass : stencil_passes ? face.depth_fail : face.fail;
  const uint8_t change = (apply(op, stored, face.reference) ^ stored) & face.write_mask;
  // It is read again, since the depth may share its texel.
  if (change != 0) Cell(job, Cache::depth, *state.stencil, place).write_first(stored ^ change);
  return passes;
}

Texel blend(const ColorTarget& target, const Color& constant, const Texel& source,
            const Texel& second_source, const Texel& stored) {
  const Blender blender(target.surface->format, constant, source, second_source, stored);
  Color result = {};
  for (unsigned i = 0; i < 4; ++i)
    result[i] = blender.evaluate(i < 3 ? target.color : target.alpha, i);
  return std::bit_cast<Texel>(result);
}

void announce_format(Job& job, const Format& format) {
  if (job.coherence) job.coherence->set_format(format.bytes << 8U | format.channels[0].bits);
}

uint32_t written_targets(const ColorState& state) {
  uint32_t targets = 0;
  for (unsigned i = 0; i < kMaxColorTargets; ++i) {
    if (state.targets[i].surface && state.targets[i].write_mask != 0) targets |= 1U << i;
  }
  return targets;
}

void write_colors(Job& job, const ColorState& state, uint32_t targets, SamplePlace place,
                  uint32_t coverage, const Fragment& fragment) {
  if (state.resolve) return resolve(job, state, place, coverage);
  for (; targets != 0; targets &= targets - 1) {
    const unsigned i = std::countr_zero(targets);
    const ColorTarget& target = state.targets[i];
    announce_format(job, target.surface->format);
    if (!state.alpha_to_one && replaces_word(target)) {
      const uint32_t word = encode_word(target.surface->format, fragment.colors[i]);
      for_each_bit(coverage, [&](unsigned sample) {
        job.store(Cache::color, target.surface->address({place.x, place.y, place.layer, sample}),
                  word);
      });
      continue;
    }
    Texel source = fragment.colors[i];
    Texel second = fragment.colors[1];
    if (state.alpha_to_one && !target.surface->format.integer()) source[3] = second[3] = kFloatOne;
    for_each_bit(coverage, [&](unsigned sample) {
      Cell cell(job, Cache::color, *target.surface, {place.x, place.y, place.layer, sample});
      write_color(cell, target, state.constant, source, second);
    });
  }
}

}  // namespace scoria::sim
