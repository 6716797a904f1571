#include "amd/aco/isel/rules.h"

#include <array>

#include "amd/gfx10_3/aco/selection_rules.h"
#include "amd/gfx11/aco/selection_rules.h"
#include "amd/gfx9/aco/selection_rules.h"

namespace scoria::aco::isel {

const SelectionRules& selection_rules(const amd::Gpu& gpu) {
  static constexpr std::array<SelectionRules, amd::kGenerationCount> kRules = {
      amd::gfx10_3::kSelectionRules, amd::gfx9::kSelectionRules, amd::gfx11::kSelectionRules};
  return kRules[static_cast<size_t>(gpu.generation)];
}

}  // namespace scoria::aco::isel
