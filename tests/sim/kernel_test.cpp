// The DRM core and amdgpu, through their ioctls.
#include <linux/sync_file.h>
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

#include <filesystem>

#include "sim/core/clock.h"
#include "sim/drm/amdgpu/device.h"
#include "sim/simulator.h"
#include "stream.h"
#include "support/catch.h"

namespace scoria::sim::amd {
namespace {

using test::Stream;

constexpr uint64_t kCommands = 0xffff'8000'0010'0000;
constexpr uint64_t kData = kCommands + 0x800;
constexpr uint64_t kElsewhere = 0x40'0000;
constexpr uint32_t kReadWrite = AMDGPU_VM_PAGE_READABLE | AMDGPU_VM_PAGE_WRITEABLE;
constexpr uint32_t kForSubmit = DRM_SYNCOBJ_WAIT_FLAGS_WAIT_FOR_SUBMIT;
constexpr int64_t kNever = INT64_MAX;

uint64_t pointer(const void* to) { return reinterpret_cast<uintptr_t>(to); }
int64_t soon() { return monotonic_nanoseconds() + 5'000'000; }

template <typename T>
drm_amdgpu_cs_chunk chunk(uint32_t kind, const T& contents) {
  return {kind, sizeof contents / 4, pointer(&contents)};
}

// An open device with a context, and one page for commands and data.
struct Client {
  std::unique_ptr<drm::Kernel> kernel = open_device("GFX1030");
  uint32_t context = create_context();
  uint32_t page = create_buffer(AMDGPU_GEM_CREATE_VM_ALWAYS_VALID);
  uint32_t* words = map_on_host(page);
  uint64_t next_commands = kCommands;
  uint64_t sequence = 0;

  Client() { REQUIRE(change(AMDGPU_VA_OP_MAP, page, kCommands) == 0); }
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client() { munmap(words, kPageSize); }

  template <typename T>
  int call(unsigned long request, T argument) {
    return kernel->ioctl(request, &argument);
  }

  template <typename T>
  T ask(unsigned long request, T argument) {
    REQUIRE(kernel->ioctl(request, &argument) == 0);
    return argument;
  }

  std::atomic_ref<uint32_t> at(uint64_t address) const {
    return std::atomic_ref(words[(address - kCommands) / 4]);
  }

  uint32_t create_context() {
    return ask(DRM_IOCTL_AMDGPU_CTX, drm_amdgpu_ctx{{AMDGPU_CTX_OP_ALLOC_CTX}}).out.alloc.ctx_id;
  }

  uint64_t reset_flags() {
    return ask(DRM_IOCTL_AMDGPU_CTX, drm_amdgpu_ctx{{AMDGPU_CTX_OP_QUERY_STATE2, 0, context}})
        .out.state.flags;
  }

  uint32_t create_buffer(uint64_t flags = 0) {
    const drm_amdgpu_gem_create create = {{100, 0, AMDGPU_GEM_DOMAIN_GTT, flags}};
    return ask(DRM_IOCTL_AMDGPU_GEM_CREATE, create).out.handle;
  }

  uint32_t* map_on_host(uint32_t buffer) {
    const auto offset = ask(DRM_IOCTL_AMDGPU_GEM_MMAP, drm_amdgpu_gem_mmap{{buffer}}).out.addr_ptr;
    return static_cast<uint32_t*>(kernel->mmap(offset, kPageSize));
  }

  int change(uint32_t operation, uint32_t buffer, uint64_t address, uint64_t size = kPageSize,
             uint32_t flags = kReadWrite) {
    return call(DRM_IOCTL_AMDGPU_GEM_VA,
                drm_amdgpu_gem_va{buffer, 0, operation, flags, address, 0, size});
  }

