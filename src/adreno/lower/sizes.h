// What an Adreno GPU does with other sizes than a word, and how the rest becomes that. Each
// function returns kNoValue for an operation that needs no change of size.
#pragma once

#include "adreno/hw/gpu.h"
#include "compiler/nir/builder.h"

namespace scoria::adreno {

// Half registers have most arithmetic. For bytes they do what carries nothing down from the upper
// bits. A 64-bit value is left only as an address, a phi, or a source of a phi.
nir::Value lower_alu_size(nir::Builder& builder, const nir::Operation& operation);

// cov may flush a denormal half, but applications store them: the scales of quantised weights often
// are. Whether `half` may hold one that the shader has not computed itself.
bool may_be_stored_denormal(const nir::Shader& shader, nir::Value half);
// Given what cov made of it, the float that a half stands for.
nir::Value restore_denormal(nir::Builder& builder, nir::Value half, nir::Value converted);

// For any load or store. What is left has up to four components of at most 32 bits. Buffers and
// global memory have halves and single bytes only if the GPU has such storage, and uniforms and
// push constants only words.
nir::Value lower_access_size(const Capabilities& can, nir::Builder& builder,
                             const nir::Operation& operation);

// Whether it is better to make one access of this type than several.
bool is_worth_combining(const Capabilities& can, nir::Op op, nir::Type type, unsigned alignment);

}  // namespace scoria::adreno
