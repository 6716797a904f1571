// Checks a vendor's model of its caches: a read is good after a list of packets, and is reported if
// any one of them is left out.
#pragma once

#include <functional>

#include "sim/core/job.h"
#include "support/catch.h"

namespace scoria::test {

// One page of memory, and a job on it.
struct OnePage {
  static constexpr uint64_t kAddress = 0x10000;

  OnePage() { space.map({kAddress, sim::kPageSize, bytes.data()}); }

  alignas(sim::kPageSize) std::array<std::byte, sim::kPageSize> bytes = {};
  sim::AddressSpace space;
  sim::Job job = sim::Job(space);
};

// A `Model` has the job, and the vendor's Caches on it.
template <typename Model>
struct CacheStep {
  std::function<void(Model&)> run;
  const char* report = nullptr;  // Without this step. Null if it cannot be left out.

  CacheStep or_else(const char* text) const { return {run, text}; }
};

template <typename Model>
void check_each_is_needed(std::string_view gpu, const std::vector<CacheStep<Model>>& steps) {
  const auto run_without = [&](const CacheStep<Model>* left_out) {
    const auto model = std::make_unique<Model>(gpu);
    for (const CacheStep<Model>& step : steps) {
      if (&step != left_out) step.run(*model);
    }
  };
  INFO(gpu);
  CHECK_NOTHROW(run_without(nullptr));
  for (const CacheStep<Model>& step : steps) {
    INFO("without step " << &step - steps.data());
    if (step.report) CHECK_THROWS_WITH(run_without(&step), contains(step.report));
  }
}

// The packet, with the access that it makes.
template <typename Model>
CacheStep<Model> accessing(const CacheStep<Model>& packet, sim::Cache cache, sim::Access access,
                           uint64_t offset = 0) {
  return {[=](Model& model) {
    model.during_packet = [&] {
      const uint64_t address = OnePage::kAddress + offset;
      if (access == sim::Access::write) return model.job.store(cache, address, uint8_t{1});
      model.job.template load<uint8_t>(cache, address);
    };
    packet.run(model);
    model.during_packet = [] {};
  }};
}

}  // namespace scoria::test