  int submit(Stream stream, std::vector<drm_amdgpu_cs_chunk> chunks = {}, uint32_t ring = 0) {
    const drm_amdgpu_cs_chunk_ib ib = {.va_start = next_commands,
                                       .ib_bytes = stream.pad().size() * 4,
                                       .ip_type = AMDGPU_HW_IP_COMPUTE,
                                       .ring = ring};
    std::copy(stream.words.begin(), stream.words.end(), words + (next_commands - kCommands) / 4);
    next_commands += ib.ib_bytes;
    chunks.push_back(chunk(AMDGPU_CHUNK_ID_IB, ib));
    std::vector<uint64_t> pointers(chunks.size());
    for (size_t i = 0; i < chunks.size(); ++i) pointers[i] = pointer(&chunks[i]);
    drm_amdgpu_cs cs = {{.ctx_id = context,
                         .num_chunks = static_cast<uint32_t>(chunks.size()),
                         .chunks = pointer(pointers.data())}};
    const int result = kernel->ioctl(DRM_IOCTL_AMDGPU_CS, &cs);
    if (result == 0) sequence = cs.out.handle;
    return result;
  }

  // Submits work that signals the point once the host has set the word at `gate`.
  void submit_gated(uint64_t gate, uint32_t object, uint64_t point, uint32_t ring = 0) {
    const drm_amdgpu_cs_chunk_syncobj signal = {object, 0, point};
    REQUIRE(submit(Stream().wait(gate, 1), {chunk(AMDGPU_CHUNK_ID_SYNCOBJ_TIMELINE_SIGNAL, signal)},
                   ring) == 0);
  }

  // 0 if it is done, 1 if it is still busy, or an error.
  int finish(int64_t deadline = kNever, uint32_t ring = 0) {
    drm_amdgpu_wait_cs wait = {
        {sequence, static_cast<uint64_t>(deadline), AMDGPU_HW_IP_COMPUTE, 0, ring, context}};
    const int result = kernel->ioctl(DRM_IOCTL_AMDGPU_WAIT_CS, &wait);
    return result != 0 ? result : static_cast<int>(wait.out.status);
  }

  uint32_t create_object() { return ask(DRM_IOCTL_SYNCOBJ_CREATE, drm_syncobj_create{}).handle; }

  int wait(uint32_t object, uint64_t point, int64_t deadline, uint32_t flags = 0) {
    return call(DRM_IOCTL_SYNCOBJ_TIMELINE_WAIT,
                drm_syncobj_timeline_wait{pointer(&object), pointer(&point), deadline, 1, flags});
  }

  int signal(uint32_t object, uint64_t point) {
    return call(DRM_IOCTL_SYNCOBJ_TIMELINE_SIGNAL,
                drm_syncobj_timeline_array{pointer(&object), pointer(&point), 1});
  }

  uint64_t query(uint32_t object, uint32_t flags = 0) {
    uint64_t point = 0;
    ask(DRM_IOCTL_SYNCOBJ_QUERY,
        drm_syncobj_timeline_array{pointer(&object), pointer(&point), 1, flags});
    return point;
  }

