#include "compiler/vtn/decorations.h"

#include "compiler/nir/io.h"

namespace scoria::vtn {
namespace {

void attach(Context& context, uint32_t target, Decoration decoration) {
  context.id(target).exact |= decoration.kind == spv::DecorationNoContraction;
  context.id(target).non_uniform |= decoration.kind == spv::DecorationNonUniform &&
                                    (context.features & kFeatureDescriptorIndexing);
  context.id(target).relaxed |= decoration.kind == spv::DecorationRelaxedPrecision;
  decoration.next = context.decorations[target];
  context.decorations[target] = context.arena.create<Decoration>(decoration);
}

// The decoration stands at word `first`.
void decorate(Context& context, Instruction instruction, uint32_t member, uint32_t first) {
  const uint32_t kind = instruction[first];
  switch (kind) {
    case spv::DecorationSpecId:
    case spv::DecorationArrayStride:
    case spv::DecorationMatrixStride:
    case spv::DecorationBuiltIn:
    case spv::DecorationBinding:
    case spv::DecorationDescriptorSet:
    case spv::DecorationFPRoundingMode:
    case spv::DecorationLocation:
    case spv::DecorationComponent:
    case spv::DecorationIndex:
    case spv::DecorationOffset:
      return attach(context, instruction[1], {kind, member, instruction.at(first + 1)});
    case spv::DecorationBlock:
    case spv::DecorationBufferBlock:
    case spv::DecorationNonUniform:
    case spv::DecorationRowMajor:
    case spv::DecorationAliased:
    case spv::DecorationVolatile:
    case spv::DecorationCoherent:
    case spv::DecorationNonWritable:
    case spv::DecorationFlat:
    case spv::DecorationNoPerspective:
    case spv::DecorationCentroid:
    case spv::DecorationSample:
    case spv::DecorationInvariant:
    case spv::DecorationNoContraction:
      return attach(context, instruction[1], {kind, member});
    case spv::DecorationRelaxedPrecision:
      if (context.options.relaxes_to_halves) return attach(context, instruction[1], {kind, member});
      [[fallthrough]];
    default:
      context.id(instruction[1]);
  }
}

void apply_group(Context& context, uint32_t group, uint32_t target, uint32_t member) {
  constexpr uint32_t kStepsForACopy = 16;
  context.id(group, Id::Kind::reserved);
  for (const Decoration* item = context.decorations[group]; item; item = item->next) {
    context.budget.charge(kStepsForACopy);
    attach(context, target, {item->kind, member, item->operand});
  }
}

}  // namespace

void translate_annotation(Context& context, Instruction instruction) {
  switch (instruction.opcode()) {
    case spv::OpDecorate:
      return decorate(context, instruction, Decoration::kWhole, 2);
    case spv::OpMemberDecorate:
      return decorate(context, instruction, instruction[2], 3);
    case spv::OpGroupDecorate:
      for (const uint32_t target : instruction.from(2)) {
        apply_group(context, instruction[1], target, Decoration::kWhole);
      }
      return;
    case spv::OpGroupMemberDecorate:
      for (uint32_t word = 2; word < instruction.size(); word += 2) {
        apply_group(context, instruction[1], instruction[word], instruction.at(word + 1));
      }
      return;
    default:  // Groups need only their id, and decorations with ids or strings are hints.
      return;
  }
}

std::optional<uint32_t> find_decoration(Context& context, uint32_t id, spv::Decoration kind) {
  for (const Decoration* item = context.decorations[id]; item; item = item->next) {
    context.budget.charge(1);
    if (item->kind == kind && item->member == Decoration::kWhole) return item->operand;
  }
  return std::nullopt;
}

void decorate_io(IoDecorations& io, const Decoration& decoration) {
  const uint32_t operand = decoration.operand;
  if (decoration.kind == spv::DecorationComponent && operand >= nir::kLocationComponents) {
    malformed("a location has no component {}", operand);
  }
  // clang-format off
  switch (decoration.kind) {
    case spv::DecorationLocation:      io.location = operand; break;
    case spv::DecorationBuiltIn:       io.built_in = operand; break;
    case spv::DecorationComponent:     io.component = static_cast<uint8_t>(operand); break;
    case spv::DecorationIndex:         io.is_second_color = operand != 0; break;
    case spv::DecorationInvariant:     io.invariant = true; break;
    case spv::DecorationFlat:          io.flat = true; break;
    case spv::DecorationNoPerspective: io.linear = true; break;
    case spv::DecorationCentroid:      io.place = nir::Weights::Place::centroid; break;
    case spv::DecorationSample:        io.place = nir::Weights::Place::sample; break;
    default:                           break;
  }
  // clang-format on
}

Qualifiers qualifier_of(const Decoration& decoration) {
  switch (decoration.kind) {
    case spv::DecorationNonWritable:
      return kNonWritable;
    case spv::DecorationCoherent:
      return kCoherent;
    case spv::DecorationVolatile:
      return kVolatile;
    case spv::DecorationAliased:
      return kAliased;
    default:
      return 0;
  }
}

}  // namespace scoria::vtn
