// gfx11's shader core. Its hardware tracks most dependencies, but misses those that are checked
// here. Each check has the name by which compilers know it.
#include <bitset>
#include <utility>

#include "amd/gfx11/hw/layouts.h"
#include "amd/hw/isa/assembly.h"
#include "sim/amd/shader/graphics.h"
#include "sim/amd/shader/wave.h"
#include "sim/core/job.h"

namespace scoria::sim::amd {
namespace {

using enum isa::Opcode;
using isa::DependencyCounts;

// What an instruction waits for before it issues, whether it says so or not.
DependencyCounts waits_of(const Step& step) {
  switch (step.unit) {
    case Unit::memory:
      return {.valu_vgpr_writes = 0, .valu_sgpr_writes = 0, .valu_vcc_writes = 0};
    case Unit::scalar_memory:
      return {.valu_sgpr_writes = 0, .valu_vcc_writes = 0};
    case Unit::lds:
      return {.valu_vgpr_writes = 0};
    case Unit::exports:
      return {.valu_vgpr_writes = 0, .memory_vgpr_reads = 0};
    case Unit::vector:
      return {.memory_vgpr_reads = 0};
    case Unit::parameters:
      return {.valu_vgpr_writes = step.instruction.interpolation.wait};
    default:
      return step.instruction.opcode == s_waitcnt_depctr
                 ? DependencyCounts::unpack(step.instruction.immediate)
                 : DependencyCounts{};
  }
}

void report(const Wave& wave, std::string_view hazard, isa::Code code, std::string_view cause) {
  wave.job->report(Check::delay, "{}: {} {}", hazard, isa::register_name(code, 1), cause);
}

// VALUTransUse, VALUPartialForwarding, LdsDirectVALU and VcmpxPermlane. VALU instructions are
// numbered from 1 as they issue.
class VectorPipeline {
 public:
  void reset() {
    finished_ = issued_;
    follows_cmpx_ = false;
  }

  // Transcendental instructions overtake the others, which leaves only a count of zero meaningful.
  void wait(unsigned outstanding) {
    if (outstanding == DependencyCounts{}.valu_vgpr_writes || outstanding > issued_) return;
    if (outstanding == 0 || last_transcendental_ <= finished_) {
      finished_ = std::max(finished_, issued_ - outstanding);
    }
  }

  void write_exec_by_salu() {
    exec_write_ = issued_;
    ++exec_writes_;
  }

  void issue(const Wave& wave, const Step& step) {
    check_permutation(wave, step);
    if (last_transcendental_ > finished_) check_transcendental_results(wave, step);
    if (wave.size == kMaxLanes && exec_write_ > finished_) check_forwarding(wave, step);
    const bool transcendental = step.behaviour->transcendental;
    ++issued_;
    transcendentals_ += transcendental;
    if (transcendental) last_transcendental_ = issued_;
    for_each_vgpr(step.read(), [&](isa::Code code) { at(code).used = issued_; });
    for_each_vgpr(step.written(), [&](isa::Code code) {
      at(code) = {issued_, issued_, transcendental ? transcendentals_ : 0, exec_writes_};
    });
  }

  void check_parameter_load(const Wave& wave, isa::Code result, unsigned outstanding) {
    const Number used = at(result).used;
    const bool in_order = last_transcendental_ < used;
    if (used <= finished_ || issued_ - used >= (in_order ? outstanding : kDeepest)) return;
    report(wave, "LdsDirectVALU", result,
           "is loaded while a VALU instruction may still use it: wait_vdst is too high");
  }

 private:
  using Number = uint64_t;

  static constexpr Number kDeepest = 15;
  static constexpr Number kValuAfterTranscendental = 6;
  static constexpr Number kTranscendentalsAfterTranscendental = 2;
  static constexpr Number kValuBetweenForwardedWrites = 3;
  static constexpr Number kValuAfterForwardedWrite = 5;

  struct Vgpr {
    Number used = 0;
    Number written = 0;
    Number transcendental = 0;  // Which of those wrote it, if one did.
    Number exec_writes = 0;     // How many there had been by then.
  };

  Vgpr& at(isa::Code code) { return vgprs_[code - isa::kFirstVgpr]; }

  void check_permutation(const Wave& wave, const Step& step) {
    const isa::Opcode opcode = step.instruction.opcode;
    if (follows_cmpx_ &&
        (opcode == v_permlane16_b32 || opcode == v_permlanex16_b32 || opcode == v_permlane64_b32)) {
      report(wave, "VcmpxPermlane", isa::kExec,
             "comes from v_cmpx, with no VALU instruction since");
    }
    follows_cmpx_ = step.behaviour->writes_exec;
  }

  void check_transcendental_results(const Wave& wave, const Step& step) {
    for_each_vgpr(step.read(), [&](isa::Code code) {
      const Vgpr& source = at(code);
      if (source.transcendental != 0 && source.written > finished_ &&
          issued_ - source.written < kValuAfterTranscendental &&
          transcendentals_ - source.transcendental < kTranscendentalsAfterTranscendental) {
        report(
            wave, "VALUTransUse", code,
            "is read too soon after a transcendental instruction: a wait for va_vdst is missing");
      }
    });
  }

