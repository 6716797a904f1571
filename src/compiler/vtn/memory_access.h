// Loads and stores through pointers, in every space.
#pragma once

#include "compiler/vtn/non_uniform.h"
#include "compiler/vtn/placement.h"
#include "compiler/vtn/stage_io.h"

namespace scoria::vtn {

// The operands that nir's memory ops begin with.
struct Address {
  Space space;
  Value resource;  // The descriptor of a buffer, or an address in global memory.
  Value offset;
  nir::Access access;
};

class Memory {
 public:
  Memory(Context& context, Placement& placement) : context_(context), placement_(placement) {}

  // Those of Topic::memory.
  void translate(Instruction instruction);

  // The pointee must be a value type, and `values` all its scalars.
  void load(const Pointer& pointer, Value* values);
  void store(const Pointer& pointer, const Value* values);

  // For a space whose offsets count scalars. `place` says where to interpolate an input.
  void load_scalars(const Pointer& pointer, Value* values,
                    const InterpolationPlace* place = nullptr);

  // Zeroes the Workgroup variables that have an initializer, once all globals are declared.
  void clear_shared_variables();

  // Calls `access(const Pointer&)`, which sets `results`, for each buffer that the pointer may
  // name, each time with the lanes that do name it. Only then does the pointer have an address. For
  // a variable pointer, `results` must start with what a lane gets that names no buffer.
  template <typename Access>
  void for_each_buffer(const Pointer& pointer, std::span<Value> results, const Access& access);

  Address address_of(const Pointer& pointer);
  // Emits the op with the address and then `data` as its sources.
  Value emit(nir::Op op, nir::Type type, const Address& address,
             std::initializer_list<Value> data = {});

 private:
  void translate_variable(Instruction instruction);
  void translate_load(Instruction instruction);
  void translate_store(Instruction instruction);
  void translate_copy(Instruction instruction);
  void translate_array_length(Instruction instruction);

  template <typename Access>
  void for_each_element(const Pointer& pointer, std::span<Value> results, const Access& access);

  void load_parts(const Pointer& pointer, Value* values);
  void store_parts(const Pointer& pointer, const Value* values);
  void store_registers(const Pointer& pointer, const Value* values);
  void load_vector(const Pointer& pointer, Value* values);
  void store_vector(const Pointer& pointer, const Value* values);
  uint32_t place_of(const Pointer& pointer);
  Value descriptor_of(const Pointer& pointer);

  Context& context_;
  Placement& placement_;
  bool clears_shared_ = false;
};

template <typename Access>
void Memory::for_each_buffer(const Pointer& pointer, std::span<Value> results,
                             const Access& access) {
  if (pointer.space() != Space::storage_buffer || !pointer.base) {
    return for_each_element(pointer, results, access);
  }
  Builder& builder = context_.builder;
  const Value variable = context_.visible(pointer.base);
  const std::optional<uint64_t> known = context_.constant(variable);
  const std::span<Value> earlier = context_.arena.copy(results);
  for (const Pointer* buffer : placement_.choosable_buffers()) {
    context_.budget.charge(results.size() + 1);
    context_.check_size();
    const Pointer chosen = in_buffer(pointer, *buffer);
    if (known == buffer->storage->id) return for_each_element(chosen, results, access);
    if (known) continue;
    builder.begin_if(builder.ieq(variable, builder.u32(buffer->storage->id)));
    for_each_element(chosen, results, access);
    const nir::ConstructId choice = builder.end_if();
    for (size_t i = 0; i < results.size(); ++i) {
      results[i] = earlier[i] = builder.phi(choice, results[i], earlier[i]);
    }
  }
}

template <typename Access>
void Memory::for_each_element(const Pointer& pointer, std::span<Value> results,
                              const Access& access) {
  if (!pointer.non_uniform || !pointer.descriptor_element ||
      context_.constant(pointer.descriptor_element)) {
    return access(pointer);
  }
  Pointer served = pointer;
  served.non_uniform = false;
  Value* const element = &served.descriptor_element;
  serve_in_turns(context_, {&element, 1}, results, [&] { access(served); });
}

void translate_atomic(Context& context, Memory& memory, Instruction instruction);

}  // namespace scoria::vtn
