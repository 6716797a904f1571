// Comparisons. A v_cmpx opcode writes exec, besides any result that it has.
#include "sim/amd/shader/kernel.h"

namespace scoria::sim::amd {
namespace {

void define(Behaviours& table, std::string_view condition, std::string_view type,
            Behaviour behaviour) {
  table.define({"v_cmp_", condition, "_", type}, behaviour);
  behaviour.writes_exec = true;
  table.define({"v_cmpx_", condition, "_", type}, behaviour);
}

template <typename T>
void define_relations(Behaviours& table, std::string_view type) {
  define(table, "lt", type, alu([](T a, T b) { return a < b; }));
  define(table, "le", type, alu([](T a, T b) { return a <= b; }));
  define(table, "gt", type, alu([](T a, T b) { return a > b; }));
  define(table, "ge", type, alu([](T a, T b) { return a >= b; }));
  define(table, "eq", type, alu([](T a, T b) { return a == b; }));
  define(table, std::is_integral_v<T> ? "ne" : "neq", type, alu([](T a, T b) { return a != b; }));
}

template <typename T>
void define_float_relations(Behaviours& table, std::string_view type) {
  define_relations<T>(table, type);
  define(table, "lg", type, alu([](T a, T b) { return a < b || a > b; }));
  define(table, "nlg", type, alu([](T a, T b) { return !(a < b || a > b); }));
  define(table, "nlt", type, alu([](T a, T b) { return !(a < b); }));
  define(table, "nle", type, alu([](T a, T b) { return !(a <= b); }));
  define(table, "ngt", type, alu([](T a, T b) { return !(a > b); }));
  define(table, "nge", type, alu([](T a, T b) { return !(a >= b); }));
  define(table, "o", type, alu([](T a, T b) { return a < b || a >= b; }));
  define(table, "u", type, alu([](T a, T b) { return !(a < b || a >= b); }));
}

// The mask has, from bit 0: signalling and quiet NaN, then negative infinity, normal, denormal and
// zero, then the positive classes in the opposite order.
template <uint64_t kSign, uint64_t kExponent>
bool is_of_class(uint64_t bits, uint32_t mask) {
  constexpr uint64_t kSmallestNormal = kExponent & -kExponent;
  const uint64_t magnitude = bits & (kSign - 1);
  if (magnitude > kExponent) return mask >> ((magnitude & kSmallestNormal / 2) != 0 ? 1 : 0) & 1;
  const unsigned rank =
      (magnitude != 0) + (magnitude >= kSmallestNormal) + (magnitude == kExponent);
  return mask >> ((bits & kSign) != 0 ? 5 - rank : 6 + rank) & 1;
}

}  // namespace

void define_vector_comparisons(Behaviours& table) {
  define_relations<int16_t>(table, "i16");
  define_relations<uint16_t>(table, "u16");
  define_relations<int32_t>(table, "i32");
  define_relations<uint32_t>(table, "u32");
  define_relations<int64_t>(table, "i64");
  define_relations<uint64_t>(table, "u64");
  define_float_relations<float>(table, "f32");
  define_float_relations<Half>(table, "f16");
  define_float_relations<double>(table, "f64");
  define(table, "class", "f64",
         alu([](uint64_t a, uint32_t mask) { return is_of_class<kSign64, kExponent64>(a, mask); }));
  define(table, "class", "f32",
         alu([](uint32_t a, uint32_t mask) { return is_of_class<kSign32, kExponent32>(a, mask); }));
  define(table, "class", "f16",
         alu([](uint32_t a, uint32_t mask) { return is_of_class<kSign16, kExponent16>(a, mask); }));
}

}  // namespace scoria::sim::amd
