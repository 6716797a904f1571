#include "amd/hw/pm4/decode.h"

#include <algorithm>

#include "util/text.h"

namespace scoria::amd::pm4 {
namespace {

constexpr size_t kLongestTailShown = 16;

void append_words(std::string& text, std::span<const uint32_t> words) {
  for (const uint32_t word : words.first(std::min(words.size(), kLongestTailShown))) {
    append(text, " {:08x}", word);
  }
  if (words.size() > kLongestTailShown) append(text, " ... ({} dwords)", words.size());
}

void append_registers(std::string& text, const RegisterSpace& space,
                      std::span<const uint32_t> body) {
  const SetShRegIndex packet = SetShRegIndex::unpack(body.data());
  if (packet.index != 0) append(text, " index={}", packet.index);
  uint32_t offset = packet.offset;
  for (const uint32_t& value : body.subspan(1)) {
    const uint32_t address = space.address_of(offset++);
    append(text, "\n          {}", register_name(address));
    if (const hw::Layout* layout = find_register(address)) {
      hw::append_fields(text, *layout, &value);
    } else {
      append(text, " value={:#x}", value);
    }
  }
}

}  // namespace

const hw::Layout* find_packet(uint32_t opcode, size_t body_dwords) {
  for (const hw::Layout& layout : packet_layouts()) {
    const bool fits = layout.has_tail ? body_dwords >= layout.dwords : body_dwords == layout.dwords;
    if (layout.number == opcode && fits) return &layout;
  }
  return nullptr;
}

std::string_view packet_name(uint32_t opcode) {
  for (const hw::Layout& layout : packet_layouts()) {
    if (layout.number == opcode) return layout.name;
  }
  return {};
}

const hw::Layout* find_register(uint32_t address) {
  const std::span<const hw::Layout> layouts = register_layouts();
  const auto found = std::partition_point(layouts.begin(), layouts.end(), [&](const auto& layout) {
    return layout.number + layout.count * 4 <= address;
  });
  return found != layouts.end() && found->number <= address ? &*found : nullptr;
}

std::string register_name(uint32_t address) {
  const hw::Layout* layout = find_register(address);
  if (!layout) return fmt::format("{:#x}", address);
  if (layout->count == 1) return std::string(layout->name);
  return fmt::format("{}[{}]", layout->name, (address - layout->number) / 4);
}

const RegisterSpace* space_set_by(Opcode opcode) {
  switch (opcode) {
    case Opcode::set_context_reg:
      return &kContextSpace;
    case Opcode::set_sh_reg:
    case Opcode::set_sh_reg_index:
      return &kShSpace;
    case Opcode::set_uconfig_reg:
    case Opcode::set_uconfig_reg_index:
      return &kUconfigSpace;
    default:
      return nullptr;
  }
}

std::string describe_packet(std::span<const uint32_t> packet) {
  const Header header = Header::from_word(packet[0]);
  if (header.type != kPacketType) return fmt::format("not a packet: {:08x}", packet[0]);
  const std::span<const uint32_t> body = packet.subspan(1);
  std::string text(packet_name(header.opcode));
  if (text.empty()) append(text, "opcode {:#x}", header.opcode);
  if (header.predicate) text += " (predicated)";

  const hw::Layout* layout = find_packet(header.opcode, body.size());
  if (body.size() < body_dwords(packet[0])) {
    append(text, " (cut short: {} of {} dwords)", body.size(), body_dwords(packet[0]));
  } else if (!layout) {
    append_words(text, body);
  } else if (const RegisterSpace* space = space_set_by(static_cast<Opcode>(header.opcode))) {
    append_registers(text, *space, body);
  } else {
    hw::append_fields(text, *layout, body.data());
    append_words(text, body.subspan(layout->dwords));
  }
  return text;
}

std::string describe_stream(std::span<const uint32_t> stream) {
  std::string text;
  for (size_t at = 0; at < stream.size();) {
    const bool is_packet = Header::from_word(stream[at]).type == kPacketType;
    const size_t wanted = 1 + (is_packet ? body_dwords(stream[at]) : 0);
    const size_t length = std::min(wanted, stream.size() - at);
    append(text, "{:6}  {}\n", at, describe_packet(stream.subspan(at, length)));
    at += length;
  }
  return text;
}

}  // namespace scoria::amd::pm4
