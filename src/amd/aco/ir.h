// aco's IR: the shared machine IR with the opcodes of hw/isa and a few pseudo-instructions.
//
// Definitions and operands stand in the slots of isa::Instruction, up to the last one that the
// opcode has. A slot that stays empty holds off().
//
//   ALU                 as in the assembly text, with carries and masks named even where the short
//                       encoding implies vcc. Fields: AluFields for VALU, ImmediateFields for SOPK
//                       and SOPP. The encoding is chosen late, so VOP3's rules apply.
//   SMEM                result <- base, offset register or off()
//   DS                  result <- address, data, second data
//   MUBUF, MTBUF        result <- address or off(), data or off(), descriptor, scalar offset
//   GLOBAL, SCRATCH     result <- address or off(), data or off(), scalar base or off()
//   MIMG                result <- first word of the address, data or off(), descriptor, sampler,
//                       and after the opcode's slots the other words of the address. Where the
//                       encoding cannot list so many, the last operand is a vector of the rest.
//   VINTRP              result <- barycentric coordinate. Fields: isa::InterpolationFields.
//   LDSDIR, VINTERP     as in the assembly text. Fields: isa::InterpolationFields.
//   EXP                 four components or off(). Fields: isa::ExportFields. Only in the last
//                       block, or at the end of an arm of an NGG shader.
//
// An opcode that reads its result (v_fmac, v_writelane) has the old value as one more operand. An
// atomic has a definition only if it returns a value; that of MUBUF or MIMG is tied to the data.
// An opcode that reads vcc unasked (v_div_fmas) has the mask as one more operand. A constant
// operand becomes an inline constant or the literal.
//
// scc, exec and m0 are never temps. What the opcode table says of them is not repeated in operands.
// scc does not live from one block into another. Only insert_exec_masks writes exec, and what
// kReduce, kShuffle and kExportSources expand into.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "amd/hw/gpu.h"
#include "amd/hw/isa/instruction.h"
#include "compiler/backend/ir.h"
#include "util/bits.h"

