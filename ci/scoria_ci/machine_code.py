"""Reads the drivers' listings with other people's assemblers and disassemblers."""

import functools
import re
import shutil
import struct
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from . import latency
from .command import Error, build, mesa_folder, output_of, run_script
from .latency import Lines


@dataclass(frozen=True)
class Isa:
    # The instructions and labels of a listing, as the driver wrote them.
    lines: Callable[[str], Lines]
    # These take the GPU's name, many listings and their wave size, since tools are slow to start.
    # The first gives each listing's bytes, and the second what an outside disassembler reads there.
    assemble: Callable[[str, list[str], int], list[bytes]]
    disassemble: Callable[[str, list[str], int], list[Lines]]
    instructions: Callable[[Lines], int]
    cycles: Callable[[Lines, int], int]


def uncommented(listing: str) -> Lines:
    lines = (line.partition(";")[0].strip() for line in listing.splitlines())
    return [line for line in lines if line]


def amd_code(listing: str) -> str:
    """Without padding and constant data, and with the repeats that RADV abbreviates."""
    code = listing.partition("s_code_end")[0].partition("/* constant data */")[0]
    code = re.split(r"(?<=s_endpgm)[^\n]*\n\s*\.long ", code)[0]  # gfx9 has no padding.
    pieces = re.split(r"\t\(then repeated (\d+) times\)\n", code)
    for index in range(1, len(pieces), 2):
        pieces[index] = pieces[index - 1].splitlines(keepends=True)[-1] * int(pieces[index])
    return "".join(pieces)


def amd_lines(listing: str) -> Lines:
    """Where Scoria prints words, because llvm-mc would choose others, a comment has the text."""
    return uncommented(re.sub(r"(?m)^ *\.long [^;\n]*; ", "", amd_code(listing)))


@dataclass(frozen=True)
class AmdGeneration:
    wave: type[latency.AmdWave]
    llvm_version: int = 19
    llvm_features: str = ""


AMD_GENERATIONS = {
    "gfx9": AmdGeneration(latency.Gfx9Wave),
    "gfx10": AmdGeneration(latency.AmdWave),
    # Earlier versions cannot read the halves of its registers.
    "gfx11": AmdGeneration(latency.Gfx11Wave, 22, ",+real-true16"),
}


def amd_generation(gpu: str) -> AmdGeneration:
    """The last two characters of LLVM's name tell the chips of a generation apart."""
    return AMD_GENERATIONS[gpu[:-2]]


def llvm_tool(name: str, gpu: str, wave_size: int) -> list[str]:
    generation = amd_generation(gpu)
    program = f"{name}-{generation.llvm_version}"
    if not shutil.which(program):
        run_script("install-packages", "bench")
    features = f"+wavefrontsize{wave_size}{generation.llvm_features}"
    return [program, f"--mcpu={gpu}", f"--mattr={features}"]


def llvm_mc(gpu: str, wave_size: int, source: list[str], elf: Path) -> None:
    command = [*llvm_tool("llvm-mc", gpu, wave_size), "-triple=amdgcn", "-filetype=obj"]
    output_of(*command, "-o", elf, stdin="\n".join(source) + "\n")


def amd_source(listing: str, index: int) -> str:
    """RADV's listing shows each instruction's words. Scoria's assembles, given its own labels."""
    if listing.startswith("BB0:"):
        words = "".join(re.findall(r"(?m);((?: [0-9a-f]{8})+)$", listing)).split()
        return ".long" + ",".join(f" 0x{word}" for word in words)
    return re.sub(r"\bL(\d+)\b", rf".L{index}_\1", "\n".join(uncommented(listing)))


def assemble_amd(gpu: str, listings: list[str], wave_size: int) -> list[bytes]:
    source = [
        f".long end{index} - start{index}\nstart{index}:\n{amd_source(listing, index)}\nend{index}:"
        for index, listing in enumerate(listings)
    ]
    with tempfile.TemporaryDirectory() as folder:
        elf, text = Path(folder, "elf"), Path(folder, "text")
        llvm_mc(gpu, wave_size, source, elf)
        output_of("llvm-objcopy-19", "-O", "binary", "--only-section=.text", elf, text)
        data = text.read_bytes()
    codes, end = [], 0
    for _ in listings:
        start = end + 4
        end = start + struct.unpack_from("<I", data, end)[0]
        codes.append(data[start:end])
    return codes