  int export_sync_file(uint32_t object) {
    const drm_syncobj_handle request = {object, DRM_SYNCOBJ_HANDLE_TO_FD_FLAGS_EXPORT_SYNC_FILE};
    return ask(DRM_IOCTL_SYNCOBJ_HANDLE_TO_FD, request).fd;
  }
};

size_t open_descriptors() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
}

TEST_CASE("only known GPUs open") { CHECK(open_device("gfx1") == nullptr); }

TEST_CASE_METHOD(Client, "bad requests about memory get the kernel's errors") {
  constexpr unsigned long kCreate = DRM_IOCTL_AMDGPU_GEM_CREATE;
  CHECK(kernel->ioctl(kCreate, nullptr) == -EFAULT);
  CHECK(call(DRM_IOCTL_MODE_GETRESOURCES, drm_mode_card_res{}) == -EINVAL);
  CHECK(call(DRM_IOCTL_AMDGPU_INFO, drm_amdgpu_info{}) == -EINVAL);
  CHECK(call(kCreate, drm_amdgpu_gem_create{{0, 0, AMDGPU_GEM_DOMAIN_GTT}}) == -EINVAL);
  CHECK(call(kCreate, drm_amdgpu_gem_create{{1, 0, AMDGPU_GEM_DOMAIN_GTT, 1 << 30}}) == -EINVAL);
  CHECK(call(kCreate, drm_amdgpu_gem_create{{~0ULL, 0, AMDGPU_GEM_DOMAIN_GTT}}) == -ENOMEM);
  CHECK(call(DRM_IOCTL_GEM_CLOSE, drm_gem_close{0}) == -EINVAL);
  const uint32_t hidden = create_buffer(AMDGPU_GEM_CREATE_NO_CPU_ACCESS);
  CHECK(call(DRM_IOCTL_AMDGPU_GEM_MMAP, drm_amdgpu_gem_mmap{{hidden}}) == -EPERM);
  CHECK(kernel->mmap(0, kPageSize) == nullptr);
  CHECK(call(kCreate, drm_amdgpu_gem_create{{kGttBytes, 0, AMDGPU_GEM_DOMAIN_GTT}}) == -ENOMEM);
  CHECK(call(DRM_IOCTL_AMDGPU_GEM_USERPTR, drm_amdgpu_gem_userptr{pointer(words), kPageSize}) ==
        -EACCES);
  const uint32_t two_pages =
      ask(kCreate, drm_amdgpu_gem_create{{2 * kPageSize, 0, AMDGPU_GEM_DOMAIN_GTT}}).out.handle;
  const auto offset = ask(DRM_IOCTL_AMDGPU_GEM_MMAP, drm_amdgpu_gem_mmap{{two_pages}}).out.addr_ptr;
  CHECK(kernel->mmap(offset + kPageSize, kPageSize) == nullptr);

  CHECK(change(AMDGPU_VA_OP_MAP, 99, kElsewhere) == -ENOENT);
  CHECK(change(AMDGPU_VA_OP_MAP, hidden, kCommands) == -EINVAL);
  CHECK(change(AMDGPU_VA_OP_MAP, hidden, 0) == -EINVAL);
  CHECK(change(AMDGPU_VA_OP_MAP, hidden, kLowHalfEnd) == -EINVAL);
  CHECK(change(AMDGPU_VA_OP_MAP, hidden, kElsewhere + 256) == -EINVAL);
  CHECK(change(AMDGPU_VA_OP_MAP, hidden, kElsewhere, 2 * kPageSize) == -EINVAL);
  CHECK(change(AMDGPU_VA_OP_UNMAP, hidden, kCommands) == -ENOENT);
  CHECK(change(AMDGPU_VA_OP_UNMAP, page, kCommands % (2 * kLowHalfEnd)) == -EINVAL);
  CHECK(change(AMDGPU_VA_OP_MAP, hidden, kElsewhere) == 0);
  CHECK(change(AMDGPU_VA_OP_UNMAP, hidden, kElsewhere) == 0);
}

TEST_CASE_METHOD(Client, "a bad submission is refused and loses nothing") {
  const Stream good = Stream().write(kData, 1);
  const drm_amdgpu_cs_chunk_sem empty = {create_object()};
  const drm_amdgpu_cs_chunk_sem missing = {99};
  const drm_amdgpu_cs_chunk_fence beyond = {page, kPageSize};
  const drm_amdgpu_cs_chunk_ib other_ring = {.va_start = kCommands, .ib_bytes = 32};
  CHECK(submit(good, {}, 4) == -EINVAL);
  CHECK(submit(good, {chunk(77, empty)}) == -EINVAL);
  CHECK(submit(good, {chunk(AMDGPU_CHUNK_ID_IB, empty)}) == -EINVAL);
  CHECK(submit(good, {chunk(AMDGPU_CHUNK_ID_IB, other_ring)}) == -EINVAL);
  CHECK(submit(good, {chunk(AMDGPU_CHUNK_ID_FENCE, beyond)}) == -EINVAL);
  CHECK(submit(good, {chunk(AMDGPU_CHUNK_ID_SYNCOBJ_IN, empty)}) == -EINVAL);
  CHECK(submit(good, {chunk(AMDGPU_CHUNK_ID_SYNCOBJ_OUT, missing)}) == -EINVAL);
  CHECK(submit(good, {chunk(AMDGPU_CHUNK_ID_SYNCOBJ_IN, missing)}) == -ENOENT);
  CHECK(submit(good, {2, chunk(AMDGPU_CHUNK_ID_SYNCOBJ_OUT, empty)}) == -EINVAL);
  CHECK(submit(good, {chunk(AMDGPU_CHUNK_ID_FENCE, drm_amdgpu_cs_chunk_fence{99})}) == -EINVAL);
  CHECK(call(DRM_IOCTL_AMDGPU_CS, drm_amdgpu_cs{{context}}) == -EINVAL);

  const drm_amdgpu_cs_chunk_fence user_fence = {page, kData + 8 - kCommands};
  CHECK(submit(good, {chunk(AMDGPU_CHUNK_ID_FENCE, user_fence)}) == 0);
  CHECK(finish() == 0);
  CHECK(at(kData) == 1);
  CHECK(at(kData + 8) == 1);
  ++sequence;
  CHECK(finish() == -EINVAL);
}

TEST_CASE_METHOD(Client, "a ring takes only so many IBs at once") {
  Stream nothing = Stream().write(kData, 0).pad();
  std::copy(nothing.words.begin(), nothing.words.end(), words);
  drm_amdgpu_cs_chunk_ib ib = {.va_start = kCommands, .ib_bytes = nothing.size() * 4};
  const drm_amdgpu_cs_chunk one = chunk(AMDGPU_CHUNK_ID_IB, ib);
  const std::vector<uint64_t> many(200, pointer(&one));
  const auto submit_many = [&](uint32_t count) {
    return call(
        DRM_IOCTL_AMDGPU_CS,
        drm_amdgpu_cs{{.ctx_id = context, .num_chunks = count, .chunks = pointer(many.data())}});
  };
  CHECK(submit_many(192) == 0);
  CHECK(submit_many(193) == -EINVAL);
  ib.flags = AMDGPU_IB_FLAG_PREEMPT;
  CHECK(submit_many(2) == -EINVAL);
  ib.ip_type = AMDGPU_HW_IP_COMPUTE;
  CHECK(submit_many(125) == 0);
  CHECK(submit_many(126) == -EINVAL);
}

TEST_CASE_METHOD(Client, "reserved fields must be zero, and a short answer is not padded") {
  CHECK(call(DRM_IOCTL_AMDGPU_CTX, drm_amdgpu_ctx{{AMDGPU_CTX_OP_QUERY_STATE2, 1, context}}) ==
        -EINVAL);
  CHECK(call(DRM_IOCTL_SYNCOBJ_HANDLE_TO_FD, drm_syncobj_handle{create_object(), 0, 0, 1}) ==
        -EINVAL);
  uint32_t answer[] = {7, 7};
  ask(DRM_IOCTL_AMDGPU_INFO,
      drm_amdgpu_info{pointer(answer), sizeof answer, AMDGPU_INFO_ACCEL_WORKING});
  CHECK((answer[0] == 1 && answer[1] == 7));
}

TEST_CASE_METHOD(Client, "buffers hold no file descriptors") {
  const size_t before = open_descriptors();
  for (int i = 0; i < 100; ++i) create_buffer();
  CHECK(open_descriptors() <= before);
}

TEST_CASE_METHOD(Client, "a fault signals the fences and loses the context") {
  const drm_amdgpu_cs_chunk_sem done = {create_object()};
  REQUIRE(submit(Stream().wait(kData, 1).write(kElsewhere, 1)) == 0);
  REQUIRE(submit(Stream().write(kData + 4, 1), {chunk(AMDGPU_CHUNK_ID_SYNCOBJ_OUT, done)}) == 0);
  CHECK(reset_flags() == 0);
  at(kData) = 1;
  CHECK(wait(done.handle, 0, kNever) == 0);
  CHECK(at(kData + 4) == 0);
  CHECK((reset_flags() & AMDGPU_CTX_QUERY2_FLAGS_GUILTY) != 0);
  CHECK(finish() == -ECANCELED);
  CHECK(submit(Stream().write(kData + 4, 1)) == -ECANCELED);

  context = create_context();
  CHECK(submit(Stream().write(kData + 4, 1)) == 0);
  CHECK(finish() == 0);
}

TEST_CASE_METHOD(Client, "a buffer must be listed") {
  const drm_amdgpu_bo_list_entry entry = {create_buffer()};
  const bool listed = GENERATE(true, false);
  const drm_amdgpu_bo_list_in list = {0, 0, listed, sizeof entry, pointer(&entry)};
  REQUIRE(change(AMDGPU_VA_OP_MAP, entry.bo_handle, kElsewhere) == 0);
  REQUIRE(submit(Stream().write(kElsewhere, 1), {chunk(AMDGPU_CHUNK_ID_BO_HANDLES, list)}) == 0);
  CHECK(finish() == (listed ? 0 : -ECANCELED));
}

TEST_CASE_METHOD(Client, "a closed buffer lasts for the work that was submitted before") {
  const uint32_t buffer = create_buffer(AMDGPU_GEM_CREATE_VM_ALWAYS_VALID);
  uint32_t* contents = map_on_host(buffer);
  REQUIRE(change(AMDGPU_VA_OP_MAP, buffer, kElsewhere) == 0);
  REQUIRE(submit(Stream().wait(kData, 1).write(kElsewhere, 7)) == 0);
  REQUIRE(call(DRM_IOCTL_GEM_CLOSE, drm_gem_close{buffer}) == 0);
  at(kData) = 1;
  CHECK(finish() == 0);
  CHECK(*contents == 7);
  munmap(contents, kPageSize);
  REQUIRE(submit(Stream().write(kElsewhere, 7)) == 0);
  CHECK(finish() == -ECANCELED);
}

TEST_CASE_METHOD(Client, "a sparse range drops writes until memory is bound") {
  REQUIRE(change(AMDGPU_VA_OP_MAP, 0, kElsewhere, 3 * kPageSize, AMDGPU_VM_PAGE_PRT) == 0);
  REQUIRE(change(AMDGPU_VA_OP_REPLACE, page, kElsewhere + kPageSize) == 0);
  constexpr uint64_t kFirst = kElsewhere + (kData - kCommands);
  REQUIRE(submit(Stream().write(kFirst + kPageSize, 1).write(kFirst, 2)) == 0);
  CHECK(finish() == 0);
  CHECK(at(kData) == 1);
}

TEST_CASE_METHOD(Client, "a wait for the host does not keep the device from closing") {
  REQUIRE(submit(Stream().wait(kData, 1).write(kData + 4, 1)) == 0);
  CHECK(finish(soon()) == 1);
  kernel.reset();
  CHECK(at(kData + 4) == 0);
}

TEST_CASE_METHOD(Client, "a submission waits for another ring") {
  const drm_amdgpu_cs_chunk_syncobj first = {create_object(), 0, 1};
  submit_gated(kData, first.handle, 1);
  REQUIRE(submit(Stream().write(kData + 4, 1),
                 {chunk(AMDGPU_CHUNK_ID_SYNCOBJ_TIMELINE_WAIT, first)}, 1) == 0);
  CHECK(finish(soon(), 1) == 1);
  at(kData) = 1;
  CHECK(finish(kNever, 1) == 0);
  CHECK(at(kData + 4) == 1);
}

TEST_CASE_METHOD(Client, "a binary sync object is empty, pending or signalled") {
  const uint32_t objects[] = {create_object(), create_object()};
  const drm_syncobj_array second = {pointer(&objects[1]), 1};
  CHECK(wait(objects[1], 0, 0) == -EINVAL);
  CHECK(wait(objects[1], 0, soon(), kForSubmit) == -ETIME);
  CHECK(call(DRM_IOCTL_SYNCOBJ_SIGNAL, second) == 0);

  drm_syncobj_wait both = {pointer(objects), 0, 2, kForSubmit};
  CHECK(ask(DRM_IOCTL_SYNCOBJ_WAIT, both).first_signaled == 1);
  both.flags |= DRM_SYNCOBJ_WAIT_FLAGS_WAIT_ALL;
  CHECK(call(DRM_IOCTL_SYNCOBJ_WAIT, both) == -ETIME);

  CHECK(call(DRM_IOCTL_SYNCOBJ_RESET, second) == 0);
  CHECK(wait(objects[1], 0, 0) == -EINVAL);
  CHECK(call(DRM_IOCTL_SYNCOBJ_DESTROY, drm_syncobj_destroy{objects[1]}) == 0);
  CHECK(wait(objects[1], 0, 0) == -ENOENT);
}

TEST_CASE_METHOD(Client, "a timeline reaches its points in order") {
  const uint32_t timeline = create_object();
  const uint32_t copy = create_object();
  CHECK(signal(timeline, 2) == 0);
  submit_gated(kData, timeline, 5);
  CHECK(signal(timeline, 9) == 0);
  CHECK(call(DRM_IOCTL_SYNCOBJ_TRANSFER, drm_syncobj_transfer{timeline, copy, 4, 0}) == 0);
  CHECK(call(DRM_IOCTL_SYNCOBJ_TRANSFER, drm_syncobj_transfer{timeline, copy, 10, 0}) == -EINVAL);

  CHECK(query(timeline) == 2);
  CHECK(query(timeline, DRM_SYNCOBJ_QUERY_FLAGS_LAST_SUBMITTED) == 9);
  CHECK(wait(timeline, 1, 0) == 0);
  CHECK(wait(timeline, 9, 0) == -ETIME);
  CHECK(wait(timeline, 9, 0, DRM_SYNCOBJ_WAIT_FLAGS_WAIT_AVAILABLE) == 0);
  CHECK(wait(timeline, 10, 0) == -EINVAL);
  CHECK(wait(copy, 0, 0) == -ETIME);

  at(kData) = 1;
  CHECK(wait(copy, 0, kNever) == 0);
  CHECK(query(timeline) == 9);

  std::thread host([&] { signal(timeline, 10); });
  const int result = wait(timeline, 10, kNever, kForSubmit);
  host.join();
  CHECK(result == 0);
}

TEST_CASE_METHOD(Client, "sync files merge, poll and import") {
  const uint32_t objects[] = {create_object(), create_object()};
  submit_gated(kData, objects[0], 0, 0);
  submit_gated(kData + 4, objects[1], 0, 1);
  const int first = export_sync_file(objects[0]);
  sync_merge_data merge = {.fd2 = export_sync_file(objects[1])};
  REQUIRE(sync_file_ioctl(*find_exported<SyncFile>(first), SYNC_IOC_MERGE, &merge) == 0);
  const uint32_t imported = create_object();
  ask(DRM_IOCTL_SYNCOBJ_FD_TO_HANDLE,
      drm_syncobj_handle{imported, DRM_SYNCOBJ_FD_TO_HANDLE_FLAGS_IMPORT_SYNC_FILE, merge.fence});
  CHECK(call(DRM_IOCTL_SYNCOBJ_FD_TO_HANDLE, drm_syncobj_handle{0, 0, first}) == -EINVAL);

  pollfd both = {.fd = merge.fence, .events = POLLIN};
  at(kData) = 1;
  CHECK(wait(objects[0], 0, kNever) == 0);
  CHECK(poll(&both, 1, 0) == 0);
  CHECK(wait(imported, 0, 0) == -ETIME);
  at(kData + 4) = 1;
  CHECK(poll(&both, 1, -1) == 1);
  CHECK(wait(imported, 0, 0) == 0);

  const size_t before = open_descriptors();
  for (const int descriptor : {first, merge.fd2, merge.fence}) close(descriptor);
  release_closed_objects();
  CHECK(open_descriptors() == before - 6);
}

}  // namespace
}  // namespace scoria::sim::amd
