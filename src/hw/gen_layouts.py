"""Turns the description of a GPU's packets, registers and descriptors into C++.

A declaration starts at the margin and goes on over indented lines. `#` starts a comment.

    enum NAME             ENUMERATOR=VALUE...
    struct NAME           FIELD...
    register NAME ADDRESS FIELD...    NAME[N] is N registers in a row, and NAME[N/S] N that
                                      have addresses S apart
    packet NAME OPCODE    FIELD...    NAME.FORM is another form of the packet NAME

A FIELD is NAME:BIT or NAME:FIRST-LAST, followed by :TYPE if it holds an enum or an earlier layout
of one dword. It may run on into the next dword. `@N` puts the following fields in dword N, and
`...` says that the packet carries more dwords than it has fields for. A register without fields
gets one, `value`. `=NAME` stands for the fields of an earlier layout, and `-FIELD` takes one of
those away again.

Each layout becomes a struct with pack() and unpack(), and a row of the tables in hw/layout.h.

A generation's description has only its differences from the vendor's (--base). A declaration there
replaces the one of that name, and `=NAME` may name what it replaces. There is one more kind:

    lacks NAME...         the packets and registers that this generation does not have

Its namespace lies within the base's, and also finds whatever it has not replaced there. Its tables
are complete.
"""

import argparse
import re
from dataclasses import dataclass, field, replace
from pathlib import Path

KINDS = ("struct", "register", "packet")
FIELD = re.compile(r"(\w+):(\d+)(?:-(\d+))?(?::(\w+))?")
LAYOUT_NAME = re.compile(r"(\w+)(?:\.(\w+))?(?:\[(\d+)(?:/(\d+))?\])?")


@dataclass
class Field:
    name: str
    offset: int
    width: int
    type: str | None

    @property
    def bits(self) -> int:
        return ((1 << self.width) - 1) << self.offset


@dataclass
class Layout:
    kind: str
    name: str
    struct: str
    number: int
    count: int
    step: int
    dwords: int = 0
    has_tail: bool = False
    fields: list[Field] = field(default_factory=list)


@dataclass
class Description:
    enums: dict[str, dict[str, int]] = field(default_factory=dict)
    layouts: list[Layout] = field(default_factory=list)
    lacks: set[str] = field(default_factory=set)


def camel_case(name: str) -> str:
    return "".join(part.capitalize() for part in name.split("_"))


def find_model(name: str, earlier: list[Layout]) -> Layout | None:
    structs = (name, "".join(camel_case(part) for part in name.split(".")))
    return next((layout for layout in reversed(earlier) if layout.struct in structs), None)


