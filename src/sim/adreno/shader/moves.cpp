// Category 1: moves and conversions.
#include <algorithm>
#include <cmath>

#include "sim/adreno/shader/wave.h"
#include "sim/core/floats.h"
#include "sim/core/job.h"

namespace scoria::sim::adreno {
namespace {

using isa::Rounding;
using isa::Type;

// A byte is extended with its sign, whatever the name of its type.
double value_of(uint32_t bits, Type type) {
  switch (type) {
    case Type::f16:
      return half_to_float(flush16(bits));
    case Type::f32:
      return std::bit_cast<float>(flush32(bits));
    case Type::s16:
      return static_cast<int16_t>(bits);
    case Type::s32:
      return static_cast<int32_t>(bits);
    case Type::u8:
    case Type::u8_32:
      return static_cast<int8_t>(bits);
    default:
      return bits;
  }
}

// Exact, as only integers are left to round: a half has fewer bits.
uint32_t to_single(double value, Rounding rounding) {
  const auto nearest = static_cast<float>(value);
  const auto bits = std::bit_cast<uint32_t>(nearest);
  const bool is_inexact = nearest < value || nearest > value;  // Not for a NaN.
  if (rounding == Rounding::even || !is_inexact) return bits;
  const bool outward = rounding == (value < 0 ? Rounding::neg_infinity : Rounding::pos_infinity);
  const bool went_outward = std::fabs(nearest) > std::fabs(value);
  return bits + outward - went_outward;
}

uint32_t to_half(double value, Rounding rounding) {
  constexpr FloatRounding kRoundings[] = {FloatRounding::toward_zero, FloatRounding::nearest_even,
                                          FloatRounding::up, FloatRounding::down};
  return flush16(float_to_half(value, kRoundings[static_cast<unsigned>(rounding)]));
}

// Saturates.
uint32_t float_to_integer(double value, Type type, Rounding rounding) {
  if (std::isnan(value)) return 0;
  if (rounding == Rounding::even) value = std::nearbyint(value);
  if (rounding == Rounding::pos_infinity) value = std::ceil(value);
  if (rounding == Rounding::neg_infinity) value = std::floor(value);
  const double range = isa::is_half(type) ? 0x1p16 : 0x1p32;
  const double least = type == Type::s16 || type == Type::s32 ? -range / 2 : 0;
  return static_cast<int64_t>(std::clamp(value, least, least + range - 1));
}

uint32_t convert(uint32_t bits, const isa::Instruction& move) {
  const double value = value_of(bits, move.source_type);
  if (move.type == Type::f32) return to_single(value, move.rounding);
  if (move.type == Type::f16) return to_half(value, move.rounding);
  if (isa::is_float(move.source_type)) return float_to_integer(value, move.type, move.rounding);
  const auto whole = static_cast<uint32_t>(static_cast<int64_t>(value));
  return move.type >= Type::u8 ? whole & 0xff : whole;
}

void read_converted(Wave& wave, const isa::Instruction& move, const isa::Operand& operand,
                    unsigned repeat, unsigned lateness, Lanes& values) {
  const Domain domain = isa::is_float(move.source_type) ? Domain::floats : Domain::bits;
  const Lanes& source = wave.read_source(operand, repeat, domain, values, lateness);
  const bool widens =
      move.source_type == Type::u16 && (move.type == Type::u32 || move.type == Type::s32);
  if (move.type != move.source_type && !widens) {
    for (size_t lane = wave.first_lane; lane < wave.end_lane; ++lane)
      values[lane] = convert(source[lane], move);
  } else if (&source != &values) {
    std::copy(source.begin() + wave.first_lane, source.begin() + wave.end_lane,
              values.begin() + wave.first_lane);
  }
}

void move(Wave& wave, const Step& step) {
  const isa::Instruction& instruction = step.instruction;
  for (unsigned repeat = 0; repeat <= instruction.repeat; ++repeat) {
    Lanes values;
    read_converted(wave, instruction, instruction.sources[0], repeat, 0, values);
    wave.write_result(instruction.results[0], repeat, values);
  }
}

// All sources are read before any result is written, one of each in a cycle. An operand without a
// slot of its own follows the first.
template <unsigned kCount>
void move_in_parallel(Wave& wave, const Step& step) {
  const auto pick = [](const auto& operands, unsigned index) {
    if (operands[index].kind != isa::Kind::none) return operands[index];
    return isa::reg(operands[0].value + index, operands[0].half);
  };
  std::array<Lanes, kCount> values;
  for (unsigned index = 0; index < kCount; ++index)
    read_converted(wave, step.instruction, pick(step.instruction.sources, index), 0, index,
                   values[index]);
  for (unsigned index = 0; index < kCount; ++index)
    wave.write_result(pick(step.instruction.results, index), 0, values[index]);
}

void move_mask(Wave& wave, const Step& step) {
  if (wave.pixels.lost_helpers)
    wave.job().report(Check::derivative, "helpers take part in a ballot, and (eq) has ended them");
  const Fibers mask =
      wave.active & ~(wave.job().options().ballots_omit_killed ? wave.pixels.killed : 0);
  for (unsigned word = 0; word <= step.instruction.repeat; ++word) {
    Lanes values;
    values[wave.first_lane] = static_cast<uint32_t>(mask >> 32 * word);
    wave.write_result(step.instruction.results[0], word, values);
  }
}

}  // namespace

void add_moves(Behaviours& all) {
  all[isa::Opcode::mov].run = move;
  all[isa::Opcode::swz].run = move_in_parallel<2>;
  all[isa::Opcode::gat].run = all[isa::Opcode::sct].run = move_in_parallel<4>;
  all[isa::Opcode::movmsk].run = move_mask;
}

}  // namespace scoria::sim::adreno
