// The simple ops are written on words. The others are written with the simple ones at 64 bits,
// which come back here unless the target has them. No call has two arguments that both emit.
#include "compiler/nir/evaluate.h"
#include "compiler/nir/lower/sizes.h"

namespace scoria::nir {
namespace {

constexpr Type kLong(64);
constexpr double kTwoToThe32 = 0x1p32;

struct Words {
  Value low;
  Value high;
};

struct Division {
  Value quotient;
  Value remainder;
};

class Int64Lowering {
 public:
  explicit Int64Lowering(Builder& builder) : b_(builder) {}

  Value lower(const Operation& operation) {
    const Op op = operation.op;
    const Value x = operation.sources[0];
    const Value y = operation.sources.size() > 1 ? operation.sources[1] : kNoValue;
    // clang-format off
    switch (op) {
      case Op::iadd:        return add(x, y);
      case Op::isub:        return subtract(x, y);
      case Op::imul:        return multiply(x, y);
      case Op::umul_high:   return multiply_high(x, y);
      case Op::imul_high:   return multiply_high_signed(x, y);
      case Op::udiv:        return divide(x, y).quotient;
      case Op::umod:        return divide(x, y).remainder;
      case Op::idiv:
      case Op::irem:
      case Op::imod:        return divide_signed(op, x, y);
      case Op::iabs:        return negate_if(is_negative(x), x);
      case Op::imin:        return choose(b_.ilt(x, y), x, y);
      case Op::imax:        return choose(b_.ilt(x, y), y, x);
      case Op::umin:        return choose(b_.ult(x, y), x, y);
      case Op::umax:        return choose(b_.ult(x, y), y, x);
      case Op::ishl:        return shift_left(x, y);
      case Op::ushr:
      case Op::ishr:        return shift_right(op, x, y);
      case Op::iand:
      case Op::ior:
      case Op::ixor:
      case Op::inot:
      case Op::select:
      case Op::bit_select:  return wordwise(op, operation.sources);
      case Op::bit_reverse: return reverse(x);
      case Op::bit_count:   return count_bits(x);
      case Op::find_lsb:    return find_lsb(x);
      case Op::ufind_msb:   return find_msb(x);
      case Op::ifind_msb:   return find_msb(b_.ixor(x, b_.ishr(x, b_.u32(63))));
      case Op::ieq:         return equal(x, y);
      case Op::ine:         return b_.inot(equal(x, y));
      case Op::ilt:
      case Op::ult:         return less(op, x, y);
      case Op::ige:         return b_.inot(less(Op::ilt, x, y));
      case Op::uge:         return b_.inot(less(Op::ult, x, y));
      case Op::fneg:        return b_.ixor(x, number(uint64_t{1} << 63));
      case Op::fabs:        return b_.iand(x, number(INT64_MAX));
      case Op::u2u:
      case Op::i2i:         return resize(op, operation.type, x);
      case Op::u2f:
      case Op::i2f:         return to_real(op, operation.type, x);
      case Op::f2u:
      case Op::f2i:         return operation.type == kLong ? from_real(op, x) : kNoValue;
      default:              return kNoValue;
    }
    // clang-format on
  }

 private:
  Value number(uint64_t bits) { return b_.constant(kLong, bits); }
  Words split(Value value) { return {b_.u2u(kWord, value), b_.upper_word(value)}; }
  Value join(Words words) { return b_.join_words(words.low, words.high); }
  Value extend(Value word) { return b_.join_words(word, b_.u32(0)); }

  Value is_negative(Value value) {
    const Value high = b_.upper_word(value);
    return b_.ilt(high, b_.u32(0));
  }

  Value as_word(Value condition) {
    const Value one = b_.u32(1);
    return b_.select(condition, one, b_.u32(0));
  }

  Value wordwise(Op op, std::span<const Value> sources) {
    std::array<Value, 3> lows = {};
    std::array<Value, 3> highs = {};
    for (size_t i = 0; i < sources.size(); ++i) {
      const bool is_condition = b_.type_of(sources[i]) == kBool;
      const Words words = is_condition ? Words{sources[i], sources[i]} : split(sources[i]);
      lows[i] = words.low;
      highs[i] = words.high;
    }
    return join({b_.emit({op, kWord, {lows.data(), sources.size()}}),
                 b_.emit({op, kWord, {highs.data(), sources.size()}})});
  }

  // On words, since a rule would turn a whole select back into a minimum.
  Value choose(Value condition, Value x, Value y) {
    return wordwise(Op::select, std::array{condition, x, y});
  }

  Value negate_if(Value condition, Value x) { return choose(condition, b_.isub(number(0), x), x); }

  Value add(Value x, Value y) {
    const Words a = split(x);
    const Words b = split(y);
    const Value low = b_.iadd(a.low, b.low);
    const Value carry = as_word(b_.ult(low, b.low));
    return join({low, b_.iadd(b_.iadd(a.high, b.high), carry)});
  }

