#include "sim/core/address_space.h"

#include <algorithm>

namespace scoria::sim {
namespace {

Mapping part_of(Mapping mapping, uint64_t begin, uint64_t end) {
  if (mapping.bytes) mapping.bytes += begin - mapping.address;
  mapping.address = begin;
  mapping.size = end - begin;
  return mapping;
}

}  // namespace

bool AddressSpace::map(Mapping mapping) {
  const std::lock_guard lock(mutex_);
  const uint64_t end = mapping.address + mapping.size;
  const auto next = by_end_.upper_bound(mapping.address);
  if (next != by_end_.end() && next->second.address < end) return false;
  by_end_.emplace_hint(next, end, std::move(mapping));
  return true;
}

void AddressSpace::unmap(uint64_t address, uint64_t size) {
  const std::lock_guard lock(mutex_);
  const uint64_t end = address + size;
  auto next = by_end_.upper_bound(address);
  while (next != by_end_.end() && next->second.address < end) {
    const uint64_t old_end = next->first;
    const Mapping old = std::move(next->second);
    next = by_end_.erase(next);
    if (old.address < address) by_end_.emplace(address, part_of(old, old.address, address));
    if (old_end > end) by_end_.emplace(old_end, part_of(old, end, old_end));
    retire(part_of(old, std::max(old.address, address), std::min(old_end, end)));
  }
}

bool AddressSpace::unmap_at(uint64_t address, const void* owner) {
  const std::lock_guard lock(mutex_);
  const auto found = by_end_.upper_bound(address);
  if (found == by_end_.end()) return false;
  if (found->second.address != address || found->second.owner.get() != owner) return false;
  retire(std::move(by_end_.extract(found).mapped()));
  return true;
}

void AddressSpace::unmap_all_of(const void* owner) {
  const std::lock_guard lock(mutex_);
  for (auto next = by_end_.begin(); next != by_end_.end();) {
    const auto entry = next++;
    if (entry->second.owner.get() == owner) retire(std::move(by_end_.extract(entry).mapped()));
  }
}

void AddressSpace::retire(Mapping mapping) {
  if (!views_.empty()) retired_.push_back({*views_.rbegin(), std::move(mapping)});
}

AddressSpace::View::View(const AddressSpace& space) : space_(space) {
  const std::lock_guard lock(space.mutex_);
  number_ = space.next_view_++;
  space.views_.insert(number_);
}

AddressSpace::View::~View() {
  const std::lock_guard lock(space_.mutex_);
  space_.views_.erase(number_);
  const uint64_t oldest = space_.views_.empty() ? space_.next_view_ : *space_.views_.begin();
  while (!space_.retired_.empty() && space_.retired_.front().last_view < oldest) {
    space_.retired_.pop_front();
  }
}

std::optional<Mapping> AddressSpace::View::find(uint64_t address) const {
  const std::lock_guard lock(space_.mutex_);
  for (const Retired& retired : space_.retired_) {
    const Mapping& mapping = retired.mapping;
    if (retired.last_view >= number_ && address - mapping.address < mapping.size) return mapping;
  }
  const auto found = space_.by_end_.upper_bound(address);
  if (found == space_.by_end_.end() || found->second.address > address) return std::nullopt;
  return found->second;
}

}  // namespace scoria::sim
