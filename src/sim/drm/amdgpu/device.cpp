#include "sim/drm/amdgpu/device.h"

namespace scoria::sim::amd {
namespace {

// Drivers choose what to use by the version. This is the last one without gang submission.
constexpr DriverVersion kVersion = {"amdgpu", 3, 48};

}  // namespace

AmdgpuDevice::AmdgpuDevice(const Gpu& gpu, const Options& options)
    : Device(kVersion, options), gpu_(gpu) {}

bool AmdgpuDevice::serve_driver(Request& request) {
  switch (request.number()) {
#define SCORIA_SERVE(name, handler)                      \
  case DRM_COMMAND_BASE + DRM_##name:                    \
    request.serve(#name, *this, &AmdgpuDevice::handler); \
    return true;
    SCORIA_SERVE(AMDGPU_INFO, get_info)
    SCORIA_SERVE(AMDGPU_GEM_CREATE, create_buffer)
    SCORIA_SERVE(AMDGPU_GEM_USERPTR, borrow_memory)
    SCORIA_SERVE(AMDGPU_GEM_MMAP, get_mmap_offset)
    SCORIA_SERVE(AMDGPU_GEM_METADATA, access_metadata)
    SCORIA_SERVE(AMDGPU_GEM_WAIT_IDLE, wait_for_buffer)
    SCORIA_SERVE(AMDGPU_GEM_VA, change_mapping)
    SCORIA_SERVE(AMDGPU_BO_LIST, change_list)
    SCORIA_SERVE(AMDGPU_CTX, change_context)
    SCORIA_SERVE(AMDGPU_CS, submit)
    SCORIA_SERVE(AMDGPU_WAIT_CS, wait_for_submission)
#undef SCORIA_SERVE
    default:
      return false;
  }
}

}  // namespace scoria::sim::amd
