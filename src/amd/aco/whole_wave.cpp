// Sequences that run in all lanes of a wave, active or not.
//
// In any VGPR that the allocator gives out, an inactive lane may hold a value of another path. So
// these write only Program::whole_wave_vgprs until they have restored exec from the spare SGPRs.
// Only the exports overwrite scc.
#include "amd/aco/whole_wave.h"

#include <utility>

namespace scoria::aco {
namespace {

using enum isa::Opcode;

constexpr unsigned kRowLanes = 16;
constexpr unsigned kHalfWaveLanes = 32;
constexpr uint32_t kAll = UINT32_MAX;
constexpr uint32_t kOddRow = 0xffff0000;
constexpr uint8_t kEvenRows = 0b0101;
constexpr uint8_t kLowerRows = 0b0011;
constexpr uint32_t kFirstOfQuad = 0;
constexpr uint32_t kOtherOfPair = 0b10'11'00'01;

// Each gives a lane a partner in the other half of its group of 2, 4, 8 and 16.
constexpr std::array<uint32_t, 4> kButterfly = {kOtherOfPair, 0b01'00'11'10, isa::kDppRowHalfMirror,
                                                isa::kDppRowMirror};

Operand word(Operand registers, unsigned index) { return physical(code_of(registers) + index); }

class Expander {
 public:
  Expander(Program& program, const Instr& instr, Vec<Instr*>& output)
      : program_(program),
        instr_(instr),
        output_(output),
        words_(instr.definition_count != 0 ? instr.definition().reg_class().word_count() : 1),
        total_(physical(isa::vgpr(program.first_whole_wave_vgpr()), words_)),
        other_(physical(code_of(total_) + words_, words_)),
        saved_(Operand::special(program.use_spare_sgprs(), program.lane_mask())) {}

  void reduce() {
    const auto fields = instr_.fields<ReduceFields>();
    move_lanes(saved_, program_.exec());
    activate(kAll, kAll);
    for (unsigned i = 0; i < words_; ++i) {
      Operand inactive = identity(i);
      if (!program_.traits().has_vop3_literals &&
          !isa::inline_constant(inactive.data, isa::Type::b32)) {
        emit(v_mov_b32, {word(total_, i)}, {std::exchange(inactive, word(total_, i))});
      }
      emit(v_cndmask_b32, {word(total_, i)}, {inactive, word(instr_.operand(0), i), saved_});
    }
    Operand result = total_;
    if (fields.scan == Scan::none) {
      result = reduce_clusters(fields.lanes);
    } else {
      scan(fields.lanes);
      if (fields.scan == Scan::exclusive) result = shift_up(fields.lanes);
    }
    move_lanes(program_.exec(), saved_);
    move(instr_.definition(), result);
  }

  void shuffle() {
    const Operand data = instr_.operand(1);
    move_lanes(saved_, program_.exec());
    if (program_.has_shared_vgprs) {
      share_halves(data);
    } else {
      activate(kAll, kAll);
      emit(v_permlane64_b32, {other_}, {data});
    }
    const auto permute = [&](Operand result, Operand source) {
      emit(ds_bpermute_b32, {result}, {instr_.operand(0), source})
          .set_fields(MemoryFields{.read_only = true});
    };
    permute(total_, program_.has_shared_vgprs ? total_ : data);
    permute(other_, other_);
    move_lanes(program_.exec(), saved_);
    emit(v_cndmask_b32, {instr_.definition()}, {total_, other_, instr_.operand(2)});
  }

  // The load writes all lanes of each quad that has an active one, and its users read them.
  void interpolate() {
    const Operand result = instr_.definition();
    const Operand loaded = total_;
    emit(lds_param_load, {loaded}, {}).payload = instr_.payload;
    if (instr_.operand_count == 0) {
      emit(v_mov_b32, {result}, {loaded})
          .set_fields(
              AluFields{.dpp_reads_inactive = true, .dpp = Dpp::zero, .dpp_control = kFirstOfQuad});
      return;
    }
    emit(v_interp_p10_f32, {result}, {loaded, instr_.operand(0), loaded});
    emit(v_interp_p2_f32_inreg, {result}, {loaded, instr_.operand(1), result});
  }

