// Loads, stores, atomics and barriers. An access that is wider than any instruction takes several.
#include <algorithm>
#include <bit>

#include "amd/aco/isel/emitter.h"
#include "amd/aco/isel/memory_opcodes.h"
#include "amd/aco/isel/shared_access.h"
#include "util/error.h"

namespace scoria::aco::isel {

using enum isa::Opcode;
using nir::Op;
using nir::Value;

namespace {

constexpr unsigned kMaxVectorWords = 4;

// By the logarithm of the number of words.
constexpr std::array kScalarTableLoads = {s_load_dword, s_load_dwordx2, s_load_dwordx4,
                                          s_load_dwordx8, s_load_dwordx16};
constexpr std::array kScalarBufferLoads = {s_buffer_load_dword, s_buffer_load_dwordx2,
                                           s_buffer_load_dwordx4, s_buffer_load_dwordx8,
                                           s_buffer_load_dwordx16};

bool is_cached(const MemoryAccess& memory) { return !memory.is_shared() && !memory.is_private(); }

// On an atomic, glc would mean something else; it always works in the device's cache.
bool passes_caches(const MemoryAccess& memory) {
  return is_cached(memory) && (memory.access.coherent || memory.access.is_volatile) &&
         info(memory.op).is(nir::kTraitLoad | nir::kTraitStore);
}

MemoryFields access_fields(const MemoryAccess& memory) {
  const nir::Access access = memory.access;
  const nir::OpInfo& op = info(memory.op);
  const bool is_load = op.is(nir::kTraitLoad);
  return {.slc = is_cached(memory) && access.nontemporal,
          .read_only = is_load && !access.is_volatile && (op.reads == 0 || access.read_only),
          .is_volatile = access.is_volatile};
}

// The offset in bytes becomes one for each half.
MemoryFields pair_fields(MemoryFields fields, const SharedForm& form) {
  fields.offset /= static_cast<int32_t>(form.alignment);
  fields.offset1 = static_cast<uint8_t>(fields.offset + 1);
  return fields;
}

constexpr Scope scope_of(nir::Scope scope) {
  constexpr std::array kScopes = {Scope::invocation, Scope::subgroup, Scope::workgroup,
                                  Scope::device};
  return kScopes[static_cast<unsigned>(scope)];
}

}  // namespace

void Emitter::emit_memory(const Step& step) {
  const MemoryAccess memory(shader_, step.result);
  const Address address = address_of(memory, step);
  if (step.sources[2].is_value()) {
    emit_shared_pair(memory, step, address);
  } else if (info(memory.op).is(nir::kTraitLoad)) {
    emit_load(memory, address);
  } else if (info(memory.op).is(nir::kTraitStore)) {
    emit_store(memory, address);
  } else {
    emit_atomic(memory, address);
  }
}

MemoryFields Emitter::with_coherence(MemoryFields fields, bool is_coherent, bool is_load) const {
  fields.glc = is_coherent && (is_load || rules_.coherent_stores_need_glc);
  fields.dlc = is_coherent && is_load && rules_.coherent_loads_need_dlc;
  return fields;
}

Emitter::Address Emitter::address_of(const MemoryAccess& memory, const Step& step) {
  SCORIA_ASSERT(memory.op != Op::load_push_constant);
  Address address = {
      .fields = with_coherence(access_fields(memory), passes_caches(memory), memory.data.empty())};
  address.fields.offset = static_cast<int32_t>(step.sources[1].bits());
  const Value offset = step.sources[0].value();
  if (memory.is_global() && facts_.is_divergent(memory.base)) {
    address.vector = offset ? emit_vector_sum(false, words_of(memory.base),
                                              {word_of(offset, 0), Operand::constant(0)})
                            : in_file(memory.base, File::vector);
    return address;
  }
  // A descriptor that looks divergent is still the same in all lanes: the API demands it, and vtn
  // makes a loop of an access that is NonUniform.
  if (memory.base) address.base = in_file(memory.base, File::scalar);
  if (memory.op == Op::load_constant_data) address.base = constant_data_descriptor();

  const bool is_scalar_load = memory.data.empty() && facts_[memory.value].home == Home::sgpr;
  const bool needs_vgpr = memory.is_shared() || memory.has_pointer();
  if (!is_scalar_load && (needs_vgpr || facts_[offset].home == Home::vgpr)) {
    address.vector = in_file(offset, File::vector);
  } else if (offset || (memory.is_private() && !traits_.has_scratch_without_address)) {
    Temp scalar = in_file(offset, File::scalar);
    if (memory.op == Op::load_table && kills_ && divergent_depth_ != 0) {
      scalar = zero_without_lanes(scalar);
    }
    address.scalar = scalar;
  }
  return address;
}

// Once all lanes of an arm are killed the wave still runs its rest, where an offset may be
// anything.
Temp Emitter::zero_without_lanes(Temp offset) {
  builder_.emit(mask_.is_not_equal, {},
                {program_.exec(), Operand::constant(0, program_.lane_mask())});
  scc_ = nir::kNoValue;
  return emit_scalar(s_cselect_b32, scalar_class(1), {offset, Operand::constant(0)});
}

Temp Emitter::constant_data_descriptor() {
  if (is_available(constant_data_descriptor_)) return constant_data_descriptor_.temp;
  const Temp address = program_.new_temp(scalar_class(2));
  builder_.emit(kConstantAddress, {address}, {});
  scc_ = nir::kNoValue;
  const uint32_t bytes = shader_.interface.constant_data.size() * 4;
  const std::array<Operand, 3> words = {address, Operand::constant(bytes),
                                        Operand::constant(rules_.raw_buffer_word)};
  return remember(constant_data_descriptor_, collect(words, File::scalar));
}

void Emitter::emit_access(Opcode opcode, Temp result, const Address& address, Operand data,
                          Operand second_data) {
  MemoryFields fields = address.fields;
  const bool has_scalar = address.scalar.is_temp();
  std::array<Operand, isa::kMaxOperands> operands = {address.vector, data};
  switch (info(opcode).format) {
    case isa::Format::smem:
      operands = {address.base, address.scalar};
      fields.slc = false;
      // A descriptor bounds the load; a table is as long as its constant offsets say.
      fields.speculatable = address.base.reg_class().word_count() == 4 || !has_scalar;
      break;
    case isa::Format::mubuf:
    case isa::Format::mtbuf:
      operands[isa::kScalarBase] = address.base;
      operands[isa::kScalarOffset] = has_scalar ? address.scalar : Operand::constant(0);
      fields.offen = address.vector.is_temp() && !fields.idxen;
      break;
    case isa::Format::ds:
      operands[isa::kSecondData] = second_data;
      break;
    default:
      operands[isa::kScalarBase] = has_scalar ? address.scalar : address.base;
  }
  emit_with_fields(opcode, result, {operands.data(), slot_count(info(opcode))}, fields);
}

void Emitter::emit_with_fields(Opcode opcode, Temp result, std::span<const Operand> operands,
                               MemoryFields fields) {
  // A helper lane needs its private memory like any other.
  fields.exact = program_.stage == HardwareStage::pixel &&
                 info(opcode).has(isa::Property::writes_memory) &&
                 info(opcode).format != isa::Format::scratch;
  if (fields.exact) scc_ = nir::kNoValue;
  const Definition definition = result;
  builder_.emit(opcode, {&definition, result ? 1U : 0U}, operands, Builder::pack(fields));
}

// Each of these two loads as many of the words as one instruction can.
Temp Emitter::emit_scalar_load(const MemoryAccess& memory, const Address& address, unsigned words) {
  // Reading past the end of a table might fault.
  const bool is_table = memory.op == Op::load_table;
  const unsigned loaded = is_table ? std::bit_floor(words) : std::bit_ceil(words);
  const Temp result = program_.new_temp(scalar_class(loaded));
  emit_access((is_table ? kScalarTableLoads : kScalarBufferLoads)[std::countr_zero(loaded)], result,
              address);
  return leading_words(result, std::min(words, loaded));
}

Temp Emitter::emit_vector_load(const MemoryAccess& memory, Address address, unsigned words) {
  words = std::min(words, kMaxVectorWords);
  Opcode opcode = transfer_opcodes(memory, std::min(memory.bytes, words * 4)).load;
  if (memory.is_shared() && !memory.is_narrow()) {
    const SharedForm form = shared_form(words, memory.alignment());
    words = form.words;
    opcode = form.read;
    if (form.is_pair) address.fields = pair_fields(address.fields, form);
  }
  const Temp result = program_.new_temp(vector_class(words));
  emit_access(opcode, result, address);
  return result;
}

void Emitter::emit_load(const MemoryAccess& memory, Address address) {
  const File file = class_of(memory.value).file();
  std::array<Operand, nir::Type::kMaxComponents> pieces;
  size_t count = 0;
  for (unsigned left = memory.words; left != 0;) {
    const Temp piece = file == File::scalar ? emit_scalar_load(memory, address, left)
                                            : emit_vector_load(memory, address, left);
    pieces[count++] = piece;
    left -= piece.reg_class().word_count();
    address.fields.offset += static_cast<int32_t>(piece.reg_class().word_count() * 4);
  }
  define(memory.value, collect({pieces.data(), count}, file));
}

Temp Emitter::store_data(Value data, unsigned first, unsigned words) {
  if (shader_.op(data) == Op::vec) {
    return gather(shader_.sources(data).subspan(first, words), File::vector);
  }
  // A vector that is split anyway dies there, and then its components need no copies.
  const Temp* components = locations_[data].components;
  if (!components) {
    const Temp whole = in_file(data, File::vector);
    if (words == whole.reg_class().word_count()) return whole;
    components = split(whole).data();
  }
  std::array<Operand, kMaxVectorWords> parts;
  std::copy_n(components + first, words, parts.begin());
  return collect({parts.data(), words}, File::vector);
}

void Emitter::emit_store(const MemoryAccess& memory, Address address) {
  const Value data = memory.data[0];
  for (unsigned first = 0; first < memory.words;) {
    unsigned words = std::min(memory.words - first, kMaxVectorWords);
    if (!memory.is_shared() || memory.is_narrow()) {
      const Opcode opcode = transfer_opcodes(memory, std::min(memory.bytes, words * 4)).store;
      emit_access(opcode, {}, address, store_data(data, first, words));
    } else if (const SharedForm form = shared_form(words, memory.alignment()); form.is_pair) {
      words = form.words;
      const Temp low = store_data(data, first, words / 2);
      const Temp high = store_data(data, first + words / 2, words / 2);
      emit_access(form.write, {},
                  {.vector = address.vector, .fields = pair_fields(address.fields, form)}, low,
                  high);
    } else {
      words = form.words;
      emit_access(form.write, {}, address, store_data(data, first, words));
    }
    first += words;
    address.fields.offset += static_cast<int32_t>(words * 4);
  }
}

void Emitter::emit_shared_pair(const MemoryAccess& memory, const Step& step, Address address) {
  const MemoryAccess partner(shader_, step.sources[2].value());
  const uint32_t offset = step.sources[1].bits();
  const std::optional<SharedPair> pair = shared_pair(memory.words, offset, step.partner_offset);
  SCORIA_ASSERT(pair);
  address.fields.offset = static_cast<int32_t>(offset / pair->unit);
  address.fields.offset1 = static_cast<uint8_t>(step.partner_offset / pair->unit);
  if (!memory.data.empty()) {
    const Temp first = store_data(memory.data[0], 0, memory.words);
    emit_access(pair->write, {}, address, first, store_data(partner.data[0], 0, memory.words));
    return;
  }
  const Temp both = program_.new_temp(vector_class(2 * memory.words));
  const Temp first = program_.new_temp(vector_class(memory.words));
  const Temp second = program_.new_temp(vector_class(memory.words));
  emit_access(pair->read, both, address);
  builder_.emit(backend::kSplit, {first, second}, {both});
  define(memory.value, first);
  define(partner.value, second);
}

void Emitter::emit_atomic(const MemoryAccess& memory, const Address& address) {
  const bool compares = memory.data.size() == 2;
  const AtomicOpcodes opcodes = atomic_opcodes(memory.access.atomic, memory.words);
  const bool returns = facts_[memory.value].needed;
  if (memory.is_shared() && compares && !program_.has(opcodes.shared)) {
    const Opcode returning = memory.words == 1 ? ds_cmpstore_rtn_b32 : ds_cmpstore_rtn_b64;
    const Opcode plain = memory.words == 1 ? ds_cmpstore_b32 : ds_cmpstore_b64;
    const Temp value = in_file(memory.data[0], File::vector);
    const Temp expected = in_file(memory.data[1], File::vector);
    emit_access(returns ? returning : plain, returns ? define_temp(memory.value) : Temp(), address,
                value, expected);
    return;
  }
  if (memory.is_shared()) {
    // Here the value to compare with comes first.
    const Temp first = in_file(memory.data.back(), File::vector);
    const Operand second = compares ? in_file(memory.data[0], File::vector) : off();
    emit_access(returns ? opcodes.shared_returning : opcodes.shared,
                returns ? define_temp(memory.value) : Temp(), address, first, second);
    return;
  }
  const Temp data = gather(memory.data, File::vector);
  if (memory.is_global()) {
    emit_access(opcodes.global, returns ? define_temp(memory.value) : Temp(), address, data);
    return;
  }
  const Temp result = returns ? program_.new_temp(data.reg_class()) : Temp();
  emit_access(opcodes.buffer, result, address, data);
  if (returns) define(memory.value, leading_words(result, memory.words));
}

void Emitter::emit_barrier(nir::Barrier barrier) {
  const BarrierFields fields = {.execution = scope_of(barrier.execution),
                                .memory = scope_of(barrier.memory),
                                .buffers = (barrier.storage & nir::kStateBuffer) != 0,
                                .shared = (barrier.storage & nir::kStateShared) != 0,
                                .acquire = barrier.acquire,
                                .release = barrier.release};
  builder_.emit(kBarrier, {}, {}, Builder::pack(fields));
}

}  // namespace scoria::aco::isel
