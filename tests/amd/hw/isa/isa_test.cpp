#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sstream>

#include "amd/hw/isa/assembly.h"
#include "amd/hw/isa/syntax.h"
#include "random_instructions.h"
#include "support/catch.h"
#include "support/text_test.h"
#include "util/random.h"
#include "util/text.h"

namespace scoria::amd::isa {
namespace {

using Words = std::vector<uint32_t>;
using test::contains;

constexpr Generation kGfx10 = Generation::gfx10_3;

struct Target {
  const Gpu& gpu;
  unsigned wave_size;
};

Target generate_target() {
  const auto [name, wave_size] = GENERATE(table<const char*, unsigned>(
      {{"gfx1030", 32}, {"gfx1030", 64}, {"gfx900", 64}, {"gfx1100", 32}, {"gfx1100", 64}}));
  return {*find_gpu(name), wave_size};
}

Words encoded(const Instruction& instruction, Generation generation) {
  Words words(kMaxInstructionDwords);
  words.resize(encode(instruction, generation, words.data()));
  return words;
}

// The hardware has these forms and RADV emits them, but llvm-mc 19 has no text for them.
bool is_unknown_to_llvm(const Instruction& instruction, Generation generation) {
  using enum Opcode;
  if (instruction.interpolation.high_result) return true;
  for (unsigned slot = 0; slot < kMaxOperands; ++slot) {
    const bool modified = (instruction.modifiers.neg | instruction.modifiers.abs) >> slot & 1;
    if (modified && instruction.operands[slot] == kLiteral &&
        info(instruction.opcode).operands[slot].type == Type::f64) {
      return true;
    }
  }
  const OpcodeInfo& own = info(instruction.opcode, generation);
  const bool has_halves = traits(generation).has_register_halves;
  if (instruction.opcode == v_mov_b16 || instruction.opcode == v_swap_b16) return true;
  if (is_dpp(instruction.encoding) && !has_halves)
    return own.format == Format::vopc || instruction.opcode == v_pk_fmac_f16;
  if (instruction.modifiers.op_sel == 0) return false;
  for (const Opcode opcode :
       {v_mul_lo_u16, v_max_u16, v_max_i16, v_min_u16, v_min_i16, v_lshrrev_b16, v_ashrrev_i16,
        v_lshlrev_b16, v_and_b16, v_or_b16, v_xor_b16, v_cndmask_b16, v_minmax_f16, v_maxmin_f16}) {
    if (instruction.opcode == opcode) return true;
  }
  return is_short_vector(own.format);
}

// Runs llvm-mc, and returns the words of each instruction with the text that it prints for them.
std::vector<std::pair<std::string, Words>> run_llvm(const std::string& text, Target target,
                                                    std::string_view action,
                                                    std::string_view program = SCORIA_LLVM_MC) {
  if (program.empty()) FAIL("this test needs llvm-mc");
  char path[] = "isa_test_XXXXXX";
  close(mkstemp(path));
  const std::string command =
      fmt::format("'{}' -triple=amdgcn -mcpu={} -mattr=+wavefrontsize{} {} -show-encoding -o {}",
                  program, target.gpu.name, target.wave_size, action, path);
  FILE* input = popen(command.c_str(), "w");
  REQUIRE(input != nullptr);
  std::fputs(text.c_str(), input);
  const int status = pclose(input);
  std::istringstream listing(status == 0 ? test::read_file(path) : "");
  std::remove(path);
  REQUIRE(status == 0);

  std::vector<std::pair<std::string, Words>> lines;
  for (std::string line; std::getline(listing, line);) {
    const size_t start = line.find("encoding: [");
    if (start == std::string::npos) continue;
    std::vector<uint8_t> bytes;
    for (size_t at = line.find("0x", start); at != std::string::npos;
         at = line.find("0x", at + 1)) {
      bytes.push_back(std::stoul(line.substr(at, 4), nullptr, 16));
    }
    Words& words = lines.emplace_back(line, bytes.size() / 4).second;
    std::memcpy(words.data(), bytes.data(), bytes.size());
  }
  return lines;
}

std::vector<Instruction> instructions_for_llvm(Target target) {
  const Generation generation = target.gpu.generation;
  std::vector<Instruction> instructions = random_instructions(generation, target.wave_size);
  std::erase_if(instructions, [&](const auto& one) { return is_unknown_to_llvm(one, generation); });
  return instructions;
}

std::string bytes_of(const std::vector<Instruction>& instructions, Generation generation) {
  std::string bytes;
  for (const Instruction& instruction : instructions) {
    const Words words = encoded(instruction, generation);
    for (const std::byte byte : std::as_bytes(std::span(words))) {
      append(bytes, "{:#x} ", static_cast<unsigned>(byte));
    }
    bytes += '\n';
  }
  return bytes;
}

std::string mnemonic_of(const std::string& line) {
  std::string word;
  std::istringstream(line) >> word;
  for (const std::string_view suffix : {"_dpp", "_e32", "_e64"}) {
    if (word.ends_with(suffix)) word.resize(word.size() - suffix.size());
  }
  return word;
}

TEST_CASE("every opcode survives encoding, decoding, printing and assembling") {
  const auto [gpu, wave_size] = generate_target();
  const Generation generation = gpu.generation;
  for (const Instruction& instruction : random_instructions(generation, wave_size)) {
    const std::string text = print(instruction, generation, wave_size);
    INFO(gpu.name << ": " << text);
    const Words words = encoded(instruction, generation);
    Instruction decoded;
    CHECK(decode(words, generation, decoded) == words.size());
    CHECK((decoded == instruction));
    CHECK(decode(std::span(words).first(words.size() - 1), generation, decoded) == 0);
    CHECK(assemble(text, generation, wave_size) == words);
  }
}

TEST_CASE("llvm-mc assembles the text of every opcode into the same words") {
  const Target target = generate_target();
  const Generation generation = target.gpu.generation;
  const std::vector<Instruction> instructions = instructions_for_llvm(target);
  std::string text;
  for (const Instruction& one : instructions)
    text += print(one, generation, target.wave_size) + '\n';
  const auto expected = run_llvm(text, target, "-assemble");
  REQUIRE(expected.size() == instructions.size());
  for (size_t index = 0; index < expected.size(); ++index) {
    INFO(target.gpu.name << ": " << print(instructions[index], generation, target.wave_size));
    CHECK(encoded(instructions[index], generation) == expected[index].second);
  }
}

TEST_CASE("llvm-mc reads the words of every opcode as the same mnemonic") {
  const Target target = generate_target();
  const Generation generation = target.gpu.generation;
  const std::vector<Instruction> instructions = instructions_for_llvm(target);
  const auto read = run_llvm(bytes_of(instructions, generation), target, "-disassemble");
  REQUIRE(read.size() == instructions.size());
  for (size_t index = 0; index < read.size(); ++index) {
    const std::string text = print(instructions[index], generation, target.wave_size);
    INFO(target.gpu.name << ": " << text);
    CHECK(mnemonic_of(text) == mnemonic_of(read[index].first));
  }
}

TEST_CASE("llvm-mc 22 finds the same halves of registers") {
  if (std::string_view(SCORIA_LLVM_MC_22).empty()) {
    WARN("llvm-mc-22 is not installed");
    return;
  }
  const Target target = {*find_gpu("gfx1100"), 64};
  const Generation generation = target.gpu.generation;
  std::vector<Instruction> instructions = random_instructions(generation, target.wave_size);
  std::erase_if(instructions, [&](const Instruction& one) {
    // LLVM names the halves of vector registers only, and has no long encoding for v_swap_b16.
    const bool has_scalar = one.operands[0] < kFirstVgpr || one.operands[1] < kFirstVgpr ||
                            (one.operands[2] < kFirstVgpr && one.opcode != Opcode::v_cndmask_b16);
    return !is_unknown_to_llvm(one, generation) || has_scalar ||
           (one.opcode == Opcode::v_swap_b16 && one.encoding == Encoding::vop3);
  });
  const auto read = run_llvm(bytes_of(instructions, generation), target,
                             "-disassemble -mattr=+real-true16", SCORIA_LLVM_MC_22);
  REQUIRE(read.size() == instructions.size());
  for (size_t index = 0; index < read.size(); ++index) {
    std::string text = read[index].first;
    INFO(text);
    // The list says again what the names do, and has a length of its own for each opcode.
    if (const size_t at = text.find("op_sel:"); at != std::string::npos)
      text.erase(at, text.find(']', at) + 1 - at);
    CHECK(assemble(text, generation, 64) == encoded(instructions[index], generation));
  }
}

TEST_CASE("any words survive disassembling and assembling") {
  const auto generation = static_cast<Generation>(GENERATE(range(size_t{0}, kGenerationCount)));
  Random random(1);
  for (const Instruction& instruction : random_instructions(generation, 64)) {
    Words words = encoded(instruction, generation);
    words[random.below(words.size())] ^= 1U << random.below(32);
    const std::string text = disassemble(words, generation, 64);
    INFO(text);
    CHECK(assemble(text, generation, 64) == words);
  }
}

TEST_CASE("a generation refuses what it lacks") {
  const auto [gpu, text, message] = GENERATE(table<const char*, std::string, std::string>({
      {"gfx900", "v_fmac_f32 v0, v1, v2", "this generation lacks it"},
      {"gfx900", "v_fma_f32 v0, v1, v2, 0x1234", "an operand is not allowed"},
      {"gfx900", "s_mov_b32 null, 0", "an operand is not allowed"},
      {"gfx900", "s_mov_b32 s102, 0", "'s102' is not a register"},
      {"gfx900", "v_mov_b32 v0, v1 row_share:1", "a modifier is not allowed"},
      {"gfx900", "global_load_dword v0, v[0:1], off dlc", "does not fit"},
      {"gfx900", "scratch_load_dword v0, off, off", "does not fit"},
      {"gfx900", "image_load v0, [v1, v3], s[0:7] dmask:1 da", "the wrong addresses"},
      {"gfx1030", "v_mov_b32 v0, v1 row_bcast:15", "a modifier is not allowed"},
      {"gfx1030", "v_add_f16 v0.h, v1, v2", "a modifier is not allowed"},
      {"gfx1100", "v_mov_b32 v0, v1 dst_sel:WORD_1", "it lacks this encoding"},
      {"gfx1100", "v_add_f16_e32 v128, v1, v2", "does not fit"},
      {"gfx1100", "exp param0 v0, off, off, off", "a modifier is not allowed"},
      {"gfx1100", "v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v2, v2", "does not fit"},
      {"gfx1100", "v_dual_and_b32 v0, v1, v2 :: v_dual_mov_b32 v1, v2", "issued together"},
  }));
  CHECK_THROWS_WITH(assemble(text, find_gpu(gpu)->generation, 64), contains(message));
}

TEST_CASE("twins are mutual") {
  for (uint16_t index = kFirstOpcode; index < kOpcodeCount; ++index) {
    const Opcode twin = kOpcodeTable[index].swapped;
    if (twin != kNoOpcode) CHECK(info(twin).swapped == Opcode{index});
  }
  CHECK(info(Opcode::v_cmp_lt_f32).swapped == Opcode::v_cmp_gt_f32);
  CHECK(info(Opcode::v_add_f32).swapped == Opcode::v_add_f32);
  CHECK(info(Opcode::s_sub_u32).swapped == kNoOpcode);
}

TEST_CASE("inline constants depend on the type") {
  CHECK(inline_constant(64, Type::b32) == 192);
  CHECK(inline_constant(0xfffffff0, Type::b32) == 208);
  CHECK(inline_constant(0x3f800000, Type::b32) == 242);
  CHECK(inline_constant(0x3c00, Type::f16) == 242);
  CHECK(inline_constant(~uint64_t{0}, Type::b64) == 193);
  CHECK_FALSE(inline_constant(65, Type::b32));
  CHECK_FALSE(inline_constant(0xffffffff, Type::b64));
  CHECK_FALSE(inline_constant(0x3f800000, Type::b64));
}

TEST_CASE("the disassembly names branch targets and keeps what text cannot say") {
  const std::string text =
      "L1:\n"
      "  .long 0xbe8003ff, 0x00000001 ; s_mov_b32 s0, 0x1\n"
      "  s_cbranch_scc0 L2\n"
      "  s_branch L1\n"
      "L2:\n"
      "  s_waitcnt vmcnt(17) lgkmcnt(0)\n"
      "  .long 0xffffffff\n";
  CHECK(disassemble(assemble(text, kGfx10, 32), kGfx10, 32) == text);
}

TEST_CASE("the assembler reads what people type") {
  const Words clean =
      assemble("v_add_f32_e32 v0, 0x3fc00000, v1\nv_add_f32_e64 v0, v1, s0\n", kGfx10, 32);
  CHECK(assemble("\xef\xbb\xbfV_ADD_F32 v0, 1.5, v1\r\n\r\n v_add_f32 v0,v1,s0 ; why\r\n", kGfx10,
                 32) == clean);
}

TEST_CASE("the assembler names what is wrong") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"\nv_frob v0", "2: 'v_frob' is not an instruction"},
      {"s_branch nowhere\ns_endpgm", "1: there is no label nowhere"},
      {"a:\na:", "2: a is defined twice"},
      {"s_mov_b64 s0, 0", "needs 2 registers where it has s0"},
      {"s_mov_b64 s[1:2], 0", "an operand is not allowed"},
      {"s_mov_b32 s0, v0", "an operand is not allowed"},
      {"v_mov_b32 v256, 0", "'v256' is not a register"},
      {"s_add_u32 s0, 100, 200", "only one literal"},
      {"v_add_f32_e32 v0, -v0, v1", "a modifier is not allowed"},
      {"v_add_f32_e32 v0, v0, s1", "does not fit"},
      {"ds_read_b32 v0, v1 offset:65536", "does not fit"},
      {"exp mrt8 v0, off, off, off", "'mrt8' is no target of an export"},
      {"v_interp_p1_f32 v0, v1, attr0", "'attr0' is not an attribute"},
      {"image_load v0, [v1, v2, v3], s[0:7] dmask:1 dim:SQ_RSRC_IMG_2D", "the wrong addresses"},
      {"image_load v0, v1, s[0:7] dmask:3 dim:SQ_RSRC_IMG_1D", "needs 2 registers where it has v0"},
      {"ds_read_b32 v0, v1 glc", "'glc' is no modifier of ds_read_b32"},
  }));
  CHECK_THROWS_WITH(assemble(text, kGfx10, 32), contains(message));
}

}  // namespace
}  // namespace scoria::amd::isa
