#pragma once

#include "amd/aco/assemble.h"
#include "compiler/request.h"

namespace scoria::aco {

// A name that RADV uses too has RADV's meaning.
std::span<const Statistic> gather_statistics(const Program& program, const Code& code);

}  // namespace scoria::aco
