// amdgpu's contexts and submissions.
#include <map>
#include <utility>

#include "sim/amd/command_processor.h"
#include "sim/drm/amdgpu/device.h"

namespace scoria::sim::amd {
namespace {

constexpr uint32_t kIbFlags = AMDGPU_IB_FLAG_PREAMBLE | AMDGPU_IB_FLAG_PREEMPT |
                              AMDGPU_IB_FLAG_TC_WB_NOT_INVALIDATE |
                              AMDGPU_IB_FLAG_RESET_GDS_MAX_WAVE_ID | AMDGPU_IB_FLAG_EMIT_MEM_SYNC;
constexpr uint32_t kLargestIbDwords = (1 << 20) - 1;
// What fits on a ring at once.
constexpr size_t kMostGraphicsIbs = 192;
constexpr size_t kMostComputeIbs = 125;

struct RingId {
  uint32_t type;
  uint32_t instance;
  uint32_t index;

  auto operator<=>(const RingId&) const = default;
};

// A context's way onto one ring.
struct Entity {
  Entity(const Gpu& gpu, QueueEnvironment& environment, Ring ring, std::string name,
         std::atomic<bool>& lost)
      : processor(gpu, ring, environment.statistics), queue(environment, std::move(name), lost) {}

  CommandProcessor processor;
  Queue queue;
};

struct CommandSubmission final : Submission {
  void run(Job& job, uint64_t sequence) override {
    processor->run(commands, job);
    if (!fence_buffer) return;
    std::atomic_ref(*reinterpret_cast<uint64_t*>(fence_buffer->bytes() + fence_offset)) = sequence;
  }

  CommandProcessor* processor = nullptr;
  std::vector<CommandBuffer> commands;
  std::shared_ptr<Buffer> fence_buffer;  // Gets the sequence number when all is done.
  uint32_t fence_offset = 0;
};

template <typename T>
std::span<const T> entries_of(const drm_amdgpu_cs_chunk& chunk) {
  return user_array<const T>(chunk.chunk_data, chunk.length_dw * sizeof(uint32_t) / sizeof(T));
}

template <typename T>
const T& contents_of(const drm_amdgpu_cs_chunk& chunk) {
  const std::span<const T> entries = entries_of<T>(chunk);
  if (entries.empty()) refuse(EINVAL, "a chunk of kind {} is too short", chunk.chunk_id);
  return entries.front();
}

// The largest number stands for the latest submission.
uint64_t checked_sequence(const Queue& queue, uint64_t sequence) {
  if (sequence == UINT64_MAX) return queue.last_submitted();
  if (sequence > queue.last_submitted()) refuse(EINVAL, "there is no submission {}", sequence);
  return sequence;
}

}  // namespace

class Context {
 public:
  Context(const Gpu& gpu, QueueEnvironment& environment) : gpu_(gpu), environment_(environment) {}

  bool is_lost() const { return lost_; }

  Entity& entity(const RingId& id) {
    if (id.instance != 0 || id.index >= ring_count(id.type)) {
      refuse(EINVAL, "there is no ring {} of type {}, instance {}", id.index, id.type, id.instance);
    }
    const bool graphics = id.type == AMDGPU_HW_IP_GFX;
    const std::lock_guard lock(mutex_);
    return entities_
        .try_emplace(id, gpu_, environment_, graphics ? Ring::graphics : Ring::compute,
                     graphics ? "the graphics ring" : fmt::format("compute ring {}", id.index),
                     lost_)
        .first->second;
  }

 private:
  const Gpu& gpu_;
  QueueEnvironment& environment_;
  std::atomic<bool> lost_ = false;
  std::mutex mutex_;
  std::map<RingId, Entity> entities_;
};

struct ParsedSubmission {
  std::unique_ptr<CommandSubmission> work = std::make_unique<CommandSubmission>();
  RingId ring = {};
  std::optional<std::vector<std::shared_ptr<AmdgpuBuffer>>> buffers;
  std::vector<SyncObjects::Target> signals;
  bool has_signal_chunk = false;
  bool has_preemptible_ib = false;

