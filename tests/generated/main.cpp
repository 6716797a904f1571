// Compares the unoptimised nir interpreter with every Vulkan device on generated shaders.
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "generated/comparison.h"
#include "generated/generator.h"
#include "generated/options.h"
#include "util/lines.h"
#include "util/text.h"

namespace scoria::test {
namespace {

using Sources = std::vector<std::string>;

std::string read_text(const std::string& path) {
  std::ostringstream text;
  if (!(text << std::ifstream(path).rdbuf())) {
    throw std::runtime_error(fmt::format("cannot read {}", path));
  }
  return std::string(without_byte_order_mark(text.str()));
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path());
  if (!(std::ofstream(path, std::ios::binary) << bytes << std::flush)) {
    throw std::runtime_error(fmt::format("cannot write {}", path.string()));
  }
}

void write_words(const std::string& path, const Words& words) {
  write_file(path, {reinterpret_cast<const char*>(words.data()), bytes_of(words)});
}

void save(const std::string& stem, const Sources& sources) {
  write_file(stem + (sources.size() == 1 ? ".comp" : ".vert"), sources[0]);
  if (sources.size() > 1) write_file(stem + ".frag", sources[1]);
}

Sources load(const std::string& path) {
  if (!path.ends_with(".frag")) return {read_text(path)};
  return {read_text(std::filesystem::path(path).replace_extension(".vert")), read_text(path)};
}

// In the form of ci/run_shader, which saves only the buffers that have changed.
void write_job(const std::string& folder, uint64_t seed, Comparison& comparison) {
  const Job& job = comparison.job();
  const std::string inputs = fmt::format("{}/inputs/{}.comp/", folder, seed);
  write_words(fmt::format("{}/{}.comp.spv", folder, seed), job.modules[0]);
  write_words(inputs + "work", {kGeneratedWorkgroups, 1, 1});
  write_words(inputs + "push", job.inputs.pushed);
  for (size_t area = 0; area < kBoundAreas; ++area) {
    write_words(fmt::format("{}0.{}", inputs, area), job.inputs.memory[area]);
    const Words& result = comparison.expected()[area];
    if (result == job.inputs.memory[area]) continue;
    write_words(fmt::format("{}/expected/{}.comp/0.{}", folder, seed, area), result);
  }
}

// What is printed if a driver, glslang or spirv-opt ends the process, or takes too long.
std::string last_words;
constexpr unsigned kMostSeconds = 60;

void begin_step(const std::string& name) {
  last_words = name + ": crashed or hung\n";
  alarm(kMostSeconds);
}

void say_last_words(int signal_number) {
  [[maybe_unused]] const ssize_t written =
      write(STDOUT_FILENO, last_words.data(), last_words.size());
  std::signal(signal_number, SIG_DFL);
  std::raise(signal_number);
}

class Campaign {
 public:
  explicit Campaign(const Options& options)
      : options_(options),
        frame_(read_text(SCORIA_GENERATED_DIR "/frame.glsl")),
        grammar_text_(read_text(SCORIA_GENERATED_DIR "/grammar.txt")),
        grammar_(grammar_text_),
        features_(grammar_.parse_features(options.features)) {
    if (options.devices != 0 || options.folder.empty()) open_devices();
  }

  bool run() {
    uint64_t agreed = 0;
    for (uint64_t index = 0; index < options_.count; ++index) {
      agreed += all_agree(options_.first_seed + index);
      std::fflush(stdout);
    }
    for (const Participant& device : devices_) {
      fmt::print("{} ran on {}\n", device.runs, device.runner->name());
    }
    if (options_.counts_remains) {
      fmt::print("{} keep a loop\n{} keep a divergent branch\n{} keep a spill\n", loops_,
                 divergent_branches_, spills_);
      fmt::print("{} keep any of them\n", with_remains_);
    }
    fmt::print("{} of {} shaders agree\n", agreed, options_.count);
    return agreed == options_.count;
  }

 private:
  struct Participant {
    std::unique_ptr<Runner> runner;
    uint64_t runs = 0;
  };

  void open_devices() {
    const std::vector<VkPhysicalDevice> found = instance_.emplace().physical_devices();
    if (found.size() != options_.devices) {
      throw std::runtime_error(fmt::format("the loader found {} devices", found.size()));
    }
    for (VkPhysicalDevice physical : found)
      devices_.push_back({std::make_unique<Runner>(physical)});
  }

