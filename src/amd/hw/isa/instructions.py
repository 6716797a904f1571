"""Every AMD instruction that Scoria knows, declared once.

A group gives a format, a signature and properties; its members are written NAME=NUMBER, with the
hexadecimal opcode number of gfx10.3, or NAME alone if that lacks it. "A=1~B=2" are twins: B is A
with its first two operands swapped. The other generations state their numbers, and what else
differs, in their hw/isa_differences.py.

A signature reads "RESULTS <- OPERANDS". Each is a Type of opcode.h, with a prefix where it cannot
be just anything: s. for a scalar register, c. for that or a constant, v. for a vector register and
k. for the literal. "-" leaves a slot empty; instruction.h says what the slots of memory
instructions mean. Properties are those of opcode.h, or else an Immediate. The generator adds
those that follow from the format and the types.
"""

from dataclasses import dataclass


@dataclass
class Instruction:
    name: str
    format: str
    number: int | None
    results: list[str]
    operands: list[str]
    properties: set[str]
    swapped: str | None
    mnemonic: str | None = None  # Where it is not the name.
    dual_number: int | None = None


INSTRUCTIONS: list[Instruction] = []


def group(format: str, signature: str, members: str, properties: str = "") -> None:
    results, operands = (side.split() for side in signature.split("<-"))
    for member in members.split():
        twins = [twin.partition("=") for twin in member.split("~")]
        for (name, _, number), (other, _, _) in zip(twins, reversed(twins)):
            flags = set(properties.split())
            swapped = other if other != name or "commutative" in flags else None
            code = int(number, 16) if number else None
            flags.discard("commutative")
            INSTRUCTIONS.append(Instruction(name, format, code, results, operands, flags, swapped))


def series(pattern: str, names: str, first: int, step: int = 1) -> str:
    """Members with evenly spaced numbers. A name of "-" skips one."""
    numbered = [(name, first + index * step) for index, name in enumerate(names.split())]
    return " ".join(f"{pattern.format(name)}={code:x}" for name, code in numbered if name != "-")


def comparisons(format: str, signature: str, pattern: str, members: str, properties: str) -> None:
    """Members are CONDITION=NUMBER; each is the twin of the mirrored condition."""
    mirrored = {"lt": "gt", "le": "ge", "nlt": "ngt", "nle": "nge"}
    numbers = dict(member.split("=") for member in members.split())
    for name in numbers:
        if name not in mirrored.values():
            twins = [name, mirrored[name]] if name in mirrored else [name]
            text = "~".join(f"{pattern.format(twin)}={numbers[twin]}" for twin in twins)
            group(format, signature, text, f"commutative {properties}")


def scalar_arithmetic() -> None:
    word, pair = "s.b32 <- c.b32 c.b32", "s.b64 <- c.b64 c.b64"
    group("sop2", word, "s_add_u32=0 s_add_i32=2 s_absdiff_i32=2c", "commutative writes_scc")
    group("sop2", word, "s_sub_u32=1 s_sub_i32=3", "writes_scc")
    group("sop2", word, "s_addc_u32=4", "commutative reads_scc writes_scc")
    group("sop2", word, "s_subb_u32=5", "reads_scc writes_scc")
    group("sop2", word, "s_min_i32=6 s_min_u32=7 s_max_i32=8 s_max_u32=9", "writes_scc")
    for signature, size, odd in ((word, "b32", 0), (pair, "b64", 1)):
        logic = series(f"s_{{}}_{size}", "and or xor - - nand nor xnor", 0xE + odd, 2)
        group("sop2", signature, logic, "commutative writes_scc")
        group(
            "sop2", signature, series(f"s_{{}}_{size}", "andn2 orn2", 0x14 + odd, 2), "writes_scc"
        )
        group("sop2", signature, f"s_cselect_{size}={0xA + odd:x}", "reads_scc")
    group("sop2", word, "s_lshl_b32=1e s_lshr_b32=20 s_ashr_i32=22", "writes_scc")
    group("sop2", word, "s_bfe_u32=27 s_bfe_i32=28", "writes_scc")
    group("sop2", "s.b64 <- c.b64 c.b32", "s_lshl_b64=1f s_lshr_b64=21 s_bfe_u64=29", "writes_scc")
    group("sop2", "s.b64 <- c.i64 c.b32", "s_ashr_i64=23 s_bfe_i64=2a", "writes_scc")
    group("sop2", word, "s_bfm_b32=24 " + series("s_pack_{}_b32_b16", "ll lh hh", 0x32))
    group("sop2", "s.b64 <- c.b32 c.b32", "s_bfm_b64=25")
    group("sop2", word, "s_mul_i32=26 s_mul_hi_u32=35 s_mul_hi_i32=36", "commutative")
    group("sop2", word, series("s_lshl{}_add_u32", "1 2 3 4", 0x2E), "writes_scc")


