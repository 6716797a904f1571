"""Generates compute shaders of a given size, in shapes that make compilers superlinear.

They keep what crosses control flow in variables, as glslang does. Every value depends on the
invocation and reaches the output, so nothing folds and nothing is dead.
"""

import random
import struct
from collections.abc import Callable

from . import spirv
from .spirv import Op

GLSL450, GL_COMPUTE, LOCAL_SIZE, LOCAL_INVOCATION_INDEX = 1, 5, 17, 29
VERSION_1_3 = 0x10300
MAIN = struct.unpack("<2I", b"main\0\0\0\0")
WORKGROUP = 64
SHARED_WORDS = 1024
ARITHMETIC = (Op.IADD, Op.ISUB, Op.IMUL, Op.BITWISE_XOR)
# SPIR-V allows 1,023 levels, which 100,000 instructions must stay below.
INSTRUCTIONS_PER_LEVEL = 100


class Builder:
    def __init__(self) -> None:
        self.random = random.Random(0)
        self._ids = 0
        self._head: list[list[int]] = []
        self._globals: list[list[int]] = []
        self._locals: list[list[int]] = []
        self.body: list[list[int]] = []
        self._constants: dict[int, int] = {}
        self._declare()
        self.index = self.value = self.emit(Op.LOAD, self._index_variable)
        self.recent = [self.index] * 4
        self.recent[0] = self.value = self.emit(Op.LOAD, self.in_buffer(0, self.index))

    def new_id(self) -> int:
        self._ids += 1
        return self._ids

    def _type(self, opcode: Op, *operands: int) -> int:
        self._globals.append([opcode, self.new_id(), *operands])
        return self._ids

    def _variable(self, storage: int, type_: int) -> int:
        pointer = self._type(Op.TYPE_POINTER, storage, type_)
        self._globals.append([Op.VARIABLE, pointer, self.new_id(), storage])
        return self._ids

    def _declare(self) -> None:
        self.uint, self._bool = self._type(Op.TYPE_INT, 32, 0), self._type(Op.TYPE_BOOL)
        self._void = self._type(Op.TYPE_VOID)
        self._signature, self._main = self._type(Op.TYPE_FUNCTION, self._void), self.new_id()
        words = self._type(Op.TYPE_RUNTIME_ARRAY, self.uint)
        block = self._type(Op.TYPE_STRUCT, words)
        self._buffers = [self._variable(spirv.STORAGE_BUFFER, block) for _ in range(2)]
        array = self._type(Op.TYPE_ARRAY, self.uint, self.constant(SHARED_WORDS))
        self._shared = self._variable(spirv.WORKGROUP, array)
        self._index_variable = self._variable(spirv.INPUT, self.uint)
        self._pointers = {
            storage: self._type(Op.TYPE_POINTER, storage, self.uint)
            for storage in (spirv.STORAGE_BUFFER, spirv.WORKGROUP, spirv.FUNCTION)
        }
        self._head = [
            [Op.CAPABILITY, spirv.SHADER_CAPABILITY],
            [Op.MEMORY_MODEL, 0, GLSL450],
            [Op.ENTRY_POINT, GL_COMPUTE, self._main, *MAIN, self._index_variable],
            [Op.EXECUTION_MODE, self._main, LOCAL_SIZE, WORKGROUP, 1, 1],
            [Op.DECORATE, self._index_variable, spirv.BUILT_IN, LOCAL_INVOCATION_INDEX],
            [Op.DECORATE, words, spirv.ARRAY_STRIDE, 4],
            [Op.DECORATE, block, spirv.BLOCK],
            [Op.MEMBER_DECORATE, block, 0, spirv.OFFSET, 0],
        ]
        for binding, buffer in enumerate(self._buffers):
            self._head.append([Op.DECORATE, buffer, spirv.DESCRIPTOR_SET, 0])
            self._head.append([Op.DECORATE, buffer, spirv.BINDING, binding])

    def constant(self, value: int) -> int:
        if value not in self._constants:
            self._constants[value] = self.new_id()
            self._globals.append([Op.CONSTANT, self.uint, self._ids, value])
        return self._constants[value]

    def local(self, value: int) -> int:
        variable = self.new_id()
        self._locals.append([Op.VARIABLE, self._pointers[spirv.FUNCTION], variable, spirv.FUNCTION])
        self.do(Op.STORE, variable, value)
        return variable

    def size(self) -> int:
        return len(self._globals) + len(self._locals) + len(self.body)

    def do(self, opcode: Op, *operands: int) -> None:
        self.body.append([opcode, *operands])

    def emit(self, opcode: Op, *operands: int, type_: int = 0) -> int:
        self.do(opcode, type_ or self.uint, self.new_id(), *operands)
        return self._ids

    def less(self, left: int, right: int) -> int:
        return self.emit(Op.ULESS_THAN, left, right, type_=self._bool)

    def in_buffer(self, binding: int, index: int) -> int:
        pointer = self._pointers[spirv.STORAGE_BUFFER]
        operands = (self._buffers[binding], self.constant(0), index)
        return self.emit(Op.ACCESS_CHAIN, *operands, type_=pointer)

    def in_shared(self, index: int) -> int:
        index = self.emit(Op.BITWISE_AND, index, self.constant(SHARED_WORDS - 1))
        return self.emit(
            Op.ACCESS_CHAIN, self._shared, index, type_=self._pointers[spirv.WORKGROUP]
        )

    def restart_from(self, variable: int) -> None:
        """Forgets the values of other blocks."""
        self.value = self.emit(Op.LOAD, variable)
        self.recent = [self.index] * len(self.recent)

    def compute(self, count: int) -> None:
        """Neighbours differ in their operation, so that they never cancel."""
        for _ in range(count):
            opcode = ARITHMETIC[(len(self.body) % 2) * 3 or self.random.randrange(3)]
            result = self.emit(opcode, self.value, self.random.choice(self.recent[1:]))
            self.recent = [self.value, *self.recent[:-1]]
            self.value = result

    def finish(self) -> bytes:
        self.do(Op.STORE, self.in_buffer(1, self.index), self.value)
        start = [[Op.FUNCTION, self._void, self._main, 0, self._signature]]
        start.append([Op.LABEL, self.new_id()])
        end: list[list[int]] = [[Op.RETURN], [Op.FUNCTION_END]]
        words = [VERSION_1_3, 0, self._ids + 1, 0]
        for part in (self._head, self._globals, start, self._locals, self.body, end):
            for opcode, *operands in part:
                words += [(len(operands) + 1) << 16 | opcode, *operands]
        return spirv.MAGIC + struct.pack(f"<{len(words)}I", *words)


