// Tests whose input and expected output are the text form of an IR.
//
//     ; run: PASS...
//     the input
//     ; expect:
//     the output, or "error: MESSAGE"
//
// With SCORIA_UPDATE_TESTS=1 the files are rewritten with what came out. Read the difference.
// SCORIA_TEXT_TEST=FILE checks that file in place of the directory.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace scoria::test {

using TextTransform =
    std::function<std::string(const std::vector<std::string>& run, const std::string& input)>;

// Checks every file in `directory`, which is relative to tests/, each in a section of its own.
void check_text_tests(const std::string& directory, const TextTransform& transform);

std::string read_file(const std::string& path);

}  // namespace scoria::test
