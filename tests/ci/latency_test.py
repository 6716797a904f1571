"""Tests what the benchmark reads from each AMD generation's listings."""

import unittest

from scoria_ci import machine_code


def cycles(gpu, *lines, wave_size=64):
    return machine_code.amd(gpu).cycles(list(lines), wave_size)


class Latency(unittest.TestCase):
    def test_gfx9_takes_a_turn_whatever_the_operands(self):
        first = "v_add_f32_e32 v1, v0, v0"
        self.assertEqual(cycles("gfx900", first, "v_add_f32_e32 v2, v1, v1"), 8)
        self.assertEqual(cycles("gfx900", first, "s_nop 2", first), 20)

    def test_gfx9_counts_stores_with_loads(self):
        lines = ["buffer_store_dword v0, off, s[0:3], 0", "s_waitcnt vmcnt(0)"]
        self.assertGreater(cycles("gfx900", *lines), 300)
        self.assertLess(cycles("gfx1030", *lines), 10)

    def test_gfx11_issues_a_pair_at_once(self):
        pair = "v_dual_mov_b32 v0, 1 :: v_dual_add_f32 v1, v2, v3"
        hint = "s_delay_alu instid0(VALU_DEP_1)"
        self.assertEqual(cycles("gfx1100", pair, hint, "v_mov_b32 v4, v2", wave_size=32), 2)
        self.assertEqual(cycles("gfx1100", pair, hint, "v_mov_b32 v4, v1", wave_size=32), 6)

    def test_gfx11_waits_for_results_and_parameters(self):
        slow = "v_rcp_f32_e32 v1, v0"
        self.assertEqual(cycles("gfx1100", slow, "s_waitcnt_depctr 0xfffe", wave_size=32), 2)
        self.assertEqual(cycles("gfx1100", slow, "s_waitcnt_depctr 0xfff", wave_size=32), 11)
        load, use = "lds_param_load v2, attr0.x", "v_interp_p10_f32 v3, v2, v0, v2 wait_exp:"
        self.assertEqual(cycles("gfx1100", load, use + "0", wave_size=32), 21)
        self.assertEqual(cycles("gfx1100", load, use + "7", wave_size=32), 2)


class Listings(unittest.TestCase):
    def test_data_without_padding_is_no_code(self):
        listing = "  .long 0x8000ff00, 0x20 ; s_add_u32 s0, s0, 0x20\n  s_endpgm\n  .long 0x1\n"
        self.assertEqual(machine_code.amd_lines(listing), ["s_add_u32 s0, s0, 0x20", "s_endpgm"])


if __name__ == "__main__":
    unittest.main()
