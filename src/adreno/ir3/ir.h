// ir3's IR: the shared machine IR with the opcodes of hw/isa and a few pseudo-instructions.
//
// Definitions and operands stand in the slots of isa::Instruction, up to the last one that the
// opcode has; a slot that it lacks holds Operand(). The opcode table says what each may hold. The
// classes of the data give the count and the write mask of a memory instruction, and the repeat of
// movmsk. An opcode that keeps part of its result (brcst.active, a mov to a relative register) has
// the old value as one more operand. The definition of atomic.b has the class of its data, and the
// result in its first word. The operands of `end` are the stage's outputs.
//
// Live ranges:
//  - A vector temp, full or half, lives anywhere.
//  - A shared temp lives within one block, and so is in no phi. The hardware, not the code, decides
//    which blocks a wave passes, so no edge could hold a copy of it. An argument of `entry` may
//    live longer, but the compile fails if other shared temps drive it from its register.
//  - p0.x to p0.w, a0.x and a1.x are never temps. Each is read in the block that wrote it, and the
//    condition of a branch in the block that is open when the branch is given to the builder.
//    Their writes are never removed. Ranges in different registers may pass each other.
//
// A block does not read the constants that it stores with stc, unless that adds a1.x.
// The shared pseudo-instructions take immediates, but not the constant file.
// Nothing is emitted for sync flags, delay slots or (jp): legalization adds them.
#pragma once

#include <cstdint>
#include <span>

#include "adreno/hw/gpu.h"
#include "adreno/hw/isa/instruction.h"
#include "compiler/backend/ir.h"
#include "compiler/stage.h"
#include "util/bits.h"

