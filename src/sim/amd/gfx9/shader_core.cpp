// gfx9's shader core. Some of its units do not wait for each other, so that other instructions or
// s_nop must stand between them: a wait state each. It also shares one file between the scalar
// registers that a shader numbers and those that have names.
#include "amd/hw/isa/assembly.h"
#include "sim/amd/shader/wave.h"
#include "sim/core/job.h"

namespace scoria::sim::amd {
namespace {

using enum isa::Opcode;

struct Rule {
  unsigned wait_states;
  const char* first;
  const char* second;
};

constexpr const char* kValuWrites = "a VALU instruction writes";
constexpr Rule kScalarForMemory = {5, kValuWrites, "a memory instruction reads it"};
constexpr Rule kLaneSelect = {4, kValuWrites, "it selects a lane"};
constexpr Rule kVccForDivision = {4, kValuWrites, "v_div_fmas reads it"};
constexpr Rule kExecForDpp = {5, kValuWrites, "a DPP instruction runs"};
constexpr Rule kVectorForDpp = {2, kValuWrites, "DPP reads it"};
constexpr Rule kM0 = {1, "a SALU instruction writes", "this one reads it"};
constexpr Rule kHardwareRegister = {2, "s_setreg writes", "this instruction accesses one"};
constexpr Rule kWideStore = {1, "a store of more than 64 bits reads", "it is overwritten"};
constexpr unsigned kLongestWait = 5;

// At the top of the allocation: vcc, and below it xnack_mask and flat_scratch.
constexpr unsigned kSgprsForVcc = 2;
constexpr unsigned kSgprsForFlatScratch = 6;

class WaitStates final : public Hazards {
 public:
  void reset() override {
    now_ += kLongestWait;
    numbered_sgprs_ = named_sgprs_ = 0;
  }

  void issue(const Wave& wave, const Step& step) override {
    ++now_;
    count_sgprs(wave, step);
    switch (step.unit) {
      case Unit::scalar:
        issue_scalar(wave, step);
        break;
      case Unit::vector:
        issue_vector(wave, step);
        break;
      case Unit::memory:
        issue_memory(wave, step);
        break;
      default:
        break;
    }
    const Time written = step.unit == Unit::vector ? now_ : 0;
    for_each_register(step.written(), [&](isa::Code code) { valu_writes_[code] = written; });
    if (step.unit == Unit::vector && step.behaviour->writes_exec) valu_writes_[isa::kExec] = now_;
  }

 private:
  using Time = uint64_t;

  void require(const Wave& wave, const Rule& rule, Time since, isa::Code code) const {
    const Time passed = now_ - since - 1;
    if (passed >= rule.wait_states) return;
    wave.job->report(Check::delay, "{} {}, and {} after {} of {} wait states", rule.first,
                     code == isa::kOff ? "a hardware register" : isa::register_name(code, 1),
                     rule.second, passed, rule.wait_states);
  }

  void require_after_valu(const Wave& wave, const Rule& rule, RegisterRange range) const {
    for_each_register({&range, 1},
                      [&](isa::Code code) { require(wave, rule, valu_writes_[code], code); });
  }

  void issue_scalar(const Wave& wave, const Step& step) {
    constexpr unsigned kNopCountMask = 0xf;
    const isa::Opcode opcode = step.instruction.opcode;
    if (opcode == s_nop) now_ += step.instruction.immediate & kNopCountMask;
    if (step.behaviour->reads_m0) require(wave, kM0, m0_write_, isa::kM0);
    if (step.results[0].code == isa::kM0) m0_write_ = now_;
    const bool sets = opcode == s_setreg_b32 || opcode == s_setreg_imm32_b32;
    if (sets || opcode == s_getreg_b32) require(wave, kHardwareRegister, setreg_, isa::kOff);
    if (sets) setreg_ = now_;
  }

  void issue_vector(const Wave& wave, const Step& step) const {
    const isa::Opcode opcode = step.instruction.opcode;
    if (step.behaviour->reads_m0) require(wave, kM0, m0_write_, isa::kM0);
    if (step.behaviour->reads_vcc) require_after_valu(wave, kVccForDivision, {isa::kVcc, 2});
    if ((opcode == v_readlane_b32 || opcode == v_writelane_b32) && !step.operands[1].is_constant) {
      require_after_valu(wave, kLaneSelect, step.operands[1].range());
    }
    if (isa::is_dpp(step.instruction.encoding)) {
      require_after_valu(wave, kExecForDpp, {isa::kExec, 2});
      require_after_valu(wave, kVectorForDpp, step.operands[0].range());
    }
    if (now_ - wide_store_ > kWideStore.wait_states) return;
    for_each_register(step.written(), [&](isa::Code code) {
      if (stored_.contains(code)) require(wave, kWideStore, wide_store_, code);
    });
  }

  void issue_memory(const Wave& wave, const Step& step) {
    for (const RegisterRange range : step.read()) {
      if (!isa::is_vgpr(range.first)) require_after_valu(wave, kScalarForMemory, range);
    }
    // Images, and buffers with an offset in a register, take long enough to read that.
    const isa::Format format = isa::info(step.instruction.opcode).format;
    const bool is_slow = format == isa::Format::mimg ||
                         (isa::is_buffer(format) && !step.operands[isa::kScalarOffset].is_constant);
    if (step.operands[isa::kData].dwords <= 2 || is_slow) return;
    wide_store_ = now_;
    stored_ = step.operands[isa::kData].range();
  }

  void count_sgprs(const Wave& wave, const Step& step) {
    const unsigned before = numbered_sgprs_ + named_sgprs_;
    for (const RegisterRange range : step.all_touched()) {
      if (range.first < isa::kFlatScratch) {
        numbered_sgprs_ = std::max<unsigned>(numbered_sgprs_, range.first + range.count);
      } else if (range.first <= isa::kVccHi) {
        named_sgprs_ =
            std::max(named_sgprs_, range.first < isa::kVcc ? kSgprsForFlatScratch : kSgprsForVcc);
      }
    }
    const unsigned needed = numbered_sgprs_ + named_sgprs_;
    if (needed == before || needed <= wave.program->sgprs) return;
    wave.job->report(Check::count,
                     "the shader declares {} scalar registers, but uses {} and needs {} more for "
                     "vcc and flat_scratch",
                     wave.program->sgprs, numbered_sgprs_, named_sgprs_);
  }

  Time now_ = 0;
  std::array<Time, kCodeRoom> valu_writes_ = {};  // 0 if another unit wrote last.
  Time m0_write_ = 0;
  Time setreg_ = 0;
  Time wide_store_ = 0;
  RegisterRange stored_;
  unsigned numbered_sgprs_ = 0;
  unsigned named_sgprs_ = 0;
};

}  // namespace

const CoreRules kGfx9Core = {
    .constant_bus_limit = 1,
    .most_lds_operations = 15,
    .lds_permute_lanes = 64,
    .short_encodings_clear_upper_half = true,
    .flat_completes_in_any_order = true,
    .a16_halves_gradients = true,
    .make_hazards = []() -> std::unique_ptr<Hazards> { return std::make_unique<WaitStates>(); },
};

}  // namespace scoria::sim::amd
