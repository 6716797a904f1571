// What Scoria promises beyond Vulkan: errors for bad input, lost devices, statistics and dumps.
// These tests are hidden, since other drivers need not survive them; "[scoria]" runs them.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <spirv/unified1/spirv.hpp>

#include "util/text.h"
#include "vulkan/fixture.h"
#include "vulkan/harness/executable.h"

namespace scoria::test {
namespace {

constexpr size_t kHeaderWords = 5;
constexpr size_t kBoundWord = 3;

size_t find_instruction(const Words& code, spv::Op opcode) {
  size_t at = kHeaderWords;
  while ((code.at(at) & spv::OpCodeMask) != opcode) at += code[at] >> spv::WordCountShift;
  return at;
}

void check_still_works(const Device& device) {
  const Buffer data(device, Words(kScaleWorkgroupSize, 4));
  scale_program(device, data, 10, 2).run(1);
  check_words(data.read(), Words(kScaleWorkgroupSize, 42));
}

// The one message with which the module or its pipeline is refused.
std::string refusal(Fixture& fixture, const Words& code, const char* entry_point = "main") {
  const Buffer data(fixture.device, Words(kScaleWorkgroupSize));
  const ProgramInfo info{.code = code,
                         .bindings = storage_bindings({data}),
                         .push_constants = {0, 0},
                         .entry_point = entry_point};
  CHECK_THROWS_WITH(Program(fixture.device, info), contains("VkResult -"));
  const std::vector<std::string> messages = fixture.log.take();
  REQUIRE(messages.size() == 1);
  return messages[0];
}

TEST_CASE_METHOD(Fixture, "malformed SPIR-V gets an error and one message", "[.][scoria]") {
  const Words good = shader("scale");
  const size_t multiply = find_instruction(good, spv::OpIMul);
  const auto with_word = [&](size_t at, uint32_t word) {
    Words code = good;
    code[at] = word;
    return code;
  };
  const auto at_multiply = contains(std::to_string(multiply));
  const auto named = contains("OpIMul");
  const auto in_multiply = at_multiply && named;
  const uint32_t void_type = good[find_instruction(good, spv::OpTypeVoid) + 1];

  CHECK_THAT(refusal(*this, with_word(0, 0x12345678)), contains("magic"));
  CHECK_THAT(refusal(*this, with_word(multiply, spv::OpIMul)), at_multiply);
  CHECK_THAT(refusal(*this, with_word(multiply, good[multiply] | spv::OpCodeMask)), at_multiply);
  CHECK_THAT(refusal(*this, with_word(multiply + 1, void_type)), in_multiply);
  CHECK_THAT(refusal(*this, with_word(multiply + 3, void_type)), in_multiply);
  CHECK_THAT(refusal(*this, with_word(multiply + 4, good[kBoundWord] + 9)), in_multiply);
  CHECK_THAT(refusal(*this, good, "absent"), contains("absent"));
  for (const size_t length : {size_t{2}, kHeaderWords, multiply, multiply + 2, good.size() - 1}) {
    CAPTURE(length);
    CHECK_FALSE(refusal(*this, Words(good.data(), good.data() + length)).empty());
  }
  check_still_works(device);
}

TEST_CASE_METHOD(Fixture, "a capability that the device lacks is named", "[.][scoria]") {
  CHECK_THAT(refusal(*this, shader("clock")), contains("ShaderClock"));
  check_still_works(device);
}

TEST_CASE_METHOD(Fixture, "a pipeline describes its executable", "[.][scoria]") {
  REQUIRE(device.has_executable_properties());
  const Buffer data(device, Words(8));
  const auto describe = [&](const char* name) {
    const Program program(device, {.code = shader(name),
                                   .bindings = storage_bindings({data, data}),
                                   .push_constants = {0, 0},
                                   .flags = kCaptureFlags});
    return describe_executable(device, program.pipeline());
  };
  const Executable small = describe("scale");
  const Executable large = describe("transcendentals");
  const std::map<std::string, uint64_t> few(small.statistics.begin(), small.statistics.end());
  const std::map<std::string, uint64_t> many(large.statistics.begin(), large.statistics.end());
  CHECK(small.subgroup_size >= 32);
  CHECK(few.at("Code size") > 0);
  CHECK(many.at("Code size") > 2 * few.at("Code size"));
  REQUIRE(small.representations.size() >= 2);
  CHECK_THAT(small.representations.back().first, contains("Assembly"));
  CHECK(large.representations.back().second.size() > small.representations.back().second.size());
}

TEST_CASE_METHOD(Fixture, "exact extended instructions keep a NaN", "[.][scoria]") {
  const Buffer data(device, {std::bit_cast<uint32_t>(0.5F), std::bit_cast<uint32_t>(-0.25F)});
  Program(device, {.code = shader("exact_extended"), .bindings = storage_bindings({data})}).run(1);
  CHECK(std::bit_cast<float>(data.read()[0]) == 0.5F);
  CHECK(std::isnan(std::bit_cast<float>(data.read()[1])));
}

void check_lost(Fixture& fixture, const Commands& commands) {
  const std::string lost = fmt::format("VkResult {}", static_cast<int>(VK_ERROR_DEVICE_LOST));
  CHECK_THROWS_WITH(commands.submit(), contains(lost));
  CHECK(vkDeviceWaitIdle(fixture.device) == VK_ERROR_DEVICE_LOST);
  CHECK(fixture.log.take().size() == 1);
  check_still_works(Device(fixture.device.physical()));
}

TEST_CASE_METHOD(Fixture, "child: endless loop", "[.][child]") {
  const Buffer data(device, {1, 0});
  const Program program(device,
                        {.code = shader("endless_lines"), .bindings = storage_bindings({data})});
  const VkDebugUtilsObjectNameInfoEXT name{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
      .objectType = VK_OBJECT_TYPE_PIPELINE,
      .objectHandle = reinterpret_cast<uint64_t>(program.pipeline()),
      .pObjectName = "spinner"};
  const auto set_name = reinterpret_cast<PFN_vkSetDebugUtilsObjectNameEXT>(
      vkGetDeviceProcAddr(device, "vkSetDebugUtilsObjectNameEXT"));
  REQUIRE(set_name(device, &name) == VK_SUCCESS);
  const Commands commands(device);
  program.bind(commands);
  vkCmdDispatch(commands, 1, 1, 1);
  commands.end();
  check_lost(*this, commands);
}

TEST_CASE_METHOD(Fixture, "child: freed buffer", "[.][child]") {
  auto data = std::make_unique<Buffer>(device, Words(1 << 20));
  const Program program = scale_program(device, *data, 1, 1);
  const Commands commands(device);
  program.bind(commands);
  vkCmdDispatch(commands, 1, 1, 1);
  commands.end();
  data.reset();
  check_lost(*this, commands);
}

TEST_CASE_METHOD(Fixture, "child: one dispatch", "[.][child]") { check_still_works(device); }

TEST_CASE("an endless loop loses the device with a report, and a new one works", "[.][scoria]") {
  CHECK_THAT(run_child("SCORIA_SIM=budget=100000", "child: endless loop"),
             contains("watchdog check") && contains("shader") && contains("in pipeline ") &&
                 contains("\"spinner\", at ") && contains("endless.comp:7: for (uint i"));
}

TEST_CASE("a stray address loses the device with a report, and a new one works", "[.][scoria]") {
  CHECK_THAT(run_child("", "child: freed buffer"),
             contains("not mapped") && contains("shader") && contains("in pipeline "));
}

TEST_CASE("dumps go to standard error, or to SCORIA_DUMP_DIR", "[.][scoria]") {
  const char* const test = "child: one dispatch";
  const std::string flags = "SCORIA_DEBUG='SPIRV, nir,ir , asm,stats,cmds'";
  CHECK_THAT(run_child("SCORIA_DEBUG=", test), !contains("OpIMul"));
  CHECK_THAT(run_child("SCORIA_DEBUG=nonsense", test), contains("nonsense") && contains("noopt"));
  CHECK_THAT(run_child(flags, test),
             contains("OpIMul") && contains("imul") && contains("Code size"));

  std::string folder = std::filesystem::temp_directory_path() / "scoria-dumps-XXXXXX";
  REQUIRE(mkdtemp(folder.data()));
  const std::string output =
      run_child(fmt::format("{} SCORIA_DUMP_DIR='{}/new'", flags, folder), test);
  std::map<std::string, std::string> by_extension;
  for (const auto& entry : std::filesystem::directory_iterator(folder + "/new")) {
    std::ifstream file(entry.path());
    by_extension[entry.path().extension()].append(std::istreambuf_iterator<char>(file), {});
  }
  std::filesystem::remove_all(folder);
  CHECK_THAT(output, !contains("OpIMul"));
  CHECK_THAT(by_extension[".spvasm"], contains("OpIMul"));
  CHECK_THAT(by_extension[".nir"], contains("imul"));
  CHECK_THAT(by_extension[".s"], contains("end"));
  CHECK_THAT(by_extension[".txt"], contains("Code size"));
}

}  // namespace
}  // namespace scoria::test
