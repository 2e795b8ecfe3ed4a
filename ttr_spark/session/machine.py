"""What this machine offers to an embedded Spark."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from ttr_spark.errors import TtrError

GIB = 2**30
_INSTALL_JAVA = "install Java 17 (`apt install openjdk-17-jre-headless` or `brew install openjdk@17`)"
_CGROUP_MEMORY = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def check_platform() -> None:
    if sys.platform == "win32":
        raise TtrError("ttr does not run on Windows itself: install WSL (`wsl --install`) and run it there.")


def check_java(spark_version: str) -> None:
    home = os.environ.get("JAVA_HOME")
    java = shutil.which(str(Path(home, "bin", "java")) if home else "java")
    if home and not java:
        raise TtrError(
            f"JAVA_HOME is {home}, which holds no Java: {_INSTALL_JAVA} and point JAVA_HOME at it."
        )
    # macOS has a `java` that only says that there is none.
    banner = subprocess.run([java, "-version"], capture_output=True, text=True).stderr if java else ""
    found = re.search(r'version "(?:1\.)?(\d+)', banner)
    if not found:
        raise TtrError(f"Spark needs Java, and none was found: {_INSTALL_JAVA}.")
    supported = (8, 11, 17) if spark_version.startswith("3.") else (17, 21)
    if int(found[1]) not in supported:
        raise TtrError(
            f"Spark {spark_version} does not run on Java {found[1]} ({java}): "
            f"{_INSTALL_JAVA} and point JAVA_HOME at it."
        )


def memory_bytes() -> int:
    """Physical memory, or a container's limit if that is lower."""
    sizes = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
    for path in map(Path, _CGROUP_MEMORY):
        if path.exists() and (limit := path.read_text().strip()).isdigit():
            sizes.append(int(limit))
    return min(sizes)


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def size_spark(memory: int, cores: int) -> tuple[int, int]:
    """Task slots and heap bytes. Each slot also runs a Python worker of up to 1 GiB, outside the heap."""
    slots = max(1, min(cores, memory // (2 * GIB)))
    heap = max(GIB, min(memory // 3, (2 * GIB) + slots * GIB // 2))
    return slots, heap
