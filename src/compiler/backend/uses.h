// For the spiller: when the temps of one file are read, with time counted in program order.
#pragma once

#include "compiler/backend/liveness.h"

namespace scoria::backend {

class Uses {
 public:
  static constexpr uint32_t kNever = UINT32_MAX;

  // A block's phis are at its start, instruction i at start + 1 + i, and its edges at its end.
  struct Span {
    uint32_t start = kNever;
    uint32_t end = 0;
  };

  Uses(const Program& program, const Liveness& liveness, File file, Arena& arena);

  Span block(uint32_t index) const { return blocks_[index]; }
  // Covers every point where the temp is live, and for a phi the edges that lead to it.
  Span life(uint32_t id) const { return temps_[id].life; }
  // The most that any block of a loop needs.
  Demand loop_demand(uint32_t header) const { return loop_demand_[header]; }
  // Its definition, if that has no input and can be repeated instead of a reload.
  const Instr* recipe(Temp temp) const { return temps_[temp.id()].recipe; }

  // The first read at or after `now`, which must not fall from call to call. What a loop reads is
  // also read at its end, for the next iteration.
  uint32_t next(Temp temp, uint32_t now) {
    uint32_t& cursor = temps_[temp.id()].first;
    while (reads_[cursor].time < now) cursor = reads_[cursor].next;
    return reads_[cursor].time;
  }

 private:
  struct Read {
    uint32_t time;
    uint32_t next;
  };
  struct TempUses {
    uint32_t first = 0;  // In reads_, where 0 is never.
    uint32_t last = 0;
    Span life;
    const Instr* recipe = nullptr;
  };

  void scan(const Block& block, uint32_t start);
  void close_loop(const Block& header, std::span<const Temp> live_in);
  void touch(Temp temp, uint32_t time);
  void read(const Operand& operand, uint32_t time);

  const Program& program_;
  File file_;
  std::span<Span> blocks_;
  std::span<Demand> loop_demand_;
  std::span<TempUses> temps_;
  Vec<Read> reads_;
};

}  // namespace scoria::backend
