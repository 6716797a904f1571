"""Checks the simulator with the stock drivers, and Scoria with llama.cpp and lavapipe."""

import argparse
import os
import subprocess

from . import dxil, gpus, llama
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
# Mesa 25.0's three drivers all get this one wrong, where Debian 12's lavapipe agrees with the
# interpreter. Cut down, it compares a findMSB with a signed number, and nothing in it is undefined.
MISCOMPILED_BY_MESA = 3801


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


def generated_shaders_agree(chosen: list[gpus.Gpu], first_seed: int, count: int) -> bool:
    """Compares the nir interpreter, lavapipe and the GPUs."""
    program = build("tests/generated/compare_generated")[0]
    ours = gpus.scoria_env(",".join(gpu.name for gpu in chosen))
    lavapipe = gpus.lavapipe(chosen[0]).env
    manifests = {"VK_DRIVER_FILES": f"{ours['VK_DRIVER_FILES']}:{lavapipe['VK_DRIVER_FILES']}"}
    env = QUICK_LAVAPIPE | os.environ | ours | lavapipe | manifests
    runs = [(first_seed, count)]
    if 0 <= (before := MISCOMPILED_BY_MESA - first_seed) < count:
        runs = [(first_seed, before), (MISCOMPILED_BY_MESA + 1, count - before)]
    commands = ([str(program), *map(str, (len(chosen) + 1, *run))] for run in runs if run[1])
    return all([subprocess.run(command, env=env).returncode == 0 for command in commands])


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--gpu", type=gpus.folded, choices=gpus.GPUS, action="append", help="(all)")
    add("--part", type=gpus.folded, choices=PARTS, action="append", help="(all; stock with tests)")
    add("--program", type=gpus.folded, choices=PROGRAMS, help="(all; compute with tests)")
    add("--shaders", type=positive, default=5000, metavar="N", help="to generate (5000)")
    add("--seed", type=int, default=0, metavar="N", help="of the first of them (0)")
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
        verdicts["generated shaders"] = generated_shaders_agree(
            chosen, options.seed, options.shaders
        )
    if "dxil" in parts and (options.part or "DXIL_SPIRV" in os.environ):
        verdicts |= dxil.verdicts(options.seed, options.shaders, QUICK_LAVAPIPE)
    elif "dxil" in parts:
        print("DXIL: left out, as DXIL_SPIRV is not set")
    for title, passed in verdicts.items():
        print(f"{title}: {'passed' if passed else 'FAILED'}")
    return all(verdicts.values())