def scalar_unary() -> None:
    word, pair, count = "s.b32 <- c.b32", "s.b64 <- c.b64", "s.b32 <- c.b64"
    group("sop1", word, "s_mov_b32=3 s_brev_b32=b s_ff0_i32_b32=11 s_ff1_i32_b32=13")
    group("sop1", word, "s_flbit_i32_b32=15 s_flbit_i32=17 s_sext_i32_i8=19 s_sext_i32_i16=1a")
    group("sop1", word, "s_not_b32=7 s_wqm_b32=9 s_abs_i32=34", "writes_scc")
    group("sop1", word, "s_bcnt0_i32_b32=d s_bcnt1_i32_b32=f", "writes_scc")
    group("sop1", word, "s_cmov_b32=5", "reads_scc reads_result")
    group("sop1", word, "s_bitset0_b32=1b s_bitset1_b32=1d", "reads_result")
    group("sop1", pair, "s_mov_b64=4 s_brev_b64=c")
    group("sop1", pair, "s_not_b64=8 s_wqm_b64=a", "writes_scc")
    group("sop1", pair, "s_cmov_b64=6", "reads_scc reads_result")
    group("sop1", count, "s_bcnt0_i32_b64=e s_bcnt1_i32_b64=10", "writes_scc")
    group("sop1", count, "s_ff0_i32_b64=12 s_ff1_i32_b64=14 s_flbit_i32_b64=16")
    group("sop1", "s.b32 <- c.i64", "s_flbit_i32_i64=18")
    group("sop1", "s.b64 <- c.b32", "s_bitset0_b64=1c s_bitset1_b64=1e", "reads_result")
    group("sop1", "s.b64 <- c.b32", "s_bitreplicate_b64_b32=3b")
    group("sop1", "s.b32 <- s.b32", "s_movrels_b32=2e", "reads_m0")
    group("sop1", word, "s_movreld_b32=30", "reads_m0")
    for signature, size, first, second in ((pair, "b64", 0x24, 0x37), (word, "b32", 0x3C, 0x44)):
        saving = series(f"s_{{}}_saveexec_{size}", "and or xor andn2 orn2 nand nor xnor", first)
        names = "andn1_saveexec orn1_saveexec andn1_wrexec andn2_wrexec"
        others = series(f"s_{{}}_{size}", names, second)
        group("sop1", signature, f"{saving} {others}", "reads_exec writes_exec writes_scc")


def scalar_comparisons() -> None:
    conditions = "eq lg gt ge lt le"
    for kind, first in (("i32", 0), ("u32", 6)):
        members = series("{}", conditions, first)
        comparisons("sopc", "<- c.b32 c.b32", f"s_cmp_{{}}_{kind}", members, "writes_scc")
        members = series(f"s_cmpk_{{}}_{kind}", conditions, first + 3)
        group("sopk", "<- s.b32", members, "writes_scc bits")
    comparisons("sopc", "<- c.b64 c.b64", "s_cmp_{}_u64", "eq=12 lg=13", "writes_scc")
    group("sopc", "<- c.b32 c.b32", "s_bitcmp0_b32=c s_bitcmp1_b32=d", "writes_scc")
    group("sopc", "<- c.b64 c.b32", "s_bitcmp0_b64=e s_bitcmp1_b64=f", "writes_scc")


def scalar_control() -> None:
    group("sopk", "s.b32 <-", "s_movk_i32=0", "bits")
    group("sopk", "s.b32 <-", "s_cmovk_i32=2", "bits reads_scc reads_result")
    group("sopk", "s.b32 <-", "s_addk_i32=f", "bits writes_scc reads_result")
    group("sopk", "s.b32 <-", "s_mulk_i32=10", "bits reads_result")
    group("sopk", "s.b32 <-", "s_getreg_b32=12", "hardware_register")
    group("sopk", "<- s.b32", "s_setreg_b32=13", "hardware_register")
    group("sopk", "<- k.b32", "s_setreg_imm32_b32=15", "hardware_register")
    group("sopk", "<- s.b32", "s_waitcnt_vscnt=17", "bits")
    group("sop1", "s.b64 <-", "s_getpc_b64=1f")
    group("sop1", "<- s.b64", "s_setpc_b64=20")
    group("sop1", "s.b64 <- s.b64", "s_swappc_b64=21")
    group("sopp", "<-", "s_endpgm=1 s_barrier=a s_icache_inv=13 s_code_end=1f")
    group("sopp", "<-", "s_nop=0 s_sleep=e s_setprio=f s_denorm_mode=25", "number")
    group("sopp", "<-", "s_inst_prefetch=20 s_clause=21 s_waitcnt_depctr=23", "bits")
    group("sopp", "<-", "s_round_mode=24", "bits")
    group("sopp", "<-", "s_waitcnt=c", "wait_counts")
    group("sopp", "<-", "s_sendmsg=10", "bits reads_m0")
    group("sopp", "<-", "s_branch=2", "branch")
    group("sopp", "<-", "s_cbranch_scc0=4 s_cbranch_scc1=5", "branch reads_scc")
    group("sopp", "<-", "s_cbranch_vccz=6 s_cbranch_vccnz=7", "branch reads_vcc")
    group("sopp", "<-", "s_cbranch_execz=8 s_cbranch_execnz=9", "branch reads_exec")


