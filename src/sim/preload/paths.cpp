// The hooks that take a path: they open and examine the virtual files.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstring>

#include "sim/preload/files.h"
#include "sim/preload/hook.h"
#include "sim/preload/node.h"

namespace scoria::sim {
namespace {

int open_virtual(const char* path) {
  const VirtualFile* file = find_virtual(path);
  if (!file) return -1;
  if (file->type == S_IFCHR) return open_render_node();
  if (file->type != S_IFREG) {
    errno = EACCES;
    return -1;
  }
  const int copy = memfd_create("scoria-sim sysfs", MFD_CLOEXEC);
  if (copy < 0 || pwrite(copy, file->contents.data(), file->contents.size(), 0) >= 0) return copy;
  close(copy);
  return -1;
}

int stat_virtual(const char* path, struct stat* status) {
  const VirtualFile* file = find_virtual(path);
  if (!file) return -1;
  *status = status_of(file->type, file->contents.size());
  return 0;
}

// Virtual paths are their own real paths.
char* resolve_virtual(const char* path, char* resolved) {
  const VirtualFile* file = find_virtual(path);
  if (!file) return nullptr;
  if (!resolved) return strdup(file->path.c_str());
  return static_cast<char*>(std::memcpy(resolved, file->path.c_str(), file->path.size() + 1));
}

bool takes_mode(int flags) { return (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE; }

}  // namespace

SCORIA_HOOK(int, hook_openat, "openat", (int directory, const char* path, int flags, ...)) {
  if (is_virtual(path)) return open_virtual(path);
  va_list rest;
  va_start(rest, flags);
  const mode_t mode = takes_mode(flags) ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  return SCORIA_NEXT(hook_openat, "openat")(directory, path, flags, mode);
}
SCORIA_ALIAS(hook_openat, "openat", "openat64");

SCORIA_HOOK(int, hook_open, "open", (const char* path, int flags, ...)) {
  if (is_virtual(path)) return open_virtual(path);
  va_list rest;
  va_start(rest, flags);
  const mode_t mode = takes_mode(flags) ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  return SCORIA_NEXT(hook_open, "open")(path, flags, mode);
}
SCORIA_ALIAS(hook_open, "open", "open64");

// What _FORTIFY_SOURCE makes of open(2) without a mode.
SCORIA_HOOK(int, hook_checked_open, "__open_2", (const char* path, int flags)) {
  if (is_virtual(path)) return open_virtual(path);
  return SCORIA_NEXT(hook_checked_open, "__open_2")(path, flags);
}
SCORIA_ALIAS(hook_checked_open, "__open_2", "__open64_2");

SCORIA_HOOK(FILE*, hook_fopen, "fopen", (const char* path, const char* mode)) {
  if (!is_virtual(path)) return SCORIA_NEXT(hook_fopen, "fopen")(path, mode);
  const int descriptor = open_virtual(path);
  return descriptor < 0 ? nullptr : fdopen(descriptor, mode);
}
SCORIA_ALIAS(hook_fopen, "fopen", "fopen64");

SCORIA_HOOK(int, hook_stat, "stat", (const char* path, struct stat* status)) {
  if (is_virtual(path)) return stat_virtual(path, status);
  return SCORIA_NEXT(hook_stat, "stat")(path, status);
}
SCORIA_ALIAS(hook_stat, "stat", "stat64");

SCORIA_HOOK(int, hook_lstat, "lstat", (const char* path, struct stat* status)) {
  if (is_virtual(path)) return stat_virtual(path, status);
  return SCORIA_NEXT(hook_lstat, "lstat")(path, status);
}
SCORIA_ALIAS(hook_lstat, "lstat", "lstat64");

SCORIA_HOOK(int, hook_statx, "statx",
            (int directory, const char* path, int flags, unsigned mask, struct statx* extended)) {
  if (!is_virtual(path)) {
    return SCORIA_NEXT(hook_statx, "statx")(directory, path, flags, mask, extended);
  }
  struct stat status = {};
  if (stat_virtual(path, &status) != 0) return -1;
  *extended = {};
  extended->stx_mask = STATX_BASIC_STATS;
  extended->stx_mode = status.st_mode;
  extended->stx_nlink = status.st_nlink;
  extended->stx_size = status.st_size;
  extended->stx_rdev_major = major(status.st_rdev);
  extended->stx_rdev_minor = minor(status.st_rdev);
  return 0;
}

SCORIA_HOOK(int, hook_access, "access", (const char* path, int mode)) {
  if (is_virtual(path)) return find_virtual(path) ? 0 : -1;
  return SCORIA_NEXT(hook_access, "access")(path, mode);
}

SCORIA_HOOK(ssize_t, hook_readlink, "readlink", (const char* path, char* target, size_t size)) {
  if (!is_virtual(path)) return SCORIA_NEXT(hook_readlink, "readlink")(path, target, size);
  const VirtualFile* file = find_virtual(path);
  if (file && file->type == S_IFLNK) return static_cast<ssize_t>(file->contents.copy(target, size));
  if (file) errno = EINVAL;
  return -1;
}

SCORIA_HOOK(char*, hook_realpath, "realpath", (const char* path, char* resolved)) {
  if (is_virtual(path)) return resolve_virtual(path, resolved);
  return SCORIA_NEXT(hook_realpath, "realpath")(path, resolved);
}

SCORIA_HOOK(char*, hook_checked_realpath, "__realpath_chk",
            (const char* path, char* resolved, size_t size)) {
  if (is_virtual(path)) return resolve_virtual(path, resolved);
  return SCORIA_NEXT(hook_checked_realpath, "__realpath_chk")(path, resolved, size);
}

}  // namespace scoria::sim
