"""How often each context element stands at each offset from each term.

A term's entries travel as one binary value: Spark copies it whole, but an array element by element.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from ttr_spark.vectors.windows import MAX_SIZE, offset_column

ENTRY = np.dtype([("offset", "i1"), ("element", "<i8"), ("count", "<u4")])
_ELEMENT_BITS = 32
_OFFSET_BITS = 4


@dataclass(frozen=True)
class ContextCounts:
    """Row i has the entries `starts[i]:starts[i + 1]`, sorted by offset and element."""

    term_ids: np.ndarray
    starts: np.ndarray
    entries: np.ndarray

    @property
    def entry_rows(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.term_ids)), np.diff(self.starts))

    @classmethod
    def from_arrow(cls, batch: pa.RecordBatch | pa.Table) -> "ContextCounts":
        """From the columns `term_id` and `entries`."""
        packed = batch["entries"].cast(pa.large_binary())
        if isinstance(packed, pa.ChunkedArray):
            packed = packed.combine_chunks()
        if not len(packed):
            return cls(np.empty(0, np.int64), np.zeros(1, np.int64), np.empty(0, ENTRY))
        _, offsets, data = packed.buffers()
        edges = np.frombuffer(offsets, np.int64, len(packed) + 1, packed.offset * 8)
        entries = np.frombuffer(data or b"", np.uint8)[edges[0] : edges[-1]].view(ENTRY)
        return cls(batch["term_id"].to_numpy(), (edges - edges[0]) // ENTRY.itemsize, entries)

    def to_arrow(self) -> pa.RecordBatch:
        buffers = [(self.starts * ENTRY.itemsize).astype(np.int32), self.entries.view(np.uint8)]
        packed = pa.Array.from_buffers(pa.binary(), len(self.term_ids), [None, *map(pa.py_buffer, buffers)])
        return pa.record_batch({"term_id": self.term_ids, "entries": packed})


def count_contexts(mentions: pa.RecordBatch, offsets: Sequence[int]) -> ContextCounts:
    """One row for each term in a batch of mentions, even one whose mentions fill their sentences."""
    term_ids, rows = encode_ids(mentions["term_id"].to_numpy())
    columns = [mentions[offset_column(offset)] for offset in offsets]
    present = [column.is_valid().to_numpy(zero_copy_only=False) for column in columns]
    return _sum(
        term_ids,
        np.concatenate([rows[mask] for mask in present]),
        np.repeat(offsets, [mask.sum() for mask in present]),
        np.concatenate([column.drop_null().to_numpy() for column in columns]),
        None,
    )


def merge_counts(rows: pa.RecordBatch) -> pa.RecordBatch:
    """One row for each term. Most are rare, and have one already."""
    _, places, sizes = np.unique(rows["term_id"].to_numpy(), return_inverse=True, return_counts=True)
    is_split = sizes[places] > 1
    counts = ContextCounts.from_arrow(rows.filter(is_split))
    term_ids, places = np.unique(counts.term_ids, return_inverse=True)
    entries = counts.entries
    merged = _sum(
        term_ids, places[counts.entry_rows], entries["offset"], entries["element"], entries["count"]
    )
    parts = zip(merged.to_arrow().columns, rows.filter(~is_split).columns, strict=True)
    return pa.record_batch([pa.concat_arrays(part) for part in parts], rows.schema.names)


def encode_ids(ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """As `np.unique(return_inverse=True)`, but by hashing, which is faster when values repeat."""
    encoded = pa.array(np.ascontiguousarray(ids), pa.int64()).dictionary_encode()
    distinct, ranks = np.unique(encoded.dictionary.to_numpy(), return_inverse=True)
    return distinct, ranks[encoded.indices.to_numpy()]


def _sum(
    term_ids: np.ndarray,
    rows: np.ndarray,
    offsets: np.ndarray,
    elements: np.ndarray,
    counts: np.ndarray | None,
) -> ContextCounts:
    distinct, codes = encode_ids(elements)
    keys = (((rows << _OFFSET_BITS) + offsets + MAX_SIZE) << _ELEMENT_BITS) + codes
    if counts is None:
        keys, totals = np.unique(keys, return_counts=True)
    else:
        keys, inverse = np.unique(keys, return_inverse=True)
        totals = np.bincount(inverse, counts, len(keys))
    entries = np.empty(len(keys), ENTRY)
    entries["offset"] = (keys >> _ELEMENT_BITS & (2**_OFFSET_BITS - 1)) - MAX_SIZE
    entries["element"] = distinct[keys & (2**_ELEMENT_BITS - 1)]
    entries["count"] = totals
    starts = np.searchsorted(keys >> (_ELEMENT_BITS + _OFFSET_BITS), np.arange(len(term_ids) + 1))
    return ContextCounts(term_ids, starts, entries)
