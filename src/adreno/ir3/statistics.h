#pragma once

#include "adreno/ir3/assemble.h"
#include "compiler/request.h"

namespace scoria::ir3 {

// A name that Turnip uses too has Turnip's meaning, but the estimates rest on other latencies.
std::span<const Statistic> gather_statistics(const Program& program, const Code& code);

}  // namespace scoria::ir3
