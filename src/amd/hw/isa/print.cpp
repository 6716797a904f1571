#include <algorithm>
#include <utility>

#include "amd/hw/isa/assembly.h"
#include "amd/hw/isa/float_constants.h"
#include "amd/hw/isa/syntax.h"
#include "util/bits.h"
#include "util/text.h"

namespace scoria::amd::isa {
namespace {

std::string_view name_of(const auto& names, auto value) {
  return names[static_cast<unsigned>(value)];
}

class Printer {
 public:
  Printer(const Instruction& instruction, Generation generation, unsigned wave_size)
      : instruction_(instruction),
        traits_(traits(generation)),
        opcode_(info(instruction.opcode, generation)),
        wave_size_(wave_size) {}

  // Of VOPD, only the first operation.
  std::string line() {
    text_ = opcode_.name;
    if (instruction_.encoding == Encoding::dual) {
      text_.replace(0, text_.find('_') + 1, syntax::kDualPrefix);
    } else if (opcode_.has(Property::vop3) || is_vop3_dpp(instruction_.encoding)) {
      text_ += name_of(syntax::kEncodingSuffixes, instruction_.encoding);
    }
    if (opcode_.format == Format::exp) {
      append(text_, " {}", syntax::export_target(instruction_.exported.target));
    }
    const char* separator = " ";
    for (const syntax::Item item :
         syntax::items(opcode_, instruction_.encoding, instruction_.memory.glc)) {
      text_ += std::exchange(separator, ", ");
      if (item.kind == syntax::Item::result) result(item.slot);
      if (item.kind == syntax::Item::operand) operand(item.slot);
      if (item.kind == syntax::Item::immediate) immediate();
      if (item.kind == syntax::Item::attribute) attribute(instruction_.interpolation);
      if (item.kind == syntax::Item::parameter) {
        text_ += name_of(syntax::kParameters, instruction_.interpolation.parameter);
      }
    }
    is_valu(opcode_.format) ? alu_modifiers() : memory_modifiers();
    graphics_modifiers();
    return std::move(text_);
  }

 private:
  std::string registers(Code code, unsigned dwords) const {
    for (const syntax::NamedCode& named : syntax::kFlatScratchCodes) {
      if (traits_.has_flat_scratch_sgprs && named.code == code && named.dwords == dwords) {
        return std::string(named.name);
      }
    }
    return register_name(code, dwords);
  }

  // LLVM wants the halves of all VGPRs named, or of none.
  std::string_view half(Code code, Slot slot, unsigned op_sel_bit) const {
    const unsigned op_sel = instruction_.modifiers.op_sel;
    if (op_sel == 0 || !is_short_vector(opcode_.format) || !is_vgpr(code)) return "";
    if (op_sel >> op_sel_bit & 1) return syntax::kUpperHalf;
    return is_half(slot.type) ? syntax::kLowerHalf : "";
  }

  void result(unsigned slot) {
    text_ += registers(instruction_.results[slot],
                       result_dwords(instruction_, opcode_, slot, wave_size_));
    text_ += half(instruction_.results[slot], opcode_.results[slot], 3);
  }

  void attribute(const InterpolationFields& fields) {
    append(text_, "attr{}.{}", fields.attribute, syntax::kChannels[fields.channel]);
  }

  std::string scattered_addresses() const {
    std::string text = '[' + register_name(instruction_.operands[kAddress], 1);
    const unsigned count = image_address_dwords(opcode_, instruction_.image);
    const unsigned ranges = std::min<unsigned>(count, traits_.max_image_address_ranges);
    for (unsigned index = 1; index < ranges; ++index) {
      const unsigned size = index + 1 == ranges ? count - index : 1;
      append(text, ", {}", register_name(instruction_.image.more_addresses[index - 1], size));
    }
    return text + ']';
  }

