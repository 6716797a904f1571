#include "amd/aco/late_rules.h"

#include "amd/gfx10_3/aco/late_rules.h"
#include "amd/gfx11/aco/late_rules.h"
#include "amd/gfx9/aco/late_rules.h"

namespace scoria::aco {

const LateRules& late_rules(const amd::Gpu& gpu) {
  static constexpr std::array<LateRules, amd::kGenerationCount> kByGeneration = {
      gfx10_3::kLateRules, gfx9::kLateRules, gfx11::kLateRules};
  return kByGeneration[static_cast<size_t>(gpu.generation)];
}

}  // namespace scoria::aco
