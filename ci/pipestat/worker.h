// Keeps the driver in a forked child, so that a crash or a hang costs one pipeline.
#pragma once

#include <span>
#include <vector>

#include "jobs.h"
#include "options.h"
#include "result.h"

namespace scoria::pipestat {

// Returns one result per job. A child measures job after job; if it dies, the job it was on is
// blamed and a new child takes the rest. Throws std::runtime_error if no device can be created.
std::vector<Result> measure_in_children(std::span<const Job> jobs, const Options& options);

}  // namespace scoria::pipestat
