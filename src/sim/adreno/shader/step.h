// An instruction in memory, decoded and made ready to run, and what each opcode does. None of this
// comes from the compiler's properties of an opcode.
#pragma once

#include "sim/adreno/shader/fibers.h"

namespace scoria::sim::adreno {

struct Step;
struct Wave;
struct KernelArguments;

// What an ALU instruction takes its values for. It decides what modifiers mean, and how a result
// changes its width.
enum class Domain : uint8_t { bits, integers, floats };

// What must be waited for before a result is used. A result without a wait has delay slots.
enum class Wait : uint8_t { none, ss, sy };

enum class Atomic : uint8_t { add, sub, xchg, cmpxchg, min, max, bit_and, bit_or, bit_xor };

using Kernel = void (*)(const KernelArguments&);

struct Behaviour {
  void (*run)(Wave&, const Step&) = nullptr;
  Wait wait = Wait::none;
  bool reads_until_ss = false;   // Where otherwise (sy) too says that it has read its sources.
  bool accesses_memory = false;  // It must not pass a fence.
  Atomic atomic = Atomic::add;

  // Categories 2 to 4.
  Kernel kernel = nullptr;
  Kernel saturating = nullptr;  // Of integers, with (sat).
  Kernel halving = nullptr;     // With (ei).
  Domain domain = Domain::bits;
  uint8_t source_count = 0;
  bool multiplies_first = false;  // So every generation reads its third source late.
  bool compares = false;          // The result is 0 or 1 whatever the domain.
  bool wide_product = false;      // Half sources give 32 bits.
  bool takes_half = true;
  bool takes_full = true;
  bool has_scalar_form = true;
};

class Behaviours {
 public:
  Behaviour& operator[](isa::Opcode opcode) { return all_[static_cast<unsigned>(opcode)]; }

 private:
  std::array<Behaviour, isa::kOpcodeCount> all_;
};

// One for each file that holds instructions.
void add_control(Behaviours& all);
void add_moves(Behaviours& all);
void add_floats(Behaviours& all);
void add_integers(Behaviours& all);
void add_cross_fiber(Behaviours& all);
void add_memory(Behaviours& all);
void add_buffers(Behaviours& all);
void add_textures(Behaviours& all);
void add_pixels(Behaviours& all);
void add_a7xx(Behaviours& all);

// For sam, ldc and resinfo with r63.x as their result, which only fetch descriptors.
extern const Behaviour kDescriptorPrefetch;

enum class Unit : uint8_t { vector_alu, scalar_alu, other };

struct Step {
  uint64_t checked_for_dispatch = 0;
  uint64_t word = 0;
  const Behaviour* behaviour = nullptr;  // Null until it is decoded.
  Unit unit = Unit::other;
  bool shared_result = false;
  uint8_t third_source_lateness = 0;
  isa::Instruction instruction;
};

}  // namespace scoria::sim::adreno
