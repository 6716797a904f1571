// The 2D blitter. It fills a rectangle, or samples one from another surface, which may differ in
// size, format, tiling and samples.
#include <cmath>

#include "sim/adreno/image.h"
#include "sim/adreno/packets.h"
#include "util/float_environment.h"

namespace scoria::sim::adreno {
namespace {

using pm4::BlitPrecision;
using Bytes = std::array<std::byte, kMaxBlockBytes>;

constexpr unsigned kStencilComponent = 1 << 3;

struct Rectangle {
  uint32_t left, top, right, bottom;

  bool empty() const { return right < left || bottom < top; }
  uint32_t width() const { return right - left + 1; }
  uint32_t height() const { return bottom - top + 1; }
};

BlitPrecision precision_for(const Format& format) {
  const unsigned bits = std::max(format.channels[0].bits, format.channels[3].bits);
  if (format.integer())
    return bits <= 8    ? BlitPrecision::int8
           : bits <= 16 ? BlitPrecision::int16
                        : BlitPrecision::int32;
  if (format.numeric() == Numeric::srgb) return BlitPrecision::unorm8_srgb;
  if (bits <= 8) return BlitPrecision::unorm8;
  const bool fits_half = bits < 16 || (bits == 16 && format.numeric() == Numeric::floating);
  return fits_half ? BlitPrecision::float16 : BlitPrecision::float32;
}

// What a register of the solid colour holds for a component.
uint32_t solid_component(uint32_t value, Channel channel, BlitPrecision precision) {
  if (channel.bits == 0) return 0;
  if (channel.numeric == Numeric::uint) return value & low_mask(channel.bits);
  if (channel.numeric == Numeric::sint) return sign_extend(value, channel.bits);
  if (precision == BlitPrecision::float32) return value;
  if (precision == BlitPrecision::float16)
    return decode_channel({0, 16, Numeric::floating}, value & 0xffff);
  return decode_channel({0, 8, channel.numeric}, value & 0xff);
}

// Whether converting a texel gives its bits back. Both ends of snorm mean -1, and NaNs change.
bool survives_conversion(const Format& format) {
  const Numeric numeric = format.numeric();
  return numeric != Numeric::snorm &&
         (numeric != Numeric::floating || format.channels[0].bits == 32);
}

class Blit {
 public:
  explicit Blit(RingState& state)
      : state_(state),
        registers_(state.registers),
        job_(state.job),
        control_(state.mirrored<pm4::Rb2dBlitCntl, pm4::Gras2dBlitCntl>()) {}

  void run() {
    if (!set_area() || !set_destination()) return;
    if (control_.solid_color) return fill();
    const auto info = registers_.get<pm4::SpPs2dSrcInfo>();
    const Format format = texel_format(info.format, info.swap, info.srgb);
    if (!check_source(info, format)) return;
    const uint32_t samples = 1U << static_cast<unsigned>(info.samples);
    const BlitSource place = state_.variant.decode_blit_source(state_);
    TexelLayout surface =
        surface_at<pm4::SpPs2dSrc>(place.pitch, format.bytes * samples, info.tile_mode);
    surface.skip_elements(place.first_texel);
    const bool scales = from_.width() != to_.width() || from_.height() != to_.height();
    if (format == format_ && survives_conversion(format) && samples == 1 && !scales &&
        control_.rotation == pm4::Rotation::none && components_ == kAllComponents) {
      return copy(surface);
    }
    Image source(surface, job_);
    source.format = format;
    source.width = registers_.get<pm4::SpPs2dSrcSize>().width;
    source.height = registers_.get<pm4::SpPs2dSrcSize>().height;
    source.samples = info.average ? samples : 1;
    convert(source, info.linear_filter ? Filter::linear : Filter::nearest);
  }

 private:
  bool refuse(std::string_view cause) const {
    job_.report(Check::reg, "{}", cause);
    return false;
  }

  template <typename Address>
  TexelLayout surface_at(uint32_t pitch, uint32_t element_bytes, pm4::TileMode tile_mode) const {
    return {{.address = state_.address_in<Address>(pm4::kSurfaceAlignment),
             .pitch = pitch,
             .element_bytes = element_bytes,
             .tile_mode = tile_mode},
            state_.hardware.gpu,
            job_};
  }

