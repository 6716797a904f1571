// What surrounds every kernel: operands from any source, selection of bytes and halves, input and
// output modifiers, rounding, and writing under the exec mask.
#include <algorithm>
#include <cfenv>
#include <cmath>

#include "sim/amd/shader/cross_lane.h"
#include "sim/amd/shader/kernel.h"
#include "sim/core/job.h"

namespace scoria::sim::amd {
namespace {

using isa::Encoding;
using isa::SdwaSelect;
using isa::SdwaUnused;
using isa::Type;

constexpr FloatMode kKeepDenormals = {0xf0};

struct Field {
  unsigned offset;
  unsigned width;
};

Field field_of(SdwaSelect select) {
  constexpr Field kFields[] = {{0, 8}, {8, 8}, {16, 8}, {24, 8}, {0, 16}, {16, 16}, {0, 32}};
  return kFields[static_cast<unsigned>(select)];
}

struct InputModifiers {
  SdwaSelect select = SdwaSelect::dword;
  bool sign_extend = false;
  bool abs = false;
  bool neg = false;
};

bool has_bit(unsigned mask, unsigned index) { return mask >> index & 1; }

SdwaSelect half_select(bool high) { return high ? SdwaSelect::word1 : SdwaSelect::word0; }

void expand_mask(LaneMask mask, Lanes& lanes) {
  const uint32_t low = low_word(mask);
  const uint32_t high = high_word(mask);
  for (unsigned lane = 0; lane < kBlockLanes; ++lane) {
    lanes[lane] = (low & kBlockBits[lane]) != 0;
    lanes[lane + kBlockLanes] = (high & kBlockBits[lane]) != 0;
  }
}

LaneMask compress_flags(const Lanes& flags, LaneMask active) {
  LaneMask mask = 0;
  for (unsigned first = 0; first < kMaxLanes; first += kBlockLanes) {
    if (low_word(active >> first) == 0) continue;
    const uint32_t* block = &flags[first];
    uint32_t bits = 0;
    for (unsigned lane = 0; lane < kBlockLanes; ++lane) bits |= block[lane] & kBlockBits[lane];
    mask |= LaneMask{bits} << first;
  }
  return mask & active;
}

double apply_output_modifiers(double value, const isa::Modifiers& modifiers, bool scales,
                              FloatMode mode) {
  constexpr double kFactors[] = {1, 2, 4, 0.5};
  if (scales) value = value == 0 ? 0 : value * kFactors[static_cast<unsigned>(modifiers.omod)];
  if (!modifiers.clamp || (std::isnan(value) && !mode.clamps_nan_to_zero())) return value;
  return value > 0 ? std::min(value, 1.0) : 0;
}

// Sets the host's rounding while it lives.
class HostRounding {
 public:
  explicit HostRounding(Rounding rounding) : changed_(rounding != Rounding::nearest_even) {
    constexpr int kModes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    if (changed_) std::fesetround(kModes[static_cast<unsigned>(rounding)]);
  }
  HostRounding(const HostRounding&) = delete;
  HostRounding& operator=(const HostRounding&) = delete;
  ~HostRounding() {
    if (changed_) std::fesetround(FE_TONEAREST);
  }

 private:
  bool changed_;
};

// One instruction on its way through the vector unit.
class Evaluation {
 public:
  Evaluation(Wave& wave, const Step& step)
      : wave_(wave), step_(step), modifiers_(step.instruction.modifiers), active_(wave.exec()) {
    in_.mode = wave.mode;
  }

  Evaluation& flushing() {
    in_.mode.bits &= ~kKeepDenormals.bits;
    return *this;
  }

