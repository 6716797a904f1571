// What each opcode does. The ISA table gives the simulator names, encodings and operand types;
// implicit operands and wait classes are stated here again, so that a mistake in the table shows.
#pragma once

#include <string_view>

#include "sim/amd/shader/float_mode.h"
#include "sim/amd/shader/scoreboard.h"

namespace scoria::sim::amd {

struct Step;
struct Wave;
struct KernelInputs;
struct KernelOutputs;

using Handler = void (*)(Wave& wave, const Step& step);

struct ScalarInputs {
  uint64_t a;
  uint64_t b;
  uint64_t old;  // What the result register holds.
  bool& scc;
};
using ScalarFunction = uint64_t (*)(ScalarInputs in);

// Computes one block of lanes, starting at `first`.
using Kernel = void (*)(const KernelInputs& in, KernelOutputs& out, unsigned first);

struct AtomicInputs {
  uint64_t old;
  uint64_t data;
  uint64_t second_data;
  FloatMode mode;
};
using AtomicFunction = uint64_t (*)(const AtomicInputs& in);

// How the data of a load or store lies in registers.
struct Transfer {
  enum Part : uint8_t { whole, low_half, high_half };

  uint8_t bytes = 4;
  bool is_signed = false;
  Part part = whole;

  unsigned dwords() const { return (bytes + 3U) / 4; }
  unsigned bytes_per_register() const { return bytes < 4 ? bytes : 4; }

  uint32_t stored(uint32_t value) const { return part == high_half ? value >> 16 : value; }
  uint32_t loaded(uint32_t raw, uint32_t old) const {
    if (is_signed) raw = bytes == 1 ? static_cast<int8_t>(raw) : static_cast<int16_t>(raw);
    if (part == whole) return raw;
    return part == low_half ? (old & 0xffff0000) | (raw & 0xffff) : (old & 0xffff) | raw << 16;
  }
};

// The components of a formatted buffer access.
struct TexelTransfer {
  uint8_t components = 0;  // A bit for each.
  bool halves = false;
  bool from_upper_half = false;
};

// What the address of an image instruction holds besides the coordinates.
struct ImageOperands {
  enum class Result : uint8_t { texel, gather, level_of_detail };
  enum class Level : uint8_t { zero, given, gradients, implicit };

  Result result = Result::texel;
  Level level = Level::zero;
  bool offset = false;
  bool bias = false;
  bool reference = false;
  bool min_level = false;
  bool half_gradients = false;
};

struct Behaviour {
  Handler run = nullptr;

  // Whichever of these the handler needs.
  ScalarFunction scalar = nullptr;
  Kernel kernel = nullptr;
  Kernel saturating_kernel = nullptr;  // For an integer operation with clamp.
  AtomicFunction atomic = nullptr;
  AtomicFunction wide_atomic = nullptr;  // For an image, whose mask gives the size.
  Transfer transfer;
  TexelTransfer texels;
  ImageOperands image;
  uint16_t offset_scale = 0;  // If an LDS access has two offsets, the bytes that they count.

  Queue queue = Queue::none;
  bool result_is_last_operand = false;
  bool reads_vcc = false;
  bool reads_m0 = false;
  bool writes_exec = false;  // Without naming it.
  bool transcendental = false;
  bool keeps_upper_half = false;  // Even where other short encodings clear it.
  bool picks_own_lanes = false;   // The handler checks its vector registers for pending loads.
  uint8_t most_scalar_operands = 2;
};

class Behaviours {
 public:
  Behaviour& operator[](isa::Opcode opcode) { return by_opcode_[static_cast<unsigned>(opcode)]; }
  const Behaviour& operator[](isa::Opcode opcode) const {
    return by_opcode_[static_cast<unsigned>(opcode)];
  }

  // For families of opcodes. Does nothing if the parts spell no mnemonic.
  void define(std::initializer_list<std::string_view> name_parts, const Behaviour& behaviour);

 private:
  std::array<Behaviour, isa::kOpcodeCount> by_opcode_;
};

// Its handler is null if the simulator cannot run the opcode.
const Behaviour& behaviour_of(isa::Opcode opcode);

// One for each topic's file.
void define_control(Behaviours& table);
void define_scalar_alu(Behaviours& table);
void define_scalar_memory(Behaviours& table);
void define_vector_floats(Behaviours& table);
void define_vector_conversions(Behaviours& table);
void define_vector_integers(Behaviours& table);
void define_vector_comparisons(Behaviours& table);
void define_cross_lane(Behaviours& table);
void define_vector_memory(Behaviours& table);
void define_lds(Behaviours& table);
void define_formatted_buffers(Behaviours& table);
void define_image_accesses(Behaviours& table);
void define_sampling(Behaviours& table);
void define_graphics(Behaviours& table);
void define_interpolation(Behaviours& table);

}  // namespace scoria::sim::amd
