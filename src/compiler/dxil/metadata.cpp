#include "compiler/dxil/metadata.h"

namespace scoria::dxil {
namespace {

// Without native 16-bit types, narrow scalars are aligned as words.
constexpr std::string_view kPlainLayout =
    "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64";
constexpr std::string_view kNativeLayout =
    "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64";
constexpr uint64_t kNativeLayoutFlag = 1 << 23;

// The first validator that knows every model here. It fixes the form of the part PSV0.
constexpr uint32_t kValidatorMinor = 6;

// Tags in the lists of a resource and of an entry point.
constexpr uint32_t kComponentTag = 0;
constexpr uint32_t kWideAtomicsTag = 3;
constexpr uint32_t kFlagsTag = 0;
constexpr uint32_t kThreadsTag = 4;
constexpr uint32_t kWaveSizeTag = 11;

// The type that HLSL would have declared. Readers take the number of components from it.
Type declared_type(Module& module, const Resource& resource) {
  Type member = kI32;
  std::string name = resource.shape == Shape::sampler ? "Sampler" : "RWByteAddressBuffer";
  if (resource.shape == Shape::constant_buffer) {
    member = module.array_of(kFloat, resource.rows * kRowBytes / sizeof(float));
    name = fmt::format("Rows{}", resource.rows);
  } else if (resource.is_typed()) {
    const uint32_t count = resource.component_count();
    const Type scalar = resource.component == Component::f32 ? kFloat : kI32;
    member = count == 1 ? scalar : module.intern({TypeInfo::Kind::vector, count, {scalar}});
    name = fmt::format("Texels.{}{}", scalar == kFloat ? "float" : "int", count);
  }
  const Type type = module.structure("struct." + name, {member});
  if (resource.count == 1) return type;
  return module.array_of(type, resource.count == kUnbounded ? 0 : resource.count);
}

Node flag(Module& module, bool is_set) { return module.node(module.constant(kI1, is_set)); }

Node tagged_properties(Module& module, const Resource& resource) {
  if (resource.is_typed()) {
    return module.tuple(
        {module.number(kComponentTag), module.number(static_cast<uint32_t>(resource.component))});
  }
  if (!resource.has_wide_atomics) return kNullNode;
  return module.tuple({module.number(kWideAtomicsTag), module.number(1)});
}

Node describe(Module& module, const Resource& resource) {
  const Value symbol = module.undef(module.pointer_to(declared_type(module, resource)));
  std::vector<Node> fields = {module.number(resource.id),
                              module.node(symbol),
                              module.string(resource.name),
                              module.number(resource.space),
                              module.number(resource.first_register),
                              module.number(resource.count)};
  const auto shape = static_cast<uint32_t>(resource.shape);
  switch (resource.resource_class) {
    case ResourceClass::srv:
      fields.insert(fields.end(), {module.number(shape), /*any samples*/ module.number(0)});
      break;
    case ResourceClass::uav:
      fields.insert(fields.end(),
                    {module.number(shape), flag(module, resource.is_coherent),
                     /*a counter*/ flag(module, false), /*raster order*/ flag(module, false)});
      break;
    case ResourceClass::cbv:
      fields.push_back(module.number(resource.rows * kRowBytes));
      break;
    case ResourceClass::sampler:
      fields.push_back(module.number(resource.compares));
      break;
  }
  fields.push_back(tagged_properties(module, resource));
  return module.tuple(fields);
}

// A list for each class, in the order of their numbers.
Node describe_resources(Program& program) {
  if (program.resources.empty()) return kNullNode;
  std::array<std::vector<Node>, 4> by_class;
  for (const Resource& resource : program.resources) {
    by_class[static_cast<size_t>(resource.resource_class)].push_back(
        describe(program.module, resource));
  }
  std::array<Node, 4> lists = {};
  for (size_t i = 0; i < lists.size(); ++i) {
    if (!by_class[i].empty()) lists[i] = program.module.tuple(by_class[i]);
  }
  return program.module.tuple(lists);
}

Node entry_properties(Program& program, uint64_t flags) {
  Module& module = program.module;
  std::vector<Node> list;
  if (flags) list = {module.number(kFlagsTag), module.node(module.constant(kI64, flags))};
  const auto [x, y, z] = program.workgroup_size;
  list.push_back(module.number(kThreadsTag));
  list.push_back(module.tuple({module.number(x), module.number(y), module.number(z)}));
  if (program.wave_size) {
    list.push_back(module.number(kWaveSizeTag));
    list.push_back(module.tuple({module.number(program.wave_size)}));
  }
  return module.tuple(list);
}

}  // namespace

void add_metadata(Program& program, std::span<const Feature> features) {
  Module& module = program.module;
  uint64_t flags = 0;
  for (const Feature& feature : features) flags |= feature.shader_flags;
  module.data_layout = flags & kNativeLayoutFlag ? kNativeLayout : kPlainLayout;

  const auto name = [&](std::string_view text, std::initializer_list<Node> members) {
    module.named_nodes.push_back({text, module.tuple(members)});
  };
  const Node minor = module.number(minor_of(program.model));
  name("llvm.ident", {module.string("Scoria")});
  name("dx.version", {module.number(1), minor});
  name("dx.valver", {module.number(1), module.number(kValidatorMinor)});
  name("dx.shaderModel", {module.string("cs"), module.number(kMajorModel), minor});
  const Node resources = describe_resources(program);
  if (resources) module.named_nodes.push_back({"dx.resources", resources});
  name("dx.entryPoints", {module.node(module.entry().value), module.string(module.entry().name),
                          /*signatures*/ kNullNode, resources, entry_properties(program, flags)});
}

}  // namespace scoria::dxil
