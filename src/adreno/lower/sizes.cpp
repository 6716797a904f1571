#include "adreno/lower/sizes.h"

#include <algorithm>

#include "compiler/nir/evaluate.h"
#include "compiler/nir/lower/narrow_access.h"
#include "compiler/nir/lower/sizes.h"
#include "util/bits.h"
#include "util/half.h"

namespace scoria::adreno {
namespace {

using nir::Builder;
using nir::kNoValue;
using nir::kWord;
using nir::Op;
using nir::Operation;
using nir::Type;
using nir::Value;

constexpr unsigned kWordBytes = 4;
constexpr unsigned kMostComponents = 4;

// clang-format off
constexpr nir::OpSet kOnBytes = {
    Op::iadd, Op::isub, Op::imul, Op::iand, Op::ior, Op::ixor, Op::inot, Op::bit_select, Op::select,
    Op::u2u, Op::i2i};
constexpr nir::OpSet kAlsoOnHalves = {
    Op::iabs, Op::imin, Op::imax, Op::umin, Op::umax, Op::ishl, Op::ushr, Op::ishr,
    Op::ieq, Op::ine, Op::ilt, Op::ige, Op::ult, Op::uge, Op::feq, Op::fneu, Op::flt, Op::fge,
    Op::fneg, Op::fabs, Op::fadd, Op::fmul, Op::ffma, Op::fdiv, Op::fmin, Op::fmax, Op::fsat,
    Op::ffloor, Op::fceil, Op::ftrunc, Op::fround_even, Op::ffract,
    Op::frcp, Op::fsqrt, Op::frsq, Op::fexp2, Op::flog2,
    Op::f2f, Op::u2f, Op::i2f, Op::f2u, Op::f2i};
// clang-format on

// It does not wait for the rules, so that only a phi is ever taken apart.
Value take_word(Builder& b, Value wide, bool upper) {
  const nir::Instr instr = b.shader()[wide];
  if (instr.op == Op::join_words) return instr.words[upper];
  if (instr.op == Op::constant)
    return b.u32(upper ? high_word(instr.bits()) : low_word(instr.bits()));
  return instr.op == Op::undef ? b.undef(kWord) : kNoValue;
}

// In bytes, for an access of several components.
unsigned narrowest_access(const Capabilities& can, Op op) {
  switch (op) {
    case Op::load_shared:
    case Op::store_shared:
    case Op::load_private:
    case Op::store_private:
      return 1;
    case Op::load_uniform:
    case Op::load_push_constant:
    case Op::load_constant_data:
      return kWordBytes;
    default:
      return can.has_16bit_storage ? 2 : kWordBytes;
  }
}

// A part of an access, which starts `skipped` bytes into it.
Value access_part(Builder& b, const Operation& operation, unsigned skipped, Type type, Value data) {
  std::array<Value, nir::kMaxFixedSources> sources = {};
  const size_t source_count = operation.sources.size();
  std::copy_n(operation.sources.begin(), source_count, sources.begin());
  nir::Access access = operation.access();
  if (skipped != 0) {
    Value& offset = sources[source_count - (data ? 2 : 1)];
    offset = b.iadd(offset, b.u32(skipped));
    access.alignment_log2 = std::min<unsigned>(access.alignment_log2, std::countr_zero(skipped));
  }
  if (data) sources[source_count - 1] = data;
  return b.emit(
      {operation.op, type, {sources.data(), source_count}, std::bit_cast<uint32_t>(access)});
}

Value load_wide(Builder& b, const Operation& load) {
  std::array<Value, Type::kMaxComponents> components = {};
  const unsigned words = 2 * load.type.components();
  for (unsigned first = 0; first < words; first += kMostComponents) {
    const unsigned count = std::min(words - first, kMostComponents);
    const Value loaded = access_part(b, load, first * kWordBytes, Type(32, count), kNoValue);
    for (unsigned word = 0; word < count; word += 2) {
      const Value low = b.extract(loaded, word);
      components[(first + word) / 2] = b.join_words(low, b.extract(loaded, word + 1));
    }
  }
  return b.vec({components.data(), load.type.components()});
}

Value store_wide(Builder& b, const Operation& store) {
  const Value data = store.sources.back();
  const unsigned words = 2 * b.type_of(data).components();
  for (unsigned first = 0; first < words; first += kMostComponents) {
    const unsigned count = std::min(words - first, kMostComponents);
    std::array<Value, kMostComponents> parts = {};
    for (unsigned word = 0; word < count; word += 2) {
      const Value component = b.extract(data, (first + word) / 2);
      parts[word] = b.u2u(kWord, component);
      parts[word + 1] = b.upper_word(component);
    }
    access_part(b, store, first * kWordBytes, Type(), b.vec({parts.data(), count}));
  }
  return data;
}

// Whole halves go as they are, and any other byte by itself.
Value store_bytes(Builder& b, const Operation& store) {
  const Value data = store.sources.back();
  const unsigned count = b.type_of(data).components();
  std::array<Value, Type::kMaxComponents> bytes = {};
  for (unsigned index = 0; index < count; ++index) bytes[index] = b.extract(data, index);
  const unsigned paired = store.access().alignment_log2 == 0 ? 0 : count - count % 2;
  if (paired == count) return lower_narrow_access(b, store, 2);
  if (paired != 0) access_part(b, store, 0, Type(), b.vec({bytes.data(), paired}));
  for (unsigned index = paired; index < count; ++index)
    access_part(b, store, index, Type(), bytes[index]);
  return data;
}

}  // namespace

Value lower_alu_size(Builder& builder, const Operation& operation) {
  const Op op = operation.op;
  const Value sized = operation.sources[sizing_source(op)];
  const unsigned sizes = operation.type.bits() | builder.type_of(sized).bits();
  if (sizes & 64) {
    const bool takes_word = op == Op::upper_word || (op == Op::u2u && operation.type == kWord);
    return takes_word ? take_word(builder, sized, op == Op::upper_word)
                      : lower_int64(builder, operation);
  }
  if (!(sizes & (8 | 16)) || kOnBytes.contains(op)) return kNoValue;
  return !(sizes & 8) && kAlsoOnHalves.contains(op) ? kNoValue : widen_alu(builder, operation);
}

bool may_be_stored_denormal(const nir::Shader& shader, Value half) {
  if (shader.interface.float_mode.denormals(16) == nir::Denormals::flush) return false;
  const Op op = shader.op(shader.op(half) == Op::extract ? shader.source(half, 0) : half);
  return !info(op).is(nir::kTraitFloating) && op != Op::load_shared;
}

// The magnitude's bits, in units of the least denormal, are the value up to the least exponent and
// fall short of it from there on.
Value restore_denormal(Builder& b, Value half, Value converted) {
  constexpr float kLeastDenormal = 0x1p-24F;
  const Value magnitude = b.iand(half, b.constant(Type(16), kSign16 - 1));
  const Value units = b.u2f(kWord, magnitude);
  const Value small = b.fmul(units, b.f32(kLeastDenormal));
  const Value sign = b.iand(converted, b.f32(-0.0F));
  return b.umax(converted, b.ior(small, sign));
}

Value lower_access_size(const Capabilities& can, Builder& builder, const Operation& operation) {
  const bool is_store = info(operation.op).is(nir::kTraitStore);
  const Type type = is_store ? builder.type_of(operation.sources.back()) : operation.type;
  if (type.bits() == 32) return kNoValue;
  if (type.bits() == 64)
    return is_store ? store_wide(builder, operation) : load_wide(builder, operation);
  const unsigned narrowest = narrowest_access(can, operation.op);
  if (can.has_8bit_storage && narrowest == 2 && type.bits() == 8) {
    if (type.components() == 1) return kNoValue;
    if (is_store) return store_bytes(builder, operation);
  }
  return lower_narrow_access(builder, operation, narrowest);
}

bool is_worth_combining(const Capabilities& can, Op op, Type type, unsigned alignment) {
  constexpr unsigned kVec4Bytes = kMostComponents * kWordBytes;
  if (type.bytes() > kVec4Bytes) return false;
  // These become accesses of words, which neighbours share.
  if (type.scalar().bytes() < narrowest_access(can, op)) return true;
  // ldc stays within a vec4.
  if (op == Op::load_uniform || op == Op::load_constant_data) return alignment >= kVec4Bytes;
  return type.components() <= kMostComponents;
}

}  // namespace scoria::adreno
