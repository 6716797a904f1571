// The generations' descriptors, read as GFX10.3's.
#include "sim/amd/descriptors.h"

#include <algorithm>

#include "amd/gfx11/hw/layouts.h"
#include "amd/gfx9/hw/layouts.h"
#include "amd/hw/formats.h"
#include "sim/amd/formats.h"
#include "sim/amd/scene.h"
#include "support/catch.h"

namespace scoria::sim::amd {
namespace {

namespace nine = pm4::gfx9;
namespace eleven = pm4::gfx11;

TEST_CASE("the simulator reads each format's number as the driver writes it") {
  constexpr unsigned kImageFormatShift = 20;
  for (const scoria::amd::Gpu& gpu : scoria::amd::gpus()) {
    const auto& codes = scoria::amd::format_codes(gpu.generation);
    for (unsigned number = 0; number < UINT8_MAX; ++number) {
      const auto format = static_cast<pm4::TexelFormat>(number);
      if (!format_of(format).valid()) continue;
      INFO(gpu.name << " " << number);
      const uint32_t words[8] = {0, codes.in_image(format) << kImageFormatShift};
      CHECK(descriptors_of(gpu).image(words).format == format);
      if (!scoria::amd::is_buffer_format(format)) continue;
      CHECK(descriptors_of(gpu).instruction_format(codes.in_instruction(format)) == format);
    }
  }
}

// Whether a dword at index 2, if there is one, and offset 4 is in range.
bool is_in_range(const char* gpu, const std::array<uint32_t, 4>& descriptor, bool indexed) {
  Scene scene(gpu);
  std::string code;
  for (unsigned index = 0; index < 4; ++index) {
    code +=
        "s_mov_b32 s" + std::to_string(4 + index) + ", " + std::to_string(descriptor[index]) + "\n";
  }
  code += indexed ? "v_mov_b32 v0, 2\nbuffer_store_dword v0, v0, s[4:7], 0 idxen offset:4"
                  : "v_mov_b32 v0, 2\nbuffer_store_dword v0, off, s[4:7], 0 offset:4";
  scene.dispatch(code + "\ns_endpgm", {1, 1, 1});
  REQUIRE(scene.run() == "");
  return std::count(&scene.at(kPixels), &scene.at(kRing), 2) == 1;
}

TEST_CASE("on gfx9 the instruction chooses how a buffer's range is checked") {
  const auto buffer = [](uint32_t stride, uint32_t records) {
    return nine::BufferDescriptor{.address = kPixels,
                                  .stride = stride,
                                  .records = records,
                                  .number_format = nine::NumberFormat::uint,
                                  .data_format = nine::DataFormat::r32}
        .pack();
  };
  CHECK(is_in_range("gfx900", buffer(16, 3), true));
  CHECK(!is_in_range("gfx900", buffer(16, 2), true));
  CHECK(is_in_range("gfx900", buffer(0, 0), true));
  CHECK(is_in_range("gfx900", buffer(16, 5), false));
  CHECK(!is_in_range("gfx900", buffer(16, 4), false));
  CHECK(!is_in_range("gfx900", nine::BufferDescriptor{.address = kPixels}.pack(), true));
}

TEST_CASE("on gfx11 all of a dword must be in range") {
  const auto buffer = [](uint32_t records) {
    return eleven::BufferDescriptor{.address = kPixels,
                                    .records = records,
                                    .format = eleven::TexelFormat::r32_uint,
                                    .out_of_bounds = pm4::OutOfBounds::raw}
        .pack();
  };
  CHECK(is_in_range("gfx1100", buffer(8), false));
  CHECK(!is_in_range("gfx1100", buffer(7), false));
  CHECK(is_in_range("gfx1030", buffer(5), false));
}

TEST_CASE("the fields of images and samplers that moved are found") {
  const DescriptorReader& gfx11 = descriptors_of(*scoria::amd::find_gpu("gfx1100"));
  const ImageResource image =
      gfx11.image(eleven::ImageDescriptor{.max_mip = 9, .min_lod = 0x987}.pack().data());
  CHECK((image.max_mip == 9 && image.min_lod == 0x987));
  CHECK(gfx11.sampler(eleven::SamplerDescriptor{.border_color_index = 5}.pack().data())
            .border_color_index == 5);
  const DescriptorReader& gfx9 = descriptors_of(*scoria::amd::find_gpu("gfx900"));
  CHECK(gfx9.image(nine::ImageDescriptor{.pitch = 63}.pack().data()).chain_pitch == 64);
  const nine::ImageDescriptor etc = {.data_format = nine::DataFormat::eac_rg,
                                     .number_format = nine::NumberFormat::snorm};
  CHECK(gfx9.image(etc.pack().data()).own_format.codec == Codec::eac_rg);
  CHECK(gfx9.sampler(nine::SamplerDescriptor{.aniso_override = true}.pack().data()).aniso_override);
}

TEST_CASE("a compressed image stops a shader on each generation") {
  Scene scene(GENERATE("gfx900", "gfx1030", "gfx1100"));
  // These have the same places everywhere.
  const auto words =
      pm4::ImageDescriptor{
          .resource_level = true, .type = pm4::ImageType::d2, .compression_en = true}
          .pack();
  std::string code;
  for (unsigned index = 0; index < words.size(); ++index) {
    code += "s_mov_b32 s" + std::to_string(index) + ", " + std::to_string(words[index]) + "\n";
  }
  const bool has_dimension = scene.gpu.can.has_ngg;
  scene.dispatch(code + "image_get_resinfo v1, v0, s[0:7] dmask:0x1" +
                     (has_dimension ? " dim:SQ_RSRC_IMG_2D" : "") + "\ns_endpgm",
                 {1, 1, 1});
  CHECK_THAT(scene.run(), test::contains("compressed with DCC or HTILE"));
}

}  // namespace
}  // namespace scoria::sim::amd
