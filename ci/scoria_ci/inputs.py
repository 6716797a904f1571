"""Makes up seeded inputs for the pipelines of the corpus, as the files that run_shader reads."""

import functools
import random
import re
import struct
from pathlib import Path

from . import corpus
from .blocks import Blocks, Scalar

Numbers = list[int | float]
Files = dict[str, bytes]

BUFFER_WORDS, PUSH_BYTES, TEXELS = 1 << 15, 256, 4096
DRAWS = 8

# ggml's shaders take the shapes of tensors. A row is a whole number of quantised blocks.
WIDTH, ROWS = 512, 2
COUNT = WIDTH * ROWS
TENSOR: Numbers = [WIDTH, ROWS, 1, 1, 1, WIDTH, COUNT, COUNT]
# For each of three divisors, a multiplier and a shift.
DIVISORS: Numbers = [1, 10, 1, 10, 1, 9]
GLU_STRIDES: Numbers = [WIDTH, COUNT, COUNT, ROWS, 1]
# M, N and K, then the strides of rows and of batches.
PRODUCT: Numbers = [16, 8, 256, 256, 256, 16, 4096, 2048, 128]
VECTOR_PRODUCT: Numbers = [WIDTH, WIDTH, WIDTH, 4, 4 * WIDTH, WIDTH, 4, 0]
ATTENTION: Numbers = [2, 64, 1, 2, 1, *[1] * 6, 2, 1, 1, 32, 256, 256, *[32, 4096, 4096] * 2]

# The mode and the sizes, the frequencies, the sections and switches, and the tensors.
ROPE: Numbers = [0, ROWS, WIDTH, 1.0, 100.0, 0.5, 1.0, 4.0, 64.0, 0.99, 0, 8, 8, 8, 8, 0, 0, 0]
ROPE += [WIDTH, ROWS, 1, *[WIDTH, COUNT, COUNT] * 2, 0, 0]

# The push constants, by the name's start and the number of words.
SHAPES: list[tuple[str, Numbers]] = [
    ("matmul_id", [*PRODUCT, 2, 4, 2, 2]),
    ("matmul", [*PRODUCT, 0, 1, 256, 1, 1, 1, 1]),
    ("mul_mat_vec_id", [*VECTOR_PRODUCT, 2, 1, 0, 2]),
    ("mul_mat_vec", [*VECTOR_PRODUCT, 0, 1, 1, 1, 1]),
    ("flash_attn", [*ATTENTION, 0.25, 0.0, 0.0, 0, 1.0, 1.0, 1, 64, 1]),
    (
        "soft_max",
        [WIDTH, ROWS, WIDTH, ROWS, 1, 1, 1, WIDTH, COUNT, COUNT, 0.5, 8.0, 0.25, 0.5, 1, ROWS, 1],
    ),
    ("rope", ROPE),
    ("rms_norm_mul_rope", [COUNT, *TENSOR, *TENSOR, *TENSOR, 0, 0.25, 0.5, 0, *ROPE]),
    ("dequant", [ROWS, WIDTH, WIDTH, WIDTH, COUNT]),
    ("quantize", [COUNT, 8]),
    (".*glu", [COUNT, WIDTH, WIDTH, 2, 1.5, 7.0, *GLU_STRIDES, *GLU_STRIDES]),
    ("", [WIDTH, ROWS, 0.25, 0.5, 0.75, 1.0]),
    ("", [COUNT, *TENSOR, *TENSOR, *TENSOR, 0, 0.25, 0.5, 0]),
    ("", [COUNT, *TENSOR, *TENSOR, 0, 0.25, 0.5, *DIVISORS, *DIVISORS]),
]
# Pipelines whose outputs no inputs would define, by GPU ("" for all) and the name's start.
UNDEFINED = {
    ("", "conv2d_f|conv_transpose_2d_f"): "with the default constants a loop has a step of zero",
    ("", "matmul_id_(mxfp4|q4_1)_f32_aligned"): "with the default constants it overruns an array",
    ("", "d7b35d77143c"): "it hashes floats, so that a reassociated sum gives other noise",
    ("a660", "ssm_scan"): "it depends on the subgroup size, in which the drivers differ",
}
# The buffer that holds indices, and not numbers.
INDEX_BINDINGS = {
    "matmul_id": 3,
    "mul_mat_vec_id": 5,
    "get_rows": 1,
    "set_rows": 1,
    "rope": 1,
    "rms_norm_mul_rope": 3,
}


