// Captures: pipelines as text. docs/formats.md defines it. They are stored data, so a line that was
// ever written must be read by every later release, with the same meaning.
#pragma once

#include "capture/pipeline.h"

namespace scoria::capture {

std::string print_capture(Pipeline pipeline);

bool is_capture(std::string_view text);

// A file may hold several. An error is a CompileError that reads "FILE:LINE: cause".
std::vector<Pipeline> parse_captures(std::string_view file, std::string_view text);

}  // namespace scoria::capture