  void run_plain() {
    for (unsigned slot = 0; slot < kSlots && step_.operands[slot].dwords != 0; ++slot) {
      fetch(slot, step_.operands[slot]);
    }
    if (step_.behaviour->reads_vcc) {
      fetch(kSlots, {.code = isa::kVcc,
                     .type = Type::lane_mask,
                     .dwords = static_cast<uint8_t>(wave_.size / 32)});
    }
    if (isa::is_dpp(encoding())) permute_first_operand();
    if (encoding() == Encoding::sdwa ||
        (modifiers_.neg | modifiers_.abs | modifiers_.op_sel) != 0) {
      for (unsigned slot = 0; slot < kSlots; ++slot) modify(slot, input_modifiers(slot));
    }
    compute(step_.results[0].type);
    write_results();
  }

  void run_packed() {
    const bool is_short = isa::info(step_.instruction.opcode).format == isa::Format::vop2;
    const unsigned high_selects = is_short ? low_mask(kSlots) : modifiers_.op_sel_hi;
    compute_half(modifiers_.op_sel, modifiers_.neg);
    const Lanes low = out_.low;
    compute_half(high_selects, modifiers_.abs);
    for (unsigned lane = 0; lane < kMaxLanes; ++lane)
      out_.low[lane] = out_.low[lane] << 16 | low[lane];
    wave_.set_vector(step_.results[0].code, out_.low, active_);
  }

  void run_mixed() {
    for (unsigned slot = 0; slot < kSlots; ++slot) {
      const bool half = step_.operands[slot].type == Type::f16;
      fetch(slot, step_.operands[slot]);
      if (slot == 0 && isa::is_dpp(encoding())) permute_first_operand();
      modify(slot,
             {.select = half ? half_select(has_bit(modifiers_.op_sel, slot)) : SdwaSelect::dword,
              .abs = has_bit(modifiers_.abs, slot),
              .neg = has_bit(modifiers_.neg, slot)});
      if (!half) continue;
      for (uint32_t& bits : copies_[slot].low)
        bits = std::bit_cast<uint32_t>(from_half(bits, in_.mode));
    }
    compute(step_.results[0].type);
    if (step_.results[0].type == Type::f16) {
      const isa::Opcode opcode = step_.instruction.opcode;
      insert_result(half_select(opcode == isa::Opcode::v_fma_mixhi_f16 ||
                                opcode == isa::Opcode::v_mad_mixhi_f16),
                    SdwaUnused::preserve);
    }
    wave_.set_vector(step_.results[0].code, out_.low, active_);
  }

  // The first two operands are pairs of halves, with the modifiers of packed ones.
  void run_dot_product() {
    const bool is_short = isa::info(step_.instruction.opcode).format == isa::Format::vop2;
    if (is_short) return run_plain();
    for (unsigned slot = 0; slot < kSlots; ++slot) fetch(slot, step_.operands[slot]);
    if (isa::is_dpp(encoding())) permute_first_operand();
    for (unsigned slot = 0; slot < 2; ++slot) {
      const unsigned low = has_bit(modifiers_.op_sel, slot) ? 16 : 0;
      const unsigned high = has_bit(modifiers_.op_sel_hi, slot) ? 16 : 0;
      const uint32_t signs = (has_bit(modifiers_.neg, slot) ? kSign16 : 0) |
                             (has_bit(modifiers_.abs, slot) ? kSign32 : 0);
      const uint32_t* source = std::exchange(in_.operands[slot].low, copies_[slot].low.data());
      for (unsigned lane = 0; lane < kMaxLanes; ++lane) {
        copies_[slot].low[lane] =
            ((source[lane] >> low & 0xffff) | source[lane] >> high << 16) ^ signs;
      }
    }
    modify(2, {.neg = has_bit(modifiers_.neg, 2)});
    compute(Type::f32);
    write_results();
  }

  // The kernel gets the bits of neg, which say whose bytes are signed, as a fourth operand.
  void run_byte_dot_product() {
    for (unsigned slot = 0; slot < kSlots; ++slot) fetch(slot, step_.operands[slot]);
    fetch(kSlots, {.is_constant = true, .constant = modifiers_.neg});
    compute(Type::b32);
    write_results();
  }

 private:
  static constexpr unsigned kSlots = 3;  // The one after them is for an implicit vcc.

  struct Copy {
    Lanes low;
    Lanes high;
  };

