"""From SPIR-V to DXIL through Scoria's C API, and back through dxil-spirv."""

import ctypes
import functools
import itertools
import struct
from pathlib import Path

from . import spirv
from .command import Error, build, build_folder, output_of
from .spirv import Op

NEWEST_MINOR = 6
OUTPUT_CODE = 1
ERROR_INTERNAL = 5

# Arguments of opt 14, which stops at a triple that it does not know.
VERIFY = ("-verify", "-mtriple=unknown")

# The rule of docs/dxil.md.
OWN_SPACE, SPACES_PER_ARRAY = 99, 100
PUSH_CONSTANT_REGISTER, DISPATCH_REGISTER = 0, 1

OP_VECTOR_SHUFFLE, OP_BITCAST, NUM_WORKGROUPS = 79, 124, 24


class Refusal(Exception):
    """Scoria has said why it does not convert a shader."""


@functools.cache
def library() -> ctypes.CDLL:
    build("src/tools/scoriac/scoriac")  # Sets the build up, which links the name to its version.
    name = (build_folder() / "src/capi/libscoria.so").resolve().name
    loaded = ctypes.CDLL(str(build(f"src/capi/{name}")[0]))
    loaded.scoria_error_cause.restype = ctypes.c_char_p
    loaded.scoria_result_output.restype = ctypes.c_void_p
    return loaded


def call(name: str, *arguments: object) -> None:
    """Calls a function that returns a ScoriaError."""
    function = getattr(library(), name)
    function.restype = ctypes.c_void_p
    if error := ctypes.c_void_p(function(*arguments)):
        cause = library().scoria_error_cause(error).decode()
        is_fault = library().scoria_error_kind(error) == ERROR_INTERNAL
        library().scoria_error_destroy(error)
        raise Error(cause) if is_fault else Refusal(cause)


def to_dxil(code: bytes, minor: int, entry: bytes, constants: dict[int, int]) -> bytes:
    compiler, pipeline, result = (ctypes.c_void_p() for _ in range(3))
    try:
        call("scoria_compiler_create", b"dxil", ctypes.byref(compiler))
        call("scoria_compiler_set_shader_model", compiler, 6, minor)
        call("scoria_pipeline_create", ctypes.byref(pipeline))
        size = ctypes.c_size_t(len(code))
        call("scoria_pipeline_add_shader", pipeline, b"shader.spv", code, size, entry)
        for number, bits in constants.items():
            call("scoria_pipeline_specialize", pipeline, number, ctypes.c_uint64(bits))
        call("scoria_compile", compiler, pipeline, OUTPUT_CODE, ctypes.byref(result))
        first = ctypes.c_size_t(0)
        start = library().scoria_result_output(result, first, OUTPUT_CODE, ctypes.byref(size))
        return ctypes.string_at(start, size.value)
    finally:
        library().scoria_result_destroy(result)
        library().scoria_pipeline_destroy(pipeline)
        library().scoria_compiler_destroy(compiler)


def at_lowest_model(
    code: bytes, first: int, entry: bytes = b"main", constants: dict[int, int] | None = None
) -> tuple[int, bytes]:
    """The container at the first model from 6.`first` on that serves, and that model's minor."""
    for minor in range(first, NEWEST_MINOR):
        try:
            return minor, to_dxil(code, minor, entry, constants or {})
        except Refusal:
            continue
    return NEWEST_MINOR, to_dxil(code, NEWEST_MINOR, entry, constants or {})


def parts_of(container: bytes) -> dict[str, bytes]:
    (count,) = struct.unpack_from("<I", container, 28)
    parts = {}
    for offset in struct.unpack_from(f"<{count}I", container, 32):
        name, size = struct.unpack_from("<4sI", container, offset)
        parts[name.decode()] = container[offset + 8 : offset + 8 + size]
    return parts


def bitcode_of(container: bytes) -> bytes:
    program = parts_of(container)["DXIL"]
    offset, size = struct.unpack_from("<2I", program, 16)
    return program[8 + offset : 8 + offset + size]


