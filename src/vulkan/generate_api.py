"""Generates the driver's view of Vulkan from vk.xml.

api.h declares a function for each command, so a missing one fails to link. entry_points.cpp lists
them by name. capabilities.h and .cpp hold the extensions, and the features and properties as two
flat structs with the code that copies them to and from every struct that has such a member.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from registry import EntryPoint, Member, Registry, Struct, Version, parse_version

LEVELS = {
    "VkInstance": "instance",
    "VkPhysicalDevice": "physical_device",
    "VkDevice": "device",
    "VkQueue": "device",
    "VkCommandBuffer": "device",
}

# Structs whose members join the flat description one by one.
NESTED = {"VkPhysicalDeviceLimits", "VkPhysicalDeviceSparseProperties"}

# Members that took another name in the struct of a core version.
RENAMED = {
    ("VkPhysicalDeviceSubgroupProperties", name): f"subgroup{name[0].upper()}{name[1:]}"
    for name in ("supportedStages", "supportedOperations", "quadOperationsInAllStages")
}

Lines = Iterator[str]


def enumerator(extension: str) -> str:
    return extension.removeprefix("VK_").lower()


def api_header(registry: Registry) -> Lines:
    yield '#pragma once\n#include "vulkan/wsi/x11_types.h"\nnamespace scoria::vk::api {'
    for command in {e.command.name: e.command for e in registry.entry_points()}.values():
        yield f"{command.result} {command.name[2:]}({', '.join(command.parameters)});"
    yield "}"


def entry_point_row(entry: EntryPoint) -> str:
    command = entry.command
    function = f"guarded<api::{command.name[2:]}>"
    level = LEVELS.get(command.parameters[0], "global")
    if entry.version:
        provider = f".version = VK_API_VERSION_{entry.version[0]}_{entry.version[1]}"
    else:
        provider = f".extension = Extension::{enumerator(entry.extension or '')}"
    return (
        f'{{.name = "{entry.name}", .address = {function}, .level = Level::{level}, {provider}}},'
    )


def entry_points_source(registry: Registry) -> Lines:
    yield '#include "vulkan/api.h"\n#include "vulkan/entry_guard.h"\n#include "vulkan/dispatch.h"'
    yield "namespace scoria::vk {\nconstexpr EntryPoint kEntryPoints[] = {"
    yield from map(entry_point_row, sorted(registry.entry_points(), key=lambda e: e.name))
    yield "};\nstd::span<const EntryPoint> entry_points() { return kEntryPoints; }\n}"


def leaves(registry: Registry, struct: Struct, prefix: str = "") -> Iterator[tuple[str, Member]]:
    """Each member's path in the struct, and the member of the flat description that it mirrors."""
    for member in struct.members:
        if member.type in NESTED:
            yield from leaves(registry, registry.struct(member.type), f"{prefix}{member.name}.")
        else:
            name = RENAMED.get((struct.name, member.name), member.name)
            yield prefix + member.name, Member(name, member.type, member.length)


