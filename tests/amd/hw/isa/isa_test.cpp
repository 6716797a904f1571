#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sstream>

#include "amd/hw/isa/assembly.h"
#include "amd/hw/isa/syntax.h"
#include "support/catch.h"
#include "support/text_test.h"
#include "util/random.h"
#include "util/text.h"

namespace scoria::amd::isa {
namespace {

using Words = std::vector<uint32_t>;
using test::contains;

// Makes legal instructions with random operands and modifiers.
class Generator {
 public:
  Generator(Opcode opcode, Encoding encoding, unsigned wave_size, Random& random)
      : opcode_(info(opcode)), wave_size_(wave_size), random_(random) {
    made_ = {.opcode = opcode, .encoding = encoding};
    is_long_ = encoding == Encoding::vop3 || opcode_.format >= Format::vop3;
  }

  Instruction make() {
    if (opcode_.format == Format::mimg) return image_access();
    if (opcode_.format == Format::exp) return export_data();
    if (is_interpolation(opcode_.format)) return interpolation();
    if (opcode_.format == Format::smem || opcode_.format >= Format::ds) return memory_access();
    for (unsigned slot = 0; slot < kMaxResults; ++slot) {
      if (opcode_.results[slot].used()) made_.results[slot] = pick(opcode_.results[slot], false);
    }
    for (unsigned slot = 0; slot < syntax::operand_count(opcode_); ++slot) {
      made_.operands[slot] = operand(slot);
    }
    if (opcode_.immediate != Immediate::none) made_.immediate = random_.next();
    if (opcode_.immediate == Immediate::wait_counts) made_.immediate &= WaitCounts{}.pack();
    if (is_valu(opcode_.format)) modifiers();
    return made_;
  }

 private:
  bool coin() { return random_.below(2); }

  Code pick(Slot slot, bool is_operand) {
    const unsigned size = dwords(slot.type, wave_size_);
    if (slot.file == File::vgpr) return vgpr(random_.below(kVgprCount - size + 1));
    const bool implied =
        !is_long_ && (made_.encoding != Encoding::sdwa || opcode_.format != Format::vopc);
    if (slot.type == Type::lane_mask && implied) return kVcc;
    if (size <= 2 && random_.below(4) == 0) return is_operand && coin() ? kExec : kVcc;
    return sgpr(random_.below(kSgprCount / size) * size);
  }

  Code operand(unsigned index) {
    const Slot slot = opcode_.operands[index];
    if (slot.file == File::literal) return literal();
    if (slot.file == File::vgpr || slot.file == File::sgpr)
      return pick(slot, slot.type != Type::lane_mask);
    const bool vector = is_valu(opcode_.format);
    const bool only_vgpr = vector && !is_long_ && made_.encoding != Encoding::sdwa &&
                           (index != 0 || made_.encoding != Encoding::native);
    if (slot.file == File::any && (only_vgpr || coin())) return pick({slot.type, File::vgpr}, true);
    // One scalar at most keeps every opcode within the limit of the constant bus.
    if (coin() || (vector && has_scalar_) || opcode_.has(Property::reads_m0) ||
        opcode_.has(Property::reads_vcc)) {
      return slot.type == Type::b16 || coin() ? kZero + random_.below(81) : 240 + random_.below(9);
    }
    has_scalar_ = true;
    const bool takes_literal =
        made_.encoding != Encoding::sdwa && (!opcode_.has(Property::cross_lane) || index != 1);
    return takes_literal && coin() ? literal() : pick({slot.type, File::sgpr}, true);
  }

  Code literal() {
    const bool half =
        opcode_.operands[0].type <= Type::f16 || opcode_.operands[1].type == Type::f16;
    made_.literal = half ? 0x101 + 2 * random_.below(0x7000) : 0x10001 + 2 * random_.below(1 << 30);
    return kLiteral;
  }