  Sources sources_of(const Drafts& drafts) const {
    Sources sources;
    for (const Draft& draft : drafts) sources.push_back(to_glsl(draft, frame_));
    return sources;
  }

  bool all_agree(uint64_t seed) {
    const bool is_given = !options_.shader.empty();
    drafts_ = is_given ? Drafts() : generate_shaders(seed, grammar_, features_);
    const Sources sources = is_given ? load(options_.shader) : sources_of(drafts_);
    bool agree = false;
    try {
      begin_step(fmt::format("seed {}", seed));
      Comparison comparison(make_job(seed, sources));
      if (!options_.folder.empty()) write_job(options_.folder, seed, comparison);
      agree = gpus_agree(seed, comparison);
      if (!agree || seed % options_.peer_period == 0) agree &= peers_agree(seed, comparison);
    } catch (const std::exception& error) {
      fmt::print("seed {}: {}\n", seed, error.what());
    }
    if (!agree && !is_given) save(std::to_string(seed), sources);
    return agree;
  }

  // The first in turn is the one whose code is looked at.
  bool gpus_agree(uint64_t seed, Comparison& comparison) {
    std::vector<Participant*> able;
    for (Participant& device : devices_) {
      if (device.runner->is_scoria() && device.runner->can_run(comparison.job())) {
        able.push_back(&device);
      }
    }
    bool agree = true;
    Remains remains;
    for (size_t turn = 0; turn < std::min<uint64_t>(able.size(), options_.gpus_each); ++turn) {
      const size_t step = std::max<uint64_t>(able.size() / options_.gpus_each, 1);
      agree &= agrees(seed, comparison, *able[(seed + turn * step) % able.size()],
                      turn == 0 && options_.counts_remains ? &remains : nullptr);
    }
    loops_ += remains.loop;
    divergent_branches_ += remains.divergent_branch;
    spills_ += remains.spill;
    with_remains_ += remains.loop || remains.divergent_branch || remains.spill;
    return agree;
  }

  bool peers_agree(uint64_t seed, Comparison& comparison) {
    bool agree = true;
    for (Participant& device : devices_) {
      if (device.runner->is_scoria() || !device.runner->can_run(comparison.job())) continue;
      agree &= agrees(seed, comparison, device, nullptr);
    }
    return agree;
  }

  bool agrees(uint64_t seed, Comparison& comparison, Participant& device, Remains* remains) {
    begin_step(fmt::format("seed {}, {}", seed, device.runner->name()));
    ++device.runs;
    const Verdict verdict = comparison.check(device.runner, remains);
    if (verdict.kind == Verdict::Kind::agrees) return true;
    fmt::print("seed {}, {}: {}\n", seed, device.runner->name(), verdict.cause);
    std::fflush(stdout);
    if (options_.reduces && !drafts_.empty()) save_reduced(seed, device, verdict);
    return false;
  }

  // Once for a seed. What is left must fail on the same device, and in the same way.
  void save_reduced(uint64_t seed, Participant& device, const Verdict& first) {
    const auto still_fails = [&](const Drafts& drafts) {
      begin_step(fmt::format("seed {}, reduced", seed));
      try {
        const Verdict verdict = Comparison(make_job(seed, sources_of(drafts))).check(device.runner);
        return verdict.kind == first.kind &&
               (first.kind == Verdict::Kind::differs || verdict.cause == first.cause);
      } catch (const std::runtime_error&) {
        return false;  // Most often, a variable has lost its declaration.
      }
    };
    save(fmt::format("{}.small", seed),
         sources_of(reduce(std::exchange(drafts_, {}), still_fails)));
  }

  const Options& options_;
  std::string frame_;
  std::string grammar_text_;
  Grammar grammar_;
  TraitSet features_;
  std::optional<Instance> instance_;
  std::vector<Participant> devices_;
  Drafts drafts_;  // Of the current seed.
  uint64_t loops_ = 0;
  uint64_t divergent_branches_ = 0;
  uint64_t spills_ = 0;
  uint64_t with_remains_ = 0;
};

}  // namespace
}  // namespace scoria::test

int main(int argc, char** argv) {
  using namespace scoria::test;
  for (const int signal_number : {SIGSEGV, SIGABRT, SIGALRM})
    std::signal(signal_number, say_last_words);
  try {
    const Options options = parse_options(argc, argv);
    return Campaign(options).run() ? EXIT_SUCCESS : EXIT_FAILURE;
  } catch (const std::exception& error) {
    fmt::print(stderr, "compare_generated: {}\n", error.what());
    return EXIT_FAILURE;
  }
}
