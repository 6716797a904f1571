"""Compares Scoria's compile time and code with the stock drivers' on a corpus of shaders."""

import argparse
import functools
import json
import shutil
import statistics
from collections.abc import Callable
from pathlib import Path

from . import comparison, corpus, encodings, gpus, pipestat, round_trip, scaling, workloads
from .command import Error, build, build_folder, output_of, positive
from .gpus import Gpu
from .pipestat import MEMORY, Table

TWO_THREADS_GOAL = 1.8
WARM_CACHE_GOAL = 5


class Run:
    """One GPU's pipelines. Its parts share the drivers' tables, which are made at first use."""

    def __init__(self, gpu: Gpu, files: list[Path], options: argparse.Namespace) -> None:
        self.gpu, self.files, self.options = gpu, files, options
        self.folder = build_folder() / "bench" / gpu.name
        self.folder.mkdir(parents=True, exist_ok=True)
        self._runs = ["--runs", str(1 if options.against else options.runs)]

    def fresh_folder(self, name: str) -> Path:
        shutil.rmtree(self.folder / name, ignore_errors=True)
        (self.folder / name).mkdir()
        return self.folder / name

    @functools.cached_property
    def stock(self) -> Table:
        gpu = self.gpu
        if self.options.against:
            path = self.options.against / gpu.name / f"{gpu.stock}.csv"
            saved = pipestat.parse(path.read_text(encoding="utf-8-sig"))
            if missing := [file.stem for file in self.files if file.stem not in saved]:
                raise Error(f"{path} lacks {missing[0]}")
            return {file.stem: saved[file.stem] for file in self.files}
        listings = self.fresh_folder(gpu.stock)
        table = pipestat.run(
            gpus.stock_on_shim(gpu), self.files, *self._runs, "--listings", listings
        )
        comparison.add_figures(gpu, table, table, listings, outside=True)
        return table

    def compile_ours(self, name: str, flags: str, outside: bool) -> Table:
        listings = self.fresh_folder(name)
        arguments = [*self._runs, "--listings", str(listings)]
        table = pipestat.run_scoria(self.gpu, self.files, self.stock, *arguments, flags=flags)
        comparison.add_figures(self.gpu, table, self.stock, listings, outside)
        return table

    @functools.cached_property
    def ours(self) -> Table:
        return self.compile_ours("scoria", self.options.debug, outside=not self.options.against)

    def time_again(self) -> None:
        arguments = [*self._runs, "--no-statistics"]
        stock = pipestat.run(gpus.stock_on_shim(self.gpu), self.files, *arguments)
        pipestat.keep_fastest(self.stock, stock)
        flags = self.options.debug
        ours = pipestat.run_scoria(self.gpu, self.files, self.stock, *arguments, flags=flags)
        pipestat.keep_fastest(self.ours, ours)


def warn_unless_optimised() -> None:
    build_options = json.loads(output_of("meson", "introspect", "--buildoptions", build_folder()))
    level = next(option["value"] for option in build_options if option["name"] == "optimization")
    if level not in ("2", "3"):
        print(f"warning: Scoria is built with optimization={level}, so its times mean little")


def compare_compilers(run: Run) -> bool:
    """The drivers take turns, so that both meet the same load."""
    stock, ours, options = run.stock, run.ours, run.options
    timed = not options.against
    if timed:
        warn_unless_optimised()
        for _ in range(options.passes - 1):
            run.time_again()
        pipestat.write(stock, run.folder / f"{run.gpu.stock}.csv")
    pipestat.write(ours, run.folder / "scoria.csv")
    print(f"Tables and listings: {run.folder}")
    return comparison.report(run.gpu, stock, ours, timed, options.worst, options.statistics)


def compare_schedules(run: Run) -> bool:
    """The estimator must see what the scheduler does."""
    unscheduled = run.compile_ours("nosched", "nosched", outside=False)
    pairs = comparison.figures(comparison.LATENCY, run.ours, unscheduled)
    for kind, title in comparison.KINDS.items():
        ratios = [r for name, r in comparison.ratios_of(pairs).items() if name.endswith(kind)]
        if ratios:
            print(f"{title}: nosched has {statistics.geometric_mean(ratios):.3f} times the latency")
    return True


def compare_memory(run: Run) -> bool:
    stock = pipestat.run(gpus.stock_on_shim(run.gpu), run.files, "--memory")
    ours = pipestat.run_scoria(run.gpu, run.files, run.stock, "--memory")
    if not comparison.all_compiled(run.gpu, stock, ours):
        return False
    comparison.print_tables(run.gpu, [MEMORY], stock, ours, run.options.worst)
    comparison.print_above_stock(f"need more memory than {run.gpu.stock}", MEMORY, stock, ours)
    return True


