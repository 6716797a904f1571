"""scoria-sim, as a user runs it.

Takes the tool, its library, the probe, where it installs, and the GPUs of the build.
"""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TOOL, LIBRARY, PROBE, LIBRARY_FROM_BINDIR, *GPUS = sys.argv[1:]
DEVICES = {
    "gfx1030": "/dev/dri/renderD128 amdgpu 1002:73bf\n",
    "a660": "/dev/dri/renderD128 msm qcom,adreno-660.1\n",
}
FIRST_FLAGS = {"gfx1030": ("RADV_DEBUG", "nodcc"), "a660": ("TU_DEBUG", "sysmem")}
DEVICE = DEVICES[GPUS[0]]


def run(*command: str, tool: str = TOOL, gpu: str = GPUS[0]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [tool, "--gpu", gpu, "--", *command],
        capture_output=True,
        text=True,
        env={**os.environ, "RADV_DEBUG": "info", "TU_DEBUG": "info"},
        check=False,
    )


class ScoriaSimTest(unittest.TestCase):
    def test_libdrm_finds_the_one_device(self) -> None:
        for gpu in GPUS:
            self.assertEqual(run(PROBE, gpu=f" {gpu.upper()}").stdout, DEVICES[gpu])

    def test_it_adds_to_the_drivers_flags_and_says_so(self) -> None:
        for gpu in GPUS:
            variable, flag = FIRST_FLAGS[gpu]
            result = run("printenv", variable, gpu=gpu)
            self.assertTrue(result.stdout.startswith(f"info,{flag},"), result.stdout)
            self.assertIn(f"{variable}: {flag},", result.stderr)

    def test_arguments_pass_word_for_word(self) -> None:
        words = ["--gpu", "", "a b", "[x,y]", "--", "--help"]
        self.assertEqual(run("printf", "%s|", *words).stdout, "|".join(words) + "|")

    def test_the_exit_status_passes(self) -> None:
        self.assertEqual(run("sh", "-c", "exit 7").returncode, 7)
        self.assertEqual(run("sh", "-c", "kill $$").returncode, -signal.SIGTERM)

    def test_its_own_failures_name_the_cause(self) -> None:
        for result, status, cause in (
            (run("true", gpu="gfx1"), 125, "unknown GPU 'gfx1'; the GPUs are"),
            (run(), 125, "command is required"),
            (run("no-such-program"), 127, "cannot run 'no-such-program'"),
        ):
            self.assertEqual(result.returncode, status)
            self.assertIn(cause, result.stderr)

    def test_it_works_from_any_prefix(self) -> None:
        for name in ("plain", "with space:and colon"):
            with tempfile.TemporaryDirectory() as root:
                bindir = Path(root, name, "bin")
                library = Path(os.path.normpath(bindir / LIBRARY_FROM_BINDIR))
                bindir.mkdir(parents=True)
                tool = str(shutil.copy(TOOL, bindir))
                self.assertIn("cannot find", run("true", tool=tool).stderr)
                library.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(LIBRARY, library)
                self.assertEqual(run("sh", "-c", '"$0"; true', PROBE, tool=tool).stdout, DEVICE)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
