// The swizzle equations of GFX10.3 with 16 pipes and 16 packers. Each bit of an offset within a
// block is the XOR of some bits of the coordinates x, y, z and the sample s.
#include <bit>
#include <string_view>

#include "sim/amd/surface.h"

namespace scoria::sim::amd {
namespace {

using pm4::SwizzleMode;

constexpr unsigned kSizes = 5;  // Of elements: 1 to 16 bytes.
constexpr unsigned kSampleCounts = 4;
constexpr unsigned kMicroBlockLog2 = 8;
constexpr unsigned kPipeBits = 4;  // They follow those of the micro block.
constexpr std::string_view kAxes = "xyzs";

// From the lowest bit that tells elements apart. A letter takes the next bit of its coordinate.
using Orders = std::array<std::string_view, kSizes>;
constexpr Orders kStandardMicroBlock = {"xxxxyyyy", "xxxyyyx", "xxyyyx", "xyyxx", "yyxx"};
constexpr Orders kDisplayMicroBlock = {"xxxyyyxy", "xxxyyyx", "xxyyxy", "xyxxy", "xyxy"};
constexpr Orders kStandardMicroCube = {"xxzyzyxz", "xzyzyxz", "xyzyxz", "xzyxz", "zyxz"};
constexpr Orders kDisplayMicroCube = {"xxzyyzxz", "xzyxzyz", "xyxzyz", "xyzxz", "xzyz"};
constexpr std::string_view kMorton = "xyxyxyxy";
constexpr std::string_view kThinMacroOrder = "yxyxyxyx";
constexpr std::string_view kThickMacroOrder = "yxzyxzyxzyxz";

// The modes for render targets choose the pipe by the same bits of a pixel's position whatever its
// size, so that one back end owns it in every target. These are bits 8 to 15.
constexpr std::string_view kPixelPipes = "y4x8y8 x4y4 y5x7 x5y7 - - - x6y6";
// What each of them adds to that, by the number of samples and the size.
constexpr Orders kRenderBits[kSampleCounts] = {
    {"- z3 z2 z1 x6 x7 y7x8 z0", "- z3 z2 z1 y3 x6 x7y7 z0", "- z3 z2 z1 x3 y3 x6y7 z0",
     "- z3 z2 z1 y2 x3 y3x7 z0", "- z2 z1 z0 x2 x3 y3x6 y2"},
    {"- z3 z2 z1 x6 y7 s0x7y8 z0", "- z3 z2 z1 y3 x6 s0x7y7 z0", "- z3 z2 z1 x3 y3 s0x6y7 z0",
     "- z2 z1 z0 y2 x3 y3x6 s0", "- z1 z0 s0 x2 x3 y3x6 y2"},
    {"- z2 z1 z0 x6 s0x7 s1y7x8 z3", "- z2 z1 z0 y3 s0x7 s1y6x8 z3", "- z2 z1 z0 x3 y3 s0x6y7 s1",
     "- z1 s1 z0 y2 x3 y3x6 s0", "- z0 s1 s0 x2 x3 y3x6 y2"},
    {"- z1 z0 z3 s0x6 s1y7 s2x7y8 z2", "- z1 z0 z2 y3 s0x6 s1x7y7 s2", "- z1 z0 s2 x3 y3 s0x6y7 s1",
     "- z0 s2 s1 y2 x3 y3x6 s0", "- s2 s1 s0 x2 x3 y3x6 y2"}};
constexpr Orders kDepthBits[kSampleCounts] = {
    {"- z1 z0 - x6 x7 y7x8 -", "- z1 z0 - y3 x6 x7y7 -", "- z1 z0 - x3 y3 x6y7 -",
     "- z3 z2 z1 y2 x3 y3x7 z0", "- z2 z1 z0 x2 x3 y3x6 y2"},
    {"- z1 z0 - y3 x6 x7y7 -", "- z1 z0 - x3 y3 x6y7 -", "- z1 z0 - x3 y3 y2x6y7 -",
     "- z2 z1 z0 x3 y3 x2x6y7 y2", "- z1 z0 y1 x3 y3 x2x6y7 y2"},
    {"- z1 z0 - x3 y3 x6y7 -", "- z1 z0 - x3 y3 y2y6x7 -", "- z1 z0 - x3 y3 x2x6y7 y2",
     "- z1 y1 z0 x3 y3 x2x6y7 y2", "- z0 y1 x1 x3 y3 x2x6y7 y2"},
    {"- z1 z0 - x3 y3 y2x6y7 -", "- z1 z0 - x3 y3 x2x6y7 y2", "- z1 z0 y2 x3 y3 y1x6y7 x2",
     "- z0 y1 x1 x3 y3 x2x6y7 y2", "- y0 y1 x1 x3 y3 x2x6y7 y2"}};
constexpr Orders kDisplayCubeBits = {"- - y2 - z3 x3 z4 y3", "- - y2 z3 x2 z4 x3 y3",
                                     "- - y2 z2 x2 z3 x3 y3", "z3 - y1 z2 x2 y3 x3 y2",
                                     "z3 y1 x1 z2 x2 y3 x3 y2"};

// For each bit of the offset, a mask of each coordinate.
using Term = std::array<uint16_t, kAxes.size()>;

class Matrix {
 public:
  explicit Matrix(unsigned size) : next_(size) {}

