"""The trees that opt/rules.py writes as text."""

from dataclasses import dataclass
from typing import Optional

from ops import BY_NAME

FACTS = ("max", "zeros", "width")


@dataclass(frozen=True)
class Node:
    text: str  # An op, or a leaf.
    sources: tuple["Node", ...] = ()

    @property
    def variable(self) -> Optional[str]:
        name = self.text.removeprefix("#")
        return name if len(name) == 1 and name.isalpha() else None

    @property
    def is_constant(self) -> bool:
        return self.text[0] == "#" or not (self.sources or self.variable or self.text == "undef")


def parse(text: str) -> Node:
    stack: list[list[Node]] = [[]]
    for token in text.replace("(", " ( ").replace(")", " ) ").split():
        if token == "(":
            stack.append([])
        elif token == ")":
            head, *sources = stack.pop()
            if head.text not in FACTS and len(sources) != len(BY_NAME[head.text].sources):
                raise ValueError(f"{text}: {head.text} has the wrong number of sources")
            stack[-1].append(Node(head.text, tuple(sources)))
        else:
            stack[-1].append(Node(token))
    return stack[0][0]