  std::string value(unsigned slot) const {
    if (slot == kAddress && instruction_.image.is_scattered()) return scattered_addresses();
    if (instruction_.exported.compressed) slot /= 2;  // The text names each register twice.
    const Code code = instruction_.operands[slot];
    const unsigned size = operand_dwords(instruction_, opcode_, slot, wave_size_);
    if (opcode_.format == Format::smem && (code == kOff || code == kNull) && slot == kSmemOffset) {
      return fmt::format("{:#x}", instruction_.memory.offset);
    }
    if (code == kLiteral) return fmt::format("{:#x}", instruction_.literal);
    if (is_float_constant(code)) return kFloatConstants[code - kFirstFloatConstant].text;
    if (const auto bits = inline_constant_bits(code, Type::b64)) {
      return fmt::format("{}", static_cast<int64_t>(*bits));
    }
    return registers(size == 0 ? kOff : code, size)
        .append(half(code, opcode_.operands[slot], slot));
  }

  void operand(unsigned slot) {
    std::string text = value(slot);
    if (!syntax::is_packed(opcode_)) {
      const Code code = instruction_.operands[slot];
      const bool abs = instruction_.modifiers.abs >> slot & 1;
      // A minus sign would become part of a number.
      const bool number = !abs && code >= kZero && code <= kLiteral;
      if (abs) text = fmt::format("|{}|", text);
      if (instruction_.modifiers.neg >> slot & 1) text = number ? "neg(" + text + ")" : '-' + text;
      if (instruction_.sdwa.sign_extend >> slot & 1) text = fmt::format("sext({})", text);
    }
    text_ += text;
  }

  void immediate() {
    const uint16_t bits = instruction_.immediate;
    switch (opcode_.immediate) {
      case Immediate::wait_counts:
        return wait_counts(bits);
      case Immediate::hardware_register:
        return hardware_register(HardwareRegister::unpack(bits));
      case Immediate::alu_delay:
        return alu_delay(bits);
      case Immediate::branch:
        return append(text_, "{}", static_cast<int16_t>(bits));
      case Immediate::number:
        return append(text_, "{}", bits);
      default:
        return append(text_, "{:#x}", bits);
    }
  }

  void wait_counts(uint16_t bits) {
    const WaitCounts counts = WaitCounts::unpack(bits);
    const bool waits = counts.vm != WaitCounts::kMaxVm || counts.exp != WaitCounts::kMaxExp ||
                       counts.lgkm < traits_.max_lgkm_count;
    text_.pop_back();
    if (counts.vm != WaitCounts::kMaxVm || !waits) append(text_, " vmcnt({})", counts.vm);
    if (counts.exp != WaitCounts::kMaxExp) append(text_, " expcnt({})", counts.exp);
    if (counts.lgkm < traits_.max_lgkm_count) append(text_, " lgkmcnt({})", counts.lgkm);
  }

  void alu_delay(uint16_t bits) {
    const AluDelay delay = AluDelay::unpack(bits);
    if (delay.pack() != bits || std::max(delay.first, delay.second) >= syntax::kDelays.size() ||
        delay.skip > AluDelay::kMaxSkip) {
      return append(text_, "{:#x}", bits);
    }
    append(text_, "instid0({})", syntax::kDelays[delay.first]);
    if (delay.skip != 0) append(text_, " | instskip({})", syntax::kDelaySkips[delay.skip]);
    if (delay.second != 0) append(text_, " | instid1({})", syntax::kDelays[delay.second]);
  }

  void hardware_register(HardwareRegister field) {
    std::string name = fmt::format("{}", field.id);
    for (const syntax::NamedNumber& known : syntax::kHardwareRegisters) {
      const bool exists = field.id == HardwareRegister::kMode || !traits_.has_flat_scratch_sgprs;
      if (known.number == field.id && exists) name = known.name;
    }
    if (field.offset == 0 && field.size == 32) return append(text_, "hwreg({})", name);
    append(text_, "hwreg({}, {}, {})", name, field.offset, field.size);
  }

  void flag(bool set, std::string_view name) {
    if (set) append(text_, " {}", name);
  }

  void list(std::string_view name, uint32_t fields, unsigned count, unsigned width) {
    append(text_, " {}:[", name);
    for (unsigned index = 0; index < count; ++index) {
      append(text_, "{},", fields >> index * width & low_mask(width));
    }
    text_.back() = ']';
  }

