#include "vulkan/kernels/reference.h"

#include <bit>
#include <glm/glm.hpp>
#include <utility>

#include "util/bits.h"
#include "vulkan/kernels/subgroup_reference.h"

namespace scoria::test {
namespace glsl {
namespace {

std::vector<Expectation> emitted;

using namespace glm;
using uint = uint32_t;

void emit(uint value, int line = __builtin_LINE()) {
  emitted.push_back({value, false, 0, line, line == subgroup.undefined_line});
}
void emit(int value, int line = __builtin_LINE()) { emit(static_cast<uint>(value), line); }
void emit(bool value, int line = __builtin_LINE()) { emit(static_cast<uint>(value), line); }
void emit(float value, float error = 0, int line = __builtin_LINE()) {
  emitted.push_back(
      {std::bit_cast<uint>(value), true, error, line, line == subgroup.undefined_line});
}
void emit(uint64_t value, int line = __builtin_LINE()) {
  emit(low_word(value), line);
  emit(high_word(value), line);
}
void emit(int64_t value, int line = __builtin_LINE()) { emit(static_cast<uint64_t>(value), line); }
void emit(const uvec4& value, int line = __builtin_LINE()) {
  for (int i = 0; i < 4; i++) emit(value[i], line);
}
template <int Size>
void emit(const vec<Size, float>& value, float error, int line = __builtin_LINE()) {
  for (int i = 0; i < Size; i++) emit(value[i], error, line);
}

// NOLINTBEGIN(readability-identifier-naming): GLSL's functions, where GLM departs from them.
using std::abs, std::fma;

// A kernel allows for the rounding of 16-bit floats itself.
using float16_t = float;
using f16vec2 = vec2;
using f16vec3 = vec3;
uint packFloat2x16(vec2 value) { return packHalf2x16(value); }
vec2 unpackFloat2x16(uint bits) { return unpackHalf2x16(bits); }

float roundEven(float value) { return std::nearbyint(value); }
double roundEven(double value) { return std::nearbyint(value); }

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

}  // namespace
}  // namespace glsl

std::span<const Kernel> all_kernels() { return glsl::kKernels; }

std::vector<std::vector<Expectation>> run_on_cpu(const Kernel& kernel,
                                                 std::span<const uint32_t> operands,
                                                 uint32_t subgroup_size) {
  using glsl::subgroup;
  std::vector<std::vector<Expectation>> lanes(operands.size() / 3);
  subgroup = {.size = subgroup_size};
  const auto run_lanes = [&] {
    for (size_t lane = 0; lane < lanes.size(); lane++) {
      subgroup.lane = lane;
      subgroup.undefined_line = 0;
      subgroup.visits.clear();
      kernel.function(operands[3 * lane], operands[3 * lane + 1], operands[3 * lane + 2]);
      lanes[lane] = std::exchange(glsl::emitted, {});
    }
  };
  run_lanes();
  if (!subgroup.operands.empty()) run_lanes();
  return lanes;
}

}  // namespace scoria::test
