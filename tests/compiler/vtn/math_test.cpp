// The instructions that expand into several ops, against the C++ library or their definitions.
#include <cmath>

#include "compiler/vtn/spirv.h"
#include "support/catch.h"
#include "util/random.h"
#include "util/text.h"

namespace scoria::test {
namespace {

uint32_t bits(double value) { return std::bit_cast<uint32_t>(static_cast<float>(value)); }
double real(uint32_t word) { return std::bit_cast<float>(word); }

constexpr uint32_t kSlots = 16;
constexpr const char* kDeclarations = R"(;; declarations
%mat2 = OpTypeMatrix %vec2 2
%mat3 = OpTypeMatrix %vec3 3
%mat4 = OpTypeMatrix %vec4 4
%mat2x3 = OpTypeMatrix %vec3 2
%mat3x2 = OpTypeMatrix %vec2 3
%pair = OpTypeStruct %uint %uint
%floats = OpTypeStruct %float %float
)";

// Each lane has 16 words of %data. `code` finds them in %i0.. and, as floats, in %f0..; `results`
// names the scalars that replace the first of them.
Words module_of(const std::string& code, const std::vector<std::string>& results) {
  std::string text = kDeclarations;
  for (uint32_t i = 0; i <= kSlots; ++i) append(text, "%k{0} = OpConstant %uint {0}\n", i);
  text += ";; main\n%first = OpIMul %uint %index %k16\n";
  for (uint32_t i = 0; i < kSlots; ++i) {
    append(
        text,
        "%at{0} = OpIAdd %uint %first %k{0}\n%p{0} = OpAccessChain %buffer_uint %data %u0 %at{0}\n"
        "%i{0} = OpLoad %uint %p{0}\n%f{0} = OpBitcast %float %i{0}\n",
        i);
  }
  text += R"(%a2 = OpCompositeConstruct %vec2 %f0 %f1
             %b2 = OpCompositeConstruct %vec2 %f2 %f3
             %a3 = OpCompositeConstruct %vec3 %f0 %f1 %f2
             %b3 = OpCompositeConstruct %vec3 %f3 %f4 %f5
             %c3 = OpCompositeConstruct %vec3 %f6 %f7 %f8
             %a4 = OpCompositeConstruct %vec4 %a2 %b2
             %b4 = OpCompositeConstruct %vec4 %f4 %f5 %f6 %f7
             %c4 = OpCompositeConstruct %vec4 %f8 %f9 %f10 %f11
             %d4 = OpCompositeConstruct %vec4 %f12 %f13 %f14 %f15
             %m2 = OpCompositeConstruct %mat2 %a2 %b2
             %m23 = OpCompositeConstruct %mat2x3 %a3 %b3
             %m3 = OpCompositeConstruct %mat3 %a3 %b3 %c3
             %m4 = OpCompositeConstruct %mat4 %a4 %b4 %c4 %d4
             )" +
          code + "\n";
  for (size_t i = 0; i < results.size(); ++i) {
    append(text, "%r{0} = {1}\n%w{0} = OpBitcast %uint %r{0}\nOpStore %p{0} %w{0}\n", i,
           results[i]);
  }
  return assemble(in_frame(text + "OpReturn\n"));
}

Words results_of(const std::string& code, const std::vector<std::string>& results, Words input) {
  input.resize(size_t{kSlots} * kLanes);
  Words output = run(module_of(code, results), input);
  output.resize(results.size());
  return output;
}

uint32_t result_of(const std::string& operation, const Words& input) {
  return results_of("", {operation}, input)[0];
}

// `operation` gives a float vector, or a matrix of that many rows.
void check_reals(const std::string& operation, const std::vector<double>& input,
                 const std::vector<double>& expected, uint32_t rows = 0) {
  INFO(operation);
  std::vector<std::string> results;
  for (size_t i = 0; i < expected.size(); ++i) {
    results.push_back(expected.size() == 1 ? "OpCopyObject %float %r"
                      : rows ? fmt::format("OpCompositeExtract %float %r {} {}", i / rows, i % rows)
                             : fmt::format("OpCompositeExtract %float %r {}", i));
  }
  Words words;
  for (const double value : input) words.push_back(bits(value));
  const Words output = results_of("%r = " + operation, results, words);
  for (size_t i = 0; i < expected.size(); ++i)
    CHECK(std::abs(real(output[i]) - expected[i]) < 1e-5);
}

