"""Measures how Scoria's compile time and memory grow with a shader's size."""

import itertools
from pathlib import Path

from . import gpus, pipestat, shapes
from .gpus import Driver, Gpu
from .pipestat import MEMORY, TIME, Row

SIZES = (1_000, 10_000, 100_000)
# What a tenfold step may cost.
LIMITS = {TIME: 15, MEMORY: 12}
# Larger sizes are spared once the next would take this long even if growth were linear.
MOST_MICROSECONDS = 2e6
TIMEOUT_SECONDS = "60"


def measure(driver: Driver, file: Path, runs: int) -> Row:
    arguments = ["--timeout", TIMEOUT_SECONDS, "--no-statistics"]
    table = pipestat.run(driver, [file], *arguments)
    # pipestat times a slow pipeline only once, and every size must get the least of several runs.
    for _ in range(runs - 1):
        pipestat.keep_fastest(table, pipestat.run(driver, [file], *arguments))
    row = table[file.stem]
    if row["status"] == "ok":
        sized = pipestat.run(driver, [file], *arguments, "--memory")[file.stem]
        row |= {key: sized[key] for key in ("status", "detail", MEMORY)}
    return row


def print_growth(column: str, unit: str, divisor: int, rows: list[Row]) -> None:
    values = [float(row[column]) for row in rows]
    steps = [larger / smaller for smaller, larger in itertools.pairwise(values)]
    met = len(values) == len(SIZES) and max(steps) <= LIMITS[column]
    figures = "".join(f"{value / divisor:10.2f}" for value in values)
    factors = "".join(f"{step:7.1f}" for step in steps)
    print(f"{unit:>6}{figures:30}{factors:14}  <= {LIMITS[column]}  {'pass' if met else 'MISS'}")


def report(gpu: Gpu, folder: Path, runs: int) -> bool:
    driver = gpus.scoria_as_timed(gpu, max(gpu.wave_flags))
    print(f"{'instructions':16}{''.join(f'{size:10}' for size in SIZES)}{'steps':>14}")
    compiled = True
    for shape in shapes.SHAPES:
        rows: list[Row] = []
        for size in SIZES:
            if rows and float(rows[-1][TIME]) * 10 > MOST_MICROSECONDS:
                break
            file = folder / f"{shape}{size}.comp.spv"
            file.write_bytes(shapes.generate(shape, size))
            row = measure(driver, file, runs)
            if row["status"] != "ok":
                print(f"FAILED on Scoria: {file.stem}: {row['status']} {row['detail']}")
                compiled = False
                break
            rows.append(row)
        for column, unit, divisor in ((TIME, "ms", 1000), (MEMORY, "MiB", 1024)):
            print(f"{shape:10}", end="")
            print_growth(column, unit, divisor, rows)
    return compiled
