// The result of one compile as a pipeline cache keeps it, and the key that it is kept under.
#pragma once

#include <cstddef>
#include <span>

#include "util/digest.h"
#include "vulkan/vendor.h"

namespace scoria::vk {

using Bytes = std::span<const std::byte>;

template <typename T>
Bytes bytes_of(const T& value) {
  static_assert(std::has_unique_object_representations_v<T>, "padding has no value");
  return std::as_bytes(std::span(&value, 1));
}

// Covers all that the compile function reads, but for the GPU: a cache belongs to one.
Digest cache_key(const CompileRequest& request);

// Whether the flags ask for text that only a compile can give.
bool dumps_shaders(DebugFlags debug);

// The head of an entry, which is the same bytes in memory and in a cache's data. After it come a
// StoredStatistic for each statistic, the code, the config and the statistics' text.
class CacheEntry {
 public:
  static VkResult write(const Digest& key, const ShaderBinary& binary, HostVec<std::byte>& out);
  // The entry that the bytes start with, or null if they are not a whole one. They must be aligned
  // for this class, and then so are those after the entry.
  static const CacheEntry* parse(Bytes bytes);

  const Digest& key() const { return key_; }
  Bytes bytes() const { return {reinterpret_cast<const std::byte*>(this), size()}; }

  // The binary points into the entry and into `statistics`.
  VkResult read(ShaderBinary& binary, HostVec<Statistic>& statistics) const;

 private:
  struct StoredStatistic {
    uint64_t value;
    uint32_t name_size;
    uint32_t description_size;
  };

  size_t size() const;
  std::span<const StoredStatistic> stored_statistics() const {
    return {reinterpret_cast<const StoredStatistic*>(this + 1), statistic_count_};
  }

  Digest key_ = {};
  uint32_t statistic_count_ = 0;
  uint32_t code_words_ = 0;
  uint32_t config_size_ = 0;
  uint32_t text_size_ = 0;
  std::array<GraphicsStageBinary, 2> graphics_stages_ = {};
};

}  // namespace scoria::vk
