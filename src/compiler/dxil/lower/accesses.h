// Loads, stores and atomics, in the units that DXIL has for each memory.
#pragma once

#include "compiler/dxil/shader_model.h"
#include "compiler/nir/lower/offsets.h"

namespace scoria::dxil {

// What is left:
//  - In a storage buffer: up to four words at a byte offset, or halves where the model has them.
//  - In a uniform buffer or the push constants: a row of four words, by its index.
//  - In shared memory, private memory and constant data: one cell, by its index. Each is an LLVM
//    array whose pointers must not be cast, so all its cells have one size. That is a word, unless
//    choose_shared_cells() finds better.
//  - Nothing volatile, as DXIL has no such access. Atomics stand for those that others can see.
class Accesses final : nir::RowLoader {
 public:
  explicit Accesses(ShaderModel model) : model_(model) {}

  static bool is_worth_combining(nir::Op op, nir::Type type, unsigned alignment);

  // 64 bits for the sake of atomics of that size; or 16, if that saves masked stores and no access
  // needs a whole word at once.
  void choose_shared_cells(const nir::Shader& shader);

  nir::Value lower(nir::Builder& builder, const nir::Operation& operation);

 private:
  struct Parts;

  nir::Value lower_atomic(nir::Builder& builder, const Parts& atomic);
  nir::Value lower_volatile(nir::Builder& builder, const Parts& access);
  nir::Value lower_in_cells(nir::Builder& builder, const Parts& access, unsigned cell_bits);
  nir::Value update_half_of_cell(nir::Builder& builder, const Parts& access);
  nir::Value load_row(nir::Builder& builder, nir::Value descriptor, nir::Value row) override;
  nir::Value keep(nir::Builder& builder, const Parts& access);

  ShaderModel model_;
  unsigned shared_cell_bits_ = 32;
  bool is_lowered_ = false;  // The access that is being emitted must stay as it is.
};

}  // namespace scoria::dxil
