#include "adreno/lower/target.h"

#include <algorithm>

#include "adreno/ir3/ir.h"
#include "adreno/lower/abi.h"
#include "adreno/lower/images.h"
#include "adreno/lower/sizes.h"
#include "adreno/lower/stage_inputs.h"
#include "adreno/lower/subgroups.h"
#include "compiler/compile.h"
#include "compiler/nir/analysis/offset.h"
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

nir::OpSet lowered_ops() {
  nir::OpSet ops;
  for (unsigned number = 0; number < nir::kOpCount; ++number) {
    const auto op = static_cast<Op>(number);
    if (!info(op).is(nir::kTraitPlaceless | nir::kTraitMarker)) ops.insert(op);
  }
  return ops;
}

constexpr unsigned kWordBytes = 4;
constexpr unsigned kVec4Words = kVec4Bytes / kWordBytes;

Value make_descriptor(Builder& builder, uint32_t base, Value slot) {
  return builder.vec(std::array{builder.u32(base), slot});
}

Value plain_descriptor(Builder& builder, PlainBuffer buffer) {
  return make_descriptor(builder, ir3::kNotBindless, builder.u32(static_cast<uint32_t>(buffer)));
}

// Of a storage buffer.
Value descriptor_of_bytes(Builder& builder, Value descriptor) {
  const Value base = builder.extract(descriptor, 0);
  const Value slot = builder.extract(descriptor, 1);
  return builder.vec(std::array{base, builder.iadd(slot, builder.u32(1))});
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

Target::Target(const Gpu& gpu, const PipelineKey& key, ShaderConfig& config, StageInputs* inputs)
    : Lowering(lowered_ops()), gpu_(gpu), key_(key), config_(config), inputs_(inputs) {}

bool Target::can_access(Op op, nir::Type type, unsigned alignment, bool /*divergent*/) const {
  return is_worth_combining(gpu_.can, op, type, alignment);
}

nir::Lowering& Target::lowering(const nir::Shader& shader) {
  observes_subgroups_ = shader.ops().has_any_with(nir::kTraitSubgroup);
  argument_vec4s_ = lay_out_arguments(gpu_, shader, key_, config_);
  if (inputs_) inputs_->start_constants_at(argument_vec4s_);
  return *this;
}

ir3::Arguments Target::arguments() const {
  ir3::Arguments arguments = inputs_ ? inputs_->arguments() : ir3::Arguments{argument_vec4s_};
  if (gpu_.can.loads_constants_in_preamble) arguments.push_vec4s = config_.push_constants.vec4s;
  return arguments;
}

Value Target::emit_lowered(Builder& builder, const Operation& operation) {
  is_lowered_ = true;
  const Value value = builder.emit(operation);
  is_lowered_ = false;
  return value;
}

Value Target::lower(Builder& builder, const Operation& operation) {
  if (is_lowered_) return nir::kNoValue;
  const nir::OpInfo& op_info = info(operation.op);
  if (op_info.is(nir::kTraitAlu)) return lower_alu(builder, operation);
  if (op_info.is(nir::kTraitImage)) return lower_image(builder, operation);
  if (op_info.immediate == nir::Immediate::access &&
      op_info.is(nir::kTraitLoad | nir::kTraitStore)) {
    if (const Value resized = lower_access_size(gpu_.can, builder, operation)) return resized;
  }
  switch (operation.op) {
    case Op::descriptor:
      return lower_descriptor(builder, operation);
    case Op::buffer_size:
      return lower_buffer_size(builder, operation);
    case Op::load_push_constant:
      return lower_push_constant(builder, operation);
    case Op::load_uniform:
      return load_from_rows(builder, operation, operation.sources[0], *this);
    case Op::load_constant_data:
      return load_from_rows(builder, operation,
                            plain_descriptor(builder, PlainBuffer::constant_data), *this);
    case Op::load_buffer:
    case Op::store_buffer:
    case Op::atomic_buffer:
    case Op::compare_swap_buffer:
      return count_in_elements(builder, operation, 1);
    case Op::load_global:
    case Op::store_global:
    case Op::atomic_global:
    case Op::compare_swap_global:
      return add_offset_to_address(builder, operation);
    default:
      return lower_system_value(builder, operation);
  }
}

Value Target::lower_system_value(Builder& builder, const Operation& operation) {
  switch (operation.op) {
    case Op::workgroup_id: {
      if (!key_.dispatch_base) return nir::kNoValue;
      const Value base = read_driver_word(builder, PlainBuffer::base_workgroup,
                                          config_.base_workgroup, operation.immediate);
      return builder.iadd(emit_lowered(builder, operation), base);
    }
    case Op::workgroup_count:
      return read_driver_word(builder, PlainBuffer::workgroup_count, config_.workgroup_count,
                              operation.immediate);
    case Op::subgroup_id: {
      const Value index = local_index(builder);
      return builder.ushr(index, builder.u32(std::countr_zero(key_.subgroup_size)));
    }
    case Op::subgroup_size:
      return builder.u32(key_.subgroup_size);
    default:
      if (operation.op == Op::view_index && gpu_.can.loads_constants_in_preamble) {
        return read_driver_word(builder, PlainBuffer::view_index, {}, 0);
      }
      if (inputs_ && !info(operation.op).is(nir::kTraitSubgroup))
        return inputs_->lower(builder, operation);
      return lower_subgroup_op(gpu_.can, builder, operation, key_.subgroup_size);
  }
}

Value Target::read_driver_word(Builder& builder, PlainBuffer buffer, ConstantRange range,
                               uint32_t word) {
  if (!gpu_.can.loads_constants_in_preamble) return argument(builder, range, word);
  const Value descriptor = plain_descriptor(builder, buffer);
  return builder.extract(load_row(builder, descriptor, builder.u32(0)), word);
}

Value Target::lower_alu(Builder& builder, const Operation& operation) {
  if (const Value resized = lower_alu_size(builder, operation)) return resized;
  switch (operation.op) {
    case Op::umul_high:
    case Op::imul_high:
      return lower_multiply_high(builder, operation);
    case Op::ubfe:
    case Op::ibfe:
      return lower_bit_field(builder, operation);
    case Op::bit_select:
      return lower_bit_select(builder, operation);
    case Op::unpack_low_half:
      return builder.f2f(kWord, builder.u2u(nir::Type(16), operation.sources[0]));
    case Op::f2f: {
      const Value source = operation.sources[0];
      if (operation.type.bits() <= builder.type_of(source).bits() ||
          !may_be_stored_denormal(builder.shader(), source)) {
        return nir::kNoValue;
      }
      return restore_denormal(builder, source, emit_lowered(builder, operation));
    }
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
    case Op::udiv:
    case Op::umod:
    case Op::idiv:
    case Op::irem:
    case Op::imod:
      return lower_integer_division(builder, operation);
    default:
      return nir::kNoValue;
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
  const auto slots = [&](uint32_t place) {
    return dynamic ? place * kStorageBufferSlots : place / kDescriptorBytes;
  };
  uint32_t first =
      slots(binding.offset + (dynamic ? key_.sets[resource.set].first_dynamic_buffer : 0));
  if (binding.kind == DescriptorKind::inline_uniform_block) --first;
  if (binding.kind == DescriptorKind::combined_image_sampler &&
      resource.kind == nir::Resource::Kind::sampler) {
    ++first;
  }
  const uint32_t stride = slots(binding.stride);
  const uint32_t base = dynamic ? kDynamicBufferBase : resource.set;
  if (builder.shader().is_constant(index)) {
    const uint32_t element = low_word(builder.shader()[index].bits());
    return make_descriptor(builder, base, builder.u32(first + element * stride));
  }
  const Value element = builder.imul(index, builder.u32(stride));
  return make_descriptor(builder, base, builder.iadd(element, builder.u32(first)));
}

Value Target::lower_buffer_size(Builder& builder, const Operation& operation) {
  const Value descriptor = descriptor_of_bytes(builder, operation.sources[0]);
  return emit_lowered(builder, {operation.op, operation.type, {&descriptor, 1}});
}

// A valid shader reads out of range once a loop is unrolled, in the trips that never run.
Value Target::lower_push_constant(Builder& builder, const Operation& operation) {
  const nir::Instr offset = builder.shader()[operation.sources[0]];
  if (offset.op != Op::constant) return count_in_elements(builder, operation, 0);
  std::array<Value, nir::Type::kMaxComponents> words = {};
  for (unsigned i = 0; i < operation.type.components(); ++i) {
    const uint32_t word = low_word(offset.bits()) / kWordBytes + i;
    words[i] = word < config_.push_constants.vec4s * kVec4Words
                   ? argument(builder, config_.push_constants, word)
                   : builder.undef(kWord);
  }
  return builder.vec({words.data(), operation.type.components()});
}

Value Target::count_in_elements(Builder& builder, const Operation& operation,
                                unsigned offset_index) {
  std::array<Value, nir::kMaxFixedSources> sources = {};
  std::copy(operation.sources.begin(), operation.sources.end(), sources.begin());
  const bool is_store = info(operation.op).is(nir::kTraitStore);
  const nir::Type type = is_store ? builder.type_of(operation.sources.back()) : operation.type;
  if (type.bits() == 8) sources[0] = descriptor_of_bytes(builder, sources[0]);
  sources[offset_index] =
      offset_in_units(builder, sources[offset_index], std::countr_zero(type.scalar().bytes()));
  return emit_lowered(builder, {operation.op,
                                operation.type,
                                {sources.data(), operation.sources.size()},
                                operation.immediate});
}

// The offset's own sum wraps at 32 bits, so its constant part is split off only where it cannot.
Value Target::add_offset_to_address(Builder& builder, const Operation& operation) {
  std::array<Value, nir::kMaxFixedSources> sources = {};
  std::copy(operation.sources.begin(), operation.sources.end(), sources.begin());
  nir::SplitOffset offset = split_offset(builder.shader(), sources[1]);
  const bool has_field = info(operation.op).is(nir::kTraitLoad | nir::kTraitStore);
  if (offset.constant >= (has_field ? ir3::kByteOffsetLimit : 1) ||
      (offset.base && builder.bounds(offset.base).max > ~offset.constant)) {
    offset = {sources[1], 0};
  }
  if (offset.base) {
    sources[0] = builder.iadd(sources[0], builder.u2u(builder.type_of(sources[0]), offset.base));
  }
  sources[1] = builder.u32(offset.constant);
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
