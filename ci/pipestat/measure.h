// Measures the time and the memory that compiling pipelines takes.
#pragma once

#include <optional>
#include <span>

#include "device.h"
#include "jobs.h"
#include "options.h"
#include "result.h"
#include "vulkan_util.h"

namespace scoria::pipestat {

// Sets the variables that turn off Mesa's caches, unless they are set already, and Scoria's.
// Vulkan has no portable switch for a driver's internal cache. Call before creating the device.
void disable_known_driver_caches(const Options& options);

class Meter {
 public:
  Meter(const Device& device, const Options& options) : device_(device), options_(options) {}

  // A timed run is vkCreateShaderModule plus vkCreate*Pipelines, in CPU time of the whole process,
  // so a driver's own threads count. Statistics come from one more, untimed run, because
  // collecting them is extra work for a driver.
  Result measure(const Job& job);

 private:
  void measure_into(Result& result, const Job& job);

  const Device& device_;
  const Options& options_;

  // An earlier job's pipeline. With no pipeline alive, a driver may free its pool of shader
  // memory after every run and be timed allocating it again, which no application would see.
  std::optional<OwnedPipeline> resident_;
};

// The threads share one device, and compile each job `options.runs` times between them.
double pipelines_per_second(std::span<const Job> jobs, const Options& options);

}  // namespace scoria::pipestat
