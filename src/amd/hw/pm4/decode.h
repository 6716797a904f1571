// Command streams by name, for dumps and reports.
#pragma once

#include <span>
#include <string>

#include "amd/hw/pm4/pm4.h"
#include "hw/tables.h"

namespace scoria::amd::pm4 {

// How many dwords follow a header.
constexpr uint32_t body_dwords(uint32_t header) {
  return header == kPadding ? 0 : Header::from_word(header).count + 1;
}

inline hw::PacketTable packet_table() { return {packet_layouts()}; }
inline hw::RegisterTable register_table() { return {register_layouts(), sizeof(uint32_t)}; }

// Where a packet's `offset` points if it sets the registers whose values follow, or else null.
const RegisterSpace* space_set_by(Opcode opcode);

// `packet` starts with its header. Each register that it sets gets a line of its own.
std::string describe_packet(std::span<const uint32_t> packet);

// Each packet after its offset in dwords. It does not follow INDIRECT_BUFFER.
std::string describe_stream(std::span<const uint32_t> stream);

}  // namespace scoria::amd::pm4
