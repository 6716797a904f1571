#include "inputs.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <map>
#include <span>

namespace scoria::scoriac {
namespace {

namespace fs = std::filesystem;

// What is taken from a folder.
constexpr std::array kExtensions = {".spv", ".capture", ".foz", ".spvasm",
                                    ".nir", ".aco",     ".ir3", ".s"};

// How file names tell the stages apart. The longer spellings come first.
constexpr std::array<std::string_view, 3> kVertexMarks = {"vertex", "vert", "vs"};
constexpr std::array<std::string_view, 4> kFragmentMarks = {"fragment", "frag", "fs", "ps"};

[[noreturn]] void fail_with(std::string_view name, int error) {
  fail_at(name, std::generic_category().message(error));
}

std::vector<fs::path> list_folder(const std::string& folder) {
  std::vector<fs::path> paths;
  try {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
      const std::string extension = lower_case(entry.path().extension());
      std::error_code reported_by_open;
      if (std::count(kExtensions.begin(), kExtensions.end(), extension) &&
          !entry.is_directory(reported_by_open)) {
        paths.push_back(entry.path());
      }
    }
  } catch (const fs::filesystem_error& error) {
    fail_at(folder, error.code().message());
  }
  if (paths.empty()) fail_at(folder, "the folder holds no shader, capture or archive");
  std::sort(paths.begin(), paths.end());
  return paths;
}

// The path without the last mark of the stage in its file name, which a pair so has in common.
std::string without_mark(const fs::path& path, std::span<const std::string_view> marks) {
  std::string stem = lower_case(path.stem());
  std::string_view last;
  size_t position = 0;
  for (const std::string_view mark : marks) {
    const size_t found = stem.rfind(mark);
    if (found == std::string::npos || (!last.empty() && found <= position)) continue;
    last = mark;
    position = found;
  }
  return path.parent_path() / stem.erase(position, last.size()) += path.extension();
}

bool is_lone(const Job& job, std::string_view stage) {
  return job.pipeline && job.names.size() == 1 &&
         scoria_pipeline_stage(job.pipeline.get(), 0) == stage;
}

class JobFinder {
 public:
  explicit JobFinder(const Options& options) : options_(options) {}

  std::vector<Job> run() && {
    for (const std::string& path : options_.files) {
      std::error_code reported_by_open;
      const bool is_folder = path != "-" && fs::is_directory(path, reported_by_open);
      attempt(path, [&] { is_folder ? add_folder(path) : add_listed(path); });
      follows_file_ = !is_folder;
    }
    return std::move(jobs_);
  }

 private:
  // A file's shader, which a vertex shader may yet take up.
  struct Shader {
    Job job;
    std::string bytes;
  };

  template <typename Step>
  void attempt(const std::string& path, const Step& step) {
    try {
      step();
    } catch (Failure& failure) {
      jobs_.push_back({{input_name(path)}, std::move(failure)});
    }
  }

  void add_listed(const std::string& path) {
    std::optional<Shader> shader = open(path);
    if (!shader) return;
    if (is_lone(shader->job, "fs") && follows_file_ && is_lone(jobs_.back(), "vs")) {
      return add_shader(jobs_.back(), shader->job.names[0], shader->bytes);
    }
    jobs_.push_back(std::move(shader->job));
  }

  void add_folder(const std::string& folder) {
    std::map<std::string, size_t> vertex_jobs;
    std::vector<Shader> fragments;
    for (const fs::path& path : list_folder(folder)) {
      attempt(path, [&] {
        std::optional<Shader> shader = open(path);
        if (!shader) return;
        if (is_lone(shader->job, "fs")) return fragments.push_back(std::move(*shader));
        if (is_lone(shader->job, "vs"))
          vertex_jobs[without_mark(path, kVertexMarks)] = jobs_.size();
        jobs_.push_back(std::move(shader->job));
      });
    }
    for (Shader& fragment : fragments) {
      const auto vertex = vertex_jobs.extract(without_mark(fragment.job.names[0], kFragmentMarks));
      vertex ? add_shader(jobs_[vertex.mapped()], fragment.job.names[0], fragment.bytes)
             : jobs_.push_back(std::move(fragment.job));
    }
  }

  // An archive becomes jobs at once.
  std::optional<Shader> open(const std::string& path) {
    Shader shader = {.bytes = read_file(path)};
    if (scoria_is_archive(shader.bytes.data(), shader.bytes.size())) {
      add_archive(input_name(path), std::move(shader.bytes));
      return std::nullopt;
    }
    shader.job.pipeline = make<ScoriaPipeline>(scoria_pipeline_create);
    add_shader(shader.job, input_name(path), shader.bytes);
    return shader;
  }

  void add_shader(Job& job, const std::string& name, std::string_view bytes) const {
    check(scoria_pipeline_add_shader(job.pipeline.get(), name.c_str(), bytes.data(), bytes.size(),
                                     options_.entry_point.c_str()));
    job.names.push_back(name);
  }

  void add_archive(const std::string& file, std::string bytes) {
    const auto archive = std::make_shared<Archive>(Archive{std::move(bytes)});
    archive->handle = make<ScoriaArchive>(scoria_archive_open, file.c_str(), archive->bytes.data(),
                                          archive->bytes.size());
    const std::string wanted = fmt::format("{}#{}", file, trimmed(options_.pipeline));
    const size_t before = jobs_.size();
    for (size_t i = 0; const char* name = scoria_archive_pipeline_name(archive->handle.get(), i);
         ++i) {
      if (!options_.pipeline.empty() && !same_name(name, wanted)) continue;
      jobs_.push_back({.names = {name}, .archive = archive, .index = i});
    }
    if (jobs_.size() == before) {
      fail_at(file, fmt::format("the archive holds no pipeline{}{}",
                                options_.pipeline.empty() ? "" : " ", options_.pipeline));
    }
  }

  const Options& options_;
  std::vector<Job> jobs_;
  bool follows_file_ = false;
};

}  // namespace

std::string input_name(const std::string& path) { return path == "-" ? "<stdin>" : path; }

std::string read_file(const std::string& path) {
  std::FILE* file = path == "-" ? stdin : std::fopen(path.c_str(), "rb");
  if (!file) fail_with(path, errno);
  std::string bytes;
  std::array<char, BUFSIZ> buffer = {};
  while (const size_t count = std::fread(buffer.data(), 1, buffer.size(), file)) {
    bytes.append(buffer.data(), count);
  }
  const int error = std::ferror(file) ? errno : 0;
  if (file != stdin) std::fclose(file);
  if (error) fail_with(input_name(path), error);
  return bytes;
}

void write_file(const std::string& path, std::string_view contents) {
  std::FILE* file = path == "-" ? stdout : std::fopen(path.c_str(), "wb");
  if (!file) fail_with(path, errno);
  const bool written = std::fwrite(contents.data(), 1, contents.size(), file) == contents.size();
  const bool finished = (path == "-" ? std::fflush(file) : std::fclose(file)) == 0;
  if (written && finished) return;
  const int error = errno;
  if (path == "-") fail_with("<stdout>", error);
  std::error_code ignored;
  if (fs::is_regular_file(fs::symlink_status(path, ignored))) std::remove(path.c_str());
  fail_with(path, error);
}

std::vector<Job> find_jobs(const Options& options) { return JobFinder(options).run(); }

}  // namespace scoria::scoriac