def parse_fields(layout: Layout, tokens: list[str], earlier: list[Layout]) -> None:
    dword = 0
    for token in tokens:
        if token == "...":
            layout.has_tail = True
        elif token.startswith("="):
            model = find_model(token[1:], earlier)
            if model is None or layout.fields:
                raise ValueError(f"{token} names no earlier layout, or does not come first")
            layout.fields, layout.dwords = list(model.fields), model.dwords
        elif token.startswith("-"):
            kept = [other for other in layout.fields if other.name != token[1:]]
            if len(kept) == len(layout.fields):
                raise ValueError(f"{token} names no field")
            layout.fields = kept
        elif token.startswith("@"):
            dword = int(token[1:])
            layout.dwords = max(layout.dwords, dword + 1)
        elif match := FIELD.fullmatch(token):
            first, last = int(match[2]), int(match[3] or match[2])
            new = Field(match[1], dword * 32 + first, last - first + 1, match[4])
            if last > 63 or any(new.bits & other.bits for other in layout.fields):
                raise ValueError(f"{token} overlaps another field or passes bit 63")
            layout.fields.append(new)
            layout.dwords = max(layout.dwords, dword + last // 32 + 1)
        else:
            raise ValueError(f"{token} is not a field")


def parse_layout(kind: str, name: str, tokens: list[str], earlier: list[Layout]) -> Layout:
    match = LAYOUT_NAME.fullmatch(name)
    if kind not in KINDS or not match:
        raise ValueError("not a declaration")
    number = 0 if kind == "struct" else int(tokens.pop(0), 0)
    struct = name if kind == "struct" else camel_case(match[1]) + camel_case(match[2] or "")
    layout = Layout(kind, match[1], struct, number, int(match[3] or 1), int(match[4] or 1))
    parse_fields(layout, ["value:0-31"] if kind == "register" and not tokens else tokens, earlier)
    return layout


def parse(path: Path, base: Description) -> Description:
    description = Description()
    text = re.sub(r"#.*", "", path.read_text(encoding="utf-8"))
    for declaration in filter(None, re.split(r"\n(?=\S)", text.strip())):
        kind, name, *tokens = declaration.split()
        try:
            if kind == "enum":
                pairs = (token.split("=") for token in tokens)
                description.enums[name] = {key: int(value, 0) for key, value in pairs}
            elif kind == "lacks":
                description.lacks |= {name, *tokens}
                if unknown := description.lacks - {layout.name for layout in base.layouts}:
                    raise ValueError(f"the base has no {min(unknown)}")
            else:
                earlier = base.layouts + description.layouts
                description.layouts.append(parse_layout(kind, name, tokens, earlier))
        except ValueError as error:
            raise SystemExit(f"{path}: {kind} {name}: {error}") from error
    return description


def merge(base: Description, own: Description) -> Description:
    """All that a generation has."""
    replaced = {layout.struct for layout in own.layouts}
    kept = [
        layout
        for layout in base.layouts
        if layout.struct not in replaced and layout.name not in own.lacks
    ]
    merged = Description(base.enums | own.enums, kept + own.layouts)
    owners: dict[int, str] = {}
    for layout in (layout for layout in merged.layouts if layout.kind == "register"):
        for entry in table_entries(layout):
            if owners.setdefault(entry.number, entry.name) != entry.name:
                raise SystemExit(f"{entry.name} and {owners[entry.number]} have one address")
    return merged


def member_type(member: Field) -> str:
    if member.type:
        return member.type
    return "bool" if member.width == 1 else "uint32_t" if member.width <= 32 else "uint64_t"


def enum_lines(name: str, values: dict[str, int]) -> list[str]:
    enumerators = [f"  {key} = {value:#x}," for key, value in values.items()]
    return [f"enum class {name} : uint8_t {{", *enumerators, "};"]


def struct_lines(layout: Layout, description: Description) -> list[str]:
    lines = [f"struct {layout.struct} {{"]
    if layout.kind == "register":
        lines.append(f"  static constexpr uint32_t kAddress = {layout.number:#x};")
        lines.append(f"  static constexpr uint32_t kCount = {layout.count};")
        lines.append(f"  static constexpr uint32_t kStep = {layout.step};")
    if layout.kind == "packet":
        lines.append(f"  static constexpr Opcode kOpcode = Opcode::{layout.name.lower()};")
    lines.append(f"  static constexpr uint32_t kDwords = {layout.dwords};")
    deposits, extracts = [], []
    for member in layout.fields:
        kind, place = member_type(member), f"{member.offset}, {member.width}"
        lines.append(f"  {kind} {member.name} = {{}};")
        if member.type and member.type not in description.enums:
            packed = f"{member.name}.word()"
            unpacked = f"{kind}::from_word(static_cast<uint32_t>(hw::extract(words, {place})))"
        else:
            packed = f"static_cast<uint64_t>({member.name})"
            unpacked = f"static_cast<{kind}>(hw::extract(words, {place}))"
        deposits.append(f"    hw::deposit(words.data(), {place}, {packed});")
        extracts.append(f"      {unpacked},")
    array = f"std::array<uint32_t, {layout.dwords}>"
    lines += [f"  constexpr {array} pack() const {{", f"    {array} words = {{}};", *deposits]
    lines += ["    return words;", "  }"]
    parameter = "const uint32_t* words" if extracts else "const uint32_t*"
    lines.append(f"  static constexpr {layout.struct} unpack({parameter}) {{")
    lines += ["    return {", *extracts, "    };", "  }"]
    if layout.dwords == 1:
        lines.append("  constexpr uint32_t word() const { return pack()[0]; }")
        lines.append(f"  static constexpr {layout.struct} from_word(uint32_t word) {{")
        lines += ["    return unpack(&word);", "  }"]
    return [*lines, "};"]


def header(own: Description, whole: Description, namespace: str, base_header: str) -> list[str]:
    lines = ["#pragma once", "#include <array>", f'#include "{base_header or "hw/layout.h"}"']
    lines.append(f"namespace {namespace} {{")
    if base_header:
        lines.append(f"using namespace {namespace.rpartition('::')[0]};")
    packets = [layout for layout in own.layouts if layout.kind == "packet"]
    if packets:
        lines += enum_lines("Opcode", {layout.name.lower(): layout.number for layout in packets})
    for name, values in own.enums.items():
        lines += enum_lines(name, values)
    for layout in own.layouts:
        lines += struct_lines(layout, whole)
    lines.append("// Sorted by opcode, and by address.")
    lines.append("std::span<const hw::Layout> packet_layouts();")
    lines.append("std::span<const hw::Layout> register_layouts();")
    return [*lines, "}"]


def field_row(member: Field, description: Description) -> str:
    values, fields = "{}", "nullptr, 0"
    if member.type in description.enums:
        values = f"kValuesOf{member.type}"
    elif member.type:
        fields = f"kFieldsOf{member.type}, std::size(kFieldsOf{member.type})"
    return f'  {{"{member.name}", {member.offset}, {member.width}, {values}, {fields}}},'


def layout_row(layout: Layout) -> str:
    fields = f"kFieldsOf{layout.struct}" if layout.fields else "{}"
    shape = f"{layout.count}, {layout.dwords}, {str(layout.has_tail).lower()}"
    return f'    {{"{layout.name}", {layout.number:#x}, {shape}, {fields}}},'


def table_entries(layout: Layout) -> list[Layout]:
    """Registers that are not neighbours get a row each."""
    if layout.step == 1:
        return [layout]
    return [
        replace(layout, name=f"{layout.name}[{i}]", number=layout.number + i * layout.step, count=1)
        for i in range(layout.count)
    ]


def tables(description: Description, namespace: str, header_name: str) -> list[str]:
    lines = [f'#include "{header_name}"', f"namespace {namespace} {{"]
    for name, values in description.enums.items():
        lines.append(f"[[maybe_unused]] constexpr hw::NamedValue kValuesOf{name}[] = {{")
        lines += [*(f'  {{"{key}", {value}}},' for key, value in values.items()), "};"]
    # Those that others hold come first.
    for layout in sorted(description.layouts, key=lambda layout: KINDS.index(layout.kind)):
        if layout.fields:
            lines.append(f"[[maybe_unused]] constexpr hw::Field kFieldsOf{layout.struct}[] = {{")
            lines += [*(field_row(member, description) for member in layout.fields), "};"]
    entries = [row for layout in description.layouts for row in table_entries(layout)]
    ordered = sorted(entries, key=lambda layout: layout.number)
    for kind in ("packet", "register"):
        lines.append(f"std::span<const hw::Layout> {kind}_layouts() {{")
        lines.append("  static constexpr hw::Layout kLayouts[] = {")
        lines += [layout_row(layout) for layout in ordered if layout.kind == kind]
        lines += ["  };", "  return kLayouts;", "}"]
    return [*lines, "}"]


def main() -> None:
    parser = argparse.ArgumentParser(description="Generate C++ from hardware layouts.")
    parser.add_argument("namespace")
    for name in ("description", "header", "source"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--base", type=Path, help="the description that this one differs from")
    parser.add_argument("--base-header", default="", help="how to include the base's header")
    arguments = parser.parse_args()
    base = parse(arguments.base, Description()) if arguments.base else Description()
    own = parse(arguments.description, base)
    whole = merge(base, own)
    banner = f"// Generated from {arguments.description.name}."
    for path, lines in (
        (arguments.header, header(own, whole, arguments.namespace, arguments.base_header)),
        (arguments.source, tables(whole, arguments.namespace, arguments.header.name)),
    ):
        path.write_text("\n".join([banner, *lines, ""]), encoding="utf-8")


if __name__ == "__main__":
    main()
