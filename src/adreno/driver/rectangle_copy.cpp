// Which copies and resolves of images the 2D blitter takes.
#include <algorithm>

#include "adreno/driver/encoder.h"
#include "adreno/driver/images.h"

namespace scoria::adreno {
namespace {

constexpr uint64_t kLargestPitch = ((1 << 15) - 1) * pm4::kSurfaceAlignment;

bool suits_blitter(const vk::FormatInfo& format) {
  const auto is_byte = [](const vk::Component& component) { return component.bits == 8; };
  const vk::Numeric numeric = format.numeric();
  return numeric == vk::Numeric::uint ||
         ((numeric == vk::Numeric::unorm || numeric == vk::Numeric::srgb) &&
          format.component_count == 4 && std::ranges::all_of(format.components(), is_byte));
}

BlitSurface blit_surface(const vk::TexelRows& rows) {
  if (!rows.view.layout) return {.address = rows.address, .row_pitch = rows.row_bytes};
  const ViewSurface surface = surface_of(rows.view, rows.view.plane());
  return {surface.address,
          surface.row_pitch,
          surface.tile_mode,
          rows.view.layout->image.samples,
          rows.x,
          rows.y};
}

bool is_addressable(const BlitSurface& surface) {
  return (surface.address | surface.row_pitch) % pm4::kSurfaceAlignment == 0 &&
         surface.row_pitch <= kLargestPitch;
}

}  // namespace

bool Encoder::copy_rectangle(const vk::RectangleCopy& copy) {
  const RectangleBlit blit = {blit_surface(copy.source), blit_surface(copy.destination),
                              copy.extent, copy.format};
  if (!suits_blitter(vk::format_info(copy.format)) || !is_addressable(blit.source) ||
      !is_addressable(blit.destination)) {
    return false;
  }
  // As for a transfer of bytes that shares lines of the CCU with others.
  flush({.invalidate_ccu = true, .wait_for_idle = true});
  emit(packets::enter_blits(gpu_)
           .append(packets::blit_rectangle(gpu_, blit))
           .append(packets::leave_blits(gpu_)));
  flush({.clean_ccu = true});
  return true;
}

}  // namespace scoria::adreno
