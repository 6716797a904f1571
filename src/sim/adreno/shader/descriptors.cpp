#include "sim/adreno/shader/descriptors.h"

#include "adreno/hw/isa/dialect.h"

namespace scoria::sim::adreno {
namespace {

// a1.x holds the sampler's base in these low bits, and above them an index.
constexpr unsigned kBaseBits = 3;

void prefetch_descriptors(Wave& wave, const Step& step) {
  if (wave.core->preamble != Core::Preamble::running)
    wave.job().report(Check::opcode, "only a preamble may fetch descriptors ahead");
  const Slots slots(wave, step);
  if (wave.active == 0) return;
  if (slots.resource(wave.first_lane).bindless)
    texture_words(wave, slots.resource(wave.first_lane));
  if (step.instruction.opcode == isa::Opcode::sam)
    sampler_words(wave, slots.sampler(wave.first_lane));
}

}  // namespace

const Behaviour kDescriptorPrefetch = {.run = prefetch_descriptors};

uint64_t bindless_address(const Wave& wave, Slot slot) {
  const auto& bases = wave.stage().bindless_bases;
  if (slot.base >= wave.core->gpu.bindless_bases)
    wave.job().stop("opcode check: there is no bindless base {}", slot.base);
  return bases[slot.base] + uint64_t{slot.index} * pm4::kBindlessDescriptorBytes;
}

TextureWords texture_words(const Wave& wave, Slot slot) {
  Job& job = wave.job();
  if (slot.bindless) return job.load<TextureWords>(Cache::descriptor, bindless_address(wave, slot));
  const Stage& stage = wave.stage();
  if (slot.index < stage.texture_count)
    return job.load<TextureWords>(Cache::l2, stage.textures + slot.index * sizeof(TextureWords));
  job.report(Check::count, "it uses texture {}, and the stage's table has {}", slot.index,
             stage.texture_count);
  return {};
}

SamplerWords sampler_words(const Wave& wave, Slot slot) {
  const uint64_t address = slot.bindless
                               ? bindless_address(wave, slot)
                               : wave.stage().samplers + slot.index * sizeof(SamplerWords);
  return wave.job().load<SamplerWords>(Cache::l2, address);
}

Slots::Slots(Wave& wave, const Step& step)
    : wave_(wave),
      indices_(register_of(step.instruction.sources[isa::kDescriptor])),
      nonuniform_(step.instruction.resource.nonuniform) {
  const isa::Resource& resource = step.instruction.resource;
  const isa::Operand& operand = step.instruction.sources[isa::kDescriptor];
  resource_ = {resource.bindless, resource.base, indices_.number};
  sampler_ = {resource.bindless, resource.base, resource.sampler};
  if (operand.kind == isa::Kind::reg) {
    Lanes scratch;
    wave.read_deciding(operand, scratch);
    resource_.index = wave.peek(indices_, wave.first_lane);
    if (isa::info(step.instruction.opcode).format == isa::Format::texture) {
      wave.read(indices_ + 1, scratch);
      sampler_.index = wave.peek(indices_ + 1, wave.first_lane);
    }
  }
  if (resource.uses_a1 && wave.active != 0) {
    const uint32_t a1 = wave.read_a1();
    sampler_.base = a1 & low_mask(kBaseBits);
    Slot& indexed = isa::dialect(wave.core->gpu.generation).a1_holds_sampler ? sampler_ : resource_;
    if (operand.kind == isa::Kind::immediate) indexed.index = a1 >> kBaseBits;
  }
}

}  // namespace scoria::sim::adreno