class FlatStruct:
    """Features or Properties: the members of the core struct and of all that extend it."""

    def __init__(self, registry: Registry, name: str) -> None:
        self.name = name
        self._registry = registry
        self._core = registry.struct(f"VkPhysicalDevice{name}")
        self._chained = registry.structs_extending(f"VkPhysicalDevice{name}2")

    def members(self) -> list[Member]:
        structs = [self._core, *self._chained]
        return list(dict.fromkeys(m for s in structs for _, m in leaves(self._registry, s)))

    def declaration(self) -> Lines:
        yield f"struct {self.name} {{"
        for m in self.members():
            declared = f"std::array<{m.type}, {m.length}>" if m.length else m.type
            yield f"  {declared} {m.name} = {{}};"
        yield "};"
        yield f"void fill_struct(const {self.name}& flat, {self._core.name}& out);"
        yield "// Leaves a struct of an unknown type as it is."
        yield f"void fill_chained_struct(const {self.name}& flat, VkBaseOutStructure& base);"

    def fillers(self) -> Lines:
        yield f"void fill_struct(const {self.name}& flat, {self._core.name}& out) {{"
        yield from self._copies(self._core)
        yield f"}}\nvoid fill_chained_struct(const {self.name}& flat, VkBaseOutStructure& base) {{"
        yield "switch (base.sType) {"
        for struct in self._chained:
            yield f"case {struct.structure_type}: {{"
            yield f"  auto& out = reinterpret_cast<{struct.name}&>(base);"
            yield from self._copies(struct)
            yield "  break;\n}"
        yield "default: break;\n}\n}"

    def readers(self) -> Lines:
        yield f"void add_features(const {self._core.name}& in, Features& flat) {{"
        yield from self._unions(self._core)
        yield "}\nvoid add_chained_features(const VkBaseInStructure& base, Features& flat) {"
        yield "switch (base.sType) {"
        for struct in self._chained:
            yield f"case {struct.structure_type}: {{"
            yield f"  const auto& in = reinterpret_cast<const {struct.name}&>(base);"
            yield from self._unions(struct)
            yield "  break;\n}"
        yield "default: break;\n}\n}"
        yield "const char* find_missing_feature(const Features& wanted, const Features& offered) {"
        for m in self.members():
            yield f'  if (wanted.{m.name} && !offered.{m.name}) return "{m.name}";'
        yield "  return nullptr;\n}"

    def _copies(self, struct: Struct) -> Lines:
        for path, member in leaves(self._registry, struct):
            if member.length:
                yield f"  std::memcpy(out.{path}, flat.{member.name}.data(), sizeof(out.{path}));"
            else:
                yield f"  out.{path} = flat.{member.name};"

    def _unions(self, struct: Struct) -> Lines:
        return (f"  flat.{m.name} |= in.{path};" for path, m in leaves(self._registry, struct))


def capabilities_header(registry: Registry, version: Version, by_vendor: set[str]) -> Lines:
    extensions = registry.extensions()
    yield "#pragma once\n#include <vulkan/vulkan_core.h>\n#include <array>\nnamespace scoria::vk {"
    yield "constexpr uint32_t kApiVersion ="
    yield f"    VK_MAKE_API_VERSION(0, {version[0]}, {version[1]}, VK_HEADER_VERSION);"
    yield "enum class Extension : uint8_t {"
    yield from (f"  {enumerator(e.name)}," for e in extensions)
    yield "};\nstruct ExtensionInfo {"
    yield "  const char* name; uint32_t spec_version; bool of_instance; bool by_vendor;\n};"
    yield f"inline constexpr std::array<ExtensionInfo, {len(extensions)}> kExtensions = {{{{"
    for e in extensions:
        flags = f"{e.of_instance}, {e.name in by_vendor}".lower()
        yield f'  {{"{e.name}", {e.spec_version}, {flags}}},'
    yield "}};"
    yield from FlatStruct(registry, "Features").declaration()
    yield from FlatStruct(registry, "Properties").declaration()
    yield "void add_features(const VkPhysicalDeviceFeatures& in, Features& flat);"
    yield "void add_chained_features(const VkBaseInStructure& base, Features& flat);"
    yield "const char* find_missing_feature(const Features& wanted, const Features& offered);\n}"


def capabilities_source(registry: Registry) -> Lines:
    yield '#include "vulkan/capabilities.h"\n#include <cstring>\nnamespace scoria::vk {'
    features = FlatStruct(registry, "Features")
    yield from features.fillers()
    yield from features.readers()
    yield from FlatStruct(registry, "Properties").fillers()
    yield "}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("registry", type=Path)
    parser.add_argument("extensions", type=Path, nargs="+")
    parser.add_argument("version", type=parse_version)
    parser.add_argument("directory", type=Path)
    arguments = parser.parse_args()

    lines = "".join(path.read_text(encoding="utf-8") for path in arguments.extensions).splitlines()
    words = [word for line in lines for word in line.partition("#")[0].split()]
    names = [word.removesuffix("*") for word in words]
    by_vendor = set(names) - set(words)
    registry = Registry(arguments.registry, arguments.version, names)
    outputs = {
        "api.h": api_header(registry),
        "capabilities.h": capabilities_header(registry, arguments.version, by_vendor),
        "capabilities.cpp": capabilities_source(registry),
        "entry_points.cpp": entry_points_source(registry),
    }
    for name, text in outputs.items():
        content = "\n".join(["// Generated by generate_api.py.", *text, ""])
        (arguments.directory / name).write_text(content, encoding="utf-8")


if __name__ == "__main__":
    main()
