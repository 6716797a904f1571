"""Compares Scoria's compile time and code with the stock drivers' on a corpus of shaders."""

import argparse
import collections
import csv
import io
import json
import shutil
import statistics
from collections.abc import Callable
from pathlib import Path

from . import corpus, gpus, workloads
from .command import Error, build, build_folder, output_of, positive
from .gpus import Driver, Gpu

# A row of pipestat's table, and a table by pipeline name.
Row = dict[str, str]
Table = dict[str, Row]

TIME, INSTRUCTIONS = "min_us", "instructions"
# A second vertex shader for binning has another label, and so stays out of the counts.
STAGES = ("cs", "vs", "fs")
WORST_SHOWN = 3


def pipestat(driver: Driver, files: list[Path], runs: int, listings: Path) -> Table:
    program = build("ci/pipestat/pipestat")[0]
    arguments = ["--runs", str(runs), "--listings", str(listings)]
    text = output_of(*driver.launcher, program, *arguments, *files, env=driver.env)
    return {row["name"]: row for row in csv.DictReader(io.StringIO(text))}


def keep_fastest(table: Table, another_pass: Table) -> None:
    """A failure in any pass stays."""
    for name, row in another_pass.items():
        old = table.setdefault(name, row)
        if old["status"] == "ok" and (row["status"] != "ok" or float(row[TIME]) < float(old[TIME])):
            table[name] = row


def wave_sizes(row: Row) -> dict[str, int]:
    return {stage: int(size) for stage in STAGES if (size := row.get(f"{stage}:Wave size"))}


def count_instructions(gpu: Gpu, table: Table, listings: Path) -> None:
    for name, row in table.items():
        counts = [
            gpu.count_instructions(gpu.name, (listings / f"{name}.{stage}.txt").read_text(), size)
            for stage, size in wave_sizes(row).items()
        ]
        row[INSTRUCTIONS] = str(sum(counts))


def write_table(table: Table, path: Path) -> None:
    with open(path, "w", newline="") as file:
        writer = csv.DictWriter(file, dict.fromkeys(key for row in table.values() for key in row))
        writer.writeheader()
        writer.writerows(table.values())


def measure(gpu: Gpu, files: list[Path], options: argparse.Namespace) -> tuple[Table, Table]:
    """The stock driver's table and Scoria's. They take turns, so that both meet the same load."""
    folder = build_folder() / "bench" / gpu.name
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    stock: Table = {}
    ours: Table = {}
    for _ in range(options.passes):
        keep_fastest(
            stock, pipestat(gpus.stock_on_shim(gpu), files, options.runs, folder / gpu.stock)
        )
        # Scoria gets the wave size that the stock driver chose for the pipeline.
        by_size = collections.defaultdict(list)
        for file in files:
            if sizes := wave_sizes(stock[file.stem]):
                by_size[max(sizes.values())].append(file)
        for size, group in by_size.items():
            driver = gpus.scoria_as_timed(gpu, size)
            keep_fastest(ours, pipestat(driver, group, options.runs, folder / "scoria"))
    for name, table in ((gpu.stock, stock), ("scoria", ours)):
        count_instructions(gpu, table, folder / name)
        write_table(table, folder / f"{name}.csv")
    print(f"Tables and listings: {folder}")
    return stock, ours


def print_ratios(column: str, stock: Table, ours: Table) -> None:
    pairs = {
        name: (float(stock[name][column]), float(row[column]))
        for name, row in ours.items()
        if row.get(column) and stock[name].get(column)
    }
    if not any(theirs or mine for theirs, mine in pairs.values()):
        return
    ratios = {name: mine / theirs for name, (theirs, mine) in pairs.items() if theirs and mine}
    geomean = f"{statistics.geometric_mean(ratios.values()):.3f}" if ratios else "-"
    totals = "".join(f"{sum(side):12.0f}" for side in zip(*pairs.values()))
    title = {TIME: "compile time (us)", INSTRUCTIONS: "instructions (disassembled)"}
    print(f"{title.get(column, column):32}{geomean:>8}{totals}")
    if column in title:
        for name in sorted(ratios, key=lambda name: -ratios[name])[:WORST_SHOWN]:
            print(f"{'':32}{ratios[name]:8.3f}{pairs[name][0]:12.0f}{pairs[name][1]:12.0f}  {name}")