  void check_forwarding(const Wave& wave, const Step& step) {
    for_each_vgpr(step.read(), [&](isa::Code code) {
      const Vgpr& later = at(code);
      if (issued_ - later.written >= kValuAfterForwardedWrite) return;
      for_each_vgpr(step.read(), [&](isa::Code other) {
        const Vgpr& earlier = at(other);
        if (earlier.written > finished_ && earlier.exec_writes < later.exec_writes &&
            later.written - earlier.written <= kValuBetweenForwardedWrites) {
          report(wave, "VALUPartialForwarding", other,
                 "was written just before exec changed, and another source just after: a wait for "
                 "va_vdst is missing");
        }
      });
    });
  }

  std::array<Vgpr, Wave::kVgprRoom> vgprs_;
  Number issued_ = 0;
  Number finished_ = 0;
  Number transcendentals_ = 0;
  Number last_transcendental_ = 0;
  Number exec_writes_ = 0;
  Number exec_write_ = 0;  // The VALU instruction before the last of them.
  bool follows_cmpx_ = false;
};

// VALUMaskWrite, in wave64: once a VALU instruction has read a lane mask, the next write to those
// registers is not waited for, unless another VALU instruction reads a scalar register first.
class MaskWrites {
 public:
  void reset() { *this = {}; }

  void wait(const DependencyCounts& counts) {
    if (counts.salu_sgpr_writes == 0) by_salu_.reset();
    if (by_valu_.none()) return;
    const Registers vcc = Registers(0b11) << isa::kVcc;
    if (counts.valu_vgpr_writes == 0 || counts.valu_sgpr_writes == 0) by_valu_ &= vcc;
    if (counts.valu_vgpr_writes == 0 || counts.valu_vcc_writes == 0) by_valu_ &= ~vcc;
  }

  void issue(const Wave& wave, const Step& step) {
    const bool is_valu = step.unit == Unit::vector;
    const bool is_branch = !is_valu && step.behaviour->reads_vcc;
    for_each_sgpr(step.read(), [&](isa::Code code) {
      if (!is_branch && (by_salu_[code] || by_valu_[code])) {
        report(wave, "VALUMaskWrite", code,
               "was a lane mask and has been overwritten: s_waitcnt_depctr is missing");
      }
      if (is_valu) mask_ = {};
    });
    for_each_sgpr(step.written(), [&](isa::Code code) {
      if (mask_.contains(code)) (is_valu ? by_valu_ : by_salu_).set(code);
    });
    if (!is_valu) return wait_as_salu(step);
    if (step.behaviour->reads_vcc) mask_ = {isa::kVcc, 2};
    if (step.operands[2].type == isa::Type::lane_mask) mask_ = step.operands[2].range();
  }

 private:
  using Registers = std::bitset<isa::kExec>;

  // Without exec.
  static void for_each_sgpr(std::span<const RegisterRange> ranges, auto function) {
    for_each_register(ranges, [&](isa::Code code) {
      if (code < isa::kExec) function(code);
    });
  }

  // To touch an SGPR, or vcc, the scalar unit waits for all VALU writes of that kind. That helps
  // only the instructions after it.
  void wait_as_salu(const Step& step) {
    if (by_valu_.none()) return;
    for_each_sgpr(step.all_touched(), [&](isa::Code code) {
      if (code < isa::kVcc) wait({.valu_sgpr_writes = 0});
      if (code == isa::kVcc || code == isa::kVccHi) wait({.valu_vcc_writes = 0});
    });
  }

  RegisterRange mask_;
  Registers by_salu_;
  Registers by_valu_;
};

// LdsDirectVMEM: memory instructions read their registers late.
class MemorySources {
 public:
  void reset() {
    if (std::exchange(any_, false)) loads_ = stores_ = lds_ = {};
  }

  void issue(const Step& step) {
    Registers& used = step.unit == Unit::lds ? lds_ : step.written().empty() ? stores_ : loads_;
    for_each_vgpr(step.all_touched(), [&](isa::Code code) { used.set(code - isa::kFirstVgpr); });
    any_ = true;
  }

  void wait(isa::WaitCounts counts) {
    if (counts.vm == 0) loads_.reset();
    if (counts.lgkm == 0) lds_.reset();
  }
  void wait_for_stores() { stores_.reset(); }

  void check_parameter_load(const Wave& wave, isa::Code result) const {
    if (!any_ || !(loads_ | stores_ | lds_)[result - isa::kFirstVgpr]) return;
    report(wave, "LdsDirectVMEM", result,
           "is loaded while a memory instruction may still use it: a wait for vm_vsrc is missing");
  }

 private:
  using Registers = std::bitset<Wave::kVgprRoom>;

  Registers loads_, stores_, lds_;
  bool any_ = false;
};

// The stores that must be done before the wave lets go of something. They are numbered from 1.
class Stores {
 public:
  void reset() { *this = {}; }

