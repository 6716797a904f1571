"""Derives figures from two drivers' listings, and reports their ratios against the goals."""

import collections
import math
import statistics
from dataclasses import dataclass
from pathlib import Path

from .gpus import Gpu
from .latency import Lines
from .pipestat import MEMORY, STAGES, TIME, Row, Table, wave_sizes

INSTRUCTIONS, LATENCY, LANES = "instructions", "latency", "resident_lanes"
# By the end of a pipeline's name.
KINDS = {".comp": "compute", ".frag": "vertex + fragment"}


@dataclass(frozen=True)
class Goal:
    title: str
    # Of the geomean of Scoria's figures over the stock driver's, for each of KINDS.
    limits: tuple[float, float]
    more_is_better: bool = False

    def verdict(self, kind: str, ratio: float) -> str:
        limit = self.limits[list(KINDS).index(kind)]
        met = ratio >= limit if self.more_is_better else ratio <= limit
        return f"{'>=' if self.more_is_better else '<='} {limit:<6}{'pass' if met else 'MISS'}"


GOALS = {
    TIME: Goal("compile time (us)", (1 / 8, 1 / 4)),
    INSTRUCTIONS: Goal("instructions", (1.05, 1.05)),
    LATENCY: Goal("estimated latency", (1.1, 1.1)),
    LANES: Goal("waves resident (lanes)", (0.97, 0.97), more_is_better=True),
    MEMORY: Goal("peak memory (KiB)", (1, 1)),
}


def read_code(gpu: Gpu, table: Table, folder: Path, outside: bool) -> dict[str, Lines]:
    """By NAME.STAGE. With `outside`, it is what an outside disassembler makes of the listing."""
    by_size: dict[int, dict[str, str]] = collections.defaultdict(dict)
    for name, row in table.items():
        for stage, size in wave_sizes(row).items():
            by_size[size][f"{name}.{stage}"] = (folder / f"{name}.{stage}.txt").read_text()
    code: dict[str, Lines] = {}
    for size, listings in by_size.items():
        texts = list(listings.values())
        read = gpu.isa.disassemble(gpu.name, texts, size) if outside else map(gpu.isa.lines, texts)
        code.update(zip(listings, read))
    return code


def add_figures(gpu: Gpu, table: Table, stock: Table, folder: Path, outside: bool) -> None:
    """Latency is for the stock driver's wave size, so that a narrower wave gains nothing."""
    code = read_code(gpu, table, folder, outside)
    for name, row in table.items():
        if not (sizes := wave_sizes(row)):
            continue
        stages = {stage: code[f"{name}.{stage}"] for stage in sizes}
        stock_sizes = wave_sizes(stock[name])
        row[INSTRUCTIONS] = str(sum(map(gpu.isa.instructions, stages.values())))
        row[LATENCY] = str(sum(gpu.isa.cycles(stages[s], stock_sizes[s]) for s in stages))
        waves = {stage: row.get(f"{stage}:{gpu.waves_statistic}") for stage in sizes}
        if all(waves.values()):
            lanes = (int(waves[s] or 0) * (gpu.lanes_counted or sizes[s]) for s in sizes)
            row[LANES] = f"{statistics.geometric_mean(lanes):.1f}"


def total(row: Row, statistic: str) -> float:
    return sum(float(row.get(f"{stage}:{statistic}") or 0) for stage in STAGES)


def figures(column: str, stock: Table, ours: Table) -> dict[str, tuple[float, float]]:
    return {
        name: (float(stock[name][column]), float(row[column]))
        for name, row in ours.items()
        if row.get(column) and stock[name].get(column)
    }


def ratios_of(pairs: dict[str, tuple[float, float]]) -> dict[str, float]:
    return {name: mine / theirs for name, (theirs, mine) in pairs.items() if theirs and mine}


