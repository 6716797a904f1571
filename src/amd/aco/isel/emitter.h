// The third walk of selection: turns the steps into instructions, and the markers into blocks.
#pragma once

#include <initializer_list>

#include "amd/aco/builder.h"
#include "amd/aco/isel/facts.h"
#include "amd/aco/isel/rules.h"
#include "amd/aco/isel/step.h"
#include "compiler/isel/constructs.h"

namespace scoria::nir {
struct ImageOperation;
}

namespace scoria::aco::isel {

class ConstantBus;

using scoria::isel::OpenIf;

class Emitter final : scoria::isel::PhiOperands {
 public:
  // The last step comes first.
  Emitter(const nir::Shader& shader, const Facts& facts, std::span<const Step> steps,
          Program& program);

  void run();

 private:
  // A temp that may be used again while the arm or loop body that defines it is open.
  struct Reusable {
    Temp temp;
    uint32_t region = 0;
  };

  struct Location {
    Operand operand;  // Undef until the value is defined, and for a constant.
    backend::PerFile<Reusable> copies = {};
    // The words of a vector, which is split where it is defined, or of a 64-bit value, which is
    // split where they are first needed.
    const Temp* components = nullptr;
    uint32_t components_region = 0;
  };

  using Words = std::array<Operand, 2>;  // Of a 64-bit value.

  struct Pointer {
    Temp low;
    uint32_t high;
    Temp at_entry;
  };

  struct SharedConstant {
    uint32_t bits = 0;
    Reusable copy;
  };

  // The operands of a memory instruction that say where.
  struct Address {
    Operand vector = off();
    Operand base = off();
    Operand scalar = off();
    MemoryFields fields;
  };

  struct IfBranch {
    Operand mask;  // The lanes of the arm that runs first, or their inverse.
    BranchFields fields;
    bool divergent;
  };

  // For an exit_phi that is a lane mask in a divergent loop.
  struct Gathering {
    Operand mask;  // With the bits of the lanes that have left. Undef for any other exit_phi.
    uint32_t phi = 0;
  };

  // emitter.cpp
  const Step& take_step() { return steps_[--remaining_]; }
  void emit_step(const Step& step);
  void emit_other(nir::Value value);
  void emit_alu(const Step& step);
  void emit_vector_alu(const Step& step);
  void emit_scalar_alu(const Step& step);
  Definition define_result(const Step& step);
  Operand vector_unit_operand(const Step& step, isa::Slot slot, unsigned index, ConstantBus& bus);
  unsigned literal_slots(const Step& step);
  Temp emit_scalar(Opcode opcode, RegClass result, std::initializer_list<Operand> operands);

  // emit_arguments.cpp
  Temp argument(uint32_t number, File file);
  void emit_argument(nir::Value value, File file);
  bool is_pointer(nir::Value value) const;
  void emit_pointer(nir::Value value);
  void emit_entry();

  // operands.cpp
  RegClass class_of(nir::Value value) const;
  void define(nir::Value value, Operand operand);
  Temp define_temp(nir::Value value) override;
  Operand operand(nir::Value value);
  Operand wide_constant(nir::Value value);
  Operand operand(Source source, RegClass reg_class);
  Operand scalar_or_constant(nir::Value value);
  Temp in_file(nir::Value value, File file);
  Temp in_file(Source source, RegClass reg_class);
  Temp shared_constant(uint32_t bits);
  Temp copy(Operand from, File file);
  Temp collect(std::span<const Operand> parts, File file);
  std::span<const Temp> split(Temp vector);
  Temp leading_words(Temp vector, unsigned words);
  Temp gather(std::span<const nir::Value> components, File file);
  bool is_available(const Reusable& reusable) const { return open_regions_[reusable.region]; }
  Temp remember(Reusable& reusable, Temp temp) const;

  // emit_sizes.cpp
  void emit_resizing(nir::Value value);
  void emit_part(nir::Value value, unsigned word);
  Operand word_of(nir::Value value, unsigned index);
  Words words_of(nir::Value value) { return {word_of(value, 0), word_of(value, 1)}; }
  Operand in_file(Operand word, File file);
  Operand scalar_or_constant(Operand word);
  Temp join(Words words, File file);
  Temp emit_vector_sum(bool subtracts, Words a, Words b);
  Temp emit_scalar_sum(bool subtracts, Words a, Words b);
  Temp emit_double_sign(nir::Op op, Words words, File file);