namespace scoria::aco {

namespace isa = amd::isa;
using backend::Block;
using backend::Definition;
using backend::File;
using backend::Instr;
using backend::Operand;
using backend::RegClass;
using backend::scalar_class;
using backend::Temp;
using backend::vector_class;
using isa::Opcode;

// The terminator of every branch until insert_exec_masks, with BranchFields. Its operand is scc()
// if the branch is uniform, and a lane mask if it is divergent; that of an else has none.
constexpr auto kBranch = static_cast<Opcode>(isa::kOpcodeCount);
// With BarrierFields.
constexpr auto kBarrier = static_cast<Opcode>(isa::kOpcodeCount + 1);
// Defines the 64-bit address of Program::constant_data in two SGPRs. Overwrites scc.
constexpr auto kConstantAddress = static_cast<Opcode>(isa::kOpcodeCount + 2);
// result, two SGPRs that it clobbers <- data, the two words of the identity. With ReduceFields.
constexpr auto kReduce = static_cast<Opcode>(isa::kOpcodeCount + 3);
// ds_bpermute_b32 for 64 lanes. result <- address, data, the lanes that read from the upper half
// if there are shared VGPRs, and otherwise those that read from the other half.
constexpr auto kShuffle = static_cast<Opcode>(isa::kOpcodeCount + 4);
// The next three are for pixel shaders, overwrite scc, and last until insert_exec_masks.
// These two take the active lanes of a lane mask: they run nothing more, or become helpers.
constexpr auto kTerminate = static_cast<Opcode>(isa::kOpcodeCount + 5);
constexpr auto kDemote = static_cast<Opcode>(isa::kOpcodeCount + 6);
// Defines the mask of the active lanes that are helpers.
constexpr auto kHelpers = static_cast<Opcode>(isa::kOpcodeCount + 7);
// Ends the wave of a pixel shader with a null export, unless scc is set.
constexpr auto kExitUnlessScc = static_cast<Opcode>(isa::kOpcodeCount + 8);
// Two VALU operations that read before either writes, from dual_issue on. With DualFields. Each has
// a result and kDualOperands operands, as in its 32-bit encoding; an accumulator is the last.
constexpr auto kDual = static_cast<Opcode>(isa::kOpcodeCount + 9);
constexpr unsigned kDualOperands = 3;
// lds_param_load and its users, where quads may not be whole. result <- the two barycentric
// coordinates, or nothing if the input is flat. With isa::InterpolationFields.
constexpr auto kInterpolate = static_cast<Opcode>(isa::kOpcodeCount + 10);
// Both exports of dual-source blending, for hardware that takes them by pairs of pixels. Reads four
// components or off() of each source, and the mask of the even lanes. Overwrites scc. With the
// isa::ExportFields of the second.
constexpr auto kExportSources = static_cast<Opcode>(isa::kOpcodeCount + 11);

constexpr uint16_t number_of(Opcode opcode) { return static_cast<uint16_t>(opcode); }
inline Opcode opcode_of(const Instr& instr) { return static_cast<Opcode>(instr.opcode); }

inline bool runs_in_whole_wave(const Instr& instr) {
  return opcode_of(instr) == kReduce || opcode_of(instr) == kShuffle;
}

inline bool is_kill(const Instr& instr) {
  return opcode_of(instr) == kTerminate || opcode_of(instr) == kDemote;
}

// A pseudo-instruction has no format and no properties.
inline const isa::OpcodeInfo& info(const Instr& instr) {
  return isa::kOpcodeTable[instr.opcode < isa::kOpcodeCount ? instr.opcode : 0];
}

// Special registers are numbered by isa::Code.
constexpr Operand off() { return Operand::special(isa::kOff); }
constexpr Operand scc() { return Operand::special(isa::kScc); }
constexpr Operand m0() { return Operand::special(isa::kM0); }
constexpr bool is_special(Operand operand, isa::Code code) {
  return operand.is_special() && operand.data == code;
}

// The position of a register, as in Definition(temp).fixed_at(position_of(3)) for s3 or v3.
constexpr unsigned position_of(unsigned index) { return index * backend::kHalvesPerWord; }

// The bits of Operand::modifiers, for VALU. isa::Modifiers says what they mean in VOP3P.
constexpr uint8_t kNeg = 1;
constexpr uint8_t kAbs = 2;
constexpr uint8_t kOpSel = 4;  // On a definition too.
constexpr uint8_t kOpSelHi = 8;
constexpr uint8_t kSignExtend = 16;  // SDWA.

// What a lane does whose source is inactive or outside its row of 16: nothing, or read zero.
enum class Dpp : uint8_t { none, keep, zero };

struct AluFields {
  bool clamp : 1 = false;
  // Reads only `selects` of the first two operands. There is no literal then.
  bool sdwa : 1 = false;
  bool dpp_reads_inactive : 1 = false;
  uint8_t dpp_skipped_rows : 4 = 0;  // A bit for each row of 16 lanes that writes nothing.
  isa::OutputModifier omod = isa::OutputModifier::none;
  std::array<isa::SdwaSelect, 2> selects = {};
  // Reads the first operand from another lane. All operands are VGPRs then.
  Dpp dpp = Dpp::none;
  uint16_t dpp_control = 0;
};

constexpr bool has_alu_fields(isa::Format format) {
  return isa::is_valu(format) && format != isa::Format::vinterp;
}

constexpr bool has_interpolation_fields(isa::Format format) {
  return format >= isa::Format::vinterp && format <= isa::Format::ldsdir;
}

enum class Scan : uint8_t { none, inclusive, exclusive };

struct ReduceFields {
  // For integers of two words: the instruction for the lower one, or the comparison that prefers
  // its first operand.
  Opcode combine = isa::kNoOpcode;
  Scan scan = Scan::none;
  uint8_t lanes = 0;  // In a cluster, or as far as a scan must go: a power of two.
};

struct DualFields {
  Opcode first = isa::kNoOpcode;
  Opcode second = isa::kNoOpcode;
};

struct ImmediateFields {
  uint16_t value = 0;
};

// The format says which memory an instruction touches, and so what it stays in order with.
struct MemoryFields {
  int32_t offset = 0;  // These are as in isa::MemoryFields, but an atomic needs no glc to return.
  uint8_t offset1 = 0;
  bool glc : 1 = false;
  bool slc : 1 = false;
  bool dlc : 1 = false;
  bool offen : 1 = false;
  bool idxen : 1 = false;

  bool read_only : 1 = false;     // Nothing writes there, so the load may pass stores and barriers.
  bool is_volatile : 1 = false;   // Is never removed, and keeps its order even with loads.
  bool speculatable : 1 = false;  // A scalar load that cannot fault where no lane is active.

