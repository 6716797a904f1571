#include <algorithm>
#include <bit>
#include <cctype>
#include <charconv>
#include <map>

#include "amd/hw/isa/assembly.h"
#include "amd/hw/isa/syntax.h"
#include "util/bits.h"
#include "util/text.h"

namespace scoria::amd::isa {
namespace {

bool is_digit(char character) { return std::isdigit(static_cast<unsigned char>(character)); }

// Reads what follows the mnemonic of one instruction.
class InstructionParser {
 public:
  InstructionParser(Scanner& scanner, Opcode opcode, Encoding encoding, Generation generation,
                    unsigned wave_size)
      : scanner_(scanner),
        generation_(generation),
        traits_(traits(generation)),
        opcode_(info(opcode, generation)),
        wave_size_(wave_size) {
    instruction_ = {.opcode = opcode, .encoding = encoding};
    instruction_.modifiers.op_sel_hi = syntax::default_op_sel_hi(opcode_);
  }

  Instruction parse() {
    const bool returns = Scanner(scanner_).rest_of_line().find("glc") != std::string_view::npos;
    const std::vector<syntax::Item> items = syntax::items(opcode_, instruction_.encoding, returns);
    if (opcode_.format == Format::exp) export_target();
    for (const syntax::Item& item : items) {
      if (&item != items.data()) scanner_.expect(",");
      if (item.kind == syntax::Item::result) result(item.slot);
      if (item.kind == syntax::Item::operand) operand(item.slot);
      if (item.kind == syntax::Item::immediate) instruction_.immediate = immediate();
      if (item.kind == syntax::Item::attribute) attribute();
      if (item.kind == syntax::Item::parameter) parameter();
    }
    while (!scanner_.at_end_of_line() && instruction_.encoding != Encoding::dual) {
      if (!modifier()) {
        scanner_.error("'{}' is no modifier of {}", scanner_.rest_of_line(), opcode_.name);
      }
    }
    check_sizes();
    if (instruction_.exported.compressed) pair_exported_operands();
    return instruction_;
  }

  // Empty unless it branches to a label.
  std::string_view label() const { return label_; }

 private:
  struct Registers {
    Code code;
    unsigned dwords;  // 0 for any size.
    bool upper_half = false;
  };

  Registers registers() {
    std::string_view name = scanner_.word();
    for (const syntax::NamedCode& named : syntax::kNamedCodes) {
      if (named.name == name) return {named.code, named.dwords};
    }
    for (const syntax::NamedCode& named : syntax::kFlatScratchCodes) {
      if (named.name == name && traits_.has_flat_scratch_sgprs) return {named.code, named.dwords};
    }
    const bool upper_half = name.ends_with(syntax::kUpperHalf);
    if ((upper_half || name.ends_with(syntax::kLowerHalf)) && name[0] == 'v') {
      name.remove_suffix(syntax::kUpperHalf.size());
    }
    const Code base = name[0] == 'v' ? kFirstVgpr : 0;
    const unsigned last = (name[0] == 'v' ? kVgprCount : traits_.sgprs) - 1;
    if (name == "v" || name == "s") {
      scanner_.expect("[");
      const unsigned first = scanner_.integer_up_to(last);
      scanner_.expect(":");
      // Where vcc follows the SGPRs, a range may run on into it.
      const unsigned end = scanner_.integer_up_to(last + 1 == kVcc ? kVccHi : last) + 1;
      scanner_.expect("]");
      if (end <= first) scanner_.error("the range of registers is empty");
      return {static_cast<Code>(base + first), end - first};
    }
    const std::optional<uint64_t> index = parse_unsigned(name.substr(1));
    if ((name[0] != 'v' && name[0] != 's') || !index || *index > last) {
      scanner_.error("'{}' is not a register", name);
    }
    return {static_cast<Code>(base + *index), 1, upper_half};
  }

  void result(unsigned slot) {
    const Registers parsed = registers();
    instruction_.results[slot] = parsed.code;
    instruction_.modifiers.op_sel |= parsed.upper_half << 3;
    result_sizes_[slot] = parsed.dwords;
  }

