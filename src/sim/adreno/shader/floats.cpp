// Float arithmetic. It rounds to nearest even and flushes denormals, at both widths. How precise
// the special functions are on silicon is not documented; here they are correctly rounded.
#include <cmath>
#include <utility>

#include "sim/adreno/shader/kernel.h"

namespace scoria::sim::adreno {
namespace {

using isa::Opcode;

// A number wins over a NaN, and -0 is less than +0.
float smaller(float x, float y) { return x < y || y != y || (x == y && std::signbit(x)) ? x : y; }
float larger(float x, float y) { return x > y || y != y || (x == y && !std::signbit(x)) ? x : y; }

void add_arithmetic(Behaviours& all) {
  const auto add = [&](Opcode opcode, unsigned sources, auto function) -> Behaviour& {
    return add_alu(all, opcode, Domain::floats, sources, kernel(function));
  };
  add(Opcode::add_f, 2, [](Sources in) { return in.x() + in.y(); });
  add(Opcode::mul_f, 2, [](Sources in) { return in.x() * in.y(); });
  add(Opcode::min_f, 2, [](Sources in) { return smaller(in.x(), in.y()); });
  add(Opcode::max_f, 2, [](Sources in) { return larger(in.x(), in.y()); });
  add(Opcode::absneg_f, 1, [](Sources in) { return in.x(); });
  add(Opcode::sign_f, 1, [](Sources in) {
    return in.x() > 0 ? 1.0F : in.x() < 0 ? -1.0F : in.x();
  });
  add(Opcode::floor_f, 1, [](Sources in) { return std::floor(in.x()); });
  add(Opcode::ceil_f, 1, [](Sources in) { return std::ceil(in.x()); });
  add(Opcode::trunc_f, 1, [](Sources in) { return std::trunc(in.x()); });
  add(Opcode::rndne_f, 1, [](Sources in) { return std::nearbyint(in.x()); });

  // Neither is fused.
  add(Opcode::mad_f32, 3, [](Sources in) {
    return std::bit_cast<float>(flushed_bits(in.x() * in.y())) + in.z();
  }).multiplies_first = true;
  add(Opcode::mad_f16, 3, [](Sources in) {
    return half_to_float(flush16(float_to_half(in.x() * in.y()))) + in.z();
  }).multiplies_first = true;

  const Kernel compare = comparison([](Sources in) { return std::pair(in.x(), in.y()); });
  add_alu(all, Opcode::cmps_f, Domain::floats, 2, compare).compares = true;
}

void add_special_functions(Behaviours& all) {
  const auto add = [&](Opcode opcode, auto function) {
    add_alu(all, opcode, Domain::floats, 1, kernel(function)).wait = Wait::ss;
  };
  add(Opcode::rcp, [](Sources in) { return 1 / in.x(); });
  add(Opcode::sqrt, [](Sources in) { return std::sqrt(in.x()); });
  add(Opcode::rsq, [](Sources in) { return 1 / std::sqrt(double{in.x()}); });
  add(Opcode::log2, [](Sources in) { return std::log2(double{in.x()}); });
  add(Opcode::exp2, [](Sources in) { return std::exp2(double{in.x()}); });
  add(Opcode::sin, [](Sources in) { return std::sin(double{in.x()}); });
  add(Opcode::cos, [](Sources in) { return std::cos(double{in.x()}); });

  for (const auto& [half, full] : {std::pair{Opcode::hrsq, Opcode::rsq},
                                   {Opcode::hlog2, Opcode::log2},
                                   {Opcode::hexp2, Opcode::exp2}}) {
    all[half] = all[full];
    all[half].takes_full = all[full].takes_half = false;
  }
}

}  // namespace

void add_floats(Behaviours& all) {
  add_arithmetic(all);
  add_special_functions(all);
}

}  // namespace scoria::sim::adreno
