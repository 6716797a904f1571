"""The instructions that a7xx adds, in the form that adreno/hw/isa/instructions.py describes."""

from instructions import group


def declare() -> None:
    group("copy_global", "<- r", "ldg.k=0", "sy buffer reads_memory writes_constants")
    group("copy_shared", "<- - i", "stsc=1d", "ss writes_constants")
    # The high digit stands where bar and fence have their suffixes.
    group("barrier", "<-", "ccinv=a5 lock=87 unlock=97")
    group("alias", "r <- rci", "alias.tex=0")
    group("alias", "r <- ci", "alias.rt=1")
