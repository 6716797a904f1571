"""How gfx11 differs from instructions.py. differences.py says how to read this."""

FLOAT = "{lt,eq,le,gt,lg,ge,o,u,nge,nlg,ngt,nle,neq,nlt}"
INTEGER = "{lt,eq,le,gt,ne,ge}"
EXTREMES_AND_LOGIC = "smin,umin,smax,umax,and,or,xor,inc,dec"
ACCESSES = """
    @load_{ubyte,sbyte,ushort,sshort,dword,dwordx2,dwordx3,dwordx4}=10
    @store_{byte,short,dword,dwordx2,dwordx3,dwordx4} @load_{ubyte,sbyte,short}_d16
    @load_{ubyte,sbyte,short}_d16_hi @store_{byte,short}_d16_hi
"""
MEMORY = f"""{ACCESSES}
    @atomic_{{swap,cmpswap,add,sub}}=33 @atomic_{{{EXTREMES_AND_LOGIC}}}=38
    @atomic_{{swap,cmpswap,add,sub,{EXTREMES_AND_LOGIC}}}_x2 @atomic_f{{min,max}}=51
    @atomic_add_f32=56
"""

ABSENT = """
    s_ff0_* v_dot2_{i32_i16,u32_u16} v_dot4{,c}_i32_i8 ds_cmpst_* *_atomic_f{min,max}_x2
    image_atomic_f{min,max} image_gather4_{,c_}{cl,l,b,b_cl}_o image_gather4_c_o
    v_interp_{p1_f32,p2_f32,mov_f32,p1ll_f16,p2_f16}
"""

