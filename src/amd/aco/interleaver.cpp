#include "amd/aco/interleaver.h"

#include <algorithm>

namespace scoria::aco {
namespace {

// By Stream. What matters is how they compare, so the caches are taken to hit.
constexpr std::array<uint16_t, kStreamCount> kMemoryLatency = {320, 20, 30, 0};
constexpr uint16_t kScalarLatency = 2;
constexpr uint16_t kVectorLatency = 4;  // After its last pass.
constexpr uint16_t kTranscendentalLatency = 9;
constexpr uint16_t kQuarterRate = 4;
constexpr uint16_t kDoubleRate = 16;

bool is_quarter_rate(Opcode opcode) {
  return opcode == Opcode::v_mul_lo_u32 || opcode == Opcode::v_mul_hi_u32 ||
         opcode == Opcode::v_mul_hi_i32;
}

}  // namespace

Interleaver::Interleaver(const Program& program, const Region& region)
    : region_(region), passes_(program.wave_size / 32), results_(program.arena()) {}

Interleaver::Timing Interleaver::timing_of(const Instr& instr, unsigned passes) {
  const isa::OpcodeInfo& opcode = info(instr);
  const auto timing = [](Unit unit, unsigned issue, unsigned busy, unsigned latency) {
    return Timing{unit, static_cast<uint16_t>(issue), static_cast<uint16_t>(busy),
                  static_cast<uint16_t>(latency)};
  };
  if (instr.is_pseudo() && instr.opcode != backend::kParallelCopy) return {};
  const Stream stream = opcode.format == isa::Format::ldsdir ? Stream::shared : stream_of(instr);
  if (stream != Stream::none) {
    return timing(Unit::memory, 1, 0, kMemoryLatency[static_cast<unsigned>(stream)]);
  }
  if (isa::is_salu(opcode.format)) return timing(Unit::scalar, 1, 0, kScalarLatency);
  if (opcode.has(isa::Property::transcendental)) {
    const unsigned issue = (passes - 1) * kQuarterRate + 1;
    return timing(Unit::slow_vector, issue, passes * kQuarterRate, issue + kTranscendentalLatency);
  }
  unsigned rate = is_quarter_rate(opcode_of(instr)) ? kQuarterRate : 1;
  if (opcode.operands[0].type == isa::Type::f64) rate = kDoubleRate;
  return timing(Unit::vector, passes * rate, 0, passes * rate + kVectorLatency);
}

void Interleaver::run(std::span<Node> order, Pressure limit) {
  results_.clear();
  results_.resize(region_.graph().size(), kUnplaced);
  live_ = region_.live_at_start();
  now_ = slow_unit_free_ = 0;
  last_unit_ = Unit::none;
  size_t admitted = 0;
  for (Node& next : order) {
    while (count_ < kWindow && admitted < order.size()) admit(order[admitted++]);
    next = place(choose(limit));
  }
}

void Interleaver::admit(Node node) {
  Candidate& candidate = window_[count_++];
  candidate = {.node = node, .blocker = node};
  for (const Instr* instr : region_.instrs(node)) {
    const Timing timing = timing_of(*instr, passes_);
    const uint16_t before = candidate.timing.latency;
    candidate.timing = timing;
    candidate.timing.issue += before;
    candidate.timing.latency += before;
  }
  const Region::Growth growth = region_.growth(node);
  candidate.growth = growth.when_moved;
  candidate.demand = live_.raised_to(live_ + growth.in_place);
  live_ = live_ + growth.in_place;
}

// A node that is its own blocker has not been looked at.
bool Interleaver::is_blocked(Candidate& candidate) const {
  if (candidate.blocker == Region::kOutside) return false;
  if (candidate.blocker != candidate.node && results_[candidate.blocker] == kUnplaced) return true;
  for (const Node earlier : region_.graph().predecessors(candidate.node)) {
    if (results_[earlier] != kUnplaced) continue;
    candidate.blocker = earlier;
    return true;
  }
  candidate.blocker = Region::kOutside;
  for (const Node source : region_.sources(candidate.node)) {
    candidate.operands = std::max(candidate.operands, results_[source]);
  }
  return false;
}

uint32_t Interleaver::start_of(const Candidate& candidate) const {
  if (candidate.timing.unit == Unit::none) return now_;
  const bool is_slow = candidate.timing.unit == Unit::slow_vector;
  return std::max({now_, candidate.operands, is_slow ? slow_unit_free_ : 0});
}

unsigned Interleaver::choose(Pressure limit) {
  is_blocked(window_[0]);
  uint32_t best_start = start_of(window_[0]);
  bool passes_memory = window_[0].timing.unit == Unit::memory;
  if (passes_memory && last_unit_ == Unit::memory && best_start < now_ + kVectorLatency) return 0;
  unsigned best = 0;
  Pressure peak = window_[0].demand;
  for (unsigned index = 1; index < count_ && best_start > now_; ++index) {
    Candidate& candidate = window_[index];
    const bool is_memory = candidate.timing.unit == Unit::memory;
    if (!(is_memory && passes_memory) && !is_blocked(candidate) &&
        start_of(candidate) < best_start && peak.has_room_for(candidate.growth, limit)) {
      best = index;
      best_start = start_of(candidate);
    }
    passes_memory |= is_memory;
    peak = peak.raised_to(candidate.demand);
  }
  return best;
}

Interleaver::Node Interleaver::place(unsigned index) {
  const Candidate chosen = window_[index];
  for (unsigned passed = 0; passed < index; ++passed) {
    window_[passed].demand = window_[passed].demand + chosen.growth;
  }
  std::copy(window_.begin() + index + 1, window_.begin() + count_, window_.begin() + index);
  --count_;
  const uint32_t start = start_of(chosen);
  // What makes no code hands on the time of its operands.
  results_[chosen.node] = std::max(start + chosen.timing.latency, chosen.operands);
  now_ = start + chosen.timing.issue;
  if (chosen.timing.unit == Unit::slow_vector) slow_unit_free_ = start + chosen.timing.busy;
  if (chosen.timing.unit != Unit::none) last_unit_ = chosen.timing.unit;
  return chosen.node;
}

}  // namespace scoria::aco
