#pragma once

#include <optional>

#include "amd/aco/ir.h"

namespace scoria::aco {

// The v_cmpx that keeps the lanes for which this v_cmp gives `result`, if there is one.
std::optional<Opcode> comparison_into_exec(Opcode comparison, bool result);

}  // namespace scoria::aco
