// The msm ioctls, as a driver calls them.
#include <sys/mman.h>

#include <atomic>
#include <cerrno>

#include "adreno/hw/pm4/pm4.h"
#include "drm/msm.h"
#include "sim/simulator.h"
#include "support/catch.h"

namespace scoria::sim {
namespace {

using namespace adreno::pm4;
using namespace drm::msm;

constexpr uint64_t kPage = 4096;
constexpr uint64_t kCommands = uint64_t{1} << 32;
constexpr uint64_t kData = kCommands + 2 * kPage;

struct File {
  std::unique_ptr<drm::Kernel> kernel = open_device("a660");
  std::vector<SubmitBo> list;
  uint32_t* commands = map(add(kCommands));
  uint32_t* data = map(add(kData));
  uint32_t used_words = 0;
  uint32_t fence = 0;

  ~File() {
    munmap(commands, kPage);
    munmap(data, kPage);
  }

  template <typename Argument>
  int call(unsigned long request, Argument&& argument) {
    return kernel->ioctl(request, &argument);
  }

  uint32_t create(uint32_t flags = kBoWriteCombined) {
    GemNew request{kPage, flags};
    REQUIRE(call(kGemNew, request) == 0);
    return request.handle;
  }

  int bind(uint32_t handle, uint64_t address) {
    return call(kGemInfo, GemInfo{handle, Info::set_iova, address});
  }

  uint32_t add(uint64_t address, uint32_t flags = kBoWriteCombined) {
    list.push_back({kSubmitBoRead, create(flags)});
    REQUIRE(bind(list.back().handle, address) == 0);
    return list.back().handle;
  }

  uint32_t* map(uint32_t handle) {
    GemInfo request{handle, Info::get_offset};
    REQUIRE(call(kGemInfo, request) == 0);
    return static_cast<uint32_t*>(kernel->mmap(request.value, kPage));
  }

  int submit(const SubmitCommand& command, GemSubmit request = {kPipe3d}) {
    request.bo_count = static_cast<uint32_t>(list.size());
    request.bos = reinterpret_cast<uintptr_t>(list.data());
    request.command_count = 1;
    request.commands = reinterpret_cast<uintptr_t>(&command);
    const int result = call(kGemSubmit, request);
    if (result == 0) fence = request.fence;
    return result;
  }

  int submit(const Packets& packets, const GemSubmit& request = {kPipe3d}) {
    const uint32_t first = used_words;
    for (const uint32_t word : packets.words()) commands[used_words++] = word;
    return submit({kCommandBuffer, 0, 4 * first, 4 * (used_words - first)}, request);
  }

  int wait(int64_t deadline = INT64_MAX, uint32_t queue = 0) {
    return call(kWaitFence,
                WaitFence{.fence = fence, .deadline_seconds = deadline, .queue = queue});
  }

