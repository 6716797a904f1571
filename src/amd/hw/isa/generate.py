"""Writes the Opcode enumeration and the rows of the opcode table, from instructions.py."""

import opcode_files
from instructions import INSTRUCTIONS, Instruction

FILES = {"": "any", "s": "sgpr", "c": "scalar", "v": "vgpr", "k": "literal"}
IMMEDIATES = {"number", "bits", "branch", "wait_counts", "hardware_register"}
# These only keep the generator from deriving a property.
EXCEPTIONS = {"single_encoding", "no_vop3", "no_sdwa", "no_dpp", "ignores_exec"}


def type_of(slot: str) -> str:
    return slot.rpartition(".")[2]


def derived_properties(instruction: Instruction) -> set[str]:
    given = instruction.properties
    derived = set()
    if not instruction.format.startswith(("sop", "smem")) and "ignores_exec" not in given:
        derived.add("reads_exec")
    if "single_encoding" in given or not instruction.format.startswith("vop"):
        return derived
    if any(type_of(slot).startswith("f") for slot in instruction.operands):
        derived.add("float_modifiers")
    if "no_vop3" in given:
        return derived | {"dpp"}
    if any(type_of(slot).startswith("f") for slot in instruction.results):
        derived |= {"clamp", "op_sel" if instruction.format == "vop3p" else "omod"}
    if instruction.format in ("vop1", "vop2", "vopc"):
        derived.add("vop3")
        narrow = not any(slot.endswith("64") for slot in instruction.operands + instruction.results)
        if narrow and not given & {"no_sdwa", "reads_result"}:
            derived.add("sdwa")
        if narrow and "no_dpp" not in given:
            derived.add("dpp")
    return derived


def slot_list(slots: list[str]) -> str:
    def initialiser(slot: str) -> str:
        file, _, name = slot.rpartition(".")
        return "{}" if slot == "-" else f"{{Type::{name}, File::{FILES[file]}}}"

    return "{" + ", ".join(map(initialiser, slots)) + "}"


def row(instruction: Instruction) -> list[str]:
    properties = (instruction.properties | derived_properties(instruction)) - EXCEPTIONS
    flags = [f"bit(Property::{name})" for name in sorted(properties - IMMEDIATES)]
    return [
        f'"{instruction.name}"',
        " | ".join(flags) or "0",
        f"Opcode::{instruction.swapped}" if instruction.swapped else "kNoOpcode",
        "{" + ", ".join(map(hex, instruction.numbers)) + "}",
        f"Format::{instruction.format}",
        f"Immediate::{min(properties & IMMEDIATES, default='none')}",
        slot_list(instruction.results),
        slot_list(instruction.operands),
    ]


if __name__ == "__main__":
    rows = {instruction.name: row(instruction) for instruction in INSTRUCTIONS}
    opcode_files.write("scoria::amd::isa", rows)
