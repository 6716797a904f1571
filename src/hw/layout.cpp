#include "hw/layout.h"

#include "hw/tables.h"
#include "util/text.h"

namespace scoria::hw {
namespace {

uint32_t undeclared_bits(const Layout& layout, const uint32_t* words, unsigned dword) {
  uint32_t bits = words[dword];
  for_each_leaf(layout, [&](const Field& field, unsigned offset) {
    const uint64_t mask = low_mask(field.width) << offset % 32;
    if (offset / 32 == dword) bits &= ~low_word(mask);
    if (offset / 32 + 1 == dword) bits &= ~high_word(mask);
  });
  return bits;
}

}  // namespace

std::string_view value_name(const Field& field, uint64_t value) {
  for (const NamedValue& named : field.values) {
    if (named.value == value) return named.name;
  }
  return {};
}

void append_fields(std::string& text, const Layout& layout, const uint32_t* words) {
  for_each_leaf(layout, [&](const Field& field, unsigned offset) {
    const uint64_t value = extract(words, offset, field.width);
    if (const std::string_view name = value_name(field, value); !name.empty()) {
      append(text, " {}={}", field.name, name);
    } else if (value > 9) {
      append(text, " {}={:#x}", field.name, value);
    } else if (value != 0 && field.width == 1) {
      append(text, " {}", field.name);
    } else if (value != 0 || layout.fields.size() == 1) {
      append(text, " {}={}", field.name, value);
    }
  });
  for (unsigned dword = 0; dword < layout.dwords; ++dword) {
    const uint32_t bits = undeclared_bits(layout, words, dword);
    if (bits != 0) append(text, " unknown[{}]={:#x}", dword, bits);
  }
}

std::string find_undeclared(const Layout& layout, const uint32_t* words) {
  std::string found;
  for (unsigned dword = 0; dword < layout.dwords && found.empty(); ++dword) {
    const uint32_t bits = undeclared_bits(layout, words, dword);
    if (bits != 0) append(found, "unknown bits {:#x} in dword {}", bits, dword);
  }
  for_each_leaf(layout, [&](const Field& field, unsigned offset) {
    const uint64_t value = extract(words, offset, field.width);
    if (found.empty() && !field.values.empty() && value_name(field, value).empty()) {
      append(found, "unknown {} {}", field.name, value);
    }
  });
  return found;
}

}  // namespace scoria::hw
