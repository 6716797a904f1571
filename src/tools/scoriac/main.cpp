// scoriac, the offline compiler. docs/scoriac.md is its manual.
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <future>
#include <map>
#include <mutex>
#include <utility>

#include "compare.h"
#include "inputs.h"

namespace scoria::scoriac {
namespace {

// What became of a job.
struct Outcome {
  std::string output;
  std::vector<Row> rows;
  std::optional<Failure> failure;
};

// Counts finished jobs on standard error: in place on a terminal, and else line by line.
class Progress {
 public:
  Progress(bool is_shown, size_t total) : is_shown_(is_shown && total > 1), total_(total) {}

  void advance() {
    if (!is_shown_) return;
    const std::lock_guard lock(mutex_);
    const size_t steps = is_terminal_ ? 1000 : 20;
    ++done_;
    if (done_ * steps / total_ == (done_ - 1) * steps / total_) return;
    const std::string count = fmt::format("{} of {} pipelines", done_, total_);
    // The cursor goes back, so that whatever comes next writes over the count.
    const std::string shown = done_ < total_ ? count : std::string(count.size(), ' ');
    std::fputs((is_terminal_ ? shown + '\r' : count + '\n').c_str(), stderr);
  }

 private:
  bool is_shown_;
  bool is_terminal_ = isatty(STDERR_FILENO) != 0;
  size_t total_;
  size_t done_ = 0;
  std::mutex mutex_;
};

// A comment, in every text form. A line break in the name would end it.
std::string heading(std::string name) {
  std::replace(name.begin(), name.end(), '\n', ' ');
  return fmt::format("; {}\n", name);
}

std::optional<std::string_view> find_output(const ScoriaResult* result, size_t shader,
                                            uint32_t outputs) {
  for (uint32_t bit = 1; bit <= outputs; bit *= 2) {
    size_t size = 0;
    const char* bytes = scoria_result_output(result, shader, static_cast<ScoriaOutput>(bit), &size);
    if (bytes) return std::string_view(bytes, size);
  }
  return std::nullopt;
}

Handle<ScoriaPipeline> take_pipeline(const Options& options, Job& job) {
  if (job.failure) throw Failure(*job.failure);
  Handle<ScoriaPipeline> pipeline =
      job.archive ? make<ScoriaPipeline>(scoria_archive_read, job.archive->handle.get(), job.index)
                  : std::move(job.pipeline);
  for (const auto [id, bits] : options.constants) {
    check(scoria_pipeline_specialize(pipeline.get(), id, bits));
  }
  if (options.without_robustness) scoria_pipeline_set_robust_buffer_access(pipeline.get(), false);
  return pipeline;
}

Outcome compile(const Options& options, Job& job, bool is_one_of_many) {
  const Handle<ScoriaPipeline> pipeline = take_pipeline(options, job);
  const uint32_t outputs = options.emit.outputs;
  const Handle<ScoriaResult> result =
      make<ScoriaResult>(scoria_compile, options.compiler.get(), pipeline.get(), outputs);
  const bool is_whole = outputs == SCORIA_OUTPUT_CODE || outputs == SCORIA_OUTPUT_CAPTURE;
  const bool has_stages = !is_whole && scoria_pipeline_stage(pipeline.get(), 1);

  Outcome outcome;
  for (size_t i = 0; const char* stage = scoria_pipeline_stage(pipeline.get(), i); ++i) {
    const std::optional<std::string_view> output = find_output(result.get(), i, outputs);
    const std::string& name = job.names[job.archive ? 0 : i];
    if (!output) continue;
    if (options.emit.format) {
      Row& row = outcome.rows.emplace_back(
          Row{options.target, name, stage, scoria_pipeline_entry_point(pipeline.get(), i)});
      uint64_t value = 0;
      while (const char* key =
                 scoria_result_statistic(result.get(), i, row.values.size(), &value)) {
        row.values.emplace_back(key, value);
      }
      continue;
    }
    if (is_one_of_many || has_stages) {
      outcome.output += heading(job.archive && has_stages ? name + ' ' + stage : name);
    }
    outcome.output += *output;
  }
  if (outcome.output.empty() && outcome.rows.empty()) {
    fail_at(job.names[0], fmt::format("this input gives no {}", options.emit.name));
  }
  return outcome;
}

std::vector<Outcome> compile_all(const Options& options, std::vector<Job>& jobs) {
  std::vector<Outcome> outcomes(jobs.size());
  Progress progress(options.shows_progress, jobs.size());
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t i = next++; i < jobs.size(); i = next++) {
      try {
        outcomes[i] = compile(options, jobs[i], jobs.size() > 1);
      } catch (Failure& failure) {
        outcomes[i].failure = std::move(failure);
      }
      progress.advance();
    }
  };
  std::vector<std::future<void>> others;
  for (size_t i = 1; i < std::min<size_t>(options.jobs, jobs.size()); ++i) {
    others.push_back(std::async(std::launch::async, work));
  }
  work();
  for (std::future<void>& other : others) other.get();
  return outcomes;
}

