#include "sim/drm/queue.h"

#include <pthread.h>

#include <cinttypes>
#include <cstdio>

#include "sim/drm/descriptors.h"
#include "util/float_environment.h"
#include "util/signals.h"

namespace scoria::sim {

Queue::Queue(QueueEnvironment& environment, std::string name, std::atomic<bool>& lost)
    : environment_(environment), name_(std::move(name)), lost_(lost) {
  const SignalsBlocked blocked;
  thread_ = std::thread([this] { work(); });
}

Queue::~Queue() {
  {
    const std::lock_guard lock(sync_domain().mutex);
    closing_ = true;
  }
  sync_domain().changed.notify_all();
  thread_.join();
}

uint64_t Queue::submit(std::unique_ptr<Submission> submission) {
  const std::lock_guard lock(sync_domain().mutex);
  // The job is made now, so that it sees the memory that is mapped now.
  auto job =
      std::make_unique<Job>(environment_.address_space, environment_.options,
                            fmt::format("submission {} on {}", submitted_ + 1, name_), &closing_);
  job->set_code_names(environment_.code_names);
  job->set_resident(std::move(submission->resident));
  pending_.push_back({std::move(submission), std::move(job)});
  sync_domain().changed.notify_all();
  return ++submitted_;
}

// Empty when the queue is closed and has nothing left.
Queue::Entry Queue::take_next() {
  std::unique_lock lock(sync_domain().mutex);
  sync_domain().changed.wait(lock, [&] {
    return closing_ ||
           (!pending_.empty() && pending_.front().submission->dependencies.is_signalled());
  });
  if (pending_.empty()) return {};
  Entry entry = std::move(pending_.front());
  pending_.pop_front();
  return entry;
}

void Queue::run(const Entry& entry, uint64_t sequence) {
  try {
    entry.submission->run(*entry.job, sequence);
    last_good_ = sequence;
  } catch (const Cancelled&) {
    return;
  } catch (const Fault& fault) {
    std::fprintf(stderr, "scoria-sim: %s\n%s", fault.what(), fault.wave());
    lost_ = true;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "scoria-sim: the simulator failed: %s\n  in %s\n", error.what(),
                 entry.job->name().c_str());
    lost_ = true;
  }
  ++environment_.statistics.submissions;
  environment_.statistics.steps += entry.job->steps();
  if (!environment_.options.counts) return;
  std::fprintf(stderr, "scoria-sim: %s ran %" PRIu64 " shader instructions\n",
               entry.job->name().c_str(), entry.job->shader_instructions);
}

void Queue::work() {
  pthread_setname_np(pthread_self(), "scoria-sim");
  const DefaultFloatEnvironment float_environment;
  for (Entry entry = take_next(); entry.job; entry = take_next()) {
    if (!lost_ && !closing_) run(entry, *progress_ + 1);
    entry = {};
    {
      const std::lock_guard lock(sync_domain().mutex);
      ++*progress_;
      announce_ready_objects();
    }
    sync_domain().changed.notify_all();
  }
}

}  // namespace scoria::sim
