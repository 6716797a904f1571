#include "compiler/nir/lower/offsets.h"

#include "compiler/nir/analysis/offset.h"

namespace scoria::nir {
namespace {

constexpr unsigned kWordBytes = 4;
constexpr unsigned kRowLog2 = 4;
constexpr unsigned kRowBytes = 1 << kRowLog2;

bool scales_by(const Shader& shader, Value value, unsigned unit_log2) {
  if (shader.op(value) != Op::scale_index) return false;
  const Instr& shift = shader[shader.source(value, 1)];
  return shift.op == Op::constant && shift.bits() == unit_log2;
}

Value pick_word(Builder& b, Value row, Value bytes) {
  const Value is_odd = b.ine(b.iand(bytes, b.u32(kWordBytes)), b.u32(0));
  const Value is_late = b.ine(b.iand(bytes, b.u32(2 * kWordBytes)), b.u32(0));
  const auto pick_of_pair = [&](unsigned first) {
    const Value even = b.extract(row, first);
    return b.select(is_odd, b.extract(row, first + 1), even);
  };
  const Value early = pick_of_pair(0);
  return b.select(is_late, pick_of_pair(2), early);
}

}  // namespace

Value offset_in_units(Builder& b, Value bytes, unsigned unit_log2) {
  const SplitOffset offset = split_offset(b.shader(), bytes);
  if (!offset.base) return b.u32(offset.constant >> unit_log2);
  if (!scales_by(b.shader(), offset.base, unit_log2) || !b.gate().allow()) {
    return b.ushr(bytes, b.u32(unit_log2));
  }
  const Value index = b.shader().source(offset.base, 0);
  return b.iadd(index, b.u32(static_cast<int32_t>(offset.constant) >> unit_log2));
}

Value load_from_rows(Builder& b, const Operation& load, Value descriptor, RowLoader& loader) {
  const Value bytes = load.sources.back();
  SplitOffset offset = split_offset(b.shader(), bytes);
  bool knows_columns = !offset.base || b.bounds(offset.base).trailing_zeros() >= kRowLog2;
  if (!knows_columns && load.access().alignment_log2 >= kRowLog2) {
    offset = {bytes, 0};
    knows_columns = true;
  }

  std::array<Value, Type::kMaxComponents> words = {};
  Value row = kNoValue;
  for (unsigned i = 0; i < load.type.components(); ++i) {
    const uint32_t constant = offset.constant + i * kWordBytes;
    const Value place = offset.base ? b.iadd(offset.base, b.u32(constant)) : b.u32(constant);
    const unsigned column = constant % kRowBytes / kWordBytes;
    if (!row || !knows_columns || column == 0) {
      row = loader.load_row(b, descriptor, offset_in_units(b, place, kRowLog2));
    }
    words[i] = knows_columns ? b.extract(row, column) : pick_word(b, row, place);
  }
  return b.vec({words.data(), load.type.components()});
}

}  // namespace scoria::nir
