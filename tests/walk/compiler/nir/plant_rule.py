"""Generates the matcher as if the Python block of a page stood at the end of rules.py."""

import re
import sys
from pathlib import Path

import generate_matcher
from opt import rules

page = Path(sys.argv.pop(1)).read_text()
exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], vars(rules))
generate_matcher.main()
