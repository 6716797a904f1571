// What passes take for granted of a program, and a text may lack. No pass would make such a
// program, so the validators do not look. Each fails with an error of the input that names the
// block.
#pragma once

#include "compiler/backend/ir.h"

namespace scoria::backend {

// How far a program has come.
enum class Form : uint8_t {
  ssa,
  spilled,
  allocated,
  lowered,   // Without copies, spills and reloads.
  laid_out,  // Only the linear CFG is left, in any shape.
};

// The edges and terminators, the pseudo-instructions that the form allows, and the registers.
void check_text_shape(const Program& program, Form form);

// That the blocks and their edges on the CFG of `file` are those of ifs and loops, as CfgBuilder
// makes them.
void check_text_constructs(const Program& program, File file);

// That the logical blocks, and only they, have both markers.
void check_text_markers(const Program& program);

void require_of_text(bool condition, const Block& block, const char* cause);

}  // namespace scoria::backend
