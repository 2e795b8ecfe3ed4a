"""Whole tables that go straight from their Parquet files to a kernel.

Through the JVM, which turns columns into rows and back, lists take several times as long to arrive.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import DataFrame, SparkSession

from ttr_spark.storage import Location

_BYTES_PER_TASK = 8 * 2**20
_ROWS_PER_BATCH = 5000


@dataclass(frozen=True)
class Scan:
    """Stands in for a DataFrame as the input of `map_stream`."""

    spark: SparkSession
    file_sizes: Mapping[Location, int]
    columns: tuple[str, ...]

    def select(self, *columns: str) -> "Scan":
        return replace(self, columns=columns)

    def tasks(self) -> tuple[DataFrame, "Reader"]:
        """A row for each task, and what turns those rows into the table's."""
        files = sorted(self.file_sizes, key=lambda file: -self.file_sizes[file])
        count = max(1, min(len(files), 1 + sum(self.file_sizes.values()) // _BYTES_PER_TASK))
        groups = [files[task::count] for task in range(count)]
        return self.spark.range(count, numPartitions=count), Reader(groups, self.columns)


@dataclass(frozen=True)
class Reader:
    groups: list[list[Location]]
    columns: tuple[str, ...]

    def __call__(self, tasks: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for file in (file for rows in tasks for task in rows["id"].to_pylist() for file in self.groups[task]):
            with file.open("rb") as stream:
                parquet = pq.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
                yield from parquet.iter_batches(_ROWS_PER_BATCH, columns=self.columns, use_threads=False)
