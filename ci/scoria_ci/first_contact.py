"""Runs the value tests on a real GPU, the least risky first, and writes a report to send us.

Scoria has never run on silicon. It may hang the GPU or the machine, so save your work first.
"""

import argparse
import os
import platform
import re
import subprocess
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from . import gpus
from .command import ROOT, Argument, Error, build, positive
from .peers import PROGRAMS

# Every wait and nop that a shader could need, and every flush between commands.
CAUTIOUS = "fullsync,fullnop,flushall,nosched"
# The driver's message, and the tests' for VK_ERROR_DEVICE_LOST and VK_TIMEOUT.
LOST = re.compile(r"device lost|VkResult (-4|2)\b")
KERNEL_LINES = re.compile(r"amdgpu|msm|adreno|drm", re.IGNORECASE)
KERNEL_LINES_KEPT = 100


@dataclass(frozen=True)
class Step:
    title: str
    program: str
    tests: str


# Each needs little more of the hardware than those before it.
STEPS = (
    Step("objects, without any submission", "compute", "objects live in*,a buffer's req*"),
    Step("fences and semaphores", "compute", "fences are*,the host signals*"),
    Step("buffer fills and copies", "compute", "fills write*,copies move*,updates take*"),
    Step("shaders without branches", "compute", "kernel integer_alu,kernel float_alu"),
    Step("shaders with branches, loops and spills", "compute", "[kernel]"),
    Step("descriptors, barriers, atomics and addresses", "compute", "[shader]"),
    Step("command buffers, events and threads", "compute", "[commands],[sync],[host],[cache]"),
    Step("image copies", "images", "[transfer]"),
    Step("storage images and sampling", "images", "[storage],[sampled]"),
    Step("one triangle", "graphics", "a triangle"),
    Step("fixed functions", "graphics", "[raster]"),
    Step("passes, helpers and kills", "graphics", "[passes],[shaders],[endings]"),
    Step("flushes between every writer and reader", "graphics", "[barriers]"),
)


class Report:
    """Each line reaches the disk before the next thing runs, as that may stop the machine."""

    def __init__(self, file: TextIO, driver: gpus.Driver, timeout: int) -> None:
        self.file = file
        self.driver = driver
        self.timeout = timeout

    def write(self, text: str) -> None:
        print(text, file=self.file, flush=True)
        os.fsync(self.file.fileno())

    def announce(self, text: str) -> None:
        print(text, flush=True)
        self.write(f"\n== {text}")

    def run(self, *command: Argument, debug: str = "") -> tuple[str, str]:
        """Gives `passed`, `failed`, `lost the device` or `hung`, and what was printed."""
        with subprocess.Popen(
            [*self.driver.launcher, *command],
            env=os.environ | self.driver.env | {"SCORIA_DEBUG": debug},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        ) as process:
            watchdog = threading.Timer(self.timeout, process.kill)
            watchdog.start()
            lines = []
            for line in process.stdout or ():
                lines.append(line.rstrip())
                self.write(lines[-1])
                if LOST.search(line):
                    process.kill()
            hung = not watchdog.is_alive()
            watchdog.cancel()
        output = "\n".join(lines)
        if hung or LOST.search(output):
            return "hung" if hung else "lost the device", output
        return "passed" if process.returncode == 0 else "failed", output


def said_by(*command: Argument) -> str:
    """For what a report can do without."""
    try:
        done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    except OSError as error:
        return str(error)
    return (done.stdout or done.stderr).strip()


def describe_machine(report: Report) -> None:
    report.announce("The machine")
    report.write(f"Scoria {said_by('git', '-C', ROOT, 'describe', '--always', '--dirty')}")
    report.write(f"{platform.system()} {platform.release()} {platform.machine()}")
    verdict, output = report.run("vulkaninfo", "--summary")
    if verdict != "passed" or "deviceName" not in output:
        raise Error(f"Scoria drives no render node here; {report.file.name} says why")


def run_step(report: Report, number: int, step: Step) -> str:
    command: list[Argument] = [*build(PROGRAMS[step.program]), step.tests, "--durations", "yes"]
    report.announce(f"Step {number} of {len(STEPS)}: {step.title}")
    verdict, _ = report.run(*command)
    if verdict == "failed":
        report.announce(f"Step {number} again, with SCORIA_DEBUG={CAUTIOUS}")
        again, _ = report.run(*command, debug=CAUTIOUS)
        verdict = (
            again if again not in ("passed", "failed") else f"failed; with more waits, {again}"
        )
    report.announce(f"Step {number}: {verdict}")
    return verdict


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--report", type=Path, default=Path("scoria-report.txt"), help="to add to (%(default)s)")
    add("--first", type=positive, default=1, metavar="STEP", help="to go on after a hang (1)")
    add("--last", type=positive, default=len(STEPS), metavar="STEP", help="(%(default)s)")
    add("--timeout", type=positive, default=300, metavar="SECONDS", help="for a step (300)")
    add("--rehearse", type=gpus.folded, choices=gpus.GPUS, help="on this simulated GPU instead")
    options = parser.parse_args()
    if not options.first <= options.last <= len(STEPS):
        parser.error(f"--first and --last must be in order, from 1 to {len(STEPS)}")
    return options


def main() -> bool:
    options = parse_options()
    steps = list(enumerate(STEPS, 1))[options.first - 1 : options.last]
    for _, step in steps:
        build(PROGRAMS[step.program])
    driver = gpus.Driver("scoria", gpus.scoria_env("drm"))
    if options.rehearse:
        driver = gpus.scoria_on_render_node(gpus.GPUS[options.rehearse])

    verdicts = []
    with open(options.report, "a", encoding="utf-8") as file:
        report = Report(file, driver, options.timeout)
        if options.rehearse:
            report.announce(f"A rehearsal on the simulated {options.rehearse}")
        describe_machine(report)
        for number, step in steps:
            verdicts.append(run_step(report, number, step))
            if not verdicts[-1].startswith(("passed", "failed")):
                report.announce(f"Stopped, to spare the GPU. --first {number + 1} goes on.")
                break
        if not options.rehearse:
            report.announce("The kernel's last words on the GPU")
            lines = filter(KERNEL_LINES.search, said_by("dmesg").splitlines())
            report.write("\n".join(list(lines)[-KERNEL_LINES_KEPT:]))
        report.announce(f"{verdicts.count('passed')} of {len(steps)} steps passed")
    print(f"The report is {options.report}")
    return verdicts.count("passed") == len(steps)
