#!/usr/bin/env python3
"""Writes the C++ that follows from ops.py."""

import argparse
from pathlib import Path
from typing import Callable

from ops import OPS, Op

SIZES = {"1": "bit", "32": "word", "64": "double_word", "N": "same", "M": "chosen", "V": "any"}
IMMEDIATE_TYPES = {
    "number": "uint32_t",
    "access": "Access",
    "barrier": "Barrier",
    "reduction": "Reduction",
    "slot": "IoSlot",
    "weights": "Weights",
}
READERS = {
    "u": "{}",
    "i": "sign_extend({}, {})",
    "f": "to_float(in_mode({0}, {1}, mode), {1})",
    "b": "{} != 0",
}
SOURCE_NAMES = "abcd"


def mask(prefix: str, names: tuple[str, ...]) -> str:
    return " | ".join(prefix + name.title().replace("_", "") for name in names) or "0"


def enumerator(op: Op) -> str:
    return f"{op.name},"


def table_row(op: Op) -> str:
    variadic = op.sources == ("...",)
    sources = [] if variadic else [f"Size::{SIZES[size]}" for size in op.sources]
    fields = {
        "name": f'"{op.name}"',
        "source_count": "kVariadic" if variadic else len(sources),
        "sources": "{" + ", ".join(sources) + "}",
        "result": f"Size::{SIZES.get(op.result, 'none')}",
        "immediate": f"Immediate::{op.immediate}",
        "divergence": f"Divergence::{op.divergence}",
        "reads": mask("kState", op.reads),
        "writes": mask("kState", op.writes),
        "cost": op.cost,
        "traits": mask("kTrait", tuple(trait for trait in op.traits if trait != "custom")),
    }
    return "{" + ", ".join(f".{name} = {value}" for name, value in fields.items()) + "},"


def result_type(op: Op) -> str:
    if op.result == "N":
        return f"type_of({SOURCE_NAMES[op.sources.index('N')]})"
    return {"": "Type()", "M": "type", "V": "type"}.get(op.result, f"Type({op.result})")


def builder_method(op: Op) -> str:
    if "custom" in op.traits:
        return ""
    names = SOURCE_NAMES[: len(op.sources)]
    parameters = ["Type type"] if op.result in ("M", "V") else []
    parameters += [f"Value {name}" for name in names]
    immediate = "0"
    if op.immediate != "none":
        parameters.append(f"{IMMEDIATE_TYPES[op.immediate]} immediate")
        immediate = "std::bit_cast<uint32_t>(immediate)"
    call = f"emit(Op::{op.name}, {result_type(op)}, {{{', '.join(names)}}}, {immediate})"
    head = f"{op.name}({', '.join(parameters)})"
    return f"Value {head} {{ return {call}; }}" if op.result else f"void {head} {{ {call}; }}"


def evaluation(op: Op) -> list[str]:
    """Statements that return the op's result, from `sources`, `bits` and `result_bits`."""
    lines = []
    for index, size in enumerate(op.sources):
        value = READERS[op.readings[index]].format(f"sources[{index}]", size.replace("N", "bits"))
        lines.append(f"  const auto {SOURCE_NAMES[index]} = {value};")
    result = f"in_mode(from_float({op.expression}, result_bits), result_bits, mode)"
    if op.readings[-1] != "f":
        result = f"static_cast<uint64_t>({op.expression}) & low_mask(result_bits)"
    return [*lines, f"  return {result};"]


def evaluator_case(op: Op) -> str:
    return "\n".join([f"case Op::{op.name}: {{", *evaluation(op), "}"]) if op.expression else ""


OUTPUTS: dict[str, Callable[[Op], str]] = {
    "op_enumerators.inc": enumerator,
    "op_table.inc": table_row,
    "builder_methods.inc": builder_method,
    "evaluator_cases.inc": evaluator_case,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    directory = parser.parse_args().directory
    for name, render in OUTPUTS.items():
        lines = ["// Generated from ops.py.", *filter(None, map(render, OPS))]
        (directory / name).write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
