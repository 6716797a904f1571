"""What the tests of scoriac share. Its path is their first argument."""

import os
import subprocess
import sys
import tempfile
import unittest
import zlib
from pathlib import Path

SCORIAC = os.path.abspath(sys.argv[1])
FIXTURE = Path(__file__).resolve().with_name("version1.capture")
ENVIRONMENT = {key: value for key, value in os.environ.items() if not key.startswith("SCORIA_")}

VERTEX_SHADER = """#version 450
layout(location = 0) in vec4 position;
layout(location = 3) out vec2 place;
void main() { gl_Position = position; place = position.xy; }
"""

# Ways in which editors save the same text.
RESAVED = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "blank lines": lambda text: "\n" + text.replace("\n", "\n \t\n"),
    "no final newline": str.rstrip,
    "tabs at the ends": lambda text: text.replace("\n", "\t\n"),
}


class ScoriacCase(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        directory = tempfile.TemporaryDirectory()
        self.addCleanup(directory.cleanup)
        self.folder = Path(directory.name)

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        if seeds := os.environ.get("SCORIA_TEST_KEEP_INPUTS"):  # For tests/fuzz/seeds.py.
            data = path.read_bytes()
            Path(seeds, f"{zlib.crc32(data):08x}{path.suffix}").write_bytes(data)
        return name

    def scoriac(self, *arguments, status=0, stdin=b"", target="gfx1030", **variables):
        result = subprocess.run(
            [SCORIAC, *(["--target", target] if target else []), *arguments],
            cwd=self.folder,
            env=ENVIRONMENT | variables,
            input=stdin,
            capture_output=True,
        )
        self.assertEqual(result.returncode, status, result.stderr)
        return result


def main():
    unittest.main(argv=sys.argv[:1])
