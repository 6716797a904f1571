// The record of what the simulator has met, whichever driver sent it. With SCORIA_SIM_RECORD=FILE,
// a process appends each of these lines to FILE the first time that it holds:
//
//     instruction TEXT             with N for each number in its operands and modifiers
//     packet NAME
//     packet NAME FIELD=VALUE      VALUE is a name, a number of up to two bits, 0 or `nonzero`
//     register NAME ...            likewise
#pragma once

#include <string>
#include <string_view>

#include "hw/layout.h"

namespace scoria::sim {

bool is_recording();

// `text` is what the vendor's disassembler prints.
void record_instruction(std::string_view text);
void record_fields(std::string_view kind, const hw::Layout& layout, const uint32_t* words);

// The text without what tells one register or number from another.
std::string instruction_form(std::string_view text);

}  // namespace scoria::sim
