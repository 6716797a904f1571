// The atomic operations, which are the same in every kind of memory.
#include <algorithm>

#include "sim/adreno/shader/access.h"

namespace scoria::sim::adreno {
namespace {

// By Atomic.
constexpr std::string_view kNames[] = {"add", "sub", "xchg", "cmpxchg", "min",
                                       "max", "and", "or",   "xor"};

template <typename T>
T updated(const Step& step, T old, T operand, T expected) {
  const T bias = step.instruction.type == isa::Type::s32 ? 1U << 31 : 0;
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

template <typename T>
T update(std::atomic_ref<T> target, const Step& step, T operand, T expected) {
  T old = target.load();
  while (!target.compare_exchange_weak(old, updated(step, old, operand, expected))) {
  }
  return old;
}

}  // namespace

uint32_t update_atomically(std::atomic_ref<uint32_t> target, const Step& step, uint32_t operand,
                           uint32_t expected) {
  return update(target, step, operand, expected);
}

void run_wide_atomic(Wave& wave, const Step& step, Register data,
                     const std::function<std::optional<uint64_t>(unsigned)>& find) {
  const Atomic operation = step.behaviour->atomic;
  if (operation == Atomic::min || operation == Atomic::max)
    wave.job().stop("opcode check: it is not known whether this compares with a sign");
  const bool compares = operation == Atomic::cmpxchg;
  Lanes scratch;
  for (unsigned index = 0; index < (compares ? 4 : 2); ++index) wave.read(data + index, scratch);
  load_texels(wave, step, 0b11, [&](unsigned fiber) -> std::array<uint32_t, 4> {
    if (has_fiber(wave.pixels.helpers, fiber)) return {kPoison, kPoison};
    const std::optional<uint64_t> address = find(fiber);
    if (!address) return {};
    const auto pair = [&](Register low) {
      return uint64_t{wave.peek(low + 1, fiber)} << 32 | wave.peek(low, fiber);
    };
    const uint64_t old = update(wave.job().atomic<uint64_t>(Cache::l2, *address), step, pair(data),
                                compares ? pair(data + 2) : 0);
    return {low_word(old), high_word(old)};
  });
}

void add_atomics(Behaviours& all, std::string_view prefix, const Behaviour& behaviour) {
  for (size_t index = 0; index < std::size(kNames); ++index) {
    Behaviour& added = all[isa::find_opcode(std::string(prefix) += kNames[index]).value()];
    added = behaviour;
    added.atomic = static_cast<Atomic>(index);
  }
}

}  // namespace scoria::sim::adreno
