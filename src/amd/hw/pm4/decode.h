// Command streams by name, for dumps and reports.
#pragma once

#include <span>
#include <string>

#include "amd/hw/pm4/pm4.h"

namespace scoria::amd::pm4 {

// How many dwords follow a header.
constexpr uint32_t body_dwords(uint32_t header) {
  return header == kPadding ? 0 : Header::from_word(header).count + 1;
}

// The form of the packet that takes a body of this length. Null if there is none.
const hw::Layout* find_packet(uint32_t opcode, size_t body_dwords);
// Empty if the opcode is unknown.
std::string_view packet_name(uint32_t opcode);

// Null if it is unknown.
const hw::Layout* find_register(uint32_t address);
std::string register_name(uint32_t address);

// Where a packet's `offset` points if it sets the registers whose values follow, or else null.
const RegisterSpace* space_set_by(Opcode opcode);

// `packet` starts with its header. Each register that it sets gets a line of its own.
std::string describe_packet(std::span<const uint32_t> packet);

// Each packet after its offset in dwords. It does not follow INDIRECT_BUFFER.
std::string describe_stream(std::span<const uint32_t> stream);

}  // namespace scoria::amd::pm4