def disassemble_amd(gpu: str, listings: list[str], wave_size: int) -> list[Lines]:
    source = [
        f"shader{index}:\n{amd_source(amd_code(listing), index)}"
        for index, listing in enumerate(listings)
    ]
    with tempfile.TemporaryDirectory() as folder:
        elf = Path(folder, "elf")
        llvm_mc(gpu, wave_size, source, elf)
        objdump = llvm_tool("llvm-objdump", gpu, wave_size)
        text = output_of(*objdump, "-d", "--symbolize-operands", elf)
    text = re.sub(r"(?m)^\w* ?<(L\d+)>:", r"\1:", text).replace("//", ";")
    shaders = [uncommented(part) for part in re.split(r"(?m)^\w+ <shader\d+>:", text)[1:]]
    if len(shaders) != len(listings) or not all("s_endpgm" in lines for lines in shaders):
        raise Error("llvm-objdump finds no s_endpgm in a listing")
    return shaders


def ir3_disasm() -> Path:
    return mesa_folder() / "turnip/build/src/freedreno/isa/ir3-disasm"


@functools.cache
def ir3_asm() -> Path:
    return build("ci/ir3_asm/ir3_asm")[0]


def without_empty_nops(listing: str) -> str:
    """ir3-disasm has no pattern for a dp4acc without nops, and complains in their place."""
    return re.sub(r"\(nop\) (dp4acc.*)\t; no field 'NOP'", r"\1", listing)


def adreno_code(listing: str) -> Lines:
    """The instructions and labels up to the last `end`, without Turnip's notes."""
    lines = uncommented(without_empty_nops(re.sub(r"(?m)^ *\d+\[\w+\]", "", listing)))
    lines = [line for line in lines if not line.startswith(("@", "Native code"))]
    ends = [index for index, line in enumerate(lines) if line == "end" or line.endswith(")end")]
    if not ends:
        raise Error("the listing has no end")
    return lines[: ends[-1] + 1]


def adreno_lines(listing: str) -> Lines:
    prefetches = re.findall(rf"(?m)^[;! ]*({latency.PREFETCH})", listing)
    return prefetches + adreno_code(listing)


def checked_adreno_bytes(gpu: str, listing: str) -> bytes:
    """Neither driver lists its words. So this assembles the listing, and takes the result only if
    ir3-disasm prints the same again. Unmatched and don't-care bits show as a difference."""
    lines = adreno_code(listing)
    with tempfile.NamedTemporaryFile() as file:
        output_of(ir3_asm(), gpu, file.name, stdin="\n".join(lines))
        theirs = output_of(ir3_disasm(), "-g", gpu.replace("a", "FD"), file.name)
        code = Path(file.name).read_bytes()
    theirs = without_empty_nops(theirs)
    if complaint := re.search(r".*;.*", theirs):
        raise Error(f"ir3-disasm complains: {complaint[0].strip()}")
    for line, their_line in zip(lines, adreno_code(theirs)):
        if line != their_line:
            raise Error(f"ir3-disasm reads '{line}' as '{their_line}'")
    return code


def assemble_adreno(gpu: str, listings: list[str], _: int) -> list[bytes]:
    return [checked_adreno_bytes(gpu, listing) for listing in listings]


def disassemble_adreno(gpu: str, listings: list[str], wave_size: int) -> list[Lines]:
    assemble_adreno(gpu, listings, wave_size)
    return [adreno_lines(listing) for listing in listings]


def amd(gpu: str) -> Isa:
    cycles = functools.partial(latency.amd_cycles, amd_generation(gpu).wave)
    return Isa(amd_lines, assemble_amd, disassemble_amd, latency.amd_instructions, cycles)


ADRENO = Isa(
    adreno_lines,
    assemble_adreno,
    disassemble_adreno,
    latency.adreno_instructions,
    latency.adreno_cycles,
)
