#include "compiler/nir/lower/subgroups.h"

#include "compiler/nir/evaluate.h"
#include "util/bits.h"

namespace scoria::nir {
namespace {

constexpr Type kMask(64);

Value read_words(Builder& b, Value data, Value lane) {
  if (b.type_of(data) == kWord) return b.read_lane(data, lane);
  const Value low = b.read_lane(b.u2u(kWord, data), lane);
  return b.join_words(low, b.read_lane(b.upper_word(data), lane));
}

// Whether this lane's result includes the data of `lane`.
Value includes(Builder& b, const Operation& operation, Value lane) {
  if (operation.op == Op::inclusive_scan) return b.uge(b.lane_id(), lane);
  if (operation.op == Op::exclusive_scan) return b.ult(lane, b.lane_id());
  const Value difference = b.ixor(lane, b.lane_id());
  return b.ult(difference, b.u32(operation.reduction().cluster_size));
}

// Bit 0 of `lanes` stands for `first_lane`.
Value take_in_lanes(Builder& b, const Operation& operation, Value start, Value lanes,
                    unsigned first_lane) {
  const ConstructId loop = b.begin_loop();
  const Value waiting = b.loop_phi(loop, lanes);
  const Value total = b.loop_phi(loop, start);
  b.break_if(b.ieq(waiting, b.constant(kMask, 0)));
  const Value bit = b.find_lsb(waiting);
  const Value lane = b.iadd(bit, b.u32(first_lane));
  const Value data = read_words(b, operation.sources[0], lane);
  Value next = b.emit(operation.reduction().op, operation.type, {total, data});
  if (operation.op != Op::reduce) next = b.select(includes(b, operation, lane), next, total);
  b.set_next(waiting, b.iand(waiting, b.iadd(waiting, b.constant(kMask, UINT64_MAX))));
  b.set_next(total, next);
  b.end_loop();
  return b.exit_phi(loop, {&total, 1});
}

}  // namespace

Value lower_reduction(Builder& b, const Operation& operation, unsigned subgroup_size) {
  const unsigned parts = div_round_up(subgroup_size, kMask.bits());
  const Value active = b.ballot(Type(kMask.bits(), parts), b.boolean(true));
  Value total =
      b.constant(operation.type, identity_of(operation.reduction().op, operation.type.bits()));
  for (unsigned part = 0; part < parts; ++part) {
    total = take_in_lanes(b, operation, total, b.extract(active, part), part * kMask.bits());
  }
  return total;
}

Value lower_clusters(Builder& b, const Operation& operation) {
  const Value size = b.u32(operation.reduction().cluster_size);
  const Value lane = b.lane_id();
  const ConstructId loop = b.begin_loop();
  const Value end = b.loop_phi(loop, size);
  const Value is_its_turn = b.ult(lane, end);
  b.begin_if(is_its_turn);
  const Value total = b.reduce(operation.sources[0], {operation.reduction().op});
  const ConstructId turn = b.end_if();
  const Value result = b.phi(turn, total, b.undef(operation.type));
  b.break_if(is_its_turn);
  b.set_next(end, b.iadd(end, size));
  b.end_loop();
  return b.exit_phi(loop, {&result, 1});
}

Value lower_any_lane(Builder& b, const Operation& operation) {
  const Value lanes = b.ballot(kMask, operation.sources[0]);
  return b.ine(lanes, b.constant(kMask, 0));
}

}  // namespace scoria::nir
