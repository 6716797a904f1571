#include "vulkan/pipeline_cache.h"

#include <algorithm>

#include "util/hash.h"
#include "vulkan/api.h"
#include "vulkan/device.h"

namespace scoria::vk {
namespace {

// Entries compress much better together, but damage to a block loses all of it.
constexpr size_t kBlockContentSize = 128 << 10;
constexpr size_t kFirstSlotCount = 16;

// The longest run of whole blocks that fits.
Bytes blocks_within(Bytes blocks, size_t room) {
  if (blocks.size() <= room) return blocks;
  Bytes rest = blocks.first(room);
  while (!take_block(rest).empty()) continue;
  return blocks.first(room - rest.size());
}

}  // namespace

PipelineCache::~PipelineCache() {
  for (CacheEntry* entry : entries_) allocator().release(entry);
}

VkResult PipelineCache::init(const VkPipelineCacheCreateInfo& info) {
  SCORIA_TRY(make_room());
  const Bytes data(static_cast<const std::byte*>(info.pInitialData), info.initialDataSize);
  const VkPipelineCacheHeaderVersionOne ours = header();
  if (data.size() < sizeof(ours) || std::memcmp(data.data(), &ours, sizeof(ours)) != 0) {
    return VK_SUCCESS;
  }
  BlockCodec codec(allocator().temporary());
  Bytes rest = data.subspan(sizeof(ours));
  for (Bytes block = take_block(rest); !block.empty(); block = take_block(rest)) {
    SCORIA_TRY(load_block(codec, block));
  }
  packed_count_ = entries_.size();
  return VK_SUCCESS;
}

const CacheEntry* PipelineCache::find(const Digest& key) {
  const std::lock_guard lock(table_mutex_);
  return slot_for(key);
}

VkResult PipelineCache::merge(PipelineCache& source) {
  for (size_t i = 0; const CacheEntry* entry = source.entry_at(i); ++i) {
    SCORIA_TRY(add(*entry));
  }
  return VK_SUCCESS;
}

VkResult PipelineCache::get_data(size_t* size, void* data) {
  const VkPipelineCacheHeaderVersionOne ours = header();
  if (data && *size < sizeof(ours)) {
    *size = 0;
    return VK_INCOMPLETE;
  }
  const std::lock_guard lock(blocks_mutex_);
  SCORIA_TRY(pack_new_entries());
  Bytes blocks = blocks_.span();
  if (data) {
    blocks = blocks_within(blocks, *size - sizeof(ours));
    std::memcpy(data, &ours, sizeof(ours));
    std::copy(blocks.begin(), blocks.end(), static_cast<std::byte*>(data) + sizeof(ours));
  }
  *size = sizeof(ours) + blocks.size();
  return blocks.size() == blocks_.size() ? VK_SUCCESS : VK_INCOMPLETE;
}

VkPipelineCacheHeaderVersionOne PipelineCache::header() const {
  const Properties& properties = device().description().properties;
  VkPipelineCacheHeaderVersionOne header{.headerSize = sizeof(header),
                                         .headerVersion = VK_PIPELINE_CACHE_HEADER_VERSION_ONE,
                                         .vendorID = properties.vendorID,
                                         .deviceID = properties.deviceID};
  std::memcpy(header.pipelineCacheUUID, properties.pipelineCacheUUID.data(), VK_UUID_SIZE);
  return header;
}

uint64_t PipelineCache::checksum_seed() const { return hash_bytes(bytes_of(header())); }

VkResult PipelineCache::load_block(BlockCodec& codec, Bytes block) {
  HostVec<std::byte> content(allocator().temporary());
  SCORIA_TRY(codec.unpack(block, checksum_seed(), content));
  const size_t known = entries_.size();
  Bytes rest = content.span();
  while (const CacheEntry* entry = CacheEntry::parse(rest)) {
    SCORIA_TRY(add(*entry));
    rest = rest.subspan(entry->bytes().size());
  }
  return entries_.size() == known ? VK_SUCCESS : blocks_.append(block);
}

VkResult PipelineCache::pack_new_entries() {
  BlockCodec codec(allocator().temporary());
  HostVec<std::byte> content(allocator().temporary());
  for (size_t next = packed_count_; const CacheEntry* entry = entry_at(next);) {
    SCORIA_TRY(content.append(entry->bytes()));
    ++next;
    if (content.size() < kBlockContentSize && entry_at(next)) continue;
    SCORIA_TRY(codec.pack(content.span(), checksum_seed(), blocks_));
    packed_count_ = next;
    content.clear();
  }
  return VK_SUCCESS;
}

const CacheEntry* PipelineCache::entry_at(size_t index) {
  const std::lock_guard lock(table_mutex_);
  return index < entries_.size() ? entries_[index] : nullptr;
}

VkResult PipelineCache::add(const CacheEntry& entry) {
  const std::lock_guard lock(table_mutex_);
  if (slot_for(entry.key())) return VK_SUCCESS;
  SCORIA_TRY(make_room());
  const Bytes bytes = entry.bytes();
  void* copy = storage().allocate(bytes.size());
  if (!copy) return VK_ERROR_OUT_OF_HOST_MEMORY;
  entries_.push_reserved(static_cast<CacheEntry*>(std::memcpy(copy, bytes.data(), bytes.size())));
  slot_for(entry.key()) = entries_.back();
  return VK_SUCCESS;
}

const CacheEntry*& PipelineCache::slot_for(const Digest& key) {
  for (size_t i = key[0];; ++i) {
    const CacheEntry*& slot = slots_[i & (slots_.size() - 1)];
    if (!slot || slot->key() == key) return slot;
  }
}

VkResult PipelineCache::make_room() {
  if (2 * entries_.size() < slots_.size()) return VK_SUCCESS;
  const size_t count = slots_.empty() ? kFirstSlotCount : 2 * slots_.size();
  SCORIA_TRY(entries_.reserve(count / 2));
  SCORIA_TRY(slots_.reserve(count));
  slots_.clear();
  while (slots_.size() < count) slots_.push_reserved(nullptr);
  for (const CacheEntry* entry : entries_) slot_for(entry->key()) = entry;
  return VK_SUCCESS;
}

VkResult api::CreatePipelineCache(VkDevice device, const VkPipelineCacheCreateInfo* info,
                                  const VkAllocationCallbacks* callbacks, VkPipelineCache* cache) {
  return PipelineCache::create(device, callbacks, cache, *info);
}

void api::DestroyPipelineCache(VkDevice, VkPipelineCache cache, const VkAllocationCallbacks*) {
  PipelineCache::destroy(cache);
}

VkResult api::GetPipelineCacheData(VkDevice, VkPipelineCache cache, size_t* size, void* data) {
  return PipelineCache::from(cache)->get_data(size, data);
}

VkResult api::MergePipelineCaches(VkDevice, VkPipelineCache destination, uint32_t count,
                                  const VkPipelineCache* sources) {
  for (VkPipelineCache source : std::span(sources, count)) {
    SCORIA_TRY(PipelineCache::from(destination)->merge(*PipelineCache::from(source)));
  }
  return VK_SUCCESS;
}

}  // namespace scoria::vk
