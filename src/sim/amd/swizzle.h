// Swizzle equations, and what the generations make theirs from. Each bit of an offset within a
// block is the XOR of some bits of the coordinates x, y, z and the sample s.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "amd/hw/pm4/pm4.h"

namespace scoria::sim::amd {

namespace pm4 = scoria::amd::pm4;

constexpr unsigned kMicroBlockLog2 = 8;  // The bits that choose the pipe follow those within it.
constexpr unsigned kElementSizes = 5;    // 1 to 16 bytes.
constexpr unsigned kSampleCounts = 4;

// The offset within a block is the XOR of one term for each coordinate.
struct SwizzleEquation {
  using Extent = std::array<uint8_t, 3>;  // As logarithms.

  uint8_t block_log2 = 0;  // Of its bytes.
  Extent block = {};
  Extent micro_block = {};
  std::array<uint32_t, 1024> x = {};
  std::array<uint32_t, 1024> y = {};
  std::array<uint32_t, 256> z = {};
  std::array<uint32_t, 8> sample = {};

  bool is_thick() const { return block[2] != 0; }
};

// All that an equation depends on.
struct Tile {
  enum Order : uint8_t { depth, standard, display, render };

  pm4::AddressConfig config;
  Order order;
  unsigned block_log2;
  bool mixes;  // The mode has an x.
  bool is_3d;
  unsigned size;  // This and the next are logarithms.
  unsigned samples;

  static Order order_of(pm4::SwizzleMode mode) { return Order(static_cast<unsigned>(mode) % 4); }
  bool is_for_targets() const { return order == depth || order == render; }
};

// By the size of an element.
using BySize = std::array<std::string_view, kElementSizes>;

// Orders within a micro block, from the lowest bit that tells elements apart.
constexpr BySize kStandardMicroBlock = {"xxxxyyyy", "xxxyyyx", "xxyyyx", "xyyxx", "yyxx"};
constexpr BySize kDisplayMicroCube = {"xxzyyzxz", "xzyxzyz", "xyxzyz", "xyzxz", "xzyz"};

// An equation while it is made. It has more bits than a block, to fold onto lower ones.
class SwizzleMatrix {
 public:
  enum Axis : uint8_t { x, y, z, s };

  SwizzleMatrix(const Tile& tile, bool thick) : tile_(tile), thick_(thick), next_(tile.size) {}

  // A letter takes the next bit of its coordinate.
  void append(std::string_view order);
  // Appends it again and again, until there are `end` bits.
  void repeat(std::string_view order, unsigned end = kBits);
  void append_samples() { append(std::string_view("sss").substr(0, tile_.samples)); }
  void swap(unsigned bit, unsigned other) { std::swap(bits_[bit], bits_[other]); }
  void clear(unsigned bit) { bits_[bit] = {}; }
  void add(unsigned bit, Axis axis, unsigned index) { bits_[bit][axis] ^= 1U << index; }

  // Mirrors the bits above these onto them, one to each in a thin block and two in a thick one.
  void fold(unsigned first, unsigned count);
  // Mirrors the bits of z from `first_of_z` on onto these.
  void add_slices(unsigned first, unsigned count, unsigned first_of_z);

  // From GFX10.3 on, what follows the micro block in a standard or thin display mode.
  void finish_for_textures();
  // And in the other modes, which choose the pipe by the same bits of a pixel's position whatever
  // its size, so that one back end owns it in every target. `terms` is what each bit above the
  // micro block has besides, such as "x6y7 - z0".
  void finish_for_targets(std::string_view terms);

  SwizzleEquation equation() const;

 private:
  static constexpr unsigned kBits = 24;

  void tabulate(std::span<uint32_t> table, Axis axis) const;

  Tile tile_;
  bool thick_;
  std::array<std::array<uint32_t, 4>, kBits> bits_ = {};  // A mask of each coordinate.
  std::array<unsigned, 4> taken_ = {};
  unsigned next_;
};

}  // namespace scoria::sim::amd
