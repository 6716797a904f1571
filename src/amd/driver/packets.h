// A short run of PM4 packets. It needs no GPU, so what builds one is a pure function.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <span>

#include "amd/hw/pm4/pm4.h"

namespace scoria::amd {

class Packets {
 public:
  template <typename Packet>
  void add(const Packet& packet, pm4::PacketOptions options = {}) {
    append(pm4::encode(packet, options));
  }

  // Sets consecutive registers.
  void set(uint32_t address, std::span<const uint32_t> values) {
    const pm4::PacketOptions options{.tail_dwords = static_cast<uint32_t>(values.size())};
    if (pm4::kShSpace.contains(address)) {
      add(pm4::SetShReg{.offset = pm4::kShSpace.offset_of(address)}, options);
    } else {
      add(pm4::SetUconfigReg{.offset = pm4::kUconfigSpace.offset_of(address)}, options);
    }
    append(values);
  }

  // The same from their structs. The first gives the address.
  template <typename First, typename... Rest>
  void set_registers(const First& first, const Rest&... rest) {
    set(First::kAddress, std::array{first.word(), rest.word()...});
  }

  std::span<const uint32_t> words() const { return {words_.data(), size_}; }

 private:
  void append(std::span<const uint32_t> words) {
    for (const uint32_t word : words) words_.at(size_++) = word;
  }

  std::array<uint32_t, 96> words_ = {};
  size_t size_ = 0;
};

}  // namespace scoria::amd