class Rebinder:
    """Does what a layer on Direct3D would with its root signature, but to dxil-spirv's module.

    That has spaces as sets and registers as bindings. An array goes back to its binding, and the
    two constant buffers of Scoria's own become push constants and NumWorkgroups again.
    """

    def __init__(self, code: bytes) -> None:
        self._header = list(struct.unpack_from("<5I", code))
        rows = [[opcode, *operands] for opcode, operands, _ in spirv.instructions(code)]
        start = next(index for index, row in enumerate(rows) if row[0] == Op.FUNCTION)
        self._globals, self._code = rows[:start], rows[start:]
        self._ids = itertools.count(self._header[3])

    def rebound(self) -> bytes:
        decorations = {(row[1], row[2]): row for row in self._globals if row[0] == Op.DECORATE}
        for variable in [target for target, kind in decorations if kind == spirv.BINDING]:
            space = decorations[variable, spirv.DESCRIPTOR_SET]
            register = decorations[variable, spirv.BINDING]
            if space[3] >= SPACES_PER_ARRAY:
                register[3], space[3] = divmod(space[3] - SPACES_PER_ARRAY, SPACES_PER_ARRAY)
            elif space[3] == OWN_SPACE:
                self._globals.remove(space)
                if register[3] == PUSH_CONSTANT_REGISTER:
                    self._globals.remove(register)
                    self._make_push_constants(variable)
                else:
                    register[2:] = [spirv.BUILT_IN, NUM_WORKGROUPS]
                    self._make_workgroup_count(variable)
        words = [*self._header[:3], next(self._ids), 0]
        for opcode, *operands in self._globals + self._code:
            words += [(len(operands) + 1) << 16 | opcode, *operands]
        return struct.pack(f"<{len(words)}I", *words)

    def _type(self, opcode: int, *operands: int) -> int:
        for row in self._globals:
            if row[0] == opcode and tuple(row[2:]) == operands:
                return row[1]
        self._globals.append([opcode, next(self._ids), *operands])
        return self._globals[-1][1]

    def _pointee(self, pointer: int) -> int:
        return next(row[3] for row in self._globals if row[:2] == [Op.TYPE_POINTER, pointer])

    def _redeclare(self, variable: int, storage: int, pointee: int = 0) -> None:
        old = next(row for row in self._globals if row[0] == Op.VARIABLE and row[2] == variable)
        self._globals.remove(old)
        pointer = self._type(Op.TYPE_POINTER, storage, pointee or self._pointee(old[1]))
        self._globals.append([Op.VARIABLE, pointer, variable, storage])

    def _chains(self, variable: int) -> list[list[int]]:
        return [row for row in self._code if row[0] == Op.ACCESS_CHAIN and row[3] == variable]

    def _make_push_constants(self, variable: int) -> None:
        self._redeclare(variable, spirv.PUSH_CONSTANT)
        for chain in self._chains(variable):
            chain[1] = self._type(Op.TYPE_POINTER, spirv.PUSH_CONSTANT, self._pointee(chain[1]))

    def _make_workgroup_count(self, variable: int) -> None:
        word = self._type(Op.TYPE_INT, 32, 0)
        triple, quad = (self._type(Op.TYPE_VECTOR, word, count) for count in (3, 4))
        self._redeclare(variable, spirv.INPUT, triple)
        entry = next(row for row in self._globals if row[0] == Op.ENTRY_POINT)
        # Its name, "main", takes two words.
        entry += [] if variable in entry[5:] else [variable]
        pointers = {chain[2] for chain in self._chains(variable)}
        code = []
        for row in self._code:
            if row[0] == Op.LOAD and row[3] in pointers:
                count, padded = next(self._ids), next(self._ids)
                code += [
                    [Op.LOAD, triple, count, variable],
                    [OP_VECTOR_SHUFFLE, quad, padded, count, count, 0, 1, 2, 2],
                    [OP_BITCAST, row[1], row[2], padded],
                ]
            elif row[0] != Op.ACCESS_CHAIN or row[2] not in pointers:
                code.append(row)
        self._code = code


def to_spirv(dxil_spirv: str, container: Path) -> bytes:
    """A module for the pipeline layout of the one that the container came from."""
    module = container.with_suffix(".spv")
    options = ("--ssbo-uav", "--typed-uav-read-without-format")
    output_of(dxil_spirv, container, *options, "--output", module)
    return Rebinder(module.read_bytes()).rebound()
