// Runs one compute shader on any driver, with robustBufferAccess, on buffers that are files.
#include <cstdlib>
#include <deque>
#include <fstream>
#include <stdexcept>

#include "util/text.h"
#include "vulkan/harness/program.h"

namespace scoria::test {
namespace {

constexpr const char* kUsage =
    "usage: run_shader SHADER CONSTANT X Y Z PUSH_FILE BUFFER_FILE...\n"
    "Dispatches X by Y by Z workgroups and writes the buffers back. CONSTANT is specialization\n"
    "constant 0, or 0 to keep the default.";
enum Argument : uint8_t { shader = 1, constant, x, y, z, push_file, first_buffer };

uint32_t number(const char* text) {
  const std::optional<uint64_t> value = parse_unsigned(text);
  if (!value || *value > UINT32_MAX) throw std::runtime_error(kUsage);
  return static_cast<uint32_t>(*value);
}

void write_words(const char* path, std::span<const uint32_t> words) {
  std::ofstream file(path, std::ios::binary);
  file.write(reinterpret_cast<const char*>(words.data()),
             static_cast<std::streamsize>(words.size_bytes()));
  if (!file.flush()) throw std::runtime_error(fmt::format("cannot write {}", path));
}

void run(std::span<char*> arguments) {
  if (arguments.size() <= first_buffer) throw std::runtime_error(kUsage);
  const Instance instance;
  const Device device(instance.chosen_device(), {.robust_buffer_access = true});
  const std::span<char*> paths = arguments.subspan(first_buffer);
  std::deque<Buffer> buffers;
  for (const char* path : paths) buffers.emplace_back(device, read_words(path));

  ProgramInfo info{.code = read_words(arguments[shader]),
                   .bindings = storage_bindings({buffers.begin(), buffers.end()}),
                   .push_constants = read_words(arguments[push_file])};
  if (const uint32_t value = number(arguments[constant])) info.constants = {{0, value}};
  Program(device, info).run(number(arguments[x]), number(arguments[y]), number(arguments[z]));
  for (size_t i = 0; i < paths.size(); i++) write_words(paths[i], buffers[i].words());
}

}  // namespace
}  // namespace scoria::test

int main(int argc, char** argv) {
  try {
    scoria::test::run({argv, static_cast<size_t>(argc)});
    return EXIT_SUCCESS;
  } catch (const std::exception& error) {
    fmt::print(stderr, "run_shader: {}\n", error.what());
    return EXIT_FAILURE;
  }
}
