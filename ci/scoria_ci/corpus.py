"""The shader corpus, taken from Debian 12 and conda-forge packages that are only unpacked.

A pipeline is NAME.comp.spv, or NAME.frag.spv with NAME.vert.spv.
"""

import collections
import hashlib
import subprocess
import sys
import tempfile
from pathlib import Path

from . import spirv
from .command import Error, cache_folder, conda_create, folder_from, output_of, run_script

CONDA_PACKAGES = ["llama.cpp=9222", "gtk4=4.22.4"]
DEBIAN_PACKAGES = ["gamescope", "vkbasalt", "glmark2-x11", "glmark2-data"]

# ggml has hundreds of near-identical variants: keep every Nth name of each family.
GGML_STRIDES = {"matmul": 16, "mul_mat_vec": 6, "flash_attn": 1, "": 3}

ZINK_ON_LAVAPIPE = {
    "LIBGL_ALWAYS_SOFTWARE": "1",
    "GALLIUM_DRIVER": "zink",
    "MESA_LOADER_DRIVER_OVERRIDE": "zink",
    "MESA_SHADER_CACHE_DISABLE": "true",
    "ZINK_DEBUG": "spirv",
}

# Modules by file name.
Shaders = dict[str, bytes]


def short_hash(code: bytes) -> str:
    return hashlib.sha256(code).hexdigest()[:12]


def unpack_packages(scratch: Path) -> None:
    conda_create(scratch / "conda", "--no-deps", *CONDA_PACKAGES)
    run_script("install-packages", "corpus")
    output_of("apt-get", "download", *DEBIAN_PACKAGES, cwd=scratch)
    for package in scratch.glob("*.deb"):
        output_of("dpkg-deb", "-x", package, scratch)


def ggml_shaders(library: Path) -> Shaders:
    """Each module is a symbol NAME_data, whose address is also its offset in the file."""
    data = library.read_bytes()
    families: dict[str, list[tuple[str, bytes]]] = {prefix: [] for prefix in GGML_STRIDES}
    for line in output_of("nm", "-D", "--defined-only", library).splitlines():
        address, _, symbol = line.split()
        needs_cooperative_matrix = "_cm1" in symbol or "_cm2" in symbol
        if symbol.endswith("_data") and not needs_cooperative_matrix:
            if found := spirv.module_at(data, int(address, 16)):
                family = next(prefix for prefix in families if symbol.startswith(prefix))
                families[family].append((symbol.removesuffix("_data"), found[1]))

    first_names: dict[bytes, str] = {}
    for prefix, members in families.items():
        for name, code in sorted(members)[:: GGML_STRIDES[prefix]]:
            first_names.setdefault(code, f"{name}.comp.spv")
    return {name: code for code, name in first_names.items()}


def gtk_shaders(library: Path) -> Shaders:
    return {
        Path(resource).name: subprocess.check_output(["gresource", "extract", library, resource])
        for resource in output_of("gresource", "list", library).split()
        if resource.endswith(".spv")
    }


def embedded_shaders(binary: Path) -> Shaders:
    found = spirv.modules(binary.read_bytes())
    return {f"{short_hash(code)}.{stage}.spv": code for stage, code in found}


def glmark2_shaders(prefix: Path, dumps: Path) -> Shaders:
    """Zink dumps each program's vertex shader and then its fragment shader."""
    dumps.mkdir()
    output_of(
        *("xvfb-run", "-a", prefix / "bin/glmark2", "--data-path", prefix / "share/glmark2"),
        *("--off-screen", "-s", "64x64", "-b", ":nframes=1"),
        cwd=dumps,
        env=ZINK_ON_LAVAPIPE,
    )
    in_order = sorted(dumps.glob("dump*.spv"), key=lambda path: int(path.stem.removeprefix("dump")))
    dumped = [next(spirv.modules(path.read_bytes())) for path in in_order]
    shaders: Shaders = {}
    for (first_stage, vertex), (second_stage, fragment) in zip(dumped, dumped[1:]):
        if (first_stage, second_stage) == ("vert", "frag"):
            name = short_hash(vertex + fragment)
            shaders |= {f"{name}.vert.spv": vertex, f"{name}.frag.spv": fragment}
    return shaders


def paired(loose: Shaders) -> Shaders:
    """Gives each fragment shader its own vertex shader if that fits, or else the closest fit."""
    shaders = {name: code for name, code in loose.items() if ".comp." in name}
    vertices = {name: spirv.Interface(loose[name]) for name in sorted(loose) if ".vert." in name}
    uses: collections.Counter[str] = collections.Counter()
    for fragment in sorted(name for name in loose if ".frag." in name):
        needs, own = spirv.Interface(loose[fragment]), fragment.replace(".frag.", ".vert.")
        if fits := [name for name, vertex in vertices.items() if vertex.can_feed(needs)]:
            best = min(fits, key=lambda fit: (fit != own, len(vertices[fit].outputs), uses[fit]))
            uses[best] += 1
            shaders |= {fragment: loose[fragment], own: loose[best]}
    return shaders


def generate(scratch: Path) -> dict[str, Shaders]:
    unpack_packages(scratch)
    usr = scratch / "usr"
    return {
        "ggml": ggml_shaders(scratch / "conda/lib/libggml-vulkan.so"),
        "gtk": gtk_shaders(scratch / "conda/lib/libgtk-4.so.1"),
        "gamescope": embedded_shaders(usr / "games/gamescope"),
        "vkbasalt": embedded_shaders(next(usr.glob("lib/*/vkbasalt/libvkbasalt.so"))),
        "glmark2": glmark2_shaders(usr, scratch / "dumps"),
    }


def corpus_folder() -> Path:
    """Makes the corpus if it is not there."""
    folder = folder_from("SCORIA_CORPUS_DIR", cache_folder("corpus"))
    if not any(folder.glob("*/*.spv")):
        print(f"Making the corpus in {folder}", file=sys.stderr)
        with tempfile.TemporaryDirectory() as scratch:
            sources = generate(Path(scratch))
        for source, loose in sources.items():
            (folder / source).mkdir(parents=True, exist_ok=True)
            for name, code in paired(loose).items():
                (folder / source / name).write_bytes(code)
    return folder


def pipelines(subset: str, folder: Path | None = None) -> list[Path]:
    """The compute or fragment shader of each pipeline in a subset: plain, compute or all."""
    found = (folder or corpus_folder()).resolve().rglob("*.spv")
    files = sorted(file for file in found if file.name.endswith((".comp.spv", ".frag.spv")))
    for name, count in collections.Counter(file.name for file in files).items():
        if count > 1:
            raise Error(f"{count} shaders are named {name}")
    if subset != "all":
        files = [file for file in files if ".comp." in file.name]
    return [file for file in files if subset != "plain" or spirv.is_plain(file.read_bytes())]


def stages(file: Path) -> list[Path]:
    """The shaders of the pipeline that `file` stands for, in order."""
    vertex = file.with_name(file.name.replace(".frag.spv", ".vert.spv"))
    return [file] if vertex == file else [vertex, file]
