// Submissions that the driver made, with changes to their packets and descriptors or to their code.
// Each must end, or stop with a report.
#include <cstring>
#include <map>

#include "adreno/hw/isa/assembly.h"
#include "amd/hw/isa/assembly.h"
#include "fuzz/submission.h"
#include "fuzz/target.h"
#include "sim/adreno/command_processor.h"
#include "sim/amd/command_processor.h"
#include "sim/core/job.h"

namespace scoria::fuzz {
namespace {

using Content = Submission::Content;

constexpr size_t kMostPages = 512;
constexpr uint64_t kBudget = 8000;

class Memory {
 public:
  explicit Memory(const Submission& submission) {
    for (const Submission::Segment& segment : submission.segments) {
      uint64_t address = segment.address & low_mask(sim::kAddressBits) & ~uint64_t{3};
      find(address);
      for (const uint32_t word : segment.words) {
        if (std::byte* bytes = find(address)) std::memcpy(bytes, &word, sizeof word);
        address += sizeof word;
      }
    }
  }

  const sim::AddressSpace& space() const { return space_; }

 private:
  // Each page is an allocation, so that the sanitizer sees an access beyond it.
  struct alignas(sim::kPageSize) Page {
    std::array<std::byte, sim::kPageSize> bytes = {};
  };

  std::byte* find(uint64_t address) {
    const uint64_t start = address / sim::kPageSize * sim::kPageSize;
    if (start != last_start_ || !last_) {
      if (pages_.size() == kMostPages) return nullptr;
      std::unique_ptr<Page>& page = pages_[start];
      if (!page) {
        page = std::make_unique<Page>();
        space_.map({.address = start, .size = sim::kPageSize, .bytes = page->bytes.data()});
      }
      last_ = page.get();
      last_start_ = start;
    }
    return &last_->bytes[address - start];
  }

  sim::AddressSpace space_;
  std::map<uint64_t, std::unique_ptr<Page>> pages_;
  Page* last_ = nullptr;
  uint64_t last_start_ = 0;
};

// The one or the other.
struct Gpu {
  const amd::Gpu* amd = nullptr;
  const adreno::Gpu* adreno = nullptr;
};

Gpu gpu_of(const Submission& submission) {
  const size_t index = submission.gpu % (amd::gpus().size() + adreno::gpus().size());
  if (index < amd::gpus().size()) return {.amd = &amd::gpus()[index]};
  return {.adreno = &adreno::gpus()[index - amd::gpus().size()]};
}

template <typename Buffer>
std::vector<Buffer> buffers_of(const Submission& submission) {
  std::vector<Buffer> buffers;
  for (const auto& [address, dwords] : submission.buffers) buffers.push_back({address, dwords});
  return buffers;
}

void execute(const Submission& submission, sim::Job& job) {
  sim::Statistics statistics;
  const Gpu gpu = gpu_of(submission);
  if (gpu.amd) {
    using sim::amd::Ring;
    sim::amd::CommandProcessor(
        *gpu.amd, submission.is_compute_ring ? Ring::compute : Ring::graphics, statistics)
        .run(buffers_of<sim::amd::CommandBuffer>(submission), job);
  } else {
    sim::adreno::CommandProcessor(*gpu.adreno, statistics)
        .run(buffers_of<sim::adreno::CommandBuffer>(submission), job);
  }
}

std::string run(const Submission& submission) {
  sim::Options options = {.budget = kBudget};
  if (submission.is_unchecked) options.severities.fill(sim::Severity::off);
  options.set(sim::Check::watchdog, sim::Severity::stop);
  const Memory memory(submission);
  std::atomic<bool> cancel = false;
  sim::Job job(memory.space(), options, "the input", &cancel);
  // There is no host to wait for. The job looks at the flag at its first step, when it has to wait
  // and when the budget is spent.
  job.spend(1);
  cancel = true;
  try {
    execute(submission, job);
    return {};
  } catch (const sim::Fault& fault) {
    return fault.what();
  } catch (const sim::Cancelled&) {
    return "it waits, or runs for long";
  } catch (const std::exception& error) {
    report_finding(error.what());
  }
}

// Each such word is as likely as any other.
std::vector<uint32_t*> words_with(Submission& submission, Content content) {
  std::vector<uint32_t*> words;
  for (Submission::Segment& segment : submission.segments) {
    if (segment.content != content) continue;
    for (uint32_t& word : segment.words) words.push_back(&word);
  }
  return words;
}

void mutate(std::string& input, std::string_view other, Content content, Random& random) {
  Submission submission = Submission::read(input);
  Submission donor = Submission::read(other);
  const std::vector<uint32_t*> words = words_with(submission, content);
  const std::vector<uint32_t*> donated = words_with(donor, content);
  if (words.empty() || donated.empty()) return mutate_bytes(input, random);
  if (random.below(4) == 0) submission.is_unchecked = !submission.is_unchecked;

  const size_t at = random.below(low_word(words.size()));
  const size_t from = random.below(low_word(donated.size()));
  const uint32_t way = random.below(8);
  if (way == 0) {
    *words[at] = low_word(random.next());
  } else if (way == 1) {
    const size_t count =
        std::min({size_t{2} << random.below(3), words.size() - at, donated.size() - from});
    for (size_t i = 0; i < count; ++i) *words[at + i] = *donated[from + i];
  } else {
    *words[at] = mutated_word(*words[at], random);
  }
  input = submission.write();
}

}  // namespace

std::string run_commands(std::string_view input) { return run(Submission::read(input)); }

// The disassemblers also see the code that never runs.
std::string run_shaders(std::string_view input) {
  const Submission submission = Submission::read(input);
  const Gpu gpu = gpu_of(submission);
  for (const Submission::Segment& segment : submission.segments) {
    if (segment.content != Content::code) continue;
    if (gpu.amd) amd::isa::disassemble(segment.words, gpu.amd->generation, 64);
    if (gpu.adreno) adreno::isa::disassemble(gpu.adreno->generation, segment.words);
  }
  return run(submission);
}

void mutate_commands(std::string& input, std::string_view other, Random& random) {
  mutate(input, other, Content::commands, random);
}

void mutate_shaders(std::string& input, std::string_view other, Random& random) {
  mutate(input, other, Content::code, random);
}

}  // namespace scoria::fuzz
