// BC6H and BC7: a block falls into up to three subsets, each with end points of its own. The
// figures are those of the Khronos Data Format Specification.
#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <string_view>
#include <utility>

#include "sim/core/codecs/codecs.h"
#include "util/bits.h"
#include "util/half.h"

namespace scoria::sim {
namespace {

// A letter for each texel names its subset. A capital is an anchor, whose index is one bit shorter.
using Partition = const char*;
constexpr Partition kOneSubset = "Aaaaaaaaaaaaaaaa";
constexpr Partition kTwoSubsets[64] = {
    "AabbaabbaabbaabB", "AaabaaabaaabaaaB", "AbbbabbbabbbabbB", "AaabaabbaabbabbB",
    "AaaaaaabaaabaabB", "AabbabbbabbbbbbB", "AaabaabbabbbbbbB", "AaaaaaabaabbabbB",
    "AaaaaaaaaaabaabB", "AabbabbbbbbbbbbB", "AaaaaaababbbbbbB", "AaaaaaaaaaababbB",
    "AaababbbbbbbbbbB", "AaaaaaaabbbbbbbB", "AaaabbbbbbbbbbbB", "AaaaaaaaaaaabbbB",
    "AaaabaaabbbabbbB", "AbBbaaabaaaaaaaa", "AaaaaaaaBaaabbba", "AbBbaabbaaabaaaa",
    "AaBbaaabaaaaaaaa", "AaaabaaaBbaabbba", "AaaaaaaaBaaabbaa", "AbbbaabbaabbaaaB",
    "AaBbaaabaaabaaaa", "AaaabaaaBaaabbaa", "AbBaabbaabbaabba", "AaBbabbaabbabbaa",
    "AaababbbBbbabaaa", "AaaabbbbBbbbaaaa", "AbBbaaabbaaabbba", "AaBbbaabbaabbbaa",
    "AbababababababaB", "AaaabbbbaaaabbbB", "AbabbaBaababbaba", "AabbaabbBbaabbaa",
    "AaBbbbaaaabbbbaa", "AbabababBabababa", "AbbabaababbabaaB", "AbabbabababaabaB",
    "AbBbaabbbbaabbba", "AaabaabbBbaabaaa", "AaBbaabaabaabbaa", "AaBbbabbbbabbbaa",
    "AbBabaabbaababba", "AabbbbaabbaaaabB", "AbbaabbabaabbaaB", "AaaaabBaabbaaaaa",
    "AbaabbBaabaaaaaa", "AaBaabbbaabaaaaa", "AaaaaaBaabbbaaba", "AaaaabaaBbbaabaa",
    "AbbabbaabaabaabB", "AabbabbabbaabaaB", "AbBaaabbbaabbbaa", "AaBbbaabbbaaabba",
    "AbbabbaabbaabaaB", "AbbaaabbaabbbaaB", "AbbbbbbabaaaaaaB", "AaabbaaabbbaabbB",
    "AaaabbbbaabbaabB", "AaBbaabbbbbbaaaa", "AaBaaababbbabbba", "AbaaabaaabbbabbB",
};
constexpr Partition kThreeSubsets[64] = {
    "AabBaabbaccbcccC", "AaaBaabbCcbbcccb", "AaaacaabCcbbccbB", "AccCaaccaabbabbB",
    "AaaaaaaaBbccbbcC", "AabBaabbaaccaacC", "AacCaaccbbbbbbbB", "AabbaabbCcbbccbB",
    "AaaaaaaaBbbbcccC", "AaaabbbbBbbbcccC", "AaaabbBbcccccccC", "AabcaaBcaabcaabC",
    "AbbcabBcabbcabbC", "AbccaBccabccabcC", "AabBabbcbbccbccC", "AabBcaabCcaaccca",
    "AaaBaabbabbcbbcC", "AbbBaabbCaabccaa", "AaaabbccBbccbbcC", "AacCaaccaaccbbbB",
    "AbbBabbbacccaccC", "AaaBaaabCccbcccb", "AaaaaaBbabccabcC", "AaaabbaaCcBaccba",
    "AbcCaBccaabbaaaa", "AabcaabcBbcccccC", "AbbabcCbBccbabba", "AaaaabBabcCbbccb",
    "AaccbbacBbacaacC", "AbbaaBbacaaccccC", "AabbabccabCcaabB", "AaaacaaaCcbbcccB",
    "AaaaaaacBbccbccC", "AccCaaccaabcaabB", "AabBaabcaaccaccC", "AbcaaBcaabCaabca",
    "AaaabbBbccCcaaaa", "AbcabcabCaBcabca", "AbcacabcBCababca", "AabbccaabbCcaabB",
    "AabbbbCcccaaaabB", "AbaBababcccccccC", "AaaaaaaaCbcbcbcB", "AaccbBccaaccbbcC",
    "AacCaabbaaccaabB", "AccabcCbaccabccB", "AbabccCcccccabaB", "AaaacbcbCbcbcbcB",
    "AbaBababababcccC", "AccCabbbacccabbB", "AaacbBbcaaacbbbC", "AaaacBbccbbccbbC",
    "AcccaBbbabbbaccC", "AaacbbbcBbbcaaaC", "AbbaaBbaabbacccC", "AaaaaaaacbBccbbC",
    "AbbaaBbacccccccC", "AaccaabbaaBbaacC", "AaccbbccBbccaacC", "AaaaaaaaaaaacBbC",
    "AaaCaaabaaacaaaB", "AcccbcccacccBccC", "AbaBcccccccccccC", "AbbBcabbCcabccca",
};

Partition partition_of(unsigned subsets, unsigned number) {
  return subsets == 1 ? kOneSubset : subsets == 2 ? kTwoSubsets[number] : kThreeSubsets[number];
}
bool is_anchor(char letter) { return letter < 'a'; }
unsigned subset_of(char letter) { return letter - (is_anchor(letter) ? 'A' : 'a'); }

class BitReader {
 public:
  explicit BitReader(const std::byte* block) { std::memcpy(words_.data(), block, 16); }

