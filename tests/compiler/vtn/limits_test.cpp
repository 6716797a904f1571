// Modules that are too large to be files.
#include "compiler/vtn/spirv.h"
#include "support/catch.h"
#include "util/text.h"

namespace scoria::test {
namespace {

// `line` may name {0}, which counts from 1, and {1}, which is one less.
std::string repeated(uint32_t count, const char* line) {
  std::string text;
  for (uint32_t i = 1; i <= count; ++i) text += fmt::format(fmt::runtime(line), i, i - 1);
  return text;
}

std::string refusal_of(const Words& words) {
  Arena arena;
  try {
    translate(words, arena);
  } catch (const CompileError& error) {
    return error.what();
  }
  return "accepted";
}

std::string refusal_of(const std::string& sections) {
  return refusal_of(assemble(in_frame(sections)));
}

std::string call_chain(uint32_t depth, const std::string& calls) {
  const std::string function = "%f{0} = OpFunction %void None %procedure\n%l{0} = OpLabel\n" +
                               calls + "OpReturn\nOpFunctionEnd\n";
  return fmt::format(";; main\n%call = OpFunctionCall %void %f{}\nOpReturn\n;; functions\n",
                     depth) +
         "%f0 = OpFunction %void None %procedure\n%l0 = OpLabel\nOpReturn\nOpFunctionEnd\n" +
         repeated(depth, function.c_str());
}

std::string nested_ifs(uint32_t depth) {
  return ";; main\n%c = OpIEqual %bool %index %u1\n" +
         repeated(depth,
                  "OpSelectionMerge %m{0} None\nOpBranchConditional %c %t{0} %m{0}\n"
                  "%t{0} = OpLabel\nOpStore %out %u1\n") +
         fmt::format("OpBranch %m{}\n", depth) +
         repeated(depth, "%m{0} = OpLabel\nOpBranch %m{1}\n") + "%m0 = OpLabel\nOpReturn\n";
}

uint32_t deepest_nesting(const nir::Shader& shader) {
  uint32_t depth = 0;
  uint32_t deepest = 0;
  for (const nir::Value value : values(shader)) {
    if (shader.op(value) == nir::Op::begin_if) deepest = std::max(deepest, ++depth);
    if (shader.op(value) == nir::Op::end_if) --depth;
  }
  return deepest;
}

}  // namespace

TEST_CASE("a damaged header or instruction is refused when the module is opened") {
  const Words good = assemble(in_frame(";; main\nOpReturn\n"));
  const auto with = [&](size_t word, uint32_t value) {
    Words words = good;
    words[word] = value;
    return refusal_of(words);
  };
  CHECK(refusal_of(good) == "accepted");
  CHECK_THAT(refusal_of(Words(good.begin(), good.begin() + 4)), contains("too few for a header"));
  CHECK_THAT(with(0, 0x03022307), contains("byte order"));
  CHECK_THAT(with(1, 0x10700), contains("version 1.7"));
  CHECK_THAT(with(3, UINT32_MAX), contains("id bound exceeds"));
  CHECK_THAT(with(3, 4), contains("beyond the id bound"));
  CHECK(with(5, good[5] & 0xffff) == "SPIR-V word 5, OpCapability: it has 0 words and needs 2");
  CHECK_THAT(with(5, good[5] | 0xffff0000), contains("past the end"));
}

TEST_CASE("calls may be deep, but not exponential") {
  const std::string call = "%a{0} = OpFunctionCall %void %f{1}\n";
  CHECK(refusal_of(call_chain(5000, call)) == "accepted");
  CHECK_THAT(refusal_of(call_chain(80, call + "%b{0} = OpFunctionCall %void %f{1}\n")),
             contains("words of code after inlining"));
}

TEST_CASE("nesting has a limit") {
  CHECK(refusal_of(nested_ifs(1023)) == "accepted");
  CHECK_THAT(refusal_of(nested_ifs(1100)), contains("levels of control flow"));
}

TEST_CASE("a long row of early returns does not nest") {
  const std::string exit =
      "%c{0} = OpIEqual %bool %index %k{0}\nOpSelectionMerge %m{0} None\n"
      "OpBranchConditional %c{0} %t{0} %m{0}\n%t{0} = OpLabel\nOpStore %out %k{0}\nOpReturn\n"
      "%m{0} = OpLabel\n";
  const Words module = assemble(
      in_frame(";; declarations\n" + repeated(2000, "%k{0} = OpConstant %uint {0}\n") +
               ";; main\n" + repeated(2000, exit.c_str()) + "OpStore %out %k99\nOpReturn\n"));
  Arena arena;
  CHECK(deepest_nesting(translate(module, arena)) < 12);
  const Words result = run(module, Words(kLanes));
  for (uint32_t lane = 0; lane < kLanes; ++lane) CHECK(result[lane] == (lane ? lane : 99));
}

TEST_CASE("types have limits") {
  const std::string use = "%null = OpConstantNull %t40\n;; main\nOpReturn\n";
  const std::string doubling = repeated(40, "%t{0} = OpTypeStruct %t{1} %t{1}\n");
  CHECK_THAT(refusal_of(";; declarations\n%t0 = OpTypeStruct %uint\n" + doubling + use),
             contains("scalars in a value"));
  CHECK_THAT(refusal_of(";; declarations\n%t0 = OpTypeStruct\n" + doubling + use),
             contains("steps of work"));
  CHECK_THAT(refusal_of(";; declarations\n%t0 = OpTypeStruct %uint\n" +
                        repeated(300, "%t{0} = OpTypeArray %t{1} %u1\n") + use),
             contains("levels in a type"));
}

}  // namespace scoria::test
