// Bit fields of packets, registers and descriptors, for any vendor. gen_layouts.py makes typed
// structs on top of the two functions, and fills the tables that let them be printed by name.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "util/bits.h"

namespace scoria::hw {

// `offset` counts bits from the start of `words`. A field lies in one dword or in two.
constexpr uint64_t extract(const uint32_t* words, unsigned offset, unsigned width) {
  uint64_t bits = words[offset / 32];
  if (offset % 32 + width > 32) bits |= uint64_t{words[offset / 32 + 1]} << 32;
  return bits >> offset % 32 & low_mask(width);
}

// The field must be zero before. Bits of `value` that do not fit are dropped.
constexpr void deposit(uint32_t* words, unsigned offset, unsigned width, uint64_t value) {
  const uint64_t bits = (value & low_mask(width)) << offset % 32;
  words[offset / 32] |= low_word(bits);
  if (offset % 32 + width > 32) words[offset / 32 + 1] |= high_word(bits);
}

struct NamedValue {
  std::string_view name;
  uint32_t value;
};

struct Field {
  std::string_view name;
  uint16_t offset;
  uint16_t width;
  std::span<const NamedValue> values;  // If it holds an enum.
  const Field* parts;                  // If it holds another layout.
  size_t part_count;
};

struct Layout {
  std::string_view name;
  uint32_t number;  // The opcode of a packet, or the address of a register.
  uint32_t count;   // Of registers in a row that share this layout.
  uint32_t dwords;
  bool has_tail;  // Whether more dwords may follow.
  std::span<const Field> fields;
};

// Appends " name=value" for each field that is not zero, and then any bits outside the fields.
void append_fields(std::string& text, const Layout& layout, const uint32_t* words);

// Names a set bit outside the fields, or a value outside a field's enum. Empty if there is none.
std::string find_undeclared(const Layout& layout, const uint32_t* words);

}  // namespace scoria::hw
