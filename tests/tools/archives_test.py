"""Gives scoriac captures and Fossilize archives."""

import base64
import copy
import json
import re
import struct
import zlib

from running import FIXTURE, RESAVED, ScoriacCase, main

TEXT = FIXTURE.read_text()
COMPUTE, GRAPHICS = re.findall(r"(?ms)^capture 1\n.*?^end\n", TEXT)
MODULES = [
    [int(word, 16) for word in lines.replace("spirv", "").split()]
    for lines in re.findall(r"(?m)(?:^spirv .*\n)+", TEXT)
]


class CaptureTest(ScoriacCase):
    def compile(self, text, *arguments, **options):
        return self.scoriac(*arguments, self.write("a.capture", text), **options)

    def test_version_1_keeps_its_meaning(self):
        text = self.scoriac(FIXTURE).stdout.decode()
        # An inline block takes 16 + 32 bytes, and a combined image sampler 48.
        self.assertRegex(text, r"s_load_dwordx4 .*, 0x90\b")
        self.assertIn("0x12345", text)
        self.assertRegex(text, r"tbuffer_load.*format:(8|24)\b")  # 16_SNORM or 16_16_SNORM.
        self.assertIn("exp pos1", text)  # The size of a point.

    def test_every_field_is_written_as_it_was_read(self):
        for text in (COMPUTE, GRAPHICS):
            self.assertEqual(self.compile(text, "--emit", "capture").stdout.decode(), text)

    def test_options_override_the_capture(self):
        text = self.compile(COMPUTE, "--emit", "capture", "--spec", "1=7", "--no-robustness").stdout
        expected = COMPUTE.replace("0x12345", "0x7").replace("access=1", "access=0")
        self.assertEqual(text.decode(), expected)

    def test_pipeline_picks_one(self):
        code = self.compile(GRAPHICS, "--emit", "bin").stdout
        self.assertEqual(self.scoriac("--emit", "bin", "--pipeline", "2", FIXTURE).stdout, code)
        self.scoriac("--emit", "bin", FIXTURE, status=2)
        self.assertIn(b"no pipeline 3", self.scoriac("--pipeline", "3", FIXTURE, status=1).stderr)

    def test_a_pipeline_that_discards_leaves_out_its_fragment_shader(self):
        self.assertNotIn(b"mrt0", self.compile(GRAPHICS.replace("discard=0", "discard=1")).stdout)

    def test_edited_text_reads_the_same(self):
        edits = RESAVED | {
            "tabs": lambda text: text.replace(" ", "\t"),
            "spaces around equals signs": lambda text: text.replace("=", " = "),
            "capitals": lambda text: text.upper().replace("MAIN", "main"),
            "comments": lambda text: text.replace("\n", " ; why\n"),
        }
        for name, edit in edits.items():
            with self.subTest(name):
                text = self.compile(edit(GRAPHICS), "--emit", "capture").stdout.decode()
                self.assertEqual(text, GRAPHICS)

    def test_errors_name_the_line_and_the_cause(self):
        cases = [
            ("capture 1", "capture 2", "1: .*version 2"),
            ("features", "feature", "2: .*'feature'"),
            ("access=1", "access=2", "2: robust_buffer_access: '2'"),
            ("count=20", "count=20 size=1", "3: .*'size' is unknown"),
            ("count=20", "", "3: .*lacks the field 'count'"),
            ("count=20", "count", "3: expected '='"),
            ("inline_uniform_block", "0", "3: type: .*storage_buffer"),
            ("binding=2 type=storage_buffer ", "binding=1 type=sampler ", "5: .*binding=1.* twice"),
            ("%3b", "%3", "17: entry: '%'"),
            ("07230203", "7230203", "19: '7230203'"),
            ("end\n", "", r"\d+: .*'end'"),
            # These are well formed.
            ("subgroup_size=64", "subgroup_size=128", " .*subgroups of 128"),
            ("set=2 binding=9", "set=8 binding=9", " .*set 8"),
            ("count=20", "count=4294967295", " set 0 has more than"),
            ("dynamic count=1", "dynamic count=17", " .*dynamic buffers"),
            ("binding=2 type=storage_buffer ", "binding=2 type=sampler ", " .*another type"),
        ]
        graphics_cases = [
            ("samples=4", "samples=3", " 3 samples"),
            ("R16G16_SNORM", "BC7_SRGB_BLOCK", " attributes of format BC7"),
            ("R32G32_SFLOAT", "R64_UINT", " colour attachments of format R64"),
            ("location=1", "location=32", " .*32 vertex attributes"),
            ("state=0", "state=1000352000", " dynamic vertex input"),
            ("color location=2", "color location=8", "12: location: '8'"),
            ("stage=vs", "stage=cs", " a pipeline is"),
        ]
        for text, rows in ((COMPUTE, cases), (GRAPHICS, graphics_cases)):
            for old, new, message in rows:
                with self.subTest(new):
                    error = self.compile(text.replace(old, new), status=1).stderr.decode()
                    self.assertRegex(error, f"^a.capture:{message}.*\n$")
        self.assertIn(b"UTF-16", self.compile(COMPUTE.encode("utf-16"), status=1).stderr)


