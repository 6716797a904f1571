// The data is a row of bytes, packed into words. Memory holds that row moved up by 0 to 3 bytes, so
// each word on one side is made of two neighbours on the other.
#include "compiler/nir/lower/narrow_access.h"

#include <algorithm>

#include "compiler/nir/analysis/offset.h"
#include "compiler/nir/word_row.h"
#include "util/bits.h"

namespace scoria::nir {
namespace {

constexpr unsigned kWordBytes = WordRow::kWordBytes;
constexpr Type kHalfWord(16);

class NarrowAccess {
 public:
  NarrowAccess(Builder& builder, const Operation& operation, unsigned narrowest)
      : b_(builder),
        op_(operation.op),
        access_(operation.access()),
        narrowest_(narrowest),
        alignment_(std::min(1U << access_.alignment_log2, kWordBytes)) {
    std::span<const Value> sources = operation.sources;
    if (info(op_).is(kTraitStore)) {
      data_ = sources.back();
      sources = sources.first(sources.size() - 1);
    }
    type_ = data_ ? b_.type_of(data_) : operation.type;
    offset_ = sources.back();
    if (sources.size() == 2) resource_ = sources[0];
  }

  bool is_native() const {
    const unsigned bytes = type_.scalar().bytes();
    return bytes >= narrowest_ && alignment_ >= std::min(bytes, kWordBytes);
  }

  Value lower() {
    const bool in_halves = narrowest_ == 2 && alignment_ == 2 && type_.bytes() % 2 == 0;
    if (!in_halves) locate();
    if (!data_) return unpack(in_halves ? load_halves() : load_words());
    if (in_halves) {
      store_halves(pack());
    } else {
      store_words(pack());
    }
    return data_;
  }

 private:
  // Finds the first word, and how far into it the data starts.
  void locate() {
    first_word_ = offset_;
    shift_ = b_.u32(0);
    if (alignment_ == kWordBytes) return;
    if (op_ == Op::load_global || op_ == Op::store_global) move_low_address_bits_to_offset();
    const SplitOffset split = split_offset(b_.shader(), offset_);
    if (!split.base || b_.bounds(split.base).trailing_zeros() >= 2) {
      most_skipped_ = split.constant % kWordBytes;
      first_word_ = b_.iadd(offset_, b_.u32(-most_skipped_));
      shift_ = b_.u32(8 * most_skipped_);
      return;
    }
    shift_varies_ = true;
    most_skipped_ = kWordBytes - alignment_;
    first_word_ = word_around(offset_);
    const Value skipped = b_.iand(offset_, b_.u32(kWordBytes - 1));
    shift_ = b_.ishl(skipped, b_.u32(3));
  }

  void move_low_address_bits_to_offset() {
    const Type address_type = b_.type_of(resource_);
    const Value address = b_.iadd(resource_, b_.u2u(address_type, offset_));
    resource_ = b_.iand(address, b_.constant(address_type, ~uint64_t{kWordBytes - 1}));
    const Value low = b_.u2u(kWord, address);
    offset_ = b_.iand(low, b_.u32(kWordBytes - 1));
  }

  Value word_around(Value offset) { return b_.iand(offset, b_.u32(~(kWordBytes - 1))); }
  Value plus(Value offset, unsigned bytes) { return b_.iadd(offset, b_.u32(bytes)); }
  unsigned data_words() const { return div_round_up(type_.bytes(), kWordBytes); }
  unsigned memory_words() const { return div_round_up(most_skipped_ + type_.bytes(), kWordBytes); }

  // Where the data may end before the last word, that stands for the one before it.
  Value word_offset(unsigned index) {
    if (shift_varies_ && index == data_words())
      return word_around(plus(offset_, type_.bytes() - 1));
    return plus(first_word_, index * kWordBytes);
  }

  // `word` moved by the shift, and filled from `neighbour`. Either may be missing.
  Value funnel(Op towards, Value word, Value neighbour) {
    const Value moved = word ? b_.emit(towards, kWord, {word, shift_}) : b_.u32(0);
    if (!neighbour || most_skipped_ == 0) return moved;
    // In two steps, since a shift by 32 would be one by 0.
    const Op back = towards == Op::ishl ? Op::ushr : Op::ishl;
    const Value first = b_.emit(back, kWord, {neighbour, b_.u32(1)});
    return b_.ior(moved, b_.emit(back, kWord, {first, b_.ixor(shift_, b_.u32(31))}));
  }

