// What a module may not exceed. Together these bound the time and memory of a translation.
// docs/vtn.md lists them.
#pragma once

#include <cstdint>

namespace scoria::vtn {

constexpr uint32_t kMaxModuleWords = 1 << 24;
constexpr uint32_t kMaxIdBound = 1 << 22;

}  // namespace scoria::vtn