  bool set_area() {
    const auto top_left = registers_.get<pm4::Gras2dDstTl>();
    const auto bottom_right = registers_.get<pm4::Gras2dDstBr>();
    written_ = to_ = {top_left.x, top_left.y, bottom_right.x, bottom_right.y};
    if (to_.empty()) return refuse("the destination's corners are in the wrong order");
    if (!control_.scissor) return true;
    const auto first = registers_.get<pm4::Gras2dResolveCntl>(0);
    const auto last = registers_.get<pm4::Gras2dResolveCntl>(1);
    written_ = {std::max(to_.left, first.x), std::max(to_.top, first.y),
                std::min(to_.right, last.x), std::min(to_.bottom, last.y)};
    return !written_.empty();
  }

  // Every unit on the way is told the format, and they must agree.
  bool set_destination() {
    const auto shader = registers_.get<pm4::Sp2dDstFormat>();
    const auto info = registers_.get<pm4::Rb2dDstInfo>();
    const bool ten_bits = control_.format == pm4::Format::rgb10a2_unorm_dest;
    if (shader.format != (ten_bits ? pm4::Format::rgba16_float : control_.format) ||
        info.format != control_.format || shader.srgb != info.srgb) {
      return refuse("RB_2D_BLIT_CNTL, SP_2D_DST_FORMAT and RB_2D_DST_INFO differ in format");
    }
    if (info.compressed) job_.stop("register check: UBWC is not simulated");
    format_ = target_format(info.format, info.swap, info.srgb, info.tile_mode,
                            state_.variant.blits_to_any_format(state_));
    if (!format_.valid() || format_.codec != Codec::plain || !std::has_single_bit(format_.bytes))
      return refuse("the blitter cannot write this format");
    if (control_.precision != precision_for(format_) ||
        shader.is_uint != (format_.numeric() == Numeric::uint) ||
        shader.is_sint != (format_.numeric() == Numeric::sint)) {
      return refuse("the precision or the number type does not suit the format");
    }
    const uint32_t pitch = registers_.get<pm4::Rb2dDstPitch>().pitch * pm4::kSurfaceAlignment;
    destination_ = surface_at<pm4::Rb2dDst>(pitch, format_.bytes, info.tile_mode);
    const uint32_t keeps = registers_.get<pm4::Rb2dUnknown8c01>().value;
    if (keeps == pm4::kBlitKeepsDepth) components_ = kStencilComponent;
    if (keeps == pm4::kBlitKeepsStencil) components_ = kAllComponents & ~kStencilComponent;
    const bool known = keeps == 0 || components_ != kAllComponents;
    return (known && control_.mask == kAllComponents && shader.mask == kAllComponents) ||
           refuse("blitting only some channels is not simulated");
  }

  bool check_source(const pm4::SpPs2dSrcInfo& info, const Format& format) {
    if (info.compressed) job_.stop("register check: UBWC is not simulated");
    if (!format.valid()) return refuse("the source's format is not simulated");
    if (format.integer() != format_.integer())
      return refuse("converting between integers and other formats is not simulated");
    from_ = {registers_.get<pm4::Gras2dSrcTlX>().value, registers_.get<pm4::Gras2dSrcTlY>().value,
             registers_.get<pm4::Gras2dSrcBrX>().value, registers_.get<pm4::Gras2dSrcBrY>().value};
    const auto size = registers_.get<pm4::SpPs2dSrcSize>();
    return (!from_.empty() && from_.right < size.width && from_.bottom < size.height) ||
           refuse("the source rectangle lies outside SP_PS_2D_SRC_SIZE");
  }

  // For the watchdog, which else would let a blit of 16,384 rows pass as one step.
  void spend_on_row() const {
    constexpr uint32_t kTexelsInAStep = 16;
    job_.spend(div_round_up(written_.width(), kTexelsInAStep));
  }

  void for_each_texel(auto&& function) const {
    for (uint32_t y = written_.top; y <= written_.bottom; ++y) {
      spend_on_row();
      for (uint32_t x = written_.left; x <= written_.right; ++x) function(x, y);
    }
  }

  void write(uint32_t x, uint32_t y, const Texel& texel) const {
    Bytes bytes = {};
    const uint64_t address = destination_.address_of(x, y);
    if (components_ != kAllComponents)
      job_.read(Cache::color, address, bytes.data(), format_.bytes);
    encode(format_, texel, bytes.data(), components_);
    job_.write(Cache::color, address, bytes.data(), format_.bytes);
  }

