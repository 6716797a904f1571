// Gathers a shader's outputs into the hardware's exports.
#pragma once

#include "amd/lower/compile.h"
#include "compiler/nir/builder.h"
#include "compiler/nir/io.h"

namespace scoria::amd {

class Exporter {
 public:
  // Notes in `config` what a shader with these outputs exports.
  void plan(const nir::Interface& interface, const nir::IoSlots& outputs, const GraphicsKey& key,
            const Gpu& gpu, ShaderConfig& config);
  // Takes a store_output. The last of them emits all exports.
  void store(nir::Builder& builder, const nir::Operation& operation, const ShaderConfig& config);

 private:
  using Vector = std::array<nir::Value, nir::kLocationComponents>;

  void export_vertex(nir::Builder& builder, const VertexConfig& config) const;
  void export_pixel(nir::Builder& builder, const PixelConfig& config) const;

  std::array<Vector, nir::kLocationCount> values_ = {};
  unsigned missing_ = 0;
  bool has_flags_ = false;
  bool pairs_sources_ = false;
};

}  // namespace scoria::amd