  // The first export takes both sources of each even pixel, and the second those of each odd one.
  // The hardware reads the lane beside a pixel even if that is inactive.
  void export_sources() {
    constexpr unsigned kComponents = 4;
    const Operand even_lanes = instr_.operand(2 * kComponents);
    std::array<Operand, kComponents> even = {off(), off(), off(), off()};
    std::array<Operand, kComponents> odd = even;
    move_lanes(saved_, program_.exec());
    emit(program_.for_lanes(s_wqm_b32, s_wqm_b64), {program_.exec()}, {program_.exec()});
    unsigned next = code_of(total_);
    for (unsigned i = 0; i < kComponents; ++i) {
      const Operand first = instr_.operand(i);
      const Operand second = instr_.operand(kComponents + i);
      if (is_special(first, isa::kOff)) continue;
      even[i] = physical(next++);
      odd[i] = physical(next++);
      emit(v_mov_b32, {even[i]}, {second}).set_fields(dpp(kOtherOfPair));
      emit(v_mov_b32, {odd[i]}, {first}).set_fields(dpp(kOtherOfPair));
      emit(v_cndmask_b32, {even[i]}, {even[i], first, even_lanes});
      emit(v_cndmask_b32, {odd[i]}, {second, odd[i], even_lanes});
    }
    move_lanes(program_.exec(), saved_);
    emit(exp, {}, {even[0], even[1], even[2], even[3]})
        .set_fields(isa::ExportFields{.target = isa::kExportDualSource});
    emit(exp, {}, {odd[0], odd[1], odd[2], odd[3]}).payload = instr_.payload;
  }

 private:
  Instr& emit(Opcode opcode, std::initializer_list<Definition> definitions,
              std::initializer_list<Operand> operands) {
    Instr* instr = output_.push_back(program_.make(opcode, definitions, operands));
    instr->location = instr_.location;
    return *instr;
  }

  Operand identity(unsigned index) const { return instr_.operand(1 + index); }
  Operand scratch(unsigned words) const { return physical(code_of(instr_.definition(1)), words); }

  void move(Operand to, Operand from) {
    for (unsigned i = 0; i < words_; ++i) emit(v_mov_b32, {word(to, i)}, {word(from, i)});
  }

  void move_lanes(Operand to, Operand from) {
    emit(program_.for_lanes(s_mov_b32, s_mov_b64), {to}, {from});
  }

  void activate(uint32_t lower, uint32_t upper) {
    if (program_.wave_size == 32 || (lower == kAll && upper == kAll)) {
      move_lanes(program_.exec(), Operand::constant(lower, program_.lane_mask()));
      return;
    }
    emit(s_mov_b32, {physical(isa::kExec)}, {Operand::constant(lower)});
    emit(s_mov_b32, {physical(isa::kExecHi)}, {Operand::constant(upper)});
  }

  // Lanes i and i + 32 have the same storage in a shared VGPR, so each half of the wave can show
  // its data to both. That of the lower goes to `total_`, and that of the upper to `other_`.
  void share_halves(Operand data) {
    const Operand lower = physical(isa::vgpr(program_.usage.vgprs));
    const Operand upper = physical(code_of(lower) + 1);
    activate(kAll, 0);
    move(lower, data);
    activate(0, kAll);
    move(upper, data);
    activate(kAll, kAll);
    move(total_, lower);
    move(other_, upper);
  }

  // Returns where the result is.
  Operand reduce_clusters(unsigned lanes) {
    for (unsigned step = 0; step < kButterfly.size() && 2U << step <= lanes; ++step) {
      combine_with(dpp(kButterfly[step]), false);
    }
    if (lanes <= kRowLanes) return total_;
    if (lanes > kHalfWaveLanes && has_broadcasts()) {
      scan_rows_by_broadcasts(lanes);
      return read_lane(lanes - 1);
    }
    fetch_from_other_row();
    combine();
    if (lanes == kHalfWaveLanes) return total_;
    move(other_, read_lane(0));
    combine();
    return read_lane(kHalfWaveLanes);
  }

  void scan(unsigned lanes) {
    for (unsigned distance = 1; distance < kRowLanes && distance < lanes; distance *= 2) {
      combine_with(dpp(isa::kDppRowShiftRight + distance), true);
    }
    if (lanes <= kRowLanes) return;
    if (has_broadcasts()) return scan_rows_by_broadcasts(lanes);
    fetch_from_other_row();
    activate(kOddRow, kOddRow);
    combine();
    if (lanes == kHalfWaveLanes) return;
    activate(0, kAll);
    move(other_, read_lane(kHalfWaveLanes - 1));
    combine();
  }

  bool has_broadcasts() const { return program_.traits().has_dpp_across_rows; }

  // Takes the last lanes of the rows below into each row.
  void scan_rows_by_broadcasts(unsigned lanes) {
    combine_with(dpp(isa::kDppRowBroadcast15, kEvenRows), true);
    if (lanes > kHalfWaveLanes) combine_with(dpp(isa::kDppRowBroadcast31, kLowerRows), true);
  }