  void export_target() {
    constexpr unsigned kTargets = 64;
    const std::string_view name = scanner_.word();
    uint8_t& target = instruction_.exported.target;
    while (target < kTargets && syntax::export_target(target) != name) ++target;
    if (target == kTargets) scanner_.error("'{}' is no target of an export", name);
  }

  void pair_exported_operands() {
    auto& operands = instruction_.operands;
    if (operands[0] != operands[1] || operands[2] != operands[3]) {
      scanner_.error("a compressed export names each register twice");
    }
    operands = {operands[0], operands[2], kOff, kOff};
  }

  void attribute() {
    constexpr std::string_view kPrefix = "attr";
    const std::string_view name = scanner_.word();
    const size_t dot = name.size() - 2;
    const bool has_form = name.starts_with(kPrefix) && name[dot] == '.';
    const std::optional<uint64_t> number =
        has_form ? parse_unsigned(name.substr(0, dot).substr(kPrefix.size())) : std::nullopt;
    const size_t channel = syntax::kChannels.find(name.back());
    if (!number || *number > UINT8_MAX || channel == std::string_view::npos) {
      scanner_.error("'{}' is not an attribute such as attr0.x", name);
    }
    instruction_.interpolation.attribute = static_cast<uint8_t>(*number);
    instruction_.interpolation.channel = static_cast<uint8_t>(channel);
  }

  void parameter() {
    if (!one_of(syntax::kParameters, instruction_.interpolation.parameter)) {
      scanner_.error("expected p10, p20 or p0");
    }
  }

  void scattered_addresses() {
    instruction_.operands[kAddress] = registers().code;
    Registers left = {};
    for (Code& code : instruction_.image.more_addresses) {
      if (left.dwords == 0 && !scanner_.accept(",")) break;
      if (left.dwords == 0) left = registers();
      code = left.code++;
      left.dwords -= left.dwords != 0;
    }
    scanner_.expect("]");
  }

  bool number_follows() const {
    Scanner ahead = scanner_;
    ahead.accept("-");
    return is_digit(ahead.peek());
  }

  int64_t integer_in(int64_t smallest, int64_t largest) {
    const auto value = static_cast<int64_t>(scanner_.integer());
    if (value < smallest || value > largest) {
      scanner_.error("{} is not from {} to {}", value, smallest, largest);
    }
    return value;
  }

  // The bits that a number gives an operand of this type.
  uint64_t number(Type type) {
    const bool half = is_half(type);
    Scanner ahead = scanner_;
    std::string text = ahead.accept("-") ? "-" : "";
    text += ahead.word();
    if (text.find('.') == std::string::npos) {
      return half ? integer_in(INT16_MIN, UINT16_MAX) & UINT16_MAX
                  : integer_in(INT32_MIN, UINT32_MAX);
    }
    scanner_ = ahead;
    float value = 0;
    const char* end = text.data() + text.size();
    if (std::from_chars(text.data(), end, value).ptr != end)
      scanner_.error("'{}' is not a number", text);
    const auto bits = std::bit_cast<uint32_t>(value);
    if (type == Type::b32 || type == Type::f32) return bits;
    const std::optional<Code> code = inline_constant(bits, Type::f32);
    if (!code || type == Type::b16)
      scanner_.error("write {} as the bits of this operand's type", text);
    return inline_constant_bits(*code, type).value_or(0);
  }

  Code constant(Slot slot) {
    const uint64_t bits = number(slot.type);
    const std::optional<Code> code = inline_constant(bits, slot.type);
    if (code && slot.file != File::literal) return *code;
    if (has_literal_ && instruction_.literal != low_word(bits)) {
      scanner_.error("an instruction can hold only one literal");
    }
    has_literal_ = true;
    instruction_.literal = low_word(bits);
    return kLiteral;
  }

