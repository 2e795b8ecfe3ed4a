"""Runs a command and prints its wall time, CPU time and the peak memory of its whole process tree.

python -m benchmarks.measure ttr run CORPUS --workspace DIR
"""

import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import psutil

_FIRST_PAUSE, _LONGEST_PAUSE = 0.02, 0.5


@dataclass
class Usage:
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    peak_bytes: int = 0
    started_java: bool = False
    exit_code: int | None = None


def measure(command: Sequence[str], **options: Any) -> Usage:
    """`options` are those of `subprocess.Popen`."""
    usage, done = Usage(), threading.Event()
    start = time.monotonic()
    with psutil.Popen(command, **options) as child:
        watcher = threading.Thread(target=_watch, args=(child, usage, done), daemon=True)
        watcher.start()
        usage.exit_code = child.wait()
    usage.seconds = time.monotonic() - start
    done.set()
    watcher.join()
    return usage


def _watch(root: psutil.Process, usage: Usage, done: threading.Event) -> None:
    cpu_seconds: dict[int, float] = {}
    pause = _FIRST_PAUSE
    while not done.wait(pause):
        pause, resident = min(1.2 * pause, _LONGEST_PAUSE), 0
        with suppress(psutil.NoSuchProcess):
            for process in (root, *root.children(recursive=True)):
                with suppress(psutil.NoSuchProcess):
                    # Shared pages count once for each process, so this is an upper bound.
                    resident += process.memory_info().rss
                    cpu_seconds[process.pid] = sum(process.cpu_times()[:2])
                    usage.started_java |= process.name() == "java"
        usage.peak_bytes = max(usage.peak_bytes, resident)
        usage.cpu_seconds = sum(cpu_seconds.values())


if __name__ == "__main__":
    used = measure(sys.argv[1:])
    memory = f"peak memory {used.peak_bytes / 1e9:.1f} GB"
    print(f"wall {used.seconds:.0f} s, CPU {used.cpu_seconds:.0f} s, {memory}", file=sys.stderr)
    sys.exit(used.exit_code)
