// Which instruction does an access.
#pragma once

#include "adreno/ir3/isel/step.h"

namespace scoria::ir3::isel {

// Of a descriptor in category 6, and of the vec4 that ldc reads.
constexpr uint32_t kLargestImmediateSlot = 255;

inline bool has_descriptor(const MemoryAccess& memory) {
  return memory.base && !memory.is_global();
}

// A load that nothing can invalidate goes through the texture cache, if isam can name its
// descriptor without a register. It takes no bytes, and without isam.v only one word.
inline bool is_sampled(const adreno::Capabilities& can, const nir::Shader& shader,
                       const MemoryAccess& memory, Source slot) {
  constexpr uint32_t kLargestSlot = 15;
  const nir::Access access = memory.access;
  const nir::Type type = shader.type(memory.value);
  return memory.op == Op::load_buffer && access.read_only && !access.coherent &&
         !access.is_volatile && slot.is_constant() && slot.bits <= kLargestSlot &&
         (can.has_isam_v ? type.bits() != 8 : type == nir::kWord);
}

Opcode buffer_atomic(nir::Atomic atomic);

}  // namespace scoria::ir3::isel
