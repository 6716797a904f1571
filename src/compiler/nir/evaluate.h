// What the ALU ops compute, for constant folding, specialization constants and the interpreter.
// The thread must be in the default float environment.
#pragma once

#include <cstdint>

#include "compiler/nir/shader.h"

namespace scoria::nir {

// For one component. Sources and the result are zero-extended. `bits` is the size N of the op's
// signature, or any size if it has none. Denormals are kept unless the mode flushes them.
uint64_t evaluate(Op op, unsigned result_bits, unsigned bits, const uint64_t* sources,
                  FloatMode mode = {});

// Which source of an ALU op has the size to pass as `bits`.
inline unsigned sizing_source(Op op) { return info(op).sources[0] == Size::bit ? 1 : 0; }

// The value that one of kReductionOps starts from.
uint64_t identity_of(Op op, unsigned bits);

// Between doubles and floats of 16, 32 or 64 bits, rounding to nearest even.
double to_float(uint64_t value, unsigned bits);
uint64_t from_float(double value, unsigned bits);

}  // namespace scoria::nir
