#include "sim/preload/files.h"

#include <sys/sysmacros.h>

#include <cerrno>
#include <cstdlib>

#include "sim/preload/environment.h"

namespace scoria::sim {
namespace {

constexpr unsigned kRenderMinor = 128;
constexpr std::string_view kDevices = "/dev/dri";
constexpr std::string_view kSysfs = "/sys/dev/char/226:";

std::vector<VirtualFile> make_files() {
  const Model* model = offered_model();
  if (!model) return {};
  const std::string node = "/renderD" + std::to_string(kRenderMinor);
  const std::string sysfs = std::string(kSysfs) + std::to_string(kRenderMinor);
  const std::string device = sysfs + "/device";
  std::vector<VirtualFile> files = {
      {std::string(kDevices), S_IFDIR},
      {std::string(kDevices) + node, S_IFCHR},
      {sysfs, S_IFDIR},
      {sysfs + "/uevent", S_IFREG, "DEVNAME=dri" + node + "\n"},
      {device, S_IFDIR},
      {device + "/drm", S_IFDIR},
      {device + "/drm" + node, S_IFDIR},
      {device + "/subsystem", S_IFLNK, "/sys/bus/" + std::string(model->bus)},
  };
  for (const Model::Attribute& attribute : model->attributes) {
    files.push_back({device + "/" + attribute.name, S_IFREG, attribute.contents});
  }
  return files;
}

// Never destroyed, as a program may look for devices while it exits.
const std::vector<VirtualFile>& files() {
  static const auto* const all = new std::vector<VirtualFile>(make_files());
  return *all;
}

}  // namespace

const Model* offered_model() {
  static const char* const name = std::getenv(kGpuVariable);
  static const Model* const model = name ? find_model(name) : nullptr;
  return model;
}

bool is_virtual(const char* path) {
  if (!path) return false;
  const std::string_view text = path;
  if (text.starts_with(kSysfs)) return true;
  return text.starts_with(kDevices) && (text == kDevices || text[kDevices.size()] == '/');
}

const VirtualFile* find_virtual(std::string_view path) {
  while (path.ends_with('/')) path.remove_suffix(1);
  for (const VirtualFile& file : files()) {
    if (file.path == path) return &file;
  }
  errno = ENOENT;
  return nullptr;
}

std::vector<const VirtualFile*> list_virtual(const VirtualFile& directory) {
  std::vector<const VirtualFile*> children;
  for (const VirtualFile& file : files()) {
    if (file.path == directory.path + "/" + std::string(file.name())) children.push_back(&file);
  }
  return children;
}

struct stat status_of(mode_t type, size_t size) {
  struct stat status = {};
  status.st_mode = type | (type == S_IFDIR ? 0555 : type == S_IFCHR ? 0666 : 0444);
  status.st_nlink = 1;
  status.st_size = static_cast<off_t>(size);
  if (type == S_IFCHR) status.st_rdev = makedev(kDrmMajor, kRenderMinor);
  return status;
}

}  // namespace scoria::sim
