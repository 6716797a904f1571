// A container is a header, the offset of each part, and the parts: a name, a size and words.
#include "compiler/dxil/container/container.h"

#include <algorithm>

#include "compiler/dxil/container/hash.h"
#include "compiler/dxil/llvm/bitcode.h"
#include "util/bits.h"

namespace scoria::dxil {
namespace {

using Words = std::vector<uint32_t>;

constexpr uint32_t kWordBytes = 4;
constexpr uint32_t kComputeStage = 5;

constexpr uint32_t four_letters(std::string_view name) {
  return name[0] | name[1] << 8 | name[2] << 16 | name[3] << 24;
}

template <typename Struct>
void put(Words& words, const Struct& value) {
  const auto parts = std::bit_cast<std::array<uint32_t, sizeof(Struct) / kWordBytes>>(value);
  words.insert(words.end(), parts.begin(), parts.end());
}

struct Header {
  uint32_t name = four_letters("DXBC");
  Hash hash = {};  // Of all that follows.
  uint16_t major_version = 1;
  uint16_t minor_version = 0;
  uint32_t bytes = 0;
  uint32_t part_count = 0;
};

struct Part {
  std::string_view name;
  Words words;
};

Words feature_part(std::span<const Feature> features) {
  uint64_t flags = 0;
  for (const Feature& feature : features) flags |= feature.part_flags;
  return {low_word(flags), high_word(flags)};
}

// No elements, which would start right after these two words.
Words empty_signature() { return {0, 2 * kWordBytes}; }

// The part PSV0, by which the runtime checks a pipeline without reading bitcode. These are the
// structures of validator 1.6.
struct RuntimeInfo {
  std::array<uint32_t, 4> of_graphics_stages = {};
  uint32_t least_lanes;
  uint32_t most_lanes;
  uint8_t stage = kComputeStage;
  std::array<uint8_t, 11> of_signatures = {};
  std::array<uint32_t, 3> workgroup_size;
};

enum class Binding : uint8_t { sampler = 1, cbv = 2, typed_srv = 3, typed_uav = 6, raw_uav = 7 };

struct BindingInfo {
  uint32_t binding;
  uint32_t space;
  uint32_t first_register;
  uint32_t last_register;
  uint32_t shape;
  uint32_t has_wide_atomics;
};

Binding binding_of(const Resource& resource) {
  switch (resource.resource_class) {
    case ResourceClass::srv:
      return Binding::typed_srv;
    case ResourceClass::uav:
      return resource.is_typed() ? Binding::typed_uav : Binding::raw_uav;
    case ResourceClass::cbv:
      return Binding::cbv;
    default:
      return Binding::sampler;
  }
}

Words validation_part(const Program& program) {
  Words words = {sizeof(RuntimeInfo)};
  put(words, RuntimeInfo{.least_lanes = program.wave_size,
                         .most_lanes = program.wave_size ? program.wave_size : UINT32_MAX,
                         .workgroup_size = program.workgroup_size});
  words.push_back(low_word(program.resources.size()));
  if (!program.resources.empty()) words.push_back(sizeof(BindingInfo));
  for (const ResourceClass next :
       {ResourceClass::cbv, ResourceClass::sampler, ResourceClass::srv, ResourceClass::uav}) {
    for (const Resource& resource : program.resources) {
      if (resource.resource_class != next) continue;
      put(words, BindingInfo{static_cast<uint32_t>(binding_of(resource)), resource.space,
                             resource.first_register, resource.last_register(),
                             static_cast<uint32_t>(resource.shape), resource.has_wide_atomics});
    }
  }
  // A table with the empty string, and no semantic indices.
  words.insert(words.end(), {kWordBytes, 0, 0});
  return words;
}

// The name by which tools and drivers know the shader.
Words name_part(const Words& bitcode) {
  Words words = {/*covers the source*/ 0};
  put(words, md5(bitcode));
  return words;
}

struct ProgramHeader {
  uint16_t model;
  uint16_t stage = kComputeStage;
  uint32_t words;  // With this header.
  uint32_t name = four_letters("DXIL");
  uint32_t version;
  uint32_t bitcode_offset = 4 * kWordBytes;  // From the name.
  uint32_t bitcode_bytes;
};

Words program_part(ShaderModel model, const Words& bitcode) {
  Words words;
  put(words, ProgramHeader{.model = static_cast<uint16_t>(kMajorModel << 4 | minor_of(model)),
                           .words = low_word(sizeof(ProgramHeader) / kWordBytes + bitcode.size()),
                           .version = 1 << 8 | minor_of(model),
                           .bitcode_bytes = low_word(bitcode.size() * kWordBytes)});
  words.insert(words.end(), bitcode.begin(), bitcode.end());
  return words;
}

Words join(std::span<const Part> parts) {
  Words offsets;
  size_t bytes = sizeof(Header) + parts.size() * kWordBytes;
  for (const Part& part : parts) {
    offsets.push_back(low_word(bytes));
    bytes += (2 + part.words.size()) * kWordBytes;
  }
  Words words;
  put(words, Header{.bytes = low_word(bytes), .part_count = low_word(parts.size())});
  words.insert(words.end(), offsets.begin(), offsets.end());
  for (const Part& part : parts) {
    words.insert(words.end(), {four_letters(part.name), low_word(part.words.size() * kWordBytes)});
    words.insert(words.end(), part.words.begin(), part.words.end());
  }
  const Hash hash =
      container_hash(std::span(words).subspan(offsetof(Header, major_version) / kWordBytes));
  std::copy(hash.begin(), hash.end(), &words[offsetof(Header, hash) / kWordBytes]);
  return words;
}

}  // namespace

Words write_container(const Program& program, std::span<const Feature> features) {
  const Words bitcode = write_bitcode(program.module);
  const Part parts[] = {
      {"SFI0", feature_part(features)}, {"ISG1", empty_signature()},
      {"OSG1", empty_signature()},      {"PSV0", validation_part(program)},
      {"HASH", name_part(bitcode)},     {"DXIL", program_part(program.model, bitcode)}};
  return join(parts);
}

}  // namespace scoria::dxil
