#pragma once

#include <string>

#include "amd/aco/assemble.h"
#include "compiler/request.h"

namespace scoria::aco {

// A name that RADV uses too has RADV's meaning.
std::span<const Statistic> gather_statistics(const Program& program, const Code& code);

// A line "NAME: VALUE" for each.
std::string print_statistics(std::span<const Statistic> statistics);

}  // namespace scoria::aco
