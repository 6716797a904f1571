// ETC2 and EAC. Their blocks are big-endian, and number their texels by columns.
#include <algorithm>
#include <cstring>

#include "sim/core/codecs/codecs.h"
#include "util/bits.h"

namespace scoria::sim {
namespace {

using Rgb = std::array<int, 3>;

constexpr int kIntensities[8][2] = {{2, 8},   {5, 17},  {9, 29},   {13, 42},
                                    {18, 60}, {24, 80}, {33, 106}, {47, 183}};
constexpr int kDistances[8] = {3, 6, 11, 16, 23, 32, 41, 64};
// The upper four of each table. The lower four are their complements.
constexpr int kEacModifiers[16][4] = {{2, 5, 8, 14}, {2, 6, 9, 12}, {1, 4, 7, 12}, {1, 3, 5, 12},
                                      {2, 5, 7, 11}, {2, 6, 8, 10}, {3, 6, 7, 10}, {2, 4, 7, 10},
                                      {1, 5, 7, 9},  {1, 4, 7, 9},  {1, 3, 7, 9},  {1, 4, 6, 9},
                                      {2, 3, 6, 9},  {0, 1, 2, 9},  {3, 5, 7, 8},  {2, 4, 6, 8}};

class Block {
 public:
  Block(const std::byte* bytes, unsigned texel)
      : x(static_cast<int>(texel % 4)), y(static_cast<int>(texel / 4)) {
    std::memcpy(&bits_, bytes, sizeof bits_);
    bits_ = __builtin_bswap64(bits_);
  }

  int field(int high, int low) const {
    return static_cast<int>(bits_ >> low & low_mask(high - low + 1));
  }
  int bit(int position) const { return field(position, position); }
  int color_code() const { return bit(16 + 4 * x + y) << 1 | bit(4 * x + y); }

  int eac_modifier() const {
    const int low = 45 - 3 * (4 * x + y);
    const int modifier = kEacModifiers[field(51, 48)][field(low + 1, low)];
    return bit(low + 2) != 0 ? modifier : ~modifier;
  }

  const int x;
  const int y;

 private:
  uint64_t bits_ = 0;
};

Rgba8 brightened(const Rgb& color, int amount) {
  Rgba8 result = {0, 0, 0, 255};
  for (unsigned i = 0; i < 3; ++i) result[i] = std::clamp(color[i] + amount, 0, 255);
  return result;
}

Rgb from_444(int red, int green, int blue) { return {red * 17, green * 17, blue * 17}; }

Rgba8 t_mode(const Block& b) {
  const Rgb lone =
      from_444(b.field(60, 59) << 2 | b.field(57, 56), b.field(55, 52), b.field(51, 48));
  const Rgb middle = from_444(b.field(47, 44), b.field(43, 40), b.field(39, 36));
  const int distance = kDistances[b.field(35, 34) << 1 | b.bit(32)];
  const int code = b.color_code();
  return code == 0 ? brightened(lone, 0) : brightened(middle, (2 - code) * distance);
}

Rgba8 h_mode(const Block& b) {
  const Rgb first =
      from_444(b.field(62, 59), b.field(58, 56) << 1 | b.bit(52), b.bit(51) << 3 | b.field(49, 47));
  const Rgb second = from_444(b.field(46, 43), b.field(42, 39), b.field(38, 35));
  const int distance = kDistances[b.bit(34) << 2 | b.bit(32) << 1 | (first >= second ? 1 : 0)];
  const int code = b.color_code();
  return brightened(code < 2 ? first : second, code % 2 == 0 ? distance : -distance);
}

Rgba8 planar_mode(const Block& b) {
  const Rgb origin = {b.field(62, 57), b.bit(56) << 6 | b.field(54, 49),
                      b.bit(48) << 5 | b.field(44, 43) << 3 | b.field(41, 39)};
  const Rgb right = {b.field(38, 34) << 1 | b.bit(32), b.field(31, 25), b.field(24, 19)};
  const Rgb below = {b.field(18, 13), b.field(12, 6), b.field(5, 0)};
  Rgb color = {};
  for (unsigned i = 0; i < 3; ++i) {
    const auto wide = [i](const Rgb& corner) { return widen_to_byte(corner[i], i == 1 ? 7 : 6); };
    color[i] = ((4 - b.x - b.y) * wide(origin) + b.x * wide(right) + b.y * wide(below) + 2) >> 2;
  }
  return brightened(color, 0);
}

// The two halves of the block have a base colour each: of 4 bits, or of 5 and a difference.
Rgba8 halves_mode(const Block& b, bool differential, bool opaque) {
  const bool second = (b.bit(32) != 0 ? b.y : b.x) >= 2;
  Rgb base = {};
  for (int i = 0; i < 3; ++i) {
    const int byte = b.field(63 - 8 * i, 56 - 8 * i);
    base[i] = differential ? widen_to_byte((byte >> 3) + (second ? sign_extend(byte, 3) : 0), 5)
                           : widen_to_byte(second ? byte & 15 : byte >> 4, 4);
  }
  const int code = b.color_code();
  const int table = second ? b.field(36, 34) : b.field(39, 37);
  const int amount = opaque || code != 0 ? kIntensities[table][code % 2] : 0;
  return brightened(base, code < 2 ? amount : -amount);
}

// A difference that leaves the range of 5 bits chooses one of ETC2's further modes.
bool overflows(const Block& b, int component) {
  const int byte = b.field(63 - 8 * component, 56 - 8 * component);
  const int64_t sum = (byte >> 3) + sign_extend(byte, 3);
  return sum < 0 || sum > 31;
}

}  // namespace

Rgba8 decode_etc2(const std::byte* block, unsigned texel, bool punch_through) {
  const Block b(block, texel);
  const bool flag = b.bit(33) != 0;
  if (!punch_through && !flag) return halves_mode(b, false, true);
  const bool t = overflows(b, 0);
  const bool h = overflows(b, 1);
  if (!t && !h && overflows(b, 2)) return planar_mode(b);
  if (!flag && b.color_code() == 2) return {};
  return t ? t_mode(b) : h ? h_mode(b) : halves_mode(b, true, flag);
}

uint8_t decode_eac_alpha(const std::byte* block, unsigned texel) {
  const Block b(block, texel);
  return std::clamp(b.field(63, 56) + b.eac_modifier() * b.field(55, 52), 0, 255);
}

float decode_eac11(const std::byte* block, unsigned texel, bool is_signed) {
  const Block b(block, texel);
  const int change = b.eac_modifier() * std::max(8 * b.field(55, 52), 1);
  if (!is_signed)
    return static_cast<float>(std::clamp(8 * b.field(63, 56) + 4 + change, 0, 2047)) / 2047;
  const int base = std::max(static_cast<int>(sign_extend(b.field(63, 56), 8)), -127);
  return static_cast<float>(std::clamp(8 * base + change, -1023, 1023)) / 1023;
}

}  // namespace scoria::sim