  uint8_t dmask : 4 = 0;  // These three are as in isa::ImageFields.
  uint8_t dimension : 3 = 0;
  bool unnormalized : 1 = false;

  // A write that helper lanes must not make, which overwrites scc. insert_exec_masks takes this off
  // where no helper is active, and lower_pseudos narrows exec around the others.
  bool exact : 1 = false;
  uint8_t format : 7 = 0;  // As in isa::MemoryFields.

  isa::ImageFields image() const {
    return {.dmask = dmask, .dimension = isa::Dimension{dimension}, .unnormalized = unnormalized};
  }
};

// For ds_swizzle_b32: each lane reads the one whose index differs in these of its lowest five bits.
constexpr MemoryFields flipping_swizzle(unsigned flipped) {
  constexpr unsigned kKeepAllBits = 0x1f;
  constexpr unsigned kFlipShift = 10;
  return {.offset = static_cast<int32_t>(kKeepAllBits | flipped << kFlipShift), .read_only = true};
}

struct BranchFields {
  bool inverted = false;  // The then arm runs, or the loop is left, where the operand is false.
  // The selection is Flatten, or it is divergent and always taken. Give it to an else too.
  bool remove_if_possible = false;
  bool never_remove = false;  // The selection is DontFlatten.
  bool last_use = false;      // Set by note_last_uses: nothing reads the condition afterwards.
};

enum class Scope : uint8_t { invocation, subgroup, workgroup, device };

struct BarrierFields {
  Scope execution = Scope::invocation;  // Who waits for each other.
  Scope memory = Scope::invocation;
  bool buffers = false;  // The memory that it orders.
  bool shared = false;
  bool acquire = false;
  bool release = false;
};

inline bool reads_scc(const Instr& instr) {
  if (opcode_of(instr) == kBranch) {
    return instr.operand_count != 0 && is_special(instr.operand(0), isa::kScc);
  }
  return info(instr).has(isa::Property::reads_scc) || opcode_of(instr) == kExitUnlessScc;
}

inline bool is_exact_write(const Instr& instr) {
  return info(instr).has(isa::Property::writes_memory) && instr.fields<MemoryFields>().exact;
}

inline bool writes_scc(const Instr& instr) {
  return info(instr).has(isa::Property::writes_scc) || opcode_of(instr) == kConstantAddress ||
         is_kill(instr) || opcode_of(instr) == kHelpers || opcode_of(instr) == kExportSources ||
         is_exact_write(instr);
}

// The kinds of memory instruction. Those of one kind complete in order, but for scalar loads.
enum class Stream : uint8_t { vector_load, shared, scalar_load, vector_store, none };
constexpr unsigned kStreamCount = static_cast<unsigned>(Stream::none);

inline Stream stream_of(const Instr& instr) {
  const isa::Format format = info(instr).format;
  if (format == isa::Format::smem) return Stream::scalar_load;
  if (format == isa::Format::ds) return Stream::shared;
  if (!isa::is_vmem(format) || instr.operand_count == 0) return Stream::none;
  return instr.definition_count != 0 ? Stream::vector_load : Stream::vector_store;
}

// The conditional branch that is taken where this one is not.
Opcode opposite_branch(Opcode opcode);

inline bool sets_exec(const Instr& instr) {
  return instr.definition_count != 0 && is_special(instr.definition(), isa::kExec);
}

// Whether it does anything but write its definitions and scc.
bool has_side_effects(const Instr& instr);

constexpr bool returns_in_data(const isa::OpcodeInfo& opcode) {
  return opcode.is_atomic() &&
         (opcode.format == isa::Format::mubuf || opcode.format == isa::Format::mimg);
}

// How many operand slots a hardware opcode has, without the extra ones described above.
constexpr unsigned slot_count(const isa::OpcodeInfo& opcode) {
  unsigned count = isa::kMaxOperands;
  while (count != 0 && !opcode.operands[count - 1].used()) --count;
  return count;
}

// The first register of an operand or definition, once that is known.
constexpr isa::Code code_of(Operand operand) {
  if (operand.is_special()) return static_cast<isa::Code>(operand.data);
  const unsigned index = operand.reg / backend::kHalvesPerWord;
  return operand.file() == File::vector ? isa::vgpr(index) : isa::sgpr(index);
}

// Registers that a pass names after allocation.
constexpr Operand physical(unsigned code, unsigned words = 1) {
  const File file = isa::is_vgpr(static_cast<isa::Code>(code)) ? File::vector : File::scalar;
  return Operand::special(code, RegClass::words(file, words));
}

// They follow the wave's own VGPRs, and each takes half as much room.
constexpr uint32_t kSharedVgprs = 16;

enum class HardwareStage : uint8_t { compute, vertex, pixel };

// What the passes from allocation on have found.
struct Usage {
  uint32_t vgprs = 0;  // The highest one plus one. The last ones are reserved_vgprs().
  uint32_t sgprs = 0;
  uint32_t scalar_slots = 0;  // Of spills, 32 bits each.
  uint32_t vector_slots = 0;
  uint32_t copies = 0;
};

class Program : public backend::Program {
 public:
  Program(Arena& arena, const amd::Gpu& gpu, uint32_t wave_size);

