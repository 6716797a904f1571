"""Has others read Scoria's DXIL: LLVM 14, dxil-spirv with lavapipe, and Microsoft's validator."""

import collections
import json
import os
import random
import re
import shutil
import struct
import subprocess
import tempfile
from pathlib import Path
from typing import BinaryIO

from . import corpus, gpus, narrow
from .command import Argument, Error, build, output_of, run_script
from .dxil_spirv import NEWEST_MINOR, VERIFY, Refusal, at_lowest_model, bitcode_of, to_spirv

CORPUS_MINOR = 2
# Without and with 16-bit types; and with the newer handles, packed dot products and wide atomics.
MINORS = (0, 2, 6)

# The tests of values in compute shaders.
VALUE_TESTS = {
    "tests/vulkan/vulkan_test": ["[kernel],[shader],*dispatch*"],
    "tests/vulkan/images/image_test": ["[storage],[sampled]"],
}
# What a shader may be refused for: by the DXIL target, or by vtn for any target.
LIMITS = "cannot express|not supported"
MAP_ENTRY = struct.Struct("IIN")  # VkSpecializationMapEntry


def program_from(variable: str) -> str | None:
    name = os.environ.get(variable)
    if name and not shutil.which(name):
        raise Error(f"{variable}: {name} is not a program")
    return name or None


