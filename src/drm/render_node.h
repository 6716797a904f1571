// Real render nodes, found through libdrm.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "drm/kernel.h"

namespace scoria::drm {

// The paths of this machine's render nodes. None of them is opened.
std::vector<std::string> find_render_nodes();

// Returns null on failure, with the cause in errno.
std::unique_ptr<Kernel> open_render_node(const char* path) noexcept;

}  // namespace scoria::drm
