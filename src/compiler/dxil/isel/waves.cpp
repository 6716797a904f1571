// Operations among the lanes of a wave, which is Vulkan's subgroup.
#include "compiler/dxil/isel/selector.h"

namespace scoria::dxil {
namespace {

using nir::Op;

struct ReductionRow {
  Op op;
  bool is_on_bits;
  uint8_t code;
  bool is_unsigned = false;
};

constexpr ReductionRow kReductions[] = {
    {Op::iadd, false, 0},       {Op::fadd, false, 0}, {Op::imul, false, 1},
    {Op::fmul, false, 1},       {Op::imin, false, 2}, {Op::fmin, false, 2},
    {Op::umin, false, 2, true}, {Op::imax, false, 3}, {Op::fmax, false, 3},
    {Op::umax, false, 3, true}, {Op::iand, true, 0},  {Op::ior, true, 1},
    {Op::ixor, true, 2}};

}  // namespace

void Selector::select_wave_op(nir::Value value) {
  const auto source = [&](unsigned index) { return integer(shader_.source(value, index)); };
  switch (shader_.op(value)) {
    case Op::subgroup_id:
      return define(value, wave_index_);
    case Op::subgroup_size:
      return define(value, call(dx::kLaneCount, kVoid, {}));
    case Op::lane_id:
      return define(value, call(dx::kLaneIndex, kVoid, {}));
    case Op::elect:
      return define(value, call(dx::kIsFirstLane, kVoid, {}));
    case Op::ballot:
      return define_members(value, call(dx::kBallot, kVoid, {source(0)}));
    case Op::any_lane:
      return define(value, call(dx::kAnyTrue, kVoid, {source(0)}));
    case Op::read_first:
      return define(value, call(dx::kReadLaneFirst, kI32, {source(0)}));
    case Op::read_lane:
    case Op::shuffle:
      return define(value, call(dx::kReadLaneAt, kI32, {source(0), source(1)}));
    case Op::reduce:
    case Op::exclusive_scan:
      return define(value, reduce(value));
    default:
      refuse(value);
  }
}

Value Selector::reduce(nir::Value value) {
  const Value data = as(shader_.source(value, 0), selected_[value].is_real);
  for (const ReductionRow& row : kReductions) {
    if (row.op != shader_[value].reduction().op) continue;
    if (row.is_on_bits) return call(dx::kWaveBit, type_of(data), {data, i8(row.code)});
    return call(shader_.op(value) == Op::reduce ? dx::kWaveOp : dx::kWavePrefixOp, type_of(data),
                {data, i8(row.code), i8(row.is_unsigned)});
  }
  refuse(value);
}

// DXIL does not say which wave of its workgroup this is, so each draws a number from a counter.
Value Selector::number_waves() {
  const Value counter = add_shared_array("waves", kI32, sizeof(uint32_t));
  const Type pointer_type = module_.pointer_to(kI32, kSharedAddressSpace);
  const Value pointer = emit(ll::kElement, pointer_type, {counter, i32(0), i32(0)});
  emit(ll::kStore, kVoid, {pointer, i32(0)});
  barrier({nir::Scope::workgroup, nir::Scope::workgroup, nir::kStateShared});

  const Block before = module_.current_block();
  const Block first_lane = module_.new_block();
  const Block end = module_.new_block();
  branch(call(dx::kIsFirstLane, kVoid, {}), first_lane, end);
  module_.begin_block(first_lane);
  const Value drawn = emit(ll::kAtomicAdd, kI32, {pointer, i32(1)});
  jump(end);
  module_.begin_block(end);
  const Instruction& phi =
      module_.append(ll::kPhi, kI32, std::array{i32(0), drawn}, std::array{before, first_lane});
  return call(dx::kReadLaneFirst, kI32, {phi.result});
}

}  // namespace scoria::dxil
