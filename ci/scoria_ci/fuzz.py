"""Fuzzes Scoria's parsers and decoders with libFuzzer, ASan and UBSan, in a build of its own.

The seeds come from the tests of the ordinary build. What libFuzzer adds to them is kept for later
runs, in the folder `fuzz` of SCORIA_CI_CACHE, and so are the inputs that fail.
"""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

from .command import ROOT, Argument, Error, build_folder, cache_folder, output_of
from .command import positive, run_script

TARGETS = ("spirv", "nir", "ir", "assembly", "archives", "cache", "commands", "shaders")
LLVM_VERSION = 22
PROGRAM = "tests/fuzz/scoria-libfuzzer"
COVERED = "src/compiler/vtn"
SANITIZERS = "-fsanitize=address,undefined"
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
    run_script("install-packages", "fuzz")
    build = build_folder() / "fuzz"
    if not (build / "build.ninja").exists():
        covered = folder / "covered.list"
        covered.write_text(f"src:*{COVERED}/*\n")
        flags = [
            *(SANITIZERS, "-fsanitize=fuzzer-no-link", "-fno-sanitize-recover=all"),
            # Vulkan's enumerations hold any number, and so do those of a packet's fields.
            "-fno-sanitize=enum",
            *("-D_GLIBCXX_ASSERTIONS", "-DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION"),
            *("-fprofile-instr-generate", "-fcoverage-mapping", f"-fprofile-list={covered}"),
            "-gline-tables-only",
        ]
        output_of(
            *("meson", "setup", build, ROOT, "-Dtests=enabled", "-Db_lundef=false"),
            "-Doptimization=1",
            f"-Dcpp_args={flags}",
            f"-Dcpp_link_args={[SANITIZERS, '-fprofile-instr-generate']}",
            env={"CXX": os.environ.get("SCORIA_FUZZ_CXX", f"clang++-{LLVM_VERSION}")},
            cwd=folder,  # Meson's own checks leave a profile there.
        )
    if subprocess.run(["ninja", "-C", build, PROGRAM], stdout=sys.stderr).returncode != 0:
        raise Error("the build failed")
    return build / PROGRAM


def passes(*command: Argument, env: dict[str, str] | None = None) -> bool:
    return subprocess.run(command, env=os.environ | (env or {})).returncode == 0


def fuzz(program: Path, target: str, seeds: Path, folder: Path, minutes: float) -> bool:
    corpus, findings = folder / "corpus" / target, folder / "findings"
    for needed in (corpus, findings):
        needed.mkdir(parents=True, exist_ok=True)
    return passes(
        *(program, corpus, seeds / target, f"-artifact_prefix={findings}/{target}-"),
        f"-max_total_time={max(1, round(60 * minutes))}",
        *(f"-timeout={HANG_SECONDS}", f"-max_len={LARGEST_INPUT}", "-len_control=0"),
        *("-verbosity=0", "-print_final_stats=1"),
        env={
            "SCORIA_FUZZ_TARGET": target,
            "LLVM_PROFILE_FILE": str(folder / f"{target}.profraw"),
            "UBSAN_OPTIONS": "print_stacktrace=1",
        },
    )


def print_coverage(program: Path, targets: list[str], folder: Path) -> None:
    merged = folder / "merged.profdata"
    profiles = [folder / f"{target}.profraw" for target in targets]
    output_of(f"llvm-profdata-{LLVM_VERSION}", "merge", "-o", merged, *profiles)
    only_lines = [f"-show-{kind}-summary=false" for kind in ("region", "branch")]
    report = [f"llvm-cov-{LLVM_VERSION}", "report", *only_lines, f"-instr-profile={merged}"]
    print(output_of(*report, program, ROOT / COVERED), end="")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", type=str.lower, choices=(*TARGETS, "all"))
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--minutes", type=float, default=10, help="for each target (10)")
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
    targets = list(TARGETS) if arguments.target == "all" else [arguments.target]
    folder = cache_folder("fuzz")
    folder.mkdir(parents=True, exist_ok=True)
    seeds = make_seeds(folder)
    if arguments.mutants:
        driver = build_folder() / "tests/fuzz/scoria-fuzz"
        run = (str(arguments.first), str(arguments.mutants), "1", folder / "findings")
        return all([passes(driver, target, seeds / target, *run) for target in targets])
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
