#include "compiler/nir/seeded_run.h"

#include <bit>
#include <map>
#include <vector>

#include "compiler/nir/interpreter.h"
#include "util/error.h"
#include "util/random.h"
#include "util/text.h"

namespace scoria::test {
namespace {

constexpr uint64_t kSeeds = 8;
constexpr size_t kBufferWords = 4096;
constexpr size_t kPushConstantWords = 64;
constexpr uint32_t kLargestInput = 12;

using Words = std::vector<uint32_t>;
using Buffers = std::map<std::pair<uint32_t, uint32_t>, Words>;  // By set and binding.

Words small_numbers(size_t count, bool as_floats, Random& random) {
  Words words(count);
  for (uint32_t& word : words) {
    word = random.below(kLargestInput + 1);
    if (as_floats) word = std::bit_cast<uint32_t>(static_cast<float>(word));
  }
  return words;
}

Buffers run(const nir::Shader& shader, Buffers buffers, const Words& push_constants) {
  std::vector<nir::BoundBuffer> bound;
  for (auto& [place, words] : buffers) {
    bound.push_back({.set = place.first,
                     .binding = place.second,
                     .memory = std::as_writable_bytes(std::span(words))});
  }
  interpret(shader, {.buffers = bound, .push_constants = std::as_bytes(std::span(push_constants))});
  return buffers;
}

std::string describe_difference(const Buffers& expected, const Buffers& found) {
  for (const auto& [place, words] : expected) {
    const auto [wanted, got] = std::mismatch(words.begin(), words.end(), found.at(place).begin());
    if (wanted == words.end()) continue;
    return fmt::format("word {} of set {}, binding {} was {:#x} and is {:#x}\n",
                       wanted - words.begin(), place.first, place.second, *wanted, *got);
  }
  return {};
}

}  // namespace

std::string compare_values(const nir::Shader& before, const nir::Shader& after) {
  bool has_written = false;
  for (uint64_t seed = 0; seed < kSeeds; ++seed) {
    Random random(seed);
    const Words push_constants = small_numbers(kPushConstantWords, false, random);
    Buffers inputs;
    for (const nir::Resource& resource : before.interface.resources) {
      inputs[{resource.set, resource.binding}] = small_numbers(kBufferWords, seed % 2, random);
    }
    Buffers expected;
    try {
      expected = run(before, inputs, push_constants);
    } catch (const CompileError&) {
      if (seed == 0) throw;
      continue;  // A float's bits make a very long loop.
    }
    has_written |= expected != inputs;
    std::string difference = describe_difference(expected, run(after, inputs, push_constants));
    if (!difference.empty()) return difference;
  }
  return has_written ? "same values\n" : "the shader writes nothing\n";
}

}  // namespace scoria::test
