"""How gfx9 differs from instructions.py. differences.py says how to read this."""

FLOAT = "{lt,eq,le,gt,lg,ge,o,u,nge,nlg,ngt,nle,neq,nlt}"
INTEGER = "{lt,eq,le,gt,ne,ge}"
ATOMICS = "atomic_{swap,cmpswap,add,sub,smin,umin,smax,umax,and,or,xor,inc,dec}"
ACCESSES = (
    "@load_{ubyte,sbyte,ushort,sshort,dword,dwordx2,dwordx3,dwordx4}=10 @store_dwordx{3,4}=1e"
)
MEMORY = f"{ACCESSES} @{ATOMICS}=40 @{ATOMICS}_x2=60"

ABSENT = """
    s_*_saveexec_b32 s_*_wrexec_b32 s_waitcnt_{vscnt,depctr} s_code_end s_{denorm,round}_mode
    s_inst_prefetch s_clause s_gl1_inv v_movrel* v_permlane* v_fma{c,mk,ak}_* v_fma_legacy_f32
    v_fma_mix* v_pk_fmac_f16 v_xnor_b32 v_xor3_b32 v_dot* *_atomic_f{min,max}* buffer_gl?_inv *_g16
"""

NUMBERS = {
    "sop1": """
        s_mov_b32=0 s_mov_b64 s_cmov_b32 s_cmov_b64 s_not_b32 s_not_b64 s_wqm_b32 s_wqm_b64
        s_brev_b32 s_brev_b64 s_bcnt0_i32_b32 s_bcnt0_i32_b64 s_bcnt1_i32_b32 s_bcnt1_i32_b64
        s_ff0_i32_b32 s_ff0_i32_b64 s_ff1_i32_b32 s_ff1_i32_b64 s_flbit_i32_b32 s_flbit_i32_b64
        s_flbit_i32 s_flbit_i32_i64 s_sext_i32_i8 s_sext_i32_i16 s_bitset0_b32 s_bitset0_b64
        s_bitset1_b32 s_bitset1_b64 s_getpc_b64 s_setpc_b64 s_swappc_b64 s_and_saveexec_b64=20
        s_or_saveexec_b64 s_xor_saveexec_b64 s_andn2_saveexec_b64 s_orn2_saveexec_b64
        s_nand_saveexec_b64 s_nor_saveexec_b64 s_xnor_saveexec_b64 s_movrels_b32=2a s_movreld_b32=2c
        s_abs_i32=30 s_andn1_saveexec_b64=33 s_orn1_saveexec_b64 s_andn1_wrexec_b64
        s_andn2_wrexec_b64 s_bitreplicate_b64_b32
    """,
    "sop2": """
        s_and_b32=c s_and_b64 s_or_b32 s_or_b64 s_xor_b32 s_xor_b64 s_andn2_b32 s_andn2_b64
        s_orn2_b32 s_orn2_b64 s_nand_b32 s_nand_b64 s_nor_b32 s_nor_b64 s_xnor_b32 s_xnor_b64
        s_lshl_b32 s_lshl_b64 s_lshr_b32 s_lshr_b64 s_ashr_i32 s_ashr_i64 s_bfm_b32 s_bfm_b64
        s_mul_i32 s_bfe_u32 s_bfe_i32 s_bfe_u64 s_bfe_i64 s_absdiff_i32=2a s_mul_hi_u32=2c
        s_mul_hi_i32
    """,
    "sopk": """
        s_cmovk_i32=1 s_cmpk_eq_i32 s_cmpk_lg_i32 s_cmpk_gt_i32 s_cmpk_ge_i32 s_cmpk_lt_i32
        s_cmpk_le_i32 s_cmpk_eq_u32 s_cmpk_lg_u32 s_cmpk_gt_u32 s_cmpk_ge_u32 s_cmpk_lt_u32
        s_cmpk_le_u32 s_addk_i32 s_mulk_i32 s_getreg_b32=11 s_setreg_b32 s_setreg_imm32_b32=14
    """,
    "vop1": """
        v_fract_f32=1b v_trunc_f32 v_ceil_f32 v_rndne_f32 v_floor_f32 v_exp_f32 v_log_f32 v_rcp_f32
        v_rcp_iflag_f32 v_rsq_f32 v_rcp_f64 v_rsq_f64 v_sqrt_f32 v_sqrt_f64 v_sin_f32 v_cos_f32
        v_not_b32 v_bfrev_b32 v_ffbh_u32 v_ffbl_b32 v_ffbh_i32 v_frexp_exp_i32_f64 v_frexp_mant_f64
        v_fract_f64 v_frexp_exp_i32_f32 v_frexp_mant_f32 v_cvt_f16_u16=39 v_cvt_f16_i16
        v_cvt_u16_f16 v_cvt_i16_f16 v_rcp_f16 v_sqrt_f16 v_rsq_f16 v_log_f16 v_exp_f16
        v_frexp_mant_f16 v_frexp_exp_i16_f16 v_floor_f16 v_ceil_f16 v_trunc_f16 v_rndne_f16
        v_fract_f16 v_sin_f16 v_cos_f16 v_swap_b32=51
    """,
    "vop2": """
        v_cndmask_b32=0 v_add_f32 v_sub_f32 v_subrev_f32 v_mul_legacy_f32 v_mul_f32 v_mul_i32_i24
        v_mul_hi_i32_i24 v_mul_u32_u24 v_mul_hi_u32_u24 v_min_f32 v_max_f32 v_min_i32 v_max_i32
        v_min_u32 v_max_u32 v_lshrrev_b32 v_ashrrev_i32 v_lshlrev_b32 v_and_b32 v_or_b32 v_xor_b32
        v_mac_f32 v_madmk_f32 v_madak_f32 v_add_co_u32 v_sub_co_u32 v_subrev_co_u32 v_add_co_ci_u32
        v_sub_co_ci_u32 v_subrev_co_ci_u32 v_add_f16 v_sub_f16 v_subrev_f16 v_mul_f16 v_mac_f16
        v_madmk_f16 v_madak_f16 v_add_nc_u16 v_sub_nc_u16 v_subrev_u16 v_mul_lo_u16 v_lshlrev_b16
        v_lshrrev_b16 v_ashrrev_i16 v_max_f16 v_min_f16 v_max_u16 v_max_i16 v_min_u16 v_min_i16
        v_ldexp_f16 v_add_nc_u32 v_sub_nc_u32 v_subrev_nc_u32
    """,
    "vop3": """
        v_mad_legacy_f32=1c0 v_mad_f32 v_mad_i32_i24 v_mad_u32_u24 v_cubeid_f32 v_cubesc_f32
        v_cubetc_f32 v_cubema_f32 v_bfe_u32 v_bfe_i32 v_bfi_b32 v_fma_f32 v_fma_f64
        v_alignbit_b32=1ce v_alignbyte_b32 v_min3_f32 v_min3_i32 v_min3_u32 v_max3_f32 v_max3_i32
        v_max3_u32 v_med3_f32 v_med3_i32 v_med3_u32 v_sad_u32=1dc v_cvt_pk_u8_f32 v_div_fixup_f32
        v_div_fixup_f64 v_div_scale_f32 v_div_scale_f64 v_div_fmas_f32 v_div_fmas_f64 v_msad_u8
        v_mad_u64_u32=1e8 v_mad_i64_i32 v_perm_b32=1ed v_mad_u32_u16=1f1 v_mad_i32_i16 v_xad_u32
        v_min3_f16 v_min3_i16 v_min3_u16 v_max3_f16 v_max3_i16 v_max3_u16 v_med3_f16 v_med3_i16
        v_med3_u16 v_lshl_add_u32 v_add_lshl_u32 v_add3_u32 v_lshl_or_b32 v_and_or_b32 v_or3_b32
        v_mad_f16 v_mad_u16 v_mad_i16 v_fma_f16 v_add_f64=280 v_mul_f64 v_min_f64 v_max_f64
        v_ldexp_f64 v_mul_lo_u32 v_mul_hi_u32 v_mul_hi_i32 v_ldexp_f32 v_readlane_b32
        v_writelane_b32 v_bcnt_u32_b32 v_mbcnt_lo_u32_b32 v_mbcnt_hi_u32_b32 v_lshlrev_b64=28f
        v_lshrrev_b64 v_ashrrev_i64 v_bfm_b32=293 v_cvt_pknorm_i16_f32 v_cvt_pknorm_u16_f32
        v_cvt_pkrtz_f16_f32 v_cvt_pk_u16_u32 v_cvt_pk_i16_i32 v_cvt_pknorm_i16_f16
        v_cvt_pknorm_u16_f16 v_add_nc_i32=29c v_sub_nc_i32 v_add_nc_i16 v_sub_nc_i16 v_pack_b32_f16
    """,
    "vop3p": "v_mad_mix_f32=20 v_mad_mix{lo,hi}_f16",
    "vopc": f"""
        v_cmp{{,x}}_class_f32=10 v_cmp{{,x}}_class_f64 v_cmp{{,x}}_class_f16
        v_cmp_{FLOAT}_f16=21 v_cmpx_{FLOAT}_f16=31 v_cmp_{FLOAT}_f32=41 v_cmpx_{FLOAT}_f32=51
        v_cmp_{FLOAT}_f64=61 v_cmpx_{FLOAT}_f64=71 v_cmp_{INTEGER}_i16=a1 v_cmpx_{INTEGER}_i16=b1
        v_cmp_{INTEGER}_i32=c1 v_cmpx_{INTEGER}_i32=d1 v_cmp_{INTEGER}_u32=c9
        v_cmpx_{INTEGER}_u32=d9 v_cmp_{INTEGER}_i64=e1 v_cmpx_{INTEGER}_i64=f1
        v_cmp_{INTEGER}_u64=e9 v_cmpx_{INTEGER}_u64=f9
    """,
    "vintrp_long": "v_interp_p1ll_f16=274 v_interp_p2_f16=277",
    "ds": """
        ds_add_rtn_f32=35 ds_swizzle_b32=3d ds_permute_b32 ds_bpermute_b32 ds_write_b8_d16_hi=54
        ds_write_b16_d16_hi ds_read_u8_d16 ds_read_u8_d16_hi ds_read_i8_d16 ds_read_i8_d16_hi
        ds_read_u16_d16 ds_read_u16_d16_hi ds_consume=bd ds_append
    """,
    "mubuf": f"@{{load,store}}_format_d16_{{x,xy,xyz,xyzw}}=8 @wbinvl1{{,_vol}}=3e {MEMORY}",
    "mimg": "image_atomic_{swap,cmpswap,add,sub}=10",
    "flat": MEMORY,
    "global": MEMORY,
    "scratch": ACCESSES,
}

MNEMONICS = {
    r"_nc_": "_",
    r"v_add_co_ci": "v_addc_co",
    r"v_sub(rev|)_co_ci": r"v_subb\1_co",
}

PROPERTIES = {
    "a16_gradients": "image_sample_*d*",
    "whole_registers": "v_*",
    "keeps_upper_half": "v_{mac,madmk,madak}_f16",
}

# A comparison writes its mask to exec as well as to a register.
RESULTS = {"v_cmpx_*": "s.lane_mask"}
