// Works on halves and widens where it can. First come the moves whose destination nobody still
// reads. That leaves only cycles, which swaps undo. Constants read nothing, so they come last.
#include "compiler/backend/copies.h"

#include "util/bits.h"

namespace scoria::backend {
namespace {

constexpr unsigned kHalfBits = 16;

// The halves of both files, numbered in one range.
constexpr unsigned kHalfCount = 2 * kMaxFileSize;
unsigned first_half(const Operand& value) {
  return (value.file() == File::scalar ? kMaxFileSize : 0) + value.reg;
}
Register register_at(unsigned half) {
  return {half < kMaxFileSize ? File::vector : File::scalar, half % kMaxFileSize};
}

class Sequencer {
 public:
  Sequencer(PerFile<unsigned> widest, CopyEmitter& emitter) : widest_(widest), emitter_(emitter) {}

  void run(const Instr& copy) {
    for_each_half(copy, [&](unsigned to, unsigned from) { readers_[to] = readers_[from] = 0; });
    for_each_half(copy, [&](unsigned to, unsigned from) {
      pending_[to / 64] |= uint64_t{1} << to % 64;
      source_[to] = from;
      ++readers_[from];
    });
    for_each_half(copy, [&](unsigned to, unsigned) {
      if (readers_[to] == 0) ready_[ready_count_++] = to;
    });
    for (unsigned i = 0; i < ready_count_; ++i) {
      if (is_pending(ready_[i])) move(ready_[i]);
    }
    for_each_half(copy, [&](unsigned to, unsigned from) {
      if (is_pending(to)) readers_[from] = to;
    });
    for_each_half(copy, [&](unsigned to, unsigned) {
      if (is_pending(to)) swap(to);
    });
  }

 private:
  template <typename Function>
  static void for_each_half(const Instr& copy, Function&& function) {
    for (unsigned i = 0; i < copy.operand_count; ++i) {
      if (!copy.operand(i).is_temp()) continue;
      const unsigned to = first_half(copy.definition(i));
      const unsigned from = first_half(copy.operand(i));
      for (unsigned half = 0; half < copy.definition(i).size(); ++half) {
        function(to + half, from + half);
      }
    }
  }

  bool is_pending(unsigned half) const { return pending_[half / 64] >> half % 64 & 1; }
  void finish(unsigned half) { pending_[half / 64] &= ~(uint64_t{1} << half % 64); }

  // Whether the aligned range around `half` is filled from one such range.
  bool is_whole(unsigned half, unsigned size, bool unread) const {
    const unsigned first = half & -size;
    for (unsigned i = first; i < first + size; ++i) {
      if (!is_pending(i) || (unread && readers_[i] != 0)) return false;
      if (source_[i] != source_[first] + i - first) return false;
    }
    return source_[first] % size == 0;
  }

  void move(unsigned half) {
    unsigned size = widest_[register_at(half).file];
    while (!is_whole(half, size, true)) size /= 2;
    const unsigned first = half & -size;
    emitter_.move(register_at(first), register_at(source_[first]), size);
    for (unsigned i = first; i < first + size; ++i) {
      finish(i);
      const unsigned from = source_[i];
      if (--readers_[from] == 0 && is_pending(from)) ready_[ready_count_++] = from;
    }
  }

  void swap(unsigned half) {
    const unsigned size = is_whole(half, kHalvesPerWord, false) ? kHalvesPerWord : 1;
    const unsigned first = half & -size;
    emitter_.swap(register_at(first), register_at(source_[first]), size);
    for (unsigned i = first; i < first + size; ++i) {
      finish(i);
      const unsigned other = source_[i];
      const unsigned reader = readers_[i];
      source_[reader] = other;
      readers_[other] = reader;
      if (reader == other) finish(other);
    }
  }

  PerFile<unsigned> widest_;
  CopyEmitter& emitter_;
  std::array<uint64_t, kHalfCount / 64> pending_ = {};
  // These are set only for the halves of the copy.
  std::array<uint16_t, kHalfCount> source_;
  std::array<uint16_t, kHalfCount> readers_;  // How many; once only cycles are left, which one.
  std::array<uint16_t, kHalfCount> ready_;
  unsigned ready_count_ = 0;
};

void load_constant(const Definition& to, uint32_t constant, unsigned widest, CopyEmitter& emitter) {
  const int64_t value = static_cast<int32_t>(constant);
  for (unsigned offset = 0; offset < to.size();) {
    unsigned size = widest;
    while ((to.reg + offset) % size != 0 || offset + size > to.size()) size /= 2;
    const int64_t rest = value >> (offset < 2 ? offset : 2) * kHalfBits;
    emitter.load_constant({to.file(), to.reg + offset}, rest & low_mask(size * kHalfBits), size);
    offset += size;
  }
}

}  // namespace

void sequence_copies(const Instr& copy, PerFile<unsigned> widest, CopyEmitter& emitter) {
  Sequencer sequencer(widest, emitter);
  sequencer.run(copy);
  for (unsigned i = 0; i < copy.operand_count; ++i) {
    const Definition& to = copy.definition(i);
    if (copy.operand(i).is_constant()) {
      load_constant(to, copy.operand(i).data, widest[to.file()], emitter);
    }
  }
}

}  // namespace scoria::backend