  void half_selections() {
    const Modifiers& modifiers = instruction_.modifiers;
    const unsigned count = syntax::operand_count(opcode_);
    if (modifiers.op_sel != 0 && !syntax::names_halves(opcode_, instruction_.encoding)) {
      uint32_t listed = 0;
      unsigned length = 0;
      for (const unsigned bit : syntax::op_sel_bits(opcode_)) {
        listed |= (modifiers.op_sel >> bit & 1) << length++;
      }
      list("op_sel", listed, length, 1);
    }
    if (modifiers.op_sel_hi != syntax::default_op_sel_hi(opcode_)) {
      list("op_sel_hi", modifiers.op_sel_hi, count, 1);
    }
    if (!syntax::is_packed(opcode_)) return;
    if (modifiers.neg != 0) list("neg_lo", modifiers.neg, count, 1);
    if (modifiers.abs != 0) list("neg_hi", modifiers.abs, count, 1);
  }

  void alu_modifiers() {
    const Modifiers& modifiers = instruction_.modifiers;
    const bool interpolates = opcode_.format == Format::vinterp;
    if (!interpolates) half_selections();
    flag(modifiers.clamp, "clamp");
    if (interpolates) {
      half_selections();
      append(text_, " wait_exp:{}", instruction_.interpolation.wait);
    }
    flag(modifiers.omod != OutputModifier::none, name_of(syntax::kOutputModifiers, modifiers.omod));
    if (instruction_.encoding == Encoding::sdwa) sdwa(instruction_.sdwa);
    if (is_dpp16(instruction_.encoding)) dpp16(instruction_.dpp);
    if (is_dpp8(instruction_.encoding)) list("dpp8", instruction_.dpp.control, 8, 3);
    flag(instruction_.dpp.fetch_inactive, "fi:1");
  }

  void sdwa(const Sdwa& sdwa) {
    if (opcode_.format != Format::vopc) {
      append(text_, " dst_sel:{} dst_unused:{}", name_of(syntax::kSdwaSelects, sdwa.result),
             name_of(syntax::kSdwaUnused, sdwa.unused));
    }
    for (unsigned slot = 0; slot < 2 && opcode_.operands[slot].used(); ++slot) {
      append(text_, " src{}_sel:{}", slot, name_of(syntax::kSdwaSelects, sdwa.operands[slot]));
    }
  }

  void dpp16(const Dpp& dpp) {
    if (dpp.control < kDppRowShiftLeft) list("quad_perm", dpp.control, 4, 2);
    for (const syntax::NamedNumber& control : syntax::kDppFixedControls) {
      flag(dpp.control == control.number, control.name);
    }
    for (const syntax::NamedNumber& control : syntax::kDppRowControls) {
      const uint32_t amount = dpp.control - control.number;
      if (amount < 16) append(text_, " {}:{}", control.name, amount);
    }
    append(text_, " row_mask:{:#x} bank_mask:{:#x}", dpp.row_mask, dpp.bank_mask);
    flag(dpp.bound_control, "bound_ctrl:1");
  }

  void memory_modifiers() {
    const MemoryFields& memory = instruction_.memory;
    const ImageFields& image = instruction_.image;
    if (opcode_.format == Format::mtbuf) append(text_, " format:{}", memory.format);
    const bool has_dimension = opcode_.format == Format::mimg && traits_.has_image_dimension;
    if (opcode_.format == Format::mimg) append(text_, " dmask:{:#x}", image.dmask);
    if (has_dimension) append(text_, " dim:{}", name_of(syntax::kDimensions, image.dimension));
    flag(image.unnormalized, "unorm");
    flag(memory.idxen, "idxen");
    flag(memory.offen, "offen");
    const Code scalar_offset = instruction_.operands[kSmemOffset];
    const bool shown =
        opcode_.format == Format::smem && (scalar_offset == kOff || scalar_offset == kNull);
    if (memory.offset != 0 && !shown) {
      append(text_, " offset{}:{}", opcode_.has(Property::two_offsets) ? "0" : "", memory.offset);
    }
    if (memory.offset1 != 0) append(text_, " offset1:{}", memory.offset1);
    flag(memory.glc, "glc");
    flag(memory.slc, "slc");
    flag(memory.dlc, "dlc");
    flag(image.a16, "a16");
    flag(!has_dimension && has_layers(image.dimension), "da");
    flag(image.d16, "d16");
  }

