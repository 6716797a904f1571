#include "compiler/vtn/glsl.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <numbers>

#include "compiler/vtn/float_math.h"
#include "compiler/vtn/fragment.h"
#include "compiler/vtn/linear_algebra.h"
#include "compiler/vtn/topics.h"
#include "util/bits.h"
#include "util/half.h"

namespace scoria::vtn {
namespace {

using nir::Op;
using Vector = std::array<Value, kMaxComponents>;

constexpr uint32_t kNumberWord = 4;
constexpr uint32_t kFirstOperandWord = 5;

// The instructions that are one nir op.
Op direct_op(uint32_t number) {
  // clang-format off
  switch (number) {
    case GLSLstd450Round:
    case GLSLstd450RoundEven:   return Op::fround_even;
    case GLSLstd450Trunc:       return Op::ftrunc;
    case GLSLstd450FAbs:        return Op::fabs;
    case GLSLstd450SAbs:        return Op::iabs;
    case GLSLstd450Floor:       return Op::ffloor;
    case GLSLstd450Ceil:        return Op::fceil;
    case GLSLstd450Fract:       return Op::ffract;
    case GLSLstd450Sin:         return Op::fsin;
    case GLSLstd450Cos:         return Op::fcos;
    case GLSLstd450Exp2:        return Op::fexp2;
    case GLSLstd450Log2:        return Op::flog2;
    case GLSLstd450Sqrt:        return Op::fsqrt;
    case GLSLstd450InverseSqrt: return Op::frsq;
    case GLSLstd450NMin:
    case GLSLstd450FMin:        return Op::fmin;
    case GLSLstd450UMin:        return Op::umin;
    case GLSLstd450SMin:        return Op::imin;
    case GLSLstd450NMax:
    case GLSLstd450FMax:        return Op::fmax;
    case GLSLstd450UMax:        return Op::umax;
    case GLSLstd450SMax:        return Op::imax;
    case GLSLstd450Fma:         return Op::ffma;
    case GLSLstd450FindILsb:    return Op::find_lsb;
    case GLSLstd450FindSMsb:    return Op::ifind_msb;
    case GLSLstd450FindUMsb:    return Op::ufind_msb;
    default:                    return Op::nop;
  }
  // clang-format on
}

// kNoValue for an instruction that is no function of a float from each operand.
Value expand_float(FloatMath math, uint32_t number, Value x, Value y, Value z) {
  // clang-format off
  switch (number) {
    case GLSLstd450FSign:      return math.sign(x);
    case GLSLstd450Radians:    return math.scale(x, std::numbers::pi / 180);
    case GLSLstd450Degrees:    return math.scale(x, 180 / std::numbers::pi);
    case GLSLstd450Tan:        return math.tan(x);
    case GLSLstd450Asin:       return math.asin(x);
    case GLSLstd450Acos:       return math.acos(x);
    case GLSLstd450Atan:       return math.atan(x);
    case GLSLstd450Sinh:       return math.sinh(x);
    case GLSLstd450Cosh:       return math.cosh(x);
    case GLSLstd450Tanh:       return math.tanh(x);
    case GLSLstd450Asinh:      return math.asinh(x);
    case GLSLstd450Acosh:      return math.acosh(x);
    case GLSLstd450Atanh:      return math.atanh(x);
    case GLSLstd450Atan2:      return math.atan2(x, y);
    case GLSLstd450Pow:        return math.pow(x, y);
    case GLSLstd450Exp:        return math.exp(x);
    case GLSLstd450Log:        return math.log(x);
    case GLSLstd450NClamp:
    case GLSLstd450FClamp:     return math.clamp(x, y, z);
    case GLSLstd450FMix:       return math.mix(x, y, z);
    case GLSLstd450Step:       return math.step(x, y);
    case GLSLstd450SmoothStep: return math.smooth_step(x, y, z);
    default:                   return kNoValue;
  }
  // clang-format on
}

// Several small numbers in one word, the first in its lowest bits.
struct Packing {
  unsigned count;
  bool is_signed;

