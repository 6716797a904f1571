"""seeds.py BUILD FOLDER: fills FOLDER/TARGET, for each fuzz target, from the tests' own inputs."""

import hashlib
import os
import re
import struct
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
GPUS = ("gfx900", "gfx1030", "gfx1100", "a630", "a660", "a750")
LARGEST_MODULE = 12_000
LARGEST_TEXT = 16_000
TEXT_TARGETS = {".nir": "nir", ".aco": "ir", ".ir3": "ir", ".s": "assembly", ".spvasm": "assembly"}
# The Vulkan tests whose submissions are kept: in a short run, and besides in a long one.
RECORDED = {
    "vulkan_test": ("fills write*,transfers between*", "[shader],[sync],secondary*"),
    "images/image_test": ("gathers,every image atomic", "[storage],[sampled],copying a box*"),
    "graphics/graphics_test": ("a triangle,the inputs of*", "[raster],[passes],helpers feed*"),
}
MOST_SUBMISSIONS = 150  # Of one program on one GPU.
# A short run takes the dumps of every so many modules, and a long one of all.
DUMP_STRIDE = 6


def stored(archive):
    """A Fossilize archive with its entries inflated and without checksums."""
    result, at = archive[:16], 16
    while at + 56 <= len(archive):
        size, compression = struct.unpack_from("<2I", archive, at + 40)
        payload = archive[at + 56 : at + 56 + size]
        payload = zlib.decompress(payload) if compression == 2 else payload
        result += archive[at : at + 40] + struct.pack("<4I", len(payload), 1, 0, len(payload))
        result += payload
        at += 56 + size
    return result


class Seeds:
    def __init__(self, build, folder, is_long):
        self.build = Path(build).resolve()
        self.folder = Path(folder)
        self.is_long = is_long

    def add(self, target, data):
        (self.folder / target).mkdir(parents=True, exist_ok=True)
        (self.folder / target / hashlib.sha1(data).hexdigest()).write_bytes(data)

    def left_by(self, *command, check=True, **variables):
        """The files that a command writes to the folder which "{}" stands for in its variables."""
        with tempfile.TemporaryDirectory() as folder:
            env = {name: text for name, text in os.environ.items() if "SCORIA_" not in name}
            env |= {"SCORIA_TEST_KEEP_INPUTS": folder, "SCORIA_CACHE_SIZE": "0"}
            env |= {name: str(text).replace("{}", folder) for name, text in variables.items()}
            done = subprocess.run(command, env=env, capture_output=True)
            if check and done.returncode != 0:
                sys.exit(f"{command} failed:\n{(done.stdout + done.stderr).decode()[-2000:]}")
            files = sorted(path for path in Path(folder).rglob("*") if path.is_file())
            return [(path.suffix, path.read_bytes()) for path in files]

    def add_modules(self):
        vtn_test = self.build / "tests/compiler/vtn/vtn_test"
        modules = [data for _, data in self.left_by(vtn_test, "the valid modules*")]
        modules += [path.read_bytes() for path in (self.build / "tests/vulkan").rglob("*.spv")]
        for module in modules:
            if len(module) <= LARGEST_MODULE:
                self.add("spirv", module)

    def add_text_tests(self):
        for path in TESTS.rglob("*"):
            if path.suffix not in (".nir", ".aco", ".ir3"):
                continue
            text = path.read_text().partition("; expect:")[0]
            allocated = re.search(r"(?ms)^program (\w+).*^allocated", text)
            if allocated and ";! scoria" not in text:
                text = f";! scoria 1 {allocated[1]} cs ir after allocate\n{text}"
            self.add(TEXT_TARGETS[path.suffix], text.encode())

    def add_dumps(self):
        """After every pass, with the GPUs taking turns."""
        graphics = self.build / "tests/vulkan/graphics"
        modules = sorted((self.folder / "spirv").iterdir())
        pipelines = [[module] for module in modules if module.stat().st_size < LARGEST_MODULE / 3]
        pipelines = pipelines[:: 1 if self.is_long else DUMP_STRIDE]
        pairs = [("scene.vert", "scene.frag"), ("textures.vert", "helpers.frag")]
        pipelines += [[graphics / f"{name}.spv" for name in pair] for pair in pairs for _ in GPUS]
        for index, files in enumerate(pipelines):
            scoriac = [
                self.build / "src/tools/scoriac/scoriac",
                "--target",
                GPUS[index % len(GPUS)],
            ]
            debug = "spirv,passes,nir,asm" + (",spill" if index % 5 == 0 else "")
            # Not every GPU takes every module, and none a fragment shader alone.
            dumps = self.left_by(
                *scoriac, *files, check=False, SCORIA_DEBUG=debug, SCORIA_DUMP_DIR="{}"
            )
            for suffix, text in dumps:
                text = re.sub(rb"(?m)(^| ) *; (?!SPIR-V).*", b"", text)
                if suffix in TEXT_TARGETS and len(text) <= LARGEST_TEXT:
                    self.add(TEXT_TARGETS[suffix], text)

    def add_archives(self):
        test = [sys.executable, "-B", TESTS / "tools/archives_test.py"]
        for suffix, data in self.left_by(*test, self.build / "src/tools/scoriac/scoriac"):
            if len(data) > LARGEST_TEXT or suffix not in (".capture", ".foz"):
                continue
            try:
                self.add("archives", stored(data) if suffix == ".foz" else data)
            except zlib.error:  # The test has damaged it.
                self.add("archives", data)

    def add_runs(self):
        """What the driver leaves behind: submissions, captures and files of the disk cache."""
        for gpu in GPUS:
            for program, (few, more) in RECORDED.items():
                files = self.left_by(
                    self.build / "tests/vulkan" / program,
                    f"{few},{more}" if self.is_long else few,
                    VK_DRIVER_FILES=self.build / "tests/fuzz/recording_icd.json",
                    NODEVICE_SELECT=1,
                    SCORIA_GPU=gpu,
                    SCORIA_CAPTURE_DIR="{}",
                    SCORIA_CACHE_DIR="{}",
                    SCORIA_CACHE_SIZE="64M",
                )
                for suffix, targets, most in (
                    (".submission", ("commands", "shaders"), MOST_SUBMISSIONS),
                    (".capture", ("archives",), 8),
                    (".scoria", ("cache",), 4),
                ):
                    found = [data for kind, data in files if kind == suffix]
                    for data in [data for data in found if len(data) <= 2 * LARGEST_TEXT][:most]:
                        for target in targets:
                            self.add(target, data)


def make(build, folder, is_long):
    seeds = Seeds(build, folder, is_long)
    seeds.add_modules()
    seeds.add_text_tests()
    seeds.add_dumps()
    seeds.add_archives()
    seeds.add_runs()


if __name__ == "__main__":
    make(sys.argv[1], sys.argv[2], is_long=True)