struct Function {
  const char* instruction;
  double (*reference)(double, double);
  double low;
  double high;
  double absolute = 0;  // The error allowed besides kRelative.
};

// 4096 units in the last place are no less than this.
constexpr double kRelative = 0x1p-12;

// clang-format off
const Function kFunctions[] = {
    {"Tan %f0",       [](double x, double) { return std::tan(x); }, -1.5, 1.5},
    {"Asin %f0",      [](double x, double) { return std::asin(x); }, -1, 1},
    {"Acos %f0",      [](double x, double) { return std::acos(x); }, -1, 1},
    {"Atan %f0",      [](double x, double) { return std::atan(x); }, -20, 20},
    {"Atan2 %f0 %f1", [](double y, double x) { return std::atan2(y, x); }, -5, 5},
    {"Atan2 %f0 %f1", [](double y, double x) { return std::atan2(y, x); }, -3e38, 3e38},
    {"Sinh %f0",      [](double x, double) { return std::sinh(x); }, -20, 20, 1e-6},
    {"Cosh %f0",      [](double x, double) { return std::cosh(x); }, -20, 20},
    {"Tanh %f0",      [](double x, double) { return std::tanh(x); }, -200, 200, 1e-6},
    {"Asinh %f0",     [](double x, double) { return std::asinh(x); }, -1e4, 1e4, 1e-6},
    {"Acosh %f0",     [](double x, double) { return std::acosh(x); }, 1, 100, 1e-4},
    {"Atanh %f0",     [](double x, double) { return std::atanh(x); }, -0.99, 0.99, 1e-6},
    {"Exp %f0",       [](double x, double) { return std::exp(x); }, -50, 50},
    {"Log %f0",       [](double x, double) { return std::log(x); }, 1e-3, 100},
    {"Pow %f0 %f1",   [](double x, double y) { return std::pow(x, y); }, 0.1, 8},
    {"Degrees %f0",   [](double x, double) { return x * 45 / std::atan(1); }, -9, 9},
    {"Radians %f0",   [](double x, double) { return x / 45 * std::atan(1); }, -9, 9},
    {"FSign %f0",     [](double x, double) { return x > 0 ? 1.0 : x < 0 ? -1.0 : 0.0; }, -9, 9},
    {"Step %f0 %f1",  [](double edge, double x) { return x < edge ? 0.0 : 1.0; }, -9, 9},
};
// clang-format on

}  // namespace

TEST_CASE("Atan2 keeps its tiniest and its largest operands where denormals are flushed") {
  Arena arena;
  nir::Shader shader = translate(module_of("", {"OpExtInst %float %glsl Atan2 %f0 %f1"}), arena);
  shader.interface.float_mode.denormals(32) = nir::Denormals::flush;
  for (const auto& [y, x] : {std::pair(0x1.bp-125F, 1.7F), std::pair(2e38F, 3e38F)}) {
    Words input = {std::bit_cast<uint32_t>(y), std::bit_cast<uint32_t>(x)};
    input.resize(size_t{kSlots} * kLanes);
    CHECK(std::abs(std::bit_cast<float>(run(shader, input)[0]) / std::atan2(y, x) - 1) < 2e-4);
  }
}

TEST_CASE("functions of floats have the precision that Vulkan asks") {
  Random random(1);
  for (const Function& function : kFunctions) {
    const Words module =
        module_of("", {std::string("OpExtInst %float %glsl ") + function.instruction});
    for (int round = 0; round < 16; ++round) {
      // Later rounds close in on the middle of the range.
      const double width = std::ldexp(function.high - function.low, -std::max(round - 6, 0) * 2);
      Words input(size_t{kSlots} * kLanes);
      for (uint32_t& word : input) {
        word = bits((function.low + function.high) / 2 +
                    width * (random.below(1 << 20) * 0x1p-20 - 0.5));
      }
      const Words output = run(module, input);
      for (size_t at = 0; at < input.size(); at += kSlots) {
        const double expected = function.reference(real(input[at]), real(input[at + 1]));
        INFO(function.instruction << " of " << real(input[at]) << ", " << real(input[at + 1]));
        REQUIRE(std::abs(real(output[at]) - expected) <=
                std::abs(expected) * kRelative + function.absolute);
      }
    }
  }
}

