// How the shader cores of the generations differ in what they do. The ISA tables only say how
// their instructions are written.
#pragma once

#include <memory>

#include "amd/hw/gpu.h"

namespace scoria::sim::amd {

struct Step;
struct Wave;

// Follows one wave for the dependencies that its hardware leaves to the compiler.
class Hazards {
 public:
  virtual ~Hazards() = default;

  // For a new wave.
  virtual void reset() = 0;
  // Before each instruction runs.
  virtual void issue(const Wave& wave, const Step& step) = 0;
};

struct CoreRules {
  unsigned constant_bus_limit = 2;
  unsigned most_lds_operations = 63;  // In flight.
  unsigned lds_permute_lanes = 32;    // How far ds_permute and ds_bpermute reach.
  bool short_encodings_clear_upper_half = false;
  bool flat_completes_in_any_order = false;
  bool loads_disturb_inactive_lanes = false;
  bool a16_halves_gradients = false;
  bool packed_fmac_repeats_constants = false;  // An inline one fills both halves.
  bool can_deallocate_vgprs = false;
  std::unique_ptr<Hazards> (*make_hazards)() = nullptr;
};

const CoreRules& core_rules(const scoria::amd::Gpu& gpu);

// gfx10.3 has the defaults.
extern const CoreRules kGfx9Core;
extern const CoreRules kGfx11Core;

}  // namespace scoria::sim::amd
