// The LLVM instructions that DXIL needs, each declared once for the printer and the writer.
#pragma once

#include <cstdint>
#include <string_view>

namespace scoria::dxil {

// Instructions of one form have the same operands and the same record.
enum class Form : uint8_t {
  label,  // Starts its block, and is no instruction to LLVM.
  binary,
  real_binary,
  compare,
  cast,
  select,   // Condition, then, else.
  extract,  // A member of a structure.
  call,     // The function, then its arguments.
  phi,      // A value for each block.
  branch,   // To one block, or with a condition to one of two.
  ret,
  allocate,  // The number of objects.
  element,   // A pointer and indices.
  load,
  store,         // Pointer, value.
  atomic,        // Pointer, value.
  compare_swap,  // Pointer, expected value, new value.
};

struct Opcode {
  std::string_view name;
  Form form;
  uint8_t code = 0;  // Tells it from the others of its form, in bitcode.
};

namespace ll {

inline constexpr Opcode kLabel = {"", Form::label};
inline constexpr Opcode kSelect = {"select", Form::select};
inline constexpr Opcode kExtractValue = {"extractvalue", Form::extract};
inline constexpr Opcode kCall = {"call", Form::call};
inline constexpr Opcode kPhi = {"phi", Form::phi};
inline constexpr Opcode kBranch = {"br", Form::branch};
inline constexpr Opcode kReturn = {"ret void", Form::ret};
inline constexpr Opcode kAlloca = {"alloca", Form::allocate};
inline constexpr Opcode kElement = {"getelementptr inbounds", Form::element};
inline constexpr Opcode kLoad = {"load", Form::load};
inline constexpr Opcode kStore = {"store", Form::store};
inline constexpr Opcode kCompareSwap = {"cmpxchg", Form::compare_swap};

inline constexpr Opcode kAdd = {"add", Form::binary, 0};
inline constexpr Opcode kSub = {"sub", Form::binary, 1};
inline constexpr Opcode kMul = {"mul", Form::binary, 2};
inline constexpr Opcode kUDiv = {"udiv", Form::binary, 3};
inline constexpr Opcode kSDiv = {"sdiv", Form::binary, 4};
inline constexpr Opcode kURem = {"urem", Form::binary, 5};
inline constexpr Opcode kSRem = {"srem", Form::binary, 6};
inline constexpr Opcode kShl = {"shl", Form::binary, 7};
inline constexpr Opcode kLShr = {"lshr", Form::binary, 8};
inline constexpr Opcode kAShr = {"ashr", Form::binary, 9};
inline constexpr Opcode kAnd = {"and", Form::binary, 10};
inline constexpr Opcode kOr = {"or", Form::binary, 11};
inline constexpr Opcode kXor = {"xor", Form::binary, 12};
inline constexpr Opcode kFAdd = {"fadd", Form::real_binary, 0};
inline constexpr Opcode kFSub = {"fsub", Form::real_binary, 1};
inline constexpr Opcode kFMul = {"fmul", Form::real_binary, 2};
inline constexpr Opcode kFDiv = {"fdiv", Form::real_binary, 4};

inline constexpr Opcode kFEqual = {"fcmp oeq", Form::compare, 1};
inline constexpr Opcode kFAtLeast = {"fcmp oge", Form::compare, 3};
inline constexpr Opcode kFLess = {"fcmp olt", Form::compare, 4};
inline constexpr Opcode kFUnequal = {"fcmp une", Form::compare, 14};
inline constexpr Opcode kEqual = {"icmp eq", Form::compare, 32};
inline constexpr Opcode kUnequal = {"icmp ne", Form::compare, 33};
inline constexpr Opcode kUAtLeast = {"icmp uge", Form::compare, 35};
inline constexpr Opcode kULess = {"icmp ult", Form::compare, 36};
inline constexpr Opcode kSAtLeast = {"icmp sge", Form::compare, 39};
inline constexpr Opcode kSLess = {"icmp slt", Form::compare, 40};

inline constexpr Opcode kTrunc = {"trunc", Form::cast, 0};
inline constexpr Opcode kZExt = {"zext", Form::cast, 1};
inline constexpr Opcode kSExt = {"sext", Form::cast, 2};
inline constexpr Opcode kFToU = {"fptoui", Form::cast, 3};
inline constexpr Opcode kFToS = {"fptosi", Form::cast, 4};
inline constexpr Opcode kUToF = {"uitofp", Form::cast, 5};
inline constexpr Opcode kSToF = {"sitofp", Form::cast, 6};
inline constexpr Opcode kFTrunc = {"fptrunc", Form::cast, 7};
inline constexpr Opcode kFExt = {"fpext", Form::cast, 8};
inline constexpr Opcode kBitCast = {"bitcast", Form::cast, 11};

inline constexpr Opcode kAtomicExchange = {"atomicrmw xchg", Form::atomic, 0};
inline constexpr Opcode kAtomicAdd = {"atomicrmw add", Form::atomic, 1};
inline constexpr Opcode kAtomicAnd = {"atomicrmw and", Form::atomic, 3};
inline constexpr Opcode kAtomicOr = {"atomicrmw or", Form::atomic, 5};
inline constexpr Opcode kAtomicXor = {"atomicrmw xor", Form::atomic, 6};
inline constexpr Opcode kAtomicSMax = {"atomicrmw max", Form::atomic, 7};
inline constexpr Opcode kAtomicSMin = {"atomicrmw min", Form::atomic, 8};
inline constexpr Opcode kAtomicUMax = {"atomicrmw umax", Form::atomic, 9};
inline constexpr Opcode kAtomicUMin = {"atomicrmw umin", Form::atomic, 10};

}  // namespace ll
}  // namespace scoria::dxil