  void graphics_modifiers() {
    flag(instruction_.exported.done, "done");
    flag(instruction_.exported.compressed, "compr");
    flag(instruction_.exported.valid_mask, "vm");
    flag(instruction_.interpolation.high, "high");
    flag(instruction_.interpolation.high_result, syntax::kHighResult);
    if (opcode_.format == Format::ldsdir)
      append(text_, " wait_vdst:{}", instruction_.interpolation.wait);
  }

  const Instruction& instruction_;
  const Traits& traits_;
  const OpcodeInfo& opcode_;
  unsigned wave_size_;
  std::string text_;
};

// The text of an instruction cannot ask for a needless literal, or for bits in unused fields.
bool text_gives_same_words(const std::string& text, std::span<const uint32_t> words,
                           Generation generation, unsigned wave_size) {
  try {
    const std::vector<uint32_t> again = assemble(text, generation, wave_size);
    return std::equal(words.begin(), words.end(), again.begin(), again.end());
  } catch (const CompileError&) {
    return false;
  }
}

struct Line {
  size_t position;
  unsigned dwords;
  std::optional<Instruction> instruction;

  std::optional<size_t> branch_target() const {
    if (!instruction || info(instruction->opcode).immediate != Immediate::branch)
      return std::nullopt;
    return position + 1 + static_cast<int16_t>(instruction->immediate);
  }
};

std::vector<Line> split_into_lines(std::span<const uint32_t> code, Generation generation) {
  std::vector<Line> lines;
  for (size_t position = 0; position < code.size(); position += lines.back().dwords) {
    Instruction instruction;
    const unsigned count = decode(code.subspan(position), generation, instruction);
    lines.push_back(count != 0 ? Line{position, count, instruction} : Line{position, 1});
  }
  return lines;
}

// For each word, the number of its label from 1, or 0.
std::vector<unsigned> number_labels(const std::vector<Line>& lines, size_t size) {
  std::vector<bool> is_target(size);
  for (const Line& line : lines) {
    if (const auto target = line.branch_target(); target && *target < size)
      is_target[*target] = true;
  }
  std::vector<unsigned> labels(size);
  unsigned count = 0;
  for (const Line& line : lines) {
    if (is_target[line.position]) labels[line.position] = ++count;
  }
  return labels;
}

}  // namespace

std::string register_name(Code code, unsigned dwords) {
  for (const syntax::NamedCode& named : syntax::kNamedCodes) {
    if (named.code == code && (named.dwords == dwords || named.dwords == 0))
      return std::string(named.name);
  }
  const char file = is_vgpr(code) ? 'v' : 's';
  const unsigned index = code % kFirstVgpr;
  if (dwords == 1) return fmt::format("{}{}", file, index);
  return fmt::format("{}[{}:{}]", file, index, index + dwords - 1);
}

std::string print(const Instruction& instruction, Generation generation, unsigned wave_size) {
  std::string text = Printer(instruction, generation, wave_size).line();
  if (instruction.encoding != Encoding::dual) return text;
  Instruction second = split_dual(instruction)[1];
  second.encoding = Encoding::dual;
  return text + " :: " + Printer(second, generation, wave_size).line();
}

std::string disassemble(std::span<const uint32_t> code, Generation generation, unsigned wave_size) {
  const std::vector<Line> lines = split_into_lines(code, generation);
  const std::vector<unsigned> labels = number_labels(lines, code.size());
  std::string text;
  for (const Line& line : lines) {
    if (labels[line.position] != 0) append(text, "L{}:\n", labels[line.position]);
    const std::span<const uint32_t> words = code.subspan(line.position, line.dwords);
    const size_t target = line.branch_target().value_or(code.size());
    const std::string printed =
        line.instruction ? print(*line.instruction, generation, wave_size) : "";
    if (target < code.size() && labels[target] != 0) {
      append(text, "  {} L{}\n", info(line.instruction->opcode).name, labels[target]);
    } else if (line.instruction && text_gives_same_words(printed, words, generation, wave_size)) {
      append(text, "  {}\n", printed);
    } else {
      const char* separator = "  .long ";
      for (const uint32_t word : words)
        append(text, "{}{:#010x}", std::exchange(separator, ", "), word);
      if (line.instruction) append(text, " ; {}", printed);
      text += '\n';
    }
  }
  return text;
}

}  // namespace scoria::amd::isa
