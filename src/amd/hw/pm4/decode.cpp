#include "amd/hw/pm4/decode.h"

#include <algorithm>

#include "amd/gfx11/hw/layouts.h"
#include "amd/gfx9/hw/layouts.h"
#include "util/text.h"

namespace scoria::amd::pm4 {
namespace {

struct Tables {
  std::span<const hw::Layout> (*packets)();
  std::span<const hw::Layout> (*registers)();
};

constexpr Tables kTables[kGenerationCount] = {{packet_layouts, register_layouts},
                                              {gfx9::packet_layouts, gfx9::register_layouts},
                                              {gfx11::packet_layouts, gfx11::register_layouts}};

void append_register(std::string& text, Generation generation, uint32_t address, uint32_t value) {
  text += "\n          ";
  register_table(generation).append_setting(text, address, value);
}

void append_registers(std::string& text, Generation generation, const RegisterSpace& space,
                      std::span<const uint32_t> body) {
  const SetShRegIndex packet = SetShRegIndex::unpack(body.data());
  if (packet.index != 0) append(text, " index={}", packet.index);
  uint32_t offset = packet.offset;
  for (const uint32_t value : body.subspan(1)) {
    append_register(text, generation, space.address_of(offset++), value);
  }
}

}  // namespace

hw::PacketTable packet_table(Generation generation) {
  return {kTables[static_cast<size_t>(generation)].packets()};
}

hw::RegisterTable register_table(Generation generation) {
  return {kTables[static_cast<size_t>(generation)].registers(), sizeof(uint32_t)};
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

std::string describe_packet(Generation generation, std::span<const uint32_t> packet) {
  const Header header = Header::from_word(packet[0]);
  if (header.type != kPacketType) return fmt::format("not a packet: {:08x}", packet[0]);
  const std::span<const uint32_t> body = packet.subspan(1);
  std::string text(packet_table(generation).name(header.opcode));
  if (text.empty()) append(text, "opcode {:#x}", header.opcode);
  if (header.predicate) text += " (predicated)";

  const hw::Layout* layout = packet_table(generation).find(header.opcode, body.size());
  if (body.size() < body_dwords(packet[0])) {
    append(text, " (cut short: {} of {} dwords)", body.size(), body_dwords(packet[0]));
  } else if (!layout) {
    hw::append_words(text, body);
  } else if (const RegisterSpace* space = space_set_by(static_cast<Opcode>(header.opcode))) {
    append_registers(text, generation, *space, body);
  } else if (gfx11::Opcode(header.opcode) == gfx11::Opcode::set_context_reg_pairs_packed) {
    for_each_packed_register(body.subspan(1), [&](uint32_t offset, uint32_t value) {
      append_register(text, generation, kContextSpace.address_of(offset), value);
    });
  } else {
    hw::append_fields(text, *layout, body.data());
    hw::append_words(text, body.subspan(layout->dwords));
  }
  return text;
}

std::string describe_stream(Generation generation, std::span<const uint32_t> stream) {
  std::string text;
  for (size_t at = 0; at < stream.size();) {
    const bool is_packet = Header::from_word(stream[at]).type == kPacketType;
    const size_t wanted = 1 + (is_packet ? body_dwords(stream[at]) : 0);
    const size_t length = std::min(wanted, stream.size() - at);
    append(text, "{:6}  {}\n", at, describe_packet(generation, stream.subspan(at, length)));
    at += length;
  }
  return text;
}

}  // namespace scoria::amd::pm4
