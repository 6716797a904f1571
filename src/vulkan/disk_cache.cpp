#include "vulkan/disk_cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/compile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "util/bits.h"
#include "util/environment.h"
#include "util/text.h"
#include "vulkan/structs.h"

namespace scoria::vk {
namespace {

constexpr uint64_t kDefaultSize = 256 << 20;
constexpr uint64_t kDiskBlockSize = 4096;

// Each of these folders keeps to its share of the size, so that nobody has to count all files, and
// no count has to be shared. One is cut back to three quarters of its share whenever an eighth has
// been added to it, on average. That leaves the whole eight standard deviations below its limit.
constexpr uint64_t kShards = 64;
constexpr uint64_t kept_size(uint64_t shard_size) { return shard_size / 4 * 3; }
constexpr uint64_t trim_interval(uint64_t shard_size) { return shard_size / 8; }

// No other file is ever removed.
constexpr std::string_view kSuffix = ".scoria";
constexpr size_t kFileNameSize = 2 * sizeof(Digest) + kSuffix.size();
constexpr size_t kRoomAfterFolder = sizeof("/00/") + kFileNameSize;

// Whatever has taken a file's place must neither block nor lead elsewhere.
constexpr int kOpenFlags = O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW;

std::optional<uint64_t> parse_size(std::string_view text) {
  constexpr std::pair<std::string_view, unsigned> kUnits[] = {{"M", 20}, {"MB", 20}, {"MiB", 20},
                                                              {"G", 30}, {"GB", 30}, {"GiB", 30}};
  const size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const std::optional<uint64_t> count = parse_unsigned(text.substr(0, digits));
  if (!count || *count > UINT32_MAX) return std::nullopt;
  if (*count == 0 && digits == text.size()) return 0;
  for (const auto& [unit, shift] : kUnits) {
    if (equals_ignoring_case(unit, trim(text.substr(digits)))) return *count << shift;
  }
  return std::nullopt;
}

uint64_t chosen_size() {
  const std::string_view text = trim(read_variable("SCORIA_CACHE_SIZE"));
  if (text.empty()) return kDefaultSize;
  if (const std::optional<uint64_t> size = parse_size(text)) return *size;
  const std::string message = fmt::format(
      "scoria: SCORIA_CACHE_SIZE: ignoring '{}': a size is 0, or a whole number with M or G\n",
      text);
  std::fputs(message.c_str(), stderr);
  return kDefaultSize;
}

// Empty if there is none. By XDG's rules a relative path counts as not set.
std::string chosen_folder() {
  const std::string_view own = read_variable("SCORIA_CACHE_DIR");
  if (!own.empty()) return std::string(own);
  const std::string_view xdg = read_variable("XDG_CACHE_HOME");
  if (xdg.starts_with('/')) return fmt::format("{}/scoria/pipelines", xdg);
  const std::string_view home = read_variable("HOME");
  return home.starts_with('/') ? fmt::format("{}/.cache/scoria/pipelines", home) : "";
}

uint64_t size_on_disk(uint64_t size) { return align_up(size, kDiskBlockSize); }

bool read_file(const char* path, uint64_t most_bytes, HostVec<std::byte>& bytes) {
  const int file = open(path, O_RDONLY | kOpenFlags);
  if (file < 0) return false;
  struct stat status {};
  const bool whole = fstat(file, &status) == 0 &&
                     static_cast<uint64_t>(status.st_size) <= most_bytes &&
                     bytes.reserve(status.st_size) == VK_SUCCESS &&
                     read(file, bytes.data(), status.st_size) == status.st_size;
  close(file);
  if (whole) bytes.extend_reserved(status.st_size);
  return whole;
}

// Opens it for writing, and makes the folders above it that are missing.
int create_file(char* path) {
  const auto create = [&] {
    return open(path, O_WRONLY | O_CREAT | O_TRUNC | kOpenFlags, DEFFILEMODE);
  };
  if (const int file = create(); file >= 0 || errno != ENOENT) return file;
  for (char* slash = std::strchr(path + 1, '/'); slash; slash = std::strchr(slash + 1, '/')) {
    *slash = '\0';
    mkdir(path, S_IRWXU);
    *slash = '/';
  }
  return create();
}

// Keeps the files that were used last.
void trim_shard(const char* path, uint64_t size, const Allocator& allocator) {
  struct File {
    std::array<int64_t, 2> last_use;
    uint64_t size;
    std::array<char, kFileNameSize + 1> name;
  };
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(path), closedir);
  if (!folder) return;
  HostVec<File> files(allocator);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread has this stream.
  while (const dirent* item = readdir(folder.get())) {
    const std::string_view name = item->d_name;
    struct stat status {};
    if (name.size() != kFileNameSize || !name.ends_with(kSuffix) ||
        fstatat(dirfd(folder.get()), item->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
      continue;
    }
    File file{std::max<decltype(File::last_use)>({status.st_atim.tv_sec, status.st_atim.tv_nsec},
                                                 {status.st_mtim.tv_sec, status.st_mtim.tv_nsec}),
              size_on_disk(status.st_size)};
    copy_text(name, file.name);
    if (files.push_back(file) != VK_SUCCESS) break;
  }
  std::sort(files.begin(), files.end(),
            [](const File& a, const File& b) { return a.last_use > b.last_use; });
  uint64_t total = 0;
  for (const File& file : files) {
    total += file.size;
    if (total > size) unlinkat(dirfd(folder.get()), file.name.data(), 0);
  }
}

}  // namespace

VkResult DiskCache::create(Bytes producer, const Allocator& allocator, Owned<DiskCache>& cache) {
  const uint64_t size = chosen_size();
  if (size == 0) return VK_SUCCESS;
  const std::string folder = chosen_folder();
  if (folder.empty() || folder.size() + kRoomAfterFolder > sizeof(Path)) return VK_SUCCESS;
  cache = allocator.make<DiskCache>(folder, size, producer, allocator);
  return cache ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

DiskCache::DiskCache(std::string_view folder, uint64_t size, Bytes producer,
                     const Allocator& allocator)
    : allocator_(allocator), shard_size_(size / kShards) {
  copy_text(folder, folder_);
  producer_.add_bytes(producer);
}

DiskCache::~DiskCache() {
  for (const auto& slot : idle_codecs_) Allocator::destroy(slot.load(), allocator_);
}

const CacheEntry* DiskCache::find(const Digest& key, HostVec<std::byte>& storage) {
  const Digest name = name_of(key);
  HostVec<std::byte> file(allocator_.temporary());
  if (!read_file(path_of(name).data(), kept_size(shard_size_), file)) return nullptr;
  Bytes rest = file.span();
  const Bytes block = take_block(rest);
  if (block.empty()) return nullptr;
  Owned<BlockCodec> codec = take_codec();
  if (!codec || codec->unpack(block, name[0], storage) != VK_SUCCESS) return nullptr;
  give_back(std::move(codec));
  const CacheEntry* entry = CacheEntry::parse(storage.span());
  return entry && entry->key() == key ? entry : nullptr;
}

void DiskCache::add(const CacheEntry& entry) {
  const Digest name = name_of(entry.key());
  HostVec<std::byte> block(allocator_.temporary());
  Owned<BlockCodec> codec = take_codec();
  if (!codec || codec->pack(entry.bytes(), name[0], block) != VK_SUCCESS) return;
  give_back(std::move(codec));
  const uint64_t size = size_on_disk(block.size());
  if (size > kept_size(shard_size_)) return;

  Path path = path_of(name);
  const int file = create_file(path.data());
  if (file < 0) return;
  const bool whole = write(file, block.data(), block.size()) == static_cast<ssize_t>(block.size());
  if (close(file) != 0 || !whole) unlink(path.data());
  // The name serves as a random number.
  if (name[1] % trim_interval(shard_size_) >= size) return;
  *std::strrchr(path.data(), '/') = '\0';
  trim_shard(path.data(), kept_size(shard_size_), allocator_.temporary());
}

Digest DiskCache::name_of(const Digest& key) const {
  Digester digester = producer_;
  digester.add(key[0], key[1]);
  return digester.digest();
}

DiskCache::Path DiskCache::path_of(const Digest& name) const {
  Path path;
  // Compiled, since Clang cannot link to the part of format_to in a {fmt} 9 that GCC built.
  *fmt::format_to(path.data(), FMT_COMPILE("{}/{:02x}/{:016x}{:016x}{}"), folder_.data(),
                  name[0] % kShards, name[0], name[1], kSuffix) = '\0';
  return path;
}

Owned<BlockCodec> DiskCache::take_codec() {
  for (std::atomic<BlockCodec*>& slot : idle_codecs_) {
    if (BlockCodec* codec = slot.load() ? slot.exchange(nullptr) : nullptr) {
      return {codec, allocator_};
    }
  }
  return allocator_.make<BlockCodec>(allocator_);
}

void DiskCache::give_back(Owned<BlockCodec> codec) {
  for (std::atomic<BlockCodec*>& slot : idle_codecs_) {
    BlockCodec* empty = nullptr;
    if (!slot.compare_exchange_strong(empty, &*codec)) continue;
    codec.release();
    return;
  }
}

}  // namespace scoria::vk
