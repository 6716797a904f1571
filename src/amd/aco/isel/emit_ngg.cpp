// The frame around a vertex shader that runs as an NGG shader in passthrough mode:
//
//     if (lane < primitives) export the primitive as it came
//     if (lane < vertices)   the shader, the stores of its parameters, the exports of its positions
//
// Either count may be zero, and an export without an active lane can hang the GPU, so both
// branches stay.
#include <algorithm>
#include <bit>

#include "amd/aco/isel/emitter.h"
#include "amd/aco/isel/immediates.h"
#include "amd/aco/isel/ngg.h"

namespace scoria::aco::isel {

using enum isa::Opcode;

namespace {

constexpr uint32_t kParameterBytes = 16;

Operand bit_field(uint32_t shift, uint32_t bits) {
  return Operand::constant(scalar_field(shift, bits).bits());
}

}  // namespace

void Emitter::begin_ngg() {
  const Operand all = Operand::constant(UINT32_MAX);
  lane_ = emit_scalar(v_mbcnt_lo_u32_b32, vector_class(1), {all, Operand::constant(0)});
  if (program_.wave_size == 64)
    lane_ = emit_scalar(v_mbcnt_hi_u32_b32, vector_class(1), {all, lane_});
  begin_first_lanes(ngg::kPrimitiveCountShift);
  builder_.emit(exp, {}, {argument(ngg::kPrimitiveVgpr, File::vector), off(), off(), off()},
                Builder::pack(Export{.target = isa::kExportPrimitive, .done = true}));
  builder_.end_if({});
  begin_first_lanes(ngg::kVertexCountShift);
}

Temp Emitter::wave_info(uint32_t shift, uint32_t bits) {
  return emit_scalar(s_bfe_u32, scalar_class(1),
                     {argument(ngg::kWaveInfoSgpr, File::scalar), bit_field(shift, bits)});
}

void Emitter::begin_first_lanes(uint32_t count_shift) {
  const Temp count = wave_info(count_shift, ngg::kCountBits);
  const Temp lanes = emit_scalar(v_cmp_gt_u32, program_.lane_mask(), {count, lane_});
  builder_.begin_if(builder_.branch(lanes, {.never_remove = true}), true);
}

// The ring has an element for each vertex of the group. All four words are stored, since a part of
// a cache line costs more than the whole.
void Emitter::store_parameter(nir::Value value, unsigned parameter) {
  const std::span<const nir::Value> components = shader_.sources(value);
  const auto is_undef = [&](nir::Value word) { return shader_.op(word) == nir::Op::undef; };
  if (std::all_of(components.begin(), components.end(), is_undef)) return;
  if (!ring_.base.is_temp()) {
    std::array<Operand, 4> descriptor;
    for (uint32_t word = 0; word < descriptor.size(); ++word) {
      descriptor[word] = argument(ngg::kFirstUserSgpr + word, File::scalar);
    }
    ring_.base = collect(descriptor, File::scalar);
    const Temp units = emit_scalar(
        s_bfe_u32, scalar_class(1),
        {argument(ngg::kRingOffsetSgpr, File::scalar), bit_field(0, ngg::kRingOffsetBits)});
    ring_.scalar = emit_scalar(s_lshl_b32, scalar_class(1),
                               {units, Operand::constant(ngg::kRingOffsetUnitLog2)});
    const Temp wave = wave_info(ngg::kWaveIndexShift, ngg::kWaveIndexBits);
    ring_.vector =
        emit_scalar(v_lshl_add_u32, vector_class(1),
                    {wave, Operand::constant(std::countr_zero(program_.wave_size)), lane_});
  }
  ring_.fields = {.offset = static_cast<int32_t>(parameter * kParameterBytes), .idxen = true};
  emit_access(buffer_store_dwordx4, {}, ring_, gather(components, File::vector));
}

}  // namespace scoria::aco::isel
