"""Runs tests under Clang's sanitizers, in a build of its own. Any report fails its test.

`address` runs the whole suite under ASan and UBSan, and `thread` the suite `threads` under TSan.
"""

import argparse
import os
from pathlib import Path

from . import sanitizers
from .command import ROOT, output_of
from .test import run_tests

USUAL_TESTS: dict[str, list[str]] = {"address": [], "thread": ["--suite", "threads"]}


def flags_for(sanitizer: str) -> list[str]:
    if sanitizer == "thread":
        return ["-fsanitize=thread"]
    # scoria-sim preloads its library into any program, so that library must bring ASan along.
    runtime = output_of(sanitizers.clang(), "-print-runtime-dir").strip()
    shared = ["-shared-libsan", f"--for-linker=-rpath={runtime}", "-Qunused-arguments"]
    return [*sanitizers.ADDRESS, *shared]


def address_options(build: Path) -> str:
    """The symbolizer is a child of the test, and does not survive scoria-sim's library."""
    symbolizer = build / "llvm-symbolizer"
    real = f"llvm-symbolizer-{sanitizers.LLVM_VERSION}"
    symbolizer.write_text(f'#!/bin/sh\nunset LD_PRELOAD\nexec {real} "$@"\n')
    symbolizer.chmod(0o755)
    return f"verify_asan_link_order=0:external_symbolizer_path='{symbolizer}'"


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sanitizer", type=str.lower, choices=USUAL_TESTS)
    parser.add_argument(
        "others", nargs=argparse.REMAINDER, help="arguments of `meson test` that choose other tests"
    )
    arguments = parser.parse_args()
    build = sanitizers.set_up(arguments.sanitizer, flags_for(arguments.sanitizer))
    os.environ.update(sanitizers.OPTIONS, ASAN_OPTIONS=address_options(build))
    os.environ["LSAN_OPTIONS"] = f"suppressions='{ROOT}/ci/expected/leaks.txt':print_suppressions=0"
    tests = arguments.others or USUAL_TESTS[arguments.sanitizer]
    return run_tests(build, ["--timeout-multiplier=10", *tests])
