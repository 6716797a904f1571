// Image descriptors, and the instructions that use one without a sampler.
#include "sim/amd/shader/image.h"

#include "sim/amd/shader/atomics.h"
#include "sim/core/job.h"

namespace scoria::sim::amd {

using pm4::ImageType;

namespace {

const Format& format_in(const ImageResource& image) {
  return image.own_format.valid() ? image.own_format : format_of(image.format);
}

}  // namespace

ImageView::ImageView(const Wave& wave, const Step& step)
    : job_(*wave.job),
      descriptor_(descriptors_of(*wave.program->gpu)
                      .image(&wave.sgprs[step.operands[isa::kScalarBase].code])) {
  wave.check_written(step.operands[isa::kScalarBase].range());
  if (descriptor_.type == ImageType::null || !check_descriptor()) return;
  format = format_in(descriptor_);
  swizzle = swizzle_of(descriptor_);
  min_level = static_cast<float>(descriptor_.min_lod) / 256;
  read_extent();

  const uint32_t block = 1U << format.block_log2();
  const bool has_pitch = descriptor_.sw_mode == pm4::SwizzleMode::linear &&
                         descriptor_.type <= ImageType::d2 && descriptor_.chain_pitch == 0;
  const uint32_t pitch = has_pitch ? std::max(width, descriptor_.depth + 1) : width;
  surface_ = Surface(*wave.program->gpu,
                     {.address = descriptor_.address << 8,
                      .mode = descriptor_.sw_mode,
                      .is_3d = descriptor_.type == ImageType::d3,
                      .element_bytes = format.bytes,
                      .samples = samples,
                      .levels = samples == 1 ? descriptor_.max_mip + 1 : 1,
                      .width = div_round_up(pitch, block),
                      .height = div_round_up(height, block),
                      .depth = descriptor_.depth + 1,
                      .chain_pitch = descriptor_.chain_pitch},
                     job_);
}

bool ImageView::check_descriptor() const {
  const auto reject = [&](std::string_view cause) {
    job_.report(Check::opcode, "the image descriptor {}", cause);
    return false;
  };
  if (descriptor_.type < ImageType::d1 || !descriptor_.resource_level) {
    return reject("has no image's type, or lacks resource_level");
  }
  if (descriptor_.compression_en) {
    job_.stop("opcode check: the image is compressed with DCC or HTILE, which is not simulated");
  }
  if (descriptor_.video_format || !std::has_single_bit(format_in(descriptor_).bytes)) {
    return reject("has a format that is not simulated for images");
  }
  if (descriptor_.corner_samples) return reject("asks for corner samples, which are not simulated");
  if (descriptor_.base_level > descriptor_.last_level ||
      descriptor_.last_level > descriptor_.max_mip) {
    return reject("shows levels that its image lacks");
  }
  return true;
}

void ImageView::read_extent() {
  const ImageType type = descriptor_.type;
  const bool is_1d = type == ImageType::d1 || type == ImageType::d1_array;
  const bool is_volume = type == ImageType::d3 && !descriptor_.slices_as_layers;
  dimension = is_1d                     ? Dimension::d1
              : is_volume               ? Dimension::d3
              : type == ImageType::cube ? Dimension::cube
                                        : Dimension::d2;
  width = descriptor_.width + 1;
  height = is_1d ? 1 : descriptor_.height + 1;
  first_layer_ = is_volume ? 0 : descriptor_.base_array;
  const bool is_flat = type == ImageType::d1 || type == ImageType::d2 || type == ImageType::d2_msaa;
  if (!is_flat) depth = std::max(descriptor_.depth, first_layer_) + 1 - first_layer_;
  if (type >= ImageType::d2_msaa) {
    samples = 1U << descriptor_.last_level;
  } else {
    first_level = descriptor_.base_level;
    last_level = descriptor_.last_level;
  }
}

void ImageView::read(const TexelPlace& place, std::byte* bytes) const {
  // The commonest size is copied without a call.
  format.bytes == 4 ? job_.read(Cache::vector, address_of(place), bytes, 4)
                    : job_.read(Cache::vector, address_of(place), bytes, format.bytes);
}

Coordinates coordinates_of(const Wave& wave, const Step& step, const ImageView& view) {
  constexpr Coordinates kByDimension[] = {{1, false, false}, {2, false, false}, {3, false, false},
                                          {2, true, false},  {1, true, false},  {2, true, false},
                                          {2, false, true},  {2, true, true}};
  const isa::Dimension given = step.instruction.image.dimension;
  if (isa::traits(wave.program->gpu->generation).has_image_dimension || view.is_null()) {
    return kByDimension[static_cast<unsigned>(given)];
  }
  // The types have the order of the dimensions. The instruction only says if there is a layer.
  const ImageType type = view.descriptor().type;
  Coordinates found =
      kByDimension[static_cast<unsigned>(type) - static_cast<unsigned>(ImageType::d1)];
  found.has_layer = type == ImageType::cube || (type != ImageType::d3 && isa::has_layers(given));
  return found;
}

void AddressReader::check_unlisted(isa::Code code) const {
  if (code >= isa::vgpr(wave_.program->vgprs)) {
    wave_.job->report(
        Check::count,
        "the address of this image runs beyond the {} vector registers that the shader declares",
        wave_.program->vgprs);
  }
  wave_.check_not_in_flight({code, 1}, wave_.exec());
}

namespace {

using Part = AddressReader::Part;

// An instruction whose coordinates are integers.
class Access {
 public:
  Access(Wave& wave, const Step& step) : wave_(wave), step_(step), view_(wave, step) {
    const isa::ImageFields& fields = step.instruction.image;
    const Coordinates coordinates = coordinates_of(wave, step, view_);
    AddressReader reader(wave, step);
    const auto take = [&](bool present) {
      const Part part = present ? reader.next(fields.a16) : Part{};
      if (present) wave.check_written({part.code, 1});
      return part;
    };
    x_ = take(true);
    y_ = take(coordinates.axes > 1);
    z_ = take(coordinates.axes > 2 || coordinates.has_layer);
    sample_ = take(coordinates.has_sample);
    level_ = take(step.behaviour->image.level == ImageOperands::Level::given);
  }

