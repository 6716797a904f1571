"""Checks what may include what, directly or through other headers."""

import re
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1] / "src"
FOLDERS = "|".join(path.name for path in SOURCE.iterdir() if path.is_dir())
VENDOR = "(amd|adreno)/"
# A generation's folder has the same layers as its vendor's.
GENERATION = "((gfx[0-9_]+|a[0-9]xx)/)?"
HW = f"{GENERATION}hw/"
BACK_END = f"{VENDOR}{GENERATION}(aco|ir3)/"
LOWER = f"{VENDOR}{GENERATION}lower/"
DRIVER = f"vulkan/|icd/|{VENDOR}{GENERATION}(driver|winsys)/"

# What a rule is called, the files that it is about, and what they must not see. Vulkan's own
# headers begin with vulkan/ too.
RULES = {
    "only instruction selection sees nir": (f"{BACK_END}(?!isel/)", "compiler/(nir|vtn)/"),
    "DXIL's writers see no nir": ("compiler/dxil/(llvm|container)/", "compiler/(nir|vtn)/"),
    "compiler/ knows no vendor": ("compiler/", VENDOR),
    "compilers know no driver": (f"compiler/|{BACK_END}|{LOWER}", f"{DRIVER}|drm/|sim/"),
    "vulkan/ knows no vendor": ("vulkan/", VENDOR),
    "the simulator takes only hw/": ("sim/", f"compiler/|vulkan/|icd/|{VENDOR}(?!{HW})"),
    "hw/ holds facts alone": (f"{VENDOR}{HW}", f"compiler/|vulkan/|sim/|{VENDOR}(?!{HW})"),
    "AMD code knows no Adreno": ("(sim/)?amd/", "(sim/)?adreno/"),
    "Adreno code knows no AMD": ("(sim/)?adreno/", "(sim/)?amd/"),
    "captures know no vendor": ("capture/", f"{VENDOR}|capi/"),
    "the driver needs no JSON or deflate": (DRIVER, "capi/|capture/fossilize|rapidjson/|zlib"),
    "scoriac sees only the C API": ("tools/scoriac/", f"(?!tools/scoriac/)({FOLDERS})/"),
    "util/ stands alone": ("util/", f"compiler/|drm/|sim/|{DRIVER}|{VENDOR}"),
}


def read_includes(root):
    """Maps each file to what it includes, all named from `root`."""
    graph = {}
    for file in root.rglob("*"):
        if file.suffix not in (".cpp", ".h", ".inc"):
            continue
        names = re.findall(r'^\s*#\s*include\s*["<]([^">]+)', file.read_text(), re.MULTILINE)
        beside = {name: (file.parent / name).resolve() for name in names}
        graph[str(file.relative_to(root))] = [
            str(beside[name].relative_to(root)) if beside[name].exists() else name for name in names
        ]
    return graph


def violations(graph, subject, forbidden):
    """A chain of includes for each file that breaks the rule."""
    found = []
    for start in sorted(name for name in graph if re.match(subject, name)):
        chains = {start: start}
        pending = [start]
        for name in pending:
            if re.match(forbidden, name):
                found.append(chains[name])
                break
            for included in graph.get(name, []):
                if included not in chains:
                    chains[included] = f"{chains[name]} -> {included}"
                    pending.append(included)
    return found


class Layering(unittest.TestCase):
    maxDiff = None

    def test_the_source_keeps_every_rule(self):
        graph = read_includes(SOURCE)
        self.assertIn("util/arena.h", graph["util/arena.cpp"])
        for name, rule in RULES.items():
            with self.subTest(name):
                self.assertEqual(violations(graph, *rule), [])

    def test_an_indirect_or_relative_include_is_found(self):
        files = {
            "amd/aco/pass.cpp": '#include "amd/aco/isel/select.h"',
            "amd/aco/isel/select.h": '#include "../../../compiler/nir/shader.h"',
            "compiler/nir/shader.h": "#include <cstdint>",
        }
        with tempfile.TemporaryDirectory() as folder:
            root = Path(folder).resolve()
            for name, text in files.items():
                (root / name).parent.mkdir(parents=True, exist_ok=True)
                (root / name).write_text(text)
            found = violations(read_includes(root), *RULES["only instruction selection sees nir"])
        self.assertEqual(found, [" -> ".join(files)])


if __name__ == "__main__":
    unittest.main()
