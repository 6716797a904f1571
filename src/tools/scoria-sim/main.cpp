// Runs a program with a simulated render node in place of the machine's own.
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cstring>
#include <filesystem>

#include "sim/drm/model.h"
#include "sim/preload/environment.h"

namespace scoria::sim {
namespace {

// As env(1) has them, so that they are not mistaken for the program's own.
constexpr int kOwnFailure = 125;
constexpr int kCannotRun = 126;
constexpr int kNotFound = 127;

std::string model_names() {
  std::string names;
  for (const Model& model : models())
    names += (names.empty() ? "" : ", ") + std::string(model.name);
  return names;
}

// It lies beside this program in the build tree, and under the same prefix once installed.
std::string find_library() {
  const std::filesystem::path here = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  const std::filesystem::path installed = (here / SCORIA_PRELOAD_FROM_BINDIR).lexically_normal();
  for (const std::filesystem::path& path : {here / installed.filename(), installed}) {
    if (std::filesystem::exists(path)) return path;
  }
  throw std::runtime_error(fmt::format("cannot find {}", installed.string()));
}

// LD_PRELOAD cannot quote its separators, so such a path is passed as a descriptor left open.
std::string preloadable(const std::string& path) {
  if (path.find_first_of(" :$") == std::string::npos) return path;
  const int descriptor = open(path.c_str(), O_RDONLY);
  if (descriptor < 0) throw std::system_error(errno, std::generic_category(), path);
  return fmt::format("/proc/{}/fd/{}", getpid(), descriptor);
}

void append_to_variable(const char* name, char separator, std::string_view added) {
  const char* old = std::getenv(name);
  const std::string before = old && *old ? std::string(old) + separator : "";
  setenv(name, (before + std::string(added)).c_str(), 1);
}

int run(const std::string& gpu, std::vector<std::string>& command) {
  const Model* model = find_model(gpu);
  if (!model) {
    throw std::runtime_error(fmt::format("unknown GPU '{}'; the GPUs are {}", gpu, model_names()));
  }
  setenv(kGpuVariable, std::string(model->name).c_str(), 1);
  append_to_variable("LD_PRELOAD", ':', preloadable(find_library()));
  append_to_variable(model->debug_variable, ',', model->debug_flags);
  fmt::print(stderr, "scoria-sim: simulating {}; added to {}: {}\n", model->name,
             model->debug_variable, model->debug_flags);

  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  execvp(arguments[0], arguments.data());
  const int error = errno;
  fmt::print(stderr, "scoria-sim: cannot run '{}': {}\n", command[0], std::strerror(error));
  return error == ENOENT ? kNotFound : kCannotRun;
}

int parse_and_run(int argc, char** argv) {
  CLI::App app("Runs a program with a simulated render node, for whichever driver it loads.",
               "scoria-sim");
  app.footer("SCORIA_SIM=help lists the simulator's options. The exit status is the program's.");
  app.set_version_flag("--version", SCORIA_VERSION);
  std::string gpu;
  app.add_option("--gpu", gpu, "The GPU to simulate: " + model_names())
      ->type_name("NAME")
      ->required();
  std::vector<std::string> command;
  app.add_option("command", command, "The program and its arguments, after --")->required();

  // What follows the separator is the program's, word for word.
  char** const end = argv + argc;
  char** const separator = std::find(argv, end, std::string_view("--"));
  if (end - separator > 1) app.get_option("command")->required(false);
  try {
    app.parse(static_cast<int>(separator - argv), argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kOwnFailure;
  }
  command.insert(command.end(), std::min(separator + 1, end), end);
  return run(gpu, command);
}

}  // namespace
}  // namespace scoria::sim

int main(int argc, char** argv) {
  try {
    return scoria::sim::parse_and_run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "scoria-sim: %s\n", error.what());
    return scoria::sim::kOwnFailure;
  }
}
