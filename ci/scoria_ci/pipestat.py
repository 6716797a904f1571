"""Runs pipestat, and reads and writes its tables."""

import collections
import csv
import io
from pathlib import Path

from . import gpus
from .command import Argument, build, output_of
from .gpus import Driver, Gpu

# A row of pipestat's table, and a table by pipeline name.
Row = dict[str, str]
Table = dict[str, Row]

TIME, MEMORY = "min_us", "peak_kib"
# A second vertex shader for binning has another label, and so stays out of the counts.
STAGES = ("cs", "vs", "fs")


def output(driver: Driver, files: list[Path], *arguments: Argument) -> str:
    program = build("ci/pipestat/pipestat")[0]
    return output_of(*driver.launcher, program, *arguments, *files, env=driver.env)


def parse(text: str) -> Table:
    return {row["name"]: row for row in csv.DictReader(io.StringIO(text))}


def run(driver: Driver, files: list[Path], *arguments: Argument) -> Table:
    return parse(output(driver, files, *arguments))


def write(table: Table, path: Path) -> None:
    with open(path, "w", newline="") as file:
        writer = csv.DictWriter(file, dict.fromkeys(key for row in table.values() for key in row))
        writer.writeheader()
        writer.writerows(table.values())


def wave_sizes(row: Row) -> dict[str, int]:
    return {stage: int(size) for stage in STAGES if (size := row.get(f"{stage}:Wave size"))}


def scoria_drivers(
    gpu: Gpu, files: list[Path], stock: Table, flags: str = ""
) -> list[tuple[Driver, list[Path]]]:
    """Scoria gets the wave size that the stock driver chose for each pipeline that it compiles."""
    by_size = collections.defaultdict(list)
    for file in files:
        if sizes := wave_sizes(stock[file.stem]):
            by_size[max(sizes.values())].append(file)
    return [(gpus.scoria_as_timed(gpu, size, flags), group) for size, group in by_size.items()]


def run_scoria(
    gpu: Gpu, files: list[Path], stock: Table, *arguments: Argument, flags: str = ""
) -> Table:
    table: Table = {}
    for driver, group in scoria_drivers(gpu, files, stock, flags):
        table |= run(driver, group, *arguments)
    return table


def keep_fastest(table: Table, another_pass: Table) -> None:
    """A failure in any pass stays."""
    for name, row in another_pass.items():
        old = table[name]
        if old["status"] == "ok" and row["status"] != "ok":
            old |= {"status": row["status"], "detail": row["detail"]}
        elif old["status"] == "ok":
            old[TIME] = min(old[TIME], row[TIME], key=float)
