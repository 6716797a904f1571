// A file holds a vertex shader in GLSL, and after a line "// fragment" a fragment shader. The key
// has attributes of four floats, but for two floats at location 1, and one RGBA target without
// blending. The words after "run:" change it.
#include "compiler/link.h"

#include "compiler/nir/rewriter.h"
#include "compiler/nir/text/text.h"
#include "compiler/vtn/module.h"
#include "generated/glsl.h"
#include "support/catch.h"
#include "support/text_test.h"
#include "util/random.h"
#include "util/text.h"

namespace scoria::test {
namespace {

using Words = std::vector<uint32_t>;
using Number = ElementFormat::Number;

GraphicsKey key_with(const std::vector<std::string>& run) {
  GraphicsKey key;
  for (VertexAttribute& attribute : key.attributes)
    attribute.format = {Number::real, {32, 32, 32, 32}};
  key.attributes[1].format.bits = {32, 32};
  key.color_targets[0].format = {Number::unorm, {8, 8, 8, 8}};
  for (const std::string& word : run) {
    if (word == "samples") key.samples = 4;
    if (word == "multiview") key.view_mask = 3;
    if (word == "red") key.color_targets[0].write_mask = 1;
    key.color_targets[0].blends |= word == "blends";
    key.sample_shading |= word == "sample_shading";
    key.dual_source |= word == "dual_source";
    key.draws_points |= word == "points";
  }
  return key;
}

LinkedStages link(const std::vector<Words>& words, const GraphicsKey& key, nir::RewriteGate& gate,
                  Arena& arena) {
  std::array<vtn::Module, 2> modules;
  std::vector<StageSource> sources;
  for (size_t i = 0; i < words.size(); ++i) {
    if (const auto failure = vtn::open_module(words[i], modules[i]))
      throw CompileError(failure->kind, failure->message);
    sources.push_back({i == 0 ? Stage::vertex : Stage::fragment, &modules[i], "main"});
  }
  CompileRequest request = {sources, {.graphics = key}};
  request.debug.set(DebugFlag::validate);
  return link_stages(request, {.features = vtn::kAllFeatures}, gate, arena);
}

// A changed operand must give valid nir, or an error that blames the input.
void damage(const std::vector<Words>& words, const GraphicsKey& key) {
  constexpr uint32_t kHeaderWords = 5;
  constexpr uint32_t kLeastFirstWord = 1 << 16;
  Arena arena;
  for (uint64_t seed = 0; seed < 400; ++seed) {
    Random random(seed);
    std::vector<Words> damaged = words;
    Words& module = damaged[seed % words.size()];
    uint32_t& word =
        module[kHeaderWords + random.below(static_cast<uint32_t>(module.size()) - kHeaderWords)];
    if (word < kLeastFirstWord) word = random.below(module[3]);
    nir::RewriteGate gate(seed % 7 ? nir::RewriteGate::kUnlimited : 0);
    arena.reset();
    try {
      link(damaged, key, gate, arena);
    } catch (const CompileError& error) {
      if (error.kind() == ErrorKind::internal) FAIL("seed " << seed << ": " << error.what());
    }
  }
}

std::string describe(const LinkedStage& stage) {
  std::string text = nir::print(nir::remove_dead_code(stage.shader));
  CHECK(nir::print(nir::parse(text, stage.shader.arena())) == text);
  const StageSummary& summary = stage.summary;
  append(text, "; frag_coord={:x} barycentrics={:x} writes_memory={} discards={} needs_quads={}\n",
         summary.frag_coord, summary.barycentrics, summary.writes_memory, summary.discards,
         summary.needs_quads);
  return text;
}

std::string to_nir(const std::vector<std::string>& run, const std::string& input) {
  std::string sources[2] = {"#version 460\n", "#version 460\n"};
  bool is_fragment = false;
  for (size_t start = 0, end = 0; start < input.size(); start = end + 1) {
    end = std::min(input.find('\n', start), input.size());
    const std::string line = input.substr(start, end - start);
    is_fragment |= line == "// fragment";
    if (!line.starts_with(';')) sources[is_fragment] += line + "\n";
  }
  std::vector<Words> words = {compile_glsl(sources[0], Stage::vertex)};
  if (is_fragment) words.push_back(compile_glsl(sources[1], Stage::fragment));
  const GraphicsKey key = key_with(run);
  damage(words, key);

  Arena arena;
  nir::RewriteGate gate;
  const LinkedStages stages = link(words, key, gate, arena);
  std::string text = describe(stages.vertex);
  append(text, "; {} locations, {} interpolated\n", stages.varying_locations,
         stages.interpolated_locations);
  return stages.fragment ? text + describe(*stages.fragment) : text;
}

}  // namespace

TEST_CASE("graphics stages") { check_text_tests("compiler/link/text", to_nir); }

}  // namespace scoria::test