  void load() {
    const TexelRegisters result = image_registers(step_, step_.results[0].code, view_);
    for_each_bit(wave_.exec(), [&](unsigned lane) {
      const std::optional<TexelPlace> place = locate(lane);
      result.write(
          wave_, lane,
          swizzled(place ? view_.load(*place) : Texel{}, view_.swizzle, view_.format.one()));
    });
  }

  void store() {
    if (view_.format.compressed()) {
      return wave_.job->report(Check::opcode, "it stores to a block-compressed format");
    }
    const TexelRegisters data = image_registers(step_, step_.operands[isa::kData].code, view_);
    for_each_bit(wave_.exec(), [&](unsigned lane) {
      const std::optional<TexelPlace> place = locate(lane);
      if (!place) return;
      std::array<std::byte, kMaxBlockBytes> bytes = {};
      encode(view_.format, unswizzled(data.read(wave_, lane), view_.swizzle), bytes.data());
      wave_.job->write(Cache::vector, view_.address_of(*place), bytes.data(), view_.format.bytes);
    });
  }

  template <typename Word>
  void atomic(AtomicFunction function) {
    if (!view_.is_null() && view_.format.bytes != sizeof(Word)) {
      return wave_.job->report(Check::opcode, "an atomic of {} bytes meets texels of {}",
                               sizeof(Word), view_.format.bytes);
    }
    for_each_bit(wave_.exec(), [&](unsigned lane) {
      const std::optional<TexelPlace> place = locate(lane);
      const Word old =
          place ? update_memory<Word>(wave_, step_, lane, view_.address_of(*place), function) : 0;
      wave_.set_lane_value(step_.results[0].range(), lane, old);
    });
  }

