"""Estimates the cycles that one wave needs for a shader, from its disassembly alone.

The wave is alone on its core, issues in order, and takes every side of every branch. A loop is a
backward branch, and makes a fixed number of trips. So the figure shows how well the code hides
latency. It is no GPU timing, and it cannot see that unrolling changed the number of trips.
"""

import collections
import functools
import re
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from .command import Error

# Instructions, and labels that end with a colon.
Lines = list[str]

# By depth; deeper loops take the last.
TRIPS = (8, 4, 2)
BRANCH_TARGET = re.compile(r"(?:^s_c?branch\w* |#)(\w+)$")


class Wave(Protocol):
    now: int

    def issue(self, line: str) -> None:
        ...


@dataclass
class Loop:
    end: int
    items: "list[str | Loop]"


def loop_ends(lines: Lines) -> dict[int, int]:
    """The last branch back to each label that has one, by their indices."""
    labels: dict[str, int] = {}
    ends = {}
    for index, line in enumerate(lines):
        if line[-1] == ":":
            labels[line[:-1]] = index
        elif (branch := BRANCH_TARGET.search(line)) and branch[1] in labels:
            ends[labels[branch[1]]] = index
    return ends


def nest(lines: Lines) -> Loop:
    """A loop that another begins in stays open until that one ends."""
    ends = loop_ends(lines)
    open_loops = [Loop(len(lines), [])]
    for index, line in enumerate(lines):
        while open_loops[-1].end < index:
            open_loops.pop()
        if index in ends:
            loop = Loop(ends[index], [])
            open_loops[-1].items.append(loop)
            open_loops.append(loop)
        elif line[-1] != ":":
            open_loops[-1].items.append(line)
    return open_loops[0]


def one_trip(wave: Wave, loop: Loop, depth: int) -> int:
    """An innermost loop runs twice: only its first trip waits for what came before it, and only
    its later ones for what the trip before has loaded."""
    cycles, start = 0, wave.now
    for item in loop.items:
        if isinstance(item, str):
            wave.issue(item)
            continue
        cycles += wave.now - start
        first = later = one_trip(wave, item, depth + 1)
        if all(isinstance(inner, str) for inner in item.items):
            later = one_trip(wave, item, depth + 1)
        cycles += first + later * (TRIPS[min(depth, len(TRIPS) - 1)] - 1)
        start = wave.now
    return cycles + wave.now - start


# AMD. Cycles from an instruction's issue to its result, from gfx10 on:
SCALAR_ALU, VECTOR_ALU, TRANSCENDENTAL, QUARTER_RATE, DOUBLE = 2, 5, 10, 8, 22
LDS, EXPORT, SCALAR_LOAD, INDEXED_SCALAR_LOAD, VECTOR_MEMORY = 20, 16, 30, 200, 320
AMD_BRANCH = 3
NATIVE_LANES = 32
# On gfx9 a wave gets its turn in every fourth cycle, by when most results are there.
GFX9_TURN = 4

AMD_REGISTER = re.compile(r"\b(?:([sv])(?:(\d+)|\[(\d+):(\d+)\])|(vcc|exec|m0))")
AMD_WAIT = re.compile(r"(vmcnt|lgkmcnt|expcnt)\((\d+)\)")
AMD_COUNTERS = ("vmcnt", "vscnt", "lgkmcnt", "expcnt")


class AmdOpcode(NamedTuple):
    unit: str
    busy: int = 1  # Cycles for which 32 lanes keep the unit.
    latency: int = 0
    counter: str = ""  # Which s_waitcnt awaits it; without one, its readers do.
    results: int = 0  # Leading operands that it writes.


