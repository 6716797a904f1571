#include "vulkan/fixture.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "util/random.h"
#include "util/text.h"

namespace scoria::test {

StrictLog::~StrictLog() {
  for (const std::string& message : take()) FAIL_CHECK(message);
}

Words shader(const std::string& name) {
  const char* folder = name.find('/') == std::string::npos ? "/" : "/../";
  return read_words(SCORIA_SHADER_DIR + (folder + name) + ".spv");
}

bool has_features(bool present) {
  if (present) return true;
  if (index_from_environment("SCORIA_TEST_NO_SKIPS", 2, 0) != 0) FAIL("the device lacks a feature");
  WARN("skipped: the device lacks a feature");
  return false;
}

bool can_run(const Device& device, const Words& code, bool has_other_features) {
  return has_features(has_other_features && device.features().suffice_for(code));
}

Words random_words(size_t count, uint64_t seed) {
  Random random(seed);
  Words words(count);
  for (uint32_t& word : words) word = static_cast<uint32_t>(random.next());
  return words;
}

void check_words(const Words& actual, const Words& expected) {
  REQUIRE(actual.size() == expected.size());
  const auto difference = std::mismatch(actual.begin(), actual.end(), expected.begin());
  if (difference.first == actual.end()) return;
  FAIL_CHECK(fmt::format("word {} is {:#x}, expected {:#x}", difference.first - actual.begin(),
                         *difference.first, *difference.second));
}

Program scale_program(const Device& device, VkBuffer data, uint32_t factor, uint32_t addend) {
  return {device,
          {.code = shader("scale"),
           .bindings = storage_bindings({data}),
           .push_constants = {factor, addend}}};
}

std::string run_child(const std::string& settings, const char* test) {
  const std::string command = fmt::format("{} /proc/{}/exe '{}' 2>&1", settings, getpid(), test);
  FILE* pipe = popen(command.c_str(), "r");
  REQUIRE(pipe);
  std::string output;
  for (int next = 0; (next = std::fgetc(pipe)) != EOF;) output += static_cast<char>(next);
  INFO(output);
  REQUIRE(pclose(pipe) == 0);
  CHECK_THAT(output, contains("All tests passed"));
  return output;
}

}  // namespace scoria::test