namespace scoria::ir3 {

namespace isa = adreno::isa;
using backend::Block;
using backend::Definition;
using backend::File;
using backend::Instr;
using backend::Operand;
using backend::RegClass;
using backend::Temp;
using isa::Opcode;

// The terminator of every branch until lower_branches, with BranchFields.
constexpr auto kBranch = static_cast<Opcode>(isa::kOpcodeCount);
// Defines a full or half register as 1 in the first active fiber and 0 in the others.
constexpr auto kElect = static_cast<Opcode>(isa::kOpcodeCount + 1);
// Defines shared registers, one for 32 fibers, as the mask of the active fibers in which its
// operand, a predicate, is true. Where that is all of them, use movmsk.
constexpr auto kBallot = static_cast<Opcode>(isa::kOpcodeCount + 2);
// Defines a full or half register as 1 if its operand, a predicate, is true in any fiber, else 0.
constexpr auto kAny = static_cast<Opcode>(isa::kOpcodeCount + 3);
// Defines a shared register as the second operand of the first fiber in which the first operand, a
// predicate, is true.
constexpr auto kReadWhere = static_cast<Opcode>(isa::kOpcodeCount + 4);
// Combines the first operand of the last active fiber of each cluster, starting with the second, an
// immediate, as ScanFields says. Defines the total in a shared register, the total of the clusters
// before each fiber's own, and a scratch register. The last two are early clobbers. Without
// getfiberid, each fiber is a cluster.
constexpr auto kScanClusters = static_cast<Opcode>(isa::kOpcodeCount + 5);
constexpr unsigned kClusterFibers = 8;
// A kill whose fibers also branch to `end`, since the hardware may keep them running as helpers.
constexpr auto kTerminate = static_cast<Opcode>(isa::kOpcodeCount + 6);
// Stores up to four vector registers of the first fiber at the constant MemoryFields::offset. As in
// Turnip's code they pass through shared registers, which it defines and nothing else reads. It is
// for GPUs with a scalar ALU.
constexpr auto kStoreConstants = static_cast<Opcode>(isa::kOpcodeCount + 7);

// The pseudo-instructions that lower_branches expands, mostly into small ifs and loops.
constexpr bool is_macro(Opcode opcode) { return opcode > kBranch; }

constexpr uint16_t number_of(Opcode opcode) { return static_cast<uint16_t>(opcode); }
inline Opcode opcode_of(const Instr& instr) { return static_cast<Opcode>(instr.opcode); }

// A pseudo-instruction has no format and no properties.
inline const isa::OpcodeInfo& info(const Instr& instr) {
  return isa::kOpcodeTable[instr.opcode < isa::kOpcodeCount ? instr.opcode : 0];
}

constexpr RegClass full_class(unsigned count = 1) { return RegClass::words(File::vector, count); }
constexpr RegClass half_class(unsigned count = 1) { return RegClass::halves(File::vector, count); }
constexpr RegClass shared_class(unsigned count = 1) { return RegClass::words(File::scalar, count); }

constexpr unsigned component_count(RegClass reg_class) {
  return reg_class.is_half() ? reg_class.size() : reg_class.word_count();
}

// The position of a full register, as in Definition(temp).fixed_at(position_of(5)) for r1.y, or for
// r49.y if the temp is shared.
constexpr unsigned position_of(unsigned index) { return index * backend::kHalvesPerWord; }

// The bits of Operand::modifiers. isa::Modifiers says what the first two mean to an opcode.
constexpr uint8_t kNeg = 1;  // Negates a predicate, too.
constexpr uint8_t kAbs = 2;
// Adds a0.x. On a temp, which only mov allows, the component is a0.x + AluFields::element.
constexpr uint8_t kRelative = 4;

constexpr Operand with_modifiers(Operand operand, uint8_t modifiers) {
  operand.modifiers = modifiers;
  return operand;
}

// Special registers have their numbers of hw/isa, and the constant file follows them.
constexpr uint32_t kFirstConstant = 256;
constexpr uint32_t kMaxConstantVec4s = 512;

constexpr RegClass width_class(bool half) { return half ? half_class() : shared_class(); }
constexpr Operand predicate(unsigned index = 0) {
  return Operand::special(isa::kFirstPredicate + index);
}
constexpr Operand a0() { return Operand::special(isa::kA0, half_class()); }
constexpr Operand a1() { return Operand::special(isa::kA1, half_class()); }
// By component: c1.y is 5.
constexpr Operand constant_file(unsigned index, bool half = false) {
  return Operand::special(kFirstConstant + index, width_class(half));
}
// c<a0.x + offset>, with an offset below 512.
constexpr Operand relative_constant(unsigned offset, bool half = false) {
  return with_modifiers(constant_file(offset, half), kRelative);
}
// Where the opcode reads floats, the bits are those of an entry of isa::kFloatTable. A half integer
// may be extended either way.
constexpr Operand immediate(uint32_t bits, bool half = false) {
  return Operand::constant(bits, width_class(half));
}

constexpr bool is_constant_file(Operand operand) {
  return operand.is_special() && operand.data >= kFirstConstant;
}
constexpr bool is_predicate(Operand operand) {
  return operand.is_special() && isa::is_predicate(operand.data);
}
constexpr bool is_shared(Operand operand) {
  return operand.is_temp() && operand.file() == File::scalar;
}
constexpr bool is_half(Operand operand) { return operand.reg_class().is_half(); }

// Categories 1 to 4. The fields mean what those of isa::Instruction do.
struct AluFields {
  isa::Type type = isa::Type::u32;  // These three are for category 1.
  isa::Type source_type = isa::Type::u32;
  isa::Rounding rounding : 2 = isa::Rounding::zero;
  isa::Condition condition : 3 = isa::Condition::lt;
  bool sat : 1 = false;
  bool ei : 1 = false;
  bool mixed_signs : 1 = false;
  bool high_halves : 1 = false;
  bool early : 1 = false;  // It writes a1.x in an early preamble, which (ss) awaits.
  uint8_t element = 0;     // See kRelative.
};

constexpr uint8_t kNotBindless = 7;
constexpr uint32_t kByteOffsetLimit = 4096;  // Of global, local and private loads and stores.

// Categories 5 and 6, likewise.
struct MemoryFields {
  // For ldc.k, how many vec4s it copies, and for stsc how many words, to c0.x on. For brcst.active,
  // the cluster size. For a texture instruction other than isam.v, the sampler's index if the
  // descriptor is an immediate.
  int16_t offset = 0;
  isa::Type type : 3 = isa::Type::u32;
  isa::Shuffle shuffle : 3 = isa::Shuffle::butterfly;
  uint8_t index_shift : 2 = 0;
  uint8_t base : 3 = 0;  // Which bindless base, or kNotBindless.
  uint8_t dimensions : 3 = 1;
  bool nonuniform : 1 = false;
  bool typed : 1 = false;
  bool vector : 1 = false;
  bool uses_a1 : 1 = false;  // Textures and stc. ldc.k always reads a1.x.
  bool three_d : 1 = false;
  bool arrayed : 1 = false;
  bool offsets : 1 = false;  // Without them, an optional data slot holds Operand().
  bool shadow : 1 = false;
  bool projected : 1 = false;