  unsigned bits() const { return 32 / count; }
  double largest() const { return static_cast<double>(low_mask(bits() - is_signed)); }
};

class GlslInstruction {
 public:
  GlslInstruction(Context& context, Memory& memory, Instruction instruction)
      : context_(context),
        builder_(context.builder),
        memory_(memory),
        instruction_(instruction),
        number_(instruction[kNumberWord]),
        type_(context.value_type(instruction[1])),
        result_(context.allocate(type_)) {}

  void translate() {
    compute();
    if (type_.numeric.base == Base::real) flush_moved_floats(context_, {result_, type_.scalars});
    context_.define(instruction_[2], type_, result_);
  }

 private:
  uint32_t operand_id(unsigned index) const { return instruction_.at(kFirstOperandWord + index); }
  Operand operand(unsigned index, Numeric shape) {
    return context_.operand(operand_id(index), shape);
  }
  const Type& operand_type(unsigned index) { return *context_.parts(operand_id(index)).type; }
  FloatMath math(Numeric shape) { return {builder_, shape.scalar()}; }

  void compute() {
    // clang-format off
    switch (number_) {
      case GLSLstd450SAbs:
      case GLSLstd450SSign:
      case GLSLstd450UMin:
      case GLSLstd450SMin:
      case GLSLstd450UMax:
      case GLSLstd450SMax:
      case GLSLstd450UClamp:
      case GLSLstd450SClamp:          return componentwise(as_vector(type_, Base::integer));
      case GLSLstd450FindILsb:
      case GLSLstd450FindSMsb:
      case GLSLstd450FindUMsb:        return find_bit();
      case GLSLstd450NMin:
      case GLSLstd450NMax:
      case GLSLstd450NClamp:          return dropping_nans();
      case GLSLstd450Modf:
      case GLSLstd450Frexp:           return split_through_pointer();
      case GLSLstd450ModfStruct:
      case GLSLstd450FrexpStruct:     return split_into_structure();
      case GLSLstd450Ldexp:           return ldexp();
      case GLSLstd450PackSnorm4x8:    return pack({4, true});
      case GLSLstd450PackUnorm4x8:    return pack({4, false});
      case GLSLstd450PackSnorm2x16:   return pack({2, true});
      case GLSLstd450PackUnorm2x16:   return pack({2, false});
      case GLSLstd450PackHalf2x16:    return pack_halves();
      case GLSLstd450UnpackSnorm4x8:  return unpack({4, true});
      case GLSLstd450UnpackUnorm4x8:  return unpack({4, false});
      case GLSLstd450UnpackSnorm2x16: return unpack({2, true});
      case GLSLstd450UnpackUnorm2x16: return unpack({2, false});
      case GLSLstd450UnpackHalf2x16:  return unpack_halves();
      case GLSLstd450PackDouble2x32:  return pack_double();
      case GLSLstd450UnpackDouble2x32: return unpack_double();
      case GLSLstd450Determinant:
      case GLSLstd450MatrixInverse:   return of_square_matrix();
      case GLSLstd450Length:
      case GLSLstd450Distance:        return length_or_distance();
      case GLSLstd450Cross:           return cross_product();
      case GLSLstd450Normalize:       return normalize();
      case GLSLstd450FaceForward:     return face_forward();
      case GLSLstd450Reflect:         return reflect();
      case GLSLstd450Refract:         return refract();
      case GLSLstd450InterpolateAtCentroid:
      case GLSLstd450InterpolateAtSample:
      case GLSLstd450InterpolateAtOffset:
        return interpolate_at(context_, memory_, instruction_, type_, result_);
      default:                        return componentwise(as_vector(type_, Base::real));
    }
    // clang-format on
  }

