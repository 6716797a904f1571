// The minimum and maximum of floats: a NaN loses against a number, and -0 is less than +0.
#pragma once

#include <cmath>

namespace scoria::sim::amd {

template <typename T>
T minimum(T a, T b) {
  return std::isnan(b) || a < b || (a == b && std::signbit(a)) ? a : b;
}

template <typename T>
T maximum(T a, T b) {
  return std::isnan(b) || a > b || (a == b && !std::signbit(a)) ? a : b;
}

}  // namespace scoria::sim::amd