def print_ratios(column: str, kind: str, stock: Table, ours: Table, worst: int) -> None:
    pairs = figures(column, stock, ours)
    if not (ratios := ratios_of(pairs)):
        return
    goal, geomean = GOALS.get(column), statistics.geometric_mean(ratios.values())
    totals = "".join(f"{sum(side):12.0f}" for side in zip(*pairs.values()))
    verdict = f"  {goal.verdict(kind, geomean)}" if goal else ""
    print(f"{goal.title if goal else column:40}{geomean:8.3f}{totals}{verdict}")
    if goal:
        for name in sorted(ratios, key=lambda n: ratios[n], reverse=not goal.more_is_better)[
            :worst
        ]:
            print(f"{'':40}{ratios[name]:8.3f}{pairs[name][0]:12.0f}{pairs[name][1]:12.0f}  {name}")


def print_tables(gpu: Gpu, columns: list[str], stock: Table, ours: Table, worst: int) -> None:
    for kind, title in KINDS.items():
        if rows := {name: row for name, row in ours.items() if name.endswith(kind)}:
            print(f"{f'{len(rows)} {title}':40}{'geomean':>8}{gpu.stock:>12}{'scoria':>12}")
            for column in columns:
                print_ratios(column, kind, stock, rows, worst)


def print_exceptions(title: str, names: list[str]) -> None:
    print(f"{title}: {len(names)}  {'MISS' if names else 'pass'}")
    for name in names:
        print(f"    {name}")


def print_above_stock(title: str, column: str, stock: Table, ours: Table) -> None:
    ratios = ratios_of(figures(column, stock, ours))
    print_exceptions(title, [f"{name}: {ratio:.2f}" for name, ratio in ratios.items() if ratio > 1])


def print_spills(gpu: Gpu, stock: Table, ours: Table) -> None:
    spills = []
    for name, row in ours.items():
        kinds = [s for s in gpu.spill_statistics if total(row, s) and not total(stock[name], s)]
        if kinds:
            spills.append(f"{name}: " + ", ".join(f"{s} {total(row, s):.0f}" for s in kinds))
    print_exceptions(f"spill where {gpu.stock} does not", spills)


def print_estimator_check(gpu: Gpu, stock: Table) -> None:
    """RADV has an estimate of its own."""
    rows = [row for row in stock.values() if total(row, "Latency")]
    if len(rows) > 2:
        theirs = [math.log(total(row, "Latency")) for row in rows]
        ours = [math.log(float(row[LATENCY])) for row in rows]
        ratio = math.exp(statistics.fmean(ours) - statistics.fmean(theirs))
        print(
            f"The estimate of {gpu.stock}'s code is {ratio:.2f} of its own Latency; "
            f"the logarithms correlate by {statistics.correlation(theirs, ours):.3f}"
        )


def all_compiled(gpu: Gpu, stock: Table, ours: Table) -> bool:
    """A pipeline that only the stock driver compiles fails the run."""
    wanted = [name for name, row in stock.items() if row["status"] == "ok"]
    failed = [name for name in wanted if ours[name]["status"] != "ok"]
    print(f"{gpu.name}: of {len(stock)} pipelines, {gpu.stock} compiles {len(wanted)}")
    for name in failed:
        print(f"FAILED on Scoria: {name}: {ours[name]['status']} {ours[name]['detail']}")
    return bool(wanted) and not failed


def report(gpu: Gpu, stock: Table, ours: Table, timed: bool, worst: int, verbose: bool) -> bool:
    if not all_compiled(gpu, stock, ours):
        return False
    columns = [TIME] * timed + [INSTRUCTIONS, LATENCY, LANES]
    if verbose:
        reported = dict.fromkeys(key for row in ours.values() for key in row)
        columns += [key for key in reported if ":" in key and "hash" not in key.lower()]
    print_tables(gpu, columns, stock, ours, worst)
    if timed:
        print_above_stock(f"compile more slowly than on {gpu.stock}", TIME, stock, ours)
        print_estimator_check(gpu, stock)
    print_spills(gpu, stock, ours)
    return True
