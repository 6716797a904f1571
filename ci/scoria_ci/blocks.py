"""What a shader's buffers, push constants and vertices hold, as far as its SPIR-V says."""

import collections
from collections.abc import Iterator
from dataclasses import dataclass

from . import spirv
from .spirv import Op

NON_WRITABLE = 24
VECTOR_BYTES = 16


@dataclass(frozen=True)
class Scalar:
    offset: int
    is_float: bool
    bits: int
    # It is 1 in an identity matrix, or 0; None outside a matrix.
    identity: int | None = None


class Blocks:
    def __init__(self, code: bytes) -> None:
        self._types: dict[int, tuple[int, spirv.Operands]] = {}
        self._constants: dict[int, int] = {}
        self._decorations: dict[int | tuple[int, int], dict[int, int]] = collections.defaultdict(
            dict
        )
        self._variables: list[tuple[int, int, int]] = []
        self.has_halves = False
        for opcode, words, _ in spirv.instructions(code):
            self._add(opcode, words)

    def _add(self, opcode: int, words: spirv.Operands) -> None:
        if opcode == Op.DECORATE:
            self._decorations[words[0]][words[1]] = words[-1]
        elif opcode == Op.MEMBER_DECORATE:
            self._decorations[words[0], words[1]][words[2]] = words[-1]
        elif opcode in (Op.CONSTANT, Op.SPEC_CONSTANT):
            self._constants[words[1]] = words[2]
        elif Op.TYPE_VOID <= opcode <= Op.TYPE_POINTER:
            self._types[words[0]] = (opcode, words[1:])
            self.has_halves |= opcode == Op.TYPE_FLOAT and words[1] == 16
        elif opcode == Op.VARIABLE:
            self._variables.append((words[1], self._types[words[0]][1][1], words[2]))

    def _scalars(self, type_: int, offset: int = 0) -> Iterator[Scalar]:
        """A runtime array counts as one element."""
        opcode, words = self._types[type_]
        if opcode in (Op.TYPE_INT, Op.TYPE_FLOAT):
            yield Scalar(offset, opcode == Op.TYPE_FLOAT, words[0])
        elif opcode == Op.TYPE_VECTOR:
            for index in range(words[1]):
                yield from self._scalars(
                    words[0], offset + index * self._types[words[0]][1][0] // 8
                )
        elif opcode == Op.TYPE_MATRIX:
            for column in range(words[1]):
                for row, at in enumerate(self._scalars(words[0], offset + column * VECTOR_BYTES)):
                    yield Scalar(at.offset, True, at.bits, int(row == column))
        elif opcode in (Op.TYPE_ARRAY, Op.TYPE_RUNTIME_ARRAY):
            stride = self._decorations[type_].get(spirv.ARRAY_STRIDE, 0)
            for index in range(self._constants.get(words[-1], 1)):
                yield from self._scalars(words[0], offset + index * stride)
        elif opcode == Op.TYPE_STRUCT:
            for index, member in enumerate(words):
                start = self._decorations[type_, index].get(spirv.OFFSET, 0)
                yield from self._scalars(member, offset + start)

    def push_constants(self) -> list[Scalar]:
        blocks = (type_ for _, type_, storage in self._variables if storage == spirv.PUSH_CONSTANT)
        return [scalar for type_ in blocks for scalar in self._scalars(type_)]

    def buffers(self, written_only: bool = False) -> dict[str, list[Scalar]]:
        """By SET.BINDING. A buffer that is declared several times has the scalars of all."""
        found: dict[str, list[Scalar]] = collections.defaultdict(list)
        for variable, type_, storage in self._variables:
            marks = self._decorations[variable]
            is_read_only = NON_WRITABLE in marks | self._decorations[type_, 0]
            if storage in (spirv.UNIFORM, spirv.STORAGE_BUFFER) and not (
                written_only and is_read_only
            ):
                name = f"{marks.get(spirv.DESCRIPTOR_SET, 0)}.{marks[spirv.BINDING]}"
                found[name] += self._scalars(type_)
        return found

    def vertex(self) -> list[Scalar]:
        """The components of the attributes, in the order of their locations."""
        located = {
            self._decorations[variable][spirv.LOCATION]: type_
            for variable, type_, storage in self._variables
            if storage == spirv.INPUT and spirv.LOCATION in self._decorations[variable]
        }
        return [scalar for _, type_ in sorted(located.items()) for scalar in self._scalars(type_)]
