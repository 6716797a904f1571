// Where the fields of each format lie. These functions hand every field to a codec, which either
// writes or reads it, so that encode and decode cannot disagree. A codec has:
//
//   value(field, bits, bias)   a field that the instruction holds plus `bias`
//   signed_value(field, low, high)   likewise with a sign, and perhaps in two pieces
//   fixed(bits, number)        bits that always have this value
//   is(condition, bits, number)   whether the bits have this value, as they do if `condition` holds
//   flag(condition, position)  the same for one bit
//   infer(field, value)        a field that follows from others: only a reader sets it
//   require(condition)
//   dialect
#pragma once

#include <bit>

#include "adreno/hw/isa/dialect.h"
#include "adreno/hw/isa/instruction.h"

namespace scoria::adreno::isa::layout {

struct Bits {
  unsigned first = 0;
  unsigned width = 0;
};

constexpr Bits kCategory = {61, 3};
constexpr Bits kResult = {32, 8};
constexpr Bits kRepeat = {40, 2};
constexpr Bits kMemoryType = {49, 3};
constexpr Bits kMemoryNumber = {54, 5};
constexpr Bits kDescriptorIndex = {41, 8};
constexpr unsigned kVaryingNumber = 0x39;

constexpr unsigned digit(unsigned number, unsigned index) { return number >> 4 * index & 0xf; }

void register_at(auto& codec, auto& operand, unsigned first, bool half = false) {
  codec.require(operand.kind == Kind::reg || codec.kReads);
  codec.infer(operand.kind, Kind::reg);
  codec.infer(operand.half, half);
  codec.value(operand.value, {first, 8});
}

bool has_kind(auto& codec, auto& operand, Kind kind, Bits bits, unsigned number) {
  if (!codec.is(operand.kind == kind, bits, number)) return false;
  codec.infer(operand.kind, kind);
  return true;
}

void register_or_immediate(auto& codec, auto& operand, unsigned first, unsigned flag) {
  if (has_kind(codec, operand, Kind::immediate, {flag, 1}, 1)) {
    codec.value(operand.value, {first, 8});
  } else {
    register_at(codec, operand, first);
  }
}

// The twelve bits that every kind of ALU source has in common.
void register_or_relative(auto& codec, auto& operand, unsigned first, bool half) {
  if (has_kind(codec, operand, Kind::relative_reg, {first + 10, 2}, 2) ||
      has_kind(codec, operand, Kind::relative_constant, {first + 10, 2}, 3)) {
    codec.signed_value(operand.value, {first, 10});
  } else {
    register_at(codec, operand, first, half);
  }
}

// As 2 << field.
void cluster_size(auto& codec, auto& count, Bits bits) {
  unsigned exponent = std::bit_width(unsigned{count}) - 2;
  codec.value(exponent, bits);
  codec.infer(count, 2U << exponent);
  codec.require(std::has_single_bit(count));
}

void flow(auto& codec, auto& instruction, const OpcodeInfo& opcode) {
  codec.fixed({55, 4}, digit(opcode.number, 0));
  codec.fixed({49, 1}, digit(opcode.number, 1));
  codec.fixed({37, 3}, digit(opcode.number, 2));
  if (opcode.format == Format::branch) codec.signed_value(instruction.offset, {0, 32});
  if (opcode.has(Property::repeats)) codec.value(instruction.repeat, {40, 3});
  if (instruction.opcode == Opcode::nop) codec.value(instruction.eq, {48, 1});
  if (instruction.opcode == Opcode::getlast) cluster_size(codec, instruction.count, {52, 3});
  for (unsigned slot = 0; opcode.sources[slot] != 0; ++slot) {
    auto& source = instruction.sources[slot];
    const unsigned first = slot == 0 ? 52 : 45;
    codec.infer(source.kind, Kind::reg);
    codec.value(source.neg, {first, 1});
    codec.value(source.value, {first + 1, 2}, kFirstPredicate);
  }
}

void move_types(auto& codec, auto& instruction) {
  codec.value(instruction.type, {46, 3});
  codec.value(instruction.source_type, {50, 3});
  codec.value(instruction.rounding, {55, 2});
}

// A move keeps both 8-bit types in half registers.
constexpr bool moves_half(Type type) { return is_half(type) || type == Type::u8_32; }

void move(auto& codec, auto& instruction) {
  move_types(codec, instruction);
  codec.value(instruction.repeat, kRepeat);
  auto& result = instruction.results[0];
  if (has_kind(codec, result, Kind::relative_reg, {49, 1}, 1)) {
    codec.value(result.value, kResult);
  } else {
    register_at(codec, result, kResult.first);
  }
  auto& source = instruction.sources[0];
  if (has_kind(codec, source, Kind::immediate, {53, 2}, 2)) {
    codec.signed_value(source.value, {0, 32});
  } else if (has_kind(codec, source, Kind::constant, {53, 2}, 1)) {
    codec.value(source.value, {0, 11});
  } else {
    register_or_relative(codec, source, 0, false);
  }
  codec.value(source.advances, {43, 1});
  codec.infer(result.half, moves_half(instruction.type));
  codec.infer(source.half, moves_half(instruction.source_type));
}

void multi_move(auto& codec, auto& instruction, const OpcodeInfo& opcode) {
  codec.fixed(kRepeat, digit(opcode.number, 0));
  move_types(codec, instruction);
  const bool half_results = moves_half(instruction.type);
  register_at(codec, instruction.results[0], kResult.first, half_results);
  unsigned first = 0;
  for (unsigned slot = 0; slot < kMaxSources && opcode.sources[slot] != 0; ++slot, first += 8)
    register_at(codec, instruction.sources[slot], first, moves_half(instruction.source_type));
  for (unsigned slot = 1; slot < kMaxResults && opcode.results[slot] != 0; ++slot, first += 8)
    register_at(codec, instruction.results[slot], first, half_results);
}

void moves(auto& codec, auto& instruction, const OpcodeInfo& opcode) {
  codec.fixed({57, 2}, digit(opcode.number, 1));
  if (opcode.format == Format::move) return move(codec, instruction);
  if (opcode.format == Format::multi_move) return multi_move(codec, instruction, opcode);
  codec.fixed({46, 3}, static_cast<unsigned>(Type::u32));
  codec.fixed({50, 3}, static_cast<unsigned>(Type::u32));
  codec.value(instruction.repeat, kRepeat);
  register_at(codec, instruction.results[0], kResult.first);
}

// Bit 46 says that it has not the width of the sources. Predicates and r63 have no width.
void alu_result(auto& codec, auto& result, bool half_sources) {
  register_at(codec, result, kResult.first);
  if (static_cast<unsigned>(result.value) >= kFirstPredicate) return;
  codec.infer(result.half, half_sources != codec.flag(result.half != half_sources, 46));
}

// Without repeats, the (r) bits of the first two sources count nops.
void repeats_or_nops(auto& codec, auto& instruction, unsigned second_bit) {
  codec.value(instruction.repeat, kRepeat);
  if (instruction.repeat == 0) {
    codec.require(instruction.nops < 4);
    const bool low = codec.flag(instruction.nops & 1, 43);
    const bool high = codec.flag(instruction.nops & 2, second_bit);
    codec.infer(instruction.nops, low + 2 * high);
    return;
  }
  codec.require(instruction.nops == 0);
  codec.value(instruction.sources[0].advances, {43, 1});
  if (instruction.sources[1].kind != Kind::none)
    codec.value(instruction.sources[1].advances, {second_bit, 1});
}

void alu_source(auto& codec, auto& source, unsigned first, bool half) {
  const Bits kind = {first + 11, 3};
  if (has_kind(codec, source, Kind::immediate, kind, 4)) {
    codec.signed_value(source.value, {first, 11});
  } else if (has_kind(codec, source, Kind::table_float, kind, 5)) {
    codec.value(source.value, {first, 10});
    codec.fixed({first + 10, 1}, half);
    codec.require(static_cast<unsigned>(source.value) < std::size(kFloatTable));
  } else if (has_kind(codec, source, Kind::constant, kind, 2)) {
    codec.value(source.value, {first, 11});
  } else {
    register_or_relative(codec, source, first, half);
  }
  codec.infer(source.half, half);
  codec.require(source.half == half);
  codec.value(source.neg, {first + 14, 1});
  codec.value(source.abs, {first + 15, 1});
}

// Categories 2 and 4.
void alu(auto& codec, auto& instruction, const OpcodeInfo& opcode) {
  codec.fixed({53, 6}, opcode.format == Format::varying ? kVaryingNumber : opcode.number);
  if (opcode.format == Format::varying) codec.fixed({50, 1}, opcode.number);
  const bool half = !codec.flag(!instruction.sources[0].half, 52);
  alu_result(codec, instruction.results[0], half);
  for (unsigned slot = 0; opcode.sources[slot] != 0; ++slot)
    alu_source(codec, instruction.sources[slot], 16 * slot, half);
  codec.value(instruction.sat, {42, 1});
  if (opcode.format == Format::special) {
    codec.value(instruction.repeat, kRepeat);
    codec.value(instruction.sources[0].advances, {43, 1});
    return;
  }
  repeats_or_nops(codec, instruction, 51);
  codec.value(instruction.ei, {47, 1});
  if (opcode.format == Format::compare) {
    codec.value(instruction.condition, {48, 3});
    codec.require(instruction.condition <= Condition::ne);
  }
}

void ternary_source(auto& codec, auto& source, unsigned first, bool half, Format format) {
  const bool immediates = format == Format::shift_mask;
  if (has_kind(codec, source, immediates ? Kind::immediate : Kind::constant, {first + 12, 1}, 1)) {
    codec.value(source.value, {first, immediates ? 12U : 11U});
  } else {
    register_or_relative(codec, source, first, half);
  }
  codec.infer(source.half, half);
}

void ternary(auto& codec, auto& instruction, const OpcodeInfo& opcode) {
  auto& sources = instruction.sources;
  codec.fixed({55, 4}, digit(opcode.number, 0));
  codec.fixed({13, 1}, opcode.format != Format::ternary);
  bool half = opcode.width == Width::half;
  if (opcode.format == Format::shift_mask) {
    half = !codec.flag(!sources[1].half, 42);
  } else {
    codec.value(instruction.sat, {42, 1});
  }
  ternary_source(codec, sources[0], 0, half, opcode.format);
  register_at(codec, sources[1], 47, half);
  ternary_source(codec, sources[2], 16, half, opcode.format);
  repeats_or_nops(codec, instruction, 15);
  if (instruction.repeat != 0) codec.value(sources[2].advances, {29, 1});
  codec.value(sources[2].neg, {31, 1});
  if (opcode.format == Format::dot) {
    codec.fixed({46, 1}, digit(opcode.number, 1));
    register_at(codec, instruction.results[0], kResult.first);
    codec.value(instruction.mixed_signs, {14, 1});
    codec.value(instruction.high_halves, {30, 1});
  } else {
    alu_result(codec, instruction.results[0], half);
    codec.value(sources[0].neg, {14, 1});
    codec.value(sources[1].neg, {30, 1});
  }
}

struct TextureMode {
  bool bindless;
  bool from_register;
  bool nonuniform;
  bool uses_a1;

