// Finds packets and registers in the tables that gen_layouts.py makes, for any vendor.
#pragma once

#include "hw/layout.h"

namespace scoria::hw {

struct PacketTable {
  std::span<const Layout> layouts;

  // The form of the packet that takes a body of this length. Null if there is none.
  const Layout* find(uint32_t opcode, size_t body_dwords) const;
  // Empty if the opcode is unknown.
  std::string_view name(uint32_t opcode) const;
};

struct RegisterTable {
  std::span<const Layout> layouts;  // Sorted by address.
  uint32_t stride;                  // From the address of one register to that of the next.

  // Null if it is unknown.
  const Layout* find(uint32_t address) const;
  std::string name(uint32_t address) const;
  // Appends the name and the fields.
  void append_setting(std::string& text, uint32_t address, uint32_t value) const;
};

// Appends the first few in hexadecimal, and how many there are if that is not all.
void append_words(std::string& text, std::span<const uint32_t> words);

}  // namespace scoria::hw
