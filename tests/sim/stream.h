// Writes PM4 for the simulator's tests.
#pragma once

#include <vector>

#include "amd/hw/pm4/pm4.h"

namespace scoria::test {

namespace pm4 = amd::pm4;

struct Stream {
  std::vector<uint32_t> words;

  template <typename Packet>
  Stream& add(const Packet& packet, const std::vector<uint32_t>& tail = {},
              pm4::PacketOptions options = {.compute = true}) {
    options.tail_dwords = static_cast<uint32_t>(tail.size());
    const auto encoded = pm4::encode(packet, options);
    words.insert(words.end(), encoded.begin(), encoded.end());
    words.insert(words.end(), tail.begin(), tail.end());
    return *this;
  }

  Stream& set(uint32_t address, const std::vector<uint32_t>& values) {
    return add(pm4::SetShReg{.offset = pm4::kShSpace.offset_of(address)}, values);
  }

  template <typename Register>
  Stream& set(const Register& value) {
    return set(Register::kAddress, {value.word()});
  }

  Stream& write(uint64_t address, uint32_t value) {
    return add(pm4::WriteData{.destination = pm4::Destination::memory, .address = address},
               {value});
  }

  Stream& wait(uint64_t address, uint32_t value) {
    return add(pm4::WaitRegMem{.compare = pm4::Compare::equal,
                               .space = pm4::WaitSpace::memory,
                               .address = address,
                               .reference = value,
                               .mask = ~0U});
  }

  // As a submission must before it reads anything.
  Stream& invalidate_caches() {
    return add(pm4::AcquireMem{.caches = {.gli_inv = pm4::InstructionCacheRange::all,
                                          .glk_inv = true,
                                          .glv_inv = true,
                                          .gl1_inv = true,
                                          .gl2_inv = true}});
  }

  // So that it is whole once `room` more dwords have been added.
  Stream& pad(size_t room = 0) {
    while ((words.size() + room) % pm4::kIndirectBufferAlignmentDwords != 0) {
      words.push_back(pm4::kPadding);
    }
    return *this;
  }

  uint32_t size() const { return static_cast<uint32_t>(words.size()); }
};

}  // namespace scoria::test
