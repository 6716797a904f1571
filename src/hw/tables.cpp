#include "hw/tables.h"

#include <algorithm>

#include "util/text.h"

namespace scoria::hw {

const Layout* PacketTable::find(uint32_t opcode, size_t body_dwords) const {
  for (const Layout& layout : layouts) {
    const bool fits = layout.has_tail ? body_dwords >= layout.dwords : body_dwords == layout.dwords;
    if (layout.number == opcode && fits) return &layout;
  }
  return nullptr;
}

std::string_view PacketTable::name(uint32_t opcode) const {
  for (const Layout& layout : layouts) {
    if (layout.number == opcode) return layout.name;
  }
  return {};
}

const Layout* RegisterTable::find(uint32_t address) const {
  const auto found = std::partition_point(layouts.begin(), layouts.end(), [&](const auto& layout) {
    return layout.number + layout.count * stride <= address;
  });
  return found != layouts.end() && found->number <= address ? &*found : nullptr;
}

std::string RegisterTable::name(uint32_t address) const {
  const Layout* layout = find(address);
  if (!layout) return fmt::format("{:#x}", address);
  if (layout->count == 1) return std::string(layout->name);
  return fmt::format("{}[{}]", layout->name, (address - layout->number) / stride);
}

void RegisterTable::append_setting(std::string& text, uint32_t address, uint32_t value) const {
  text += name(address);
  if (const Layout* layout = find(address)) {
    append_fields(text, *layout, &value);
  } else {
    append(text, " value={:#x}", value);
  }
}

void append_words(std::string& text, std::span<const uint32_t> words) {
  constexpr size_t kMostShown = 16;
  for (const uint32_t word : words.first(std::min(words.size(), kMostShown))) {
    append(text, " {:08x}", word);
  }
  if (words.size() > kMostShown) append(text, " ... ({} dwords)", words.size());
}

}  // namespace scoria::hw