  Value subtract(Value x, Value y) {
    const Words a = split(x);
    const Words b = split(y);
    const Value borrow = as_word(b_.ult(a.low, b.low));
    return join({b_.isub(a.low, b.low), b_.isub(b_.isub(a.high, b.high), borrow)});
  }

  Words product(Value a, Value b) { return {b_.imul(a, b), b_.umul_high(a, b)}; }

  Value multiply(Value x, Value y) {
    const Words a = split(x);
    const Words b = split(y);
    const Words lows = product(a.low, b.low);
    const Value high = b_.iadd(lows.high, b_.imul(a.low, b.high));
    return join({lows.low, b_.iadd(high, b_.imul(a.high, b.low))});
  }

  // A product of two words plus two more words cannot overflow.
  Value multiply_add(Value a, Value b, Value addend) {
    const Value wide = extend(addend);
    return b_.iadd(join(product(a, b)), wide);
  }

  Value multiply_high(Value x, Value y) {
    const Words a = split(x);
    const Words b = split(y);
    const Words first = split(multiply_add(a.high, b.low, b_.umul_high(a.low, b.low)));
    const Value carried = extend(b_.upper_word(multiply_add(a.low, b.high, first.low)));
    return b_.iadd(multiply_add(a.high, b.high, first.high), carried);
  }

  // A negative factor, read as unsigned, is too large by 2^64.
  Value multiply_high_signed(Value x, Value y) {
    const Value for_x = b_.iand(b_.ishr(x, b_.u32(63)), y);
    const Value for_y = b_.iand(b_.ishr(y, b_.u32(63)), x);
    return b_.isub(b_.isub(b_.umul_high(x, y), for_x), for_y);
  }

  Division divide(Value dividend, Value divisor) {
    const Words a = split(dividend);
    const Words b = split(divisor);
    const Value highs = b_.ior(a.high, b.high);
    const auto divide_words = [&] {
      return Division{extend(b_.udiv(a.low, b.low)), extend(b_.umod(a.low, b.low))};
    };
    if (b_.bounds(highs).max == 0) return divide_words();
    b_.begin_if(b_.ieq(highs, b_.u32(0)));
    const Division small = divide_words();
    b_.begin_else();
    const Division large = divide_bit_by_bit(dividend, divisor);
    const ConstructId choice = b_.end_if();
    return {b_.phi(choice, small.quotient, large.quotient),
            b_.phi(choice, small.remainder, large.remainder)};
  }

  // The dividend's bits leave one register at the top as the quotient's enter at the bottom.
  Division divide_bit_by_bit(Value dividend, Value divisor) {
    const Value one = b_.u32(1);
    const ConstructId loop = b_.begin_loop();
    const Value step = b_.loop_phi(loop, b_.u32(0));
    const Value bits = b_.loop_phi(loop, dividend);
    const Value rest = b_.loop_phi(loop, number(0));
    const Value top_bit = b_.ushr(bits, b_.u32(63));
    const Value doubled = b_.ior(b_.ishl(rest, one), top_bit);
    const Value fits = b_.uge(doubled, divisor);
    const Value next_rest = choose(fits, b_.isub(doubled, divisor), doubled);
    const Value new_bit = extend(as_word(fits));
    const Value next_bits = b_.ior(b_.ishl(bits, one), new_bit);
    b_.break_if(b_.ieq(step, b_.u32(63)));
    b_.set_next(step, b_.iadd(step, one));
    b_.set_next(bits, next_bits);
    b_.set_next(rest, next_rest);
    b_.end_loop();
    return {b_.exit_phi(loop, {&next_bits, 1}), b_.exit_phi(loop, {&next_rest, 1})};
  }

  Value divide_signed(Op op, Value x, Value y) {
    const Value magnitude = b_.iabs(x);
    const Division division = divide(magnitude, b_.iabs(y));
    const Value signs_differ = is_negative(b_.ixor(x, y));
    if (op == Op::idiv) return negate_if(signs_differ, division.quotient);
    const Value remainder = negate_if(is_negative(x), division.remainder);
    if (op == Op::irem) return remainder;
    const Value wraps = b_.iand(signs_differ, b_.ine(remainder, number(0)));
    return choose(wraps, b_.iadd(remainder, y), remainder);
  }

  Value moves_a_word(Value count) {
    const Value bit = b_.iand(count, b_.u32(32));
    return b_.ine(bit, b_.u32(0));
  }

  // Shifts by 32 less the count, in two steps so that a count of 0 leaves nothing.
  Value spill(Op op, Value word, Value count) {
    const Value first = b_.emit(op, kWord, {word, b_.u32(1)});
    const Value rest = b_.inot(count);
    return b_.emit(op, kWord, {first, b_.iand(rest, b_.u32(31))});
  }

  Value shift_left(Value x, Value count) {
    const Words a = split(x);
    const Value low = b_.ishl(a.low, count);
    const Value spilled = spill(Op::ushr, a.low, count);
    const Value high = b_.ior(b_.ishl(a.high, count), spilled);
    const Value far = moves_a_word(count);
    return join({b_.select(far, b_.u32(0), low), b_.select(far, low, high)});
  }