  void value(unsigned slot) {
    if (opcode_.format == Format::mimg && slot == kAddress && scanner_.accept("[")) {
      scattered_addresses();
    } else if (!number_follows()) {
      const Registers parsed = registers();
      instruction_.operands[slot] = parsed.code;
      instruction_.modifiers.op_sel |= parsed.upper_half << slot;
      operand_sizes_[slot] = parsed.dwords;
    } else if (opcode_.format == Format::smem && slot == kSmemOffset) {
      instruction_.memory.offset = offset();
    } else {
      instruction_.operands[slot] = constant(opcode_.operands[slot]);
    }
  }

  void operand(unsigned slot) {
    const bool sign_extended = scanner_.accept("sext(");
    const bool negated_by_name = scanner_.accept("neg(");
    const bool negated = negated_by_name || (!number_follows() && scanner_.accept("-"));
    const bool absolute = scanner_.accept("|");
    value(slot);
    if (absolute) scanner_.expect("|");
    if (negated_by_name) scanner_.expect(")");
    if (sign_extended) scanner_.expect(")");
    instruction_.modifiers.neg |= negated << slot;
    instruction_.modifiers.abs |= absolute << slot;
    instruction_.sdwa.sign_extend |= sign_extended << slot;
    if (sign_extended) instruction_.encoding = Encoding::sdwa;
  }

  uint16_t immediate() {
    if (!number_follows()) {
      if (opcode_.immediate == Immediate::wait_counts) return wait_counts();
      if (opcode_.immediate == Immediate::hardware_register) return hardware_register();
      if (opcode_.immediate == Immediate::alu_delay) return alu_delay();
      if (opcode_.immediate == Immediate::branch) {
        label_ = scanner_.word();
        return 0;
      }
    }
    const auto bits = static_cast<uint16_t>(integer_in(INT16_MIN, UINT16_MAX));
    return opcode_.immediate == Immediate::wait_counts ? wait_counts_of_bits(bits) : bits;
  }

  // A number gives the generation's own bits.
  uint16_t wait_counts_of_bits(uint16_t bits) const {
    uint32_t word = 0;
    encode({.opcode = instruction_.opcode}, generation_, &word);
    word |= bits;
    Instruction decoded;
    decode({&word, 1}, generation_, decoded);
    return decoded.immediate;
  }

  uint16_t alu_delay() {
    AluDelay delay;
    do {
      const bool found =
          (scanner_.accept("instid0(") && one_of(syntax::kDelays, delay.first)) ||
          (scanner_.accept("instskip(") && one_of(syntax::kDelaySkips, delay.skip)) ||
          (scanner_.accept("instid1(") && one_of(syntax::kDelays, delay.second));
      if (!found) scanner_.error("expected a delay such as instid0(VALU_DEP_1)");
      scanner_.expect(")");
    } while (scanner_.accept("|"));
    return delay.pack();
  }

  uint16_t wait_counts() {
    WaitCounts counts;
    do {
      if (scanner_.accept("vmcnt(")) {
        counts.vm = scanner_.integer_up_to(WaitCounts::kMaxVm);
      } else if (scanner_.accept("expcnt(")) {
        counts.exp = scanner_.integer_up_to(WaitCounts::kMaxExp);
      } else {
        scanner_.expect("lgkmcnt(");
        counts.lgkm = scanner_.integer_up_to(traits_.max_lgkm_count);
      }
      scanner_.expect(")");
      scanner_.accept("&");
    } while (!scanner_.at_end_of_line());
    return counts.pack();
  }

  uint16_t hardware_register() {
    HardwareRegister field;
    scanner_.expect("hwreg(");
    for (const syntax::NamedNumber& known : syntax::kHardwareRegisters) {
      if (field.id == 0 && scanner_.accept(known.name)) field.id = known.number;
    }
    if (field.id == 0) field.id = scanner_.integer_up_to(63);
    if (scanner_.accept(",")) {
      field.offset = scanner_.integer_up_to(31);
      scanner_.expect(",");
      field.size = integer_in(1, 32);
    }
    scanner_.expect(")");
    return field.pack();
  }

  int32_t offset() { return static_cast<int32_t>(integer_in(INT32_MIN, INT32_MAX)); }

