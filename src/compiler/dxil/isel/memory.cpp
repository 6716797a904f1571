// Buffers, the three arrays of cells, and barriers. lower/accesses.h says which accesses there are.
#include "compiler/dxil/isel/selector.h"
#include "util/bits.h"

namespace scoria::dxil {
namespace {

using nir::Op;

struct AtomicRow {
  const Opcode* on_pointers;
  uint32_t on_resources;
};

// By nir::Atomic.
constexpr AtomicRow kAtomics[] = {{},
                                  {&ll::kAtomicAdd, 0},
                                  {&ll::kAtomicSMin, 4},
                                  {&ll::kAtomicSMax, 5},
                                  {&ll::kAtomicUMin, 6},
                                  {&ll::kAtomicUMax, 7},
                                  {&ll::kAtomicAnd, 1},
                                  {&ll::kAtomicOr, 2},
                                  {&ll::kAtomicXor, 3},
                                  {&ll::kAtomicExchange, 8}};

constexpr uint32_t kSyncGroup = 1 << 0;
constexpr uint32_t kDeviceFence = 1 << 1;
constexpr uint32_t kGroupFence = 1 << 2;
constexpr uint32_t kSharedFence = 1 << 3;

uint32_t mask_of(nir::Type type) { return low_word(low_mask(type.components())); }

}  // namespace

uint32_t atomic_code(nir::Atomic atomic) {
  return kAtomics[static_cast<size_t>(atomic)].on_resources;
}

void Selector::select_access(nir::Value value) {
  const std::span<const nir::Value> sources = shader_.sources(value);
  const auto source = [&](size_t index) { return integer(sources[index]); };
  const nir::Atomic atomic = shader_[value].access().atomic;
  const Type type = own_type(value);
  switch (shader_.op(value)) {
    case Op::load_buffer:
      return load_buffer(value);
    case Op::store_buffer:
      return store_buffer(value);
    case Op::atomic_buffer:
      return define(value, call(dx::kAtomic, type,
                                {source(0), i32(atomic_code(atomic)), source(1), kNoValue, kNoValue,
                                 source(2)}));
    case Op::compare_swap_buffer:
      return define(value, call(dx::kCompareExchange, type,
                                {source(0), source(1), kNoValue, kNoValue, source(3), source(2)}));
    case Op::load_uniform:
      return define_members(value, load_row(resources_.of(sources[0]), source(0), source(1)));
    case Op::load_push_constant:
      return define_members(value,
                            load_row(*resources_.push_constants(), push_constants_, source(0)));
    case Op::load_shared:
    case Op::load_private:
    case Op::load_constant_data:
      return define(value, emit(ll::kLoad, type, {cell_pointer(value, type)}));
    case Op::store_shared:
    case Op::store_private: {
      const Value data = source(1);
      emit(ll::kStore, kVoid, {cell_pointer(value, type_of(data)), data});
      return;
    }
    case Op::atomic_shared:
      return define(value, emit(*kAtomics[static_cast<size_t>(atomic)].on_pointers, type,
                                {cell_pointer(value, type), source(1)}));
    case Op::compare_swap_shared:
      return define_members(value, emit(ll::kCompareSwap, module_.structure("", {type, kI1}),
                                        {cell_pointer(value, type), source(2), source(1)}));
    default:
      refuse(value);
  }
}

void Selector::load_buffer(nir::Value value) {
  const Value handle = integer(shader_.source(value, 0));
  const Value offset = integer(shader_.source(value, 1));
  if (program_.model < kWithRawBufferOps) {
    return define_members(value, call(dx::kBufferLoad, kI32, {handle, offset, kNoValue}));
  }
  const nir::Type type = shader_.type(value);
  define_members(value, call(dx::kRawLoad, own_type(value),
                             {handle, offset, kNoValue, i8(mask_of(type)), i32(type.bits() / 8)}));
}

void Selector::store_buffer(nir::Value value) {
  const Value handle = integer(shader_.source(value, 0));
  const Value offset = integer(shader_.source(value, 1));
  const nir::Value data = shader_.source(value, 2);
  const nir::Type type = shader_.type(data);
  std::array<Value, 4> parts = {};
  SCORIA_ASSERT(type.components() <= parts.size());
  for (unsigned i = 0; i < type.components(); ++i) parts[i] = component(data, i, false);
  const auto [x, y, z, w] = parts;
  if (program_.model < kWithRawBufferOps) {
    call(dx::kBufferStore, kI32, {handle, offset, kNoValue, x, y, z, w, i8(mask_of(type))});
  } else {
    call(dx::kRawStore, type_of(x),
         {handle, offset, kNoValue, x, y, z, w, i8(mask_of(type)), i32(type.bits() / 8)});
  }
}

// The validator refuses a constant index out of range, which an unrolled loop can have in a trip
// that never runs.
Value Selector::in_range(Value index, uint32_t count) {
  return module_[index].is_constant() && module_[index].bits >= count ? i32(0) : index;
}

Value Selector::load_row(const Resource& buffer, Value handle, Value row) {
  return call(dx::kLoadRow, kI32, {handle, in_range(row, buffer.rows)});
}

Value Selector::cell_pointer(nir::Value access, Type cell) {
  const Value cells = cells_of(shader_.op(access), cell);
  const TypeInfo& array = module_[module_.pointee_of(cells)];
  SCORIA_ASSERT(array.parts[0] == cell);
  const Value index = in_range(integer(shader_.source(access, 0)), array.number);
  const Type pointer = module_.pointer_to(cell, module_[type_of(cells)].number);
  return emit(ll::kElement, pointer, {cells, i32(0), index});
}

// A global is made at its first use, as the validator refuses one without any.
Value Selector::cells_of(Op op, Type cell) {
  if (op == Op::load_private || op == Op::store_private) return private_cells_;
  if (op == Op::load_constant_data) {
    if (constant_cells_) return constant_cells_;
    const Value data = module_.constant_data(shader_.interface.constant_data);
    return constant_cells_ = module_.add_global("constants", data, 0);
  }
  if (!shared_cells_)
    shared_cells_ = add_shared_array("shared", cell, shader_.interface.shared_bytes);
  return shared_cells_;
}

Value Selector::add_shared_array(std::string name, Type cell, uint32_t bytes) {
  const uint32_t cell_bytes = module_.alignment_of(cell);
  const uint32_t count = std::max(div_round_up(bytes, cell_bytes), 1U);
  program_.shared_bytes += count * cell_bytes;
  const Value contents = module_.undef(module_.array_of(cell, count));
  return module_.add_global(std::move(name), contents, kSharedAddressSpace);
}

// A wave needs no barrier to meet, and DXIL has none without a fence.
void Selector::barrier(nir::Barrier barrier) {
  uint32_t mode = barrier.storage == nir::kStateBuffer ? 0 : kSharedFence;
  if (barrier.storage & nir::kStateBuffer) {
    mode |= barrier.memory == nir::Scope::device ? kDeviceFence : kGroupFence;
  }
  if (barrier.execution == nir::Scope::workgroup) mode |= kSyncGroup;
  call(dx::kBarrier, kVoid, {i32(mode)});
}

}  // namespace scoria::dxil