APPLICATION, SET, LAYOUT, MODULE, PASS, DRAW, DISPATCH, LINK, RAYS = 0, *range(2, 10)
UNUSED = 0xFFFFFFFF


def name(number):
    return f"{number:016x}"


def entry(tag, number, document, tail=b"", deflated=True):
    payload = json.dumps({"version": 6, **document}).encode() + tail
    stored = zlib.compress(payload) if deflated else payload
    header = struct.pack("<4I", len(stored), 1 + deflated, zlib.crc32(stored), len(payload))
    return f"{tag:024x}{name(number)}".encode() + header + stored


def info(tag, group, number, value, tail=b""):
    return entry(tag, number, {group: {name(number): value}}, tail, deflated=tag != LAYOUT)


def application(number, robust):
    return entry(APPLICATION, number, {"physicalDeviceFeatures": {"robustBufferAccess": robust}})


def varint(word):
    return bytes([word]) if word < 128 else bytes([word & 127 | 128]) + varint(word >> 7)


def module(number, words):
    code = b"".join(map(varint, words))
    value = {"varintOffset": 0, "varintSize": len(code), "codeSize": 4 * len(words)}
    return info(MODULE, "shaderModules", number, value, b"\0" + code)


def set_layout(number, types_and_counts):
    bindings = [
        {"binding": binding, "descriptorType": kind, "descriptorCount": count}
        for binding, (kind, count) in enumerate(types_and_counts)
    ]
    return info(SET, "setLayouts", number, {"bindings": bindings})


def stage(bit, number, entry_point="main"):
    return {"stage": bit, "module": name(number), "name": entry_point}


def blend(mask, enable=0):
    factors = {"srcColor": 6, "dstColor": 7, "srcAlpha": 1, "dstAlpha": 0}
    state = {"blendEnable": enable, "colorWriteMask": mask, "colorBlendOp": 0, "alphaBlendOp": 4}
    return state | {f"{key}BlendFactor": value for key, value in factors.items()}


# The two pipelines of the fixture, as Fossilize would record them.
DISPATCH_INFO = {
    "flags": 0x10,
    "layout": name(1),
    "stage": stage(0x20, 1, 'fill; "é"')
    | {
        "pNext": [{"sType": 1000225001, "requiredSubgroupSize": 64}],
        "specializationInfo": {
            "data": base64.b64encode(struct.pack("<BI", 9, 0x12345)).decode(),
            "mapEntries": [{"constantID": 1, "offset": 1, "size": 4}],
        },
    },
}
DRAW_INFO = {
    "flags": 0,
    "layout": name(2),
    "renderPass": name(1),
    "subpass": 1,
    "stages": [stage(0x10, 3), stage(0x1, 2)],
    "dynamicState": {"dynamicState": [0, 1000267002]},
    "vertexInputState": {
        "attributes": [{"location": 1, "binding": 3, "format": 78, "offset": 8}],
        "bindings": [{"binding": 3, "stride": 12, "inputRate": 1}],
        "pNext": [{"sType": 1000190001, "vertexBindingDivisors": [{"binding": 3, "divisor": 2}]}],
    },
    "inputAssemblyState": {"topology": 0},
    "rasterizationState": {"polygonMode": 1, "rasterizerDiscardEnable": 0},
    "multisampleState": {
        "rasterizationSamples": 4,
        "sampleShadingEnable": 1,
        "minSampleShading": 0.5,
        "alphaToCoverageEnable": 1,
        "alphaToOneEnable": 0,
    },
    "colorBlendState": {
        "logicOpEnable": 1,
        "logicOp": 6,
        "attachments": [blend(3, enable=1), blend(0), blend(15)],
    },
}
ATTACHMENTS = [{"format": number, "samples": 4} for number in (130, 1000340000, 103)]
SUBPASS = {
    "colorAttachments": [{"attachment": index} for index in (2, UNUSED, 1)],
    "depthStencilAttachment": {"attachment": 0},
}
RENDERING = {
    "sType": 1000044002,
    "viewMask": 3,
    "depthAttachmentFormat": 130,
    "stencilAttachmentFormat": 130,
    "colorAttachmentFormats": [103, 0, 1000340000],
}
MULTIVIEW = {"sType": 1000053000, "viewMasks": [1, 3]}
OBJECTS = [
    application(1, 1),
    *(module(number, words) for number, words in enumerate(MODULES, 1)),
    set_layout(1, [(1000138000, 20), (1, 2), (7, 1)]),
    set_layout(2, [(kind, 1) for kind in (6, 8, 9, 2, 3, 0, 4, 5, 10, 1000150000)]),
    info(LAYOUT, "pipelineLayouts", 1, {"setLayouts": [name(1), name(0), name(2)]}),
    info(LAYOUT, "pipelineLayouts", 2, {"setLayouts": []}),
    info(
        PASS,
        "renderPasses",
        1,
        {"attachments": ATTACHMENTS, "subpasses": [{}, SUBPASS], "pNext": [MULTIVIEW]},
    ),
    info(
        PASS,
        "renderPasses2",
        2,
        {"attachments": ATTACHMENTS, "subpasses": [{}, SUBPASS | {"viewMask": 3}]},
    ),
]
HEADER = b"\x81FOSSILIZEDB\0\0\0\6"


