// PM4, the language of AMD's command processors. pm4.layouts declares a struct for each packet,
// register and descriptor:
//
//     encode(DispatchDirect{.x = 4, .y = 1, .z = 1, .initiator = {.compute_shader_en = true}})
//     ComputePgmRsrc2{.user_sgpr = 2, .tgid_x_en = true}.word()
//     BufferDescriptor::unpack(words).records
#pragma once

#include <array>
#include <cstdint>

#include "amd/hw/pm4/layouts.h"

namespace scoria::amd::pm4 {

constexpr uint32_t kPacketType = 3;
// A NOP with the largest count has no body. It pads a stream by one dword.
constexpr uint32_t kPadding = 0xffff1000;
constexpr uint32_t kIndirectBufferAlignmentDwords = 8;

constexpr uint32_t kProgramAlignment = 256;
constexpr uint32_t kLdsGranuleBytes = 512;       // Of ComputePgmRsrc2::lds_size.
constexpr uint32_t kScratchGranuleBytes = 1024;  // Of ComputeTmpringSize::wavesize.
constexpr uint32_t kSharedVgprGranule = 8;       // Of ComputePgmRsrc3::shared_vgpr_cnt.
// ComputePgmRsrc1::vgprs counts in these, less one.
constexpr uint32_t vgpr_granule(uint32_t wave_size) { return wave_size == 32 ? 8 : 4; }

// The registers that one kind of SET packet reaches.
struct RegisterSpace {
  uint32_t begin;
  uint32_t end;

  constexpr bool contains(uint32_t address) const { return address >= begin && address < end; }
  constexpr uint32_t offset_of(uint32_t address) const { return (address - begin) / 4; }
  constexpr uint32_t address_of(uint32_t offset) const { return begin + offset * 4; }
};

constexpr RegisterSpace kShSpace = {0xb000, 0xc000};
constexpr RegisterSpace kComputeSpace = {0xb800, 0xc000};  // A part of the above.
constexpr RegisterSpace kContextSpace = {0x28000, 0x29000};
constexpr RegisterSpace kUconfigSpace = {0x30000, 0x40000};

struct PacketOptions {
  uint32_t tail_dwords = 0;  // That the caller puts after the packet: values or data.
  bool compute = false;      // Must be set on dispatches, and on their SET_BASE.
  bool predicate = false;
};

// The header and the fields.
template <typename Packet>
constexpr std::array<uint32_t, Packet::kDwords + 1> encode(const Packet& packet,
                                                           PacketOptions options = {}) {
  std::array<uint32_t, Packet::kDwords + 1> words = {
      Header{.predicate = options.predicate,
             .compute = options.compute,
             .opcode = static_cast<uint32_t>(Packet::kOpcode),
             .count = Packet::kDwords + options.tail_dwords - 1,
             .type = kPacketType}
          .word()};
  uint32_t* next = words.data() + 1;
  for (const uint32_t word : packet.pack()) *next++ = word;
  return words;
}

}  // namespace scoria::amd::pm4
