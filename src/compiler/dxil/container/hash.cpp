// No library can compute the container's hash, as it replaces MD5's padding.
#include "compiler/dxil/container/hash.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "util/bits.h"

namespace scoria::dxil {
namespace {

constexpr size_t kBlockWords = 16;
constexpr size_t kSteps = 64;
constexpr size_t kLengthWords = 2;
constexpr uint32_t kEndMark = 0x80;
constexpr int kRotations[4][4] = {
    {7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};

using HashBlock = std::array<uint32_t, kBlockWords>;

std::array<uint32_t, kSteps> make_sines() noexcept {
  std::array<uint32_t, kSteps> sines = {};
  for (unsigned step = 0; step < kSteps; ++step) {
    sines[step] = static_cast<uint32_t>(std::abs(std::sin(step + 1.0)) * 0x1p32);
  }
  return sines;
}

void mix(Hash& state, const uint32_t* block) {
  static const std::array<uint32_t, kSteps> kSines = make_sines();
  auto [a, b, c, d] = state;
  for (unsigned step = 0; step < kSteps; ++step) {
    const unsigned round = step / kBlockWords;
    const uint32_t logic[] = {(b & c) | (~b & d), (d & b) | (~d & c), b ^ c ^ d, c ^ (b | ~d)};
    const unsigned word[] = {step, 5 * step + 1, 3 * step + 5, 7 * step};
    const uint32_t sum = a + logic[round] + kSines[step] + block[word[round] % kBlockWords];
    a = d;
    d = c;
    c = b;
    b += std::rotl(sum, kRotations[round][step % 4]);
  }
  state = {state[0] + a, state[1] + b, state[2] + c, state[3] + d};
}

// Mixes in all but the last block, and leaves that in `last` with its final two words zero.
Hash mix_all_but_last(std::span<const uint32_t> words, HashBlock& last) {
  Hash state = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
  for (; words.size() >= kBlockWords; words = words.subspan(kBlockWords)) mix(state, words.data());
  last = {};
  *std::copy(words.begin(), words.end(), last.begin()) = kEndMark;
  if (words.size() >= kBlockWords - kLengthWords) {
    mix(state, last.data());
    last = {};
  }
  return state;
}

}  // namespace

Hash md5(std::span<const uint32_t> words) {
  HashBlock last;
  Hash state = mix_all_but_last(words, last);
  last[kBlockWords - 2] = low_word(words.size_bytes() * 8);
  last[kBlockWords - 1] = high_word(words.size_bytes() * 8);
  mix(state, last.data());
  return state;
}

Hash container_hash(std::span<const uint32_t> words) {
  HashBlock last;
  Hash state = mix_all_but_last(words, last);
  std::shift_right(last.begin(), last.end(), 1);
  last.front() = low_word(words.size_bytes() * 8);
  last.back() = low_word(words.size_bytes() * 2 + 1);
  mix(state, last.data());
  return state;
}

}  // namespace scoria::dxil
