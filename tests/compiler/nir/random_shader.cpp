#include "compiler/nir/random_shader.h"

#include "compiler/nir/variables.h"
#include "util/random.h"

namespace scoria::test {
namespace {

using namespace nir;

constexpr uint32_t kEdgeValues[] = {0,  1,   2,   3,          4,          7,          8,
                                    16, 31,  32,  33,         255,        256,        0x7fffffff,
                                    5,  ~0U, ~1U, 0x80000000, 0xfffffffc, 0x80000001, 0xffff};
constexpr Op kBinaryOps[] = {Op::iadd, Op::iadd, Op::iadd, Op::isub, Op::isub, Op::imul,
                             Op::ishl, Op::ushr, Op::ishr, Op::iand, Op::iand, Op::ior,
                             Op::ixor, Op::imin, Op::imax, Op::umin, Op::umax, Op::umul_high};
constexpr Op kUnaryOps[] = {Op::inot,      Op::iabs,     Op::bit_count,  Op::ufind_msb,
                            Op::ifind_msb, Op::find_lsb, Op::bit_reverse};
constexpr Op kDivisions[] = {Op::udiv, Op::umod, Op::idiv, Op::irem, Op::imod};
constexpr Op kComparisons[] = {Op::ieq, Op::ine, Op::ilt, Op::ige, Op::ult, Op::uge};
constexpr Op kLogicalOps[] = {Op::iand, Op::ior, Op::ixor};
constexpr uint32_t kArrayWords[] = {4, 32};
constexpr unsigned kVariableCount = 5;

template <typename T, size_t N>
T pick(Random& random, const T (&choices)[N]) {
  return choices[random.below(N)];
}

class Generator {
 public:
  Generator(uint64_t seed, Shader& shader)
      : random_(seed), closed_(0), b_(shader, closed_), variables_(b_) {}

  void run() {
    row_ = b_.imul(b_.local_id(0), b_.u32(kRandomShaderRowWords * 4));
    for (Variable& word : words_) word = variables_.declare(kWord, input());
    flag_ = variables_.declare(kBool, b_.boolean(false));
    for (const uint16_t array : {0, 1}) {
      for (uint32_t i = 0; i < kArrayWords[array]; ++i) {
        b_.store_private(b_.u32(i * 4), b_.u32(i), {.object = array});
      }
    }
    for (uint32_t i = 0; i < kRandomShaderRowWords; ++i) {
      b_.store_shared(b_.iadd(row_, b_.u32(i * 4)), b_.u32(i), {});
    }
    statements(3);
    for (uint32_t i = 0; i < kVariableCount; ++i) {
      b_.store_buffer(buffer(), b_.iadd(row_, b_.u32(i * 4)), variables_.read(words_[i]), {});
    }
  }

 private:
  bool chance(uint32_t one_in) { return random_.below(one_in) == 0; }
  Value buffer() { return b_.descriptor(kWord, b_.u32(0), 0); }
  Value edge() { return b_.u32(pick(random_, kEdgeValues)); }
  Control control() { return static_cast<Control>(chance(3) ? random_.below(3) : 0); }

  Value input() {
    switch (random_.below(4)) {
      case 0:
        return edge();
      case 1:
        return b_.load_push_constant(kWord, b_.u32(random_.below(8) * 4), {});
      case 2:
        return b_.local_id(0);
      default:
        return b_.load_buffer(kWord, buffer(), b_.iadd(row_, offset(kRandomShaderRowWords, 0)), {});
    }
  }

  Value offset(uint32_t words, unsigned depth) {
    if (depth == 0 || !chance(3)) return b_.u32(random_.below(words) * 4);
    return b_.imul(b_.iand(word(depth - 1), b_.u32(words - 1)), b_.u32(4));
  }

  Value load(unsigned depth) {
    const auto array = static_cast<uint16_t>(random_.below(std::size(kArrayWords)));
    if (chance(2))
      return b_.load_private(kWord, offset(kArrayWords[array], depth), {.object = array});
    const unsigned count = 1 + random_.below(4);
    const Value place = b_.iadd(row_, offset(kRandomShaderRowWords / 2, depth));
    const Value vector = chance(2) ? b_.load_shared(Type(32, count), place, {})
                                   : b_.load_buffer(Type(32, count), buffer(), place, {});
    return b_.extract(vector, random_.below(count));
  }

  // Neither 0 nor -1.
  Value divisor(unsigned depth) {
    if (chance(2)) return b_.iand(b_.ior(word(depth), b_.u32(2)), b_.u32(~1U));
    const uint32_t value = pick(random_, kEdgeValues);
    return b_.u32(value == 0 || value == ~0U ? 7 : value);
  }

  Value word(unsigned depth) {
    if (depth == 0) return chance(4) ? input() : variables_.read(pick(random_, words_));
    switch (random_.below(12)) {
      case 0:
        return b_.emit(pick(random_, kUnaryOps), kWord, {word(depth - 1)});
      case 1:
        return b_.emit(Op::select, kWord, {condition(depth - 1), operand(depth), operand(depth)});
      case 2:
        return load(depth);
      case 3:
        return b_.emit(pick(random_, kDivisions), kWord, {word(depth - 1), divisor(depth - 1)});
      default: {
        const Op op = pick(random_, kBinaryOps);
        return b_.emit(op, kWord, {chance(8) ? edge() : word(depth - 1), operand(depth)});
      }
    }
  }