  uint32_t list(unsigned count, unsigned width) {
    uint32_t fields = 0;
    scanner_.expect("[");
    for (unsigned index = 0; index < count; ++index) {
      if (index != 0) scanner_.expect(",");
      fields |= scanner_.integer_up_to(low_mask(width)) << index * width;
    }
    scanner_.expect("]");
    return fields;
  }

  // Each of these takes one modifier if it comes next, and tells whether it did.
  bool flag(std::string_view name, bool& value) { return scanner_.accept(name) && (value = true); }

  template <typename T>
  bool field(std::string_view name, T& value, uint32_t largest) {
    if (!scanner_.accept(name)) return false;
    value = static_cast<T>(scanner_.integer_up_to(largest));
    return true;
  }

  template <typename T>
  bool one_of(const auto& names, T& value) {
    for (unsigned index = 0; index < names.size(); ++index) {
      if (!scanner_.accept(names[index])) continue;
      value = static_cast<T>(index);
      return true;
    }
    return false;
  }

  bool operand_mask(std::string_view name, uint8_t& mask) {
    if (opcode_.format != Format::vop3p || !scanner_.accept(name)) return false;
    mask = list(syntax::operand_count(opcode_), 1);
    return true;
  }

  bool op_sel() {
    if (!scanner_.accept("op_sel:")) return false;
    const std::vector<unsigned> bits = syntax::op_sel_bits(opcode_);
    for_each_bit(list(bits.size(), 1),
                 [&](unsigned index) { instruction_.modifiers.op_sel |= 1U << bits[index]; });
    return true;
  }

  bool sdwa_modifier() {
    Sdwa& sdwa = instruction_.sdwa;
    const bool found =
        (scanner_.accept("dst_sel:") && one_of(syntax::kSdwaSelects, sdwa.result)) ||
        (scanner_.accept("dst_unused:") && one_of(syntax::kSdwaUnused, sdwa.unused)) ||
        (scanner_.accept("src0_sel:") && one_of(syntax::kSdwaSelects, sdwa.operands[0])) ||
        (scanner_.accept("src1_sel:") && one_of(syntax::kSdwaSelects, sdwa.operands[1]));
    if (found) instruction_.encoding = Encoding::sdwa;
    return found;
  }

  std::optional<uint32_t> dpp16_control() {
    if (scanner_.accept("quad_perm:")) return list(4, 2);
    for (const syntax::NamedNumber& control : syntax::kDppFixedControls) {
      if (scanner_.accept(control.name)) return control.number;
    }
    for (const syntax::NamedNumber& control : syntax::kDppRowControls) {
      if (!scanner_.accept(control.name)) continue;
      scanner_.expect(":");
      return control.number + scanner_.integer_up_to(15);
    }
    return std::nullopt;
  }

  bool dpp_modifier() {
    Dpp& dpp = instruction_.dpp;
    const bool is_long = !syntax::names_halves(opcode_, instruction_.encoding);
    if (scanner_.accept("dpp8:")) {
      instruction_.encoding = is_long ? Encoding::vop3_dpp8 : Encoding::dpp8;
      dpp.control = list(8, 3);
      return true;
    }
    if (const std::optional<uint32_t> control = dpp16_control()) {
      instruction_.encoding = is_long ? Encoding::vop3_dpp16 : Encoding::dpp16;
      dpp.control = *control;
      return true;
    }
    // LLVM takes bound_ctrl:0 to set the bit, too.
    return is_dpp(instruction_.encoding) &&
           (field("row_mask:", dpp.row_mask, 15) || field("bank_mask:", dpp.bank_mask, 15) ||
            flag("bound_ctrl:1", dpp.bound_control) || flag("bound_ctrl:0", dpp.bound_control) ||
            field("fi:", dpp.fetch_inactive, 1));
  }

  bool alu_modifier() {
    Modifiers& modifiers = instruction_.modifiers;
    return flag("clamp", modifiers.clamp) || one_of(syntax::kOutputModifiers, modifiers.omod) ||
           op_sel() || operand_mask("op_sel_hi:", modifiers.op_sel_hi) ||
           operand_mask("neg_lo:", modifiers.neg) || operand_mask("neg_hi:", modifiers.abs) ||
           sdwa_modifier() || dpp_modifier();
  }

