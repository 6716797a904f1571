#pragma once

#include "compiler/nir/analysis/uses.h"
#include "compiler/nir/shader.h"

namespace scoria::nir {

// What the live code between two markers adds up to.
struct RegionCost {
  uint32_t instructions = 0;
  uint32_t cost = 0;
  uint32_t loops = 0;
  uint32_t unspeculatable = 0;  // Loops and ifs with DontFlatten count too.
  // Accesses to private arrays whose offsets unrolling would make constant.
  uint32_t counted_accesses = 0;
};

// Running totals from one walk, so that asking about a region takes constant time.
class RegionCosts {
 public:
  RegionCosts(const Shader& shader, const Uses& uses);

  RegionCost then_arm(ConstructId id) const;
  // Both arms and the phis of an if, or the body of a loop.
  RegionCost whole(ConstructId id) const;

 private:
  struct Totals {
    RegionCost begin;
    RegionCost middle;
    RegionCost end;
  };

  std::span<Totals> totals_;
};

}  // namespace scoria::nir
