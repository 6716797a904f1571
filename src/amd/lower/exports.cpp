#include "amd/lower/exports.h"

#include <algorithm>

#include "amd/aco/isel/immediates.h"
#include "amd/hw/pm4/pm4.h"
#include "amd/lower/rules.h"

namespace scoria::amd {
namespace {

using aco::Export;
using nir::Builder;
using nir::kNoValue;
using nir::Value;
using pm4::ExportFormat;
using Vector = std::array<Value, nir::kLocationComponents>;

constexpr unsigned kAlpha = 3;

// The narrowest that loses nothing which the target or blending could tell.
ExportFormat choose_format(const ElementFormat& format, bool needs_alpha) {
  using Number = ElementFormat::Number;
  const unsigned bits = *std::max_element(format.bits.begin(), format.bits.end());
  if (!format.exists()) return ExportFormat::abgr32;
  if (bits < 32 && format.number == Number::uint) return ExportFormat::uint16;
  if (bits < 32 && format.number == Number::sint) return ExportFormat::sint16;
  if (bits < 16 || (bits == 16 && format.number == Number::real)) return ExportFormat::float16;
  if (needs_alpha || format.bits[2] != 0) return ExportFormat::abgr32;
  return format.bits[1] != 0 ? ExportFormat::gr32 : ExportFormat::r32;
}

unsigned component_count(ExportFormat format) {
  if (format == ExportFormat::r32) return 1;
  return format == ExportFormat::gr32 ? 2 : 4;
}

Value pack_pair(Builder& b, ExportFormat format, Value low, Value high) {
  if (!low && !high) return kNoValue;
  if (!low) low = b.u32(0);
  if (!high) high = b.u32(0);
  if (format == ExportFormat::float16) return b.pack_halves_toward_zero(low, high);
  return b.ior(b.iand(low, b.u32(UINT16_MAX)), b.ishl(high, b.u32(16)));
}

void emit_export(Builder& b, Vector vector, Export fields) {
  for (Value& component : vector) component = component ? component : b.undef(nir::kWord);
  b.export_vector(vector[0], vector[1], vector[2], vector[3], std::bit_cast<uint32_t>(fields));
}

void plan_pixel(const nir::IoSlots& outputs, const GraphicsKey& key, const LoweringRules& rules,
                PixelConfig& config) {
  for (unsigned target = 0; target < kMaxColorTargets; ++target) {
    if (outputs.masks[target] == 0) continue;
    const ColorTarget& color = key.color_targets[key.dual_source ? 0 : target];
    const bool needs_alpha = color.blends || (target == 0 && key.alpha_to_coverage);
    config.color_formats[target] = static_cast<uint8_t>(choose_format(color.format, needs_alpha));
  }
  config.exports_depth = outputs.masks[nir::kDepthLocation] != 0;
  config.exports_sample_mask = outputs.masks[nir::kSampleMaskLocation] != 0;
  config.exports_coverage_alpha = rules.covers_by_depth_alpha && key.alpha_to_coverage &&
                                  (outputs.masks[0] >> kAlpha & 1) &&
                                  (config.exports_depth || config.exports_sample_mask);
}

}  // namespace

void Exporter::plan(const nir::Interface& interface, const nir::IoSlots& outputs,
                    const GraphicsKey& key, const Gpu& gpu, ShaderConfig& config) {
  const LoweringRules& rules = lowering_rules(gpu);
  has_flags_ = isa::traits(gpu.generation).has_export_flags;
  for (const uint8_t mask : outputs.masks) missing_ += std::popcount(mask);
  if (interface.stage == Stage::fragment) {
    plan_pixel(outputs, key, rules, config.pixel);
    // Both sources are exported then, even if the shader has only one.
    auto& formats = config.pixel.color_formats;
    pairs_sources_ = rules.pairs_dual_sources && key.dual_source && (formats[0] | formats[1]) != 0;
    if (pairs_sources_) formats[0] = formats[1] = formats[0] != 0 ? formats[0] : formats[1];
  }
  if (interface.stage != Stage::vertex) return;
  VertexConfig& vertex = config.vertex;
  for (unsigned location = 0; location < nir::kUserLocations; ++location) {
    if (outputs.masks[location] != 0) vertex.parameters = static_cast<uint8_t>(location + 1);
  }
  vertex.exports_point_size = outputs.masks[nir::kPointSizeLocation] != 0;
  vertex.clip_distances = interface.clip_distances;
  vertex.cull_distances = interface.cull_distances;
}

void Exporter::store(Builder& builder, const nir::Operation& operation,
                     const ShaderConfig& config) {
  // The hardware needs every position and distance, even one that the shader leaves undefined.
  const Value value = operation.sources[0];
  values_[location_of(operation.slot())][component_of(operation.slot())] =
      builder.shader().op(value) == nir::Op::undef ? builder.u32(0) : value;
  if (--missing_ != 0) return;
  if (builder.shader().interface.stage == Stage::vertex) {
    export_vertex(builder, config.vertex);
  } else {
    export_pixel(builder, config.pixel);
  }
}

// Positions go first, so that clipping can begin.
void Exporter::export_vertex(Builder& builder, const VertexConfig& config) const {
  uint8_t count = 0;
  for (unsigned location = nir::kPositionLocation; count < config.positions(); ++location) {
    if (location == nir::kPointSizeLocation && !config.exports_point_size) continue;
    const auto target = static_cast<uint8_t>(isa::kExportPosition + count++);
    emit_export(builder, values_[location],
                {.target = target, .done = count == config.positions()});
  }
  for (uint8_t location = 0; location < config.parameters; ++location) {
    emit_export(builder, values_[location],
                {.target = static_cast<uint8_t>(isa::kExportParameter + location)});
  }
}

void Exporter::export_pixel(Builder& builder, const PixelConfig& config) const {
  std::array<Vector, kMaxColorTargets + 1> vectors = {};
  std::array<Export, kMaxColorTargets + 1> fields = {};
  size_t count = 0;
  if (config.exports_depth || config.exports_sample_mask) {
    vectors[count] = {values_[nir::kDepthLocation][0], kNoValue,
                      values_[nir::kSampleMaskLocation][0],
                      config.exports_coverage_alpha ? values_[0][kAlpha] : kNoValue};
    fields[count++] = {.target = isa::kExportDepth};
  }
  // The hardware numbers only the targets that have a format.
  uint8_t next_target = pairs_sources_ ? isa::kExportDualSource : isa::kExportColor;
  for (unsigned location = 0; location < kMaxColorTargets; ++location) {
    const auto format = static_cast<ExportFormat>(config.color_formats[location]);
    if (format == ExportFormat::zero || (pairs_sources_ && location > 1)) continue;
    const Vector& color = values_[location];
    const bool compressed = format >= ExportFormat::float16 && format <= ExportFormat::sint16;
    if (compressed) {
      vectors[count] = {pack_pair(builder, format, color[0], color[1]),
                        pack_pair(builder, format, color[2], color[3])};
    } else {
      std::copy_n(color.begin(), component_count(format), vectors[count].begin());
    }
    fields[count++] = {.target = next_target++, .compressed = compressed && has_flags_};
  }
  fields[count - 1].done = true;
  fields[count - 1].valid_mask = has_flags_;
  for (size_t index = 0; index < count; ++index)
    emit_export(builder, vectors[index], fields[index]);
}

}  // namespace scoria::amd
