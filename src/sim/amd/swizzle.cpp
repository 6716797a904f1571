#include "sim/amd/swizzle.h"

namespace scoria::sim::amd {
namespace {

constexpr std::string_view kAxes = "xyzs";

SwizzleEquation::Extent extent_of(unsigned bytes_log2, const Tile& tile, bool thick) {
  const auto narrow = [](unsigned value) { return static_cast<uint8_t>(value); };
  if (!thick) {
    const unsigned pixels = bytes_log2 - tile.size - tile.samples;
    const unsigned width = (pixels + 1 - tile.samples % 2) / 2;
    return {narrow(width), narrow(pixels - width), 0};
  }
  // Larger elements halve a cube of bytes in x, z, y and x again.
  return {narrow((bytes_log2 + 2) / 3 - (tile.size + 2) / 3),
          narrow(bytes_log2 / 3 - tile.size / 3),
          narrow((bytes_log2 + 1) / 3 - (tile.size + 1) / 3)};
}

}  // namespace

void SwizzleMatrix::append(std::string_view order) {
  for (const char letter : order) {
    const size_t axis = kAxes.find(letter);
    bits_[next_++][axis] = 1U << taken_[axis]++;
  }
}

void SwizzleMatrix::repeat(std::string_view order, unsigned end) {
  while (next_ < end) append(order.substr(0, end - next_));
}

void SwizzleMatrix::fold(unsigned first, unsigned count) {
  const unsigned end = first + count;
  const unsigned group = thick_ ? 2 : 1;
  for (unsigned index = 0; index < count * group; ++index) {
    for (const Axis axis : {x, y, z, s}) {
      bits_[end - 1 - index / group][axis] ^= bits_[end + index][axis];
    }
  }
}

void SwizzleMatrix::add_slices(unsigned first, unsigned count, unsigned first_of_z) {
  for (unsigned index = 0; index < count; ++index) {
    add(first + count - 1 - index, z, first_of_z + index);
  }
}

void SwizzleMatrix::finish_for_textures() {
  repeat(thick_ ? "yxz" : "yx");
  if (!tile_.mixes) return;
  const unsigned pipes = std::min(tile_.config.pipes, tile_.block_log2 - kMicroBlockLog2);
  fold(kMicroBlockLog2, pipes);
  if (!thick_) add_slices(kMicroBlockLog2, pipes, 0);
}

void SwizzleMatrix::finish_for_targets(std::string_view terms) {
  // Tiles of 16 by 16 pixels go to the pipes. Bits of y and x from there up take turns, each with
  // one of the other coordinate from the top down. The last such pair is the block's highest bit.
  constexpr unsigned kTile = 4;
  const unsigned pipes = tile_.config.pipes;
  add(kMicroBlockLog2, y, kTile + pipes);
  for (unsigned index = 0; index <= pipes; ++index) {
    const unsigned bit = index < pipes ? kMicroBlockLog2 + index : tile_.block_log2 - 1;
    const bool of_y = index % 2 == 0;
    add(bit, of_y ? y : x, kTile + index / 2);
    add(bit, of_y ? x : y, index == 1 ? kTile : kTile + pipes - index / 2);
  }

  unsigned bit = kMicroBlockLog2;
  for (size_t at = 0; at < terms.size(); ++at) {
    bit += terms[at] == ' ';
    const size_t axis = kAxes.find(terms[at]);
    if (axis != std::string_view::npos) add(bit, Axis(axis), terms[at + 1] - '0');
  }
}

void SwizzleMatrix::tabulate(std::span<uint32_t> table, Axis axis) const {
  for (unsigned power = 1; power < table.size(); power *= 2) {
    uint32_t column = 0;
    for (unsigned bit = 0; bit < tile_.block_log2; ++bit) {
      column |= uint32_t{(bits_[bit][axis] & power) != 0} << bit;
    }
    for (unsigned rest = 0; rest < power; ++rest) table[power + rest] = table[rest] ^ column;
  }
}

SwizzleEquation SwizzleMatrix::equation() const {
  SwizzleEquation equation = {static_cast<uint8_t>(tile_.block_log2),
                              extent_of(tile_.block_log2, tile_, thick_),
                              extent_of(kMicroBlockLog2, tile_, thick_)};
  tabulate(equation.x, x);
  tabulate(equation.y, y);
  tabulate(equation.z, z);
  tabulate(equation.sample, s);
  return equation;
}

}  // namespace scoria::sim::amd
