// The 2D blitter, as far as buffers need it: fills and unscaled copies of linear surfaces, without
// a change of format.
#include "sim/adreno/packets.h"

namespace scoria::sim::adreno {
namespace {

constexpr uint32_t kAllChannels = 0xf;

struct Rectangle {
  uint32_t left, top, right, bottom;

  uint32_t width() const { return right - left + 1; }
  uint32_t height() const { return bottom - top + 1; }
};

// The rows of a rectangle in memory.
struct Rows {
  Rows(uint64_t surface, uint32_t pitch_field, const Rectangle& area, uint32_t texel_bytes)
      : pitch(uint64_t{pitch_field} * pm4::kSurfaceAlignment),
        first(surface + area.top * pitch + uint64_t{area.left} * texel_bytes) {}

  uint64_t pitch;
  uint64_t first;
};

bool refuse(const RingState& state, std::string_view cause) {
  state.job.report(Check::reg, "{}", cause);
  return false;
}

// Every unit on the way is told the format, and they must agree.
bool check_formats(const RingState& state, const pm4::Rb2dBlitCntl& control) {
  const Registers& registers = state.registers;
  const auto shader = registers.get<pm4::Sp2dDstFormat>();
  if (shader.format != control.format ||
      registers.get<pm4::Rb2dDstInfo>().format != control.format) {
    return refuse(state, "RB_2D_BLIT_CNTL, SP_2D_DST_FORMAT and RB_2D_DST_INFO differ in format");
  }
  const bool words = control.format == pm4::Format::r32_uint;
  if (!words && control.format != pm4::Format::r8_unorm) {
    return refuse(state, "blitting this format is not simulated");
  }
  if (control.precision != (words ? pm4::BlitPrecision::int32 : pm4::BlitPrecision::unorm8) ||
      shader.is_uint != words) {
    return refuse(state, "the precision or the number type does not suit the format");
  }
  if (control.mask != kAllChannels || shader.mask != kAllChannels ||
      registers.get<pm4::Rb2dUnknown8c01>().value != 0) {
    return refuse(state, "blitting only some channels is not simulated");
  }
  return true;
}

Rectangle source_area(const Registers& registers) {
  return {registers.get<pm4::Gras2dSrcTlX>().value, registers.get<pm4::Gras2dSrcTlY>().value,
          registers.get<pm4::Gras2dSrcBrX>().value, registers.get<pm4::Gras2dSrcBrY>().value};
}

bool check_source(const RingState& state, pm4::Format format, const Rectangle& destination) {
  if (state.registers.get<pm4::SpPs2dSrcInfo>().format != format) {
    return refuse(state, "converting between formats is not simulated");
  }
  const Rectangle source = source_area(state.registers);
  if (source.width() != destination.width() || source.height() != destination.height()) {
    return refuse(state, "scaling is not simulated");
  }
  const auto size = state.registers.get<pm4::SpPs2dSrcSize>();
  return (source.right < size.width && source.bottom < size.height) ||
         refuse(state, "the source rectangle lies outside SP_PS_2D_SRC_SIZE");
}

}  // namespace

void blit(RingState& state) {
  const Registers& registers = state.registers;
  registers.get<pm4::RbCcuCntl>();  // The writes go through a cache, which must have its place.
  const auto control = state.mirrored<pm4::Rb2dBlitCntl, pm4::Gras2dBlitCntl>();
  const auto top_left = registers.get<pm4::Gras2dDstTl>();
  const auto bottom_right = registers.get<pm4::Gras2dDstBr>();
  const Rectangle area = {top_left.x, top_left.y, bottom_right.x, bottom_right.y};
  if (area.right < area.left || area.bottom < area.top) {
    return state.job.report(Check::reg, "the destination's corners are in the wrong order");
  }
  if (!check_formats(state, control)) return;
  if (!control.solid_color && !check_source(state, control.format, area)) return;

  const uint32_t texel_bytes = control.format == pm4::Format::r32_uint ? 4 : 1;
  std::vector<std::byte> row(size_t{area.width()} * texel_bytes);
  std::optional<Rows> source;
  if (control.solid_color) {
    const uint32_t color = registers.get<pm4::Rb2dSrcSolid>().value;
    for (size_t at = 0; at < row.size(); at += texel_bytes) {
      std::memcpy(&row[at], &color, texel_bytes);
    }
  } else {
    source.emplace(state.address_in<pm4::SpPs2dSrc>(pm4::kSurfaceAlignment),
                   registers.get<pm4::SpPs2dSrcPitch>().pitch, source_area(registers), texel_bytes);
  }
  const Rows destination(state.address_in<pm4::Rb2dDst>(pm4::kSurfaceAlignment),
                         registers.get<pm4::Rb2dDstPitch>().pitch, area, texel_bytes);
  for (uint32_t y = 0; y < area.height(); ++y) {
    if (source)
      state.job.read(Cache::l2, source->first + y * source->pitch, row.data(), row.size());
    state.job.write(Cache::color, destination.first + y * destination.pitch, row.data(),
                    row.size());
  }
}

}  // namespace scoria::sim::adreno