def scalar_memory() -> None:
    for index, suffix in enumerate(["", "x2", "x4", "x8", "x16"]):
        result = f"s.b{32 << index}"
        for name, base, first in (("s_load", "b64", 0), ("s_buffer_load", "b128", 8)):
            member = f"{name}_dword{suffix}={first + index:x}"
            group("smem", f"{result} <- s.{base} s.b32", member, "reads_memory")
    group("smem", "<-", "s_gl1_inv=1f s_dcache_inv=20")


def vector_floats() -> None:
    unary, binary, ternary = "v.f32 <- f32", "v.f32 <- f32 f32", "v.f32 <- f32 f32 f32"
    group("vop1", unary, series("v_{}_f32", "fract trunc ceil rndne floor", 0x20))
    group("vop1", unary, "v_exp_f32=25 v_log_f32=27 v_sin_f32=35 v_cos_f32=36", "transcendental")
    group("vop1", unary, "v_rcp_f32=2a v_rcp_iflag_f32=2b", "transcendental")
    group("vop1", unary, "v_rsq_f32=2e v_sqrt_f32=33", "transcendental")
    group("vop1", unary, "v_frexp_mant_f32=40")
    group("vop1", "v.b32 <- f32", "v_frexp_exp_i32_f32=3f")
    group("vop2", binary, "v_add_f32=3 v_sub_f32=4~v_subrev_f32=5 v_mul_f32=8", "commutative")
    group("vop2", binary, "v_mul_legacy_f32=7 v_min_f32=f v_max_f32=10", "commutative")
    group("vop2", binary, "v_fmac_f32=2b", "commutative reads_result")
    group("vop2", binary, "v_fmac_legacy_f32=6", "commutative reads_result no_dpp")
    group("vop2", "v.f32 <- f32 k.f32 v.f32", "v_fmamk_f32=2c", "single_encoding")
    group("vop2", "v.f32 <- f32 v.f32 k.f32", "v_fmaak_f32=2d", "commutative single_encoding")
    group("vop3", ternary, "v_fma_f32=14b v_fma_legacy_f32=140", "commutative")
    group("vop3", ternary, "v_min3_f32=151 v_max3_f32=154 v_med3_f32=157", "commutative")
    group("vop3", "v.f32 <- f32 b32", "v_ldexp_f32=362")
    group("vop3", "v.f32 s.lane_mask <- f32 f32 f32", "v_div_scale_f32=16d")
    group("vop3", ternary, "v_div_fmas_f32=16f", "reads_vcc")
    group("vop3", ternary, "v_div_fixup_f32=15f")
    group("vop3", ternary, series("v_cube{}_f32", "id sc tc ma", 0x144))


def vector_conversions() -> None:
    bytes_to_float = series("v_cvt_f32_ubyte{}", "0 1 2 3", 0x11)
    group("vop1", "v.f32 <- b32", f"v_cvt_f32_i32=5 v_cvt_f32_u32=6 {bytes_to_float}")
    group("vop1", "v.f32 <- b32", "v_cvt_off_f32_i4=e")
    group("vop1", "v.b32 <- f32", "v_cvt_u32_f32=7 v_cvt_i32_f32=8")
    group("vop1", "v.b32 <- f32", "v_cvt_rpi_i32_f32=c v_cvt_flr_i32_f32=d")
    group("vop1", "v.f16 <- f32", "v_cvt_f16_f32=a")
    group("vop1", "v.f32 <- f16", "v_cvt_f32_f16=b")
    group("vop1", "v.f16 <- b16", "v_cvt_f16_u16=50 v_cvt_f16_i16=51")
    group("vop1", "v.b16 <- f16", "v_cvt_u16_f16=52 v_cvt_i16_f16=53")
    group("vop2", "v.b32 <- f32 f32", "v_cvt_pkrtz_f16_f32=2f", "no_sdwa")
    group("vop3", "v.b32 <- f32 f32", "v_cvt_pknorm_i16_f32=368 v_cvt_pknorm_u16_f32=369")
    group("vop3", "v.b32 <- b32 b32", "v_cvt_pk_u16_u32=36a v_cvt_pk_i16_i32=36b")
    group("vop3", "v.b32 <- f32 b32 b32", "v_cvt_pk_u8_f32=15e")
    members = series("v_{}_f16", "pack_b32 cvt_pknorm_i16 cvt_pknorm_u16", 0x311)
    group("vop3", "v.b32 <- f16 f16", members, "op_sel")