TEST_CASE("geometry and matrices") {
  const std::string glsl = "OpExtInst %float %glsl ";
  check_reals(glsl + "FMix %f0 %f1 %f2", {2, 10, 0.25}, {4});
  check_reals(glsl + "SmoothStep %f0 %f1 %f2", {1, 5, 2}, {0.15625});
  check_reals(glsl + "FClamp %f0 %f1 %f2", {7, 1, 5}, {5});
  check_reals(glsl + "Length %a3", {2, -3, 6}, {7});
  check_reals(glsl + "Distance %a2 %b2", {1, 1, 4, 5}, {5});
  check_reals(glsl + "Determinant %m3", {2, 0, 1, 1, 3, 2, 1, 1, 4}, {18});
  check_reals("OpFMod %float %f0 %f1", {-7, 3}, {2});
  check_reals("OpFRem %float %f0 %f1", {-7, 3}, {-1});
  check_reals("OpDot %float %a3 %b3", {1, 2, 3, 4, 5, 6}, {32});
  check_reals("OpExtInst %floats %glsl ModfStruct %f0", {-2.25}, {-0.25, -2});
  check_reals("OpExtInst %vec3 %glsl Cross %a3 %b3", {1, 2, 3, 4, 5, 7}, {-1, 5, -3});
  check_reals("OpExtInst %vec2 %glsl Normalize %a2", {3, -4}, {0.6, -0.8});
  check_reals("OpExtInst %vec2 %glsl FaceForward %a2 %b2 %b2", {3, -4, 1, 1}, {-3, 4});
  check_reals("OpExtInst %vec2 %glsl Reflect %a2 %b2", {3, -4, 0, 1}, {3, 4});
  check_reals("OpExtInst %vec2 %glsl Refract %a2 %b2 %f4", {0.8, -0.6, 0, 1, 0.75}, {0.6, -0.8});
  check_reals("OpExtInst %vec2 %glsl Refract %a2 %b2 %f4", {0.8, -0.6, 0, 1, 2}, {0, 0});
  check_reals("OpExtInst %mat2 %glsl MatrixInverse %m2", {1, 2, 3, 4}, {-2, 1, 1.5, -0.5}, 2);
  check_reals("OpExtInst %mat4 %glsl MatrixInverse %m4\n",
              {0, 2, 0, 0, 0, 0, 4, 0, 1, 0, 0, 0, 3, 2, 8, 1},
              {0, 0, 1, 0, 0.5, 0, 0, 0, 0, 0.25, 0, 0, -1, -2, -3, 1}, 4);
  const std::vector<double> counting = {1, 2, 3, 4, 5, 6, 7, 8, 9};
  check_reals("OpTranspose %mat3x2 %m23", counting, {1, 4, 2, 5, 3, 6}, 2);
  check_reals("OpMatrixTimesVector %vec3 %m23 %a2", counting, {9, 12, 15});
  check_reals("OpVectorTimesMatrix %vec2 %c3 %m23", counting, {50, 122});
  check_reals("OpMatrixTimesMatrix %mat2x3 %m23 %m2", counting, {9, 12, 15, 19, 26, 33}, 3);
  check_reals("OpMatrixTimesScalar %mat2 %m2 %f1", counting, {2, 4, 6, 8}, 2);
  check_reals("OpOuterProduct %mat2x3 %a3 %b2", counting, {3, 6, 9, 4, 8, 12}, 3);
}

