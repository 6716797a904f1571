"""Runs pipelines of the corpus on seeded inputs, and compares the outputs of two drivers."""

import math
import random
import struct
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .command import Error, build, output_of
from .corpus import corpus_folder
from .gpus import Driver

COLUMNS, ROWS = 700, 4
COUNT = COLUMNS * ROWS
# Far more wave instructions than any workload takes, so that an endless loop fails soon.
BUDGET = 5_000_000
UNTOUCHED = b"\xcd" * 4
# Drivers may sum in another order, fuse, and approximate transcendentals differently.
RELATIVE_ERROR, ABSOLUTE_ERROR = 1e-4, 1e-6


@dataclass(frozen=True)
class Workload:
    """A ggml shader. Every buffer has COUNT words, and all but the output hold random floats."""

    name: str
    workgroups: tuple[int, int, int]
    push_constants: list[int | float]
    buffers: int
    output: int
    results: int = COUNT
    result_format: str = "f"
    # Specialization constant 0.
    width: int = 0


def generic(first: int, second: int, parameter: float = 0.0) -> list[int | float]:
    return [first, second, parameter, 0.0, 0.0, 0.0]


def tensor(rows: int) -> list[int]:
    """Four extents, then four strides in elements."""
    return [COLUMNS, rows, 1, 1, 1, COLUMNS, COLUMNS * rows, COLUMNS * rows]


SOFT_MAX_SHAPE = [COLUMNS, ROWS, COLUMNS, ROWS, 1, 1, 1, COLUMNS, COUNT, COUNT]
GLU_STRIDES = [COLUMNS, COUNT, COUNT, ROWS, 1]
ELEMENTWISE = (math.ceil(COUNT / 512), 1, 1)

WORKLOADS = [
    # With a mask, a slope and sinks.
    Workload(
        "soft_max_f32",
        (ROWS, 1, 1),
        [*SOFT_MAX_SHAPE, 0.5, 8.0, 0.25, 0.5, 1, ROWS, 1],
        4,
        3,
        width=32,
    ),
    Workload("norm_f32", (ROWS, 1, 1), generic(COLUMNS, ROWS, 1e-5), 2, 1),
    Workload("group_norm_f32", (2, 1, 1), generic(COUNT // 2, 0, 1e-5), 2, 1),
    Workload("rms_norm_back_f32", (ROWS, 1, 1), generic(COLUMNS, ROWS, 1e-5), 3, 2),
    Workload("argmax_f32", (ROWS, 1, 1), generic(COLUMNS, ROWS), 2, 1, ROWS, "i", width=32),
    Workload("gelu_f32", ELEMENTWISE, generic(COUNT, 0), 2, 1),
    Workload("silu_f32", ELEMENTWISE, generic(COUNT, 0), 2, 1),
    Workload("softplus_f32", ELEMENTWISE, generic(COUNT, 0), 2, 1),
    Workload(
        "swiglu_f32",
        ELEMENTWISE,
        [COUNT, COLUMNS, COLUMNS, 2, 0.0, 0.0, *GLU_STRIDES, *GLU_STRIDES],
        3,
        2,
    ),
    # The second operand is one row, broadcast.
    Workload(
        "mul_f32",
        (1, ELEMENTWISE[0], 1),
        [COUNT, *tensor(ROWS), *tensor(1), *tensor(ROWS), 0, 0.0, 0.0, 0],
        3,
        2,
    ),
]


def pack(values: list[int | float]) -> bytes:
    return b"".join(struct.pack("<f" if isinstance(v, float) else "<I", v) for v in values)


def run(workload: Workload, driver: Driver, runner: Path) -> bytes:
    generator = random.Random(workload.name)
    with tempfile.TemporaryDirectory() as folder:
        push = Path(folder, "push")
        push.write_bytes(pack(workload.push_constants))
        buffers = [Path(folder, str(binding)) for binding in range(workload.buffers)]
        for buffer in buffers:
            buffer.write_bytes(pack([generator.uniform(-4, 4) for _ in range(COUNT)]))
        buffers[workload.output].write_bytes(UNTOUCHED * COUNT)
        shader = corpus_folder() / "ggml" / f"{workload.name}.comp.spv"
        numbers = map(str, (workload.width, *workload.workgroups))
        env = driver.env | {"SCORIA_SIM": f"budget={BUDGET}"}
        output_of(*driver.launcher, runner, shader, *numbers, push, *buffers, env=env)
        return buffers[workload.output].read_bytes()


def check(workload: Workload, actual: bytes, reference: bytes) -> None:
    """Two drivers that write nothing would agree, so the reference must fill just the results."""
    words = [reference[at : at + 4] for at in range(0, len(reference), 4)]
    if UNTOUCHED in words[: workload.results] or set(words[workload.results :]) - {UNTOUCHED}:
        raise Error("the reference did not write exactly the results")
    layout = f"<{COUNT}{workload.result_format}"
    pairs = zip(struct.unpack(layout, actual), struct.unpack(layout, reference))
    for index, (got, wanted) in enumerate(pairs):
        if not math.isclose(got, wanted, rel_tol=RELATIVE_ERROR, abs_tol=ABSOLUTE_ERROR):
            raise Error(f"element {index} is {got}, and {wanted} in the reference")


def outputs_agree(drivers: list[Driver], reference: Driver) -> bool:
    runner = build("ci/run_shader/run_shader")[0]
    agreed = 0
    for workload in WORKLOADS:
        running = reference
        try:
            expected = run(workload, reference, runner)
            for running in drivers:
                check(workload, run(workload, running, runner), expected)
            agreed += 1
        except Error as error:
            print(f"{workload.name} on {running.name}: {error}")
    print(f"{agreed} of {len(WORKLOADS)} pipelines agree with {reference.name}", flush=True)
    return agreed == len(WORKLOADS)
