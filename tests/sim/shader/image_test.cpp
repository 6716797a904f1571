// Image and texel buffer instructions with their checks.
#include <bit>

#include "sim/amd/descriptors.h"
#include "sim/core/job.h"
#include "sim/shader/machine.h"
#include "support/catch.h"
#include "util/text.h"

namespace scoria::sim::amd {
namespace {

using test::contains;

// A linear image of 4 by 2 bytes in s[12:19], and a sampler in s[20:23]. Lane 0 runs alone.
struct ImageMachine : Machine {
  ImageMachine() : Machine(32, 1) {
    data[0] = 0x66ff3300;  // 0, 0.2, 1 and 0.4.
  }

  // The code leaves its results in v[4:7].
  std::string run_with_descriptors(const std::string& code) {
    std::string text;
    unsigned next = 12;
    for (const uint32_t word : image.pack()) append(text, "s_mov_b32 s{}, {}\n", next++, word);
    for (const uint32_t word : sampler.pack()) append(text, "s_mov_b32 s{}, {}\n", next++, word);
    return run(text + code +
               "\ns_waitcnt 0\nbuffer_store_dwordx4 v[4:7], off, s[0:3], 0 offset:1024\ns_endpgm");
  }
  uint32_t result(unsigned index) const { return data[256 + index]; }

  pm4::ImageDescriptor image = {.address = kDataAddress >> 8,
                                .format = pm4::TexelFormat::r8_unorm,
                                .width = 3,
                                .height = 1,
                                .resource_level = true,
                                .x = pm4::Swizzle::x,
                                .w = pm4::Swizzle::one,
                                .type = pm4::ImageType::d2};
  pm4::SamplerDescriptor sampler = {.mag_filter = pm4::Filter::bilinear};
};

const std::string kSample =
    "v_mov_b32 v1, 0.5\nv_mov_b32 v2, 0.25\n"
    "image_sample_lz v4, v[1:2], s[12:19], s[20:23] dmask:1 dim:SQ_RSRC_IMG_2D\n";

TEST_CASE("addresses and data take their 16-bit and scattered forms") {
  ImageMachine machine;
  REQUIRE(machine.run_with_descriptors(kSample + R"(
      v_mov_b32 v3, 0x34003900
      v_mov_b32 v8, 0x3f
      image_sample_lz_o v5, [v8, v3], s[12:19], s[20:23] dmask:9 dim:SQ_RSRC_IMG_2D a16 d16
      image_get_resinfo v[6:7], v0, s[12:19] dmask:3 dim:SQ_RSRC_IMG_2D)") == "");
  CHECK(std::abs(std::bit_cast<float>(machine.result(0)) - 0.6F) < 1e-6F);
  CHECK(machine.result(1) == 0x3c003266);  // 0.2 and 1.
  CHECK(machine.result(2) == 4);
  CHECK(machine.result(3) == 2);
}

TEST_CASE("a typed buffer access converts") {
  ImageMachine machine;
  REQUIRE(machine.run_with_descriptors(
              "tbuffer_load_format_xyzw v[4:7], off, s[0:3], 0 format:61") == "");
  CHECK(machine.result(1) == 0x33);
  CHECK(machine.result(2) == 0xffffffff);
}

TEST_CASE("each check of an image or a sampler fires") {
  using Damage = void (*)(ImageMachine&);
  const auto [damage, report] = GENERATE(table<Damage, std::string>({
      {[](ImageMachine& m) { m.image.compression_en = true; }, "compressed with DCC or HTILE"},
      {[](ImageMachine& m) { m.image.resource_level = false; }, "lacks resource_level"},
      {[](ImageMachine& m) { m.image.format = pm4::TexelFormat::r32g32b32_float; },
       "has a format that is not simulated"},
      {[](ImageMachine& m) { m.image.last_level = 1; }, "levels that its image lacks"},
      {[](ImageMachine& m) { m.image.corner_samples = true; }, "corner samples"},
      {[](ImageMachine& m) { m.image.sw_mode = pm4::SwizzleMode::s_64kb_t; }, "swizzle mode 17"},
      {[](ImageMachine& m) { m.image.address += 16; }, "address check"},
      {[](ImageMachine& m) { m.sampler.wrap_x = pm4::Wrap{4}; }, "wrap mode 4"},
      {[](ImageMachine& m) { m.sampler.mip_filter = pm4::MipFilter{3}; }, "unknown mip filter"},
      {[](ImageMachine& m) {
         m.sampler = {.wrap_x = pm4::Wrap::clamp_to_border,
                      .border_color = pm4::BorderColor::table};
       },
       "border colours"},
  }));
  ImageMachine machine;
  damage(machine);
  CHECK_THAT(machine.run_with_descriptors(kSample), contains(report));
}

TEST_CASE("each check of an image or texel buffer instruction fires") {
  const auto [code, report] = GENERATE(table<std::string, std::string>({
      {"image_load v4, v0, s[12:19] dmask:1 dim:SQ_RSRC_IMG_1D", "wait check: v4"},
      {"image_load v5, [v0, v4], s[12:19] dmask:1 dim:SQ_RSRC_IMG_2D", "wait check: v4"},
      {"image_load v5, v9, s[12:19] dmask:1 dim:SQ_RSRC_IMG_1D", "v9 was never written"},
      {"image_atomic_add v0, v0, s[12:19] dmask:1 dim:SQ_RSRC_IMG_1D", "meets texels of 1"},
      {"tbuffer_load_format_x v5, off, s[0:3], 0 format:127", "format is unknown"},
      {"buffer_load_format_x v5, off, s[0:3], 0 offset:2", "not aligned to 4 bytes"},
      {"exp null off, off, off, off", "a compute wave has no such instruction"},
  }));
  CHECK_THAT(ImageMachine().run_with_descriptors(kSample + code), contains(report));
}

}  // namespace
}  // namespace scoria::sim::amd
