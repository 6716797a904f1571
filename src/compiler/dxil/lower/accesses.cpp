// Each step makes simpler accesses, which come back here through the builder.
#include "compiler/dxil/lower/accesses.h"

#include "compiler/nir/lower/narrow_access.h"
#include "util/bits.h"

namespace scoria::dxil {

using nir::Atomic;
using nir::Builder;
using nir::kNoValue;
using nir::kWord;
using nir::Op;
using nir::Operation;
using nir::Type;
using nir::Value;

namespace {

constexpr Type kLong(64);
constexpr unsigned kWordBytes = 4;
constexpr unsigned kMostComponents = 4;
constexpr unsigned kMostBytes = kMostComponents * kWordBytes;

constexpr nir::OpSet kOnGlobal = {Op::load_global, Op::store_global, Op::atomic_global,
                                  Op::compare_swap_global};
constexpr nir::OpSet kOnBuffer = {Op::load_buffer, Op::store_buffer, Op::atomic_buffer,
                                  Op::compare_swap_buffer};
constexpr nir::OpSet kOnShared = {Op::load_shared, Op::store_shared, Op::atomic_shared,
                                  Op::compare_swap_shared};
constexpr nir::OpSet kOnRows = {Op::load_uniform, Op::load_push_constant};

// By nir::Atomic.
constexpr Op kAtomicOps[] = {Op::nop,  Op::iadd, Op::imin, Op::imax, Op::umin,
                             Op::umax, Op::iand, Op::ior,  Op::ixor, Op::nop};

bool is_atomic(Op op) { return !info(op).is(nir::kTraitLoad | nir::kTraitStore); }

// Of two words, or of a word and its two halves.
Value half_of(Builder& b, Value whole, unsigned index) {
  if (b.type_of(whole) == kLong) return index ? b.upper_word(whole) : b.u2u(kWord, whole);
  return b.u2u(Type(16), index ? b.ushr(whole, b.u32(16)) : whole);
}

Value join_halves(Builder& b, Value low, Value high) {
  if (b.type_of(low) == kWord) return b.join_words(low, high);
  const Value lower = b.u2u(kWord, low);
  return b.ior(lower, b.ishl(b.u2u(kWord, high), b.u32(16)));
}

}  // namespace

// The sources of any access, by name. Those that it lacks are kNoValue.
struct Accesses::Parts {
  Parts(Builder& b, const Operation& operation) : op(operation.op), access(operation.access()) {
    std::array<Value, nir::kMaxFixedSources + 1> sources = {};
    const bool has_descriptor = kOnBuffer.contains(op) || op == Op::load_uniform;
    std::copy(operation.sources.begin(), operation.sources.end(), &sources[has_descriptor ? 0 : 1]);
    descriptor = sources[0];
    offset = sources[1];
    data = sources[2];
    expected = sources[3];
    type = data ? b.type_of(data) : operation.type;
  }

  bool is_store() const { return info(op).is(nir::kTraitStore); }

  Value emit(Builder& b) const {
    std::array sources = {descriptor, offset, data, expected};
    const auto end = std::remove(sources.begin(), sources.end(), kNoValue);
    const Value result = b.emit(
        {op, is_store() ? Type() : type, {sources.begin(), end}, std::bit_cast<uint32_t>(access)});
    return is_store() ? data : result;
  }

  // As accesses of up to `most` components of `bits`, which is its own size or half of that.
  Value split(Builder& b, unsigned bits, unsigned most) const {
    const unsigned count = type.bytes() * 8 / bits;
    const bool is_halved = bits != type.bits();
    std::array<Value, 2 * size_t{Type::kMaxComponents}> pieces = {};
    for (unsigned i = 0; data && i < count; ++i) {
      pieces[i] = is_halved ? half_of(b, b.extract(data, i / 2), i % 2) : b.extract(data, i);
    }
    for (unsigned first = 0; first < count; first += most) {
      const Type part_type(bits, std::min(most, count - first));
      Parts part = skipping(b, first * bits / 8, part_type);
      if (data) part.data = b.vec({&pieces[first], part_type.components()});
      const Value result = part.emit(b);
      for (unsigned i = 0; !data && i < part_type.components(); ++i) {
        pieces[first + i] = b.extract(result, i);
      }
    }
    if (data) return data;
    for (size_t i = 0; is_halved && i < type.components(); ++i) {
      pieces[i] = join_halves(b, pieces[2 * i], pieces[2 * i + 1]);
    }
    return b.vec({pieces.data(), type.components()});
  }

  Parts skipping(Builder& b, uint32_t bytes, Type part_type) const {
    Parts part = *this;
    part.type = part_type;
    if (bytes == 0) return part;
    part.offset = b.iadd(offset, b.u32(bytes));
    part.access.alignment_log2 = std::min<unsigned>(access.alignment_log2, std::countr_zero(bytes));
    return part;
  }

