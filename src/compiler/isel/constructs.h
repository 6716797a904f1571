// Carries the phis of nir's ifs and loops into a CfgBuilder, as a selector meets their markers.
//
// Each source is asked for where its path ends, so the selector may emit code for it. That of an
// arm without blocks is asked for before the branch. The terminators are the selector's to make.
#pragma once

#include "compiler/backend/cfg_builder.h"
#include "compiler/nir/shader.h"

namespace scoria::isel {

class PhiOperands {
 public:
  virtual backend::Operand phi_source(nir::Value phi, unsigned index) = 0;
  virtual backend::Temp define_temp(nir::Value phi) = 0;

 protected:
  ~PhiOperands() = default;
};

constexpr unsigned kThen = 0;
constexpr unsigned kElse = 1;

struct OpenIf {
  using Sources = std::array<backend::Operand, 2>;  // From then and from else.

  // To the builder, an if that has only an else arm has only a then arm.
  backend::IfPhi phi(backend::Temp result, const Sources& from) const {
    return {result, from[has_then ? kThen : kElse], from[has_then ? kElse : kThen]};
  }

  const nir::Construct* construct;
  bool has_then;  // Whether the arm gets blocks. At least one does.
  bool has_else;
  std::span<Sources> sources;  // Of each phi.
};

class Constructs {
 public:
  Constructs(Arena& arena, backend::CfgBuilder& builder, PhiOperands& operands)
      : arena_(arena), builder_(builder), operands_(operands), ifs_(arena), loops_(arena) {}

  // Each comes just before the builder's begin_if, begin_else or end_if. The builder gets no
  // begin_else if leave_then returns false.
  void enter_if(const nir::Construct& construct, bool has_then, bool has_else);
  bool leave_then();
  OpenIf leave_if();

  // These two call the builder, and define the loop_phis and the exit_phis.
  void begin_loop(const nir::Construct& construct);
  void end_loop();

  // Just before the builder's break_if. `source_of` takes the number of an exit_phi, the phi and
  // the number of the break, and returns the operand.
  template <typename Function>
  void take_exit_sources(const Function& source_of) {
    OpenLoop& loop = loops_.back();
    const Vec<nir::Value>& phis = loop.construct->end_phis;
    for (uint32_t exit = 0; exit < phis.size(); ++exit) {
      loop.sources_of(exit)[loop.breaks] = source_of(exit, phis[exit], loop.breaks);
    }
    ++loop.breaks;
  }

 private:
  struct OpenLoop {
    std::span<backend::Operand> sources_of(uint32_t exit) const {
      const size_t count = construct->breaks.size();
      return exit_sources.subspan(exit * count, count);
    }

    const nir::Construct* construct;
    std::span<backend::Operand> exit_sources;
    uint32_t breaks = 0;
  };

  void take_sources(OpenIf& open, unsigned arm);

  Arena& arena_;
  backend::CfgBuilder& builder_;
  PhiOperands& operands_;
  Vec<OpenIf> ifs_;
  Vec<OpenLoop> loops_;
};

}  // namespace scoria::isel
