// The built-in variables that are inputs.
#include "compiler/vtn/fragment.h"
#include "compiler/vtn/topics.h"

namespace scoria::vtn {
namespace {

using Size = std::array<uint32_t, 3>;

Value global_id(Builder& builder, const Size& size, uint32_t dimension) {
  const Value group = builder.workgroup_id(dimension);
  const Value first = builder.imul(group, builder.u32(size[dimension]));
  return builder.iadd(first, builder.local_id(dimension));
}

Value subgroup_count(Builder& builder, const Size& size) {
  const Value lanes = builder.subgroup_size();
  return builder.udiv(builder.iadd(lanes, builder.u32(size[0] * size[1] * size[2] - 1)), lanes);
}

// One component of a variable. Each method gives kNoValue for a built-in that is not among its own.
class BuiltIn {
 public:
  BuiltIn(Context& context, uint32_t name, const Type& type, uint32_t component)
      : context_(context),
        builder_(context.builder),
        name_(name),
        type_(type),
        component_(component) {}

  Value of_any_stage() {
    switch (name_) {
      case spv::BuiltInSubgroupSize:
        return integers(1).subgroup_size();
      case spv::BuiltInSubgroupLocalInvocationId:
        return integers(1).lane_id();
      case spv::BuiltInSubgroupEqMask:
      case spv::BuiltInSubgroupGeMask:
      case spv::BuiltInSubgroupGtMask:
      case spv::BuiltInSubgroupLeMask:
      case spv::BuiltInSubgroupLtMask:
        integers(4);
        return load_subgroup_mask(context_, name_, component_);
      case spv::BuiltInDeviceIndex:  // A device group has one device.
        return integers(1).u32(0);
      default:
        return kNoValue;
    }
  }

  Value of_compute() {
    const Size& size = context_.shader.interface.workgroup_size;
    // clang-format off
    switch (name_) {
      case spv::BuiltInNumWorkgroups:        return integers(3).workgroup_count(component_);
      case spv::BuiltInWorkgroupSize:        return integers(3).u32(size[component_ % 3]);
      case spv::BuiltInWorkgroupId:          return integers(3).workgroup_id(component_);
      case spv::BuiltInLocalInvocationId:    return integers(3).local_id(component_);
      case spv::BuiltInGlobalInvocationId:   return global_id(integers(3), size, component_);
      case spv::BuiltInLocalInvocationIndex: return local_index(integers(1));
      case spv::BuiltInNumSubgroups:         return subgroup_count(integers(1), size);
      case spv::BuiltInSubgroupId:           return integers(1).subgroup_id();
      default:                               return kNoValue;
    }
    // clang-format on
  }

  Value of_vertex() {
    // clang-format off
    switch (name_) {
      case spv::BuiltInVertexIndex:   return integers(1).vertex_index();
      case spv::BuiltInInstanceIndex: return integers(1).instance_index();
      case spv::BuiltInBaseVertex:    return integers(1).base_vertex();
      case spv::BuiltInBaseInstance:  return integers(1).base_instance();
      case spv::BuiltInDrawIndex:     return integers(1).draw_index();
      case spv::BuiltInViewIndex:     return view_index();
      default:                        return kNoValue;
    }
    // clang-format on
  }

  Value of_fragment() {
    // clang-format off
    switch (name_) {
      case spv::BuiltInFragCoord:        return typed(kReal32.with(4)).frag_coord(component_);
      case spv::BuiltInPointCoord:       return typed(kReal32.with(2)).point_coord(component_);
      case spv::BuiltInFrontFacing:      return typed(kBoolean).front_facing();
      case spv::BuiltInHelperInvocation: return typed(kBoolean).is_helper();
      case spv::BuiltInSampleId:         return sample_id(integers(1));
      case spv::BuiltInSampleMask:       return sample_mask();
      case spv::BuiltInViewIndex:        return view_index();
      // No earlier stage can write these.
      case spv::BuiltInLayer:
      case spv::BuiltInViewportIndex:    return integers(1).u32(0);
      case spv::BuiltInSamplePosition:
        return sample_position(context_, sample_id(typed(kReal32.with(2))), component_);
      default:                           return kNoValue;
    }
    // clang-format on
  }

 private:
  // The builder, once the variable is seen to have that type.
  Builder& typed(Numeric expected) {
    require_type(type_, expected);
    return builder_;
  }
  Builder& integers(unsigned components) { return typed(kInteger32.with(components)); }

  Value view_index() {
    return context_.options.graphics->view_mask ? integers(1).view_index() : integers(1).u32(0);
  }

  static Value sample_id(Builder& builder) {
    return builder.shader().interface.per_sample ? builder.sample_id() : builder.u32(0);
  }

  Value sample_mask() {
    if (type_.kind != Type::Kind::array)
      malformed("expected an array but found {}", describe(type_));
    require_type(*type_.element, kInteger32);
    if (component_ != 0) return builder_.u32(0);
    const Value covered = builder_.sample_mask();
    if (!context_.shader.interface.per_sample) return covered;
    const Value sample = builder_.sample_id();
    return builder_.iand(covered, builder_.ishl(builder_.u32(1), sample));
  }

  Context& context_;
  Builder& builder_;
  uint32_t name_;
  const Type& type_;
  uint32_t component_;
};

}  // namespace

Value local_index(Builder& builder) {
  const Size& size = builder.shader().interface.workgroup_size;
  Value index = builder.local_id(2);
  for (const uint32_t dimension : {1, 0}) {
    const Value first = builder.imul(index, builder.u32(size[dimension]));
    index = builder.iadd(first, builder.local_id(dimension));
  }
  return index;
}

Value load_built_in(Context& context, uint32_t built_in, const Type& type, uint32_t component) {
  BuiltIn variable(context, built_in, type, component);
  Value value = variable.of_any_stage();
  if (!value && context.stage() == Stage::compute) value = variable.of_compute();
  if (!value && context.stage() == Stage::vertex) value = variable.of_vertex();
  if (!value && context.stage() == Stage::fragment) value = variable.of_fragment();
  if (!value)
    unsupported("the built-in {} is not supported in this stage",
                enumerant_name(Enum::BuiltIn, built_in));
  return value;
}

}  // namespace scoria::vtn