  void modifiers() {
    Modifiers& modifiers = made_.modifiers;
    const Encoding encoding = made_.encoding;
    if (encoding == Encoding::dpp8)
      made_.dpp = {.control = random_.below(1 << 24), .fetch_inactive = coin()};
    if (encoding == Encoding::dpp16) dpp16();
    if (!is_long_ && encoding != Encoding::sdwa && encoding != Encoding::dpp16) return;
    for (unsigned slot = 0; slot < syntax::operand_count(opcode_); ++slot) {
      const bool selects = made_.opcode == Opcode::v_cndmask_b32 && slot < 2;
      if (is_float(opcode_.operands[slot].type) || selects) {
        modifiers.neg |= coin() << slot;
        modifiers.abs |= (coin() && !opcode_.results[1].used()) << slot;
      } else if (encoding == Encoding::sdwa && slot < 2) {
        made_.sdwa.sign_extend |= coin() << slot;
      }
      if (encoding == Encoding::sdwa && slot < 2)
        made_.sdwa.operands[slot] = SdwaSelect(random_.below(7));
      if (opcode_.format == Format::vop3p) modifiers.op_sel_hi |= coin() << slot;
    }
    if (encoding == Encoding::dpp16) return;
    modifiers.clamp = opcode_.has(Property::clamp) && coin();
    if (opcode_.has(Property::omod)) modifiers.omod = OutputModifier(random_.below(4));
    if (opcode_.has(Property::op_sel)) {
      for (const unsigned bit : syntax::op_sel_bits(opcode_)) modifiers.op_sel |= coin() << bit;
    }
    if (encoding == Encoding::sdwa && opcode_.format != Format::vopc) {
      made_.sdwa.result = SdwaSelect(random_.below(7));
      made_.sdwa.unused = SdwaUnused(random_.below(3));
    }
  }

  void dpp16() {
    const uint32_t controls[] = {
        random_.below(256), kDppRowMirror, kDppRowHalfMirror,
        syntax::kDppRowControls[random_.below(5)].number + 1 + random_.below(15)};
    made_.dpp = {controls[random_.below(4)], static_cast<uint8_t>(random_.below(16)),
                 static_cast<uint8_t>(random_.below(16)), coin(), coin()};
  }

  int32_t offset() {
    switch (opcode_.format) {
      case Format::smem:
        return static_cast<int32_t>(random_.below(1 << 20));
      case Format::ds:
        return static_cast<int32_t>(
            random_.below(opcode_.has(Property::two_offsets) ? 256 : 65536));
      case Format::global:
      case Format::scratch:
        return static_cast<int32_t>(random_.below(4096)) - 2048;
      default:
        return static_cast<int32_t>(random_.below(opcode_.format == Format::flat ? 2048 : 4096));
    }
  }

  Instruction memory_access() {
    if (!opcode_.results[0].used() && !opcode_.operands[0].used()) return made_;
    const Format format = opcode_.format;
    MemoryFields& memory = made_.memory;
    memory.offset = offset();
    if (opcode_.has(Property::two_offsets)) memory.offset1 = random_.next();
    if (format != Format::ds) {
      memory.glc = coin();
      memory.dlc = coin() && !opcode_.is_atomic();
    }
    memory.slc = is_vmem(format) && coin();
    if (result_dwords(made_, 0, wave_size_) != 0)
      made_.results[0] = pick(opcode_.results[0], false);
    for (unsigned slot = 0; slot < kMaxOperands; ++slot) {
      if (opcode_.operands[slot].used()) made_.operands[slot] = pick(opcode_.operands[slot], false);
    }
    if (format == Format::smem && coin()) made_.operands[kSmemOffset] = kOff;
    if ((format == Format::global || format == Format::scratch) && coin())
      made_.operands[kScalarBase] = kOff;
    if (format == Format::scratch && (made_.operands[kScalarBase] != kOff || coin()))
      made_.operands[kAddress] = kOff;
    if (format == Format::mtbuf) memory.format = random_.below(128);
    if (is_buffer(format)) {
      memory.offen = coin();
      memory.idxen = coin();
      made_.operands[kAddress] = memory.offen || memory.idxen ? vgpr(random_.below(255)) : kOff;
      if (coin()) made_.operands[kScalarOffset] = kZero + random_.below(65);
      if (opcode_.is_atomic() && memory.glc) made_.results[0] = made_.operands[kData];
    }
    return made_;
  }

