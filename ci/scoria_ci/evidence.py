"""Lists the opcodes, modifiers, packets and register fields that Scoria emits over the CTS samples
and the stock driver never did. It fails on any for which docs/evidence.md gives no source.
"""

import argparse
import fnmatch
import itertools
import os
import re
import subprocess
import textwrap
from pathlib import Path

from . import emitted, gpus, machine_code
from .command import ROOT, Argument, Error, build, build_folder, positive
from .cts import SUITES

SOURCES = ROOT / "docs" / "evidence.md"
DRIVERS = ("scoria", "stock")
CASE_SECONDS = 1800
GENERATED_SHADERS = 100


def record(gpu: gpus.Gpu, driver: str, file: Path, options: argparse.Namespace) -> None:
    """A case that fails has still shown what it emits, so only ci/cts says so."""
    file.write_text("")
    suites = options.suite or sorted(suite.stem for suite in SUITES.iterdir())
    sample = ["--sample", str(options.sample), "--salt", options.salt]
    commands: list[list[Argument]] = [
        [ROOT / "ci/cts", suite, "--driver", driver, *sample, "--timeout", str(CASE_SECONDS)]
        + ["--output", file.with_suffix("") / suite]
        for suite in suites
    ]
    env = os.environ | {"SCORIA_SIM_RECORD": str(file)}
    for command in commands:
        subprocess.run([*command, "--gpu", gpu.name], env=env)
    if driver == "stock":
        coax_stock_driver(gpu, env, file.parent)


def coax_stock_driver(gpu: gpus.Gpu, env: dict[str, str], folder: Path) -> None:
    """Our own tests make it emit much that the samples do not, and check the results."""
    subprocess.run([ROOT / "ci/peers", "--part", "stock", "--gpu", gpu.name], env=env)
    stock = gpus.stock(gpu)
    generator = build("tests/generated/compare_generated")[0]
    arguments = ["--features=all", "1", "0", str(GENERATED_SHADERS)]
    subprocess.run([*stock.launcher, generator, *arguments], env=env | stock.env, cwd=folder)


def read_facts(gpu: gpus.Gpu, file: Path) -> set[str]:
    lines = file.read_text(encoding="utf-8").splitlines() if file.exists() else []
    if not lines:
        raise Error(f"nothing is recorded in {file}")
    return emitted.facts_of(lines, gpu.isa is not machine_code.ADRENO)


def documented_patterns(text: str, gpu: str) -> list[str]:
    """From each row of a table whose first cell names the GPU, those quoted in its second."""
    rows = [line.split("|")[1:] for line in text.splitlines() if line.startswith("|")]
    return [
        pattern
        for gpus_named, facts, *_ in rows
        if any(fnmatch.fnmatchcase(gpu, name) for name in re.findall("`([^`]+)`", gpus_named))
        for pattern in re.findall("`([^`]+)`", facts)
    ]


def show(title: str, facts: list[str]) -> None:
    print(f"{title}: {len(facts)}")
    for name, group in itertools.groupby(facts, lambda fact: fact.split()[0]):
        details = " ".join(fact.partition(" ")[2] for fact in group)
        print(
            textwrap.fill(f"{name} {details}", 100, initial_indent="  ", subsequent_indent="    ")
        )


def compare(gpu: gpus.Gpu, ours: set[str], theirs: set[str]) -> bool:
    patterns = documented_patterns(SOURCES.read_text(encoding="utf-8"), gpu.name)
    new = emitted.unvouched(ours, theirs)
    unexplained = [
        fact for fact in new if not any(fnmatch.fnmatchcase(fact, each) for each in patterns)
    ]
    print(f"== {gpu.name}: {gpu.stock} emitted {len(ours & theirs)} of Scoria's {len(ours)} facts")
    show(f"Only Scoria, with a source in {SOURCES.name}", sorted(set(new) - set(unexplained)))
    show("Only Scoria, without a source", unexplained)
    return not unexplained


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--gpu", type=gpus.folded, choices=gpus.GPUS, action="append", help="(all)")
    add("--suite", action="append", help="as ci/cts takes it (all of ci/suites)")
    add("--sample", type=positive, default=30, metavar="N", help="cases for each pattern (30)")
    add("--salt", default="", help="any text; it chooses another sample")
    add("--keep", type=gpus.folded, choices=DRIVERS, action="append", help="its last record")
    add("--output", type=Path, metavar="DIR", help="for records and logs (in the build folder)")
    options = parser.parse_args()

    folder = (options.output or build_folder() / "evidence").resolve()
    folder.mkdir(parents=True, exist_ok=True)
    verdicts = []
    for gpu in (gpus.GPUS[name] for name in options.gpu or gpus.GPUS):
        files = [folder / f"{gpu.name}-{driver}.txt" for driver in DRIVERS]
        for driver, file in zip(DRIVERS, files):
            if driver not in (options.keep or ()):
                record(gpu, driver, file, options)
        verdicts.append(compare(gpu, *(read_facts(gpu, file) for file in files)))
    return all(verdicts)
