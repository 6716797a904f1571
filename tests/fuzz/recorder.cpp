// Linked into a copy of the driver, it writes each small submission to the folder
// SCORIA_TEST_KEEP_INPUTS, as a seed for the simulator's targets. The linker's --wrap puts it
// between the kernel and the command processors, and before the stale check, which sees every
// access.
#include <cstring>
#include <fstream>
#include <map>
#include <set>

#include "fuzz/submission.h"
#include "sim/adreno/command_processor.h"
#include "sim/amd/command_processor.h"
#include "sim/core/coherence.h"
#include "util/environment.h"
#include "util/hash.h"

namespace scoria::fuzz {
namespace {

using Content = Submission::Content;
using sim::Cache;
using sim::kPageSize;

constexpr size_t kMostWords = 4096;
constexpr size_t kMostPages = 64;
constexpr uint64_t kMostSteps = 4000;
constexpr size_t kLongestInstruction = 20;

Content content_of(Cache cache) {
  if (cache == Cache::instruction) return Content::code;
  const bool steers = cache == Cache::none || cache == Cache::l2 || cache == Cache::scalar ||
                      cache == Cache::descriptor;
  return steers ? Content::commands : Content::data;
}

class Recording {
 public:
  void note(Cache cache, sim::Access access, uint64_t address, const std::byte* bytes,
            size_t size) {
    if (is_too_large()) return;
    if (cache == Cache::instruction) {
      // Only the first word is fetched with a check, and the prefetcher runs ahead.
      size = std::min(kLongestInstruction, kPageSize - address % kPageSize);
      pages_.insert(address / kPageSize + 1);
    }
    for (uint64_t at = address & ~uint64_t{3}; at < address + size; at += sizeof(uint32_t)) {
      pages_.insert(at / kPageSize);
      uint32_t word = 0;
      std::memcpy(&word, bytes + static_cast<ptrdiff_t>(at - address), sizeof word);
      if (access != sim::Access::write) words_.try_emplace(at, Word{word, content_of(cache)});
    }
  }

  void save(Submission submission, std::string_view gpu, const sim::Job& job) const {
    if (is_too_large() || job.steps() > kMostSteps) return;
    uint64_t end = 0;
    for (const auto& [address, word] : words_) {
      if (address != end || word.content != submission.segments.back().content) {
        submission.segments.push_back({address, word.content});
      }
      submission.segments.back().words.push_back(word.bits);
      end = address + sizeof(uint32_t);
    }
    for (const uint64_t page : pages_)
      submission.segments.push_back({page * kPageSize, Content::data});
    const std::string bytes = submission.write();
    std::ofstream(fmt::format("{}/{}-{:016x}.submission", read_variable("SCORIA_TEST_KEEP_INPUTS"),
                              gpu, hash_bytes(std::as_bytes(std::span(bytes)))))
        << bytes;
  }

 private:
  struct Word {
    uint32_t bits;  // When it was first read.
    Content content;
  };

  bool is_too_large() const { return words_.size() > kMostWords || pages_.size() > kMostPages; }

  std::map<uint64_t, Word> words_;
  std::set<uint64_t> pages_;
};

thread_local Recording recording;

// A command processor begins with its RingHardware.
template <typename Hardware, typename Processor>
const Hardware& hardware_of(const Processor* processor) {
  static_assert(sizeof(Hardware) == sizeof(Processor));
  return *reinterpret_cast<const Hardware*>(processor);
}

template <typename Buffer>
Submission begin(size_t gpu, std::span<const Buffer> buffers) {
  recording = {};
  Submission submission = {low_word(gpu)};
  for (const auto& [address, dwords] : buffers) submission.buffers.push_back({address, dwords});
  return submission;
}

}  // namespace

// Meson gives the symbols.
using AmdRun = void(sim::amd::CommandProcessor*, std::span<const sim::amd::CommandBuffer>,
                    sim::Job&);
AmdRun real_amd_run asm("__real_" SCORIA_AMD_RUN);
AmdRun wrapped_amd_run asm("__wrap_" SCORIA_AMD_RUN);

using AdrenoRun = void(sim::adreno::CommandProcessor*, std::span<const sim::adreno::CommandBuffer>,
                       sim::Job&);
AdrenoRun real_adreno_run asm("__real_" SCORIA_ADRENO_RUN);
AdrenoRun wrapped_adreno_run asm("__wrap_" SCORIA_ADRENO_RUN);

using Track = void(sim::Coherence*, Cache, sim::Access, uint64_t, const std::byte*, size_t);
Track real_track asm("__real_" SCORIA_TRACK);
Track wrapped_track asm("__wrap_" SCORIA_TRACK);

void wrapped_amd_run(sim::amd::CommandProcessor* processor,
                     std::span<const sim::amd::CommandBuffer> buffers, sim::Job& job) {
  const auto& hardware = hardware_of<sim::amd::RingHardware>(processor);
  Submission submission = begin(&hardware.gpu - amd::gpus().data(), buffers);
  submission.is_compute_ring = hardware.ring == sim::amd::Ring::compute;
  real_amd_run(processor, buffers, job);
  recording.save(submission, hardware.gpu.name, job);
}

void wrapped_adreno_run(sim::adreno::CommandProcessor* processor,
                        std::span<const sim::adreno::CommandBuffer> buffers, sim::Job& job) {
  const adreno::Gpu& gpu = hardware_of<sim::adreno::RingHardware>(processor).gpu;
  const Submission submission = begin(amd::gpus().size() + (&gpu - adreno::gpus().data()), buffers);
  real_adreno_run(processor, buffers, job);
  recording.save(submission, gpu.name, job);
}

void wrapped_track(sim::Coherence* coherence, Cache cache, sim::Access access, uint64_t address,
                   const std::byte* bytes, size_t size) {
  recording.note(cache, access, address, bytes, size);
  real_track(coherence, cache, access, address, bytes, size);
}

}  // namespace scoria::fuzz
