"""Runs clang-tidy, and remembers which sources were clean.

A verdict is keyed by all that decides it: the tool, its settings, the compile command, and the
contents of the source and of every header that it reads. Checkouts therefore share verdicts.
"""

import functools
import hashlib
import json
import re
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from .command import CORES, ROOT, build, build_folder, cache_folder, output_of

# Older versions also run each check over the system headers. The compile commands are GCC's.
TIDY = ["clang-tidy-22", "--quiet", "--extra-arg=-Wno-unknown-warning-option"]
# As in src/capi/meson.build.
FOR_RAPIDJSON = [
    "--extra-arg=-fdelayed-template-parsing",
    "--extra-arg=-Wno-delayed-template-parsing-in-cxx20",
]


@dataclass(frozen=True)
class Verdict:
    inputs: list[Path]
    complaints: str
    remembered: bool


def generate_headers() -> None:
    build("build.ninja")
    targets = output_of("ninja", "-C", build_folder(), "-t", "targets", "all")
    if headers := re.findall(r"^(\S+\.(?:h|inc)): CUSTOM_COMMAND", targets, re.MULTILINE):
        build(*headers)


def compile_commands() -> dict[Path, list[str]]:
    """For each source, the compiler and its flags, without those about output."""
    commands = {}
    for entry in json.loads((build_folder() / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        flags = words[: words.index("-MD")]
        commands[(build_folder() / entry["file"]).resolve()] = flags[flags[0].endswith("ccache") :]
    return commands


@functools.cache
def resolve(name: str) -> Path:
    return (build_folder() / name).resolve()


@functools.cache
def digest_of(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def inputs_of(source: Path, command: list[str]) -> list[Path]:
    rule = output_of(*command, "-M", "-MT", "target", source, cwd=build_folder())
    return [resolve(name) for name in shlex.split(rule.replace("\\\n", " "))[1:]]


def judge(source: Path, command: list[str], settings: str) -> Verdict:
    inputs = inputs_of(source, command)
    flags = " ".join(command[1:]).replace(str(build_folder()), "").replace(str(ROOT), "")
    key = "\n".join([settings, flags, *map(digest_of, inputs)])
    mark = cache_folder("tidy") / hashlib.sha256(key.encode()).hexdigest()
    if mark.exists():
        return Verdict(inputs, "", remembered=True)
    more = FOR_RAPIDJSON if any(file.match("rapidjson/document.h") for file in inputs) else []
    done = subprocess.run(
        [*TIDY, *more, "-p", build_folder(), source], capture_output=True, text=True
    )
    if done.returncode != 0:
        complaints = done.stdout or f"{source}: clang-tidy failed\n{done.stderr}"
        print(complaints, flush=True)
        return Verdict(inputs, complaints, remembered=False)
    mark.touch()
    return Verdict(inputs, "", remembered=False)


def passes(files: list[Path], whole_tree: bool) -> bool:
    """A header is checked through the sources that include it."""
    generate_headers()
    cache_folder("tidy").mkdir(parents=True, exist_ok=True)
    commands = compile_commands()
    settings = " ".join(TIDY) + output_of(TIDY[0], "--version") + digest_of(ROOT / ".clang-tidy")
    sources = [file for file in files if file in commands]
    with ThreadPoolExecutor(CORES) as pool:
        verdicts = list(pool.map(lambda file: judge(file, commands[file], settings), sources))

    seen = {file for verdict in verdicts for file in verdict.inputs}
    unseen = [file for file in files if file not in seen and (whole_tree or file.suffix != ".h")]
    for file in unseen:
        print(f"{file}: the build does not use it, so clang-tidy cannot check it")
    remembered = sum(verdict.remembered for verdict in verdicts)
    print(f"clang-tidy: {len(sources)} sources, {remembered} of them known to be clean")
    return not unseen and not any(verdict.complaints for verdict in verdicts)
