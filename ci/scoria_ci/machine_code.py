"""Reads the drivers' listings with other people's assemblers and disassemblers."""

import re
import tempfile
from pathlib import Path

from .command import Error, output_of


def llvm_mc(gpu: str, wave_size: int) -> list[str]:
    return ["llvm-mc-19", "-triple=amdgcn", f"-mcpu={gpu}", f"-mattr=+wavefrontsize{wave_size}"]


def assemble_amd(gpu: str, listing: str, wave_size: int) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        elf, text = Path(folder, "elf"), Path(folder, "text")
        output_of(*llvm_mc(gpu, wave_size), "-filetype=obj", "-o", elf, stdin=listing)
        output_of("llvm-objcopy-19", "-O", "binary", "--only-section=.text", elf, text)
        return text.read_bytes()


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