def straight(builder: Builder, size: int) -> None:
    builder.compute(size - builder.size())


def nested(builder: Builder, size: int) -> None:
    """Ifs within ifs, with work before and after each."""
    result, merges = builder.local(builder.value), []
    work = (INSTRUCTIONS_PER_LEVEL - 12) // 2
    for _ in range(size // INSTRUCTIONS_PER_LEVEL):
        arm, merge = builder.new_id(), builder.new_id()
        condition = builder.less(builder.index, builder.value)
        builder.do(Op.SELECTION_MERGE, merge, 0)
        builder.do(Op.BRANCH_CONDITIONAL, condition, arm, merge)
        builder.do(Op.LABEL, arm)
        builder.compute(work)
        builder.do(Op.STORE, result, builder.value)
        merges.append(merge)
    for merge in reversed(merges):
        builder.do(Op.BRANCH, merge)
        builder.do(Op.LABEL, merge)
        builder.restart_from(result)
        builder.compute(work + 3)
        builder.do(Op.STORE, result, builder.value)


def loops(builder: Builder, size: int) -> None:
    """One after another, each with a counter of its own and a bound that is not known."""
    result = builder.local(builder.value)
    while builder.size() < size:
        header, body, continuing, merge = (builder.new_id() for _ in range(4))
        bound = builder.emit(Op.BITWISE_AND, builder.value, builder.constant(0xFFFF))
        counter = builder.local(builder.constant(0))
        builder.do(Op.BRANCH, header)
        builder.do(Op.LABEL, header)
        trip = builder.emit(Op.LOAD, counter)
        condition = builder.less(trip, bound)
        builder.do(Op.LOOP_MERGE, merge, continuing, 0)
        builder.do(Op.BRANCH_CONDITIONAL, condition, body, merge)
        builder.do(Op.LABEL, body)
        builder.restart_from(result)
        builder.compute(8)
        builder.do(Op.STORE, result, builder.value)
        builder.do(Op.BRANCH, continuing)
        builder.do(Op.LABEL, continuing)
        builder.do(Op.STORE, counter, builder.emit(Op.IADD, trip, builder.constant(1)))
        builder.do(Op.BRANCH, header)
        builder.do(Op.LABEL, merge)
        builder.restart_from(result)


def live(builder: Builder, size: int) -> None:
    """Each link of a chain is used again after the last, so all are live at once."""
    links = []
    for _ in range((size - builder.size()) // 10):
        builder.compute(8)
        links.append(builder.value)
    for link in reversed(links):
        builder.value = builder.emit(Op.IMUL, builder.value, link)
        builder.value = builder.emit(Op.BITWISE_XOR, builder.value, builder.index)


def memory(builder: Builder, size: int) -> None:
    """Loads and stores of buffers that may alias and of shared memory, all in one block."""
    step = 0
    while builder.size() < size:
        step += 1
        base = builder.value if step % 4 == 0 else builder.index
        index = builder.emit(Op.IADD, base, builder.constant(step))
        kind = builder.random.randrange(3)
        pointer = builder.in_shared(index) if kind == 2 else builder.in_buffer(kind, index)
        if builder.random.randrange(3):
            builder.value = builder.emit(Op.IADD, builder.value, builder.emit(Op.LOAD, pointer))
        else:
            builder.do(Op.STORE, pointer, builder.value)


SHAPES: dict[str, Callable[[Builder, int], None]] = {
    shape.__name__: shape for shape in (straight, nested, loops, live, memory)
}


def generate(shape: str, size: int) -> bytes:
    builder = Builder()
    SHAPES[shape](builder, size)
    return builder.finish()
