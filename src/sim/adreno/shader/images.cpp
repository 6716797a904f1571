// Storage images and storage texel buffers: the typed instructions of category 6. Outside an image
// a texel reads as zeros and ignores writes.
#include "sim/adreno/shader/access.h"
#include "sim/adreno/shader/descriptors.h"

namespace scoria::sim::adreno {
namespace {

// With 8-bit storage, a storage buffer has a second descriptor that makes it a buffer of bytes.
bool is_byte_access(Wave& wave, const Step& step) {
  const isa::Instruction& instruction = step.instruction;
  if (!wave.core->gpu.can.has_8bit_storage || instruction.type != isa::Type::u16 ||
      instruction.resource.dimensions != 1) {
    return false;
  }
  Images images(wave, step, Cache::l2);
  bool all_bytes = true;
  for_each_fiber(wave.active, [&](unsigned fiber) {
    const Image& image = images.of(fiber);
    all_bytes &= image.is_null() || (image.is_buffer() && image.format.bytes == 1);
  });
  return all_bytes;
}

class Texels {
 public:
  Texels(Wave& wave, const Step& step)
      : images(wave, step, Cache::l2),
        wave_(wave),
        first_(register_of(step.instruction.sources[isa::kAddress])),
        count_(step.instruction.resource.dimensions),
        offset_(step.instruction.offset) {
    if (count_ > 3 || (offset_ != 0 && !is_byte_access(wave, step)) ||
        !step.instruction.resource.bindless)
      wave.job().stop("opcode check: only bindless images without an offset are simulated");
    for (unsigned axis = 0; axis < count_; ++axis) {
      Lanes scratch;
      wave.read_deciding(isa::reg(first_.number + axis), scratch);
    }
  }

  // The layer of a 1D image is its second coordinate.
  TexelPlace place(unsigned fiber, const Image& image) const {
    std::array<uint32_t, 3> at = {};
    for (unsigned axis = 0; axis < count_; ++axis) at[axis] = wave_.peek(first_ + axis, fiber);
    if (image.dimension == Dimension::cube || image.samples != 1 || image.format.compressed())
      wave_.job().stop("address check: a storage image is a cube, multisampled or compressed");
    if (image.dimension == Dimension::d1 && count_ == 2) std::swap(at[1], at[2]);
    return {0, at[0] + offset_, at[1], at[2]};
  }

  Images images;

 private:
  const Wave& wave_;
  Register first_;
  unsigned count_;
  uint32_t offset_;
};

}  // namespace

void load_image(Wave& wave, const Step& step) {
  Texels texels(wave, step);
  const bool half = step.instruction.results[0].half;
  load_texels(wave, step, low_mask(step.instruction.count), [&](unsigned fiber) {
    const Image& image = texels.images.of(fiber);
    return in_registers(image.fetch(texels.place(fiber, image)), half, image.format);
  });
}

void store_image(Wave& wave, const Step& step) {
  Texels texels(wave, step);
  const bool half = step.instruction.sources[isa::kData].half;
  Texel texel = {};
  // Turnip says four components for a byte, and has a register only for the first.
  const unsigned count = is_byte_access(wave, step) ? 1 : step.instruction.count;
  store_components(wave, step, count, [&](unsigned fiber, unsigned component, uint32_t value) {
    const Image& image = texels.images.of(fiber);
    texel[component] = half ? widened(value, image.format.numeric()) : value;
    if (component + 1 != count) return;
    const TexelPlace place = texels.place(fiber, image);
    if (!image.has(place)) return;
    if (image.format.components() >> count != 0)
      wave.job().report(Check::opcode, "it has fewer components than the image's format");
    std::array<std::byte, kMaxBlockBytes> bytes = {};
    encode(image.format, texel, bytes.data());
    wave.job().write(Cache::l2, image.address_of(place), bytes.data(), image.format.bytes);
  });
}

void update_image(Wave& wave, const Step& step) {
  Texels texels(wave, step);
  const Register operand = register_of(step.instruction.sources[isa::kData]) + 1;
  run_atomic(wave, step, operand, [&](unsigned fiber) -> AtomicTarget {
    const Image& image = texels.images.of(fiber);
    const TexelPlace place = texels.place(fiber, image);
    if (!image.has(place)) return std::nullopt;
    if (image.format.bytes != 4 || image.format.channels[0].bits != 32)
      wave.job().stop("address check: an atomic needs texels of one 32-bit channel");
    return wave.job().atomic<uint32_t>(Cache::l2, image.address_of(place));
  });
}

// It always writes three registers, of which as many as it has dimensions mean something. The size
// of a storage buffer counts the texels of its descriptor's format.
void query_image(Wave& wave, const Step& step) {
  Images images(wave, step, Cache::l2);
  const unsigned dimensions = step.instruction.resource.dimensions;
  load_texels(wave, step, low_mask(3), [&](unsigned fiber) {
    const Image& image = images.of(fiber);
    const bool is_row = image.dimension == Dimension::d1;
    Texel size = {image.width, is_row ? image.depth : image.height, image.depth};
    if (image.is_null()) size = {};
    std::fill(size.begin() + dimensions, size.end(), kPoison);
    return size;
  });
}

}  // namespace scoria::sim::adreno
