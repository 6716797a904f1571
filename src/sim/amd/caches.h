// What AMD's packets wait for, clean and invalidate, for the `stale` check.
//
// The shaders' caches write through to L2, where they meet the command processor and its DMA
// engine. The colour and depth caches write back to L2. A graphics ring's prefetch parser (PFP)
// reads indices, arguments and predicates ahead of the micro engine, which does the waiting.
#pragma once

#include <map>

#include "amd/hw/pm4/pm4.h"
#include "sim/amd/command_processor.h"
#include "sim/core/coherence.h"

namespace scoria::sim::amd {

// What ACQUIRE_MEM or RELEASE_MEM asks for, which each generation spells in its own way.
struct CacheRequest {
  bool invalidate_instructions = false;
  bool invalidate_scalar = false;
  bool invalidate_vector = false;
  bool invalidate_l1 = false;
  bool invalidate_l2 = false;
  bool clean_l2 = false;
  bool holds_prefetch = false;    // The PFP waits for it.
  bool pairs_by_counter = false;  // An acquire waits for a release, without a word in memory.
};

// Each reads the body of its packet.
struct CacheDialect {
  CacheRequest (*acquire)(const uint32_t* body);
  CacheRequest (*release)(const uint32_t* body);
};
extern const CacheDialect kGfx103Caches, kGfx9Caches, kGfx11Caches;

class Caches {
 public:
  Caches(Job& job, const scoria::amd::Gpu& gpu, Ring ring);

  // Around each packet that runs.
  void before(scoria::amd::pm4::Opcode opcode, std::span<const uint32_t> body);
  void after(scoria::amd::pm4::Opcode opcode, std::span<const uint32_t> body);
  // Does what the kernel's fence does, and reports any write that is still not in memory.
  void end_submission();

 private:
  void begin(Unit unit, bool reads_in_prefetch);
  void apply(const CacheRequest& request, Reach& reach);
  void drain(scoria::amd::pm4::Event event, Reach& reach);
  void acquire(std::span<const uint32_t> body);
  void release(std::span<const uint32_t> body);
  void wait_for_word(const scoria::amd::pm4::WaitRegMem& packet);

  const CacheDialect& dialect_;
  const bool has_prefetch_;
  Coherence coherence_;
  Reach released_;                     // What holds once the last event has left the pipe.
  Reach counted_;                      // The same for the last that an acquire can wait for.
  std::map<uint64_t, Reach> signals_;  // The same for those that wrote a word, by its address.
};

}  // namespace scoria::sim::amd