  const isa::Traits& traits() const { return isa::traits(gpu->generation); }
  bool has(Opcode opcode) const { return isa::has_opcode(opcode, gpu->generation); }
  bool is_ngg() const {
    return stage == HardwareStage::vertex && !gpu->can.has_legacy_vertex_stage;
  }

  RegClass lane_mask() const { return scalar_class(wave_size / 32); }
  Operand exec() const { return Operand::special(isa::kExec, lane_mask()); }
  // In a pixel shader, allocation also leaves two pairs below the spare one alone. They hold the
  // mask of the pixels that are still covered, and that of the lanes in whole quads that have not
  // been terminated.
  Operand exact_mask() const { return Operand::special(spare_sgprs - 2, lane_mask()); }
  Operand quad_mask() const { return Operand::special(spare_sgprs - 4, lane_mask()); }
  uint32_t allocatable_sgprs() const {
    return stage == HardwareStage::pixel ? quad_mask().data : spare_sgprs;
  }
  isa::Code use_spare_sgprs() {
    if (gpu->can.allocates_sgprs) usage.sgprs = std::max(usage.sgprs, spare_sgprs + 2U);
    return spare_sgprs;
  }
  // The one of two opcodes that works on lane masks.
  Opcode for_lanes(Opcode b32, Opcode b64) const { return wave_size == 64 ? b64 : b32; }

  uint32_t spill_vgprs() const { return div_round_up(usage.scalar_slots, wave_size); }
  // Those that allocation leaves alone: whole_wave_vgprs, then the ones for scalar slots.
  uint32_t reserved_vgprs() const { return whole_wave_vgprs + spill_vgprs(); }
  uint32_t first_whole_wave_vgpr() const { return usage.vgprs - reserved_vgprs(); }
  uint32_t shared_vgprs() const { return has_shared_vgprs ? kSharedVgprs : 0; }
  uint32_t scratch_bytes() const {
    return align_up(private_bytes, sizeof(uint32_t)) + usage.vector_slots * sizeof(uint32_t);
  }

  // An instruction without constraints, in no block yet.
  Instr* make(Opcode opcode, std::initializer_list<Definition> definitions = {},
              std::initializer_list<Operand> operands = {});

  const amd::Gpu* gpu;
  uint32_t wave_size;
  HardwareStage stage = HardwareStage::compute;
  uint32_t workgroup_invocations = 1;  // The size of a wave in a stage without workgroups.
  uint32_t lds_bytes = 0;
  uint32_t private_bytes = 0;  // Of scratch for each lane, from offset 0. Spills follow them.
  std::span<const uint32_t> constant_data;
  // A pair that allocation leaves alone, for values that live within one lowered sequence: the last
  // one. Where SGPRs limit occupancy, allocation moves it down to those in use, and a pass that
  // names it calls use_spare_sgprs().
  isa::Code spare_sgprs;
  // Unless the hardware sets scratch up, its address always arrives in s[0:1], and the wave's
  // offset into it in this SGPR. Neither is an argument of `entry`: if scratch is used, a prologue
  // consumes them.
  uint32_t scratch_offset_sgpr = 2;
  uint32_t primitive_sgpr = 0;    // Of a pixel shader: what interpolation needs in m0.
  uint32_t whole_wave_vgprs = 0;  // For the sequences of whole_wave.h.
  bool has_shared_vgprs = false;  // For kShuffle.
  Usage usage;
};

}  // namespace scoria::aco
