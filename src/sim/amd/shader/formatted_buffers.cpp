// Buffer loads and stores that convert. MUBUF takes the format and the swizzle from the descriptor;
// MTBUF has its own format and no swizzle.
#include "sim/amd/shader/descriptor.h"
#include "sim/amd/shader/texel_registers.h"

namespace scoria::sim::amd {
namespace {

class FormattedAccess {
 public:
  FormattedAccess(Wave& wave, const Step& step)
      : wave_(wave), step_(step), addressing_(wave, step) {
    const BufferResource& buffer = addressing_.buffer();
    const bool typed = isa::info(step.instruction.opcode).format == isa::Format::mtbuf;
    const auto number =
        typed
            ? descriptors_of(*wave.program->gpu).instruction_format(step.instruction.memory.format)
            : buffer.format;
    format_ = format_of(number);
    swizzle_ = typed ? kIdentity : swizzle_of(buffer);
    if (!format_.valid() && (typed || number != pm4::TexelFormat::invalid)) {
      wave.job->report(Check::opcode, "the buffer's format is unknown");
    }
    if (buffer.swizzle_enable)
      wave.job->stop("opcode check: swizzled texel buffers are not simulated");
  }

  void load() {
    const TexelRegisters result = registers(step_.results[0].code);
    for_each_bit(wave_.exec(), [&](unsigned lane) {
      Texel texel = {};
      if (const std::optional<uint64_t> address = locate(lane)) {
        std::array<std::byte, kMaxBlockBytes> bytes;
        wave_.job->read(Cache::vector, *address, bytes.data(), format_.bytes);
        texel = decode(format_, bytes.data());
      }
      result.write(wave_, lane, swizzled(texel, swizzle_, format_.one()));
    });
  }

  void store() {
    const TexelRegisters data = registers(step_.operands[isa::kData].code);
    for_each_bit(wave_.exec(), [&](unsigned lane) {
      const std::optional<uint64_t> address = locate(lane);
      if (!address) return;
      std::array<std::byte, kMaxBlockBytes> bytes = {};
      encode(format_, unswizzled(data.read(wave_, lane), swizzle_), bytes.data());
      wave_.job->write(Cache::vector, *address, bytes.data(), format_.bytes);
    });
  }

 private:
  TexelRegisters registers(isa::Code first) const {
    const TexelTransfer transfer = step_.behaviour->texels;
    return {first, transfer.components, transfer.halves, format_.numeric(),
            transfer.from_upper_half};
  }

  // Nothing if the element is out of range.
  std::optional<uint64_t> locate(unsigned lane) const {
    const auto [address, room] = addressing_.locate(lane);
    const BufferResource& buffer = addressing_.buffer();
    const bool whole = buffer.checks_whole_access || buffer.out_of_bounds == pm4::OutOfBounds::raw;
    if (!format_.valid() || room < (whole ? format_.bytes : 1U)) return std::nullopt;
    const unsigned bits = format_.channels[0].bits;
    const unsigned alignment = bits % 8 == 0 ? bits / 8 : format_.bytes;
    if (address % alignment != 0) {
      wave_.job->report(Check::address,
                        "lane {} converts an element at {:#x}, which is not aligned to {} bytes",
                        lane, address, alignment);
    }
    return address;
  }

  Wave& wave_;
  const Step& step_;
  const BufferAddressing addressing_;
  Format format_;
  Swizzle swizzle_;
};

template <bool kLoads>
void run_access(Wave& wave, const Step& step) {
  if (wave.exec() != 0) {
    for (const unsigned slot : {isa::kAddress, isa::kScalarBase, isa::kScalarOffset})
      wave.check_written(step.operands[slot].range());
    FormattedAccess access(wave, step);
    kLoads ? access.load() : access.store();
  }
  kLoads ? wave.issue(Queue::vector_load) : wave.issue_store();
}

}  // namespace

void define_formatted_buffers(Behaviours& table) {
  constexpr std::string_view kComponents = "xyzw";
  for (const std::string_view prefix : {"buffer", "tbuffer"}) {
    for (const bool halves : {false, true}) {
      for (unsigned count = 1; count <= kComponents.size(); ++count) {
        const TexelTransfer texels = {static_cast<uint8_t>(low_mask(count)), halves};
        const std::string_view size = halves ? "d16_" : "";
        table.define({prefix, "_load_format_", size, kComponents.substr(0, count)},
                     {.run = run_access<true>, .texels = texels, .queue = Queue::vector_load});
        table.define({prefix, "_store_format_", size, kComponents.substr(0, count)},
                     {.run = run_access<false>, .texels = texels});
      }
    }
  }
  constexpr TexelTransfer kUpperHalf = {.components = 1, .halves = true, .from_upper_half = true};
  table[isa::Opcode::buffer_load_format_d16_hi_x] = {
      .run = run_access<true>, .texels = kUpperHalf, .queue = Queue::vector_load};
  table[isa::Opcode::buffer_store_format_d16_hi_x] = {.run = run_access<false>,
                                                      .texels = kUpperHalf};
}

}  // namespace scoria::sim::amd
