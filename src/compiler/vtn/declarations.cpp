#include "compiler/vtn/declarations.h"

#include <algorithm>

#include "compiler/vtn/decorations.h"
#include "compiler/vtn/functions.h"
#include "compiler/vtn/topics.h"

namespace scoria::vtn {
namespace {

constexpr uint32_t kCapabilities[] = {
    spv::CapabilityShader,
    spv::CapabilityMatrix,
    spv::CapabilityGroupNonUniform,
    spv::CapabilityDeviceGroup,
    spv::CapabilityUniformDecoration,
    spv::CapabilityUniformBufferArrayDynamicIndexing,
    spv::CapabilityStorageBufferArrayDynamicIndexing,
    spv::CapabilitySampledImageArrayDynamicIndexing,
    spv::CapabilityStorageImageArrayDynamicIndexing,
    spv::CapabilityInputAttachment,
    spv::CapabilitySampled1D,
    spv::CapabilityImage1D,
    spv::CapabilitySampledBuffer,
    spv::CapabilityImageBuffer,
    spv::CapabilityImageQuery,
    spv::CapabilityStorageImageExtendedFormats,
    spv::CapabilityStorageImageReadWithoutFormat,
    spv::CapabilityStorageImageWriteWithoutFormat,
    spv::CapabilityStorageImageMultisample,
    spv::CapabilityImageMSArray,
    spv::CapabilityImageCubeArray,
    spv::CapabilitySampledCubeArray,
    spv::CapabilityImageGatherExtended,
    spv::CapabilityMinLod,
    spv::CapabilityDerivativeControl,
    spv::CapabilityMultiView,
    spv::CapabilityMultiViewport,
    spv::CapabilityClipDistance,
    spv::CapabilityCullDistance,
    spv::CapabilitySampleRateShading,
    spv::CapabilityInterpolationFunction,
    spv::CapabilityDrawParameters,
    spv::CapabilityDemoteToHelperInvocation,
};

// The feature of the target that a further capability belongs to, or 0.
Features feature_of(uint32_t capability) {
  switch (capability) {
    case spv::CapabilityInt8:
    case spv::CapabilityInt16:
    case spv::CapabilityFloat16:
    case spv::CapabilityStorageBuffer8BitAccess:
    case spv::CapabilityUniformAndStorageBuffer8BitAccess:
    case spv::CapabilityStoragePushConstant8:
    case spv::CapabilityStorageBuffer16BitAccess:
    case spv::CapabilityUniformAndStorageBuffer16BitAccess:
    case spv::CapabilityStorageInputOutput16:
    case spv::CapabilityStoragePushConstant16:
      return kFeatureNarrowTypes;
    case spv::CapabilityInt64:
      return kFeatureInt64;
    case spv::CapabilityFloat64:
      return kFeatureFloat64;
    case spv::CapabilityGroupNonUniformVote:
    case spv::CapabilityGroupNonUniformArithmetic:
    case spv::CapabilityGroupNonUniformBallot:
    case spv::CapabilityGroupNonUniformShuffle:
    case spv::CapabilityGroupNonUniformShuffleRelative:
    case spv::CapabilityGroupNonUniformClustered:
    case spv::CapabilityGroupNonUniformQuad:
    case spv::CapabilitySubgroupBallotKHR:
    case spv::CapabilitySubgroupVoteKHR:
      return kFeatureSubgroups;
    case spv::CapabilityVulkanMemoryModel:
    case spv::CapabilityVulkanMemoryModelDeviceScope:
      return kFeatureMemoryModel;
    case spv::CapabilityDotProduct:
    case spv::CapabilityDotProductInputAll:
    case spv::CapabilityDotProductInput4x8BitPacked:
      return kFeatureDotProduct;
    case spv::CapabilityDotProductInput4x8Bit:
      return kFeatureDotProduct | kFeatureNarrowTypes;
    case spv::CapabilityPhysicalStorageBufferAddresses:
      return kFeatureDeviceAddress;
    case spv::CapabilityInt64Atomics:
      return kFeatureInt64Atomics | kFeatureInt64;
    case spv::CapabilityAtomicFloat32AddEXT:
    case spv::CapabilityAtomicFloat32MinMaxEXT:
      return kFeatureFloatAtomics;
    case spv::CapabilityAtomicFloat64AddEXT:
    case spv::CapabilityAtomicFloat64MinMaxEXT:
      return kFeatureFloatAtomics | kFeatureInt64Atomics;
    case spv::CapabilitySignedZeroInfNanPreserve:
    case spv::CapabilityRoundingModeRTE:
      return kFeatureFloatControls;
    case spv::CapabilityDenormFlushToZero:
      return kFeatureFloatControls | kFeatureDenormFlush;
    case spv::CapabilityDenormPreserve:
      return kFeatureFloatControls | kFeatureDenormPreserve;
    case spv::CapabilityShaderNonUniform:
    case spv::CapabilitySampledImageArrayNonUniformIndexing:
    case spv::CapabilityStorageImageArrayNonUniformIndexing:
    case spv::CapabilityInputAttachmentArrayDynamicIndexing:
    case spv::CapabilityInputAttachmentArrayNonUniformIndexing:
    case spv::CapabilityUniformTexelBufferArrayDynamicIndexing:
    case spv::CapabilityUniformTexelBufferArrayNonUniformIndexing:
    case spv::CapabilityStorageTexelBufferArrayDynamicIndexing:
    case spv::CapabilityStorageTexelBufferArrayNonUniformIndexing:
    case spv::CapabilityRuntimeDescriptorArray:
    case spv::CapabilityUniformBufferArrayNonUniformIndexing:
    case spv::CapabilityStorageBufferArrayNonUniformIndexing:
      return kFeatureDescriptorIndexing;
    case spv::CapabilityVariablePointers:
    case spv::CapabilityVariablePointersStorageBuffer:
      return kFeatureVariablePointers;
    default:
      return 0;
  }
}

// Returns the features that it turns on.
Features check_capability(uint32_t capability, Features offered) {
  if (std::count(std::begin(kCapabilities), std::end(kCapabilities), capability)) return 0;
  const Features needed = feature_of(capability);
  if (needed == 0 || (needed & ~offered)) {
    unsupported("the capability {} is not supported", enumerant_name(Enum::Capability, capability));
  }
  // No capability is needed to exchange doubles.
  return needed == kFeatureFloat64 ? needed | (offered & kFeatureInt64Atomics) : needed;
}

void check_memory_model(Instruction instruction, Features features) {
  const bool is_physical = instruction[1] == spv::AddressingModelPhysicalStorageBuffer64 &&
                           (features & kFeatureDeviceAddress);
  if (instruction[1] != spv::AddressingModelLogical && !is_physical) {
    unsupported("the addressing model {} is not supported",
                enumerant_name(Enum::AddressingModel, instruction[1]));
  }
  const bool is_vulkan =
      instruction[2] == spv::MemoryModelVulkan && (features & kFeatureMemoryModel);
  if (instruction[2] != spv::MemoryModelGLSL450 && instruction[2] != spv::MemoryModelSimple &&
      !is_vulkan) {
    unsupported("the memory model {} is not supported",
                enumerant_name(Enum::MemoryModel, instruction[2]));
  }
}

Id::Kind instruction_set(std::string_view name) {
  if (name == "GLSL.std.450") return Id::Kind::glsl_set;
  const bool is_ignored =
      name.starts_with("NonSemantic.") || name == "DebugInfo" || name == "OpenCL.DebugInfo.100";
  return is_ignored ? Id::Kind::ignored_set : Id::Kind::unknown_set;
}

// For each Stage.
constexpr spv::ExecutionModel kModels[] = {spv::ExecutionModelGLCompute, spv::ExecutionModelVertex,
                                           spv::ExecutionModelFragment};
constexpr const char* kStageWords[] = {"compute", "vertex", "fragment"};

bool is_entry_point(Instruction instruction, Stage stage, std::string_view name) {
  return instruction[1] == kModels[static_cast<size_t>(stage)] && instruction.string(3) == name;
}

class Reader {
 public:
  Reader(Context& context, Usages& usages, const StageSource& source, const Options& options)
      : context_(context),
        usages_(usages),
        source_(source),
        options_(options),
        result_{{}, Vec<Instruction>(context.arena)} {}

