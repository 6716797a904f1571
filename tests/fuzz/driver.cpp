// Runs a target without libFuzzer, in any build:
//
//     scoria-fuzz TARGET FILE...                               prints what becomes of each file
//     scoria-fuzz TARGET SEEDS FIRST COUNT SECONDS FINDINGS    runs mutants of the files in SEEDS
//
// A mutant depends on its number and the seeds alone. Each gets SECONDS of CPU time, 2 GiB of
// address space and, in the compiler, a stack of 256 KiB. One that crashes, breaks a promise or
// runs out of time is written to the folder FINDINGS, and the run goes on in a new process.
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <set>

#include "fuzz/mutators/mutators.h"
#include "fuzz/target.h"

namespace scoria::fuzz {
namespace {

using std::filesystem::path;

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool kIsSanitized = true;
#elif defined(__clang__)
constexpr bool kIsSanitized = __has_feature(address_sanitizer) || __has_feature(thread_sanitizer);
#else
constexpr bool kIsSanitized = false;
#endif

std::string read_file(const path& file) {
  std::string bytes(std::filesystem::file_size(file), '\0');
  std::ifstream(file).read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  return bytes;
}

// A sanitizer needs more of both.
void limit_memory(const Target& target) {
  constexpr rlimit kAddressSpace = {rlim_t{2} << 30, rlim_t{2} << 30};
  constexpr rlimit kStack = {rlim_t{256} << 10, rlim_t{256} << 10};
  constexpr rlimit kNoCore = {0, 0};
  setrlimit(RLIMIT_CORE, &kNoCore);
  if (kIsSanitized) return;
  setrlimit(RLIMIT_AS, &kAddressSpace);
  if (target.has_small_stack) setrlimit(RLIMIT_STACK, &kStack);
}

class Campaign {
 public:
  Campaign(const Target& target, const path& seeds, time_t seconds)
      : target_(target),
        seconds_(seconds),
        tally_(*static_cast<Tally*>(mmap(nullptr, sizeof(Tally), PROT_READ | PROT_WRITE,
                                         MAP_SHARED | MAP_ANONYMOUS, -1, 0))) {
    const std::filesystem::directory_iterator files(seeds);
    for (const path& file : std::set<path>(begin(files), end(files))) {
      seeds_.push_back(read_file(file));
    }
    if (seeds_.empty()) throw std::runtime_error("there is no seed in " + seeds.string());
  }

  bool run(uint64_t first, uint64_t count, const path& findings) {
    unsigned found = 0;
    for (tally_.next = first; tally_.next < first + count; ++tally_.next) {
      const int status = run_in_child(first + count);
      if (status == 0) break;
      const path file = findings / (std::string(target_.name) + '-' + std::to_string(tally_.next));
      std::filesystem::create_directories(findings);
      std::ofstream(file) << mutant(tally_.next);
      const bool is_slow = WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF;
      std::fprintf(stderr, "%s: %s\n", file.c_str(), is_slow ? "out of time" : "failed");
      ++found;
    }
    std::printf("%s: %u accepted, %u refused, %u findings; the slowest took %.3f s\n",
                std::string(target_.name).c_str(), tally_.accepted, tally_.refused, found,
                static_cast<double>(tally_.slowest) / CLOCKS_PER_SEC);
    return found == 0;
  }

 private:
  // Shared with the child.
  struct Tally {
    uint64_t next;
    unsigned accepted;
    unsigned refused;
    clock_t slowest;
  };

  std::string mutant(uint64_t number) const {
    Random random(number);
    std::string input = pick(seeds_, random);
    do {
      target_.mutate(input, pick(seeds_, random), random);
    } while (random.below(2));
    return input;
  }

  int run_in_child(uint64_t end) {
    const pid_t child = fork();
    if (child < 0) throw std::runtime_error("cannot fork");
    if (child == 0) {
      limit_memory(target_);
      for (; tally_.next < end; ++tally_.next) run_one(mutant(tally_.next));
      std::_Exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    return status;
  }

  void run_one(const std::string& input) {
    const itimerval timer = {.it_value = {.tv_sec = seconds_}};
    setitimer(ITIMER_PROF, &timer, nullptr);
    const clock_t start = clock();
    ++(target_.run(input).empty() ? tally_.accepted : tally_.refused);
    tally_.slowest = std::max(tally_.slowest, clock() - start);
  }

  const Target& target_;
  time_t seconds_;
  Tally& tally_;
  std::vector<std::string> seeds_;
};

int run(const std::vector<std::string>& arguments) {
  if (arguments.size() < 2) {
    throw std::runtime_error(
        "it takes TARGET FILE... or TARGET SEEDS FIRST COUNT SECONDS FINDINGS");
  }
  const Target& target = find_target(arguments[0]);
  if (arguments.size() == 6 && std::filesystem::is_directory(arguments[1])) {
    Campaign campaign(target, arguments[1], std::stol(arguments[4]));
    return campaign.run(std::stoull(arguments[2]), std::stoull(arguments[3]), arguments[5]) ? 0 : 1;
  }
  limit_memory(target);
  for (size_t i = 1; i < arguments.size(); ++i) {
    const std::string message = target.run(read_file(arguments[i]));
    std::printf("%s\n", message.empty() ? "accepted" : message.c_str());
  }
  return 0;
}

}  // namespace
}  // namespace scoria::fuzz

int main(int count, char** arguments) {
  try {
    return scoria::fuzz::run({arguments + 1, arguments + count});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "scoria-fuzz: %s\n", error.what());
    return 2;
  }
}
