#include "worker.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <iostream>
#include <sstream>
#include <system_error>

#include "measure.h"
#include "result_codec.h"

namespace scoria::pipestat {
namespace {

// SIGALRM ends the process. The limit must be in wall time: while a CPU-time timer is armed, Linux
// updates the process's CPU clock only once per scheduler tick.
void limit_time(unsigned seconds) { alarm(seconds); }

// Writes the device's name, then one line per job.
[[noreturn]] void run_child(int pipe, std::span<const Job> jobs, const Options& options) {
  dup2(STDERR_FILENO, STDOUT_FILENO);  // Whatever a driver prints must stay out of the CSV.
  try {
    disable_known_driver_caches(options);
    limit_time(options.timeout_s);
    const Device device(options.device, options.robust);
    dprintf(pipe, "%s\n", device.features().properties.deviceName);
    Meter meter(device, options);
    for (const Job& job : jobs) {
      limit_time(options.timeout_s);
      dprintf(pipe, "%s\n", encode(meter.measure(job)).c_str());
    }
  } catch (const std::exception& error) {
    std::cerr << "pipestat: " << error.what() << '\n';
    _exit(EXIT_FAILURE);
  }
  _exit(EXIT_SUCCESS);
}

std::string read_to_end(int pipe) {
  std::string text;
  char buffer[4096];
  for (ssize_t size; (size = read(pipe, buffer, sizeof(buffer))) > 0;) text.append(buffer, size);
  return text;
}

struct ChildOutcome {
  std::string output;
  int wait_status = 0;
};

ChildOutcome fork_and_wait(std::span<const Job> jobs, const Options& options) {
  int ends[2];
  if (pipe(ends) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "fork");
  if (child == 0) {
    close(ends[0]);
    run_child(ends[1], jobs, options);
  }
  close(ends[1]);
  ChildOutcome outcome{read_to_end(ends[0])};
  close(ends[0]);
  waitpid(child, &outcome.wait_status, 0);
  return outcome;
}

Result describe_death(int wait_status) {
  if (!WIFSIGNALED(wait_status)) {
    return {"crashed", "exit status " + std::to_string(WEXITSTATUS(wait_status))};
  }
  if (WTERMSIG(wait_status) == SIGALRM) return {"timeout"};
  return {"crashed", strsignal(WTERMSIG(wait_status))};
}

}  // namespace

std::vector<Result> measure_in_children(std::span<const Job> jobs, const Options& options) {
  std::vector<Result> results;
  while (results.size() < jobs.size()) {
    const ChildOutcome outcome = fork_and_wait(jobs.subspan(results.size()), options);
    std::istringstream lines(outcome.output);
    std::string line;
    if (!std::getline(lines, line)) throw std::runtime_error("cannot create a Vulkan device");
    if (results.empty()) std::cerr << "device: " << line << '\n';
    while (std::getline(lines, line)) results.push_back(decode(line));
    if (results.size() < jobs.size()) results.push_back(describe_death(outcome.wait_status));
  }
  return results;
}

}  // namespace scoria::pipestat
