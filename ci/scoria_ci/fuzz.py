"""Fuzzes Scoria's parsers and decoders with libFuzzer, ASan and UBSan, in a build of its own.

The seeds come from the tests of the ordinary build. What libFuzzer adds to them is kept for later
runs, in the folder `fuzz` of SCORIA_CI_CACHE, and so are the inputs that fail.
"""

import argparse
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from . import sanitizers
from .command import ROOT, Argument, Error, build_folder, cache_folder, output_of
from .command import positive, run_script
from .sanitizers import LLVM_VERSION

TARGETS = ("spirv", "nir", "ir", "assembly", "archives", "cache", "commands", "shaders")
PROGRAM = "tests/fuzz/scoria-libfuzzer"
COVERED = "src/compiler/vtn"
# In the sanitizers' build. A mutant of the ordinary one gets a second.
HANG_SECONDS = 60
LARGEST_INPUT = 40_000


def make_seeds(folder: Path) -> Path:
    run_script("build", "fuzz-seeds")
    seeds = folder / "seeds"
    shutil.rmtree(seeds, ignore_errors=True)
    output_of(sys.executable, "-B", ROOT / "tests/fuzz/seeds.py", build_folder(), seeds)
    return seeds


def build_fuzzer(folder: Path) -> Path:
    covered = folder / "covered.list"
    if not covered.exists():  # Every object depends on it.
        covered.write_text(f"src:*{COVERED}/*\n")
    compile_flags = [
        *("-fsanitize=fuzzer-no-link", "-DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION"),
        *("-fcoverage-mapping", f"-fprofile-list={covered}"),
    ]
    flags = [*sanitizers.ADDRESS, "-fprofile-instr-generate"]
    build = sanitizers.set_up("fuzz", flags, compile_flags)
    if subprocess.run(["ninja", "-C", build, PROGRAM], stdout=sys.stderr).returncode != 0:
        raise Error("the build failed")
    return build / PROGRAM


def cpu_seconds(process: subprocess.Popen[bytes]) -> float:
    """Of a child that has not been waited for."""
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    user, system = fields[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def fuzz(program: Path, target: str, seeds: Path, folder: Path, minutes: float) -> bool:
    """libFuzzer's own limit is by the clock, which a busy machine would cut short."""
    corpus, findings = folder / "corpus" / target, folder / "findings"
    for needed in (corpus, findings):
        needed.mkdir(parents=True, exist_ok=True)
    stop_file = folder / f"{target}.stop"
    stop_file.unlink(missing_ok=True)
    command: list[Argument] = [
        *(program, corpus, seeds / target, f"-artifact_prefix={findings}/{target}-"),
        *(f"-timeout={HANG_SECONDS}", f"-max_len={LARGEST_INPUT}", "-len_control=0"),
        *(f"-stop_file={stop_file}", "-verbosity=0", "-print_final_stats=1"),
    ]
    env = {"SCORIA_FUZZ_TARGET": target, "LLVM_PROFILE_FILE": str(folder / f"{target}.profraw")}
    used = 0.0
    with subprocess.Popen(command, env=os.environ | sanitizers.OPTIONS | env) as process:
        while process.poll() is None:
            used = cpu_seconds(process)
            if used >= 60 * minutes:
                stop_file.write_text("stop")  # libFuzzer takes no notice of an empty file.
            time.sleep(1)
    print(f"{target}: {used / 60:.1f} CPU-minutes", flush=True)
    return process.returncode == 0


def print_coverage(program: Path, targets: list[str], folder: Path) -> None:
    merged = folder / "merged.profdata"
    profiles = [folder / f"{target}.profraw" for target in targets]
    output_of(f"llvm-profdata-{LLVM_VERSION}", "merge", "-o", merged, *profiles)
    only_lines = [f"-show-{kind}-summary=false" for kind in ("region", "branch")]
    report = [f"llvm-cov-{LLVM_VERSION}", "report", *only_lines, f"-instr-profile={merged}"]
    print(output_of(*report, program, ROOT / COVERED), end="")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="+", type=str.lower, choices=(*TARGETS, "all"))
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--minutes", type=float, default=10, help="of CPU for each target (10)")
    length.add_argument(
        "--mutants",
        type=positive,
        metavar="N",
        help="run N seeded mutants in the ordinary build instead, each within 1 s and 2 GiB",
    )
    parser.add_argument("--first", type=int, default=0, help="the number of the first mutant")
    parser.add_argument("--coverage", action="store_true", help="print the line coverage of vtn")
    arguments = parser.parse_args()
    if arguments.coverage and arguments.mutants:
        parser.error("the ordinary build measures no coverage")
    return arguments


def main() -> bool:
    arguments = parse_arguments()
    targets = list(TARGETS) if "all" in arguments.targets else arguments.targets
    folder = cache_folder("fuzz")
    folder.mkdir(parents=True, exist_ok=True)
    seeds = make_seeds(folder)
    if arguments.mutants:
        driver = build_folder() / "tests/fuzz/scoria-fuzz"
        run = (str(arguments.first), str(arguments.mutants), "1", folder / "findings")
        runs = [subprocess.run([driver, target, seeds / target, *run]) for target in targets]
        return all(done.returncode == 0 for done in runs)
    program = build_fuzzer(folder)
    failed = []
    for target in targets:
        print(f"== {target}", flush=True)
        if not fuzz(program, target, seeds, folder, arguments.minutes):
            failed.append(target)
    if failed:
        raise Error(f"{', '.join(failed)} failed; the inputs are in {folder / 'findings'}")
    if arguments.coverage:
        print_coverage(program, targets, folder)
    return True
