// Which values should share registers, so that phis, collects and splits need no copies.
#pragma once

#include "compiler/backend/ir.h"
#include "compiler/backend/register_set.h"

namespace scoria::backend {

struct Membership {
  uint32_t group : 24 = 0;  // 0 for none.
  uint32_t offset : 8 = 0;
};

// A range of registers that its members would like to lie in. It is only a wish: members may
// interfere, which shows when the register of one turns out to be taken.
struct Group {
  RegClass reg_class;
  uint16_t base = kNoRegister;  // Chosen with the first member.
  uint32_t unplaced = 0;
  // If not 0, the members lead to the back edge of this loop phi, and follow wherever it is put.
  uint32_t loop_phi = 0;
  // While they are found, groups may become parts of another, which then gets their members.
  Membership part_of;
  bool has_parts = false;
  bool has_split = false;
  // Each of its vectors is collected from parts of the one before, so they go wherever that went.
  bool is_chain = false;

  bool is_simple() const { return loop_phi == 0 && part_of.group == 0 && !has_parts; }
};

struct Affinities {
  std::span<Membership> of_temp;
  Vec<Group> groups;
};

// One backward walk, which needs kill flags.
Affinities find_affinities(const Program& program);

}  // namespace scoria::backend
