#include "measure.h"

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <fstream>

#include "pipeline_factory.h"
#include "statistics.h"
#include "support.h"

namespace scoria::pipestat {
namespace {

// Slow pipelines vary little between runs, so they get fewer repeats.
constexpr double kRepeatBudgetUs = 1e6;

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

std::vector<Shader> load_shaders(const Job& job) {
  std::vector<Shader> shaders;
  for (const auto& file : job.files) {
    SpirvModule module(file);
    Reflection reflection = reflect(module);
    shaders.push_back({std::move(module), std::move(reflection)});
  }
  return shaders;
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
  const std::vector<Shader> shaders = load_shaders(job);
  for (const Shader& shader : shaders) {
    result.spirv_instructions += shader.module.instructions().size();
  }
  result.specialization = specialization_text(shaders.front().reflection.specialization);
  for (const Shader& shader : shaders) require_support(device_.features(), shader);

  const PipelineFactory factory(device_.handle(), shaders);
  result.first_us = result.min_us = time_one_run(factory);
  const double deadline = process_cpu_us() + kRepeatBudgetUs;
  for (unsigned run = 1; run < options_.runs && process_cpu_us() < deadline; ++run) {
    result.min_us = std::min(result.min_us, time_one_run(factory));
  }

  if (device_.features().executable_properties.pipelineExecutableInfo) {
    resident_.emplace(factory.create(VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR |
                                     VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR));
    for (const Executable& executable : read_executables(device_.handle(), resident_->get())) {
      result.statistics.insert(result.statistics.end(), executable.statistics.begin(),
                               executable.statistics.end());
      if (options_.listings.empty()) continue;
      write_file(options_.listings / (job.name + "." + executable.label + ".txt"),
                 executable.assembly);
    }
  } else {
    resident_.emplace(factory.create(0));
  }
}

}  // namespace scoria::pipestat