  bool operator==(const TextureMode&) const = default;
};

// By the value of the field.
constexpr TextureMode kTextureModes[] = {
    {false, true, false, false}, {true, true, false, true},  {true, true, true, false},
    {true, true, true, true},    {false, true, true, false}, {true, true, false, false},
    {true, false, false, false}, {true, false, false, true},
};

void texture_mode(auto& codec, auto& resource, auto& descriptor) {
  const TextureMode wanted = {resource.bindless, descriptor.kind == Kind::reg, resource.nonuniform,
                              resource.uses_a1};
  unsigned number = 0;
  while (number < std::size(kTextureModes) && kTextureModes[number] != wanted) ++number;
  codec.value(number, {29, 3});
  const TextureMode& mode = kTextureModes[number % std::size(kTextureModes)];
  codec.infer(resource.bindless, mode.bindless);
  codec.infer(resource.nonuniform, mode.nonuniform);
  codec.infer(resource.uses_a1, mode.uses_a1);
  if (mode.from_register) codec.infer(descriptor.kind, Kind::reg);
}

void texture_descriptor(auto& codec, auto& resource, auto& descriptor, bool has_sampler) {
  const bool has_mode = codec.flag(resource.bindless || descriptor.kind == Kind::reg, 51);
  codec.infer(descriptor.kind, Kind::immediate);
  if (has_mode) texture_mode(codec, resource, descriptor);
  if (resource.bindless) {
    unsigned high = resource.base / 2;
    codec.value(high, {19, 2});
    codec.infer(resource.base, 2 * high + codec.flag(resource.base % 2 != 0, 47));
  }
  if (descriptor.kind == Kind::reg) {
    register_at(codec, descriptor, 21, !resource.bindless);
  } else if (resource.uses_a1 && codec.dialect.a1_holds_sampler) {
    codec.value(descriptor.value, {21, 8});
  } else if (resource.uses_a1) {
    codec.value(resource.sampler, {21, has_sampler ? 8U : 0U});
  } else {
    codec.value(resource.sampler, {21, has_sampler ? 4U : 0U});
    codec.value(descriptor.value, {25, has_mode ? 4U : 7U});
  }
}

// The formats of category 5 that have a descriptor.
void texture_access(auto& codec, auto& instruction, const OpcodeInfo& opcode) {
  auto& resource = instruction.resource;
  const bool has_sampler = opcode.format == Format::texture;
  codec.value(resource.three_d, {48, 1});
  codec.value(resource.arrayed, {49, 1});
  if (instruction.opcode == Opcode::isam) {
    codec.value(resource.vector, {50, 1});
    codec.fixed({18, 1}, resource.vector);
    if (codec.flag(instruction.offset != 0, 53)) codec.value(instruction.offset, {9, 8});
  } else {
    codec.value(resource.shadow, {50, 1});
    codec.value(resource.projected, {53, 1});
  }
  texture_descriptor(codec, resource, instruction.sources[kDescriptor], has_sampler);
}

void texture_sources(auto& codec, auto& instruction, const OpcodeInfo& opcode) {
  auto& sources = instruction.sources;
  if (opcode.sources[kAddress] == 0) return;
  const bool half = !codec.flag(!sources[kAddress].half, 0);
  register_at(codec, sources[kAddress], 1, half);
  if (opcode.sources[kData] == 0) return;
  if (opcode.format == Format::texture) codec.value(instruction.resource.offsets, {52, 1});
  if (has_data(instruction, opcode)) return register_at(codec, sources[kData], 9, half);
  codec.require(sources[kData].kind == Kind::none);
}

void texture(auto& codec, auto& instruction, const OpcodeInfo& opcode) {
  texture_sources(codec, instruction, opcode);
  codec.value(instruction.write_mask, {40, 4});
  codec.value(instruction.type, {44, 3});
  register_at(codec, instruction.results[0], kResult.first, is_half(instruction.type));
  if (opcode.format == Format::broadcast) {
    codec.fixed({53, 6}, opcode.number);
    cluster_size(codec, instruction.count, {19, 2});
  } else if (opcode.format == Format::quad) {
    codec.fixed({53, 6}, 0x3f);
    codec.fixed({19, 2}, opcode.number);
  } else {
    codec.fixed({54, 5}, opcode.number);
    if (opcode.format != Format::pixel) return texture_access(codec, instruction, opcode);
    if (!is_fine_derivative(instruction.opcode)) return;
    codec.value(instruction.resource.projected, {53, 1});
    codec.require(is_float(instruction.type));
  }
}

void indexed(auto& codec, auto& instruction, unsigned first, Bits byte_offset) {
  register_at(codec, instruction.sources[kIndex], first);
  if (codec.dialect.indexes_bytes) {
    codec.require(instruction.index_shift == 0);
    return codec.value(instruction.offset, byte_offset);
  }
  codec.value(instruction.offset, {9, 2});
  codec.value(instruction.index_shift, {12, 2});
}

void load(auto& codec, auto& instruction, const OpcodeInfo& opcode) {
  codec.fixed({0, 1}, 1);
  codec.fixed({23, 1}, 1);
  codec.value(instruction.count, {24, 3});
  register_at(codec, instruction.results[0], kResult.first, is_half(instruction.type));
  register_at(codec, instruction.sources[kAddress], 14);
  codec.fixed({22, 1}, opcode.sources[kIndex] != 0);
  if (opcode.sources[kIndex] != 0) return indexed(codec, instruction, 1, {41, 8});
  codec.signed_value(instruction.offset, {1, 13});
}

void store(auto& codec, auto& instruction, const OpcodeInfo& opcode) {
  codec.fixed({23, 1}, 1);
  codec.value(instruction.count, {24, 3});
  register_at(codec, instruction.sources[kData], 1, is_half(instruction.type));
  if (opcode.format == Format::store_constant) {
    codec.value(instruction.offset, kResult);
    codec.value(instruction.adds_a1, {40, 1});
    return;
  }
  codec.fixed({40, 1}, 1);
  register_at(codec, instruction.sources[kAddress], 41);
  codec.fixed({52, 1}, opcode.sources[kIndex] != 0);
  if (opcode.sources[kIndex] != 0) return indexed(codec, instruction, kResult.first, {14, 8});
  codec.signed_value(instruction.offset, kResult, {9, 5});
}

void copy_global(auto& codec, auto& instruction) {
  codec.fixed({0, 1}, 1);
  codec.fixed({52, 1}, 1);
  codec.signed_value(instruction.offset, {1, 13});
  register_at(codec, instruction.sources[kAddress], 14);
  codec.value(instruction.count, {23, 4});
  codec.value(instruction.first_constant, kResult);
  codec.value(instruction.adds_a1, {40, 1});
}

void copy_shared(auto& codec, auto& instruction) {
  codec.fixed({22, 2}, 3);
  codec.infer(instruction.sources[kData].kind, Kind::immediate);
  codec.value(instruction.sources[kData].value, {1, 8});
  codec.value(instruction.count, {24, 8});
  unsigned low = instruction.offset & 0xff;
  unsigned high = instruction.offset >> 8;
  codec.value(low, kResult);
  codec.value(high, {9, 5});
  codec.infer(instruction.offset, high << 8 | low);
}

void atomic(auto& codec, auto& instruction, const OpcodeInfo& opcode) {
  codec.fixed({0, 1}, 1);
  codec.fixed({52, 1}, opcode.memory == Memory::buffer);
  register_at(codec, instruction.results[0], kResult.first);
  register_at(codec, instruction.sources[kAddress], 14);
  register_at(codec, instruction.sources[kData], 24);
}

void shuffle(auto& codec, auto& instruction) {
  codec.fixed({52, 2}, 2);
  codec.value(instruction.shuffle, {45, 3});
  codec.require(
      (instruction.shuffle >= Shuffle::butterfly && instruction.shuffle <= Shuffle::down) ||
      instruction.shuffle >= Shuffle::rotate_up);
  register_at(codec, instruction.results[0], kResult.first, is_half(instruction.type));
  register_at(codec, instruction.sources[kAddress], 1, is_half(instruction.type));
  register_or_immediate(codec, instruction.sources[kData], 24, 23);
}

// The formats of category 6 that are older than a6xx, and shfl.
void addressed(auto& codec, auto& instruction, const OpcodeInfo& opcode) {
  codec.fixed(kMemoryNumber, opcode.number);
  codec.value(instruction.type, kMemoryType);
  switch (opcode.format) {
    case Format::load:
    case Format::load_global:
      return load(codec, instruction, opcode);
    case Format::copy_global:
      return copy_global(codec, instruction);
    case Format::copy_shared:
      return copy_shared(codec, instruction);
    case Format::atomic:
      return atomic(codec, instruction, opcode);
    case Format::shuffle:
      return shuffle(codec, instruction);
    default:
      return store(codec, instruction, opcode);
  }
}

void descriptor(auto& codec, auto& instruction) {
  auto& resource = instruction.resource;
  auto& index = instruction.sources[kDescriptor];
  constexpr Bits kMode = {6, 2};
  codec.value(resource.bindless, {8, 1});
  if (resource.bindless) codec.value(resource.base, {1, 3});
  if (has_kind(codec, index, Kind::immediate, kMode, 0)) {
    codec.value(index.value, kDescriptorIndex);
  } else {
    codec.value(resource.nonuniform, kMode, -1);
    register_at(codec, index, kDescriptorIndex.first);
  }
}

void uniform(auto& codec, auto& instruction, const OpcodeInfo& opcode) {
  codec.fixed({20, 3}, 4);
  codec.fixed(kMemoryType, static_cast<unsigned>(Type::u32));
  codec.fixed({52, 1}, opcode.format == Format::copy_uniform);
  register_or_immediate(codec, instruction.sources[kAddress], 24, 23);
  descriptor(codec, instruction);
  if (opcode.format == Format::copy_uniform) {
    codec.value(instruction.count, kResult, 1);
    return;
  }
  codec.value(instruction.offset, {9, 2});
  codec.value(instruction.count, {12, 2}, 1);
  register_at(codec, instruction.results[0], kResult.first);
  codec.fixed({11, 1}, is_shared(instruction.results[0].value));
}

void resource(auto& codec, auto& instruction, const OpcodeInfo& opcode) {
  auto& sources = instruction.sources;
  codec.fixed({20, 3}, 6);
  codec.fixed({52, 1}, opcode.is_atomic());
  codec.value(instruction.type, kMemoryType);
  codec.value(instruction.resource.dimensions, {9, 2}, 1);
  codec.value(instruction.resource.typed, {11, 1});
  codec.value(instruction.count, {12, 2}, 1);
  descriptor(codec, instruction);
  const bool moves_data = opcode.memory != Memory::none && !opcode.is_atomic();
  auto& data = opcode.results[0] != 0 ? instruction.results[0] : sources[kData];
  register_at(codec, data, kResult.first, moves_data && is_half(instruction.type));
  if (opcode.sources[kAddress] != 0) register_at(codec, sources[kAddress], 24);
  if (opcode.is_atomic()) {
    codec.infer(sources[kData], data);
    codec.require(sources[kData].value == data.value);
  }
  if (moves_data && codec.flag(instruction.offset != 0, 23)) {
    unsigned low = instruction.offset & 31;
    unsigned high = instruction.offset >> 5;
    codec.value(low, kMemoryNumber);
    codec.value(high, {4, 2});
    codec.infer(instruction.offset, high << 5 | low);
  } else {
    codec.require(instruction.offset == 0);
  }
}

// The formats of category 6 that came with a6xx.
void described(auto& codec, auto& instruction, const OpcodeInfo& opcode) {
  codec.fixed({53, 1}, 1);
  codec.fixed({14, 6}, opcode.number);
  if (opcode.format == Format::resource) return resource(codec, instruction, opcode);
  if (opcode.format != Format::identify) return uniform(codec, instruction, opcode);
  codec.fixed({22, 2}, instruction.opcode == Opcode::getfiberid ? 3 : 1);
  codec.value(instruction.type, kMemoryType);
  register_at(codec, instruction.results[0], kResult.first);
}

void barrier(auto& codec, auto& instruction, const OpcodeInfo& opcode) {
  codec.fixed({55, 4}, digit(opcode.number, 0));
  codec.fixed({49, 1}, 1);
  if (digit(opcode.number, 1) == 0) return codec.value(instruction.fence, {51, 4});
  codec.fixed({51, 4}, digit(opcode.number, 1));
}

void alias(auto& codec, auto& instruction, const OpcodeInfo& opcode) {
  codec.fixed({54, 5}, 0x11);
  codec.fixed({47, 1}, opcode.number);
  codec.require(instruction.type <= Type::u32 || codec.kReads);
  const bool half = !codec.flag(!is_half(instruction.type), 50);
  const bool bits = codec.flag(!is_float(instruction.type), 48);
  codec.infer(instruction.type, 2 * bits + !half);
  auto& result = instruction.results[0];
  if (instruction.opcode == Opcode::alias_tex) {
    register_at(codec, result, kResult.first, half);
    codec.value(instruction.count, {40, 4}, 1);
  } else {
    codec.infer(result.kind, Kind::reg);
    codec.value(result.value, {kResult.first, 5});
  }
  auto& source = instruction.sources[0];
  if (has_kind(codec, source, Kind::immediate, {51, 2}, 2)) {
    half ? codec.value(source.value, {0, 16}) : codec.signed_value(source.value, {0, 32});
  } else if (has_kind(codec, source, Kind::constant, {51, 2}, 1)) {
    codec.value(source.value, {0, 11});
  } else {
    register_at(codec, source, 0);
  }
  codec.infer(source.half, half);
}

void fields(auto& codec, auto& instruction) {
  const OpcodeInfo& opcode = info(instruction.opcode);
  codec.fixed(kCategory, static_cast<unsigned>(opcode.category()));
  codec.value(instruction.sy, {60, 1});
  codec.value(instruction.jp, {59, 1});
  if (opcode.takes_ss()) codec.value(instruction.ss, {44, 1});
  if (opcode.is_alu() || opcode.format == Format::special) codec.value(instruction.ul, {45, 1});
  switch (opcode.category()) {
    case Category::flow:
      return flow(codec, instruction, opcode);
    case Category::move:
      return moves(codec, instruction, opcode);
    case Category::alu:
    case Category::special:
      return alu(codec, instruction, opcode);
    case Category::ternary:
      return ternary(codec, instruction, opcode);
    case Category::texture:
      return texture(codec, instruction, opcode);
    case Category::memory:
      if (opcode.format < Format::load_uniform || opcode.format == Format::shuffle)
        return addressed(codec, instruction, opcode);
      return described(codec, instruction, opcode);
    case Category::barrier:
      if (opcode.format == Format::alias) return alias(codec, instruction, opcode);
      return barrier(codec, instruction, opcode);
  }
}

}  // namespace scoria::adreno::isa::layout
