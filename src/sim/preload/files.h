// The files by which libdrm finds a device. They hide whatever the machine has in their place.
#pragma once

#include <sys/stat.h>

#include <string>
#include <string_view>
#include <vector>

#include "sim/drm/model.h"

namespace scoria::sim {

constexpr unsigned kDrmMajor = 226;

struct VirtualFile {
  std::string path;
  mode_t type;           // S_IFDIR and so on. The one S_IFCHR is the render node.
  std::string contents;  // Or where a link points.

  std::string_view name() const { return std::string_view(path).substr(path.rfind('/') + 1); }
};

// The GPU that scoria-sim named. Without one there are no virtual files, and none of the real ones.
const Model* offered_model();

// Whether the path is ours to answer for, be there such a file or not.
bool is_virtual(const char* path);

// Null, with errno set, if there is none.
const VirtualFile* find_virtual(std::string_view path);
std::vector<const VirtualFile*> list_virtual(const VirtualFile& directory);

struct stat status_of(mode_t type, size_t size = 0);

}  // namespace scoria::sim
