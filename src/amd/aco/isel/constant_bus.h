#pragma once

#include <array>
#include <cstdint>

#include "amd/aco/isel/step.h"

namespace scoria::aco::isel {

constexpr unsigned kAnySlot = 0b111;

// Where only the 32-bit encodings have room for a literal: a bit for each source of the step that
// may be one. `registers` has a bit for each source that is no constant. A comparison must then put
// its result into vcc.
inline unsigned short_literal_slots(const Step& step, const isa::OpcodeInfo& opcode,
                                    unsigned registers) {
  const bool is_plain = (step.neg | step.abs) == 0 && !step.clamp &&
                        step.omod == isa::OutputModifier::none && step.selects == kWholeWords;
  if (!is_plain) return 0;
  if (step.opcode == isa::Opcode::v_mad_f32) {
    // As v_madak, which needs one factor in a VGPR, or as v_madmk.
    if (registers == 0b101 || registers == 0b110) return ~registers & kAnySlot;
    return (registers & 0b011) != 0 ? 0b100 : 0;
  }
  if (opcode.format == isa::Format::vop1) return 0b01;
  if (!isa::is_short_vector(opcode.format) || opcode.operands[2].used() || opcode.results[1].used())
    return 0;
  if (registers == 0b10) return 0b01;
  return registers == 0b01 && opcode.swapped != isa::kNoOpcode ? 0b10 : 0;
}

// Counts the SGPRs and the literal that one VALU instruction reads. Each method says whether there
// was room, and takes nothing if not.
class ConstantBus {
 public:
  ConstantBus(const isa::OpcodeInfo& opcode, const isa::Traits& traits)
      : room_(opcode.has(isa::Property::one_scalar) ? 1 : traits.constant_bus_limit) {}

  // `id` is anything that tells registers apart.
  bool take_register(uint32_t id) {
    for (unsigned i = 0; i < register_count_; ++i) {
      if (registers_[i] == id) return true;
    }
    if (is_full()) return false;
    registers_[register_count_++] = id;
    return true;
  }

  // `allows_literal` is asked only for a constant that needs one, as the answer is slow on gfx9.
  bool take_constant(uint32_t bits, isa::Type type, auto&& allows_literal) {
    if (isa::inline_constant(bits, type)) return true;
    if (!allows_literal()) return false;
    if (has_literal_) return literal_ == bits;
    if (is_full()) return false;
    has_literal_ = true;
    literal_ = bits;
    return true;
  }

  bool has_literal() const { return has_literal_; }
  bool is_full() const { return register_count_ + has_literal_ == room_; }

 private:
  unsigned room_;
  unsigned register_count_ = 0;
  std::array<uint32_t, 2> registers_ = {};
  bool has_literal_ = false;
  uint32_t literal_ = 0;
};

}  // namespace scoria::aco::isel
