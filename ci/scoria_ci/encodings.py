"""Has an outside tool confirm that Scoria's disassembly stands for Scoria's bytes."""

import re
import tempfile
from pathlib import Path
from typing import NamedTuple

from . import corpus, gpus, pipestat
from .command import Error, build, output_of
from .gpus import Gpu


class Compiled(NamedTuple):
    listings: list[str]  # By stage.
    binary: bytes


def compile_offline(gpu: Gpu, file: Path, specialization: str, wave_size: int) -> Compiled:
    stages = [str(stage) for stage in corpus.stages(file)]
    constants = [f"--spec={text}" for text in specialization.split()]
    command = [
        str(build("src/tools/scoriac/scoriac")[0]),
        "--target",
        gpu.name,
        *constants,
        *stages,
    ]
    env = {"SCORIA_DEBUG": gpu.wave_flags[wave_size]}
    text = output_of(*command, "--emit", "asm", env=env)
    listings = re.split("|".join(f"; {re.escape(stage)}\n" for stage in stages), text)
    with tempfile.TemporaryDirectory() as folder:
        output_of(*command, "--emit", "bin", "-o", Path(folder, "code"), env=env)
        return Compiled(listings[-len(stages) :], Path(folder, "code").read_bytes())


def check(gpu: Gpu, pipelines: list[Compiled], wave_size: int) -> None:
    """A binary begins with its first stage. Padding and constant data may follow each stage."""
    listings = [listing for pipeline in pipelines for listing in pipeline.listings]
    codes = iter(gpu.isa.assemble(gpu.name, listings, wave_size))
    for pipeline in pipelines:
        first, *others = (next(codes) for _ in pipeline.listings)
        rest = pipeline.binary.removeprefix(first)
        if rest == pipeline.binary or not all(code and code in rest for code in others):
            raise Error("the listing stands for other bytes than the binary's")


def disagreements(gpu: Gpu, pipelines: dict[str, Compiled], wave_size: int) -> dict[str, str]:
    """Checks all at once, and halves them to find those at fault."""
    try:
        check(gpu, list(pipelines.values()), wave_size)
        return {}
    except Error as error:
        if len(pipelines) == 1:
            return dict.fromkeys(pipelines, str(error))
    items = list(pipelines.items())
    first, second = dict(items[: len(items) // 2]), dict(items[len(items) // 2 :])
    return disagreements(gpu, first, wave_size) | disagreements(gpu, second, wave_size)


def all_agree(gpu: Gpu, files: list[Path]) -> bool:
    rows = pipestat.run(gpus.scoria(gpu), files, "--runs", "1", "--no-statistics")
    failed: set[str] = set()
    for size in gpu.wave_flags:
        compiled, errors = {}, {}
        for file in files:
            try:
                constants = rows[file.stem]["specialization"]
                compiled[file.stem] = compile_offline(gpu, file, constants, size)
            except Error as error:
                errors[file.stem] = str(error)
        if compiled:
            errors |= disagreements(gpu, compiled, size)
        for name, message in errors.items():
            print(f"{name} in wave{size}: {message}")
        failed |= errors.keys()
    agreed = len(files) - len(failed)
    print(f"{agreed} of {len(files)} disassemblies agree with their bytes, by an outside tool")
    return not failed
