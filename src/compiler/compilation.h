// A request as the vendors see it: the front end that they share takes each stage as far as the
// vendor's lowering, unless its text is beyond that already.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "compiler/stage_job.h"

namespace scoria {

// What the two stages of a graphics pipeline have agreed on. LinkedStages explains the first two.
struct Linkage {
  uint32_t interpolated_locations = 0;
  uint32_t varying_locations = 0;
  bool reads_point_coord = false;

  bool operator==(const Linkage&) const = default;
};

// Every pass in its order, given those of a back end.
std::vector<PassInfo> list_all_passes(std::span<const PassInfo> back_end);

class Compilation {
 public:
  Compilation(const CompileRequest& request, std::string_view gpu,
              std::vector<PassInfo> (*list_passes)(), Arena& arena);

  // That of the request, or that of a dump where there is no module.
  const PipelineKey& key() const { return request_.key; }
  const Linkage& linkage() const { return linkage_; }
  nir::RewriteGate& gate() { return gate_; }
  // Null if the request lacks it.
  StageJob* job(Stage stage);

  // Returns false if that was all: the request names passes of nir.
  bool run_front_end(vtn::Options options);
  // Writes the dump `rewrites`.
  void finish();

 private:
  void check_pass_names(std::span<const PassInfo> known) const;
  void keep_key();
  void link(const vtn::Options& options);
  void link_from_front_end(const vtn::Options& options);

  template <typename Function>
  void for_each_job(const Function& function) {
    for (std::optional<StageJob>& job : jobs_) {
      if (job) function(*job);
    }
  }

  CompileRequest request_;
  std::string_view gpu_;
  Arena& arena_;
  nir::RewriteGate gate_;
  std::array<std::optional<StageJob>, 2> jobs_;  // The second is a fragment stage.
  Linkage linkage_;
  int64_t clock_ = 0;
};

}  // namespace scoria
