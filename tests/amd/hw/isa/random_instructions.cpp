#include "random_instructions.h"

#include "amd/hw/isa/legality.h"
#include "amd/hw/isa/syntax.h"
#include "util/random.h"

namespace scoria::amd::isa {
namespace {

// Makes legal instructions with random operands and modifiers.
class Generator {
 public:
  Generator(Opcode opcode, Encoding encoding, Generation generation, unsigned wave_size,
            Random& random)
      : opcode_(info(opcode, generation)),
        traits_(traits(generation)),
        wave_size_(wave_size),
        random_(random) {
    made_ = {.opcode = opcode, .encoding = encoding};
    is_long_ =
        encoding == Encoding::vop3 || is_vop3_dpp(encoding) || opcode_.format >= Format::vop3;
  }

  Instruction make() {
    if (opcode_.format == Format::mimg) return image_access();
    if (opcode_.format == Format::exp) return export_data();
    if (is_interpolation(opcode_.format) || opcode_.format == Format::ldsdir)
      return interpolation();
    if (opcode_.format == Format::smem || opcode_.format >= Format::ds) return memory_access();
    for (unsigned slot = 0; slot < kMaxResults; ++slot) {
      if (opcode_.results[slot].used()) made_.results[slot] = pick(opcode_.results[slot], false);
    }
    for (unsigned slot = 0; slot < syntax::operand_count(opcode_); ++slot) {
      made_.operands[slot] = operand(slot);
    }
    if (made_.opcode == Opcode::s_waitcnt_vscnt) made_.operands[0] = kNull;
    if (opcode_.immediate != Immediate::none) made_.immediate = random_.next();
    if (opcode_.immediate == Immediate::wait_counts) made_.immediate = wait_counts();
    if (opcode_.format == Format::vinterp) made_.interpolation.wait = random_.below(8);
    if (opcode_.immediate == Immediate::alu_delay && coin()) made_.immediate &= 0x3bb;
    if (is_valu(opcode_.format)) modifiers();
    return made_;
  }

 private:
  bool coin() { return random_.below(2); }

  uint16_t wait_counts() {
    WaitCounts counts = WaitCounts::unpack(random_.next());
    if (counts.lgkm >= traits_.max_lgkm_count) counts.lgkm = WaitCounts::kMaxLgkm;
    return counts.pack();
  }

  Code pick(Slot slot, bool is_operand) {
    const unsigned size = dwords(slot.type, wave_size_);
    const bool is_halved = traits_.has_register_halves && is_half(slot.type) && !is_long_;
    if (slot.file == File::vgpr) return vgpr(random_.below((kVgprCount >> is_halved) - size + 1));
    const bool implied =
        !is_long_ && (made_.encoding != Encoding::sdwa || opcode_.format != Format::vopc);
    if (slot.type == Type::lane_mask && implied) return kVcc;
    if (size <= 2 && random_.below(4) == 0) return is_operand && coin() ? kExec : kVcc;
    return sgpr(random_.below(traits_.sgprs / size) * size);
  }

