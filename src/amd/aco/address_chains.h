// Spares copies where the address of an image instruction must be one vector.
#pragma once

#include "amd/aco/ir.h"

namespace scoria::aco {

// Needs the kill flags of any order of the block, and leaves liveness to be updated.
class AddressChainer {
 public:
  explicit AddressChainer(Program& program);

  // Returns whether it changed the block.
  bool run(Block& block);

 private:
  struct TempFacts {
    Instr* definer = nullptr;
    uint32_t block = 0;  // Plus one.
    uint32_t reads = 0;
    bool dies = false;
  };

  // An image instruction whose address is made of that of the one before it.
  struct Link {
    Instr* earlier;
    Instr* later;
  };

  void find_links(const Block& block);
  Instr* own_definer(Operand operand) const;
  Instr* address_of(const Instr& instr) const;
  void put_off(const Instr& address);
  void take_over(Instr& address, const Instr& earlier_address, Instr& split);

  Program& program_;
  std::span<TempFacts> temps_;
  uint32_t block_ = 0;
  Vec<Link> links_;
  Vec<Instr*> order_;
};

}  // namespace scoria::aco
