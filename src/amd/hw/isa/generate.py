"""Writes the Opcode enumeration and the opcode table of each generation.

The arguments are the two files to write, then the isa_differences.py of each generation after the
first, in the order of Generation.
"""

import sys
from pathlib import Path

import opcode_files
from differences import instructions_of
from instructions import INSTRUCTIONS, Instruction

FILES = {"": "any", "s": "sgpr", "c": "scalar", "v": "vgpr", "k": "literal"}
IMMEDIATES = {"number", "bits", "branch", "wait_counts", "hardware_register", "alu_delay"}
# These only keep the generator from deriving a property.
EXCEPTIONS = {"single_encoding", "no_vop3", "no_sdwa", "no_dpp", "ignores_exec", "keeps_upper_half"}
# A generation gives these to all its vector opcodes, and the generator derives what follows.
RULES = {"register_halves", "whole_registers", "long_dpp"}
SHORT_FORMATS = ("vop1", "vop2", "vopc")


def type_of(slot: str) -> str:
    return slot.rpartition(".")[2]


def half_properties(instruction: Instruction) -> set[str]:
    given = instruction.properties
    halves = [slot.endswith("16") for slot in instruction.results[:1] + instruction.operands]
    if instruction.format == "vop3p" or not any(halves):
        return set()
    if "register_halves" in given:
        return {"op_sel"}
    clears = "whole_registers" in given and "keeps_upper_half" not in given
    writes_half = halves[0] and instruction.format in ("vop1", "vop2")
    return {"clears_upper_half"} if clears and writes_half else set()


def encodings(instruction: Instruction) -> set[str]:
    given = instruction.properties
    is_short = instruction.format in SHORT_FORMATS
    derived = {"vop3"} if is_short and "no_vop3" not in given else set()
    if any(slot.endswith("64") for slot in instruction.operands + instruction.results):
        return derived
    if is_short and not given & {"no_sdwa", "reads_result"}:
        derived.add("sdwa")
    if (is_short or "long_dpp" in given) and not given & {"no_dpp", "cross_lane"}:
        derived.add("dpp")
    return derived


def derived_properties(instruction: Instruction) -> set[str]:
    given = instruction.properties
    derived = set()
    if not instruction.format.startswith(("sop", "smem")) and "ignores_exec" not in given:
        derived.add("reads_exec")
    if instruction.format == "vinterp":
        return derived | {"float_modifiers", "clamp"}
    if not instruction.format.startswith("vop"):
        return derived
    derived |= half_properties(instruction)
    if "single_encoding" in given:
        return derived
    if any(type_of(slot).startswith("f") for slot in instruction.operands):
        derived.add("float_modifiers")
    if "no_vop3" not in given and any(type_of(s).startswith("f") for s in instruction.results):
        derived |= {"clamp", "op_sel" if instruction.format == "vop3p" else "omod"}
    return derived | encodings(instruction)


def slot_list(slots: list[str]) -> str:
    def initialiser(slot: str) -> str:
        file, _, name = slot.rpartition(".")
        return "{}" if slot == "-" else f"{{Type::{name}, File::{FILES[file]}}}"

    return "{" + ", ".join(map(initialiser, slots)) + "}"


def row(instruction: Instruction) -> list[str]:
    properties = (instruction.properties | derived_properties(instruction)) - EXCEPTIONS - RULES
    if "clears_upper_half" in properties:
        properties.discard("op_sel")
    flags = [f"bit(Property::{name})" for name in sorted(properties - IMMEDIATES)]
    return [
        f'"{instruction.mnemonic or instruction.name}"',
        " | ".join(flags) or "0",
        f"Opcode::{instruction.swapped}" if instruction.swapped else "kNoOpcode",
        "OpcodeInfo::kAbsent" if instruction.number is None else hex(instruction.number),
        "OpcodeInfo::kNotDual" if instruction.dual_number is None else hex(instruction.dual_number),
        f"Format::{instruction.format}",
        f"Immediate::{min(properties & IMMEDIATES, default='none')}",
        slot_list(instruction.results),
        slot_list(instruction.operands),
    ]


def table(instructions: list[Instruction]) -> str:
    return "{\n" + opcode_files.table([row(instruction) for instruction in instructions]) + "},\n"


def main(header: str, tables: str, *differences: str) -> None:
    names = [instruction.name for instruction in INSTRUCTIONS]
    generations = [INSTRUCTIONS, *map(instructions_of, differences)]
    banner = opcode_files.BANNER
    Path(header).write_text(banner + opcode_files.enumeration("scoria::amd::isa", names))
    Path(tables).write_text(banner + "".join(map(table, generations)))


if __name__ == "__main__":
    main(*sys.argv[1:])