  void componentwise(Numeric shape) {
    const Entry* entry = find_glsl_instruction(number_);
    if (!entry) malformed("GLSL.std.450 has no instruction {}", number_);
    if (shape.bits == 64 && number_ >= GLSLstd450Radians && number_ <= GLSLstd450Log2) {
      malformed("{} takes no doubles", entry->name);
    }
    const unsigned count = entry->operand_count;
    std::array<const Value*, 3> operands = {};
    for (unsigned i = 0; i < count; ++i) operands[i] = operand(i, shape).values;
    const Op op = direct_op(number_);
    for (unsigned component = 0; component < shape.components; ++component) {
      std::array<Value, 3> sources = {};
      for (unsigned i = 0; i < count; ++i) sources[i] = operands[i][component];
      result_[component] = op != Op::nop
                               ? builder_.emit({op, shape.scalar(), {sources.data(), count}})
                               : expand(shape, sources[0], sources[1], sources[2]);
      if (!result_[component]) unsupported("{} is not supported", entry->name);
    }
  }

  Value expand(Numeric shape, Value x, Value y, Value z) {
    switch (number_) {
      case GLSLstd450SSign:
        y = builder_.constant(shape.scalar(), low_mask(shape.bits));
        z = builder_.constant(shape.scalar(), 1);
        [[fallthrough]];
      case GLSLstd450SClamp:
        return builder_.imin(builder_.imax(x, y), z);
      case GLSLstd450UClamp:
        return builder_.umin(builder_.umax(x, y), z);
      default:
        break;
    }
    // In halves, the many steps of these would lose too much.
    if (shape.bits == 16 && number_ >= GLSLstd450Tan && number_ <= GLSLstd450Log) {
      x = builder_.f2f(nir::kWord, x);
      if (y) y = builder_.f2f(nir::kWord, y);
      return builder_.f2f(shape.scalar(), expand_float(math(kReal32), number_, x, y, z));
    }
    return expand_float(math(shape), number_, x, y, z);
  }

  // Of any size, with as many components as the result.
  Operand integer_operand(unsigned index) {
    return operand(index,
                   as_vector(operand_type(index), Base::integer).with(type_.numeric.components));
  }

  void find_bit() {
    const nir::Type scalar = as_vector(type_, Base::integer).scalar();
    const Operand x = integer_operand(0);
    for (unsigned i = 0; i < x.size(); ++i) {
      const Value index = builder_.emit(direct_op(number_), nir::kWord, {x[i]});
      result_[i] = resize(builder_, Op::i2i, scalar, index);
    }
  }

  void dropping_nans() {
    const ExactScope exact(builder_);
    componentwise(as_vector(type_, Base::real));
  }

  // Modf gives the fraction and the whole number, and Frexp the mantissa and the exponent.
  void split(Numeric shape, const Type& second_type, Value* second) {
    const Operand x = operand(0, shape);
    const bool is_modf = number_ == GLSLstd450Modf || number_ == GLSLstd450ModfStruct;
    require_type(second_type,
                 is_modf ? shape : as_vector(second_type, Base::integer).with(shape.components));
    for (unsigned i = 0; i < shape.components; ++i) {
      second[i] = is_modf ? builder_.ftrunc(x[i])
                          : resize(builder_, Op::i2i, second_type.numeric.scalar(),
                                   builder_.frexp_exponent(x[i]));
      result_[i] = is_modf ? math(shape).fraction(x[i], second[i]) : builder_.frexp_mantissa(x[i]);
    }
  }

  void split_through_pointer() {
    const Pointer& pointer = context_.pointer(operand_id(1));
    Vector second = {};
    split(as_vector(type_, Base::real), *pointer.pointee, second.data());
    memory_.store(pointer, second.data());
  }

  void split_into_structure() {
    if (type_.kind != Type::Kind::structure || type_.length != 2) {
      malformed("expected a structure of 2 but found {}", describe(type_));
    }
    split(as_vector(type_.part(0), Base::real), type_.part(1), result_ + type_.first_scalar_of(1));
  }