TEST_CASE("packing") {
  const Words input = {bits(-1.5), bits(0.25), bits(1), bits(-0.75)};
  CHECK(result_of("OpExtInst %uint %glsl PackSnorm4x8 %a4", input) == 0xa17f2081);
  CHECK(result_of("OpExtInst %uint %glsl PackUnorm4x8 %a4", input) == 0x00ff4000);
  CHECK(result_of("OpExtInst %uint %glsl PackSnorm2x16 %a2", input) == 0x20008001);
  CHECK(result_of("OpExtInst %uint %glsl PackUnorm2x16 %a2", input) == 0x40000000);
  CHECK(result_of("OpExtInst %uint %glsl PackHalf2x16 %a2", input) == 0x3400be00);
  const std::vector<double> word = {real(0x3400c180)};
  check_reals("OpExtInst %vec4 %glsl UnpackSnorm4x8 %i0", word, {-1, -63 / 127.0, 0, 52 / 127.0});
  check_reals("OpExtInst %vec4 %glsl UnpackUnorm4x8 %i0", word,
              {128 / 255.0, 193 / 255.0, 0, 52 / 255.0});
  check_reals("OpExtInst %vec2 %glsl UnpackSnorm2x16 %i0", word,
              {-16000 / 32767.0, 13312 / 32767.0});
  check_reals("OpExtInst %vec2 %glsl UnpackUnorm2x16 %i0", word,
              {49536 / 65535.0, 13312 / 65535.0});
  check_reals("OpExtInst %vec2 %glsl UnpackHalf2x16 %i0", word, {-2.75, 0.25});
  CHECK(result_of("OpQuantizeToF16 %float %f0", {bits(1.0001)}) == bits(1));
  CHECK(result_of("OpQuantizeToF16 %float %f0", {bits(-1e-5)}) == bits(-0.0));
  CHECK(result_of("OpQuantizeToF16 %float %f0", {bits(1e5)}) == bits(INFINITY));
}

TEST_CASE("bit fields may be empty or whole") {
  const std::string insert = "OpBitFieldInsert %uint %i0 %i1 %i2 %i3";
  CHECK(result_of(insert, {0x11111111, 0xabcd, 4, 8}) == 0x11111cd1);
  CHECK(result_of(insert, {0x11111111, 0xabcd, 0, 32}) == 0xabcd);
  CHECK(result_of(insert, {0x11111111, 0xabcd, 32, 0}) == 0x11111111);
  CHECK(result_of("OpBitFieldSExtract %uint %i0 %i1 %i2", {0xabcd, 4, 8}) == 0xffffffbc);
  CHECK(result_of("OpBitFieldSExtract %uint %i0 %i1 %i2", {0xabcd, 4, 0}) == 0);
  CHECK(result_of("OpBitFieldUExtract %uint %i0 %i1 %i2", {0x8000abcd, 0, 32}) == 0x8000abcd);
}

TEST_CASE("integers with two results") {
  const auto both = [](const std::string& opcode, const Words& input) {
    return results_of("%r = " + opcode + " %pair %i0 %i1",
                      {"OpCompositeExtract %uint %r 0", "OpCompositeExtract %uint %r 1"}, input);
  };
  CHECK(both("OpIAddCarry", {UINT32_MAX, 3}) == Words{2, 1});
  CHECK(both("OpISubBorrow", {2, 3}) == Words{UINT32_MAX, 1});
  CHECK(both("OpUMulExtended", {UINT32_MAX, 2}) == Words{UINT32_MAX - 1, 1});
  CHECK(both("OpSMulExtended", {UINT32_MAX, 2}) == Words{UINT32_MAX - 1, UINT32_MAX});
}

TEST_CASE("comparisons") {
  // Bits 0 to 3 are the results for less, equal, greater and unordered.
  const std::pair<std::string, uint32_t> relations[] = {
      {"Equal", 2},       {"NotEqual", 5},      {"LessThan", 1},
      {"GreaterThan", 4}, {"LessThanEqual", 3}, {"GreaterThanEqual", 6}};
  const auto truth_table = [](const std::string& comparison, const Words& lefts, uint32_t right) {
    uint32_t table = 0;
    for (size_t i = 0; i < lefts.size(); ++i) {
      table |= results_of("%r = " + comparison, {"OpSelect %uint %r %u1 %u0"}, {lefts[i], right})[0]
               << i;
    }
    return table;
  };
  const Words floats = {bits(-INFINITY), bits(1), bits(2), bits(NAN)};
  for (const auto& relation : relations) {
    const std::string& name = relation.first;
    INFO(name);
    CHECK(truth_table("OpFOrd" + name + " %bool %f0 %f1", floats, bits(1)) == relation.second);
    CHECK(truth_table("OpFUnord" + name + " %bool %f0 %f1", floats, bits(1)) ==
          relation.second + 8);
    if (name.find("Than") == std::string::npos) continue;
    CHECK(truth_table("OpU" + name + " %bool %i0 %i1", {0, 1, UINT32_MAX}, 1) == relation.second);
    CHECK(truth_table("OpS" + name + " %bool %i0 %i1", {UINT32_MAX, 1, 2}, 1) == relation.second);
  }
  CHECK(truth_table("OpIsNan %bool %f0", floats, 0) == 8);
  CHECK(truth_table("OpIsInf %bool %f0", floats, 0) == 1);
}

