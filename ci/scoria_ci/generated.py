"""Runs compare_generated on many seeds, in batches that take turns at the stress flags."""

import os
import re
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from . import gpus
from .command import CORES, Error, build, build_folder

# A seed's batch decides its flags, wherever a run starts.
BATCH = 250
SETTINGS = (
    "validate",
    "validate,spill,shuffle={batch}",
    "validate,shuffle={batch},wave32",
    "validate,spill,wave32",
    "validate,shuffle={batch}",
    "validate,spill,shuffle={batch},wave32",
    "validate,wave32",
    "validate,noopt",
)
AGREED = "agree"
CRASHED_LAVAPIPE = "crashed lavapipe, and ran again on every GPU without it"
# The last of an option counts. No seed but 0 is a multiple of this period.
WITHOUT_LAVAPIPE = (f"--peer-period={2**63}", "--gpus-each=99")


@dataclass(frozen=True)
class Campaign:
    command: list[str]
    env: dict[str, str]

    def run_batch(self, seeds: range, options: tuple[str, ...] = ()) -> Counter[str]:
        """Prints the findings, and returns the program's counts."""
        batch = seeds.start // BATCH
        flags = SETTINGS[batch % len(SETTINGS)].format(batch=batch + 1)
        folder = build_folder() / "generated"
        folder.mkdir(exist_ok=True)
        done = subprocess.run(
            [*self.command, *options, str(seeds.start), str(len(seeds))],
            env={"SCORIA_DEBUG": flags} | self.env,
            cwd=folder,
            stdout=subprocess.PIPE,
            text=True,
        )
        flags = self.env.get("SCORIA_DEBUG", flags)
        for finding in re.findall(r"^seed .*", done.stdout, re.MULTILINE):
            print(f"SCORIA_DEBUG={flags}: {finding}", flush=True)
        crash = re.search(r"^seed (\d+)(, llvmpipe)?.*crashed or hung", done.stdout, re.MULTILINE)
        if not crash:
            return counts_of(done.stdout, flags)
        seed = int(crash[1])
        parts = (range(seeds.start, seed), range(seed + 1, seeds.stop))
        counts = sum((self.run_batch(part) for part in parts if part), Counter[str]())
        if crash[2] and not options:
            counts += self.run_batch(range(seed, seed + 1), WITHOUT_LAVAPIPE)
            counts[CRASHED_LAVAPIPE] += 1
        return counts


def counts_of(output: str, flags: str) -> Counter[str]:
    total = re.search(r"^(\d+) of (\d+) shaders agree", output, re.MULTILINE)
    if not total:
        raise Error("compare_generated failed")
    counts = Counter({AGREED: int(total[1])})
    for count, what in re.findall(r"^(\d+) (ran on .*)", output, re.MULTILINE):
        counts[what] = int(count)
    if "noopt" not in flags:
        group = "with few registers" if "spill" in flags else "with all registers"
        counts[group] = int(total[2])
        for count, what in re.findall(r"^(\d+) (keep .*)", output, re.MULTILINE):
            counts[f"{group}: {what}"] = int(count)
    return counts


def batches(seeds: range) -> list[range]:
    starts = range(seeds.start - seeds.start % BATCH, seeds.stop, BATCH)
    return [range(max(start, seeds.start), min(start + BATCH, seeds.stop)) for start in starts]


def shaders_agree(
    chosen: list[gpus.Gpu], seeds: range, options: list[str], env: dict[str, str]
) -> bool:
    """Compares the nir interpreter, lavapipe and the GPUs. `options` are compare_generated's."""
    program = build("tests/generated/compare_generated")[0]
    ours = gpus.scoria_env(",".join(gpu.name for gpu in chosen))
    lavapipe = gpus.lavapipe(chosen[0]).env
    manifests = {"VK_DRIVER_FILES": f"{ours['VK_DRIVER_FILES']}:{lavapipe['VK_DRIVER_FILES']}"}
    campaign = Campaign(
        [str(program), "--features=all", "--reduce", "--remains", *options, str(len(chosen) + 1)],
        env | os.environ | ours | lavapipe | manifests,
    )
    counts: Counter[str] = Counter()
    with ThreadPoolExecutor(CORES) as pool:
        for more in pool.map(campaign.run_batch, batches(seeds)):
            counts.update(more)
    for what, count in sorted(counts.items()):
        group, _, kept = what.partition(": ")
        print(f"{count:8} {what}" + (f" ({count / counts[group]:.1%})" if kept else ""))
    if counts[AGREED] != len(seeds):
        print(f"The shaders that failed are in {build_folder() / 'generated'}.")
    return counts[AGREED] == len(seeds)
