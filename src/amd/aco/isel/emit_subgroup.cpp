// Operations among lanes. Those that need the inactive lanes to take part become kReduce and
// kShuffle, which are expanded after allocation.
#include <algorithm>

#include "amd/aco/isel/emitter.h"
#include "compiler/nir/evaluate.h"
#include "util/error.h"

namespace scoria::aco::isel {

using enum isa::Opcode;
using nir::Op;
using nir::Value;

namespace {

constexpr uint32_t kRowLanes = 16;
constexpr uint32_t kHalfWaveLanes = 32;

// As ReduceFields::combine, for one word and for two.
constexpr std::array<Opcode, 2> combining_opcodes(Op op) {
  // clang-format off
  switch (op) {
    case Op::iadd: return {v_add_nc_u32, v_add_co_u32};
    case Op::imul: return {v_mul_lo_u32, v_mul_lo_u32};
    case Op::imin: return {v_min_i32, v_cmp_lt_i64};
    case Op::imax: return {v_max_i32, v_cmp_gt_i64};
    case Op::umin: return {v_min_u32, v_cmp_lt_u64};
    case Op::umax: return {v_max_u32, v_cmp_gt_u64};
    case Op::iand: return {v_and_b32, v_and_b32};
    case Op::ior:  return {v_or_b32, v_or_b32};
    case Op::ixor: return {v_xor_b32, v_xor_b32};
    case Op::fadd: return {v_add_f32, v_add_f64};
    case Op::fmul: return {v_mul_f32, v_mul_f64};
    case Op::fmin: return {v_min_f32, v_min_f64};
    default:       return {v_max_f32, v_max_f64};
  }
  // clang-format on
}

// The constant by which a lane's index differs from its own in an exclusive or.
std::optional<uint64_t> flipped_bits(const nir::Shader& shader, Value lane) {
  if (shader.op(lane) != Op::ixor || shader.op(shader.source(lane, 0)) != Op::lane_id) return {};
  const Value mask = shader.source(lane, 1);
  return shader.is_constant(mask) ? std::optional(shader[mask].bits()) : std::nullopt;
}

}  // namespace

void Emitter::emit_subgroup(Value value) {
  const Value data = shader_.source(value, 0);
  switch (shader_.op(value)) {
    case Op::ballot: {
      const RegClass mask = program_.lane_mask();
      const Temp lanes = emit_scalar(mask_.both, mask, {operand(data, mask), program_.exec()});
      define(value,
             mask.word_count() == 2 ? lanes : join({lanes, Operand::constant(0)}, File::scalar));
      break;
    }
    case Op::read_first:
      define(value, scalar_or_constant(word_of(data, 0)));
      break;
    case Op::read_lane:
      define(value, read_lane(data, shader_.source(value, 1)));
      break;
    case Op::shuffle:
      define(value, shuffle(data, shader_.source(value, 1)));
      break;
    case Op::quad_swizzle:
      define(value, move_in_row(data, shader_[value].immediate() & UINT8_MAX));
      break;
    default:
      emit_reduction(value);
  }
}

Temp Emitter::read_lane(Value data, Value lane) {
  if (facts_[data].home == Home::sgpr) return in_file(data, File::scalar);
  Operand index = scalar_or_constant(word_of(lane, 0));
  if (index.is_constant()) index.data %= program_.wave_size;
  return emit_scalar(v_readlane_b32, scalar_class(1), {in_file(data, File::vector), index});
}

Temp Emitter::move_in_row(Value data, uint32_t control) {
  const Temp result = program_.new_temp(vector_class(1));
  const AluFields fields = {.dpp = Dpp::zero, .dpp_control = static_cast<uint16_t>(control)};
  builder_.emit(v_mov_b32, {result}, {in_file(data, File::vector)}, Builder::pack(fields));
  return result;
}

// Returns no temp if that takes a shuffle.
Temp Emitter::flip_lanes(Value data, uint32_t flipped) {
  constexpr uint32_t kQuadLanes = 4;
  constexpr uint32_t kOwnLanes = 0b11'10'01'00;
  constexpr uint32_t kEachOfQuad = 0b01'01'01'01;
  if (traits_.has_dpp_row_share) {
    return flipped < kRowLanes ? move_in_row(data, isa::kDppRowXorMask + flipped) : Temp();
  }
  if (flipped < kQuadLanes) return move_in_row(data, kOwnLanes ^ flipped * kEachOfQuad);
  if (flipped == kRowLanes / 2) return move_in_row(data, isa::kDppRowRotateRight + flipped);
  const Temp result = program_.new_temp(vector_class(1));
  builder_.emit(ds_swizzle_b32, {result}, {in_file(data, File::vector)},
                Builder::pack(flipping_swizzle(flipped)));
  return result;
}

Temp Emitter::shuffle(Value data, Value lane) {
  if (!facts_.is_divergent(data)) return in_file(data, File::vector);
  if (!facts_.is_divergent(lane)) return copy(read_lane(data, lane), File::vector);
  const uint64_t flipped = flipped_bits(shader_, lane).value_or(UINT32_MAX);
  if (flipped < kHalfWaveLanes) {
    if (const Temp result = flip_lanes(data, low_word(flipped))) return result;
  }

  const Temp index = in_file(lane, File::vector);
  const Temp source = in_file(data, File::vector);
  const Temp address = emit_scalar(v_lshlrev_b32, vector_class(1), {Operand::constant(2), index});
  const Temp result = program_.new_temp(vector_class(1));
  // ds_bpermute_b32 stays within 32 lanes where a wave may have no more.
  if (!program_.gpu->can.has_wave32 || flipped < kHalfWaveLanes ||
      std::min(program_.wave_size, program_.workgroup_invocations) <= kHalfWaveLanes) {
    builder_.emit(ds_bpermute_b32, {result}, {address, source},
                  Builder::pack(MemoryFields{.read_only = true}));
    return result;
  }
  Temp far_lanes =
      emit_scalar(v_cmp_le_u32, program_.lane_mask(), {Operand::constant(kHalfWaveLanes), index});
  program_.has_shared_vgprs = program_.gpu->can.has_shared_vgprs;
  if (!program_.has_shared_vgprs) {
    const std::span<const Temp> halves = split(far_lanes);
    const Temp upper = emit_scalar(s_not_b32, scalar_class(1), {halves[1]});
    far_lanes = collect(Words{halves[0], upper}, File::scalar);
  }
  builder_.emit(kShuffle, {result}, {address, source, far_lanes});
  program_.whole_wave_vgprs = std::max(program_.whole_wave_vgprs, 2U);
  return result;
}

void Emitter::emit_reduction(Value value) {
  const nir::Instr& instr = shader_[value];
  const nir::Reduction reduction = instr.reduction();
  const Temp data = in_file(shader_.source(value, 0), File::vector);
  const unsigned words = data.reg_class().word_count();
  ReduceFields fields = {.combine = combining_opcodes(reduction.op)[words - 1]};
  // Lanes beyond the workgroup would add nothing.
  uint32_t lanes = std::min(program_.wave_size, std::bit_ceil(program_.workgroup_invocations));
  if (instr.op == Op::clustered_reduce) lanes = std::min<uint32_t>(lanes, reduction.cluster_size);
  fields.lanes = static_cast<uint8_t>(lanes);
  if (instr.op == Op::inclusive_scan) fields.scan = Scan::inclusive;
  if (instr.op == Op::exclusive_scan) fields.scan = Scan::exclusive;

  const uint64_t identity = nir::identity_of(reduction.op, instr.type.bits());
  builder_.emit(
      kReduce, {define_temp(value), program_.new_temp(scalar_class(2))},
      {data, Operand::constant(low_word(identity)), Operand::constant(high_word(identity))},
      Builder::pack(fields));
  program_.whole_wave_vgprs = std::max(program_.whole_wave_vgprs, 2 * words);
}

}  // namespace scoria::aco::isel
