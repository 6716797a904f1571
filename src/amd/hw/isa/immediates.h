// What the 16 bits of some SOPK and SOPP instructions hold.
#pragma once

#include <cstdint>

namespace scoria::amd::isa {

// For s_sendmsg in an NGG shader. m0 holds the primitives from bit 12 and the vertices below.
constexpr uint16_t kMessageAllocate = 9;
// gfx11: gives up the vector registers ahead of s_endpgm, while stores are still in flight.
constexpr uint16_t kMessageDeallocateVgprs = 3;

// The operand of s_waitcnt: how many operations may stay outstanding. The defaults never wait.
// pack() gives Instruction::immediate for every generation.
struct WaitCounts {
  static constexpr uint8_t kMaxVm = 63;
  static constexpr uint8_t kMaxExp = 7;
  static constexpr uint8_t kMaxLgkm = 63;
  static constexpr uint8_t kMaxVs = 63;  // Of s_waitcnt_vscnt.

  uint8_t vm = kMaxVm;
  uint8_t exp = kMaxExp;
  uint8_t lgkm = kMaxLgkm;

  constexpr uint16_t pack() const {
    return static_cast<uint16_t>((vm & 0xf) | exp << 4 | lgkm << 8 | (vm >> 4) << 14);
  }
  static constexpr WaitCounts unpack(uint16_t bits) {
    return {.vm = static_cast<uint8_t>((bits & 0xf) | (bits >> 14) << 4),
            .exp = static_cast<uint8_t>(bits >> 4 & kMaxExp),
            .lgkm = static_cast<uint8_t>(bits >> 8 & kMaxLgkm)};
  }
};

// The operand of s_getreg and s_setreg: some bits of a hardware register.
struct HardwareRegister {
  static constexpr uint8_t kMode = 1;
  static constexpr uint8_t kFlatScratchLo = 20;
  static constexpr uint8_t kFlatScratchHi = 21;

  uint8_t id = 0;
  uint8_t offset = 0;
  uint8_t size = 32;

  constexpr uint16_t pack() const {
    return static_cast<uint16_t>(id | offset << 6 | (size - 1) << 11);
  }
  static constexpr HardwareRegister unpack(uint16_t bits) {
    return {.id = static_cast<uint8_t>(bits & 0x3f),
            .offset = static_cast<uint8_t>(bits >> 6 & 0x1f),
            .size = static_cast<uint8_t>((bits >> 11) + 1)};
  }
};

// The operand of s_waitcnt_depctr: how many of each may stay outstanding. The defaults never wait.
struct DependencyCounts {
  uint8_t valu_vgpr_writes = 15;  // va_vdst
  uint8_t valu_sgpr_writes = 7;   // va_sdst
  uint8_t valu_sgpr_reads = 1;    // va_ssrc
  uint8_t memory_vgpr_reads = 7;  // vm_vsrc
  uint8_t valu_vcc_writes = 1;    // va_vcc
  uint8_t salu_sgpr_writes = 1;   // sa_sdst

  constexpr uint16_t pack() const {
    constexpr unsigned kOtherBits = 0xe0;
    return static_cast<uint16_t>(valu_vgpr_writes << 12 | valu_sgpr_writes << 9 |
                                 valu_sgpr_reads << 8 | kOtherBits | memory_vgpr_reads << 2 |
                                 valu_vcc_writes << 1 | salu_sgpr_writes);
  }
  static constexpr DependencyCounts unpack(uint16_t bits) {
    const auto field = [&](unsigned first, unsigned mask) {
      return static_cast<uint8_t>(bits >> first & mask);
    };
    return {field(12, 15), field(9, 7), field(8, 1), field(2, 7), field(1, 1), field(0, 1)};
  }
};

// The operand of s_delay_alu. It is a hint: without it the hardware stalls the whole SIMD instead.
struct AluDelay {
  // What an instruction waits for. Each is the first of a series.
  static constexpr uint8_t kNothing = 0;
  static constexpr uint8_t kValu = 1;            // The VALU instruction 1 to 4 back.
  static constexpr uint8_t kTranscendental = 5;  // 1 to 3 back.
  static constexpr uint8_t kSaluCycles = 9;      // 1 to 3.
  static constexpr uint8_t kMaxSkip = 5;

  uint8_t first = kNothing;   // For the next instruction.
  uint8_t skip = 0;           // How many instructions after that one...
  uint8_t second = kNothing;  // ...this is for.

  constexpr uint16_t pack() const { return static_cast<uint16_t>(first | skip << 4 | second << 7); }
  static constexpr AluDelay unpack(uint16_t bits) {
    return {.first = static_cast<uint8_t>(bits & 0xf),
            .skip = static_cast<uint8_t>(bits >> 4 & 0x7),
            .second = static_cast<uint8_t>(bits >> 7 & 0xf)};
  }
};

}  // namespace scoria::amd::isa