  void start_signals() {
    if (std::exchange(has_signal_chunk, true)) refuse(EINVAL, "it has two chunks of signals");
  }

  void add_commands(const drm_amdgpu_cs_chunk_ib& ib) {
    refuse_unknown_flags(ib.flags, kIbFlags);
    const RingId wanted = {ib.ip_type, ib.ip_instance, ib.ring};
    if (!work->commands.empty() && wanted != ring) refuse(EINVAL, "its IBs name different rings");
    if (ib.ib_bytes % 4 != 0 || ib.ib_bytes / 4 > kLargestIbDwords) {
      refuse(EINVAL, "an IB has {} bytes", ib.ib_bytes);
    }
    const bool graphics = ib.ip_type == AMDGPU_HW_IP_GFX;
    if (work->commands.size() == (graphics ? kMostGraphicsIbs : kMostComputeIbs)) {
      refuse(EINVAL, "it has more than {} IBs", work->commands.size());
    }
    if (graphics && (ib.flags & AMDGPU_IB_FLAG_PREEMPT) &&
        std::exchange(has_preemptible_ib, true)) {
      refuse(EINVAL, "it has two IBs that can be preempted");
    }
    ring = wanted;
    work->commands.push_back({ib.va_start, ib.ib_bytes / 4});
  }

