"""Parquet: one record a row."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from ttr_spark.formats.fields import find_layout, missing_columns
from ttr_spark.formats.records import Columns, Record, Reject

SUFFIXES = (".parquet", ".pq")

_BATCH_BYTES = 8 << 20
_MOST_BATCH_ROWS = 2048


def recognises(head: bytes, columns: Columns) -> bool:
    return head.startswith(b"PAR1\x15")


def read(name: str, stream: BinaryIO, columns: Columns) -> Iterator[Record | Reject]:
    file = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
    header = file.schema_arrow.names
    if error := missing_columns(header, columns):
        raise error
    needed = needed_columns(header, columns)
    rows_before = 0
    for group in range(file.num_row_groups):
        metadata = file.metadata.row_group(group)
        batch_rows = _BATCH_BYTES * metadata.num_rows // max(metadata.total_byte_size, 1)
        batch_rows = max(1, min(batch_rows, _MOST_BATCH_ROWS))
        position = rows_before
        rows_before += metadata.num_rows
        try:
            for batch in file.iter_batches(batch_rows, [group], needed, use_threads=False):
                for item in read_batch(batch, columns, count(position + 1)):
                    position += 1
                    yield item
        except (pa.ArrowException, OSError, OverflowError, ValueError) as damage:
            detail = f"Rows {position + 1} to {rows_before} are damaged ({damage!r}). Export the file again."
            yield Reject(None, "corrupt_file", detail)


def needed_columns(header: Sequence[str], columns: Columns) -> list[str]:
    found = find_layout(header, columns)
    return list(dict.fromkeys(header[index] for index in found.id + found.title + found.text + found.year))


def read_batch(
    batch: pa.RecordBatch, columns: Columns, positions: Iterable[int]
) -> Iterator[Record | Reject]:
    layout = find_layout(batch.schema.names, columns)
    return map(layout.to_record, positions, zip(*map(_to_python, batch.columns), strict=True))


def _to_python(column: pa.Array) -> list[object]:
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    if pa.types.is_temporal(column.type):
        # Python's datetime holds neither nanoseconds nor years past 9999.
        column = column.cast(pa.string())
    if pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
        # Writers do not check that strings are UTF-8, and one bad cell must not cost the batch.
        column = column.cast(pa.large_binary())
    return column.to_pylist()
