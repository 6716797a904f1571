// One-line text form of a Result, for the pipe between the worker and its parent.
#pragma once

#include <string>

#include "result.h"

namespace scoria::pipestat {

std::string encode(const Result& result);
Result decode(const std::string& line);

}  // namespace scoria::pipestat
