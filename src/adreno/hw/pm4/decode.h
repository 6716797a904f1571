// Command streams by name, for dumps and reports.
#pragma once

#include <span>
#include <string>

#include "adreno/hw/gpu.h"
#include "adreno/hw/pm4/pm4.h"
#include "hw/tables.h"

namespace scoria::adreno::pm4 {

hw::PacketTable packet_table(Generation generation);
hw::RegisterTable register_table(Generation generation);

constexpr uint32_t packet_type(uint32_t header) { return Type7Header::from_word(header).type; }

// Whether it is of type 4 or 7, with the right parity bits and no others set.
bool is_header(uint32_t word);

// How many dwords follow a header. None follow a word that is no header.
uint32_t body_dwords(uint32_t header);

// `packet` starts with its header. Each register that it sets gets a line of its own.
std::string describe_packet(Generation generation, std::span<const uint32_t> packet);

}  // namespace scoria::adreno::pm4
