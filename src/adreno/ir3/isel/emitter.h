// The third walk of selection: turns the steps into instructions, and the markers into blocks.
#pragma once

#include <initializer_list>

#include "adreno/ir3/isel/facts.h"
#include "adreno/ir3/isel/output.h"
#include "adreno/ir3/isel/step.h"
#include "compiler/isel/constructs.h"
#include "compiler/nir/image.h"

namespace scoria::ir3::isel {

class Emitter final : scoria::isel::PhiOperands {
 public:
  // The last step comes first.
  Emitter(const nir::Shader& shader, const Facts& facts, std::span<const Step> steps,
          Output& output);

  void run();

 private:
  struct Location {
    Operand operand;  // Undef until the value is defined.
    const Definition* components = nullptr;
  };

  // A register that got an operand in this block.
  struct Copy {
    Operand from;
    Temp temp;
    uint32_t step = 0;
  };

  // emitter.cpp
  void emit_step(const Step& step);
  void emit_other(const Step& step);
  void emit_alu(const Step& step);
  bool reads_halves(const Step& step) const;
  void put_register_second(Opcode opcode, std::span<Source> sources) const;

  // operands.cpp
  RegClass class_of(Value value) const;
  Temp define_temp(Value value) override;
  void define_vector(Value value, Temp vector, unsigned first_component = 0);
  Operand operand(Value value) const;
  Operand operand(Source source) const;
  bool is_register(Source source) const;
  Operand alu_operand(Source source, const isa::OpcodeInfo& opcode, uint8_t allowed, bool half);
  Operand constant_operand(uint32_t bits, const isa::OpcodeInfo& opcode, uint8_t allowed,
                           bool half);
  Temp in_register(Operand from, bool half = false);
  Temp in_registers(Value value);
  Temp copy(Operand from, bool half);
  Operand copyable(Operand from, bool half = false);
  Temp collect(std::span<const Operand> parts);
  void emit_vec(Value value);

  // emit_memory.cpp
  void emit_memory(const Step& step);
  Operand descriptor_of(Value descriptor, Source slot, MemoryFields& fields);
  void emit_load(const MemoryAccess& memory, const Step& step, std::span<Operand> operands,
                 MemoryFields fields);
  Temp byte_as_texel(Operand byte);
  void emit_atomic(const MemoryAccess& memory, std::span<Operand> operands, MemoryFields fields);
  Temp first_word_of(Temp vector);
  void emit_push_constant_load(const MemoryAccess& memory, const Step& step);
  void emit_buffer_size(const Step& step);
  void emit_constant_store(const Step& step);
  void flush_constant_stores();
  void emit_barrier(nir::Barrier barrier);

  // images.cpp
  void emit_image(const Step& step);
  void emit_storage_image(const nir::ImageOperation& image, const Step& step);
  void emit_texture(const nir::ImageOperation& image, const Step& step);
  Operand texture_descriptor(const nir::ImageOperation& image, const Step& step,
                             MemoryFields& fields);
  Operand in_row(std::span<const Value> values);
  Temp texel_temp(Value value);

  // emit_subgroup.cpp
  void emit_subgroup(const Step& step);
  Temp compute(Opcode opcode, std::initializer_list<Operand> operands, uint64_t payload = 0,
               RegClass reg_class = full_class());
  void compare(isa::Condition condition, Operand first, Operand second);
  Temp fiber_id();
  void emit_ballot(Value value, Operand tested);
  Operand read_first(Source data);
  Operand read_lane(Source data, Source lane);
  Operand shuffle(const Step& step);
  Temp shuffle_by_distances(Temp data, Temp lane);
  Temp swizzle_quad(Temp data, uint32_t pattern);
  Temp scan(Value value, Temp data);

  // emit_graphics.cpp
  void emit_graphics(const Step& step);
  void emit_derivative(Opcode opcode, Value value);

  // emit_control.cpp
  void emit_marker(const Step& step);
  bool is_live(Value phi) const;
  Operand phi_source(Value phi, unsigned index) override;
  void split_wide_phis(std::span<const Value> phis);
  Instr* terminator(const Step& step, nir::Control control);
  void begin_if(const Step& step);
  void end_if();
  void break_if(const Step& step);
  void end_loop(Value marker);

  const nir::Shader& shader_;
  const Facts& facts_;
  std::span<const Step> steps_;
  Output& output_;
  Builder& builder_;
  Program& program_;

  std::span<Location> locations_;
  uint32_t steps_done_ = 0;
  std::array<Copy, 16> copies_ = {};  // The latest few, as they are cheaper to make than to keep.
  uint32_t next_copy_ = 0;
  uint32_t copies_block_ = 0;
  std::array<Operand, kVec4Words> stored_;  // For the next store of constants.
  uint32_t stored_count_ = 0;
  uint32_t first_stored_word_ = 0;
  scoria::isel::Constructs constructs_;
  Vec<backend::IfPhi> if_phis_;
};

}  // namespace scoria::ir3::isel