  bool image : 1 = false;        // The descriptor is an image's, not a buffer's.
  bool read_only : 1 = false;    // Nothing writes there, so the load may pass stores and barriers.
  bool is_volatile : 1 = false;  // Is never removed, and keeps its order even with loads.
};

constexpr Opcode kScanOpcodes[] = {Opcode::add_u, Opcode::min_s, Opcode::max_s, Opcode::min_u,
                                   Opcode::max_u, Opcode::and_b, Opcode::or_b,  Opcode::xor_b,
                                   Opcode::add_f, Opcode::mul_f, Opcode::min_f, Opcode::max_f};

struct ScanFields {
  uint8_t combine = 0;  // Indexes kScanOpcodes.
};

struct NopFields {
  bool eq = false;
};

// bar and fence.
struct BarrierFields {
  uint8_t fence = 0;
};

// When the then arm runs, or the loop is left. The operands are predicates, which may have kNeg.
enum class Test : uint8_t {
  predicate,
  both,       // Of two operands.
  either,     // Likewise.
  any_fiber,  // These two make uniform branches.
  all_fibers,
  elected,   // Divergent, without an operand: in the first active fiber.
  preamble,  // Uniform, without an operand: shps. Its arm is an elected if, which gets shpe.
  otherwise  // The terminator of begin_else.
};

struct BranchFields {
  Test test = Test::predicate;
  bool flatten = false;       // Predicate the arms whatever their length, if they allow it.
  bool dont_flatten = false;  // Always branch.
};

// What the late passes add to any instruction, in the byte of the payload that no fields use.
struct Issue {
  bool ss : 1 = false;
  bool sy : 1 = false;
  bool jp : 1 = false;
  uint8_t nops : 2 = 0;
  uint8_t repeat : 3 = 0;  // Of a nop.
};

constexpr unsigned kIssueShift = 56;
inline Issue issue_of(const Instr& instr) {
  return std::bit_cast<Issue>(static_cast<uint8_t>(instr.payload >> kIssueShift));
}
inline void set_issue(Instr& instr, Issue issue) {
  instr.payload = (instr.payload & low_mask(kIssueShift)) | uint64_t{std::bit_cast<uint8_t>(issue)}
                                                                << kIssueShift;
}

template <typename Fields>
uint64_t pack(const Fields& fields) {
  static_assert(sizeof(Fields) * 8 <= kIssueShift);
  Instr holder;
  holder.set_fields(fields);
  return holder.payload;
}

// The payload of a mov that does not convert.
inline uint64_t move_payload(bool half) {
  const isa::Type type = half ? isa::Type::u16 : isa::Type::u32;
  return pack(AluFields{.type = type, .source_type = type});
}

// How many operand slots a hardware opcode has, without the extra one described above.
constexpr unsigned slot_count(const isa::OpcodeInfo& opcode) {
  unsigned count = isa::kMaxSources;
  while (count != 0 && opcode.sources[count - 1] == 0) --count;
  return count;
}

// Whether it does anything but write temps.
bool has_side_effects(const Instr& instr);

// What the passes from spilling on have found.
struct Usage {
  uint32_t registers = 0;     // The highest full register, or pair of halves, plus one.
  uint32_t shared_slots = 0;  // Of spills, 32 bits each. These lie in registers.
  uint32_t private_slots = 0;
  uint32_t first_reserved = 0;  // The register of the first shared slot.
  uint32_t branch_stack = 0;    // In entries.
  bool reads_varyings = false;
  bool early_preamble = false;
};

// What the preamble has to bring into the constant file, where the driver loads nothing.
struct ConstantLoads {
  uint32_t push_vec4s = 0;  // They go to c0.
  uint32_t first_immediate_vec4 = 0;
  uint32_t immediate_vec4s = 0;
};

// The uniform buffer, not bindless, that they come from.
constexpr uint32_t kImmediatesBuffer = 1;
// ldc.k copies aligned groups of vec4s.
constexpr uint32_t kCopyUnitVec4s = 4;
constexpr uint32_t kLongestCopyVec4s = 256;

class Program : public backend::Program {
 public:
  Program(Arena& arena, const adreno::Gpu& target);

  uint32_t private_bytes_with_spills() const {
    return align_up(private_bytes, sizeof(uint32_t)) + usage.private_slots * sizeof(uint32_t);
  }

  // An instruction without constraints, in no block yet.
  Instr* make(Opcode opcode, std::initializer_list<Definition> definitions = {},
              std::initializer_list<Operand> operands = {}, uint64_t payload = 0);

  const adreno::Gpu* gpu;
  Stage stage = Stage::compute;
  uint32_t wave_size = 64;  // Or 128, if the shader needs that.
  bool may_double = false;  // It cannot observe the size, so it gets 128 where that fits.
  uint32_t workgroup_invocations = 1;
  uint32_t local_bytes = 0;
  uint32_t private_bytes = 0;               // For each fiber, from offset 0. Spills follow them.
  uint32_t constant_vec4s = 0;              // Covers every access to the constant file.
  std::span<const uint32_t> constant_data;  // Is put after the code.
  ConstantLoads loads;
  // The arguments that prefetches write, in full registers.
  uint32_t first_prefetched = 0;
  uint32_t prefetched_count = 0;
  Usage usage;
};

// A vertex shader has no samgq, but an instruction for each fiber of a quad.
inline bool is_sampled_by_fiber(const Program& program, const Instr& instr) {
  return opcode_of(instr) == Opcode::samgq && program.stage == Stage::vertex;
}

}  // namespace scoria::ir3
