#pragma once

#include <deque>
#include <thread>

#include "sim/core/job.h"
#include "sim/core/statistics.h"
#include "sim/drm/fence.h"

namespace scoria::sim {

// A kernel driver derives its own kind, which knows what to run.
class Submission {
 public:
  virtual ~Submission() = default;
  virtual void run(Job& job, uint64_t sequence) = 0;

  Fence dependencies;
  std::vector<const void*> resident;  // The buffers that it lists.
};

// What the queues of one open device share.
struct QueueEnvironment {
  const Options options;
  AddressSpace address_space;
  Statistics statistics;
  std::atomic<const drm::CodeNames*> code_names = nullptr;
};

// Runs submissions in order on a thread of its own, since one may wait for the host.
//
// One that faults is reported and sets `lost`, which several queues may share. From then on
// submissions are skipped. Every fence is signalled in the end, whatever became of its work.
class Queue {
 public:
  // `name` completes "submission 3 on ...".
  Queue(QueueEnvironment& environment, std::string name, std::atomic<bool>& lost);
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  // Abandons what is running or waiting.
  ~Queue();

  // Returns its sequence number.
  uint64_t submit(std::unique_ptr<Submission> submission);

  uint64_t last_submitted() const { return submitted_; }
  Fence fence(uint64_t sequence) const { return {progress_, sequence}; }
  // Whether a finished submission faulted or was skipped.
  bool has_failed(uint64_t sequence) const { return sequence > last_good_; }

 private:
  struct Entry {
    std::unique_ptr<Submission> submission;
    std::unique_ptr<Job> job;
  };

  void work();
  Entry take_next();
  void run(const Entry& entry, uint64_t sequence);

  QueueEnvironment& environment_;
  const std::string name_;
  std::atomic<bool>& lost_;
  const std::shared_ptr<Progress> progress_ = std::make_shared<Progress>(0);
  std::atomic<uint64_t> submitted_ = 0;
  std::atomic<uint64_t> last_good_ = 0;
  std::atomic<bool> closing_ = false;
  std::deque<Entry> pending_;  // Under the sync domain's lock.
  std::thread thread_;
};

}  // namespace scoria::sim
