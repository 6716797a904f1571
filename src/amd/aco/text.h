// aco's text form, at any stage: a line for the program, lines of constant data, then the blocks as
// compiler/backend/text.h describes them.
//
//     program gfx1030 wave=64 invocations=256 lds=1024
//     data 0x1, 0x2
//     block 0
//       ...
//       %3:v1 = buffer_load_dword %2, $off, %1, 0 | offset=16 offen read_only
//
// Fields have the names of their members, and are left out where they are zero. `keep` marks an
// instruction that stays even if its results are unused, as one whose scc is read must.
#pragma once

#include <string>
#include <string_view>

#include "amd/aco/ir.h"
#include "compiler/backend/text_checks.h"

namespace scoria::aco {

std::string print(const Program& program);
std::string print(const Program& program, const Instr& instr);

// Errors are CompileErrors that read "LINE: cause".
Program parse(Arena& arena, std::string_view text);
// Refuses a parsed program that the passes from that form on cannot take.
void check_text(const Program& program, backend::Form form);

}  // namespace scoria::aco
