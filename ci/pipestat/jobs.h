// Turns command-line paths into the list of pipelines to measure.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace scoria::pipestat {

struct Job {
  std::string name;
  std::vector<std::filesystem::path> files;  // compute, or vertex then fragment
};

// NAME.comp.spv is a compute pipeline; NAME.frag.spv with NAME.vert.spv is a graphics pipeline.
// Directories are searched recursively, and names are relative to the directory's parent.
std::vector<Job> find_jobs(std::span<const std::filesystem::path> inputs);

}  // namespace scoria::pipestat