  void ldexp() {
    const Numeric shape = as_vector(type_, Base::real);
    const Operand x = operand(0, shape);
    const Operand exponents = integer_operand(1);
    for (unsigned i = 0; i < shape.components; ++i) {
      Value exponent = exponents[i];
      if (const nir::Type type = builder_.type_of(exponent); type.bits() == 64) {
        exponent = builder_.imin(exponent, builder_.constant(type, INT32_MAX));
        exponent = builder_.imax(exponent, builder_.constant(type, ~uint64_t{INT32_MAX}));
      }
      result_[i] = builder_.ldexp(x[i], resize(builder_, Op::i2i, nir::kWord, exponent));
    }
  }

  void pack(Packing packing) {
    require_type(type_, kInteger32);
    const Operand vector = operand(0, kReal32.with(packing.count));
    FloatMath real = math(kReal32);
    const Value one = real.number(1);
    for (unsigned i = 0; i < packing.count; ++i) {
      const Value clamped = packing.is_signed ? real.clamp(vector[i], real.number(-1), one)
                                              : builder_.fsat(vector[i]);
      const Value rounded = builder_.fround_even(real.scale(clamped, packing.largest()));
      Value field = builder_.emit(packing.is_signed ? Op::f2i : Op::f2u, nir::kWord, {rounded});
      if (packing.is_signed && i + 1 < packing.count) {
        field = builder_.iand(field, builder_.constant(nir::kWord, low_mask(packing.bits())));
      }
      *result_ =
          i == 0 ? field
                 : builder_.ior(*result_, builder_.ishl(field, builder_.u32(i * packing.bits())));
    }
  }

  void unpack(Packing packing) {
    require_type(type_, kReal32.with(packing.count));
    const Value word = operand(0, kInteger32)[0];
    FloatMath real = math(kReal32);
    const Value width = builder_.u32(packing.bits());
    for (unsigned i = 0; i < packing.count; ++i) {
      const Value offset = builder_.u32(i * packing.bits());
      const Value field = packing.is_signed
                              ? builder_.i2f(nir::kWord, builder_.ibfe(word, offset, width))
                              : builder_.u2f(nir::kWord, builder_.ubfe(word, offset, width));
      result_[i] = real.scale(field, 1 / packing.largest());
      if (packing.is_signed) result_[i] = builder_.fmax(result_[i], real.number(-1));
    }
  }

  void pack_halves() {
    require_type(type_, kInteger32);
    const Operand vector = operand(0, kReal32.with(2));
    *result_ = builder_.pack_halves(vector[0], vector[1]);
  }

  void unpack_halves() {
    require_type(type_, kReal32.with(2));
    const Value word = operand(0, kInteger32)[0];
    result_[0] = unpack_half(word);
    result_[1] = unpack_half(builder_.ushr(word, builder_.u32(16)));
  }

  Value unpack_half(Value word) {
    if (context_.flushes_denormals(16)) {
      const Value exponent = builder_.iand(word, builder_.u32(kExponent16));
      const Value is_denormal = builder_.ieq(exponent, builder_.u32(0));
      word = builder_.select(is_denormal, builder_.iand(word, builder_.u32(kSign16)), word);
    }
    return builder_.unpack_low_half(word);
  }

  void pack_double() {
    require_type(type_, Numeric::of(Base::real, 64));
    const Operand words = operand(0, kInteger32.with(2));
    *result_ = builder_.join_words(words[0], words[1]);
  }

  void unpack_double() {
    require_type(type_, kInteger32.with(2));
    const Value real = operand(0, Numeric::of(Base::real, 64))[0];
    result_[0] = builder_.u2u(nir::kWord, real);
    result_[1] = builder_.upper_word(real);
  }

  void of_square_matrix() {
    Numeric shape = as_matrix(operand_type(0));
    shape.columns = shape.components;
    const Operand matrix = operand(0, shape);
    if (number_ == GLSLstd450Determinant) {
      require_type(type_, shape.with(1));
      *result_ = determinant(builder_, matrix.values, shape.columns);
    } else {
      require_type(type_, shape);
      inverse(builder_, matrix.values, shape.columns, result_);
    }
  }

