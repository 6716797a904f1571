// Prints results.
#pragma once

#include <ostream>
#include <span>

#include "jobs.h"
#include "result.h"

namespace scoria::pipestat {

// One row per job, with a column for every statistic that any of them has.
void write_csv(std::ostream& out, std::span<const Job> jobs, std::span<const Result> results);

// Counts by status and reason, and a warning if repeated runs look like cache hits.
void write_summary(std::ostream& out, std::span<const Result> results);

}  // namespace scoria::pipestat
