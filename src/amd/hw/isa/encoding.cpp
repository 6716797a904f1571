// Instructions to words and back. layout.h says where the fields are.
#include <algorithm>

#include "amd/hw/gpu.h"
#include "amd/hw/isa/instruction.h"
#include "amd/hw/isa/layout.h"
#include "hw/layout.h"
#include "util/bits.h"
#include "util/error.h"

namespace scoria::amd::isa {
namespace {

using layout::Place;

constexpr auto kGeneration = static_cast<unsigned>(Generation::gfx10_3);

class Writer {
 public:
  uint64_t bits() const { return bits_; }
  bool fits() const { return fits_; }

  void filler(unsigned first, unsigned width, uint64_t value) {
    fits_ &= value >> width == 0;
    bits_ |= value << first;
  }
  void value(auto value, unsigned first, unsigned width) {
    filler(first, width, static_cast<uint64_t>(value));
  }
  void signed_value(int32_t value, unsigned first, unsigned width) {
    fits_ &= sign_extend(value, width) == value;
    filler(first, width, value & low_mask(width));
  }
  void bit(uint8_t mask, unsigned index, unsigned position) {
    filler(position, 1, mask >> index & 1);
  }
  bool flag(bool set, unsigned position) { return holds(set, {position, 1}, 1); }
  bool holds(bool condition, Place place, Code value) {
    if (condition) filler(place.first, place.width, value);
    return condition;
  }
  void code(Code code, Place place, bool used = true) {
    const uint64_t number = used ? uint64_t{code} - place.base : place.filler;
    fits_ &= (number & low_mask(place.shift)) == 0;
    filler(place.first, place.width, number >> place.shift);
  }
  void code_or_off(Code value, Place place, Code off) { code(value == kOff ? off : value, place); }
  void implied(Code code, Code value) { fits_ &= code == value || code == kOff; }

 private:
  uint64_t bits_ = 0;
  bool fits_ = true;
};

// Clears each field that it reads, so that bits of unknown meaning are left over.
class Reader {
 public:
  explicit Reader(uint64_t bits) : bits_(bits) {}
  bool has_unknown_bits() const { return bits_ != 0; }

  void filler(unsigned first, unsigned width, uint64_t /*value*/) { take(first, width); }
  template <typename T>
  void value(T& value, unsigned first, unsigned width) {
    value = static_cast<T>(take(first, width));
  }
  void signed_value(int32_t& value, unsigned first, unsigned width) {
    value = static_cast<int32_t>(sign_extend(take(first, width), width));
  }
  void bit(uint8_t& mask, unsigned index, unsigned position) { mask |= take(position, 1) << index; }
  bool flag(bool /*set*/, unsigned position) { return take(position, 1); }
  bool holds(bool /*condition*/, Place place, Code value) {
    if ((bits_ >> place.first & low_mask(place.width)) != value) return false;
    take(place.first, place.width);
    return true;
  }
  void code(Code& code, Place place, bool used = true) {
    const uint32_t number = take(place.first, place.width);
    if (used) code = static_cast<Code>(place.base + (number << place.shift));
  }
  void code_or_off(Code& value, Place place, Code off) {
    if (!holds(false, place, off)) code(value, place);
  }
  static void implied(Code& code, Code value) { code = value; }

 private:
  uint32_t take(unsigned first, unsigned width) {
    const uint64_t field = bits_ & low_mask(width) << first;
    bits_ ^= field;
    return static_cast<uint32_t>(field >> first);
  }

