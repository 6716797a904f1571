// Memory that is reached through a descriptor, and writes to the constant file. Beyond a buffer's
// end each element reads as zero and ignores writes.
#include "adreno/hw/pm4/pm4.h"
#include "sim/adreno/shader/access.h"

namespace scoria::sim::adreno {
namespace {

namespace pm4 = scoria::adreno::pm4;
using isa::Opcode;

constexpr unsigned kA1IndexShift = 3;
constexpr unsigned kConstantCopyAlignment = 16;

struct Buffer {
  uint64_t address = 0;
  uint64_t bytes = 0;
  unsigned texel_bytes = 1;
};

template <typename Descriptor>
auto bindless_words(const Wave& wave, const isa::Resource& resource, uint32_t index) {
  const auto& bases = wave.dispatch().bindless_bases;
  if (resource.base >= bases.size())
    wave.job().stop("opcode check: there is no bindless base {}", resource.base);
  const uint64_t address = bases[resource.base] + uint64_t{index} * pm4::kBindlessDescriptorBytes;
  return wave.job().load<std::array<uint32_t, Descriptor::kDwords>>(Cache::l2, address);
}

Buffer storage_buffer(const Wave& wave, const isa::Resource& resource, uint32_t index) {
  if (!resource.bindless || resource.typed || resource.dimensions != 1)
    wave.job().stop("opcode check: only untyped, bindless buffers are simulated");
  const auto words = bindless_words<pm4::StorageBufferDescriptor>(wave, resource, index);
  if (words == decltype(words){}) return {};
  const auto found = pm4::StorageBufferDescriptor::unpack(words.data());
  const bool known = found.format == pm4::Format::r16_uint || found.format == pm4::Format::r32_uint;
  if (!known || found.pack() != words || found.type != pm4::TextureType::buffer ||
      found.texels_per_element != 1 || found.address % pm4::kSurfaceAlignment != 0) {
    wave.job().report(
        Check::address,
        "descriptor {} of base {} is no storage buffer: {:#x} {:#x} {:#x} {:#x} {:#x}", index,
        resource.base, words[0], words[1], words[2], words[3], words[4]);
    return {};
  }
  const unsigned texel = found.format == pm4::Format::r16_uint ? 2 : 4;
  return {found.address + uint64_t{found.first_texel} * texel, uint64_t{found.texels} * texel,
          texel};
}

Buffer uniform_buffer(const Wave& wave, const isa::Resource& resource, uint32_t index) {
  std::array<uint32_t, pm4::UniformBufferDescriptor::kDwords> words = {};
  const std::span<const uint64_t> loaded = wave.dispatch().uniform_buffers;
  if (resource.bindless) {
    words = bindless_words<pm4::UniformBufferDescriptor>(wave, resource, index);
  } else if (index < loaded.size()) {
    words = {low_word(loaded[index]), high_word(loaded[index])};
  } else {
    wave.job().report(Check::undefined, "uniform buffer {} was never loaded", index);
  }
  const auto found = pm4::UniformBufferDescriptor::unpack(words.data());
  return {found.address, uint64_t{found.vec4s} * pm4::kVec4Bytes};
}

// The buffer of each fiber. Unless the instruction says that they differ, it is the first one's.
class Buffers {
 public:
  using Fetch = Buffer (*)(const Wave&, const isa::Resource&, uint32_t);

  Buffers(Wave& wave, const Step& step, Fetch fetch)
      : wave_(wave), resource_(step.instruction.resource), fetch_(fetch) {
    const isa::Operand& operand = step.instruction.sources[isa::kDescriptor];
    indices_ = &wave.read_deciding(operand, scratch_);
    if (operand.kind == isa::Kind::reg && step.instruction.opcode == Opcode::isam) {
      Lanes samplers;
      wave.read(register_of(operand) + 1, samplers);
    }
    if (resource_.uses_a1 && wave.active != 0) {
      const uint32_t a1 = wave.read_a1();
      if (operand.kind == isa::Kind::immediate) scratch_.fill(a1 >> kA1IndexShift);
    }
  }

  const Buffer& of(unsigned fiber) {
    const uint32_t index = (*indices_)[resource_.nonuniform ? fiber : wave_.first_lane];
    if (index != fetched_) buffer_ = fetch_(wave_, resource_, index);
    fetched_ = index;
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
  const isa::Resource& resource_;
  Fetch fetch_;
  Lanes scratch_;
  const Lanes* indices_;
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
  load_elements(wave, step, Cache::l2, low_mask(step.instruction.count));
}

void load_through_texture_cache(Wave& wave, const Step& step) {
  if (!step.instruction.resource.vector) wave.job().stop("opcode check: only isam.v is simulated");
  load_elements(wave, step, Cache::vector, step.instruction.write_mask);
}

void store_storage(Wave& wave, const Step& step) {
  Elements elements(wave, step);
  store_components(wave, step, [&](unsigned fiber, unsigned component, uint32_t value) {
    if (const auto address =
            elements.buffers.find(fiber, elements.at(fiber, component), elements.bytes))
      wave.job().write(Cache::l2, *address, &value, elements.bytes);
  });
}

void update_storage(Wave& wave, const Step& step) {
  if (step.instruction.count != 1) wave.job().stop("opcode check: an atomic has one component");
  Elements elements(wave, step);
  run_atomic(
      wave, step, register_of(step.instruction.sources[isa::kData]) + 1, [&](unsigned fiber) {
        const auto address = elements.buffers.find(fiber, elements.at(fiber, 0), elements.bytes);
        return address ? AtomicTarget(wave.job().atomic<uint32_t>(Cache::l2, *address))
                       : std::nullopt;
      });
}

// It always writes three registers. The first counts texels.
void query_size(Wave& wave, const Step& step) {
  Buffers buffers(wave, step, storage_buffer);
  load_components(wave, step, low_mask(3), [&](unsigned fiber, unsigned component) -> uint32_t {
    return component == 0 ? buffers.of(fiber).bytes / buffers.of(fiber).texel_bytes : kPoison;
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

void add_buffers(Behaviours& all) {
  all[Opcode::isam] = {
      .run = load_through_texture_cache, .wait = Wait::sy, .accesses_memory = true};
  all[Opcode::ldib_b] = {.run = load_storage, .wait = Wait::sy, .accesses_memory = true};
  all[Opcode::stib_b] = {.run = store_storage, .reads_until_ss = true, .accesses_memory = true};
  add_atomics(all, "atomic.b.", {.run = update_storage, .wait = Wait::sy, .accesses_memory = true});
  all[Opcode::resinfo_b] = {.run = query_size, .wait = Wait::ss};
  all[Opcode::ldc] = {.run = load_uniform, .wait = Wait::sy};
  all[Opcode::ldc_k] = {.run = copy_uniforms, .wait = Wait::sy};
  all[Opcode::stc] = {.run = store_constants, .wait = Wait::ss, .reads_until_ss = true};
}

}  // namespace scoria::sim::adreno