  bool memory_modifier() {
    MemoryFields& memory = instruction_.memory;
    const Format format = opcode_.format;
    if (is_salu(format)) return false;
    if (opcode_.has(Property::two_offsets)) {
      return field("offset0:", memory.offset, UINT8_MAX) ||
             field("offset1:", memory.offset1, UINT8_MAX);
    }
    if (format != Format::mimg && scanner_.accept("offset:")) {
      memory.offset = offset();
      return true;
    }
    if (format == Format::mtbuf && field("format:", memory.format, INT8_MAX)) return true;
    return (is_buffer(format) && (flag("offen", memory.offen) || flag("idxen", memory.idxen))) ||
           (format != Format::ds && (flag("glc", memory.glc) || flag("dlc", memory.dlc))) ||
           (is_vmem(format) && flag("slc", memory.slc));
  }

  bool image_modifier() {
    ImageFields& image = instruction_.image;
    return field("dmask:", image.dmask, 0xf) || flag("unorm", image.unnormalized) ||
           (scanner_.accept("dim:") && one_of(syntax::kDimensions, image.dimension)) ||
           flag("a16", image.a16) || flag("d16", image.d16) || layers();
  }

  bool layers() {
    if (traits_.has_image_dimension || !scanner_.accept("da")) return false;
    instruction_.image.dimension = Dimension::d1_array;
    return true;
  }

  bool modifier() {
    ExportFields& exported = instruction_.exported;
    switch (opcode_.format) {
      case Format::vintrp:
        return false;
      case Format::vintrp_long:
        return flag("high", instruction_.interpolation.high) ||
               flag(syntax::kHighResult, instruction_.interpolation.high_result);
      case Format::vinterp:
        return field("wait_exp:", instruction_.interpolation.wait,
                     InterpolationFields::kNoExportWait) ||
               alu_modifier();
      case Format::ldsdir:
        return field("wait_vdst:", instruction_.interpolation.wait,
                     InterpolationFields::kNoValuWait);
      case Format::exp:
        return flag("done", exported.done) || flag("compr", exported.compressed) ||
               flag("vm", exported.valid_mask);
      case Format::mimg:
        return image_modifier() || memory_modifier();
      default:
        return is_valu(opcode_.format) ? alu_modifier() : memory_modifier();
    }
  }

  void check_size(Code code, unsigned found, unsigned wanted) const {
    if (found == 0 || found == wanted) return;
    scanner_.error("{} needs {} registers where it has {}", opcode_.name, wanted,
                   register_name(code, found));
  }

  void check_sizes() const {
    for (unsigned slot = 0; slot < kMaxResults; ++slot) {
      check_size(instruction_.results[slot], result_sizes_[slot],
                 result_dwords(instruction_, opcode_, slot, wave_size_));
    }
    for (unsigned slot = 0; slot < kMaxOperands; ++slot) {
      // Without a dimension, only the descriptor tells how long the address is.
      if (opcode_.format == Format::mimg && slot == kAddress && !traits_.has_image_dimension)
        continue;
      check_size(instruction_.operands[slot], operand_sizes_[slot],
                 operand_dwords(instruction_, opcode_, slot, wave_size_));
    }
  }

  Scanner& scanner_;
  Generation generation_;
  const Traits& traits_;
  const OpcodeInfo& opcode_;
  unsigned wave_size_;
  Instruction instruction_;
  std::array<unsigned, kMaxResults> result_sizes_ = {};
  std::array<unsigned, kMaxOperands> operand_sizes_ = {};
  bool has_literal_ = false;
  std::string_view label_;
};

class Assembler {
 public:
  Assembler(std::string_view text, Generation generation, unsigned wave_size)
      : scanner_(text), generation_(generation), wave_size_(wave_size) {}

  std::vector<uint32_t> run() {
    while (scanner_.next_line()) {
      while (!scanner_.at_end_of_line()) statement();
    }
    for (const Branch& branch : branches_) resolve(branch);
    return std::move(code_);
  }