  uint64_t bits_;
};

constexpr bool is_short_vector(Format format) {
  return format == Format::vop1 || format == Format::vop2 || format == Format::vopc;
}

bool has_encoding(const OpcodeInfo& opcode, Encoding encoding) {
  switch (encoding) {
    case Encoding::native:
      return opcode.format != Format::none;
    case Encoding::vop3:
      return opcode.has(Property::vop3) || opcode.format == Format::vop3;
    case Encoding::sdwa:
      return opcode.has(Property::sdwa);
    default:
      return opcode.has(Property::dpp);
  }
}

bool is_legal(Code code, Slot slot) {
  if (code == kOff || !slot.used()) return true;
  const unsigned count = dwords(slot.type, 32);
  if (is_vgpr(code)) return slot.file == File::any || slot.file == File::vgpr;
  if (slot.file == File::vgpr) return false;
  // RADV lets a descriptor run on from the last two SGPRs into vcc.
  if (count == 4 && code + 2 == kVcc) return true;
  if (code < kSgprCount) return code % std::min(count, 4U) == 0 && code + count <= kSgprCount;
  if (code == kVcc || code == kExec || code == kNull) return count <= 2;
  if (code == kVccHi || code == kExecHi || code == kM0) return count == 1;
  if (slot.file == File::sgpr) return false;
  return code == kLiteral || (code >= kVccZero && code <= kScc) ||
         inline_constant_bits(code, slot.type);
}

bool has_literal(const Instruction& instruction, const OpcodeInfo& opcode) {
  for (unsigned index = 0; index < kMaxOperands; ++index) {
    if (instruction.operands[index] == kLiteral && opcode.operands[index].used()) return true;
  }
  return false;
}

bool has_legal_slots(const Instruction& instruction, const OpcodeInfo& opcode) {
  for (unsigned index = 0; index < kMaxResults; ++index) {
    if (!is_legal(instruction.results[index], opcode.results[index])) return false;
  }
  for (unsigned index = 0; index < kMaxOperands; ++index) {
    if (!is_legal(instruction.operands[index], opcode.operands[index])) return false;
  }
  const bool takes_literal =
      is_salu(opcode.format) || (is_valu(opcode.format) && instruction.encoding <= Encoding::vop3);
  return takes_literal || !has_literal(instruction, opcode);
}

bool is_dpp16_control(uint32_t control) {
  constexpr uint32_t kAmount = 0xf;
  if (control < kDppRowShiftLeft) return true;
  if (control <= kDppRowRotateRight + kAmount) return (control & kAmount) != 0;
  return control == kDppRowMirror || control == kDppRowHalfMirror ||
         (control >= kDppRowShare && control <= kDppRowXorMask + kAmount);
}

unsigned negatable_operands(const OpcodeInfo& opcode) {
  if (!opcode.has(Property::float_modifiers)) return 0;
  unsigned mask = 0;
  for (unsigned index = 0; index < kMaxOperands; ++index)
    mask |= is_float(opcode.operands[index].type) << index;
  return mask != 0 ? mask : 0b11;  // v_cndmask_b32 has no float operand.
}

bool has_legal_image_fields(const ImageFields& fields, const OpcodeInfo& opcode) {
  const bool multisampled = fields.dimension >= Dimension::d2_msaa;
  const bool reads_level =
      opcode.has(Property::takes_level) && !opcode.has(Property::no_coordinates);
  if (multisampled && (opcode.operands[kSampler].used() || reads_level)) return false;
  if (opcode.has(Property::gathers)) return std::has_single_bit(fields.dmask);
  const bool loads_or_stores =
      opcode.has(Property::reads_memory) != opcode.has(Property::writes_memory);
  if (fields.d16 && !loads_or_stores) return false;
  if (!opcode.is_atomic()) return fields.dmask != 0;
  const bool compares = opcode.operands[kData].type == Type::b64;
  return fields.dmask == 0b11 || fields.dmask == (compares ? 0b1111 : 1);
}

bool is_export_target(unsigned target) {
  return target <= kExportNull || (target >= kExportPosition && target < kExportPosition + 4) ||
         target == kExportPrimitive || target >= kExportParameter;
}

bool has_legal_modifiers(const Instruction& instruction, const OpcodeInfo& opcode) {
  if (opcode.format == Format::exp) return is_export_target(instruction.exported.target);
  if (opcode.format == Format::vintrp) return instruction.interpolation.parameter <= Parameter::p0;
  if (opcode.format == Format::mimg && !has_legal_image_fields(instruction.image, opcode)) {
    return false;
  }
  const Modifiers& modifiers = instruction.modifiers;
  const Encoding encoding = instruction.encoding;
  if (encoding == Encoding::dpp16 && !is_dpp16_control(instruction.dpp.control)) return false;
  if (encoding == Encoding::sdwa) {
    const Sdwa& sdwa = instruction.sdwa;
    if (std::max({sdwa.result, sdwa.operands[0], sdwa.operands[1]}) > SdwaSelect::dword)
      return false;
    if (sdwa.unused > SdwaUnused::preserve) return false;
  }
  if (instruction.memory.dlc && opcode.is_atomic()) return false;
  if (modifiers == Modifiers{}) return true;
  if (encoding == Encoding::dpp8) return false;
  if (encoding == Encoding::native && is_short_vector(opcode.format)) return false;
  const bool scaled = modifiers.omod != OutputModifier::none;
  if (encoding == Encoding::dpp16 && (scaled || modifiers.clamp)) return false;
  if (modifiers.abs != 0 && opcode.results[1].used()) return false;
  return ((modifiers.neg | modifiers.abs) & ~negatable_operands(opcode)) == 0 &&
         (opcode.has(Property::clamp) || !modifiers.clamp) &&
         (opcode.has(Property::omod) || !scaled) &&
         (opcode.has(Property::op_sel) || modifiers.op_sel == 0);
}

constexpr unsigned kFormatCount = std::size(layout::kHeaders);
constexpr unsigned kNumberCount = 1024;
using OpcodeMap = std::array<std::array<Opcode, kNumberCount>, kFormatCount>;

Opcode opcode_by_number(Format format, unsigned number) {
  static const OpcodeMap map = [] {
    OpcodeMap opcodes = {};
    for (uint16_t index = kFirstOpcode; index < kOpcodeCount; ++index) {
      const OpcodeInfo& opcode = kOpcodeTable[index];
      const unsigned own = opcode.numbers[kGeneration];
      const Format format = opcode.format == Format::vintrp_long ? Format::vop3 : opcode.format;
      opcodes[static_cast<unsigned>(format)][own] = Opcode{index};
      if (!opcode.has(Property::vop3)) continue;
      const unsigned promoted = own + layout::vop3_offset(opcode.format);
      opcodes[static_cast<unsigned>(Format::vop3)][promoted] = Opcode{index};
    }
    return opcodes;
  }();
  return map[static_cast<unsigned>(format)][number];
}

// Short headers are prefixes of longer ones, so the longest that matches is the right one.
Format format_of(uint32_t word) {
  unsigned best = 0;
  for (unsigned index = 1; index < kFormatCount; ++index) {
    const layout::Header& header = layout::kHeaders[index];
    if ((word & header.mask) == header.bits && header.mask > layout::kHeaders[best].mask)
      best = index;
  }
  return static_cast<Format>(best);
}

Encoding encoding_of(Code first_source) {
  switch (first_source) {
    case layout::kSdwaMarker:
      return Encoding::sdwa;
    case layout::kDpp16Marker:
      return Encoding::dpp16;
    case layout::kDpp8Marker:
    case layout::kDpp8FetchInactiveMarker:
      return Encoding::dpp8;
    default:
      return Encoding::native;
  }
}

[[noreturn]] void cannot_encode(const OpcodeInfo& opcode, const char* cause) {
  fail(ErrorKind::internal, "cannot encode {}: {}", opcode.name ? opcode.name : "an opcode", cause);
}

// Each scattered address after the first takes a byte.
constexpr unsigned kAddressesPerDword = 4;

// Returns how many dwords it added.
unsigned encode_scattered(const ImageFields& fields, const OpcodeInfo& opcode, uint32_t* words) {
  const unsigned count = image_address_dwords(opcode, fields) - 1;
  const unsigned dwords = div_round_up(count, kAddressesPerDword);
  words[0] |= dwords << layout::kScatteredDwords.first;
  std::fill_n(words + 2, dwords, 0);
  for (unsigned index = 0; index < fields.more_addresses.size(); ++index) {
    const Code code = fields.more_addresses[index];
    if (is_vgpr(code) != (index < count)) cannot_encode(opcode, "it has the wrong addresses");
    if (index < count) hw::deposit(words + 2, 8 * index, 8, code - kFirstVgpr);
  }
  return dwords;
}

bool decode_scattered(std::span<const uint32_t> words, const OpcodeInfo& opcode,
                      ImageFields& fields) {
  const unsigned count = image_address_dwords(opcode, fields) - 1;
  if (div_round_up(count, kAddressesPerDword) != words.size()) return false;
  for (unsigned index = 0; index < count; ++index) {
    fields.more_addresses[index] = vgpr(hw::extract(words.data(), 8 * index, 8));
  }
  return true;
}

void write_number(Writer& writer, const layout::Header& header, unsigned number) {
  if (header.number_top != layout::Header::kNowhere) {
    writer.value(number >> header.number_width, header.number_top, 1);
    number &= low_mask(header.number_width);
  }
  writer.value(number, header.number_first, header.number_width);
}

unsigned read_number(std::span<const uint32_t> code, const layout::Header& header) {
  const unsigned number = code[0] >> header.number_first & low_mask(header.number_width);
  if (header.number_top == layout::Header::kNowhere || code.size() < header.dwords) return number;
  return number | hw::extract(code.data(), header.number_top, 1) << header.number_width;
}

}  // namespace

unsigned encode(const Instruction& instruction, uint32_t* words) {
  const OpcodeInfo& opcode = info(instruction.opcode);
  if (!has_encoding(opcode, instruction.encoding)) cannot_encode(opcode, "it lacks this encoding");
  if (!has_legal_slots(instruction, opcode)) cannot_encode(opcode, "an operand is not allowed");
  if (!has_legal_modifiers(instruction, opcode)) cannot_encode(opcode, "a modifier is not allowed");

  const bool promoted = instruction.encoding == Encoding::vop3;
  const layout::Header& header = layout::header(promoted ? Format::vop3 : opcode.format);
  const unsigned offset = promoted ? layout::vop3_offset(opcode.format) : 0;
  Writer writer;
  write_number(writer, header, opcode.numbers[kGeneration] + offset);
  layout::fields(writer, instruction, opcode);
  if (!writer.fits()) cannot_encode(opcode, "an operand or offset does not fit its field");

  unsigned count = instruction.encoding == Encoding::native ? header.dwords : 2;
  words[0] = low_word(writer.bits()) | header.bits;
  if (count == 2) words[1] = high_word(writer.bits());
  if (has_literal(instruction, opcode)) words[count++] = instruction.literal;
  if (instruction.image.is_scattered()) count += encode_scattered(instruction.image, opcode, words);
  return count;
}

unsigned decode(std::span<const uint32_t> code, Instruction& instruction) {
  if (code.empty()) return 0;
  const Format format = format_of(code[0]);
  const layout::Header& header = layout::header(format);
  const unsigned number = read_number(code, header);
  instruction = {.opcode = opcode_by_number(format, number)};
  const OpcodeInfo& opcode = info(instruction.opcode);
  if (format != opcode.format && opcode.has(Property::vop3)) instruction.encoding = Encoding::vop3;
  if (is_short_vector(format)) {
    const auto first_source = static_cast<Code>(code[0] & low_mask(9));
    instruction.encoding = encoding_of(first_source);
    instruction.dpp.fetch_inactive = first_source == layout::kDpp8FetchInactiveMarker;
  }
  unsigned count = instruction.encoding == Encoding::native ? header.dwords : 2;
  if (!has_encoding(opcode, instruction.encoding) || code.size() < count) return 0;

  Reader reader((code[0] & ~header.mask) | (count == 2 ? uint64_t{code[1]} << 32 : 0));
  reader.filler(header.number_first, header.number_width, number);
  if (header.number_top != layout::Header::kNowhere) reader.filler(header.number_top, 1, 0);
  Code scattered_dwords = 0;
  if (format == Format::mimg) reader.code(scattered_dwords, layout::kScatteredDwords);
  layout::fields(reader, instruction, opcode);
  if (reader.has_unknown_bits() || !has_legal_slots(instruction, opcode) ||
      !has_legal_modifiers(instruction, opcode)) {
    return 0;
  }
  if (has_literal(instruction, opcode)) {
    if (code.size() == count) return 0;
    instruction.literal = code[count++];
  }
  if (scattered_dwords == 0) return count;
  const bool whole =
      code.size() >= count + scattered_dwords &&
      decode_scattered(code.subspan(count, scattered_dwords), opcode, instruction.image);
  return whole ? count + scattered_dwords : 0;
}

}  // namespace scoria::amd::isa