  uint64_t faults() {
    GetParam request{kPipe3d, Param::faults};
    REQUIRE(call(kGetParam, request) == 0);
    return request.value;
  }
};

Packets write(uint64_t address, uint32_t value) {
  return Packets().add(CpMemWrite{address}, {&value, 1});
}

Packets wait_for_host() {
  return Packets().add(CpWaitRegMem{Compare::equal, Poll::memory, kData, 1, ~0U});
}

TEST_CASE("the kernel names each chip, and says how its memory is tiled") {
  const auto answers = [](const char* name) {
    const std::unique_ptr<drm::Kernel> kernel = open_device(name);
    std::vector<uint64_t> values;
    for (const Param param :
         {Param::gpu_id, Param::chip_id, Param::highest_bank_bit, Param::macrotile_mode}) {
      GetParam request{kPipe3d, param};
      REQUIRE(kernel->ioctl(kGetParam, &request) == 0);
      values.push_back(request.value);
    }
    return values;
  };
  CHECK(answers("a630") == std::vector<uint64_t>{630, 0x060300ff, 15, 0});
  CHECK(answers("a750") == std::vector<uint64_t>{0, 0xffff43051401, 16, 1});
}

TEST_CASE_METHOD(File, "a submission on another queue waits for a sync object") {
  SubmitQueueNew queue{.priority = 2};
  REQUIRE(call(kSubmitQueueNew, queue) == 0);
  drm_syncobj_create timeline{};
  REQUIRE(call(DRM_IOCTL_SYNCOBJ_CREATE, timeline) == 0);
  const SubmitSyncobj point{.handle = timeline.handle, .point = 7};
  GemSubmit request{.flags = kPipe3d | kSubmitSyncobjOut,
                    .waits = reinterpret_cast<uintptr_t>(&point),
                    .signals = reinterpret_cast<uintptr_t>(&point),
                    .wait_count = 1,
                    .signal_count = 1,
                    .syncobj_stride = sizeof point};
  REQUIRE(submit(wait_for_host().append(write(kData + 4, 5).words()), request) == 0);
  request.flags = kPipe3d | kSubmitSyncobjIn;
  request.queue = queue.id;
  const std::array source = {low_word(kData + 4), high_word(kData)};
  REQUIRE(submit(Packets().add(CpMemToMem{.destination = kData + 8}, source), request) == 0);

  CHECK(wait(0, queue.id) == -ETIMEDOUT);
  std::atomic_ref(data[0]).store(1);
  CHECK(wait(INT64_MAX, queue.id) == 0);
  CHECK(data[2] == 5);
  CHECK(faults() == 0);
  CHECK(call(kSubmitQueueClose, queue.id) == 0);
  CHECK(wait(0, queue.id) == -ENOENT);
}

TEST_CASE_METHOD(File, "a buffer keeps its address while a submission lists it") {
  const uint32_t listed = add(kData + kPage);
  const uint32_t other = create();
  REQUIRE(submit(wait_for_host()) == 0);
  CHECK(bind(listed, 0) == -EBUSY);
  CHECK(call(DRM_IOCTL_GEM_CLOSE, drm_gem_close{listed}) == 0);
  CHECK(bind(other, kData + kPage) == -ENOSPC);
  std::atomic_ref(data[0]).store(1);
  REQUIRE(wait() == 0);
  CHECK(bind(other, kData + kPage) == 0);
  CHECK(bind(other, 0) == 0);
  CHECK(bind(create(), kData + kPage) == 0);
}

TEST_CASE("a fault is counted for its own file, and its fence still signals") {
  File bystander;
  for (const bool read_only : {false, true}) {
    File file;
    file.add(kData + kPage, kBoWriteCombined | (read_only ? kBoGpuReadOnly : 0));
    if (!read_only) file.list.pop_back();
    REQUIRE(file.submit(write(kData + kPage, 1).append(write(kData, 1).words())) == 0);
    CHECK(file.wait() == 0);
    CHECK(file.faults() == 1);
    CHECK(file.data[0] == 0);
  }
  CHECK(bystander.faults() == 0);
}

TEST_CASE_METHOD(File, "malformed requests get the kernel's errors") {
  CHECK(call(kGetParam, GetParam{0, Param::gpu_id}) == -EINVAL);
  CHECK(call(kGetParam, GetParam{kPipe3d, Param{0x7f}}) == -EINVAL);
  CHECK(call(kGemNew, GemNew{0, kBoCached}) == -EINVAL);
  CHECK(call(kGemNew, GemNew{kPage, 0}) == -EINVAL);
  CHECK(call(kGemNew, GemNew{UINT64_MAX, kBoCached}) == -ENOMEM);
  CHECK(call(kGemNew, GemNew{(uint64_t{1} << 32) + kPage, kBoCached}) == -ENOMEM);
  CHECK(call(kGemInfo, GemInfo{.handle = list[0].handle, .length = 8}) == -EINVAL);
  CHECK(call(kGemInfo, GemInfo{.handle = list[0].handle, .padding = 1}) == -EINVAL);
  CHECK(call(kGemInfo, GemInfo{.handle = list[0].handle, .info = Info::set_name, .length = 32}) ==
        -EINVAL);
  CHECK(call(kSubmitQueueClose, uint32_t{0}) == -ENOENT);
  CHECK(call(kSubmitQueueNew, SubmitQueueNew{.priority = 3}) == -EINVAL);
  CHECK(call(kWaitFence, WaitFence{.fence = 1}) == -EINVAL);

  const uint32_t unbound = create();
  for (const uint64_t address : {kPage, kData, kData + kPage + 4, uint64_t{1} << 40}) {
    CHECK(bind(unbound, address) == -ENOSPC);
  }
  CHECK(bind(list[0].handle, kData + kPage) == -EBUSY);
  CHECK(bind(99, kData) == -ENOENT);

  const Packets nop = Packets().add(CpNop{});
  CHECK(submit(nop, {.flags = 0}) == -EINVAL);
  CHECK(submit(nop, {.flags = kPipe3d, .padding = 1}) == -EINVAL);
  CHECK(submit(nop, {.flags = kPipe3d, .queue = 9}) == -ENOENT);
  CHECK(submit(nop, {.flags = kPipe3d | kSubmitSyncobjIn}) == -EINVAL);
  CHECK(submit({kCommandBuffer, 2, 0, 4}) == -EINVAL);
  CHECK(submit({kCommandBuffer, 0, 4, kPage}) == -EINVAL);
  CHECK(submit({kCommandBuffer, 0, 0, 0}) == -EINVAL);
  CHECK(submit({.type = kCommandBuffer, .size = 4, .relocation_count = 1}) == -EINVAL);
  for (const SubmitBo bad : {list[0], SubmitBo{kSubmitBoRead, unbound}, SubmitBo{0, unbound},
                             SubmitBo{kSubmitBoRead, 99}}) {
    list.push_back(bad);
    CHECK(submit(nop) == -EINVAL);
    list.pop_back();
  }
  CHECK(submit(nop) == 0);
  CHECK(fence == 1);
}

}  // namespace
}  // namespace scoria::sim
