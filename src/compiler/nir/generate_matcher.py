#!/usr/bin/env python3
"""Writes the C++ matcher for opt/rules.py: a function for each first op, a block for each rule."""

import argparse
import itertools
from dataclasses import dataclass, field
from pathlib import Path
from typing import Iterator, Optional

from generate_ops import evaluation
from ops import BY_NAME
from pattern import FACTS, Node, parse
from opt.rules import RULES, Rule


def orders(node: Node) -> Iterator[Node]:
    """The pattern with the sources of its commutative ops each way. Constants stay on the right."""
    for sources in itertools.product(*map(orders, node.sources)):
        yield Node(node.text, sources)
        if sources and "commutative" in BY_NAME[node.text].traits:
            if sources[0] != sources[1] and not sources[1].is_constant:
                yield Node(node.text, (sources[1], sources[0], *sources[2:]))


def literal_bits(text: str, size: str) -> str:
    named = {"true": "1", "false": "0", "sign": f"sign_bit({size})", "size": "size"}
    named["result"] = "root_.type.bits()"
    return named.get(text) or f"{'real' if '.' in text else 'integer'}({size}, {text})"


def own_type(node: Node) -> Optional[str]:
    """The node's type in C++, unless it has to come from the node's place."""
    if node.variable:
        return f"type({node.variable})"
    if node.text in FACTS:
        return "kWord"
    if not node.sources:
        return None
    result = BY_NAME[node.text].result
    return shared_type(node) if result == "N" else None if result == "M" else f"Type({result})"


def shared_type(node: Node) -> Optional[str]:
    sized = zip(node.sources, BY_NAME[node.text].sources)
    return next(filter(None, (own_type(source) for source, size in sized if size == "N")), None)


def is_test(node: Node) -> bool:
    return BY_NAME[node.text].result == "1"


def source_types(node: Node, result: str) -> list[str]:
    shared = shared_type(node) or ("kWord" if is_test(node) else result)
    return [shared if size == "N" else f"Type({size})" for size in BY_NAME[node.text].sources]


def build(node: Node, place: str) -> str:
    """C++ that emits a replacement."""
    if node.variable:
        return node.variable
    if not node.sources:
        return f"b_.constant({place}, {literal_bits(node.text, place)})"
    sources = ", ".join(map(build, node.sources, source_types(node, place)))
    return f"b_.emit(Op::{node.text}, {place}, {{{sources}}})"


def compute(node: Node, place: str) -> str:
    """C++ that evaluates a condition."""
    if node.variable:
        return f"bits({node.variable})"
    if node.text == "width":
        return f"type({node.sources[0].text}).bits()"
    if node.text in FACTS:
        return f"b_.bounds({node.sources[0].text}).{node.text}"
    if not node.sources:
        return literal_bits(node.text, place)
    types = source_types(node, place)
    sources = ", ".join(map(compute, node.sources, types))
    return f"compute_{node.text}({place}.bits(), {types[0]}.bits(), {{{sources}}})"


def evaluators() -> list[str]:
    """A function for each op that a condition has. Inlined, these cost next to nothing."""
    words = {word.strip("()") for rule in RULES for word in rule.condition.split()}
    parameters = "unsigned result_bits, [[maybe_unused]] unsigned bits, Sources sources"
    lines = []
    for name in sorted(words & BY_NAME.keys()):
        lines += [
            f"static uint64_t compute_{name}({parameters}) {{",
            *evaluation(BY_NAME[name]),
            "}",
        ]
    return lines


@dataclass
class Match:
    tests: list[str] = field(default_factory=list)
    variables: dict[str, str] = field(default_factory=dict)
    floats: list[str] = field(default_factory=list)  # The matched values that may be exact.
    inner: list[str] = field(default_factory=list)  # Those that are no leaves.

    def add(self, node: Node, value: str) -> None:
        if node.is_constant:
            self.tests.append(f"op({value}) == Op::constant")
        if node.variable in self.variables:
            self.tests.append(f"{value} == {self.variables[node.variable]}")
        elif node.variable:
            self.variables[node.variable] = value
        elif node.is_constant:
            self.tests.append(f"bits({value}) == {literal_bits(node.text, f'type({value})')}")
        else:
            self.tests.append(f"op({value}) == Op::{node.text}")
            self.inner.append(value)
            if "floating" in BY_NAME[node.text].traits:
                self.floats.append(value)
            for index, source in enumerate(node.sources):
                self.add(source, f"source({value}, {index})")


def block(rule: Rule, pattern: Node) -> list[str]:
    match = Match()
    for index, source in enumerate(pattern.sources):
        match.add(source, f"s{index}")
    exact = " || ".join(["b_.exact()", *(f"exact({value})" for value in match.floats)])
    tests = [*match.tests, "(" + " || ".join(f"size == {size}" for size in rule.sizes) + ")"]
    if rule.late:
        tests += [f"b_.has_one_use({value})" for value in match.inner]
    if not rule.exact:
        tests.append(f"!({exact} || flushes_denormals())")
    condition = f"{compute(parse(rule.condition), 'kBool')} && " if rule.condition else ""
    return [
        f"  if ({' && '.join(tests)}) {{  // {rule.pattern}",
        *(f"    [[maybe_unused]] const Value {n} = {v};" for n, v in match.variables.items()),
        f'    if ({condition}b_.gate().allow("{rule.pattern} -> {rule.replacement}", 0)) {{',
        *([f"      b_.set_exact({exact});"] if match.floats else []),
        f"      return {build(parse(rule.replacement), 'root_.type')};",
        "    }",
        "  }",
    ]


def function(name: str, rules: list[Rule]) -> list[str]:
    sources = BY_NAME[name].sources
    lines = [f"Value match_{name}() {{"]
    lines += [f"  const Value s{i} = root_.sources[{i}];" for i in range(len(sources))]
    lines.append(f"  const unsigned size = type(s{int(sources[0] == '1')}).bits();")
    for rule in rules:
        for pattern in orders(parse(rule.pattern)):
            lines += block(rule, pattern)
    return [*lines, "  return kNoValue;", "}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    output = parser.parse_args().output

    by_op: dict[str, list[Rule]] = {}
    for rule in RULES:
        by_op.setdefault(parse(rule.pattern).text, []).append(rule)
    lines = ["// Generated from rules.py.", "Value run() {", "  switch (root_.op) {"]
    lines += [f"    case Op::{name}: return match_{name}();" for name in by_op]
    lines += ["    default: return kNoValue;", "  }", "}"]
    for name, rules in by_op.items():
        lines += function(name, rules)
    output.write_text("\n".join(lines + evaluators()) + "\n")


if __name__ == "__main__":
    main()
