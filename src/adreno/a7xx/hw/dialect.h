#pragma once

#include "adreno/hw/isa/dialect.h"

namespace scoria::adreno::isa::a7xx {

constexpr Dialect kDialect = {
    .indexes_bytes = true, .a1_holds_sampler = true, .has_wide_atomics = true};

}  // namespace scoria::adreno::isa::a7xx
