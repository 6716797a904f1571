"""The instructions that a7xx adds, as arguments of `group` in adreno/hw/isa/instructions.py."""

GROUPS = [
    ("copy_global", "<- r", "ldg.k=0", "sy buffer reads_memory writes_constants"),
    ("copy_shared", "<- - i", "stsc=1d", "ss writes_constants"),
    # The high digit stands where bar and fence have their suffixes.
    ("barrier", "<-", "ccinv=a5 lock=87 unlock=97", ""),
    ("alias", "r <- rci", "alias.tex=0", ""),
    ("alias", "r <- ci", "alias.rt=1", ""),
]
