// What all memory instructions do with their data registers, whatever gives the address.
#pragma once

#include <functional>

#include "sim/adreno/shader/wave.h"
#include "sim/core/job.h"

namespace scoria::sim::adreno {

constexpr unsigned element_bytes(isa::Type type) {
  if (type >= isa::Type::u8) return 1;
  return isa::is_half(type) ? 2 : 4;
}

// `load` gets a fiber and a component. The address registers may be among the results.
void load_components(Wave& wave, const Step& step, unsigned mask, auto load) {
  std::array<Lanes, 4> values;
  for_each_fiber(wave.computed, [&](unsigned fiber) {
    for_each_bit(mask,
                 [&](unsigned component) { values[component][fiber] = load(fiber, component); });
  });
  const Register first = register_of(step.instruction.results[0]);
  for_each_bit(mask, [&](unsigned component) { wave.write(first + component, values[component]); });
}

// The same, where `load` gets a fiber and returns all its components.
void load_texels(Wave& wave, const Step& step, unsigned mask, auto load) {
  const unsigned first = std::countr_zero(mask);
  std::array<uint32_t, 4> texel = {};
  load_components(wave, step, mask, [&](unsigned fiber, unsigned component) {
    if (component == first) texel = load(fiber);
    return texel[component];
  });
}

// `store` gets a fiber, a component and its value.
void store_components(Wave& wave, const Step& step, unsigned count, auto store) {
  const Register first = register_of(step.instruction.sources[isa::kData]);
  std::array<Lanes, 4> scratch;
  std::array<const Lanes*, 4> values;
  for (unsigned component = 0; component < count; ++component)
    values[component] = &wave.read(first + component, scratch[component]);
  const Fibers silent = step.behaviour->accesses_memory ? wave.pixels.helpers : 0;
  for_each_fiber(wave.active & ~silent, [&](unsigned fiber) {
    for (unsigned component = 0; component < count; ++component)
      store(fiber, component, (*values[component])[fiber]);
  });
}

void store_components(Wave& wave, const Step& step, auto store) {
  store_components(wave, step, step.instruction.count, store);
}

using AtomicTarget = std::optional<std::atomic_ref<uint32_t>>;

// Returns the old value.
uint32_t update_atomically(std::atomic_ref<uint32_t> target, const Step& step, uint32_t operand,
                           uint32_t expected);

// Gives each fiber the old value of the dword that `find` returns for it, or zero without one.
// `data` is the register of the operand, which for cmpxchg the value to compare with follows.
void run_atomic(Wave& wave, const Step& step, Register data, auto find) {
  std::array<Lanes, 2> scratch;
  const Lanes& operands = wave.read(data, scratch[0]);
  const Lanes& expected =
      step.behaviour->atomic == Atomic::cmpxchg ? wave.read(data + 1, scratch[1]) : operands;
  load_components(wave, step, 1, [&](unsigned fiber, unsigned /*component*/) {
    if (has_fiber(wave.pixels.helpers, fiber)) return kPoison;
    const AtomicTarget target = find(fiber);
    return target ? update_atomically(*target, step, operands[fiber], expected[fiber]) : 0;
  });
}

// The same for 64 bits, where `find` returns an address.
void run_wide_atomic(Wave& wave, const Step& step, Register data,
                     const std::function<std::optional<uint64_t>(unsigned)>& find);

// One opcode serves buffers and images. buffers.cpp has this, and images.cpp the typed forms.
void load_through_texture_cache(Wave& wave, const Step& step);
void load_image(Wave& wave, const Step& step);
void store_image(Wave& wave, const Step& step);
void update_image(Wave& wave, const Step& step);
void query_image(Wave& wave, const Step& step);

// Gives `behaviour` to the atomic operations whose mnemonics start with `prefix`.
void add_atomics(Behaviours& all, std::string_view prefix, const Behaviour& behaviour);

}  // namespace scoria::sim::adreno
