#include "jobs.h"

#include <algorithm>
#include <stdexcept>

namespace scoria::pipestat {
namespace {

namespace fs = std::filesystem;

void add_job(const fs::path& file, const fs::path& base, std::vector<Job>& jobs) {
  if (file.extension() != ".spv") return;
  const std::string name = file.lexically_relative(base).replace_extension().generic_string();
  const fs::path stage = file.stem().extension();
  if (stage == ".comp") {
    jobs.push_back({name, {file}});
  } else if (stage == ".frag") {
    const fs::path vertex = file.parent_path() / file.stem().replace_extension(".vert.spv");
    jobs.push_back({name, {vertex, file}});
  }
}

}  // namespace

std::vector<Job> find_jobs(std::span<const fs::path> inputs) {
  std::vector<Job> jobs;
  for (const fs::path& input : inputs) {
    if (!fs::exists(input)) throw std::runtime_error("no such path: " + input.string());
    if (fs::is_directory(input)) {
      const fs::path root = fs::canonical(input);
      for (const auto& entry : fs::recursive_directory_iterator(root)) {
        add_job(entry.path(), root.parent_path(), jobs);
      }
    } else {
      add_job(input, input.parent_path(), jobs);
    }
  }
  if (jobs.empty()) throw std::runtime_error("no NAME.comp.spv or NAME.frag.spv among the inputs");
  std::ranges::sort(jobs, {}, &Job::name);
  return jobs;
}

}  // namespace scoria::pipestat
