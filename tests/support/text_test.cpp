#include "support/text_test.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <set>
#include <sstream>

#include "support/catch.h"
#include "util/error.h"

namespace scoria::test {
namespace {

constexpr std::string_view kRun = "; run:";
constexpr std::string_view kExpect = "; expect:\n";

std::vector<std::string> run_words(const std::string& input) {
  const size_t start = input.find(kRun);
  REQUIRE(start != std::string::npos);
  const size_t first = start + kRun.size();
  std::istringstream line(input.substr(first, input.find('\n', first) - first));
  return {std::istream_iterator<std::string>(line), {}};
}

std::string output_or_error(const std::string& input, const TextTransform& transform) {
  try {
    return transform(run_words(input), input);
  } catch (const CompileError& error) {
    return std::string("error: ") + error.what() + "\n";
  }
}

void check_file(const std::filesystem::path& path, const TextTransform& transform) {
  const std::string text = read_file(path);
  const size_t separator = text.find(kExpect);
  REQUIRE(separator != std::string::npos);
  const std::string input = text.substr(0, separator);
  const std::string output = output_or_error(input, transform);
  if (std::getenv("SCORIA_UPDATE_TESTS")) {
    std::ofstream(path) << input << kExpect << output;
  } else {
    CHECK(output == text.substr(separator + kExpect.size()));
  }
}

}  // namespace

void check_text_tests(const std::string& directory, const TextTransform& transform) {
  if (const char* file = std::getenv("SCORIA_TEXT_TEST")) return check_file(file, transform);
  const std::filesystem::directory_iterator entries(SCORIA_TESTS_DIR "/" + directory);
  const std::set<std::filesystem::path> paths(begin(entries), end(entries));
  REQUIRE(!paths.empty());
  for (const std::filesystem::path& path : paths) {
    DYNAMIC_SECTION(path.filename().string()) { check_file(path, transform); }
  }
}

std::string read_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  INFO(path);
  REQUIRE(file.is_open());
  return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace scoria::test
