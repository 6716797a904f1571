// A submission with the memory that it touches: an input of the simulator's targets.
#pragma once

#include <algorithm>

#include "fuzz/mutators/mutators.h"
#include "util/bits.h"

namespace scoria::fuzz {

struct Submission {
  enum class Content : uint32_t { commands, code, data };

  // The pages that it touches are mapped, even if it has no words.
  struct Segment {
    uint64_t address;
    Content content;
    Words words;
  };

  struct Buffer {
    uint64_t address;
    uint32_t dwords;
  };

  uint32_t gpu = 0;  // AMD's GPUs count first, and then Adreno's.
  bool is_compute_ring = false;
  bool is_unchecked = false;  // As with SCORIA_SIM=all=off.
  std::vector<Buffer> buffers;
  std::vector<Segment> segments;

  // Any bytes are a submission.
  static Submission read(std::string_view bytes) {
    const Words words = words_of(bytes);
    size_t at = 0;
    const auto next = [&] { return at < words.size() ? words[at++] : 0; };
    const auto address = [&] {
      const uint32_t low = next();
      return uint64_t{next()} << 32 | low;
    };
    Submission submission = {next(), next() != 0, next() != 0};
    for (uint32_t count = next(); count != 0 && at < words.size(); --count) {
      submission.buffers.push_back({address(), next()});
    }
    while (at < words.size()) {
      Segment segment = {address(), Content{next()}};
      const size_t size = next();
      segment.words.resize(std::min(size, words.size() - at));
      for (uint32_t& word : segment.words) word = next();
      submission.segments.push_back(std::move(segment));
    }
    return submission;
  }

  std::string write() const {
    Words words = {gpu, is_compute_ring, is_unchecked, low_word(buffers.size())};
    for (const auto& [address, dwords] : buffers) {
      words.insert(words.end(), {low_word(address), high_word(address), dwords});
    }
    for (const auto& [address, content, body] : segments) {
      words.insert(words.end(), {low_word(address), high_word(address),
                                 static_cast<uint32_t>(content), low_word(body.size())});
      words.insert(words.end(), body.begin(), body.end());
    }
    return bytes_of(words);
  }
};

}  // namespace scoria::fuzz