# The first pattern that matches decides.
AMD_OPCODES = {
    r"s_(buffer_)?load": AmdOpcode("scalar", 1, SCALAR_LOAD, "lgkmcnt"),
    r"s_c?branch|s_sendmsg": AmdOpcode("branch", AMD_BRANCH),
    r"s_(waitcnt|clause|nop|barrier|endpgm|setprio|setreg)": AmdOpcode("scalar"),
    r"s_(set_)?inst_prefetch|s_(round|denorm)_mode": AmdOpcode("scalar"),
    r"s_(bit)?cmp": AmdOpcode("scalar", 1, SCALAR_ALU),
    r"s_": AmdOpcode("scalar", 1, SCALAR_ALU, results=1),
    r"ds_": AmdOpcode("lds", 1, LDS, "lgkmcnt"),
    r"exp$": AmdOpcode("export", 1, EXPORT, "expcnt"),
    r"lds_param": AmdOpcode("lds", 1, LDS, "expcnt"),
    r"buffer_(gl|wbinv)": AmdOpcode("memory"),
    r"[a-z]+_store": AmdOpcode("memory", 1, VECTOR_MEMORY, "vscnt"),
    r"(t?buffer|global|flat|scratch|image)_": AmdOpcode("memory", 1, VECTOR_MEMORY, "vmcnt"),
    r"v_cmpx": AmdOpcode("vector", 1, VECTOR_ALU),
    r"v_\w+_f64": AmdOpcode("vector", 16, DOUBLE, results=1),
    r"v_(rcp|rsq|sqrt|exp|log|sin|cos)_": AmdOpcode("special", 4, TRANSCENDENTAL, results=1),
    r"v_mul_(lo|hi)_[iu]32(_e64)?$|v_mad_[iu]64": AmdOpcode("vector", 4, QUARTER_RATE, results=1),
    r"v_\w+_[biu]64": AmdOpcode("vector", 2, VECTOR_ALU + 1, results=1),
    r"v_\w+_co_|v_div_scale": AmdOpcode("vector", 1, VECTOR_ALU, results=2),
    r"v_": AmdOpcode("vector", 1, VECTOR_ALU, results=1),
}


@functools.cache
def amd_opcode(name: str) -> tuple[AmdOpcode, tuple[str, ...], tuple[str, ...]]:
    """With the registers that it reads, and those that it writes, without naming them."""
    opcode = next((row for pattern, row in AMD_OPCODES.items() if re.match(pattern, name)), None)
    if not opcode:
        raise Error(f"the latency model lacks {name}")
    hidden_reads = {"scc": r"s_(cselect|cmov|addc|subb|cbranch_scc)", "vcc": "s_cbranch_vcc"}
    hidden_reads["exec"] = r"[^s]|s_cbranch_exec|scratch"
    hidden_writes = {"scc": r"s_(?!mov|mul|cselect|pack)", "exec": r"v_cmpx|s_\w+exec_"}
    reads, writes = (
        tuple(register for register, pattern in table.items() if re.match(pattern, name))
        for table in (hidden_reads, hidden_writes)
    )
    return opcode, reads, writes


@functools.cache
def amd_registers(operand: str) -> tuple[str, ...]:
    found = AMD_REGISTER.search(operand)
    if not found:
        return ()
    file, single, first, last, special = found.groups()
    if special or single:
        return (special or file + single,)
    return tuple(f"{file}{number}" for number in range(int(first), int(last) + 1))


class AmdWave:
    """gfx10.3: ALU results are interlocked, and memory is awaited by counting what is in flight."""

    store_counter = "vscnt"

    def __init__(self, wave_size: int) -> None:
        self.now = 0
        self._halves = wave_size // NATIVE_LANES
        # The cycle at which each register is written, and each unit is free.
        self._ready: dict[str, int] = collections.defaultdict(int)
        self._in_flight: dict[str, list[int]] = {counter: [] for counter in AMD_COUNTERS}

    def _wait(self, counter: str, allowed: int) -> None:
        pending = self._in_flight[counter]
        if (count := len(pending) - allowed) > 0:
            self.now = max(self.now, *pending[:count])
            del pending[:count]

    def _issue_wait(self, name: str, text: str) -> None:
        if name == "s_waitcnt":
            for counter, allowed in AMD_WAIT.findall(text):
                self._wait(counter, int(allowed))
        elif name == "s_waitcnt_vscnt":
            self._wait("vscnt", int(text.split()[-1], 0))
        elif name == "s_nop":
            self.now += int(text, 0)
        elif name == "s_endpgm":
            for counter in AMD_COUNTERS:
                self._wait(counter, 0)

    def issue(self, line: str) -> None:
        name, _, text = line.partition(" ")
        (unit, busy, latency, counter, results), reads, writes = amd_opcode(name)
        if not latency:
            self._issue_wait(name, text)
        ready = self._ready
        operands = [amd_registers(operand) for operand in text.split(", ")]
        start = max(self.now, ready[unit])
        for registers in (reads, *operands):
            for register in registers:
                if ready[register] > start:
                    start = ready[register]
        start = self._occupy(name, unit, start, busy)
        if counter:
            if name.startswith("s_buffer") and operands[2]:
                latency = INDEXED_SCALAR_LOAD
            elif counter == "vscnt" or (
                counter == "vmcnt" and "_atomic" in name and " glc" not in text
            ):
                counter = self.store_counter
            self._in_flight[counter].append(start + latency)
        elif latency:
            self._write((writes, *operands[:results]), start + latency)

    def _occupy(self, name: str, unit: str, start: int, busy: int) -> int:
        """Returns when its last lanes start."""
        if unit not in ("scalar", "branch"):
            start += busy * (self._passes(name) - 1)
        self.now = start + 1
        self._ready[unit] = start + busy
        return start

    def _passes(self, name: str) -> int:
        return self._halves

    def _write(self, results: tuple[tuple[str, ...], ...], cycle: int) -> None:
        for registers in results:
            for register in registers:
                self._ready[register] = cycle


