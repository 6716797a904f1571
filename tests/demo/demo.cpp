// Multiplies two matrices on every device that the Vulkan loader offers, shows the machine code,
// and checks the product against the CPU's.
#include <bit>
#include <cstdlib>
#include <exception>

#include "util/bits.h"
#include "util/random.h"
#include "util/text.h"
#include "vulkan/harness/executable.h"
#include "vulkan/harness/program.h"

// Defines kMultiplySpirv.
#include "multiply.h"

namespace scoria::test {
namespace {

constexpr uint32_t kSize = 100;  // No multiple of the tile, so that the edges matter.
constexpr uint32_t kTile = 16;
constexpr size_t kElements = size_t{kSize} * kSize;

// Small whole numbers, whose sums are exact in any order.
Words random_matrix(Random& random) {
  Words matrix(kElements);
  for (uint32_t& word : matrix)
    word = std::bit_cast<uint32_t>(static_cast<float>(random.below(201)) - 100);
  return matrix;
}

size_t count_right(const Words& a, const Words& b, const Words& product) {
  size_t right = 0;
  for (size_t i = 0; i < kElements; i++) {
    float sum = 0;
    for (size_t k = 0; k < kSize; k++) {
      sum += std::bit_cast<float>(a[i / kSize * kSize + k]) *
             std::bit_cast<float>(b[k * kSize + i % kSize]);
    }
    right += std::bit_cast<float>(product[i]) == sum;
  }
  return right;
}

void show_code(const Executable& executable) {
  if (!executable.representations.empty())
    fmt::print("{}\n", executable.representations.back().second);
  for (const auto& [name, value] : executable.statistics) fmt::print("  {:24}{}\n", name, value);
}

bool multiply_on(VkPhysicalDevice physical) {
  const Device device(physical);
  fmt::print("== {}\n", device.properties().deviceName);
  Random random(1);
  const Buffer a(device, random_matrix(random));
  const Buffer b(device, random_matrix(random));
  const Buffer product(device, Words(kElements, ~0U));
  const Program program(device, {.code = {std::begin(kMultiplySpirv), std::end(kMultiplySpirv)},
                                 .bindings = storage_bindings({a, b, product}),
                                 .push_constants = {kSize},
                                 .flags = device.has_executable_properties() ? kCaptureFlags : 0});
  if (device.has_executable_properties())
    show_code(describe_executable(device, program.pipeline()));
  program.run(div_round_up(kSize, kTile), div_round_up(kSize, kTile));

  const size_t right = count_right(a.read(), b.read(), product.read());
  fmt::print("\n{0}: {1} of the {2} elements of a {3}x{3} matrix product equal the CPU's\n\n",
             device.properties().deviceName, right, kElements, kSize);
  return right == kElements;
}

}  // namespace
}  // namespace scoria::test

int main() {
  try {
    const scoria::test::Instance instance;
    bool all_right = true;
    for (VkPhysicalDevice device : instance.physical_devices())
      all_right &= scoria::test::multiply_on(device);
    return all_right ? EXIT_SUCCESS : EXIT_FAILURE;
  } catch (const std::exception& error) {
    fmt::print(stderr, "scoria-demo: {}\n", error.what());
    return EXIT_FAILURE;
  }
}
