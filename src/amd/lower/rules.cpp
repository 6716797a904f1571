#include "amd/lower/rules.h"

#include "amd/gfx10_3/lower/rules.h"
#include "amd/gfx11/lower/rules.h"
#include "amd/gfx9/lower/rules.h"

namespace scoria::amd {

const LoweringRules& lowering_rules(const Gpu& gpu) {
  static constexpr std::array<LoweringRules, kGenerationCount> kRules = {
      gfx10_3::kLoweringRules, gfx9::kLoweringRules, gfx11::kLoweringRules};
  return kRules[static_cast<size_t>(gpu.generation)];
}

}  // namespace scoria::amd
