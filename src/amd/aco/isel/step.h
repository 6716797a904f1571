// What planning hands to emission: machine instructions whose operands are still nir values.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "amd/hw/isa/instruction.h"
#include "compiler/isel/memory_access.h"
#include "compiler/nir/shader.h"

namespace scoria::aco::isel {

namespace isa = amd::isa;
using scoria::isel::MemoryAccess;

class Source {
 public:
  constexpr Source() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): most sources are plain values.
  constexpr Source(nir::Value value) : word_(value), kind_(Kind::value) {}
  // A lane mask extends its sign.
  static constexpr Source constant(uint32_t bits) { return {bits, Kind::constant}; }
  static constexpr Source exec() { return {0, Kind::exec}; }

  constexpr bool is_value() const { return kind_ == Kind::value; }
  constexpr bool is_constant() const { return kind_ == Kind::constant; }
  constexpr nir::Value value() const { return nir::Value{word_}; }
  constexpr uint32_t bits() const { return word_; }
  constexpr bool operator==(const Source&) const = default;

 private:
  enum class Kind : uint8_t { none, value, constant, exec };

  constexpr Source(uint32_t word, Kind kind) : word_(word), kind_(kind) {}

  uint32_t word_ = 0;
  Kind kind_ = Kind::none;
};

constexpr Source kZero = Source::constant(0);
constexpr Source kAllOnes = Source::constant(UINT32_MAX);
constexpr std::array kWholeWords = {isa::SdwaSelect::dword, isa::SdwaSelect::dword,
                                    isa::SdwaSelect::dword};

// The sources may be in any register file and break any limit: emission copies those that do.
struct Step {
  // With no opcode, emission has its own code for the nir instruction `result`, if there is one:
  //
  // - The sources of a memory access are the value and the constant that add up to its offset, and
  //   perhaps a partner: another access, which the same instruction does at `partner_offset`.
  // - A divergent branch has its lane mask; a uniform one is followed by the step that sets scc.
  isa::Opcode opcode = isa::kNoOpcode;
  std::array<Source, 3> sources = {};
  nir::Value result = nir::kNoValue;
  // It leaves in scc whether this value is not zero. A step without a result is skipped if scc
  // says so already.
  nir::Value scc = nir::kNoValue;
  uint8_t neg = 0;  // A bit for each source. Inverts the condition of a branch.
  uint8_t abs = 0;
  isa::OutputModifier omod = isa::OutputModifier::none;
  bool clamp = false;
  uint16_t partner_offset = 0;
  // The part of each source's register that is read. To v_fma_mix, a part is a half to widen.
  std::array<isa::SdwaSelect, 3> selects = kWholeWords;
  uint8_t sign_extend = 0;
  std::optional<uint8_t> quad_lanes;      // The first source is read through this quad_swizzle.
  nir::Value old_result = nir::kNoValue;  // Of an instruction that writes a part of its register.
};

// s_bfe has offset and width in one operand.
constexpr Source scalar_field(uint32_t offset, uint32_t width) {
  return Source::constant(offset % 32 | width % 32 << 16);
}

// The opcodes that work on one or two SGPRs, as lane masks need them.
struct BitwiseOpcodes {
  isa::Opcode invert, both, either, differ, not_both, neither, same, and_not, or_not;
  isa::Opcode select, is_not_equal, first_set, shift_left;
};

const BitwiseOpcodes& bitwise_opcodes(unsigned bits);

}  // namespace scoria::aco::isel
