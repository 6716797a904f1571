// Look-ups by id over a module's types, constants and decorations.
#pragma once

#include <map>
#include <optional>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#include "spirv_module.h"

namespace scoria::pipestat {

class SpirvIndex {
 public:
  static constexpr uint32_t kWholeObject = ~0u;

  explicit SpirvIndex(const SpirvModule& module);

  // Throws Rejection unless `id` is a type or a plain constant.
  const Instruction& definition(uint32_t id) const;

  // The value of a scalar constant, or the default of a specialization constant.
  uint32_t constant(uint32_t id) const;

  // The decoration's first literal, or 0 if it takes none.
  std::optional<uint32_t> decoration(uint32_t id, spv::Decoration kind,
                                     uint32_t member = kWholeObject) const;

  // Errs towards true: a literal that happens to equal the id counts as a use.
  bool is_used_by_code(uint32_t id) const { return code_words_.contains(id); }

 private:
  std::unordered_map<uint32_t, Instruction> definitions_;
  std::map<std::tuple<uint32_t, uint32_t, uint32_t>, uint32_t> decorations_;
  std::unordered_set<uint32_t> code_words_;
};

}  // namespace scoria::pipestat
