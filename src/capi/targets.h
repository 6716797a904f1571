// What the C API can compile for.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/dxil/compile.h"
#include "vulkan/set_placement.h"

namespace scoria {
class Arena;
}

namespace scoria::capi {

struct Binary {
  std::string code;  // What the driver would upload.
  // By Stage. They lie in the arena.
  std::array<std::span<const Statistic>, std::size(kStageNames)> statistics;
};

// What a compile needs besides its request.
struct Settings {
  std::string_view target;
  dxil::Options dxil;
};

struct Target {
  std::string name;
  vk::DescriptorSizes descriptor_sizes;
  std::array<uint32_t, 2> subgroup_sizes;  // Those that a pipeline may require of a GPU.
  uint32_t (*default_subgroup_size)(DebugFlags debug);
  std::vector<PassInfo> (*list_passes)();
  std::optional<CompileFailure> (*compile)(const Settings& settings, const CompileRequest& request,
                                           Arena& arena, Binary& binary);

  bool is_gpu() const { return name != dxil::kTargetName; }
};

// The GPUs, and then dxil.
std::span<const Target> targets();

}  // namespace scoria::capi
