// What only vertex and fragment shaders do.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <map>

#include "util/random.h"
#include "vulkan/graphics/cover.h"
#include "vulkan/harness/commands.h"

namespace scoria::test {
namespace {

// As in endings.frag.
enum Ending : uint32_t { kill, terminate, demote };
enum Place : uint32_t { in_branch, in_loop, in_call };
constexpr uint32_t kTurns = 4;

struct alignas(16) View {
  Texel ballot = {};
  Texel odd_ballot = {};
  uint32_t any_doomed = 0;
  uint32_t none_doomed = 1;
  uint32_t elected = 0;
  uint32_t first = 0;
  uint32_t sum = 0;
  uint32_t greatest = 0;

  Words words() const {
    Words all = {any_doomed, none_doomed, elected, first, sum, greatest};
    all.insert(all.end(), ballot.begin(), ballot.end());
    all.insert(all.end(), odd_ballot.begin(), odd_ballot.end());
    return all;
  }
};

struct Record {
  uint32_t fate;
  uint32_t leader;
  uint32_t lane;
  uint32_t live_in_loop;
  View before;
  View after;
};

// The invocations of one subgroup, by lane.
struct Subgroup {
  // What `viewer` sees if only those take part whose fate is at least `least_fate`.
  View view(uint32_t viewer, uint32_t least_fate) const {
    View result;
    for (const auto& [lane, id] : members) {
      if (records[id].fate < least_fate) continue;
      if (result.ballot == Texel{}) result.first = id;
      result.ballot[lane / 32] |= 1U << lane % 32;
      result.odd_ballot[lane / 32] |= id % 2 << lane % 32;
      result.any_doomed |= records[id].fate < kTurns;
      result.sum += id;
      result.greatest = std::max(result.greatest, id);
    }
    result.none_doomed = !result.any_doomed;
    result.elected = result.first == viewer;
    return result;
  }

  uint32_t live_in_loop() const {
    uint32_t counts = 0;
    for (uint32_t turn = 0; turn < kTurns; turn++) {
      counts = counts << 8 | std::count_if(members.begin(), members.end(), [&](const auto& member) {
                 return records[member.second].fate > turn;
               });
    }
    return counts;
  }

