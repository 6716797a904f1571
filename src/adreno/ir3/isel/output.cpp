#include "adreno/ir3/isel/output.h"

#include <algorithm>

#include "adreno/ir3/occupancy.h"
#include "util/error.h"

namespace scoria::ir3::isel {
namespace {

bool must_compute_fiber_id(const Program& program, const nir::OpSet& ops) {
  return !program.gpu->can.has_getfiberid &&
         (ops.contains(nir::Op::lane_id) || ops.contains(nir::Op::read_lane) ||
          ops.contains(nir::Op::shuffle));
}

// In vec4s, for the start and the length of the immediates.
uint32_t immediates_unit(const Program& program) {
  return program.gpu->can.loads_constants_in_preamble ? kCopyUnitVec4s : 1;
}

}  // namespace

Output::Output(Program& program, const nir::Shader& shader, std::span<const Input> inputs,
               const adreno::Prefetches& prefetches, uint32_t first_immediate_vec4)
    : builder(program),
      selection{.first_immediate_vec4 = align_up(first_immediate_vec4, immediates_unit(program)),
                .prefetches = prefetches,
                .reads_local_id = shader.ops().contains(nir::Op::local_id) ||
                                  must_compute_fiber_id(program, shader.ops()),
                .reads_workgroup_id = shader.ops().contains(nir::Op::workgroup_id)},
      arguments(program.arena()),
      immediates_(program.arena()),
      capacity_(std::min(constant_file_vec4s(program) - selection.first_immediate_vec4,
                         kLongestCopyVec4s) *
                kVec4Words) {
  for (const Input input : inputs) {
    arguments.push_back(Definition(program.new_temp(input.reg_class)).fixed_at(input.position));
  }
  define_prefetched();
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
  if (must_compute_fiber_id(program, shader.ops())) compute_fiber_id(shader.interface);
  // Other shared temps could drive a lasting one from its register.
  if (!selection.reads_workgroup_id || !shader.ops().has_any_with(nir::kTraitSubgroup)) return;
  for (Temp& id : workgroup_id)
    id = builder.move(program.new_temp(full_class()), id)->definition().temp();
}

// Waves are filled in the order of the local index, of which only the lowest bits matter.
void Output::compute_fiber_id(const nir::Interface& interface) {
  Program& program = builder.program();
  if (interface.stage != Stage::compute) {
    fail(ErrorKind::unsupported, "{} has subgroup operations only in compute shaders",
         program.gpu->name);
  }
  const auto compute = [&](Opcode opcode, Operand first, Operand second) {
    const Temp result = program.new_temp(full_class());
    builder.emit(opcode, {result}, {first, second});
    return result;
  };
  const uint32_t mask = program.wave_size - 1;
  fiber_id = local_id[0];
  uint32_t stride = 1;
  for (const unsigned dimension : {1, 2}) {
    stride = stride * interface.workgroup_size[dimension - 1] & mask;
    if (stride == 0 || interface.workgroup_size[dimension] == 1) continue;
    fiber_id = compute(Opcode::add_u, fiber_id,
                       compute(Opcode::mul_u24, local_id[dimension], immediate(stride)));
  }
  if (program.workgroup_invocations > program.wave_size)
    fiber_id = compute(Opcode::and_b, fiber_id, immediate(mask));
}

void Output::define_prefetched() {
  Program& program = builder.program();
  program.first_prefetched = selection.prefetches[0].first_register;
  for (size_t index = 0; index < prefetched.size(); ++index) {
    const adreno::Prefetch& prefetch = selection.prefetches[index];
    if (prefetch.components == 0) return;
    prefetched[index] = program.new_temp(full_class(prefetch.components));
    arguments.push_back(
        Definition(prefetched[index]).fixed_at(position_of(prefetch.first_register)));
    program.prefetched_count += prefetch.components;
    selection.bindless_bases |= 1 << prefetch.texture_base | 1 << prefetch.sampler_base;
  }
}

void Output::use_uniforms(uint8_t base, uint32_t slot) {
  if (base == kNotBindless) {
    selection.plain_buffers |= 1 << slot;
  } else {
    selection.uses_uniform_buffers = true;
    selection.bindless_bases |= 1 << base;
  }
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

void Output::set_output(nir::IoSlot slot, Operand value) {
  if (outputs_.empty()) {
    outputs_ = builder.program().arena().array(nir::kIoSlotCount, Operand::undef(full_class()));
  }
  outputs_[slot] = value;
  selection.outputs.insert(slot);
}

std::span<const Operand> Output::parts_of(unsigned location) const {
  return outputs_.subspan(nir::io_slot(location),
                          std::bit_width(selection.outputs.masks[location]));
}

Temp Output::gather(std::span<const Operand> parts) {
  const auto count = static_cast<unsigned>(parts.size());
  if (count == 1 && parts[0].is_temp()) return parts[0].temp();
  const Definition vector = builder.program().new_temp(full_class(count));
  builder.emit(count == 1 ? backend::kParallelCopy : backend::kCollect, {&vector, 1}, parts);
  return vector.temp();
}

// Equal outputs, such as one colour for several targets, share their registers.
void Output::emit_end() {
  Vec<std::span<const Operand>> written(builder.program().arena());
  Vec<Operand> outputs(builder.program().arena());
  for (unsigned location = 0; location < nir::kLocationCount; ++location) {
    if (selection.outputs.masks[location] == 0) continue;
    const std::span<const Operand> parts = parts_of(location);
    const auto* equal = std::find_if(written.begin(), written.end(), [&](auto other) {
      return std::equal(parts.begin(), parts.end(), other.begin(), other.end(), is_same_value);
    });
    outputs.push_back(equal == written.end() ? gather(parts) : outputs[equal - written.begin()]);
    written.push_back(parts);
  }
  builder.emit(Opcode::end, {}, outputs);
}

Selection Output::finish() {
  emit_end();
  builder.finish();
  Program& program = builder.program();
  const uint32_t vec4s =
      align_up(div_round_up(immediates_.size(), kVec4Words), immediates_unit(program));
  immediates_.resize(vec4s * kVec4Words);
  selection.immediates = {immediates_.data(), immediates_.size()};
  program.constant_vec4s = selection.first_immediate_vec4 + vec4s;
  if (program.gpu->can.loads_constants_in_preamble && vec4s != 0) {
    program.loads.first_immediate_vec4 = selection.first_immediate_vec4;
    program.loads.immediate_vec4s = vec4s;
  }
  return selection;
}

}  // namespace scoria::ir3::isel
