// Reads the .foz archives that Fossilize's layer records.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "capture/pipeline.h"

namespace scoria::capture {

// Opening only indexes the entries, so that threads can read pipelines side by side, and damage
// costs only the pipelines that it touches. Errors are CompileErrors.
class FossilizeArchive {
 public:
  enum class Tag : uint8_t {
    application = 0,
    set_layout = 2,
    pipeline_layout = 3,
    shader_module = 4,
    render_pass = 5,
    graphics_pipeline = 6,
    compute_pipeline = 7,
    application_link = 8,
    ray_tracing_pipeline = 9,
  };
  using Key = std::pair<Tag, uint64_t>;  // With the entry's hash.

  static bool begins(std::string_view bytes);

  // The bytes must outlive it.
  explicit FossilizeArchive(std::string_view bytes);

  // In the order of the file. If that stops making sense, the last one is "end", which only fails.
  std::vector<std::string> pipeline_names() const;
  Pipeline read_pipeline(size_t index) const;

  // Checked and inflated.
  std::string read_entry(Key key) const;

 private:
  struct Entry {
    uint32_t compression;
    uint32_t checksum;
    uint32_t inflated_size;
    std::string_view stored;
  };

  bool index_entry(std::string_view& bytes);
  void find_robust_pipelines();

  std::map<Key, Entry> entries_;
  std::vector<Key> pipelines_;
  std::optional<size_t> bad_entry_offset_;
  std::set<Key> robust_pipelines_;
};

}  // namespace scoria::capture
