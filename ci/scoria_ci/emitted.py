"""Reads the simulator's record of what it met, and compares two of them.

A fact is one of these:

    v_add_f32                   an opcode
    v_add_f32 +clamp            an opcode with one modifier
    DMA_DATA                    a packet or a register
    DMA_DATA raw_wait=1         one of its fields, with a value or `nonzero`
"""

import re
from collections.abc import Iterable, Iterator

AMD_ENCODING = re.compile(r"_(e32|e64|sdwa|dpp|e64_dpp)$")
AMD_OPERAND = re.compile(r"([vs]?N|attrN|[vs]|vcc|exec|m0|off|null|scc|flat_scratch)(_lo|_hi)?")
AMD_SIGNS = {"neg": r"-\|?[vs][N\[]", "abs": r"\|[vs][N\[]", "high": r"N\.h\b"}
ADRENO_WRITE_MASK = re.compile(r"[xyzwOX]+")


def amd_instruction(text: str) -> tuple[str, set[str]]:
    mnemonic, _, rest = text.partition(" ")
    words = re.findall(r"[A-Za-z_]\w*(?::\[?(?!N\b)[A-Za-z]\w*)?", re.sub(r"N\.[lh]", "N", rest))
    modifiers = {word.replace("[", "") for word in words if not AMD_OPERAND.fullmatch(word)}
    modifiers |= {name for name, sign in AMD_SIGNS.items() if re.search(sign, rest)}
    if encoding := AMD_ENCODING.search(mnemonic):
        modifiers.add(encoding[1])
    # An export's target and a DPP row's distance are numbers like any other.
    numbered = {re.sub(r"^(mrt|param|pos)\d+", r"\1N", word) for word in modifiers}
    return AMD_ENCODING.sub("", mnemonic), numbered - {"e32"}


def adreno_instruction(text: str) -> tuple[str, set[str]]:
    flags = {re.sub(r"^(rpt|nop)\d", r"\1N", flag) for flag in re.findall(r"\((\w+)\)", text)}
    parts = re.sub(r"\([^)]*\)", "", text).split()[0].split(".")
    parts = [re.sub(r"^(base)?\d+$", r"\1N", part) for part in parts]
    # The texture instructions have no second part to their names.
    length = 1 if re.match("i?sam|get(?!fiber)|gather4", parts[0]) else 2
    modifiers = {flag for flag in flags if not ADRENO_WRITE_MASK.fullmatch(flag)} - {"N"}
    relative = {"relative"} if "<a0.x" in text else set()
    return ".".join(parts[:length]), modifiers | set(parts[length:]) | relative


def instruction_facts(text: str, is_amd: bool) -> Iterator[str]:
    for half in text.split(" :: "):
        opcode, modifiers = (amd_instruction if is_amd else adreno_instruction)(half.strip())
        yield opcode
        yield from (f"{opcode} +{modifier}" for modifier in modifiers)


def facts_of(record: Iterable[str], is_amd: bool) -> set[str]:
    facts: set[str] = set()
    for line in set(record):
        kind, _, text = line.strip().partition(" ")
        if text:
            facts.update(instruction_facts(text, is_amd) if kind == "instruction" else [text])
    return facts


def unvouched(ours: set[str], theirs: set[str]) -> list[str]:
    """What only `ours` has. A new opcode, packet or register stands for its details too."""
    new = ours - theirs
    return sorted(fact for fact in new if " " not in fact or fact.split()[0] not in new)
