"""Finds SPIR-V modules in any file, and reads what the corpus needs to know about them."""

import collections
import enum
import struct
from collections.abc import Hashable, Iterator

MAGIC = struct.pack("<I", 0x07230203)
HEADER_BYTES = 20


class Op(enum.IntEnum):
    LINE, MEMORY_MODEL, ENTRY_POINT, EXECUTION_MODE, CAPABILITY = 8, 14, 15, 16, 17
    TYPE_VOID, TYPE_BOOL, TYPE_INT, TYPE_FLOAT, TYPE_VECTOR, TYPE_MATRIX = 19, 20, 21, 22, 23, 24
    TYPE_IMAGE, TYPE_ARRAY, TYPE_RUNTIME_ARRAY, TYPE_STRUCT = 25, 28, 29, 30
    TYPE_POINTER, TYPE_FUNCTION, CONSTANT, SPEC_CONSTANT = 32, 33, 43, 50
    FUNCTION, FUNCTION_END, VARIABLE, LOAD, STORE, ACCESS_CHAIN = 54, 56, 59, 61, 62, 65
    DECORATE, MEMBER_DECORATE = 71, 72
    IADD, ISUB, IMUL, ULESS_THAN, BITWISE_XOR, BITWISE_AND = 128, 130, 132, 176, 198, 199
    LOOP_MERGE, SELECTION_MERGE, LABEL, BRANCH, BRANCH_CONDITIONAL = 246, 247, 248, 249, 250
    RETURN, NO_LINE = 253, 317


# Decorations, and storage classes.
BLOCK, ARRAY_STRIDE, MATRIX_STRIDE, BUILT_IN = 2, 6, 7, 11
LOCATION, COMPONENT, BINDING, DESCRIPTOR_SET, OFFSET = 30, 31, 33, 34, 35
INPUT, UNIFORM, OUTPUT, WORKGROUP, FUNCTION, PUSH_CONSTANT, STORAGE_BUFFER = 1, 2, 3, 4, 7, 9, 12
SHADER_CAPABILITY = 1
STAGES = {0: "vert", 1: "tesc", 2: "tese", 3: "geom", 4: "frag", 5: "comp"}

Operands = tuple[int, ...]


def instructions(data: bytes, offset: int = HEADER_BYTES) -> Iterator[tuple[int, Operands, int]]:
    """Each opcode with its operands and its end, until the bytes stop looking like instructions."""
    while offset + 4 <= len(data):
        opcode, words = struct.unpack_from("<HH", data, offset)
        end = offset + 4 * words
        if words == 0 or end > len(data):
            return
        yield opcode, struct.unpack_from(f"<{words - 1}I", data, offset + 4), end
        offset = end


def module_at(data: bytes, start: int) -> tuple[str, bytes] | None:
    """The stage and the bytes of the module at `start`.

    A module does not record its length: it ends at an OpFunctionEnd that no function follows.
    """
    if start + HEADER_BYTES + 4 > len(data):
        return None
    version, _, bound, schema, first = struct.unpack_from("<4IH", data, start + 4)
    if version & 0xFFFF00FF != 0x10000 or bound == 0 or schema != 0 or first != Op.CAPABILITY:
        return None

    stage, module_end, in_function = "", 0, False
    for opcode, operands, end in instructions(data, start + HEADER_BYTES):
        if opcode == Op.FUNCTION and len(operands) == 4:
            in_function = True
        elif in_function and opcode == Op.FUNCTION_END:
            in_function, module_end = False, end
        elif module_end and not in_function and opcode not in (Op.LINE, Op.NO_LINE):
            break
        elif opcode == Op.ENTRY_POINT and operands and not stage:
            stage = STAGES.get(operands[0], "other")
    return (stage, data[start:module_end]) if stage and module_end else None


def modules(data: bytes) -> Iterator[tuple[str, bytes]]:
    start = data.find(MAGIC)
    while start >= 0:
        if found := module_at(data, start):
            yield found
        start = data.find(MAGIC, start + (len(found[1]) if found else 1))


def is_plain(code: bytes) -> bool:
    """Whether it declares no capability but Shader, and no image."""
    return not any(
        opcode == Op.TYPE_IMAGE or (opcode == Op.CAPABILITY and operands[0] != SHADER_CAPABILITY)
        for opcode, operands, _ in instructions(code)
    )


class Interface:
    """What a shader exchanges with the other stage and with the pipeline layout."""

    def __init__(self, code: bytes) -> None:
        # Of location, component and type.
        self.inputs: set[Hashable] = set()
        self.outputs: set[Hashable] = set()
        # The storage class at each set and binding.
        self.bindings: dict[tuple[int, int], int] = {}
        # Types and constants by id, in a form that can be compared between modules.
        self._known: dict[int, Hashable] = {}
        self._decorations: dict[int, dict[int, int]] = collections.defaultdict(dict)
        for opcode, operands, _ in instructions(code):
            self._add(opcode, operands)

    def _add(self, opcode: int, words: Operands) -> None:
        known = self._known
        if opcode == Op.DECORATE and len(words) == 3:
            self._decorations[words[0]][words[1]] = words[2]
        elif opcode == Op.CONSTANT:
            known[words[1]] = words[2]
        elif opcode in (Op.TYPE_INT, Op.TYPE_FLOAT):
            known[words[0]] = (opcode, words[1])
        elif opcode in (Op.TYPE_VECTOR, Op.TYPE_MATRIX):
            known[words[0]] = (opcode, known.get(words[1]), words[2])
        elif opcode in (Op.TYPE_ARRAY, Op.TYPE_STRUCT):
            known[words[0]] = (opcode, *map(known.get, words[1:]))
        elif opcode == Op.TYPE_POINTER:
            known[words[0]] = known.get(words[2])
        elif opcode == Op.VARIABLE:
            self._add_variable(known.get(words[0]), self._decorations[words[1]], words[2])

    def _add_variable(self, type_: Hashable, decorations: dict[int, int], storage: int) -> None:
        if BINDING in decorations:
            self.bindings[decorations.get(DESCRIPTOR_SET, 0), decorations[BINDING]] = storage
        elif LOCATION in decorations and storage in (INPUT, OUTPUT):
            slots = self.inputs if storage == INPUT else self.outputs
            slots.add((decorations[LOCATION], decorations.get(COMPONENT, 0), type_))

    def can_feed(self, fragment: "Interface") -> bool:
        shared = self.bindings.keys() & fragment.bindings.keys()
        return fragment.inputs <= self.outputs and all(
            self.bindings[key] == fragment.bindings[key] for key in shared
        )
