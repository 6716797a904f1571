// Instructions that move values between lanes, or between registers that are chosen as they run.
#include "sim/amd/shader/cross_lane.h"

#include "sim/amd/shader/graphics.h"
#include "sim/core/job.h"

namespace scoria::sim::amd {
namespace {

using enum isa::Opcode;

constexpr unsigned kRowLanes = 16;

bool is_set(LaneMask mask, unsigned lane) { return mask >> lane & 1; }

uint32_t value_in_lane(const Wave& wave, const Operand& operand, unsigned lane) {
  return isa::is_vgpr(operand.code) ? wave.vector(operand.code)[lane]
                                    : low_word(wave.scalar(operand));
}

// Writes function(lane) to each active lane of a register, once all are computed.
void write_lanes(Wave& wave, unsigned code, auto function) {
  Lanes values = {};
  for_each_bit(wave.exec(), [&](unsigned lane) { values[lane] = function(lane); });
  wave.set_vector(code, values, wave.exec());
}

unsigned quad_source(uint32_t pattern, unsigned lane) {
  return lane / kQuadLanes * kQuadLanes + (pattern >> lane % kQuadLanes * 2) % kQuadLanes;
}

// Within a row. It is kRowLanes or more where a shift leaves the row.
unsigned dpp16_source(uint32_t control, unsigned lane) {
  if (control < isa::kDppRowShiftLeft) return quad_source(control, lane);
  const unsigned amount = control % kRowLanes;
  switch (control - amount) {
    case isa::kDppRowShiftLeft:
      return lane + amount;
    case isa::kDppRowShiftRight:
      return lane - amount;
    case isa::kDppRowRotateRight:
      return (lane - amount) % kRowLanes;
    case isa::kDppRowShare:
      return amount;
    case isa::kDppRowXorMask:
      return lane ^ amount;
    default:
      return lane ^ (control == isa::kDppRowMirror ? 15 : 7);
  }
}

// A lane of the wave. It is kMaxLanes or more where there is none.
unsigned dpp_source(uint32_t control, bool eight, unsigned lane) {
  if (eight) return lane / 8 * 8 + (control >> lane % 8 * 3) % 8;
  const unsigned row_start = lane / kRowLanes * kRowLanes;
  switch (control) {
    case isa::kDppWaveShiftLeft:
      return lane + 1;
    case isa::kDppWaveRotateLeft:
      return (lane + 1) % kMaxLanes;
    case isa::kDppWaveShiftRight:
      return lane - 1;
    case isa::kDppWaveRotateRight:
      return (lane - 1) % kMaxLanes;
    case isa::kDppRowBroadcast15:
      return row_start - 1;
    case isa::kDppRowBroadcast31:
      return lane / kBlockLanes * kBlockLanes - 1;
    default:
      const unsigned in_row = dpp16_source(control, lane % kRowLanes);
      return in_row < kRowLanes ? row_start + in_row : kMaxLanes;
  }
}

void read_lane(Wave& wave, const Step& step, unsigned lane) {
  wave.check_not_in_flight(step.operands[0].range(), lane_bit(lane));
  wave.set_scalar(step.results[0].range(), wave.vector(step.operands[0].code)[lane]);
}

void read_first_lane(Wave& wave, const Step& step) {
  read_lane(wave, step, wave.exec() == 0 ? 0 : std::countr_zero(wave.exec()));
}

void read_chosen_lane(Wave& wave, const Step& step) {
  read_lane(wave, step, wave.scalar(step.operands[1]) % wave.size);
}

void write_chosen_lane(Wave& wave, const Step& step) {
  const unsigned lane = wave.scalar(step.operands[1]) % wave.size;
  wave.check_not_in_flight(step.results[0].range(), lane_bit(lane), Queue::none);
  wave.writable_vector(step.results[0].code, lane_bit(lane))[lane] =
      low_word(wave.scalar(step.operands[0]));
}

template <unsigned kRowFlip>
void permute_rows(Wave& wave, const Step& step) {
  const bool fetch_inactive = step.instruction.modifiers.op_sel & 1;
  const bool bound_control = step.instruction.modifiers.op_sel & 2;
  const uint64_t selects = wave.scalar(step.operands[1]) | wave.scalar(step.operands[2]) << 32;
  write_lanes(wave, step.results[0].code, [&](unsigned lane) {
    const unsigned row = lane / kRowLanes ^ kRowFlip;
    const unsigned source = row * kRowLanes + (selects >> lane % kRowLanes * 4) % kRowLanes;
    if (fetch_inactive || is_set(wave.exec(), source))
      return wave.vector(step.operands[0].code)[source];
    return bound_control ? 0 : wave.vector(step.results[0].code)[lane];
  });
}

// Counts the operand's bits, taken as lanes from kFirstLane on, that are below each lane.
template <unsigned kFirstLane>
void count_lower_bits(Wave& wave, const Step& step) {
  write_lanes(wave, step.results[0].code, [&](unsigned lane) {
    const uint32_t lower = low_word(low_mask(lane) >> kFirstLane);
    return std::popcount(value_in_lane(wave, step.operands[0], lane) & lower) +
           value_in_lane(wave, step.operands[1], lane);
  });
}

void swap_registers(Wave& wave, const Step& step) {
  const Lanes old = wave.vector(step.results[0].code);
  wave.set_vector(step.results[0].code, wave.vector(step.operands[0].code), wave.exec());
  wave.set_vector(step.operands[0].code, old, wave.exec());
}

void swap_halves(Wave& wave, const Step& step) {
  const auto half = [&](unsigned op_sel_bit) {
    const bool upper = step.instruction.modifiers.op_sel >> op_sel_bit & 1;
    return Transfer{.part = upper ? Transfer::high_half : Transfer::low_half};
  };
  Lanes& first = wave.writable_vector(step.results[0].code, wave.exec());
  Lanes& second = wave.writable_vector(step.operands[0].code, wave.exec());
  for_each_bit(wave.exec(), [&](unsigned lane) {
    const uint32_t old = half(3).stored(first[lane]);
    first[lane] = half(3).loaded(half(0).stored(second[lane]), first[lane]);
    second[lane] = half(0).loaded(old, second[lane]);
  });
}

void exchange_wave_halves(Wave& wave, const Step& step) {
  if (wave.size != kMaxLanes) return;
  write_lanes(wave, step.results[0].code, [&](unsigned lane) {
    return wave.vector(step.operands[0].code)[lane ^ kBlockLanes];
  });
}

// Beyond the declared registers, the hardware takes v0.
Operand relative_register(const Wave& wave, Operand base) {
  wave.check_written({isa::kM0, 1});
  uint64_t index = uint64_t{base.code} - isa::kFirstVgpr + wave.sgprs[isa::kM0];
  if (index >= wave.program->vgprs) {
    wave.job->report(Check::count,
                     "m0 selects v{}, beyond the {} vector registers that the shader declares",
                     index, wave.program->vgprs);
    index = 0;
  }
  base.code = isa::vgpr(index);
  return base;
}

template <bool kRelativeSource, bool kRelativeResult>
void move_relative(Wave& wave, const Step& step) {
  const Operand source =
      kRelativeSource ? relative_register(wave, step.operands[0]) : step.operands[0];
  const Operand result =
      kRelativeResult ? relative_register(wave, step.results[0]) : step.results[0];
  wave.check_not_in_flight(source.range(), wave.exec());
  wave.check_not_in_flight(result.range(), wave.exec(), Queue::none);
  write_lanes(wave, result.code, [&](unsigned lane) { return value_in_lane(wave, source, lane); });
}

// In the LDS unit an inactive lane gives zero.
uint32_t from_lane(const Wave& wave, const Operand& data, unsigned source) {
  return is_set(wave.exec(), source) ? wave.vector(data.code)[source] : 0;
}

unsigned within_group(unsigned lane, unsigned source, unsigned group_lanes) {
  return (lane & -group_lanes) | (source & (group_lanes - 1));
}

unsigned addressed_lane(const Wave& wave, const Step& step, unsigned lane) {
  const uint32_t address =
      wave.vector(step.operands[isa::kAddress].code)[lane] + step.instruction.memory.offset;
  return within_group(lane, address / 4, wave.core->lds_permute_lanes);
}

void swizzle(Wave& wave, const Step& step) {
  constexpr uint32_t kQuadMode = 0x8000;
  constexpr uint32_t kRotateMode = 0xc000;
  constexpr uint32_t kFftMode = 0xe000;
  constexpr uint32_t kRotateRight = 0x400;
  const auto pattern = static_cast<uint32_t>(step.instruction.memory.offset);
  if (pattern >= kFftMode)
    wave.job->stop("opcode check: the FFT mode of ds_swizzle is not modelled");
  write_lanes(wave, step.results[0].code, [&](unsigned lane) {
    unsigned source = ((lane & pattern) | pattern >> 5) ^ pattern >> 10;
    if (pattern >= kRotateMode) {
      const unsigned rotated =
          pattern & kRotateRight ? lane - (pattern >> 5) : lane + (pattern >> 5);
      source = (lane & pattern) | (rotated & ~pattern);
    } else if (pattern >= kQuadMode) {
      source = quad_source(pattern, lane);
    }
    return from_lane(wave, step.operands[0], within_group(lane, source, kBlockLanes));
  });
  wave.issue(Queue::lds);
}

void pull_from_lanes(Wave& wave, const Step& step) {
  write_lanes(wave, step.results[0].code, [&](unsigned lane) {
    return from_lane(wave, step.operands[isa::kData], addressed_lane(wave, step, lane));
  });
  wave.issue(Queue::lds);
}

void push_to_lanes(Wave& wave, const Step& step) {
  Lanes values = {};
  for_each_bit(wave.exec(), [&](unsigned lane) {
    const unsigned target = addressed_lane(wave, step, lane);
    values[target] = wave.vector(step.operands[isa::kData].code)[lane];
  });
  wave.set_vector(step.results[0].code, values, wave.exec());
  wave.issue(Queue::lds);
}

// The permutations that take one lane of a quad, or one of its rows or columns.
bool is_derivative(uint32_t control) {
  constexpr uint32_t kControls[] = {0x00, 0x55, 0xaa, 0xa0, 0xf5, 0x44, 0xee};
  return std::find(std::begin(kControls), std::end(kControls), control) != std::end(kControls);
}

}  // namespace

LaneMask gather_dpp(const Wave& wave, const Step& step, Lanes& values) {
  const isa::Dpp& dpp = step.instruction.dpp;
  const bool eight = isa::is_dpp8(step.instruction.encoding);
  const Lanes& operand = wave.vector(step.operands[0].code);
  LaneMask enabled = 0;
  LaneMask sources = 0;
  values.fill(0);
  for_each_bit(wave.exec(), [&](unsigned lane) {
    const unsigned in_row = lane % kRowLanes;
    if (!is_set(dpp.row_mask, lane / kRowLanes) || !is_set(dpp.bank_mask, in_row / kQuadLanes))
      return;
    const unsigned source = dpp_source(dpp.control, eight, lane);
    const bool valid = source < kMaxLanes && (dpp.fetch_inactive || is_set(wave.exec(), source));
    if (valid) values[lane] = operand[source];
    sources |= lane_bit(source % kMaxLanes);
    if (valid || dpp.bound_control || eight) enabled |= lane_bit(lane);
  });
  if (!eight && is_derivative(dpp.control)) {
    wave.helpers.check(wave, step.operands[0].code, sources, !dpp.fetch_inactive);
  }
  return enabled;
}

void define_cross_lane(Behaviours& table) {
  table[v_readfirstlane_b32] = {read_first_lane};
  table[v_readlane_b32] = {.run = read_chosen_lane, .picks_own_lanes = true};
  table[v_writelane_b32] = {.run = write_chosen_lane, .picks_own_lanes = true};
  table[v_permlane16_b32] = {permute_rows<0>};
  table[v_permlanex16_b32] = {permute_rows<1>};
  table[v_mbcnt_lo_u32_b32] = {count_lower_bits<0>};
  table[v_mbcnt_hi_u32_b32] = {count_lower_bits<32>};
  table[v_permlane64_b32] = {exchange_wave_halves};
  table[v_swap_b32] = {swap_registers};
  table[v_swap_b16] = {swap_halves};
  table[v_movrels_b32] = {
      .run = move_relative<true, false>, .reads_m0 = true, .picks_own_lanes = true};
  table[v_movreld_b32] = {
      .run = move_relative<false, true>, .reads_m0 = true, .picks_own_lanes = true};
  table[v_movrelsd_b32] = {
      .run = move_relative<true, true>, .reads_m0 = true, .picks_own_lanes = true};
  table[ds_swizzle_b32] = {.run = swizzle, .queue = Queue::lds};
  table[ds_bpermute_b32] = {.run = pull_from_lanes, .queue = Queue::lds};
  table[ds_permute_b32] = {.run = push_to_lanes, .queue = Queue::lds};
}

}  // namespace scoria::sim::amd
