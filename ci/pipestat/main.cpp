// pipestat: compile time and code statistics of Vulkan pipelines, on any driver.
#include <iostream>

#include "jobs.h"
#include "measure.h"
#include "options.h"
#include "report.h"
#include "worker.h"

int main(int argc, char** argv) {
  using namespace scoria::pipestat;
  try {
    const Options options = parse_options({argv + 1, argv + argc});
    if (options.help || options.inputs.empty()) {
      (options.help ? std::cout : std::cerr) << kUsage;
      return options.help ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    const auto jobs = find_jobs(options.inputs);
    if (options.threads != 0) {
      std::cout << pipelines_per_second(jobs, options) << '\n';
      return EXIT_SUCCESS;
    }
    const auto results = measure_in_children(jobs, options);
    write_csv(std::cout, jobs, results);
    write_summary(std::cerr, results);
    return EXIT_SUCCESS;
  } catch (const std::exception& error) {
    std::cerr << "pipestat: " << error.what() << '\n';
    return EXIT_FAILURE;
  }
}
