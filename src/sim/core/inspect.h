// Shows a wave to a person: in the report of a fault, and in the trace of one invocation. A vendor
// says what its wave holds, and all text is written here.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sim/core/options.h"

namespace scoria::sim {

class Job;
struct Quad;
struct VertexBatch;

using LaneSet = __uint128_t;

// Which invocation each lane of a wave is, and which of them SCORIA_SIM wants traced.
class WaveOrigin {
 public:
  struct Workgroup {
    InvocationId id;
    InvocationId size;         // Of the dispatch's whole workgroups.
    InvocationId actual_size;  // Less in a partial one.
    // The local index of each lane of each wave, if they are not in order. It outlasts the wave.
    const uint16_t* order = nullptr;
  };

  WaveOrigin() = default;
  WaveOrigin(const Options& options, const Workgroup& workgroup, unsigned index,
             unsigned wave_size);
  // The batch and the quads must last as long as the wave.
  WaveOrigin(const Options& options, const VertexBatch& batch);
  WaveOrigin(const Options& options, std::span<const Quad> quads);

  // Such as "wave 1 of workgroup (0, 0, 0)".
  std::string name() const;
  // As SCORIA_SIM would choose it, such as "pixel=3:4". Empty for a lane that was given no work.
  std::string name_of(unsigned lane) const;

  LaneSet traced() const { return traced_; }
  uint64_t trace_number() const { return trace_number_; }

 private:
  InvocationId id_of(unsigned lane) const;
  bool is_helper(unsigned lane) const;
  void choose_traced(const Options& options);

  Invocation kind_ = Invocation::compute;
  unsigned lanes_ = 0;
  Workgroup workgroup_ = {};
  unsigned index_ = 0;
  unsigned wave_size_ = 0;
  const VertexBatch* batch_ = nullptr;
  const Quad* quads_ = nullptr;
  LaneSet traced_ = 0;
  uint64_t trace_number_ = 0;
};

// A wave at an instruction. Nothing here reports or changes anything.
class WaveView {
 public:
  // The vendor's number for one register. From kFirstConstant on, no traced lane can change it.
  using RegisterId = uint16_t;
  using RegisterIds = std::vector<RegisterId>;
  static constexpr RegisterId kFirstConstant = 512;

  struct RegisterInfo {
    std::string name;
    unsigned bits = 32;
  };

  struct Listed {
    std::string text;
    size_t bytes;  // Not zero, even if the code is no instruction.
  };

  virtual ~WaveView() = default;

  virtual const WaveOrigin& origin() const = 0;
  virtual uint64_t program_address() const = 0;
  virtual uint64_t instruction_address() const = 0;
  virtual LaneSet active_lanes() const = 0;

  // The instruction that `code` begins with.
  virtual Listed list(std::span<const std::byte> code) const = 0;

  // Of the instruction, during or after its run. Implicit results may be missing.
  virtual RegisterIds sources() const = 0;
  virtual RegisterIds results() const = 0;
  // All that hold a value in this lane.
  virtual RegisterIds written(unsigned lane) const = 0;

  virtual RegisterInfo info(RegisterId id) const = 0;
  virtual uint32_t value(RegisterId id, unsigned lane) const = 0;
};

// The instructions around the wave's, and its registers, as whole lines.
std::string show_wave(Job& job, const WaveView& wave);

// What the trace of a wave remembers between instructions.
struct TraceState {
  bool has_begun = false;
  std::string code_name;
};

// Traces one instruction. It is made before the instruction runs.
class TracedStep {
 public:
  TracedStep(Job& job, const WaveView& wave, TraceState& state);

  // After the instruction, and before the wave moves on.
  void print();

 private:
  struct Before {
    unsigned lane;
    std::array<uint32_t, WaveView::kFirstConstant> values;
  };

  void begin_trace();
  std::string effect(const Before& before) const;

  Job& job_;
  const WaveView& wave_;
  TraceState& state_;
  LaneSet was_active_;
  std::vector<Before> lanes_;
};

}  // namespace scoria::sim