def vector_integers() -> None:
    binary, ternary = "v.b32 <- b32 b32", "v.b32 <- b32 b32 b32"
    group("vop1", "v.b32 <- b32", "v_not_b32=37 v_bfrev_b32=38")
    group("vop1", "v.b32 <- b32", "v_ffbh_u32=39 v_ffbl_b32=3a v_ffbh_i32=3b")
    group("vop2", binary, "v_mul_i32_i24=9 v_mul_u32_u24=b v_add_nc_u32=25", "commutative clamp")
    group("vop2", binary, "v_sub_nc_u32=26~v_subrev_nc_u32=27", "clamp")
    group("vop2", binary, "v_mul_hi_i32_i24=a v_mul_hi_u32_u24=c", "commutative")
    group("vop2", binary, "v_min_i32=11 v_max_i32=12 v_min_u32=13 v_max_u32=14", "commutative")
    group("vop2", binary, series("v_{}_b32", "and or xor xnor", 0x1B), "commutative")
    group("vop2", binary, "v_lshrrev_b32=16 v_ashrrev_i32=18 v_lshlrev_b32=1a")
    members = "v_add_co_ci_u32=28 v_sub_co_ci_u32=29~v_subrev_co_ci_u32=2a"
    group("vop2", "v.b32 s.lane_mask <- b32 b32 s.lane_mask", members, "commutative clamp")
    members = "v_add_co_u32=30f v_sub_co_u32=310~v_subrev_co_u32=319"
    group("vop3", "v.b32 s.lane_mask <- b32 b32", members, "commutative clamp")
    group("vop3", binary, "v_add_nc_i32=37f", "commutative clamp")
    group("vop3", binary, "v_sub_nc_i32=376", "clamp")
    group("vop3", binary, "v_mul_lo_u32=169 v_mul_hi_u32=16a v_mul_hi_i32=16c", "commutative")
    group("vop3", binary, "v_bfm_b32=363 v_bcnt_u32_b32=364")
    group("vop3", ternary, "v_mad_i32_i24=142 v_mad_u32_u24=143 v_sad_u32=15d", "commutative clamp")
    group("vop3", ternary, "v_bfe_u32=148 v_bfe_i32=149 v_bfi_b32=14a v_perm_b32=344")
    group("vop3", ternary, "v_msad_u8=171", "clamp")
    group("vop3", ternary, "v_alignbit_b32=14e v_alignbyte_b32=14f")
    group("vop3", ternary, "v_lshl_add_u32=346 v_lshl_or_b32=36f")
    group("vop3", ternary, series("v_{}_i32", "min3 max3 med3", 0x152, 3), "commutative")
    group("vop3", ternary, series("v_{}_u32", "min3 max3 med3", 0x153, 3), "commutative")
    group("vop3", ternary, "v_xor3_b32=178 v_or3_b32=372 v_and_or_b32=371", "commutative")
    group("vop3", ternary, "v_xad_u32=345 v_add_lshl_u32=347 v_add3_u32=36d", "commutative")
    group("vop3", "v.b64 <- b32 b64", "v_lshlrev_b64=2ff v_lshrrev_b64=300", "one_scalar")
    group("vop3", "v.b64 <- b32 i64", "v_ashrrev_i64=301", "one_scalar")
    group("vop3", "v.b64 s.lane_mask <- b32 b32 b64", "v_mad_u64_u32=176", "commutative")
    group("vop3", "v.b64 s.lane_mask <- b32 b32 i64", "v_mad_i64_i32=177", "commutative")


def vector_halves() -> None:
    unary, binary, ternary = "v.f16 <- f16", "v.f16 <- f16 f16", "v.f16 <- f16 f16 f16"
    group("vop1", unary, series("v_{}_f16", "floor ceil trunc rndne fract", 0x5B))
    group("vop1", unary, series("v_{}_f16", "rcp sqrt rsq log exp", 0x54), "transcendental")
    group("vop1", unary, "v_sin_f16=60 v_cos_f16=61", "transcendental")
    group("vop1", unary, "v_frexp_mant_f16=59")
    group("vop1", "v.b16 <- f16", "v_frexp_exp_i16_f16=5a")
    members = "v_add_f16=32 v_sub_f16=33~v_subrev_f16=34 v_mul_f16=35 v_max_f16=39 v_min_f16=3a"
    group("vop2", binary, members, "commutative")
    group("vop2", binary, "v_fmac_f16=36", "commutative reads_result")
    group("vop2", "v.f16 <- f16 k.f16 v.f16", "v_fmamk_f16=37", "single_encoding")
    group("vop2", "v.f16 <- f16 v.f16 k.f16", "v_fmaak_f16=38", "commutative single_encoding")
    group("vop2", "v.f16 <- f16 b16", "v_ldexp_f16=3b")
    members = "v_fma_f16=34b " + series("v_{}_f16", "min3 max3 med3", 0x351, 3)
    group("vop3", ternary, members, "commutative op_sel")
    group("vop3p", "v.f32 <- f16 f16 f16", "v_fma_mix_f32=20", "commutative mixed_precision")
    members = "v_fma_mixlo_f16=21 v_fma_mixhi_f16=22"
    group("vop3p", ternary, members, "commutative mixed_precision reads_result")


def vector_shorts() -> None:
    binary, ternary = "v.b16 <- b16 b16", "v.b16 <- b16 b16 b16"
    group("vop3", binary, "v_add_nc_u16=303 v_add_nc_i16=30d", "commutative clamp op_sel")
    group("vop3", binary, "v_sub_nc_u16=304 v_sub_nc_i16=30e", "clamp op_sel")
    members = "v_mul_lo_u16=305 " + series("v_{}16", "max_u max_i min_u min_i", 0x309)
    group("vop3", binary, members, "commutative op_sel")
    group("vop3", binary, "v_lshrrev_b16=307 v_ashrrev_i16=308 v_lshlrev_b16=314", "op_sel")
    group("vop3", ternary, "v_mad_u16=340 v_mad_i16=35e", "commutative clamp op_sel")
    group("vop3", ternary, series("v_{}_i16", "min3 max3 med3", 0x352, 3), "commutative op_sel")
    group("vop3", ternary, series("v_{}_u16", "min3 max3 med3", 0x353, 3), "commutative op_sel")
    members = "v_mad_u32_u16=373 v_mad_i32_i16=375"
    group("vop3", "v.b32 <- b16 b16 b32", members, "commutative op_sel")


