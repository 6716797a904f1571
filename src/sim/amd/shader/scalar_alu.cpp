// The scalar unit's arithmetic. Operands arrive extended with zeros to 64 bits, and a result is cut
// to the size of its register.
#include <algorithm>
#include <cstdlib>

#include "sim/amd/shader/wave.h"
#include "sim/core/bit_operations.h"
#include "sim/core/job.h"

namespace scoria::sim::amd {
namespace {

using enum isa::Opcode;
using In = ScalarInputs;

constexpr int64_t as_signed(uint64_t word) { return sign_extend(word, 32); }

// What an instruction does to scc.
enum class Flag { kept, nonzero, computed };

uint64_t width_mask(const Operand& result) { return low_mask(32 * result.dwords); }

template <Flag kFlag>
void run_scalar(Wave& wave, const Step& step) {
  const Operand& result = step.results[0];
  const bool has_immediate = isa::info(step.instruction.opcode).format == isa::Format::sopk;
  const uint64_t b = has_immediate ? step.instruction.immediate : wave.scalar(step.operands[1]);
  const uint64_t old = result.dwords != 0 && result.code != isa::kNull ? wave.scalar(result) : 0;
  const uint64_t value = step.behaviour->scalar({wave.scalar(step.operands[0]), b, old, wave.scc});
  if (kFlag == Flag::nonzero) wave.scc = (value & width_mask(result)) != 0;
  if (kFlag != Flag::kept) wave.scc_written = true;
  wave.set_scalar(result.range(), value);
}

Behaviour plain(ScalarFunction function) { return {run_scalar<Flag::kept>, function}; }
Behaviour tested(ScalarFunction function) { return {run_scalar<Flag::nonzero>, function}; }
Behaviour flagged(ScalarFunction function) { return {run_scalar<Flag::computed>, function}; }

// Combines the operand with exec. The result is the mask from before or from after.
template <bool kSavesOld>
void run_on_exec(Wave& wave, const Step& step) {
  const Operand& result = step.results[0];
  const Operand exec = {.code = isa::kExec, .dwords = result.dwords};
  const uint64_t old = wave.scalar(exec);
  const uint64_t lanes = step.behaviour->scalar({wave.scalar(step.operands[0]), old, 0, wave.scc});
  wave.set_scalar(result.range(), kSavesOld ? old : lanes);
  wave.set_scalar(exec.range(), lanes);
  wave.scc = (lanes & width_mask(result)) != 0;
  wave.scc_written = true;
}

RegisterRange relative_register(const Wave& wave, isa::Code base) {
  wave.check_written({isa::kM0, 1});
  const uint64_t index = uint64_t{base} + wave.sgprs[isa::kM0];
  if (index >= wave.program->gpu->can.addressable_sgprs)
    wave.job->stop("count check: m0 selects s{}, which does not exist", index);
  const RegisterRange range = {static_cast<isa::Code>(index), 1};
  wave.check_not_in_flight(range, 0);
  return range;
}

void move_from_relative(Wave& wave, const Step& step) {
  wave.set_scalar(step.results[0].range(),
                  wave.sgprs[relative_register(wave, step.operands[0].code).first]);
}

void move_to_relative(Wave& wave, const Step& step) {
  wave.set_scalar(relative_register(wave, step.results[0].code), wave.scalar(step.operands[0]));
}

uint64_t with_carry(In in, uint64_t exact) {
  in.scc = high_word(exact) != 0;
  return exact;
}

uint64_t with_overflow(In in, int64_t exact) {
  in.scc = exact != as_signed(exact);
  return exact;
}

uint64_t choose(In in, bool first) {
  in.scc = first;
  return first ? in.a : in.b;
}

uint64_t short_immediate(In in) { return sign_extend(in.b, 16); }

template <unsigned kBits, bool kSigned>
uint64_t extract_field(In in) {
  const unsigned offset = in.b % kBits;
  const unsigned width = std::min<unsigned>(in.b >> 16 & 0x7f, kBits - offset);
  if (width == 0) return 0;
  return kSigned ? sign_extend(in.a >> offset, width) : in.a >> offset & low_mask(width);
}

uint64_t whole_quads(In in) {
  const uint64_t any = (in.a | in.a >> 1 | in.a >> 2 | in.a >> 3) & 0x1111111111111111;
  return any * 0xf;
}

uint64_t replicate_bits(In in) {
  uint64_t result = 0;
  for_each_bit(in.a, [&](unsigned bit) { result |= uint64_t{3} << 2 * bit; });
  return result;
}

void define_arithmetic(Behaviours& table) {
  table[s_add_u32] = flagged([](In in) { return with_carry(in, in.a + in.b); });
  table[s_sub_u32] = flagged([](In in) { return with_carry(in, in.a - in.b); });
  table[s_addc_u32] = flagged([](In in) { return with_carry(in, in.a + in.b + in.scc); });
  table[s_subb_u32] = flagged([](In in) { return with_carry(in, in.a - in.b - in.scc); });
  table[s_lshl1_add_u32] = flagged([](In in) { return with_carry(in, (in.a << 1) + in.b); });
  table[s_lshl2_add_u32] = flagged([](In in) { return with_carry(in, (in.a << 2) + in.b); });
  table[s_lshl3_add_u32] = flagged([](In in) { return with_carry(in, (in.a << 3) + in.b); });
  table[s_lshl4_add_u32] = flagged([](In in) { return with_carry(in, (in.a << 4) + in.b); });
  table[s_add_i32] =
      flagged([](In in) { return with_overflow(in, as_signed(in.a) + as_signed(in.b)); });
  table[s_sub_i32] =
      flagged([](In in) { return with_overflow(in, as_signed(in.a) - as_signed(in.b)); });
  table[s_addk_i32] =
      flagged([](In in) { return with_overflow(in, as_signed(in.old) + sign_extend(in.b, 16)); });
  table[s_min_i32] = flagged([](In in) { return choose(in, as_signed(in.a) < as_signed(in.b)); });
  table[s_max_i32] = flagged([](In in) { return choose(in, as_signed(in.a) > as_signed(in.b)); });
  table[s_min_u32] = flagged([](In in) { return choose(in, in.a < in.b); });
  table[s_max_u32] = flagged([](In in) { return choose(in, in.a > in.b); });
  table[s_abs_i32] = tested([](In in) -> uint64_t { return std::abs(as_signed(in.a)); });
  table[s_absdiff_i32] = tested([](In in) -> uint64_t { return std::abs(as_signed(in.a - in.b)); });
  table[s_mul_i32] = plain([](In in) { return in.a * in.b; });
  table[s_mulk_i32] = plain([](In in) { return in.old * short_immediate(in); });
  table[s_mul_hi_u32] = plain([](In in) { return in.a * in.b >> 32; });
  table[s_mul_hi_i32] =
      plain([](In in) -> uint64_t { return as_signed(in.a) * as_signed(in.b) >> 32; });
}

void define_moves(Behaviours& table) {
  table[s_mov_b32] = table[s_mov_b64] = plain([](In in) { return in.a; });
  table[s_movk_i32] = plain(short_immediate);
  table[s_cmov_b32] = table[s_cmov_b64] = plain([](In in) { return in.scc ? in.a : in.old; });
  table[s_cmovk_i32] = plain([](In in) { return in.scc ? short_immediate(in) : in.old; });
  table[s_cselect_b32] = table[s_cselect_b64] = plain([](In in) { return in.scc ? in.a : in.b; });
  table[s_movrels_b32] = {.run = move_from_relative, .reads_m0 = true};
  table[s_movreld_b32] = {.run = move_to_relative, .reads_m0 = true};
  table[s_sext_i32_i8] = plain([](In in) -> uint64_t { return sign_extend(in.a, 8); });
  table[s_sext_i32_i16] = plain([](In in) -> uint64_t { return sign_extend(in.a, 16); });
  table[s_pack_ll_b32_b16] = plain([](In in) { return (in.a & 0xffff) | in.b << 16; });
  table[s_pack_lh_b32_b16] = plain([](In in) { return (in.a & 0xffff) | (in.b & 0xffff0000); });
  table[s_pack_hl_b32_b16] = plain([](In in) { return in.a >> 16 | in.b << 16; });
  table[s_pack_hh_b32_b16] = plain([](In in) { return in.a >> 16 | (in.b & 0xffff0000); });
  table[s_brev_b32] = plain([](In in) -> uint64_t { return reverse_bits(in.a); });
  table[s_brev_b64] =
      plain([](In in) { return uint64_t{reverse_bits(in.a)} << 32 | reverse_bits(in.a >> 32); });
  table[s_bitreplicate_b64_b32] = plain(replicate_bits);
}

void define_logic(Behaviours& table) {
  const auto define = [&](std::string_view name, ScalarFunction function) {
    for (const std::string_view size : {"_b32", "_b64"}) {
      table.define({"s_", name, size}, tested(function));
      table.define({"s_", name, "_saveexec", size},
                   {.run = run_on_exec<true>, .scalar = function, .writes_exec = true});
      table.define({"s_", name, "_wrexec", size},
                   {.run = run_on_exec<false>, .scalar = function, .writes_exec = true});
    }
  };
  define("and", [](In in) { return in.a & in.b; });
  define("or", [](In in) { return in.a | in.b; });
  define("xor", [](In in) { return in.a ^ in.b; });
  define("andn1", [](In in) { return ~in.a & in.b; });
  define("andn2", [](In in) { return in.a & ~in.b; });
  define("orn1", [](In in) { return ~in.a | in.b; });
  define("orn2", [](In in) { return in.a | ~in.b; });
  define("nand", [](In in) { return ~(in.a & in.b); });
  define("nor", [](In in) { return ~(in.a | in.b); });
  define("xnor", [](In in) { return ~(in.a ^ in.b); });
  define("not", [](In in) { return ~in.a; });
  define("wqm", whole_quads);
}

// The opcodes that come for 32 and for 64 bits.
template <typename Word>
void define_bit_operations(Behaviours& table, std::string_view bits) {
  static constexpr unsigned kBits = 8 * sizeof(Word);
  const auto define = [&](std::string_view name, const Behaviour& behaviour) {
    table.define({name, bits}, behaviour);
  };
  define("s_lshl_b", tested([](In in) { return in.a << in.b % kBits; }));
  define("s_lshr_b", tested([](In in) { return in.a >> in.b % kBits; }));
  define("s_ashr_i",
         tested([](In in) -> uint64_t { return sign_extend(in.a, kBits) >> in.b % kBits; }));
  define("s_bfm_b", plain([](In in) { return low_mask(in.a % kBits) << in.b % kBits; }));
  define("s_bfe_u", tested(extract_field<kBits, false>));
  define("s_bfe_i", tested(extract_field<kBits, true>));
  define("s_bcnt0_i32_b", tested([](In in) -> uint64_t { return std::popcount<Word>(~in.a); }));
  define("s_bcnt1_i32_b", tested([](In in) -> uint64_t { return std::popcount(in.a); }));
  define("s_ff0_i32_b", plain([](In in) -> uint64_t { return lowest_one<Word>(~in.a); }));
  define("s_ff1_i32_b", plain([](In in) -> uint64_t { return lowest_one(in.a); }));
  define("s_flbit_i32_b", plain([](In in) -> uint64_t { return highest_one<Word>(in.a); }));
  table[kBits == 32 ? s_flbit_i32 : s_flbit_i32_i64] =
      plain([](In in) -> uint64_t { return highest_unlike_sign<Word>(in.a); });
  define("s_bitset0_b", plain([](In in) { return in.old & ~lane_bit(in.a % kBits); }));
  define("s_bitset1_b", plain([](In in) { return in.old | lane_bit(in.a % kBits); }));
  define("s_bitcmp0_b", flagged([](In in) { return choose(in, (in.a >> in.b % kBits & 1) == 0); }));
  define("s_bitcmp1_b", flagged([](In in) { return choose(in, (in.a >> in.b % kBits & 1) != 0); }));
}

template <typename Holds>
void define_comparison(Behaviours& table, std::string_view condition, Holds /*holds*/) {
  const Behaviour as_unsigned = flagged([](In in) { return choose(in, Holds{}(in.a, in.b)); });
  table.define({"s_cmp_", condition, "_u32"}, as_unsigned);
  table.define({"s_cmp_", condition, "_u64"}, as_unsigned);
  table.define({"s_cmpk_", condition, "_u32"}, as_unsigned);
  table.define({"s_cmp_", condition, "_i32"}, flagged([](In in) {
                 return choose(in, Holds{}(as_signed(in.a), as_signed(in.b)));
               }));
  table.define({"s_cmpk_", condition, "_i32"}, flagged([](In in) {
                 return choose(in, Holds{}(as_signed(in.a), sign_extend(in.b, 16)));
               }));
}

}  // namespace

void define_scalar_alu(Behaviours& table) {
  define_arithmetic(table);
  define_moves(table);
  define_logic(table);
  define_bit_operations<uint32_t>(table, "32");
  define_bit_operations<uint64_t>(table, "64");
  define_comparison(table, "eq", [](auto a, auto b) { return a == b; });
  define_comparison(table, "lg", [](auto a, auto b) { return a != b; });
  define_comparison(table, "gt", [](auto a, auto b) { return a > b; });
  define_comparison(table, "ge", [](auto a, auto b) { return a >= b; });
  define_comparison(table, "lt", [](auto a, auto b) { return a < b; });
  define_comparison(table, "le", [](auto a, auto b) { return a <= b; });
}

}  // namespace scoria::sim::amd