class Gfx9Wave(AmdWave):
    """An instruction keeps the wave until its result is there, and stores count with loads."""

    store_counter = "vmcnt"

    def _issue_wait(self, name: str, text: str) -> None:
        if name == "s_nop":
            self.now += GFX9_TURN * int(text, 0)
        else:
            super()._issue_wait(name, text)

    def _occupy(self, name: str, unit: str, start: int, busy: int) -> int:
        self.now = start + GFX9_TURN * (1 if unit == "branch" else busy)
        return start

    def _write(self, results: tuple[tuple[str, ...], ...], cycle: int) -> None:
        pass


class Gfx11Wave(AmdWave):
    """A second ALU takes the other half of a pair, or of a simple instruction of a wave64. A wave
    that is alone gains nothing from s_delay_alu, and pays nothing for it."""

    def __init__(self, wave_size: int) -> None:
        super().__init__(wave_size)
        self._vectors_written = 0

    def issue(self, line: str) -> None:
        if line.startswith("s_delay_alu"):
            return
        if line.startswith("v_dual"):
            self._issue_pair(line)
            return
        if line.startswith("v_interp"):
            allowed = re.search(r"wait_exp:(\d)", line)
            self._wait("expcnt", int(allowed[1]) if allowed else 0)
        super().issue(line)

    def _issue_pair(self, line: str) -> None:
        halves = [half.partition(" ")[2].split(", ") for half in line.split(" :: ")]
        reads = [operand for half in halves for operand in half] + ["vcc"] * ("cndmask" in line)
        super().issue("v_mov_b32 " + ", ".join(reads))
        self._write((amd_registers(halves[1][0]),), self._ready[halves[0][0]])

    def _issue_wait(self, name: str, text: str) -> None:
        if name != "s_waitcnt_depctr":
            super()._issue_wait(name, text)
        elif waits_for_vector_results(text):
            self.now = max(self.now, self._vectors_written)

    def _passes(self, name: str) -> int:
        return 1 if is_on_both_alus(name) else self._halves

    def _write(self, results: tuple[tuple[str, ...], ...], cycle: int) -> None:
        self._vectors_written = max(self._vectors_written, cycle)
        super()._write(results, cycle)


def waits_for_vector_results(counts: str) -> bool:
    return "va_vdst(0)" in counts if counts.startswith("depctr") else int(counts, 0) >> 12 == 0


@functools.cache
def is_on_both_alus(name: str) -> bool:
    simple = r"v_((fma\w*|mul|add|sub\w*|min|max)_f(16|32)|(mov|cndmask)_b32)(_e32|_e64)?"
    return bool(re.fullmatch(simple, name))


def amd_cycles(wave: type[AmdWave], lines: Lines, wave_size: int) -> int:
    return one_trip(wave(wave_size), nest(lines), 0)


def amd_instructions(lines: Lines) -> int:
    """A dual-issued pair is one. Leaves out the nops with which RADV aligns its loops, and so the
    single wait states of both drivers."""
    return sum(line[-1] != ":" and line != "s_nop 0" for line in lines)


