// The packets in which GFX9 and GFX11 differ from GFX10.3. Words are those that RADV writes.
#include <vector>

#include "amd/driver/description.h"
#include "amd/driver/descriptors.h"
#include "amd/driver/fixed_function.h"
#include "amd/driver/shaders.h"
#include "amd/hw/pm4/decode.h"
#include "support/catch.h"

namespace scoria::amd {
namespace {

using Words = std::vector<uint32_t>;

constexpr Ring kGraphicsRing = {vk::QueueKind::graphics, 0x1000};

DeviceInfo device(std::string_view name) {
  const Gpu* gpu = find_gpu(name);
  return {.gpu = gpu,
          .shader_engines = gpu->shader_engines,
          .compute_units = gpu->compute_units,
          .render_backends = 4 * gpu->shader_engines};
}

Words words_of(const Packets& packets) { return {packets.words().begin(), packets.words().end()}; }

// The last value that the packets give the register.
std::optional<uint32_t> value_of(const Packets& packets, uint32_t address) {
  std::optional<uint32_t> value;
  for (auto words = packets.words(); !words.empty();) {
    const auto body = words.subspan(1, pm4::body_dwords(words[0]));
    const auto opcode = static_cast<pm4::Opcode>(pm4::Header::from_word(words[0]).opcode);
    const pm4::RegisterSpace* space = pm4::space_set_by(opcode);
    for (uint32_t i = 1; space && i < body.size(); ++i) {
      if (space->address_of((body[0] & UINT16_MAX) + i - 1) == address) value = body[i];
    }
    words = words.subspan(1 + body.size());
  }
  return value;
}

TEST_CASE("each generation packs a buffer descriptor in its own way") {
  const vk::BufferRange range = {0xffff8001'00002010, 6};
  CHECK(buffer_descriptor(kGfx9Ops, range) == BufferDescriptorWords{0x2010, 0x8001, 6, 0x27fac});
  CHECK(buffer_descriptor(kGfx11Ops, range) ==
        BufferDescriptorWords{0x2010, 0x8001, 6, 0x30016fac});
}

TEST_CASE("an attribute outside its buffer has a stride, or GFX9 would check no bounds") {
  const BufferDescriptorWords words =
      attribute_descriptor(kGfx9Ops, {.format = VK_FORMAT_R32_UINT, .offset = 8}, {{0x1000, 8}});
  CHECK(words[1] >> 16 != 0);
  CHECK(words[2] == 0);
}

TEST_CASE("GFX9 writes L2 back and invalidates the caches before it in two packets") {
  CHECK(words_of(kGfx9Ops.flush({}, kGraphicsRing)).empty());
  CHECK(words_of(kGfx9Ops.flush({.invalidate_shader_data = true, .write_back_l2 = true}, {})) ==
        Words{0xc0055802, 0x00040008, 0xffffffff, 0xffffff, 0, 0, 10,  //
              0xc0055802, 0x08400000, 0xffffffff, 0xffffff, 0, 0, 10});
}

TEST_CASE("GFX9 counts samples before it flushes render targets, and takes L2 with them") {
  CHECK(words_of(kGfx9Ops.flush({.flush_render_targets = true}, kGraphicsRing)) ==
        Words{0xc0033700, 0x100500, 0x1000,     0,        0,                    // WRITE_DATA
              0xc0024600, 0x115,    0x1100,     0,                              // ZPASS_DONE
              0xc0064900, 0x514,    0x23000000, 0x1000,   0, 1,          0, 0,  // RELEASE_MEM
              0xc0053c00, 0x13,     0x1000,     0,        1, 0xffffffff, 4,     // WAIT_REG_MEM
              0xc0004200, 0,                                                    // PFP_SYNC_ME
              0xc0055800, 0xc40000, 0xffffffff, 0xffffff, 0, 0,          10});  // ACQUIRE_MEM
  CHECK(kGfx9Ops.before_release({}).words().empty());
}

TEST_CASE("GFX11 waits for render targets without a word in memory") {
  const CacheActions actions = {.invalidate_shader_data = true, .flush_render_targets = true};
  CHECK(words_of(kGfx11Ops.flush(actions, kGraphicsRing)) ==
        Words{0xc0064900, 0x80000514, 0, 0, 0, 0, 0, 0,  //
              0xc0065800, 0x22000, 0xffffffff, 0x1ffffff, 0, 0, 0x80000000, 0x380});
}

TEST_CASE("GFX9 counts a shader's SGPRs and limits its waves") {
  const Packets packets = bind_compute_shader(device("gfx900"), 0, {.vgprs = 9, .sgprs = 17});
  CHECK(value_of(packets, pm4::ComputePgmRsrc1::kAddress) == 0x200082U);
  CHECK(value_of(packets, pm4::ComputeResourceLimits::kAddress) == 640U);
  CHECK_FALSE(value_of(packets, pm4::ComputePgmRsrc3::kAddress));
}

TEST_CASE("a pixel shader without outputs has room for an export where it needs one") {
  const auto format = [](std::string_view gpu, bool kills) {
    return value_of(bind_pixel_shader(*find_gpu(gpu), 0, {.pixel = {.kills = kills}}),
                    pm4::SpiShaderColFormat::kAddress);
  };
  CHECK(format("gfx900", false) == 1U);
  CHECK(format("gfx1100", false) == 0U);
  CHECK(format("gfx1100", true) == 1U);
}

TEST_CASE("GFX9 keeps a fan or a restarting strip on one input assembler") {
  const auto parameters = [](VkPrimitiveTopology topology, bool restarts) {
    return value_of(kGfx9Ops.restart_registers(device("gfx900"), topology, restarts), 0x30960);
  };
  CHECK(parameters(VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP, false) == 0x68007fU);
  CHECK(parameters(VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP, true) == 0x71007fU);
  CHECK(parameters(VK_PRIMITIVE_TOPOLOGY_LINE_STRIP, true) == 0x69007fU);
  CHECK(parameters(VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN, false) == 0x70007fU);
}

TEST_CASE("GFX11 renumbers blend factors, and overrides the rate to blend into one sample") {
  vk::GraphicsState state;
  state.blend.targets[0] = {.blendEnable = VK_TRUE,
                            .srcColorBlendFactor = VK_BLEND_FACTOR_CONSTANT_ALPHA,
                            .colorWriteMask = 0xf};
  const auto value = [&](const GenerationOps& ops, uint32_t address) {
    return value_of(blend_registers(ops.traits, state, {.color_formats = {4}}), address)
        .value_or(0);
  };
  CHECK((value(kGfx103Ops, pm4::CbBlendControl::kAddress) & 0x1f) == 19);
  CHECK((value(kGfx11Ops, pm4::CbBlendControl::kAddress) & 0x1f) == 17);
  CHECK(value(kGfx103Ops, pm4::DbShaderControl::kAddress) >> 25 == 0);
  CHECK(value(kGfx11Ops, pm4::DbShaderControl::kAddress) >> 25 == 5);
  state.formats.samples = 2;
  CHECK(value(kGfx11Ops, pm4::DbShaderControl::kAddress) >> 25 == 0);
}

TEST_CASE("GFX11 is told where scratch memory is, and how many slots each engine has") {
  const DeviceInfo info = device("gfx1100");
  ScratchSlots slots = scratch_slots(info, 2048);
  slots.address = 0xffff8001'00020000;
  const Packets packets = kGfx11Ops.bind_dispatch_scratch(info, slots);
  CHECK(value_of(packets, pm4::ComputeTmpringSize::kAddress) == (512U | 8 << 12));
  CHECK(value_of(packets, 0xb840) == 0x1000200U);
  CHECK(value_of(packets, 0xb844) == 0x80U);
}

TEST_CASE("GFX11's registers and descriptor name the same attribute ring") {
  const DeviceInfo info = device("gfx1100");
  const Packets packets = kGfx11Ops.initial_graphics_state(info, 0xffff8001'00200000);
  CHECK(value_of(packets, 0x31118) == 0x80010020U);
  CHECK(value_of(packets, 0x3111c) == 0x20015U);
  CHECK(kGfx11Ops.attribute_ring_descriptor(info, 0xffff8001'00200000, 3) ==
        BufferDescriptorWords{0x200000, 0xc0308001, 0x840000, 0x43ffac});
}

TEST_CASE("GFX11 asks for sample counts with the packet that its firmware knows") {
  DeviceInfo info = device("gfx1100");
  info.prefetcher_firmware = 1457;
  CHECK(words_of(kGfx11Ops.write_sample_counts(info, 0x1000)) ==
        Words{0xc0024600, 0x139, 0x1000, 0});
  info.prefetcher_firmware = 1458;
  CHECK(words_of(kGfx11Ops.write_sample_counts(info, 0x1000)) == Words{0xc001b100, 0x1000, 0});
}

TEST_CASE("gfx900 offers neither waves of 32 nor fast dot products") {
  const auto properties = [](std::string_view gpu) {
    vk::Description description;
    describe(device(gpu), description);
    return description.properties;
  };
  CHECK(properties("gfx900").minSubgroupSize == 64);
  CHECK(properties("gfx900").maxComputeWorkgroupSubgroups == 16);
  CHECK_FALSE(properties("gfx900").integerDotProduct4x8BitPackedSignedAccelerated);
  CHECK(properties("gfx1100").minSubgroupSize == 32);
  CHECK(properties("gfx1100").integerDotProduct4x8BitPackedSignedAccelerated);
}

}  // namespace
}  // namespace scoria::amd
