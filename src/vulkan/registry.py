"""Reads the part of vk.xml that one API version and a list of extensions cover."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

Version = tuple[int, int]


@dataclass(frozen=True)
class Command:
    name: str
    result: str
    parameters: list[str]  # Their types.


@dataclass(frozen=True)
class EntryPoint:
    name: str  # The command's own name, or an alias.
    command: Command
    version: Version | None  # What provides it: a core version or an extension.
    extension: str | None


@dataclass(frozen=True)
class Member:
    name: str
    type: str
    length: str | None


@dataclass(frozen=True)
class Struct:
    name: str
    structure_type: str | None
    extends: list[str]
    members: list[Member]  # Without sType and pNext.


@dataclass(frozen=True)
class Extension:
    name: str
    of_instance: bool
    spec_version: str


def parse_version(text: str) -> Version:
    major, minor = text.split(".")
    return int(major), int(minor)


def children(parent: Element, path: str) -> Iterator[Element]:
    """Skips what belongs to Vulkan SC alone."""
    return (e for e in parent.findall(path) if "vulkan" in e.get("api", "vulkan").split(","))


def name_of(element: Element) -> str:
    return element.get("name") or element.findtext("name") or element.findtext("proto/name") or ""


def type_of(declaration: Element) -> str:
    """The text of a parameter or member without its name: `const float [4]`."""
    parts = [declaration.text or ""]
    for child in declaration:
        if child.tag not in ("name", "comment"):
            parts.append(child.text or "")
        parts.append(child.tail or "")
    return " ".join("".join(parts).split())


def holds(condition: str, present: set[str]) -> bool:
    """Evaluates names joined by `+` (and), `,` (or) and parentheses."""
    if inner := re.search(r"\(([^()]*)\)", condition):
        value = "" if holds(inner[1], present) else "false"
        return holds(condition[: inner.start()] + value + condition[inner.end() :], present)
    return any(all(not n or n in present for n in term.split("+")) for term in condition.split(","))


class Registry:
    def __init__(self, path: Path, version: Version, extension_names: list[str]) -> None:
        root = ElementTree.parse(path).getroot()
        self._commands = {name_of(e): e for e in children(root, "commands/command")}
        self._types = {name_of(e): e for e in children(root, "types/type")}
        known = {name_of(e): e for e in root.findall("extensions/extension")}
        if unknown := [name for name in extension_names if name not in known]:
            raise SystemExit(f"{path} has no extension {', '.join(unknown)}")
        self._extensions = [known[name] for name in extension_names]
        self._versions = [
            e for e in children(root, "feature") if parse_version(e.attrib["number"]) <= version
        ]

    def extensions(self) -> list[Extension]:
        def spec_version(extension: Element) -> str:
            enums = extension.iter("enum")
            return next(e.attrib["value"] for e in enums if name_of(e).endswith("_SPEC_VERSION"))

        return [
            Extension(name_of(e), e.get("type") == "instance", spec_version(e))
            for e in self._extensions
        ]

    def entry_points(self) -> Iterator[EntryPoint]:
        for provider, name in self._required("command"):
            if provider.tag == "feature":
                version = parse_version(provider.attrib["number"])
                yield EntryPoint(name, self._command(name), version, None)
            else:
                yield EntryPoint(name, self._command(name), None, name_of(provider))

    def structs_extending(self, base: str) -> list[Struct]:
        structs = (self.struct(name) for _, name in self._required("type") if name in self._types)
        return list({s.name: s for s in structs if base in s.extends}.values())

    def struct(self, name: str) -> Struct:
        element = self._types[name]
        if alias := element.get("alias"):
            return self.struct(alias)
        structure_type = None
        members = []
        for member in children(element, "member"):
            if name_of(member) == "sType":
                structure_type = member.get("values")
            elif name_of(member) != "pNext":
                item, _, length = type_of(member).partition("[")
                members.append(Member(name_of(member), item.strip(), length.rstrip("]") or None))
        return Struct(name, structure_type, element.get("structextends", "").split(","), members)

    def _command(self, name: str) -> Command:
        element = self._commands[name]
        if alias := element.get("alias"):
            return self._command(alias)
        return Command(
            name,
            element.findtext("proto/type", ""),
            [type_of(parameter) for parameter in children(element, "param")],
        )

    def _required(self, tag: str) -> Iterator[tuple[Element, str]]:
        providers = self._versions + self._extensions
        present = {name_of(provider) for provider in providers}
        for provider in providers:
            for block in children(provider, "require"):
                conditions = (block.get(key, "") for key in ("depends", "feature", "extension"))
                if all(holds(condition, present) for condition in conditions):
                    yield from ((provider, name_of(item)) for item in block.findall(tag))