def compare_threads(run: Run) -> bool:
    """In real time, so this needs two idle cores."""
    driver = gpus.scoria_as_timed(run.gpu, max(run.gpu.wave_flags))
    rates = {1: 0.0, 2: 0.0}
    for _ in range(run.options.passes):
        for threads in rates:
            arguments = ["--runs", str(run.options.runs), "--threads", str(threads)]
            rate = float(pipestat.output(driver, run.files, *arguments))
            rates[threads] = max(rates[threads], rate)
    gain = rates[2] / rates[1]
    print(
        f"Pipelines a second: {rates[1]:.0f} on one thread, {rates[2]:.0f} on two: {gain:.2f}"
        f"  >= {TWO_THREADS_GOAL}  {'pass' if gain >= TWO_THREADS_GOAL else 'MISS'}"
    )
    return True


def measure_scaling(run: Run) -> bool:
    return scaling.report(run.gpu, run.fresh_folder("scaling"), run.options.runs)


def check_encodings(run: Run) -> bool:
    return encodings.all_agree(run.gpu, run.files)


def check_outputs(run: Run) -> bool:
    folder = run.fresh_folder("runs")
    workloads.compare_scenes(gpus.scoria(run.gpu), gpus.stock(run.gpu), folder)
    groups = pipestat.scoria_drivers(run.gpu, run.files, run.stock)
    return workloads.outputs_agree(run.gpu, groups, folder)


def compare_caches(run: Run) -> bool:
    """The same process twice: it fills an empty disk cache, and then reads it."""
    driver = gpus.scoria(run.gpu)
    arguments = ["--runs", "1", "--no-statistics", "--cache", str(run.fresh_folder("cache"))]
    tables = (pipestat.run(driver, run.files, *arguments) for _ in range(2))
    cold, warm = (sum(float(row["first_us"]) for row in t.values()) / 1000 for t in tables)
    verdict = "pass" if cold >= WARM_CACHE_GOAL * warm else "MISS"
    ratio = f"{cold / warm:.1f}  >= {WARM_CACHE_GOAL}"
    print(f"{cold:.0f} ms cold, {warm:.0f} ms warm: {ratio}  {verdict}")
    return True


def check_texts(run: Run) -> bool:
    return round_trip.all_hold(run.gpu, run.files)


PARTS: dict[str, Callable[[Run], bool]] = {
    "compile": compare_compilers,
    "nosched": compare_schedules,
    "memory": compare_memory,
    "threads": compare_threads,
    "scaling": measure_scaling,
    "encodings": check_encodings,
    "outputs": check_outputs,
    "cache": compare_caches,
    "texts": check_texts,
}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("subset", nargs="?", type=gpus.folded, choices=["plain", "compute", "all"], help="(plain)")
    add("--gpu", type=gpus.folded, choices=gpus.GPUS, action="append", help="(all)")
    add("--part", type=gpus.folded, choices=PARTS, action="append", help="(all)")
    add("--only", default="", metavar="TEXT", help="only paths that hold this, or one of A,B,...")
    add("--runs", type=positive, default=5, metavar="N", help="of a pipeline in each pass (5)")
    add("--passes", type=positive, default=2, metavar="N", help="of each driver (2)")
    add("--shaders", type=Path, metavar="DIR", help="a folder to take in place of the corpus")
    add("--against", type=Path, metavar="DIR", help="an earlier run's build/bench: code, no times")
    add("--worst", type=int, default=3, metavar="N", help="pipelines to name for each figure (3)")
    add("--statistics", action="store_true", help="compare the drivers' own statistics too")
    add("--debug", default="", metavar="FLAGS", help="more of SCORIA_DEBUG, for compile")
    return parser.parse_args()


def main() -> bool:
    options = parse_options()
    build("build.ninja")
    subset = options.subset or ("all" if options.shaders else "plain")
    files = corpus.pipelines(subset, options.shaders)
    files = [file for file in files if any(text in str(file) for text in options.only.split(","))]
    if not files:
        raise Error(f"no pipeline of '{subset}' has '{options.only}' in its path")
    verdicts = []
    for name in options.gpu or gpus.GPUS:
        run = Run(gpus.GPUS[name], files, options)
        for part in options.part or (["compile"] if options.against else PARTS):
            print(f"== {name}: {part}", flush=True)
            verdicts.append(PARTS[part](run))
    return all(verdicts)
