"""Parquet: one record a row."""

from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from ttr_spark.formats.fields import find_layout, missing_columns
from ttr_spark.formats.records import WHOLE, Columns, Record, Reject, Share

SUFFIXES = (".parquet", ".pq")

_BATCH_BYTES = 8 << 20
_MOST_BATCH_ROWS = 2048


def recognises(head: bytes, columns: Columns) -> bool:
    return head.startswith(b"PAR1\x15")


def read(name: str, stream: BinaryIO, columns: Columns, share: Share = WHOLE) -> Iterator[Record | Reject]:
    file = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
    header = file.schema_arrow.names
    if error := missing_columns(header, columns):
        raise error
    needed = needed_columns(header, columns)
    rows_before = 0
    # With few row groups, each task decodes them all, and takes its share of the rows.
    of_groups, of_rows = (share, WHOLE) if file.num_row_groups >= 2 * share.parts else (WHOLE, share)
    for group in range(file.num_row_groups):
        metadata = file.metadata.row_group(group)
        batch_rows = _BATCH_BYTES * metadata.num_rows // max(metadata.total_byte_size, 1)
        batch_rows = max(1, min(batch_rows, _MOST_BATCH_ROWS))
        position = rows_before
        rows_before += metadata.num_rows
        if not of_groups.holds(group):
            continue
        try:
            for batch in file.iter_batches(batch_rows, [group], needed, use_threads=False):
                rows = [row for row in range(batch.num_rows) if of_rows.holds(position + row)]
                taken = batch if of_rows == WHOLE else batch.take(pa.array(rows, pa.int32()))
                yield from read_batch(taken, columns, [position + row + 1 for row in rows])
                position += batch.num_rows
        except (pa.ArrowException, OSError, OverflowError, ValueError) as damage:
            detail = f"Rows {position + 1} to {rows_before} are damaged ({damage!r}). Export the file again."
            if of_rows.holds(0):
                yield Reject(None, "corrupt_file", detail)


def needed_columns(header: Sequence[str], columns: Columns) -> list[str]:
    found = find_layout(header, columns).indexes.values()
    return list(dict.fromkeys(header[index] for indexes in found for index in indexes))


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
