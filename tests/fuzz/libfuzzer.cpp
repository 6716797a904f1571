// The target that SCORIA_FUZZ_TARGET names, for libFuzzer. ci/fuzz builds and runs it.
#include "fuzz/target.h"
#include "util/environment.h"

namespace {

const scoria::fuzz::Target& target() {
  static const auto& found = scoria::fuzz::find_target(scoria::read_variable("SCORIA_FUZZ_TARGET"));
  return found;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

size_t LLVMFuzzerMutate(char* data, size_t size, size_t room);

int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  target().run({data, size});
  return 0;
}

// libFuzzer's own mutations know the values that the code compares with.
size_t LLVMFuzzerCustomMutator(char* data, size_t size, size_t room, unsigned seed) {
  scoria::Random random(seed);
  if (random.below(5) == 0) return LLVMFuzzerMutate(data, size, room);
  // libFuzzer changes one input several times running, so the one before would mostly be this one.
  static std::string other;
  std::string input(data, size);
  if (other.empty() || random.below(16) == 0) other = input;
  target().mutate(input, other, random);
  return input.copy(data, room);
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)
