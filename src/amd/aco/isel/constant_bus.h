#pragma once

#include <array>
#include <cstdint>

#include "amd/hw/isa/instruction.h"

namespace scoria::aco::isel {

// Counts the SGPRs and the literal that one VALU instruction reads. Each method says whether there
// was room, and takes nothing if not.
class ConstantBus {
 public:
  explicit ConstantBus(amd::isa::Opcode opcode, bool takes_literal = true)
      : room_(info(opcode).has(amd::isa::Property::one_scalar) ? 1 : 2),
        takes_literal_(takes_literal) {}

  // `id` is anything that tells registers apart.
  bool take_register(uint32_t id) {
    for (unsigned i = 0; i < register_count_; ++i) {
      if (registers_[i] == id) return true;
    }
    if (is_full()) return false;
    registers_[register_count_++] = id;
    return true;
  }

  bool take_constant(uint32_t bits, amd::isa::Type type) {
    if (amd::isa::inline_constant(bits, type) || (has_literal_ && literal_ == bits)) return true;
    if (has_literal_ || !takes_literal_ || is_full()) return false;
    has_literal_ = true;
    literal_ = bits;
    return true;
  }

  bool is_full() const { return register_count_ + has_literal_ == room_; }

 private:
  unsigned room_;
  bool takes_literal_;
  unsigned register_count_ = 0;
  std::array<uint32_t, 2> registers_ = {};
  bool has_literal_ = false;
  uint32_t literal_ = 0;
};

}  // namespace scoria::aco::isel
