// What Adreno's packets wait for, clean and invalidate, for the `stale` check.
//
// Shaders use the unified cache (UCHE), attachments and the blitter's results the colour and depth
// CCUs, and the command processor memory itself. None sees what another holds. Events run behind
// the work in the pipe, and only CP_WAIT_FOR_IDLE keeps later work from passing them.
#pragma once

#include "adreno/hw/gpu.h"
#include "sim/core/coherence.h"

namespace scoria::sim::adreno {

// What a packet or an event does to one cache, or `Cache::none`.
struct CacheRequest {
  Cache cache = Cache::none;
  bool cleans = false;
  bool invalidates = false;
  bool writes_pixels = false;  // In order with the draws around it.
};

// What each generation spells in its own way.
struct CacheDialect {
  CacheRequest (*request_of)(uint32_t opcode, std::span<const uint32_t> body);
  bool (*invalidates_descriptors)(uint32_t address, uint32_t value);
};
extern const CacheDialect kA6xxCaches, kA7xxCaches;

template <typename InvalidateCommand>
bool invalidates_bindless(uint32_t address, uint32_t value) {
  if (address != InvalidateCommand::kAddress) return false;
  const auto command = InvalidateCommand::from_word(value);
  return command.cs_bindless != 0 || command.gfx_bindless != 0;
}

class Caches {
 public:
  Caches(Job& job, const scoria::adreno::Gpu& gpu);

  // Around each command packet that runs.
  void before(uint32_t opcode, std::span<const uint32_t> body);
  void after() { coherence_.excuse_reads(); }
  void note_register(uint32_t address, uint32_t value);
  // Does what the kernel's fence does, and reports any write that is still not in memory.
  void end_submission();

 private:
  void begin_shaders(Unit unit);
  void begin_indirect_draw(std::span<const uint32_t> body);
  void queue(const CacheRequest& request);
  Reach& drained();

  const scoria::adreno::Gpu& gpu_;
  const CacheDialect& dialect_;
  Coherence coherence_;
  Reach queued_;  // What holds once the last event has left the pipe.
};

}  // namespace scoria::sim::adreno
