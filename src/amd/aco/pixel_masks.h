// The part of insert_exec_masks that is particular to pixel shaders.
#pragma once

#include "amd/aco/ir.h"

namespace scoria::aco {

// What kills and helper lanes mean for control flow. In other stages nothing.
struct PixelMasks {
  struct BlockFacts {
    uint32_t changes_before = 0;  // How many earlier blocks take lanes out of exec for good.
    uint32_t depth = 0;           // How many ifs and loops it lies in.
    uint32_t divergent_depth = 0;
    Operand survivors;  // At its end: the mask that lanes leave when they are killed.
  };

  // In the blocks from `first` to `last`, both included.
  bool changes_lanes(uint32_t first, uint32_t last) const {
    return !blocks.empty() && blocks[last + 1].changes_before != blocks[first].changes_before;
  }
  // Outside divergent flow the wave would have ended.
  bool may_be_empty(uint32_t block) const {
    return kills_in_divergent_flow && blocks[block].divergent_depth != 0;
  }
  Operand survivors(uint32_t block) const { return blocks[block].survivors; }

  std::span<BlockFacts> blocks;  // With one more at the end.
  bool kills_in_divergent_flow = false;
};

PixelMasks lower_pixel_masks(Program& program);

}  // namespace scoria::aco
