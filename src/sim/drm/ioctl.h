// What the handlers of ioctls have in common. They return if they succeed, and throw a Refusal.
#pragma once

#include <fmt/core.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "sim/core/failures.h"

namespace scoria::sim {

struct Refusal {
  int error;
  std::string cause;  // Printed, as a kernel would log it. Empty if drivers expect the refusal.
};

template <typename... Args>
[[noreturn]] void refuse(int error, fmt::format_string<Args...> format, Args&&... arguments) {
  throw Refusal{error, fmt::vformat(format, fmt::make_format_args(arguments...))};
}

[[noreturn]] inline void refuse_quietly(int error) { throw Refusal{error, {}}; }

inline void refuse_unknown_flags(uint64_t flags, uint64_t known) {
  if (flags & ~known) refuse(EINVAL, "unknown flags {:#x}", flags & ~known);
}

// For what follows once a submission is queued. The kernel cannot fail there, and ENOMEM would
// invite the driver to submit the same work again.
template <typename Body>
void after_queueing(const Body& body) {
  try {
    body();
  } catch (const std::bad_alloc&) {
    refuse_quietly(ECANCELED);
  }
}

// An array that an ioctl's struct points to.
template <typename T>
std::span<T> user_array(uint64_t pointer, size_t count) {
  if (pointer == 0 && count != 0) refuse(EFAULT, "a null pointer");
  return {reinterpret_cast<T*>(pointer), count};
}

// One ioctl as it was called.
class Request {
 public:
  Request(unsigned long code, void* argument, Failures& failures)
      : code_(code), argument_(argument), failures_(failures) {}

  unsigned number() const { return _IOC_NR(code_); }
  // That of the handler which took it.
  const char* name() const { return name_; }

  // Hands a copy of the argument to `handler`. As in the kernel, the caller's struct may be
  // shorter or longer than ours, and it is written back only if the request's code says so.
  template <typename Argument, typename Handler>
  void serve(const char* name, Handler handler) {
    name_ = name;
    if (const int error = failures_.error_for(name)) refuse_quietly(error);
    const size_t size = std::min<size_t>(_IOC_SIZE(code_), sizeof(Argument));
    if (!argument_) refuse(EFAULT, "a null pointer");
    Argument copy;
    std::memset(&copy, 0, sizeof copy);
    if (_IOC_DIR(code_) & _IOC_WRITE) std::memcpy(&copy, argument_, size);
    handler(copy);
    if (_IOC_DIR(code_) & _IOC_READ) std::memcpy(argument_, &copy, size);
  }

  template <typename Object, typename Argument>
  void serve(const char* name, Object& object, void (Object::*handler)(Argument&)) {
    serve<Argument>(name, [&](Argument& argument) { (object.*handler)(argument); });
  }

 private:
  unsigned long code_;
  void* argument_;
  Failures& failures_;
  const char* name_ = "ioctl";
};

// The objects of one kind that a file names by number. Thread-safe.
template <typename T>
class Handles {
 public:
  // `error` is what the kernel answers to an unknown handle.
  Handles(const char* kind, int error) : kind_(kind), error_(error) {}

  uint32_t add(std::shared_ptr<T> object) {
    const std::lock_guard lock(mutex_);
    // Numbers are used again, as libdrm indexes an array by them.
    if (free_.empty()) {
      // As in the kernel, closing a handle needs no memory.
      if (free_.capacity() <= objects_.size()) free_.reserve(2 * objects_.size() + 1);
      objects_.push_back(std::move(object));
      return static_cast<uint32_t>(objects_.size());
    }
    const uint32_t handle = free_.back();
    free_.pop_back();
    objects_[handle - 1] = std::move(object);
    return handle;
  }

  size_t count() {
    const std::lock_guard lock(mutex_);
    return objects_.size() - free_.size();
  }

  std::shared_ptr<T> get(uint32_t handle) { return get(handle, error_); }
  // For the ioctls that give another error than most.
  std::shared_ptr<T> get(uint32_t handle, int error) {
    const std::lock_guard lock(mutex_);
    return slot(handle, error);
  }

  void replace(uint32_t handle, std::shared_ptr<T> object) {
    const std::lock_guard lock(mutex_);
    slot(handle, error_).swap(object);
  }

  std::shared_ptr<T> remove(uint32_t handle, int error = EINVAL) {
    const std::lock_guard lock(mutex_);
    std::shared_ptr<T>& object = slot(handle, error);
    free_.push_back(handle);
    return std::move(object);
  }

 private:
  std::shared_ptr<T>& slot(uint32_t handle, int error) {
    if (handle - 1 >= objects_.size() || !objects_[handle - 1]) {
      refuse(error, "there is no {} {}", kind_, handle);
    }
    return objects_[handle - 1];
  }

  const char* kind_;
  int error_;
  std::mutex mutex_;
  std::vector<std::shared_ptr<T>> objects_;
  std::vector<uint32_t> free_;
};

}  // namespace scoria::sim
