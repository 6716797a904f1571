"""Checks the format and style of the C++, Python and shell code."""

import argparse
import subprocess
from pathlib import Path

from . import tidy
from .command import ROOT, Argument, cache_folder, output_of, run_script


def files_under(paths: list[Path]) -> list[Path]:
    """What git tracks or would add, named from the root."""
    listing = output_of(
        *("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"),
        *(path.resolve(strict=True) for path in paths),
        cwd=ROOT,
    )
    return sorted({Path(name) for name in listing.split("\0") if (ROOT / name).is_file()})


def language_of(file: Path) -> str:
    if file.suffix:
        return {".cpp": "c++", ".h": "c++", ".py": "python", ".sh": "shell"}.get(file.suffix, "")
    first_line = (ROOT / file).read_bytes().partition(b"\n")[0]
    if not first_line.startswith(b"#!"):
        return ""
    return "python" if b"python" in first_line else "shell"


def passes(command: list[Argument], files: list[Path]) -> bool:
    return not files or subprocess.run([*command, *files], cwd=ROOT).returncode == 0


def types_pass(files: list[Path]) -> bool:
    """Folder by folder, since generators may share a name. They import neighbours and src/hw."""
    sources = [file for file in files if file.parts[0] != "tests"]
    mypy: list[Argument] = ["mypy", "--strict", "--scripts-are-modules", "--no-error-summary"]
    caches = cache_folder("mypy")
    results = [
        passes(
            ["env", f"MYPYPATH={folder}:src/hw", *mypy, "--cache-dir", caches / folder],
            [file for file in sources if file.parent == folder],
        )
        for folder in sorted({file.parent for file in sources})
    ]
    return all(results)


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, help="files or folders (all)")
    parser.add_argument(
        "--no-tidy", action="store_true", help="leave out clang-tidy, which is slow"
    )
    options = parser.parse_args()

    run_script("install-packages", "lint")
    files = files_under(options.paths)
    cpp, python, shell = (
        [file for file in files if language_of(file) == language]
        for language in ("c++", "python", "shell")
    )
    results = {
        "clang-format": passes(["clang-format", "--dry-run", "--Werror"], cpp),
        "black": passes(["black", "--quiet", "--check", "--diff", "--line-length=100"], python),
        "flake8": passes(["flake8"], python),
        "mypy": types_pass(python),
        "shellcheck": passes(["shellcheck"], shell),
    }
    if cpp and not options.no_tidy:
        results["clang-tidy"] = tidy.passes([ROOT / file for file in cpp], not options.paths)
    failures = [name for name, passed in results.items() if not passed]
    print(f"lint: {', '.join(failures)} failed" if failures else "lint: clean")
    return not failures
