#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <set>

#include "adreno/hw/isa/assembly.h"
#include "support/catch.h"
#include "util/bits.h"
#include "util/half.h"
#include "util/random.h"
#include "util/text.h"

namespace scoria::adreno::isa {
namespace {

using Words = std::vector<uint32_t>;
using test::contains;

Operand first_legal(uint8_t mask, bool half) {
  if ((mask & holds::kNothing) != 0) return {};
  if ((mask & ~holds::kConstant) == holds::kImmediate) return immediate(0, half);
  if ((mask & holds::kRegister) != 0) return reg(0, half);
  if ((mask & holds::kShared) != 0) return reg(kFirstShared);
  return mask != 0 ? reg(kFirstPredicate) : Operand{};
}

uint64_t plainest(Generation generation, Opcode opcode) {
  Instruction instruction = {.opcode = opcode, .count = 2};
  if (is_fine_derivative(opcode)) instruction.type = Type::f32;
  const bool half = info(opcode).width == Width::half;
  for (unsigned slot = 0; slot < kMaxSources; ++slot) {
    instruction.results[slot] = first_legal(info(opcode).results[slot], half);
    instruction.sources[slot] = first_legal(info(opcode).sources[slot], half);
  }
  return encode(generation, instruction);
}

// For each opcode, a random walk among the words that decode to it. It knows nothing of the fields.
const std::vector<uint64_t>& random_words(Generation generation) {
  static std::vector<uint64_t> all[kGenerationCount];
  std::vector<uint64_t>& words = all[static_cast<size_t>(generation)];
  if (!words.empty()) return words;
  words = [generation] {
    std::vector<uint64_t> found;
    Random random(1);
    for (uint16_t index = kFirstOpcode; index < kOpcodeCount; ++index) {
      const Opcode opcode{index};
      if (!info(opcode).exists_in(generation)) continue;
      uint64_t word = plainest(generation, opcode);
      for (unsigned step = 0; step < (opcode == Opcode::mov ? 8000 : 600); ++step) {
        const unsigned first = random.below(61);
        const uint64_t changed = word ^ (random.next() & low_mask(1 + random.below(4))) << first;
        Instruction instruction;
        if (decode(generation, changed, instruction) && instruction.opcode == opcode)
          word = changed;
        // Some forms differ in many bits at once.
        if (step % 200 == 0) word = plainest(generation, opcode);
        if (step % 10 == 0) found.push_back(word);
      }
    }
    return found;
  }();
  return words;
}

Words dwords(const std::vector<uint64_t>& words) {
  Words code;
  for (const uint64_t word : words) code.insert(code.end(), {low_word(word), high_word(word)});
  return code;
}

Instruction decoded(Generation generation, uint64_t word) {
  Instruction instruction;
  REQUIRE(decode(generation, word, instruction));
  return instruction;
}

std::vector<std::string> disassemble_with(const std::string& program, std::string_view gpu,
                                          const Words& code) {
  std::string path = "/tmp/scoria-isa-XXXXXX";
  const int file = mkstemp(path.data());
  REQUIRE(write(file, code.data(), 4 * code.size()) == static_cast<ssize_t>(4 * code.size()));
  close(file);
  FILE* output = popen(fmt::format("'{}' -g FD{} {}", program, gpu.substr(1), path).c_str(), "r");
  REQUIRE(output != nullptr);
  std::vector<std::string> lines;
  for (char line[512]; std::fgets(line, sizeof line, output) != nullptr;)
    lines.emplace_back(trim(std::string_view(line).substr(std::string_view(line).find(']') + 1)));
  pclose(output);
  unlink(path.c_str());
  return lines;
}

constexpr Generation kA6xx = Generation::a6xx;
constexpr Generation kA7xx = Generation::a7xx;

TEST_CASE("every opcode survives encoding and decoding") {
  const Generation generation = GENERATE(kA6xx, kA7xx);
  std::set<Opcode> seen;
  for (const uint64_t word : random_words(generation)) {
    const Instruction instruction = decoded(generation, word);
    INFO(print(generation, instruction));
    CHECK(decoded(generation, encode(generation, instruction)) == instruction);
    seen.insert(instruction.opcode);
  }
  for (uint16_t index = kFirstOpcode; index < kOpcodeCount; ++index)
    CHECK(seen.contains(Opcode{index}) == info(Opcode{index}).exists_in(generation));
}

TEST_CASE("every opcode survives disassembling and assembling") {
  const Generation generation = GENERATE(kA6xx, kA7xx);
  for (const uint64_t word : random_words(generation)) {
    const Words code = dwords({encode(generation, decoded(generation, word))});
    const std::string text = disassemble(generation, code);
    INFO(text);
    CHECK(assemble(generation, text) == code);
    const Format format = info(decoded(generation, word).opcode).format;
    CHECK((text.find("raw") == std::string::npos || format == Format::move ||
           format == Format::alias));
  }
}

TEST_CASE("any words survive disassembling and assembling") {
  const Generation generation = GENERATE(kA6xx, kA7xx);
  Random random(2);
  std::vector<uint64_t> words;
  for (size_t index = 0; index < random_words(generation).size(); index += 3)
    words.push_back(random_words(generation)[index] ^ uint64_t{1} << random.below(64));
  const Words code = dwords(words);
  CHECK((assemble(generation, disassemble(generation, code)) == code));
}

TEST_CASE("the text is that of ir3-disasm") {
  const char* program = std::getenv("SCORIA_IR3_DISASM");
  if (program == nullptr) {
    WARN("skipped, as SCORIA_IR3_DISASM is not set");
    return;
  }
  const Gpu& gpu = *find_gpu(GENERATE("a660", "a750"));
  const Generation generation = gpu.generation;
  std::vector<uint64_t> words;
  for (const uint64_t word : random_words(generation)) {
    Instruction instruction = decoded(generation, word);
    // It cannot print a dot product without nops.
    if (info(instruction.opcode).format == Format::dot && instruction.nops == 0) continue;
    // It would print a label for a target within the code.
    if (info(instruction.opcode).format == Format::branch) instruction.offset |= 1 << 28;
    if (instruction.offset < 0 && info(instruction.opcode).format == Format::branch)
      instruction.offset &= ~(1 << 27);
    words.push_back(encode(generation, instruction));
  }
  const std::vector<std::string> lines = disassemble_with(program, gpu.name, dwords(words));
  REQUIRE(lines.size() == words.size());
  for (size_t index = 0; index < words.size(); ++index)
    CHECK(lines[index] == print(generation, decoded(generation, words[index])));
}

TEST_CASE("encodings that Turnip emits") {
  const auto [word, text] = GENERATE(table<uint64_t, std::string>({
      {0x0300000000000000, "end"},
      {0x00b0a0200000000c, "brao !p0.y, !p0.z, #12"},
      {0x038200000000000a, "shps #10"},
      {0x201100f40000003a, "mova a0.x, hr14.z"},
      {0x6780080000c180c2, "(nop3) sad.s32 r0.x, r48.z, r0.x, r48.y"},
      {0x646604ce10ff3008, "shrm r51.z, 8, r51.x, 255"},
      {0xa00c3105c0040009, "isam.v.base0 (u32)(x)r1.y, r1.x, s#0, t#0"},
      {0xc1061f0001800014, "stl.u32 l[r3.w], r2.z, 1"},
      {0xc706001004800188, "stc.u32 c[16], r49.x, 4"},
      {0xc036000b00c78100, "ldc.12.k.imm.base0 c[a1.x], 0, 0"},
      {0xc026020e05618100, "ldib.b.untyped.1d.u32.1.imm.base0 r3.z, r1.y, 1"},
      {0xc02608221e675100, "stib.b.untyped.1d.u32.2.imm.base0 r8.z, r7.z, 4"},
      {0xe09a000000000000, "fence.r.w"},
      {0xf042000000000000, "(sy)bar.g"},
  }));
  CHECK(assemble(kA6xx, text) == dwords({word}));
  CHECK(print(kA6xx, decoded(kA6xx, word)) == text);
}

TEST_CASE("encodings that are new on a7xx") {
  const auto [word, text] = GENERATE(table<uint64_t, std::string>({
      {0xfbc2100000000000, "(sy)(ss)(jp)lock"},
      {0xe2d2000000000000, "ccinv"},
      {0xc746006e08c00220, "stsc.u32 c[366], 16, 8"},
      {0xe44c000900000007, "alias.tex.f32.0 r2.y, c1.w"},
      {0xe4558007000000ff, "alias.rt.b32.0 rt1.w, (0xff)"},
      {0xc002041104c08023, "ldg.a.f32 r4.y, g[r0.z+r4.y+2], 4"},
      {0xc03c000905648142, "atomic.b.xchg.untyped.1d.u64.1.uniform.base1 r2.y, r1.y, r0.x"},
      {0xa0081f02e2000001, "isam.base0.1d (f32)(xyzw)r0.z, r0.x, t#16, a1.x"},
  }));
  CHECK(assemble(kA7xx, text) == dwords({word}));
  CHECK(print(kA7xx, decoded(kA7xx, word)) == text);
  CHECK_THAT(disassemble(kA6xx, dwords({word})), !contains(text));
}

TEST_CASE("the disassembly names branch targets and keeps what text cannot say") {
  const std::string text =
      "l0:\n"
      "  raw 0x2044400000000001 ; mov.f32f32 r0.x, (0.000000)\n"
      "  (jp)br !p0.y, #l3\n"
      "  jump #l0\n"
      "l3:\n"
      "  getone #100\n"
      "  raw 0xffffffffffffffff\n";
  CHECK(disassemble(kA6xx, assemble(kA6xx, text)) == text);
}

TEST_CASE("the assembler reads what people type") {
  CHECK(assemble(kA6xx,
                 "\xef\xbb\xbf(NOP1)(SS) (sy)ADD.F r0.x,r1.y , (neg) c2.z ; why\r\n\r\n"
                 "ldl.u16 hr0.x, l[ r1.x + 0x10 ], 1\r\n") ==
        assemble(kA6xx, "(sy)(ss)(nop1) add.f r0.x, r1.y, (neg)c2.z\nldl.u16 r0.x, l[r1.x+16], 1"));
}

TEST_CASE("the assembler names what is wrong") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"\nfrob.f r0.x", "2: 'frob.f' is not an instruction"},
      {"jump #nowhere", "1: there is no label nowhere"},
      {"a:\na:", "2: a is defined twice"},
      {"add.u r0.x, r0.q, 1", "expected one of x y z w, but found 'q, 1'"},
      {"add.u r0.x, r64.x, 1", "64 is not from 0 to 63"},
      {"add.u r0.x, r0.x", "expected ',', but the line ends"},
      {"add.u r0.x, r0.x, 1024", "does not fit"},
      {"add.u r0.x, r0.x, hr0.x", "does not fit"},
      {"add.f r0.x, r0.x, 1", "an operand is not allowed"},
      {"add.u r0.x, (neg)r0.x, 1", "a modifier is not allowed"},
      {"mad.f32 r0.x, r0.x, c0.x, r0.x", "an operand is not allowed"},
      {"mad.f32 r0.x, hr0.x, r0.x, r0.x", "hr0.x has the wrong width"},
      {"(ss)ldg.u32 r0.x, g[r0.x], 1", "a modifier is not allowed"},
      {"(rpt1)rcp r0.x, r0.x", "a modifier is not allowed"},
      {"ldl.u32 r0.x, l[r0.x+4096], 1", "does not fit"},
      {"end now", "expected the end of the line"},
  }));
  CHECK_THROWS_WITH(assemble(kA6xx, text), contains(message));
}

TEST_CASE("every half float converts both ways") {
  for (uint32_t bits = 0; bits < kExponent16; ++bits) {
    const double value = half_to_float(bits);
    const double middle = bits + 1 < kExponent16 ? (value + half_to_float(bits + 1)) / 2 : 65520;
    if (float_to_half(-value) != (bits | kSign16) || float_to_half(middle) != bits + bits % 2 ||
        float_to_half(middle, FloatRounding::toward_zero) != bits ||
        float_to_half(middle, FloatRounding::up) != bits + 1) {
      FAIL(bits);
    }
  }
  CHECK(half_to_float(0x3e00) == 1.5F);
  CHECK(half_to_float(1) == 0x1p-24F);
  CHECK(float_to_half(1e300, FloatRounding::down) == 0x7bff);
}

}  // namespace
}  // namespace scoria::adreno::isa
