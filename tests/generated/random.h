#pragma once

#include <cstdint>
#include <iterator>

namespace scoria::test {

// SplitMix64. The distributions of <random> differ among libraries, and a seed must not.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t next() {
    uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
  }
  uint32_t below(uint64_t bound) { return static_cast<uint32_t>(next() % bound); }
  bool one_in(uint32_t count) { return below(count) == 0; }

  template <typename Items>
  const auto& among(const Items& items) {
    return std::data(items)[below(std::size(items))];
  }

  // Favours the values at which arithmetic changes its behaviour.
  uint64_t integer(unsigned bits) {
    const uint64_t power = uint64_t{1} << below(bits);
    const uint64_t sign = uint64_t{1} << (one_in(2) ? bits - 1 : bits / 2 - 1);
    const uint64_t choices[] = {below(4), below(70), power,        power - 1, ~power + 1,
                                sign,     sign - 1,  ~uint64_t{0}, next(),    next()};
    return among(choices) & ~uint64_t{0} >> (64 - bits);
  }

 private:
  uint64_t state_;
};

}  // namespace scoria::test
