// Turns a function of one lane into a loop over a block of lanes. The function's parameter types
// say how to read the operands, in order, and its return type how to write the result:
//
//     table[v_add_f32] = alu([](float a, float b) { return a + b; });
//
// Floats are flushed as the mode says. A bool is a lane's bit of a mask. A FloatMode is no operand.
#pragma once

#include <bit>
#include <cstring>
#include <type_traits>
#include <utility>

#include "sim/amd/shader/behaviour.h"

namespace scoria::sim::amd {

struct KernelInputs {
  struct Operand {
    const uint32_t* low;
    const uint32_t* high;
  };
  std::array<Operand, isa::kMaxOperands> operands;
  FloatMode mode;
};

struct KernelOutputs {
  Lanes low;
  Lanes high;
  Lanes flags;  // All ones or all zeros.
};

// A 16-bit float, widened so that one operation on it needs no rounding before the last.
struct Half {
  double value;

  explicit Half(double exact) : value(exact) {}
  operator double() const { return value; }
};

// A result and a bit for a lane mask, such as a carry.
template <typename T>
struct Flagged {
  T value;
  bool flag;
};

// Handlers that fetch operands, apply modifiers and write results around a kernel.
void run_vector_alu(Wave& wave, const Step& step);
void run_packed_alu(Wave& wave, const Step& step);
void run_mixed_fma(Wave& wave, const Step& step);
// These two flush denormals in every mode.
void run_flushing_alu(Wave& wave, const Step& step);
void run_mixed_mad(Wave& wave, const Step& step);
void run_byte_dot_product(Wave& wave, const Step& step);
void run_half_dot_product(Wave& wave, const Step& step);

namespace kernel_detail {

template <typename T>
[[gnu::always_inline]] inline T load(KernelInputs::Operand operand, size_t lane, FloatMode mode) {
  if constexpr (std::is_same_v<T, FloatMode>) {
    return mode;
  } else if constexpr (std::is_same_v<T, float>) {
    return std::bit_cast<float>(flush32(operand.low[lane], mode.keeps_input_denormals32()));
  } else if constexpr (std::is_same_v<T, Half>) {
    return Half{from_half(operand.low[lane], mode)};
  } else if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<double>(
        flush64(load<uint64_t>(operand, lane, mode), mode.keeps_input_denormals16()));
  } else if constexpr (sizeof(T) == 8) {
    return static_cast<T>(operand.low[lane] | uint64_t{operand.high[lane]} << 32);
  } else {
    return static_cast<T>(operand.low[lane]);
  }
}

template <typename T>
[[gnu::always_inline]] inline void store(T value, KernelOutputs& out, size_t lane, FloatMode mode) {
  if constexpr (std::is_same_v<T, bool>) {
    out.flags[lane] = value ? ~0U : 0;
  } else if constexpr (std::is_same_v<T, float>) {
    out.low[lane] = flush32(std::bit_cast<uint32_t>(value), mode.keeps_output_denormals32());
  } else if constexpr (std::is_same_v<T, Half>) {
    out.low[lane] =
        flush16(round_to_half(value, mode.rounding16()), mode.keeps_output_denormals16());
  } else if constexpr (std::is_same_v<T, double>) {
    store(flush64(std::bit_cast<uint64_t>(value), mode.keeps_output_denormals16()), out, lane,
          mode);
  } else if constexpr (std::is_integral_v<T>) {
    out.low[lane] = static_cast<std::make_unsigned_t<T>>(value);
    if constexpr (sizeof(T) == 8) out.high[lane] = static_cast<uint64_t>(value) >> 32;
  } else {
    store(value.value, out, lane, mode);
    store(value.flag, out, lane, mode);
  }
}

template <typename Function, typename Indices, typename... Parameters>
struct Loop;

template <typename Function, size_t... kIndices, typename... Parameters>
struct Loop<Function, std::index_sequence<kIndices...>, Parameters...> {
  [[gnu::always_inline]] static void run(const KernelInputs& inputs, KernelOutputs& out,
                                         size_t first) {
    const KernelInputs in = inputs;
    for (size_t lane = first; lane != first + kBlockLanes; ++lane) {
      store(Function{}(load<Parameters>(in.operands[kIndices], lane, in.mode)...), out, lane,
            in.mode);
    }
  }

  static void portable(const KernelInputs& in, KernelOutputs& __restrict out, unsigned first) {
    run(in, out, first);
  }

#ifdef __x86_64__
  // The baseline has no fused multiply-add, and few vector operations on integers.
  [[gnu::target("avx2,fma"), gnu::flatten]] static void wide(const KernelInputs& in,
                                                             KernelOutputs& __restrict out,
                                                             unsigned first) {
    run(in, out, first);
    // Below -O2 GCC omits this, and each change between AVX and SSE code then stalls.
    __builtin_ia32_vzeroupper();
  }

  static Kernel best() {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? wide : portable;
  }
#else
  static Kernel best() { return portable; }
#endif
};

template <typename Function, typename Result, typename... Parameters>
Kernel make(Result (Function::* /*call*/)(Parameters...) const) {
  return Loop<Function, std::index_sequence_for<Parameters...>, Parameters...>::best();
}

}  // namespace kernel_detail

template <typename Function>
Kernel kernel(Function /*function*/) {
  return kernel_detail::make<Function>(&Function::operator());
}

Behaviour alu(auto function) { return {.run = run_vector_alu, .kernel = kernel(function)}; }

Behaviour alu(auto function, auto saturating) {
  return {
      .run = run_vector_alu, .kernel = kernel(function), .saturating_kernel = kernel(saturating)};
}

// Defines v_NAME, and v_pk_NAME, which does the same to both halves, as far as they exist.
inline void define_plain_and_packed(Behaviours& table, std::string_view name, std::string_view type,
                                    Behaviour behaviour) {
  table.define({"v_", name, type}, behaviour);
  behaviour.run = run_packed_alu;
  table.define({"v_pk_", name, type}, behaviour);
}

}  // namespace scoria::sim::amd
