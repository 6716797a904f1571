#include "sim/adreno/shader/wave.h"

#include <algorithm>

#include "adreno/hw/isa/assembly.h"
#include "sim/core/floats.h"
#include "sim/core/job.h"

namespace scoria::sim::adreno {
namespace {

constexpr unsigned kFirstSharedConstant = Stage::kFirstSharedVec4 * 4;
constexpr uint32_t kLowHalf = 0xffff;

constexpr unsigned shift_of(Register reg) { return reg.first_half() % 2 * 16; }

// Looking a fiber's bit up vectorises on processors that cannot shift each lane differently.
constexpr std::array<uint32_t, 32> kBits = [] {
  std::array<uint32_t, 32> bits = {};
  for (unsigned index = 0; index < bits.size(); ++index) bits[index] = 1U << index;
  return bits;
}();

}  // namespace

void Wave::set_active(Fibers fibers) {
  if (fibers == active) return;
  active = fibers;
  for (unsigned first = 0; first < stage().wave_size; first += kBits.size()) {
    const auto word = static_cast<uint32_t>(fibers >> first);
    uint32_t* lanes = &active_lanes[first];
    for (size_t bit = 0; bit < kBits.size(); ++bit) lanes[bit] = (word & kBits[bit]) != 0 ? ~0U : 0;
  }
}

void Wave::check_footprint(Register reg) const {
  if (reg.number >= isa::kRegisterCount || reg.first_half() / 2 < footprint) return;
  if (footprint != core->footprint) {
    job().report(Check::count, "an early preamble has only shared registers, and uses {}",
                 isa::register_name(reg.number, reg.half));
  } else {
    job().report(Check::count, "{} is beyond the footprint of {} vec4s that the shader declares",
                 isa::register_name(reg.number, reg.half), core->footprint / 4);
  }
}

void Wave::fill(Lanes& lanes, uint32_t value) const {
  std::fill(lanes.begin() + first_lane, lanes.begin() + end_lane, value);
}

void Wave::run_for(Fibers fibers, void (*run)(Wave&, const Step&), const Step& instruction) {
  const Fibers before = active;
  set_active(before & fibers);
  set_computed(active);
  run(*this, instruction);
  set_active(before);
}

void Wave::poke(Register reg, unsigned fiber, uint32_t value) {
  uint32_t& held = registers[reg.first_half() / 2][isa::is_shared(reg.number) ? 0 : fiber];
  const uint32_t mask = reg.half ? kLowHalf << shift_of(reg) : ~0U;
  held = (held & ~mask) | (value << shift_of(reg) & mask);
}

const Lanes& Wave::read(Register reg, Lanes& scratch, unsigned lateness) {
  const Aliases::Entry* alias = aliases.find(reg);
  if (alias == nullptr) [[likely]]
    return read_itself(reg, scratch, lateness);
  if (alias->source.kind == isa::Kind::reg)
    return read_itself(register_of(alias->source), scratch, lateness);
  return read_source(alias->source, 0, alias->domain, scratch);
}

const Lanes& Wave::read_itself(Register reg, Lanes& scratch, unsigned lateness) {
  check_footprint(reg);
  hazards.read(reg, active, lateness);
  const Lanes& held = registers[reg.first_half() / 2];
  if (isa::is_shared(reg.number)) {
    fill(scratch, peek(reg, 0));
  } else if (reg.half) {
    const unsigned shift = shift_of(reg);
    for (size_t lane = first_lane, end = end_lane; lane < end; ++lane)
      scratch[lane] = held[lane] >> shift & kLowHalf;
  } else {
    return held;
  }
  return scratch;
}

const Lanes& Wave::read_deciding(const isa::Operand& operand, Lanes& scratch) {
  if (operand.kind == isa::Kind::reg) {
    const Aliases::Entry* alias = aliases.find(register_of(operand));
    const isa::Operand& actual = alias != nullptr ? alias->source : operand;
    if (actual.kind == isa::Kind::reg) hazards.check_written(register_of(actual), computed);
  }
  return read_source(operand, 0, Domain::bits, scratch);
}

uint32_t Wave::read_a1() {
  Lanes scratch;
  return read_deciding(isa::reg(isa::kA1, true), scratch)[first_fiber(active)];
}

Fibers Wave::test(const isa::Operand& predicate, Fibers among) {
  const Register reg = register_of(predicate);
  hazards.check_written(reg, among);
  hazards.read(reg, among, 0);
  Fibers fibers = 0;
  for (unsigned first = 0; first < stage().wave_size; first += kBits.size()) {
    const uint32_t* lanes = &registers[reg.number][first];
    uint32_t word = 0;
    for (size_t bit = 0; bit < kBits.size(); ++bit)
      word |= (lanes[bit] != 0 ? ~0U : 0) & kBits[bit];
    fibers |= Fibers{word} << first;
  }
  return among & (predicate.neg ? ~fibers : fibers);
}

const uint32_t* Wave::find_constant(unsigned index) const {
  if (index < core->constants.size()) return &core->constants[index];
  const std::span<const uint32_t> shared = stage().shared_constants;
  return index - kFirstSharedConstant < shared.size() ? &shared[index - kFirstSharedConstant]
                                                      : nullptr;
}

uint32_t Wave::constant(unsigned index, bool half, Domain domain) const {
  const uint32_t value = peek_uniform(isa::constant(index, half), domain);
  if (half && !stage().constant_demotion) index /= 2;
  hazards.read_constant(index);
  if (find_constant(index) == nullptr) {
    job().report(Check::count, "c{}.{} is beyond the constant length of {} vec4s",
                 static_cast<int32_t>(index) >> 2, "xyzw"[index % 4], stage().constant_vec4s);
  }
  return value;
}

uint32_t Wave::peek_uniform(const isa::Operand& operand, Domain domain) const {
  const auto number = static_cast<unsigned>(operand.value);
  if (operand.kind == isa::Kind::immediate) return operand.half ? number & kLowHalf : number;
  const bool is_packed = operand.half && !stage().constant_demotion;
  const uint32_t* found = find_constant(is_packed ? number / 2 : number);
  const uint32_t value = found != nullptr ? *found : kPoison;
  if (!operand.half) return value;
  if (is_packed) return value >> number % 2 * 16 & kLowHalf;
  if (domain != Domain::floats) return value & kLowHalf;
  return float_to_half(std::bit_cast<float>(value), FloatRounding::toward_zero);
}

void Wave::for_each_index(int32_t offset, auto&& function) {
  Lanes scratch;
  const Lanes& a0 = read_deciding(isa::reg(isa::kA0, true), scratch);
  for (Fibers rest = computed; rest != 0;) {
    const uint32_t value = a0[first_fiber(rest)];
    Fibers same = 0;
    for_each_fiber(rest, [&](unsigned fiber) {
      if (a0[fiber] == value) same |= fiber_bit(fiber);
    });
    function(static_cast<int16_t>(value) + offset, same);
    rest &= ~same;
  }
}

bool Wave::is_in_file(int32_t index) const {
  if (static_cast<uint32_t>(index) < isa::kRegisterCount) return true;
  job().report(Check::count, "a0.x leads to component {}, which is outside the register file",
               index);
  return false;
}

const Lanes& Wave::read_source(const isa::Operand& operand, unsigned repeat, Domain domain,
                               Lanes& scratch, unsigned lateness) {
  const int32_t value = operand.value + static_cast<int32_t>(operand.advances ? repeat : 0);
  switch (operand.kind) {
    case isa::Kind::reg:
      return read({static_cast<unsigned>(value), operand.half}, scratch, lateness);
    case isa::Kind::constant:
      fill(scratch, constant(value, operand.half, domain));
      break;
    case isa::Kind::table_float:
      fill(scratch, operand.half ? isa::kFloatTable[operand.value].half
                                 : isa::kFloatTable[operand.value].full);
      break;
    case isa::Kind::relative_constant:
      for_each_index(value, [&](int32_t index, Fibers fibers) {
        const uint32_t found = constant(index, operand.half, domain);
        for_each_fiber(fibers, [&](unsigned fiber) { scratch[fiber] = found; });
      });
      break;
    case isa::Kind::relative_reg:
      fill(scratch, kPoison);
      for_each_index(value, [&](int32_t index, Fibers fibers) {
        if (!is_in_file(index)) return;
        const Register reg = {static_cast<unsigned>(index), operand.half};
        check_footprint(reg);
        hazards.read(reg, fibers, lateness);
        for_each_fiber(fibers, [&](unsigned fiber) { scratch[fiber] = peek(reg, fiber); });
      });
      break;
    default:
      fill(scratch, operand.half ? value & kLowHalf : value);
  }
  return scratch;
}

void Wave::write(Register reg, const Lanes& values) {
  check_footprint(reg);
  hazards.write(reg, active);
  if (isa::is_shared(reg.number)) {
    // Whether it is written when predication leaves no fiber on is not known.
    poke(reg, 0, computed != 0 ? values[first_lane] : kPoison);
    return;
  }
  Lanes& held = registers[reg.first_half() / 2];
  const unsigned shift = shift_of(reg);
  const uint32_t bits = reg.half ? kLowHalf << shift : ~0U;
  for (size_t lane = first_lane, end = end_lane; lane < end; ++lane)
    held[lane] ^= (held[lane] ^ values[lane] << shift) & bits & active_lanes[lane];
}

void Wave::write_result(const isa::Operand& operand, unsigned repeat, const Lanes& values) {
  const unsigned slots = step->unit == Unit::vector_alu ? 1 : 0;
  if (operand.kind == isa::Kind::reg) {
    hazards.pass(slots);
    write(register_of(operand) + repeat, values);
    return;
  }
  std::vector<std::pair<Register, Fibers>> targets;
  for_each_index(operand.value + static_cast<int32_t>(repeat), [&](int32_t index, Fibers fibers) {
    if (is_in_file(index))
      targets.push_back({{static_cast<unsigned>(index), operand.half}, fibers});
  });
  hazards.pass(slots);
  for (const auto& target : targets) {
    check_footprint(target.first);
    hazards.write(target.first, target.second);
    for_each_fiber(target.second,
                   [&](unsigned fiber) { poke(target.first, fiber, values[fiber]); });
  }
}

void Wave::write_constants(unsigned first, std::span<const uint32_t> values) {
  if (core->preamble != Core::Preamble::running)
    job().report(Check::opcode, "only a preamble may write constants");
  if (first + values.size() > core->constants.size()) {
    job().report(Check::count, "it writes up to c{}, beyond the constant length of {} vec4s",
                 (first + values.size() - 1) / 4, stage().constant_vec4s);
    return;
  }
  hazards.write_constants(first, values.size());
  std::copy(values.begin(), values.end(), core->constants.begin() + first);
}

}  // namespace scoria::sim::adreno
