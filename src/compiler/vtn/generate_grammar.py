#!/usr/bin/env python3
"""Writes the tables of grammar.h from the JSON grammars of SPIRV-Headers."""

import argparse
import json
from pathlib import Path
from typing import Any

Json = dict[str, Any]

COMMON_OPCODES = 512  # kCommonOpcodes in grammar.h.
FORMS = {
    "IdResultType": "id",
    "IdResult": "result",
    "LiteralString": "string",
    "LiteralContextDependentNumber": "number",
    "LiteralExtInstInteger": "extended_instruction",
    "LiteralSpecConstantOpInteger": "opcode",
}
CATEGORIES = {"Id": "id", "Literal": "number", "ValueEnum": "value", "BitEnum": "bits"}
# Classes of the grammar that have a handler of their own.
TOPICS = {
    "Annotation": "annotation",
    "Arithmetic": "arithmetic",
    "Atomic": "atomic",
    "Barrier": "barrier",
    "Bit": "arithmetic",
    "Composite": "composite",
    "Constant-Creation": "constant",
    "Control-Flow": "control",
    "Conversion": "arithmetic",
    "Debug": "debug",
    "Derivative": "derivative",
    "Image": "image",
    "Memory": "memory",
    "Non-Uniform": "subgroup",
    "Relational_and_Logical": "arithmetic",
    "Type-Declaration": "type",
}


def number(value: int | str) -> int:
    return value if isinstance(value, int) else int(value, 0)


def first_of_each(items: list[Json], key: str) -> list[Json]:
    """Sorted by `key`, without the aliases."""
    unique: dict[int, Json] = {}
    for item in items:
        unique.setdefault(number(item[key]), item)
    return [unique[value] for value in sorted(unique)]


class Tables:
    def __init__(self, core: Json) -> None:
        self.kinds = {kind["kind"]: kind for kind in core["operand_kinds"]}
        self.enums = [name for name, kind in self.kinds.items() if "enumerants" in kind]
        self.operands: list[str] = []

    def operand_rows(self, operand: Json) -> list[str]:
        name = operand["kind"]
        kind = self.kinds[name]
        repeats = str(operand.get("quantifier") == "*").lower()
        if kind["category"] == "Composite":
            parts = [{**operand, "kind": base} for base in kind["bases"]]
            return [row for part in parts for row in self.operand_rows(part)]
        form = FORMS.get(name) or CATEGORIES[kind["category"]]
        enum = f"Enum::{name}" if name in self.enums else "{}"
        return [f"{{Form::{form}, {enum}, {repeats}}}"]

    def entry(self, value: int | str, name: str, operands: list[Json]) -> str:
        rows = [row for operand in operands for row in self.operand_rows(operand)]
        first = len(self.operands)
        self.operands += rows
        return f'{{"{name}", {number(value)}, {first}, {len(rows)}}}'

    def instructions(self, grammar: Json) -> list[str]:
        return [
            self.entry(item["opcode"], item["opname"], item.get("operands", []))
            for item in first_of_each(grammar["instructions"], "opcode")
        ]

    def enumerants(self, enum: str) -> list[str]:
        return [
            self.entry(item["value"], item["enumerant"], item.get("parameters", []))
            for item in first_of_each(self.kinds[enum]["enumerants"], "value")
        ]


def shape(instruction: Json) -> str:
    operands = instruction.get("operands", [])
    kinds = [operand["kind"] for operand in operands]
    least_words = 1 + sum("quantifier" not in operand for operand in operands)
    result_word = kinds.index("IdResult") + 1 if "IdResult" in kinds else 0
    return f"{{{least_words}, {result_word}, Topic::{TOPICS.get(instruction['class'], 'other')}}}"


def array(declaration: str, rows: list[str]) -> str:
    return f"{declaration}[] = {{\n" + "".join(f"    {row},\n" for row in rows) + "};\n"


def definitions(tables: Tables, core: Json, glsl: Json) -> str:
    instructions = first_of_each(core["instructions"], "opcode")
    shapes = {item["opcode"]: shape(item) for item in instructions}
    common = [shapes.get(opcode, "{}") for opcode in range(COMMON_OPCODES)]
    parts = [
        array("const Shape kCommonShapes", common),
        array("constexpr Shape kShapes", list(shapes.values())),
        array("constexpr Entry kInstructions", tables.instructions(core)),
        array("constexpr Entry kGlslInstructions", tables.instructions(glsl)),
        *(array(f"constexpr Entry k{enum}", tables.enumerants(enum)) for enum in tables.enums),
        array("constexpr std::span<const Entry> kEnums", [f"k{enum}" for enum in tables.enums]),
        array("constexpr OperandKind kOperands", tables.operands),
    ]
    return "".join(parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("grammars", type=Path, help="the folder spirv/unified1")
    parser.add_argument("directory", type=Path)
    arguments = parser.parse_args()
    core = json.loads((arguments.grammars / "spirv.core.grammar.json").read_bytes())
    glsl = json.loads((arguments.grammars / "extinst.glsl.std.450.grammar.json").read_bytes())
    tables = Tables(core)
    outputs = {
        "grammar_enums.inc": "".join(f"{enum},\n" for enum in tables.enums),
        "grammar_tables.inc": definitions(tables, core, glsl),
    }
    for name, text in outputs.items():
        (arguments.directory / name).write_text("// Generated from SPIRV-Headers.\n" + text)


if __name__ == "__main__":
    main()
