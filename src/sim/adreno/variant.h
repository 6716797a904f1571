// What a generation's packets and registers do differently. Each generation's folder has one.
#pragma once

#include <optional>
#include <span>

#include "adreno/hw/pm4/pm4.h"
#include "sim/adreno/compute.h"

namespace scoria::sim {
struct DrawState;
}

namespace scoria::sim::adreno {

namespace pm4 = scoria::adreno::pm4;

struct RingState;

// How the waves of a dispatch start.
struct LaunchState {
  pm4::SpCsCntl0 ids;
  pm4::SpCsCntl1 waves;
  pm4::SpCsCtrlReg1 ram;
  bool tiles_fibers = false;
};

struct BlitSource {
  uint32_t pitch = 0;  // In bytes.
  uint32_t first_texel = 0;
};

// Where the caches of all CCUs start in GMEM.
struct CachePlaces {
  uint32_t depth = 0;
  uint32_t color = 0;
};

// These report what they find wrong, as all reads of registers do.
class Variant {
 public:
  // False leaves the packet to the code that the generations share.
  virtual bool execute(RingState& state, uint32_t opcode, std::span<const uint32_t> body) const = 0;
  // Whether this GPU lacks a register that others of its generation have.
  virtual bool lacks(const scoria::adreno::Gpu& gpu, uint32_t address) const = 0;
  // Before any dispatch, draw or blit.
  virtual void require_start_up_values(const RingState& state) const = 0;

  // Nothing if it is not set. `index` counts registers.
  virtual std::optional<uint32_t> bindless_word(const RingState& state, bool compute,
                                                uint32_t index) const = 0;
  virtual void decode_shared_constants(const RingState& state, Stage& stage) const = 0;
  virtual LaunchState decode_launch(const RingState& state) const = 0;

  // Whether a tiled surface is one that may be seen in any format. The first clears that bit.
  virtual bool take_any_format(std::span<uint32_t> texture_descriptor) const = 0;
  virtual bool blits_to_any_format(const RingState& state) const = 0;
  virtual bool draws_to_any_format(const RingState& state, uint32_t target) const = 0;

  virtual CachePlaces decode_cache_places(const RingState& state) const = 0;
  virtual BlitSource decode_blit_source(const RingState& state) const = 0;

  virtual void check_geometry(const RingState& state, const DrawState& draw) const = 0;
  // Of a draw that is rasterised, once the shared code has filled in `draw`.
  virtual void check_pixels(const RingState& state, const DrawState& draw) const = 0;
  virtual pm4::SpFsPrefetchCmd decode_prefetch(const RingState& state, uint32_t index) const = 0;
  // Four bits for each colour target.
  virtual uint32_t aliased_components(const RingState& state) const = 0;

 protected:
  ~Variant() = default;
};

const Variant& a6xx_variant();
const Variant& a7xx_variant();

inline const Variant& variant_of(const scoria::adreno::Gpu& gpu) {
  constexpr std::array kVariants = {a6xx_variant, a7xx_variant};
  return kVariants[static_cast<size_t>(gpu.generation)]();
}

}  // namespace scoria::sim::adreno
