"""Runs dEQP-VK on Scoria or on a stock driver. DEQP_VK is the path of the deqp-vk program."""

import argparse
import collections
import hashlib
import itertools
import os
import re
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TextIO

from . import gpus
from .command import CORES, ROOT, Error, build_folder, positive
from .deqp import Deqp, Result

SUITES = ROOT / "ci" / "suites"
EXPECTED = ROOT / "ci" / "expected"
BAD_STATUSES = ("Fail", "Crash", "Timeout", "Missing")
# Large enough to hide deqp-vk's start-up, small enough to keep all cores busy to the end.
BATCH_SIZE = 200
PROGRESS_STEP = 100
REPORTED_LINES = 12


def read_lines(file: Path) -> list[str]:
    return [line.strip() for line in file.read_text(encoding="utf-8-sig").splitlines()]


def patterns_of(selection: str) -> list[str]:
    if selection.startswith("dEQP-VK."):
        return [selection]
    for file in (SUITES / f"{selection.lower()}.txt", Path(selection)):
        if file.is_file():
            return [line for line in read_lines(file) if line and not line.startswith("#")]
    names = ", ".join(sorted(file.stem for file in SUITES.iterdir()))
    raise Error(f"'{selection}' is no suite ({names}), file or pattern that begins with dEQP-VK.")


def entries_of(file: Path) -> list[str]:
    """The entries of a list of exceptions. Each paragraph must open with a comment: its reason."""
    entries, has_reason = [], False
    for number, line in enumerate(read_lines(file) if file.exists() else [], 1):
        if not line or line.startswith("#"):
            has_reason = bool(line)
        elif has_reason:
            entries.append(line)
        else:
            raise Error(f"{file}:{number}: a comment above must give the reason")
    return entries


def expected_failures(file: Path) -> dict[str, str]:
    failures = {}
    for entry in entries_of(file):
        name, _, status = (part.strip() for part in entry.partition(","))
        if status.title() not in BAD_STATUSES:
            raise Error(f"{file}: '{entry}' must end with a comma and one of {BAD_STATUSES}")
        failures[name] = status.title()
    return failures


def sample(cases: list[str], size: int, salt: str) -> list[str]:
    """The cases with the least salted hashes, in their own order."""
    by_hash = sorted(cases, key=lambda name: hashlib.sha256(f"{salt}:{name}".encode()).digest())
    chosen = set(by_hash[:size])
    return [name for name in cases if name in chosen]


def choose_cases(deqp: Deqp, options: argparse.Namespace) -> list[str]:
    patterns = [pattern for selection in options.cases for pattern in patterns_of(selection)]
    groups = deqp.list_cases(patterns)
    for pattern, cases in groups.items():
        if not cases:
            raise Error(f"no case matches {pattern}")
        if options.sample:
            groups[pattern] = sample(cases, options.sample, options.salt)
    index, count = options.shard
    return list(dict.fromkeys(itertools.chain(*groups.values())))[index - 1 :: count]


def telling_lines(output: str) -> list[str]:
    """The simulator's report begins with its cause. Anything else ends with it."""
    if report := re.search(r"^scoria-sim: \w+ check.*", output, re.MULTILINE | re.DOTALL):
        return report[0].splitlines()[:REPORTED_LINES]
    return output.splitlines()[-REPORTED_LINES:]


class Tally:
    """Writes results as they come, and shows those that are not as expected."""

    def __init__(self, total: int, expected: dict[str, str], results: TextIO) -> None:
        self.total = total
        self.expected = expected
        self.results = results
        self.counts: collections.Counter[str] = collections.Counter()
        self.lock = threading.Lock()

    def verdict(self, result: Result) -> str:
        if result.name not in self.expected:
            return result.status
        if result.status == self.expected[result.name]:
            return "ExpectedFail"
        return result.status if result.status in BAD_STATUSES else "UnexpectedImprovement"

    def add(self, result: Result) -> None:
        verdict = self.verdict(result)
        with self.lock:
            self.counts[verdict] += 1
            print(f"{result.name},{verdict}", file=self.results, flush=True)
            if verdict in (*BAD_STATUSES, "UnexpectedImprovement"):
                lines = telling_lines(result.output)
                print(f"{result.name},{verdict}", *lines, sep="\n    ", flush=True)
            if self.counts.total() % PROGRESS_STEP == 0:
                print(f"{self.counts.total()} of {self}", file=sys.stderr)

    def as_expected(self) -> bool:
        return not any(self.counts[name] for name in (*BAD_STATUSES, "UnexpectedImprovement"))

    def __str__(self) -> str:
        counts = ", ".join(f"{count} {name}" for name, count in self.counts.most_common())
        return f"{self.total} cases: {counts}"


def shard(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d+)/(\d+)", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise argparse.ArgumentTypeError("must be I/N, with I from 1 to N")
    return int(found[1]), int(found[2])


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("cases", nargs="+", help="a suite of ci/suites, a file like those, or a pattern with *")
    add("--gpu", type=gpus.folded, choices=gpus.GPUS, default=next(iter(gpus.GPUS)))
    add("--driver", type=gpus.folded, choices=gpus.DRIVERS, default="scoria")
    add("--compute-only", action="store_true", help="use the queue family without graphics")
    add("--sample", type=positive, metavar="N", help="at most N cases for each pattern")
    add("--salt", default="", help="any text; it chooses another sample")
    add("--shard", type=shard, default=(1, 1), metavar="I/N", help="the Ith of N equal parts")
    add("--jobs", type=positive, default=CORES, metavar="N", help="processes (one for each core)")
    add("--timeout", type=positive, default=120, metavar="SECONDS", help="for a case (120)")
    add("--expected", type=Path, default=EXPECTED, metavar="DIR", help="(ci/expected)")
    add("--output", type=Path, metavar="DIR", help="for results.csv and logs (in the build folder)")
    return parser.parse_args()


def run_cases(deqp: Deqp, cases: list[str], jobs: int, tally: Tally) -> None:
    def run_batch(first: int) -> None:
        for result in deqp.run(cases[first : first + size]):
            tally.add(result)

    size = min(BATCH_SIZE, len(cases) // jobs + 1)
    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(run_batch, range(0, len(cases), size)))


def main() -> bool:
    options = parse_options()
    binary = Path(os.environ.get("DEQP_VK", "")).resolve()
    if not binary.is_file():
        raise Error("set DEQP_VK to the path of a deqp-vk program")
    driver = gpus.DRIVERS[options.driver](gpus.GPUS[options.gpu])
    name = f"{options.gpu}-{driver.name}"
    expected = expected_failures(options.expected / f"{name}-fails.txt")
    skips = [
        re.compile(entry)
        for prefix in (driver.name, name)
        for entry in entries_of(options.expected / f"{prefix}-skips.txt")
    ]
    output = (options.output or build_folder() / "cts" / name).resolve()
    output.mkdir(parents=True, exist_ok=True)

    deqp = Deqp(binary, driver, options.timeout, output, options.compute_only)
    chosen = choose_cases(deqp, options)
    cases = [case for case in chosen if not any(skip.search(case) for skip in skips)]
    with open(output / "results.csv", "w") as results:
        tally = Tally(len(cases), expected, results)
        run_cases(deqp, cases, options.jobs, tally)
    print(f"Results, and logs of failures: {output}")
    print(f"{name}: {tally}; {len(chosen) - len(cases)} more left out by the skip lists")
    return tally.as_expected()
