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
  Printer(const Instruction& instruction, unsigned wave_size)
      : instruction_(instruction), opcode_(info(instruction.opcode)), wave_size_(wave_size) {}

  std::string line() {
    text_ = opcode_.name;
    if (opcode_.has(Property::vop3))
      text_ += name_of(syntax::kEncodingSuffixes, instruction_.encoding);
    if (opcode_.format == Format::exp) {
      append(text_, " {}", syntax::export_target(instruction_.exported.target));
    }
    const char* separator = " ";
    for (const syntax::Item item : syntax::items(opcode_, instruction_.memory.glc)) {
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
  void result(unsigned slot) {
    text_ +=
        register_name(instruction_.results[slot], result_dwords(instruction_, slot, wave_size_));
  }

  void attribute(const InterpolationFields& fields) {
    append(text_, "attr{}.{}", fields.attribute, syntax::kChannels[fields.channel]);
  }

  std::string scattered_addresses() const {
    std::string text = '[' + register_name(instruction_.operands[kAddress], 1);
    for (const Code code : instruction_.image.more_addresses) {
      if (code != 0) append(text, ", {}", register_name(code, 1));
    }
    return text + ']';
  }

  std::string value(unsigned slot) const {
    if (slot == kAddress && instruction_.image.is_scattered()) return scattered_addresses();
    if (instruction_.exported.compressed) slot /= 2;  // The text names each register twice.
    const Code code = instruction_.operands[slot];
    const unsigned size = operand_dwords(instruction_, slot, wave_size_);
    if (opcode_.format == Format::smem && (code == kOff || code == kNull) && slot == kSmemOffset) {
      return fmt::format("{:#x}", instruction_.memory.offset);
    }
    if (code == kLiteral) return fmt::format("{:#x}", instruction_.literal);
    if (is_float_constant(code)) return kFloatConstants[code - kFirstFloatConstant].text;
    if (const auto bits = inline_constant_bits(code, Type::b64)) {
      return fmt::format("{}", static_cast<int64_t>(*bits));
    }
    return register_name(size == 0 ? kOff : code, size);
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
    if (counts.pack() != bits || bits == WaitCounts{}.pack()) return append(text_, "{:#x}", bits);
    text_.pop_back();
    if (counts.vm != WaitCounts::kMaxVm) append(text_, " vmcnt({})", counts.vm);
    if (counts.exp != WaitCounts::kMaxExp) append(text_, " expcnt({})", counts.exp);
    if (counts.lgkm != WaitCounts::kMaxLgkm) append(text_, " lgkmcnt({})", counts.lgkm);
  }

  void hardware_register(HardwareRegister field) {
    std::string name = fmt::format("{}", field.id);
    for (const syntax::NamedNumber& known : syntax::kHardwareRegisters) {
      if (known.number == field.id) name = known.name;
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
    if (modifiers.op_sel != 0) {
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
    half_selections();
    flag(modifiers.clamp, "clamp");
    flag(modifiers.omod != OutputModifier::none, name_of(syntax::kOutputModifiers, modifiers.omod));
    if (instruction_.encoding == Encoding::sdwa) sdwa(instruction_.sdwa);
    if (instruction_.encoding == Encoding::dpp16) dpp16(instruction_.dpp);
    if (instruction_.encoding == Encoding::dpp8) list("dpp8", instruction_.dpp.control, 8, 3);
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
    flag(dpp.control == kDppRowMirror, "row_mirror");
    flag(dpp.control == kDppRowHalfMirror, "row_half_mirror");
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
    if (opcode_.format == Format::mimg) {
      append(text_, " dmask:{:#x} dim:{}", image.dmask,
             name_of(syntax::kDimensions, image.dimension));
    }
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
    flag(image.d16, "d16");
  }

  void graphics_modifiers() {
    flag(instruction_.exported.done, "done");
    flag(instruction_.exported.compressed, "compr");
    flag(instruction_.exported.valid_mask, "vm");
    flag(instruction_.interpolation.high, "high");
    flag(instruction_.interpolation.high_result, syntax::kHighResult);
  }

  const Instruction& instruction_;
  const OpcodeInfo& opcode_;
  unsigned wave_size_;
  std::string text_;
};

// The text of an instruction cannot ask for a needless literal, or for bits in unused fields.
bool text_gives_same_words(const std::string& text, std::span<const uint32_t> words,
                           unsigned wave_size) {
  try {
    const std::vector<uint32_t> again = assemble(text, wave_size);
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

std::vector<Line> split_into_lines(std::span<const uint32_t> code) {
  std::vector<Line> lines;
  for (size_t position = 0; position < code.size(); position += lines.back().dwords) {
    Instruction instruction;
    const unsigned count = decode(code.subspan(position), instruction);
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

std::string print(const Instruction& instruction, unsigned wave_size) {
  return Printer(instruction, wave_size).line();
}

std::string disassemble(std::span<const uint32_t> code, unsigned wave_size) {
  const std::vector<Line> lines = split_into_lines(code);
  const std::vector<unsigned> labels = number_labels(lines, code.size());
  std::string text;
  for (const Line& line : lines) {
    if (labels[line.position] != 0) append(text, "L{}:\n", labels[line.position]);
    const std::span<const uint32_t> words = code.subspan(line.position, line.dwords);
    const size_t target = line.branch_target().value_or(code.size());
    const std::string printed = line.instruction ? print(*line.instruction, wave_size) : "";
    if (target < code.size() && labels[target] != 0) {
      append(text, "  {} L{}\n", info(line.instruction->opcode).name, labels[target]);
    } else if (line.instruction && text_gives_same_words(printed, words, wave_size)) {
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