  // `row` holds what the rectangle gets in row `y`.
  void write_row(uint32_t y, std::span<const std::byte> row) const {
    spend_on_row();
    const size_t piece = destination_.is_tiled() ? format_.bytes : row.size();
    uint32_t x = written_.left;
    for (size_t at = 0; at < row.size(); at += piece)
      job_.write(Cache::color, destination_.address_of(x++, y), &row[at], piece);
  }

  void fill() const {
    Texel color = {};
    for (unsigned index = 0; index < color.size(); ++index) {
      if (format_.channels[index].bits == 0) continue;
      color[index] = solid_component(registers_.get<pm4::Rb2dSrcSolid>(index).value,
                                     format_.channels[index], control_.precision);
    }
    if (components_ != kAllComponents)
      return for_each_texel([&](uint32_t x, uint32_t y) { write(x, y, color); });
    Bytes bytes = {};
    encode(format_, color, bytes.data());
    std::vector<std::byte> row(size_t{written_.width()} * format_.bytes);
    for (size_t at = 0; at < row.size(); at += format_.bytes)
      std::memcpy(&row[at], bytes.data(), format_.bytes);
    for (uint32_t y = written_.top; y <= written_.bottom; ++y) write_row(y, row);
  }

  void copy(const TexelLayout& source) const {
    std::vector<std::byte> row(size_t{written_.width()} * format_.bytes);
    const size_t piece = source.is_tiled() ? format_.bytes : row.size();
    for (uint32_t y = written_.top; y <= written_.bottom; ++y) {
      uint32_t x = from_.left + written_.left - to_.left;
      for (size_t at = 0; at < row.size(); at += piece)
        job_.read(Cache::vector, source.address_of(x++, from_.top + y - to_.top), &row[at], piece);
      write_row(y, row);
    }
  }

  static Texel resolve(const Image& source, uint32_t x, uint32_t y) {
    std::array<float, 4> mean = {};
    for (uint32_t sample = 0; sample < source.samples; ++sample) {
      const auto color = std::bit_cast<std::array<float, 4>>(source.load({0, x, y, 0, sample}));
      for (size_t i = 0; i < mean.size(); ++i)
        mean[i] += color[i] / static_cast<float>(source.samples);
    }
    return std::bit_cast<Texel>(mean);
  }

  void convert(const Image& source, Filter filter) const {
    using pm4::Rotation;
    const Rotation rotation = control_.rotation;
    const bool flips_x = rotation == Rotation::flip_x || rotation == Rotation::half_turn;
    const bool flips_y = rotation == Rotation::flip_y || rotation == Rotation::half_turn;
    const auto place = [](uint32_t index, uint32_t count, uint32_t source_count, bool flips) {
      return ((flips ? count - 1 - index : index) + 0.5) * source_count / count;
    };
    const Sampler sampler = {.wrap = {Wrap::edge, Wrap::edge, Wrap::edge},
                             .magnify = filter,
                             .minify = filter,
                             .unnormalized = true};
    for_each_texel([&](uint32_t x, uint32_t y) {
      const double u = from_.left + place(x - to_.left, to_.width(), from_.width(), flips_x);
      const double v = from_.top + place(y - to_.top, to_.height(), from_.height(), flips_y);
      const TexelPlace nearest = {0, static_cast<uint32_t>(u), static_cast<uint32_t>(v)};
      if (source.samples > 1) return write(x, y, resolve(source, nearest.x, nearest.y));
      if (filter == Filter::nearest) return write(x, y, source.load(nearest));
      write(x, y, sample(source, sampler, {{static_cast<float>(u), static_cast<float>(v)}}));
    });
  }

  const RingState& state_;
  const RegisterFile& registers_;
  Job& job_;
  pm4::Rb2dBlitCntl control_;
  Rectangle from_ = {};
  Rectangle to_ = {};
  Rectangle written_ = {};  // What the scissor leaves of `to_`.
  Format format_;
  TexelLayout destination_;
  unsigned components_ = kAllComponents;
};

}  // namespace

void blit(RingState& state) {
  const DefaultFloatEnvironment environment;
  begin_work(state);
  check_cache_places(state);
  Blit(state).run();
}

}  // namespace scoria::sim::adreno