def report(gpu: Gpu, stock: Table, ours: Table) -> bool:
    """A pipeline that only the stock driver compiles fails the run."""
    wanted = [name for name, row in stock.items() if row["status"] == "ok"]
    both = {name: ours[name] for name in wanted if ours[name]["status"] == "ok"}
    print(f"{gpu.name}: of {len(stock)} pipelines, {gpu.stock} compiles {len(wanted)}")
    for name in sorted(set(wanted) - both.keys()):
        print(f"FAILED on Scoria: {name}: {ours[name]['status']} {ours[name]['detail']}")
    if len(both) < len(wanted) or not wanted:
        return False
    print(f"{'Scoria / ' + gpu.stock:32}{'geomean':>8}{gpu.stock:>12}{'scoria':>12}")
    reported = [key for key in both[wanted[0]] if ":" in key and "hash" not in key.lower()]
    for column in (TIME, INSTRUCTIONS, *reported):
        print_ratios(column, stock, both)
    return True


def compare_compilers(gpu: Gpu, files: list[Path], options: argparse.Namespace) -> bool:
    build_options = json.loads(output_of("meson", "introspect", "--buildoptions", build_folder()))
    level = next(option["value"] for option in build_options if option["name"] == "optimization")
    if level not in ("2", "3"):
        print(f"warning: Scoria is built with optimization={level}, so its times mean little")
    return report(gpu, *measure(gpu, files, options))


def check_encodings(gpu: Gpu, files: list[Path], _: argparse.Namespace) -> bool:
    """An outside tool must agree that Scoria's disassembly stands for Scoria's bytes."""
    scoriac, binary = build("src/tools/scoriac/scoriac")[0], build_folder() / "bench" / "code.bin"
    binary.parent.mkdir(exist_ok=True)
    files = [file for file in files if ".comp." in file.name]
    rows = pipestat(gpus.scoria(gpu), files, 1, binary.parent / "encodings")
    same = 0
    for file in files:
        constants = [f"--spec={text}" for text in rows[file.stem]["specialization"].split()]
        command = [str(scoriac), "--target", gpu.name, *constants, str(file)]
        try:
            for wave_size, flag in gpu.wave_flags.items():
                env = {"SCORIA_DEBUG": flag}
                output_of(*command, "--emit", "bin", "-o", binary, env=env)
                listing = output_of(*command, "--emit", "asm", env=env)
                gpu.check_listing(gpu.name, listing, wave_size, binary.read_bytes())
            same += 1
        except Error as error:
            print(f"{file.stem}: {error}")
    print(f"{same} of {len(files)} disassemblies agree with their bytes, by an outside tool")
    return same == len(files)


def check_outputs(gpu: Gpu, _: list[Path], options: argparse.Namespace) -> bool:
    drivers = [gpus.scoria_as_timed(gpu, size) for size in gpu.wave_flags]
    references = [gpus.DRIVERS[name](gpu) for name in options.reference or ["lavapipe", "stock"]]
    return all([workloads.outputs_agree(drivers, reference) for reference in references])


PARTS: dict[str, Callable[[Gpu, list[Path], argparse.Namespace], bool]] = {
    "compile": compare_compilers,
    "encodings": check_encodings,
    "outputs": check_outputs,
}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("subset", nargs="?", type=gpus.folded, choices=["plain", "compute", "all"], default="plain")
    add("--gpu", type=gpus.folded, choices=gpus.GPUS, action="append", help="(all)")
    add("--part", type=gpus.folded, choices=PARTS, action="append", help="(all)")
    add("--only", default="", metavar="TEXT", help="only pipelines whose path holds this")
    add("--runs", type=positive, default=5, metavar="N", help="of a pipeline in each pass (5)")
    add("--passes", type=positive, default=2, metavar="N", help="of each driver (2)")
    add("--reference", type=gpus.folded, choices=gpus.DRIVERS, action="append", help="for outputs")
    return parser.parse_args()


def main() -> bool:
    options = parse_options()
    build("build.ninja")
    files = [file for file in corpus.pipelines(options.subset) if options.only in str(file)]
    if not files:
        raise Error(f"no pipeline of '{options.subset}' has '{options.only}' in its path")
    verdicts = [
        PARTS[part](gpus.GPUS[gpu], files, options)
        for gpu in options.gpu or gpus.GPUS
        for part in options.part or PARTS
    ]
    return all(verdicts)
