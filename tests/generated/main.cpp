// Compares the unoptimised nir interpreter with every Vulkan device on generated shaders.
#include <cstdlib>
#include <deque>
#include <fstream>
#include <memory>
#include <sstream>
#include <stdexcept>

#include "compiler/nir/interpreter.h"
#include "compiler/vtn/module.h"
#include "compiler/vtn/translate.h"
#include "generated/generator.h"
#include "generated/glsl.h"
#include "util/text.h"
#include "vulkan/harness/program.h"

namespace scoria::test {
namespace {

constexpr const char* kUsage =
    "usage: compare_generated DEVICES FIRST_SEED COUNT [SHADER]\n"
    "Runs generated shaders on the loader's devices, of which there must be DEVICES. One that\n"
    "fails is saved as SEED.comp. SHADER, such as that file cut down, is run in their place.";
enum Argument : uint8_t { devices = 1, first_seed, count, shader };

// One shader in this many goes through spirv-opt.
constexpr uint64_t kSsaPeriod = 3;

using Buffers = std::vector<Words>;

uint64_t number(const char* text) {
  const std::optional<uint64_t> value = parse_unsigned(text);
  if (!value) throw std::runtime_error(kUsage);
  return *value;
}

std::string read_text(const char* path) {
  std::ostringstream text;
  if (!(text << std::ifstream(path).rdbuf())) {
    throw std::runtime_error(fmt::format("cannot read {}", path));
  }
  return text.str();
}

Buffers interpret(const Words& code, const GeneratedInputs& inputs) {
  vtn::Module module;
  if (const auto failure = vtn::open_module(code, module)) {
    throw std::runtime_error(failure->message);
  }
  Arena arena;
  nir::RewriteGate closed(0);
  const vtn::Options options = {
      .max_shared_bytes = 32768, .max_workgroup_invocations = 1024, .features = vtn::kAllFeatures};
  Buffers results = inputs.buffers;
  std::vector<nir::BoundBuffer> bound;
  for (uint32_t binding = 0; binding < results.size(); ++binding) {
    bound.push_back(
        {.binding = binding, .memory = std::as_writable_bytes(std::span(results[binding]))});
  }
  nir::interpret(vtn::translate({scoria::Stage::compute, &module, "main"}, options, closed, arena),
                 {.workgroup_count = {kGeneratedWorkgroups, 1, 1},
                  .buffers = bound,
                  .push_constants = std::as_bytes(std::span(inputs.push_constants))});
  return results;
}

Buffers run(const Device& device, const Words& code, const GeneratedInputs& inputs) {
  std::deque<Buffer> buffers;
  for (const Words& contents : inputs.buffers) buffers.emplace_back(device, contents);
  ProgramInfo info{.code = code,
                   .bindings = storage_bindings({buffers.begin(), buffers.end()}),
                   .push_constants = inputs.push_constants};
  info.bindings[kGeneratedUniformBinding].type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  Program(device, info).run(kGeneratedWorkgroups);
  Buffers results;
  for (const Buffer& buffer : buffers) results.push_back(buffer.read());
  return results;
}

void require_equal(const Buffers& found, const Buffers& expected) {
  for (size_t binding = 0; binding < expected.size(); ++binding) {
    for (size_t word = 0; word < expected[binding].size(); ++word) {
      if (found[binding][word] == expected[binding][word]) continue;
      throw std::runtime_error(
          fmt::format("word {} of binding {} is {:#x}, and {:#x} on the interpreter", word, binding,
                      found[binding][word], expected[binding][word]));
    }
  }
}

class Comparison {
 public:
  Comparison() {
    for (VkPhysicalDevice physical : instance_.physical_devices()) {
      devices_.push_back(std::make_unique<Device>(physical));
      fmt::print("{}\n", devices_.back()->properties().deviceName);
    }
  }

  size_t device_count() const { return devices_.size(); }

  bool all_agree(uint64_t seed, const std::string& source) {
    Words code = compile_glsl(source);
    if (seed % kSsaPeriod == 0) code = in_ssa_form(code);
    const GeneratedInputs inputs = generate_inputs(seed);
    const Buffers expected = interpret(code, inputs);
    bool agree = true;
    for (std::unique_ptr<Device>& device : devices_) {
      try {
        require_equal(run(*device, code, inputs), expected);
      } catch (const std::runtime_error& error) {
        fmt::print("seed {}, {}: {}\n", seed, device->properties().deviceName, error.what());
        device = std::make_unique<Device>(device->physical());  // It may be lost.
        agree = false;
      }
    }
    return agree;
  }

 private:
  Instance instance_;
  std::vector<std::unique_ptr<Device>> devices_;
};

bool compare(std::span<char*> arguments) {
  if (arguments.size() <= count || arguments.size() > shader + 1) throw std::runtime_error(kUsage);
  const uint64_t first = number(arguments[first_seed]);
  const uint64_t total = number(arguments[count]);
  const bool is_given = arguments.size() > shader;
  const std::string text = read_text(is_given ? arguments[shader] : SCORIA_FRAME_PATH);
  Comparison comparison;
  if (comparison.device_count() != number(arguments[devices])) {
    throw std::runtime_error(fmt::format("the loader found {} devices", comparison.device_count()));
  }

  uint64_t agreed = 0;
  for (uint64_t seed = first; seed < first + total; ++seed) {
    const std::string source = is_given ? text : generate_shader(seed, text);
    bool agree = false;
    try {
      agree = comparison.all_agree(seed, source);
    } catch (const std::exception& error) {
      fmt::print("seed {}: {}\n", seed, error.what());
    }
    agreed += agree;
    if (!agree && !is_given) std::ofstream(fmt::format("{}.comp", seed)) << source;
    std::fflush(stdout);
  }
  fmt::print("{} of {} shaders agree\n", agreed, total);
  return agreed == total;
}

}  // namespace
}  // namespace scoria::test

int main(int argc, char** argv) {
  try {
    return scoria::test::compare({argv, static_cast<size_t>(argc)}) ? EXIT_SUCCESS : EXIT_FAILURE;
  } catch (const std::exception& error) {
    fmt::print(stderr, "compare_generated: {}\n", error.what());
    return EXIT_FAILURE;
  }
}
