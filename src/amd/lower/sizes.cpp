#include "amd/lower/sizes.h"

#include <algorithm>

#include "compiler/nir/lower/sizes.h"
#include "util/bits.h"

namespace scoria::amd {
namespace {

using nir::Builder;
using nir::kNoValue;
using nir::kWord;
using nir::Op;
using nir::Operation;
using nir::Type;
using nir::Value;

constexpr nir::OpSet kNativeWide = {Op::iadd, Op::isub, Op::ishl, Op::ushr, Op::ishr,
                                    Op::ieq,  Op::ine,  Op::ilt,  Op::ige,  Op::ult,
                                    Op::uge,  Op::fneg, Op::fabs};

// The 32-bit integer ops whose low bits depend on low bits only, and those that exist for halves.
constexpr nir::OpSet kNativeNarrow = {
    Op::iadd,   Op::isub,  Op::imul,      Op::iand,        Op::ior,    Op::ixor, Op::inot,
    Op::select, Op::fneg,  Op::fabs,      Op::fadd,        Op::fmul,   Op::ffma, Op::fmin,
    Op::fmax,   Op::fsat,  Op::ffloor,    Op::fceil,       Op::ftrunc, Op::frcp, Op::fsqrt,
    Op::frsq,   Op::fexp2, Op::flog2,     Op::fround_even, Op::ffract, Op::feq,  Op::fneu,
    Op::flt,    Op::fge,   Op::bit_select};

// Folds even with a closed gate: the arguments were laid out for offsets that are constant.
Value add_offset(Builder& b, Value offset, uint32_t bytes) {
  if (bytes == 0) return offset;
  if (b.shader().is_constant(offset)) return b.u32(low_word(b.shader()[offset].bits()) + bytes);
  return b.iadd(offset, b.u32(bytes));
}

// Cuts a vector into the widest pieces that its alignment allows.
class AccessSplitter {
 public:
  AccessSplitter(Builder& builder, const Operation& operation, Type type)
      : b_(builder),
        operation_(operation),
        type_(type),
        size_(type.scalar().bytes()),
        is_store_(info(operation.op).is(nir::kTraitStore)) {
    std::copy(operation.sources.begin(), operation.sources.end(), sources_.begin());
    for (unsigned i = 0; is_store_ && i < type.components(); ++i) {
      components_[i] = b_.extract(sources_[operation.sources.size() - 1], i);
    }
  }

  Value run() {
    Value last = kNoValue;
    for (unsigned byte = 0; byte < type_.bytes(); byte += piece_at(byte).bytes()) {
      last = is_store_ ? store(byte) : load(byte);
    }
    return is_store_ ? last : b_.vec({components_.data(), type_.components()});
  }

 private:
  unsigned alignment_log2(unsigned byte) const {
    return std::min<unsigned>(operation_.access().alignment_log2, std::countr_zero(byte));
  }

  Type piece_at(unsigned byte) const {
    const unsigned left = type_.bytes() - byte;
    const unsigned unit =
        std::min(std::max(std::min(1U << alignment_log2(byte), std::bit_floor(left)), size_), 4U);
    return unit == 4 ? Type(32, std::min(left / 4, Type::kMaxComponents)) : Type(unit * 8);
  }

  Value emit(unsigned byte, Type result, Value data) {
    const size_t count = operation_.sources.size();
    std::array<Value, 3> sources = sources_;
    Value& offset = sources[count - (is_store_ ? 2 : 1)];
    offset = add_offset(b_, offset, byte);
    if (is_store_) sources[count - 1] = data;
    nir::Access access = operation_.access();
    access.alignment_log2 = alignment_log2(byte);
    return b_.emit(
        {operation_.op, result, {sources.data(), count}, std::bit_cast<uint32_t>(access)});
  }

  Value load(unsigned first) {
    const Type piece = piece_at(first);
    const Value loaded = emit(first, piece, kNoValue);
    for (unsigned byte = 0; byte < piece.bytes(); byte += size_) {
      Value part = b_.extract(loaded, byte / 4);
      if (size_ == 8) {
        part = b_.join_words(part, b_.extract(loaded, byte / 4 + 1));
      } else if (piece.bits() != type_.bits()) {
        if (piece.bits() < 32) part = b_.u2u(kWord, part);
        part = b_.u2u(type_.scalar(), b_.ushr(part, b_.u32(byte % 4 * 8)));
      }
      components_[(first + byte) / size_] = part;
    }
    return loaded;
  }

