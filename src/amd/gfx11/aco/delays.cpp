// Inserts s_delay_alu before an ALU instruction whose operand is still in the pipeline.
//
// Without that hint the instruction would stall the SIMD, and with it other waves run meanwhile. No
// result depends on it. So the pass follows only the order of the blocks, and takes a jump to be
// long enough for anything. It comes last, since one s_delay_alu serves two instructions by
// counting those between them.
#include "amd/aco/accesses.h"
#include "amd/gfx11/aco/late_rules.h"

namespace scoria::aco::gfx11 {
namespace {

using isa::AluDelay;

// In cycles, for 32 lanes.
struct Timing {
  uint8_t issue;
  uint8_t latency;
};
constexpr Timing kScalar = {1, 2};
constexpr Timing kVector = {1, 5};
constexpr Timing kWideVector = {2, 6};
constexpr Timing kQuarterRate = {4, 8};
constexpr Timing kTranscendental = {1, 10};
constexpr Timing kDouble = {16, 22};
constexpr uint32_t kLongerThanAny = 32;

// How far back s_delay_alu can point.
constexpr uint32_t kVectorReach = 4;
constexpr uint32_t kTranscendentalReach = 3;

enum class Unit : uint8_t { scalar, vector, transcendental };

Timing vector_timing(const Instr& instr) {
  const isa::OpcodeInfo& opcode = info(instr);
  if (opcode.operands[0].type == isa::Type::f64 || opcode.results[0].type == isa::Type::f64) {
    return kDouble;
  }
  if (opcode.has(isa::Property::transcendental)) return kTranscendental;
  switch (opcode_of(instr)) {
    case Opcode::v_mul_lo_u32:
    case Opcode::v_mul_hi_u32:
    case Opcode::v_mul_hi_i32:
    case Opcode::v_mad_u64_u32:
    case Opcode::v_mad_i64_i32:
      return kQuarterRate;
    default:
      return isa::dwords(opcode.operands[1].type, 32) == 2 ? kWideVector : kVector;
  }
}

class Delays {
 public:
  explicit Delays(Program& program)
      : program_(program),
        results_(program.arena().array<Result>(isa::kOff)),
        output_(program.arena()) {}

  void run() {
    for (Block& block : program_.blocks) {
      output_.clear();
      unfilled_ = nullptr;
      for (Instr* instr : block.instrs) place(*instr);
      block.instrs.clear();
      block.instrs.append(output_);
      const backend::Successors& successors = block.successors.scalar;
      if (successors.size() == 1 && successors[0] != block.index + 1) now_ += kLongerThanAny;
    }
  }

 private:
  struct Result {
    uint32_t ready = 0;
    uint32_t number = 0;  // Among the instructions of its unit.
    Unit unit = Unit::scalar;
  };

  // The nearest instruction of each unit whose result is not ready, or kNone.
  struct Stall {
    static constexpr uint32_t kNone = UINT32_MAX;

    uint32_t until = 0;
    uint32_t vector_back = kNone;
    uint32_t transcendental_back = kNone;
    bool for_scalar = false;
  };

  void place(Instr& instr) {
    const isa::Format format = info(instr).format;
    if (runs_on_vector_alu(instr)) {
      place_vector(instr);
    } else if (isa::is_salu(format) && format != isa::Format::sopp) {
      place_scalar(instr);
    } else {
      now_ += drains_pipeline(instr) ? kLongerThanAny : 1;
      // The assembler may put a clause before it, or make several instructions of it.
      if (format != isa::Format::sopp && format != isa::Format::ds) unfilled_ = nullptr;
    }
    output_.push_back(&instr);
  }

  static bool drains_pipeline(const Instr& instr) {
    if (opcode_of(instr) != Opcode::s_waitcnt_depctr) return waits_for_vector_alu(instr);
    const uint16_t bits = instr.fields<ImmediateFields>().value;
    return isa::DependencyCounts::unpack(bits).valu_vgpr_writes == 0;
  }

