#include "compiler/dxil/isel/resources.h"

#include <map>

#include "compiler/compile.h"
#include "compiler/nir/image.h"
#include "util/bits.h"

namespace scoria::dxil {
namespace {

using nir::Op;
using Kind = nir::Resource::Kind;

// docs/dxil.md promises these.
constexpr uint32_t kOwnSpace = 99;
constexpr uint32_t kPushConstantRegister = 0;
constexpr uint32_t kDispatchRegister = 1;
constexpr uint32_t kSpacesPerArray = 100;
constexpr uint32_t kFirstUnboundedCount = 256;

constexpr uint32_t kFirstReservedSpace = 0xfffffff0;
constexpr uint32_t kMostRows = 4096;

// In the first word of a resource's properties, above its shape.
constexpr uint32_t kIsUav = 1 << 12;
constexpr uint32_t kIsCoherent = 1 << 14;
constexpr uint32_t kCompares = 1 << 15;
constexpr unsigned kComponentCountShift = 8;

// By nir::Texel.
constexpr Component kComponents[] = {Component::f32, Component::i32, Component::u32};

Resource resource_of_kind(Kind kind) {
  switch (kind) {
    case Kind::uniform_buffer:
      return {"uniform", ResourceClass::cbv, Shape::constant_buffer};
    case Kind::storage_buffer:
      return {"buffer", ResourceClass::uav, Shape::raw_buffer};
    case Kind::sampler:
      return {"sampler", ResourceClass::sampler};
    case Kind::sampled_image:
    case Kind::uniform_texel_buffer:
      return {"texture", ResourceClass::srv};
    default:
      return {"image", ResourceClass::uav};
  }
}

// Registers of an array would run into those of the next binding, so it has a space to itself.
Resource place(const nir::Resource& source, uint32_t count) {
  Resource resource = resource_of_kind(source.kind);
  resource.name += fmt::format("_{}_{}", source.set, source.binding);
  const uint64_t array_space = (uint64_t{source.binding} + 1) * kSpacesPerArray + source.set;
  if (source.binding == kUnbounded || (count > 1 && array_space >= kFirstReservedSpace)) {
    cannot_express(fmt::format("a binding with the number {}", source.binding));
  }
  resource.space = count > 1 ? low_word(array_space) : source.set;
  resource.first_register = count > 1 ? 0 : source.binding;
  resource.count = count < kFirstUnboundedCount ? count : kUnbounded;
  return resource;
}

Shape shape_of(nir::ImageAccess access, bool is_storage) {
  switch (access.dimension) {
    case nir::Dimension::buffer:
      return Shape::typed_buffer;
    case nir::Dimension::d1:
      return access.arrayed ? Shape::texture1d_array : Shape::texture1d;
    case nir::Dimension::d3:
      return Shape::texture3d;
    case nir::Dimension::cube:
      if (is_storage) return Shape::texture2d_array;
      return access.arrayed ? Shape::cube_array : Shape::cube;
    default:
      if (!access.multisampled) return access.arrayed ? Shape::texture2d_array : Shape::texture2d;
      if (is_storage) cannot_express("multisampled storage images");
      return access.arrayed ? Shape::texture2d_ms_array : Shape::texture2d_ms;
  }
}

uint32_t rows_to_reach(nir::Bounds row, uint32_t most) { return std::min(row.max, most - 1) + 1; }

}  // namespace

std::span<const uint32_t> count_elements(const nir::Shader& shader, const PipelineKey& key) {
  const std::span<uint32_t> counts =
      shader.arena().array<uint32_t>(shader.interface.resources.size());
  for (const nir::Value value : values(shader)) {
    if (shader.op(value) != Op::descriptor) continue;
    const uint32_t index = shader[value].immediate();
    const BindingLayout& binding = find_binding(key, shader.interface.resources[index]);
    counts[index] = binding.kind == DescriptorKind::inline_uniform_block ? 1 : binding.count;
  }
  return counts;
}

Resources::Resources(const nir::Shader& shader, const Layout& layout, Program& program,
                     Intrinsics& intrinsics)
    : shader_(shader),
      layout_(layout),
      program_(program),
      intrinsics_(intrinsics),
      indices_(shader.arena().array<uint32_t>(shader.interface.resources.size(), kNone)) {
  add_descriptors();
  const std::span<const nir::Bounds> bounds = nir::analyze_bounds(shader);
  for (const nir::Value value : values(shader)) note_use(value, bounds);
}

uint32_t Resources::add(Resource resource) {
  resource.id = class_sizes_[static_cast<size_t>(resource.resource_class)]++;
  program_.resources.push_back(std::move(resource));
  return low_word(program_.resources.size() - 1);
}

// In the order of sets and bindings. Variables that share a binding share the resource.
void Resources::add_descriptors() {
  std::map<std::tuple<uint32_t, uint32_t, Kind>, std::vector<uint32_t>> sorted;
  for (const nir::Value value : values(shader_)) {
    if (shader_.op(value) != Op::descriptor) continue;
    const uint32_t index = shader_[value].immediate();
    const nir::Resource& source = shader_.interface.resources[index];
    sorted[{source.set, source.binding, source.kind}].push_back(index);
  }
  for (const auto& [binding, aliases] : sorted) {
    const uint32_t first = aliases[0];
    const uint32_t count =
        first < layout_.element_counts.size() ? layout_.element_counts[first] : 1;
    const uint32_t added = add(place(shader_.interface.resources[first], std::max(count, 1U)));
    for (const uint32_t alias : aliases) indices_[alias] = added;
  }
}

uint32_t Resources::index_of(nir::Value descriptor) const {
  SCORIA_ASSERT(shader_.op(descriptor) == Op::descriptor);
  return indices_[shader_[descriptor].immediate()];
}

void Resources::note_own_rows(uint32_t& index, std::string_view name, uint32_t number,
                              uint32_t rows) {
  if (index == kNone) {
    index = add({.name = std::string(name),
                 .resource_class = ResourceClass::cbv,
                 .shape = Shape::constant_buffer,
                 .space = kOwnSpace,
                 .first_register = number});
  }
  program_.resources[index].rows = std::max(program_.resources[index].rows, rows);
}

void Resources::note_use(nir::Value value, std::span<const nir::Bounds> bounds) {
  const Op op = shader_.op(value);
  if (info(op).is(nir::kTraitImage)) return note_image(value);
  const std::span<const nir::Value> sources = shader_.sources(value);
  const auto used = [&]() -> Resource& { return program_.resources[index_of(sources[0])]; };
  switch (op) {
    case Op::workgroup_id:
      if (!layout_.dispatch_base) return;
      return note_own_rows(dispatch_, "dispatch", kDispatchRegister, kBaseWorkgroupRow + 1);
    case Op::workgroup_count:
      return note_own_rows(dispatch_, "dispatch", kDispatchRegister, kWorkgroupCountRow + 1);
    case Op::load_push_constant:
      return note_own_rows(push_constants_, "push_constants", kPushConstantRegister,
                           rows_to_reach(bounds[sources[0]], kMaxPushConstantBytes / kRowBytes));
    case Op::load_uniform:
      used().rows = std::max(used().rows, rows_to_reach(bounds[sources[1]], kMostRows));
      return;
    case Op::atomic_buffer:
    case Op::compare_swap_buffer:
      used().has_wide_atomics |= shader_.type(value).bits() == 64;
      [[fallthrough]];
    case Op::load_buffer:
    case Op::store_buffer:
      used().is_coherent |= shader_[value].access().coherent;
      return;
    default:
      return;
  }
}

void Resources::note_image(nir::Value value) {
  const nir::ImageOperation operation = nir::ImageOperation::of(shader_, value);
  const nir::ImageAccess access = operation.access;
  Resource& image = program_.resources[index_of(operation.image)];
  const Shape shape = shape_of(access, image.resource_class == ResourceClass::uav);
  const Component component = kComponents[static_cast<size_t>(access.texel)];
  if (image.shape == Shape::unknown) {
    image.shape = shape;
    image.component = component;
  }
  if (image.shape != shape ||
      (image.component == Component::f32) != (component == Component::f32)) {
    cannot_express(fmt::format("images of different types at one binding ({})", image.name));
  }
  image.is_coherent |= access.coherent && image.resource_class == ResourceClass::uav;
  image.is_loaded |= operation.op == Op::image_load;
  image.has_atomics |= operation.op == Op::image_atomic || operation.op == Op::image_compare_swap;
  if (!operation.sampler) return;

  Resource& sampler = program_.resources[index_of(operation.sampler)];
  if (sampler.shape != Shape::unknown && sampler.compares != access.has_compare) {
    cannot_express(
        fmt::format("a sampler that is used with and without a comparison ({})", sampler.name));
  }
  sampler.shape = Shape::sampler;
  sampler.compares = access.has_compare;
}

Value Resources::create_handle(const Resource& resource, Value element) {
  Module& module = program_.module;
  const bool is_constant = resource.count == 1 || module[element].is_constant();
  // A valid shader may name an element beyond the last in code that never runs.
  const bool is_valid =
      resource.count > 1 && (!is_constant || module[element].bits < resource.count);
  const Value number = is_valid ? element : module.i32(resource.first_register);
  // vtn's loop for NonUniform makes an index equal in a wave, but not in the whole dispatch.
  const Value varies = module.constant(kI1, !is_constant && shader_.ops().contains(Op::read_first));
  const Value resource_class = module.constant(kI8, static_cast<uint64_t>(resource.resource_class));
  if (program_.model < kWithAnnotatedHandles) {
    const Value arguments[] = {resource_class, module.i32(resource.id), number, varies};
    return intrinsics_.call(dx::kCreateHandle, kVoid, arguments).result;
  }
  const Value range = module.constant_structure(
      intrinsics_.type_of('n'),
      {module.i32(resource.first_register), module.i32(resource.last_register()),
       module.i32(resource.space), resource_class});
  const Value arguments[] = {range, number, varies};
  return annotate(resource, intrinsics_.call(dx::kHandleOfBinding, kVoid, arguments).result);
}

Value Resources::annotate(const Resource& resource, Value handle) {
  Module& module = program_.module;
  const uint32_t basic = static_cast<uint32_t>(resource.shape) |
                         (resource.resource_class == ResourceClass::uav ? kIsUav : 0) |
                         (resource.is_coherent ? kIsCoherent : 0) |
                         (resource.compares ? kCompares : 0);
  const uint32_t texel = static_cast<uint32_t>(resource.component) | resource.component_count()
                                                                         << kComponentCountShift;
  const uint32_t detail = resource.is_typed() ? texel : resource.rows * kRowBytes;
  const Value properties =
      module.constant_structure(intrinsics_.type_of('p'), {module.i32(basic), module.i32(detail)});
  return intrinsics_.call(dx::kAnnotateHandle, kVoid, std::array{handle, properties}).result;
}

}  // namespace scoria::dxil