  Declarations run() {
    const uint32_t* words = context_.module.words.data();
    const Instruction end(words + context_.module.first_function);
    for (Instruction next(words + kHeaderWords); next != end; next = next.next()) {
      read(context_.current = next);
    }
    context_.current = result_.entry_point;
    if (!result_.entry_point) {
      malformed("there is no {} entry point named \"{}\"",
                kStageWords[static_cast<size_t>(source_.stage)], source_.entry_point);
    }
    if (source_.stage == Stage::compute) set_workgroup_size();
    return result_;
  }

 private:
  void read(Instruction instruction) {
    const Shape shape = instruction.shape();
    if (shape.result_word && shape.topic != Topic::type) {
      context_.reserve(instruction[shape.result_word]);
    }
    switch (shape.topic) {
      case Topic::debug:
        return;
      case Topic::annotation:
        return read_annotation(instruction);
      case Topic::type:
        return translate_type(context_, instruction);
      case Topic::constant:
        return translate_constant(context_, instruction, source_.specializations);
      default:
        return read_other(instruction);
    }
  }

  void read_annotation(Instruction instruction) {
    translate_annotation(context_, instruction);
    if (instruction.opcode() == spv::OpDecorate && instruction[2] == spv::DecorationBuiltIn &&
        instruction[3] == spv::BuiltInWorkgroupSize) {
      size_decoration_ = instruction;
    }
  }

