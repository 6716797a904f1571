"""Runs conda-forge's llama.cpp on Scoria, and compares the logits with its CPU back end's."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

from . import gpus, tiny_model
from .command import Argument, cache_folder, conda_create, folder_from, output_of

PACKAGE = "llama.cpp=9222=cpu_mkl*"  # That build has the Vulkan back end too.
QUANTISATIONS = ["F16", "Q8_0", "Q4_K_M"]
# One batch multiplies matrices, and single tokens multiply vectors.
BATCHINGS: dict[str, list[str]] = {"one batch": [], "-ub 1": ["-ub", "1"]}
PROMPT = "Scoria_is_a_volcanic_rock."
# llama-results has a stricter verdict of its own.
NMSE_LIMIT = 1e-3
ATTEMPTS = 5


def programs() -> Path:
    """Installs llama.cpp if it is not there."""
    folder = folder_from("SCORIA_LLAMA_DIR", cache_folder("llama"))
    if not (folder / "bin/llama-results").exists():
        conda_create(folder, PACKAGE)
    return folder / "bin"


def results_command(model: Path) -> list[Argument]:
    logits = model.with_suffix(".logits")
    return [programs() / "llama-results", "-m", model, "-p", PROMPT, "-o", logits, "-t", "1"]


def make_models(folder: Path) -> list[Path]:
    """A model in each quantisation, with the CPU's logits beside it."""
    source = folder / "source.gguf"
    tiny_model.write(source)
    models = [folder / f"{name}.gguf" for name in QUANTISATIONS]
    no_gpu = {"GGML_VK_VISIBLE_DEVICES": ""}
    for model in models:
        output_of(programs() / "llama-quantize", source, model, model.stem, env=no_gpu)
        output_of(*results_command(model), "-dev", "none", env=no_gpu)
    return models


def run_on_gpu(gpu: gpus.Gpu, model: Path, batching: str) -> str:
    # ggml passes over a device of type CPU unless it is named, and then quietly uses no GPU.
    settings = {"GGML_VK_VISIBLE_DEVICES": "0", "SCORIA_SIM": "stats"}
    on_gpu = ["--check", "-dev", "Vulkan0", "-ngl", "99", *BATCHINGS[batching]]
    return subprocess.run(
        [*results_command(model), *on_gpu],
        env=os.environ | gpus.scoria(gpu).env | settings,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
    ).stdout


def check(gpu: gpus.Gpu, model: Path, batching: str) -> bool:
    # llama-results does not wait for its logging thread, so a busy machine may lose the figure.
    for _ in range(ATTEMPTS):
        output = run_on_gpu(gpu, model, batching)
        if "NMSE=" in output or not re.search("OK|FAIL", output):
            break
    title = f"llama.cpp on {gpu.name}, {model.stem}, {batching}"
    error = re.search(r"NMSE=(\S+)", output)
    dispatches = re.search(r"(\d+) dispatches", output)
    if not error or not dispatches:
        print(f"{title}: no result", *output.splitlines()[-20:], sep="\n    ", flush=True)
        return False
    print(f"{title}: NMSE {error[1]}, {dispatches[1]} dispatches", flush=True)
    return float(error[1]) < NMSE_LIMIT and int(dispatches[1]) > 0


def verdicts(chosen: list[gpus.Gpu]) -> dict[str, bool]:
    with tempfile.TemporaryDirectory() as folder:
        models = make_models(Path(folder))
        return {
            f"llama.cpp on {gpu.name}": all(
                [check(gpu, model, batching) for model in models for batching in BATCHINGS]
            )
            for gpu in chosen
        }
