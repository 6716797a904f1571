#include "compiler/dxil/lower/target.h"

#include "compiler/dxil/lower/floats.h"
#include "compiler/nir/evaluate.h"
#include "compiler/nir/lower/alu.h"
#include "compiler/nir/lower/bits.h"
#include "compiler/nir/lower/sizes.h"
#include "compiler/nir/lower/subgroups.h"

namespace scoria::dxil {
namespace {

using nir::Builder;
using nir::kNoValue;
using nir::kWord;
using nir::Op;
using nir::Operation;
using nir::Value;

// DXIL lacks these at 16 and 64 bits, or drivers may, as no HLSL of the time gives them.
constexpr nir::OpSet kOnlyOnWords = {Op::umul_high, Op::imul_high, Op::bit_reverse, Op::bit_count,
                                     Op::find_lsb,  Op::ufind_msb, Op::ifind_msb};
constexpr nir::OpSet kOnExponents = {Op::ldexp, Op::frexp_mantissa, Op::frexp_exponent};

nir::OpSet lowered_ops() {
  nir::OpSet ops;
  for (unsigned number = 0; number < nir::kOpCount; ++number) {
    const auto op = static_cast<Op>(number);
    if (!info(op).is(nir::kTraitPlaceless | nir::kTraitMarker)) ops.insert(op);
  }
  return ops;
}

void check_float_mode(nir::FloatMode mode, ShaderModel model) {
  if (mode.denormals(32) != nir::Denormals::any) {
    require_model(model, kWithDenormalModes, "a mode for the denormals of 32-bit floats");
  }
  for (const unsigned bits : {16U, 64U}) {
    if (mode.denormals(bits) != nir::Denormals::flush) continue;
    cannot_express(fmt::format("flushing the denormals of {}-bit floats", bits));
  }
}

Value lower_imod(Builder& b, Value dividend, Value divisor) {
  const Value zero = b.constant(b.type_of(divisor), 0);
  const Value remainder = b.irem(dividend, divisor);
  const Value signs_differ = b.ilt(b.ixor(remainder, divisor), zero);
  const Value wraps = b.iand(signs_differ, b.ine(remainder, zero));
  return b.select(wraps, b.iadd(remainder, divisor), remainder);
}

Value lower_half_sum(Builder& b, Value first, Value second) {
  const Value carries = b.iand(first, second);
  return b.iadd(carries, b.ushr(b.ixor(first, second), b.u32(1)));
}

Value lower_dot(Builder& b, const Operation& operation) {
  const Op field = operation.op == Op::udot4x8 ? Op::ubfe : Op::ibfe;
  Value sum = operation.sources[2];
  for (uint32_t bit = 0; bit < 32; bit += 8) {
    const Value left = b.emit(field, kWord, {operation.sources[0], b.u32(bit), b.u32(8)});
    const Value right = b.emit(field, kWord, {operation.sources[1], b.u32(bit), b.u32(8)});
    sum = b.iadd(sum, b.imul(left, right));
  }
  return sum;
}

Value lower_ballot(Builder& b, const Operation& operation) {
  if (operation.type.bits() == 32) return kNoValue;
  const Value words = b.ballot(nir::Type(32, 4), operation.sources[0]);
  std::array<Value, 2> masks = {};
  for (unsigned i = 0; i < operation.type.components(); ++i) {
    const Value low = b.extract(words, 2 * i);
    masks[i] = b.join_words(low, b.extract(words, 2 * i + 1));
  }
  return b.vec(std::span(masks).first(operation.type.components()));
}

Value lower_scan(Builder& b, const Operation& operation) {
  const Op op = operation.reduction().op;
  if (op != Op::iadd && op != Op::imul && op != Op::fadd && op != Op::fmul) {
    return lower_reduction(b, operation, kLargestWave);
  }
  if (operation.op == Op::exclusive_scan) return kNoValue;
  const Value data = operation.sources[0];
  return b.emit(op, operation.type, {b.exclusive_scan(data, {op}), data});
}

Value lower_quad_swizzle(Builder& b, const Operation& operation) {
  const Value lane = b.lane_id();
  const Value place = b.ishl(b.iand(lane, b.u32(3)), b.u32(1));
  const Value chosen = b.iand(b.ushr(b.u32(operation.immediate), place), b.u32(3));
  return b.shuffle(operation.sources[0], b.ior(b.iand(lane, b.u32(~3U)), chosen));
}

// A row of invocations fills its waves in order. Other shapes may be tiled.
Value lower_subgroup_id(Builder& b) {
  const nir::Interface& interface = b.shader().interface;
  if (interface.workgroup_invocations() != interface.workgroup_size[0]) return kNoValue;
  const Value index = b.local_id(0);
  return b.ushr(index, b.find_lsb(b.subgroup_size()));
}

}  // namespace

Target::Target(ShaderModel model) : Lowering(lowered_ops()), model_(model), accesses_(model) {}

bool Target::can_access(Op op, nir::Type type, unsigned alignment, bool /*divergent*/) const {
  return Accesses::is_worth_combining(op, type, alignment);
}

nir::Lowering& Target::lowering(const nir::Shader& shader) {
  check_float_mode(shader.interface.float_mode, model_);
  accesses_.choose_shared_cells(shader);
  return *this;
}

Value Target::lower(Builder& builder, const Operation& operation) {
  const nir::OpInfo& op_info = info(operation.op);
  if (op_info.is(nir::kTraitAlu)) return lower_alu(builder, operation);
  if (op_info.immediate == nir::Immediate::access) return accesses_.lower(builder, operation);
  switch (operation.op) {
    case Op::ballot:
      return lower_ballot(builder, operation);
    case Op::inclusive_scan:
    case Op::exclusive_scan:
      return lower_scan(builder, operation);
    case Op::clustered_reduce:
      return lower_clusters(builder, operation);
    case Op::quad_swizzle:
      return lower_quad_swizzle(builder, operation);
    case Op::subgroup_id:
      return lower_subgroup_id(builder);
    default:
      return kNoValue;
  }
}

// `sizes` has the bits of the result and of the sources.
bool Target::must_widen(Op op, unsigned sizes) const {
  if (sizes & 8) return true;
  if (!(sizes & 16)) return false;
  return model_ < kWith16Bits || kOnlyOnWords.contains(op) || kOnExponents.contains(op) ||
         op == Op::u2f || op == Op::i2f || (op == Op::f2f && (sizes & 64));
}

Value Target::lower_alu(Builder& b, const Operation& operation) {
  const Op op = operation.op;
  const std::span<const Value> sources = operation.sources;
  const nir::Type type = b.type_of(sources[sizing_source(op)]);
  if (must_widen(op, operation.type.bits() | type.bits())) {
    if (const Value widened = widen_alu(b, operation)) return widened;
  }
  if (type.bits() == 64) {
    if (kOnlyOnWords.contains(op)) return lower_int64(b, operation);
    if (const Value expanded = lower_double(b, operation)) return expanded;
  }
  switch (op) {
    case Op::umul_high:
    case Op::imul_high:
      return lower_multiply_high(b, operation);
    case Op::uhadd:
      return lower_half_sum(b, sources[0], sources[1]);
    case Op::imod:
      return lower_imod(b, sources[0], sources[1]);
    case Op::bit_select:
      return lower_bit_select(b, operation);
    case Op::udot4x8:
    case Op::idot4x8:
      return model_ < kWithPackedDots ? lower_dot(b, operation) : kNoValue;
    case Op::ldexp:
      return scale_by_power_of_two(b, sources[0], sources[1]);
    case Op::frexp_mantissa:
      return split_float(b, sources[0]).mantissa;
    case Op::frexp_exponent:
      return split_float(b, sources[0]).exponent;
    case Op::f2f:
      return operation.type.bits() == 16 && type == kWord ? round_before(b, operation) : kNoValue;
    case Op::pack_halves:
      return round_before(b, operation);
    default:
      return kNoValue;
  }
}

// Direct3D may convert to halves towards zero, and nir rounds to nearest.
Value Target::round_before(Builder& b, const Operation& operation) {
  if (is_rounded_) return kNoValue;
  std::array<Value, 2> sources = {};
  const size_t count = operation.sources.size();
  for (size_t i = 0; i < count; ++i) sources[i] = round_to_half(b, operation.sources[i]);
  is_rounded_ = true;
  const Value result = b.emit({operation.op, operation.type, {sources.data(), count}});
  is_rounded_ = false;
  return result;
}

Value Target::lower_double(Builder& b, const Operation& operation) {
  if (operation.op != Op::fsqrt && operation.op != Op::frsq) {
    return lower_double_rounding(b, operation);
  }
  if (is_estimating_) return estimate_double_root(b, operation);
  is_estimating_ = true;
  const Value result = refine_estimate(b, operation);
  is_estimating_ = false;
  return result;
}

}  // namespace scoria::dxil
