#include "sim/drm/msm/device.h"

#include "sim/adreno/command_processor.h"

namespace scoria::sim::adreno {
namespace {

constexpr DriverVersion kVersion = {"msm", 1, 12};
constexpr uint64_t kGmemBase = 0;
constexpr uint64_t kBankSwizzleLevels = 0b110;  // The second and the third.
constexpr uint64_t kNoSpeedBin = 0xffff;

// The id of an older chip starts with the first digit of its number. For a newer one the kernel
// gives no number, and adds the speed bin to the id.
bool is_numbered(const Gpu& gpu) { return gpu.chip_id >> 24 == gpu.gpu_id / 100; }

}  // namespace

MsmDevice::MsmDevice(const Gpu& gpu, const Options& options)
    : Device(kVersion, options), gpu_(gpu) {}

bool MsmDevice::serve_driver(Request& request) {
  switch (request.number()) {
#define SCORIA_SERVE(code, name, handler)            \
  case _IOC_NR(msm::code):                           \
    request.serve(name, *this, &MsmDevice::handler); \
    return true;
    SCORIA_SERVE(kGetParam, "MSM_GET_PARAM", get_param)
    SCORIA_SERVE(kGemNew, "MSM_GEM_NEW", create_buffer)
    SCORIA_SERVE(kGemInfo, "MSM_GEM_INFO", access_info)
    SCORIA_SERVE(kGemSubmit, "MSM_GEM_SUBMIT", submit)
    SCORIA_SERVE(kWaitFence, "MSM_WAIT_FENCE", wait_for_fence)
    SCORIA_SERVE(kSubmitQueueNew, "MSM_SUBMITQUEUE_NEW", create_queue)
    SCORIA_SERVE(kSubmitQueueClose, "MSM_SUBMITQUEUE_CLOSE", close_queue)
#undef SCORIA_SERVE
    default:
      return false;
  }
}

void MsmDevice::get_param(msm::GetParam& argument) {
  if (argument.pipe != msm::kPipe3d) refuse(EINVAL, "there is no pipe {:#x}", argument.pipe);
  if (argument.length != 0 || argument.padding != 0) refuse(EINVAL, "a reserved field is not zero");
  argument.value = param_value(argument.param);
}

uint64_t MsmDevice::param_value(msm::Param param) const {
  switch (param) {
    case msm::Param::gpu_id:
      return is_numbered(gpu_) ? gpu_.gpu_id : 0;
    case msm::Param::chip_id:
      return is_numbered(gpu_) ? gpu_.chip_id : kNoSpeedBin << 32 | gpu_.chip_id;
    case msm::Param::gmem_size:
      return gpu_.gmem_bytes;
    case msm::Param::gmem_base:
      return kGmemBase;
    case msm::Param::timestamp:
      return read_counter();
    case msm::Param::priorities:
      return kPriorities;
    case msm::Param::faults:
      return faulted_ ? 1 : 0;
    case msm::Param::suspends:
      return 0;
    case msm::Param::va_start:
      return kFirstAddress;
    case msm::Param::va_size:
      return kAddressSpaceBytes;
    case msm::Param::highest_bank_bit:
      return gpu_.highest_bank_bit;
    case msm::Param::ubwc_swizzle:
      return kBankSwizzleLevels;
    case msm::Param::macrotile_mode:
      return gpu_.macrotile_channels == 8 ? 1 : 0;
  }
  refuse_quietly(EINVAL);  // Drivers ask for newer ones, and do without.
}

}  // namespace scoria::sim::adreno