  // Up to 16 bits.
  unsigned take(unsigned count) { return peek(std::exchange(position_, position_ + count), count); }

  // Passes over the indices of all texels, and gives the weight of one, in 64ths.
  int take_weight(Partition partition, unsigned bits, unsigned texel) {
    unsigned index = 0;
    for (unsigned i = 0; i < 16; ++i) {
      const unsigned size = bits - (is_anchor(partition[i]) ? 1 : 0);
      if (i == texel) index = peek(position_, size);
      position_ += size;
    }
    const unsigned steps = (1U << bits) - 1;
    return static_cast<int>((index * 64 + steps / 2) / steps);
  }

 private:
  unsigned peek(unsigned position, unsigned count) const {
    const uint64_t pair = uint64_t{words_[position / 32 + 1]} << 32 | words_[position / 32];
    return pair >> position % 32 & low_mask(count);
  }

  std::array<uint32_t, 6> words_ = {};
  unsigned position_ = 0;
};

int interpolate(int from, int to, int weight) {
  return ((64 - weight) * from + weight * to + 32) >> 6;
}

struct Bc7Mode {
  uint8_t subsets;
  uint8_t partition_bits;
  uint8_t rotation_bits;
  uint8_t selection_bits;
  uint8_t color_bits;
  uint8_t alpha_bits;
  uint8_t low_bits_per_subset;  // Two, or one that both end points share, or none.
  uint8_t index_bits;
  uint8_t second_index_bits;
};

constexpr Bc7Mode kBc7Modes[8] = {
    {3, 4, 0, 0, 4, 0, 2, 3, 0}, {2, 6, 0, 0, 6, 0, 1, 3, 0}, {3, 6, 0, 0, 5, 0, 0, 2, 0},
    {2, 6, 0, 0, 7, 0, 2, 2, 0}, {1, 0, 2, 1, 5, 6, 0, 2, 3}, {1, 0, 2, 0, 7, 8, 0, 2, 2},
    {1, 0, 0, 0, 7, 7, 2, 4, 0}, {2, 6, 0, 0, 5, 5, 2, 2, 0},
};

std::array<Rgba8, 2> take_bc7_end_points(BitReader& bits, const Bc7Mode& mode, unsigned subset) {
  const auto size_of = [&](unsigned component) -> unsigned {
    return component < 3 ? mode.color_bits : mode.alpha_bits;
  };
  std::array<Rgba8, 2> ends = {};
  for (unsigned component = 0; component < 4; ++component) {
    for (unsigned i = 0; i < 2U * mode.subsets; ++i) {
      const unsigned value = bits.take(size_of(component));
      if (i / 2 == subset) ends[i % 2][component] = value;
    }
  }
  const unsigned per_subset = mode.low_bits_per_subset;
  const unsigned low_bits = bits.take(mode.subsets * per_subset) >> (subset * per_subset);
  const unsigned extra = per_subset != 0 ? 1 : 0;
  for (unsigned end = 0; end < 2; ++end) {
    const unsigned low = low_bits >> (per_subset == 2 ? end : 0) & extra;
    for (unsigned component = 0; component < 4; ++component) {
      uint8_t& value = ends[end][component];
      const unsigned size = size_of(component);
      value = size == 0 ? 255 : widen_to_byte(value << extra | low, size + extra);
    }
  }
  return ends;
}

struct Bc6Mode {
  uint8_t number;
  uint8_t subsets;
  uint8_t bits;
  std::array<uint8_t, 3> difference_bits;  // Zero where the end points are stored whole.
  // What follows the mode's number, in runs of bits: the component, the end point, and in
  // hexadecimal the first and the last bit of it that the run holds.
  std::string_view layout;
};

constexpr Bc6Mode kBc6Modes[] = {
    {0,
     2,
     10,
     {5, 5, 5},
     "g244 b244 b344 r009 g009 b009 r104 g344 g203 g104 b300 g303 b104 b311 b203 r204 b322 r304 "
     "b333"},
    {1,
     2,
     7,
     {6, 6, 6},
     "g255 g344 g355 r006 b300 b311 b244 g006 b255 b322 g244 b006 b333 b355 b344 r105 g203 g105 "
     "g303 b105 b203 r205 r305"},
    {2,
     2,
     11,
     {5, 4, 4},
     "r009 g009 b009 r104 r0aa g203 g103 g0aa b300 g303 b103 b0aa b311 b203 r204 b322 r304 b333"},
    {6,
     2,
     11,
     {4, 5, 4},
     "r009 g009 b009 r103 r0aa g344 g203 g104 g0aa g303 b103 b0aa b311 b203 r203 b300 b322 r303 "
     "g244 b333"},
    {10,
     2,
     11,
     {4, 4, 5},
     "r009 g009 b009 r103 r0aa b244 g203 g103 g0aa b300 g303 b104 b0aa b203 r203 b311 b322 r303 "
     "b344 b333"},
    {14,
     2,
     9,
     {5, 5, 5},
     "r008 b244 g008 g244 b008 b344 r104 g344 g203 g104 b300 g303 b104 b311 b203 r204 b322 r304 "
     "b333"},
    {18,
     2,
     8,
     {6, 5, 5},
     "r007 g344 b244 g007 b322 g244 b007 b333 b344 r105 g203 g104 b300 g303 b104 b311 b203 r205 "
     "r305"},
    {22,
     2,
     8,
     {5, 6, 5},
     "r007 b300 b244 g007 g255 g244 b007 g355 b344 r104 g344 g203 g105 g303 b104 b311 b203 r204 "
     "b322 r304 b333"},
    {26,
     2,
     8,
     {5, 5, 6},
     "r007 b311 b244 g007 b255 g244 b007 b355 b344 r104 g344 g203 g104 b300 g303 b105 b203 r204 "
     "b322 r304 b333"},
    {30,
     2,
     6,
     {},
     "r005 g344 b300 b311 b244 g005 g255 b255 b322 g244 b005 g355 b333 b355 b344 r105 g203 g105 "
     "g303 b105 b203 r205 r305"},
    {3, 1, 10, {}, "r009 g009 b009 r109 g109 b109"},
    {7, 1, 11, {9, 9, 9}, "r009 g009 b009 r108 r0aa g108 g0aa b108 b0aa"},
    {11, 1, 12, {8, 8, 8}, "r009 g009 b009 r107 r0ba g107 g0ba b107 b0ba"},
    {15, 1, 16, {4, 4, 4}, "r009 g009 b009 r103 r0fa g103 g0fa b103 b0fa"},
};

using Bc6EndPoints = std::array<std::array<int, 4>, 3>;  // By component.

Bc6EndPoints take_bc6_fields(BitReader& bits, std::string_view layout) {
  constexpr size_t kRunLength = sizeof "r009";
  const auto digit = [](char letter) { return letter <= '9' ? letter - '0' : letter - 'a' + 10; };
  Bc6EndPoints fields = {};
  for (size_t at = 0; at < layout.size(); at += kRunLength) {
    int& field = fields[std::string_view("rgb").find(layout[at])][digit(layout[at + 1])];
    const int first = digit(layout[at + 2]);
    const int last = digit(layout[at + 3]);
    if (first <= last) {
      field |= static_cast<int>(bits.take(last - first + 1)) << first;
    } else {
      for (int bit = first; bit >= last; --bit) field |= static_cast<int>(bits.take(1)) << bit;
    }
  }
  return fields;
}

// Spreads a number of `bits` bits over 16.
int unquantize(int stored, int bits, bool is_signed) {
  const int value = is_signed ? static_cast<int>(sign_extend(stored, bits))
                              : static_cast<int>(stored & low_mask(bits));
  if (bits == 16 || value == 0) return value;
  const int sign_bits = is_signed ? 1 : 0;
  const bool largest = std::abs(value) >= (1 << (bits - sign_bits)) - 1;
  const int magnitude =
      largest ? 0xffff >> sign_bits : ((std::abs(value) << 15) + 0x4000) >> (bits - 1);
  return value < 0 ? -magnitude : magnitude;
}

}  // namespace

Rgba8 decode_bc7(const std::byte* block, unsigned texel) {
  const unsigned number = std::countr_zero(static_cast<uint8_t>(block[0]));
  if (number >= std::size(kBc7Modes)) return {};
  const Bc7Mode& mode = kBc7Modes[number];
  BitReader bits(block);
  bits.take(number + 1);
  const Partition partition = partition_of(mode.subsets, bits.take(mode.partition_bits));
  const unsigned rotation = bits.take(mode.rotation_bits);
  const bool swap_indices = bits.take(mode.selection_bits) != 0;
  const std::array<Rgba8, 2> ends = take_bc7_end_points(bits, mode, subset_of(partition[texel]));

  int color_weight = bits.take_weight(partition, mode.index_bits, texel);
  int alpha_weight = mode.second_index_bits == 0
                         ? color_weight
                         : bits.take_weight(partition, mode.second_index_bits, texel);
  if (swap_indices) std::swap(color_weight, alpha_weight);
  Rgba8 color = {};
  for (unsigned i = 0; i < 4; ++i)
    color[i] = interpolate(ends[0][i], ends[1][i], i < 3 ? color_weight : alpha_weight);
  if (rotation != 0) std::swap(color[rotation - 1], color[3]);
  return color;
}

std::array<uint16_t, 3> decode_bc6h(const std::byte* block, unsigned texel, bool is_signed) {
  BitReader bits(block);
  unsigned number = bits.take(2);
  if (number >= 2) number |= bits.take(3) << 2;
  const Bc6Mode* mode = std::find_if(std::begin(kBc6Modes), std::end(kBc6Modes),
                                     [&](const Bc6Mode& row) { return row.number == number; });
  if (mode == std::end(kBc6Modes)) return {};
  const Bc6EndPoints fields = take_bc6_fields(bits, mode->layout);
  const Partition partition = partition_of(mode->subsets, bits.take(mode->subsets == 2 ? 5 : 0));
  const int weight = bits.take_weight(partition, mode->subsets == 2 ? 3 : 4, texel);
  const unsigned first = 2 * subset_of(partition[texel]);

  std::array<uint16_t, 3> halves = {};
  for (unsigned i = 0; i < 3; ++i) {
    const auto end_point = [&](unsigned end) {
      int value = fields[i][end];
      if (end != 0 && mode->difference_bits[i] != 0) {
        value = fields[i][0] + static_cast<int>(sign_extend(value, mode->difference_bits[i]));
      }
      return unquantize(value, mode->bits, is_signed);
    };
    // The factor 31 keeps the result below infinity.
    const int value = interpolate(end_point(first), end_point(first + 1), weight);
    halves[i] = (value < 0 ? kSign16 : 0) | std::abs(value) * 31 >> (is_signed ? 5 : 6);
  }
  return halves;
}

}  // namespace scoria::sim