  void length_or_distance() {
    const Numeric shape = as_vector(operand_type(0), Base::real);
    require_type(type_, shape.with(1));
    const Operand x = operand(0, shape);
    Vector scalars = {};
    for (unsigned i = 0; i < shape.components; ++i) {
      const bool is_length = number_ == GLSLstd450Length;
      scalars[i] = is_length ? x[i] : math(shape).subtract(x[i], operand(1, shape)[i]);
    }
    const std::span<const Value> vector(scalars.data(), shape.components);
    *result_ = shape.components == 1 ? builder_.fabs(vector[0])
                                     : builder_.fsqrt(dot(builder_, vector, vector));
  }

  void cross_product() {
    const Numeric shape = as_vector(type_, Base::real).with(3);
    require_type(type_, shape);
    const Operand x = operand(0, shape);
    cross(builder_, x.values, operand(1, shape).values, result_);
  }

  void normalize() {
    const Numeric shape = as_vector(type_, Base::real);
    const Operand x = operand(0, shape);
    if (shape.components == 1) {
      *result_ = math(shape).sign(x[0]);
      return;
    }
    const Value factor = builder_.frsq(dot(builder_, x.scalars(), x.scalars()));
    for (unsigned i = 0; i < shape.components; ++i) result_[i] = builder_.fmul(x[i], factor);
  }

  void face_forward() {
    const Numeric shape = as_vector(type_, Base::real);
    const Operand normal = operand(0, shape);
    const Operand incident = operand(1, shape);
    const Operand reference = operand(2, shape);
    const Value faces =
        math(shape).is_negative(dot(builder_, reference.scalars(), incident.scalars()));
    for (unsigned i = 0; i < shape.components; ++i) {
      result_[i] = builder_.select(faces, normal[i], builder_.fneg(normal[i]));
    }
  }

  void reflect() {
    const Numeric shape = as_vector(type_, Base::real);
    const Operand incident = operand(0, shape);
    const Operand normal = operand(1, shape);
    const Value factor = math(shape).scale(dot(builder_, normal.scalars(), incident.scalars()), -2);
    for (unsigned i = 0; i < shape.components; ++i) {
      result_[i] = builder_.fadd(incident[i], builder_.fmul(factor, normal[i]));
    }
  }

  void refract() {
    const Numeric shape = as_vector(type_, Base::real);
    const Operand incident = operand(0, shape);
    const Operand normal = operand(1, shape);
    const Value eta = resize(builder_, Op::f2f, shape.scalar(),
                             operand(2, as_scalar(operand_type(2), Base::real))[0]);
    FloatMath real = math(shape);
    const Value one = real.number(1);
    const Value zero = real.number(0);
    const Value cosine = dot(builder_, normal.scalars(), incident.scalars());
    const Value sine_squared = real.subtract(one, builder_.fmul(cosine, cosine));
    const Value k = real.subtract(one, builder_.fmul(builder_.fmul(eta, eta), sine_squared));
    const Value root = builder_.fsqrt(k);
    const Value factor = builder_.fadd(builder_.fmul(eta, cosine), root);
    const Value is_reflected = real.is_negative(k);
    for (unsigned i = 0; i < shape.components; ++i) {
      const Value along = builder_.fmul(eta, incident[i]);
      const Value refracted = real.subtract(along, builder_.fmul(factor, normal[i]));
      result_[i] = builder_.select(is_reflected, zero, refracted);
    }
  }

  Context& context_;
  Builder& builder_;
  Memory& memory_;
  Instruction instruction_;
  uint32_t number_;
  const Type& type_;
  Value* result_;
};

}  // namespace

void translate_glsl(Context& context, Memory& memory, Instruction instruction) {
  GlslInstruction(context, memory, instruction).translate();
}

}  // namespace scoria::vtn
