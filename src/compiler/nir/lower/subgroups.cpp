#include "compiler/nir/lower/subgroups.h"

#include "compiler/nir/evaluate.h"

namespace scoria::nir {
namespace {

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

}  // namespace

Value lower_reduction(Builder& b, const Operation& operation) {
  const Op op = operation.reduction().op;
  const Type type = operation.type;
  const Type mask(64);
  const Value active = b.ballot(b.boolean(true));

  const ConstructId loop = b.begin_loop();
  const Value waiting = b.loop_phi(loop, active);
  const Value total = b.loop_phi(loop, b.constant(type, identity_of(op, type.bits())));
  const Value lane = b.find_lsb(waiting);
  Value next = b.emit(op, type, {total, read_words(b, operation.sources[0], lane)});
  if (operation.op != Op::reduce) next = b.select(includes(b, operation, lane), next, total);
  const Value rest = b.iand(waiting, b.iadd(waiting, b.constant(mask, UINT64_MAX)));
  b.break_if(b.ieq(rest, b.constant(mask, 0)));
  b.set_next(waiting, rest);
  b.set_next(total, next);
  b.end_loop();
  return b.exit_phi(loop, {&next, 1});
}

}  // namespace scoria::nir