  const Record* records = nullptr;
  std::map<uint32_t, uint32_t> members;
};

void check_survivor(const Subgroup& subgroup, uint32_t id, Ending ending, Place place) {
  CAPTURE(id);
  const Record& record = subgroup.records[id];
  const Words with_all = subgroup.view(id, 0).words();
  const Words with_survivors = subgroup.view(id, kTurns).words();
  REQUIRE(record.before.words() == with_all);
  REQUIRE(record.live_in_loop == (place == in_loop ? subgroup.live_in_loop() : 0));
  if (ending == terminate) {
    REQUIRE(record.after.words() == with_survivors);
    return;
  }

  // A helper may take part or not, and a killed invocation may become one. Those of a quad without
  // survivors may be gone while the others are there, so bounds are all that can be said.
  const View all = subgroup.view(id, 0);
  const View least = subgroup.view(id, kTurns);
  const View& after = record.after;
  const auto between = [](const Texel& low, const Texel& value, const Texel& high) {
    for (unsigned i = 0; i < 4; i++) {
      if ((low[i] & ~value[i]) != 0 || (value[i] & ~high[i]) != 0) return false;
    }
    return true;
  };
  REQUIRE(between(least.ballot, after.ballot, all.ballot));
  REQUIRE(between(least.odd_ballot, after.odd_ballot, all.odd_ballot));
  REQUIRE((least.sum <= after.sum && after.sum <= all.sum));
  REQUIRE((least.greatest <= after.greatest && after.greatest <= all.greatest));
  REQUIRE(after.any_doomed <= all.any_doomed);
  REQUIRE(after.none_doomed >= all.none_doomed);
  REQUIRE((all.elected <= after.elected && after.elected <= least.elected));
  REQUIRE(after.first < kCoverPixels);
  REQUIRE(subgroup.records[after.first].leader == record.leader);
  REQUIRE(subgroup.records[after.first].lane <= subgroup.records[least.first].lane);
}

// At random, but in the top rows all end, and in the bottom rows none.
Words records_with_fates() {
  constexpr size_t kRecordWords = sizeof(Record) / sizeof(uint32_t);
  Words words(kCoverPixels * kRecordWords, kUntouched);
  Random random(1);
  for (uint32_t id = 0; id < kCoverPixels; id++) {
    words[id * kRecordWords] = id < 32     ? random.below(kTurns)
                               : id >= 224 ? kTurns
                                           : random.below(2 * kTurns);
  }
  return words;
}

bool has_fragment_subgroups(const Device& device) {
  return device.features().subgroups.supportedStages & VK_SHADER_STAGE_FRAGMENT_BIT;
}

TEST_CASE_METHOD(GraphicsFixture, "subgroup operations around kill, terminate and demote",
                 "[endings]") {
  GraphicsInfo info = covering("endings");
  if (!can_draw(has_fragment_subgroups(device) && features().fragmentStoresAndAtomics) ||
      !can_run(device, info.fragment))
    return;
  // Its scheduler, in Mesa 25.0, keeps only ballots on their side of a kill.
  if (!has_features(!is_turnip())) return;
  const Ending ending = GENERATE(kill, terminate, demote);
  const Place place = GENERATE(in_branch, in_loop, in_call);
  CAPTURE(ending, place);
  const Buffer buffer(device, records_with_fates());
  info.bindings = storage_bindings({buffer});
  info.constants = {{0, ending}, {1, place}};
  const Canvas canvas(device, {.size = kCoverSize, .colors = {VK_FORMAT_R32_UINT}});
  GraphicsProgram(device, canvas.info(), info).run(canvas, 3);

  std::vector<Record> records(kCoverPixels);
  std::memcpy(static_cast<void*>(records.data()), buffer.words().data(), bytes_of(records));
  std::map<uint32_t, Subgroup> subgroups;
  for (uint32_t id = 0; id < kCoverPixels; id++) {
    REQUIRE(records[id].lane < device.features().subgroups.subgroupSize);
    Subgroup& subgroup = subgroups[records[id].leader];
    subgroup.records = records.data();
    REQUIRE(subgroup.members.emplace(records[id].lane, id).second);
  }
  Words colors(kCoverPixels);
  for (uint32_t id = 0; id < kCoverPixels; id++) {
    if (records[id].fate < kTurns) {
      REQUIRE(records[id].live_in_loop == kUntouched);
      REQUIRE(records[id].after.sum == kUntouched);
    } else {
      check_survivor(subgroups[records[id].leader], id, ending, place);
      colors[id] = id + 1;
    }
  }
  check_words(canvas.read(), colors);
}

TEST_CASE_METHOD(GraphicsFixture, "no schedule moves a subgroup operation across an ending",
                 "[.][scoria]") {
  // Of Scoria's GPUs, the one that cannot tell a fiber its lane has nothing to move.
  if (!has_fragment_subgroups(device)) {
    REQUIRE_THAT(device.properties().deviceName, contains("630"));
    return;
  }
  for (unsigned seed = 1; seed <= 20; seed++) {
    const std::string debug = "SCORIA_DEBUG=$SCORIA_DEBUG,shuffle=" + std::to_string(seed);
    // Nobody knows whether an Adreno's ballot counts demoted fibers.
    for (const char* simulator : {"", " SCORIA_SIM=nokilled"})
      run_child(debug + simulator, "[endings]");
  }
}

TEST_CASE_METHOD(GraphicsFixture, "helpers feed derivatives and write nothing", "[shaders]") {
  GraphicsInfo info = covering("helpers");
  if (!can_draw(features().fragmentStoresAndAtomics) || !can_run(device, info.fragment)) return;
  const Buffer counts(device, Words(1 + kCoverPixels));
  info.bindings = storage_bindings({counts});
  // The triangle's long edge now cuts through quads.
  info.viewport = {0, 0, 14.5, 14.5, 0, 1};
  const Canvas canvas(device, {.size = kCoverSize, .colors = {VK_FORMAT_R32G32B32A32_SFLOAT}});
  GraphicsProgram(device, canvas.info(), info).run(canvas, 3);

  const auto lives = [](uint32_t x, uint32_t y) { return x + y < 14 && (x + 2 * y) % 5 != 0; };
  Words marks(1 + kCoverPixels);
  Words slopes;
  for (uint32_t i = 0; i < kCoverPixels; i++) {
    const uint32_t x = i % 16;
    const uint32_t y = i / 16;
    marks[0] += marks[1 + i] = lives(x, y);
    const Texel texel = lives(x, y) ? float_texel(static_cast<float>(y), static_cast<float>(x),
                                                  lives(x ^ 1, y) ? 0 : 1, 8)
                                    : Texel{};
    slopes.insert(slopes.end(), texel.begin(), texel.end());
  }
  check_words(counts.read(), marks);
  check_words(canvas.read(4), slopes);
}

TEST_CASE_METHOD(GraphicsFixture, "the implicit level of detail", "[shaders]") {
  if (!can_draw()) return;
  enum Lookup : uint32_t { plain, biased, projected, varying, varying_read_twice, query };
  const Image image(device,
                    {.format = VK_FORMAT_R16G16B16A16_SFLOAT, .extent = {64, 32, 1}, .levels = 5});
  const HostImage host(image.info());
  host.upload(image);
  const Owned<VkSampler> sampler = create_sampler(
      device,
      {.magFilter = VK_FILTER_LINEAR, .minFilter = VK_FILTER_LINEAR, .maxLod = VK_LOD_CLAMP_NONE});
  const Canvas canvas(device, {.size = kCoverSize, .colors = {VK_FORMAT_R32G32B32A32_SFLOAT}});
  const auto [kind, texels] = GENERATE(table<Lookup, float>({{plain, 0.25},
                                                             {plain, 4},
                                                             {biased, 2},
                                                             {projected, 2},
                                                             {varying, 4},
                                                             {varying_read_twice, 2},
                                                             {query, 32}}));
  CAPTURE(kind, texels);
  const float step_x = texels / 256;
  const float step_y = texels / 32;
  GraphicsInfo info = covering("textures");
  info.vertex = shader("graphics/textures.vert");
  info.bindings = {{.type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                    .images = {{sampler, image.view(), VK_IMAGE_LAYOUT_GENERAL}}}};
  info.constants = {{0, kind}};
  info.push_constants = {std::bit_cast<uint32_t>(step_x), std::bit_cast<uint32_t>(step_y)};
  GraphicsProgram(device, canvas.info(), info).run(canvas, 3);

  const HostImage actual = HostImage(canvas.color().info()).download(canvas.color());
  for (const TexelPlace& place : actual.places()) {
    const sim::Lookup lookup{.coordinates = {(static_cast<float>(place.x) + 0.5F) * step_x,
                                             (static_cast<float>(place.y) + 0.5F) * step_y},
                             .offset = {kind == projected ? 3 : 0, kind == projected ? -2 : 0},
                             .lod = std::log2(texels) + (kind == biased ? 1.0F : 0)};
    const Texel expected =
        kind == query
            ? float_texel(4, 5)
            : sim::sample(host, {.magnify = sim::Filter::linear, .minify = sim::Filter::linear},
                          lookup);
    INFO(place.x << ", " << place.y << ": " << describe(actual.load(place), false) << ", expected "
                 << describe(expected, false));
    REQUIRE(near(actual.load(place), expected, false, {0.02}));
  }
}

void check_attributes(const Device& device, VkFormat format, const sim::Format& layout,
                      bool dynamic) {
  constexpr uint32_t kStride = 24;
  constexpr uint32_t kOffset = 4;
  // Without the highest bit of any exponent, no float is a NaN.
  Words vertex_words = random_words(16 * kStride / 4);
  if (layout.numeric() == sim::Numeric::floating) {
    for (uint32_t& word : vertex_words) word = (word & 0xbfffbfff) | 0x20002000;
  }
  const Words instance_words = random_words(4, 2);
  const Buffer vertices(device, vertex_words, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
  const Buffer instances(device, instance_words, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
  const Buffer results(device, Words(size_t{3} * 16 * 8, kUntouched));
  const Canvas canvas(device, {.size = {1, 1}, .colors = {}});
  const GraphicsProgram program(
      device, canvas.info(),
      {.vertex = shader("graphics/attributes.vert"),
       .bindings = storage_bindings({results}),
       .vertex_buffers = {{2, kStride}, {5, 4, VK_VERTEX_INPUT_RATE_INSTANCE}},
       .attributes = {{0, 2, format, kOffset}, {3, 5, VK_FORMAT_R8G8_UINT, 2}},
       .topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
       .dynamic = dynamic});
  const Commands commands(device);
  canvas.begin(commands);
  program.bind(commands, {vertices, instances});
  vkCmdDraw(commands, 13, 2, 3, 1);
  vkCmdEndRendering(commands);
  commands.run();

  for (uint32_t slot = 0; slot < 3 * 16; slot++) {
    CAPTURE(slot);
    std::array<Texel, 2> got;
    std::memcpy(got.data(), &results.words()[size_t{8} * slot], sizeof got);
    if (slot < 16 || slot % 16 < 3) {
      REQUIRE(got[1][3] == kUntouched);
      continue;
    }
    const Texel expected =
        sim::decode(layout, reinterpret_cast<const std::byte*>(vertex_words.data()) +
                                size_t{slot % 16} * kStride + kOffset);
    INFO(describe(got[0], false) << ", expected " << describe(expected, false));
    REQUIRE(near(got[0], expected, false, {1e-6}));
    REQUIRE(got[1] ==
            Texel{instance_words[slot / 16] >> 16 & 0xff, instance_words[slot / 16] >> 24, 0, 1});
  }
}

TEST_CASE_METHOD(GraphicsFixture, "vertex attributes of doubles", "[shaders]") {
  constexpr uint32_t kVertices = 5;
  const VkFormat wide = VK_FORMAT_R64G64B64_SFLOAT;
  if (!can_draw(
          features().vertexPipelineStoresAndAtomics && features().shaderFloat64 &&
          (device.format_properties(wide).bufferFeatures & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT)))
    return;
  Words words = random_words(8 * kVertices);
  for (uint32_t& word : words) word = (word & 0xbfffffff) | 0x20000000;  // No NaN or denormal.
  const Buffer vertices(device, words, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
  const Buffer results(device, Words(words.size()));
  const Canvas canvas(device, {.size = {1, 1}, .colors = {}});
  const GraphicsProgram program(device, canvas.info(),
                                {.vertex = shader("graphics/doubles.vert"),
                                 .bindings = storage_bindings({results}),
                                 .vertex_buffers = {{0, 32}},
                                 .attributes = {{0, 0, wide, 0}, {2, 0, VK_FORMAT_R64_SFLOAT, 24}},
                                 .topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST});
  const Commands commands(device);
  canvas.begin(commands);
  program.bind(commands, {vertices});
  vkCmdDraw(commands, kVertices, 1, 0, 0);
  vkCmdEndRendering(commands);
  commands.run();
  check_words(results.read(), words);
}

TEST_CASE_METHOD(GraphicsFixture, "vertex attributes in every format", "[shaders]") {
  if (!can_draw(features().vertexPipelineStoresAndAtomics)) return;
  using enum sim::Numeric;
  std::vector<TestFormat> formats(test_formats().begin(), test_formats().end());
  formats.push_back(
      {"R32G32B32_SFLOAT", VK_FORMAT_R32G32B32_SFLOAT, sim::plain_format(floating, 32, 32, 32)});
  formats.push_back({"R8G8_USCALED", VK_FORMAT_R8G8_USCALED, sim::plain_format(uscaled, 8, 8)});
  formats.push_back(
      {"R16G16_SSCALED", VK_FORMAT_R16G16_SSCALED, sim::plain_format(sscaled, 16, 16)});
  formats.push_back({"A2B10G10R10_SNORM", VK_FORMAT_A2B10G10R10_SNORM_PACK32,
                     sim::plain_format(snorm, 10, 10, 10, 2)});
  bool dynamic = false;
  for (const TestFormat& format : formats) {
    const bool supported = device.format_properties(format.vulkan).bufferFeatures &
                           VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT;
    if (!supported || format.layout.integer() || format.layout.numeric() == srgb ||
        format.layout.channels[0].bits % 2 != 0 || format.layout.channels[0].bits < 8)
      continue;
    INFO(format.name);
    check_attributes(device, format.vulkan, format.layout, dynamic = !dynamic);
  }
}

}  // namespace
}  // namespace scoria::test
