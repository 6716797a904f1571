// The hooks that list virtual directories. Such a listing borrows the handle of a real one.
#include <dirent.h>

#include <atomic>
#include <cerrno>
#include <map>
#include <mutex>

#include "sim/core/immortal.h"
#include "sim/preload/files.h"
#include "sim/preload/hook.h"

namespace scoria::sim {
namespace {

struct Listing {
  std::vector<const VirtualFile*> files;
  size_t next = 0;
  dirent entry = {};

  dirent* read() {
    if (next == files.size()) return nullptr;
    const VirtualFile& file = *files[next++];
    entry = {.d_ino = next, .d_reclen = sizeof entry};
    entry.d_type = IFTODT(file.type);
    file.name().copy(entry.d_name, sizeof entry.d_name - 1);
    return &entry;
  }
};

struct Listings {
  std::mutex mutex;
  std::map<DIR*, Listing> by_handle;
};

// While there are none, the hooks take no lock, which a fork might have left locked.
std::atomic<size_t> open_listings = 0;

Listings& listings() {
  static Immortal<Listings> all;
  return all.value;
}

}  // namespace

SCORIA_HOOK(DIR*, hook_opendir, "opendir", (const char* path)) {
  if (!is_virtual(path)) return SCORIA_NEXT(hook_opendir, "opendir")(path);
  const VirtualFile* directory = find_virtual(path);
  if (!directory) return nullptr;
  if (directory->type != S_IFDIR) {
    errno = ENOTDIR;
    return nullptr;
  }
  DIR* handle = SCORIA_NEXT(hook_opendir, "opendir")("/");
  if (!handle) return nullptr;
  const std::lock_guard lock(listings().mutex);
  listings().by_handle[handle] = {list_virtual(*directory)};
  ++open_listings;
  return handle;
}

SCORIA_HOOK(dirent*, hook_readdir, "readdir", (DIR * handle)) {
  if (open_listings != 0) {
    const std::lock_guard lock(listings().mutex);
    const auto found = listings().by_handle.find(handle);
    if (found != listings().by_handle.end()) return found->second.read();
  }
  return SCORIA_NEXT(hook_readdir, "readdir")(handle);
}
SCORIA_ALIAS(hook_readdir, "readdir", "readdir64");

SCORIA_HOOK(int, hook_closedir, "closedir", (DIR * handle)) {
  if (open_listings != 0) {
    const std::lock_guard lock(listings().mutex);
    open_listings -= listings().by_handle.erase(handle);
  }
  return SCORIA_NEXT(hook_closedir, "closedir")(handle);
}

}  // namespace scoria::sim
