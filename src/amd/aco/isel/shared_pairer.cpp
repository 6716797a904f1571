#include "amd/aco/isel/shared_pairer.h"

#include <algorithm>

#include "amd/aco/isel/shared_access.h"

namespace scoria::aco::isel {

bool SharedPairer::Access::conflicts_with(const Access& other) const {
  if (!writes && !other.writes) return false;
  return base != other.base ||
         (offset < other.offset + other.words * 4 && other.offset < offset + words * 4);
}

bool SharedPairer::may_pass(const Access& moving, unsigned first) const {
  return std::none_of(later_.begin() + first, later_.begin() + count_,
                      [&](const Access& other) { return moving.conflicts_with(other); });
}

// A full window loses its farthest access.
void SharedPairer::insert(unsigned index, const Access& access) {
  if (count_ < kWindow) {
    std::copy_backward(later_.begin() + index, later_.begin() + count_,
                       later_.begin() + count_ + 1);
    later_[index] = access;
    ++count_;
  } else {
    std::copy(later_.begin() + 1, later_.begin() + index, later_.begin());
    later_[index - 1] = access;
  }
}

bool SharedPairer::try_to_join(Access& earlier, unsigned index) {
  Access& later = later_[index];
  if (!later.may_pair || later.base != earlier.base || later.words != earlier.words ||
      later.writes != earlier.writes || later.offset == earlier.offset ||
      !shared_pair(earlier.words, earlier.offset, later.offset)) {
    return false;
  }
  const Access& moving = earlier.writes ? earlier : later;
  if (!may_pass(moving, index + 1) || !gate_.allow()) return false;

  Step& pair = steps_[earlier.writes ? later.step : earlier.step];
  pair.sources[2] = steps_[moving.step].result;
  pair.partner_offset = static_cast<uint16_t>(moving.offset);
  steps_[moving.step] = {};
  earlier.may_pair = later.may_pair = false;
  // Both now stand where the pair does.
  if (earlier.writes) {
    insert(index + 1, earlier);
  } else {
    std::rotate(later_.begin() + index, later_.begin() + index + 1, later_.begin() + count_);
    insert(count_, earlier);
  }
  return true;
}

void SharedPairer::add_last_step(const MemoryAccess& memory) {
  if (memory.access.is_volatile || !info(memory.op).is(nir::kTraitLoad | nir::kTraitStore)) {
    forget();
    return;
  }
  const Step& step = steps_.back();
  Access access = {
      .step = steps_.size() - 1,
      .base = step.sources[0],
      .offset = step.sources[1].bits(),
      .words = memory.words,
      .writes = !memory.data.empty(),
      .may_pair = !memory.is_narrow() && memory.words <= 2 && memory.alignment() >= memory.bytes};
  for (unsigned index = count_; access.may_pair && index-- > 0;) {
    if (try_to_join(access, index)) return;
  }
  insert(count_, access);
}

}  // namespace scoria::aco::isel