  Code operand(unsigned index) {
    const Slot slot = opcode_.operands[index];
    if (slot.file == File::literal) return literal();
    if (slot.file == File::vgpr || slot.file == File::sgpr)
      return pick(slot, slot.type != Type::lane_mask);
    const bool vector = is_valu(opcode_.format);
    const bool only_vgpr =
        is_dpp(made_.encoding)
            ? index < 2
            : vector && !is_long_ && made_.encoding != Encoding::sdwa && index != 0;
    const bool bus_is_full =
        traits_.constant_bus_limit == 1 &&
        (opcode_.operands[2].type == Type::lane_mask || opcode_.operands[1].file == File::literal ||
         opcode_.operands[2].file == File::literal);
    if (slot.file == File::any && (only_vgpr || coin())) return pick({slot.type, File::vgpr}, true);
    // One scalar at most keeps every opcode within the limit of the constant bus.
    if (coin() || (vector && has_scalar_) || bus_is_full || opcode_.has(Property::reads_m0) ||
        opcode_.has(Property::reads_vcc)) {
      return slot.type == Type::b16 || coin() ? kZero + random_.below(81) : 240 + random_.below(9);
    }
    has_scalar_ = true;
    const bool takes_literal = made_.encoding != Encoding::sdwa && !is_dpp(made_.encoding) &&
                               (!is_long_ || traits_.has_vop3_literals) &&
                               (!opcode_.has(Property::cross_lane) || index != 1);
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
    if (encoding == Encoding::dual) return;
    if (is_dpp8(encoding))
      made_.dpp = {.control = random_.below(1 << 24), .fetch_inactive = coin()};
    if (is_dpp16(encoding)) dpp16();
    if (opcode_.has(Property::op_sel) && coin()) op_sel();
    if (!is_long_ && encoding != Encoding::sdwa && encoding != Encoding::dpp16) return;
    for (unsigned slot = 0; slot < syntax::operand_count(opcode_); ++slot) {
      const bool negatable = (negatable_operands(opcode_) >> slot & 1) != 0;
      if (negatable) {
        modifiers.neg |= coin() << slot;
        const bool has_abs = !opcode_.results[1].used() && opcode_.format != Format::vinterp &&
                             made_.opcode != Opcode::v_dot4_i32_iu8;
        modifiers.abs |= (coin() && has_abs) << slot;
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
    if (encoding == Encoding::sdwa && opcode_.format != Format::vopc) {
      made_.sdwa.result = SdwaSelect(random_.below(7));
      made_.sdwa.unused = SdwaUnused(random_.below(3));
    }
  }

  void op_sel() {
    uint8_t& bits = made_.modifiers.op_sel;
    for (const unsigned bit : syntax::op_sel_bits(opcode_)) bits |= coin() << bit;
    if (is_short_vector(opcode_.format)) bits &= selectable_halves(made_, opcode_, !is_long_);
  }

  void dpp16() {
    uint32_t control = 0;
    do {
      control = coin() ? random_.below(256) : kDppRowShiftLeft + random_.below(256);
    } while (!is_dpp16_control(control, traits_));
    made_.dpp = {control, static_cast<uint8_t>(random_.below(16)),
                 static_cast<uint8_t>(random_.below(16)), coin(), traits_.has_dpp8 && coin()};
  }

  int32_t offset() {
    const int32_t half_range = 1 << (traits_.global_offset_bits - 1);
    switch (opcode_.format) {
      case Format::smem:
        return static_cast<int32_t>(random_.below(1 << 20));
      case Format::ds:
        return static_cast<int32_t>(
            random_.below(opcode_.has(Property::two_offsets) ? 256 : 65536));
      case Format::global:
      case Format::scratch:
        return static_cast<int32_t>(random_.below(2 * half_range)) - half_range;
      default:
        return static_cast<int32_t>(
            random_.below(opcode_.format == Format::flat ? half_range : 4096));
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
      memory.dlc = traits_.has_dlc && coin() && !opcode_.is_atomic();
    }
    memory.slc = is_vmem(format) && coin();
    if (result_dwords(made_, opcode_, 0, wave_size_) != 0)
      made_.results[0] = pick(opcode_.results[0], false);
    for (unsigned slot = 0; slot < kMaxOperands; ++slot) {
      if (opcode_.operands[slot].used()) made_.operands[slot] = pick(opcode_.operands[slot], false);
    }
    if (format == Format::smem && coin()) made_.operands[kSmemOffset] = kOff;
    if ((format == Format::global || format == Format::scratch) && coin())
      made_.operands[kScalarBase] = kOff;
    const bool drops_vector = made_.operands[kScalarBase] != kOff
                                  ? !traits_.has_scratch_with_both_addresses || coin()
                                  : traits_.has_scratch_without_address && coin();
    if (format == Format::scratch && drops_vector) made_.operands[kAddress] = kOff;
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
    if (!traits_.has_image_dimension)
      image.dimension = coin() ? Dimension::d1 : Dimension::d1_array;
    image.dmask = opcode_.has(Property::gathers) ? 1 << random_.below(4) : 1 + random_.below(15);
    if (opcode_.is_atomic()) image.dmask = coin() ? 3 : compares ? 15 : 1;
    image.unnormalized = coin();
    image.a16 = coin();
    image.d16 =
        opcode_.has(Property::reads_memory) != opcode_.has(Property::writes_memory) && coin();
    made_.memory = {
        .glc = coin(), .slc = coin(), .dlc = traits_.has_dlc && coin() && !opcode_.is_atomic()};
    const Code data = vgpr(random_.below(252));
    if (result_dwords(made_, opcode_, 0, wave_size_) != 0) made_.results[0] = data;
    made_.operands = {vgpr(random_.below(240)), opcode_.operands[kData].used() ? data : kOff,
                      sgpr(4 * random_.below(24)), samples ? sgpr(4 * random_.below(24)) : kOff};
    const unsigned listed = traits_.max_image_address_ranges - 1;
    const unsigned scattered = listed != 0 && coin() ? image_address_dwords(opcode_, image) - 1 : 0;
    for (unsigned index = 0; index < scattered; ++index) {
      image.more_addresses[index] =
          index < listed ? vgpr(random_.below(240)) : image.more_addresses[index - 1] + 1;
    }
    return made_;
  }

  Instruction export_data() {
    uint8_t target = 0;
    do {
      target = random_.below(64);
    } while ((traits_.export_targets >> target & 1) == 0);
    const bool has_flags = traits_.has_export_flags;
    made_.exported = {target, has_flags && coin(), coin(), has_flags && coin()};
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
    if (opcode_.format == Format::ldsdir) fields.wait = random_.below(16);
    if (made_.opcode == Opcode::v_interp_mov_f32) fields.parameter = Parameter(random_.below(3));
    made_.results[0] = pick(opcode_.results[0], false);
    for (unsigned slot = 0; slot < syntax::operand_count(opcode_); ++slot) {
      made_.operands[slot] = pick(opcode_.operands[slot], true);
    }
    return made_;
  }

  const OpcodeInfo& opcode_;
  const Traits& traits_;
  unsigned wave_size_;
  Random& random_;
  Instruction made_;
  bool is_long_ = false;
  bool has_scalar_ = false;
};

// With a second operation whose registers lie in other banks.
Instruction dual_with(Opcode second, Opcode first, Generation generation, Random& random) {
  std::array<Instruction, 2> parts;
  for (unsigned side = 0; side < 2; ++side) {
    Instruction& part = parts[side];
    part = Generator(side == 0 ? first : second, Encoding::dual, generation, 32, random).make();
    for (Code& code : part.operands) {
      if (code < kZero && code != kVcc) code = kZero;
      if (is_vgpr(code)) code = (code & ~1) | side;
    }
    part.results[0] = (part.results[0] & ~1) | side;
  }
  return join_dual(parts[0], parts[1]);
}

}  // namespace

std::vector<Instruction> random_instructions(Generation generation, unsigned wave_size) {
  using enum Encoding;
  Random random(wave_size);
  std::vector<Instruction> instructions;
  std::vector<Opcode> duals;
  for (uint16_t index = kFirstOpcode; index < kOpcodeCount; ++index) {
    const OpcodeInfo& opcode = info(Opcode{index}, generation);
    if (!opcode.exists()) continue;
    if (opcode.can_be_second_dual() && wave_size == 32) duals.push_back(Opcode{index});
    for (const Encoding encoding : {native, vop3, sdwa, dpp16, dpp8, vop3_dpp16, vop3_dpp8}) {
      if (!has_encoding(opcode, encoding, traits(generation))) continue;
      if (encoding == vop3 && opcode.format == Format::vop3) continue;
      for (int round = 0; round < 4; ++round) {
        instructions.push_back(
            Generator(Opcode{index}, encoding, generation, wave_size, random).make());
      }
    }
  }
  for (const Opcode first : duals) {
    if (!info(first, generation).can_be_first_dual()) continue;
    for (const Opcode second : duals)
      instructions.push_back(dual_with(second, first, generation, random));
  }
  return instructions;
}

}  // namespace scoria::amd::isa
