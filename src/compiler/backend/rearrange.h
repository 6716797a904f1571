// The allocator's slow path: finds room in a fragmented file by moving values that are in the way.
#pragma once

#include "compiler/backend/ir.h"
#include "compiler/backend/register_set.h"

namespace scoria::backend {

// A value that needs a register around one instruction.
struct Claim {
  enum Lifetime : uint8_t { before = 1, after = 2, throughout = before | after };

  Temp temp;
  Lifetime lifetime;
  bool fixed = false;
  uint16_t from = kNoRegister;  // Where the value is now.
  // Where it should be if that can be done, or must be if it is fixed; then the result.
  uint16_t to = kNoRegister;
};

// Moves few values, and may fail on a full file; the claims are then unchanged. A value that stays
// may lie above `end`.
bool displace(const Program& program, std::span<Claim> claims, unsigned end);

// Packs the whole file. Succeeds if the claims at each side of the instruction add up to no more
// than `end` and the limit for halves, and none is fixed below `end`.
bool compact(const Program& program, std::span<Claim> claims, unsigned end);

// Where the registers of a class end, in a file of which the first `end` halves may be used.
inline unsigned class_end(const Program& program, RegClass reg_class, unsigned end) {
  const unsigned half_limit = program.rules().half_limit[reg_class.file()];
  return reg_class.is_half() && half_limit < end ? half_limit : end;
}

}  // namespace scoria::backend