def vector_packed() -> None:
    """A pair of integers is a b32, since its constants are those of a word."""
    halves, binary, ternary = "v.f16x2 <- f16x2 f16x2", "v.b32 <- b32 b32", "v.b32 <- b32 b32 b32"
    group("vop3p", halves, series("v_pk_{}_f16", "add mul min max", 0xF), "commutative")
    group("vop3p", f"{halves} f16x2", "v_pk_fma_f16=e", "commutative")
    group("vop2", halves, "v_pk_fmac_f16=3c", "commutative reads_result no_vop3")
    group("vop3p", binary, "v_pk_add_i16=2 v_pk_add_u16=a", "commutative clamp op_sel")
    group("vop3p", binary, "v_pk_sub_i16=3 v_pk_sub_u16=b", "clamp op_sel")
    members = "v_pk_mul_lo_u16=1 v_pk_max_i16=7 v_pk_min_i16=8 v_pk_max_u16=c v_pk_min_u16=d"
    group("vop3p", binary, members, "commutative op_sel")
    group("vop3p", binary, series("v_pk_{}16", "lshlrev_b lshrrev_b ashrrev_i", 4), "op_sel")
    group("vop3p", ternary, "v_pk_mad_i16=0 v_pk_mad_u16=9", "commutative clamp op_sel")
    members = series("v_dot{}", "2_i32_i16 2_u32_u16 4_i32_i8 4_u32_u8", 0x14)
    group("vop3p", ternary, members, "commutative clamp")
    group("vop2", binary, "v_dot4c_i32_i8=d", "commutative reads_result no_vop3")
    group("vop3p", "v.f32 <- f16x2 f16x2 f32", "v_dot2_f32_f16=13", "commutative")
    group("vop2", "v.f32 <- f16x2 f16x2", "v_dot2c_f32_f16=2", "commutative reads_result no_vop3")


def vector_doubles() -> None:
    unary = "v.f64 <- f64"
    group("vop1", unary, series("v_{}_f64", "trunc ceil rndne floor", 0x17))
    group("vop1", unary, "v_frexp_mant_f64=3d v_fract_f64=3e")
    group("vop1", unary, "v_rcp_f64=2f v_rsq_f64=31 v_sqrt_f64=34", "transcendental")
    group("vop1", "v.b32 <- f64", "v_cvt_i32_f64=3 v_cvt_u32_f64=15 v_frexp_exp_i32_f64=3c")
    group("vop1", "v.f64 <- b32", "v_cvt_f64_i32=4 v_cvt_f64_u32=16")
    group("vop1", "v.f32 <- f64", "v_cvt_f32_f64=f")
    group("vop1", "v.f64 <- f32", "v_cvt_f64_f32=10")
    group("vop3", "v.f64 <- f64 f64", series("v_{}_f64", "add mul min max", 0x164), "commutative")
    group("vop3", "v.f64 <- f64 f64 f64", "v_fma_f64=14c", "commutative")
    group("vop3", "v.f64 <- f64 b32", "v_ldexp_f64=168")
    group("vop3", "v.f64 s.lane_mask <- f64 f64 f64", "v_div_scale_f64=16e")
    group("vop3", "v.f64 <- f64 f64 f64", "v_div_fmas_f64=170", "reads_vcc")
    group("vop3", "v.f64 <- f64 f64 f64", "v_div_fixup_f64=160")


def vector_moves() -> None:
    group("vop1", "<-", "v_nop=0", "single_encoding")
    group("vop1", "v.b32 <- b32", "v_mov_b32=1")
    group("vop1", "v.b32 <- v.b32", "v_swap_b32=65", "single_encoding reads_result")
    group("vop1", "v.b32 <- b32", "v_movreld_b32=42", "reads_m0 no_sdwa no_dpp one_scalar")
    group("vop1", "v.b32 <- v.b32", "v_movrels_b32=43 v_movrelsd_b32=44", "reads_m0 no_sdwa no_dpp")
    group("vop2", "v.b32 <- b32 b32 s.lane_mask", "v_cndmask_b32=1", "float_modifiers")
    group("vop1", "s.b32 <- v.b32", "v_readfirstlane_b32=2", "single_encoding cross_lane")
    group("vop3", "s.b32 <- v.b32 c.b32", "v_readlane_b32=360", "cross_lane ignores_exec")
    writing = "cross_lane ignores_exec reads_result"
    group("vop3", "v.b32 <- c.b32 c.b32", "v_writelane_b32=361", writing)
    members = "v_permlane16_b32=377 v_permlanex16_b32=378"
    group("vop3", "v.b32 <- v.b32 c.b32 c.b32", members, "cross_lane reads_result op_sel")
    group("vop3", "v.b32 <- b32 b32", "v_mbcnt_lo_u32_b32=365 v_mbcnt_hi_u32_b32=366")