  Value access(Op op, Type type, Value offset, Value data, Access immediate) {
    immediate.alignment_log2 = std::countr_zero((data ? b_.type_of(data) : type).bytes());
    const std::array sources = {resource_, offset, data};
    return b_.emit({op, type, std::span(sources).first(data ? 3 : 2).subspan(resource_ ? 0 : 1),
                    std::bit_cast<uint32_t>(immediate)});
  }

  Value load(Type type, Value offset) { return access(op_, type, offset, kNoValue, access_); }
  void store(Value offset, Value data) { access(op_, Type(), offset, data, access_); }

  WordRow pack() {
    WordRow row;
    for (unsigned i = 0; i < type_.components(); ++i) {
      row.insert(b_, i * type_.scalar().bytes(), b_.extract(data_, i));
    }
    return row;
  }

  Value unpack(const WordRow& row) {
    std::array<Value, Type::kMaxComponents> components = {};
    for (unsigned i = 0; i < type_.components(); ++i) {
      components[i] = row.take(b_, i * type_.scalar().bytes(), type_.scalar());
    }
    return b_.vec({components.data(), type_.components()});
  }

  WordRow load_halves() {
    WordRow row;
    for (unsigned byte = 0; byte < type_.bytes(); byte += 2) {
      row.insert(b_, byte, load(kHalfWord, plus(offset_, byte)));
    }
    return row;
  }

  void store_halves(const WordRow& row) {
    for (unsigned byte = 0; byte < type_.bytes(); byte += 2) {
      const Value half = row.take(b_, byte, kHalfWord);
      store(plus(offset_, byte), half);
    }
  }

  WordRow load_words() {
    WordRow row;
    for (unsigned i = 0; i < memory_words(); ++i) row.words[i] = load(kWord, word_offset(i));
    for (unsigned i = 0; i < data_words(); ++i)
      row.words[i] = funnel(Op::ushr, row.words[i], row.words[i + 1]);
    return row;
  }

  // Which bits of a word of the row hold data; none for an index outside it.
  uint32_t data_mask(unsigned index) const {
    if (index >= data_words()) return 0;
    return low_word(low_mask(8 * (type_.bytes() - index * kWordBytes)));
  }

  void store_words(const WordRow& row) {
    for (unsigned i = 0; i < memory_words(); ++i) {
      const Value offset = word_offset(i);
      const Value data = funnel(Op::ishl, row.words[i], i ? row.words[i - 1] : kNoValue);
      const uint64_t masks = uint64_t{data_mask(i)} << 32 | data_mask(i - 1);
      if (!shift_varies_ || masks == UINT64_MAX) {
        store_known_part(offset, data, high_word(masks << 8 * most_skipped_));
      } else {
        const Value own = b_.u32(high_word(masks));
        store_masked(offset, data, funnel(Op::ishl, own, i ? b_.u32(low_word(masks)) : kNoValue));
      }
    }
  }

  void store_known_part(Value offset, Value data, uint32_t mask) {
    constexpr uint32_t kLowHalf = 0xffff;
    if (mask == UINT32_MAX) return store(offset, data);
    if (narrowest_ != 2 || (mask != kLowHalf && mask != ~kLowHalf)) {
      return store_masked(offset, data, b_.u32(mask));
    }
    const unsigned byte = mask == kLowHalf ? 0 : 2;
    const Value half = WordRow{{data}}.take(b_, byte, kHalfWord);
    store(plus(offset, byte), half);
  }

  // The data has no bit outside the mask.
  void store_masked(Value offset, Value data, Value mask) {
    const Value kept = b_.inot(mask);
    if (op_ == Op::store_private) {
      const Value old = access(Op::load_private, kWord, offset, kNoValue, access_);
      return store(offset, b_.ior(b_.iand(old, kept), data));
    }
    Op atomic = op_ == Op::store_global ? Op::atomic_global : Op::atomic_buffer;
    if (op_ == Op::store_shared) atomic = Op::atomic_shared;
    access(atomic, kWord, offset, kept, {.atomic = Atomic::iand});
    access(atomic, kWord, offset, data, {.atomic = Atomic::ior});
  }

  Builder& b_;
  Op op_;
  Access access_;
  unsigned narrowest_;
  unsigned alignment_;
  Type type_;
  Value resource_ = kNoValue;
  Value offset_ = kNoValue;
  Value data_ = kNoValue;
  Value first_word_ = kNoValue;
  Value shift_ = kNoValue;     // In bits.
  unsigned most_skipped_ = 0;  // Bytes of the first word before the data.
  bool shift_varies_ = false;
};

}  // namespace

Value lower_narrow_access(Builder& builder, const Operation& operation, unsigned narrowest) {
  NarrowAccess access(builder, operation, narrowest);
  return access.is_native() ? kNoValue : access.lower();
}

}  // namespace scoria::nir
