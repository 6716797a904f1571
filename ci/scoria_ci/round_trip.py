"""Checks that each dump of a pipeline prints as it was read, and compiles on to the same bytes."""

import re
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import corpus
from .command import CORES, Error, build, output_of
from .gpus import Gpu

# nir before and after lowering, the back end's IR before and after allocation, and assembly.
FLAGS = "pass=vtn,nir,ir,asm"
STAGE_ORDER = ["cs", "vs", "fs"]


def without_comments(dump: Path) -> list[str]:
    """Names and source lines come from the module, which a dump lacks."""
    lines = (re.sub(r"\s*;(?!!).*", "", line) for line in dump.read_text().splitlines())
    return [line for line in lines if line]


def step_of(dump: Path) -> tuple[str, str]:
    _, stage, _, step, form = dump.name.split(".")
    return stage, f"{step.partition('-')[2]}.{form}"


class Compiler:
    def __init__(self, gpu: Gpu) -> None:
        self.command = [str(build("src/tools/scoriac/scoriac")[0]), "--target", gpu.name]

    def compile(self, files: list[Path], folder: Path) -> tuple[bytes, list[Path]]:
        """Returns the code and the dumps."""
        folder.mkdir()
        env = {"SCORIA_DEBUG": FLAGS, "SCORIA_DUMP_DIR": str(folder)}
        output_of(*self.command, "--emit", "bin", "-o", folder / "code", *files, env=env)
        return (folder / "code").read_bytes(), sorted(folder.glob("*.*"))

    def check(self, file: Path) -> str:
        """Returns what is wrong."""
        with tempfile.TemporaryDirectory() as scratch:
            try:
                self._check(file, Path(scratch))
            except Error as error:
                return f"{file.stem}: {error}"
        return ""

    def _check(self, file: Path, scratch: Path) -> None:
        code, dumps = self.compile(corpus.stages(file), scratch / "first")
        for step in dict.fromkeys(step_of(dump)[1] for dump in dumps):
            texts = [dump for dump in dumps if step_of(dump)[1] == step]
            texts.sort(key=lambda dump: STAGE_ORDER.index(step_of(dump)[0]))
            again, printed = self.compile(texts, scratch / step)
            if again != code:
                raise Error(f"the code from {step} differs")
            reprints = {step_of(dump): without_comments(dump) for dump in printed}
            if any(reprints.get(step_of(text)) != without_comments(text) for text in texts):
                raise Error(f"{step} prints differently")


def all_hold(gpu: Gpu, files: list[Path]) -> bool:
    with ThreadPoolExecutor(CORES) as pool:
        faults = [fault for fault in pool.map(Compiler(gpu).check, files) if fault]
    print(
        *faults,
        f"{len(files) - len(faults)} of {len(files)} pipelines go through their texts",
        sep="\n",
    )
    return not faults