  // emit_subgroup.cpp
  void emit_subgroup(nir::Value value);
  Temp read_lane(nir::Value data, nir::Value lane);
  Temp move_in_row(nir::Value data, uint32_t control);
  Temp flip_lanes(nir::Value data, uint32_t flipped);
  Temp shuffle(nir::Value data, nir::Value lane);
  void emit_reduction(nir::Value value);

  // emit_memory.cpp
  void emit_memory(const Step& step);
  MemoryFields with_coherence(MemoryFields fields, bool is_coherent, bool is_load) const;
  Address address_of(const MemoryAccess& memory, const Step& step);
  Temp constant_data_descriptor();
  Temp emit_scalar_load(const MemoryAccess& memory, const Address& address, unsigned words);
  Temp emit_vector_load(const MemoryAccess& memory, Address address, unsigned words);
  void emit_load(const MemoryAccess& memory, Address address);
  Temp store_data(nir::Value data, unsigned first, unsigned words);
  void emit_store(const MemoryAccess& memory, Address address);
  void emit_shared_pair(const MemoryAccess& memory, const Step& step, Address address);
  void emit_atomic(const MemoryAccess& memory, const Address& address);
  void emit_access(Opcode opcode, Temp result, const Address& address, Operand data = off(),
                   Operand second_data = off());
  void emit_with_fields(Opcode opcode, Temp result, std::span<const Operand> operands,
                        MemoryFields fields);
  Temp zero_without_lanes(Temp offset);
  void emit_barrier(nir::Barrier barrier);

  // emit_image.cpp
  void emit_image(nir::Value value);
  MemoryFields cache_fields(const nir::ImageOperation& image) const;
  void emit_texel_buffer_access(const nir::ImageOperation& image, Temp result, Temp data);
  void emit_image_access(const nir::ImageOperation& image, unsigned mask, Temp result, Temp data);
  void define_components(nir::Value value, Temp packed, unsigned mask);
  void emit_formatted_load(nir::Value value);

  // emit_graphics.cpp
  void emit_interpolation(nir::Value value);
  void emit_interpolation_in_registers(nir::Value value, isa::InterpolationFields fields,
                                       std::span<const Operand> weights);
  void emit_export(nir::Value value);
  void pair_sources(const Instr& second);
  void emit_kill(nir::Value value);
  void emit_end();

  // emit_ngg.cpp
  void begin_ngg();
  Temp wave_info(uint32_t shift, uint32_t bits);
  void begin_first_lanes(uint32_t count_shift);
  void store_parameter(nir::Value value, unsigned parameter);

  // emit_control.cpp
  void emit_marker(const Step& step);
  void open_region();
  void close_region();
  bool is_empty_between(nir::Value before, nir::Value after) const;
  Operand branch_condition(const Step& step);
  bool has_active_lane(Source mask) const;
  Operand phi_source(nir::Value phi, unsigned index) override;
  Operand early_phi_source(nir::Value phi, unsigned index);
  void begin_if(const Step& step);
  void begin_else();
  void end_if();
  bool merges_by_lane(const IfBranch& branch, nir::Value phi) const;
  Operand merge_masks(Operand lanes, Operand inside, Operand outside);
  void begin_loop(nir::Value marker);
  void break_if(const Step& step);
  void end_loop(nir::Value marker);

  const nir::Shader& shader_;
  const Facts& facts_;
  std::span<const Step> steps_;
  size_t remaining_;
  Program& program_;
  const SelectionRules& rules_;
  const isa::Traits& traits_;
  Builder builder_;
  const BitwiseOpcodes& mask_;

  std::span<Location> locations_;
  nir::Value scc_ = nir::kNoValue;  // As Step::scc, of the last instruction that wrote it.
  backend::PerFile<Vec<Temp>> arguments_;
  Vec<Pointer> pointers_;
  Reusable constant_data_descriptor_;
  std::array<SharedConstant, 4> shared_constants_ = {};  // The newest first.
  Vec<bool> open_regions_;                               // Region 0 is never open.
  Vec<uint32_t> region_stack_;
  scoria::isel::Constructs constructs_;
  Vec<IfBranch> ifs_;
  Vec<std::span<Gathering>> loops_;
  uint32_t divergent_depth_ = 0;  // How many of the open ifs and loops are divergent.
  Vec<backend::IfPhi> if_phis_;
  Vec<Instr*> exports_;
  Temp lane_;  // Of an NGG shader.
  Address ring_;
  bool kills_;
  bool has_terminated_ = false;
  bool interpolates_ = false;
};

}  // namespace scoria::aco::isel
