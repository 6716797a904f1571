// Turns forward jumps into nir's ifs and breaks, in one pass.
//
// Targets are visited in the order of their ranks. A jump makes no code: it leaves an Arrival in
// the current arm of nir, which says which lanes wait for the target and what its phis get from
// them. To visit a target, ifs are ended until all its arrivals are one, in the current arm. If
// other lanes wait there too, an if begins that keeps them out. An if is ended no sooner than it
// must, so what follows an early exit lands in the other arm. Lanes that wait for something beyond
// a loop break as soon as they are directly in it.
//
// So continue, return, switch and nested breaks need no treatment of their own, and lanes come
// together again at every target.
#pragma once

#include "compiler/vtn/context.h"

namespace scoria::vtn {

struct Arrival;

struct Target {
  uint32_t rank = 0;
  Arrival* arrival = nullptr;  // The newest; null if no lane waits for it.
};

// A boolean whose inverse is not built until it is needed.
struct Condition {
  Value value;
  bool inverted = false;
};

// The arrivals in one arm of an if, in the body of a loop or at the top. Each lane there is in
// exactly one of them, unless it has met OpUnreachable or a kill. While code is emitted there are
// none.
struct Arm {
  Arrival* newest = nullptr;
  uint32_t count = 0;
  uint32_t leaving = 0;
};

struct Arrival {
  Target* target;
  Condition condition;
  std::span<Value> values;  // Visible in its arm.
  nir::Control control = nir::Control::none;
  bool leaves_loop = false;
  Arm* arm = nullptr;        // Null once it is removed.
  Arrival* older = nullptr;  // In the same arm.
  Arrival* outer = nullptr;  // For the same target.
};

class Flow {
 public:
  explicit Flow(Context& context);

  Condition always() const { return {true_}; }

  // The condition counts among the lanes of the current arm. Flow keeps and changes the values.
  void jump(Target& target, Condition condition, std::span<Value> values,
            nir::Control control = nir::Control::none);

  // Takes all lanes that wait for the target. Next, either admit them or let them jump on.
  Arrival gather(Target& target);
  void admit(const Arrival& arrival);
  // True in the lanes of a gathered arrival that has not been admitted.
  Value lanes_of(Condition condition) { return arm().count == 0 ? true_ : build(condition); }

  // Replaces the values with their phis. A jump to `repeat` gives the values for the next trip,
  // and one to a rank of `end_rank` or more leaves the loop.
  void begin_loop(Target& repeat, uint32_t end_rank, std::span<Value> values, nir::Control control);
  void end_loop();

  uint32_t depth() const { return regions_.size(); }
  void end_ifs_down_to(uint32_t depth);

 private:
  // The top, a loop or an if.
  struct Region {
    Arm* arm;
    bool is_if = false;
    Arm* then_arm = nullptr;  // Once `arm` is the else arm.
  };

  struct Loop {
    Target* repeat;
    uint32_t end_rank;
    std::span<const Value> phis;
    uint32_t first_break;
  };

  Arm& arm() const { return *regions_.back().arm; }
  Arm& outer_arm() const { return *regions_[regions_.size() - 2].arm; }
  bool is_deep() const;
  Value build(Condition condition);
  void open_region(bool is_if);
  void add(Arrival arrival);
  bool fits_else_arm(const Arrival& arrival) const;
  void begin_else(Arrival& arrival);
  void settle_conditions(Arm& arm);
  void end_if();
  void join(nir::ConstructId construct, Arrival* from_then, Arrival* from_else);
  void flatten();
  void emit_breaks();
  void leave_loop(nir::ConstructId loop, std::span<const Arrival> breaks, const Arrival& first);

  Context& context_;
  Builder& builder_;
  Value true_;
  Value false_;
  Vec<Region> regions_;
  Vec<Loop> loops_;
  Vec<Arrival> breaks_;
};

}  // namespace scoria::vtn
