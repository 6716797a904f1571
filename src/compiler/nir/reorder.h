// Copies the live part of a shader without a builder, for passes that change no instruction.
#pragma once

#include "compiler/nir/analysis/uses.h"

namespace scoria::nir {

// Which instructions leave their place, and where they go.
class Moves {
 public:
  explicit Moves(const Shader& shader) : links_(shader.arena().array<Link>(shader.size())) {}

  // Puts `value` before `place`, which stays, and before all that has been put there so far.
  void move(Value value, Value place) {
    links_[value] = {std::exchange(links_[place].next, value), true};
  }

  bool is_moved(Value value) const { return links_[value].is_moved; }
  // Leads from a place through the values that precede it, and ends with kNoValue.
  Value next(Value value) const { return links_[value].next; }

 private:
  struct Link {
    Value next = kNoValue;
    bool is_moved = false;
  };

  std::span<Link> links_;
};

Shader reorder(const Shader& shader, const Uses& uses, const Moves& moves);

inline Shader remove_dead_code(const Shader& shader) {
  return reorder(shader, analyze_uses(shader), Moves(shader));
}

}  // namespace scoria::nir
