// The files hold sections for frame.spvasm. After "run:", `valid` has spirv-val accept the module
// first, `no_features` stands for a target that has none, and ID=BITS specializes a constant.
#include "support/text_test.h"

#include <filesystem>
#include <fstream>
#include <set>

#include "compiler/nir/interpreter.h"
#include "compiler/nir/text/text.h"
#include "compiler/vtn/module.h"
#include "compiler/vtn/random_program.h"
#include "fuzz/mutators/mutators.h"
#include "support/catch.h"
#include "util/bits.h"
#include "util/environment.h"
#include "util/random.h"
#include "util/text.h"

namespace scoria::test {
namespace {

constexpr const char* kValidFolders[] = {"flow", "images", "memory", "values", "results"};

std::string to_nir(const std::vector<std::string>& run, const std::string& input) {
  const Words module = assemble(in_frame(input));
  std::vector<Specialization> specializations;
  vtn::Features features = vtn::kAllFeatures;
  for (const std::string& word : run) {
    if (word == "no_features") features = 0;
    if (word == "valid") CHECK(objection_to(module) == "");
    if (const size_t equals = word.find('='); equals != std::string::npos) {
      specializations.push_back({low_word(std::stoul(word)), std::stoul(word.substr(equals + 1))});
    }
  }
  Arena arena;
  std::string text =
      nir::print(translate(module, arena, nir::RewriteGate(), specializations, features));
  CHECK(nir::print(nir::parse(text, arena)) == text);
  return text;
}

// Runs one subgroup of up to 64 lanes. %data starts as zeros, at the address 0x100000000. Binding 1
// is an array of three buffers, which start as 0x10 0x11, 0x20 0x21 0x22 and 0x30 0x31 0x32 0x33.
std::string results_with(const Words& module, nir::RewriteGate gate) {
  std::vector<Words> memory = {
      Words(64), {0x10, 0x11}, {0x20, 0x21, 0x22}, {0x30, 0x31, 0x32, 0x33}};
  const std::vector<Words> before = memory;
  std::vector<nir::BoundBuffer> buffers;
  for (uint32_t i = 0; i < memory.size(); ++i) {
    buffers.push_back({0, i ? 1U : 0, i ? i - 1 : 0, std::as_writable_bytes(std::span(memory[i]))});
  }
  buffers[0].address = uint64_t{1} << 32;
  Arena arena;
  nir::interpret(translate(module, arena, gate), {.buffers = buffers});

  std::string text;
  for (uint32_t i = 0; i < memory.size(); ++i) {
    if (memory[i] == before[i]) continue;
    while (!memory[i].empty() && memory[i].back() == 0) memory[i].pop_back();
    for (size_t at = 0; at < memory[i].size(); ++at) {
      append(text, "{:x}{}", memory[i][at], at % 8 == 7 || at + 1 == memory[i].size() ? '\n' : ' ');
    }
  }
  return text;
}

// The buffers that have changed, in hexadecimal.
std::string to_results(const std::vector<std::string>& /*run*/, const std::string& input) {
  const Words module = assemble(in_frame(input));
  CHECK(objection_to(module) == "");
  std::string results = results_with(module, nir::RewriteGate());
  CHECK(results_with(module, nir::RewriteGate(0)) == results);
  return results;
}

std::vector<std::string> valid_texts() {
  std::vector<std::string> texts;
  for (const std::string folder : kValidFolders) {
    const std::filesystem::directory_iterator files(SCORIA_TESTS_DIR "/compiler/vtn/" + folder);
    for (const std::filesystem::path& path :
         std::set<std::filesystem::path>(begin(files), end(files))) {
      const std::string text = read_file(path);
      texts.push_back(in_frame(text.substr(0, text.find("; expect:"))));
    }
  }
  return texts;
}

std::vector<Words> valid_modules() {
  std::vector<Words> modules;
  for (const std::string& text : valid_texts()) modules.push_back(assemble(text));
  for (uint64_t seed = 0; seed < 12; ++seed) {
    modules.push_back(assemble(make_random_program(seed, true).text));
    modules.push_back(optimized(modules.back(), {"-O"}));
  }
  return modules;
}

}  // namespace

TEST_CASE("control flow") { check_text_tests("compiler/vtn/flow", to_nir); }
TEST_CASE("images") { check_text_tests("compiler/vtn/images", to_nir); }
TEST_CASE("memory") { check_text_tests("compiler/vtn/memory", to_nir); }
TEST_CASE("values") { check_text_tests("compiler/vtn/values", to_nir); }
TEST_CASE("results") { check_text_tests("compiler/vtn/results", to_results); }
TEST_CASE("errors") { check_text_tests("compiler/vtn/errors", to_nir); }

TEST_CASE("the disassembly assembles to the same instructions") {
  for (const std::string& text : valid_texts()) {
    const Words words = assemble(text);
    vtn::Module module;
    REQUIRE(!vtn::open_module(words, module));
    const bool is_newest = words[1] == 0x10600;
    CHECK(assemble((is_newest ? "; version: 1.6\n" : "") + vtn::disassemble(module)) == words);
  }
}

// Hidden: tests/fuzz/seeds.py asks for it.
TEST_CASE("the valid modules become seeds", "[.]") {
  const std::string_view folder = read_variable("SCORIA_TEST_KEEP_INPUTS");
  REQUIRE(!folder.empty());
  for (uint32_t number = 0; const Words& module : valid_modules()) {
    if (!objection_to(module).empty()) continue;
    std::ofstream(fmt::format("{}/{}.spv", folder, number++)) << fuzz::bytes_of(module);
  }
}

TEST_CASE("a damaged module gives valid nir or a clear error") {
  const std::vector<Words> modules = valid_modules();
  Arena arena;
  uint32_t accepted = 0;
  const uint64_t mutants = 25 * seed_count(200);
  for (uint64_t seed = 0; seed < mutants; ++seed) {
    Random random(seed);
    Words words = modules[seed % modules.size()];
    for (uint32_t changes = 1 + random.below(2); changes > 0; --changes) {
      fuzz::mutate_module(words, random);
    }
    words.shrink_to_fit();
    arena.reset();
    try {
      vtn::Module module;
      if (seed % 50 == 0 && !vtn::open_module(words, module)) CHECK(!disassemble(module).empty());
      translate(words, arena, nir::RewriteGate(seed % 7 ? nir::RewriteGate::kUnlimited : 0));
      ++accepted;
    } catch (const CompileError& error) {
      const std::string message = error.what();
      const bool is_refusal =
          error.kind() == ErrorKind::invalid_input || error.kind() == ErrorKind::unsupported;
      if (!is_refusal || !message.starts_with("SPIR-V")) FAIL("seed " << seed << ": " << message);
    }
  }
  CHECK(accepted > mutants / 20);
}

}  // namespace scoria::test