  void place_vector(const Instr& instr) {
    Stall stall;
    for_each_register(instr.operands(), [&](unsigned code) {
      // A comparison hands its mask straight to a selection.
      const bool is_forwarded = code < isa::kFirstVgpr && results_[code].unit == Unit::vector &&
                                (opcode_of(instr) == Opcode::v_cndmask_b32 || is_dual(instr));
      if (!is_forwarded) add(stall, results_[code]);
    });
    wait(stall, instr);

    const Timing timing = vector_timing(instr);
    const bool is_slow = info(instr).has(isa::Property::transcendental);
    ++vector_count_;
    transcendental_count_ += is_slow;
    const Result result = {now_ + timing.latency, is_slow ? transcendental_count_ : vector_count_,
                           is_slow ? Unit::transcendental : Unit::vector};
    for_each_register(results_of(instr), [&](unsigned code) { results_[code] = result; });
    now_ += timing.issue * passes_of(instr);
  }

  // The hardware makes it wait for a VALU's result by itself.
  void place_scalar(const Instr& instr) {
    Stall stall;
    for_each_register(instr.operands(), [&](unsigned code) {
      if (results_[code].unit == Unit::scalar) {
        add(stall, results_[code]);
      } else {
        now_ = std::max(now_, results_[code].ready);
      }
    });
    if (reads_scc(instr)) add(stall, results_[isa::kScc]);
    wait(stall, instr);

    const Result result = {.ready = now_ + kScalar.latency};
    for_each_register(instr.definitions(), [&](unsigned code) { results_[code] = result; });
    if (writes_scc(instr)) results_[isa::kScc] = result;
    now_ += kScalar.issue;
  }

  static bool is_dual(const Instr& instr) { return opcode_of(instr) == kDual; }

  // The halves of a wave64 run side by side only where the second ALU has the operation.
  unsigned passes_of(const Instr& instr) const {
    if (program_.wave_size == 32 || opcode_of(instr) == Opcode::v_fma_f32) return 1;
    return isa::info(opcode_of(instr), program_.gpu->generation).can_be_second_dual() ? 1 : 2;
  }

  void add(Stall& stall, const Result& result) const {
    if (result.ready <= now_) return;
    stall.until = std::max(stall.until, result.ready);
    if (result.unit == Unit::vector) {
      stall.vector_back = std::min(stall.vector_back, vector_count_ - result.number);
    } else if (result.unit == Unit::transcendental) {
      stall.transcendental_back =
          std::min(stall.transcendental_back, transcendental_count_ - result.number);
    } else {
      stall.for_scalar = true;
    }
  }

  void wait(const Stall& stall, const Instr& instr) {
    if (stall.until == 0) return;
    now_ = stall.until;
    bool waits_longer = false;  // Than the one cycle that a SALU's result can take.
    if (stall.transcendental_back < kTranscendentalReach) {
      emit(AluDelay::kTranscendental + stall.transcendental_back, instr);
      waits_longer = true;
    }
    if (stall.vector_back < kVectorReach) {
      emit(AluDelay::kValu + stall.vector_back, instr);
      waits_longer = true;
    }
    if (stall.for_scalar && !waits_longer) emit(AluDelay::kSaluCycles, instr);
  }

  void emit(unsigned cause, const Instr& instr) {
    const uint32_t skip = output_.size() - first_served_;
    if (unfilled_ && skip <= AluDelay::kMaxSkip) {
      AluDelay delay = AluDelay::unpack(unfilled_->fields<ImmediateFields>().value);
      delay.skip = static_cast<uint8_t>(skip);
      delay.second = static_cast<uint8_t>(cause);
      unfilled_->set_fields(ImmediateFields{delay.pack()});
      unfilled_ = nullptr;
      return;
    }
    unfilled_ = output_.push_back(program_.make(Opcode::s_delay_alu));
    unfilled_->set_fields(ImmediateFields{AluDelay{.first = static_cast<uint8_t>(cause)}.pack()});
    unfilled_->location = instr.location;
    first_served_ = output_.size();
  }

  Program& program_;
  std::span<Result> results_;  // By isa::Code.
  Vec<Instr*> output_;
  uint32_t now_ = 0;
  uint32_t vector_count_ = 0;  // Transcendentals are among them.
  uint32_t transcendental_count_ = 0;
  Instr* unfilled_ = nullptr;  // The last s_delay_alu, if it has room for a second cause.
  uint32_t first_served_ = 0;  // Where the instruction after that stands.
};

}  // namespace

void insert_delays(Program& program) { Delays(program).run(); }

}  // namespace scoria::aco::gfx11