  Encoding encoding() const { return step_.instruction.encoding; }

  void fetch(unsigned slot, const Operand& operand) {
    if (isa::is_vgpr(operand.code)) {
      in_.operands[slot] = {wave_.vector(operand.code).data(),
                            wave_.vector(operand.code + 1).data()};
      return;
    }
    Copy& copy = copies_[slot];
    in_.operands[slot] = {copy.low.data(), copy.high.data()};
    const uint64_t value = wave_.scalar(operand);
    if (operand.type == Type::lane_mask) return expand_mask(value, copy.low);
    copy.low.fill(low_word(value));
    if (operand.dwords == 2) copy.high.fill(high_word(value));
  }

  void permute_first_operand() {
    active_ = gather_dpp(wave_, step_, copies_[0].low);
    in_.operands[0].low = copies_[0].low.data();
  }

  // One half of a packed result. The masks have a bit for each operand.
  void compute_half(unsigned takes_high, unsigned negates) {
    for (unsigned slot = 0; slot < kSlots && step_.operands[slot].dwords != 0; ++slot) {
      fetch(slot, step_.operands[slot]);
      if (slot == 0 && isa::is_dpp(encoding())) permute_first_operand();
      modify(slot,
             {.select = half_select(has_bit(takes_high, slot)), .neg = has_bit(negates, slot)});
    }
    compute(step_.results[0].type == Type::f16x2 ? Type::f16 : Type::b16);
  }

  InputModifiers input_modifiers(unsigned slot) const {
    const isa::Sdwa& sdwa = step_.instruction.sdwa;
    InputModifiers result = {.sign_extend = has_bit(sdwa.sign_extend, slot),
                             .abs = has_bit(modifiers_.abs, slot),
                             .neg = has_bit(modifiers_.neg, slot)};
    if (slot < sdwa.operands.size()) result.select = sdwa.operands[slot];
    const Type type = step_.operands[slot].type;
    if (has_bit(modifiers_.op_sel, slot) && isa::is_half(type)) result.select = SdwaSelect::word1;
    return result;
  }

  void modify(unsigned slot, InputModifiers modifiers) {
    if (modifiers.select == SdwaSelect::dword && !modifiers.abs && !modifiers.neg) return;
    const Type type = step_.operands[slot].type;
    const uint32_t sign = isa::is_half(type) || type == Type::f16x2 ? kSign16 : kSign32;
    const Field field = field_of(modifiers.select);
    const uint32_t kept = (modifiers.sign_extend ? ~0U : low_word(low_mask(field.width))) &
                          ~(modifiers.abs ? sign : 0);
    const uint32_t flipped = modifiers.neg ? sign : 0;
    const bool is_wide = type == Type::f64;  // Its sign is in the second register.
    const uint32_t*& source = is_wide ? in_.operands[slot].high : in_.operands[slot].low;
    Lanes& lanes = is_wide ? copies_[slot].high : copies_[slot].low;
    std::memmove(lanes.data(), source, sizeof lanes);
    for (uint32_t& bits : lanes) {
      const auto at_top = static_cast<int32_t>(bits << (32 - field.offset - field.width));
      bits = (static_cast<uint32_t>(at_top >> (32 - field.width)) & kept) ^ flipped;
    }
    source = lanes.data();
  }

  void compute(Type result) {
    Kernel kernel = step_.behaviour->kernel;
    if (modifiers_.clamp && !isa::is_float(result)) {
      kernel = step_.behaviour->saturating_kernel;
      if (kernel == nullptr) wave_.job->stop("opcode check: clamp is not modelled for this opcode");
    }
    const HostRounding rounding(result == Type::f32     ? in_.mode.rounding32()
                                : isa::is_float(result) ? in_.mode.rounding16()
                                                        : Rounding::nearest_even);
    for (unsigned first = 0; first < kMaxLanes; first += kBlockLanes) {
      if (low_word(active_ >> first) != 0) kernel(in_, out_, first);
    }
    if (isa::is_float(result) &&
        (modifiers_.clamp || modifiers_.omod != isa::OutputModifier::none)) {
      modify_floats(result);
    }
  }

