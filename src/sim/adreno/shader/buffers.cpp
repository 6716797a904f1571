// Memory that is reached through a descriptor, and writes to the constant file. Beyond a buffer's
// end each element reads as zero and ignores writes.
#include "sim/adreno/shader/access.h"
#include "sim/adreno/shader/descriptors.h"

namespace scoria::sim::adreno {
namespace {

using isa::Opcode;

constexpr unsigned kConstantCopyAlignment = 16;

struct Buffer {
  uint64_t address = 0;
  uint64_t bytes = 0;
};

Buffer storage_buffer(const Wave& wave, Slot slot) {
  const TextureWords words = texture_words(wave, slot);
  if (words == decltype(words){}) return {};
  const auto found = pm4::StorageBufferDescriptor::unpack(words.data());
  const bool known =
      found.format == pm4::Format::r32_uint ||
      (found.format == pm4::Format::r16_uint && wave.core->gpu.can.has_16bit_storage);
  if (!known || found.pack() != words || found.type != pm4::TextureType::buffer ||
      found.texels_per_element != 1 || found.address % pm4::kSurfaceAlignment != 0) {
    wave.job().report(
        Check::address,
        "descriptor {} of base {} is no storage buffer: {:#x} {:#x} {:#x} {:#x} {:#x}", slot.index,
        slot.base, words[0], words[1], words[2], words[3], words[4]);
    return {};
  }
  const unsigned texel = found.format == pm4::Format::r16_uint ? 2 : 4;
  return {found.address + uint64_t{found.first_texel} * texel, uint64_t{found.texels} * texel};
}

Buffer uniform_buffer(const Wave& wave, Slot slot) {
  using Words = std::array<uint32_t, pm4::UniformBufferDescriptor::kDwords>;
  Words words = {};
  const std::span<const uint64_t> loaded = wave.stage().uniform_buffers;
  if (slot.bindless) {
    words = wave.job().load<Words>(Cache::descriptor, bindless_address(wave, slot));
  } else if (slot.index < loaded.size()) {
    words = {low_word(loaded[slot.index]), high_word(loaded[slot.index])};
  } else {
    wave.job().report(Check::undefined, "uniform buffer {} was never loaded", slot.index);
  }
  const auto found = pm4::UniformBufferDescriptor::unpack(words.data());
  return {found.address, uint64_t{found.vec4s} * pm4::kVec4Bytes};
}

// The buffer of each fiber.
class Buffers {
 public:
  using Fetch = Buffer (*)(const Wave&, Slot);

  Buffers(Wave& wave, const Step& step, Fetch fetch)
      : wave_(wave), slots_(wave, step), fetch_(fetch) {}

  const Buffer& of(unsigned fiber) {
    const Slot slot = slots_.resource(fiber);
    if (slot.index != fetched_) buffer_ = fetch_(wave_, slot);
    fetched_ = slot.index;
    return buffer_;
  }

  // Nothing if the element is out of range.
  std::optional<uint64_t> find(unsigned fiber, uint64_t element, unsigned bytes) {
    const Buffer& buffer = of(fiber);
    if ((element + 1) * bytes > buffer.bytes) return std::nullopt;
    return buffer.address + element * bytes;
  }

  uint32_t load(Cache cache, unsigned fiber, uint64_t element, unsigned bytes) {
    const std::optional<uint64_t> address = find(fiber, element, bytes);
    if (!address) return 0;
    Job& job = wave_.job();
    return bytes == 4 ? job.load<uint32_t>(cache, *address) : job.load<uint16_t>(cache, *address);
  }

 private:
  Wave& wave_;
  Slots slots_;
  Fetch fetch_;
  uint64_t fetched_ = ~uint64_t{0};
  Buffer buffer_;
};

// The coordinate counts elements of the instruction's type, whatever the descriptor's format.
class Elements {
 public:
  Elements(Wave& wave, const Step& step)
      : buffers(wave, step, storage_buffer),
        bytes(element_bytes(step.instruction.type)),
        offset_(step.instruction.offset),
        coordinates_(wave.read_deciding(step.instruction.sources[isa::kAddress], scratch_)) {
    const isa::Resource& resource = step.instruction.resource;
    if (!resource.bindless || resource.dimensions != 1)
      wave.job().stop("opcode check: an untyped access must be bindless and have one coordinate");
    if (bytes == 1) wave.job().stop("opcode check: a descriptor gives no access to bytes");
  }

  uint32_t at(unsigned fiber, unsigned component) const {
    return coordinates_[fiber] + offset_ + component;
  }

  Buffers buffers;
  unsigned bytes;

