#pragma once

#include <string_view>

namespace scoria::vk {

// The bytes of the linker's hash of this library, which change with any of its code.
std::string_view build_id();

}  // namespace scoria::vk
