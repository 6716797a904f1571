// How a shader gets at its data: entry points, constants, descriptors and layouts.
#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "vulkan/fixture.h"

namespace scoria::test {
namespace {

// No device may ask for a larger alignment of buffer offsets.
constexpr uint32_t kAlignment = 256;
constexpr uint32_t kAlignmentWords = kAlignment / sizeof(uint32_t);

uint32_t bits(float value) { return std::bit_cast<uint32_t>(value); }

Words counting(size_t count, uint32_t first = 0) {
  Words words(count);
  std::iota(words.begin(), words.end(), first);
  return words;
}

TEST_CASE_METHOD(Fixture, "a second entry point runs instructions that GLSL lacks", "[shader]") {
  SCORIA_BOTH_FORMS(code, "assembled");
  const float operands[8][2] = {{1, 2},  {2, 1},        {-7.5F, -7.5F}, {4.25F, NAN},
                                {-1, 8}, {0.5F, 0.25F}, {1000.125F, 0}, {-4.5F, NAN}};
  Words input;
  Words expected;
  for (uint32_t self = 0; self < 8; self++) {
    const float x = operands[self][0];
    const float y = operands[self][1];
    const bool odd = self % 2 == 1;
    const float as_half = x > 1000 ? 1000 : x;
    input.insert(input.end(), {bits(x), bits(y)});
    expected.insert(expected.end(),
                    {!(x >= y), !std::islessgreater(x, y), std::islessgreater(x, y),
                     bits(std::fmin(x, y)), bits(std::fmax(x, y)), bits(std::clamp(x, 0.75F, 3.0F)),
                     bits(as_half), bits(std::fmod(x, 3.0F)), bits(std::trunc(x)), self % 3,
                     bits(odd ? 0.75F : 0), 5, 3, odd ? 5U : 1U, odd ? 1U : 5U, self});
  }
  const Buffer pairs(device, input);
  const Buffer results(device, Words(expected.size(), kUntouched));
  Program(device,
          {.code = code, .bindings = storage_bindings({pairs, results}), .entry_point = "second"})
      .run(1);
  check_words(results.read(), expected);
}

struct Specialization {
  uint32_t count = 2;
  int32_t signed_value = -3;
  float float_value = 1.5;
  bool flag = false;
};

void check_constants(const Device& device, const Words& code, const Specialization& values,
                     const std::vector<SpecializationConstant>& constants) {
  constexpr uint32_t kIndex = 11;
  const Words table = random_words(28);
  Words push{kIndex, bits(4), 100, 58};
  push.insert(push.end(), table.begin(), table.end());
  Words expected;
  for (uint32_t self = 0; self < 4; self++) {
    expected.insert(
        expected.end(),
        {table[(kIndex + self) % (values.count + 1)] + self,
         static_cast<uint32_t>(values.signed_value), bits(values.float_value * 4),
         values.flag ? values.count : 9,
         (values.count * 3 + 1) / 2 ^ static_cast<uint32_t>(values.signed_value >> 1), 42,
         table[kIndex], table[kIndex + kIndex], table[27], values.flag && values.signed_value > 0});
  }
  const Buffer results(device, Words(expected.size(), kUntouched));
  Program(device, {.code = code,
                   .bindings = storage_bindings({results}),
                   .constants = constants,
                   .push_constants = push})
      .run(1);
  check_words(results.read(), expected);
}

TEST_CASE_METHOD(Fixture, "specialization and push constants reach the shader", "[shader]") {
  SCORIA_BOTH_FORMS(code, "constants");
  check_constants(device, code, {}, {});
  check_constants(device, code, {.count = 20}, {{0, 20}, {99, 1}});
  check_constants(device, code, {5, 9, -0.25F, true},
                  {{1000, VK_TRUE}, {8, bits(-0.25F)}, {7, 9}, {0, 5}});
}

TEST_CASE_METHOD(Fixture, "descriptor arrays, dynamic offsets and copies select the right range",
                 "[shader]") {
  SCORIA_BOTH_FORMS(code, "descriptors");
  const Buffer source(device, counting(size_t{16} * kAlignmentWords));
  Words expected(size_t{3} * kAlignmentWords, kUntouched);
  const Buffer results(device, expected);
  const auto slot = [&](VkDeviceSize index) { return source.range(index * kAlignment, 16); };
  const Program program(
      device,
      {.code = code,
       .bindings =
           {{0, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, {slot(1), slot(2), slot(3)}},
            {0, 4, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, {slot(4), slot(5), slot(0)}},
            {0, 5, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, {slot(7), slot(8)}},
            {0, 6, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, {slot(6)}},
            {2, 0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, {source.range(kAlignment, 16 + 5 * 8 + 4)}},
            {2, 3, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC, {results.range(0, 32)}}},
       .push_constants = {1}});
  const VkCopyDescriptorSet copy{.sType = VK_STRUCTURE_TYPE_COPY_DESCRIPTOR_SET,
                                 .srcSet = program.set(0),
                                 .srcBinding = 6,
                                 .dstSet = program.set(0),
                                 .dstBinding = 4,
                                 .dstArrayElement = 2,
                                 .descriptorCount = 1};
  vkUpdateDescriptorSets(device, 0, nullptr, 1, &copy);

  const Commands commands(device);
  for (const uint32_t step : {0U, 2U}) {
    program.bind(commands, {step * kAlignment, (step + 3) * kAlignment, step * kAlignment});
    vkCmdDispatch(commands, 1, 1, 1);
    Words words{1, 3, 6, 5, 7 + step, 11 + step};
    for (uint32_t& word : words) word *= kAlignmentWords;
    words.insert(words.end(), {5, kAlignmentWords + 4 + 9});
    std::copy(words.begin(), words.end(), &expected[size_t{step} * kAlignmentWords]);
  }
  commands.run();
  check_words(results.read(), expected);
}

// Where the members of Record in shaders/layouts.comp lie, in words.
struct RecordLayout {
  uint32_t scalar_stride;
  uint32_t matrix, matrix_column, matrix_row;
  uint32_t inner;
  uint32_t square, square_column, square_row;

