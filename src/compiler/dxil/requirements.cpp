#include "compiler/dxil/requirements.h"

namespace scoria::dxil {
namespace {

constexpr Feature kDoubles = {"doubles", 1 << 2, 1 << 0};
constexpr Feature kRawBuffers = {"raw buffers", 1 << 4, 0};
constexpr Feature kDoubleExtensions = {"extended doubles", 1 << 6, 1 << 5};
constexpr Feature kTypedLoads = {"typed UAV loads of additional formats", 1 << 13, 1 << 11};
constexpr Feature kManyUavs = {"64 UAV slots", 1 << 15, 1 << 3};
constexpr Feature kWaveOps = {"wave operations", 1 << 19, 1 << 14};
constexpr Feature kInt64 = {"64-bit integers", 1 << 20, 1 << 15};
// The first flag says that there are 16-bit types, and the second that they are exactly that.
constexpr Feature kNative16Bits = {"native 16-bit types", 1 << 5 | 1 << 23, 1 << 18};
constexpr Feature kWideSharedAtomics = {"64-bit atomics on shared memory", 1 << 28, 1 << 23};

constexpr uint64_t kFewUavs = 8;

constexpr uint32_t bit(Type type) { return type < kScalarTypes ? 1U << type : 0; }

// Sets of scalar types, by the instructions that give or take them.
struct TypesInUse {
  uint32_t anywhere = 0;
  uint32_t in_extensions = 0;  // What the first hardware with doubles could not do with them.
  uint32_t in_atomics = 0;
};

TypesInUse find_types(const Module& module) {
  TypesInUse found;
  for (const Instruction& instruction : module.instructions) {
    uint32_t types = bit(module.type_of(instruction.result));
    for (const Value operand : instruction.operands) types |= bit(module.type_of(operand));
    found.anywhere |= types;
    const Opcode* opcode = instruction.opcode;
    for (const Opcode* extension : {&ll::kFDiv, &ll::kFToU, &ll::kFToS, &ll::kUToF, &ll::kSToF}) {
      if (opcode == extension) found.in_extensions |= types;
    }
    if (opcode->form == Form::atomic || opcode->form == Form::compare_swap) {
      found.in_atomics |= types;
    }
  }
  return found;
}

}  // namespace

std::vector<Feature> find_features(const Program& program) {
  uint64_t uavs = 0;
  bool has_raw_buffers = false;
  bool has_typed_loads = false;
  for (const Resource& resource : program.resources) {
    if (resource.resource_class != ResourceClass::uav) continue;
    uavs += resource.count;
    has_raw_buffers |= resource.shape == Shape::raw_buffer;
    has_typed_loads |= resource.is_typed() && resource.is_loaded && resource.component_count() > 1;
  }

  const TypesInUse types = find_types(program.module);
  std::vector<Feature> features;
  const auto add = [&](const Feature& feature, bool is_needed) {
    if (is_needed) features.push_back(feature);
  };
  add(kRawBuffers, has_raw_buffers);
  add(kManyUavs, uavs > kFewUavs);
  add(kTypedLoads, has_typed_loads);
  add(kNative16Bits, types.anywhere & (bit(kI16) | bit(kHalf)));
  add(kInt64, types.anywhere & bit(kI64));
  add(kWideSharedAtomics, types.in_atomics & bit(kI64));
  add(kDoubles, types.anywhere & bit(kDouble));
  add(kDoubleExtensions, (types.in_extensions & bit(kDouble)) || program.has_double_fma);
  add(kWaveOps, program.has_wave_ops);
  return features;
}

}  // namespace scoria::dxil
