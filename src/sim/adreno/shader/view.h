// What reports and traces see of a wave.
#pragma once

#include <algorithm>
#include <cstring>

#include "adreno/hw/isa/assembly.h"
#include "sim/adreno/shader/wave.h"
#include "util/text.h"

namespace scoria::sim::adreno {

// A register's id is its number, plus kFirstHalf for a half one. Constants count components.
class View final : public WaveView {
 public:
  explicit View(const Wave& wave) : wave_(wave) {}

  const WaveOrigin& origin() const override { return wave_.origin; }
  uint64_t program_address() const override { return wave_.stage().program_address; }
  uint64_t instruction_address() const override {
    return program_address() + wave_.position * sizeof(uint64_t);
  }
  LaneSet active_lanes() const override { return wave_.active; }

  Listed list(std::span<const std::byte> code) const override {
    uint64_t word = 0;
    if (code.size() >= sizeof word) std::memcpy(&word, code.data(), sizeof word);
    isa::Instruction instruction;
    const auto generation = wave_.core->gpu.generation;
    const bool known = isa::decode(generation, word, instruction);
    return {known ? isa::print(generation, instruction) : fmt::format("raw {:#018x}", word),
            sizeof word};
  }

  // How long the vectors of categories 5 and 6 are shows only as they are read.
  RegisterIds sources() const override {
    RegisterIds ids;
    if (wave_.step == nullptr) return ids;
    for (const auto& source : wave_.hazards.late_sources()) ids.push_back(id_of(source.first));
    const isa::Instruction& instruction = wave_.step->instruction;
    for (const isa::Operand& source : instruction.sources)
      add(ids, source, low_mask(source.advances ? instruction.repeat + 1 : 1));
    return ids;
  }

  RegisterIds results() const override {
    RegisterIds ids;
    if (wave_.step == nullptr) return ids;
    const isa::Instruction& instruction = wave_.step->instruction;
    const isa::Category category = isa::info(instruction.opcode).category();
    const unsigned count = category == isa::Category::memory
                               ? std::min<unsigned>(instruction.count, 4)
                               : instruction.repeat + 1;
    for (const isa::Operand& result : instruction.results) {
      if (result.kind != isa::Kind::reg) continue;
      add(ids, result,
          category == isa::Category::texture ? instruction.write_mask : low_mask(count));
    }
    return ids;
  }

  RegisterIds written(unsigned lane) const override {
    RegisterIds ids;
    for (RegisterId id = 0; id < kFirstConstant; ++id) {
      const Register reg = register_for(id);
      const bool exists =
          reg.number >= isa::kFirstShared || reg.first_half() / 2 < wave_.core->footprint;
      if (exists && wave_.hazards.holds_value(reg, lane)) ids.push_back(id);
    }
    return ids;
  }

  RegisterInfo info(RegisterId id) const override {
    if (id >= kFirstConstant)
      return {fmt::format("c{}.{}", (id - kFirstConstant) / 4, "xyzw"[id % 4])};
    const Register reg = register_for(id);
    return {isa::register_name(reg.number, reg.half), reg.half ? 16U : 32U};
  }

  uint32_t value(RegisterId id, unsigned lane) const override {
    if (id < kFirstConstant) return wave_.peek(register_for(id), lane);
    const uint32_t* constant = wave_.find_constant(id - kFirstConstant);
    return constant != nullptr ? *constant : kPoison;
  }

 private:
  static constexpr unsigned kFirstHalf = 256;

  static RegisterId id_of(Register reg) { return reg.number % kFirstHalf + reg.half * kFirstHalf; }
  static Register register_for(RegisterId id) { return {id % kFirstHalf, id >= kFirstHalf}; }

  void add(RegisterIds& ids, const isa::Operand& operand, uint64_t components) const {
    if (operand.kind == isa::Kind::relative_reg || operand.kind == isa::Kind::relative_constant)
      ids.push_back(id_of({isa::kA0, true}));
    const unsigned halves = operand.half && !wave_.stage().constant_demotion ? 2 : 1;
    for_each_bit(components, [&](unsigned component) {
      if (operand.kind == isa::Kind::reg) ids.push_back(id_of(register_of(operand) + component));
      if (operand.kind == isa::Kind::constant)
        ids.push_back(kFirstConstant + (operand.value + component) / halves);
    });
  }

  const Wave& wave_;
};

}  // namespace scoria::sim::adreno
