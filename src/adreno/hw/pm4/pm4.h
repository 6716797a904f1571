// PM4, the language of Adreno's command processor. A type-4 packet sets consecutive registers, and
// a type-7 packet is a command. pm4.layouts declares a struct for each command, register and
// descriptor:
//
//     packets.set(SpCsInstrlen{.lines = 2});
//     packets.add(CpExecCs{.x = 4, .y = 1, .z = 1});
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "adreno/hw/pm4/layouts.h"

namespace scoria::adreno::pm4 {

constexpr uint32_t kRegisterPacket = 4;
constexpr uint32_t kCommandPacket = 7;

constexpr uint32_t kVec4Bytes = 16;
constexpr uint32_t kInstructionLineBytes = 128;  // Also the alignment of a program.
constexpr uint32_t kConstantLengthVec4s = 4;     // The unit of HlsqCsCntl::constant_length.
constexpr uint32_t kLocalGranuleBytes = 1024;    // Of SpCsCtrlReg1::shared_size.
constexpr uint32_t kFiberGranuleBytes = 512;     // Of SpCsPvtMemParam::size_per_fiber.
constexpr uint32_t kCoreGranuleBytes = 4096;     // Of SpCsPvtMemSize::size_per_core.
constexpr uint32_t kStackGranuleBytes = 2048;    // Of SpCsPvtMemHwStackOffset::offset.
constexpr uint32_t kBindlessBaseCount = SpCsBindlessBase::kCount / BindlessBase::kDwords;
constexpr uint32_t kBindlessDescriptorBytes = 64;
constexpr uint32_t kSurfaceAlignment = 64;  // Of what a blit or a storage descriptor points at.
constexpr uint32_t kLongestBlit = 1 << 14;  // In texels, from the start of the surface.
constexpr uint32_t kPageBytes = 4096;       // The unit of TextureDescriptor::array_pitch.
constexpr uint32_t kLodFractionBits = 8;    // In descriptors, and in the results of getlod.
constexpr uint32_t kNoLocation = 0xff;      // Of a vertex's outputs.

// Values of RB_2D_UNKNOWN_8C01, for a surface of depth and stencil that is blitted as rgba8_unorm.
constexpr uint32_t kBlitKeepsStencil = 0x08000041;
constexpr uint32_t kBlitKeepsDepth = 0x00084001;

constexpr uint32_t vec4s_in(ConstantRam ram) {
  return ram == ConstantRam::vec4s_512 ? 512 : 128 + 64 * static_cast<uint32_t>(ram);
}

constexpr bool odd_parity_bit(uint32_t value) { return std::popcount(value) % 2 == 0; }

constexpr uint32_t register_header(uint32_t address, uint32_t count) {
  return Type4Header{count, odd_parity_bit(count), address, odd_parity_bit(address),
                     kRegisterPacket}
      .word();
}

constexpr uint32_t command_header(uint32_t opcode, uint32_t count) {
  return Type7Header{count, odd_parity_bit(count), opcode, odd_parity_bit(opcode), kCommandPacket}
      .word();
}

// A short run of packets. It needs no GPU, so what builds one is a pure function.
class Packets {
 public:
  template <typename Packet>
  Packets& add(const Packet& packet, std::span<const uint32_t> tail = {}) {
    push(command_header(static_cast<uint32_t>(Packet::kOpcode),
                        Packet::kDwords + static_cast<uint32_t>(tail.size())));
    return append(packet.pack()).append(tail);
  }

  // Sets consecutive registers.
  Packets& set_words(uint32_t address, std::span<const uint32_t> values) {
    push(register_header(address, static_cast<uint32_t>(values.size())));
    return append(values);
  }

  // The same from their structs. The first gives the address.
  template <typename First, typename... Rest>
  Packets& set(const First& first, const Rest&... rest) {
    return set_words(First::kAddress, std::array{first.word(), rest.word()...});
  }

  // Likewise, where the first is one of an array.
  template <typename First, typename... Rest>
  Packets& set_at(uint32_t index, const First& first, const Rest&... rest) {
    return set_words(First::kAddress + index * First::kStep,
                     std::array{first.word(), rest.word()...});
  }

  // Sets a register that has the fields of another.
  template <typename Register>
  Packets& set_as(uint32_t address, const Register& value) {
    return set_words(address, std::array{value.word()});
  }

  // Gives several registers one value.
  template <typename... Others, typename Register>
  Packets& set_with_copies(const Register& value) {
    set(value);
    (set_as(Others::kAddress, value), ...);
    return *this;
  }

  template <typename RegisterPair>
  Packets& set_address(uint64_t address) {
    return set(RegisterPair{low_word(address)}, RegisterPair{high_word(address)});
  }

  Packets& append(std::span<const uint32_t> words) {
    for (const uint32_t word : words) push(word);
    return *this;
  }

  Packets& append(const Packets& other) { return append(other.words()); }

  std::span<const uint32_t> words() const { return {words_.data(), size_}; }

 private:
  void push(uint32_t word) { words_.at(size_++) = word; }

  std::array<uint32_t, 128> words_ = {};
  size_t size_ = 0;
};

}  // namespace scoria::adreno::pm4
