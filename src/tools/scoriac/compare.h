// What a change did to the statistics of a set of shaders.
#pragma once

#include "statistics.h"

namespace scoria::scoriac {

std::string compare(std::span<const Row> before, std::span<const Row> after);

}  // namespace scoria::scoriac