NUMBERS = {
    "sop1": """
        s_mov_b32=0 s_mov_b64 s_cmov_b32 s_cmov_b64 s_brev_b32 s_brev_b64 s_ff1_i32_b32=8
        s_ff1_i32_b64 s_flbit_i32_b32 s_flbit_i32_b64 s_flbit_i32 s_flbit_i32_i64 s_sext_i32_i8
        s_sext_i32_i16 s_bitset0_b32 s_bitset0_b64 s_bitset1_b32 s_bitset1_b64
        s_bitreplicate_b64_b32 s_abs_i32 s_bcnt0_i32_b32 s_bcnt0_i32_b64 s_bcnt1_i32_b32
        s_bcnt1_i32_b64 s_wqm_b32=1c s_wqm_b64 s_not_b32 s_not_b64 s_and_saveexec_b32
        s_and_saveexec_b64 s_or_saveexec_b32 s_or_saveexec_b64 s_xor_saveexec_b32 s_xor_saveexec_b64
        s_nand_saveexec_b32 s_nand_saveexec_b64 s_nor_saveexec_b32 s_nor_saveexec_b64
        s_xnor_saveexec_b32 s_andn1_saveexec_b32=2c s_andn1_saveexec_b64 s_orn1_saveexec_b32
        s_orn1_saveexec_b64 s_andn2_saveexec_b32 s_andn2_saveexec_b64 s_orn2_saveexec_b32
        s_orn2_saveexec_b64 s_andn1_wrexec_b32 s_andn1_wrexec_b64 s_andn2_wrexec_b32
        s_andn2_wrexec_b64 s_movrels_b32=40 s_movreld_b32=42 s_getpc_b64=47 s_setpc_b64 s_swappc_b64
    """,
    "sop2": """
        s_absdiff_i32=6 s_lshl_b32=8 s_lshl_b64 s_lshr_b32 s_lshr_b64 s_ashr_i32 s_ashr_i64
        s_lshl1_add_u32 s_lshl2_add_u32 s_lshl3_add_u32 s_lshl4_add_u32 s_min_i32 s_min_u32
        s_max_i32 s_max_u32 s_and_b32 s_and_b64 s_or_b32 s_or_b64 s_xor_b32 s_xor_b64 s_nand_b32
        s_nand_b64 s_nor_b32 s_nor_b64 s_xnor_b32 s_xnor_b64 s_andn2_b32 s_andn2_b64 s_orn2_b32
        s_orn2_b64 s_bfe_u32 s_bfe_i32 s_bfe_u64 s_bfe_i64 s_bfm_b32 s_bfm_b64 s_mul_i32
        s_mul_hi_u32 s_mul_hi_i32 s_cselect_b32=30 s_cselect_b64 s_pack_hl_b32_b16=35
    """,
    "sopc": "s_cmp_eq_u64=10 s_cmp_lg_u64",
    "sopk": "s_getreg_b32=11 s_setreg_b32 s_setreg_imm32_b32 s_waitcnt_vscnt=18",
    "sopp": """
        s_sleep=3 s_inst_prefetch s_clause s_delay_alu=7 s_waitcnt_depctr s_waitcnt s_round_mode=11
        s_denorm_mode s_branch=20 s_cbranch_scc0 s_cbranch_scc1 s_cbranch_vccz s_cbranch_vccnz
        s_cbranch_execz s_cbranch_execnz s_endpgm=30 s_setprio=35 s_sendmsg s_icache_inv=3c
        s_barrier
    """,
    "smem": "s_gl1_inv=20 s_dcache_inv",
    "vop1": """
        v_mov_b16=1c v_swap_b16=66 v_permlane64_b32 v_not_b16=69 v_cvt_i32_i16 v_cvt_u32_u16
    """,
    "vop2": """
        v_lshlrev_b32=18 v_lshrrev_b32 v_ashrrev_i32 v_add_co_ci_u32=20 v_sub_co_ci_u32
        v_subrev_co_ci_u32
    """,
    "vop3": """
        v_fma_legacy_f32=209 v_mad_i32_i24 v_mad_u32_u24 v_cubeid_f32 v_cubesc_f32 v_cubetc_f32
        v_cubema_f32 v_bfe_u32 v_bfe_i32 v_bfi_b32 v_fma_f32 v_fma_f64 v_alignbit_b32=216
        v_alignbyte_b32 v_min3_f32=219 v_min3_i32 v_min3_u32 v_max3_f32 v_max3_i32 v_max3_u32
        v_med3_f32 v_med3_i32 v_med3_u32 v_sad_u32=225 v_cvt_pk_u8_f32 v_div_fixup_f32
        v_div_fixup_f64 v_div_fmas_f32=237 v_div_fmas_f64 v_msad_u8 v_xor3_b32=240 v_mad_u16
        v_perm_b32=244 v_xad_u32 v_lshl_add_u32 v_add_lshl_u32 v_fma_f16 v_min3_f16 v_min3_i16
        v_min3_u16 v_max3_f16 v_max3_i16 v_max3_u16 v_med3_f16 v_med3_i16 v_med3_u16 v_mad_i16=253
        v_add3_u32=255 v_lshl_or_b32 v_and_or_b32 v_or3_b32 v_mad_u32_u16 v_mad_i32_i16
        v_permlane16_b32 v_permlanex16_b32 v_cndmask_b16 v_maxmin_f32 v_minmax_f32 v_maxmin_f16
        v_minmax_f16 v_maxmin_u32 v_minmax_u32 v_maxmin_i32 v_minmax_i32 v_div_scale_f32=2fc
        v_div_scale_f64 v_mad_u64_u32 v_mad_i64_i32 v_add_co_u32 v_sub_co_u32 v_subrev_co_u32
        v_ldexp_f32=31c v_bfm_b32 v_bcnt_u32_b32 v_mbcnt_lo_u32_b32 v_mbcnt_hi_u32_b32
        v_cvt_pknorm_i16_f32 v_cvt_pknorm_u16_f32 v_cvt_pk_u16_u32 v_cvt_pk_i16_i32 v_sub_nc_i32
        v_add_nc_i32 v_add_f64 v_mul_f64 v_min_f64 v_max_f64 v_ldexp_f64 v_mul_lo_u32 v_mul_hi_u32
        v_mul_hi_i32 v_lshlrev_b16=338 v_lshrrev_b16 v_ashrrev_i16 v_lshlrev_b64=33c v_lshrrev_b64
        v_ashrrev_i64 v_and_b16=362 v_or_b16 v_xor_b16
    """,
    "vop3p": "v_dot4_i32_iu8=16",
    "vopc": f"""
        v_cmp_{FLOAT}_f16=1 v_cmpx_{FLOAT}_f16=81 v_cmp_{FLOAT}_f32=11 v_cmpx_{FLOAT}_f32=91
        v_cmp_{FLOAT}_f64=21 v_cmpx_{FLOAT}_f64=a1 v_cmp_{INTEGER}_i16=31 v_cmpx_{INTEGER}_i16=b1
        v_cmp_{INTEGER}_u16=39 v_cmpx_{INTEGER}_u16=b9 v_cmp_{INTEGER}_i32=41
        v_cmpx_{INTEGER}_i32=c1 v_cmp_{INTEGER}_u32=49 v_cmpx_{INTEGER}_u32=c9
        v_cmp_{INTEGER}_i64=51 v_cmpx_{INTEGER}_i64=d1 v_cmp_{INTEGER}_u64=59
        v_cmpx_{INTEGER}_u64=d9 v_cmp_class_f{{16,32,64}}=7d v_cmpx_class_f{{16,32,64}}=fd
    """,
    "vinterp": """
        v_interp_p10_f32=0 v_interp_p2_f32_inreg v_interp_p10_f16_f32 v_interp_p2_f16_f32
        v_interp_p10_rtz_f16_f32 v_interp_p2_rtz_f16_f32
    """,
    "ldsdir": "lds_param_load=0",
    "ds": """
        ds_cmpstore_b32=10 ds_cmpstore_rtn_b32=30 ds_cmpstore_b64=50 ds_cmpstore_rtn_b64=70
        ds_add_rtn_f32=79
    """,
    "mubuf": f"@{{load,store}}_format_d16_{{x,xy,xyz,xyzw}}=8 @gl{{0,1}}_inv=2b {MEMORY}",
    "mimg": f"""
        image_store{{,_mip}}=6 image_atomic_{{swap,cmpswap,add,sub,{EXTREMES_AND_LOGIC}}}=a
        image_get_resinfo image_sample{{,_c}}{{,_d,_l,_b,_lz}}=1b
        image_sample{{,_c}}{{,_d,_l,_b,_lz}}_o image_gather4{{,_l,_b,_lz,_c,_c_lz,_o,_lz_o,_c_lz_o}}
        image_get_lod image_sample{{,_c}}_d_g16 image_sample{{,_c}}_d_o_g16
        image_sample{{,_c}}{{,_d,_b}}_cl=40 image_sample{{,_c}}{{,_d,_b}}_cl_o
        image_sample_c_d_cl_g16=54 image_sample{{,_c}}_d_cl_o_g16 image_sample_d_cl_g16=5f
        image_gather4_{{cl,b_cl,c_cl,c_l,c_b,c_b_cl}}
    """,
    "flat": MEMORY,
    "global": MEMORY,
    "scratch": ACCESSES,
}