  void set_user_fence(std::shared_ptr<Buffer> buffer, uint32_t offset) {
    if (buffer->size() != kPageSize || buffer->is_borrowed() || offset >= kPageSize ||
        offset % sizeof(uint64_t) != 0) {
      refuse(EINVAL, "a user fence must be 8 aligned bytes of a buffer of one page");
    }
    work->fence_buffer = std::move(buffer);
    work->fence_offset = offset;
  }
};

void AmdgpuDevice::change_context(drm_amdgpu_ctx& argument) {
  const drm_amdgpu_ctx_in in = argument.in;
  if (in.op != AMDGPU_CTX_OP_SET_STABLE_PSTATE) refuse_unknown_flags(in.flags, 0);
  argument.out.state = {};
  switch (in.op) {
    case AMDGPU_CTX_OP_ALLOC_CTX:
      // Higher priorities take privileges, and would mean nothing here.
      if (in.priority > AMDGPU_CTX_PRIORITY_NORMAL) refuse_quietly(EACCES);
      argument.out.alloc = {contexts_.add(std::make_shared<Context>(gpu_, environment_))};
      return;
    case AMDGPU_CTX_OP_FREE_CTX:
      contexts_.remove(in.ctx_id);
      return;
    case AMDGPU_CTX_OP_QUERY_STATE:
      if (!contexts_.get(in.ctx_id)->is_lost()) return;
      argument.out.state = {.reset_status = AMDGPU_CTX_UNKNOWN_RESET};
      return;
    case AMDGPU_CTX_OP_QUERY_STATE2:
      if (!contexts_.get(in.ctx_id)->is_lost()) return;
      argument.out.state = {AMDGPU_CTX_QUERY2_FLAGS_RESET | AMDGPU_CTX_QUERY2_FLAGS_GUILTY};
      return;
    case AMDGPU_CTX_OP_GET_STABLE_PSTATE:
    case AMDGPU_CTX_OP_SET_STABLE_PSTATE:
      contexts_.get(in.ctx_id);  // There are no clocks to hold steady.
      return;
    default:
      refuse(EINVAL, "unknown operation {}", in.op);
  }
}

void AmdgpuDevice::read_chunk(const drm_amdgpu_cs_chunk& chunk, ParsedSubmission& parsed) {
  Fence& dependencies = parsed.work->dependencies;
  switch (chunk.chunk_id) {
    case AMDGPU_CHUNK_ID_IB:
      return parsed.add_commands(contents_of<drm_amdgpu_cs_chunk_ib>(chunk));
    case AMDGPU_CHUNK_ID_FENCE: {
      const auto& fence = contents_of<drm_amdgpu_cs_chunk_fence>(chunk);
      return parsed.set_user_fence(buffers_.get(fence.handle, EINVAL), fence.offset);
    }
    case AMDGPU_CHUNK_ID_BO_HANDLES:
      if (parsed.buffers) refuse(EINVAL, "it has two lists of buffers");
      parsed.buffers = read_list(contents_of<drm_amdgpu_bo_list_in>(chunk));
      return;
    case AMDGPU_CHUNK_ID_DEPENDENCIES:
      for (const auto& on : entries_of<drm_amdgpu_cs_chunk_dep>(chunk)) {
        const std::shared_ptr<Context> context = contexts_.get(on.ctx_id);
        const Queue& queue = context->entity({on.ip_type, on.ip_instance, on.ring}).queue;
        dependencies.merge(queue.fence(checked_sequence(queue, on.handle)));
      }
      return;
    case AMDGPU_CHUNK_ID_SYNCOBJ_IN:
      for (const auto& wait : entries_of<drm_amdgpu_cs_chunk_sem>(chunk)) {
        dependencies.merge(sync_objects_.fence_of(wait.handle, 0, 0));
      }
      return;
    case AMDGPU_CHUNK_ID_SYNCOBJ_TIMELINE_WAIT:
      for (const auto& wait : entries_of<drm_amdgpu_cs_chunk_syncobj>(chunk)) {
        dependencies.merge(sync_objects_.fence_of(wait.handle, wait.point, wait.flags));
      }
      return;
    case AMDGPU_CHUNK_ID_SYNCOBJ_OUT:
      parsed.start_signals();
      for (const auto& signal : entries_of<drm_amdgpu_cs_chunk_sem>(chunk)) {
        parsed.signals.push_back(sync_objects_.signal_of(signal.handle, 0));
      }
      return;
    case AMDGPU_CHUNK_ID_SYNCOBJ_TIMELINE_SIGNAL:
      parsed.start_signals();
      for (const auto& signal : entries_of<drm_amdgpu_cs_chunk_syncobj>(chunk)) {
        parsed.signals.push_back(sync_objects_.signal_of(signal.handle, signal.point));
      }
      return;
    default:
      refuse(EINVAL, "chunks of kind {} are not simulated", chunk.chunk_id);
  }
}

void AmdgpuDevice::submit(drm_amdgpu_cs& argument) {
  const drm_amdgpu_cs_in in = argument.in;
  const std::shared_ptr<Context> context = contexts_.get(in.ctx_id);
  if (context->is_lost()) refuse_quietly(ECANCELED);

  ParsedSubmission parsed;
  if (in.bo_list_handle != 0) parsed.buffers = *lists_.get(in.bo_list_handle);
  for (const uint64_t pointer : user_array<uint64_t>(in.chunks, in.num_chunks)) {
    read_chunk(user_array<drm_amdgpu_cs_chunk>(pointer, 1).front(), parsed);
  }
  if (parsed.work->commands.empty()) refuse(EINVAL, "it has no IB");
  const BufferList buffers = std::move(parsed.buffers).value_or(BufferList());
  for (const auto& listed : buffers) parsed.work->resident.push_back(listed.get());

  Entity& entity = context->entity(parsed.ring);
  parsed.work->processor = &entity.processor;
  argument.out.handle = entity.queue.submit(std::move(parsed.work));
  after_queueing([&] {
    const Fence done = entity.queue.fence(argument.out.handle);
    for (const SyncObjects::Target& target : parsed.signals) SyncObjects::put(target, done);
    const std::lock_guard lock(sync_domain().mutex);
    for (const auto& listed : buffers) listed->last_use.merge(done);
  });
}

void AmdgpuDevice::wait_for_submission(drm_amdgpu_wait_cs& argument) {
  const drm_amdgpu_wait_cs_in in = argument.in;
  const std::shared_ptr<Context> context = contexts_.get(in.ctx_id);
  const Queue& queue = context->entity({in.ip_type, in.ip_instance, in.ring}).queue;
  const uint64_t sequence = checked_sequence(queue, in.handle);
  const bool done = wait_for(queue.fence(sequence), deadline_of(in.timeout));
  if (done && queue.has_failed(sequence)) refuse_quietly(ECANCELED);
  argument.out.status = !done;
}

}  // namespace scoria::sim::amd