// An archive's pipelines that fail alike share one line, as a game has them by the hundred.
ExitCode report_failures(const std::vector<Job>& jobs, const std::vector<Outcome>& outcomes) {
  std::vector<std::pair<std::string_view, size_t>> lines;  // With the number of further pipelines.
  std::map<std::pair<const Archive*, std::string_view>, size_t> line_of_cause;
  ExitCode status = ExitCode::success;
  for (size_t i = 0; i < jobs.size(); ++i) {
    const std::optional<Failure>& failure = outcomes[i].failure;
    if (!failure) continue;
    status = std::max(status, failure->code);
    const auto [line, is_new] =
        line_of_cause.try_emplace({jobs[i].archive.get(), failure->cause}, lines.size());
    if (is_new || !jobs[i].archive) {
      lines.emplace_back(failure->message, 0);
    } else {
      ++lines[line->second].second;
    }
  }
  for (const auto& [message, more] : lines) {
    fmt::print(stderr, "{}{}\n", message, more ? fmt::format(" (and in {} more)", more) : "");
  }
  return status;
}

ExitCode compile_files(const Options& options) {
  std::vector<Job> jobs = find_jobs(options);
  if (options.emit.outputs == SCORIA_OUTPUT_CODE && jobs.size() > 1) {
    fmt::print(stderr,
               "--emit: bin takes one input file, or a vertex and a fragment shader, or "
               "one --pipeline of an archive\n");
    return ExitCode::bad_usage;
  }
  std::vector<Outcome> outcomes = compile_all(options, jobs);
  const ExitCode status = report_failures(jobs, outcomes);

  std::string output;
  std::vector<Row> rows;
  for (Outcome& outcome : outcomes) {
    output += std::exchange(outcome.output, {});
    std::move(outcome.rows.begin(), outcome.rows.end(), std::back_inserter(rows));
  }
  // Statistics are of use without the pipelines that failed: a comparison lists those as lost.
  if (!rows.empty()) output = print_statistics(rows, *options.emit.format);
  if (options.output != "-" && status != ExitCode::success && rows.empty()) return status;
  write_file(options.output, output);
  return status;
}

std::string list_passes(const ScoriaCompiler* compiler) {
  std::string text;
  ScoriaOutput form = {};
  bool is_optional = false;
  for (size_t i = 0; const char* name = scoria_compiler_pass(compiler, i, &form, &is_optional);
       ++i) {
    text += fmt::format("{} {}{}\n", name, form == SCORIA_OUTPUT_NIR ? "nir" : "ir",
                        is_optional ? " optional" : "");
  }
  return text;
}

std::vector<Row> read_statistics(const std::string& path) {
  return parse_statistics(input_name(path), read_file(path));
}

ExitCode run(const Options& options) {
  if (!options.compared.empty()) {
    const std::vector<Row> before = read_statistics(options.compared[0]);
    write_file(options.output, compare(before, read_statistics(options.compared[1])));
  } else if (options.lists_passes) {
    write_file(options.output, list_passes(options.compiler.get()));
  } else {
    return compile_files(options);
  }
  return ExitCode::success;
}

}  // namespace
}  // namespace scoria::scoriac

int main(int argc, char** argv) {
  using namespace scoria::scoriac;
  try {
    const std::variant<Options, ExitCode> parsed = parse_options(argc, argv);
    const Options* options = std::get_if<Options>(&parsed);
    return static_cast<int>(options ? run(*options) : std::get<ExitCode>(parsed));
  } catch (const Failure& failure) {
    std::fprintf(stderr, "%s\n", failure.message.c_str());
    return static_cast<int>(failure.code);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "scoriac: %s\n", error.what());
    return static_cast<int>(ExitCode::internal_error);
  }
}