  void append(std::string_view order) {
    for (const char axis : order)
      bits_[next_++][kAxes.find(axis)] = 1U << taken_[kAxes.find(axis)]++;
  }

  // Terms such as "x4y4", separated by spaces, from the first pipe bit on.
  void mix(std::string_view terms) {
    unsigned bit = kMicroBlockLog2;
    for (size_t at = 0; at < terms.size(); ++at) {
      bit += terms[at] == ' ';
      const size_t axis = kAxes.find(terms[at]);
      if (axis != std::string_view::npos) bits_[bit][axis] ^= 1U << (terms[at + 1] - '0');
    }
  }

  // The bits above the pipe bits are mirrored onto them, `group` to each.
  void fold_onto_pipes(unsigned group) {
    constexpr unsigned kEnd = kMicroBlockLog2 + kPipeBits;
    for (unsigned index = 0; index < kPipeBits * group; ++index) {
      for (unsigned axis = 0; axis < kAxes.size(); ++axis) {
        bits_[kEnd - 1 - index / group][axis] ^= bits_[kEnd + index][axis];
      }
    }
  }

  Term& operator[](unsigned bit) { return bits_[bit]; }

  // Of the first `count` bits, before any are mixed.
  SwizzleEquation::Extent extent(unsigned count) const {
    SwizzleEquation::Extent extent = {};
    for (unsigned bit = 0; bit < count; ++bit) {
      for (unsigned axis = 0; axis < extent.size(); ++axis) extent[axis] += bits_[bit][axis] != 0;
    }
    return extent;
  }

  void tabulate(std::span<uint16_t> table, unsigned axis, unsigned block_log2) const {
    for (unsigned power = 1; power < table.size(); power *= 2) {
      uint16_t column = 0;
      for (unsigned bit = 0; bit < block_log2; ++bit)
        column |= ((bits_[bit][axis] & power) != 0) << bit;
      for (unsigned rest = 0; rest < power; ++rest) table[power + rest] = table[rest] ^ column;
    }
  }

