// Prints the devices that libdrm finds, as a driver would look for them.
#include <fcntl.h>
#include <unistd.h>
#include <xf86drm.h>

#include <cstdio>

int main() {
  drmDevicePtr devices[4] = {};
  const int count = drmGetDevices2(0, devices, 4);
  for (int i = 0; i < count; ++i) {
    const char* path = devices[i]->nodes[DRM_NODE_RENDER];
    const int opened = open(path, O_RDWR);
    const int node = dup(opened);
    close(opened);
    drmVersionPtr version = drmGetVersion(node);
    drmDevicePtr same = nullptr;
    if (!version || drmGetDevice2(node, 0, &same) != 0 || !drmDevicesEqual(same, devices[i])) {
      return 1;
    }
    std::printf("%s %s ", path, version->name);
    if (same->bustype == DRM_BUS_PCI) {
      std::printf("%04x:%04x\n", same->deviceinfo.pci->vendor_id, same->deviceinfo.pci->device_id);
    } else {
      std::printf("%s\n", same->deviceinfo.platform->compatible[0]);
    }
    drmFreeDevice(&same);
    drmFreeVersion(version);
    close(node);
  }
  drmFreeDevices(devices, count);
}
