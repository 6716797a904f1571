"""The GPUs, their stock drivers, and how to start a program on each driver."""

import os
import platform
from dataclasses import dataclass, field
from pathlib import Path

from . import machine_code
from .command import Argument, build, mesa_folder

# In the folder that ci/get-mesa fills.
MESA_LIBRARIES = f"mesa/usr/lib/{platform.machine()}-linux-gnu"
MESA_MANIFESTS = "mesa/usr/share/vulkan/icd.d"


@dataclass(frozen=True)
class Gpu:
    name: str
    stock: str
    stock_manifest: str
    # Settings, each NAME=VALUE, that make the tests on the stock driver take other paths.
    stock_variants: tuple[str, ...]
    # Mesa's stand-in for a kernel that runs nothing, on which the stock compiler is timed.
    shim: str
    stock_bench_env: dict[str, str]
    # The SCORIA_DEBUG flag that makes Scoria use each wave size.
    wave_flags: dict[int, str]
    isa: machine_code.Isa
    # Statistics that both drivers have. The first counts resident waves, of `lanes_counted` lanes
    # or, if that is 0, of the shader's own size. The others are above 0 if a shader spills.
    waves_statistic: str
    lanes_counted: int
    spill_statistics: tuple[str, ...]


def amd(name: str, chip: str, *variants: str, wave_sizes: tuple[int, ...] = (32, 64)) -> Gpu:
    """`chip` is Mesa's name for it."""
    if 32 in wave_sizes:
        # With cswave32 too, RADV would report a subgroup size that it does not use.
        variants += ("RADV_PERFTEST=pswave32,gewave32",)
    return Gpu(
        name=name,
        stock="radv",
        stock_manifest=f"{MESA_MANIFESTS}/radeon_icd.json",
        stock_variants=("SCORIA_TEST_QUEUE_FAMILY=1", *variants),
        shim=f"{MESA_LIBRARIES}/libamdgpu_noop_drm_shim.so",
        stock_bench_env={"AMDGPU_GPU_ID": chip, "RADV_DEBUG": "nocache,nonggc"},
        wave_flags={size: f"wave{size}" for size in wave_sizes},
        isa=machine_code.amd(name),
        waves_statistic="Subgroups per SIMD",
        lanes_counted=min(wave_sizes),
        spill_statistics=("Spilled SGPRs", "Spilled VGPRs", "Scratch size"),
    )


def adreno(name: str) -> Gpu:
    return Gpu(
        name=name,
        stock="turnip",
        stock_manifest="turnip/icd.json",
        stock_variants=(),
        shim="turnip/build/src/freedreno/drm-shim/libfreedreno_noop_drm_shim.so",
        stock_bench_env={"FD_GPU_ID": name.removeprefix("a")},
        wave_flags={64: "wave64", 128: ""},  # 128 is the default wherever it is allowed.
        isa=machine_code.ADRENO,
        waves_statistic="Max Waves Per Core",
        lanes_counted=0,
        spill_statistics=("STP Count",),
    )


GPUS = {
    gpu.name: gpu
    for gpu in [
        amd("gfx1030", "navi21", "RADV_DEBUG=nongg"),
        amd("gfx900", "vega10", wave_sizes=(64,)),
        amd("gfx1100", "navi31"),
        adreno("a660"),
        adreno("a630"),
        adreno("a750"),
        adreno("a740"),
    ]
}


@dataclass(frozen=True)
class Driver:
    """What to put before a command, and into its environment."""

    name: str
    env: dict[str, str]
    launcher: list[Argument] = field(default_factory=list)


def loader_env(manifest: Path) -> dict[str, str]:
    # Mesa's device-selection layer would load other drivers and reorder the devices.
    return {"VK_DRIVER_FILES": str(manifest), "NODEVICE_SELECT": "1"}


def mesa_env(manifest: str) -> dict[str, str]:
    folder = mesa_folder()
    libraries = [str(folder / MESA_LIBRARIES), os.environ.get("LD_LIBRARY_PATH", "")]
    return loader_env(folder / manifest) | {"LD_LIBRARY_PATH": ":".join(filter(None, libraries))}


def simulator(gpu: Gpu) -> list[Argument]:
    return [*build("src/tools/scoria-sim/scoria-sim"), "--gpu", gpu.name, "--"]


def scoria_env(gpu_setting: str) -> dict[str, str]:
    library = build("src/icd/libvulkan_scoria.so")[0]
    # A disk cache would spare the compiler its test, and the user's is not ours to fill.
    settings = {"SCORIA_GPU": gpu_setting, "SCORIA_CACHE_SIZE": "0"}
    return loader_env(library.with_name("scoria_devenv_icd.json")) | settings


def scoria(gpu: Gpu) -> Driver:
    return Driver("scoria", scoria_env(gpu.name))


def scoria_as_timed(gpu: Gpu, wave_size: int, more_flags: str = "") -> Driver:
    flags = {"SCORIA_DEBUG": f"nocache,{gpu.wave_flags[wave_size]},{more_flags}"}
    return Driver(f"scoria, wave{wave_size}", scoria_env(gpu.name) | flags)


def scoria_on_render_node(gpu: Gpu) -> Driver:
    return Driver("scoria", scoria_env("drm"), simulator(gpu))


def stock(gpu: Gpu) -> Driver:
    return Driver(gpu.stock, mesa_env(gpu.stock_manifest), simulator(gpu))


def lavapipe(_: Gpu) -> Driver:
    return Driver("lavapipe", mesa_env(f"{MESA_MANIFESTS}/lvp_icd.json"))


def stock_on_shim(gpu: Gpu) -> Driver:
    preload = {"LD_PRELOAD": str(mesa_folder() / gpu.shim), "MESA_SHADER_CACHE_DISABLE": "true"}
    return Driver(gpu.stock, mesa_env(gpu.stock_manifest) | preload | gpu.stock_bench_env)


# By the names that --driver takes.
DRIVERS = {"scoria": scoria, "drm": scoria_on_render_node, "stock": stock, "lavapipe": lavapipe}


def folded(text: str) -> str:
    """An argparse type for names, which ignore letter case."""
    return text.strip().lower()
