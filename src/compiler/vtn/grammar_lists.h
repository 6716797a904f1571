// The grammar's tables as a whole, for finding an entry by its name.
#pragma once

#include "compiler/vtn/grammar.h"

namespace scoria::vtn {

std::span<const Entry> all_instructions();
std::span<const Entry> all_glsl_instructions();
std::span<const Entry> all_enumerants(Enum enumeration);

}  // namespace scoria::vtn
