// Buffer descriptors, and how MUBUF and MTBUF instructions find their addresses through them.
#pragma once

#include "sim/amd/descriptors.h"
#include "sim/amd/shader/wave.h"
#include "sim/core/job.h"

namespace scoria::sim::amd {

// From the four scalar registers of an operand.
inline BufferResource buffer_descriptor(const Wave& wave, const Operand& operand,
                                        bool indexed = false) {
  return descriptors_of(*wave.program->gpu).buffer(&wave.sgprs[operand.code], indexed);
}

// Scratch memory interleaves the lanes in pieces of this size.
constexpr uint32_t kElementBytes = 4;

inline uint64_t interleaved(uint64_t offset, uint64_t index, uint64_t index_stride,
                            uint32_t piece = kElementBytes) {
  return (offset / piece * index_stride + index) * piece + offset % piece;
}

class BufferAddressing {
 public:
  struct Location {
    uint64_t address;
    uint64_t room;  // The bytes from there on at which a dword may start.
  };

  BufferAddressing(const Wave& wave, const Step& step)
      : wave_(wave),
        buffer_(buffer_descriptor(wave, step.operands[isa::kScalarBase],
                                  step.instruction.memory.idxen)),
        fields_(step.instruction.memory),
        address_(step.operands[isa::kAddress].code),
        scalar_offset_(wave.scalar(step.operands[isa::kScalarOffset])),
        index_stride_(8U << buffer_.index_stride),
        transfer_(step.behaviour->transfer) {
    if (buffer_.type != 0) wave.job->report(Check::opcode, "the descriptor is not a buffer's");
  }

  const BufferResource& buffer() const { return buffer_; }
  uint64_t dword_stride() const {
    const bool splits = buffer_.swizzle_enable && buffer_.swizzle_bytes == 4;
    return (splits ? index_stride_ : 1) * uint64_t{4};
  }
  // How many bytes of room a dword, or a smaller access, needs to be in range.
  uint32_t least_room() const {
    return buffer_.checks_whole_access ? transfer_.bytes_per_register() : 1;
  }

  Location locate(unsigned lane) const {
    const uint32_t index =
        (fields_.idxen ? wave_.vector(address_)[lane] : 0) + (buffer_.add_tid_enable ? lane : 0);
    const uint32_t offset =
        (fields_.offen ? wave_.vector(address_ + fields_.idxen)[lane] : 0) + fields_.offset;
    if (buffer_.swizzle_enable) {
      const uint64_t position =
          scalar_offset_ + uint64_t{index - index % index_stride_} * buffer_.stride +
          interleaved(offset, index % index_stride_, index_stride_, buffer_.swizzle_bytes);
      if (buffer_.swizzle_bytes > 4 &&
          offset % buffer_.swizzle_bytes + transfer_.bytes > buffer_.swizzle_bytes) {
        wave_.job->report(Check::address,
                          "lane {} accesses two pieces of a swizzled buffer at once", lane);
      }
      return {buffer_.address + position, room(index, offset, position)};
    }
    const uint64_t position = scalar_offset_ + offset;
    return {buffer_.address + position + uint64_t{index} * buffer_.stride,
            room(index, offset, position)};
  }

 private:
  uint64_t room(uint32_t index, uint32_t offset, uint64_t position) const {
    constexpr uint64_t kUnlimited = UINT32_MAX;
    // An all-zero format marks a descriptor that is not bound.
    if (buffer_.format == pm4::TexelFormat::invalid && !buffer_.add_tid_enable) return 0;
    switch (buffer_.out_of_bounds) {
      case pm4::OutOfBounds::structured_with_offset:
        return index < buffer_.records && offset < buffer_.stride ? buffer_.stride - offset : 0;
      case pm4::OutOfBounds::structured:
        return index < buffer_.records ? kUnlimited : 0;
      case pm4::OutOfBounds::disabled:
        return buffer_.records != 0 ? kUnlimited : 0;
      default:
        return position < buffer_.records ? buffer_.records - position : 0;
    }
  }

  const Wave& wave_;
  const BufferResource buffer_;
  const isa::MemoryFields fields_;
  const isa::Code address_;
  const uint64_t scalar_offset_;
  const uint32_t index_stride_;
  const Transfer transfer_;
};

}  // namespace scoria::sim::amd