  Instruction image_access() {
    ImageFields& image = made_.image;
    const bool samples = opcode_.operands[kSampler].used();
    const bool compares = opcode_.operands[kData].type == Type::b64;
    image.dimension =
        Dimension(random_.below(samples || opcode_.has(Property::takes_level) ? 6 : 8));
    image.dmask = opcode_.has(Property::gathers) ? 1 << random_.below(4) : 1 + random_.below(15);
    if (opcode_.is_atomic()) image.dmask = coin() ? 3 : compares ? 15 : 1;
    image.unnormalized = coin();
    image.a16 = coin();
    image.d16 =
        opcode_.has(Property::reads_memory) != opcode_.has(Property::writes_memory) && coin();
    made_.memory = {.glc = coin(), .slc = coin(), .dlc = coin() && !opcode_.is_atomic()};
    const Code data = vgpr(random_.below(252));
    if (result_dwords(made_, 0, wave_size_) != 0) made_.results[0] = data;
    made_.operands = {vgpr(random_.below(240)), opcode_.operands[kData].used() ? data : kOff,
                      sgpr(4 * random_.below(24)), samples ? sgpr(4 * random_.below(24)) : kOff};
    const unsigned scattered = coin() ? image_address_dwords(opcode_, image) - 1 : 0;
    for (unsigned index = 0; index < scattered; ++index) {
      image.more_addresses[index] = vgpr(random_.below(kVgprCount));
    }
    return made_;
  }

  Instruction export_data() {
    const unsigned targets[] = {random_.below(10), kExportPosition + random_.below(4),
                                kExportPrimitive, kExportParameter + random_.below(32)};
    made_.exported = {static_cast<uint8_t>(targets[random_.below(4)]), coin(), coin(), coin()};
    for (unsigned slot = 0; slot < (made_.exported.compressed ? 2 : kMaxOperands); ++slot) {
      if (coin()) made_.operands[slot] = pick(opcode_.operands[slot], true);
    }
    return made_;
  }

  Instruction interpolation() {
    InterpolationFields& fields = made_.interpolation;
    fields.attribute = random_.below(32);
    fields.channel = random_.below(4);
    fields.high = opcode_.format == Format::vintrp_long && coin();
    fields.high_result = opcode_.results[0].type == Type::f16 && coin();
    if (!opcode_.operands[0].used()) fields.parameter = Parameter(random_.below(3));
    made_.results[0] = pick(opcode_.results[0], false);
    for (unsigned slot = 0; slot < syntax::operand_count(opcode_); ++slot) {
      made_.operands[slot] = pick(opcode_.operands[slot], true);
    }
    return made_;
  }

