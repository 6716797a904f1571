// The atomic operations, which are the same in every kind of memory.
#include <algorithm>

#include "sim/adreno/shader/access.h"

namespace scoria::sim::adreno {
namespace {

// By Atomic.
constexpr std::string_view kNames[] = {"add", "sub", "xchg", "cmpxchg", "min",
                                       "max", "and", "or",   "xor"};

uint32_t updated(const Step& step, uint32_t old, uint32_t operand, uint32_t expected) {
  const uint32_t bias = step.instruction.type == isa::Type::s32 ? 1U << 31 : 0;
  switch (step.behaviour->atomic) {
    case Atomic::add:
      return old + operand;
    case Atomic::sub:
      return old - operand;
    case Atomic::xchg:
      return operand;
    case Atomic::cmpxchg:
      return old == expected ? operand : old;
    case Atomic::min:
      return std::min(old ^ bias, operand ^ bias) ^ bias;
    case Atomic::max:
      return std::max(old ^ bias, operand ^ bias) ^ bias;
    case Atomic::bit_and:
      return old & operand;
    case Atomic::bit_or:
      return old | operand;
    default:
      return old ^ operand;
  }
}

}  // namespace

uint32_t update_atomically(std::atomic_ref<uint32_t> target, const Step& step, uint32_t operand,
                           uint32_t expected) {
  uint32_t old = target.load();
  while (!target.compare_exchange_weak(old, updated(step, old, operand, expected))) {
  }
  return old;
}

void add_atomics(Behaviours& all, std::string_view prefix, const Behaviour& behaviour) {
  for (size_t index = 0; index < std::size(kNames); ++index) {
    Behaviour& added = all[isa::find_opcode(std::string(prefix) += kNames[index]).value()];
    added = behaviour;
    added.atomic = static_cast<Atomic>(index);
  }
}

}  // namespace scoria::sim::adreno
