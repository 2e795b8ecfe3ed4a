"""Dealing files out to tasks."""

import heapq
from collections.abc import Hashable, Mapping
from typing import TypeVar

from pyspark.sql import SparkSession

from ttr_spark.formats.records import Share

File = TypeVar("File", bound=Hashable)

# Spark Connect does not tell.
_ASSUMED_SLOTS = 8
# Every task that shares a file passes over all of it, however quickly.
_MOST_PARTS = 32
_LEAST_SHARED_BYTES = 2**20
_FILES_PER_TASK = 2000
_BYTES_TO_OPEN = 4096


def task_slots(spark: SparkSession) -> int:
    return spark.sparkContext.defaultParallelism if hasattr(spark, "_jsc") else _ASSUMED_SLOTS


def share_out(sizes: Mapping[File, int], slots: int, bytes_per_task: int) -> list[list[tuple[File, Share]]]:
    """Each task's pieces, of similar total size. A file that would leave slots idle is shared."""
    total = sum(sizes.values())
    fair = max(_LEAST_SHARED_BYTES, total / slots)
    parts = {file: max(1, min(round(size / fair + 0.25), _MOST_PARTS)) for file, size in sizes.items()}
    pieces = [(file, Share(part, count)) for file, count in parts.items() for part in range(count)]
    weights = {file: size / parts[file] + _BYTES_TO_OPEN for file, size in sizes.items()}
    pieces.sort(key=lambda piece: -weights[piece[0]])
    # Small files are gathered until they weigh as much as the largest.
    tasks = 1 + int(total // max([bytes_per_task, *weights.values()])) + len(sizes) // _FILES_PER_TASK
    if total > _LEAST_SHARED_BYTES:
        tasks = -(-tasks // slots) * slots
    groups: list[list[tuple[File, Share]]] = [[] for _ in range(max(1, min(tasks, len(pieces))))]
    loads = [(0.0, seat) for seat in range(len(groups))]
    for file, share in pieces:
        load, seat = loads[0]
        groups[seat].append((file, share))
        heapq.heapreplace(loads, (load + weights[file], seat))
    return groups
