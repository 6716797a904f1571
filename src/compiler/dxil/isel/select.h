// Instruction selection: from nir as lower/target.h leaves it, to a module and its resources.
#pragma once

#include "compiler/dxil/program.h"
#include "compiler/nir/shader.h"
#include "compiler/request.h"

namespace scoria::dxil {

// What selection needs of the pipeline's key.
struct Layout {
  std::span<const uint32_t> element_counts;  // For each nir::Resource. 0 if it is not used.
  bool dispatch_base = false;
};

// Fails if the key lacks a descriptor that the shader uses.
std::span<const uint32_t> count_elements(const nir::Shader& shader, const PipelineKey& key);

// The program has its model, and an empty module. The result has no metadata yet.
void select_instructions(const nir::Shader& shader, const Layout& layout, Program& program);

}  // namespace scoria::dxil
