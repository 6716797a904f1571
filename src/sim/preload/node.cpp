// The hooks that take a file descriptor: they make the simulator behave as an open render node.
#include "sim/preload/node.h"

#include <drm.h>
#include <sys/mman.h>
#include <sys/sysmacros.h>

#include <cstdarg>

#include "sim/drm/sync_objects.h"
#include "sim/preload/files.h"
#include "sim/preload/hook.h"
#include "sim/simulator.h"

namespace scoria::sim {
namespace {

struct RenderNode : Exportable {
  std::unique_ptr<drm::Kernel> kernel;
};

// Spares the programs that never open the node a system call in each hook.
std::atomic<bool> was_opened = false;

int real_fstat(int descriptor, struct stat* status) {
  return SCORIA_NEXT(real_fstat, "fstat")(descriptor, status);
}

std::shared_ptr<RenderNode> node_of(const struct stat& status) {
  return was_opened ? std::dynamic_pointer_cast<RenderNode>(find_exported(status)) : nullptr;
}

std::shared_ptr<RenderNode> node_of(int descriptor) {
  struct stat status = {};
  if (!was_opened || descriptor < 0 || real_fstat(descriptor, &status) != 0) return nullptr;
  return node_of(status);
}

int set_errno(int result) {
  if (result >= 0) return result;
  errno = -result;
  return -1;
}

// Gives a new mapping the protection and the place that mmap(2) was asked for.
void* adjust_mapping(void* bytes, void* address, size_t size, int protection, int flags) {
  void* moved = bytes;
  if (mprotect(bytes, size, protection) != 0) {
    moved = MAP_FAILED;
  } else if (flags & MAP_FIXED) {
    moved = mremap(bytes, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, address);
  }
  if (moved == MAP_FAILED) munmap(bytes, size);
  return moved;
}

}  // namespace

int open_render_node() {
  const auto node = std::make_shared<RenderNode>();
  node->kernel = open_device(offered_model()->name);
  was_opened = true;
  return set_errno(node->kernel ? export_object(node) : -ENOMEM);
}

SCORIA_HOOK(int, hook_fstat, "fstat", (int descriptor, struct stat* status)) {
  const int result = real_fstat(descriptor, status);
  if (result == 0 && node_of(*status)) *status = status_of(S_IFCHR);
  return result;
}
SCORIA_ALIAS(hook_fstat, "fstat", "fstat64");

SCORIA_HOOK(int, hook_ioctl, "ioctl", (int descriptor, unsigned long request, ...)) {
  va_list rest;
  va_start(rest, request);
  void* argument = va_arg(rest, void*);
  va_end(rest);

  struct stat status = {};
  if (real_fstat(descriptor, &status) != 0) return -1;
  // A real device that was inherited, or opened by some other path, stays out of reach.
  if (S_ISCHR(status.st_mode) && major(status.st_rdev) == kDrmMajor) return set_errno(-ENODEV);
  const std::shared_ptr<Exportable> object = was_opened ? find_exported(status) : nullptr;
  if (const auto* node = dynamic_cast<const RenderNode*>(object.get())) {
    return set_errno(node->kernel->ioctl(request, argument));
  }
  if (const auto* file = dynamic_cast<const SyncFile*>(object.get())) {
    return set_errno(sync_file_ioctl(*file, request, argument));
  }
  return SCORIA_NEXT(hook_ioctl, "ioctl")(descriptor, request, argument);
}

SCORIA_HOOK(void*, hook_mmap, "mmap",
            (void* address, size_t size, int protection, int flags, int descriptor, off_t offset)) {
  const std::shared_ptr<RenderNode> node = flags & MAP_ANONYMOUS ? nullptr : node_of(descriptor);
  if (!node) {
    return SCORIA_NEXT(hook_mmap, "mmap")(address, size, protection, flags, descriptor, offset);
  }
  void* bytes = node->kernel->mmap(offset, size);
  if (bytes) return adjust_mapping(bytes, address, size, protection, flags);
  errno = EINVAL;
  return MAP_FAILED;
}
SCORIA_ALIAS(hook_mmap, "mmap", "mmap64");

SCORIA_HOOK(int, hook_close, "close", (int descriptor)) {
  const bool was_node = node_of(descriptor) != nullptr;
  const int result = SCORIA_NEXT(hook_close, "close")(descriptor);
  if (was_node) release_closed_objects();
  return result;
}

}  // namespace scoria::sim
