// Runs shaders in the interpreter and on devices, and says where they differ.
#pragma once

#include <map>
#include <memory>

#include "generated/draft.h"
#include "generated/runner.h"

namespace scoria::test {

// The seed gives the inputs, the version of SPIR-V and what spirv-opt does to it. `sources` are in
// GLSL. Throws std::runtime_error.
Job make_job(uint64_t seed, const std::vector<std::string>& sources);

struct Verdict {
  enum class Kind : uint8_t { agrees, differs, fails };

  Kind kind = Kind::agrees;
  std::string cause;
};

// One job, with the interpreter's results for each size of subgroup that it has met.
class Comparison {
 public:
  explicit Comparison(Job job) : job_(std::move(job)) {}

  const Job& job() const { return job_; }
  // Throws if the interpreter does.
  const Memory& expected(uint32_t subgroup_size = 64);
  // A device that fails is replaced, since it may be lost.
  Verdict check(std::unique_ptr<Runner>& runner, Remains* remains = nullptr);

 private:
  Job job_;
  std::map<uint32_t, Memory> expected_;
};

}  // namespace scoria::test