  void read_other(Instruction instruction) {
    switch (instruction.opcode()) {
      case spv::OpCapability:
        context_.features |= check_capability(instruction[1], options_.features);
        context_.interpolates_freely |= instruction[1] == spv::CapabilityInterpolationFunction;
        return;
      case spv::OpExtension:  // What one adds is judged where it is used.
        return;
      case spv::OpExtInstImport:
        context_.id(instruction[1]).kind = instruction_set(instruction.string(2));
        return;
      case spv::OpMemoryModel:
        return check_memory_model(instruction, context_.features);
      case spv::OpEntryPoint:
        return read_entry_point(instruction);
      case spv::OpExecutionMode:
      case spv::OpExecutionModeId:
        return read_execution_mode(instruction);
      case spv::OpUndef:
        return translate_undef(context_, instruction);
      case spv::OpVariable:
        result_.variables.push_back(instruction);
        return usages_.note(instruction);
      default:
        if (!is_ignored(context_, instruction)) malformed("it stands outside a function");
    }
  }

  void read_entry_point(Instruction instruction) {
    if (!is_entry_point(instruction, source_.stage, source_.entry_point)) return;
    result_.entry_point = instruction;
    const auto name_words =
        static_cast<uint32_t>(source_.entry_point.size() / sizeof(uint32_t) + 1);
    for (const uint32_t id : instruction.from(3 + name_words)) context_.id(id).in_interface = true;
  }