def vector_comparisons() -> None:
    ordered, integer = "- lt eq le gt lg ge o", "- lt eq le gt ne ge"
    unordered = "u nge nlg ngt nle neq nlt"
    kinds = [
        ("f32", "f32", [(ordered, 0), (unordered, 8)]),
        ("f16", "f16", [(ordered, 0xC8), (unordered, 0xE8)]),
        ("f64", "f64", [(ordered, 0x20), (unordered, 0x28)]),
        ("i32", "b32", [(integer, 0x80)]),
        ("u32", "b32", [(integer, 0xC0)]),
        ("i64", "i64", [(integer, 0xA0)]),
        ("u64", "b64", [(integer, 0xE0)]),
        ("i16", "b16", [(integer, 0x88)]),
        ("u16", "b16", [(integer, 0xA8)]),
    ]
    forms = [("v_cmp", "s.lane_mask", 0, ""), ("v_cmpx", "", 0x10, "writes_exec")]
    for prefix, result, shift, properties in forms:
        for kind, operand, runs in kinds:
            members = " ".join(series("{}", names, first + shift) for names, first in runs)
            signature = f"{result} <- {operand} {operand}"
            comparisons("vopc", signature, f"{prefix}_{{}}_{kind}", members, properties)
        for kind, number in (("f32", 0x88), ("f16", 0x8F), ("f64", 0xA8)):
            member = f"{prefix}_class_{kind}={number + shift:x}"
            group("vopc", f"{result} <- {kind} b32", member, properties)


def local_atomics() -> None:
    atomic = "reads_memory writes_memory"
    names = (
        "add_{}u sub_{}u - inc_{}u dec_{}u min_{}i max_{}i min_{}u max_{}u and_{}b or_{}b xor_{}b"
        " - - - - - - min_{}f max_{}f"
    )
    for bits, base in ((32, 0), (64, 0x40)):
        data = f"v.b{bits}"
        for result, infix, first in (("", "", base), (data, "rtn_", base + 0x20)):
            members = series(f"ds_{{}}{bits}", names.replace("{}", infix), first)
            group("ds", f"{result} <- v.b32 {data}", members, atomic)
            member = f"ds_cmpst_{infix}b{bits}={first + 16:x}"
            group("ds", f"{result} <- v.b32 {data} {data}", member, atomic)
        group("ds", f"{data} <- v.b32 {data}", f"ds_wrxchg_rtn_b{bits}={base + 0x2D:x}", atomic)
    group("ds", "<- v.b32 v.b32", "ds_add_f32=15", atomic)
    group("ds", "v.b32 <- v.b32 v.b32", "ds_add_rtn_f32=55", atomic)


def local_data_share() -> None:
    load, store, atomic = "reads_memory", "writes_memory", "reads_memory writes_memory"
    group("ds", "<- v.b32 v.b32", "ds_write_b8=1e ds_write_b16=1f", store)
    group("ds", "<- v.b32 v.b32", "ds_write_b8_d16_hi=a0 ds_write_b16_d16_hi=a1", store)
    group("ds", "v.b32 <- v.b32", series("ds_read_{}", "i8 u8 i16 u16", 0x39), load)
    halves = series("ds_read_{}", "u8_d16 u8_d16_hi i8_d16 i8_d16_hi u16_d16 u16_d16_hi", 0xA2)
    group("ds", "v.b32 <- v.b32", halves, f"{load} reads_result")
    for bits, read, write in (
        (32, 0x36, 0xD),
        (64, 0x76, 0x4D),
        (96, 0xFE, 0xDE),
        (128, 0xFF, 0xDF),
    ):
        group("ds", f"v.b{bits} <- v.b32", f"ds_read_b{bits}={read:x}", load)
        group("ds", f"<- v.b32 v.b{bits}", f"ds_write_b{bits}={write:x}", store)
        if bits <= 64:
            members = series(f"ds_{{}}_b{bits}", "read2 read2st64", read + 1)
            group("ds", f"v.b{2 * bits} <- v.b32", members, f"{load} two_offsets")
            members = series(f"ds_{{}}_b{bits}", "write2 write2st64", write + 1)
            group("ds", f"<- v.b32 v.b{bits} v.b{bits}", members, f"{store} two_offsets")
    group("ds", "v.b32 <- v.b32", "ds_swizzle_b32=35", "cross_lane")
    group("ds", "v.b32 <- v.b32 v.b32", "ds_permute_b32=b2 ds_bpermute_b32=b3", "cross_lane")
    group("ds", "v.b32 <-", "ds_consume=3d ds_append=3e", f"{atomic} cross_lane")


