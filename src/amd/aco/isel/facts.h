// The first walk of selection: where each value lives, and how it is used.
#pragma once

#include <cstdint>
#include <span>

#include "compiler/nir/analysis/bounds.h"
#include "compiler/nir/shader.h"

namespace scoria::aco::isel {

// Every boolean is a lane mask. The bits of lanes that were inactive where it was computed are
// garbage, unless it is `whole`.
enum class Home : uint8_t { sgpr, vgpr, mask };

struct ValueFacts {
  uint32_t uses = 0;
  uint32_t sum_uses = 0;  // Those by additions, each of which could take a product in.
  Home home = Home::sgpr;
  bool extracted = false;  // A vector whose components are used.
  bool whole = false;      // A uniform boolean whose bits are all equal.
  bool needed = false;     // Some instruction reads it. Final once planning has passed its users.
};

class Facts {
 public:
  explicit Facts(const nir::Shader& shader);

  uint32_t size() const { return values_.size(); }
  ValueFacts& operator[](nir::Value value) { return values_[value]; }
  const ValueFacts& operator[](nir::Value value) const { return values_[value]; }
  // A value beyond the shader's, for what passes between the instructions of one op.
  nir::Value add();

  bool is_divergent(nir::Value value) const { return divergent_[value]; }
  uint32_t max(nir::Value value) const { return bounds_[value].max; }
  uint32_t zeros(nir::Value value) const { return bounds_[value].zeros; }

  // Whether one s_cmp computes it.
  bool is_scalar_comparison(nir::Value value) const;
  // Whether it is some bits of its source's registers, as they are.
  bool is_part(nir::Value value) const;

 private:
  void count_uses(nir::Value user);
  Home choose_home(nir::Value value) const;
  bool is_whole(nir::Value value) const;
  bool is_in_divergent_if(nir::Value phi) const;
  bool needs_vector_unit(nir::Value value) const;
  bool will_be_in_vgpr(nir::Value value, unsigned depth) const;

  const nir::Shader& shader_;
  std::span<const bool> divergent_;
  std::span<const nir::Bounds> bounds_;
  Vec<ValueFacts> values_;
};

}  // namespace scoria::aco::isel
