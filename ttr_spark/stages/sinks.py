"""A kernel's rows written straight to Parquet. The JVM's writer takes several times as long over lists."""

import uuid
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import DataFrame

from ttr_spark.stages.batches import Batches, Source, map_stream
from ttr_spark.storage import Location
from ttr_spark.tables import Table, arrow_schema

_CODECS = {"gzip": "gzip", "zstd": "zstd", "none": "none", "uncompressed": "none"}
_FILE_BYTES = 64 * 2**20
_ROW_GROUP_BYTES = 16 * 2**20
# A column with more distinct values, such as a hash, is quicker to write plainly.
_DICTIONARY_BYTES = 2**17


@dataclass(frozen=True)
class Mapped:
    """The arguments of `map_stream`, for a stage whose last step is a kernel."""

    source: Source
    kernel: Callable[[Batches], Batches]
    schema: str
    megabytes: int = 8

    @classmethod
    def of(cls, frame: DataFrame, table: Table) -> "Mapped":
        declared = [(column.name, column.type) for column in table.columns]
        if frame.dtypes != declared:
            raise TypeError(f"{table.name} is declared as {declared}, but its stage gave {frame.dtypes}")
        return cls(frame, iter, table.schema())

    def frame(self) -> DataFrame:
        return map_stream(self.source, self.kernel, self.schema, megabytes=self.megabytes)

    def files(self, folder: Location, spark_codec: str) -> DataFrame:
        """A row for each file that it writes. A failed attempt's files are never listed."""
        kernel, wanted = self.kernel, arrow_schema(self.schema)
        codec = _CODECS.get(spark_codec.lower(), "snappy")

        def write(batches: Batches) -> Iterator[pa.RecordBatch]:
            rows = (batch.select(wanted.names).cast(wanted) for batch in kernel(batches) if batch.num_rows)
            for first in rows:
                yield _write_file(chain([first], rows), wanted, folder, codec)

        return map_stream(
            self.source, write, "name string, bytes bigint, rows bigint", megabytes=self.megabytes
        )


def _write_file(batches: Batches, schema: pa.Schema, folder: Location, codec: str) -> pa.RecordBatch:
    """Takes batches until the file is full."""
    path, rows = folder / f"part-{uuid.uuid4()}.{codec}.parquet", 0
    # Readers never skip a row group by the others.
    filtered = [field.name for field in schema if pa.types.is_primitive(field.type) or field.name == "window"]
    if isinstance(folder, Path):
        folder.mkdir(exist_ok=True)
    with path.open("wb") as stream:
        with pq.ParquetWriter(
            stream,
            schema,
            compression=codec,
            dictionary_pagesize_limit=_DICTIONARY_BYTES,
            write_statistics=filtered,
        ) as writer:
            for batch in batches:
                # Tasks can share a file by its row groups.
                writer.write_batch(batch, max(1, batch.num_rows * _ROW_GROUP_BYTES // max(1, batch.nbytes)))
                rows += batch.num_rows
                if stream.tell() >= _FILE_BYTES:
                    break
        size = stream.tell()
    return pa.record_batch({"name": [path.name], "bytes": [size], "rows": [rows]})
