"""Drives the deqp-vk program."""

import fnmatch
import hashlib
import os
import re
import select
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .command import Argument, Error, cache_folder, output_of
from .gpus import Driver

# deqp-vk's results, by deqp-runner's names. Any other is a Fail.
STATUSES = {
    "Pass": "Pass",
    "NotSupported": "Skip",
    "QualityWarning": "Warn",
    "CompatibilityWarning": "Warn",
    "CapabilityWarning": "Warn",
    "Waiver": "Warn",
    "Crash": "Crash",
    "DeviceLost": "Crash",
    "Timeout": "Timeout",
}
CASE_START = re.compile(r"Test case '(.*)'\.\.$")
CASE_END = re.compile(rf"  ({'|'.join(STATUSES)}|Fail|Pending|ResourceError|InternalError) \(")
# The search for the first case of a list can take this long.
START_SECONDS = 300


@dataclass(frozen=True)
class Result:
    name: str
    status: str
    output: str = ""


@dataclass(frozen=True)
class Deqp:
    binary: Path
    driver: Driver
    timeout: int
    logs: Path
    compute_only: bool = False

    def command(self, *arguments: str) -> list[Argument]:
        queue = f"--deqp-compute-only={'enable' if self.compute_only else 'disable'}"
        return [*self.driver.launcher, self.binary, queue, *arguments]

    def list_cases(self, patterns: list[str]) -> dict[str, list[str]]:
        """The cases that match each pattern. They are remembered until the binary changes."""
        stat = self.binary.stat()
        folder = cache_folder("cts") / f"{stat.st_size}-{stat.st_mtime_ns}"
        folder.mkdir(parents=True, exist_ok=True)
        files = {text: folder / hashlib.sha256(text.encode()).hexdigest() for text in patterns}
        if unknown := [pattern for pattern, file in files.items() if not file.exists()]:
            command = self.command(
                "--deqp-runmode=stdout-caselist",
                f"--deqp-case={','.join(unknown)}",
                f"--deqp-log-filename={os.devnull}",
            )
            listing = output_of(*command, env=self.driver.env, cwd=self.binary.parent)
            cases = re.findall(r"^TEST: (\S+)$", listing, re.MULTILINE)
            for pattern in unknown:
                partial = files[pattern].with_suffix(f".{os.getpid()}")
                partial.write_text("\n".join(fnmatch.filter(cases, pattern)))
                partial.replace(files[pattern])
        return {pattern: file.read_text().split() for pattern, file in files.items()}

    def run(self, cases: list[str]) -> Iterator[Result]:
        """A result for each case. deqp-vk is started again after any that fails."""
        pending = dict.fromkeys(cases)
        while pending:
            before = len(pending)
            for result in self.run_once(list(pending)):
                del pending[result.name]
                yield result
            if len(pending) == before:
                yield from (Result(name, "Missing") for name in pending)
                return

    def run_once(self, cases: list[str]) -> Iterator[Result]:
        log = self.logs / f"{cases[0][-200:]}.qpa"
        with tempfile.NamedTemporaryFile("w") as case_list:
            print(*cases, sep="\n", file=case_list, flush=True)
            with subprocess.Popen(
                self.command(
                    f"--deqp-caselist-file={case_list.name}",
                    f"--deqp-log-filename={log}",
                    "--deqp-log-images=disable",
                    "--deqp-shadercache=disable",
                ),
                env=os.environ | self.driver.env,
                cwd=self.binary.parent,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
            ) as process:
                clean = True
                try:
                    for result in Transcript(process, self.timeout).results():
                        clean = clean and result.status in ("Pass", "Skip")
                        yield result
                        # The cases share a device, which a failure may have lost unnoticed.
                        if result.status == "Fail":
                            break
                finally:
                    process.kill()
        if clean:
            log.unlink(missing_ok=True)


class Transcript:
    """Follows the output of one run of deqp-vk."""

    def __init__(self, process: "subprocess.Popen[bytes]", timeout: int) -> None:
        self.process = process
        self.timeout = timeout
        self.deadline = time.monotonic() + START_SECONDS
        self.timed_out = False

    def lines(self) -> Iterator[str]:
        assert self.process.stdout
        pipe, rest = self.process.stdout.fileno(), b""
        while (left := self.deadline - time.monotonic()) > 0:
            if not select.select([pipe], [], [], left)[0]:
                continue
            if not (chunk := os.read(pipe, 1 << 16)):
                return
            *lines, rest = (rest + chunk).split(b"\n")
            yield from (line.decode(errors="replace") for line in lines)
        self.timed_out = True

    def results(self) -> Iterator[Result]:
        current, started = "", False
        output: list[str] = []
        for line in self.lines():
            if start := CASE_START.match(line):
                current, started, output = start[1], True, []
                self.deadline = time.monotonic() + self.timeout
                continue
            output.append(line)
            if current and (end := CASE_END.match(line)):
                yield Result(current, STATUSES.get(end[1], "Fail"), "\n".join(output))
                current = ""
                self.deadline = time.monotonic() + START_SECONDS
        if current:
            yield Result(current, "Timeout" if self.timed_out else "Crash", "\n".join(output))
        elif not started and (self.timed_out or self.process.wait() != 0):
            raise Error("deqp-vk started no case:\n" + "\n".join(output))
