"""Installs what is missing, builds, and runs the tests. The arguments go to `meson test`."""

import json
import re
import subprocess
import sys
from pathlib import Path

from .command import build, build_folder


def count_cases(output: str, succeeded: bool) -> tuple[int, int]:
    """The cases that passed and failed in one run of a test program, by its own summary."""
    total, failed = 1, 0
    if found := re.search(r"^All tests passed \(.* in (\d+) test cases?\)", output, re.MULTILINE):
        total = int(found[1])
    elif found := re.search(r"^test cases: +(\d+) \|.*?(\d+) failed", output, re.MULTILINE):
        total, failed = int(found[1]), int(found[2])
    elif found := re.search(r"^Ran (\d+) tests? in ", output, re.MULTILINE):
        total = int(found[1])
        failed = len(set(re.findall(r"^(?:FAIL|ERROR): (\S+)", output, re.MULTILINE)))
    failed = 0 if succeeded else max(failed, 1)
    return max(total - failed, 0), failed


def run_tests(folder: Path, arguments: list[str]) -> bool:
    log = folder / "meson-logs" / "testlog.json"
    log.unlink(missing_ok=True)
    done = subprocess.run(["meson", "test", "-C", folder, "--print-errorlogs", *arguments])
    counts = [
        count_cases(run.get("stdout", "") + run.get("stderr", ""), run["result"] == "OK")
        for run in map(json.loads, log.read_text().splitlines())
        if run["result"] != "SKIP"
    ]
    passed, failed = sum(count[0] for count in counts), sum(count[1] for count in counts)
    print(f"{passed} passed, {failed} failed")
    return done.returncode == 0 and passed > 0


def main() -> bool:
    build()
    return run_tests(build_folder(), sys.argv[1:])
