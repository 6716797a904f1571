#include "drm/render_node.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xf86drm.h>

#include <cerrno>
#include <new>
#include <span>

namespace scoria::drm {
namespace {

class RenderNode final : public Kernel {
 public:
  explicit RenderNode(int file) : file_(file) {}
  RenderNode(const RenderNode&) = delete;
  RenderNode& operator=(const RenderNode&) = delete;
  ~RenderNode() override { close(file_); }

  int ioctl(unsigned long request, void* argument) noexcept override {
    return drmIoctl(file_, request, argument) < 0 ? -errno : 0;
  }

  void* mmap(uint64_t offset, size_t size) noexcept override {
    void* memory = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file_,
                          static_cast<off_t>(offset));
    return memory == MAP_FAILED ? nullptr : memory;
  }

 private:
  int file_;
};

class DeviceList {
 public:
  DeviceList() : count_(drmGetDevices2(0, devices_, kCapacity)) {}
  DeviceList(const DeviceList&) = delete;
  DeviceList& operator=(const DeviceList&) = delete;
  ~DeviceList() { drmFreeDevices(devices_, static_cast<int>(devices().size())); }

  std::span<const drmDevicePtr> devices() const {
    // The count is a negative errno where there is no /dev/dri, and may exceed the capacity.
    return {devices_, static_cast<size_t>(count_ < 0 ? 0 : std::min(count_, kCapacity))};
  }

 private:
  static constexpr int kCapacity = 64;

  drmDevicePtr devices_[kCapacity] = {};
  int count_;
};

}  // namespace

std::vector<std::string> find_render_nodes() {
  std::vector<std::string> paths;
  const DeviceList list;
  for (const drmDevice* device : list.devices()) {
    if (device->available_nodes & 1 << DRM_NODE_RENDER) {
      paths.emplace_back(device->nodes[DRM_NODE_RENDER]);
    }
  }
  return paths;
}

std::unique_ptr<Kernel> open_render_node(const char* path) noexcept {
  const int file = open(path, O_RDWR | O_CLOEXEC);
  if (file < 0) return nullptr;
  std::unique_ptr<Kernel> node(new (std::nothrow) RenderNode(file));
  if (!node) {
    close(file);
    errno = ENOMEM;
  }
  return node;
}

}  // namespace scoria::drm