class Judge:
    """Converts shaders, shows each container to its readers, and counts what happens."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._validator = program_from("DXV")
        self._models: collections.Counter[int] = collections.Counter()
        self._refused: dict[str, list[str]] = collections.defaultdict(list)
        self._faults = 0

    def convert(
        self,
        name: str,
        code: bytes,
        minor: int,
        entry: bytes = b"main",
        constants: dict[int, int] | None = None,
    ) -> Path | None:
        """The container, if there is one and nobody objects to it."""
        file, bitcode = self.folder / "shader.dxil", self.folder / "shader.bc"
        try:
            minor, container = at_lowest_model(code, minor, entry, constants)
            file.write_bytes(container)
            bitcode.write_bytes(bitcode_of(container))
            output_of("opt-14", *VERIFY, "-disable-output", bitcode)
            if self._validator:
                output_of(self._validator, file)
        except Refusal as refusal:
            self._refused[re.sub(r"^SPIR-V word \d+, ", "", str(refusal))].append(name)
            return None
        except Error as error:
            self.fault(name, code, error)
            return None
        self._models[minor] += 1
        return file

    def fault(self, name: str, code: bytes, error: Error) -> None:
        self._faults += 1
        kept = Path(f"dxil-fault-{self._faults}.spv")
        kept.write_bytes(code)
        print(f"{name or 'a shader'}, kept as {kept}: {error}", flush=True)

    def report(self, may_refuse: bool = True) -> bool:
        readers = "opt -verify" + (" and the validator" if self._validator else "")
        for minor, count in sorted(self._models.items()):
            print(f"{count} converted at 6.{minor}, and passed {readers}")
        for cause, names in self._refused.items():
            print(f"{len(names)} refused: {cause}", *filter(None, names), sep="\n    ")
        unexpected = [cause for cause in self._refused if not re.search(LIMITS, cause)]
        is_refused_wrongly = unexpected if may_refuse else self._refused
        return bool(self._models) and not self._faults and not is_refused_wrongly


def read_block(pipe: BinaryIO) -> bytes | None:
    head = pipe.read(4)
    return pipe.read(int.from_bytes(head, "little")) if head else None


def serve(judge: Judge, dxil_spirv: str, minor: int, requests: BinaryIO, replies: BinaryIO) -> None:
    """Answers ci/shader_filter until the application ends."""
    while (code := read_block(requests)) is not None:
        entry, entries, data = (read_block(requests) or b"" for _ in range(3))
        constants = {
            number: int.from_bytes(data[offset : offset + size], "little")
            for number, offset, size in MAP_ENTRY.iter_unpack(entries)
        }
        module = b""
        if container := judge.convert("", code, minor, entry, constants):
            try:
                module = to_spirv(dxil_spirv, container)
            except Error as error:
                judge.fault("", code, error)
        replies.write(len(module).to_bytes(4, "little") + module)
        replies.flush()


def run_through(judge: Judge, minor: int, command: list[Argument], env: dict[str, str]) -> bool:
    """Runs a Vulkan program on lavapipe, with each compute shader taken to DXIL and back."""
    dxil_spirv = program_from("DXIL_SPIRV")
    if not dxil_spirv:
        raise Error("DXIL_SPIRV must name a binary of HansKristian-Work/dxil-spirv")
    lavapipe = gpus.lavapipe(next(iter(gpus.GPUS.values()))).env
    theirs = Path(lavapipe["VK_DRIVER_FILES"])
    manifest = json.loads(theirs.read_text())
    driver = manifest["ICD"]["library_path"]
    manifest["ICD"]["library_path"] = str(build("ci/shader_filter/libshader_filter.so")[0])
    (judge.folder / "icd.json").write_text(json.dumps(manifest))

    (requests, their_requests), (their_replies, replies) = os.pipe(), os.pipe()
    filtering = {
        "VK_DRIVER_FILES": str(judge.folder / "icd.json"),
        "SCORIA_FILTERED_DRIVER": str(theirs.parent / driver) if "/" in driver else driver,
        "SCORIA_FILTER_PIPES": f"{their_requests},{their_replies}",
    }
    env = env | os.environ | lavapipe | filtering
    with subprocess.Popen(command, env=env, pass_fds=(their_requests, their_replies)) as process:
        os.close(their_requests)
        os.close(their_replies)
        with open(requests, "rb") as request_pipe, open(replies, "wb") as reply_pipe:
            serve(judge, dxil_spirv, minor, request_pipe, reply_pipe)
    return process.returncode == 0


def corpus_converts(judge: Judge) -> bool:
    for file in corpus.pipelines("compute"):
        judge.convert(f"{file.parent.name}/{file.name}", file.read_bytes(), CORPUS_MINOR)
    return judge.report()


def narrow_accesses_agree(judge: Judge, minor: int, env: dict[str, str]) -> bool:
    numbers = random.Random(minor)
    inputs, outputs = judge.folder / "inputs", judge.folder / "outputs"
    one = narrow.ONE_BY_ATOMICS if minor == NEWEST_MINOR else narrow.PLAIN_ONE
    expected = {}
    for case in narrow.CASES:
        name = f"{case.name}.comp"
        source, sink = (numbers.randbytes(narrow.BUFFER_BYTES) for _ in range(2))
        (inputs / name).mkdir(parents=True)
        for file, data in {"0.0": source, "0.1": sink, "work": struct.pack("3I", 1, 1, 1)}.items():
            (inputs / name / file).write_bytes(data)
        glslang = ("glslangValidator", "--target-env", "vulkan1.2", "--stdin", "-S", "comp")
        output_of(*glslang, "-o", inputs / f"{name}.spv", stdin=case.source(one))
        expected[name] = case.expected(source, sink)
    runner = build("ci/run_shader/run_shader")[0]
    if not run_through(judge, minor, [runner, inputs, outputs, *inputs.glob("*.spv")], env):
        return False
    wrong = [name for name in expected if (outputs / name / "0.1").read_bytes() != expected[name]]
    print(f"{len(expected) - len(wrong)} of {len(expected)} leave the right bytes", *wrong)
    return judge.report(may_refuse=False) and not wrong


def verdicts(first_seed: int, shaders: int, env: dict[str, str]) -> dict[str, bool]:
    """The generated shaders are shared out among the models. `env` is for lavapipe."""
    run_script("install-packages", "build")
    found = {}
    with tempfile.TemporaryDirectory() as scratch:

        def begin(title: str) -> tuple[str, Judge]:
            print(f"== DXIL: {title}", flush=True)
            return f"DXIL: {title}", Judge(Path(tempfile.mkdtemp(dir=scratch)))

        title, judge = begin("the corpus")
        found[title] = corpus_converts(judge)
        for minor in MINORS:
            title, judge = begin(f"narrow accesses at 6.{minor}")
            found[title] = narrow_accesses_agree(judge, minor, env)
        for index, minor in enumerate(MINORS):
            for program, arguments in VALUE_TESTS.items():
                title, judge = begin(f"{Path(program).name} from 6.{minor}")
                passed = run_through(judge, minor, [build(program)[0], *arguments], env)
                found[title] = judge.report() and passed
            first, end = (first_seed + shaders * step // len(MINORS) for step in (index, index + 1))
            if first < end:
                title, judge = begin(f"generated shaders at 6.{minor}")
                comparer = build("tests/generated/compare_generated")[0]
                passed = run_through(
                    judge, minor, [comparer, "1", str(first), str(end - first)], env
                )
                found[title] = judge.report(may_refuse=False) and passed
    return found