  Value shift_right(Op op, Value x, Value count) {
    const Words a = split(x);
    const Value high = b_.emit(op, kWord, {a.high, count});
    const Value spilled = spill(Op::ishl, a.high, count);
    const Value low = b_.ior(b_.ushr(a.low, count), spilled);
    const Value fill = op == Op::ishr ? b_.ishr(a.high, b_.u32(31)) : b_.u32(0);
    const Value far = moves_a_word(count);
    return join({b_.select(far, high, low), b_.select(far, fill, high)});
  }

  Value reverse(Value x) {
    const Words a = split(x);
    return join({b_.bit_reverse(a.high), b_.bit_reverse(a.low)});
  }

  Value count_bits(Value x) {
    const Words a = split(x);
    const Value low = b_.bit_count(a.low);
    return b_.iadd(low, b_.bit_count(a.high));
  }

  // The or adds 32 to an index, and leaves -1 as it is.
  Value find_bit(Op find, Op pick, Value x) {
    const Words a = split(x);
    const Value low = b_.emit(find, kWord, {a.low});
    const Value high = b_.emit(find, kWord, {a.high});
    return b_.emit(pick, kWord, {low, b_.ior(high, b_.u32(32))});
  }

  Value find_lsb(Value x) { return find_bit(Op::find_lsb, Op::umin, x); }
  Value find_msb(Value x) { return find_bit(Op::ufind_msb, Op::imax, x); }

  Value equal(Value x, Value y) {
    const Words a = split(x);
    const Words b = split(y);
    const Value lows = b_.ieq(a.low, b.low);
    return b_.iand(lows, b_.ieq(a.high, b.high));
  }

  Value less(Op op, Value x, Value y) {
    const Words a = split(x);
    const Words b = split(y);
    const Value lows = b_.ult(a.low, b.low);
    const Value by_lows = b_.iand(b_.ieq(a.high, b.high), lows);
    return b_.ior(b_.emit(op, kBool, {a.high, b.high}), by_lows);
  }

  Value resize(Op op, Type type, Value x) {
    const Type from = b_.type_of(x);
    if (from == type) return x;
    if (type == kWord) return op == Op::u2u ? kNoValue : b_.u2u(kWord, x);
    if (from == kLong) return b_.u2u(type, b_.u2u(kWord, x));
    const Value low = from == kWord ? x : b_.emit(op, kWord, {x});
    return join({low, op == Op::i2i ? b_.ishr(low, b_.u32(31)) : b_.u32(0)});
  }

  Value scale(Value real, double factor) {
    return b_.fmul(real, b_.float_constant(b_.type_of(real), factor));
  }

  Value to_real(Op op, Type type, Value x) {
    if (b_.type_of(x) != kLong) return kNoValue;
    if (type == kLong) {  // Only the sum rounds.
      const Words a = split(x);
      const Value high = scale(b_.emit(op, kLong, {a.high}), kTwoToThe32);
      return b_.fadd(high, b_.u2f(kLong, a.low));
    }
    Value real = to_single(op == Op::i2f ? b_.iabs(x) : x);
    if (op == Op::i2f) {
      const Value negated = b_.fneg(real);
      real = b_.select(is_negative(x), negated, real);
    }
    return type == kWord ? real : b_.f2f(type, real);
  }

  // Of the bits below the leading 32, rounding needs to know only whether any is set.
  Value to_single(Value x) {
    const Value top_bit = b_.ufind_msb(b_.upper_word(x));
    const Value dropped = b_.iadd(top_bit, b_.u32(1));
    const Value kept = b_.ushr(x, dropped);
    const Value sticky = as_word(b_.ine(b_.ishl(kept, dropped), x));
    return b_.ldexp(b_.u2f(kWord, b_.ior(b_.u2u(kWord, kept), sticky)), dropped);
  }

  // No step rounds.
  Value from_real(Op op, Value x) {
    if (b_.type_of(x).bits() == 16) x = b_.f2f(kWord, x);
    const Value whole = b_.ftrunc(b_.fabs(x));
    const Value high = b_.ftrunc(scale(whole, 1 / kTwoToThe32));
    const Value low = b_.fadd(whole, scale(high, -kTwoToThe32));
    const Value magnitude = join({b_.f2u(kWord, low), b_.f2u(kWord, high)});
    if (op == Op::f2u) return magnitude;
    return negate_if(b_.flt(x, b_.float_constant(b_.type_of(x), 0)), magnitude);
  }

  Builder& b_;
};

}  // namespace

Value lower_int64(Builder& builder, const Operation& operation) {
  if (!info(operation.op).is(kTraitAlu)) return kNoValue;
  const Type source_type = builder.type_of(operation.sources[sizing_source(operation.op)]);
  if (operation.type != kLong && source_type != kLong) return kNoValue;
  return Int64Lowering(builder).lower(operation);
}

}  // namespace scoria::nir
