"""Fails unless the library exports exactly what its header declares. Takes nm and the library."""

import re
import subprocess
import sys
from pathlib import Path

HEADER = Path(__file__).resolve().parents[2] / "include/scoria/scoria.h"

listing = subprocess.check_output([sys.argv[1], "-D", "--defined-only", sys.argv[2]], text=True)
exported = {line.split()[-1].split("@")[0] for line in listing.splitlines() if " A " not in line}
declared = set(re.findall(r"(?m)^SCORIA_API [^(]*?(\w+)\(", HEADER.read_text()))
if exported != declared or not declared:
    sys.exit(f"missing: {sorted(declared - exported)}; extra: {sorted(exported - declared)}")
