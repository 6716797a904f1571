// Blocks of cache entries, as in a pipeline cache's data and in the files of the disk cache. The
// checksums are made right, so that the damage reaches what lies behind them.
#include <cstring>

#include "fuzz/mutators/mutators.h"
#include "fuzz/target.h"
#include "util/hash.h"
#include "vulkan/cache_blocks.h"

namespace scoria::fuzz {
namespace {

std::string_view text_of(vk::Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

void require_success(VkResult result) {
  if (result != VK_SUCCESS) report_finding("damaged data is an error, and not a miss");
}

void unpack(vk::Bytes block, vk::HostVec<std::byte>& content) {
  std::vector<std::byte> sealed(block.begin(), block.end());
  const uint64_t checksum = hash_bytes(block.subspan(sizeof checksum));
  std::memcpy(sealed.data(), &checksum, sizeof checksum);
  require_success(vk::BlockCodec({}).unpack(sealed, 0, content));
}

// It must be written again as it was read.
void check_entry(const vk::CacheEntry& entry) {
  vk::ShaderBinary binary;
  vk::HostVec<Statistic> statistics({});
  vk::HostVec<std::byte> again({});
  require_success(entry.read(binary, statistics));
  require_success(vk::CacheEntry::write(entry.key(), binary, again));
  if (again.size() != entry.bytes().size()) report_finding("an entry changes its size");
}

}  // namespace

std::string read_cache(std::string_view input) {
  vk::Bytes blocks = std::as_bytes(std::span(input));
  bool has_entry = false;
  for (vk::Bytes block; !(block = vk::take_block(blocks)).empty();) {
    vk::HostVec<std::byte> content({});
    unpack(block, content);
    for (vk::Bytes rest = content.span(); const auto* entry = vk::CacheEntry::parse(rest);) {
      check_entry(*entry);
      has_entry = true;
      rest = rest.subspan(entry->bytes().size());
    }
  }
  return has_entry ? "" : "a miss";
}

void mutate_cache(std::string& input, std::string_view other, Random& random) {
  constexpr size_t kHeadBytes = 96;  // Where a block and an entry have their sizes.
  const auto mutate = [&](std::string& bytes) {
    const size_t size = random.below(2) ? kHeadBytes : bytes.size();
    std::string part = bytes.substr(0, size);
    mutate_bytes(part, random);
    bytes.replace(0, size, part);
  };
  if (random.below(16) == 0) input += other;
  vk::Bytes rest = std::as_bytes(std::span(input));
  const vk::Bytes block = vk::take_block(rest);
  if (block.empty() || random.below(3) == 0) return mutate(input);

  vk::HostVec<std::byte> content({});
  unpack(block, content);
  std::string entries(text_of(content.span()));
  mutate(entries);
  vk::HostVec<std::byte> packed({});
  require_success(vk::BlockCodec({}).pack(std::as_bytes(std::span(entries)), 0, packed));
  input.replace(0, block.size(), text_of(packed.span()));
}

}  // namespace scoria::fuzz
