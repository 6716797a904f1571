// The built-in variables of a compute shader.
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
  Builder& builder = context.builder;
  const Size& size = context.shader.interface.workgroup_size;
  const auto require = [&](unsigned components) {
    require_type(type, kInteger32.with(components));
  };
  switch (built_in) {
    case spv::BuiltInNumWorkgroups:
      require(3);
      return builder.workgroup_count(component);
    case spv::BuiltInWorkgroupSize:
      require(3);
      return builder.u32(size[component]);
    case spv::BuiltInWorkgroupId:
      require(3);
      return builder.workgroup_id(component);
    case spv::BuiltInLocalInvocationId:
      require(3);
      return builder.local_id(component);
    case spv::BuiltInGlobalInvocationId:
      require(3);
      return global_id(builder, size, component);
    case spv::BuiltInLocalInvocationIndex:
      require(1);
      return local_index(builder);
    case spv::BuiltInSubgroupSize:
      require(1);
      return builder.subgroup_size();
    case spv::BuiltInNumSubgroups:
      require(1);
      return subgroup_count(builder, size);
    case spv::BuiltInSubgroupId:
      require(1);
      return builder.subgroup_id();
    case spv::BuiltInSubgroupLocalInvocationId:
      require(1);
      return builder.lane_id();
    case spv::BuiltInSubgroupEqMask:
    case spv::BuiltInSubgroupGeMask:
    case spv::BuiltInSubgroupGtMask:
    case spv::BuiltInSubgroupLeMask:
    case spv::BuiltInSubgroupLtMask:
      require(4);
      return load_subgroup_mask(context, built_in, component);
    case spv::BuiltInDeviceIndex:  // A device group has one device.
      require(1);
      return builder.u32(0);
    default:
      unsupported("the built-in {} is not supported", enumerant_name(Enum::BuiltIn, built_in));
  }
}

}  // namespace scoria::vtn
