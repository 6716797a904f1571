// Instructions to words and back. layout.h says where the fields are, and legality.h what they may
// hold. The code is instantiated for each generation, so that its positions are constants.
#include <algorithm>

#include "amd/gfx10_3/hw/isa_positions.h"
#include "amd/gfx10_3/hw/isa_traits.h"
#include "amd/gfx11/hw/isa_positions.h"
#include "amd/gfx11/hw/isa_traits.h"
#include "amd/gfx9/hw/isa_positions.h"
#include "amd/gfx9/hw/isa_traits.h"
#include "amd/hw/isa/instruction.h"
#include "amd/hw/isa/layout.h"
#include "amd/hw/isa/legality.h"
#include "hw/layout.h"
#include "util/bits.h"
#include "util/error.h"

namespace scoria::amd::isa {
namespace {

using layout::Place;

template <Generation generation, const Traits& traits, const layout::Positions& positions>
struct Target {
  static constexpr Generation kGeneration = generation;
  static constexpr const Traits& kTraits = traits;
  static constexpr const layout::Positions& kPositions = positions;

  // Between a Code and the number in a field, in either direction.
  static constexpr Code translated(Code code) {
    return positions.swaps_m0_and_null && (code == kM0 || code == kNull) ? kM0 + kNull - code
                                                                         : code;
  }
};

auto for_target(Generation generation, auto function) {
  using enum Generation;
  switch (generation) {
    case gfx9:
      return function(Target<gfx9, gfx9::kIsaTraits, gfx9::kIsaPositions>());
    case gfx11:
      return function(Target<gfx11, gfx11::kIsaTraits, gfx11::kIsaPositions>());
    default:
      return function(Target<gfx10_3, gfx10_3::kIsaTraits, gfx10_3::kIsaPositions>());
  }
}

constexpr unsigned kLowVmBits = 4;

template <typename T>
class Writer : public T {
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
    if (condition) filler(place.first, place.width, T::translated(value));
    return condition;
  }
  void code(Code code, Place place, bool used = true) {
    const uint64_t number = used ? uint64_t{T::translated(code)} - place.base : place.filler;
    fits_ &= (number & low_mask(place.shift)) == 0;
    filler(place.first, place.width, number >> place.shift);
  }
  void code_or_off(Code value, Place place, Code off) { code(value == kOff ? off : value, place); }
  void implied(Code code, Code value) { fits_ &= code == value || code == kOff; }
  void absent(auto value) { fits_ &= !value; }
  static void guess(auto /*value*/, auto /*guessed*/) {}
  void wait_counts(uint16_t immediate) {
    const layout::WaitPositions& at = T::kPositions.wait;
    const WaitCounts counts = WaitCounts::unpack(immediate);
    filler(at.vm, kLowVmBits, counts.vm & low_mask(kLowVmBits));
    filler(at.vm_top, 2, counts.vm >> kLowVmBits);
    filler(at.exp, 3, counts.exp);
    filler(at.lgkm, 6, std::min(counts.lgkm, T::kTraits.max_lgkm_count));
  }

 private:
  uint64_t bits_ = 0;
  bool fits_ = true;
};

// Clears each field that it reads, so that bits of unknown meaning are left over.
template <typename T>
class Reader : public T {
 public:
  explicit Reader(uint64_t bits) : bits_(bits) {}
  bool has_unknown_bits() const { return bits_ != 0; }

  void filler(unsigned first, unsigned width, uint64_t /*value*/) { take(first, width); }
  template <typename Value>
  void value(Value& value, unsigned first, unsigned width) {
    value = static_cast<Value>(take(first, width));
  }
  void signed_value(int32_t& value, unsigned first, unsigned width) {
    value = static_cast<int32_t>(sign_extend(take(first, width), width));
  }
  void bit(uint8_t& mask, unsigned index, unsigned position) { mask |= take(position, 1) << index; }
  bool flag(bool /*set*/, unsigned position) { return take(position, 1); }
  bool holds(bool /*condition*/, Place place, Code value) {
    if ((bits_ >> place.first & low_mask(place.width)) != T::translated(value)) return false;
    take(place.first, place.width);
    return true;
  }
  void code(Code& code, Place place, bool used = true) {
    const uint32_t number = take(place.first, place.width);
    if (used) code = T::translated(static_cast<Code>(place.base + (number << place.shift)));
  }
  void code_or_off(Code& value, Place place, Code off) {
    if (!holds(false, place, off)) code(value, place);
  }
  static void implied(Code& code, Code value) { code = value; }
  static void absent(auto /*value*/) {}
  static void guess(auto& value, auto guessed) { value = guessed; }
  void wait_counts(uint16_t& immediate) {
    const layout::WaitPositions& at = T::kPositions.wait;
    WaitCounts counts;
    counts.vm = take(at.vm, kLowVmBits) | take(at.vm_top, 2) << kLowVmBits;
    counts.exp = take(at.exp, 3);
    const uint8_t lgkm = take(at.lgkm, std::bit_width(T::kTraits.max_lgkm_count));
    if (lgkm != T::kTraits.max_lgkm_count) counts.lgkm = lgkm;
    take(0, 16);  // RADV sets the unused bits.
    immediate = counts.pack();
  }

