// The machine IR that the back ends share: blocks in program order, on two control-flow graphs.
//
// The logical CFG is the path of one lane, the linear CFG the path of the wave, which runs both
// arms of a divergent if. Vector temps are SSA values on the first, scalar temps on the second.
// A block is laid out as follows; one that is not on the logical CFG has no markers.
//
//     phis             in a list of their own
//     ...              scalar code only: the target sets the active lanes for this block
//     logical_begin
//     ...              the shader; all that touches a vector temp
//     logical_end
//     ...              scalar code only: the target prepares the branch
//     terminator       if and only if the block has two linear successors; it defines no temp
//
// A block with one linear successor has no terminator: the target emits a jump if the successor is
// not the next block. With two, the first is the next block, and the terminator may branch to the
// second. Passes insert blocks, so an instruction never holds a block's index.
//
// Copies, spills and reloads appear next to any instruction that touches a temp of their file, so
// the target must lower them without changing a special register. For an edge, vector ones stand
// before the predecessor's logical_end and scalar ones at its very end. If the edge is the taken
// side of a branch, they get a block of kind `edge`, made only when there is something to put in.
// Vector phis are spilled after logical_begin, scalar ones first in their block.
//
// The order of passes: CfgBuilder, the target's lane-mask pass, compute_liveness, the target's
// scheduler, spill for each file, allocate_registers, the target's lowering with sequence_copies.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <span>

#include "compiler/backend/operand.h"
#include "util/vec.h"

namespace scoria::backend {

// Except for the definitions of `entry`, these hold no special registers and no constraints. Those
// that copy may read a scalar into a vector, but not the reverse.
enum PseudoOpcode : uint16_t {
  kPhi,           // Vector. An operand per logical predecessor: a temp of its class, or no temp.
  kLinearPhi,     // Scalar. Likewise for the linear predecessors.
  kParallelCopy,  // Definition i gets operand i, of the same size. All are read before any write.
  kCollect,       // The definition is the operands, end to end.
  kSplit,         // The definitions, end to end, are the operand, which is a temp.
  kSpill,         // Stores the operand at SpillFields::slot.
  kReload,        // Loads the definition from there.
  kLogicalBegin,
  kLogicalEnd,
  kEntry,  // Defines the fixed arguments, straight after the first block's logical_begin.
  kFirstTargetOpcode = 16,
};

struct SpillFields {
  uint32_t slot;   // The first of word_count() 32-bit slots. Each file numbers its own.
  uint32_t value;  // For the checker: the id of the temp that the slot holds after a spill.
};

// Operands and definitions follow it in memory. Program::create makes one.
struct Instr {
  uint16_t opcode = 0;
  uint16_t operand_count = 0;
  uint16_t definition_count = 0;
  // Has no effect but its definitions, and is removed if they are unused. Set for those pseudo-
  // instructions to which it applies; the target sets it for its own.
  bool removable = false;
  uint8_t scratch = 0;    // For use within one pass.
  uint32_t location = 0;  // In the source.
  // Set by liveness: the halves needed while it executes, saturated.
  PerFile<uint16_t> demand = {};
  uint64_t payload = 0;  // The target's.

  std::span<Operand> operands() { return {trailing(), operand_count}; }
  std::span<const Operand> operands() const { return {trailing(), operand_count}; }
  std::span<Definition> definitions() { return {trailing() + operand_count, definition_count}; }
  std::span<const Definition> definitions() const {
    return {trailing() + operand_count, definition_count};
  }
  Operand& operand(unsigned index) { return trailing()[index]; }
  const Operand& operand(unsigned index) const { return trailing()[index]; }
  Definition& definition(unsigned index = 0) { return trailing()[operand_count + index]; }
  const Definition& definition(unsigned index = 0) const {
    return trailing()[operand_count + index];
  }

  bool is_pseudo() const { return opcode < kFirstTargetOpcode; }

  // The payload as a plain struct.
  template <typename Fields>
  Fields fields() const {
    static_assert(sizeof(Fields) <= sizeof(payload));
    Fields result;
    std::memcpy(static_cast<void*>(&result), &payload, sizeof(Fields));
    return result;
  }
  template <typename Fields>
  void set_fields(const Fields& value) {
    static_assert(sizeof(Fields) <= sizeof(payload));
    std::memcpy(&payload, &value, sizeof(Fields));
  }

 private:
  Operand* trailing() { return reinterpret_cast<Operand*>(this + 1); }
  const Operand* trailing() const { return reinterpret_cast<const Operand*>(this + 1); }
};
static_assert(sizeof(Instr) == 24);

// How a block begins.
enum class BlockKind : uint8_t {
  plain,   // The first block, an arm, or what follows a break in its loop.
  invert,  // Of a divergent if: switches to the lanes of the else side. See CfgBuilder.
  merge,   // After an if.
  loop_header,
  break_lanes,  // Of a divergent break: its logical part runs for the leaving lanes only.
  loop_exit,
  edge,  // Made by spilling or allocation. Leaves the active lanes as they are.
};

// How a block ends.
enum class Branch : uint8_t {
  none,  // It has at most one linear successor.
  uniform_if,
  uniform_break,
  divergent_if,
  divergent_else,
  divergent_break,
};

// In program order.
struct Successors {
  std::array<uint32_t, 2> blocks = {};
  std::array<uint32_t, 2> phi_operands = {};  // Where each successor lists this block.
  uint32_t count = 0;

