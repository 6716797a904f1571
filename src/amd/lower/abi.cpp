#include "amd/lower/abi.h"

#include <algorithm>
#include <utility>

#include "amd/aco/isel/ngg.h"
#include "amd/lower/rules.h"
#include "compiler/compile.h"
#include "compiler/nir/analysis/uses.h"
#include "util/bits.h"

namespace scoria::amd {
namespace {

using nir::Op;
using Kind = UserSgpr::Kind;

static_assert(kMaxPushConstantBytes / 4 <= 64, "a mask of words must fit 64 bits");
static_assert(2 + kMaxDescriptorSets + 1 + 3 + 1 <= kMaxComputeUserSgprs,
              "all but inline words must fit");
static_assert(4 + kMaxDescriptorSets + 1 + 5 + 1 <= kMaxUserSgprs);

// Of the first element of a resource that a constant names.
struct DescriptorUse {
  uint32_t element = 0;
  uint32_t weight = 0;
};

struct Needs {
  std::span<DescriptorUse> descriptors;  // By resource.
  uint32_t sets = 0;
  bool dynamic_buffers = false;
  uint64_t push_constant_words = 0;
  bool push_constant_table = false;
  std::array<bool, 3> workgroup_id = {};
  uint32_t local_id_dimensions = 1;
  nir::OpSet ops;
  nir::IoSlots inputs;
  nir::IoSlots outputs;
  nir::IoSlots nested_flat_inputs;  // Those that are read in an if or a loop.
  PixelConfig pixel;
};

void note_resource(const nir::Resource& resource, const PipelineKey& key, Needs& needs) {
  if (is_dynamic(find_binding(key, resource).kind)) {
    needs.dynamic_buffers = true;
  } else {
    needs.sets |= 1U << resource.set;
  }
}

void note_descriptor(const nir::Shader& shader, nir::Value value, bool in_loop, Needs& needs) {
  constexpr uint32_t kLoopWeight = 8;
  const nir::Instr& index = shader[shader.source(value, 0)];
  DescriptorUse& use = needs.descriptors[shader[value].immediate()];
  if (index.op != Op::constant || (use.weight != 0 && use.element != index.bits())) return;
  use = {low_word(index.bits()), use.weight + (in_loop ? kLoopWeight : 1)};
}

// Of a vector that is only taken apart, the words of the components in use.
void note_push_constants(const nir::Shader& shader, nir::Value user, Needs& needs) {
  const nir::Instr& instr = shader[user];
  for (const nir::Value load : shader.sources(user)) {
    if (shader.op(load) != Op::load_push_constant) continue;
    const nir::Instr& offset = shader[shader.source(load, 0)];
    const unsigned bytes = shader.type(load).scalar().bytes();
    if (offset.op != Op::constant) {
      needs.push_constant_table = true;
    } else if (instr.op == Op::extract) {
      needs.push_constant_words |=
          push_constant_words(offset.bits(), instr.immediate() * bytes, bytes);
    } else {
      needs.push_constant_words |= push_constant_words(offset.bits(), 0, shader.type(load).bytes());
    }
  }
}

void note_stage_use(const nir::Instr& instr, Needs& needs) {
  const nir::OpInfo& op = info(instr.op);
  if (op.immediate == nir::Immediate::slot) {
    (instr.op == Op::store_output ? needs.outputs : needs.inputs).insert(instr.slot());
  }
  PixelConfig& pixel = needs.pixel;
  if (instr.op == Op::load_flat) pixel.flat_attributes |= 1U << location_of(instr.slot());
  if (instr.op == Op::barycentrics) pixel.enable(weights_input(instr.weights()));
  if (instr.op == Op::frag_coord) pixel.enable(position_input(instr.immediate()));
  if (op.is(nir::kTraitDiscard)) {
    pixel.kills = true;
  } else if (op.writes & nir::kStateBuffer && instr.op != Op::barrier) {
    pixel.writes_memory = true;
  }
}

Needs find_needs(const nir::Shader& shader, const PipelineKey& key) {
  Needs needs = {shader.arena().array<DescriptorUse>(shader.interface.resources.size())};
  uint32_t loops = 0;
  uint32_t ifs = 0;
  const std::span<const bool> live = nir::analyze_uses(shader).live;
  const bool has_push_constants = shader.ops().contains(Op::load_push_constant);
  for (const nir::Value value : values(shader)) {
    if (!live[value]) continue;
    const nir::Instr& instr = shader[value];
    if (has_push_constants) note_push_constants(shader, value, needs);
    if (instr.op == Op::descriptor) {
      note_resource(shader.interface.resources[instr.immediate()], key, needs);
      note_descriptor(shader, value, loops != 0, needs);
    } else if (instr.op == Op::begin_loop || instr.op == Op::end_loop) {
      loops += instr.op == Op::begin_loop ? 1 : -1;
    } else if (instr.op == Op::begin_if || instr.op == Op::end_if) {
      ifs += instr.op == Op::begin_if ? 1 : -1;
    } else if (instr.op == Op::load_flat && ifs + loops != 0) {
      needs.nested_flat_inputs.insert(instr.slot());
    } else if (instr.op == Op::workgroup_id) {
      needs.workgroup_id[instr.immediate()] = true;
    } else if (instr.op == Op::local_id && shader.interface.workgroup_size[instr.immediate()] > 1) {
      needs.local_id_dimensions = std::max(needs.local_id_dimensions, instr.immediate() + 1);
    }
    needs.ops.insert(instr.op);
    if (shader.interface.stage != Stage::compute) note_stage_use(instr, needs);
  }
  return needs;
}

uint8_t next_sgpr(const ShaderConfig& config, const Abi& abi) {
  return static_cast<uint8_t>(abi.first_user_sgpr + config.user_sgpr_count);
}

// Takes SGPRs for `count` consecutive indices, and returns the first.
uint8_t add_user_sgprs(ShaderConfig& config, const Abi& abi, Kind kind, unsigned index = 0,
                       unsigned count = 1) {
  const uint8_t first = next_sgpr(config, abi);
  for (unsigned i = 0; i < count; ++i) {
    config.user_sgprs[config.user_sgpr_count++] = {kind, static_cast<uint8_t>(index + i)};
  }
  return first;
}

// They get the user SGPRs that are left, lowest word first.
void add_push_constants(const Needs& needs, uint32_t limit, ShaderConfig& config, Abi& abi) {
  const unsigned words = std::popcount(needs.push_constant_words);
  if (needs.push_constant_table || config.user_sgpr_count + words > limit) {
    abi.has_push_constant_table = true;
    abi.push_constant_table = add_user_sgprs(config, abi, Kind::push_constant_table);
  }
  abi.first_push_constant = next_sgpr(config, abi);
  for_each_bit(needs.push_constant_words, [&](unsigned word) {
    if (config.user_sgpr_count == limit) return;
    add_user_sgprs(config, abi, Kind::push_constant_word, word);
    abi.inline_push_constants |= uint64_t{1} << word;
  });
}

// Push constants get up to half of the SGPRs, and the descriptors that are used most get the rest.
EarlyLoads choose_early_loads(const nir::Interface& interface, const Needs& needs, const Abi& abi) {
  EarlyLoads early;
  unsigned sgprs = EarlyLoads::kSgprs;
  for_each_bit(needs.push_constant_words & ~abi.inline_push_constants, [&](unsigned word) {
    if (sgprs <= EarlyLoads::kSgprs / 2) return;
    early.push_constants |= uint64_t{1} << word;
    --sgprs;
  });
  const auto is_lighter = [](DescriptorUse a, DescriptorUse b) { return a.weight < b.weight; };
  while (!needs.descriptors.empty()) {
    const auto use =
        std::max_element(needs.descriptors.begin(), needs.descriptors.end(), is_lighter);
    const auto resource = static_cast<uint32_t>(use - needs.descriptors.begin());
    const unsigned words = descriptor_type(interface.resources[resource].kind).components();
    if (std::exchange(use->weight, 0) == 0 || words > sgprs) break;
    early.descriptors[early.descriptor_count++] = {resource, use->element};
    sgprs -= words;
  }
  return early;
}

// One that is only passed on would otherwise be fetched last, and awaited alone.
uint32_t choose_early_attributes(const Needs& needs) {
  uint32_t early = 0;
  unsigned vgprs = 0;
  for (unsigned location = 0; location < kMaxVertexAttributes; ++location) {
    vgprs += std::bit_width(needs.inputs.masks[location]);
    if (vgprs > EarlyLoads::kVgprs) break;
    if (needs.inputs.masks[location] != 0) early |= 1U << location;
  }
  return early;
}

void choose_early_flat_inputs(const Needs& needs, EarlyLoads& early) {
  unsigned vgprs = 0;
  for (unsigned location = 0; location < nir::kUserLocations; ++location) {
    const uint8_t mask = needs.nested_flat_inputs.masks[location];
    vgprs += std::popcount(mask);
    if (vgprs > EarlyLoads::kVgprs) break;
    early.flat_inputs.masks[location] = mask;
    early.has_flat_inputs |= mask != 0;
  }
}

void add_vertex_arguments(const Needs& needs, const GraphicsKey& key, const LoweringRules& rules,
                          ShaderConfig& config, Abi& abi) {
  VertexConfig& vertex = config.vertex;
  vertex.needs_instance_id = needs.ops.contains(Op::instance_index);
  for (unsigned location = 0; location < kMaxVertexAttributes; ++location) {
    if (needs.inputs.masks[location] == 0) continue;
    vertex.attribute_mask |= 1U << location;
    vertex.needs_instance_id |= key.attributes[location].per_instance;
  }
  if (vertex.needs_instance_id) {
    vertex.last_input_vgpr = rules.instance_id_vgpr - rules.vertex_id_vgpr;
  }
  if (vertex.attribute_mask != 0) {
    abi.vertex_buffer_table = add_user_sgprs(config, abi, Kind::vertex_buffer_table);
  }
  // An indirect draw always writes this one.
  abi.base_vertex = add_user_sgprs(config, abi, Kind::base_vertex);
  if (needs.ops.contains(Op::draw_index))
    abi.draw_index = add_user_sgprs(config, abi, Kind::draw_index);
  if (vertex.needs_instance_id || needs.ops.contains(Op::base_instance)) {
    abi.base_instance = add_user_sgprs(config, abi, Kind::base_instance);
  }
}

PixelConfig pixel_arguments(const Needs& needs, const nir::Interface& interface) {
  PixelConfig pixel = needs.pixel;
  pixel.early_tests = interface.early_tests;
  pixel.per_sample = interface.per_sample;
  for (unsigned location = 0; location < nir::kUserLocations; ++location) {
    if (needs.inputs.masks[location] != 0) pixel.attributes = static_cast<uint8_t>(location + 1);
  }
  pixel.needs_point_coord = needs.ops.contains(Op::point_coord);
  if (pixel.needs_point_coord && pixel.attributes++ == nir::kUserLocations) {
    fail(ErrorKind::unsupported, "the varyings leave no room for the point coordinate");
  }
  if (needs.ops.contains(Op::front_facing)) pixel.enable(PixelInput::front_face);
  if (needs.ops.contains(Op::sample_id)) pixel.enable(PixelInput::ancillary);
  if (needs.ops.contains(Op::sample_mask)) pixel.enable(PixelInput::sample_coverage);
  // The hardware hangs without barycentrics, and takes w from those with perspective.
  const bool has_perspective = pixel.first_vgpr(PixelInput::linear_sample) != 0;
  const bool needs_w = pixel.inputs >> static_cast<unsigned>(PixelInput::w) & 1;
  if (pixel.needs_point_coord || pixel.first_vgpr(PixelInput::x) == 0 ||
      (needs_w && !has_perspective)) {
    pixel.enable(PixelInput::persp_center);
  }
  return pixel;
}

// Selection and later passes know these by their place, which is the first.
void add_ring_arguments(const Gpu& gpu, Stage stage, ShaderConfig& config, Abi& abi) {
  // Only register allocation will know whether scratch memory is needed.
  if (!gpu.can.sets_up_scratch) add_user_sgprs(config, abi, Kind::scratch_address, 0, 2);
  if (stage != Stage::vertex || gpu.can.has_legacy_vertex_stage) return;
  abi.first_user_sgpr = aco::ngg::kFirstUserSgpr;
  const auto varyings = std::span(abi.outputs.masks).first(nir::kUserLocations);
  if (std::any_of(varyings.begin(), varyings.end(), [](uint8_t mask) { return mask != 0; })) {
    add_user_sgprs(config, abi, Kind::attribute_ring, 0, kBufferDescriptorType.components());
  }
}

void add_system_sgprs(Stage stage, const ShaderConfig& config, Abi& abi) {
  uint8_t next = next_sgpr(config, abi);
  for (unsigned dimension = 0; dimension < 3; ++dimension) {
    if (config.needs_workgroup_id[dimension]) abi.workgroup_id[dimension] = next++;
  }
  if (config.needs_workgroup_info) abi.workgroup_info = next++;
  if (stage == Stage::fragment) abi.primitives = next++;
  abi.scratch_offset = next;
}

}  // namespace

nir::Type descriptor_type(nir::Resource::Kind kind) {
  using enum nir::Resource::Kind;
  if (kind == sampler) return nir::Type(32, kSamplerDescriptorBytes / 4);
  const bool is_image = kind == sampled_image || kind == storage_image;
  return is_image ? nir::Type(32, kImageDescriptorBytes / 4) : kBufferDescriptorType;
}

nir::Value table_pointer(nir::Builder& builder, unsigned sgpr) {
  const std::array words = {builder.argument(nir::kWord, sgpr), builder.u32(kPointerHighWord)};
  return builder.vec(words);
}

PixelInput weights_input(nir::Weights weights) {
  using enum PixelInput;
  constexpr std::array kPerspective = {persp_center, persp_centroid, persp_sample};
  constexpr std::array kLinear = {linear_center, linear_centroid, linear_sample};
  return (weights.linear ? kLinear : kPerspective)[static_cast<size_t>(weights.place)];
}

uint64_t push_constant_words(uint64_t offset, unsigned first, unsigned count) {
  uint64_t words = 0;
  for (unsigned index = first; index < first + count; ++index) {
    const uint32_t byte = low_word(offset) + index;
    if (byte < kMaxPushConstantBytes) words |= uint64_t{1} << byte / 4;
  }
  return words;
}

Abi lay_out_arguments(const Gpu& gpu, const nir::Shader& shader, const PipelineKey& key,
                      ShaderConfig& config) {
  const Needs needs = find_needs(shader, key);
  const Stage stage = shader.interface.stage;
  Abi abi = {.inputs = needs.inputs, .outputs = needs.outputs};
  add_ring_arguments(gpu, stage, config, abi);
  for_each_bit(needs.sets, [&](unsigned set) {
    abi.sets[set] = add_user_sgprs(config, abi, Kind::descriptor_set, set);
  });
  if (needs.dynamic_buffers) {
    abi.dynamic_buffer_table = add_user_sgprs(config, abi, Kind::dynamic_buffer_table);
  }
  if (needs.ops.contains(Op::workgroup_count)) {
    abi.workgroup_count = add_user_sgprs(config, abi, Kind::workgroup_count, 0, 3);
  }
  if (stage == Stage::vertex)
    add_vertex_arguments(needs, key.graphics, lowering_rules(gpu), config, abi);
  if (stage == Stage::fragment) config.pixel = pixel_arguments(needs, shader.interface);
  if (needs.ops.contains(Op::view_index))
    abi.view_index = add_user_sgprs(config, abi, Kind::view_index);
  add_push_constants(needs, stage == Stage::compute ? kMaxComputeUserSgprs : kMaxUserSgprs, config,
                     abi);
  if (shader.construct_count() != 0) abi.early = choose_early_loads(shader.interface, needs, abi);
  if (stage == Stage::vertex) abi.early.attributes = choose_early_attributes(needs);
  if (stage == Stage::fragment && gpu.can.has_attribute_ring)
    choose_early_flat_inputs(needs, abi.early);

  config.workgroup_size = shader.interface.workgroup_size;
  config.needs_workgroup_id = needs.workgroup_id;
  config.needs_workgroup_info = shader.ops().contains(Op::subgroup_id) &&
                                shader.interface.workgroup_invocations() > config.wave_size;
  config.local_id_dimensions = needs.local_id_dimensions;
  add_system_sgprs(stage, config, abi);
  return abi;
}

}  // namespace scoria::amd
