// The frame of every pass: it copies the live part of a shader through a builder, which optimises
// it again with whatever the pass has changed. A pass overrides the steps that it cares about.
#pragma once

#include "compiler/nir/analysis/uses.h"
#include "compiler/nir/builder.h"
#include "compiler/nir/reorder.h"
#include "compiler/nir/variables.h"

namespace scoria::nir {

// Whether a loop_phi never changes. Such a one is not copied.
inline bool is_invariant(const Shader& shader, Value loop_phi) {
  const Value next = shader.source(loop_phi, 1);
  return next == loop_phi || next == shader.source(loop_phi, 0);
}

class Rewriter {
 public:
  Rewriter(const Shader& old, const Uses& uses, RewriteGate& gate, Lowering* lowering = nullptr);
  Rewriter(const Rewriter&) = delete;
  Rewriter& operator=(const Rewriter&) = delete;

  Shader run();

 protected:
  ~Rewriter() = default;

  // Each gets a live instruction, with the builder set to its exactness and location.
  // Returns the new value for one that is no marker.
  virtual Value visit(Value value) { return copy(value); }
  // Returns the instruction of the old shader after which to go on.
  virtual Value visit_marker(Value marker);

  Value copy(Value value);
  Value mapped(Value value) {
    return map_[value] ? builder_.as_assumed(map_[value]) : map_leaf(value);
  }
  Value mapped_source(Value user, unsigned index) { return mapped(old_.source(user, index)); }
  void set_mapped(Value value, Value replacement) { map_[value] = replacement; }

  // The steps of copying a construct, given the old one. Its phis are copied along.
  void keep_phi_sources(const Construct& construct, unsigned index);
  void end_if(const Construct& construct, unsigned index);
  void begin_loop(const Construct& construct);
  void keep_exit_sources(const Construct& construct, unsigned index);
  void end_loop(const Construct& construct, uint32_t first_kept, bool repeats);

  const Shader& old_;
  const Uses& uses_;
  Shader new_;
  Builder builder_;
  Variables variables_;
  Vec<Value> kept_;  // The new sources of the live exit_phis, break by break, of the open loops.
  bool counts_uses_ = false;  // For a pass that copies nothing twice: it turns on the late rules.

 private:
  struct OpenLoop {
    uint32_t first_kept;
    unsigned breaks = 0;
  };

  Value map_leaf(Value value);
  void bound_counter(Value loop_phi, Value first);

  std::span<Value> map_;
  Vec<Value> sources_;
  Vec<OpenLoop> loops_;
};

}  // namespace scoria::nir
