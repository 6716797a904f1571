"""Runs scoriac on SPIR-V as a user would. Takes its path and that of glslangValidator."""

import os
import subprocess
import sys

from running import FIXTURE, VERTEX_SHADER, ScoriacCase, main

GLSLANG = os.path.abspath(sys.argv[2])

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
    "vert": VERTEX_SHADER,
    "frag": """#version 450
layout(binding = 2) uniform sampler2D picture;
layout(location = 3) in vec2 place;
layout(location = 0) out vec4 color;
void main() { color = texture(picture, place); }
""",
}


class ScoriacTest(ScoriacCase):
    def setUp(self):
        super().setUp()
        self.module = self.glslang("comp", SOURCE, "a.spv")

    def glslang(self, stage, source, output):
        path = self.folder / output
        path.parent.mkdir(parents=True, exist_ok=True)
        command = [GLSLANG, "--quiet", "-V", "--stdin", "-S", stage, "-o", path]
        subprocess.run(command, input=source.encode(), check=True)
        return path.read_bytes()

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
        (self.folder / "nothing").mkdir()
        for name in ("missing.spv", "empty.spv", "cut.spv", "text.spv", "nothing"):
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
            self.glslang(stage, source, stage)
        text = self.scoriac("vert", "frag", "a.spv").stdout
        self.assertRegex(text, rb"(?s)^; vert\n.*pos0.*; frag\n.*image_sample.*; a.spv\n")
        self.assertIn(b"param0", text)
        self.assertNotIn(b"param0", self.scoriac("vert").stdout)
        code = self.scoriac("--emit", "bin", "vert", "frag").stdout
        self.assertGreaterEqual(code.count(bytes.fromhex("000081bf")), 2)  # s_endpgm
        self.assertRegex(self.scoriac("frag", "vert", status=1).stderr, b"^frag: .*vertex shader")

    def test_a_folder_pairs_stages_by_name_and_passes_over_other_files(self):
        vertex, fragment = (self.glslang(stage, PAIR[stage], stage) for stage in PAIR)
        files = {
            "a.vert.spv": vertex,
            "deep/b.frag.spv": fragment,
            "deep/b.vert.spv": vertex,
            "deep/Invert_PS.SPV": fragment,
            "deep/Invert_VS.SPV": vertex,
            "deep/c.capture": FIXTURE.read_bytes(),
            "lone.frag.spv": fragment,
            "notes.txt": b"text",
            "z.spv": self.module,
        }
        for name, contents in files.items():
            self.write(f"in/{name}", contents)
        result = self.scoriac("--emit", "stats", "-j", "4", "--progress", "in", status=1)
        self.assertEqual(
            [line[5:] for line in result.stdout.decode().split("\n") if line.startswith("; in/")],
            ["a.vert.spv", "deep/Invert_VS.SPV", "deep/Invert_PS.SPV"]
            + ["deep/b.vert.spv", "deep/b.frag.spv"]
            + ["deep/c.capture#1", "deep/c.capture#2 vs", "deep/c.capture#2 fs", "z.spv"],
        )
        self.assertRegex(
            result.stderr, b"(?s)^1 of 7 .*7 of 7 pipelines\nin/lone.frag.spv: .*vertex"
        )
        serial = self.scoriac("--emit", "stats", "-j", "1", "in", status=1)
        self.assertEqual(serial.stdout, result.stdout)
        self.assertNotIn(b"pipelines", serial.stderr)

    def test_the_capture_of_a_module_has_the_derived_layout_and_the_options(self):
        options = ("--spec", "1=7", "--no-robustness")
        capture = self.scoriac("--emit", "capture", *options, "a.spv").stdout
        self.assertIn(b"descriptor set=3 binding=7 type=uniform_buffer count=3\n", capture)
        self.assertEqual(
            self.scoriac("--emit", "bin", "-", stdin=capture).stdout,
            self.scoriac("--emit", "bin", *options, "a.spv").stdout,
        )

    def test_debug_variables(self):
        self.assertIn(b"store_buffer", self.scoriac("a.spv", SCORIA_DEBUG="nir").stderr)
        result = self.scoriac("a.spv", SCORIA_DEBUG="asm", SCORIA_DUMP_DIR="dumps")
        (dump,) = (self.folder / "dumps").iterdir()
        self.assertEqual(dump.read_bytes(), result.stdout)
        self.assertEqual(result.stderr, b"")


if __name__ == "__main__":
    main()
