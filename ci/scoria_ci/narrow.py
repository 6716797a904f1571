"""Shaders that copy 8, 16, 24 and 48 bits at every alignment, and the bytes that they must leave.

An invocation adds 1 to each component of an item of binding 0, and stores it at the same place in
binding 1. Other invocations do that to the scalars on both sides of it. Each alignment occurs in an
array of records, where the compiler can know it, and in a packed array, where it cannot.
"""

import dataclasses
from collections.abc import Iterator

INVOCATIONS = 16
RECORD_BYTES = 16
REGION_BYTES = INVOCATIONS * RECORD_BYTES
BUFFER_BYTES = 8 * REGION_BYTES
SCALARS = {1: "uint8_t", 2: "uint16_t"}

HEAD = f"""#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = {INVOCATIONS}) in;
#define own gl_LocalInvocationID.x
"""


# Ways to a 1. The second takes atomics of two sizes, which gives shared memory cells of 64 bits.
PLAIN_ONE = "uint one() { return 1; }\n"
ONE_BY_ATOMICS = f"""#extension GL_EXT_shader_atomic_int64 : require
shared uint64_t wide;
shared uint sum, slots[{INVOCATIONS}];
uint one() {{
  wide = sum = 0;
  slots[own] = own;
  barrier();
  atomicAdd(wide, 1ul << 32);
  atomicAdd(sum, 0x90000000u + own);
  uint old = atomicCompSwap(slots[own], own, 7) + atomicCompSwap(slots[own], 8, 9);
  barrier();
  return uint(wide >> 32 == {INVOCATIONS} && sum == {sum(range(INVOCATIONS))}
              && old == own + 7 && slots[own ^ 1] == 7);
}}
"""


@dataclasses.dataclass(frozen=True)
class Case:
    scalar_bytes: int
    components: int
    neighbour_bytes: int
    through_shared: bool

    @property
    def name(self) -> str:
        memory = "shared" if self.through_shared else "buffer"
        return f"{memory}_{8 * self.scalar_bytes}x{self.components}_by_{8 * self.neighbour_bytes}"

    @property
    def item_bytes(self) -> int:
        return self.scalar_bytes * self.components

    def skews(self) -> range:
        """How far into a word an item may start."""
        return range(0, 4, self.scalar_bytes)

    def source(self, one: str = PLAIN_ONE) -> str:
        scalar, other = SCALARS[self.scalar_bytes], SCALARS[self.neighbour_bytes]
        item = f"u{8 * self.scalar_bytes}vec{self.components}" if self.components > 1 else scalar
        types, members, places = "", "", []
        for skew in self.skews():
            before = (4 + skew) // self.neighbour_bytes
            after = (RECORD_BYTES - 4 - skew - self.item_bytes) // self.neighbour_bytes
            fields = f"{other} before[{before}]; {item} item; {other} after[{after}];"
            types += f"struct Record{skew} {{ {fields} }};\n"
            start = 2 * skew * REGION_BYTES
            for offset, member in (
                (start, f"Record{skew} records{skew}[{INVOCATIONS}];\n"),
                (start + REGION_BYTES + skew, f"{item} packed{skew}[{INVOCATIONS}];\n"),
            ):
                members += f"layout(offset = {offset}) {member}"
                types += f"shared {member}" if self.through_shared else ""
            places += [
                (f"records{skew}[@].item", scalar),
                (f"records{skew}[@ ^ 1].before[{before - 1}]", other),
                (f"records{skew}[@ ^ 2].after[0]", other),
                (f"packed{skew}[@]", scalar),
            ]

        target = "" if self.through_shared else "sink."
        lines = [f"{target}{at} = source.{at} + {kind}(step);" for at, kind in places]
        body = "\n".join(lines).replace("@", "own")
        if self.through_shared:
            copies = "\n".join(f"sink.{at} = {at};" for at, _ in places)
            body += "\nbarrier();\n" + copies.replace("@", "(own ^ 5)")
        return (
            f"{HEAD}{one}{types}"
            f"layout(binding = 0, scalar) readonly buffer Source {{\n{members}}} source;\n"
            f"layout(binding = 1, scalar) buffer Sink {{\n{members}}} sink;\n"
            f"void main() {{\nuint step = one();\n{body}\n}}\n"
        )

    def scalars(self) -> Iterator[tuple[int, int]]:
        """The offset and the size of each that is copied."""
        for skew in self.skews():
            for index in range(INVOCATIONS):
                item = 2 * skew * REGION_BYTES + index * RECORD_BYTES + 4 + skew
                packed = (2 * skew + 1) * REGION_BYTES + skew + index * self.item_bytes
                yield item - self.neighbour_bytes, self.neighbour_bytes
                yield item + self.item_bytes, self.neighbour_bytes
                for byte in range(0, self.item_bytes, self.scalar_bytes):
                    yield item + byte, self.scalar_bytes
                    yield packed + byte, self.scalar_bytes

    def expected(self, source: bytes, sink: bytes) -> bytes:
        result = bytearray(sink)
        for offset, size in self.scalars():
            value = int.from_bytes(source[offset : offset + size], "little") + 1
            result[offset : offset + size] = (value % 256**size).to_bytes(size, "little")
        return bytes(result)


CASES = [
    Case(*shape, through_shared)
    for shape in ((1, 1, 1), (1, 2, 1), (1, 3, 1), (2, 1, 1), (2, 1, 2), (2, 3, 2))
    for through_shared in (False, True)
]
