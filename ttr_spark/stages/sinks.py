"""A kernel's rows written straight to Parquet. The JVM's writer takes several times as long over lists."""

import uuid
from collections.abc import Callable, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import DataFrame

from ttr_spark.stages.batches import Batches, Source, map_stream
from ttr_spark.storage import Location
from ttr_spark.tables import arrow_schema


def map_to_files(
    source: Source,
    kernel: Callable[[pa.RecordBatch], pa.RecordBatch],
    schema: str,
    *,
    folder: Location,
    megabytes: int = 8,
) -> DataFrame:
    """As `map_batches`, but gives a row for each task's file. A failed attempt's file is never listed."""
    wanted = arrow_schema(schema)

    def write(batches: Batches) -> Iterator[pa.RecordBatch]:
        path, rows = folder / f"part-{uuid.uuid4()}.snappy.parquet", 0
        if isinstance(folder, Path):
            folder.mkdir(exist_ok=True)
        with path.open("wb") as stream:
            with pq.ParquetWriter(stream, wanted) as writer:
                for batch in map(kernel, batches):
                    writer.write_batch(batch.select(wanted.names).cast(wanted))
                    rows += batch.num_rows
            size = stream.tell()
        yield pa.record_batch({"name": [path.name], "bytes": [size], "rows": [rows]})

    return map_stream(source, write, "name string, bytes bigint, rows bigint", megabytes=megabytes)