  // The word that load() made these parts of, if there is one.
  Value word_cut_into(std::span<const Value> parts) {
    const nir::Shader& shader = b_.shader();
    if (parts.size() < 2 || shader.op(parts[0]) != Op::u2u) return kNoValue;
    const Value word = shader.source(parts[0], 0);
    for (unsigned index = 1; index < parts.size(); ++index) {
      if (shader.op(parts[index]) != Op::u2u) return kNoValue;
      const Value shifted = shader.source(parts[index], 0);
      if (shader.op(shifted) != Op::ushr || shader.source(shifted, 0) != word ||
          shader.source(shifted, 1) != b_.u32(index * size_ * 8)) {
        return kNoValue;
      }
    }
    return b_.type_of(word) == kWord && b_.gate().allow() ? word : kNoValue;
  }

  // The word whose lowest `count` bytes are those of the data from `first` on.
  Value pack(unsigned first, unsigned count) {
    const Value* parts = &components_[first / size_];
    if (size_ == 8 && first % 8 != 0) return b_.upper_word(parts[0]);
    if (const Value whole = word_cut_into({parts, count / size_})) return whole;
    Value word = b_.u2u(kWord, parts[0]);
    for (unsigned index = 1; index < count / size_; ++index) {
      word = b_.ior(word, b_.ishl(b_.u2u(kWord, parts[index]), b_.u32(index * size_ * 8)));
    }
    return word;
  }

  Value store(unsigned first) {
    const Type piece = piece_at(first);
    if (piece == type_.scalar()) return emit(first, Type(), components_[first / size_]);
    if (piece.bits() < 32) return emit(first, Type(), b_.u2u(piece, pack(first, piece.bytes())));
    std::array<Value, Type::kMaxComponents> words = {};
    for (unsigned i = 0; i < piece.components(); ++i) words[i] = pack(first + i * 4, 4);
    return emit(first, Type(), b_.vec({words.data(), piece.components()}));
  }

  Builder& b_;
  const Operation& operation_;
  Type type_;
  unsigned size_;  // Of a component, in bytes.
  bool is_store_;
  std::array<Value, 3> sources_ = {};
  std::array<Value, Type::kMaxComponents> components_ = {};
};

}  // namespace

Value lower_alu_size(Builder& builder, const Operation& operation) {
  unsigned sizes = operation.type.bits();
  for (const Value source : operation.sources) sizes |= builder.type_of(source).bits();
  if (sizes & 64) {
    if (kNativeWide.contains(operation.op)) return kNoValue;
    if (const Value lowered = nir::lower_int64(builder, operation)) return lowered;
  }
  if (!(sizes & (8 | 16)) || kNativeNarrow.contains(operation.op)) return kNoValue;
  const bool is_short_shift =
      operation.op == Op::ishl && builder.bounds(operation.sources[1]).max < operation.type.bits();
  return is_short_shift ? kNoValue : nir::widen_alu(builder, operation);
}

Value lower_access_size(Builder& builder, const Operation& operation) {
  const bool is_store = info(operation.op).is(nir::kTraitStore);
  const Type type = is_store ? builder.type_of(operation.sources.back()) : operation.type;
  if (type.bits() == 32 || (type.bits() < 32 && type.components() == 1)) return kNoValue;
  return AccessSplitter(builder, operation, type).run();
}

Value load_through_word(Builder& b, const Operation& load) {
  if (load.type.bits() >= 32) return kNoValue;
  const Value offset = load.sources[0];
  const bool is_constant = b.shader().is_constant(offset);
  const uint32_t byte = low_word(b.shader()[offset].bits());
  const Value start = is_constant ? b.u32(byte & ~3U) : b.iand(offset, b.u32(~3U));
  const Value word = b.emit(load.op, kWord, {start}, std::bit_cast<uint32_t>(nir::Access()));
  // A shift takes its count modulo 32.
  return b.u2u(load.type,
               b.ushr(word, is_constant ? b.u32(byte % 4 * 8) : b.ishl(offset, b.u32(3))));
}

}  // namespace scoria::amd
