"""Checks the simulator with the stock drivers, and Scoria with llama.cpp and lavapipe."""

import argparse
import os
import subprocess

from . import dxil, generated, gpus, llama
from .command import build, positive

PARTS = ("stock", "llama", "generated", "dxil")
PROGRAMS = {
    "compute": "tests/vulkan/vulkan_test",
    "images": "tests/vulkan/images/image_test",
    "graphics": "tests/vulkan/graphics/graphics_test",
}
# Nearly all the time of a generated shader is lavapipe's compiling, which these shorten.
QUICK_LAVAPIPE = {
    "GALLIVM_PERF": "nopt",
    "LP_NATIVE_VECTOR_WIDTH": "128",
    "MESA_SHADER_CACHE_DISABLE": "true",
}


def stock_verdicts(chosen: list[gpus.Gpu], program: str, arguments: list[str]) -> dict[str, bool]:
    """Runs the Vulkan tests on the stock drivers, over the simulator."""
    tests = build(PROGRAMS[program])[0]
    verdicts = {}
    for gpu in chosen:
        driver = gpus.stock(gpu)
        for variant in ("", *gpu.stock_variants):
            title = f"{program} tests, {driver.name} on {gpu.name} {variant}".rstrip()
            print(f"== {title}", flush=True)
            env = os.environ | driver.env | dict([variant.split("=", 1)] if variant else [])
            done = subprocess.run([*driver.launcher, tests, *arguments], env=env)
            verdicts[title] = done.returncode == 0
    return verdicts


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--gpu", type=gpus.folded, choices=gpus.GPUS, action="append", help="(all)")
    add("--part", type=gpus.folded, choices=PARTS, action="append", help="(all; stock with tests)")
    add("--program", type=gpus.folded, choices=PROGRAMS, help="(all; compute with tests)")
    add("--shaders", type=positive, default=5000, metavar="N", help="to generate (5000)")
    add("--seed", type=int, default=0, metavar="N", help="of the first of them (0)")
    add("--gpus-each", type=positive, default=len(gpus.GPUS), metavar="N", help="run each (all)")
    add("--lavapipe-period", type=positive, default=1, metavar="N", help="it runs one in N (1)")
    add("tests", nargs="*", help="arguments for the program, such as '[kernel]'")
    options = parser.parse_args()

    chosen = [gpus.GPUS[name] for name in options.gpu or gpus.GPUS]
    parts = options.part or (["stock"] if options.tests or options.program else PARTS)
    only = options.program or ("compute" if options.tests else None)
    verdicts: dict[str, bool] = {}
    for program in PROGRAMS:
        if "stock" in parts and only in (None, program):
            verdicts |= stock_verdicts(chosen, program, options.tests)
    if "llama" in parts:
        verdicts |= llama.verdicts(chosen)
    if "generated" in parts:
        seeds = range(options.seed, options.seed + options.shaders)
        flags = [f"--gpus-each={options.gpus_each}", f"--peer-period={options.lavapipe_period}"]
        verdicts["generated shaders"] = generated.shaders_agree(
            chosen, seeds, flags, QUICK_LAVAPIPE
        )
    if "dxil" in parts and (options.part or "DXIL_SPIRV" in os.environ):
        verdicts |= dxil.verdicts(options.seed, options.shaders, QUICK_LAVAPIPE)
    elif "dxil" in parts:
        print("DXIL: left out, as DXIL_SPIRV is not set")
    for title, passed in verdicts.items():
        print(f"{title}: {'passed' if passed else 'FAILED'}")
    return all(verdicts.values())