  // Gives each lane the total of the one below.
  Operand shift_up(unsigned lanes) {
    if (has_broadcasts()) {
      fetch(dpp(isa::kDppWaveShiftRight), true);
      return other_;
    }
    if (lanes > kRowLanes) activate(kAll, kAll);
    fetch(dpp(isa::kDppRowShiftRight + 1), true);
    for (unsigned lane = kRowLanes; lane < lanes; lane += kRowLanes) {
      const Operand below = read_lane(lane - 1);
      for (unsigned i = 0; i < words_; ++i) {
        const Operand part = word(other_, i);
        emit(v_writelane_b32, {part}, {word(below, i), Operand::constant(lane), part});
      }
    }
    return other_;
  }

  Operand read_lane(unsigned lane) {
    for (unsigned i = 0; i < words_; ++i) {
      emit(v_readlane_b32, {word(scratch(words_), i)}, {word(total_, i), Operand::constant(lane)});
    }
    return scratch(words_);
  }

  // From its last lane, or without v_permlanex16 from the one in the same place.
  void fetch_from_other_row() {
    const Operand last = Operand::constant(kAll);
    for (unsigned i = 0; i < words_; ++i) {
      if (program_.has(v_permlanex16_b32)) {
        emit(v_permlanex16_b32, {word(other_, i)}, {word(total_, i), last, last, word(other_, i)});
      } else {
        emit(ds_swizzle_b32, {word(other_, i)}, {word(total_, i)})
            .set_fields(flipping_swizzle(kRowLanes));
      }
    }
  }

  static AluFields dpp(uint32_t control, uint8_t skipped_rows = 0) {
    return {.dpp_skipped_rows = skipped_rows,
            .dpp = Dpp::keep,
            .dpp_control = static_cast<uint16_t>(control)};
  }

  // With `has_gaps`, some lanes have no source, and get the identity.
  void fetch(AluFields lanes, bool has_gaps) {
    for (unsigned i = 0; i < words_; ++i) {
      if (has_gaps) emit(v_mov_b32, {word(other_, i)}, {identity(i)});
      emit(v_mov_b32, {word(other_, i)}, {word(total_, i)}).set_fields(lanes);
    }
  }

  void combine_with(AluFields lanes, bool has_gaps) {
    const Opcode opcode = instr_.fields<ReduceFields>().combine;
    if (words_ == 1 && info(opcode).has(isa::Property::dpp)) {
      emit(opcode, {total_}, {total_, total_}).set_fields(lanes);
      return;
    }
    fetch(lanes, has_gaps);
    combine();
  }

  // Takes `other_`, which it may destroy, into `total_`.
  void combine() {
    const Opcode opcode = instr_.fields<ReduceFields>().combine;
    const Operand mask = scratch(program_.lane_mask().word_count());
    if (words_ == 1 || info(opcode).results[0].type == isa::Type::f64) {
      emit(opcode, {total_}, {other_, total_});
    } else if (opcode == v_mul_lo_u32) {
      multiply_pairs();
    } else if (opcode == v_add_co_u32) {
      emit(opcode, {word(total_, 0), mask}, {word(other_, 0), word(total_, 0)});
      emit(v_add_co_ci_u32, {word(total_, 1), mask}, {word(other_, 1), word(total_, 1), mask});
    } else if (info(opcode).format == isa::Format::vopc) {
      emit(opcode, {mask}, {other_, total_});
      for (unsigned i = 0; i < words_; ++i) {
        emit(v_cndmask_b32, {word(total_, i)}, {word(total_, i), word(other_, i), mask});
      }
    } else {
      for (unsigned i = 0; i < words_; ++i) {
        emit(opcode, {word(total_, i)}, {word(other_, i), word(total_, i)});
      }
    }
  }

  void multiply_pairs() {
    const Operand low = word(total_, 0);
    const Operand high = word(total_, 1);
    const Operand other_low = word(other_, 0);
    const Operand term = word(other_, 1);
    emit(v_mul_lo_u32, {term}, {term, low});
    emit(v_mul_lo_u32, {high}, {high, other_low});
    emit(v_add_nc_u32, {high}, {high, term});
    emit(v_mul_hi_u32, {term}, {low, other_low});
    emit(v_add_nc_u32, {high}, {high, term});
    emit(v_mul_lo_u32, {low}, {low, other_low});
  }

  Program& program_;
  const Instr& instr_;
  Vec<Instr*>& output_;
  unsigned words_;
  Operand total_;
  Operand other_;
  Operand saved_;
};

}  // namespace

void expand_whole_wave(Program& program, const Instr& instr, Vec<Instr*>& output) {
  Expander expander(program, instr, output);
  if (opcode_of(instr) == kReduce) {
    expander.reduce();
  } else if (opcode_of(instr) == kShuffle) {
    expander.shuffle();
  } else if (opcode_of(instr) == kInterpolate) {
    expander.interpolate();
  } else {
    expander.export_sources();
  }
}

}  // namespace scoria::aco
