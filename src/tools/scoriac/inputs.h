// From the files and folders of the command line to pipelines. "-" is the standard stream.
#pragma once

#include "options.h"

namespace scoria::scoriac {

// As messages name it.
std::string input_name(const std::string& path);
std::string read_file(const std::string& path);
// Leaves no partly written file.
void write_file(const std::string& path, std::string_view contents);

struct Archive {
  std::string bytes;
  Handle<ScoriaArchive> handle;
};

// One pipeline to compile, or why there is none.
struct Job {
  std::vector<std::string> names;  // Of each shader's file, or of the pipeline in its archive.
  std::optional<Failure> failure;
  Handle<ScoriaPipeline> pipeline;  // One from an archive is read when its turn comes.
  std::shared_ptr<const Archive> archive;
  size_t index = 0;  // In the archive.
};

std::vector<Job> find_jobs(const Options& options);

}  // namespace scoria::scoriac
