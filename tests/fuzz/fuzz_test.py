"""fuzz_test.py BUILD: what the fuzzers have found, and a short seeded run of each.

A file in findings/TARGET holds inputs. A line "; expect: PATTERN" ends each, with what is printed.
"""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import seeds

BUILD = Path(sys.argv[1])
DRIVER = BUILD / "tests/fuzz/scoria-fuzz"
FINDINGS = Path(__file__).resolve().with_name("findings")
MUTANTS = {
    "spirv": 1000,
    "nir": 2000,
    "ir": 3000,
    "assembly": 1000,
    "archives": 500,
    "cache": 1000,
    "commands": 1000,
    "shaders": 1000,
}
HANG_SECONDS = 60


def run(*arguments):
    done = subprocess.run([DRIVER, *map(str, arguments)], capture_output=True)
    return done.returncode, (done.stdout + done.stderr).decode(errors="replace")


class FuzzTest(unittest.TestCase):
    def setUp(self):
        directory = tempfile.TemporaryDirectory()
        self.addCleanup(directory.cleanup)
        self.folder = Path(directory.name)

    def test_findings_stay_fixed(self):
        for file in sorted(FINDINGS.glob("*/*")):
            cases = re.findall(r"(?ms)(.*?)^; expect: ([^\n]*)\n", file.read_text())
            self.assertTrue(cases, file)
            for text, pattern in cases:
                with self.subTest(file.name, expect=pattern):
                    (self.folder / "input").write_text(text)
                    status, output = run(file.parent.name, self.folder / "input")
                    self.assertRegex(output, pattern)
                    self.assertEqual(status, 0)

    def test_mutants_end_in_success_or_a_clear_error(self):
        seeds.make(BUILD, self.folder, is_long=False)
        kept = BUILD / "tests/fuzz/findings"
        for target, count in MUTANTS.items():
            with self.subTest(target):
                status, output = run(target, self.folder / target, 0, count, HANG_SECONDS, kept)
                self.assertEqual(status, 0, output)
                # Otherwise the seeds or the mutator have decayed.
                for share in re.search(r"(\d+) accepted, (\d+) refused", output).groups():
                    self.assertGreater(int(share), count / 50, output)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