  Op op;
  nir::Access access;
  Type type;  // Of what is in memory.
  Value descriptor;
  Value offset;
  Value data;
  Value expected;
};

bool Accesses::is_worth_combining(Op op, Type type, unsigned alignment) {
  if (type.bytes() > kMostBytes) return false;
  // Narrow neighbours share the words that are loaded, or masked.
  if (type.bits() < 32) return true;
  return kOnRows.contains(op) ? alignment >= kMostBytes : kOnBuffer.contains(op);
}

void Accesses::choose_shared_cells(const nir::Shader& shader) {
  unsigned sizes = 0;
  unsigned indivisible_sizes = 0;
  for (const Value value : values(shader)) {
    const Op op = shader.op(value);
    if (!kOnShared.contains(op)) continue;
    const unsigned bits =
        shader.type(op == Op::store_shared ? shader.source(value, 1) : value).bits();
    sizes |= bits;
    if (is_atomic(op) || shader[value].access().is_volatile) indivisible_sizes |= bits;
  }
  if (indivisible_sizes & 64) {
    shared_cell_bits_ = 64;
  } else if (model_ >= kWith16Bits && (sizes & (8 | 16)) == 16 && indivisible_sizes == 0) {
    shared_cell_bits_ = 16;
  }
}

Value Accesses::keep(Builder& b, const Parts& access) {
  is_lowered_ = true;
  const Value result = access.emit(b);
  is_lowered_ = false;
  return result;
}

Value Accesses::lower(Builder& b, const Operation& operation) {
  if (is_lowered_) return kNoValue;
  const Op op = operation.op;
  if (kOnGlobal.contains(op)) cannot_express("buffer device addresses");
  const Parts access(b, operation);
  if (is_atomic(op)) return lower_atomic(b, access);

  const bool is_buffer = kOnBuffer.contains(op);
  const bool is_volatile = access.access.is_volatile && (is_buffer || kOnShared.contains(op));
  const unsigned cell_bits = kOnShared.contains(op) ? shared_cell_bits_ : 32;
  const bool has_halves = is_buffer ? model_ >= kWith16Bits && !is_volatile : cell_bits == 16;
  if (const Value in_words = lower_narrow_access(b, operation, has_halves ? 2 : kWordBytes)) {
    return in_words;
  }
  if (is_volatile) return lower_volatile(b, access);
  if (!is_buffer && !kOnRows.contains(op)) return lower_in_cells(b, access, cell_bits);

  if (access.type.bits() == 64) return access.split(b, 32, kMostComponents);
  if (!is_buffer) return load_from_rows(b, operation, access.descriptor, *this);
  if (access.type.components() <= kMostComponents) return kNoValue;
  return access.split(b, access.type.bits(), kMostComponents);
}

Value Accesses::load_row(Builder& b, Value descriptor, Value row) {
  const std::array sources = {descriptor, row};
  return keep(b, Parts(b, {descriptor ? Op::load_uniform : Op::load_push_constant,
                           Type(32, kMostComponents), std::span(sources).last(descriptor ? 2 : 1),
                           std::bit_cast<uint32_t>(nir::Access())}));
}

Value Accesses::lower_volatile(Builder& b, const Parts& access) {
  if (access.type.components() > 1) return access.split(b, access.type.bits(), 1);
  Parts atomic = access;
  atomic.op = access.descriptor ? Op::atomic_buffer : Op::atomic_shared;
  atomic.access = {.atomic = access.data ? Atomic::exchange : Atomic::ior,
                   .alignment_log2 = access.access.alignment_log2};
  if (!access.data) atomic.data = b.constant(access.type, 0);
  return atomic.emit(b);
}

Value Accesses::lower_atomic(Builder& b, const Parts& atomic) {
  if (atomic.type == kLong) {
    require_model(model_, kWithWideAtomics, "an atomic or volatile access of 64 bits");
  }
  return atomic.descriptor ? kNoValue : lower_in_cells(b, atomic, shared_cell_bits_);
}

Value Accesses::lower_in_cells(Builder& b, const Parts& access, unsigned cell_bits) {
  const unsigned bits = access.type.bits();
  if (bits > cell_bits) return access.split(b, bits / 2, 1);
  if (access.type.components() > 1) return access.split(b, bits, 1);
  if (bits < cell_bits) return update_half_of_cell(b, access);
  Parts cell = access;
  cell.offset = offset_in_units(b, access.offset, std::countr_zero(access.type.bytes()));
  return keep(b, cell);
}

// Any access of a word, where shared memory has cells of two.
Value Accesses::update_half_of_cell(Builder& b, const Parts& access) {
  const Value offset = b.iand(access.offset, b.u32(~(kLong.bytes() - 1)));
  const Value shift = b.ishl(b.iand(access.offset, b.u32(kWordBytes)), b.u32(3));
  const auto word_of = [&](Value cell) { return b.u2u(kWord, b.ushr(cell, shift)); };
  const nir::Access aligned = {.alignment_log2 = 3};
  const Value first = b.load_shared(kLong, offset, aligned);
  if (!access.data) return word_of(first);

  const nir::ConstructId loop = b.begin_loop();
  const Value cell = b.loop_phi(loop, first);
  const Value old = word_of(cell);
  Value word = access.data;
  if (access.expected) word = b.select(b.ieq(old, access.expected), word, old);
  if (const Op op = kAtomicOps[static_cast<size_t>(access.access.atomic)]; op != Op::nop) {
    word = b.emit(op, kWord, {old, word});
  }
  const Value changed = b.ixor(cell, b.ishl(b.u2u(kLong, b.ixor(old, word)), shift));
  const Value found = b.compare_swap_shared(offset, changed, cell, aligned);
  b.break_if(b.ieq(found, cell));
  b.set_next(cell, found);
  b.end_loop();
  return b.exit_phi(loop, {&old, 1});
}

}  // namespace scoria::dxil
