"""Applies a generation's hw/isa_differences.py to the instructions. That file may define:

ABSENT        Patterns of the opcodes that it lacks. So it does those that have no number.
NUMBERS       By format, the opcodes whose number or format differs. "NAME=1f" sets a hexadecimal
              number, and each name after it counts on. "@" is the prefix of a memory format.
DUAL_NUMBERS  The same for VOPD.
MNEMONICS     Regular expressions and their replacements, applied in order.
PROPERTIES    Patterns of the opcodes that gain these properties.
RESULTS, OPERANDS   One side of a signature, for the opcodes of a pattern.

In all names "{a,b}" stands for each in turn, and in patterns "*" and "?" are wildcards.
"""

import copy
import re
import runpy
from fnmatch import fnmatchcase
from typing import Iterator

from instructions import INSTRUCTIONS, Instruction

PREFIXES = {"mubuf": "buffer"}


def expand(word: str) -> list[str]:
    braces = re.search(r"\{([^}]*)\}", word)
    if not braces:
        return [word]
    before, after = word[: braces.start()], word[braces.end() :]
    return [name for choice in braces[1].split(",") for name in expand(before + choice + after)]


def numbered(text: str) -> Iterator[tuple[str, int]]:
    number = 0
    for word in text.split():
        names, _, first = word.partition("=")
        number = int(first, 16) if first else number
        for name in expand(names):
            yield name, number
            number += 1


def matching(table: dict[str, Instruction], patterns: str) -> Iterator[Instruction]:
    for pattern in (pattern for word in patterns.split() for pattern in expand(word)):
        found = [row for name, row in table.items() if fnmatchcase(name, pattern)]
        if not found:
            raise ValueError(f"no opcode matches {pattern}")
        yield from found


def check_numbers(instructions: list[Instruction]) -> None:
    owners: dict[tuple[str, int], str] = {}
    for row in instructions:
        if row.number is not None:
            owner = owners.setdefault((row.format, row.number), row.name)
            if owner != row.name:
                raise ValueError(f"{owner} and {row.name} have the same number")


def instructions_of(path: str) -> list[Instruction]:
    given = runpy.run_path(path)
    table = {row.name: copy.deepcopy(row) for row in INSTRUCTIONS}
    for row in matching(table, given.get("ABSENT", "")):
        row.number = None
    for format, text in given.get("NUMBERS", {}).items():
        for name, number in numbered(text.replace("@", PREFIXES.get(format, format) + "_")):
            table[name].format, table[name].number = format, number
    for name, number in numbered(given.get("DUAL_NUMBERS", "")):
        table[name].dual_number = number
    for properties, patterns in given.get("PROPERTIES", {}).items():
        for row in matching(table, patterns):
            row.properties |= set(properties.split())
    for side in ("results", "operands"):
        for patterns, slots in given.get(side.upper(), {}).items():
            for row in matching(table, patterns):
                setattr(row, side, slots.split())
    for pattern, replacement in given.get("MNEMONICS", {}).items():
        for row in table.values():
            row.mnemonic = re.sub(pattern, replacement, row.mnemonic or row.name)
    check_numbers(list(table.values()))
    return list(table.values())
