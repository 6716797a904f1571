"""The DXIL target, as LLVM 14 reads it. Takes scoriac, glslang, opt and the tests' shaders."""

import hashlib
import math
import random
import re
import struct
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
sys.path += [str(ROOT / "ci"), str(ROOT / "tests/tools")]

from running import FIXTURE, VERTEX_SHADER, ScoriacCase, main  # noqa: E402
from scoria_ci import narrow  # noqa: E402
from scoria_ci.dxil_spirv import VERIFY, bitcode_of, parts_of  # noqa: E402
from workgroup import Workgroup  # noqa: E402

GLSLANG, OPT, SHADERS = sys.argv[2], sys.argv[3], Path(sys.argv[4]).resolve()
HEAD = """#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_shader_subgroup_arithmetic : require
"""
WORDS = "layout(binding = 0) buffer Words { uint w[]; };"


def md5_of_blocks(data):
    """RFC 1321 without its padding."""
    state = [0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476]
    for block in struct.iter_unpack("<16I", data):
        a, b, c, d = state
        for i in range(64):
            mixed, word, turns = (
                (b & c | ~b & d, i, (7, 12, 17, 22)),
                (d & b | ~d & c, 5 * i + 1, (5, 9, 14, 20)),
                (b ^ c ^ d, 3 * i + 5, (4, 11, 16, 23)),
                (c ^ (b | ~d), 7 * i, (6, 10, 15, 21)),
            )[i // 16]
            total = (a + mixed + int(abs(math.sin(i + 1)) * 2**32) + block[word % 16]) % 2**32
            turned = total << turns[i % 4] | total >> (32 - turns[i % 4])
            a, b, c, d = d, (b + turned) % 2**32, b, c
        state = [(old + new) % 2**32 for old, new in zip(state, (a, b, c, d))]
    return struct.pack("<4I", *state)


def container_hash(data):
    """The "retail hash" of Microsoft's proposal INF-0004."""
    whole = len(data) // 64 * 64
    tail, length = data[whole:] + b"\x80", struct.pack("<I", len(data) * 8)
    last = (
        tail.ljust(64, b"\0") + length + bytes(56)
        if len(tail) > 56
        else length + tail.ljust(56, b"\0")
    )
    return md5_of_blocks(data[:whole] + last + struct.pack("<I", len(data) * 2 + 1))


class DxilCase(ScoriacCase):
    def glsl(self, source, stage="comp"):
        command = [GLSLANG, "--target-env", "vulkan1.2", "--stdin", "-S", stage, "-o", "a.spv"]
        done = subprocess.run(
            command, cwd=self.folder, input=source, text=True, capture_output=True
        )
        self.assertEqual(done.returncode, 0, done.stdout)
        return "a.spv"

    def shader(self, declarations, body):
        return self.glsl(f"{HEAD}{declarations}\nvoid main() {{ {body} }}\n")

    def dxil(self, file, model="6.2", emit="bin", *more, **options):
        arguments = ("--shader-model", model, "--emit", emit, *more, file)
        return self.scoriac(*arguments, target="dxil", **options)

    def verified(self, module):
        """Bitcode or text, as LLVM prints it."""
        done = subprocess.run([OPT, *VERIFY, "-S"], input=module, capture_output=True)
        self.assertEqual((done.returncode, done.stderr), (0, b""))
        return done.stdout.decode()

    def text(self, file, model="6.2"):
        return self.verified(bitcode_of(self.dxil(file, model).stdout))


class Container(DxilCase):
    def test_the_parts_fill_it_and_name_the_model(self):
        file = self.shader(f"layout(local_size_x = 8, local_size_z = 3) in; {WORDS}", "w[0] = 1;")
        for minor in range(7):
            data = self.dxil(file, f"6.{minor}").stdout
            parts = parts_of(data)
            self.assertEqual(list(parts), ["SFI0", "ISG1", "OSG1", "PSV0", "HASH", "DXIL"])
            self.assertEqual(struct.unpack_from("<4s16x2HI", data), (b"DXBC", 1, 0, len(data)))
            self.assertEqual(len(data), 32 + sum(12 + len(part) for part in parts.values()))
            self.assertEqual({parts["ISG1"], parts["OSG1"]}, {struct.pack("<2I", 0, 8)})
            self.assertEqual(parts["HASH"], bytes(4) + hashlib.md5(bitcode_of(data)).digest())
            size = len(parts["DXIL"])
            self.assertEqual(
                struct.unpack_from("<2I4s3I", parts["DXIL"]),
                (0x50060 + minor, size // 4, b"DXIL", 0x100 + minor, 16, size - 24),
            )
            runtime_info = struct.unpack_from("<I16x2IB11x3I", parts["PSV0"])
            self.assertEqual(runtime_info, (48, 0, 2**32 - 1, 5, 8, 1, 3))
            self.assertIn(f'!{{!"cs", i32 6, i32 {minor}}}', self.verified(bitcode_of(data)))

    def test_the_hash_at_every_length_of_the_last_block(self):
        self.assertEqual(md5_of_blocks(b"\x80" + bytes(63)), hashlib.md5().digest())
        lengths = set()
        for count in range(1, 200):
            sums = "".join(f"%v{i + 1} = imul %v{i}, %v{i}\n" for i in range(count))
            head = "nir 1 cs\nworkgroup_size 2 1 1\nshared_bytes 4\n%v0 = local_id [0]\n"
            file = self.write("a.nir", f"{head}{sums}store_shared 0, %v{count}\n")
            data = self.dxil(file).stdout
            if (len(data) - 20) % 64 not in lengths:
                self.assertEqual(data[4:20], container_hash(data[20:]))
            lengths.add((len(data) - 20) % 64)
            if len(lengths) == 16:
                return
        self.fail(f"only {lengths}")

    def test_sets_and_bindings_become_spaces_and_registers(self):
        declarations = """
            layout(set = 1, binding = 7) buffer A { vec4 a; };
            layout(set = 0, binding = 3) uniform B { uint b; };
            layout(set = 2, binding = 0) uniform sampler2DArray c;
            layout(set = 2, binding = 1, r32ui) uniform uimage3D d;
            layout(set = 3, binding = 4) buffer E { uint e; } few[4];
            layout(set = 3, binding = 5) uniform textureBuffer many[];
            layout(push_constant) uniform P { uint p; };"""
        body = """a = textureLod(c, a.xyz, 0) + texelFetch(many[p], 0);
            few[b & 3].e = imageAtomicAdd(d, ivec3(gl_NumWorkGroups), 1u);"""
        source = f"{HEAD}#extension GL_EXT_samplerless_texture_functions : require\n{declarations}"
        file = self.glsl(f"{source}\nvoid main() {{ {body} }}")
        sampler, cbv, srv, typed_uav, raw_uav = 1, 2, 3, 6, 7
        expected = [
            (cbv, 0, 3, 3, 13),
            (cbv, 99, 0, 0, 13),
            (cbv, 99, 1, 1, 13),
            (sampler, 2, 0, 0, 14),
            (srv, 2, 0, 0, 7),
            (srv, 603, 0, 2**32 - 1, 10),
            (raw_uav, 1, 7, 7, 11),
            (typed_uav, 2, 1, 1, 4),
            (raw_uav, 503, 0, 3, 11),
        ]
        for model in ("6.0", "6.6"):
            data = self.dxil(file, model).stdout
            part = parts_of(data)["PSV0"]
            self.assertEqual(struct.unpack_from("<2I", part, 52), (len(expected), 24))
            self.assertEqual(list(struct.iter_unpack("<5I4x", part[60:-12])), expected)
            text = self.verified(bitcode_of(data))
            self.assertIn('!"buffer_3_4", i32 503, i32 0, i32 4, i32 11', text)
            self.assertEqual("@dx.op.annotateHandle" in text, model == "6.6")

    def test_feature_flags_are_those_that_the_code_needs(self):
        image = "layout(binding = 1, rgba8) uniform image1D i; shared uint64_t s;"
        for body, model, flags in [
            ("w[0] = w[1] / w[2];", "6.6", 0),
            ("w[0] = packHalf2x16(vec2(w[1]));", "6.2", 0),
            ("w[0] = uint(uint16_t(w[1]) / uint16_t(w[2]));", "6.1", 0),
            ("w[0] = uint(uint16_t(w[1]) / uint16_t(w[2]));", "6.2", 0x40000),
            ("w[0] = unpackDouble2x32(floor(packDouble2x32(uvec2(w[1], w[2])))).y;", "6.0", 0x1),
            ("w[0] = uint(double(w[1]) * 0.3lf);", "6.0", 0x21),
            ("w[0] = uint(uint64_t(w[1]) * w[2] >> w[3]);", "6.0", 0x8000),
            ("w[0] = subgroupAdd(w[1]);", "6.0", 0x4000),
            ("w[0] = uint(imageLoad(i, 0).y);", "6.0", 0x800),
            ("w[0] = uint(atomicAdd(s, 1ul));", "6.6", 0x808000),
        ]:
            with self.subTest(body):
                data = self.dxil(self.shader(WORDS + image, body), model).stdout
                self.assertEqual(parts_of(data)["SFI0"], struct.pack("<Q", flags))


class Bitcode(DxilCase):
    def test_llvm_reads_the_same_module_from_the_bitcode_and_the_text(self):
        refused = {"addresses", "clock", "set_shapes"}
        files = [
            path for path in sorted(SHADERS.glob("*.opt.spv")) if path.name[:-8] not in refused
        ]
        self.assertGreater(len(files), 40)
        for index, path in enumerate(files):
            model = "6.6" if "wide_atomics" in path.name else ("6.0", "6.2", "6.6")[index % 3]
            debug = "validate,noopt" if index % 4 == 0 else "validate"
            with self.subTest(f"{path.name} at {model}"):
                data, text = (
                    self.dxil(path, model, kind, SCORIA_DEBUG=debug).stdout
                    for kind in ("bin", "asm")
                )
                self.assertTrue(self.verified(bitcode_of(data)) == self.verified(text))

    def test_exact_operations_are_precise(self):
        nir = """nir 1 cs
            workgroup_size 8 1 1
            shared_bytes 4
            %x = local_id [0]
            %a = exact ffma %x, %x, 3.0
            %b = exact fmul %a, %x
            %c = fadd %b, %x
            %d = fsqrt %c
            store_shared 0, %d"""
        text = self.text(self.write("a.nir", nir))
        self.assertRegex(text, r"@dx.op.tertiary.f32\(i32 46, .*\), !dx.precise")
        self.assertRegex(text, r"@dx.op.unary.f32\(i32 24, [^!]*\)\n")
        self.assertIn("fmul float", text)
        self.assertIn("fadd fast float", text)

    def test_a_shift_count_has_32_bits_until_it_is_selected(self):
        declarations = "layout(binding = 0) buffer B { uint64_t l; uint n; uint16_t h; };"
        file = self.shader(declarations, "h <<= n; l >>= n;")
        nir = self.dxil(file, emit="nir").stdout.decode()
        count = re.search(r":16 = ishl %\w+, (%\w+)", nir)[1]
        self.assertRegex(nir, rf"{count} = ")
        text = self.text(file)
        for mask, cast, shift in ((15, "trunc", "shl i16"), (63, "zext", "lshr i64")):
            masked = rf"(%\d+) = and i32 %\d+, {mask}\n"
            pattern = rf"{masked} +(%\d+) = {cast} i32 \1 .*\n.* {shift} %\d+, \2"
            self.assertRegex(text, pattern)

    def test_a_volatile_load_is_an_atomic_in_a_loop_that_has_a_way_out(self):
        text = self.text(
            self.shader(
                "layout(binding = 0) volatile buffer B { uint w[2]; };", "for (;;) w[0] = w[1];"
            )
        )
        self.assertEqual(
            re.findall(r"atomicBinOp.i32\(i32 78, \S+ %\d+, i32 (\d)", text), ["2", "8"]
        )
        self.assertIn("br i1 false", text)

    def test_a_capture_brings_its_layout_base_and_subgroup_size(self):
        file = self.shader(WORDS, "w[gl_WorkGroupID.y] = 1;")
        capture = self.dxil(file, emit="capture").stdout.decode()
        capture = re.sub("dispatch .*", "dispatch base=1 subgroup_size=16", capture)
        file = self.write("a.capture", capture.replace("count=1", "count=5"))
        data = self.dxil(file, "6.6").stdout
        self.assertEqual(struct.unpack_from("<2I", parts_of(data)["PSV0"], 20), (16, 16))
        text = self.verified(bitcode_of(data))
        self.assertIn('!"buffer_0_0", i32 100, i32 0, i32 5,', text)
        self.assertRegex(text, r"cbufferLoadLegacy.* i32 1\)\n.* extractvalue .*, 1\n.* add ")
        message = self.dxil(file, "6.5", status=1).stderr
        self.assertIn(b"a required subgroup size needs shader model 6.6", message)

    def test_the_mode_for_denormals_is_an_attribute(self):
        for mode, value in (("flush", "ftz"), ("preserve", "preserve")):
            file = self.write("a.nir", f"nir 1 cs\ndenormals 32 {mode}\n")
            for text in (self.text(file), self.verified(self.dxil(file, emit="asm").stdout)):
                self.assertIn(f'attributes #0 = {{ "fp32-denorm-mode"="{value}" }}', text)
            self.assertIn(b"needs shader model 6.2", self.dxil(file, "6.1", status=1).stderr)

    def test_compiling_goes_on_from_a_dump_of_nir(self):
        file = self.shader("layout(binding = 2) buffer B { uint w; } b[3];", "b[2].w = b[0].w;")
        dump = self.write("a.nir", self.dxil(file, emit="nir").stdout)
        self.assertEqual(self.dxil(dump).stdout, self.dxil(file).stdout)
        self.assertIn(b"lowered for shader model 6.2", self.dxil(dump, "6.0", status=1).stderr)
        text = self.write("a.s", self.dxil(file, emit="asm").stdout)
        self.assertIn(b"only from SPIR-V or nir", self.dxil(text, status=1).stderr)


class NarrowAccesses(DxilCase):
    def test_neighbours_keep_their_bytes_at_every_alignment(self):
        numbers = random.Random(1)
        for case in narrow.CASES:
            file = self.glsl(case.source())
            for model in ("6.0", "6.2"):
                with self.subTest(f"{case.name} at {model}"):
                    source, sink = (numbers.randbytes(narrow.BUFFER_BYTES) for _ in range(2))
                    buffers = [bytearray(source), bytearray(sink)]
                    Workgroup(narrow.INVOCATIONS, buffers).run(self.text(file, model))
                    self.assertTrue(buffers == [source, case.expected(source, sink)])

    def stores(self, declarations, body, *models):
        file = self.shader(declarations, body)
        return [Workgroup(1, [bytearray(16)]).run(self.text(file, model)).log for model in models]

    def test_three_bytes_within_a_word_are_one_masked_store(self):
        masked = [("and", 4, 4), ("or", 4, 4)]
        for offset in (4, 5):
            for member, body in (
                ("u8vec3 v", "v = u8vec3(n, n + 1, 7);"),
                (
                    "uint8_t v[3]",
                    "uint m = n; v[2] = uint8_t(m); v[0] = uint8_t(3); v[1] = uint8_t(5);",
                ),
            ):
                block = f"uint n; layout(offset = {offset}) {member};"
                declarations = f"layout(binding = 0, scalar) buffer B {{ {block} }};"
                self.assertEqual(self.stores(declarations, body, "6.0", "6.2"), [masked, masked])

    def test_an_aligned_half_is_masked_before_6_2_and_plain_from_there(self):
        masked, plain = [("and", 4, 4), ("or", 4, 4)], [("store", 6, 2)]
        for declarations, body in (
            ("layout(binding = 0) buffer B { uint n; uint16_t h[]; };", "h[1] = uint16_t(n);"),
            ("layout(binding = 0) buffer B { uint n; uint16_t h[]; };", "h[n + 1] = uint16_t(n);"),
            ("layout(binding = 0) buffer B { uint n; u8vec2 h[]; };", "h[1] = u8vec2(n, 1);"),
            (WORDS + "shared uint16_t h[8];", "h[w[0] + 3] = uint16_t(9);"),
        ):
            with self.subTest(body):
                found = self.stores(declarations, body, "6.0", "6.1", "6.2")
                self.assertEqual(found, [masked, masked, plain])


class Refusals(DxilCase):
    def refusal(self, file, model="6.6"):
        message = self.dxil(file, model, "bin", "-o", "out.dxil", status=1).stderr.decode()
        self.assertFalse((self.folder / "out.dxil").exists())
        return message

    def test_a_feature_that_dxil_lacks_is_named(self):
        declarations = f"""{WORDS}
            layout(buffer_reference) buffer R {{ uint r; }};
            layout(binding = 1) uniform usampler2D whole;
            layout(binding = 2) uniform sampler2DShadow depth;
            layout(binding = 2) uniform sampler2D colour;
            layout(binding = 3) uniform sampler2D flat_one;
            layout(binding = 3) uniform sampler3D deep_one;
            layout(binding = 4, r32ui) uniform uimage2DMS samples;"""
        for body, feature in [
            ("R(uint64_t(w[0])).r = 1;", "buffer device addresses"),
            ("w[0] = textureLod(whole, vec2(0), 0).x;", "sampling a texture of integers"),
            ("w[0] = uint(textureLod(depth, vec3(0), 1));", "comparison at a level other than 0"),
            (
                "w[0] = uint(texture(depth, vec3(0)) + texture(colour, vec2(0)).x);",
                "with and without",
            ),
            ("w[0] = textureSize(flat_one, 0).x + textureSize(deep_one, 0).x;", "different types"),
            ("w[0] = imageLoad(samples, ivec2(0), 1).x;", "multisampled storage images"),
        ]:
            with self.subTest(feature):
                message = self.refusal(self.shader(declarations, body))
                self.assertRegex(message, f"^a.spv: DXIL .* cannot express .*{feature}")

    def test_a_feature_of_a_later_model_names_that(self):
        file = self.shader("layout(binding = 0) buffer B { uint64_t l; };", "atomicMax(l, 3ul);")
        self.assertIn("64 bits needs shader model 6.6, and this is 6.5", self.refusal(file, "6.5"))
        self.assertIn("@dx.op.atomicBinOp.i64", self.text(file, "6.6"))

    def test_any_stage_but_compute_is_named(self):
        self.assertIn("this is a vertex shader", self.refusal(self.glsl(VERTEX_SHADER, "vert")))
        self.assertIn(
            "this is a fragment shader",
            self.refusal(self.glsl("#version 450\nvoid main() {}", "frag")),
        )
        source = (
            "#version 450\nlayout(points) in; layout(points, max_vertices = 1) out; void main() {}"
        )
        self.assertIn("Geometry", self.refusal(self.glsl(source, "geom")))
        self.assertIn("vertex shader", self.dxil(FIXTURE, emit="asm", status=1).stderr.decode())

    def test_the_model_as_people_type_it(self):
        file = self.shader(WORDS, "w[0] = 1;")
        wanted = self.dxil(file, "6.4").stdout
        for typed in (" 6.4 ", "6_4", "CS_6_4"):
            self.assertEqual(self.dxil(file, typed).stdout, wanted)
        default = self.scoriac("--emit", "bin", file, target=" DXIL").stdout
        self.assertEqual(default, self.dxil(file, "6.2").stdout)
        for typed in ("6.7", "5.1", "6.20"):
            self.assertIn(b"the valid ones are 6.0 to 6.6", self.dxil(file, typed, status=2).stderr)
        for typed in ("6", "", "6,2", "6.2.1", "ps_6_2"):
            self.assertIn(b"not a version such as 6.2", self.dxil(file, typed, status=2).stderr)


main()
