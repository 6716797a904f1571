// The instructions of each kind of memory. shared_access.h has those for words of LDS.
#pragma once

#include <array>

#include "amd/aco/isel/step.h"
#include "amd/hw/isa/opcode.h"

namespace scoria::aco::isel {

struct Transfer {
  amd::isa::Opcode load;
  amd::isa::Opcode store;
};

// Of 1, 2, 4, 8, 12 or 16 bytes; in LDS of 1 or 2. A narrow load extends with zeros.
inline Transfer transfer_opcodes(const MemoryAccess& memory, unsigned bytes) {
  using enum amd::isa::Opcode;
  using Sizes = std::array<Transfer, 6>;
  static constexpr Sizes kBuffer = {{{buffer_load_ubyte, buffer_store_byte},
                                     {buffer_load_ushort, buffer_store_short},
                                     {buffer_load_dword, buffer_store_dword},
                                     {buffer_load_dwordx2, buffer_store_dwordx2},
                                     {buffer_load_dwordx3, buffer_store_dwordx3},
                                     {buffer_load_dwordx4, buffer_store_dwordx4}}};
  static constexpr Sizes kGlobal = {{{global_load_ubyte, global_store_byte},
                                     {global_load_ushort, global_store_short},
                                     {global_load_dword, global_store_dword},
                                     {global_load_dwordx2, global_store_dwordx2},
                                     {global_load_dwordx3, global_store_dwordx3},
                                     {global_load_dwordx4, global_store_dwordx4}}};
  static constexpr Sizes kScratch = {{{scratch_load_ubyte, scratch_store_byte},
                                      {scratch_load_ushort, scratch_store_short},
                                      {scratch_load_dword, scratch_store_dword},
                                      {scratch_load_dwordx2, scratch_store_dwordx2},
                                      {scratch_load_dwordx3, scratch_store_dwordx3},
                                      {scratch_load_dwordx4, scratch_store_dwordx4}}};
  static constexpr Sizes kShared = {{{ds_read_u8, ds_write_b8}, {ds_read_u16, ds_write_b16}}};
  const unsigned size = bytes < 4 ? bytes - 1 : bytes / 4 + 1;
  if (memory.is_shared()) return kShared[size];
  if (memory.is_private()) return kScratch[size];
  return (memory.has_pointer() ? kGlobal : kBuffer)[size];
}

struct AtomicOpcodes {
  amd::isa::Opcode buffer;
  amd::isa::Opcode global;
  amd::isa::Opcode shared_returning;
  amd::isa::Opcode shared;
};

// Atomic::none stands for a compare and swap.
inline AtomicOpcodes atomic_opcodes(nir::Atomic atomic, unsigned words) {
  using enum amd::isa::Opcode;
  // In the order of nir::Atomic.
  using Table = std::array<AtomicOpcodes, static_cast<size_t>(nir::Atomic::exchange) + 1>;
  static constexpr Table kOneWord = {{
      {buffer_atomic_cmpswap, global_atomic_cmpswap, ds_cmpst_rtn_b32, ds_cmpst_b32},
      {buffer_atomic_add, global_atomic_add, ds_add_rtn_u32, ds_add_u32},
      {buffer_atomic_smin, global_atomic_smin, ds_min_rtn_i32, ds_min_i32},
      {buffer_atomic_smax, global_atomic_smax, ds_max_rtn_i32, ds_max_i32},
      {buffer_atomic_umin, global_atomic_umin, ds_min_rtn_u32, ds_min_u32},
      {buffer_atomic_umax, global_atomic_umax, ds_max_rtn_u32, ds_max_u32},
      {buffer_atomic_and, global_atomic_and, ds_and_rtn_b32, ds_and_b32},
      {buffer_atomic_or, global_atomic_or, ds_or_rtn_b32, ds_or_b32},
      {buffer_atomic_xor, global_atomic_xor, ds_xor_rtn_b32, ds_xor_b32},
      {buffer_atomic_swap, global_atomic_swap, ds_wrxchg_rtn_b32, ds_write_b32},
  }};
  static constexpr Table kTwoWords = {{
      {buffer_atomic_cmpswap_x2, global_atomic_cmpswap_x2, ds_cmpst_rtn_b64, ds_cmpst_b64},
      {buffer_atomic_add_x2, global_atomic_add_x2, ds_add_rtn_u64, ds_add_u64},
      {buffer_atomic_smin_x2, global_atomic_smin_x2, ds_min_rtn_i64, ds_min_i64},
      {buffer_atomic_smax_x2, global_atomic_smax_x2, ds_max_rtn_i64, ds_max_i64},
      {buffer_atomic_umin_x2, global_atomic_umin_x2, ds_min_rtn_u64, ds_min_u64},
      {buffer_atomic_umax_x2, global_atomic_umax_x2, ds_max_rtn_u64, ds_max_u64},
      {buffer_atomic_and_x2, global_atomic_and_x2, ds_and_rtn_b64, ds_and_b64},
      {buffer_atomic_or_x2, global_atomic_or_x2, ds_or_rtn_b64, ds_or_b64},
      {buffer_atomic_xor_x2, global_atomic_xor_x2, ds_xor_rtn_b64, ds_xor_b64},
      {buffer_atomic_swap_x2, global_atomic_swap_x2, ds_wrxchg_rtn_b64, ds_write_b64},
  }};
  return (words == 1 ? kOneWord : kTwoWords)[static_cast<size_t>(atomic)];
}

}  // namespace scoria::aco::isel
