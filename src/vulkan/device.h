#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <span>
#include <string>

#include "util/debug_options.h"
#include "vulkan/arena_pool.h"
#include "vulkan/bo.h"
#include "vulkan/object.h"
#include "vulkan/physical_device.h"
#include "vulkan/program_names.h"
#include "vulkan/scratch_pool.h"
#include "vulkan/suballocator.h"
#include "vulkan/winsys.h"

namespace scoria::vk {

class DiskCache;
class Queue;
namespace meta {
class Programs;
}

class Device : public TypedObject<Device, VkDevice> {
 public:
  Device(PhysicalDevice& physical_device, const Allocator& allocator);
  ~Device();

  VkResult init(const VkDeviceCreateInfo& info);

  Instance& instance() const { return physical_device_.instance(); }
  const Hardware& hardware() const { return physical_device_.hardware(); }
  const Description& description() const { return physical_device_.description(); }
  const ExtensionSet& extensions() const { return extensions_; }
  const Features& features() const { return features_; }
  DebugFlags debug() const { return debug_; }

  drm::Kernel& kernel() const { return *kernel_; }
  Winsys& winsys() const { return *winsys_; }
  // Null if the application asked for none of the family.
  Queue* queue(uint32_t family) const {
    return family < queues_.size() && queues_[family] ? &*queues_[family] : nullptr;
  }
  Suballocator& code_memory() { return code_memory_; }
  Suballocator& command_memory() { return command_memory_; }
  Suballocator& event_memory() { return event_memory_; }
  // Queues run side by side, so each has its own.
  ScratchPool& scratch(QueueKind queue) { return scratch_[static_cast<size_t>(queue)]; }
  meta::Programs& meta_programs() const { return *meta_programs_; }
  ProgramNames& program_names() { return program_names_; }
  ArenaPool& arenas() { return arenas_; }
  // Null if it is off.
  DiskCache* disk_cache() const { return disk_cache_ ? &*disk_cache_ : nullptr; }
  std::mutex& private_data_mutex() { return private_data_mutex_; }

  void report_error(VkObjectType type, const Object& subject, const std::string& message) const;

  // Notes, on any thread, that the kernel refused what the device cannot do without. `action` is a
  // literal. The next check_status() reports it.
  void mark_lost(const char* action, int error);
  bool is_marked_lost() const { return loss_action_ != nullptr; }
  // Asks the kernel, and returns VK_SUCCESS or VK_ERROR_DEVICE_LOST. Reports a loss once.
  VkResult check_status();

  // Returns 0 or a negative errno.
  int submit(const Submission& submission);
  // Takes points whose value is not 0. Returns VK_SUCCESS, VK_TIMEOUT or VK_ERROR_DEVICE_LOST.
  VkResult wait(std::span<const drm::SyncPoint> points, drm::WaitFor condition, uint64_t timeout);

 private:
  VkResult enable(const VkDeviceCreateInfo& info);

  PhysicalDevice& physical_device_;
  ExtensionSet extensions_;
  Features features_;
  DebugFlags debug_;
  std::mutex private_data_mutex_;
  std::mutex submit_mutex_;

  std::atomic<const char*> loss_action_ = nullptr;
  std::atomic<int> loss_error_ = 0;
  std::atomic<bool> loss_reported_ = false;

  // Each of these needs those above it until it is destroyed.
  ProgramNames program_names_;
  std::unique_ptr<drm::Kernel> kernel_;
  Owned<Winsys> winsys_;
  Suballocator code_memory_;
  Suballocator command_memory_;
  Suballocator event_memory_;
  std::array<ScratchPool, kQueueKinds> scratch_;
  ArenaPool arenas_;
  Owned<DiskCache> disk_cache_;
  Owned<meta::Programs> meta_programs_;
  std::array<Owned<Queue>, kQueueKinds> queues_;  // By family.
};

// No wait in the kernel is longer than this, so that every wait notices a lost device.
constexpr int64_t kWaitSliceNanoseconds = 50'000'000;

}  // namespace scoria::vk
