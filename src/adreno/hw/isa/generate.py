"""Writes the Opcode enumeration and the rows of the opcode table, from instructions.py."""

import sys
from pathlib import Path

from instructions import INSTRUCTIONS, Instruction

FIRST_OPCODE = 16
BANNER = "// Generated from instructions.py.\n"
HOLDS = {
    "r": "kRegister",
    "s": "kShared",
    "c": "kConstant",
    "i": "kImmediate",
    "x": "kRelative",
    "p": "kPredicate",
    "a": "kAddress",
}
# The enumerations of OpcodeInfo in its order, each with its default first.
CHOICES = {
    "Modifiers": ["none", "float_source", "signed_source", "inverted_source"],
    "Width": ["either", "half", "full"],
    "Sync": ["none", "ss", "sy"],
    "Memory": ["none", "local", "private_memory", "buffer"],
}


def slot_list(slots: list[str]) -> str:
    def mask(slot: str) -> str:
        return " | ".join(f"holds::{HOLDS[letter]}" for letter in slot.strip("-")) or "0"

    return "{" + ", ".join(map(mask, slots)) + "}"


def row(instruction: Instruction) -> str:
    words = set(instruction.words)
    choices = []
    for name, values in CHOICES.items():
        choices.append(f"{name}::{min(words & set(values), default=values[0])}")
        words -= set(values)
    fields = [
        f'"{instruction.mnemonic}"',
        hex(instruction.number),
        " | ".join(f"bit(Property::{word})" for word in sorted(words)) or "0",
        f"Format::{instruction.format}",
        *choices,
        slot_list(instruction.results),
        slot_list(instruction.sources),
    ]
    return "{" + ", ".join(fields) + "},\n"


def enumeration() -> str:
    names = [instruction.mnemonic.replace(".", "_") for instruction in INSTRUCTIONS]
    names[0] += " = kFirstOpcode"
    return (
        "#pragma once\n\n#include <cstdint>\n\nnamespace scoria::adreno::isa {\n\n"
        "// Smaller values are left to a compiler's pseudo-instructions.\n"
        f"constexpr uint16_t kFirstOpcode = {FIRST_OPCODE};\n"
        "// One past the largest value.\n"
        f"constexpr uint16_t kOpcodeCount = {FIRST_OPCODE + len(names)};\n\n"
        "enum class Opcode : uint16_t {\n"
        + "".join(f"  {name},\n" for name in names)
        + "};\n\n}  // namespace scoria::adreno::isa\n"
    )


def main() -> None:
    header, table = map(Path, sys.argv[1:])
    header.write_text(BANNER + enumeration())
    table.write_text(BANNER + "{},\n" * FIRST_OPCODE + "".join(map(row, INSTRUCTIONS)))


if __name__ == "__main__":
    main()
