#include "vulkan/kernels/reference.h"

#include <bit>
#include <glm/glm.hpp>
#include <utility>

#include "util/bits.h"

namespace scoria::test {
namespace {

std::vector<Expectation> emitted;

namespace glsl {

using namespace glm;
using uint = uint32_t;

void emit(uint value, int line = __builtin_LINE()) { emitted.push_back({value, false, 0, line}); }
void emit(int value, int line = __builtin_LINE()) { emit(static_cast<uint>(value), line); }
void emit(bool value, int line = __builtin_LINE()) { emit(static_cast<uint>(value), line); }
void emit(float value, float error = 0, int line = __builtin_LINE()) {
  emitted.push_back({std::bit_cast<uint>(value), true, error, line});
}
template <int Size>
void emit(const vec<Size, float>& value, float error, int line = __builtin_LINE()) {
  for (int i = 0; i < Size; i++) emit(value[i], error, line);
}

// NOLINTBEGIN(readability-identifier-naming): GLSL's functions, where GLM departs from them.
using std::abs, std::fma;

float roundEven(float value) { return std::nearbyint(value); }

uint usubBorrow(uint a, uint b, uint& borrow) {
  borrow = a < b;
  return a - b;
}

uint bitfieldExtract(uint value, int offset, int count) {
  return low_word(uint64_t{value} >> offset & low_mask(count));
}

int bitfieldExtract(int value, int offset, int count) {
  return count == 0 ? 0 : static_cast<int>(sign_extend(value >> offset, count));
}

uint bitfieldInsert(uint base, uint insert, int offset, int count) {
  const uint64_t mask = low_mask(count) << offset;
  return low_word((base & ~mask) | (uint64_t{insert} << offset & mask));
}

int findMSB(uint value) { return 31 - std::countl_zero(value); }
int findMSB(int value) { return findMSB(static_cast<uint>(value < 0 ? ~value : value)); }

template <int Size>
vec<Size, float> refract(const vec<Size, float>& incident, const vec<Size, float>& normal,
                         float eta) {
  const float cosine = dot(normal, incident);
  const float k = 1 - eta * eta * (1 - cosine * cosine);
  return k < 0 ? vec<Size, float>(0) : eta * incident - (eta * cosine + std::sqrt(k)) * normal;
}
// NOLINTEND(readability-identifier-naming)

#define INOUT(type) type&  // NOLINT(bugprone-macro-parentheses)
#define precise            // NOLINT(readability-identifier-naming)
#include "vulkan/kernels/common.glsl"
// Written by Meson from its list: includes each kernel and defines kKernels.
#include "kernel_table.inc"

}  // namespace glsl
}  // namespace

std::span<const Kernel> all_kernels() { return glsl::kKernels; }

std::vector<Expectation> run_on_cpu(const Kernel& kernel, uint32_t a, uint32_t b, uint32_t c) {
  kernel.function(a, b, c);
  return std::exchange(emitted, {});
}

}  // namespace scoria::test