 private:
  uint32_t take(unsigned first, unsigned width) {
    const uint64_t field = bits_ & low_mask(width) << first;
    bits_ ^= field;
    return static_cast<uint32_t>(field >> first);
  }

  uint64_t bits_;
};

constexpr unsigned kNumberCount = 1024;
constexpr unsigned kDualNumberCount = 32;

struct OpcodeMap {
  std::array<std::array<Opcode, kNumberCount>, layout::kFormatCount> by_format = {};
  std::array<Opcode, kDualNumberCount> dual = {};

  OpcodeMap(Generation generation, const layout::Positions& positions) {
    for (uint16_t index = kFirstOpcode; index < kOpcodeCount; ++index) {
      const OpcodeInfo& opcode = info(Opcode{index}, generation);
      if (!opcode.exists()) continue;
      const Format format = opcode.format == Format::vintrp_long ? Format::vop3 : opcode.format;
      by_format[static_cast<unsigned>(format)][opcode.number] = Opcode{index};
      if (opcode.can_be_second_dual()) dual[opcode.dual_number] = Opcode{index};
      if (!opcode.has(Property::vop3)) continue;
      const unsigned promoted = opcode.number + positions.vop3_offset(opcode.format);
      by_format[static_cast<unsigned>(Format::vop3)][promoted] = Opcode{index};
    }
  }
};

template <typename T>
const OpcodeMap& opcode_map() {
  static const OpcodeMap map(T::kGeneration, T::kPositions);
  return map;
}

// Short headers are prefixes of longer ones, so the longest that matches is the right one.
Format format_of(uint32_t word, const layout::Positions& positions) {
  unsigned best = 0;
  for (unsigned index = 1; index < layout::kFormatCount; ++index) {
    const layout::Header& header = positions.headers[index];
    if ((word & header.mask) == header.bits && header.mask > positions.headers[best].mask)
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
unsigned encode_scattered(const ImageFields& fields, const OpcodeInfo& opcode, const Traits& traits,
                          uint32_t* words) {
  const unsigned count = image_address_dwords(opcode, fields) - 1;
  const unsigned listed = std::min(count, traits.max_image_address_ranges - 1U);
  if (listed == 0) cannot_encode(opcode, "it has the wrong addresses");
  const unsigned dwords = div_round_up(listed, kAddressesPerDword);
  std::fill_n(words, dwords, 0);
  for (unsigned index = 0; index < fields.more_addresses.size(); ++index) {
    const Code code = fields.more_addresses[index];
    const bool strays =
        index >= listed && index < count && code != fields.more_addresses[index - 1] + 1;
    if (is_vgpr(code) != (index < count) || strays)
      cannot_encode(opcode, "it has the wrong addresses");
    if (index < listed) hw::deposit(words, 8 * index, 8, code - kFirstVgpr);
  }
  return dwords;
}

bool decode_scattered(std::span<const uint32_t> words, const OpcodeInfo& opcode,
                      const Traits& traits, ImageFields& fields) {
  const unsigned count = image_address_dwords(opcode, fields) - 1;
  const unsigned listed = std::min(count, traits.max_image_address_ranges - 1U);
  if (div_round_up(listed, kAddressesPerDword) != words.size()) return false;
  for (unsigned index = 0; index < count; ++index) {
    fields.more_addresses[index] = index < listed ? vgpr(hw::extract(words.data(), 8 * index, 8))
                                                  : fields.more_addresses[index - 1] + 1;
  }
  return is_vgpr(fields.more_addresses[count - 1]);
}

void write_number(auto& writer, const layout::Header& header, unsigned number) {
  if (header.number_top != layout::kNowhere) {
    writer.value(number >> header.number_width, header.number_top, 1);
    number &= low_mask(header.number_width);
  }
  writer.value(number, header.number_first, header.number_width);
}

unsigned read_number(std::span<const uint32_t> code, const layout::Header& header) {
  const unsigned number = code[0] >> header.number_first & low_mask(header.number_width);
  if (header.number_top == layout::kNowhere || code.size() < header.dwords) return number;
  return number | hw::extract(code.data(), header.number_top, 1) << header.number_width;
}

// Returns the cause, or null.
template <typename T>
const char* why_illegal(const Instruction& instruction, const OpcodeInfo& opcode) {
  if (!opcode.exists()) return "this generation lacks it";
  if (!has_encoding(opcode, instruction.encoding, T::kTraits)) return "it lacks this encoding";
  if (!has_legal_slots(instruction, opcode, T::kTraits)) return "an operand is not allowed";
  if (!has_legal_modifiers(instruction, opcode, T::kTraits)) return "a modifier is not allowed";
  return nullptr;
}

template <typename T>
const char* why_illegal_dual(const Instruction& instruction) {
  const OpcodeInfo& first = info(instruction.opcode, T::kGeneration);
  const OpcodeInfo& second = info(instruction.dual.opcode, T::kGeneration);
  if (!first.exists() || !second.exists() || !first.can_be_first_dual() ||
      !second.can_be_second_dual()) {
    return "these two cannot be issued together";
  }
  if (instruction.modifiers != Modifiers{}) return "a modifier is not allowed";
  const std::array<Instruction, 2> parts = split_dual(instruction);
  const bool legal =
      has_legal_slots(parts[0], first, T::kTraits) && has_legal_slots(parts[1], second, T::kTraits);
  return legal ? nullptr : "an operand is not allowed";
}

bool dual_has_literal(const Instruction& instruction) {
  return std::ranges::count(instruction.operands, kLiteral) != 0 ||
         std::ranges::count(instruction.dual.operands, kLiteral) != 0;
}

constexpr const char* kDoesNotFit = "an operand or offset does not fit its field";

template <typename T>
unsigned encode_dual(const Instruction& instruction, uint32_t* words) {
  const OpcodeInfo& first = info(instruction.opcode, T::kGeneration);
  if (const char* cause = why_illegal_dual<T>(instruction)) cannot_encode(first, cause);
  Writer<T> writer;
  layout::dual(writer, instruction, first, info(instruction.dual.opcode, T::kGeneration));
  if (!writer.fits()) cannot_encode(first, kDoesNotFit);
  words[0] = low_word(writer.bits()) | T::kPositions.dual.bits;
  words[1] = high_word(writer.bits());
  words[2] = instruction.literal;
  return 2 + dual_has_literal(instruction);
}

template <typename T>
unsigned decode_dual(std::span<const uint32_t> code, Instruction& instruction) {
  if (code.size() < 2) return 0;
  const auto opcode_at = [&](Place place) {
    return opcode_map<T>().dual[hw::extract(code.data(), place.first, place.width)];
  };
  instruction = {.opcode = opcode_at(layout::kFirstDualNumber),
                 .encoding = Encoding::dual,
                 .dual = {.opcode = opcode_at(layout::kSecondDualNumber)}};
  Reader<T> reader(code[0] | uint64_t{code[1]} << 32);
  layout::dual(reader, instruction, info(instruction.opcode, T::kGeneration),
               info(instruction.dual.opcode, T::kGeneration));
  if (why_illegal_dual<T>(instruction)) return 0;
  if (!dual_has_literal(instruction)) return 2;
  if (code.size() == 2) return 0;
  instruction.literal = code[2];
  return 3;
}

template <typename T>
unsigned encode_for(T /*target*/, const Instruction& instruction, uint32_t* words) {
  const bool is_dual = T::kTraits.has_dual_issue && instruction.encoding == Encoding::dual;
  if (is_dual) return encode_dual<T>(instruction, words);
  const OpcodeInfo& opcode = info(instruction.opcode, T::kGeneration);
  if (const char* cause = why_illegal<T>(instruction, opcode)) cannot_encode(opcode, cause);

  const bool long_dpp = T::kTraits.has_vop3_dpp && is_vop3_dpp(instruction.encoding);
  const bool promoted =
      instruction.encoding == Encoding::vop3 || (long_dpp && is_short_vector(opcode.format));
  const layout::Header& header = T::kPositions.header(promoted ? Format::vop3 : opcode.format);
  const unsigned offset = promoted ? T::kPositions.vop3_offset(opcode.format) : 0;
  Writer<T> writer;
  write_number(writer, header, opcode.number + offset);
  layout::fields(writer, instruction, opcode);
  if (!writer.fits()) cannot_encode(opcode, kDoesNotFit);

  unsigned count = instruction.encoding == Encoding::native ? header.dwords : 2;
  words[0] = low_word(writer.bits()) | header.bits;
  if (count == 2) words[1] = high_word(writer.bits());
  if (long_dpp) {
    Writer<T> third;
    layout::dpp(third, instruction, opcode);
    if (!third.fits()) cannot_encode(opcode, kDoesNotFit);
    words[count++] = high_word(third.bits());
  }
  if (has_literal(instruction, opcode)) words[count++] = instruction.literal;
  if (!instruction.image.is_scattered()) return count;
  const unsigned added = encode_scattered(instruction.image, opcode, T::kTraits, words + count);
  words[0] |= added << T::kPositions.image.scattered_first;
  return count + added;
}

// Finds the encoding from the format and from a marker in place of the first source.
void decode_encoding(std::span<const uint32_t> code, Format format, const OpcodeInfo& opcode,
                     Instruction& instruction) {
  if (format != opcode.format && opcode.has(Property::vop3)) instruction.encoding = Encoding::vop3;
  const bool is_short = is_short_vector(format);
  if (!is_valu(format) || !is_valu(opcode.format) || (!is_short && code.size() < 2)) return;
  const auto first_source = static_cast<Code>(code[is_short ? 0 : 1] & low_mask(9));
  const Encoding marked = encoding_of(first_source);
  instruction.dpp.fetch_inactive = first_source == layout::kDpp8FetchInactiveMarker;
  if (is_short) {
    instruction.encoding = marked;
  } else if (is_dpp(marked)) {
    instruction.encoding = is_dpp8(marked) ? Encoding::vop3_dpp8 : Encoding::vop3_dpp16;
  }
}

template <typename T>
unsigned decode_for(T /*target*/, std::span<const uint32_t> code, Instruction& instruction) {
  const layout::Positions& positions = T::kPositions;
  if (T::kTraits.has_dual_issue && (code[0] & positions.dual.mask) == positions.dual.bits) {
    return decode_dual<T>(code, instruction);
  }
  const Format format = format_of(code[0], positions);
  const layout::Header& header = positions.header(format);
  const unsigned number = read_number(code, header);
  instruction = {.opcode = opcode_map<T>().by_format[static_cast<unsigned>(format)][number]};
  const OpcodeInfo& opcode = info(instruction.opcode, T::kGeneration);
  decode_encoding(code, format, opcode, instruction);
  const bool long_dpp = is_vop3_dpp(instruction.encoding);
  unsigned count = instruction.encoding == Encoding::native ? header.dwords : 2;
  if (!opcode.exists() || !has_encoding(opcode, instruction.encoding, T::kTraits) ||
      code.size() < count + long_dpp) {
    return 0;
  }

  Reader<T> reader((code[0] & ~header.mask) | (count == 2 ? uint64_t{code[1]} << 32 : 0));
  reader.filler(header.number_first, header.number_width, number);
  if (header.number_top != layout::kNowhere) reader.filler(header.number_top, 1, 0);
  unsigned scattered = 0;
  if (format == Format::mimg) {
    reader.value(scattered, positions.image.scattered_first, positions.image.scattered_width);
  }
  layout::fields(reader, instruction, opcode);
  Reader<T> third(long_dpp ? uint64_t{code[count++]} << 32 : 0);
  if (long_dpp) layout::dpp(third, instruction, opcode);
  if (reader.has_unknown_bits() || third.has_unknown_bits() ||
      why_illegal<T>(instruction, opcode)) {
    return 0;
  }
  if (has_literal(instruction, opcode)) {
    if (code.size() == count) return 0;
    instruction.literal = code[count++];
  }
  if (scattered == 0) return count;
  const bool whole =
      code.size() >= count + scattered &&
      decode_scattered(code.subspan(count, scattered), opcode, T::kTraits, instruction.image);
  return whole ? count + scattered : 0;
}

}  // namespace

unsigned encode(const Instruction& instruction, Generation generation, uint32_t* words) {
  return for_target(generation,
                    [&](auto target) { return encode_for(target, instruction, words); });
}

unsigned decode(std::span<const uint32_t> code, Generation generation, Instruction& instruction) {
  if (code.empty()) return 0;
  return for_target(generation, [&](auto target) { return decode_for(target, code, instruction); });
}

}  // namespace scoria::amd::isa
