"""Writes the Opcode enumeration and the rows of the opcode table, from instructions.py."""

import runpy
from pathlib import Path

import opcode_files
from instructions import INSTRUCTIONS, Instruction, group

HOLDS = {
    "r": "kRegister",
    "s": "kShared",
    "c": "kConstant",
    "i": "kImmediate",
    "x": "kRelative",
    "p": "kPredicate",
    "a": "kAddress",
    "n": "kNothing",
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


def row(instruction: Instruction, generations: str) -> list[str]:
    words = set(instruction.words)
    choices = []
    for name, values in CHOICES.items():
        choices.append(f"{name}::{min(words & set(values), default=values[0])}")
        words -= set(values)
    return [
        f'"{instruction.mnemonic}"',
        hex(instruction.number),
        " | ".join(f"bit(Property::{word})" for word in sorted(words)) or "0",
        f"Format::{instruction.format}",
        *choices,
        slot_list(instruction.results),
        slot_list(instruction.sources),
        generations,
    ]


def take_declared(generation: str) -> dict[str, list[str]]:
    """The rows of what was declared since the last call, which later generations have too."""
    taken = {
        instruction.mnemonic.replace(".", "_"): row(instruction, f"since(Generation::{generation})")
        for instruction in INSTRUCTIONS
    }
    INSTRUCTIONS.clear()
    return taken


if __name__ == "__main__":
    rows = take_declared("a6xx")
    for path in sorted(Path(__file__).resolve().parents[2].glob("*/hw/isa_differences.py")):
        for arguments in runpy.run_path(str(path))["GROUPS"]:
            group(*arguments)
        rows |= take_declared(path.parents[1].name)
    opcode_files.write("scoria::adreno::isa", rows)
