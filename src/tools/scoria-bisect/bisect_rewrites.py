#!/usr/bin/env python3
"""Finds the one optional rewrite of Scoria's compiler that makes a command fail.

The command must exit with 0 when its results are right, and compile the same pipelines each time.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

EXIT_CODES = "Exit codes: 0 found, 1 no rewrite is to blame, 2 bad command line or command."
NO_LIMIT = 1 << 32
# SHADER.STAGE.PIPELINE.NUMBER-STEP.FORM
DUMP_NAME = re.compile(r"([0-9a-f]{16}\.\w+)\.([0-9a-f]{8})\.(\d+)-(.+)\.(\w+)")


class NotFoundError(Exception):
    pass


@dataclass(frozen=True)
class Dump:
    shader: str
    pipeline: str
    number: int
    step: str
    name: str
    text: str


@dataclass(frozen=True)
class Outcome:
    failed: bool
    dumps: list[Dump]

    def counts(self) -> dict[str, int]:
        """The rewrites that each pipeline made."""
        reports = (dump for dump in self.dumps if dump.step == "rewrites")
        return {dump.pipeline: int(dump.text.split()[1]) for dump in reports}


def read_dumps(folder: Path) -> list[Dump]:
    dumps = []
    for path in folder.iterdir():
        if name := DUMP_NAME.fullmatch(path.name):
            text = path.read_bytes().decode(errors="surrogateescape")
            dumps.append(Dump(name[1], name[2], int(name[3]), name[4], path.name, text))
    return sorted(dumps, key=lambda dump: (dump.number, dump.shader))


def first_true(low: int, high: int, holds: Callable[[int], bool]) -> int:
    """It does not hold at `low`, and holds at `high`."""
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if holds(middle) else (middle, high)
    return high


class Search:
    def __init__(self, command: list[str], timeout: float | None) -> None:
        self.command, self.timeout = command, timeout

    def fails(self, settings: dict[str, str]) -> bool:
        quiet = subprocess.DEVNULL
        try:
            done = subprocess.run(
                self.command,
                env=os.environ | settings,
                stdin=quiet,
                stdout=quiet,
                stderr=quiet,
                timeout=self.timeout,
            )
        except subprocess.TimeoutExpired:
            return True
        return done.returncode != 0

    def run(self, limit: str, dumps: str = "") -> Outcome:
        flags = f"{os.environ.get('SCORIA_DEBUG', '')},nocache,internal,limit={limit},{dumps}"
        with tempfile.TemporaryDirectory() as folder:
            failed = self.fails({"SCORIA_DEBUG": flags, "SCORIA_DUMP_DIR": folder})
            print(f"limit={limit}: {'fails' if failed else 'passes'}", file=sys.stderr)
            return Outcome(failed, read_dumps(Path(folder)))

    def find(self) -> tuple[str, int]:
        """The pipeline, and the number of its rewrite."""
        unlimited = self.run(str(NO_LIMIT), "rewrites")
        if not unlimited.failed:
            raise NotFoundError("the command passes as it is")
        closed = self.run("0", "rewrites")
        # A run that fails may stop before it has compiled them all.
        counts = dict.fromkeys(closed.counts(), NO_LIMIT) | unlimited.counts()
        if not counts:
            raise NotFoundError("the command compiles no pipeline with Scoria")
        if closed.failed:
            raise NotFoundError("the command fails without any optional rewrite too")

        # A limit for one pipeline frees those with lower hashes, and stops those with higher ones.
        hashes = sorted(counts)
        index = first_true(
            -1, len(hashes) - 1, lambda i: self.run(f"{hashes[i]}:{NO_LIMIT}").failed
        )
        pipeline = hashes[index]
        return pipeline, first_true(
            0, counts[pipeline], lambda n: self.run(f"{pipeline}:{n}").failed
        )

    def compare(self, pipeline: str, number: int) -> tuple[Outcome, Outcome]:
        """The runs without and with that rewrite."""
        flags = f"passes,rewrites,shader={pipeline}"
        before, after = (self.run(f"{pipeline}:{n}", flags) for n in (max(number - 1, 0), number))
        if before.failed or not after.failed:
            raise NotFoundError("the command's result changes from run to run")
        return before, after


def first_difference(before: Outcome, after: Outcome) -> tuple[Dump, Dump] | None:
    earlier = {dump.name: dump for dump in before.dumps if dump.step != "rewrites"}
    for dump in after.dumps:
        if dump.name in earlier and earlier[dump.name].text != dump.text:
            return earlier[dump.name], dump
    return None


def save(dump: Dump, folder: Path) -> Path:
    """The folder is to replace this shader alone, so the dumps of earlier searches go."""
    folder.mkdir(parents=True, exist_ok=True)
    for old in folder.iterdir():
        if DUMP_NAME.fullmatch(old.name):
            old.unlink()
    (folder / dump.name).write_bytes(dump.text.encode(errors="surrogateescape"))
    return folder / dump.name


def report(search: Search, output: Path) -> None:
    pipeline, number = search.find()
    before, after = search.compare(pipeline, number)
    print(f"Rewrite {number} of pipeline {pipeline} makes the command fail.")
    texts = "".join(dump.text for dump in after.dumps if dump.step == "rewrites")
    if origin := re.search(r"^last: (.*)", texts, re.MULTILINE):
        print(f"  made by   {origin[1]}")
    print(f"  to repeat SCORIA_DEBUG=limit={pipeline}:{number}")
    if difference := first_difference(before, after):
        print(f"  in step   {difference[1].step} of {difference[1].shader}")
        print(f"  without   {save(difference[0], output / 'before')}")
        print(f"  with      {save(difference[1], output / 'after')}")


def main() -> int:
    parser = argparse.ArgumentParser(prog="scoria-bisect", description=__doc__, epilog=EXIT_CODES)
    add = parser.add_argument
    add("-o", "--output", type=Path, default="bisect", metavar="DIR", help="for dumps (bisect)")
    add("--timeout", type=float, metavar="SECONDS", help="a run that takes longer has failed")
    add("command", nargs="+", metavar="COMMAND", help="put -- before it if it has options")
    options = parser.parse_args()
    if not shutil.which(options.command[0]):
        parser.error(f"{options.command[0]} is not a program that can be run")
    try:
        report(Search(options.command, options.timeout), options.output)
    except (NotFoundError, OSError) as error:
        print(f"scoria-bisect: {error}", file=sys.stderr)
        return 1 if isinstance(error, NotFoundError) else 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
