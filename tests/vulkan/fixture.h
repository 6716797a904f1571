// What the Vulkan tests share. SCORIA_TEST_DEVICE and SCORIA_TEST_QUEUE_FAMILY say where they run.
#pragma once

#include "support/catch.h"
#include "vulkan/harness/commands.h"
#include "vulkan/harness/program.h"

namespace scoria::test {

// What results hold before anything writes them.
constexpr uint32_t kUntouched = 0xcdcdcdcd;

// Fails the test if a message is left in it at the end.
class StrictLog : public MessageLog {
 public:
  StrictLog() = default;
  StrictLog(const StrictLog&) = delete;
  StrictLog& operator=(const StrictLog&) = delete;
  ~StrictLog();
};

struct Fixture {
  explicit Fixture(const DeviceOptions& options = {})
      : instance(&log, options.allocator), device(instance.chosen_device(), options) {}

  StrictLog log;
  Instance instance;
  Device device;
};

// NAME.spv, as the build made it from shaders/ or kernels/, or from the folder in the name.
Words shader(const std::string& name);

// Runs the rest of the test twice: on the shader as it was compiled, and after spirv-opt.
#define SCORIA_BOTH_FORMS(code, name)                               \
  const std::string form = GENERATE(as<std::string>(), "", ".opt"); \
  INFO("shader " << (name) << form << ".spv");                      \
  const Words code = shader((name) + form)

// If they are not present, this says so and the test should return.
bool has_features(bool present);

// If the device lacks a capability of the shader, or another feature that no capability shows,
// this says so and the test should return.
bool can_run(const Device& device, const Words& code, bool has_other_features = true);

Words random_words(size_t count, uint64_t seed = 1);

// Fails at the first word that differs.
void check_words(const Words& actual, const Words& expected);

// The program of shaders/scale.comp: each word becomes word * factor + addend.
constexpr uint32_t kScaleWorkgroupSize = 8;
Program scale_program(const Device& device, VkBuffer data, uint32_t factor, uint32_t addend);

// The driver reads its settings once, so a test that needs others runs in a process of its own.
// Returns all that the process printed.
std::string run_child(const std::string& settings, const char* test);

}  // namespace scoria::test