# Those from 0x10 can only be the second operation.
DUAL_NUMBERS = """
    v_{fmac,fmaak,fmamk,mul,add,sub,subrev,mul_legacy}_f32=0 v_{mov,cndmask}_b32 v_{max,min}_f32
    v_dot2c_f32_f16 v_add_nc_u32=10 v_{lshlrev,and}_b32
"""

MNEMONICS = {
    r"^s_(and|or)n2_": r"s_\1_not1_",
    r"^s_(and|or)n1_": r"s_\1_not0_",
    r"s_ff1_": "s_ctz_",
    r"s_flbit_i32_b": "s_clz_i32_u",
    r"s_flbit_i32": "s_cls_i32",
    r"s_inst_prefetch": "s_set_inst_prefetch_distance",
    r"v_ffbh_u32": "v_clz_i32_u32",
    r"v_ffbl_b32": "v_ctz_i32_b32",
    r"v_ffbh_i32": "v_cls_i32",
    r"_legacy_": "_dx9_zero_",
    r"_rpi_": "_nearest_",
    r"_flr_": "_floor_",
    r"_pk(rtz|norm)_": r"_pk_\1_",
    r"v_dot2c_": "v_dot2acc_",
    r"_inreg": "",
    # Memory instructions name their data by its bits.
    r"_ubyte_d16(_hi|)$": r"_d16\1_u8",
    r"_sbyte_d16(_hi|)$": r"_d16\1_i8",
    r"_byte_d16_hi": "_d16_hi_b8",
    r"_short_d16(_hi|)$": r"_d16\1_b16",
    r"_ubyte$": "_u8",
    r"_sbyte$": "_i8",
    r"_ushort$": "_u16",
    r"_sshort$": "_i16",
    r"_byte$": "_b8",
    r"_short$": "_b16",
    r"_dword$": "_b32",
    **{f"_dwordx{count}$": f"_b{32 * count}" for count in (2, 3, 4, 8, 16)},
    r"_format_(d16_hi|d16)_": r"_\1_format_",
    r"^((buffer|flat|global)_atomic_(swap|cmpswap|and|or|xor))(?=$|_x2)": r"\1_b32",
    r"^((buffer|flat|global)_atomic_(add|sub|inc|dec))(?=$|_x2)": r"\1_u32",
    r"^((?:buffer|flat|global)_atomic_)s(min|max)": r"\1\2_i32",
    r"^((?:buffer|flat|global)_atomic_)([uf])(min|max)": r"\1\3_\g<2>32",
    r"32_x2$": "64",
    r"ds_(read|write)2st64": r"ds_\1_2addr_stride64",
    r"ds_(read|write)2": r"ds_\1_2addr",
    r"ds_read": "ds_load",
    r"ds_write": "ds_store",
    r"ds_wrxchg": "ds_storexchg",
}

PROPERTIES = {
    "no_sdwa register_halves long_dpp": "v_*",
    "no_dpp": "v_pk_* v_dot4_* v_mul_{lo_u32,hi_u32,hi_i32} v_div_* v_fma_legacy_f32",
}

# Its mask is a half too.
OPERANDS = {"v_cmp*_class_f16": "f16 b16"}
