"""Start-up times and peak memory of the `onirim` command, on Linux.

python benchmarks/footprint.py [LARGEST_RUN]
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ONIRIM = str(Path(sys.executable).with_name("onirim"))
# Jobs whose memory must not grow with their games, and a usual number of those.
JOBS = {"run learned": 20_000, "run master": 300, "compare basic expert --explain": 10_000}
JOBS |= {"train --test-games 1k": 30_000, "report --quick": 5000}


def measure(label: str, arguments: str, folder: str) -> None:
    environment = os.environ | {"ONIRIM_CACHE": str(Path(folder, "cache"))}
    began = time.perf_counter()
    process = subprocess.Popen(
        [ONIRIM, *arguments.split()],
        cwd=folder,
        env=environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"onirim {arguments} failed")
    seconds, megabytes = time.perf_counter() - began, usage.ru_maxrss / 1024
    print(f"{label:<12}onirim {arguments:<44}{seconds:>7.2f} s{megabytes:>6.0f} MB", flush=True)


def main(largest: str = "10M") -> None:
    with tempfile.TemporaryDirectory() as folder:
        measure("", "--help", folder)
        measure("first run", "run -n 1000", folder)
        measure("warm", "run -n 1000", folder)
        measure("first use", "run first-fit -n 1000", folder)
        for arguments in ("1M", largest, "1M --per-game", "10M --per-game"):
            measure("warm", f"run first-fit -n {arguments}", folder)
        for job, games in JOBS.items():
            for label, times in (("first use", 1), ("warm", 1), ("warm", 10)):
                measure(label, f"{job} -n {games * times}", folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
