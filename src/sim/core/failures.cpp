#include "sim/core/failures.h"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <utility>

#include "util/text.h"

namespace scoria::sim {
namespace {

constexpr std::string_view kEveryCall = "all";

constexpr std::string_view kCalls[] = {
    kEveryCall,
    "mmap",
    "VERSION",
    "GET_CAP",
    "GEM_CLOSE",
    "SYNCOBJ_CREATE",
    "SYNCOBJ_DESTROY",
    "SYNCOBJ_HANDLE_TO_FD",
    "SYNCOBJ_FD_TO_HANDLE",
    "SYNCOBJ_WAIT",
    "SYNCOBJ_TIMELINE_WAIT",
    "SYNCOBJ_RESET",
    "SYNCOBJ_SIGNAL",
    "SYNCOBJ_TIMELINE_SIGNAL",
    "SYNCOBJ_QUERY",
    "SYNCOBJ_TRANSFER",
    "AMDGPU_INFO",
    "AMDGPU_GEM_CREATE",
    "AMDGPU_GEM_USERPTR",
    "AMDGPU_GEM_MMAP",
    "AMDGPU_GEM_METADATA",
    "AMDGPU_GEM_WAIT_IDLE",
    "AMDGPU_GEM_VA",
    "AMDGPU_BO_LIST",
    "AMDGPU_CTX",
    "AMDGPU_CS",
    "AMDGPU_WAIT_CS",
    "MSM_GET_PARAM",
    "MSM_GEM_NEW",
    "MSM_GEM_INFO",
    "MSM_GEM_SUBMIT",
    "MSM_WAIT_FENCE",
    "MSM_SUBMITQUEUE_NEW",
    "MSM_SUBMITQUEUE_CLOSE",
};

// Those that DRM, amdgpu and msm return.
constexpr std::pair<std::string_view, int> kErrors[] = {
#define SCORIA_ERROR(name) \
  { #name, name }
    SCORIA_ERROR(EACCES),    SCORIA_ERROR(EAGAIN), SCORIA_ERROR(EALREADY),   SCORIA_ERROR(EBUSY),
    SCORIA_ERROR(ECANCELED), SCORIA_ERROR(EFAULT), SCORIA_ERROR(EHWPOISON),  SCORIA_ERROR(EINTR),
    SCORIA_ERROR(EINVAL),    SCORIA_ERROR(ENODEV), SCORIA_ERROR(ENOENT),     SCORIA_ERROR(ENOMEM),
    SCORIA_ERROR(ENOSPC),    SCORIA_ERROR(ENXIO),  SCORIA_ERROR(EOPNOTSUPP), SCORIA_ERROR(EPERM),
    SCORIA_ERROR(EPIPE),     SCORIA_ERROR(ETIME),  SCORIA_ERROR(ETIMEDOUT),
#undef SCORIA_ERROR
};

// Takes the text up to the next colon, and the colon.
std::string_view take_field(std::string_view& text) {
  const size_t colon = text.find(':');
  const std::string_view field = text.substr(0, colon);
  text.remove_prefix(colon == std::string_view::npos ? text.size() : colon + 1);
  return trim(field);
}

std::string parse_call(std::string_view text, Failure& failure) {
  std::string names;
  for (const std::string_view name : kCalls) {
    if (equals_ignoring_case(name, text)) failure.call = name;
    append(names, "{}{}", names.empty() ? "the calls are " : ", ", name);
  }
  return failure.call.empty() ? names : "";
}

std::string parse_error(std::string_view text, Failure& failure) {
  std::string names;
  for (const auto& [name, error] : kErrors) {
    if (equals_ignoring_case(name, text)) failure.error = error;
    append(names, "{}{}", names.empty() ? "the errors are " : ", ", name);
  }
  return failure.error == 0 ? names : "";
}

std::string parse_range(std::string_view text, Failure& failure) {
  if (text.empty()) return {};
  const size_t dash = text.find('-');
  const std::optional<uint64_t> first = parse_unsigned(trim(text.substr(0, dash)));
  std::optional<uint64_t> last = first;
  if (dash != std::string_view::npos) {
    const std::string_view rest = trim(text.substr(dash + 1));
    last = rest.empty() ? UINT64_MAX : parse_unsigned(rest);
  }
  if (!first || !last || *first == 0 || *last < *first) {
    return "calls count from 1, as in 3, 3-5 or 3-";
  }
  failure.first = *first;
  failure.last = *last;
  return {};
}

}  // namespace

std::string parse_failure(std::string_view text, Failure& failure) {
  failure = {};
  if (text.find(':') == std::string_view::npos) return fmt::format("it takes {}", kFailSyntax);
  std::string cause = parse_call(take_field(text), failure);
  if (cause.empty()) cause = parse_error(take_field(text), failure);
  return cause.empty() ? parse_range(trim(text), failure) : cause;
}

Failures::Failures(std::string_view setting) {
  for (const ListItem& item : split_list(setting)) {
    Failure failure;
    if (equals_ignoring_case(item.name, kFailOption) &&
        parse_failure(item.value.value_or(""), failure).empty()) {
      failures_.push_back({failure});
    }
  }
}

int Failures::error_for(std::string_view call) {
  if (failures_.empty()) return 0;
  const std::lock_guard lock(mutex_);
  int error = 0;
  for (auto& [failure, calls] : failures_) {
    if (failure.call != call && failure.call != kEveryCall) continue;
    if (++calls < failure.first || calls > failure.last) continue;
    error = failure.error;
    if (calls != failure.first) continue;
    std::fprintf(stderr, "scoria-sim: %.*s fails as SCORIA_SIM asks: %s\n",
                 static_cast<int>(call.size()), call.data(), std::strerror(error));
  }
  return error;
}

}  // namespace scoria::sim
