"""Whole tables that go straight from their Parquet files to a kernel.

Through the JVM, which turns columns into rows and back, lists take several times as long to arrive.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import DataFrame, SparkSession

from ttr_spark.formats.records import Share
from ttr_spark.stages.sharing import share_out, task_slots
from ttr_spark.storage import Location

_ROWS_PER_BATCH = 5000


@dataclass(frozen=True)
class Scan:
    """Stands in for a DataFrame as the input of `map_stream`."""

    spark: SparkSession
    file_sizes: Mapping[Location, int]
    columns: tuple[str, ...]
    bytes_per_task: int = 16 * 2**20

    def select(self, *columns: str) -> "Scan":
        return replace(self, columns=columns)

    def tasks(self) -> tuple[DataFrame, "Reader"]:
        """A row for each task, and what turns those rows into the table's."""
        groups = share_out(self.file_sizes, task_slots(self.spark), self.bytes_per_task)
        return self.spark.range(len(groups), numPartitions=len(groups)), Reader(groups, self.columns)


@dataclass(frozen=True)
class Reader:
    groups: list[list[tuple[Location, Share]]]
    columns: tuple[str, ...]

    def __call__(self, tasks: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        numbers = (number for rows in tasks for number in rows["id"].to_pylist())
        for file, share in (piece for number in numbers for piece in self.groups[number]):
            with file.open("rb") as stream:
                parquet = pq.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
                row_groups = list(filter(share.holds, range(parquet.num_row_groups)))
                yield from parquet.iter_batches(_ROWS_PER_BATCH, row_groups, self.columns, use_threads=False)