TEST_CASE("NoContraction covers all that any instruction expands into, and not the next one") {
  std::vector<std::string> operations = {"OpFSub %float %f0 %f1",
                                         "OpFDiv %float %f0 %f1",
                                         "OpFMod %float %f0 %f1",
                                         "OpFRem %float %f0 %f1",
                                         "OpDot %float %a3 %b3",
                                         "OpQuantizeToF16 %float %f0",
                                         "OpMatrixTimesVector %vec2 %m2 %b2",
                                         "OpVectorTimesScalar %vec2 %a2 %f2"};
  const auto add = [&](const char* type, const char* operands,
                       const std::vector<const char*>& names) {
    for (const char* name : names) {
      operations.push_back(fmt::format("OpExtInst {} %glsl {} {}", type, name, operands));
    }
  };
  add("%float", "%f0",
      {"Round", "Trunc", "FAbs",  "FSign", "Floor", "Ceil", "Fract", "Radians", "Degrees",
       "Sin",   "Cos",   "Tan",   "Asin",  "Acos",  "Atan", "Sinh",  "Cosh",    "Tanh",
       "Asinh", "Acosh", "Atanh", "Exp",   "Log",   "Exp2", "Log2",  "Sqrt",    "InverseSqrt"});
  add("%float", "%f0 %f1", {"Atan2", "Pow", "FMin", "FMax", "NMin", "NMax", "Step"});
  add("%float", "%f0 %f1 %f2", {"FClamp", "NClamp", "FMix", "SmoothStep", "Fma"});
  add("%float", "%a3", {"Length"});
  add("%float", "%a3 %b3", {"Distance"});
  add("%float", "%m3", {"Determinant"});
  add("%float", "%f0 %i1", {"Ldexp"});
  add("%vec3", "%a3", {"Normalize"});
  add("%vec3", "%a3 %b3", {"Cross", "Reflect"});
  add("%vec3", "%a3 %b3 %c3", {"FaceForward"});
  add("%vec3", "%a3 %b3 %f6", {"Refract"});
  add("%mat2", "%m2", {"MatrixInverse"});
  add("%floats", "%f0", {"ModfStruct"});
  add("%uint", "%a4", {"PackSnorm4x8", "PackUnorm4x8"});
  add("%vec2", "%i0", {"UnpackSnorm2x16", "UnpackHalf2x16"});
  for (const std::string& operation : operations) {
    INFO(operation);
    Arena arena;
    const nir::Shader shader = translate(
        module_of("%r = " + operation + "\n;; decorations\nOpDecorate %r NoContraction\n;; main",
                  {"OpFMul %float %f14 %f15"}),
        arena);
    std::string exactness;
    for (const nir::Value value : values(shader)) {
      if (info(shader.op(value)).is(nir::kTraitFloating))
        exactness += shader[value].exact ? 'e' : '-';
    }
    CHECK(exactness == std::string(std::max<size_t>(exactness.size(), 2) - 1, 'e') + "-");
  }
}

TEST_CASE("an exact fraction of a NaN is a NaN, also as a constant") {
  const Words results = results_of(
      "\n;; declarations\n%nan = OpConstant %float 0x1.8p+128\n;; decorations\n"
      "OpDecorate %r0 NoContraction\nOpDecorate %r1 NoContraction\n;; main",
      {"OpExtInst %float %glsl Fract %f0", "OpExtInst %float %glsl Fract %nan"}, {bits(NAN)});
  CHECK(std::isnan(real(results[0])));
  CHECK(std::isnan(real(results[1])));
}

}  // namespace scoria::test
