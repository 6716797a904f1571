"""Runs the corpus on made-up inputs, and compares Scoria's outputs with the stock driver's.

A pipeline can run if the stock driver finishes on its inputs and writes numbers. That is decided
before Scoria runs.
"""

import math
import os
import re
import shutil
import statistics
import struct
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from . import corpus, gpus, inputs
from .blocks import Blocks, Scalar
from .command import build
from .gpus import Driver, Gpu

ATTEMPTS = 4
# Far more wave instructions than any run takes, so that an endless loop fails soon.
BUDGET = 5_000_000
EXECUTED_GOAL = 1.1
# Drivers may sum in another order, fuse, and approximate transcendentals differently. An error is
# relative to a value's size plus that of a typical one.
FLOAT_ERROR, HALF_ERROR = 1e-4, 2e-2
# In a picture that can move an edge, or flip a comparison.
CHANNEL_ERROR, STRAY_PIXELS = 3, 0.02

COUNT_LINE = re.compile(r"ran (\d+) shader instructions")


@dataclass
class Result:
    failure: str = ""
    instructions: int = 0
    outputs: dict[str, bytes] = field(default_factory=dict)

    def has_written(self) -> bool:
        return any(any(data) for name, data in self.outputs.items() if name != "depth")


def execute(driver: Driver, *command: str | Path) -> str:
    """Returns its standard error."""
    env = os.environ | driver.env | {"SCORIA_SIM": f"counts,budget={BUDGET}"}
    done = subprocess.run([*driver.launcher, *command], env=env, capture_output=True, text=True)
    return done.stderr


def read_result(log: str, folder: Path) -> Result:
    if "run_shader: done" not in log:
        causes = (line for line in log.splitlines() if re.search("check:|skipped|VkResult", line))
        return Result(next(causes, "it crashed"))
    running = log.partition("run_shader: running")[2].partition("run_shader: saving")[0]
    outputs = {path.name: path.read_bytes() for path in folder.iterdir()}
    return Result("", sum(map(int, COUNT_LINE.findall(running))), outputs)


def run(driver: Driver, files: list[Path], folder: Path) -> dict[Path, Result]:
    """After a failure the rest go on in a new process."""
    runner, outputs = build("ci/run_shader/run_shader")[0], folder / "outputs"
    shutil.rmtree(outputs, ignore_errors=True)
    results: dict[Path, Result] = {}
    while left := {file.stem: file for file in files if file not in results}:
        log = execute(driver, runner, folder / "inputs", outputs, *left.values())
        parts = log.split("run_shader: preparing ")[1:]
        if not parts:
            return results | {file: Result(log.strip()) for file in left.values()}
        for name, _, text in (part.partition("\n") for part in parts):
            results[left[name]] = read_result(text, outputs / name)
    return results


def float_code(scalars: list[Scalar]) -> str:
    """For the module struct, or nothing if they are not all floats."""
    if not scalars or not all(scalar.is_float for scalar in scalars):
        return ""
    return "e" if any(scalar.bits == 16 for scalar in scalars) else "f"


def has_nans(file: Path, result: Result) -> bool:
    """They come of local memory that was never written, and two drivers would agree on them."""
    buffers = Blocks(corpus.stages(file)[-1].read_bytes()).buffers(written_only=True)
    for name, data in result.outputs.items():
        if code := float_code(buffers.get(name, [])):
            if any(math.isnan(value) for (value,) in struct.iter_unpack(code, data)):
                return True
    return False


def print_unfit(file: Path, cause: str) -> None:
    print(f"    cannot run: {file.stem}: {cause}")


def find_runnable(stock: Driver, files: list[Path], folder: Path) -> dict[Path, Result]:
    runnable: dict[Path, Result] = {}
    for attempt in range(ATTEMPTS):
        left = [file for file in files if file not in runnable]
        for file in left:
            inputs.write(file, attempt, folder / "inputs")
        results = run(stock, left, folder)
        runnable |= {
            file: result
            for file, result in results.items()
            if result.has_written() and not has_nans(file, result)
        }
    for file in files:
        if file not in runnable:
            print_unfit(file, results[file].failure or "it writes nothing, or NaNs")
    return runnable