def dispatch(number, **changes):
    return info(DISPATCH, "computePipelines", number, DISPATCH_INFO | changes)


def draw(number, **changes):
    return info(DRAW, "graphicsPipelines", number, DRAW_INFO | changes)


def places(value, path=()):
    """The path to each value within a JSON value."""
    keys = value if isinstance(value, dict) else range(len(value)) if type(value) is list else []
    for key in keys:
        yield (*path, key)
        yield from places(value[key], (*path, key))


class FossilizeTest(ScoriacCase):
    def compile(self, entries, *arguments, **options):
        self.write("a.foz", b"".join([HEADER, *OBJECTS, *entries]))
        result = self.scoriac(*arguments, "a.foz", **options)
        return result.stdout.decode(errors="replace"), result.stderr.decode(errors="replace")

    def test_pipelines_are_those_of_the_capture(self):
        cases = [
            (dispatch(1), COMPUTE),
            (draw(1), GRAPHICS),
            (draw(1, renderPass=name(2)), GRAPHICS),
            (draw(1, renderPass=name(0), pNext=[RENDERING]), GRAPHICS),
        ]
        for pipeline, capture in cases:
            self.assertEqual(self.compile([pipeline, pipeline], "--emit", "capture")[0], capture)
            code = self.scoriac("--emit", "bin", "-", stdin=capture.encode()).stdout
            self.assertEqual(self.scoriac("--emit", "bin", "a.foz").stdout, code)

    def test_each_pipeline_has_the_robustness_of_its_device(self):
        links = [
            entry(LINK, n, {"link": {"application": name(n), "tag": DISPATCH, "hash": name(n)}})
            for n in (1, 2)
        ]
        entries = [application(2, 0), dispatch(1), dispatch(2), *links]
        text, _ = self.compile(entries, "--emit", "capture")
        self.assertEqual(re.findall(r"robust_buffer_access=(\d)", text), ["1", "0"])

    def test_failures_are_reported_by_cause_and_the_rest_goes_on(self):
        geometry = [stage(0x1, 2), stage(0x8, 3)]
        entries = [
            *(draw(number, stages=geometry) for number in (1, 2, 3)),
            draw(4, flags=0x800),
            info(RAYS, "raytracingPipelines", 5, {}),
            dispatch(6, stage=stage(0x20, 9)),
            dispatch(7)[:-1] + b"?",
            dispatch(8),
            dispatch(9)[:-1],
        ]
        _, errors = self.compile(entries, "--emit", "csv", "-o", "a.csv", status=1)
        offset = len(b"".join([HEADER, *OBJECTS, *entries[:-1]]))
        self.assertEqual(
            errors.splitlines(),
            [
                f"a.foz#{name(1)}: geometry shaders are not supported (and in 2 more)",
                f"a.foz#{name(4)}: pipeline libraries are not supported",
                f"a.foz#{name(5)}: ray tracing shaders are not supported",
                f"a.foz#{name(6)}: shader module {name(9)} is not in the archive",
                f"a.foz#{name(7)}: the entry has a wrong checksum",
                f"a.foz#end: the entry at byte {offset} is cut short or damaged, "
                "and nothing after it was read",
            ],
        )
        self.assertEqual(re.findall("a.foz#(\\w+)", (self.folder / "a.csv").read_text()), [name(8)])

    def test_whole_archives_are_refused_with_the_cause(self):
        causes = {HEADER[:-1] + b"\7": "version 7", HEADER[:-1]: "header", HEADER: "no pipeline"}
        for contents, cause in causes.items():
            error = self.scoriac(self.write("b.foz", contents), status=1).stderr.decode()
            self.assertRegex(error, f"^b.foz: .*{cause}")

    def test_no_wrong_value_is_a_fault_in_scoria(self):
        entries = []
        for make, original in ((dispatch, DISPATCH_INFO), (draw, DRAW_INFO)):
            for *path, last in places(original):
                for wrong in (None, "x", [], {}, -1, 0, 33, 2**31 - 1, UNUSED, 2**63):
                    changed = parent = copy.deepcopy(original)
                    for key in path:
                        parent = parent[key]
                    parent[last] = wrong
                    entries.append(make(len(entries), **changed))
        _, errors = self.compile(entries, "--emit", "csv", status=1)
        self.assertIn("'rasterizationSamples' is not a 32-bit integer", errors)


if __name__ == "__main__":
    main()
