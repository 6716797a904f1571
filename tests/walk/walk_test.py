"""Runs the commands of docs/debugging.md on a build that has its wrong rule."""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PAGE = Path(sys.argv[1]).read_text()
PATH = os.pathsep.join([*(str(Path(p).resolve().parent) for p in sys.argv[2:]), os.environ["PATH"]])
RULE = re.search(r'exact\(\w+, "(.*?)"', PAGE)[1]


class WalkTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = folder.name

    def shell(self, commands, status):
        done = subprocess.run(
            ["bash", "-ec", commands],
            cwd=self.folder,
            env=os.environ | {"PATH": PATH, "SCORIA_GPU": "gfx1030"},
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        self.assertEqual(done.returncode, status, f"{commands}\n{done.stdout}")
        return done.stdout

    def test_the_walk(self):
        # The first block builds, which Meson has done.
        fail, bisect, differ, good, bad, test = re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)[1:]
        self.assertIn("matrix product", self.shell(fail, 1))
        self.assertIn(f"made by   the rule {RULE}", self.shell(bisect, 0))
        self.assertIn("imul", self.shell(differ, 1))
        self.assertIn("replaced by bisect/before", self.shell(good, 0))
        self.assertIn("replaced by bisect/after", self.shell(bad, 1))
        self.assertRegex(self.shell(test, 1), r"word \d+ of set 0, binding 2 was")

    def test_bisect_says_why_it_finds_nothing(self):
        for command, status, cause in [
            ("true", 1, "passes as it is"),
            ("false", 1, "compiles no pipeline"),
            ("-- sh -c 'scoria-demo; false'", 1, "without any optional rewrite"),
            ("--timeout 0.1 sleep 5", 1, "compiles no pipeline"),
            ("no-such-program", 2, "no-such-program is not a program"),
        ]:
            self.assertIn(cause, self.shell(f"scoria-bisect {command}", status))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
