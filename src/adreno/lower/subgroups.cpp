#include "adreno/lower/subgroups.h"

#include "compiler/nir/lower/subgroups.h"

namespace scoria::adreno {
namespace {

using nir::Builder;
using nir::kNoValue;
using nir::kWord;
using nir::Op;
using nir::Operation;
using nir::Value;

Value lower_ballot(Builder& b, const Operation& ballot) {
  if (ballot.type.bits() == 32) return kNoValue;
  const unsigned count = ballot.type.components();
  const Value words = b.ballot(nir::Type(32, 2 * count), ballot.sources[0]);
  std::array<Value, 2> parts = {};
  for (unsigned part = 0; part < count; ++part) {
    const Value low = b.extract(words, 2 * part);
    parts[part] = b.join_words(low, b.extract(words, 2 * part + 1));
  }
  return b.vec({parts.data(), count});
}

Value lower_quad_swizzle(const Capabilities& can, Builder& b, const Operation& swizzle) {
  constexpr uint32_t kEachLane = 0b01'01'01'01;
  constexpr uint32_t kOwnLanes = 0b11'10'01'00;
  constexpr uint32_t kInQuad = 3;
  const uint32_t rest = swizzle.immediate ^ (swizzle.immediate & kInQuad) * kEachLane;
  if (can.has_getfiberid && (rest == 0 || rest == kOwnLanes)) return kNoValue;
  const Value lane = b.lane_id();
  if (rest == kOwnLanes)
    return b.shuffle(swizzle.sources[0], b.ixor(lane, b.u32(swizzle.immediate & kInQuad)));
  const Value own = b.iand(lane, b.u32(kInQuad));
  const Value field = b.ishl(own, b.u32(1));
  const Value pattern = b.u32(swizzle.immediate);
  const Value other = b.ubfe(pattern, field, b.u32(2));
  return b.shuffle(swizzle.sources[0], b.iadd(b.isub(lane, own), other));
}

Value lower_scan(Builder& b, const Operation& scan, unsigned subgroup_size) {
  const Op op = scan.reduction().op;
  const bool is_bitwise = op == Op::iand || op == Op::ior || op == Op::ixor;
  if (op == Op::imul || (scan.type != kWord && !is_bitwise)) {
    return lower_reduction(b, scan, subgroup_size);
  }
  if (scan.op == Op::clustered_reduce) return lower_clusters(b, scan);
  if (scan.type == kWord) return kNoValue;
  const Value low = b.emit(scan.op, kWord, {b.u2u(kWord, scan.sources[0])}, scan.immediate);
  return b.join_words(low, b.emit(scan.op, kWord, {b.upper_word(scan.sources[0])}, scan.immediate));
}

}  // namespace

Value lower_subgroup_op(const Capabilities& can, Builder& builder, const Operation& operation,
                        unsigned subgroup_size) {
  if (operation.op == Op::ballot) return lower_ballot(builder, operation);
  if (operation.op == Op::quad_swizzle) return lower_quad_swizzle(can, builder, operation);
  if (info(operation.op).immediate != nir::Immediate::reduction) return kNoValue;
  return lower_scan(builder, operation, subgroup_size);
}

}  // namespace scoria::adreno
