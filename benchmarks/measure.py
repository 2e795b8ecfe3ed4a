"""Runs a command and prints its wall time, CPU time and the peak memory of its whole process tree.

python benchmarks/measure.py ttr run CORPUS --workspace DIR
"""

import subprocess
import sys
import time
from contextlib import suppress

import psutil

_SECONDS_BETWEEN_SAMPLES = 0.5


def measure(command: list[str]) -> int:
    start = time.monotonic()
    peak_bytes = 0
    cpu_seconds: dict[int, float] = {}
    with subprocess.Popen(command) as child:
        root = psutil.Process(child.pid)
        while child.poll() is None:
            resident = 0
            with suppress(psutil.NoSuchProcess):
                for process in (root, *root.children(recursive=True)):
                    with suppress(psutil.NoSuchProcess):
                        # Shared pages count once for each process, so this is an upper bound.
                        resident += process.memory_info().rss
                        cpu_seconds[process.pid] = sum(process.cpu_times()[:2])
            peak_bytes = max(peak_bytes, resident)
            with suppress(subprocess.TimeoutExpired):
                child.wait(_SECONDS_BETWEEN_SAMPLES)
    seconds = time.monotonic() - start
    print(
        f"wall {seconds:.0f} s, CPU {sum(cpu_seconds.values()):.0f} s, peak memory {peak_bytes / 1e9:.1f} GB",
        file=sys.stderr,
    )
    return child.returncode


if __name__ == "__main__":
    sys.exit(measure(sys.argv[1:]))
