// Built-ins, and the ways in which invocations work together.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>
#include <numeric>
#include <string_view>

#include "vulkan/fixture.h"

namespace scoria::test {
namespace {

using Triple = std::array<uint32_t, 3>;

uint32_t volume(const Triple& size) { return size[0] * size[1] * size[2]; }

// A grid of workgroups, of which `count` from `base` on are dispatched.
struct Grid {
  Triple workgroup;
  Triple base;
  Triple count;

  Triple extent() const { return {base[0] + count[0], base[1] + count[1], base[2] + count[2]}; }
};

Words expected_built_ins(const Grid& grid) {
  const Triple& size = grid.workgroup;
  const uint32_t width = grid.extent()[0] * size[0];
  const uint32_t height = grid.extent()[1] * size[1];
  Words words;
  for (uint32_t i = 0; i < volume(grid.extent()) * volume(size); i++) {
    const Triple id{i % width, i / width % height, i / width / height};
    const Triple local{id[0] % size[0], id[1] % size[1], id[2] % size[2]};
    const Triple group{id[0] / size[0], id[1] / size[1], id[2] / size[2]};
    if (group[0] < grid.base[0] || group[1] < grid.base[1] || group[2] < grid.base[2]) {
      words.insert(words.end(), 12, kUntouched);
      continue;
    }
    const uint32_t index = (local[2] * size[1] + local[1]) * size[0] + local[0];
    words.insert(words.end(), {local[0], local[1], local[2], index, group[0], group[1], group[2], 0,
                               0, grid.count[2], grid.count[1], grid.count[0]});
  }
  return words;
}

template <typename Dispatch>
void check_built_ins(const Device& device, const Words& code, const Grid& grid, Dispatch dispatch) {
  CAPTURE(grid.workgroup, grid.base, grid.count);
  const Words expected = expected_built_ins(grid);
  const Buffer results(device, Words(expected.size(), kUntouched));
  const Triple extent = grid.extent();
  const Program program(
      device,
      {.code = code,
       .bindings = storage_bindings({results}),
       .constants = {{0, grid.workgroup[0]}, {1, grid.workgroup[1]}, {2, grid.workgroup[2]}},
       .push_constants = {extent.begin(), extent.end()},
       .flags = volume(extent) == volume(grid.count)
                    ? 0U
                    : uint32_t{VK_PIPELINE_CREATE_DISPATCH_BASE_BIT}});
  const Commands commands(device);
  program.bind(commands);
  dispatch(commands);
  commands.run();
  check_words(results.read(), expected);
}

TEST_CASE_METHOD(Fixture, "built-ins number the invocations and workgroups", "[shader]") {
  SCORIA_BOTH_FORMS(code, "built_ins");
  for (const Triple& workgroup : {Triple{1, 1, 1}, {5, 3, 7}, {1, 70, 1}, {1, 1, 9}, {16, 8, 2}}) {
    check_built_ins(device, code, {workgroup, {0, 0, 0}, {3, 2, 2}},
                    [](const Commands& commands) { vkCmdDispatch(commands, 3, 2, 2); });
  }
}

TEST_CASE_METHOD(Fixture, "a dispatch starts at its base", "[commands]") {
  check_built_ins(device, shader("built_ins"), {{4, 2, 1}, {2, 1, 3}, {3, 2, 1}},
                  [](const Commands& commands) { vkCmdDispatchBase(commands, 2, 1, 3, 3, 2, 1); });
}

TEST_CASE_METHOD(Fixture, "an indirect dispatch reads its size when it runs", "[commands]") {
  const Buffer sizes(device, Words(8, 0));
  check_built_ins(device, shader("built_ins"), {{4, 2, 1}, {0, 0, 0}, {3, 4, 2}},
                  [&](const Commands& commands) {
                    const Triple size{3, 4, 2};
                    vkCmdUpdateBuffer(commands, sizes, 20, sizeof(size), size.data());
                    commands.barrier();
                    vkCmdDispatchIndirect(commands, sizes, 20);
                    commands.barrier();
                    vkCmdDispatchIndirect(commands, sizes, 0);  // Of no workgroups.
                  });
}

void exchange_round(std::span<uint32_t> values, uint32_t round) {
  const Words old(values.begin(), values.end());
  for (size_t self = 0; self < old.size(); self++) {
    const uint32_t other = old[(self * 5 + 67 + round) % old.size()];
    uint32_t& value = values[self];
    if (value & 1) value += other + (value >> 1 & 3);
    value += old[old.size() - 1 - self] + 2 + other * ((value & 3) + 2) + old.back() * 5;
  }
}

TEST_CASE_METHOD(Fixture, "barriers order shared memory, up to 1,024 invocations and 32 KiB",
                 "[shader]") {
  SCORIA_BOTH_FORMS(code, "shared_memory");
  constexpr uint32_t kRounds = 3;
  constexpr uint32_t kWorkgroups = 2;
  for (const uint32_t size : {24U, 200U, 1024U}) {
    CAPTURE(size);
    Words expected = random_words(size_t{size} * kWorkgroups);
    const Buffer data(device, expected);
    Program(device, {.code = code,
                     .bindings = storage_bindings({data}),
                     .constants = {{0, size}},
                     .push_constants = {kRounds}})
        .run(kWorkgroups);
    for (size_t first = 0; first < expected.size(); first += size) {
      for (uint32_t i = 0; i < kRounds; i++) exchange_round({&expected[first], size}, i);
    }
    check_words(data.read(), expected);
  }
}

// As in shaders/atomics.comp, with the values that they start from.
struct Cells {
  uint32_t sum = 5, count = 0, lowest = ~0U, highest = 0, all_bits = ~0U, any_bits = 0, parity = 0,
           exchanged = 77, product = 1;
  int32_t signed_lowest = 0, signed_highest = 0;

