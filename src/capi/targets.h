// What the C API can compile for.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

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

struct Target {
  std::string name;
  vk::DescriptorSizes descriptor_sizes;
  std::array<uint32_t, 2> subgroup_sizes;  // Those that a pipeline may require.
  uint32_t (*default_subgroup_size)(DebugFlags debug);
  std::vector<PassInfo> (*list_passes)();
  // Gets the target's name.
  std::optional<CompileFailure> (*compile)(std::string_view name, const CompileRequest& request,
                                           Arena& arena, Binary& binary);
};

std::span<const Target> targets();

}  // namespace scoria::capi