 private:
  std::array<Term, kMicroBlockLog2 + kThickMacroOrder.size()> bits_ = {};
  std::array<unsigned, kAxes.size()> taken_ = {};
  unsigned next_;
};

enum class Order : uint8_t { standard, display, depth, render };

struct Mode {
  SwizzleMode mode;
  uint8_t block_log2;
  Order order;
  bool mixes;
  bool thick;
};

// In 3D, standard and display blocks are thick, and the others hold one slice.
constexpr Mode kModes[] = {
    {SwizzleMode::s_256b, 8, Order::standard, false, false},
    {SwizzleMode::d_256b, 8, Order::display, false, false},
    {SwizzleMode::s_4kb, 12, Order::standard, false, false},
    {SwizzleMode::d_4kb, 12, Order::display, false, false},
    {SwizzleMode::s_64kb, 16, Order::standard, false, false},
    {SwizzleMode::d_64kb, 16, Order::display, false, false},
    {SwizzleMode::s_4kb_x, 12, Order::standard, true, false},
    {SwizzleMode::d_4kb_x, 12, Order::display, true, false},
    {SwizzleMode::s_64kb_x, 16, Order::standard, true, false},
    {SwizzleMode::d_64kb_x, 16, Order::display, true, false},
    {SwizzleMode::z_64kb_x, 16, Order::depth, true, false},
    {SwizzleMode::r_64kb_x, 16, Order::render, true, false},
    {SwizzleMode::s_4kb, 12, Order::standard, false, true},
    {SwizzleMode::s_64kb, 16, Order::standard, false, true},
    {SwizzleMode::s_4kb_x, 12, Order::standard, true, true},
    {SwizzleMode::s_64kb_x, 16, Order::standard, true, true},
    {SwizzleMode::d_64kb_x, 16, Order::display, true, true},
};

bool is_for_targets(const Mode& mode) { return mode.order >= Order::depth; }

Matrix micro_block(const Mode& mode, unsigned size, unsigned samples) {
  Matrix matrix(size);
  if (mode.order == Order::depth) {
    matrix.append(std::string_view("sss").substr(0, samples));
    matrix.append(kMorton.substr(0, kMicroBlockLog2 - size - samples));
  } else if (mode.thick) {
    matrix.append((mode.order == Order::standard ? kStandardMicroCube : kDisplayMicroCube)[size]);
  } else if (mode.order == Order::standard || (mode.order == Order::render && size == 0)) {
    matrix.append(kStandardMicroBlock[size]);
  } else {
    matrix.append(kDisplayMicroBlock[size]);
    if (size == 0) std::swap(matrix[3], matrix[4]);  // Rows of bytes lie in the order 0, 2, 1, 3.
  }
  return matrix;
}

// `size` and `samples` are logarithms.
SwizzleEquation make_equation(const Mode& mode, unsigned size, unsigned samples) {
  Matrix matrix = micro_block(mode, size, samples);
  Matrix plain = matrix;
  plain.append(mode.thick ? kThickMacroOrder : kThinMacroOrder);
  SwizzleEquation equation = {mode.block_log2, plain.extent(mode.block_log2),
                              plain.extent(kMicroBlockLog2)};
  if (is_for_targets(mode)) {
    const unsigned pixels = mode.block_log2 - size - samples;
    const auto width = static_cast<uint8_t>((pixels + 1 - samples % 2) / 2);
    equation.block = {width, static_cast<uint8_t>(pixels - width), 0};
    matrix.mix(kPixelPipes);
    matrix.mix((mode.order == Order::depth ? kDepthBits : kRenderBits)[samples][size]);
  } else if (mode.thick && mode.order == Order::display) {
    matrix.mix(kPixelPipes);
    matrix.mix(kDisplayCubeBits[size]);
  } else {
    matrix = plain;
    if (mode.mixes) matrix.fold_onto_pipes(mode.thick ? 2 : 1);
    if (mode.mixes && !mode.thick) matrix.mix("z3 z2 z1 z0");
  }
  matrix.tabulate(equation.x, 0, mode.block_log2);
  matrix.tabulate(equation.y, 1, mode.block_log2);
  matrix.tabulate(equation.z, 2, mode.block_log2);
  matrix.tabulate(equation.sample, 3, mode.block_log2);
  return equation;
}

struct Equations {
  Equations() {
    for (size_t index = 0; index < std::size(kModes); ++index) {
      for (unsigned samples = 0; samples < (is_for_targets(kModes[index]) ? kSampleCounts : 1);
           ++samples) {
        for (unsigned size = 0; size < kSizes; ++size) {
          by_mode[index][samples][size] = make_equation(kModes[index], size, samples);
        }
      }
    }
  }

  SwizzleEquation by_mode[std::size(kModes)][kSampleCounts][kSizes];
};

}  // namespace

const SwizzleEquation* find_swizzle_equation(const SurfaceShape& shape) {
  static const Equations equations;
  const unsigned samples = std::countr_zero(shape.samples);
  for (size_t index = 0; index < std::size(kModes) && samples < kSampleCounts; ++index) {
    const Mode& mode = kModes[index];
    if (mode.mode != shape.mode || (mode.thick != shape.is_3d && !is_for_targets(mode))) continue;
    const SwizzleEquation& found =
        equations.by_mode[index][samples][std::countr_zero(shape.element_bytes)];
    return found.block_log2 != 0 ? &found : nullptr;
  }
  return nullptr;
}

}  // namespace scoria::sim::amd
