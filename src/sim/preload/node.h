#pragma once

namespace scoria::sim {

// Opens the simulated render node. Returns a descriptor, or -1 with errno set.
int open_render_node();

}  // namespace scoria::sim