def vector_memory(format: str, prefix: str, address: str, scalars: str) -> None:
    def access(result: str, data: str, members: str, properties: str) -> None:
        members = " ".join(f"{prefix}_{member}" for member in members.split())
        group(format, f"{result} <- {address} {data} {scalars}", members, properties)

    access("v.b32", "-", series("load_{}", "ubyte sbyte ushort sshort", 8), "reads_memory")
    names = "ubyte_d16 ubyte_d16_hi sbyte_d16 sbyte_d16_hi short_d16 short_d16_hi"
    access("v.b32", "-", series("load_{}", names, 0x20), "reads_memory reads_result")
    members = series("store_{}", "byte byte_d16_hi short short_d16_hi", 0x18)
    access("", "v.b32", members, "writes_memory")
    for index, (suffix, bits) in enumerate((("", 32), ("x2", 64), ("x4", 128), ("x3", 96))):
        access(f"v.b{bits}", "-", f"load_dword{suffix}={0xC + index:x}", "reads_memory")
        access("", f"v.b{bits}", f"store_dword{suffix}={0x1C + index:x}", "writes_memory")
    if format != "scratch":
        atomic = "reads_memory writes_memory"
        names = "swap - add sub - smin umin smax umax and or xor inc dec - fmin fmax"
        for suffix, bits, first in (("", 32, 0x30), ("_x2", 64, 0x50)):
            word = f"v.b{bits}"
            access(word, word, series(f"atomic_{{}}{suffix}", names, first), atomic)
            access(word, f"v.b{2 * bits}", f"atomic_cmpswap{suffix}={first + 1:x}", atomic)


def formatted_buffers(format: str, prefix: str, first_d16: int) -> None:
    """With d16, two 16-bit components share a register."""
    for infix, first, bits in (("", 0, 32), ("d16_", first_d16, 16)):
        for index, components in enumerate(["x", "xy", "xyz", "xyzw"]):
            data = f"v.b{(bits * (index + 1) + 31) // 32 * 32}"
            name = f"{prefix}_{{}}_format_{infix}{components}"
            partial = "reads_result" if bits * (index + 1) % 32 else ""
            load, store = series(name, "load", first + index), series(
                name, "store", first + index + 4
            )
            group(format, f"{data} <- v.b32 - s.b128 c.b32", load, f"reads_memory {partial}")
            group(format, f"<- v.b32 {data} s.b128 c.b32", store, "writes_memory")


def image_accesses() -> None:
    """The sizes of addresses and data follow from each instruction's ImageFields."""
    load, store = "v.b128 <- v.b32 - s.b256", "<- v.b32 v.b128 s.b256"
    group("mimg", load, "image_load=0", "reads_memory")
    group("mimg", load, "image_load_mip=1", "reads_memory takes_level")
    group("mimg", store, "image_store=8", "writes_memory")
    group("mimg", store, "image_store_mip=9", "writes_memory takes_level")
    group("mimg", load, "image_get_resinfo=e", "takes_level no_coordinates")
    atomic = "reads_memory writes_memory"
    names = "swap - add sub - smin umin smax umax and or xor inc dec - fmin fmax"
    group("mimg", "v.b32 <- v.b32 v.b32 s.b256", series("image_atomic_{}", names, 0xF), atomic)
    group("mimg", "v.b32 <- v.b32 v.b64 s.b256", "image_atomic_cmpswap=10", atomic)


def image_sampling() -> None:
    signature = "v.b128 <- v.b32 - s.b256 s.b128"
    group("mimg", signature, "image_get_lod=60", "needs_quads")
    # In the order of their numbers. A minimum level of detail, cl, takes the place of the level.
    levels = {
        "": "needs_quads",
        "_cl": "needs_quads takes_level",
        "_d": "takes_gradients",
        "_d_cl": "takes_gradients takes_level",
        "_l": "takes_level",
        "_b": "needs_quads takes_bias",
        "_b_cl": "needs_quads takes_bias takes_level",
        "_lz": "",
    }
    for compare, compares, eight in (("", "", 0), ("_c", "takes_reference", 8)):
        for offset, offsets, sixteen in (("", "", 0), ("_o", "takes_offset", 16)):
            for index, (level, given) in enumerate(levels.items()):
                suffix, number = f"{compare}{level}{offset}", index + eight + sixteen
                properties = f"reads_memory {compares} {offsets} {given}"
                group("mimg", signature, f"image_sample{suffix}={0x20 + number:x}", properties)
                if "takes_gradients" in given:
                    member, extra = f"image_sample{suffix}_g16={0xA0 + number:x}", "half_gradients"
                else:
                    member, extra = f"image_gather4{suffix}={0x40 + number:x}", "gathers"
                group("mimg", signature, member, f"{properties} {extra}")


def graphics() -> None:
    group("exp", "<- v.b32 v.b32 v.b32 v.b32", "exp=0")
    group("vintrp", "v.f32 <- v.f32", "v_interp_p1_f32=0", "reads_m0")
    group("vintrp", "v.f32 <- v.f32", "v_interp_p2_f32=1", "reads_m0 reads_result")
    group("vintrp", "v.f32 <-", "v_interp_mov_f32=2", "reads_m0")
    group("vintrp_long", "v.f32 <- v.f32", "v_interp_p1ll_f16=342", "reads_m0")
    group("vintrp_long", "v.f16 <- v.f32 v.f32", "v_interp_p2_f16=35a", "reads_m0")


