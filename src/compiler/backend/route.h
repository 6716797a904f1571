#pragma once

#include <span>
#include <string_view>

namespace scoria {
class StateReader;
}

namespace scoria::backend {

constexpr std::string_view kSelectStep = "select";

// Which passes a program goes through.
struct Route {
  std::string_view step = kSelectStep;     // That made it. All that follow are run.
  std::span<const std::string_view> only;  // If there are any, these are run instead.
  // These two are set if it comes from a text.
  StateReader* state = nullptr;
  std::string_view file;
};

}  // namespace scoria::backend
