#pragma once

namespace scoria::sim {

// For a static that is never destroyed: queue threads may still be using it while a process exits.
template <typename T>
union Immortal {
  Immortal() : value() {}
  ~Immortal() {}

  T value;
};

}  // namespace scoria::sim