  void apply(uint32_t value) {
    sum += value;
    count++;
    lowest = std::min(lowest, value);
    highest = std::max(highest, value);
    all_bits &= value | 0x0ff00ff0;
    any_bits |= value & 0x0ff00ff0;
    if (value % 3 == 0) parity ^= value;
    if (value % 8 == 0) product *= value | 1;
    signed_lowest = std::min(signed_lowest, static_cast<int32_t>(value));
    signed_highest = std::max(signed_highest, static_cast<int32_t>(value));
  }

  Words words() const {
    const auto all = std::bit_cast<std::array<uint32_t, sizeof(Cells) / sizeof(uint32_t)>>(*this);
    return {all.begin(), all.end()};
  }
};

Words sorted(Words words) {
  std::sort(words.begin(), words.end());
  return words;
}

// `returned` has four words for each operand, and starts with a ticket and an exchanged value.
void check_atomics(std::span<const uint32_t> operands, const Cells& actual,
                   const uint32_t* returned) {
  Cells expected;
  Words stored{expected.exchanged};
  Words exchanged{actual.exchanged};
  Words tickets;
  for (size_t i = 0; i < operands.size(); i++) {
    expected.apply(operands[i]);
    stored.push_back(operands[i]);
    tickets.push_back(returned[i * 4]);
    exchanged.push_back(returned[i * 4 + 1]);
  }
  expected.exchanged = actual.exchanged;
  check_words(actual.words(), expected.words());
  check_words(sorted(exchanged), sorted(stored));
  Words each_once(operands.size());
  std::iota(each_once.begin(), each_once.end(), 0);
  check_words(sorted(tickets), each_once);
}

TEST_CASE_METHOD(Fixture, "atomics on buffers and on shared memory lose no update", "[shader]") {
  SCORIA_BOTH_FORMS(code, "atomics");
  constexpr size_t kSize = 96;
  constexpr size_t kWorkgroups = 3;
  const Words operands = random_words(kSize * kWorkgroups);
  const Buffer input(device, operands);
  const Buffer totals(device, Words(Cells().words().size() * (kWorkgroups + 1)));
  const Buffer returned(device, Words(operands.size() * 4));
  auto* cells = reinterpret_cast<Cells*>(totals.words().data());
  std::fill_n(cells, kWorkgroups + 1, Cells());
  Program(device, {.code = code, .bindings = storage_bindings({input, totals, returned})})
      .run(kWorkgroups);

  check_atomics(operands, cells[0], returned.words().data());
  for (size_t group = 0; group < kWorkgroups; group++) {
    INFO("shared memory of workgroup " << group);
    check_atomics({&operands[group * kSize], kSize}, cells[group + 1],
                  &returned.words()[group * kSize * 4 + 2]);
  }
}

TEST_CASE_METHOD(Fixture, "loads and stores that may alias keep their order", "[shader]") {
  SCORIA_BOTH_FORMS(code, "memory_order");
  constexpr size_t kSize = 80;
  Words words = random_words(kSize * 8);
  const Buffer data(device, words);
  const Buffer results(device, Words(kSize * 4));
  Program(device, {.code = code, .bindings = storage_bindings({data, results})}).run(1);

  const uint32_t first = words[7];
  for (size_t self = 0; self < kSize; self++) {
    uint32_t* own = &words[self * 8];
    own[4] = own[1];
    own[own[1] & 3] = 100;
    own[4] += own[4 + (own[1] & 1)];
    own[5] = own[1];
    own[6] = own[4];
    own[7] = static_cast<uint32_t>(self + 1);
  }
  Words expected;
  for (size_t other = kSize; other-- > 0;) {
    expected.insert(expected.end(), {first, 1, words[other * 8 + 6], words[other * 8 + 7]});
  }
  check_words(data.read(), words);
  check_words(results.read(), expected);
}

// What an invocation of shaders/subgroups.comp writes.
struct Lane {
  uint32_t subgroup_size, subgroups, subgroup, lane, elected, leader, elected_in_branch[2];
};

// `members` maps each lane of one subgroup to its invocation.
void check_elections(const std::map<uint32_t, uint32_t>& members, std::span<const Lane> lanes) {
  const uint32_t leader = members.begin()->second;
  bool taken[2] = {false, false};
  for (const auto& member : members) {
    const uint32_t self = member.second;
    const size_t branch = self % 5 >= 3 ? 0 : 1;
    INFO("invocation " << self);
    REQUIRE(lanes[self].elected == (self == leader ? 1 : 0));
    REQUIRE(lanes[self].leader == leader);
    REQUIRE(lanes[self].elected_in_branch[branch] == (taken[branch] ? 0 : 1));
    taken[branch] = true;
  }
}

// Returns the subgroup size that the shader saw.
uint32_t check_subgroups(const Device& device, const Words& code, uint32_t size,
                         const void* stage_chain = nullptr) {
  CAPTURE(size);
  const Buffer results(device, Words(size * sizeof(Lane) / sizeof(uint32_t), kUntouched));
  Program(device, {.code = code,
                   .bindings = storage_bindings({results}),
                   .constants = {{0, size}},
                   .stage_chain = stage_chain})
      .run(1);

  const std::span lanes(reinterpret_cast<const Lane*>(results.words().data()), size);
  std::map<uint32_t, std::map<uint32_t, uint32_t>> subgroups;
  for (uint32_t self = 0; self < size; self++) {
    const Lane& lane = lanes[self];
    REQUIRE(lane.subgroup_size == lanes[0].subgroup_size);
    REQUIRE(lane.subgroups == lanes[0].subgroups);
    REQUIRE(lane.lane < lane.subgroup_size);
    REQUIRE(lane.subgroup < lane.subgroups);
    REQUIRE(subgroups[lane.subgroup].emplace(lane.lane, self).second);
  }
  CHECK(std::has_single_bit(lanes[0].subgroup_size));
  CHECK(subgroups.size() == lanes[0].subgroups);
  for (const auto& subgroup : subgroups) check_elections(subgroup.second, lanes);
  return lanes[0].subgroup_size;
}

TEST_CASE_METHOD(Fixture, "subgroups partition the workgroup and elect their lowest active lane",
                 "[shader]") {
  SCORIA_BOTH_FORMS(code, "subgroups");
  for (const uint32_t size : {8U, 72U, 256U}) check_subgroups(device, code, size);
}

TEST_CASE_METHOD(Fixture, "a pipeline gets the subgroup size that it asks for", "[.][driver]") {
  VkPhysicalDeviceSubgroupSizeControlProperties limits{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES};
  VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &limits};
  vkGetPhysicalDeviceProperties2(device.physical(), &properties);
  // Only AMD's GFX9 has a single size.
  const bool is_gfx9 =
      std::string_view(properties.properties.deviceName).find("gfx9") != std::string_view::npos;
  REQUIRE(limits.maxSubgroupSize == (is_gfx9 ? 1 : 2) * limits.minSubgroupSize);

  VkPhysicalDeviceSubgroupSizeControlFeatures features{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES,
      .subgroupSizeControl = VK_TRUE};
  const Device controlled(
      device.physical(),
      {.extensions = {VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME}, .features = &features});
  for (const uint32_t size : {limits.minSubgroupSize, limits.maxSubgroupSize}) {
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo required{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
        .requiredSubgroupSize = size};
    CHECK(check_subgroups(controlled, shader("subgroups"), 264, &required) == size);
  }
}

}  // namespace
}  // namespace scoria::test
