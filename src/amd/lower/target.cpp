#include "amd/lower/target.h"

#include <utility>

#include "amd/lower/images.h"
#include "amd/lower/sizes.h"
#include "amd/lower/stage_inputs.h"
#include "compiler/compile.h"
#include "compiler/nir/lower/alu.h"
#include "compiler/nir/lower/subgroups.h"
#include "util/bits.h"

namespace scoria::amd {
namespace {

using nir::Builder;
using nir::kWord;
using nir::Op;
using nir::Operation;
using nir::Value;

nir::OpSet lowered_ops() {
  nir::OpSet ops = {Op::descriptor,    Op::buffer_size,     Op::local_id,
                    Op::workgroup_id,  Op::workgroup_count, Op::subgroup_id,
                    Op::subgroup_size, Op::any_lane,        Op::store_output};
  constexpr nir::Traits kAlwaysLowered =
      nir::kTraitAlu | nir::kTraitLoad | nir::kTraitStore | nir::kTraitImage;
  for (unsigned number = 0; number < nir::kOpCount; ++number) {
    const auto op = static_cast<Op>(number);
    if (info(op).is(kAlwaysLowered) || kStageInputOps.contains(op)) ops.insert(op);
  }
  return ops;
}

bool is_rough_estimate(const Operation& operation) {
  const Op op = operation.op;
  return operation.type.bits() == 64 && (op == Op::frcp || op == Op::frsq || op == Op::fsqrt);
}

// These instructions take a 32-bit denormal for zero in any mode.
bool loses_denormals(const Builder& builder, const Operation& operation) {
  constexpr nir::OpSet kFlushing = {Op::frcp, Op::frsq, Op::fsqrt, Op::flog2};
  return kFlushing.contains(operation.op) && operation.type == kWord &&
         builder.shader().interface.float_mode.denormals(32) == nir::Denormals::preserve;
}

Value scale_denormals(Builder& b, const Operation& operation) {
  constexpr float kScale = 0x1p24F;
  constexpr float kRoot = 0x1p12F;
  constexpr float kLogarithm = 24;
  const Value value = operation.sources[0];
  const Value is_small = b.flt(b.fabs(value), b.f32(0x1p-126F));
  const Value scaled = b.fmul(value, b.select(is_small, b.f32(kScale), b.f32(1)));
  const Value result = b.emit(operation.op, kWord, {scaled});
  if (operation.op == Op::flog2) {
    return b.fadd(result, b.select(is_small, b.f32(-kLogarithm), b.f32(0)));
  }
  const float root = operation.op == Op::frsq ? kRoot : 1 / kRoot;
  return b.fmul(result,
                b.select(is_small, b.f32(operation.op == Op::frcp ? kScale : root), b.f32(1)));
}

Value expand_dot_product(Builder& b, const Operation& operation) {
  const Op extract = operation.op == Op::udot4x8 ? Op::ubfe : Op::ibfe;
  const auto [left, right] = std::pair(operation.sources[0], operation.sources[1]);
  Value sum = operation.sources[2];
  for (uint32_t bit = 0; bit < 32; bit += 8) {
    const Value first = b.emit(extract, kWord, {left, b.u32(bit), b.u32(8)});
    const Value second = b.emit(extract, kWord, {right, b.u32(bit), b.u32(8)});
    sum = b.iadd(sum, b.imul(first, second));
  }
  return sum;
}

Value lower_alu(Builder& builder, const Operation& operation, const LoweringRules& rules) {
  if (const Value lowered = lower_alu_size(builder, operation)) return lowered;
  switch (operation.op) {
    case Op::fdiv:
      return lower_fdiv(builder, operation);
    case Op::fsin:
    case Op::fcos:
      return lower_to_turns(builder, operation);
    case Op::udiv:
    case Op::umod:
    case Op::idiv:
    case Op::irem:
    case Op::imod:
      return lower_integer_division(builder, operation);
    case Op::udot4x8:
    case Op::idot4x8:
      return rules.has_dot_products ? nir::kNoValue : expand_dot_product(builder, operation);
    default:
      return nir::kNoValue;
  }
}

constexpr unsigned kDescriptorSizeWord = 2;

constexpr uint32_t kPackedIdBits = 10;

constexpr unsigned kMaxVectorAccessWords = 4;
constexpr unsigned kMaxScalarLoadWords = 16;

// Two words are one ds_read2 at any alignment, and four are one if they are aligned in pairs.
bool can_access_shared(unsigned words, unsigned alignment) {
  return words <= 2 || (words == 3 && alignment >= 16) || (words == 4 && alignment >= 8);
}

}  // namespace

Target::Target(const Gpu& gpu, const PipelineKey& key, DebugFlags debug, ShaderConfig& config)
    : Lowering(lowered_ops()),
      gpu_(gpu),
      rules_(lowering_rules(gpu)),
      key_(key),
      debug_(debug),
      config_(config) {}

bool Target::can_access(Op op, nir::Type type, unsigned alignment, bool divergent) const {
  if (type.bytes() == 2) return alignment >= 2;
  if (type.bytes() % 4 != 0 || alignment < 4) return false;
  const unsigned words = type.bytes() / 4;
  const bool is_scalar_size = std::has_single_bit(words) && words <= kMaxScalarLoadWords;
  switch (op) {
    case Op::load_shared:
    case Op::store_shared:
      return can_access_shared(words, alignment);
    case Op::load_table:
    case Op::load_push_constant:
      return divergent ? words <= kMaxVectorAccessWords : is_scalar_size;
    case Op::load_uniform:
    case Op::load_constant_data:
      // A scalar load through a descriptor may read more than is asked for.
      return words <= (divergent ? kMaxVectorAccessWords : kMaxScalarLoadWords);
    default:
      return words <= kMaxVectorAccessWords;
  }
}

uint32_t Target::choose_wave_size(const nir::Shader& shader) const {
  if (!gpu_.can.has_wave32) return 64;
  if (shader.ops().has_any_with(nir::kTraitSubgroup)) return key_.subgroup_size;
  if (debug_.has(DebugFlag::wave64)) return 64;
  const bool is_small =
      shader.interface.stage == Stage::compute && shader.interface.workgroup_invocations() <= 32;
  if (debug_.has(DebugFlag::wave32) || is_small) return 32;
  return key_.subgroup_size;
}

nir::Lowering& Target::lowering(const nir::Shader& shader) {
  config_.wave_size = choose_wave_size(shader);
  abi_ = lay_out_arguments(gpu_, shader, key_, config_);
  exporter_.plan(shader.interface, abi_.outputs, key_.graphics, gpu_, config_);
  return *this;
}

Value Target::lower(Builder& builder, const Operation& operation) {
  // The first op that is lowered nearly always comes before all control flow.
  if (!std::exchange(has_begun_, true) && builder.shader().construct_count() == 0) {
    load_early(builder);
  }
  const bool is_rough = is_rough_estimate(operation);
  if ((is_rough || loses_denormals(builder, operation)) && !is_refining_) {
    is_refining_ = true;
    const Value refined =
        is_rough ? refine_estimate(builder, operation) : scale_denormals(builder, operation);
    is_refining_ = false;
    return refined;
  }
  if (info(operation.op).is(nir::kTraitAlu)) return lower_alu(builder, operation, rules_);
  if (info(operation.op).is(nir::kTraitImage)) return lower_image(builder, operation, rules_);
  if (kStageInputOps.contains(operation.op)) {
    return lower_stage_input(builder, operation, {gpu_, key_.graphics, abi_, config_});
  }
  const uint32_t dimension = operation.immediate;
  switch (operation.op) {
    case Op::descriptor:
      return lower_descriptor(builder, operation);
    case Op::buffer_size:
      return builder.extract(operation.sources[0], kDescriptorSizeWord);
    case Op::load_push_constant:
      return lower_push_constant(builder, operation);
    case Op::local_id:
      return lower_local_id(builder, dimension);
    case Op::workgroup_id:
      return builder.argument(kWord, abi_.workgroup_id[dimension]);
    case Op::workgroup_count:
      return builder.argument(kWord, abi_.workgroup_count + dimension);
    case Op::any_lane:
      return lower_any_lane(builder, operation);
    case Op::subgroup_id:
      return lower_subgroup_id(builder);
    case Op::subgroup_size:
      return builder.u32(config_.wave_size);
    case Op::store_output:
      exporter_.store(builder, operation, config_);
      return operation.sources[0];
    default:
      return lower_access_size(builder, operation);
  }
}

void Target::load_early(Builder& builder) {
  const EarlyLoads& early = abi_.early;
  const bool has_any =
      early.push_constants || early.attributes || early.has_flat_inputs || early.descriptor_count;
  if (!has_any || !builder.gate().allow()) return;
  // A load may take in words that nothing reads, but must end within the table.
  constexpr unsigned kTableWords = kMaxPushConstantBytes / 4;
  for (uint64_t left = early.push_constants; left != 0;) {
    const unsigned first = std::countr_zero(left);
    const uint64_t near = left >> first & low_mask(kMaxScalarLoadWords);
    unsigned count = std::bit_ceil<unsigned>(std::bit_width(near));
    while (first + count > kTableWords || 2U * std::popcount(near & low_mask(count)) <= count) {
      count /= 2;
    }
    const Value words = load_push_table(builder, nir::Type(32, count), builder.u32(first * 4));
    for (unsigned i = 0; i < count; ++i)
      early_push_constants_[first + i] = builder.extract(words, i);
    left &= ~(low_mask(count) << first);
  }
  for (const auto [resource, element] :
       std::span(early.descriptors).first(early.descriptor_count)) {
    builder.descriptor(kWord, builder.u32(element), resource);
  }
  for_each_bit(early.attributes, [&](unsigned location) {
    for_each_bit(abi_.inputs.masks[location], [&](unsigned component) {
      builder.load_attribute(nir::io_slot(location, component));
    });
  });
  for (unsigned location = 0; early.has_flat_inputs && location < nir::kUserLocations; ++location) {
    for_each_bit(early.flat_inputs.masks[location],
                 [&](unsigned component) { builder.load_flat(nir::io_slot(location, component)); });
  }
}

Value Target::lower_descriptor(Builder& builder, const Operation& operation) const {
  const nir::Resource& resource = builder.shader().interface.resources[operation.immediate];
  const BindingLayout& binding = find_binding(key_, resource);
  unsigned table = abi_.sets[resource.set];
  uint32_t first = binding.offset;
  uint32_t stride = binding.stride;
  if (is_dynamic(binding.kind)) {
    table = abi_.dynamic_buffer_table;
    first = (key_.sets[resource.set].first_dynamic_buffer + first) * kBufferDescriptorBytes;
    stride *= kBufferDescriptorBytes;
  } else if (binding.kind == DescriptorKind::inline_uniform_block) {
    first -= std::exchange(stride, 0);
  } else if (binding.kind == DescriptorKind::combined_image_sampler &&
             resource.kind == nir::Resource::Kind::sampler) {
    first += kImageDescriptorBytes;
  }
  // A load at a constant offset may run where the program would not, so it must stay in its table.
  Value index = operation.sources[0];
  const nir::Instr& instr = builder.shader()[index];
  if (instr.op == Op::constant && instr.bits() >= binding.count) index = builder.u32(0);
  const Value element = builder.imul(index, builder.u32(stride));
  const Value offset = builder.iadd(element, builder.u32(first));
  return builder.load_table(descriptor_type(resource.kind), table_pointer(builder, table), offset,
                            {.read_only = true});
}

Value Target::lower_push_constant(Builder& builder, const Operation& operation) const {
  if (const Value pieces = lower_access_size(builder, operation)) return pieces;
  if (const Value part = load_through_word(builder, operation)) return part;
  const Value offset = operation.sources[0];
  if (!builder.shader().is_constant(offset))
    return load_push_table(builder, operation.type, offset);
  const uint64_t first = builder.shader()[offset].bits();
  const unsigned count = operation.type.components();
  const uint64_t at_hand = abi_.inline_push_constants | abi_.early.push_constants;
  if ((push_constant_words(first, 0, count * 4) & ~at_hand) != 0 && abi_.has_push_constant_table &&
      first + operation.type.bytes() <= kMaxPushConstantBytes) {
    return load_push_table(builder, operation.type, offset);
  }
  std::array<Value, nir::Type::kMaxComponents> components = {};
  for (unsigned i = 0; i < count; ++i) {
    components[i] = push_constant_word(builder, push_constant_words(first, i * 4, 1));
  }
  return builder.vec({components.data(), count});
}

// `word` has one bit set, or none if it is out of range.
Value Target::push_constant_word(Builder& builder, uint64_t word) const {
  if (word & abi_.inline_push_constants) {
    const unsigned earlier = std::popcount(abi_.inline_push_constants & (word - 1));
    return builder.argument(kWord, abi_.first_push_constant + earlier);
  }
  // If there is no table, a word without an SGPR is one that nothing uses.
  if (word == 0 || !abi_.has_push_constant_table) return builder.undef(kWord);
  if (const Value loaded = early_push_constants_[std::countr_zero(word)]) return loaded;
  return load_push_table(builder, kWord, builder.u32(std::countr_zero(word) * 4));
}

Value Target::load_push_table(Builder& builder, nir::Type type, Value offset) const {
  SCORIA_ASSERT(abi_.has_push_constant_table);
  const Value table = table_pointer(builder, abi_.push_constant_table);
  return builder.load_table(type, table, offset, {.read_only = true});
}

Value Target::lower_local_id(Builder& builder, unsigned dimension) const {
  const std::array<uint32_t, 3>& size = config_.workgroup_size;
  if (size[dimension] == 1) return builder.u32(0);
  if (!gpu_.can.packs_local_ids || size[1] * size[2] == 1) return nir::kNoValue;
  const Value ids = builder.lane_argument(kWord, 0);
  const unsigned bits = std::bit_width(size[dimension] - 1);
  if (dimension == 0) return builder.iand(ids, builder.u32(low_word(low_mask(bits))));
  const Value shift = builder.u32(dimension * kPackedIdBits);
  return builder.ubfe(ids, shift, builder.u32(bits));
}

Value Target::lower_subgroup_id(Builder& builder) const {
  if (!config_.needs_workgroup_info) return builder.u32(0);
  const Value info = builder.argument(kWord, abi_.workgroup_info);
  const Value shift = builder.u32(rules_.wave_index_shift);
  return builder.ubfe(info, shift, builder.u32(rules_.wave_index_bits));
}

}  // namespace scoria::amd
