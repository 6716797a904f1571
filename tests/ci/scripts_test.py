"""Tests the parts of ci/ that decide what is reported, without any driver."""

import contextlib
import io
import math
import os
import shutil
import struct
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from scoria_ci import comparison, cts, emitted, evidence, first_contact, generated, gpus, test
from scoria_ci import workloads
from scoria_ci.command import Error


class Cts(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        binary = shutil.copy(Path(__file__).with_name("fake_deqp.py"), self.folder)
        env = {"DEQP_VK": binary, "SCORIA_CI_CACHE": str(self.folder / "cache")}
        self.enterContext(mock.patch.dict(os.environ, env))
        self.enterContext(mock.patch.dict(gpus.DRIVERS, scoria=lambda _: gpus.Driver("fake", {})))
        self.enterContext(contextlib.redirect_stdout(io.StringIO()))

    def run_cts(self, *arguments):
        folders = ["--expected", str(self.folder), "--output", str(self.folder)]
        with mock.patch.object(sys, "argv", ["cts", "--gpu", "GFX1030", *folders, *arguments]):
            passed = cts.main()
        lines = (self.folder / "results.csv").read_text().split()
        return passed, dict(line.removeprefix("dEQP-VK.").split(",") for line in lines)

    def expect(self, text):
        (self.folder / "gfx1030-fake-fails.txt").write_text(text)

    def test_it_goes_on_after_a_crash_a_hang_and_a_lost_device(self):
        passed, results = self.run_cts("--jobs=1", "--timeout=2", "dEQP-VK.mixed.*")
        self.assertFalse(passed)
        self.assertEqual(
            list(results.values()), ["Pass", "Crash", "Fail", "Timeout", "Skip", "Crash", "Warn"]
        )

    def test_only_the_expected_status_is_excused(self):
        self.expect(
            "\ufeff# Why.\r\ndEQP-VK.mixed.Fail, fail\r\n\r\n# Why.\r\ndEQP-VK.mixed.abort,Fail"
        )
        self.assertEqual(self.run_cts("dEQP-VK.mixed.Fail"), (True, {"mixed.Fail": "ExpectedFail"}))
        self.assertEqual(self.run_cts("dEQP-VK.mixed.abort"), (False, {"mixed.abort": "Crash"}))

    def test_a_stale_expectation_fails(self):
        self.expect("# Why.\ndEQP-VK.mixed.Pass,Fail\n")
        self.assertFalse(self.run_cts("dEQP-VK.mixed.Pass")[0])

    def test_an_expectation_needs_a_reason(self):
        self.expect("# Why.\n\ndEQP-VK.mixed.Fail,Fail\n")
        with self.assertRaisesRegex(Error, "fails.txt:3: .* reason"):
            self.run_cts("dEQP-VK.mixed.Fail")

    def test_skips_are_left_out(self):
        (self.folder / "fake-skips.txt").write_text("# Why.\ncase[1-3]?[1-9]\\.\n")
        self.assertEqual(len(self.run_cts("dEQP-VK.many.*")[1]), 4)

    def test_shards_split_a_sample_that_the_salt_chooses(self):
        def cases(*arguments):
            return self.run_cts("--jobs=1", "--sample=9", *arguments, "dEQP-VK.many.*")[1].keys()

        whole = cases()
        self.assertEqual(len(whole), 9)
        self.assertCountEqual([*cases("--shard=1/2"), *cases("--shard=2/2")], whole)
        self.assertNotEqual(cases("--salt=other"), whole)
        self.assertEqual((self.folder / "starts.txt").read_text().count("caselist"), 1)

    def test_a_run_that_cannot_start_says_why(self):
        with mock.patch.dict(os.environ, NO_DEVICE="1"), self.assertRaisesRegex(Error, "no device"):
            self.run_cts("dEQP-VK.many.*")
        with self.assertRaisesRegex(Error, "no case matches dEQP-VK.absent"):
            self.run_cts("dEQP-VK.absent.*")


class Bench(unittest.TestCase):
    def report(self, stock, ours):
        def table(times):
            status = {True: "ok", False: "failed"}
            return {
                f"{index}.comp": {"status": status[bool(time)], "detail": "", "min_us": time}
                for index, time in enumerate(times)
            }

        with contextlib.redirect_stdout(io.StringIO()) as output:
            gpu = gpus.GPUS["gfx1030"]
            passed = comparison.report(gpu, table(stock), table(ours), True, 0, False)
        return passed, output.getvalue()

    def test_the_ratio_is_a_geomean_over_what_the_stock_driver_compiles(self):
        passed, output = self.report(["100", "10", ""], ["50", "1.25", "7"])
        self.assertTrue(passed)
        self.assertRegex(output, r"compile time \(us\) +0\.250 +110 +51")

    def test_a_pipeline_that_only_the_stock_driver_compiles_fails_the_run(self):
        passed, output = self.report(["100", "10"], ["50", ""])
        self.assertFalse(passed)
        self.assertNotIn("geomean", output)

    def test_floats_must_be_close(self):
        def compare(got, wanted):
            packed = (struct.pack("<3f", 1, 1, last) for last in (got, wanted, 0))
            return workloads.compare_floats(*packed, "f", workloads.FLOAT_ERROR)

        self.assertEqual(compare(2.00001, 2), "")
        self.assertEqual(compare(math.nan, math.nan), "")
        for got, wanted in [(2.01, 2), (math.nan, 2), (2, math.nan), (2, math.inf)]:
            self.assertIn("element 2", compare(got, wanted))

    def test_pictures_may_have_few_stray_pixels(self):
        grey = bytes([100] * 400)
        self.assertEqual(workloads.compare_pictures(bytes([102] * 396 + [0] * 4), grey), "")
        self.assertIn("5 pixels", workloads.compare_pictures(bytes([100] * 380 + [0] * 20), grey))

    def test_a_run_counts_only_if_it_wrote_something(self):
        self.assertTrue(workloads.Result(outputs={"color0": b"\0\1"}).has_written())
        self.assertFalse(workloads.Result(outputs={"color0": b"\0", "depth": b"\1"}).has_written())


class Counting(unittest.TestCase):
    def test_cases_are_counted_from_each_kind_of_summary(self):
        for output, succeeded, counts in [
            ("All tests passed (9 assertions in 4 test cases)", True, (4, 0)),
            ("test cases:  12 | 10 passed | 2 failed\nassertions: 9 | 5 failed", False, (10, 2)),
            ("test cases: 1 | 1 failed", False, (0, 1)),
            ("FAIL: test_a (x)\nFAIL: test_a (y)\nRan 5 tests in 0.1s", False, (4, 1)),
            ("All tests passed (9 assertions in 4 test cases)\nSegmentation fault", False, (3, 1)),
            ("", True, (1, 0)),
        ]:
            self.assertEqual(test.count_cases(output, succeeded), counts, output)


class Generated(unittest.TestCase):
    # Seed 2 ends the process on the device of the first argument.
    PROGRAM = """
import sys
device, *options, first, count = sys.argv[1:]
if 2 in range(int(first), int(first) + int(count)) and not (options and device == "llvmpipe"):
    print(f"seed 2, {device} (x): crashed or hung")
else:
    print(f"{count} of {count} shaders agree")
"""

    def counts_if_it_crashes(self, device):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        self.enterContext(mock.patch.dict(os.environ, SCORIA_BUILD_DIR=folder))
        self.enterContext(contextlib.redirect_stdout(io.StringIO()))
        campaign = generated.Campaign([sys.executable, "-c", self.PROGRAM, device], {})
        counts = campaign.run_batch(range(5))
        return counts[generated.AGREED], counts[generated.CRASHED_LAVAPIPE]

    def test_a_shader_that_crashes_scoria_does_not_agree(self):
        self.assertEqual(self.counts_if_it_crashes("Scoria"), (4, 0))

    def test_a_shader_that_crashes_lavapipe_is_judged_without_it(self):
        self.assertEqual(self.counts_if_it_crashes("llvmpipe"), (5, 1))


class Evidence(unittest.TestCase):
    def test_an_instruction_gives_its_opcode_and_each_modifier(self):
        amd = [
            "instruction v_add_f32_e64 vN, -|vN|, sN clamp mul:N",
            "instruction image_load v[N:N], vN, s[N:N] dmask:N dim:SQ_RSRC_IMG_2D",
            "instruction v_dual_mov_b32 vN, vcc_lo :: v_dual_mul_f32 vN, N, vN",
        ]
        self.assertEqual(
            emitted.facts_of(amd, True),
            {"v_add_f32", "image_load", "v_dual_mov_b32", "v_dual_mul_f32"}
            | {f"v_add_f32 +{name}" for name in ("e64", "neg", "abs", "clamp", "mul")}
            | {"image_load +dmask", "image_load +dim:SQ_RSRC_IMG_2D"},
        )
        adreno = ["instruction (sy)(rpt2)add.f rN, (neg)c<a0.x + N>", "packet CP_BLIT", ""]
        self.assertEqual(
            emitted.facts_of(adreno, False),
            {"add.f", "add.f +sy", "add.f +rptN", "add.f +neg", "add.f +relative", "CP_BLIT"},
        )

    def test_a_new_name_stands_for_its_details(self):
        ours = {"A", "A x=1", "A x=0", "b", "b +neg"}
        self.assertEqual(emitted.unvouched(ours, {"A", "A x=0", "c"}), ["A x=1", "b"])

    def test_a_row_of_the_manual_excuses_only_its_own_gpus(self):
        rows = "| `gfx9*`, `a660` | `v_mad*`, `A x=1` | `a source` |\n| `a630` | `b` | Another. |"
        self.assertEqual(evidence.documented_patterns(rows, "gfx900"), ["v_mad*", "A x=1"])
        self.assertEqual(evidence.documented_patterns(rows, "a630"), ["b"])


class FirstContact(unittest.TestCase):
    """With a shell script in the place of vulkaninfo and of the tests."""

    def run_steps(self, script, *arguments):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        program = folder / "vulkaninfo"
        program.write_text(f'#!/bin/sh\ncase "$1" in\n--summary) echo deviceName;;\n{script}\nesac')
        program.chmod(0o755)
        path = {"PATH": f"{folder}:{os.environ['PATH']}"}
        argv = ["first-contact", "--report", str(folder / "report"), "--last=3", *arguments]
        with (
            mock.patch.object(first_contact, "build", lambda _: [program]),
            mock.patch.object(first_contact, "said_by", lambda *_: ""),
            mock.patch.object(gpus, "scoria_env", lambda _: path),
            mock.patch.object(sys, "argv", argv),
            contextlib.redirect_stdout(io.StringIO()),
        ):
            return first_contact.main(), (folder / "report").read_text()

    def test_a_failure_is_tried_again_with_more_waits(self):
        passed, report = self.run_steps('fences*) test -n "$SCORIA_DEBUG";;')
        self.assertFalse(passed)
        self.assertIn("Step 2: failed; with more waits, passed", report)
        self.assertIn("2 of 3 steps passed", report)

    def test_nothing_runs_after_a_lost_device_or_a_hang(self):
        for script, verdict in [
            ("fences*) echo vkWaitForFences: VkResult -4; exec sleep 60;;", "lost the device"),
            ("fences*) exec sleep 60;;", "hung"),
        ]:
            passed, report = self.run_steps(script, "--timeout=3")
            self.assertFalse(passed)
            self.assertIn(f"Step 2: {verdict}", report)
            self.assertNotIn("Step 3", report)


if __name__ == "__main__":
    unittest.main()