  // The hardware ignores omod where it keeps denormals.
  void modify_floats(Type type) {
    const FloatMode mode = in_.mode;
    const bool keeps =
        type == Type::f32 ? mode.keeps_output_denormals32() : mode.keeps_output_denormals16();
    const bool scales = modifiers_.omod != isa::OutputModifier::none && !keeps;
    const auto modify_as = [&]<typename T>(T /*example*/) {
      for_each_bit(active_, [&](unsigned lane) {
        const double exact =
            kernel_detail::load<T>({out_.low.data(), out_.high.data()}, lane, kKeepDenormals);
        const double value = apply_output_modifiers(exact, modifiers_, scales, mode);
        kernel_detail::store(static_cast<T>(value), out_, lane, mode);
      });
    };
    if (type == Type::f16) return modify_as(Half{0});
    type == Type::f32 ? modify_as(0.0F) : modify_as(0.0);
  }

  void insert_result(SdwaSelect select, SdwaUnused unused) {
    const Field field = field_of(select);
    const uint32_t mask = low_word(low_mask(field.width) << field.offset);
    const uint32_t preserved = unused == SdwaUnused::preserve ? ~mask : 0;
    const uint32_t kept = unused == SdwaUnused::sign_extend ? ~0U : mask;
    const unsigned spare = 32 - field.width;
    const Lanes old = wave_.vector(step_.results[0].code);
    for (unsigned lane = 0; lane < kMaxLanes; ++lane) {
      const auto extended =
          static_cast<uint32_t>(static_cast<int32_t>(out_.low[lane] << spare) >> spare);
      out_.low[lane] = (extended << field.offset & kept) | (old[lane] & preserved);
    }
  }

  void write_results() {
    const Operand& result = step_.results[0];
    if (result.dwords == 0 || result.type == Type::lane_mask) {
      const LaneMask mask = compress_flags(out_.flags, active_);
      if (step_.behaviour->writes_exec) wave_.set_exec(mask);
      return wave_.set_scalar(result.range(), mask);
    }
    if (encoding() == Encoding::sdwa) {
      insert_result(step_.instruction.sdwa.result, step_.instruction.sdwa.unused);
    } else if (isa::is_half(result.type)) {
      insert_result(half_select(has_bit(modifiers_.op_sel, kSlots)),
                    step_.clears_upper_half ? SdwaUnused::pad : SdwaUnused::preserve);
    }
    wave_.set_vector(result.code, out_.low, active_);
    if (result.dwords == 2) wave_.set_vector(result.code + 1, out_.high, active_);
    if (step_.results[1].dwords != 0)
      wave_.set_scalar(step_.results[1].range(), compress_flags(out_.flags, active_));
  }

  // Left uninitialised: clearing them would cost more than most instructions do.
  std::array<Copy, isa::kMaxOperands> copies_;
  KernelOutputs out_;
  KernelInputs in_;
  Wave& wave_;
  const Step& step_;
  const isa::Modifiers& modifiers_;
  LaneMask active_;
};

}  // namespace

void run_vector_alu(Wave& wave, const Step& step) { Evaluation(wave, step).run_plain(); }
void run_packed_alu(Wave& wave, const Step& step) { Evaluation(wave, step).run_packed(); }
void run_mixed_fma(Wave& wave, const Step& step) { Evaluation(wave, step).run_mixed(); }
void run_flushing_alu(Wave& wave, const Step& step) {
  Evaluation(wave, step).flushing().run_plain();
}
void run_mixed_mad(Wave& wave, const Step& step) { Evaluation(wave, step).flushing().run_mixed(); }
void run_byte_dot_product(Wave& wave, const Step& step) {
  Evaluation(wave, step).run_byte_dot_product();
}
void run_half_dot_product(Wave& wave, const Step& step) {
  Evaluation(wave, step).run_dot_product();
}

}  // namespace scoria::sim::amd