  const OpcodeInfo& opcode_;
  unsigned wave_size_;
  Random& random_;
  Instruction made_;
  bool is_long_ = false;
  bool has_scalar_ = false;
};

std::vector<Instruction> random_instructions(unsigned wave_size) {
  Random random(wave_size);
  std::vector<Instruction> instructions;
  for (uint16_t index = kFirstOpcode; index < kOpcodeCount; ++index) {
    const OpcodeInfo& opcode = kOpcodeTable[index];
    std::vector<Encoding> encodings = {Encoding::native};
    if (opcode.has(Property::vop3)) encodings.push_back(Encoding::vop3);
    if (opcode.has(Property::sdwa)) encodings.push_back(Encoding::sdwa);
    if (opcode.has(Property::dpp))
      encodings.insert(encodings.end(), {Encoding::dpp16, Encoding::dpp8});
    for (const Encoding encoding : encodings) {
      for (int round = 0; round < 8; ++round) {
        instructions.push_back(Generator(Opcode{index}, encoding, wave_size, random).make());
      }
    }
  }
  return instructions;
}

Words encoded(const Instruction& instruction) {
  Words words(kMaxInstructionDwords);
  words.resize(encode(instruction, words.data()));
  return words;
}

// The hardware has these forms and RADV emits them, but llvm-mc 19 has no text for them on gfx10.
bool is_unknown_to_llvm(const Instruction& instruction) {
  using enum Opcode;
  if (instruction.interpolation.high_result) return true;
  for (unsigned slot = 0; slot < kMaxOperands; ++slot) {
    const bool modified = (instruction.modifiers.neg | instruction.modifiers.abs) >> slot & 1;
    if (modified && instruction.operands[slot] == kLiteral &&
        info(instruction.opcode).operands[slot].type == Type::f64) {
      return true;
    }
  }
  if (instruction.encoding >= Encoding::dpp16)
    return info(instruction.opcode).format == Format::vopc || instruction.opcode == v_pk_fmac_f16;
  for (const Opcode opcode : {v_mul_lo_u16, v_max_u16, v_max_i16, v_min_u16, v_min_i16,
                              v_lshrrev_b16, v_ashrrev_i16, v_lshlrev_b16}) {
    if (instruction.opcode == opcode) return instruction.modifiers.op_sel != 0;
  }
  return false;
}

// The words of each line, as llvm-mc assembles them.
std::vector<Words> assemble_with_llvm(const std::string& text, unsigned wave_size) {
  char path[] = "isa_test_XXXXXX";
  close(mkstemp(path));
  const std::string command =
      fmt::format("'{}' -triple=amdgcn -mcpu=gfx1030 -mattr=+wavefrontsize{} -show-encoding -o {}",
                  SCORIA_LLVM_MC, wave_size, path);
  FILE* input = popen(command.c_str(), "w");
  REQUIRE(input != nullptr);
  std::fputs(text.c_str(), input);
  const int status = pclose(input);
  std::istringstream listing(status == 0 ? test::read_file(path) : "");
  std::remove(path);
  REQUIRE(status == 0);

  std::vector<Words> lines;
  for (std::string line; std::getline(listing, line);) {
    const size_t start = line.find("encoding: [");
    if (start == std::string::npos) continue;
    std::vector<uint8_t> bytes;
    for (size_t at = line.find("0x", start); at != std::string::npos;
         at = line.find("0x", at + 1)) {
      bytes.push_back(std::stoul(line.substr(at, 4), nullptr, 16));
    }
    std::memcpy(lines.emplace_back(bytes.size() / 4).data(), bytes.data(), bytes.size());
  }
  return lines;
}

TEST_CASE("every opcode survives encoding, decoding, printing and assembling") {
  const unsigned wave_size = GENERATE(32, 64);
  for (const Instruction& instruction : random_instructions(wave_size)) {
    const std::string text = print(instruction, wave_size);
    INFO(text);
    const Words words = encoded(instruction);
    Instruction decoded;
    CHECK(decode(words, decoded) == words.size());
    CHECK((decoded == instruction));
    CHECK(decode(std::span(words).first(words.size() - 1), decoded) == 0);
    CHECK(assemble(text, wave_size) == words);
  }
}

TEST_CASE("llvm-mc assembles the text of every opcode into the same words") {
  if (std::string_view(SCORIA_LLVM_MC).empty()) FAIL("this test needs llvm-mc");
  const unsigned wave_size = GENERATE(32, 64);
  std::vector<Instruction> instructions = random_instructions(wave_size);
  std::erase_if(instructions, is_unknown_to_llvm);
  std::string text;
  for (const Instruction& instruction : instructions) text += print(instruction, wave_size) + '\n';
  const std::vector<Words> expected = assemble_with_llvm(text, wave_size);
  REQUIRE(expected.size() == instructions.size());
  for (size_t index = 0; index < expected.size(); ++index) {
    INFO(print(instructions[index], wave_size));
    CHECK(encoded(instructions[index]) == expected[index]);
  }
}

TEST_CASE("any words survive disassembling and assembling") {
  Random random(1);
  for (const Instruction& instruction : random_instructions(64)) {
    Words words = encoded(instruction);
    words[random.below(words.size())] ^= 1U << random.below(32);
    const std::string text = disassemble(words, 64);
    INFO(text);
    CHECK(assemble(text, 64) == words);
  }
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
  CHECK(disassemble(assemble(text, 32), 32) == text);
}

TEST_CASE("the assembler reads what people type") {
  const Words clean = assemble("v_add_f32_e32 v0, 0x3fc00000, v1\nv_add_f32_e64 v0, v1, s0\n", 32);
  CHECK(assemble("\xef\xbb\xbfV_ADD_F32 v0, 1.5, v1\r\n\r\n v_add_f32 v0,v1,s0 ; why\r\n", 32) ==
        clean);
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
  CHECK_THROWS_WITH(assemble(text, 32), contains(message));
}

}  // namespace
}  // namespace scoria::amd::isa
