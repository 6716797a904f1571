"""Checks the simulator with the stock drivers, and Scoria with llama.cpp."""

import argparse
import os
import subprocess

from . import gpus, llama
from .command import build

PARTS = ("stock", "llama")
PROGRAMS = {
    "compute": "tests/vulkan/vulkan_test",
    "images": "tests/vulkan/images/image_test",
    "graphics": "tests/vulkan/graphics/graphics_test",
}


def stock_verdicts(chosen: list[gpus.Gpu], program: str, arguments: list[str]) -> dict[str, bool]:
    """Runs the Vulkan tests on the stock drivers, over the simulator."""
    tests = build(PROGRAMS[program])[0]
    verdicts = {}
    for gpu in chosen:
        driver = gpus.stock(gpu)
        for family in gpu.stock_queue_families:
            title = f"{program} tests, {driver.name} on {gpu.name}, queue family {family}"
            print(f"== {title}", flush=True)
            env = os.environ | driver.env | {"SCORIA_TEST_QUEUE_FAMILY": str(family)}
            done = subprocess.run([*driver.launcher, tests, *arguments], env=env)
            verdicts[title] = done.returncode == 0
    return verdicts


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--gpu", type=gpus.folded, choices=gpus.GPUS, action="append", help="(all)")
    add("--part", type=gpus.folded, choices=PARTS, action="append", help="(all; stock with tests)")
    add("--program", type=gpus.folded, choices=PROGRAMS, help="(all; compute with tests)")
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
    for title, passed in verdicts.items():
        print(f"{title}: {'passed' if passed else 'FAILED'}")
    return all(verdicts.values())
