// Scalar loads. They ignore the two lowest bits of an address.
#include <algorithm>

#include "sim/amd/shader/descriptor.h"
#include "sim/core/job.h"

namespace scoria::sim::amd {
namespace {

constexpr uint64_t kDwordAligned = ~uint64_t{3};

// Dwords at or beyond `size` bytes from the base read as zero.
void load(Wave& wave, const Step& step, uint64_t base, std::optional<uint64_t> size) {
  wave.check_written(step.operands[isa::kSmemBase].range());
  wave.check_written(step.operands[isa::kSmemOffset].range());
  uint64_t offset = wave.scalar(step.operands[isa::kSmemOffset]) + step.instruction.memory.offset;
  const Operand& result = step.results[0];
  for (isa::Code code = result.code; code < result.code + result.dwords; ++code, offset += 4) {
    const bool in_range = !size || (offset & kDwordAligned) < *size;
    wave.set_scalar(
        {code, 1},
        in_range ? wave.job->load<uint32_t>(Cache::scalar, (base + offset) & kDwordAligned) : 0);
  }
  wave.issue(Queue::scalar_load);
}

void load_from_address(Wave& wave, const Step& step) {
  load(wave, step, wave.scalar(step.operands[isa::kSmemBase]), std::nullopt);
}

void load_from_buffer(Wave& wave, const Step& step) {
  if (step.instruction.memory.offset < 0)
    wave.job->report(Check::opcode, "a scalar buffer load cannot have a negative offset");
  const auto buffer = buffer_descriptor(wave, step.operands[isa::kSmemBase]);
  load(wave, step, buffer.address, uint64_t{buffer.records} * std::max(buffer.stride, 1U));
}

}  // namespace

void define_scalar_memory(Behaviours& table) {
  for (const std::string_view size : {"", "x2", "x4", "x8", "x16"}) {
    table.define({"s_load_dword", size}, {.run = load_from_address, .queue = Queue::scalar_load});
    table.define({"s_buffer_load_dword", size},
                 {.run = load_from_buffer, .queue = Queue::scalar_load});
  }
  table[isa::Opcode::s_dcache_inv] = table[isa::Opcode::s_gl1_inv] = {
      [](Wave& wave, const Step&) { wave.issue(Queue::scalar_load); }};
}

}  // namespace scoria::sim::amd
