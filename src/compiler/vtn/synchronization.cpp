// Barriers and atomics.
#include "compiler/vtn/images.h"
#include "compiler/vtn/memory_access.h"
#include "compiler/vtn/topics.h"

namespace scoria::vtn {
namespace {

using nir::Atomic;
using nir::Barrier;
using nir::Op;
using nir::Scope;

constexpr uint32_t kBothWays = uint32_t{spv::MemorySemanticsAcquireReleaseMask} |
                               spv::MemorySemanticsSequentiallyConsistentMask;
constexpr uint32_t kAcquires = kBothWays | spv::MemorySemanticsAcquireMask;
constexpr uint32_t kReleases = kBothWays | spv::MemorySemanticsReleaseMask;
constexpr uint32_t kDeviceMemory =
    uint32_t{spv::MemorySemanticsUniformMemoryMask} | spv::MemorySemanticsImageMemoryMask;

Scope read_scope(Context& context, uint32_t id) {
  switch (const uint32_t scope = context.constant_integer(id)) {
    case spv::ScopeInvocation:
      return Scope::none;
    case spv::ScopeSubgroup:
      return Scope::subgroup;
    case spv::ScopeWorkgroup:
      return Scope::workgroup;
    case spv::ScopeQueueFamily:
    case spv::ScopeDevice:
    case spv::ScopeCrossDevice:
      return Scope::device;
    default:
      unsupported("the scope {} is not supported", enumerant_name(Enum::Scope, scope));
  }
}

// Empty if the semantics order nothing.
Barrier memory_barrier(Scope scope, uint32_t semantics) {
  Barrier barrier = {.memory = scope,
                     .acquire = (semantics & kAcquires) != 0,
                     .release = (semantics & kReleases) != 0};
  if (semantics & kDeviceMemory) barrier.storage |= nir::kStateBuffer;
  if (semantics & spv::MemorySemanticsWorkgroupMemoryMask) barrier.storage |= nir::kStateShared;
  const bool orders =
      scope != Scope::none && barrier.storage && (barrier.acquire || barrier.release);
  return orders ? barrier : Barrier{};
}

void emit_barrier(Context& context, Barrier barrier) {
  if (barrier.execution != Scope::none || barrier.storage) context.builder.barrier(barrier);
}

// Early front ends named the storage alone, and meant both directions.
Barrier read_memory_barrier(Context& context, uint32_t scope_id, uint32_t semantics_id) {
  uint32_t semantics = context.constant_integer(semantics_id);
  if (!(semantics & (kAcquires | kReleases))) semantics |= kBothWays;
  return memory_barrier(read_scope(context, scope_id), semantics);
}

Atomic atomic_kind(Instruction instruction) {
  // clang-format off
  switch (instruction.opcode()) {
    case spv::OpAtomicExchange:   return Atomic::exchange;
    case spv::OpAtomicIIncrement:
    case spv::OpAtomicIDecrement:
    case spv::OpAtomicISub:
    case spv::OpAtomicIAdd:       return Atomic::add;
    case spv::OpAtomicSMin:       return Atomic::imin;
    case spv::OpAtomicUMin:       return Atomic::umin;
    case spv::OpAtomicSMax:       return Atomic::imax;
    case spv::OpAtomicUMax:       return Atomic::umax;
    case spv::OpAtomicAnd:        return Atomic::iand;
    case spv::OpAtomicOr:         return Atomic::ior;
    case spv::OpAtomicXor:        return Atomic::ixor;
    default:                      refuse_instruction(instruction);
  }
  // clang-format on
}

Value atomic_data(Context& context, Instruction instruction, Numeric shape) {
  Builder& builder = context.builder;
  if (instruction.opcode() == spv::OpAtomicIIncrement) return builder.constant(shape.scalar(), 1);
  if (instruction.opcode() == spv::OpAtomicIDecrement) {
    return builder.constant(shape.scalar(), UINT64_MAX);
  }
  const Value data = context.operand(instruction[6], shape)[0];
  if (instruction.opcode() != spv::OpAtomicISub) return data;
  return builder.isub(builder.constant(shape.scalar(), 0), data);
}

Op atomic_op(Space space, bool compares) {
  if (space == Space::shared) return compares ? Op::compare_swap_shared : Op::atomic_shared;
  if (space == Space::global) return compares ? Op::compare_swap_global : Op::atomic_global;
  return compares ? Op::compare_swap_buffer : Op::atomic_buffer;
}

// nop unless the instruction does arithmetic on floats.
Op float_op(spv::Op opcode) {
  if (opcode == spv::OpAtomicFAddEXT) return Op::fadd;
  if (opcode == spv::OpAtomicFMinEXT) return Op::fmin;
  return opcode == spv::OpAtomicFMaxEXT ? Op::fmax : Op::nop;
}

// A compare and swap has no `atomic`, and the others have no `expected`.
Value emit_atomic(Context& context, Memory& memory, const Pointer& pointer, Atomic atomic,
                  Value data, Value expected = kNoValue) {
  const nir::Type type = context.builder.type_of(data);
  if (pointer.space() == Space::texel) {
    return access_texel(
        context, pointer,
        nir::ImageOperation{.op = expected ? Op::image_compare_swap : Op::image_atomic,
                            .type = type,
                            .access = {.atomic = atomic},
                            .data = data,
                            .expected = expected});
  }
  Address address = memory.address_of(pointer);
  address.access = {.atomic = atomic, .alignment_log2 = address.access.alignment_log2};
  if (expected) return memory.emit(atomic_op(address.space, true), type, address, {data, expected});
  return memory.emit(atomic_op(address.space, false), type, address, {data});
}

// Tries to swap in the result until memory still holds what that was computed from.
Value update_float(Context& context, Memory& memory, Op op, Value data, const Pointer& pointer) {
  Builder& builder = context.builder;
  const ExactScope exact(builder);
  Value first = kNoValue;
  memory.load(pointer, &first);
  const nir::ConstructId loop = builder.begin_loop();
  const Value expected = builder.loop_phi(loop, first);
  const Value updated = builder.emit(op, builder.type_of(data), {expected, data});
  const Value found = emit_atomic(context, memory, pointer, Atomic::none, updated, expected);
  Value is_done = builder.ieq(found, expected);
  // A helper's swap gives any value.
  if (context.stage() == Stage::fragment) is_done = builder.ior(is_done, builder.is_helper());
  builder.break_if(is_done);
  builder.set_next(expected, found);
  builder.end_loop();
  return builder.exit_phi(loop, {&found, 1});
}

Value read_modify_write(Context& context, Memory& memory, Instruction instruction,
                        const Pointer& pointer) {
  const Numeric shape = pointer.pointee->numeric;
  if (instruction.opcode() == spv::OpAtomicCompareExchange) {
    const Value data = context.operand(instruction[7], shape)[0];
    const Value expected = context.operand(instruction[8], shape)[0];
    return emit_atomic(context, memory, pointer, Atomic::none, data, expected);
  }
  if (const Op op = float_op(instruction.opcode()); op != Op::nop) {
    context.require(kFeatureFloatAtomics);
    return update_float(context, memory, op, context.operand(instruction[6], shape)[0], pointer);
  }
  const Atomic atomic = atomic_kind(instruction);
  return emit_atomic(context, memory, pointer, atomic, atomic_data(context, instruction, shape));
}

void check_atomic_type(Context& context, spv::Op opcode, const Type& type) {
  const bool only_moves = opcode == spv::OpAtomicLoad || opcode == spv::OpAtomicStore ||
                          opcode == spv::OpAtomicExchange;
  const bool is_real = only_moves ? type.numeric.base == Base::real : float_op(opcode) != Op::nop;
  const unsigned bits = as_scalar(type, is_real ? Base::real : Base::integer).bits;
  if (bits < 32) unsupported("atomics of {} bits are not supported", bits);
  if (bits == 64) context.require(kFeatureInt64Atomics);
}

void atomic_access(Context& context, Memory& memory, Instruction instruction, Pointer pointer) {
  // Another invocation may be waiting for the store, or the load may be waiting for another's.
  pointer.qualifiers |= kVolatile;
  const Numeric shape = pointer.pointee->numeric;
  if (instruction.opcode() == spv::OpAtomicStore) {
    return memory.store(pointer, context.operand(instruction[4], shape).values);
  }
  const Type& type = context.type(instruction[1]);
  require_type(type, shape);
  Value* result = context.allocate(type);
  if (instruction.opcode() == spv::OpAtomicLoad) {
    memory.load(pointer, result);
  } else {
    *result = context.builder.undef(shape.scalar());
    memory.for_each_buffer(pointer, {result, 1}, [&](const Pointer& target) {
      *result = read_modify_write(context, memory, instruction, target);
    });
  }
  context.define(instruction[2], type, result);
}

}  // namespace

void translate_barrier(Context& context, Instruction instruction) {
  if (instruction.opcode() == spv::OpMemoryBarrier) {
    return emit_barrier(context, read_memory_barrier(context, instruction[1], instruction[2]));
  }
  if (instruction.opcode() != spv::OpControlBarrier) refuse_instruction(instruction);
  const Scope execution = read_scope(context, instruction[1]);
  if (execution == Scope::device) malformed("invocations wait for at most their workgroup");
  if (execution == Scope::workgroup) context.require_stage(Stage::compute);
  Barrier barrier = read_memory_barrier(context, instruction[2], instruction[3]);
  // GLSL's barrier() orders shared memory, though early front ends did not say so.
  if (!barrier.storage) {
    barrier = memory_barrier(execution, kBothWays | spv::MemorySemanticsWorkgroupMemoryMask);
  }
  barrier.execution = execution;
  emit_barrier(context, barrier);
}

void translate_atomic(Context& context, Memory& memory, Instruction instruction) {
  const uint32_t first = instruction.shape().result_word + 1;
  const Pointer& pointer = context.pointer(instruction[first]);
  const bool is_shared = pointer.space() == Space::shared;
  const Space space = pointer.space();
  if (!is_shared && space != Space::storage_buffer && space != Space::global &&
      space != Space::texel) {
    unsupported("atomics are supported in storage buffers, images and shared memory only");
  }
  check_atomic_type(context, instruction.opcode(), *pointer.pointee);
  const Scope scope = read_scope(context, instruction[first + 1]);
  const uint32_t semantics =
      context.constant_integer(instruction[first + 2]) |
      (is_shared ? spv::MemorySemanticsWorkgroupMemoryMask : spv::MemorySemanticsUniformMemoryMask);
  Barrier before = memory_barrier(scope, semantics);
  Barrier after = before;
  before.acquire = false;
  after.release = false;
  if (before.release) emit_barrier(context, before);
  atomic_access(context, memory, instruction, pointer);
  if (after.acquire) emit_barrier(context, after);
}

}  // namespace scoria::vtn
