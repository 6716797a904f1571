// Arithmetic on masks with a bit for each lane of a subgroup, in parts of 64 bits.
#pragma once

#include "compiler/nir/builder.h"

namespace scoria::vtn {

// The second part exists only where subgroups may have 128 lanes.
using LaneMask = std::array<nir::Value, 2>;

class LaneMasks {
 public:
  using Op = nir::Op;
  using Value = nir::Value;

  LaneMasks(nir::Builder& builder, bool wide) : b_(builder), parts_(wide ? 2 : 1) {}

  uint32_t most_lanes() const { return parts_ * kPartLanes; }

  LaneMask ballot(Value condition) {
    const Value all = b_.ballot(nir::Type(kPartLanes, parts_), condition);
    return each([&](unsigned part) { return b_.extract(all, part); });
  }

  LaneMask from_words(std::span<const Value> words) {
    return each([&](size_t part) { return b_.join_words(words[2 * part], words[2 * part + 1]); });
  }

  LaneMask existing_lanes() {
    const Value size = b_.subgroup_size();
    const Value missing = b_.isub(b_.u32(kPartLanes), size);
    const Value first = b_.ushr(number(UINT64_MAX), missing);  // By 0 for 128 lanes too.
    if (parts_ == 1) return {first};
    return {first, b_.select(b_.ult(b_.u32(kPartLanes), size), number(UINT64_MAX), number(0))};
  }

  LaneMask this_lane() { return shifted(1, b_.lane_id(), 0); }

  LaneMask this_cluster(uint32_t size) {
    const Value lane = b_.lane_id();
    return shifted(UINT64_MAX >> (kPartLanes - size), b_.iand(lane, b_.u32(-size)), 0);
  }

  LaneMask lower_lanes(bool with_this_one) {
    const LaneMask others = shifted(UINT64_MAX << with_this_one, b_.lane_id(), UINT64_MAX);
    return each([&](unsigned part) { return b_.inot(others[part]); });
  }

  LaneMask higher_lanes(bool with_this_one) {
    const LaneMask lanes = shifted(UINT64_MAX << !with_this_one, b_.lane_id(), UINT64_MAX);
    return both(lanes, existing_lanes());
  }

  LaneMask both(const LaneMask& first, const LaneMask& second) {
    return each([&](unsigned part) { return b_.iand(first[part], second[part]); });
  }

  Value word(const LaneMask& mask, uint32_t index) {
    if (index >= 2 * parts_) return b_.u32(0);
    return index % 2 == 0 ? b_.u2u(nir::kWord, mask[index / 2]) : b_.upper_word(mask[index / 2]);
  }

  // A word whose lowest bit is that of `lane`.
  Value word_from(const LaneMask& mask, Value lane) {
    const Value part = parts_ == 1 ? mask[0] : b_.select(is_in_first_part(lane), mask[0], mask[1]);
    return b_.u2u(nir::kWord, b_.ushr(part, lane));
  }

  Value any(const LaneMask& mask) {
    const Value all = join(Op::ior, mask);
    return b_.ine(all, number(0));
  }

  Value count(const LaneMask& mask) {
    return join(Op::iadd, each([&](unsigned part) { return b_.bit_count(mask[part]); }));
  }

  Value find_lowest(const LaneMask& mask) { return find(Op::find_lsb, Op::umin, mask); }
  Value find_highest(const LaneMask& mask) { return find(Op::ufind_msb, Op::imax, mask); }

 private:
  static constexpr uint32_t kPartLanes = 64;

  template <typename Function>
  LaneMask each(const Function& function) const {
    return {function(0), parts_ == 2 ? function(1) : nir::kNoValue};
  }

  Value number(uint64_t bits) { return b_.constant(nir::Type(kPartLanes), bits); }
  Value is_in_first_part(Value lane) { return b_.ult(lane, b_.u32(kPartLanes)); }

  Value join(Op op, const LaneMask& mask) {
    return parts_ == 1 ? mask[0] : b_.emit(op, b_.type_of(mask[0]), {mask[0], mask[1]});
  }

  // `bits` start at `lane`, and `above` is all of a higher part.
  LaneMask shifted(uint64_t bits, Value lane, uint64_t above) {
    const Value own = b_.ishl(number(bits), lane);
    if (parts_ == 1) return {own};
    const Value is_first = is_in_first_part(lane);
    return {b_.select(is_first, own, number(0)), b_.select(is_first, number(above), own)};
  }

  // The or adds the part's first lane to an index, and leaves -1 as it is.
  Value find(Op search, Op pick, const LaneMask& mask) {
    return join(pick, each([&](unsigned part) {
                  const Value index = b_.emit(search, nir::kWord, {mask[part]});
                  return part == 0 ? index : b_.ior(index, b_.u32(kPartLanes));
                }));
  }

  nir::Builder& b_;
  uint32_t parts_;
};

}  // namespace scoria::vtn