 private:
  // Nothing if it is outside the image.
  std::optional<TexelPlace> locate(unsigned lane) const {
    const uint32_t level = level_.integer(wave_, lane);
    const TexelPlace place = {view_.first_level + level, x_.integer(wave_, lane),
                              y_.integer(wave_, lane), z_.integer(wave_, lane),
                              view_.samples > 1 ? sample_.integer(wave_, lane) : 0};
    if (view_.is_null() || !view_.contains(place)) return std::nullopt;
    return place;
  }

  Wave& wave_;
  const Step& step_;
  const ImageView view_;
  Part x_, y_, z_, sample_, level_;
};

void load(Wave& wave, const Step& step) {
  if (wave.exec() != 0) Access(wave, step).load();
  wave.issue(Queue::vector_load);
}

void store(Wave& wave, const Step& step) {
  if (wave.exec() != 0) Access(wave, step).store();
  wave.issue_store();
}

// The mask has a bit for each data register, of which a comparison has twice as many.
template <unsigned kOperands>
void atomic(Wave& wave, const Step& step) {
  if (wave.exec() != 0) {
    Access access(wave, step);
    const bool wide = std::popcount(step.instruction.image.dmask) == 2 * kOperands;
    wide ? access.atomic<uint64_t>(step.behaviour->wide_atomic)
         : access.atomic<uint32_t>(step.behaviour->atomic);
  }
  step.results[0].dwords != 0 ? wave.issue(Queue::vector_load) : wave.issue_store();
}

// The width, height and depth of a level, and the number of levels. The layers, of which a cube has
// six, take the place after the last axis.
Texel describe_level(const ImageView& view, uint32_t level) {
  if (view.is_null()) return {};
  const uint32_t levels = view.last_level + 1 - view.first_level;
  if (level >= levels) return {0, 0, 0, levels};
  const std::array<uint32_t, 3> size = view.extent(view.first_level + level);
  return {size[0], view.dimension == Dimension::d1 ? size[2] : size[1], size[2], levels};
}

void get_sizes(Wave& wave, const Step& step) {
  if (wave.exec() != 0) {
    const ImageView view(wave, step);
    const Part level = AddressReader(wave, step).next(step.instruction.image.a16);
    const TexelRegisters result = image_registers(step, step.results[0].code, view);
    for_each_bit(wave.exec(), [&](unsigned lane) {
      result.write(wave, lane, describe_level(view, level.integer(wave, lane)));
    });
  }
  wave.issue(Queue::vector_load);
}

}  // namespace

void define_image_accesses(Behaviours& table) {
  using enum isa::Opcode;
  constexpr ImageOperands kWithLevel = {.level = ImageOperands::Level::given};
  table[image_load] = {.run = load, .queue = Queue::vector_load};
  table[image_load_mip] = {.run = load, .image = kWithLevel, .queue = Queue::vector_load};
  table[image_store] = {store};
  table[image_store_mip] = {.run = store, .image = kWithLevel};
  table[image_get_resinfo] = {.run = get_sizes, .queue = Queue::vector_load};

  const auto narrow = atomic_operations<uint32_t>();
  const auto wide = atomic_operations<uint64_t>();
  for (size_t index = 0; index < narrow.size(); ++index) {
    table.define({"image_atomic_", narrow[index].memory_name}, {.run = atomic<1>,
                                                                .atomic = narrow[index].function,
                                                                .wide_atomic = wide[index].function,
                                                                .queue = Queue::vector_load});
  }
  table[image_atomic_cmpswap] = {.run = atomic<2>,
                                 .atomic = compare_and_swap,
                                 .wide_atomic = compare_and_swap,
                                 .queue = Queue::vector_load};
}

}  // namespace scoria::sim::amd
