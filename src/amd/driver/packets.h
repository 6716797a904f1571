// A short run of PM4 packets. It needs no GPU, so what builds one is a pure function.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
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
    } else if (pm4::kContextSpace.contains(address)) {
      add(pm4::SetContextReg{.offset = pm4::kContextSpace.offset_of(address)}, options);
    } else {
      add(pm4::SetUconfigReg{.offset = pm4::kUconfigSpace.offset_of(address)}, options);
    }
    append(values);
  }

  template <typename... Floats>
  void set_floats(uint32_t address, Floats... values) {
    set(address, std::array{std::bit_cast<uint32_t>(values)...});
  }

  // The same from their structs. The first gives the address.
  template <typename First, typename... Rest>
  void set_registers(const First& first, const Rest&... rest) {
    set_element(0, first, rest...);
  }

  // Likewise, where the first is one of an array.
  template <typename First, typename... Rest>
  void set_element(uint32_t index, const First& first, const Rest&... rest) {
    const uint32_t step = std::max<uint32_t>(First::kStep, sizeof(uint32_t));
    set(First::kAddress + index * step, std::array{first.word(), rest.word()...});
  }

  // For a register that the command processor keeps or adjusts, in the way that `index` names.
  template <typename Register>
  void set_tracked(const Register& value, uint32_t index) {
    if (pm4::kShSpace.contains(Register::kAddress)) {
      add(pm4::SetShRegIndex{pm4::kShSpace.offset_of(Register::kAddress), index},
          {.tail_dwords = 1});
    } else {
      add(pm4::SetUconfigRegIndex{pm4::kUconfigSpace.offset_of(Register::kAddress), index},
          {.tail_dwords = 1});
    }
    append(std::array{value.word()});
  }

  void write_word(uint64_t address, uint32_t value) {
    add(
        pm4::WriteData{
            .destination = pm4::Destination::memory, .confirm = true, .address = address},
        {.tail_dwords = 1});
    append(std::array{value});
  }

  // Writes memory when the event reaches the end of the pipe.
  void release(pm4::Event event, uint64_t address, pm4::ReleaseData data, uint32_t value = 0) {
    add(pm4::ReleaseMem{.event = event,
                        .index = pm4::EventIndex::end_of_pipe,
                        .destination = pm4::ReleaseDestination::memory,
                        .interrupt = pm4::ReleaseInterrupt::data_after_confirm,
                        .data = data,
                        .address = address,
                        .value = value});
  }

  void write_sample_counts(pm4::Event event, uint64_t address) {
    add(pm4::EventWriteSample{
        .event = event, .index = pm4::EventIndex::pixel_pipe, .address = address});
  }

  void wait_for_word(uint64_t address, uint32_t value) {
    constexpr uint32_t kPollInterval = 4;
    add(pm4::WaitRegMem{.compare = pm4::Compare::equal,
                        .space = pm4::WaitSpace::memory,
                        .address = address,
                        .reference = value,
                        .mask = UINT32_MAX,
                        .poll_interval = kPollInterval});
  }

  void append(const Packets& other) { append(other.words()); }

  std::span<const uint32_t> words() const { return {words_.data(), size_}; }

 private:
  void append(std::span<const uint32_t> words) {
    for (const uint32_t word : words) words_.at(size_++) = word;
  }

  std::array<uint32_t, 128> words_ = {};
  size_t size_ = 0;
};

}  // namespace scoria::amd