 private:
  struct Branch {
    size_t position;
    std::string_view label;
    Scanner where;
  };

  void statement() {
    const std::string_view name = scanner_.word();
    if (scanner_.accept(":")) {
      if (!labels_.emplace(name, code_.size()).second) scanner_.error("{} is defined twice", name);
    } else if (name == ".long") {
      do {
        code_.push_back(scanner_.integer_up_to(UINT32_MAX));
      } while (scanner_.accept(","));
    } else {
      instruction(name);
    }
  }

  struct Mnemonic {
    Opcode opcode;
    std::optional<Encoding> encoding;
  };

  Mnemonic read_mnemonic(std::string_view mnemonic) const {
    std::string name(mnemonic);
    for (char& letter : name)
      letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    std::optional<Encoding> asked;
    for (unsigned index = syntax::kEncodingSuffixes.size(); index-- != 0 && !asked;) {
      if (!name.ends_with(syntax::kEncodingSuffixes[index])) continue;
      name.resize(name.size() - syntax::kEncodingSuffixes[index].size());
      asked = static_cast<Encoding>(index);
    }
    if (name.starts_with(syntax::kDualPrefix)) {
      name.replace(0, syntax::kDualPrefix.size(), "v_");
      asked = Encoding::dual;
    }
    const std::optional<Opcode> opcode = find_mnemonic(name, generation_);
    if (!opcode) scanner_.error("'{}' is not an instruction", mnemonic);
    return {*opcode, asked};
  }

  void instruction(std::string_view word) {
    const auto [opcode, asked] = read_mnemonic(word);
    InstructionParser parser(scanner_, opcode, asked.value_or(Encoding::native), generation_,
                             wave_size_);
    const Instruction parsed = parser.parse();
    if (!parser.label().empty()) branches_.push_back({code_.size(), parser.label(), scanner_});
    if (asked == Encoding::dual) return emit(with_second_operation(parsed), false);
    emit(parsed, !asked && parsed.encoding == Encoding::native &&
                     info(opcode, generation_).has(Property::vop3));
  }

  Instruction with_second_operation(const Instruction& first) {
    scanner_.expect("::");
    const auto [opcode, asked] = read_mnemonic(scanner_.word());
    if (asked != Encoding::dual) scanner_.error("expected a second v_dual instruction");
    const Instruction second =
        InstructionParser(scanner_, opcode, Encoding::dual, generation_, wave_size_).parse();
    const Instruction joined = join_dual(first, second);
    if (std::ranges::count(first.operands, kLiteral) != 0 && joined.literal != first.literal) {
      scanner_.error("an instruction can hold only one literal");
    }
    if (second.modifiers != Modifiers{}) scanner_.error("a modifier is not allowed");
    return joined;
  }

  void emit(Instruction instruction, bool may_promote) {
    uint32_t words[kMaxInstructionDwords];
    try {
      code_.insert(code_.end(), words, words + encode(instruction, generation_, words));
    } catch (const CompileError& error) {
      if (!may_promote) scanner_.error("{}", error.what());
      instruction.encoding = Encoding::vop3;
      emit(instruction, false);
    }
  }

  void resolve(const Branch& branch) {
    const auto found = labels_.find(branch.label);
    if (found == labels_.end()) branch.where.error("there is no label {}", branch.label);
    const auto distance = static_cast<int64_t>(found->second - branch.position - 1);
    if (distance != sign_extend(distance, 16))
      branch.where.error("{} is too far away", branch.label);
    code_[branch.position] |= static_cast<uint16_t>(distance);
  }

  Scanner scanner_;
  Generation generation_;
  unsigned wave_size_;
  std::vector<uint32_t> code_;
  std::map<std::string_view, size_t> labels_;
  std::vector<Branch> branches_;
};

}  // namespace

std::vector<uint32_t> assemble(std::string_view text, Generation generation, unsigned wave_size) {
  return Assembler(text, generation, wave_size).run();
}

}  // namespace scoria::amd::isa
