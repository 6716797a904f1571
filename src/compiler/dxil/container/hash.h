#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace scoria::dxil {

using Hash = std::array<uint32_t, 4>;

// As in RFC 1321.
Hash md5(std::span<const uint32_t> words);

// What Direct3D checks before it loads a container: MD5 with another last block.
Hash container_hash(std::span<const uint32_t> words);

}  // namespace scoria::dxil