  Value operand(unsigned depth) { return chance(2) ? edge() : word(random_.below(depth)); }

  Value condition(unsigned depth) {
    if (chance(5)) return variables_.read(flag_);
    if (depth > 0 && chance(5)) return b_.inot(condition(depth - 1));
    if (depth > 0 && chance(3)) {
      const Op op = pick(random_, kLogicalOps);
      return b_.emit(op, kBool, {condition(depth - 1), condition(depth - 1)});
    }
    const Op op = pick(random_, kComparisons);
    return b_.emit(op, kBool, {word(depth), operand(depth + 1)});
  }

  void store() {
    const auto array = static_cast<uint16_t>(random_.below(std::size(kArrayWords)));
    std::vector<Value> components(chance(3) ? 1 + random_.below(4) : 1);
    for (Value& component : components) component = word(1);
    if (chance(3)) {
      b_.store_private(offset(kArrayWords[array], 2), components[0], {.object = array});
      return;
    }
    const Value place = b_.iadd(row_, offset(kRandomShaderRowWords / 2, 2));
    const Value data = b_.vec(components);
    if (chance(2)) {
      b_.store_shared(place, data, {});
    } else {
      b_.store_buffer(buffer(), place, data, {});
    }
  }

  void branch(unsigned depth) {
    const Value taken = condition(1);
    variables_.begin_if(taken, control());
    if (!chance(6)) statements(depth - 1);
    if (chance(2)) {
      variables_.begin_else();
      statements(depth - 1);
    }
    variables_.end_if();
  }

  // True after a few trips. A signed counter may start below 0.
  Value has_reached(Value count, Value limit, bool is_signed) {
    if (chance(3)) return is_signed ? b_.ilt(limit, count) : b_.ult(limit, count);
    return is_signed ? b_.ige(count, limit) : b_.uge(count, limit);
  }

  void loop(unsigned depth) {
    const bool is_signed = chance(2);
    const Value step = b_.u32(chance(2) ? 1 : 2 + random_.below(3));
    const Value first = b_.u32(chance(2) ? 0 : random_.below(3) - 2 * is_signed);
    const Value limit = chance(2) ? b_.u32(random_.below(5)) : b_.iand(word(1), b_.u32(3));
    const Variable counter = variables_.declare(kWord, first);
    variables_.begin_loop(control());
    const unsigned parts = 1 + random_.below(3);
    const unsigned counted_part = random_.below(parts);
    for (unsigned part = 0; part < parts; ++part) {
      if (chance(2)) statements(depth - 1);
      const Value count = variables_.read(counter);
      variables_.break_if(part == counted_part ? has_reached(count, limit, is_signed)
                                               : condition(1));
    }
    const Variable sum = pick(random_, words_);
    const Value term =
        b_.emit(pick(random_, kBinaryOps), kWord, {variables_.read(counter), edge()});
    variables_.write(sum, b_.iadd(variables_.read(sum), term));
    statements(depth - 1);
    variables_.write(counter, b_.iadd(variables_.read(counter), step));
    variables_.end_loop();
  }

  void statements(unsigned depth) {
    for (unsigned count = 1 + random_.below(depth + 2); count > 0; --count) {
      const uint32_t kind = random_.below(depth == 0 ? 6 : 10);
      if (kind < 3) {
        const Value value = word(random_.below(4));
        variables_.write(pick(random_, words_), value);
      } else if (kind == 3) {
        variables_.write(flag_, condition(2));
      } else if (kind < 6) {
        store();
      } else if (kind < 9) {
        branch(depth);
      } else {
        loop(depth);
      }
    }
  }

  Random random_;
  RewriteGate closed_;
  Builder b_;
  Variables variables_;
  Variable words_[kVariableCount] = {};
  Variable flag_ = {};
  Value row_ = kNoValue;
};

}  // namespace

Shader random_shader(uint64_t seed, Arena& arena) {
  Interface interface(arena);
  interface.workgroup_size = {kRandomShaderInvocations, 1, 1};
  interface.shared_bytes = kRandomShaderInvocations * kRandomShaderRowWords * 4;
  interface.resources.push_back({0, 0, Resource::Kind::storage_buffer});
  for (const uint32_t words : kArrayWords) interface.private_arrays.push_back({words * 4});
  Shader shader(arena, interface);
  Generator(seed, shader).run();
  return shader;
}

std::vector<uint32_t> random_buffer(uint64_t seed) {
  Random random(seed);
  std::vector<uint32_t> words(size_t{kRandomShaderInvocations} * kRandomShaderRowWords);
  for (uint32_t& word : words) {
    word = random.below(2) ? pick(random, kEdgeValues) : static_cast<uint32_t>(random.next());
  }
  return words;
}

}  // namespace scoria::test
