// Random, structured shaders whose results are defined.
#pragma once

#include "generated/draft.h"
#include "generated/grammar.h"

namespace scoria::test {

// The seed chooses among the `allowed` features.
Drafts generate_shaders(uint64_t seed, const Grammar& grammar, TraitSet allowed);

}  // namespace scoria::test
