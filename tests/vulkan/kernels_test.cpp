// Runs each kernel of kernels/ on the device and on the CPU, with its operands divergent, uniform,
// constant and mixed, since a compiler takes another path for each.
#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "util/bits.h"
#include "util/random.h"
#include "util/text.h"
#include "vulkan/fixture.h"
#include "vulkan/kernels/reference.h"

namespace scoria::test {
namespace {

constexpr uint32_t kOperandCount = 3;
constexpr uint32_t kResultsPerInvocation = 72;
constexpr uint32_t kEdgeCount = 16;

constexpr uint32_t kIntegerEdges[kEdgeCount] = {
    0,          1,          2,          7,          31,         32,         0xffff,     0x1000001,
    0x12345678, 0x7f800000, 0x7fffffff, 0x80000000, 0x80000001, 0xdeadbeef, 0xfffffff9, 0xffffffff};
constexpr float kFloatEdges[kEdgeCount] = {0.0F,  -0.0F, 1.0F,       -1.0F,       0.5F, -0.5F,
                                           1.5F,  2.5F,  -3.5F,      0.49999997F, 0.1F, -123.456F,
                                           1e-9F, 3e9F,  8388607.5F, -1e15F};

// Bit N of a mask stands for operand N. An operand in neither mask is divergent.
struct Mode {
  const char* name;
  uint32_t uniform_mask;
  uint32_t constant_mask;
  uint32_t workgroup_size;
  uint32_t workgroups;
  uint32_t subgroup_size = 0;  // To ask for.
};

// The first two meet every pair of edge values. A size of 88 leaves the last wave partly empty.
constexpr Mode kModes[] = {
    {"divergent", 0b000, 0b000, 88, 3},
    {"uniform", 0b111, 0b000, 2, kEdgeCount* kEdgeCount},
    {"a uniform", 0b001, 0b000, 20, kEdgeCount},
    {"b uniform, c constant", 0b010, 0b100, 20, kEdgeCount},
    {"constant", 0b000, 0b111, 2, 1},
};

uint32_t operand_value(OperandKind kind, uint32_t edge, Random& random) {
  if (kind == OperandKind::integers) return kIntegerEdges[edge % kEdgeCount];
  if (kind == OperandKind::floats) return std::bit_cast<uint32_t>(kFloatEdges[edge % kEdgeCount]);
  return low_word(random.next());
}

// The operands a, b and c of each invocation.
Words make_operands(OperandKind kind, const Mode& mode, uint32_t workgroups, Random& random) {
  const uint32_t start = random.below(kEdgeCount * kEdgeCount);
  Words operands;
  for (uint32_t invocation = 0; invocation < workgroups * mode.workgroup_size; invocation++) {
    for (uint32_t i = 0; i < kOperandCount; i++) {
      const bool uniform = mode.uniform_mask >> i & 1;
      const bool constant = mode.constant_mask >> i & 1;
      const uint32_t step = start + (uniform ? invocation / mode.workgroup_size : invocation);
      const uint32_t edges[] = {step, step + step / kEdgeCount, random.below(kEdgeCount)};
      const bool repeats =
          (constant && invocation != 0) || (uniform && invocation % mode.workgroup_size != 0);
      operands.push_back(repeats ? operands[operands.size() - kOperandCount]
                                 : operand_value(kind, edges[i], random));
    }
  }
  return operands;
}

bool meets(uint32_t actual, const Expectation& expected) {
  if (actual == expected.bits || expected.is_undefined) return true;
  if (!expected.is_float) return false;
  // Vulkan lets a device flush denormals and ignore the sign of zero.
  const float distance =
      std::abs(std::bit_cast<float>(actual) - std::bit_cast<float>(expected.bits));
  return distance <= std::max(expected.error, std::numeric_limits<float>::min());
}

std::string show(uint32_t bits, bool is_float) {
  return is_float ? fmt::format("{} ({:#x})", std::bit_cast<float>(bits), bits)
                  : fmt::format("{:#x}", bits);
}

// A line for each result of the invocation that is wrong.
std::string wrong_results(const Kernel& kernel, const uint32_t* operands, const uint32_t* results,
                          std::vector<Expectation> expected) {
  if (expected.size() > kResultsPerInvocation) return "the kernel emits too many results";
  expected.resize(kResultsPerInvocation, {.bits = kUntouched});
  const bool floats = kernel.operands == OperandKind::floats;
  std::string report;
  for (uint32_t i = 0; i < kResultsPerInvocation; i++) {
    if (meets(results[i], expected[i])) continue;
    append(report, "{}, line {}: result {} is {}, expected {}, for a = {}, b = {}, c = {}\n",
           kernel.name, expected[i].line, i, show(results[i], expected[i].is_float),
           show(expected[i].bits, expected[i].is_float), show(operands[0], floats),
           show(operands[1], floats), show(operands[2], floats));
  }
  return report;
}

void check_mode(const Device& device, const Kernel& kernel, const Words& code, const Mode& mode) {
  Random random(code.size());
  const uint32_t workgroups = kernel.operands == OperandKind::random
                                  ? std::min(mode.workgroups, kEdgeCount)
                                  : mode.workgroups;
  const size_t invocations = size_t{workgroups} * mode.workgroup_size;
  const Words operands = make_operands(kernel.operands, mode, workgroups, random);
  const Buffer input(device, operands);
  const Buffer results(device, Words(invocations * kResultsPerInvocation, kUntouched));
  const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo required{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
      .requiredSubgroupSize = mode.subgroup_size};
  Program(device, {.code = code,
                   .bindings = storage_bindings({input, results}),
                   .constants = {{0, mode.workgroup_size},
                                 {1, mode.uniform_mask},
                                 {2, mode.constant_mask},
                                 {3, operands[0]},
                                 {4, operands[1]},
                                 {5, operands[2]},
                                 {6, kResultsPerInvocation}},
                   .stage_chain = mode.subgroup_size != 0 ? &required : nullptr})
      .run(workgroups);
  // Every driver so far fills its subgroups in the order of the invocations.
  const uint32_t subgroup_size =
      mode.subgroup_size != 0 ? mode.subgroup_size : device.features().subgroups.subgroupSize;
  for (size_t i = 0; i < invocations;) {
    const size_t lanes =
        std::min<size_t>(subgroup_size, mode.workgroup_size - i % mode.workgroup_size);
    const auto inputs = std::span(operands).subspan(i * kOperandCount, lanes * kOperandCount);
    for (const std::vector<Expectation>& expected : run_on_cpu(kernel, inputs, subgroup_size)) {
      const std::string report =
          wrong_results(kernel, &operands[i * kOperandCount],
                        &results.words()[i * kResultsPerInvocation], expected);
      if (!report.empty()) {
        FAIL_CHECK("invocation " << i << ":\n" << report);
        return;
      }
      i++;
    }
  }
}

void check_kernel(const Kernel& kernel) {
  const Fixture fixture;
  SCORIA_BOTH_FORMS(code, kernel.name);
  const bool extended_types = fixture.device.features().vulkan12.shaderSubgroupExtendedTypes;
  if (!can_run(fixture.device, code,
               extended_types || kernel.name != std::string("subgroup_sizes")))
    return;
  for (const Mode& mode : kModes) {
    INFO("operands: " << mode.name);
    CHECK_NOTHROW(check_mode(fixture.device, kernel, code, mode));
  }
}

TEST_CASE_METHOD(Fixture, "subgroup operations work at each size that can be asked for",
                 "[.][driver]") {
  VkPhysicalDeviceSubgroupSizeControlProperties limits{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES};
  VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &limits};
  vkGetPhysicalDeviceProperties2(device.physical(), &properties);
  VkPhysicalDeviceSubgroupSizeControlFeatures features{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES,
      .subgroupSizeControl = VK_TRUE};
  const Device controlled(
      device.physical(),
      {.extensions = {VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME}, .features = &features});
  for (const Kernel& kernel : all_kernels()) {
    if (!std::string_view(kernel.name).starts_with("subgroup_")) continue;
    for (const uint32_t size : {limits.minSubgroupSize, limits.maxSubgroupSize}) {
      INFO(size << " lanes");
      check_mode(controlled, kernel, shader(kernel.name), {"divergent", 0, 0, 216, 1, size});
    }
  }
}

void check_current_kernel() {
  const std::string name = Catch::getResultCapture().getCurrentTestName();
  for (const Kernel& kernel : all_kernels()) {
    if (name == fmt::format("kernel {}", kernel.name)) check_kernel(kernel);
  }
}

// A test case for each kernel, so that one can be run by its name.
const bool kRegistered = [] {
  for (const Kernel& kernel : all_kernels()) {
    REGISTER_TEST_CASE(check_current_kernel, fmt::format("kernel {}", kernel.name), "[kernel]");
  }
  return true;
}();

}  // namespace
}  // namespace scoria::test
