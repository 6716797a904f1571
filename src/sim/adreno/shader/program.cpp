#include "sim/adreno/shader/program.h"

#include <algorithm>

#include "adreno/hw/isa/assembly.h"
#include "sim/adreno/shader/timing.h"
#include "sim/core/job.h"
#include "sim/core/record.h"

namespace scoria::sim::adreno {
namespace {

using isa::Category;
using isa::Kind;
using scoria::adreno::Gpu;

constexpr size_t kMostSteps = 1 << 17;

const Behaviour& behaviour_of(isa::Opcode opcode) {
  static Behaviours behaviours = [] {
    Behaviours all;
    for (const auto add : {add_control, add_moves, add_floats, add_integers, add_cross_fiber,
                           add_memory, add_buffers, add_textures, add_pixels, add_a7xx}) {
      add(all);
    }
    return all;
  }();
  return behaviours[opcode];
}

bool is_shared(const isa::Operand& operand) {
  return operand.kind == Kind::reg && isa::is_shared(operand.value);
}

bool is_per_fiber(const isa::Operand& operand) {
  return operand.kind == Kind::relative_reg || (operand.kind == Kind::reg && !is_shared(operand));
}

bool is_constant(const isa::Operand& operand) {
  return operand.kind == Kind::constant || operand.kind == Kind::relative_constant;
}

bool is_immediate(const isa::Operand& operand) {
  return operand.kind == Kind::immediate || operand.kind == Kind::table_float;
}

bool is_relative(const isa::Operand& operand) {
  return operand.kind == Kind::relative_reg || operand.kind == Kind::relative_constant;
}

auto count_sources(const Step& step, bool (*matches)(const isa::Operand&)) {
  return std::count_if(step.instruction.sources.begin(), step.instruction.sources.end(), matches);
}

Unit unit_of(const Gpu& gpu, const Step& step, Category category) {
  if (category < Category::move || category > Category::ternary) return Unit::other;
  const bool reads_fibers =
      step.instruction.opcode == isa::Opcode::movmsk || count_sources(step, is_per_fiber) != 0;
  return step.shared_result && !reads_fibers && gpu.can.has_scalar_alu ? Unit::scalar_alu
                                                                       : Unit::vector_alu;
}

// The rest say what is wrong, or nothing.
const char* fault_of_move(const Step& step) {
  const isa::Instruction& move = step.instruction;
  if (is_relative(move.results[0]) && is_relative(move.sources[0]))
    return "its result and its source are both relative";
  const bool converts_floats =
      move.type != move.source_type && (is_float(move.type) || is_float(move.source_type));
  if (converts_floats && step.shared_result && count_sources(step, is_per_fiber) != 0)
    return "a move from the fibers to a shared register cannot convert floats";
  if (converts_floats && (move.type >= isa::Type::u8 || move.source_type >= isa::Type::u8))
    return "floats and bytes cannot be converted directly";
  return nullptr;
}

const char* fault_of_operands(const Step& step, Category category) {
  if (step.shared_result && count_sources(step, is_per_fiber) != 0)
    return "a shared result needs sources that are the same in every fiber";
  if (step.shared_result && !step.behaviour->has_scalar_form)
    return "the scalar ALU lacks this opcode";
  const auto shared = step.shared_result ? 0 : count_sources(step, is_shared);
  const auto constants = count_sources(step, is_constant);
  if (category == Category::special && shared + constants != 0)
    return "category 4 reads no constant, and a shared register only for a shared result";
  if (category == Category::alu && shared + constants > 1)
    return "only one constant or shared register can reach it";
  if (category == Category::alu && count_sources(step, is_immediate) > 1)
    return "only one immediate can reach it";
  return nullptr;
}

const char* fault_of_mode(const Step& step, Category category) {
  const isa::Instruction& instruction = step.instruction;
  const Behaviour& behaviour = *step.behaviour;
  if (!(instruction.sources[0].half ? behaviour.takes_half : behaviour.takes_full))
    return "it does not work at this width";
  const bool clamps =
      behaviour.domain == Domain::floats && !behaviour.compares && category != Category::special;
  if (instruction.sat && !clamps && behaviour.saturating == nullptr)
    return "(sat) does not work on it";
  if (instruction.ei && (behaviour.halving == nullptr || instruction.sat))
    return "(ei) does not work on it";
  if (category == Category::ternary && behaviour.domain != Domain::floats) {
    if (instruction.sources[0].neg || instruction.sources[2].neg)
      return "(neg) does not work there";
  }
  return nullptr;
}

// Repeats and vectors must stay among the registers of their kind.
bool overruns(const isa::Operand& operand, unsigned more) {
  if (operand.kind != Kind::reg) return false;
  const unsigned last = operand.value + more;
  if (is_shared(operand)) return !isa::is_shared(last);
  if (isa::is_predicate(operand.value)) return !isa::is_predicate(last);
  return more != 0 && last >= isa::kRegisterCount;
}

// Without the scalar ALU, only plain moves write shared registers.
bool needs_scalar_alu(const Step& step, Category category) {
  const isa::Instruction& instruction = step.instruction;
  if (!step.shared_result) return false;
  return category != Category::move ||
         (instruction.type != instruction.source_type && is_shared(instruction.sources[0]));
}

const char* fault_on_gpu(const Gpu& gpu, const Step& step, Category category) {
  using enum isa::Opcode;
  const isa::Instruction& instruction = step.instruction;
  const scoria::adreno::Capabilities& can = gpu.can;
  const auto unless = [](bool present, const char* fault) { return present ? nullptr : fault; };
  if (!can.has_scalar_alu && needs_scalar_alu(step, category)) return "this GPU has no scalar ALU";
  constexpr const char* kLacks = "this GPU does not have it";
  constexpr const char* kNoOffsets = "this GPU has no immediate offsets into buffers";
  const bool offset_fits = instruction.offset == 0 || can.has_buffer_immediate_offsets;
  if (isa::info(instruction.opcode).is_atomic())
    return unless(instruction.type != isa::kWideAtomic || can.has_64bit_atomics, kLacks);
  if (isa::info(instruction.opcode).format == isa::Format::quad)
    return unless(can.has_getfiberid, kLacks);
  switch (instruction.opcode) {
    case getfiberid:
    case getlast:
    case brcst_active:
      return unless(can.has_getfiberid, kLacks);
    case sad_s16:
    case sad_s32:
      return unless(can.has_sad, kLacks);
    case dp4acc:
      if (can.has_dp4acc && instruction.high_halves)
        return unless(can.has_signed_dp4acc, "this GPU cannot take the second source as signed");
      return unless(can.has_dp4acc, kLacks);
    case alias_rt:
      return unless(can.has_alias_rt, kLacks);
    case isam:
      if (instruction.resource.vector && !can.has_isam_v) return "this GPU has no isam.v";
      return unless(offset_fits, kNoOffsets);
    case ldib_b:
    case stib_b:
      if (!instruction.resource.typed && is_half(instruction.type) && !can.has_16bit_storage)
        return "this GPU has no narrow access to storage buffers";
      return unless(offset_fits, kNoOffsets);
    default:
      return nullptr;
  }
}

const char* fault_of(const Gpu& gpu, const Step& step) {
  const isa::Instruction& instruction = step.instruction;
  const isa::OpcodeInfo& opcode = isa::info(instruction.opcode);
  const Category category = opcode.category();
  if (const char* fault = fault_on_gpu(gpu, step, category)) return fault;
  if (step.behaviour == &kDescriptorPrefetch) return nullptr;
  const bool vector = category == Category::memory && instruction.opcode != isa::Opcode::ldc_k &&
                      instruction.opcode != isa::Opcode::stsc;
  const unsigned components =
      category == Category::texture ? std::bit_width(instruction.write_mask) : instruction.count;
  if (vector && (components == 0 || components > 4)) return "it must move one to four components";
  const unsigned more =
      vector || category == Category::texture ? std::max(components, 1U) - 1 : instruction.repeat;
  bool overrun = overruns(instruction.results[0], more);
  if (vector) overrun |= overruns(instruction.sources[isa::kData], more);
  for (const isa::Operand& source : instruction.sources)
    overrun |= source.advances && overruns(source, more);
  if (overrun) return "it runs past the last register of its kind";
  if (category == Category::move) return fault_of_move(step);
  if (step.behaviour->kernel == nullptr) return nullptr;
  const char* fault = fault_of_operands(step, category);
  return fault != nullptr ? fault : fault_of_mode(step, category);
}

bool is_descriptor_prefetch(const isa::Instruction& instruction) {
  using enum isa::Opcode;
  return instruction.results[0].value == isa::kNoRegister &&
         (instruction.opcode == sam || instruction.opcode == ldc ||
          instruction.opcode == resinfo_b);
}

void decode(const Gpu& gpu, Step& step, Job& job) {
  step.behaviour = nullptr;
  if (!isa::decode(gpu.generation, step.word, step.instruction))
    job.stop("opcode check: unknown instruction or mode {:#018x}", step.word);
  const Behaviour& behaviour = behaviour_of(step.instruction.opcode);
  if (behaviour.run == nullptr)
    job.stop("opcode check: it is not known what this does: {}",
             isa::print(gpu.generation, step.instruction));
  const Category category = isa::info(step.instruction.opcode).category();
  if (is_recording()) record_instruction(isa::print(gpu.generation, step.instruction));
  step.behaviour = is_descriptor_prefetch(step.instruction) ? &kDescriptorPrefetch : &behaviour;
  const Timing& timing = timing_of(gpu);
  const bool is_late = behaviour.multiplies_first || timing.all_third_sources_are_late;
  step.third_source_lateness = is_late ? timing.third_source_lateness : 0;
  step.shared_result = is_shared(step.instruction.results[0]);
  step.unit = unit_of(gpu, step, category);
}

}  // namespace

void Programs::begin_stage(const Gpu& gpu, const Stage& stage, Job& job) {
  if (step_count_ > kMostSteps) {
    by_address_.clear();
    step_count_ = 0;
  }
  ++dispatch_number_;
  gpu_ = &gpu;
  address_ = stage.program_address;
  const size_t count = stage.program_bytes / sizeof(uint64_t);
  if (count != 0 &&
      job.window(Cache::instruction, address_ + stage.program_bytes - 1, Access::execute).empty()) {
    job.stop("address check: the instruction length reaches {:#x}, where no code is mapped",
             address_ + stage.program_bytes);
  }
  std::vector<Step>& steps = by_address_[address_];
  if (steps.size() < count) {
    step_count_ += count - steps.size();
    steps.resize(count);
  }
  current_ = std::span(steps).first(count);
}

void Programs::refresh(uint32_t position, Job& job) {
  if (position >= current_.size())
    job.stop("address check: the wave has left its {} instructions", current_.size());
  Step& step = current_[position];
  const auto word = job.load<uint64_t>(Cache::instruction, address_ + position * sizeof(uint64_t));
  if (step.behaviour == nullptr || word != step.word) {
    step.word = word;
    decode(*gpu_, step, job);
  }
  if (const char* fault = fault_of(*gpu_, step))
    job.stop("opcode check: {}: {}", fault, isa::print(gpu_->generation, step.instruction));
  step.checked_for_dispatch = dispatch_number_;
}

}  // namespace scoria::sim::adreno
