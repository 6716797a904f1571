"""Runs scoriac as a user would. Takes its path and that of glslangValidator."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCORIAC, GLSLANG = map(os.path.abspath, sys.argv[1:3])

SOURCE = """#version 450
layout(local_size_x = 64) in;
layout(constant_id = 1) const int kCount = 1111;
layout(constant_id = 2) const float kScale = 1.25;
layout(set = 3, binding = 7) uniform Factor { float factor; } factors[3];
layout(set = 3, binding = 9) buffer Data { int count; float values[]; };
void main() {
  count = kCount;
  values[gl_GlobalInvocationID.x] = kScale * factors[2].factor;
}
"""

PAIR = {
    "vert": """#version 450
layout(location = 0) in vec4 position;
layout(location = 3) out vec2 place;
void main() { gl_Position = position; place = position.xy; }
""",
    "frag": """#version 450
layout(binding = 2) uniform sampler2D picture;
layout(location = 3) in vec2 place;
layout(location = 0) out vec4 color;
void main() { color = texture(picture, place); }
""",
}


class ScoriacTest(unittest.TestCase):
    def setUp(self):
        directory = tempfile.TemporaryDirectory()
        self.addCleanup(directory.cleanup)
        self.folder = Path(directory.name)
        (self.folder / "a.comp").write_text(SOURCE)
        command = [GLSLANG, "--quiet", "-V", "a.comp", "-o", "a.spv"]
        subprocess.run(command, cwd=self.folder, check=True)
        self.module = (self.folder / "a.spv").read_bytes()

    def scoriac(self, *arguments, status=0, stdin=b"", target="gfx1030", **variables):
        environment = {k: v for k, v in os.environ.items() if not k.startswith("SCORIA_")}
        result = subprocess.run(
            [SCORIAC, "--target", target, *arguments],
            cwd=self.folder,
            env=environment | variables,
            input=stdin,
            capture_output=True,
        )
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def test_each_kind_of_text(self):
        marks = {
            "spirv": b"OpEntryPoint",
            "nir": b"store_buffer",
            "ir": b"logical_begin",
            "asm": b"s_endpgm",
            "stats": b"VGPRs",
        }
        for kind, mark in marks.items():
            result = self.scoriac("--emit", kind, "a.spv")
            self.assertIn(mark, result.stdout, kind)
            self.assertEqual(result.stderr, b"", kind)

    def test_binary_is_the_same_through_files_and_pipes(self):
        self.assertEqual(self.scoriac("--emit", "bin", "-o", "a b.bin", "a.spv").stdout, b"")
        code = (self.folder / "a b.bin").read_bytes()
        self.assertIn(bytes.fromhex("000081bf"), code)  # s_endpgm
        self.assertEqual(self.scoriac("--emit", "bin", "-", stdin=self.module).stdout, code)

    def test_names_ignore_case_and_unknown_ones_list_the_valid(self):
        plain = self.scoriac("a.spv").stdout
        self.assertEqual(self.scoriac("--emit", "ASM", "a.spv", target=" GFX1030").stdout, plain)
        self.assertRegex(self.scoriac("a.spv", target="gfx1", status=2).stderr, b"'gfx1'.*gfx1030")
        self.assertIn(b"asm, bin", self.scoriac("--emit", "elf", "a.spv", status=2).stderr)

    def test_layout_gives_an_array_room_before_the_next_binding(self):
        nir = self.scoriac("--emit", "nir", "a.spv").stdout
        self.assertRegex(nir, rb"load_table %\d+, 32\b")
        self.assertRegex(nir, rb"load_table %\d+, 48\b")

    def test_specialization(self):
        self.assertIn(b"0x457", self.scoriac("a.spv").stdout)
        text = self.scoriac("--spec", "1=7", "--spec", "1=-70000", "--spec", "2=3.0", "a.spv")
        self.assertIn(b"0xfffeee90", text.stdout)
        self.assertIn(b"0x40400000", text.stdout)
        for bad in ("1", "1=", "x=1", "1=4294967296", "1=1.5x"):
            self.assertIn(bad.encode(), self.scoriac("--spec", bad, "a.spv", status=2).stderr)

    def test_entry_point(self):
        error = self.scoriac("--entry", "other", "a.spv", status=1).stderr
        self.assertRegex(error, b"^a.spv: .*other")

    def test_bad_files_are_named_with_the_cause(self):
        (self.folder / "empty.spv").write_bytes(b"")
        (self.folder / "cut.spv").write_bytes(self.module[:-8])
        (self.folder / "text.spv").write_bytes(b"#version 450" * 4)
        for name in ("missing.spv", "empty.spv", "cut.spv", "text.spv", "."):
            error = self.scoriac(name, status=1).stderr.decode()
            self.assertRegex(error, f"^{name}: .+\n$")

    def test_failure_makes_no_output_and_keeps_an_old_one(self):
        self.scoriac("-o", "new.s", "a.spv", "missing.spv", status=1)
        self.assertFalse((self.folder / "new.s").exists())
        (self.folder / "old.s").write_text("old")
        self.scoriac("-o", "old.s", "missing.spv", status=1)
        self.assertEqual((self.folder / "old.s").read_text(), "old")
        self.assertRegex(self.scoriac("-o", "no/a.s", "a.spv", status=1).stderr, b"^no/a.s: ")

    def test_several_files_go_on_after_a_failure(self):
        result = self.scoriac("a.spv", "missing.spv", "-", stdin=self.module, status=1)
        text = self.scoriac("a.spv").stdout
        self.assertEqual(result.stdout, b"; a.spv\n" + text + b"; <stdin>\n" + text)
        self.scoriac("--emit", "bin", "a.spv", "a.spv", status=2)

    def test_a_fragment_shader_is_linked_with_the_vertex_shader_before_it(self):
        for stage, source in PAIR.items():
            (self.folder / f"a.{stage}").write_text(source)
            command = [GLSLANG, "--quiet", "-V", f"a.{stage}", "-o", stage]
            subprocess.run(command, cwd=self.folder, check=True)
        text = self.scoriac("vert", "frag", "a.spv").stdout
        self.assertRegex(text, rb"(?s)^; vert\n.*pos0.*; frag\n.*image_sample.*; a.spv\n")
        self.assertIn(b"param0", text)
        self.assertNotIn(b"param0", self.scoriac("vert").stdout)
        code = self.scoriac("--emit", "bin", "vert", "frag").stdout
        self.assertGreaterEqual(code.count(bytes.fromhex("000081bf")), 2)  # s_endpgm
        self.assertRegex(self.scoriac("frag", "vert", status=1).stderr, b"^frag: .*vertex shader")

    def test_debug_variables(self):
        self.assertIn(b"store_buffer", self.scoriac("a.spv", SCORIA_DEBUG="nir").stderr)
        result = self.scoriac("a.spv", SCORIA_DEBUG="asm", SCORIA_DUMP_DIR="dumps")
        (dump,) = (self.folder / "dumps").iterdir()
        self.assertEqual(dump.read_bytes(), result.stdout)
        self.assertEqual(result.stderr, b"")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
