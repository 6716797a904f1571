#pragma once

#include <cstddef>
#include <cstdint>

namespace scoria::vk {

// A graphics queue can compute too. A device has at most one queue of each kind.
enum class QueueKind : uint8_t { graphics, compute };
constexpr size_t kQueueKinds = 2;

}  // namespace scoria::vk
