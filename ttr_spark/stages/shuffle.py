"""Grouping rows by a hashed key, without the JVM ever seeing a row.

Each batch is summed, cut into buckets and shuffled as a few binary values. Spark's own shuffle spends most of
its time turning columns into rows and back.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce

import numpy as np
import pyarrow as pa

from ttr_spark.stages.batches import Batches, Kernel, Source, map_stream
from ttr_spark.stages.sinks import Mapped
from ttr_spark.tables import as_batch

_ROWS_PER_BUCKET = 1_000_000
_FEWEST_ROWS_TO_SHARE = 100_000
_MEGABYTES_MERGED_AT_ONCE = 64


def count_buckets(rows: int, slots: int) -> int:
    """For so many rows before any summing."""
    return 1 if rows < _FEWEST_ROWS_TO_SHARE else slots * -(-rows // (_ROWS_PER_BUCKET * slots))


def aggregate(
    inputs: Sequence[tuple[Source, Kernel]],
    key: str,
    merge: Kernel,
    finish: Kernel,
    schema: str,
    *,
    buckets: int,
    megabytes: int = 32,
) -> Mapped:
    """Each input's kernel sums a batch. `merge` sums such sums, and `finish` takes all that share a key."""
    pieces = (
        map_stream(
            source, partial(_scatter, kernel, key, buckets), "bucket int, rows binary", megabytes=megabytes
        )
        for source, kernel in inputs
    )
    shuffled = reduce(lambda a, b: a.union(b), pieces).repartition(buckets, "bucket")
    return Mapped(shuffled, partial(_gather, merge, finish), schema)


def sum_rows(rows: pa.RecordBatch, keys: Sequence[str], sums: Sequence[str] = ()) -> pa.RecordBatch:
    """One row for each key, with these columns summed. The keys must decide the other columns."""
    numbered = pa.table(rows.select([*keys, *sums])).append_column("row", pa.array(np.arange(rows.num_rows)))
    measures = [("row", "min"), *((name, "sum") for name in sums)]
    groups = as_batch(numbered.group_by(keys, use_threads=False).aggregate(measures))
    found = {name: groups[name] for name in keys} | {name: groups[f"{name}_sum"] for name in sums}
    return pa.record_batch(
        {
            name: found[name] if name in found else rows[name].take(groups["row_min"])
            for name in rows.schema.names
        }
    )


def summing(keys: Sequence[str], sums: Sequence[str] = ()) -> Callable[[pa.RecordBatch], pa.RecordBatch]:
    return partial(sum_rows, keys=keys, sums=sums)


def _scatter(kernel: Kernel, key: str, buckets: int, batches: Batches) -> Iterator[pa.RecordBatch]:
    names = _bucket_names(buckets)
    for rows in map(kernel, batches):
        owners = ((rows[key].to_numpy() >> 16) % buckets).astype(np.min_scalar_type(buckets))
        rows = rows.take(np.argsort(owners, kind="stable"))
        sizes = np.bincount(owners, minlength=buckets)
        filled, starts = np.flatnonzero(sizes), np.cumsum(sizes) - sizes
        packed = [_pack(rows.slice(starts[bucket], sizes[bucket])) for bucket in filled]
        yield pa.record_batch({"bucket": names[filled], "rows": pa.array(packed, pa.binary())})


def _pack(rows: pa.RecordBatch) -> bytes:
    stream = pa.BufferOutputStream()
    with pa.ipc.new_stream(stream, rows.schema) as writer:
        writer.write_batch(rows)
    return stream.getvalue().to_pybytes()


def _gather(merge: Kernel, finish: Kernel, batches: Batches) -> Iterator[pa.RecordBatch]:
    """Merges as it goes, so that a key in every batch of the corpus takes no more room than its sum."""
    held: list[pa.RecordBatch] = []
    size, limit = 0, _MEGABYTES_MERGED_AT_ONCE * 2**20
    for packed in (value.as_buffer() for batch in batches for value in batch["rows"]):
        if size > limit:
            held = [merge(as_batch(pa.Table.from_batches(held)))]
            size, limit = held[0].nbytes, max(limit, 2 * held[0].nbytes)
        held += pa.ipc.open_stream(packed)
        size += packed.size
    if held:
        yield finish(merge(as_batch(pa.Table.from_batches(held))))


def _bucket_names(buckets: int) -> np.ndarray:
    """Numbers that Spark's hash, Murmur3, sends to one partition each. Only balance depends on it."""

    def rotate(values: np.ndarray, bits: int) -> np.ndarray:
        return (values << np.uint32(bits)) | (values >> np.uint32(32 - bits))

    numbers = np.arange(20 * buckets, dtype=np.uint32)
    hashes = rotate(numbers * np.uint32(0xCC9E2D51), 15) * np.uint32(0x1B873593) ^ np.uint32(42)
    hashes = (rotate(hashes, 13) * np.uint32(5) + np.uint32(0xE6546B64)) ^ np.uint32(4)
    for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35), (16, 1)):
        hashes = (hashes ^ (hashes >> np.uint32(shift))) * np.uint32(factor)
    names = np.zeros(buckets, np.int32)
    names[hashes.view(np.int32) % buckets] = numbers
    return names