def compare_pictures(got: bytes, wanted: bytes) -> str:
    strays = {
        at // 4 for at, pair in enumerate(zip(got, wanted)) if max(pair) - min(pair) > CHANNEL_ERROR
    }
    return f"{len(strays)} pixels differ" if len(strays) > STRAY_PIXELS * len(got) / 4 else ""


def compare_floats(got: bytes, wanted: bytes, before: bytes, code: str, error: float) -> str:
    layout = f"<{len(wanted) // struct.calcsize(code)}{code}"
    ours, theirs, old = (struct.unpack(layout, data) for data in (got, wanted, before))
    sizes = [abs(new) for new, was in zip(theirs, old) if new != was and math.isfinite(new)]
    typical = statistics.fmean(sizes or [0])
    for index, (mine, right) in enumerate(zip(ours, theirs)):
        is_same = mine == right or (math.isnan(mine) and math.isnan(right))
        if not is_same and not abs(mine - right) <= error * (abs(right) + typical) < math.inf:
            return f"element {index} is {mine}, and {right} on the stock driver"
    return ""


def compare_buffers(got: bytes, wanted: bytes, before: bytes, name: str, blocks: Blocks) -> str:
    scalars = blocks.buffers(written_only=True)[name]
    code = float_code(scalars)
    if not code:
        # A quantised block has a scale beside its bytes, and each may be rounded the other way.
        slack = int(any(scalar.is_float for scalar in scalars))
        return "the bytes differ" if any(abs(a - b) > slack for a, b in zip(got, wanted)) else ""
    return compare_floats(
        got, wanted, before, code, HALF_ERROR if blocks.has_halves else FLOAT_ERROR
    )


def disagreement(file: Path, ours: Result, stock: Result, folder: Path) -> str:
    if ours.failure or ours.outputs.keys() != stock.outputs.keys():
        return ours.failure or f"it writes {list(ours.outputs)}, not {list(stock.outputs)}"
    for name, wanted in stock.outputs.items():
        got = ours.outputs[name]
        if got == wanted or name == "depth":
            continue
        if name.startswith(("color", "image")):
            cause = compare_pictures(got, wanted)
        else:
            before = (folder / "inputs" / file.stem / name).read_bytes()
            blocks = Blocks(corpus.stages(file)[-1].read_bytes())
            cause = compare_buffers(got, wanted, before, name, blocks)
        if cause:
            return f"{name}: {cause}"
    return ""


def print_executed(title: str, ratio: float) -> None:
    verdict = "pass" if ratio <= EXECUTED_GOAL else "MISS"
    print(f"instructions executed, {title}: {ratio:.3f}  <= {EXECUTED_GOAL}  {verdict}")


def outputs_agree(gpu: Gpu, groups: list[tuple[Driver, list[Path]]], folder: Path) -> bool:
    """Each group is a setting of Scoria with the pipelines that it takes."""
    files = [file for _, group in groups for file in group]
    undefined = {file: why for file in files if (why := inputs.why_undefined(gpu.name, file))}
    for file, why in undefined.items():
        print_unfit(file, why)
    expected = find_runnable(gpus.stock(gpu), [f for f in files if f not in undefined], folder)
    ratios = {}
    for driver, group in groups:
        for file, result in run(driver, [f for f in group if f in expected], folder).items():
            if cause := disagreement(file, result, expected[file], folder):
                print(f"    DIFFERS: {file.stem}: {cause}")
            else:
                ratios[file.stem] = result.instructions / expected[file].instructions
    print(f"{len(expected)} of {len(files)} pipelines can run, and {len(ratios)} agree")
    for kind in (".comp", ".frag"):
        if found := {name: ratio for name, ratio in ratios.items() if name.endswith(kind)}:
            worst = max(found, key=lambda name: found[name])
            title = f"{len(found)} {kind} (the worst is {worst}, {found[worst]:.2f})"
            print_executed(title, statistics.geometric_mean(found.values()))
    return len(ratios) == len(expected)


def compare_scenes(ours: Driver, stock: Driver, folder: Path) -> None:
    """With all that the drivers' own shaders do for it."""
    scene = build("tests/demo/scoria-scene")[0]
    logs = (execute(driver, scene, folder) for driver in (ours, stock))
    mine, theirs = (sum(map(int, COUNT_LINE.findall(log))) for log in logs)
    print_executed("the demo's scene", mine / theirs)
