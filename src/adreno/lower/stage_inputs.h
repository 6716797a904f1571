// Where a vertex or a fragment shader finds its inputs. Each gets its registers, or its vec4 of the
// constant file, when lowering first meets it.
#pragma once

#include "adreno/ir3/isel/select.h"
#include "adreno/lower/compile_graphics.h"
#include "compiler/link.h"

namespace scoria::adreno {

class StageInputs {
 public:
  // Notes its choices in `config`. The point's coordinates get the two locations given.
  StageInputs(const LinkedStage& stage, uint32_t point_location, GraphicsConfig& config);

  void start_constants_at(uint32_t vec4) { constant_vec4s_ = vec4; }
  ir3::Arguments arguments() const {
    return {constant_vec4s_, inputs_, stage_is_fragment() && fragment_.barycentrics[0] == 0};
  }

  // Leaves arguments, lane_arguments and loads of varyings. kNoValue for any other op.
  nir::Value lower(nir::Builder& builder, const nir::Operation& operation);

 private:
  bool stage_is_fragment() const { return &stage_ == &fragment_.stage; }
  void allot(uint8_t& first, nir::Type type);
  nir::Value lower_for_fragments(nir::Builder& builder, const nir::Operation& operation);
  nir::Value read_constant(nir::Builder& builder, ConstantRange& range, uint32_t word);
  nir::Value read_draw_parameter(nir::Builder& builder, uint32_t word);
  nir::Value read(nir::Builder& builder, uint8_t& first, nir::Type type);
  nir::Value read_component(nir::Builder& builder, RegisterVector& registers, unsigned count,
                            unsigned component);
  nir::Value read_frag_coord(nir::Builder& builder, unsigned component);
  nir::Value is_uncovered(nir::Builder& builder);

  const StageSummary& summary_;
  uint32_t point_location_;
  VertexConfig& vertex_;
  FragmentConfig& fragment_;
  StageConfig& stage_;
  Vec<ir3::Input> inputs_;
  uint8_t next_register_ = 0;
  uint32_t constant_vec4s_ = 0;
};

}  // namespace scoria::adreno
