"""The thin joint between DataFrames and the Arrow kernels."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from typing import Any, cast

import pyarrow as pa
from pyspark import cloudpickle
from pyspark.sql import DataFrame, SparkSession

from ttr_spark.stages.scans import Scan
from ttr_spark.tables import arrow_schema, as_batch
from ttr_spark.version import __version__

Batches = Iterable[pa.RecordBatch]
Kernel = Callable[[pa.RecordBatch], pa.RecordBatch]
Source = DataFrame | Scan


def map_stream(
    source: Source, kernel: Callable[[Batches], Batches], schema: str, *, megabytes: int = 8
) -> DataFrame:
    """`mapInArrow`, on batches of about this size. Output columns bind by name, not by position."""
    wanted = arrow_schema(schema)
    frame, read = source.tasks() if isinstance(source, Scan) else (source, None)

    def run(batches: Batches) -> Iterator[pa.RecordBatch]:
        for batch in kernel(_regrouped(read(batches) if read else batches, megabytes * 2**20)):
            yield batch.select(wanted.names).cast(wanted)

    return frame.mapInArrow(on_same_version(run), schema)


def on_same_version(kernel: Callable[[Batches], Batches]) -> Callable[[Batches], Batches]:
    """Unpickles the kernel only after the check, since another version may lack what it names."""
    expected, pickled = __version__, cloudpickle.dumps(kernel)

    def run(batches: Batches) -> Batches:
        if (found := import_module("ttr_spark.version").__version__) != expected:
            raise RuntimeError(
                f"An executor has ttr-spark {found}, but the driver has {expected}. Give them the same."
            )
        return iter(pickle.loads(pickled)(batches))

    return run


def map_batches(source: Source, kernel: Kernel, schema: str, *, megabytes: int = 8) -> DataFrame:
    return map_stream(source, lambda batches: map(kernel, batches), schema, megabytes=megabytes)


def collect_arrow(frame: DataFrame) -> pa.Table:
    """For results of bounded size only."""
    if hasattr(frame, "toArrow"):
        return cast(Any, frame).toArrow()
    # Spark 3.5 has no public way to collect Arrow.
    from pyspark.sql.pandas.types import to_arrow_schema

    batches = cast(Any, frame)._collect_as_arrow()
    return pa.Table.from_batches(batches) if batches else to_arrow_schema(frame.schema).empty_table()


def frame_of(spark: SparkSession, rows: pa.Table, schema: str) -> DataFrame:
    """A table from the driver. It travels as Arrow, where `createDataFrame` would pickle each row."""
    return map_batches(spark.range(1, numPartitions=1), lambda _: as_batch(rows), schema)


def _regrouped(batches: Batches, size: int) -> Iterator[pa.RecordBatch]:
    """Spark cuts batches by rows; kernels want them large enough to repay their set-up, and no larger."""
    waiting: list[pa.RecordBatch] = []
    waiting_bytes = 0
    for batch in batches:
        batch_bytes = batch.get_total_buffer_size()
        pieces = max(1, batch_bytes // size)
        step = max(1, -(-batch.num_rows // pieces))
        for start in range(0, batch.num_rows, step):
            waiting.append(batch.slice(start, step))
            waiting_bytes += batch_bytes // pieces
            if waiting_bytes >= size:
                yield as_batch(pa.Table.from_batches(waiting))
                waiting, waiting_bytes = [], 0
    if waiting:
        yield as_batch(pa.Table.from_batches(waiting))


def unchanged(batch: pa.RecordBatch) -> pa.RecordBatch:
    return batch
