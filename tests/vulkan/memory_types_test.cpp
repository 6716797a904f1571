// Memory accesses that need optional features: narrow and wide types, and device addresses.
#include <algorithm>
#include <cstring>

#include "util/bits.h"
#include "util/half.h"
#include "vulkan/fixture.h"

namespace scoria::test {
namespace {

constexpr uint32_t kInvocations = 72;

template <typename T>
T read(const Words& words, size_t offset) {
  T value;
  std::memcpy(&value, reinterpret_cast<const char*>(words.data()) + offset, sizeof value);
  return value;
}

template <typename T>
void write(Words& words, size_t offset, T value) {
  std::memcpy(reinterpret_cast<char*>(words.data()) + offset, &value, sizeof value);
}

void add(Words& words, std::initializer_list<int> values) {
  words.insert(words.end(), values.begin(), values.end());
}

TEST_CASE_METHOD(Fixture, "narrow stores leave the bytes around them alone", "[shader]") {
  // The layout of the shader's Record.
  constexpr size_t kBytes = 1, kSmall = 4, kShorts = 6, kHalf = 12, kSize = 14;
  using Triple = std::array<uint8_t, 3>;
  SCORIA_BOTH_FORMS(code, "narrow_storage");
  if (!can_run(device, code, device.features().vulkan12.scalarBlockLayout)) return;
  const Words records = random_words(kInvocations * kSize / 4);
  Words copy(records.size(), kUntouched);
  Words triples(kInvocations, kUntouched);
  const Buffer source(device, records);
  const Buffer copy_buffer(device, copy);
  const Buffer triples_buffer(device, triples);
  const Buffer widened_buffer(device, Words(size_t{4} * kInvocations, kUntouched));
  Program(device,
          {.code = code,
           .bindings = storage_bindings({source, copy_buffer, triples_buffer, widened_buffer})})
      .run(1);

  Words widened;
  for (size_t self = 0; self < kInvocations; self++) {
    const size_t at = self * kSize;
    const auto bytes = read<Triple>(records, at + kBytes);
    write(copy, at + kBytes, bytes);
    write(copy, at + kSmall, read<int8_t>(records, at + kSmall));
    write(copy, at + kShorts, read<std::array<int16_t, 3>>(records, at + kShorts));
    write<uint16_t>(copy, at + kHalf, float_to_half(static_cast<double>(self)));
    if (self % 3 != 1) write(triples, 3 * self, bytes);
    add(widened, {read<int8_t>(records, at + kSmall), bytes[self % 3],
                  read<int16_t>(records, at + kShorts + 2),
                  read<int16_t>(records, 3 * kSize + kShorts + 4)});
  }
  check_words(copy_buffer.read(), copy);
  check_words(triples_buffer.read(), triples);
  check_words(widened_buffer.read(), widened);
}

TEST_CASE_METHOD(Fixture, "a range may end at any byte of a word", "[.][driver]") {
  if (!can_run(device, shader("narrow_length"))) return;
  for (uint32_t range = 5; range <= 8; range++) {
    Words words = {0x04030201, 0x08070605, kUntouched};
    const Buffer bytes(device, words);
    const Buffer results(device, Words(2, kUntouched));
    std::vector<Binding> bindings = storage_bindings({bytes, results});
    bindings[0].buffers[0].range = range;
    Program(device, {.code = shader("narrow_length"), .bindings = bindings}).run(1);
    write<uint8_t>(words, range - 1, 0xee);
    check_words(results.read(), {range, range});
    check_words(bytes.read(), words);
  }
}

TEST_CASE_METHOD(Fixture, "uniforms and push constants may be narrow", "[shader]") {
  constexpr size_t kCount = 8;
  SCORIA_BOTH_FORMS(code, "narrow_uniforms");
  if (!can_run(device, code, device.features().vulkan12.scalarBlockLayout)) return;
  const Words pushed = {0x03028100, 0xf7060504, 0x91110000, 0xb3332222, 0x55554444, 0x77776666};
  const Words block = random_words(pushed.size());
  const Buffer uniforms(device, block);
  const Buffer results(device, Words(8 * kCount, kUntouched));
  std::vector<Binding> bindings = storage_bindings({uniforms, results});
  bindings[0].type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  Program(device, {.code = code, .bindings = bindings, .push_constants = pushed}).run(1);

  Words expected;
  for (size_t i = 0; i < kCount; i++) {
    add(expected, {-9, 0xb333, read<uint8_t>(block, 5), read<int16_t>(block, kCount + 2)});
    add(expected, {-127, 0x9111, read<uint8_t>(block, i), read<int16_t>(block, kCount + 2 * i)});
  }
  check_words(results.read(), expected);
}

TEST_CASE_METHOD(Fixture, "atomics work on 64 bits", "[shader]") {
  SCORIA_BOTH_FORMS(code, "wide_atomics");
  if (!can_run(device, code)) return;
  const Words words = random_words(size_t{2} * kInvocations);
  Words expected(10);
  const Buffer values(device, words);
  const Buffer results(device, expected);
  Program(device, {.code = code, .bindings = storage_bindings({values, results})}).run(1);

  uint64_t sum = 0;
  uint64_t largest = 0;
  int64_t least = 0;
  for (size_t at = 0; at < 4 * words.size(); at += 8) {
    sum += read<uint64_t>(words, at);
    largest = std::max(largest, read<uint64_t>(words, at));
    least = std::min(least, read<int64_t>(words, at));
  }
  const uint64_t swapped = read<uint64_t>(words, 5 * sizeof(uint64_t)) | 1;
  write(expected, 0, std::array{sum, largest, swapped, sum, static_cast<uint64_t>(least)});
  check_words(results.read(), expected);
}

TEST_CASE_METHOD(Fixture, "a shader follows device addresses", "[shader]") {
  constexpr size_t kNodes = 8, kNodeWords = 4, kValue = 2, kVisits = 3, kStride = 3;
  SCORIA_BOTH_FORMS(code, "addresses");
  if (!can_run(device, code)) return;
  Words list = random_words(kNodes * kNodeWords);
  const Buffer nodes(device, list);
  const Buffer results(device, Words(kInvocations, kUntouched));
  for (size_t node = 0; node < kNodes; node++)
    write(list, 4 * kNodeWords * node,
          nodes.address() + 4 * kNodeWords * ((node + kStride) % kNodes));
  std::copy(list.begin(), list.end(), nodes.words().begin());
  Words pointers(4);
  write(pointers, 0, std::array{nodes.address(), results.address()});
  Program(device, {.code = code, .push_constants = pointers}).run(1);

  Words expected;
  for (size_t self = 0; self < kInvocations; self++) {
    const size_t at = self * kStride % kNodes * kNodeWords;
    list[at + kVisits]++;
    expected.push_back(list[at + kValue] + list[kValue]);
  }
  check_words(results.read(), expected);
  check_words(nodes.read(), list);
}

}  // namespace
}  // namespace scoria::test