  void read_execution_mode(Instruction instruction) {
    if (!result_.entry_point || instruction[1] != result_.entry_point[2]) return;
    switch (instruction[2]) {
      case spv::ExecutionModeLocalSize:
      case spv::ExecutionModeLocalSizeId:
        size_mode_ = instruction;
        return;
      case spv::ExecutionModeSubgroupUniformControlFlowKHR:  // Lanes always come together again.
        return;
      case spv::ExecutionModeSignedZeroInfNanPreserve:
        context_.all_exact = true;
        [[fallthrough]];
      case spv::ExecutionModeRoundingModeRTE:
        return context_.require(kFeatureFloatControls);
      case spv::ExecutionModeDenormFlushToZero:
        context_.require(kFeatureDenormFlush);
        return set_denormals(instruction.at(3), nir::Denormals::flush);
      case spv::ExecutionModeDenormPreserve:
        context_.require(kFeatureDenormPreserve);
        return set_denormals(instruction.at(3), nir::Denormals::preserve);
      default:
        if (source_.stage == Stage::fragment && read_fragment_mode(instruction[2])) return;
        unsupported("the execution mode {} is not supported",
                    enumerant_name(Enum::ExecutionMode, instruction[2]));
    }
  }

  bool read_fragment_mode(uint32_t mode) {
    using enum nir::DepthChange;
    nir::Interface& interface = context_.shader.interface;
    // clang-format off
    switch (mode) {
      case spv::ExecutionModeOriginUpperLeft:
      case spv::ExecutionModeDepthReplacing:     return true;
      case spv::ExecutionModeEarlyFragmentTests: interface.early_tests = true; return true;
      case spv::ExecutionModeDepthGreater:       interface.depth_change = greater; return true;
      case spv::ExecutionModeDepthLess:          interface.depth_change = less; return true;
      case spv::ExecutionModeDepthUnchanged:     interface.depth_change = unchanged; return true;
      default:                                   return false;
    }
    // clang-format on
  }

  void set_denormals(uint32_t bits, nir::Denormals mode) {
    if (bits != 16 && bits != 32 && bits != 64) malformed("no float has {} bits", bits);
    context_.shader.interface.float_mode.denormals(bits) = mode;
  }

  // A constant that is decorated as the size overrides the execution mode.
  uint32_t workgroup_extent(uint32_t dimension) {
    if (size_decoration_ && context_.id(size_decoration_[1]).kind == Id::Kind::value) {
      context_.current = size_decoration_;
      const Operand size = context_.operand(size_decoration_[1], kInteger32.with(3));
      return static_cast<uint32_t>(context_.constant(size[dimension]).value_or(0));
    }
    if (!size_mode_) malformed("the entry point has no workgroup size");
    context_.current = size_mode_;
    const uint32_t operand = size_mode_.at(3 + dimension);
    const bool is_id = size_mode_[2] == spv::ExecutionModeLocalSizeId;
    return is_id ? context_.constant_integer(operand) : operand;
  }

  void set_workgroup_size() {
    const Limit limit = {options_.max_workgroup_invocations, "invocations in a workgroup"};
    uint64_t invocations = 1;
    for (uint32_t dimension = 0; dimension < 3; ++dimension) {
      const uint32_t extent = workgroup_extent(dimension);
      if (extent == 0) malformed("the workgroup is empty");
      limit.check(invocations *= extent);
      context_.shader.interface.workgroup_size[dimension] = extent;
    }
  }

  Context& context_;
  Usages& usages_;
  const StageSource& source_;
  const Options& options_;
  Declarations result_;
  Instruction size_mode_;
  Instruction size_decoration_;
};

}  // namespace

std::optional<Stage> find_stage(const Module& module, std::string_view entry_point) {
  const Instruction end(module.words.data() + module.first_function);
  for (const Stage stage : {Stage::compute, Stage::vertex, Stage::fragment}) {
    for (Instruction next(module.words.data() + kHeaderWords); next != end; next = next.next()) {
      if (next.opcode() == spv::OpEntryPoint && is_entry_point(next, stage, entry_point))
        return stage;
    }
  }
  return std::nullopt;
}

Declarations read_declarations(Context& context, Usages& usages, const StageSource& source,
                               const Options& options) {
  return Reader(context, usages, source, options).run();
}

}  // namespace scoria::vtn
