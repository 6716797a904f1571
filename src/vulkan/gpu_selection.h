// SCORIA_GPU: which GPUs an instance offers.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "vulkan/vendor.h"

namespace scoria::vk {

// Stands for all render nodes among the names of simulated GPUs.
constexpr std::string_view kRenderNodes = "drm";

// The chosen names in order, spelled as the vendors do. A blank setting chooses each vendor's
// default if `loader_was_pointed_here`, and else nothing. Each unknown name adds a line to
// `messages`.
std::vector<std::string_view> select_gpus(std::string_view setting, bool loader_was_pointed_here,
                                          std::span<const Vendor* const> known_vendors,
                                          std::string& messages);

// The same from the environment, with the messages on standard error.
std::vector<std::string_view> select_gpus_from_environment(
    std::span<const Vendor* const> known_vendors);

}  // namespace scoria::vk
