// Stands in for the shader core in a tree that has none.
#include "sim/amd/compute.h"
#include "sim/core/job.h"

namespace scoria::sim::amd {

struct ComputeUnit::State {};

ComputeUnit::ComputeUnit(const scoria::amd::Gpu& /*gpu*/) {}
ComputeUnit::~ComputeUnit() = default;

void ComputeUnit::run(const Dispatch& /*dispatch*/, Job& job) {
  job.report(Check::opcode, "shaders are not simulated");
}

}  // namespace scoria::sim::amd
