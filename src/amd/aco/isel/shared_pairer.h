// Joins two loads or two stores of shared memory that have one base into a ds_read2 or ds_write2.
#pragma once

#include <array>

#include "amd/aco/isel/step.h"
#include "compiler/isel/memory_access.h"
#include "compiler/nir/gate.h"

namespace scoria::aco::isel {

// It follows the planner backwards. A load moves up to its partner and a store down, past accesses
// that cannot overlap it in the same invocation; without a barrier, other invocations do not count.
class SharedPairer {
 public:
  SharedPairer(Vec<Step>& steps, nir::RewriteGate& gate) : steps_(steps), gate_(gate) {}

  void add_last_step(const MemoryAccess& memory);
  // At something that no access may pass.
  void forget() { count_ = 0; }

 private:
  static constexpr unsigned kWindow = 16;

  struct Access {
    uint32_t step;
    Source base;
    uint32_t offset;
    unsigned words;
    bool writes;
    bool may_pair;

    bool conflicts_with(const Access& other) const;
  };

  bool may_pass(const Access& moving, unsigned first) const;
  bool try_to_join(Access& earlier, unsigned index);
  void insert(unsigned index, const Access& access);

  Vec<Step>& steps_;
  nir::RewriteGate& gate_;
  std::array<Access, kWindow> later_ = {};  // The nearest comes last.
  unsigned count_ = 0;
};

}  // namespace scoria::aco::isel
