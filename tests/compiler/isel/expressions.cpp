#include "compiler/isel/expressions.h"

#include "compiler/nir/builder.h"
#include "util/random.h"

namespace scoria::test {
namespace {

using namespace nir;

constexpr std::array kIntegers = {0U,          1U,          2U,          3U,         4U,
                                  8U,          9U,          16U,         24U,        31U,
                                  32U,         33U,         65U,         0xffU,      0x100U,
                                  0x3c00U,     0xffffU,     0xffffffU,   0x1000000U, 0x7fffffffU,
                                  0x80000000U, 0x12345678U, 0xffffff00U, ~1U,        ~0U};
constexpr std::array kFloats = {0.0F, 0.5F, 1.0F, 1.5F, 2.0F, 3.0F, 4.0F, -0.5F, -1.0F, -2.5F};
constexpr std::array kIntegerComparisons = {Op::ieq, Op::ine, Op::ilt, Op::ige, Op::ult, Op::uge};
constexpr std::array kFloatComparisons = {Op::feq, Op::fneu, Op::flt, Op::fge};
constexpr OpSet kDivisions = {Op::udiv, Op::umod, Op::idiv, Op::irem, Op::imod};
constexpr std::array kBooleanOps = {Op::iand, Op::ior, Op::ixor, Op::inot, Op::select};

template <typename Choices>
auto pick(Random& random, const Choices& choices) {
  return choices[random.below(choices.size())];
}

uint32_t random_input(Random& random, bool floats) {
  return floats ? std::bit_cast<uint32_t>(pick(random, kFloats)) : pick(random, kIntegers);
}

// NOLINTBEGIN(misc-no-recursion): to the depth of a tree.
class Generator {
 public:
  Generator(uint64_t seed, std::span<const Op> ops, bool floats, unsigned bits, Shader& shader)
      : random_(seed), ops_(ops), floats_(floats), type_(bits), closed_(0), b_(shader, closed_) {}

  void run(unsigned depth) {
    buffer_ = b_.descriptor(kWord, b_.u32(0), 0);
    lane_offset_ = b_.ishl(b_.local_id(0), b_.u32(2));
    for (uint32_t index = 0; index < kExpressionsPerShader; ++index) {
      uniform_ = index % 3 == 0;
      const Value result = to_word(tree(depth));
      const uint32_t row = kExpressionInputWords + index * kExpressionLanes;
      b_.store_buffer(buffer_, b_.iadd(lane_offset_, b_.u32(row * 4)), result, {});
    }
  }

 private:
  Value to_word(Value value) {
    if (type_ == kWord) return value;
    if (floats_) return b_.f2f(kWord, value);
    const Value low = b_.u2u(kWord, value);
    return type_.bits() < 32 ? low
                             : b_.iadd(low, b_.imul(b_.upper_word(value), b_.u32(0x9e3779b1)));
  }

  Value word_constant() { return b_.u32(random_input(random_, floats_)); }

  Value constant() {
    if (type_ == kWord) return word_constant();
    if (floats_) return b_.float_constant(type_, pick(random_, kFloats));
    const uint64_t high = pick(random_, kIntegers);
    return b_.constant(type_, high << 32 | pick(random_, kIntegers));
  }

  Value leaf() {
    const Value word = word_leaf();
    if (type_ == kWord) return word;
    if (b_.shader().is_constant(word)) return constant();
    if (floats_) return b_.f2f(type_, word);
    return type_.bits() < 32 ? b_.u2u(type_, word) : b_.join_words(word, word_leaf());
  }

  Value word_leaf() {
    const Value offset = b_.u32(random_.below(kExpressionLanes) * 4);
    switch (random_.below(uniform_ ? 3 : 5)) {
      case 0:
        return word_constant();
      case 1:
        return b_.load_push_constant(kWord, offset, {});
      case 2:
        return b_.load_buffer(kWord, buffer_, offset, {});
      default:
        return b_.load_buffer(kWord, buffer_, b_.iadd(lane_offset_, offset), {});
    }
  }

  Value operand(unsigned depth) {
    return depth == 0 || random_.below(4) == 0 ? leaf() : tree(depth);
  }

  Value condition(unsigned depth) {
    if (depth == 0 || random_.below(2) == 0) {
      const Op op = floats_ ? pick(random_, kFloatComparisons) : pick(random_, kIntegerComparisons);
      return b_.emit(op, kBool, {operand(depth / 2), leaf()});
    }
    const Op op = pick(random_, kBooleanOps);
    std::vector<Value> sources(info(op).source_count);
    for (Value& source : sources) source = condition(depth - 1);
    return b_.emit({op, kBool, sources});
  }

  Value tree(unsigned depth) {
    const Op op = pick(random_, ops_);
    std::vector<Value> sources(info(op).source_count);
    for (size_t index = 0; index < sources.size(); ++index) {
      const bool is_condition = info(op).sources[index] == Size::bit;
      sources[index] = is_condition ? condition(depth) : operand(depth - 1);
    }
    // Most patterns want a constant there.
    if (sources.size() > 1 && random_.below(3) == 0) sources.back() = constant();
    if (op == Op::ldexp) sources[1] = b_.f2i(kWord, sources[1]);
    if (kDivisions.contains(op)) sources[1] = b_.umax(sources[1], b_.constant(type_, 1));
    b_.set_exact(op == Op::fdiv);  // Only then must 0 / 0 be a NaN.
    if (type_ == kWord) return b_.emit({op, kWord, sources});
    if (info(op).sources[1] == Size::word) sources[1] = b_.u2u(kWord, sources[1]);
    if (info(op).result != Size::word) return b_.emit({op, type_, sources});
    return b_.emit(floats_ ? Op::i2f : Op::i2i, type_, {b_.emit({op, kWord, sources})});
  }

  Random random_;
  std::span<const Op> ops_;
  bool floats_;
  Type type_;
  bool uniform_ = false;
  RewriteGate closed_;
  Builder b_;
  Value buffer_ = kNoValue;
  Value lane_offset_ = kNoValue;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

std::vector<uint32_t> expression_buffer(uint64_t seed, bool floats) {
  Random random(seed);
  std::vector<uint32_t> words(kExpressionInputWords);
  for (uint32_t& word : words) word = random_input(random, floats);
  words.resize(kExpressionInputWords + kExpressionsPerShader * kExpressionLanes);
  return words;
}

Shader expression_shader(uint64_t seed, std::span<const Op> ops, unsigned depth, bool floats,
                         Arena& arena, unsigned bits) {
  Interface interface(arena);
  interface.workgroup_size = {kExpressionLanes, 1, 1};
  interface.resources.push_back({0, 0, Resource::Kind::storage_buffer});
  Shader shader(arena, interface);
  Generator(seed, ops, floats, bits, shader).run(depth);
  return shader;
}

}  // namespace scoria::test