  uint32_t matrix_at(uint32_t column, uint32_t row) const {
    return matrix + column * matrix_column + row * matrix_row;
  }
  uint32_t square_at(uint32_t column, uint32_t row) const {
    return square + column * square_column + row * square_row;
  }
  Words all_members() const {
    Words words{0, 4, 5, 6, 7, inner, inner + 2, inner + 3, inner + 4, inner + 6, inner + 7};
    for (uint32_t i = 0; i < 3; i++) {
      words.insert(words.end(), {8 + i * scalar_stride, matrix_at(0, i), matrix_at(1, i)});
    }
    for (uint32_t i = 0; i < 4; i++) words.push_back(square_at(i / 2, i % 2));
    return words;
  }
};

constexpr RecordLayout kColumns140{4, 20, 4, 1, 28, 36, 4, 1};
constexpr RecordLayout kRows140{4, 20, 1, 4, 32, 40, 1, 4};
constexpr RecordLayout kColumns430{1, 12, 4, 1, 20, 28, 2, 1};
constexpr RecordLayout kRows430{1, 12, 1, 2, 18, 26, 1, 2};

TEST_CASE_METHOD(Fixture, "std140, std430 and row-major layouts place each member", "[shader]") {
  SCORIA_BOTH_FORMS(code, "layouts");
  // Each word holds its own index, as a float.
  const auto as_floats = [](Words words) {
    for (uint32_t& word : words) word = bits(static_cast<float>(word));
    return words;
  };
  const Buffer source(device, as_floats(counting(64)));
  const Buffer copy(device, Words(64, kUntouched));
  const Buffer results(device, Words(80, kUntouched));
  std::vector<Binding> bindings = storage_bindings({source, source, source, source, copy, results});
  bindings[0].type = bindings[1].type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  Program(device, {.code = code, .bindings = bindings}).run(1);

  Words picked;
  for (uint32_t i = 0; i < 2; i++) {
    for (const RecordLayout& at : {kColumns140, kRows140, kColumns430, kRows430}) {
      picked.insert(picked.end(),
                    {6, 7, 8 + (i + 1) * at.scalar_stride, at.matrix_at(1, 2), at.matrix_at(i, 1),
                     at.matrix_at(0, i + 1), at.matrix_at(0, 2) + 100 * at.matrix_at(1, 2),
                     at.inner + i * 4 + 3, at.square_at(i, 1 - i), 4 + i});
    }
  }
  check_words(results.read(), as_floats(picked));

  Words copied(64, kUntouched);
  const Words from = as_floats(kColumns140.all_members());
  const Words to = kRows430.all_members();
  for (size_t i = 0; i < to.size(); i++) copied[to[i]] = from[i];
  check_words(copy.read(), copied);
}

TEST_CASE("robustBufferAccess keeps a shader inside its buffers", "[shader]") {
  const Fixture fixture({.robust_buffer_access = true});
  const Device& device = fixture.device;
  SCORIA_BOTH_FORMS(code, "robustness");
  constexpr uint32_t kFirst = 1000;
  const Words indices{0, 15, 64, 65, 1023, 0x100100, 0x3ffffff0, 0xffffffff};
  const Buffer source(device, counting(kAlignmentWords, kFirst));
  const Buffer target(device, Words(kAlignmentWords, 0));
  const Buffer neighbour(device, Words(4096, kUntouched));
  const Buffer results(device, Words(indices.size() * indices.size() * 4, kUntouched));
  const Buffer index_buffer(device, indices);
  std::vector<Binding> bindings = storage_bindings({source, source, target, results, index_buffer});
  bindings[1].type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  Program(device, {.code = code, .bindings = bindings}).run(8);

  for (size_t i = 0; i < results.words().size(); i++) {
    const uint32_t index = indices[i % 2 == 0 ? i / 4 % 8 : i / 32];
    const uint64_t word = i % 4 < 2 ? uint64_t{index} : uint64_t{index & 1023} * 4;
    const uint32_t value = results.words()[i];
    CAPTURE(i, index, value);
    if (word < kAlignmentWords) {
      REQUIRE(value == kFirst + word);
    } else {
      REQUIRE((value == 0 || value - kFirst < kAlignmentWords));
    }
  }
  CHECK(target.words()[0] == 1);
  CHECK(target.words()[15] == 1);
  check_words(source.read(), counting(kAlignmentWords, kFirst));
  check_words(neighbour.read(), Words(4096, kUntouched));
}

}  // namespace
}  // namespace scoria::test
