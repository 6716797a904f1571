#include "adreno/ir3/isel/output.h"

namespace scoria::ir3::isel {

Output::Output(Program& program, const nir::OpSet& ops, uint32_t first_immediate_vec4)
    : builder(program),
      selection{.first_immediate_vec4 = first_immediate_vec4,
                .reads_local_id = ops.contains(nir::Op::local_id),
                .reads_workgroup_id = ops.contains(nir::Op::workgroup_id)},
      immediates_(program.arena()),
      capacity_((program.gpu->compute_constant_vec4s - first_immediate_vec4) * kVec4Words) {
  Vec<Definition> arguments(program.arena());
  const auto define = [&](std::array<Temp, 3>& ids, RegClass reg_class, unsigned first) {
    for (Temp& id : ids) {
      id = program.new_temp(reg_class);
      arguments.push_back(Definition(id).fixed_at(position_of(first++)));
    }
  };
  if (selection.reads_local_id) define(local_id, full_class(), kLocalIdRegister);
  if (selection.reads_workgroup_id) {
    define(workgroup_id, shared_class(), kWorkgroupIdRegister - isa::kFirstShared);
  }
  builder.emit(backend::kEntry, arguments, {});
  // Other shared temps could drive a lasting one from its register.
  if (!selection.reads_workgroup_id || !ops.has_any_with(nir::kTraitSubgroup)) return;
  for (Temp& id : workgroup_id)
    id = builder.move(program.new_temp(full_class()), id)->definition().temp();
}

std::optional<uint32_t> Output::intern(uint32_t bits) {
  constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  if (table_.empty()) {
    table_ = builder.program().arena().array<uint16_t>(std::bit_ceil(capacity_ + 1) * size_t{2});
  }
  const size_t mask = table_.size() - 1;
  size_t at = high_word(bits * kGoldenRatio) & mask;
  while (table_[at] != 0 && immediates_[table_[at] - 1] != bits) at = (at + 1) & mask;
  if (table_[at] == 0) {
    if (immediates_.size() == capacity_) return std::nullopt;
    immediates_.push_back(bits);
    table_[at] = static_cast<uint16_t>(immediates_.size());
  }
  return selection.first_immediate_vec4 * kVec4Words + table_[at] - 1;
}

Selection Output::finish() {
  builder.emit(Opcode::end, {}, {});
  builder.finish();
  immediates_.resize(align_up(immediates_.size(), kVec4Words));
  selection.immediates = {immediates_.data(), immediates_.size()};
  builder.program().constant_vec4s =
      selection.first_immediate_vec4 + immediates_.size() / kVec4Words;
  return selection;
}

}  // namespace scoria::ir3::isel