 private:
  uint32_t offset_;
  Lanes scratch_;
  const Lanes& coordinates_;
};

void load_elements(Wave& wave, const Step& step, Cache cache, unsigned mask) {
  Elements elements(wave, step);
  load_components(wave, step, mask, [&](unsigned fiber, unsigned component) {
    return elements.buffers.load(cache, fiber, elements.at(fiber, component), elements.bytes);
  });
}

void load_storage(Wave& wave, const Step& step) {
  if (step.instruction.resource.typed) return load_image(wave, step);
  load_elements(wave, step, Cache::l2, low_mask(step.instruction.count));
}

void store_storage(Wave& wave, const Step& step) {
  if (step.instruction.resource.typed) return store_image(wave, step);
  Elements elements(wave, step);
  store_components(wave, step, [&](unsigned fiber, unsigned component, uint32_t value) {
    if (const auto address =
            elements.buffers.find(fiber, elements.at(fiber, component), elements.bytes))
      wave.job().write(Cache::l2, *address, &value, elements.bytes);
  });
}

// Its coordinate counts halves.
void update_wide(Wave& wave, const Step& step) {
  constexpr unsigned kUnitBytes = 2;
  const isa::Instruction& instruction = step.instruction;
  if (instruction.resource.typed || !instruction.resource.bindless ||
      instruction.resource.dimensions != 1)
    wave.job().stop("opcode check: a 64-bit atomic needs a bindless storage buffer");
  Buffers buffers(wave, step, storage_buffer);
  Lanes scratch;
  const Lanes& units = wave.read_deciding(instruction.sources[isa::kAddress], scratch);
  run_wide_atomic(
      wave, step, register_of(instruction.sources[isa::kData]) + 2, [&](unsigned fiber) {
        const uint64_t last = uint64_t{units[fiber]} + sizeof(uint64_t) / kUnitBytes - 1;
        return buffers.find(fiber, last, kUnitBytes) ? buffers.find(fiber, units[fiber], kUnitBytes)
                                                     : std::nullopt;
      });
}

void update_storage(Wave& wave, const Step& step) {
  if (step.instruction.count != 1) wave.job().stop("opcode check: an atomic has one component");
  if (step.instruction.type == isa::kWideAtomic) return update_wide(wave, step);
  if (step.instruction.resource.typed) return update_image(wave, step);
  Elements elements(wave, step);
  run_atomic(
      wave, step, register_of(step.instruction.sources[isa::kData]) + 1, [&](unsigned fiber) {
        const auto address = elements.buffers.find(fiber, elements.at(fiber, 0), elements.bytes);
        return address ? AtomicTarget(wave.job().atomic<uint32_t>(Cache::l2, *address))
                       : std::nullopt;
      });
}

void load_uniform(Wave& wave, const Step& step) {
  const isa::Instruction& instruction = step.instruction;
  Buffers buffers(wave, step, uniform_buffer);
  Lanes scratch;
  const Lanes& vec4s = wave.read_deciding(instruction.sources[isa::kAddress], scratch);
  load_components(wave, step, low_mask(instruction.count), [&](unsigned fiber, unsigned component) {
    return buffers.load(Cache::l2, fiber,
                        4 * uint64_t{vec4s[fiber]} + instruction.offset + component, 4);
  });
}

void copy_uniforms(Wave& wave, const Step& step) {
  Buffers buffers(wave, step, uniform_buffer);
  Lanes scratch;
  const Lanes& vec4s = wave.read_deciding(step.instruction.sources[isa::kAddress], scratch);
  if (wave.active == 0) return;
  const uint64_t from = 4 * uint64_t{vec4s[wave.first_lane]};
  const uint32_t to = wave.read_a1();
  if (from % kConstantCopyAlignment != 0 || to % kConstantCopyAlignment != 0)
    wave.job().report(Check::address,
                      "it copies from vec4 {} to c{}, and both must be multiples of 4", from / 4,
                      to / 4);
  std::vector<uint32_t> values(size_t{4} * step.instruction.count);
  for (size_t index = 0; index < values.size(); ++index)
    values[index] = buffers.load(Cache::l2, wave.first_lane, from + index, 4);
  wave.write_constants(to, values);
}

void store_constants(Wave& wave, const Step& step) {
  const isa::Instruction& instruction = step.instruction;
  if (element_bytes(instruction.type) != 4)
    wave.job().stop("opcode check: only 32-bit constants are simulated");
  std::array<uint32_t, 4> values = {};
  store_components(wave, step, [&](unsigned fiber, unsigned component, uint32_t value) {
    if (fiber == wave.first_lane) values[component] = value;
  });
  if (wave.active == 0) return;
  wave.write_constants(instruction.offset + (instruction.adds_a1 ? wave.read_a1() : 0),
                       std::span(values).first(instruction.count));
}

}  // namespace

void load_through_texture_cache(Wave& wave, const Step& step) {
  load_elements(wave, step, Cache::vector, step.instruction.write_mask);
}

void add_buffers(Behaviours& all) {
  all[Opcode::ldib_b] = {.run = load_storage, .wait = Wait::sy, .accesses_memory = true};
  all[Opcode::stib_b] = {.run = store_storage, .reads_until_ss = true, .accesses_memory = true};
  add_atomics(all, "atomic.b.", {.run = update_storage, .wait = Wait::sy, .accesses_memory = true});
  all[Opcode::resinfo_b] = {.run = query_image, .wait = Wait::ss};
  all[Opcode::ldc] = {.run = load_uniform, .wait = Wait::sy};
  all[Opcode::ldc_k] = {.run = copy_uniforms, .wait = Wait::sy};
  all[Opcode::stc] = {.run = store_constants, .wait = Wait::ss, .reads_until_ss = true};
}

}  // namespace scoria::sim::adreno
