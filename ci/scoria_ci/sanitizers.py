"""Builds with Clang's sanitizers, each in a folder of its own within the ordinary build."""

import functools
import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from .command import ROOT, build_folder, output_of, run_script

LLVM_VERSION = 22
# Vulkan's enumerations hold any number, and so do those of a packet's fields.
ADDRESS = ("-fsanitize=address,undefined", "-fno-sanitize=enum", "-D_GLIBCXX_ASSERTIONS")
OPTIONS = {"UBSAN_OPTIONS": "print_stacktrace=1", "TSAN_OPTIONS": "halt_on_error=1"}


@functools.cache
def clang() -> str:
    run_script("install-packages", "build", "fuzz")
    return os.environ.get("SCORIA_FUZZ_CXX", f"clang++-{LLVM_VERSION}")


def set_up(name: str, flags: Sequence[str], compile_flags: Sequence[str] = ()) -> Path:
    """`flags` go to the linker too. The first report ends a program."""
    build = build_folder() / name
    if not (build / "build.ninja").exists():
        build.mkdir(parents=True, exist_ok=True)
        compile_flags = [*flags, *compile_flags, "-fno-sanitize-recover=all", "-gline-tables-only"]
        cached = "ccache " if shutil.which("ccache") else ""
        output_of(
            *("meson", "setup", build, ROOT, "-Dtests=enabled", "-Db_lundef=false"),
            "-Doptimization=1",
            *(f"-D{language}_args={compile_flags}" for language in ("c", "cpp")),
            *(f"-D{language}_link_args={list(flags)}" for language in ("c", "cpp")),
            env={"CXX": cached + clang(), "CC": clang().replace("clang++", "clang")},
            cwd=build,  # Meson's own checks may leave a profile there.
        )
    return build
