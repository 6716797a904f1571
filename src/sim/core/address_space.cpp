#include "sim/core/address_space.h"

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
  }
  ++generation_;
}

void AddressSpace::unmap_all_of(const void* owner) {
  const std::lock_guard lock(mutex_);
  std::erase_if(by_end_, [&](const auto& entry) { return entry.second.owner.get() == owner; });
  ++generation_;
}

std::optional<Mapping> AddressSpace::find(uint64_t address) const {
  const std::lock_guard lock(mutex_);
  const auto found = by_end_.upper_bound(address);
  if (found == by_end_.end() || found->second.address > address) return std::nullopt;
  return found->second;
}

}  // namespace scoria::sim