  uint32_t size() const { return count; }
  uint32_t operator[](unsigned index) const { return blocks[index]; }
  const uint32_t* begin() const { return blocks.data(); }
  const uint32_t* end() const { return blocks.data() + count; }
};

struct Block {
  explicit Block(Arena& arena)
      : phis(arena), instrs(arena), predecessors{Vec<uint32_t>(arena), Vec<uint32_t>(arena)} {}

  uint32_t index = 0;
  // For invert and merge, the block that ends with the if's branch. For loop_header, break_lanes
  // and loop_exit, the preheader: the block before the header, and its first predecessor.
  uint32_t opener = 0;
  uint16_t loop_depth = 0;
  BlockKind kind = BlockKind::plain;
  Branch branch = Branch::none;
  bool logical = true;  // Is on the logical CFG. Every block is on the linear one.
  // For merge: the if is divergent. For loop_header and loop_exit: a break of the loop is.
  bool divergent = false;

  Vec<Instr*> phis;
  Vec<Instr*> instrs;
  // .vector is the logical CFG, .scalar the linear one.
  PerFile<Vec<uint32_t>> predecessors;
  PerFile<Successors> successors = {};

  Instr* terminator() const { return branch == Branch::none ? nullptr : instrs.back(); }
  // For a loop_header: the loop's last block.
  uint32_t latch() const { return predecessors.scalar[1]; }
  bool is_latch() const { return successors.scalar.size() == 1 && successors.scalar[0] <= index; }
  // Where the markers stand in `instrs`.
  uint32_t logical_begin() const;
  uint32_t logical_end() const;
  void insert(uint32_t position, std::span<Instr* const> added);
};

// Of a block with a terminator: where it goes when the branch is taken.
inline uint32_t taken_successor(const Block& block) {
  const Successors& successors = block.successors.scalar;
  return successors[successors[0] == block.index + 1 ? 1 : 0];
}

// Calls `function` with each operand that a phi of `file` takes from the end of `block`.
template <typename Function>
void for_each_phi_source(std::span<const Block> blocks, const Block& block, File file,
                         Function&& function) {
  const Successors& successors = block.successors[file];
  for (unsigned i = 0; i < successors.size(); ++i) {
    for (const Instr* phi : blocks[successors[i]].phis) {
      if (phi->definition().file() == file) function(phi->operand(successors.phi_operands[i]));
    }
  }
}

// What the target's register files allow.
struct RegisterRules {
  // A class of whole registers is aligned to its size rounded up to a power of two, but to no more
  // than this: 8 for AMD's scalars. Its footprint, which demand counts, is a multiple of that. A
  // file that has half classes keeps the default.
  PerFile<uint8_t> max_alignment = {kHalvesPerWord, kHalvesPerWord};
  // A half class is aligned to this (2 if only low halves can be addressed), and ends at or below
  // the limit, which is even.
  uint8_t half_alignment = 1;
  PerFile<uint16_t> half_limit = {kMaxFileSize, kMaxFileSize};
};

class Program {
 public:
  Program(Arena& arena, const RegisterRules& rules);

  Arena& arena() const { return *arena_; }
  const RegisterRules& rules() const { return rules_; }
  unsigned alignment(RegClass reg_class) const { return shapes_[reg_class.bits()].alignment; }
  unsigned footprint(RegClass reg_class) const { return shapes_[reg_class.bits()].footprint; }

  Temp new_temp(RegClass reg_class) {
    if (temp_count > Temp::kMaxId) [[unlikely]] {
      fail_for_size();
    }
    return {temp_count++, reg_class};
  }

  // These belong to no block yet. The first leaves operands and definitions undef.
  Instr* create(uint16_t opcode, unsigned definitions, unsigned operands);
  Instr* create(uint16_t opcode, std::span<const Definition> definitions,
                std::span<const Operand> operands);
  Instr* create(uint16_t opcode, std::initializer_list<Definition> definitions,
                std::initializer_list<Operand> operands) {
    return create(opcode, std::span(definitions), std::span(operands));
  }

  // Invalidates references to blocks.
  Block& add_block();
  // Appends to the successors of `from` and the predecessors of `to`, on the CFG of `file`.
  void add_edge(File file, uint32_t from, uint32_t to);

  Vec<Block> blocks;
  uint32_t temp_count = 1;  // Above every id.
  bool allocated = false;   // Every temp has its `reg`.

 private:
  struct Shape {
    uint8_t alignment;
    uint8_t footprint;
  };

  [[noreturn]] static void fail_for_size();

  Arena* arena_;
  RegisterRules rules_;
  std::array<Shape, 256> shapes_;
};

}  // namespace scoria::backend
