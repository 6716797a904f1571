// Turns a parallel copy into a sequence of moves and swaps.
#pragma once

#include "compiler/backend/ir.h"

namespace scoria::backend {

struct Register {
  File file;
  unsigned position;
};

// Sizes are 1, 2 or 4 halves, and positions are multiples of the size. The target changes no
// special register here; if it needs a scratch register, it keeps one above the limit.
class CopyEmitter {
 public:
  // Within a file, or from a scalar to a vector.
  virtual void move(Register to, Register from, unsigned size) = 0;
  // If the size is 4, the value is a 32-bit one, sign-extended.
  virtual void load_constant(Register to, uint64_t value, unsigned size) = 0;
  // Within a file, of 1 or 2 halves.
  virtual void swap(Register a, Register b, unsigned size) = 0;

 protected:
  ~CopyEmitter() = default;
};

// `copy` is a parallel copy after resolve_pseudos. `widest` is the largest size of a move into each
// file: 2 or 4. Takes time linear in the size of the copy.
void sequence_copies(const Instr& copy, PerFile<unsigned> widest, CopyEmitter& emitter);

}  // namespace scoria::backend
