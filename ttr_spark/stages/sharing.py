"""Dealing files out to tasks."""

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


def task_slots(spark: SparkSession) -> int:
    return spark.sparkContext.defaultParallelism if hasattr(spark, "_jsc") else _ASSUMED_SLOTS


def share_out(sizes: Mapping[File, int], slots: int, bytes_per_task: int) -> list[list[tuple[File, Share]]]:
    """Each task's pieces, of similar total size. A file that would leave slots idle is shared."""
    total = sum(sizes.values())
    fair = max(_LEAST_SHARED_BYTES, total / slots)
    parts = {file: max(1, min(round(size / fair + 0.25), _MOST_PARTS)) for file, size in sizes.items()}
    pieces = [(file, Share(part, count)) for file, count in parts.items() for part in range(count)]
    pieces.sort(key=lambda piece: -sizes[piece[0]] / piece[1].parts)
    tasks = 1 + total // bytes_per_task + len(sizes) // _FILES_PER_TASK
    if total > _LEAST_SHARED_BYTES:
        tasks = -(-tasks // slots) * slots
    groups: list[list[tuple[File, Share]]] = [[] for _ in range(max(1, min(tasks, len(pieces))))]
    for place, piece in enumerate(pieces):
        lap, seat = divmod(place, len(groups))
        groups[-1 - seat if lap % 2 else seat].append(piece)
    return groups
