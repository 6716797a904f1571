#include "sim/fibers/machine.h"

#include <algorithm>
#include <numeric>

#include "adreno/hw/isa/assembly.h"
#include "adreno/hw/pm4/pm4.h"
#include "sim/core/job.h"

namespace scoria::sim::adreno {
namespace {

namespace pm4 = scoria::adreno::pm4;

constexpr uint64_t kCodeAddress = 0x100000;
constexpr uint64_t kDescriptorAddress = 0x200000;
constexpr uint64_t kPrivateAddress = 0x1000000;
constexpr uint32_t kCoreBytes = 512 * 4096;
constexpr uint32_t kPageDwords = 1024;
constexpr uint32_t kDataDwords = 4 * kPageDwords;

constexpr auto kUniforms = pm4::UniformBufferDescriptor{Machine::kDataAddress, 8}.pack();
constexpr uint64_t kUniformBuffers[] = {uint64_t{kUniforms[1]} << 32 | kUniforms[0]};
constexpr uint32_t kSharedConstants[] = {2016, 2017};
constexpr auto kConstants = [] {
  std::array<uint32_t, 32> constants = {low_word(Machine::kDataAddress),
                                        high_word(Machine::kDataAddress)};
  std::iota(constants.begin() + 2, constants.end(), 2);
  return constants;
}();

std::vector<uint32_t> descriptors(const scoria::adreno::Gpu& gpu) {
  std::vector<uint32_t> words(kPageDwords);
  const auto put = [&](ptrdiff_t index, const auto& packed) {
    std::copy(packed.begin(), packed.end(), words.begin() + 16 * index);
  };
  const auto storage = [&](uint32_t first, uint32_t dwords) {
    const uint32_t texels = gpu.can.has_16bit_storage ? 2 : 1;
    return pm4::StorageBufferDescriptor{texels == 2 ? pm4::Format::r16_uint : pm4::Format::r32_uint,
                                        texels * dwords,
                                        1,
                                        texels * first,
                                        pm4::TextureType::buffer,
                                        Machine::kDataAddress}
        .pack();
  };
  put(0, storage(0, kDataDwords));
  put(1, kUniforms);
  put(2, storage(1, 4));
  using pm4::Swizzle;
  pm4::TextureDescriptor texture = {.y = Swizzle::y,
                                    .z = Swizzle::z,
                                    .w = Swizzle::w,
                                    .last_level = 1,
                                    .format = pm4::Format::r32_uint,
                                    .width = 16,
                                    .height = 4,
                                    .pitch = 64,
                                    .type = pm4::TextureType::d2,
                                    .array_pitch = 1,
                                    .address = Machine::kDataAddress,
                                    .depth = 2};
  put(4, texture.pack());
  texture.format = pm4::Format::rgba8_unorm;
  put(5, texture.pack());
  texture.type = pm4::TextureType::cube;
  put(12, texture.pack());
  texture.compressed = true;
  put(10, texture.pack());
  put(6, pm4::TextureDescriptor{.tile_mode = pm4::TileMode::tiled,
                                .format = pm4::Format::r32_uint,
                                .width = 64,
                                .height = 32,
                                .pitch = 256,
                                .type = pm4::TextureType::d2,
                                .address = Machine::kDataAddress,
                                .depth = 1}
             .pack());
  put(7, pm4::TexelBufferDescriptor{.format = pm4::Format::r16_uint,
                                    .texels = 6,
                                    .texels_per_element = 1,
                                    .first_texel = 2,
                                    .type = pm4::TextureType::buffer,
                                    .address = Machine::kDataAddress}
             .pack());
  put(8, pm4::SamplerDescriptor{.max_lod = 256}.pack());
  put(9, pm4::SamplerDescriptor{.magnify = pm4::TextureFilter::linear,
                                .wrap_s = pm4::Wrap::clamp_to_border,
                                .compare = pm4::CompareFunction::less,
                                .border = 10}
             .pack());
  put(11, pm4::SamplerDescriptor{.magnify = pm4::TextureFilter::cubic}.pack());
  put(20, pm4::BorderColor{.unorm8 = 0x330000ff}.pack());
  put(13, pm4::StorageBufferDescriptor{pm4::Format::r8_uint, 8, 1, 4, pm4::TextureType::buffer,
                                       Machine::kDataAddress}
              .pack());
  put(17, storage(1, 4));
  return words;
}

void map(AddressSpace& space, uint64_t address, std::vector<uint32_t>& words) {
  space.map({.address = address,
             .size = 4 * words.size(),
             .bytes = reinterpret_cast<std::byte*>(words.data())});
}

}  // namespace

Machine::Machine(uint32_t wave_size, uint32_t fibers, std::string_view name)
    : gpu(*scoria::adreno::find_gpu(name)),
      data(kDataDwords),
      private_memory(kCoreBytes / 4),
      unit(gpu) {
  std::iota(data.begin(), data.end(), 0);
  dispatch = {.stage = {.program_address = kCodeAddress,
                        .program_bytes = 4 * kPageDwords,
                        .wave_size = wave_size,
                        .full_vec4s = 8,
                        .branch_stack = 2,
                        .local_bytes = 1024,
                        .private_memory = {kPrivateAddress, 512, kCoreBytes},
                        .constant_vec4s = 16,
                        .constants = kConstants,
                        .shared_constants = kSharedConstants,
                        .offered_constants = {100, 101, 102, 103, std::nullopt},
                        .uniform_buffers = kUniformBuffers,
                        .bindless_bases = {kDescriptorAddress},
                        .border_colors = kDescriptorAddress},
              .workgroup_id_register = scoria::adreno::isa::kFirstShared,
              .local_id_register = 0,
              .workgroup_size = {fibers != 0 ? fibers : wave_size, 1, 1},
              .workgroups = {1, 1, 1}};
  options.budget = 100'000;
}

std::string Machine::run(const std::string& assembly) {
  std::vector<uint32_t> code = scoria::adreno::isa::assemble(gpu.generation, assembly);
  code.resize(kPageDwords);
  std::vector<uint32_t> table = descriptors(gpu);
  AddressSpace space;
  map(space, kCodeAddress, code);
  map(space, kDescriptorAddress, table);
  map(space, kDataAddress, data);
  map(space, kPrivateAddress + 2 * kCoreBytes, private_memory);
  Job job(space, options);
  job.set_code_names(code_names);
  try {
    unit.run(dispatch, job);
  } catch (const Fault& fault) {
    faulting_wave = fault.wave();
    return fault.what();
  }
  return "";
}

}  // namespace scoria::sim::adreno
