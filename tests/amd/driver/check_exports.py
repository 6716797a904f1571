"""Fails unless the driver exports the loader's entry points and nothing else."""

import subprocess
import sys

EXPECTED = {
    "vk_icdGetInstanceProcAddr",
    "vk_icdGetPhysicalDeviceProcAddr",
    "vk_icdNegotiateLoaderICDInterfaceVersion",
}


def main() -> None:
    nm, library = sys.argv[1:]
    listing = subprocess.check_output([nm, "--dynamic", "--defined-only", library], text=True)
    exported = {line.split()[-1] for line in listing.splitlines()}
    if exported != EXPECTED:
        sys.exit(f"missing: {sorted(EXPECTED - exported)}; extra: {sorted(exported - EXPECTED)}")


if __name__ == "__main__":
    main()
