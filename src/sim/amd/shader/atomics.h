// The atomic operations that LDS and memory share, with their names in each one's mnemonics.
#pragma once

#include <algorithm>
#include <bit>
#include <type_traits>

#include "sim/amd/shader/float_extremes.h"
#include "sim/amd/shader/wave.h"
#include "sim/core/job.h"

namespace scoria::sim::amd {

struct AtomicOperation {
  std::string_view memory_name;
  std::string_view lds_name;
  std::string_view lds_type;  // Without its size.
  AtomicFunction function;
};

// Of a function of the old value and the data, as Words read as Ts.
template <typename Word, typename T, typename Function>
AtomicFunction atomic_function(Function /*function*/) {
  return [](const AtomicInputs& in) -> uint64_t {
    const auto read = [](uint64_t bits) { return std::bit_cast<T>(static_cast<Word>(bits)); };
    return std::bit_cast<Word>(T{Function{}(read(in.old), read(in.data))});
  };
}

template <typename Word>
auto atomic_operations() {
  using Signed = std::make_signed_t<Word>;
  using Float = std::conditional_t<sizeof(Word) == sizeof(float), float, double>;
  const auto of_words = [](auto function) { return atomic_function<Word, Word>(function); };
  const auto less = [](auto old, auto data) { return std::min(old, data); };
  const auto greater = [](auto old, auto data) { return std::max(old, data); };
  return std::to_array<AtomicOperation>({
      {"swap", "wrxchg", "b", of_words([](Word, Word data) { return data; })},
      {"add", "add", "u", of_words([](Word old, Word data) { return old + data; })},
      {"sub", "sub", "u", of_words([](Word old, Word data) { return old - data; })},
      {"and", "and", "b", of_words([](Word old, Word data) { return old & data; })},
      {"or", "or", "b", of_words([](Word old, Word data) { return old | data; })},
      {"xor", "xor", "b", of_words([](Word old, Word data) { return old ^ data; })},
      {"umin", "min", "u", of_words(less)},
      {"umax", "max", "u", of_words(greater)},
      {"smin", "min", "i", atomic_function<Word, Signed>(less)},
      {"smax", "max", "i", atomic_function<Word, Signed>(greater)},
      {"fmin", "min", "f",
       atomic_function<Word, Float>([](Float old, Float data) { return minimum(old, data); })},
      {"fmax", "max", "f",
       atomic_function<Word, Float>([](Float old, Float data) { return maximum(old, data); })},
      {"inc", "inc", "u",
       of_words([](Word old, Word limit) { return old >= limit ? 0 : old + 1; })},
      {"dec", "dec", "u",
       of_words([](Word old, Word limit) { return old == 0 || old > limit ? limit : old - 1; })},
  });
}

inline uint64_t compare_and_swap(const AtomicInputs& in) {
  return in.old == in.second_data ? in.data : in.old;
}

inline uint64_t add_floats(const AtomicInputs& in) {
  const auto read = [&](uint64_t bits) {
    return std::bit_cast<float>(flush32(low_word(bits), in.mode.keeps_input_denormals32()));
  };
  return flush32(std::bit_cast<uint32_t>(read(in.old) + read(in.data)),
                 in.mode.keeps_output_denormals32());
}

// One lane of a buffer, global or image atomic. Returns the old value.
template <typename Word>
Word update_memory(const Wave& wave, const Step& step, unsigned lane, uint64_t address,
                   AtomicFunction function) {
  constexpr uint16_t kDwords = sizeof(Word) / 4;
  const isa::Code data = step.operands[isa::kData].code;
  const uint64_t first = wave.lane_value({data, kDwords}, lane);
  const uint64_t second = wave.lane_value({static_cast<isa::Code>(data + kDwords), kDwords}, lane);
  const auto word = wave.job->atomic<Word>(Cache::l2, address);
  Word old = word.load();
  while (!word.compare_exchange_weak(old, function({old, first, second, wave.mode}))) {
  }
  return old;
}

}  // namespace scoria::sim::amd
