#include "measure.h"

#include <malloc.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <ctime>
#include <deque>
#include <fstream>
#include <future>

#include "pipeline_factory.h"
#include "statistics.h"
#include "support.h"

namespace scoria::pipestat {
namespace {

// Slow pipelines vary little between runs, so they get fewer repeats.
constexpr double kRepeatBudgetUs = 1e5;

double process_cpu_us() {
  timespec now;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return now.tv_sec * 1e6 + now.tv_nsec / 1e3;
}

double time_one_run(const PipelineFactory& factory) {
  const double start = process_cpu_us();
  const OwnedPipeline pipeline = factory.create(0);
  return process_cpu_us() - start;
}

// Resident memory that no file backs. Unlike /proc/self/status, this counts it exactly.
long anonymous_kib() {
  std::ifstream file("/proc/self/smaps_rollup");
  std::string word;
  while (file >> word && word != "Anonymous:") continue;
  long kib = 0;
  file >> kib;
  return kib;
}

// Compiles in a child, so that no earlier pipeline has left the driver memory to reuse. There the
// heap gives nothing back, so its size at the end is its peak.
long peak_kib(const PipelineFactory& factory) {
  int ends[2];
  if (pipe(ends) != 0) throw Rejection("failed", "pipe");
  const pid_t child = fork();
  long kib = 0;
  if (child == 0) {
    malloc_trim(0);
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
    const long before = anonymous_kib();
    try {
      const OwnedPipeline pipeline = factory.create(0);
      kib = anonymous_kib() - before;
      _exit(write(ends[1], &kib, sizeof(kib)) == sizeof(kib) ? EXIT_SUCCESS : EXIT_FAILURE);
    } catch (const Rejection&) {
      _exit(EXIT_FAILURE);
    }
  }
  close(ends[1]);
  const bool answered = read(ends[0], &kib, sizeof(kib)) == sizeof(kib);
  close(ends[0]);
  if (child > 0) waitpid(child, nullptr, 0);
  if (!answered) throw Rejection("failed", "the child that measures memory did not compile it");
  return kib;
}

std::string specialization_text(const Specialization& constants) {
  std::string text;
  for (const auto& [id, value] : constants) {
    text += (text.empty() ? "" : " ") + std::to_string(id) + "=" + std::to_string(value);
  }
  return text;
}

void write_file(const std::filesystem::path& path, const std::string& text) {
  std::filesystem::create_directories(path.parent_path());
  if (!(std::ofstream(path) << text << std::flush))
    throw Rejection("failed", "cannot write " + path.string());
}

}  // namespace

void disable_known_driver_caches(const Options& options) {
  setenv("MESA_SHADER_CACHE_DISABLE", "true", /*overwrite=*/0);
  setenv("VK_ENABLE_PIPELINE_CACHE", "false", /*overwrite=*/0);
  setenv("RADV_DEBUG", "nocache", /*overwrite=*/0);
  setenv("SCORIA_CACHE_DIR", options.disk_cache.c_str(), /*overwrite=*/1);
  setenv("SCORIA_CACHE_SIZE", options.disk_cache.empty() ? "0" : "", /*overwrite=*/1);
}

Result Meter::measure(const Job& job) {
  Result result;
  try {
    measure_into(result, job);
  } catch (const Rejection& rejection) {
    result.status = rejection.status;
    result.detail = rejection.what();
  }
  return result;
}

void Meter::measure_into(Result& result, const Job& job) {
  const std::vector<Shader> shaders = load_shaders(job.files);
  for (const Shader& shader : shaders) {
    result.spirv_instructions += shader.module.instructions().size();
  }
  result.specialization = specialization_text(shaders.front().reflection.specialization);
  for (const Shader& shader : shaders) require_support(device_.features(), shader);

  const PipelineFactory factory(device_.handle(), shaders);
  if (options_.memory) {
    result.peak_kib = peak_kib(factory);
    return;
  }
  const double deadline = process_cpu_us() + kRepeatBudgetUs;
  result.first_us = result.min_us = time_one_run(factory);
  for (unsigned run = 1; run < options_.runs && process_cpu_us() < deadline; ++run) {
    result.min_us = std::min(result.min_us, time_one_run(factory));
  }

  if (options_.statistics && device_.features().executable_properties.pipelineExecutableInfo) {
    resident_.emplace(factory.create(VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR |
                                     VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR));
    for (const Executable& executable : read_executables(device_.handle(), resident_->get())) {
      result.statistics.insert(result.statistics.end(), executable.statistics.begin(),
                               executable.statistics.end());
      if (options_.listings.empty()) continue;
      write_file(options_.listings / (job.name + "." + executable.label + ".txt"),
                 executable.assembly);
    }
  } else if (!resident_) {
    resident_.emplace(factory.create(0));
  }
}

double pipelines_per_second(std::span<const Job> jobs, const Options& options) {
  disable_known_driver_caches(options);
  const Device device(options.device, options.robust);
  std::deque<std::vector<Shader>> shaders;
  std::deque<PipelineFactory> factories;
  for (const Job& job : jobs) {
    factories.emplace_back(device.handle(), shaders.emplace_back(load_shaders(job.files)));
  }
  const OwnedPipeline resident = factories.front().create(0);
  const std::size_t count = options.runs * factories.size();
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = next++; i < count; i = next++) factories[i % factories.size()].create(0);
  };

  const auto start = std::chrono::steady_clock::now();
  std::vector<std::future<void>> threads(options.threads);
  for (auto& thread : threads) thread = std::async(std::launch::async, work);
  for (auto& thread : threads) thread.get();
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
  return static_cast<double>(count) / seconds.count();
}

}  // namespace scoria::pipestat
