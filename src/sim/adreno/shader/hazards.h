// The wait, delay and undefined checks of one wave. The hardware has no interlocks: code says with
// (ss), (sy) and nops how long to wait. Each fiber is followed by itself, since the two sides of a
// branch use the same registers for different fibers.
#pragma once

#include <vector>

#include "sim/adreno/shader/step.h"
#include "sim/adreno/shader/timing.h"

namespace scoria::sim {
class Job;
}

namespace scoria::sim::adreno {

class Hazards {
 public:
  // `footprint` counts full registers.
  void reset(Job& job, const Timing& timing, unsigned footprint);

  // Everything between these two calls is done by `step`.
  void begin(const Step& step, uint32_t position);
  void end();

  void pass(unsigned cycles) { cycle_ += cycles; }

  // `lateness` is how many cycles after its issue the instruction reads it.
  void read(Register reg, Fibers fibers, unsigned lateness);
  void write(Register reg, Fibers fibers);

  void preload(Register reg, Fibers fibers);
  // The same for a prefetched texel, which (sy) awaits.
  void preload_late(Register reg, Fibers fibers);
  // After `end`, which needs no delay slots but does not wait by itself.
  void check_output(Register reg, Fibers fibers);
  void check_written(Register reg, Fibers fibers) const;

  void read_constant(unsigned index) const;
  void write_constants(unsigned first, unsigned count);
  // Before other waves may read them.
  void check_constants_are_done() const;

  // For reports and traces: what the current instruction has read, if it reads late, and whether
  // the register was last written in this width.
  const auto& late_sources() const { return late_sources_; }
  bool holds_value(Register reg, unsigned fiber) const;

  // An early preamble has no predicates, and its a1.x is awaited like a shared register.
  void set_early(bool early) { early_ = early; }

  void fence();
  // The next cycles must be nops.
  void demand_nops(unsigned cycles) { nops_until_ = cycle_ + cycles; }

 private:
  // What an earlier instruction may still be doing with a register.
  enum Pending : uint8_t {
    ss_result,
    sy_result,
    // The scalar ALU forwards a result to itself, but only at the same width.
    scalar_half_result,
    scalar_full_result,
    ss_source,
    load_source,    // Either flag will do.
    scalar_source,  // The scalar ALU works in order.
    pending_kinds,
  };

  // It is pending until a flag that covers it is seen at a later time.
  struct Use {
    Fibers fibers = 0;
    uint64_t time = 0;
    uint32_t position = 0;
  };

  // Of half a register.
  struct History {
    uint8_t pending = 0;  // A bit for each use that may be pending.
    bool written_as_half = false;
    uint32_t written_at = 0;
    uint64_t written_in_cycle = 0;  // By the vector ALU; else zero.
    Fibers last_written = 0;
    Fibers ever_written = 0;
  };

  struct ConstantWrite {
    unsigned first = 0;
    unsigned end = 0;
    uint32_t position = 0;
  };

  uint64_t last_wait(Pending kind) const;
  void check_pending(Register reg, unsigned half, Fibers fibers, unsigned kinds);
  void check_delay(Register reg, const History& history, unsigned lateness) const;
  unsigned awaited_results(Register reg) const;
  void check_early_write(Register reg) const;
  void note(Register reg, Fibers fibers, Pending kind);

  Job* job_ = nullptr;
  Timing timing_ = {};
  bool early_ = false;
  const Step* step_ = nullptr;
  uint32_t position_ = 0;

  uint64_t cycle_ = 0;  // Counts what fills a delay slot.
  uint64_t nops_until_ = 0;
  uint64_t time_ = 0;  // Counts instructions.
  uint64_t last_ss_ = 0;
  uint64_t last_sy_ = 0;
  uint64_t last_fence_ = 0;

  std::array<History, 2 * kRegisterRoom> histories_;
  std::array<std::array<Use, pending_kinds>, 2 * kRegisterRoom> uses_;
  std::vector<std::pair<Register, Fibers>> late_sources_;  // Of the current instruction.
  std::vector<ConstantWrite> ss_constants_;
  std::vector<ConstantWrite> sy_constants_;
};

}  // namespace scoria::sim::adreno