# Adreno. Slots until a result that (ss) awaits, and cycles until one that (sy) awaits:
SPECIAL_OR_LOCAL, SHARED_REGISTER = 10, 6
CONSTANT_LOAD, TEXTURE, BUFFER = 32, 64, 140
FIBERS_PER_CYCLE = 64
# Stands for a sample that the hardware starts before the shader.
PREFETCH = "@tex"

ADRENO_INSTRUCTION = re.compile(r"((?:\(\w+\) ?)*)(\S+) ?(.*)")
# The first pattern that matches decides.
ADRENO_OPCODES = {
    r"h?(rcp|rsq|sqrt|log2|exp2|sin|cos)$": ("ss", SPECIAL_OR_LOCAL),
    r"ldl|ldlw|shfl|resinfo|getfiberid|stc|atomic\.(?![bgs]\.)": ("ss", SPECIAL_OR_LOCAL),
    r"ldc": ("sy", CONSTANT_LOAD),
    r"ldg|ldib|ldp|atomic": ("sy", BUFFER),
    r"i?sam|gather4|get(size|info|lod|buf)|ds[xy]|quad_shuffle|brcst": ("sy", TEXTURE),
}
SEVERAL_MOVES = {"swz": 2, "gat": 4, "sct": 4}
SHARED_RESULT = re.compile(r"h?r(4[89]|5[0-5])\.")


class AdrenoInstruction(NamedTuple):
    slots: int
    awaits: tuple[str, ...]
    flag: str  # That awaits its result, if any does.
    latency: int


@functools.cache
def adreno_opcode(name: str) -> tuple[str, int]:
    rows = (row for pattern, row in ADRENO_OPCODES.items() if re.match(pattern, name))
    return next(rows, ("", 0))


@functools.cache
def adreno_flags(text: str) -> tuple[int, tuple[str, ...]]:
    slots = 1 + sum(map(int, re.findall(r"(?:rpt|nop)(\d)", text)))
    return slots, tuple(flag for flag in ("ss", "sy") if f"({flag})" in text)


@functools.cache
def adreno_instruction(line: str) -> AdrenoInstruction:
    if line == PREFETCH:
        return AdrenoInstruction(0, (), "sy", TEXTURE)
    parts = ADRENO_INSTRUCTION.match(line)
    assert parts
    flags, name, operands = parts.groups()
    slots, awaits = adreno_flags(flags)
    if name in ("bary.f", "flat.b") and slots == 1:
        # Their nops are printed as the (r) bits that hold them.
        _, low, high = operands.split(", ")
        slots += ("(r)" in low) + 2 * ("(r)" in high)
    slots += SEVERAL_MOVES.get(name.partition(".")[0], 1) - 1
    flag, latency = adreno_opcode(name)
    if not flag and SHARED_RESULT.match(operands):
        flag, latency = "ss", SHARED_REGISTER
    return AdrenoInstruction(slots, awaits, flag, latency)


class AdrenoWave:
    """a6xx: the code itself holds the ALU's delays, and a flag awaits all results of its kind."""

    def __init__(self, wave_size: int) -> None:
        self.now = 0
        self._slot = wave_size // FIBERS_PER_CYCLE
        self._ready = {"ss": 0, "sy": 0}

    def issue(self, line: str) -> None:
        slots, awaits, flag, latency = adreno_instruction(line)
        for awaited in awaits:
            self.now = max(self.now, self._ready[awaited])
        self.now += slots * self._slot
        if flag:
            cycles = latency * self._slot if flag == "ss" else latency
            self._ready[flag] = max(self._ready[flag], self.now + cycles)


def without_preamble(lines: Lines) -> Lines:
    """The preamble runs once in a draw or a dispatch, and not in every wave."""
    ends = [index for index, line in enumerate(lines) if line.endswith("shpe")]
    if not ends:
        return lines
    return [line for line in lines[: ends[-1]] if line == PREFETCH] + lines[ends[-1] + 1 :]


def adreno_cycles(lines: Lines, wave_size: int) -> int:
    return one_trip(AdrenoWave(wave_size), nest(without_preamble(lines)), 0)


def adreno_instructions(lines: Lines) -> int:
    """Repeats and nops count."""
    body = without_preamble(lines)
    return sum(adreno_instruction(line).slots for line in body if line[-1] != ":")
