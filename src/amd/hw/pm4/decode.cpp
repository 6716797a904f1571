#include "amd/hw/pm4/decode.h"

#include <algorithm>

#include "util/text.h"

namespace scoria::amd::pm4 {
namespace {

void append_registers(std::string& text, const RegisterSpace& space,
                      std::span<const uint32_t> body) {
  const SetShRegIndex packet = SetShRegIndex::unpack(body.data());
  if (packet.index != 0) append(text, " index={}", packet.index);
  uint32_t offset = packet.offset;
  for (const uint32_t value : body.subspan(1)) {
    text += "\n          ";
    register_table().append_setting(text, space.address_of(offset++), value);
  }
}

}  // namespace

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
  std::string text(packet_table().name(header.opcode));
  if (text.empty()) append(text, "opcode {:#x}", header.opcode);
  if (header.predicate) text += " (predicated)";

  const hw::Layout* layout = packet_table().find(header.opcode, body.size());
  if (body.size() < body_dwords(packet[0])) {
    append(text, " (cut short: {} of {} dwords)", body.size(), body_dwords(packet[0]));
  } else if (!layout) {
    hw::append_words(text, body);
  } else if (const RegisterSpace* space = space_set_by(static_cast<Opcode>(header.opcode))) {
    append_registers(text, *space, body);
  } else {
    hw::append_fields(text, *layout, body.data());
    hw::append_words(text, body.subspan(layout->dwords));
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
