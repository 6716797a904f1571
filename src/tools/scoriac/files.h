// Whole files in and out. "-" is the standard stream, and a failure is a CompileError.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace scoria::scoriac {

std::vector<uint32_t> read_words(const std::string& path);

// Leaves no partly written file.
void write_file(const std::string& path, std::string_view contents);

}  // namespace scoria::scoriac
