"""Writes the two files that are generated from a vendor's instructions.py."""

import sys
from pathlib import Path

FIRST_OPCODE = 16
BANNER = "// Generated from instructions.py.\n"


def enumeration(namespace: str, names: list[str]) -> str:
    enumerators = [f"{names[0]} = kFirstOpcode", *names[1:]]
    return (
        f"#pragma once\n\n#include <cstdint>\n\nnamespace {namespace} {{\n\n"
        "// Smaller values are left to a compiler's pseudo-instructions.\n"
        f"constexpr uint16_t kFirstOpcode = {FIRST_OPCODE};\n"
        "// One past the largest value.\n"
        f"constexpr uint16_t kOpcodeCount = {FIRST_OPCODE + len(names)};\n\n"
        "enum class Opcode : uint16_t {\n"
        + "".join(f"  {name},\n" for name in enumerators)
        + f"}};\n\n}}  // namespace {namespace}\n"
    )


def table(rows: list[list[str]]) -> str:
    empty: list[str] = []
    return "".join("{" + ", ".join(fields) + "},\n" for fields in [empty] * FIRST_OPCODE + rows)


def write(namespace: str, rows: dict[str, list[str]]) -> None:
    """Takes the fields of each opcode's row. The command line names the header and the table."""
    header, rows_file = map(Path, sys.argv[1:])
    header.write_text(BANNER + enumeration(namespace, list(rows)))
    rows_file.write_text(BANNER + table(list(rows.values())))
