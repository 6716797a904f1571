"""Fails if a file of aco outside isel/ includes a nir header, directly or not."""

import re
import sys
from pathlib import Path

INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)


def chain_to_nir(source: Path, first: Path) -> list[Path] | None:
    chains = [[first]]
    seen = {first}
    for chain in chains:
        if source / "compiler/nir" in chain[-1].parents:
            return chain
        if not chain[-1].exists():
            continue  # A system header, or a generated one.
        for name in INCLUDE.findall(chain[-1].read_text()):
            beside = (chain[-1].parent / name).resolve()
            header = beside if beside.exists() else source / name
            if header not in seen:
                seen.add(header)
                chains.append([*chain, header])
    return None


def main() -> int:
    source = Path(sys.argv[1]).resolve()
    aco = source / "amd/aco"
    files = [path for path in sorted(aco.rglob("*")) if path.suffix in (".h", ".cpp")]
    chains = {path: chain for path in files if (chain := chain_to_nir(source, path))}
    faults = [chain for path, chain in chains.items() if aco / "isel" not in path.parents]
    for chain in faults:
        print(" includes ".join(str(path.relative_to(source)) for path in chain))
    if not chains:
        print("not even instruction selection was seen to include nir, so the check is broken")
    return 1 if faults or not chains else 0


if __name__ == "__main__":
    sys.exit(main())
