// ir3's text form, at any stage: a line for the program, lines of constant data, then the blocks as
// compiler/backend/text.h describes them.
//
//     program a660 wave=64 invocations=256 local=1024 constants=4
//     block 0
//       ...
//       %3:v1 = add.f %2{neg}, $c1.y | sat
//       $p0.x = cmps.u %3, 7 | condition=ne
//       %4:v2 = ldib.b %3, undef, 0 | base=1 offset=4
//
// Fields have the names of their members, and are left out where they have their defaults.
#pragma once

#include <string>
#include <string_view>

#include "adreno/ir3/ir.h"
#include "compiler/backend/text_checks.h"

namespace scoria::ir3 {

std::string print(const Program& program);
std::string print(const Program& program, const Instr& instr);

// Errors are CompileErrors that read "LINE: cause".
Program parse(Arena& arena, std::string_view text);
// Refuses a parsed program that the passes from that form on cannot take.
void check_text(const Program& program, backend::Form form);

}  // namespace scoria::ir3