def pack(values: Numbers) -> bytes:
    return b"".join(struct.pack("<f" if isinstance(v, float) else "<I", v) for v in values)


@functools.cache
def plain_numbers(seed: str) -> bytes:
    """Of a moderate size both as halves and as floats."""
    generator = random.Random(seed)
    halves = (generator.getrandbits(16) & 0x80FF | 0x3E00 for _ in range(2 * BUFFER_WORDS))
    return struct.pack(f"<{2 * BUFFER_WORDS}H", *halves)


def value_for(scalar: Scalar, generator: random.Random, size: float = 1.0) -> int | float:
    if scalar.identity is not None:
        return scalar.identity + generator.uniform(-0.1, 0.1)
    return generator.uniform(0.1, size) if scalar.is_float else generator.randint(1, 4)


def filled(scalars: list[Scalar], data: bytes, generator: random.Random) -> bytes:
    result = bytearray(data)
    for scalar in scalars:
        if scalar.bits == 32 and scalar.offset < len(data):
            result[scalar.offset : scalar.offset + 4] = pack([value_for(scalar, generator)])
    return bytes(result)


def ggml_files(name: str, blocks: Blocks, generator: random.Random) -> Files:
    files = {"work": pack([2, 1, 1])}
    files |= {buffer: plain_numbers(buffer) for buffer in blocks.buffers()}
    if "nvfp4" in name:
        # Its scales are bytes without a sign, which index a table.
        files["0.0"] = bytes(byte & 0x7F for byte in files["0.0"])
    for start, binding in INDEX_BINDINGS.items():
        if name.startswith(start):
            files[f"0.{binding}"] = pack([0, 0, 1, 0] * 256)
    scalars = blocks.push_constants()
    shapes = (v for start, v in SHAPES if re.match(start, name) and len(v) == len(scalars))
    files["push"] = pack(next(shapes, [])) or filled(scalars, bytes(PUSH_BYTES), generator)
    if "_bda" in name:
        files["addressed"] = plain_numbers("addressed")
    return files


def draw_files(source: str, vertex: list[Scalar], generator: random.Random) -> Files:
    """GTK draws a rectangle from one record, and the others draw triangles."""
    if source == "gtk":
        records = (pack([value_for(at, generator) for at in vertex]) * 6 for _ in range(DRAWS))
        return {"work": pack([DRAWS, 6, 4 * len(vertex)]), "vertices": b"".join(records)}
    values: Numbers = [generator.uniform(-1, 1) for _ in range(DRAWS * 3 * len(vertex))]
    return {"work": pack([DRAWS if vertex else 1, 3, 4 * len(vertex)]), "vertices": pack(values)}


def files_for(file: Path, attempt: int) -> Files:
    generator = random.Random(f"{file.name} {attempt}")
    stages = [Blocks(stage.read_bytes()) for stage in corpus.stages(file)]
    source = file.parent.name
    if source == "ggml":
        return ggml_files(file.name, stages[0], generator)
    files = {"work": pack([2, 1, 1]), "texels": generator.randbytes(4 * TEXELS)}
    if len(stages) > 1:
        files |= draw_files(source, stages[0].vertex(), generator)
    floats = pack([generator.uniform(-0.5, 1) for _ in range(TEXELS)])
    files["push"] = filled(
        [at for s in stages for at in s.push_constants()], floats[:PUSH_BYTES], generator
    )
    for name, scalars in (item for stage in stages for item in stage.buffers().items()):
        # Zink declares its uniforms as an array of words.
        files[name] = floats if source == "glmark2" else filled(scalars, floats, generator)
    return files


def write(file: Path, attempt: int, folder: Path) -> None:
    (folder / file.stem).mkdir(parents=True, exist_ok=True)
    for name, data in files_for(file, attempt).items():
        (folder / file.stem / name).write_bytes(data)


def why_undefined(gpu: str, file: Path) -> str:
    rows = UNDEFINED.items()
    return next(
        (why for (on, start), why in rows if on in ("", gpu) and re.match(start, file.name)), ""
    )
