// The state of a wave and of what it shares with others, and its way to registers and constants.
#pragma once

#include <bitset>
#include <vector>

#include "adreno/hw/gpu.h"
#include "sim/adreno/shader/aliases.h"
#include "sim/adreno/shader/hazards.h"
#include "sim/adreno/shader/pixels.h"
#include "sim/adreno/shader/stage.h"
#include "sim/core/inspect.h"
#include "sim/core/waves.h"

namespace scoria::sim::adreno {

// What the waves of one stage share, during a dispatch or a draw.
struct Core {
  enum class Preamble : uint8_t { not_started, running, done };

  const scoria::adreno::Gpu& gpu;
  const Stage& stage;
  Job& job;
  unsigned footprint = 0;  // In full registers.
  unsigned workgroup_waves = 0;
  unsigned resident_waves = 0;
  Preamble preamble = Preamble::not_started;
  std::vector<uint32_t> constants;
  std::vector<uint32_t> local_memory;
  std::optional<uint64_t> lone_stsc;  // One that the erratum has swallowed, until it is repeated.

  // Of the fragment stage.
  bool has_varyings = false;
  std::bitset<128> enabled_varyings;
  std::bitset<128> flat_varyings;
  std::vector<std::array<float, 2>> sample_offsets;
  std::array<std::optional<OutputAlias>, 32> output_aliases;
};

struct Wave {
  enum class Status : uint8_t { running, at_barrier, ended };
  enum class Predication : uint8_t { none, if_true, if_false };
  enum class Lock : uint8_t { none, held, released };

  // Fibers that wait for the wave to reach an instruction.
  struct Parked {
    uint32_t position;
    Fibers fibers;
  };

  // Shared registers use the first lane.
  std::array<Lanes, kRegisterRoom> registers;
  Hazards hazards;

  Core* core;
  unsigned index;      // In its workgroup.
  unsigned footprint;  // That of the core, except in an early preamble.
  Status status;
  Lock lock;
  const Step* step;
  uint32_t position;  // In instructions.
  uint32_t next_position;

  Fibers running;              // Neither parked nor ended.
  std::vector<Parked> parked;  // The nearest is the last.
  Predication predication;

  // Those of `running` that predication leaves on, also as lanes of all ones.
  Fibers active;
  Lanes active_lanes;

  // The fibers that the current instruction computes: the active ones, or for a shared result the
  // first of them. Lanes outside their span mean nothing in what is read or to be written.
  Fibers computed;
  unsigned first_lane;
  unsigned end_lane;

  Aliases aliases;
  Pixels pixels;
  WaveOrigin origin;
  TraceState trace;

  Job& job() const { return core->job; }
  const Stage& stage() const { return core->stage; }

  void set_active(Fibers fibers);
  void set_computed(Fibers fibers) {
    computed = fibers;
    first_lane = fibers != 0 ? first_fiber(fibers) : 0;
    end_lane = fibers != 0 ? last_fiber(fibers) + 1 : 0;
  }
  // Runs an instruction for only those of the active fibers that are among `fibers`.
  void run_for(Fibers fibers, void (*run)(Wave&, const Step&), const Step& instruction);

  // A half register is extended with zeros. The result is the register itself or `scratch`.
  const Lanes& read(Register reg, Lanes& scratch, unsigned lateness = 0);
  // For a value that decides where the wave goes or what it accesses. It may be an immediate.
  const Lanes& read_deciding(const isa::Operand& operand, Lanes& scratch);
  // Without modifiers. `domain` says what a half source makes of a constant.
  const Lanes& read_source(const isa::Operand& operand, unsigned repeat, Domain domain,
                           Lanes& scratch, unsigned lateness = 0);
  // Those of `among` for which a predicate holds.
  Fibers test(const isa::Operand& predicate, Fibers among);
  // Of the first active fiber, which must exist.
  uint32_t read_a1();

  // Of any fiber, without checks.
  uint32_t peek(Register reg, unsigned fiber) const {
    if (const Aliases::Entry* alias = aliases.find(reg)) [[unlikely]] {
      if (alias->source.kind != isa::Kind::reg) return alias->value;
      reg = register_of(alias->source);
    }
    const uint32_t value = registers[reg.first_half() / 2][isa::is_shared(reg.number) ? 0 : fiber];
    return reg.half ? static_cast<uint16_t>(value >> reg.first_half() % 2 * 16) : value;
  }
  // Of a constant or an immediate, without checks.
  uint32_t peek_uniform(const isa::Operand& operand, Domain domain) const;
  // Null beyond the constant length.
  const uint32_t* find_constant(unsigned index) const;
  void poke(Register reg, unsigned fiber, uint32_t value);

  void write(Register reg, const Lanes& values);
  // Ends one repeat of categories 1 to 4, which on the vector ALU fills a delay slot.
  void write_result(const isa::Operand& operand, unsigned repeat, const Lanes& values);

  // Only a preamble may.
  void write_constants(unsigned first, std::span<const uint32_t> values);

  void check_footprint(Register reg) const;

 private:
  const Lanes& read_itself(Register reg, Lanes& scratch, unsigned lateness);
  void fill(Lanes& lanes, uint32_t value) const;
  uint32_t constant(unsigned index, bool half, Domain domain) const;
  // Calls `function` with each value that a0.x + `offset` has, and the fibers in which it does.
  void for_each_index(int32_t offset, auto&& function);
  bool is_in_file(int32_t index) const;
};

// Lets the fibers that are parked at the current instruction run again.
void reconverge(Wave& wave);

// Before any instruction that finds a table of aliases.
void check_aliases(const Wave& wave);

// Ends fibers of a fragment wave, parked ones too. The wave ends with its last one.
void end_fibers(Wave& wave, Fibers fibers);

}  // namespace scoria::sim::adreno
