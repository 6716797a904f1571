// How a command processor waits for a word of memory.
#pragma once

#include "sim/core/job.h"

namespace scoria::sim {

// `Compare` is a vendor's enum of these functions.
template <typename Compare>
bool holds(Compare compare, uint32_t value, uint32_t reference) {
  switch (compare) {
    case Compare::less:
      return value < reference;
    case Compare::less_equal:
      return value <= reference;
    case Compare::equal:
      return value == reference;
    case Compare::not_equal:
      return value != reference;
    case Compare::greater_equal:
      return value >= reference;
    case Compare::greater:
      return value > reference;
    default:
      return true;
  }
}

// The watchdog does not count the wait: the host may take as long as it likes to set an event.
template <typename Compare>
void wait_for_word(Job& job, Cache cache, uint64_t address, uint32_t mask, Compare compare,
                   uint32_t reference) {
  const auto word = job.atomic<uint32_t>(cache, address, Access::read);
  for (unsigned attempt = 0; !holds(compare, word & mask, reference);) job.pause(attempt++);
}

}  // namespace scoria::sim
