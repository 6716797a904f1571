// What reports and traces see of a wave.
#pragma once

#include <algorithm>

#include "amd/hw/isa/assembly.h"
#include "sim/amd/shader/wave.h"
#include "util/text.h"

namespace scoria::sim::amd {

// A register's id is its operand code.
class View final : public WaveView {
 public:
  explicit View(const Wave& wave) : wave_(wave), step_(*wave.step) {}

  const WaveOrigin& origin() const override { return wave_.origin; }
  uint64_t program_address() const override { return wave_.program->address; }
  uint64_t instruction_address() const override { return step_.address; }
  LaneSet active_lanes() const override { return wave_.exec(); }

  Listed list(std::span<const std::byte> code) const override {
    decltype(Step::words) words = {};
    const size_t count = std::min(words.size(), code.size() / sizeof(uint32_t));
    std::copy_n(code.data(), count * sizeof(uint32_t), reinterpret_cast<std::byte*>(words.data()));
    isa::Instruction instruction;
    const unsigned dwords =
        isa::decode(std::span(words).first(count), wave_.program->gpu->generation, instruction);
    if (dwords == 0) return {fmt::format(".long {:#010x}", words[0]), sizeof(uint32_t)};
    return {isa::print(instruction, wave_.program->gpu->generation, wave_.size),
            dwords * sizeof(uint32_t)};
  }

  RegisterIds sources() const override { return touched(step_.written_count, step_.touched_count); }

  RegisterIds results() const override {
    RegisterIds ids = touched(0, step_.written_count);
    if (step_.dwords != 0 && isa::info(step_.instruction.opcode).format == isa::Format::sopc)
      ids.push_back(isa::kScc);
    return ids;
  }

  RegisterIds written(unsigned lane) const override {
    RegisterIds ids;
    for (RegisterId id = 0; isa::is_scalar_register(id); ++id) {
      if (wave_.written_sgprs[id]) ids.push_back(id);
    }
    if (wave_.scc_written) ids.push_back(isa::kScc);
    for (unsigned index = 0; index < isa::kVgprCount; ++index) {
      if ((wave_.written_lanes[index] & lane_bit(lane)) != 0) ids.push_back(isa::vgpr(index));
    }
    return ids;
  }

  RegisterInfo info(RegisterId id) const override {
    return id == isa::kScc ? RegisterInfo{"scc", 1} : RegisterInfo{isa::register_name(id, 1)};
  }

  uint32_t value(RegisterId id, unsigned lane) const override {
    if (isa::is_vgpr(id)) return wave_.vector(id)[lane];
    if (isa::is_scalar_register(id)) return wave_.sgprs[id];
    return id == isa::kScc && wave_.scc;
  }

 private:
  RegisterIds touched(unsigned first, unsigned end) const {
    RegisterIds ids;
    for (unsigned index = first; index < end && step_.dwords != 0; ++index) {
      const RegisterRange range = step_.touched[index];
      const unsigned limit = isa::is_vgpr(range.first) ? isa::kOff : isa::kZero;
      const unsigned last = std::min<unsigned>(range.first + range.count, limit);
      for (unsigned code = range.first; code < last; ++code) ids.push_back(code);
    }
    return ids;
  }

  const Wave& wave_;
  const Step& step_;
};

}  // namespace scoria::sim::amd
