"""Runs DXIL without branches, as LLVM prints it, on a workgroup whose invocations are in step.

So a store that loads a word, changes a part and stores it again loses its neighbours' parts.
"""

import operator
import re

BINARY = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "shl": operator.lshift,
    "lshr": operator.rshift,
}
BUFFER_ATOMICS = {1: "and", 2: "or"}
UNDEFINED_BYTE = 0xA5


class Workgroup:
    def __init__(self, invocations, buffers):
        """`buffers` has a bytearray for each register u0, u1 and so on."""
        self.lanes = [{"id": index} for index in range(invocations)]
        self.buffers = buffers
        self.shared = bytearray([UNDEFINED_BYTE] * 32768)
        # What the first invocation does to memory: the kind of access, its offset and its bytes.
        self.log = []

    def run(self, text):
        body = text.split("define void @main() {\n")[1].split("  ret void")[0]
        for line in body.splitlines():
            result, opcode, rest = re.fullmatch(r"  (?:(%\d+) = )?(\w+) (.*)", line).groups()
            for self.lane in self.lanes:
                self.lane[result] = self.execute(opcode, rest)
        return self

    def value(self, operand):
        name = operand.split()[-1]
        if name in ("undef", "false"):
            return None
        return self.lane[name] if name.startswith("%") else int(name)

    def execute(self, opcode, rest):
        if opcode == "call":
            name, bits, arguments = re.search(r"@dx\.op\.(\w+)(?:\.i(\d+))?\((.*)\)", rest).groups()
            values = [self.value(argument) for argument in arguments.split(", ")]
            return self.call(name, int(bits or 0) // 8, values[1:])
        operands = rest.split(" seq_cst")[0].split(", ")
        if opcode == "extractvalue":
            return self.value(operands[0])[int(operands[1])]()
        bits = int(re.search(r"i(\d+)", rest.split(" to ")[-1])[1])
        if opcode in ("zext", "trunc"):
            return self.value(rest.split(" to ")[0]) % 2**bits
        if opcode == "getelementptr":
            return self.value(operands[3]) * bits // 8
        if opcode == "load":
            return self.read(self.shared, self.value(operands[1]), bits // 8)
        first, second = (self.value(operand) % 2**bits for operand in operands[:2])
        if opcode == "store":
            return self.write("store", self.shared, self.value(operands[1]), bits // 8, first)
        if opcode == "atomicrmw":
            return self.atomic(rest.split()[0], self.shared, first, bits // 8, second)
        assert opcode not in ("shl", "lshr") or second < bits, f"a shift by {second}"
        return BINARY[opcode](first, second) % 2**bits

    def call(self, name, size, arguments):
        if name == "threadIdInGroup":
            return self.lane["id"]
        if name == "createHandle":
            return self.buffers[arguments[2]]
        if name == "barrier":
            return None
        buffer, offset = arguments[:2]
        if name in ("bufferLoad", "rawBufferLoad"):
            now = bytes(buffer)
            return [lambda i=i: self.read(now, offset + i * size, size) for i in range(4)]
        if name == "atomicBinOp":
            return self.atomic(BUFFER_ATOMICS[offset], buffer, arguments[2], size, arguments[5])
        assert name in ("bufferStore", "rawBufferStore"), name
        for index, value in enumerate(arguments[3:7]):
            assert (value is not None) == bool(arguments[7] >> index & 1), "the mask is wrong"
            if value is not None:
                self.write("store", buffer, offset + index * size, size, value)
        return None

    @staticmethod
    def read(memory, offset, size):
        assert offset % size == 0 and offset + size <= len(memory), f"{size} bytes at {offset}"
        return int.from_bytes(memory[offset : offset + size], "little")

    def write(self, kind, memory, offset, size, value):
        self.read(memory, offset, size)
        memory[offset : offset + size] = (value % 256**size).to_bytes(size, "little")
        if self.lane["id"] == 0:
            self.log.append((kind, offset, size))

    def atomic(self, kind, memory, offset, size, value):
        assert size == 4, f"an atomic of {size} bytes"
        old = self.read(memory, offset, size)
        self.write(kind, memory, offset, size, BINARY[kind](old, value))
        return old
