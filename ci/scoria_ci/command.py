"""Folders, the build, and running other programs."""

import argparse
import functools
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parents[2]
CORES = len(os.sched_getaffinity(0))

Argument = str | Path


class Error(Exception):
    """Ends the script with its message."""


def run_main(main: Callable[[], bool]) -> NoReturn:
    try:
        sys.exit(0 if main() else 1)
    except (Error, OSError) as error:
        sys.exit(f"{sys.argv[0]}: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def positive(text: str) -> int:
    """An argparse type."""
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def folder_from(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).resolve()


def build_folder() -> Path:
    return folder_from("SCORIA_BUILD_DIR", ROOT / "build")


def cache_folder(name: str) -> Path:
    user_cache = folder_from("XDG_CACHE_HOME", Path.home() / ".cache")
    return folder_from("SCORIA_CI_CACHE", user_cache / "scoria") / name


def output_of(
    *command: Argument,
    env: dict[str, str] | None = None,
    cwd: Path | None = None,
    stdin: str = "",
) -> str:
    """`env` is added to this process's environment. A failure is an Error with what it said."""
    done = subprocess.run(
        command, env=os.environ | (env or {}), cwd=cwd, input=stdin, capture_output=True, text=True
    )
    if done.returncode != 0:
        said = (done.stderr or done.stdout).rstrip()
        raise Error(f"{command[0]} ended with status {done.returncode}:\n{said}")
    return done.stdout


def run_script(name: str, *arguments: Argument) -> None:
    """Runs another script of ci/, whose output goes to standard error."""
    if subprocess.run([ROOT / "ci" / name, *arguments], stdout=sys.stderr).returncode != 0:
        raise Error(f"ci/{name} failed")


def conda_create(prefix: Path, *arguments: str) -> None:
    """Installs packages of conda-forge into a new folder."""
    if not shutil.which("micromamba"):
        raise Error("this needs micromamba: https://mamba.readthedocs.io")
    output_of("micromamba", "create", "-qy", "-c", "conda-forge", "-p", prefix, *arguments)


@functools.cache
def build(*targets: str) -> list[Path]:
    """Builds files, named from the build folder, and returns their paths."""
    run_script("build", *targets)
    return [build_folder() / target for target in targets]


def mesa_folder() -> Path:
    """Gets the stock drivers if they are not there."""
    folder = folder_from("SCORIA_MESA_DIR", cache_folder("mesa"))
    if not (folder / "turnip/icd.json").exists():
        run_script("get-mesa", folder)
    return folder
