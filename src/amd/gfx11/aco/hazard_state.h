// What recent instructions have left behind that gfx11 does not check itself: a class for each
// hazard that is followed from block to block.
//
// A default state is harmless. `join` adds what is pending on another path, and returns whether
// that changed anything. `threatens` comes before `note` for each instruction.
#pragma once

#include <bitset>

#include "amd/aco/accesses.h"

namespace scoria::aco::gfx11 {

using Vgprs = std::bitset<isa::kVgprCount>;
using Sgprs = std::bitset<isa::kVccHi + 1>;

// VALUTransUse: a VALU reads a transcendental's result, with fewer than six VALU and fewer than two
// transcendental instructions between them.
class TranscendentalUse {
 public:
  bool threatens(const Instr& valu) const;
  void note(const Instr& valu);
  bool is_pending() const { return results_[0].remaining != 0; }
  bool join(const TranscendentalUse& other);

 private:
  struct Result {
    Vgprs vgprs;
    uint8_t remaining = 0;  // VALU instructions that may not read it.
  };

  std::array<Result, 2> results_;  // The latest first.
};

// VALUPartialForwarding, in wave64: a VALU reads two VGPRs, and a SALU wrote exec between their
// writes. At most two VALU stand between those, and at most four after the second.
class PartialForwarding {
 public:
  bool threatens(const Instr& valu) const;
  void note(const Instr& valu);
  void note_exec_write() { exec_writes_ |= 1; }
  void clear();
  bool join(const PartialForwarding& other);

 private:
  static constexpr unsigned kDepth = 8;

  // The age of a write is the number of VALU since. Returns a bit for each that it may have.
  unsigned ages_of(unsigned vgpr) const;
  unsigned slot_of(unsigned age) const { return (latest_ + age) % kDepth; }

  std::array<Vgprs, kDepth> written_;  // A ring. A register stays only with its last write.
  uint8_t latest_ = 0;
  uint8_t exec_writes_ = 0;  // Bit n: exec was written straight after the VALU of age n.
  bool has_writes_ = false;
};

// VALUMaskWrite, in wave64: a VALU reads SGPRs as a lane mask, an ALU instruction overwrites them,
// and another reads the new value. A VALU that reads any SGPR before the write ends the danger.
class MaskWrite {
 public:
  // Lowers the counts that `alu` must wait for.
  void demand(const Instr& alu, isa::DependencyCounts& counts) const;
  void note_vector(const Instr& valu);
  void note_scalar(const Instr& salu);
  void waited(isa::DependencyCounts counts);
  bool join(const MaskWrite& other);

 private:
  void note_results(const Instr& alu, Sgprs& written) const;

  Sgprs masks_;
  Sgprs by_scalar_;  // Masks that have been overwritten.
  Sgprs by_vector_;
};

// LdsDirectVMEM: a parameter load overwrites a VGPR that a vector memory or LDS instruction uses,
// with no VALU or export between them.
class MemoryOperands {
 public:
  bool threatens(const Instr& parameter_load) const;
  void note(const Instr& access);
  bool join(const MemoryOperands& other);

 private:
  Vgprs used_;
};

}  // namespace scoria::aco::gfx11