def unfused_multiply_adds() -> None:
    """They round the product, and flush denormals whatever the mode."""
    for kind in ("f32", "f16"):
        result = f"v.{kind} <-"
        group("vop2", f"{result} {kind} {kind}", f"v_mac_{kind}", "commutative reads_result")
        group("vop2", f"{result} {kind} k.{kind} v.{kind}", f"v_madmk_{kind}", "single_encoding")
        properties = "commutative single_encoding"
        group("vop2", f"{result} {kind} v.{kind} k.{kind}", f"v_madak_{kind}", properties)
    group("vop3", "v.f32 <- f32 f32 f32", "v_mad_f32 v_mad_legacy_f32", "commutative")
    group("vop3", "v.f16 <- f16 f16 f16", "v_mad_f16", "commutative op_sel")
    mixed = "commutative mixed_precision"
    group("vop3p", "v.f32 <- f16 f16 f16", "v_mad_mix_f32", mixed)
    members = "v_mad_mixlo_f16 v_mad_mixhi_f16"
    group("vop3p", "v.f16 <- f16 f16 f16", members, f"{mixed} reads_result")


def register_halves() -> None:
    group("vop1", "v.b16 <- b16", "v_mov_b16 v_not_b16")
    group("vop1", "v.b16 <- v.b16", "v_swap_b16", "reads_result no_dpp")
    group("vop1", "v.b32 <- b16", "v_cvt_i32_i16 v_cvt_u32_u16")
    group("vop3", "v.b16 <- b16 b16", "v_and_b16 v_or_b16 v_xor_b16", "commutative op_sel")
    group("vop3", "v.b16 <- b16 b16 s.lane_mask", "v_cndmask_b16", "float_modifiers op_sel")
    group("sop2", "s.b32 <- c.b32 c.b32", "s_pack_hl_b32_b16")
    load, store = "v.b32 <- v.b32 - s.b128 c.b32", "<- v.b32 v.b32 s.b128 c.b32"
    group("mubuf", load, "buffer_load_format_d16_hi_x=26", "reads_memory reads_result")
    group("mubuf", store, "buffer_store_format_d16_hi_x=27", "writes_memory")


def interpolation_in_registers() -> None:
    """A load leaves P0, P10 and P20 in the first three lanes of each quad."""
    group("ldsdir", "v.b32 <-", "lds_param_load", "reads_m0")
    members = "v_interp_p10_f32 v_interp_p2_f32_inreg"
    group("vinterp", "v.f32 <- v.f32 v.f32 v.f32", members, "cross_lane")
    members = "v_interp_p10_f16_f32 v_interp_p10_rtz_f16_f32"
    group("vinterp", "v.f32 <- v.f16 v.f32 v.f16", members, "cross_lane op_sel")
    members = "v_interp_p2_f16_f32 v_interp_p2_rtz_f16_f32"
    group("vinterp", "v.f16 <- v.f16 v.f32 v.f32", members, "cross_lane op_sel")


def others_beyond_gfx10_3() -> None:
    group("sopp", "<-", "s_delay_alu", "alu_delay")
    group("vop2", "v.b16 <- b16 b16", "v_subrev_u16", "clamp")
    group("vop1", "v.b32 <- v.b32", "v_permlane64_b32", "single_encoding cross_lane")
    # minmax is the greater of the third operand and the lesser of the others.
    for kind, slot in (("f32", "f32"), ("f16", "f16"), ("i32", "b32"), ("u32", "b32")):
        members = f"v_minmax_{kind} v_maxmin_{kind}"
        group("vop3", f"v.{slot} <- {slot} {slot} {slot}", members, "commutative")
    # The bits of neg say which of the first two operands are signed.
    group("vop3p", "v.b32 <- b32 b32 b32", "v_dot4_i32_iu8", "clamp float_modifiers")
    atomic = "reads_memory writes_memory"
    # Unlike ds_cmpst, these take the new value first and the expected one second.
    for bits in (32, 64):
        operands = f"v.b32 v.b{bits} v.b{bits}"
        group("ds", f"<- {operands}", f"ds_cmpstore_b{bits}", atomic)
        group("ds", f"v.b{bits} <- {operands}", f"ds_cmpstore_rtn_b{bits}", atomic)
    group("mubuf", "v.b32 <- v.b32 v.b32 s.b128 c.b32", "buffer_atomic_add_f32", atomic)
    group("flat", "v.b32 <- v.b64 v.b32", "flat_atomic_add_f32", atomic)
    group("global", "v.b32 <- v.b64 v.b32 s.b64", "global_atomic_add_f32", atomic)
    group("mubuf", "<-", "buffer_wbinvl1 buffer_wbinvl1_vol")


scalar_arithmetic()
scalar_unary()
scalar_comparisons()
scalar_control()
scalar_memory()
vector_moves()
vector_floats()
vector_conversions()
vector_integers()
vector_halves()
vector_shorts()
vector_packed()
vector_doubles()
vector_comparisons()
local_atomics()
local_data_share()
vector_memory("mubuf", "buffer", "v.b32", "s.b128 c.b32")
vector_memory("flat", "flat", "v.b64", "")
vector_memory("global", "global", "v.b64", "s.b64")
vector_memory("scratch", "scratch", "v.b32", "s.b32")
group("mubuf", "<-", "buffer_gl0_inv=71 buffer_gl1_inv=72")
formatted_buffers("mubuf", "buffer", 0x80)
formatted_buffers("mtbuf", "tbuffer", 8)
image_accesses()
image_sampling()
graphics()
unfused_multiply_adds()
register_halves()
interpolation_in_registers()
others_beyond_gfx10_3()
