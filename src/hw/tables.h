// Finds packets and registers in the tables that gen_layouts.py makes, for any vendor.
#pragma once

#include "hw/layout.h"

namespace scoria::hw {

// Calls `visit` with each field and its offset. A nested layout gives its own fields instead.
template <typename Visit>
void for_each_leaf(const Layout& layout, Visit&& visit) {
  for (const Field& field : layout.fields) {
    if (!field.parts) visit(field, field.offset);
    for (const Field& part : std::span(field.parts, field.part_count)) {
      visit(part, field.offset + part.offset);
    }
  }
}

// Empty if the field holds no enum, or the value is not in it.
std::string_view value_name(const Field& field, uint64_t value);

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
