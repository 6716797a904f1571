// Command streams by name, for dumps and reports.
#pragma once

#include <span>
#include <string>

#include "amd/hw/gpu.h"
#include "amd/hw/pm4/pm4.h"
#include "hw/tables.h"

namespace scoria::amd::pm4 {

// How many dwords follow a header.
constexpr uint32_t body_dwords(uint32_t header) {
  return header == kPadding ? 0 : Header::from_word(header).count + 1;
}

hw::PacketTable packet_table(Generation generation);
hw::RegisterTable register_table(Generation generation);

// Where a packet's `offset` points if it sets the registers whose values follow, or else null.
const RegisterSpace* space_set_by(Opcode opcode);

// Calls `visit` with the offset and the value of each register in the tail of a packet of packed
// pairs.
template <typename Visit>
void for_each_packed_register(std::span<const uint32_t> pairs, Visit visit) {
  for (; pairs.size() >= 3; pairs = pairs.subspan(3)) {
    visit(pairs[0] & UINT16_MAX, pairs[1]);
    visit(pairs[0] >> 16, pairs[2]);
  }
}

// `packet` starts with its header. Each register that it sets gets a line of its own.
std::string describe_packet(Generation generation, std::span<const uint32_t> packet);

// Each packet after its offset in dwords. It does not follow INDIRECT_BUFFER.
std::string describe_stream(Generation generation, std::span<const uint32_t> stream);

}  // namespace scoria::amd::pm4
