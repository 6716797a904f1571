#include "generated/comparison.h"

#include <algorithm>
#include <stdexcept>

#include "generated/glsl.h"
#include "generated/random.h"
#include "generated/reference.h"
#include "util/text.h"

namespace scoria::test {
namespace {

constexpr unsigned kMinorVersions[] = {0, 0, 3, 5, 6, 6};
constexpr unsigned kFirstWithSubgroups = 3;
constexpr unsigned kFirstWithAnyBroadcast = 5;  // From a lane that is no constant.
// Few, since spirv-opt takes longer than all the rest.
constexpr uint32_t kSsaPeriod = 5;
constexpr uint32_t kFurtherPeriod = 3;  // Among those.

Verdict difference(const Memory& found, const Memory& expected) {
  for (size_t area = 0; area < kAreaCount; ++area) {
    if (found[area] == expected[area]) continue;
    const auto [ours, theirs] =
        std::mismatch(found[area].begin(), found[area].end(), expected[area].begin());
    return {Verdict::Kind::differs,
            fmt::format("word {} of area {} is {:#x}, and {:#x} on the interpreter",
                        ours - found[area].begin(), area, *ours, *theirs)};
  }
  return {};
}

}  // namespace

Job make_job(uint64_t seed, const std::vector<std::string>& sources) {
  const auto mention = [&](std::string_view word) {
    return std::any_of(sources.begin(), sources.end(), [&](const std::string& source) {
      return source.find(word) != std::string::npos;
    });
  };
  Random random(Random(seed).next());
  const unsigned version =
      std::max({random.among(kMinorVersions), mention("subgroup") ? kFirstWithSubgroups : 0,
                mention("subgroupBroadcast(") ? kFirstWithAnyBroadcast : 0});
  const bool has_phis = random.one_in(kSsaPeriod);
  const bool is_further = random.one_in(kFurtherPeriod);
  Job job = {.inputs = generate_inputs(seed),
             .uses_storage_image = mention("canvas"),
             .is_for_scoria_only = mention("scoria_only"),
             .sees_lanes = mention("lanes("),
             .flips_size = random.one_in(3)};
  for (const std::string& source : sources) {
    const scoria::Stage stage = sources.size() == 1   ? scoria::Stage::compute
                                : job.modules.empty() ? scoria::Stage::vertex
                                                      : scoria::Stage::fragment;
    Words code = compile_glsl(source, stage, version);
    if (source.find("#define FLOAT_CONTROLS") != std::string::npos) {
      add_float_controls(code, source.find("FLOAT_CONTROLS flush") != std::string::npos);
    }
    job.modules.push_back(has_phis ? in_ssa_form(code, is_further) : std::move(code));
  }
  return job;
}

const Memory& Comparison::expected(uint32_t subgroup_size) {
  if (!expected_.contains(subgroup_size)) {
    expected_.emplace(subgroup_size, interpret_modules(job_.modules, job_.inputs, subgroup_size));
  }
  return expected_.at(subgroup_size);
}

Verdict Comparison::check(std::unique_ptr<Runner>& runner, Remains* remains) {
  const Memory& wanted = job_.sees_lanes ? expected(runner->subgroup_size(job_)) : expected();
  try {
    return difference(runner->run(job_, remains), wanted);
  } catch (const std::runtime_error& error) {
    runner = std::make_unique<Runner>(runner->device().physical());
    return {Verdict::Kind::fails, error.what()};
  }
}

}  // namespace scoria::test
