"""Runs the Vulkan tests on the stock drivers, over the simulator."""

import argparse
import os
import subprocess

from . import gpus
from .command import build


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpu", type=gpus.folded, choices=gpus.GPUS, action="append", help="(all)")
    parser.add_argument("tests", nargs="*", help="arguments for vulkan_test, such as '[kernel]'")
    options = parser.parse_args()

    tests = build("tests/vulkan/vulkan_test")[0]
    verdicts = {}
    for gpu in (gpus.GPUS[name] for name in options.gpu or gpus.GPUS):
        driver = gpus.stock(gpu)
        for family in gpu.stock_queue_families:
            title = f"{driver.name} on {gpu.name}, queue family {family}"
            print(f"== {title}", flush=True)
            env = os.environ | driver.env | {"SCORIA_TEST_QUEUE_FAMILY": str(family)}
            done = subprocess.run([*driver.launcher, tests, *options.tests], env=env)
            verdicts[title] = done.returncode == 0
    for title, passed in verdicts.items():
        print(f"{title}: {'passed' if passed else 'FAILED'}")
    return all(verdicts.values())
