"""Reads the drivers' listings with other people's assemblers and disassemblers."""

import functools
import re
import tempfile
from pathlib import Path

from .command import Error, build, mesa_folder, output_of


def llvm_mc(gpu: str, wave_size: int) -> list[str]:
    return ["llvm-mc-19", "-triple=amdgcn", f"-mcpu={gpu}", f"-mattr=+wavefrontsize{wave_size}"]


def assemble_amd(gpu: str, listing: str, wave_size: int) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        elf, text = Path(folder, "elf"), Path(folder, "text")
        output_of(*llvm_mc(gpu, wave_size), "-filetype=obj", "-o", elf, stdin=listing)
        output_of("llvm-objcopy-19", "-O", "binary", "--only-section=.text", elf, text)
        return text.read_bytes()


def check_amd(gpu: str, listing: str, wave_size: int, code: bytes) -> None:
    if assemble_amd(gpu, listing, wave_size) != code:
        raise Error(f"llvm-mc makes other bytes of the listing in wave{wave_size}")


def count_amd(gpu: str, listing: str, wave_size: int) -> int:
    """RADV's listing shows each instruction's words, and Scoria's assembles."""
    words = " ".join(re.findall(r";((?: [0-9a-f]{8})+)$", listing, re.MULTILINE)).split()
    code = b"".join(int(word, 16).to_bytes(4, "little") for word in words)
    code = code or assemble_amd(gpu, listing, wave_size)
    text = output_of(*llvm_mc(gpu, wave_size), "-disassemble", stdin=" ".join(map(hex, code)))
    mnemonics = re.findall(r"^\s+([a-z]\w+)", text.partition("s_code_end")[0], re.MULTILINE)
    if "s_endpgm" not in mnemonics:
        raise Error("llvm-mc finds no s_endpgm in the listing")
    return len(mnemonics)


def ir3_disasm() -> Path:
    return mesa_folder() / "turnip/build/src/freedreno/isa/ir3-disasm"


@functools.cache
def ir3_asm() -> Path:
    return build("ci/ir3_asm/ir3_asm")[0]


def adreno_lines(listing: str) -> list[str]:
    """The instructions and labels up to the last `end`, without Turnip's notes."""
    lines = [re.sub(r"^ *\d+\[\w+\]", "", line).strip() for line in listing.splitlines()]
    lines = [line for line in lines if line and not line.startswith((";", "@", "Native code"))]
    ends = [index for index, line in enumerate(lines) if re.search(r"\bend$", line)]
    if not ends:
        raise Error("the listing has no end")
    return lines[: ends[-1] + 1]


def check_adreno(gpu: str, listing: str, _: int, code: bytes) -> None:
    """Unmatched and don't-care bits show as lines of their own, and so as a difference."""
    lines = adreno_lines(listing)
    size = 8 * sum(not line.endswith(":") for line in lines)
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(code[:size])
        theirs = output_of(ir3_disasm(), "-g", gpu.replace("a", "FD"), file.name)
    for line, their_line in zip(lines, adreno_lines(theirs)):
        # ir3-disasm has no pattern for a dp4acc without nops, and complains in their place.
        their_line = re.sub(r"\(nop\) (dp4acc.*)\t; no field 'NOP'$", r"\1", their_line)
        if line != their_line:
            raise Error(f"ir3-disasm reads '{line}' as '{their_line}'")


def count_adreno(gpu: str, listing: str, wave_size: int) -> int:
    """Neither driver lists its words, so this assembles the listing, and takes it only if both
    disassemblers print the same again. Repeats and nops count; a preamble does not."""
    lines = adreno_lines(listing)
    with tempfile.NamedTemporaryFile() as file:
        ours = output_of(ir3_asm(), file.name, stdin="\n".join(lines))
        check_adreno(gpu, listing, wave_size, Path(file.name).read_bytes())
    if adreno_lines(ours) != lines:
        raise Error("Scoria's disassembler reads the listing's code differently")
    body = "\n".join(line for line in lines if not line.endswith(":")).rpartition("shpe\n")[2]
    return len(body.splitlines()) + sum(map(int, re.findall(r"\((?:rpt|nop)(\d)\)", body)))
