// Loads, stores, atomics and barriers. Lowering has put offsets into the instructions' own units.
#include "adreno/ir3/isel/emitter.h"
#include "adreno/ir3/isel/memory.h"
#include "util/error.h"

namespace scoria::ir3::isel {

using enum isa::Opcode;

namespace {

constexpr unsigned kResinfoWords = 3;

struct AtomicOpcodes {
  Opcode local;
  Opcode buffer;
  Opcode global;
};

AtomicOpcodes opcodes_of(nir::Atomic atomic) {
  // clang-format off
  switch (atomic) {
    case nir::Atomic::add:      return {atomic_add, atomic_b_add, atomic_g_add};
    case nir::Atomic::imin:
    case nir::Atomic::umin:     return {atomic_min, atomic_b_min, atomic_g_min};
    case nir::Atomic::imax:
    case nir::Atomic::umax:     return {atomic_max, atomic_b_max, atomic_g_max};
    case nir::Atomic::iand:     return {atomic_and, atomic_b_and, atomic_g_and};
    case nir::Atomic::ior:      return {atomic_or, atomic_b_or, atomic_g_or};
    case nir::Atomic::ixor:     return {atomic_xor, atomic_b_xor, atomic_g_xor};
    case nir::Atomic::exchange: return {atomic_xchg, atomic_b_xchg, atomic_g_xchg};
    default:                    return {atomic_cmpxchg, atomic_b_cmpxchg, atomic_g_cmpxchg};
  }
  // clang-format on
}

Opcode load_opcode(const MemoryAccess& memory, bool sampled) {
  if (memory.op == Op::load_uniform) return ldc;
  if (memory.is_global()) return ldg;
  if (memory.base) return sampled ? isam : ldib_b;
  return memory.is_shared() ? ldl : ldp;
}

Opcode store_opcode(const MemoryAccess& memory) {
  if (memory.is_global()) return stg;
  if (memory.base) return stib_b;
  return memory.is_shared() ? stl : stp;
}

isa::Type element_type(nir::Type type) {
  if (type.bits() == 32) return isa::Type::u32;
  return type.bits() == 16 ? isa::Type::u16 : isa::Type::u8;
}

}  // namespace

Opcode buffer_atomic(nir::Atomic atomic) { return opcodes_of(atomic).buffer; }

// `descriptor` is a vec of the bindless base and the slot.
Operand Emitter::descriptor_of(Value descriptor, Source slot, MemoryFields& fields) {
  fields.base = shader_[shader_.source(descriptor, 0)].bits();
  if (fields.base != kNotBindless) output_.selection.bindless_bases |= 1 << fields.base;
  if (slot.is_constant() && slot.bits <= kLargestImmediateSlot) return immediate(slot.bits);
  fields.nonuniform = !slot.is_constant() && facts_.is_divergent(slot.value);
  return in_register(operand(slot));
}

void Emitter::emit_memory(const Step& step) {
  const MemoryAccess memory(shader_, step.result);
  const nir::Type type = shader_.type(memory.data.empty() ? memory.value : memory.data[0]);
  SCORIA_ASSERT(type.components() <= kVec4Words && type.bits() <= 32);
  if (memory.op == Op::load_push_constant) return emit_push_constant_load(memory, step);

  MemoryFields fields = {.offset = static_cast<int16_t>(step.sources[1].bits),
                         .type = element_type(type),
                         .read_only = memory.access.read_only,
                         .is_volatile = memory.access.is_volatile};
  std::array<Operand, 3> operands = {};
  const Source address = step.sources[0];
  const bool is_immediate = memory.op == Op::load_uniform && address.is_constant() &&
                            address.bits <= kLargestImmediateSlot;
  if (memory.is_global()) {
    SCORIA_ASSERT(address == constant(0));
    operands[isa::kAddress] = in_registers(memory.base);
  } else {
    operands[isa::kAddress] = is_immediate ? operand(address) : in_register(operand(address));
  }
  if (has_descriptor(memory)) {
    operands[isa::kDescriptor] = descriptor_of(memory.base, step.sources[2], fields);
    if (memory.op == Op::load_uniform) {
      output_.use_uniforms(fields.base, step.sources[2].bits);
    } else {
      output_.selection.uses_storage_buffers = true;
    }
    // Bytes are the texels of their descriptor.
    fields.typed = type.bits() == 8;
    if (fields.typed) fields.type = isa::Type::u16;
  }

  if (memory.data.empty()) return emit_load(memory, step, operands, fields);
  const std::span<Operand> used = std::span(operands).first(has_descriptor(memory) ? 3 : 2);
  if (!info(memory.op).is(nir::kTraitStore)) return emit_atomic(memory, used, fields);
  const Temp data = in_registers(memory.data[0]);
  operands[isa::kData] = fields.typed ? byte_as_texel(data) : data;
  builder_.emit(store_opcode(memory), {}, used, pack(fields));
}

// A typed store takes four channels, and needs the bits above the byte to be zero.
Temp Emitter::byte_as_texel(Operand byte) {
  const Operand unused = Operand::undef(half_class());
  const Operand masked = compute(and_b, {byte, immediate(UINT8_MAX, true)}, 0, half_class());
  return collect(std::array{masked, unused, unused, unused});
}

void Emitter::emit_load(const MemoryAccess& memory, const Step& step, std::span<Operand> operands,
                        MemoryFields fields) {
  const adreno::Capabilities& can = program_.gpu->can;
  const Opcode opcode = load_opcode(memory, is_sampled(can, shader_, memory, step.sources[2]));
  const ValueFacts& facts = facts_[memory.value];
  unsigned first = 0;
  unsigned count = shader_.type(memory.value).components();
  if (opcode == ldc && !facts.needed && facts.extracted != 0) {
    first = std::countr_zero(facts.extracted);
    count = std::bit_width(facts.extracted) - first;
    fields.offset = static_cast<int16_t>(first);
  }
  fields.vector = opcode == isam && can.has_isam_v;
  if (opcode == isam && !fields.vector) {
    operands[isa::kAddress] = collect(std::array{operands[isa::kAddress], immediate(0)});
  }
  const Definition result = program_.new_temp(facts.half ? half_class(count) : full_class(count));
  builder_.emit(opcode, {&result, 1}, operands.first(slot_count(info(opcode))), pack(fields));
  define_vector(memory.value, result.temp(), first);
}

void Emitter::emit_atomic(const MemoryAccess& memory, std::span<Operand> operands,
                          MemoryFields fields) {
  const nir::Atomic atomic = memory.access.atomic;
  if (atomic == nir::Atomic::imin || atomic == nir::Atomic::imax) fields.type = isa::Type::s32;
  // The data of an atomic on a buffer starts with the register of the result.
  std::array<Operand, 3> parts = {Operand::undef(full_class())};
  const bool is_buffer = has_descriptor(memory);
  unsigned count = is_buffer ? 1 : 0;
  for (const Value data : memory.data) parts[count++] = copyable(operand(data));
  operands[isa::kData] = count == 1 ? in_register(parts[0]) : collect({parts.data(), count});

  const AtomicOpcodes opcodes = opcodes_of(atomic);
  const Definition result = program_.new_temp(full_class(is_buffer ? count : 1));
  const Opcode opcode = is_buffer            ? opcodes.buffer
                        : memory.is_global() ? opcodes.global
                                             : opcodes.local;
  builder_.emit(opcode, {&result, 1}, operands, pack(fields));
  locations_[memory.value].operand = first_word_of(result.temp());
}

Temp Emitter::first_word_of(Temp vector) {
  const unsigned count = component_count(vector.reg_class());
  if (count == 1) return vector;
  const Temp word = program_.new_temp(full_class());
  builder_.emit(backend::kSplit, {word, Operand::undef(full_class(count - 1))}, {vector});
  return word;
}

// The push constants begin at c0.x.
void Emitter::emit_push_constant_load(const MemoryAccess& memory, const Step& step) {
  const Temp index = program_.new_temp(half_class());
  builder_.emit(mov, {index}, {in_register(operand(step.sources[0]))},
                pack(AluFields{.type = isa::Type::s16, .source_type = isa::Type::u32}));
  builder_.emit(mov, {a0()}, {index},
                pack(AluFields{.type = isa::Type::s16, .source_type = isa::Type::s16}));
  std::array<Operand, kVec4Words> words;
  for (unsigned i = 0; i < memory.words; ++i) {
    words[i] = program_.new_temp(full_class());
    builder_.move(words[i], relative_constant(step.sources[1].bits + i));
  }
  define_vector(memory.value,
                memory.words == 1 ? words[0].temp() : collect({words.data(), memory.words}));
}

void Emitter::emit_buffer_size(const Step& step) {
  MemoryFields fields;
  const Operand descriptor = descriptor_of(shader_.source(step.result, 0), step.sources[2], fields);
  output_.selection.uses_storage_buffers = true;
  const Temp sizes = program_.new_temp(full_class(kResinfoWords));
  builder_.emit(resinfo_b, {sizes}, {Operand(), Operand(), descriptor}, pack(fields));
  locations_[step.result].operand = first_word_of(sizes);
}

// The words come in ascending order without gaps, so each four make one store.
void Emitter::emit_constant_store(const Step& step) {
  if (stored_count_ == 0) first_stored_word_ = step.sources[0].bits;
  SCORIA_ASSERT(step.sources[0].bits == first_stored_word_ + stored_count_);
  stored_[stored_count_++] = copyable(operand(step.sources[1]));
  if (stored_count_ == stored_.size()) flush_constant_stores();
}

void Emitter::flush_constant_stores() {
  const unsigned count = std::exchange(stored_count_, 0);
  if (count == 0) return;
  const Temp words = count == 1 ? in_register(stored_[0]) : collect({stored_.data(), count});
  const uint64_t place = pack(MemoryFields{.offset = static_cast<int16_t>(first_stored_word_)});
  if (program_.gpu->can.has_scalar_alu) {
    builder_.emit(kStoreConstants, {program_.new_temp(shared_class(count))}, {words}, place);
  } else {
    builder_.emit(stc, {}, {Operand(), words}, place);
  }
}

// CCHE is the only cache on the way of a load that differs between cores. To see what other
// workgroups have written it must be emptied, and no fence does that.
void Emitter::emit_barrier(nir::Barrier barrier) {
  if (barrier.storage != 0 && (barrier.acquire || barrier.release)) {
    const bool is_global = barrier.storage & nir::kStateBuffer;
    const bool empties_cache = program_.gpu->can.has_cche && is_global && barrier.acquire &&
                               barrier.memory > nir::Scope::workgroup;
    uint8_t flags = isa::kFenceWrites | (is_global ? isa::kFenceGlobal : 0);
    if (!empties_cache) flags |= isa::kFenceReads | (is_global ? isa::kFenceLocal : 0);
    builder_.emit(fence, {}, {}, pack(BarrierFields{flags}));
    if (empties_cache) builder_.emit(ccinv, {}, {});
  }
  // The fibers of one wave run in step.
  if (barrier.execution >= nir::Scope::workgroup &&
      program_.workgroup_invocations > program_.wave_size) {
    builder_.emit(bar, {}, {}, pack(BarrierFields{isa::kFenceGlobal}));
  }
}

}  // namespace scoria::ir3::isel
