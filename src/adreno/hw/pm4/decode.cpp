#include "adreno/hw/pm4/decode.h"

#include "adreno/a7xx/hw/layouts.h"
#include "util/text.h"

namespace scoria::adreno::pm4 {
namespace {

struct Tables {
  std::span<const hw::Layout> (*packets)();
  std::span<const hw::Layout> (*registers)();
};

constexpr Tables kTables[kGenerationCount] = {{packet_layouts, register_layouts},
                                              {a7xx::packet_layouts, a7xx::register_layouts}};

std::string describe_registers(const hw::RegisterTable& table, uint32_t address,
                               std::span<const uint32_t> values) {
  std::string text = "set";
  for (size_t i = 0; i < values.size(); ++i) {
    text += i == 0 ? " " : "\n    ";
    table.append_setting(text, address++, values[i]);
  }
  return text;
}

std::string describe_command(const hw::PacketTable& table, uint32_t opcode,
                             std::span<const uint32_t> body) {
  std::string text(table.name(opcode));
  if (text.empty()) append(text, "opcode {:#x}", opcode);
  if (const hw::Layout* layout = table.find(opcode, body.size())) {
    hw::append_fields(text, *layout, body.data());
    body = body.subspan(layout->dwords);
  }
  hw::append_words(text, body);
  return text;
}

}  // namespace

hw::PacketTable packet_table(Generation generation) {
  return {kTables[static_cast<size_t>(generation)].packets()};
}

hw::RegisterTable register_table(Generation generation) {
  return {kTables[static_cast<size_t>(generation)].registers(), 1};
}

bool is_header(uint32_t word) {
  const Type4Header registers = Type4Header::from_word(word);
  const Type7Header command = Type7Header::from_word(word);
  return word == register_header(registers.address, registers.count) ||
         word == command_header(command.opcode, command.count);
}

uint32_t body_dwords(uint32_t header) {
  if (!is_header(header)) return 0;
  return packet_type(header) == kRegisterPacket ? Type4Header::from_word(header).count
                                                : Type7Header::from_word(header).count;
}

std::string describe_packet(Generation generation, std::span<const uint32_t> packet) {
  const uint32_t header = packet[0];
  if (!is_header(header)) return fmt::format("not a packet: {:08x}", header);
  const std::span<const uint32_t> body = packet.subspan(1);
  std::string text =
      packet_type(header) == kRegisterPacket
          ? describe_registers(register_table(generation), Type4Header::from_word(header).address,
                               body)
          : describe_command(packet_table(generation), Type7Header::from_word(header).opcode, body);
  if (body.size() < body_dwords(header)) {
    append(text, " (cut short: {} of {} dwords)", body.size(), body_dwords(header));
  }
  return text;
}

}  // namespace scoria::adreno::pm4