  void issue(const Wave& wave, const Step& step) {
    if (step.operands[isa::kData].dwords == 0 || !step.written().empty()) return;
    ++issued_;
    const isa::Format format = isa::info(step.instruction.opcode).format;
    if (format == isa::Format::scratch) last_scratch_ = issued_;
    if (!isa::is_buffer(format) || !is_attribute_ring(wave, step.operands[isa::kScalarBase]))
      return;
    last_attribute_ = issued_;
    if (wave.graphics->done) {
      wave.job->report(Check::wait,
                       "it stores to the attribute ring after the last position export");
    }
  }

  void wait(unsigned outstanding) {
    finished_ = std::max(finished_, issued_ - std::min(outstanding, issued_));
  }

  void check_export(const Wave& wave, const isa::ExportFields& fields) const {
    if (!fields.done || fields.target == isa::kExportPrimitive || last_attribute_ <= finished_)
      return;
    wave.job->report(Check::wait,
                     "the last position is exported while a store to the attribute ring may be in "
                     "flight: s_waitcnt_vscnt is missing or too high");
  }

  void check_deallocation(const Wave& wave) const {
    if (last_scratch_ <= finished_) return;
    wave.job->report(Check::wait,
                     "the wave gives up its scratch while a store to it may be in flight: "
                     "s_waitcnt_vscnt is missing or too high");
  }

 private:
  // A vertex shader has no other buffer that is swizzled.
  static bool is_attribute_ring(const Wave& wave, const Operand& descriptor) {
    using scoria::amd::pm4::gfx11::BufferDescriptor;
    return wave.graphics != nullptr && wave.graphics->stage == GraphicsPort::Stage::ngg &&
           BufferDescriptor::unpack(&wave.sgprs[descriptor.code]).swizzle_enable !=
               BufferDescriptor{}.swizzle_enable;
  }

  unsigned issued_ = 0;
  unsigned finished_ = 0;
  unsigned last_scratch_ = 0;
  unsigned last_attribute_ = 0;
};

class Dependencies final : public Hazards {
 public:
  void reset() override {
    pipeline_.reset();
    masks_.reset();
    sources_.reset();
    stores_.reset();
    follows_nop_ = is_deallocated_ = false;
  }

  void issue(const Wave& wave, const Step& step) override {
    const DependencyCounts waits = waits_of(step);
    pipeline_.wait(waits.valu_vgpr_writes);
    if (waits.memory_vgpr_reads == 0) sources_.reset();
    if (wave.size == kMaxLanes) {
      masks_.wait(waits);
      if (step.unit == Unit::scalar || step.unit == Unit::vector) masks_.issue(wave, step);
    }
    if (is_deallocated_ && step.unit != Unit::scalar) {
      wave.job->report(Check::count, "the wave has given up its vector registers");
    }
    issue_to_unit(wave, step);
    follows_nop_ = step.instruction.opcode == s_nop;
  }

 private:
  void issue_to_unit(const Wave& wave, const Step& step) {
    switch (step.unit) {
      case Unit::scalar:
        return issue_scalar(wave, step);
      case Unit::vector:
        return pipeline_.issue(wave, step);
      case Unit::memory:
        stores_.issue(wave, step);
        return sources_.issue(step);
      case Unit::lds:
        return sources_.issue(step);
      case Unit::exports:
        return stores_.check_export(wave, step.instruction.exported);
      case Unit::parameters:
        pipeline_.check_parameter_load(wave, step.results[0].code,
                                       step.instruction.interpolation.wait);
        return sources_.check_parameter_load(wave, step.results[0].code);
      default:
        return;
    }
  }

  void issue_scalar(const Wave& wave, const Step& step) {
    const isa::Opcode opcode = step.instruction.opcode;
    const uint16_t immediate = step.instruction.immediate;
    const isa::Code result = step.results[0].code;
    if (step.behaviour->writes_exec || result == isa::kExec || result == isa::kExecHi) {
      pipeline_.write_exec_by_salu();
    } else if (opcode == s_waitcnt) {
      sources_.wait(isa::WaitCounts::unpack(immediate));
    } else if (opcode == s_waitcnt_vscnt) {
      stores_.wait(immediate);
      if (immediate == 0) sources_.wait_for_stores();
    } else if (opcode == s_sendmsg && immediate == isa::kMessageDeallocateVgprs) {
      if (!follows_nop_) wave.job->report(Check::delay, "MSG_DEALLOC_VGPRS must follow s_nop");
      stores_.check_deallocation(wave);
      is_deallocated_ = true;
    }
  }

  VectorPipeline pipeline_;
  MaskWrites masks_;
  MemorySources sources_;
  Stores stores_;
  bool follows_nop_ = false;
  bool is_deallocated_ = false;
};

}  // namespace

const CoreRules kGfx11Core = {
    .loads_disturb_inactive_lanes = true,
    .packed_fmac_repeats_constants = true,
    .can_deallocate_vgprs = true,
    .make_hazards = []() -> std::unique_ptr<Hazards> { return std::make_unique<Dependencies>(); },
};

}  // namespace scoria::sim::amd
