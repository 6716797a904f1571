// Random structured control flow, as SPIR-V and as the result that it must give.
#pragma once

#include "compiler/vtn/spirv.h"

namespace scoria::test {

struct RandomProgram {
  std::string text;
  Words input;
  Words expected;
};

// With `elects`, the result also depends on which lanes run together. With `kills` it is a fragment
// shader, in which some returns are OpKill.
RandomProgram make_random_program(uint64_t seed, bool elects, bool kills = false);

// SCORIA_TEST_SEEDS in the environment makes a longer run.
uint64_t seed_count(uint64_t usual);

}  // namespace scoria::test
