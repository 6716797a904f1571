"""Dumps, their filters, replacement, and compiling on from edited text. Takes scoriac's path, that
of glslangValidator, and a GPU."""

import os
import re
import subprocess
import sys

from running import RESAVED, VERTEX_SHADER, ScoriacCase, main

GLSLANG, GPU = os.path.abspath(sys.argv[2]), sys.argv[3]
IR = "aco" if GPU.startswith("gfx") else "ir3"

SOURCES = {
    "comp": """#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint counts[]; };
void main() {
  uint total = 0;
  for (uint i = 0; i < 3; i++) total += counts[i] * 77777;
  for (uint i = 0; i < gl_LocalInvocationID.x; i++) total ^= counts[i];
  counts[gl_GlobalInvocationID.x] = total;
}
""",
    "vert": VERTEX_SHADER,
    "frag": """#version 450
layout(binding = 2) uniform sampler2D picture;
layout(location = 3) in vec2 place;
layout(location = 0) out vec4 color;
void main() { if (place.x < 0) discard; color = texture(picture, place); }
""",
}


class DumpsTest(ScoriacCase):
    def setUp(self):
        super().setUp()
        for stage in SOURCES:
            self.glslang(stage)
        self.runs = 0

    def glslang(self, stage, *flags):
        self.write(f"a.{stage}", SOURCES[stage])
        command = [GLSLANG, "--quiet", "-V", *flags, f"a.{stage}", "-o", stage]
        subprocess.run(command, cwd=self.folder, check=True)

    def run_on_gpu(self, *arguments, **options):
        return self.scoriac(*arguments, target=GPU, **options)

    def code(self, *files, **options):
        return self.run_on_gpu("--emit", "bin", *files, **options).stdout

    def dumps(self, flags, *files):
        self.runs += 1
        folder = self.folder / f"dumps{self.runs}"
        self.code(*(files or ["comp"]), SCORIA_DEBUG=flags, SCORIA_DUMP_DIR=str(folder))
        return sorted(folder.glob("*"))

    def steps(self, *arguments):
        return [path.name.partition("-")[2] for path in self.dumps(*arguments)]

    def forms(self):
        """One dump of each kind of text."""
        return {path.suffix: path for path in self.dumps("spirv,nir,ir,asm")}.values()

    def test_every_step_compiles_on_to_the_same_code(self):
        for files in (["comp"], ["vert", "frag"]):
            code, by_step = self.code(*files), {}
            for path in self.dumps("spirv,passes,nir,asm", *files):
                by_step.setdefault(path.name.partition("-")[2], []).append(path)
            whole = [paths for paths in by_step.values() if len(paths) == len(files)]
            self.assertGreater(len(whole), 10)
            for paths in whole:
                paths.sort(key=lambda path: ".fs." in path.name)
                self.assertEqual(self.code(*paths), code, paths)

    def test_filters(self):
        every = self.steps("passes")
        self.assertEqual(self.steps("Pass=Simplify"), ["simplify.nir"])
        changed = self.steps("changed")
        self.assertLess(set(changed), set(every))
        self.assertNotIn(f"spill.{IR}", changed)
        (difference,) = self.dumps("diff,pass=simplify")
        self.assertRegex(difference.read_text(), r"(?m)^-loop \{")
        (fragment,) = self.dumps("asm,fs", "vert", "frag")
        self.assertIn(".fs.", fragment.name)
        chosen = self.dumps(f"asm,shader={fragment.name[:6].upper()}", "vert", "frag")
        self.assertEqual([path.name for path in chosen], [fragment.name])

    def test_names_and_lines_reach_the_assembly_and_change_no_code(self):
        code = self.code("comp")
        for flag in ("-g", "-gVS"):
            self.glslang("comp", flag)
            text = self.run_on_gpu("comp").stdout.decode()
            self.assertRegex(text, r"; a\.comp:7: +for \(uint i = 0; i < gl_Local", flag)
            self.assertRegex(text, r"; .*counts\n", flag)
            self.assertEqual(self.code("comp"), code)

    def test_an_edited_dump_replaces_the_shader(self):
        for index, path in enumerate(self.forms()):
            edited = path.read_text().replace("77777", "77779").replace("0x12fd1", "0x12fd3")
            self.assertNotEqual(edited, path.read_text(), path.name)
            self.write(f"replace{index}/{path.name}", edited)
            result = self.run_on_gpu("--emit", "bin", "comp", SCORIA_REPLACE_DIR=f"replace{index}")
            self.assertIn(f"replaced by replace{index}/{path.name}".encode(), result.stderr)
            self.assertIn((77779).to_bytes(3, "little"), result.stdout, path.name)
            self.assertNotIn((77777).to_bytes(3, "little"), result.stdout, path.name)

    def test_two_replacements_for_one_shader_are_refused(self):
        folder = self.dumps("nir,asm")[0].parent
        error = self.run_on_gpu("comp", status=1, SCORIA_REPLACE_DIR=str(folder)).stderr
        self.assertRegex(error, rb"both .*\.nir and .*\.s would replace")

    def test_text_reads_the_same_however_it_was_saved(self):
        code = self.code("comp")
        resaved = RESAVED | {"tabs": lambda text: re.sub(r"(?m)^ +", "\t", text)}
        for path in self.forms():
            for way, resave in resaved.items():
                name = self.write(f"saved{path.suffix.upper()}", resave(path.read_text()))
                self.assertEqual(self.code(name), code, f"{path.name}: {way}")
            self.assertEqual(self.code("-", stdin=path.read_bytes()), code, path.name)

    def test_errors_name_the_line(self):
        for path in self.forms():
            lines = path.read_text().split("\n")
            name = self.write(f"bad{path.suffix}", "\n".join([*lines[:7], "nonsense", *lines[7:]]))
            self.assertRegex(self.run_on_gpu(name, status=1).stderr.decode(), f"^{name}:8: .+\n$")

    def test_a_dump_of_another_version_is_refused(self):
        for path in self.dumps("nir,ir,asm"):
            name = self.write(f"new{path.suffix}", path.read_text().replace("scoria 1", "scoria 9"))
            self.assertRegex(self.run_on_gpu(name, status=1).stderr.decode(), ":1: .*version 9")

    def test_named_passes_run_alone(self):
        (first,) = self.dumps("pass=vtn")
        self.assertEqual(first.read_text().count("loop {"), 2)
        result = self.run_on_gpu("--passes", "Simplify", first).stdout
        self.assertEqual(result.count(b"loop {"), 1)
        self.assertIn(b"simplify", self.run_on_gpu("--passes", "nope", first, status=2).stderr)

    def test_a_pass_can_be_skipped_and_rewrites_limited(self):
        nir = self.run_on_gpu("--emit", "nir", "comp", SCORIA_DEBUG="skip=simplify").stdout
        self.assertEqual(nir.count(b"loop {"), 2)
        (report,) = self.dumps("rewrites,limit=3")
        self.assertRegex(report.read_text(), r"rewrites: 3\nlast: \S")


if __name__ == "__main__":
    main()
