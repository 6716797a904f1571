#include "adreno/lower/target.h"

#include <algorithm>

#include "adreno/ir3/ir.h"
#include "adreno/lower/abi.h"
#include "adreno/lower/images.h"
#include "compiler/compile.h"
#include "compiler/nir/lower/alu.h"
#include "compiler/nir/lower/bits.h"
#include "compiler/nir/lower/floats.h"

namespace scoria::adreno {
namespace {

using nir::Builder;
using nir::kWord;
using nir::Op;
using nir::Operation;
using nir::Value;

// clang-format off
constexpr nir::OpSet kLoweredOps = {
    Op::descriptor, Op::buffer_size, Op::load_push_constant, Op::load_uniform,
    Op::load_constant_data, Op::load_buffer, Op::store_buffer, Op::atomic_buffer,
    Op::compare_swap_buffer,
    Op::image_load, Op::image_store, Op::image_atomic, Op::image_compare_swap, Op::image_fetch,
    Op::image_sample, Op::image_sample_implicit, Op::image_gather, Op::image_query_lod,
    Op::image_size,
    Op::workgroup_id, Op::workgroup_count, Op::subgroup_id, Op::subgroup_size, Op::lane_id,
    Op::udiv, Op::umod, Op::idiv, Op::irem, Op::imod, Op::umul_high, Op::imul_high,
    Op::ubfe, Op::ibfe, Op::bit_select,
    Op::fdiv, Op::ffract, Op::ldexp, Op::frexp_mantissa, Op::frexp_exponent,
    Op::fsin, Op::fcos, Op::fsin_turns, Op::fcos_turns};
// clang-format on

constexpr unsigned kWordBytes = 4;
constexpr unsigned kVec4Words = kVec4Bytes / kWordBytes;
constexpr unsigned kTexelLog2 = 1;

Value make_descriptor(Builder& builder, uint32_t base, Value slot) {
  return builder.vec(std::array{builder.u32(base), slot});
}

Value argument(Builder& builder, ConstantRange range, uint32_t word) {
  return builder.argument(kWord, range.first_vec4 * kVec4Words + word);
}

// The hardware fills its waves in this order.
Value local_index(Builder& builder) {
  const std::array<uint32_t, 3> size = builder.shader().interface.workgroup_size;
  Value index = builder.local_id(2);
  for (const unsigned dimension : {1U, 0U}) {
    const Value earlier = builder.imul(index, builder.u32(size[dimension]));
    index = builder.iadd(earlier, builder.local_id(dimension));
  }
  return index;
}

}  // namespace

Target::Target(const PipelineKey& key, ShaderConfig& config)
    : Lowering(kLoweredOps), key_(key), config_(config) {}

bool Target::can_access(Op op, nir::Type type, unsigned alignment, bool /*divergent*/) const {
  if (type.bits() != 32 || alignment < kWordBytes || type.components() > kVec4Words) return false;
  // ldc stays within a vec4.
  const bool is_uniform = op == Op::load_uniform || op == Op::load_constant_data;
  return !is_uniform || alignment >= kVec4Bytes;
}

nir::Lowering& Target::lowering(const nir::Shader& shader) {
  observes_subgroups_ = shader.ops().has_any_with(nir::kTraitSubgroup);
  argument_vec4s_ = lay_out_arguments(shader, key_, config_);
  return *this;
}

Value Target::emit_lowered(Builder& builder, const Operation& operation) {
  is_lowered_ = true;
  const Value value = builder.emit(operation);
  is_lowered_ = false;
  return value;
}

Value Target::lower(Builder& builder, const Operation& operation) {
  if (is_lowered_) return nir::kNoValue;
  if (info(operation.op).is(nir::kTraitAlu)) return lower_alu(builder, operation);
  if (info(operation.op).is(nir::kTraitImage)) return lower_image(builder, operation);
  switch (operation.op) {
    case Op::descriptor:
      return lower_descriptor(builder, operation);
    case Op::buffer_size:
      return builder.ishl(emit_lowered(builder, operation), builder.u32(kTexelLog2));
    case Op::load_push_constant:
      return lower_push_constant(builder, operation);
    case Op::load_uniform:
      return load_from_rows(builder, operation, operation.sources[0], *this);
    case Op::load_constant_data: {
      const Value slot = builder.u32(kConstantDataBuffer);
      return load_from_rows(builder, operation, make_descriptor(builder, ir3::kNotBindless, slot),
                            *this);
    }
    case Op::load_buffer:
    case Op::store_buffer:
    case Op::atomic_buffer:
    case Op::compare_swap_buffer:
      return count_in_words(builder, operation, 1);
    default:
      return lower_system_value(builder, operation);
  }
}

Value Target::lower_system_value(Builder& builder, const Operation& operation) {
  switch (operation.op) {
    case Op::workgroup_id: {
      if (!key_.dispatch_base) return nir::kNoValue;
      const Value base = argument(builder, config_.base_workgroup, operation.immediate);
      return builder.iadd(emit_lowered(builder, operation), base);
    }
    case Op::workgroup_count:
      return argument(builder, config_.workgroup_count, operation.immediate);
    case Op::subgroup_id: {
      const Value index = local_index(builder);
      return builder.ushr(index, builder.u32(std::countr_zero(key_.subgroup_size)));
    }
    case Op::lane_id: {
      const Value index = local_index(builder);
      return builder.iand(index, builder.u32(key_.subgroup_size - 1));
    }
    default:
      return builder.u32(key_.subgroup_size);
  }
}

Value Target::lower_alu(Builder& builder, const Operation& operation) {
  switch (operation.op) {
    case Op::umul_high:
    case Op::imul_high:
      return lower_multiply_high(builder, operation);
    case Op::ubfe:
    case Op::ibfe:
      return lower_bit_field(builder, operation);
    case Op::bit_select:
      return lower_bit_select(builder, operation);
    case Op::fdiv:
      return lower_fdiv(builder, operation);
    case Op::ffract:
      return lower_ffract(builder, operation);
    case Op::ldexp:
      return lower_ldexp(builder, operation);
    case Op::frexp_mantissa:
    case Op::frexp_exponent:
      return lower_frexp(builder, operation);
    case Op::fsin:
    case Op::fcos:
      return lower_to_turns(builder, operation);
    case Op::fsin_turns:
    case Op::fcos_turns: {
      const Value angle = reduce_angle(builder, operation.sources[0]);
      const Op op = operation.op == Op::fsin_turns ? Op::fsin : Op::fcos;
      return emit_lowered(builder, {op, operation.type, {&angle, 1}});
    }
    default:
      return lower_integer_division(builder, operation);
  }
}

Value Target::lower_descriptor(Builder& builder, const Operation& operation) const {
  const nir::Resource& resource = builder.shader().interface.resources[operation.immediate];
  const BindingLayout& binding = find_binding(key_, resource);
  if (resource.set >= kMaxBoundSets) {
    fail(ErrorKind::unsupported, "the shader uses descriptor set {}, but there are only {}",
         resource.set, kMaxBoundSets);
  }
  // The preamble may load through a constant slot where the program would not.
  Value index = operation.sources[0];
  const nir::Instr& instr = builder.shader()[index];
  if (instr.op == Op::constant && instr.bits() >= binding.count) index = builder.u32(0);

  const bool dynamic = is_dynamic(binding.kind);
  const uint32_t unit = dynamic ? 1 : kDescriptorBytes;
  uint32_t first =
      binding.offset / unit + (dynamic ? key_.sets[resource.set].first_dynamic_buffer : 0);
  if (binding.kind == DescriptorKind::inline_uniform_block) --first;
  if (binding.kind == DescriptorKind::combined_image_sampler &&
      resource.kind == nir::Resource::Kind::sampler) {
    ++first;
  }
  const uint32_t stride = binding.stride / unit;
  const uint32_t base = dynamic ? kDynamicBufferBase : resource.set;
  if (builder.shader().is_constant(index)) {
    const uint32_t element = low_word(builder.shader()[index].bits());
    return make_descriptor(builder, base, builder.u32(first + element * stride));
  }
  const Value element = builder.imul(index, builder.u32(stride));
  return make_descriptor(builder, base, builder.iadd(element, builder.u32(first)));
}

// A valid shader reads out of range once a loop is unrolled, in the trips that never run.
Value Target::lower_push_constant(Builder& builder, const Operation& operation) {
  const nir::Instr offset = builder.shader()[operation.sources[0]];
  if (offset.op != Op::constant) return count_in_words(builder, operation, 0);
  std::array<Value, nir::Type::kMaxComponents> words = {};
  for (unsigned i = 0; i < operation.type.components(); ++i) {
    const uint32_t word = low_word(offset.bits()) / kWordBytes + i;
    words[i] = word < config_.push_constants.vec4s * kVec4Words
                   ? argument(builder, config_.push_constants, word)
                   : builder.undef(kWord);
  }
  return builder.vec({words.data(), operation.type.components()});
}

Value Target::count_in_words(Builder& builder, const Operation& operation, unsigned offset_index) {
  std::array<Value, nir::kMaxFixedSources> sources = {};
  std::copy(operation.sources.begin(), operation.sources.end(), sources.begin());
  sources[offset_index] = offset_in_units(builder, sources[offset_index], kStorageUnitLog2);
  return emit_lowered(builder, {operation.op,
                                operation.type,
                                {sources.data(), operation.sources.size()},
                                operation.immediate});
}

Value Target::load_row(Builder& builder, Value descriptor, Value row) {
  const std::array sources = {descriptor, row};
  return emit_lowered(builder, {Op::load_uniform, nir::Type(32, kVec4Words), sources,
                                std::bit_cast<uint32_t>(nir::Access())});
}

}  // namespace scoria::adreno
