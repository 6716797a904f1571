#include "adreno/driver/encoder.h"

#include "util/bits.h"

namespace scoria::adreno {
namespace {

constexpr uint32_t kPollDelayCycles = 20;
constexpr uint32_t kCcuLineBytes = 64;

}  // namespace

// An aligned vec4 that the GPU may write. Its last word takes what cache events write, and the rest
// the counts of an indirect dispatch.
uint64_t Encoder::workspace() {
  if (workspace_.size == 0) stream_.fail(writable_memory_.allocate(2 * kVec4Bytes, workspace_));
  return align_up(workspace_.address, kVec4Bytes);
}

void Encoder::flush(const CacheActions& actions) {
  emit(packets::flush(gpu_, actions, workspace() + kVec4Bytes - sizeof(uint32_t)));
}

void Encoder::barrier(const vk::Dependency& dependency) { flush(actions_for(gpu_, dependency)); }

void Encoder::fill(uint64_t address, uint64_t size, uint32_t value) {
  transfer({.destination = address, .size = size, .texel_bytes = 4, .fill_value = value});
}

void Encoder::copy(uint64_t destination, uint64_t source, uint64_t size) {
  const uint32_t texel_bytes = (destination | source | size) % 4 == 0 ? 4 : 1;
  transfer(
      {.destination = destination, .source = source, .size = size, .texel_bytes = texel_bytes});
}

void Encoder::transfer(Transfer rest) {
  // The CCU tells lines apart by format too, so it may hold an old copy of one that this shares
  // with an earlier transfer.
  if ((rest.destination | rest.size) % kCcuLineBytes != 0) {
    flush({.invalidate_ccu = true, .wait_for_idle = true});
  }
  emit(packets::begin_transfer(gpu_, rest).append(packets::enter_blits(gpu_)));
  while (rest.size != 0) emit(packets::blit_row(gpu_, rest));
  emit(packets::leave_blits(gpu_));
  // The kernel cleans only UCHE at the end of a submission.
  flush({.clean_ccu = true});
}

void Encoder::signal_word(uint64_t address, uint32_t value) {
  emit(packets::signal_word(gpu_, address, value));
}

// An event could write only 32 bits of the clock.
void Encoder::write_timestamp(uint64_t address) {
  flush({.wait_for_idle = true});
  emit(Packets().add(pm4::CpRegToMem{.first = pm4::CpAlwaysOnCounter::kAddress,
                                     .count = pm4::CpAlwaysOnCounter::kCount,
                                     .wide_address = true,
                                     .destination = address}));
  flush({.wait_for_memory_writes = true});
}

void Encoder::wait_for_word(uint64_t address, uint32_t value) {
  emit(Packets().add(pm4::CpWaitRegMem{.compare = pm4::Compare::equal,
                                       .poll = pm4::Poll::memory,
                                       .address = address,
                                       .reference = value,
                                       .mask = UINT32_MAX,
                                       .delay_cycles = kPollDelayCycles}));
}

}  // namespace scoria::adreno
