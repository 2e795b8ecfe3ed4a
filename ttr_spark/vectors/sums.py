"""Context vectors as one sparse product: counts x index vectors (TTR 2.2)."""

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from ttr_spark.vectors.counts import ContextCounts, encode_ids
from ttr_spark.vectors.index import IndexSpace
from ttr_spark.vectors.windows import Window


def sum_window(counts: ContextCounts, window: Window, space: IndexSpace) -> csr_array:
    offsets = counts.entries["offset"]
    inside = (offsets >= window.offsets[0]) & (offsets <= window.offsets[-1])
    elements, columns = encode_ids(counts.entries["element"][inside])
    positions, signs = space.vectors(elements)
    if window.ordered:
        # Each (element, offset) pair has its own vector: the element's, rotated by the offset.
        width = 2 * window.size + 1
        pairs, columns = encode_ids(columns * width + offsets[inside] + window.size)
        element, shift = np.divmod(pairs, width)
        positions = (positions[element] + (shift - window.size)[:, None]) % space.dimensions
        signs = signs[element]
    index = csr_array(
        (signs.ravel().astype(np.int64), positions.ravel(), np.arange(len(signs) + 1) * space.nonzeros),
        shape=(len(signs), space.dimensions),
    )
    starts = np.append(0, np.cumsum(inside))[counts.starts]
    weights = csr_array(
        (counts.entries["count"][inside].astype(np.int64), columns, starts),
        shape=(len(counts.term_ids), len(signs)),
    )
    vectors = weights @ index
    vectors.sort_indices()
    return vectors


def to_lists(vectors: csr_array) -> dict[str, pa.ListArray]:
    """The `positions` and `weights` columns of `context_vectors`."""
    starts = pa.array(vectors.indptr, pa.int32())
    return {
        "positions": pa.ListArray.from_arrays(starts, pa.array(vectors.indices, pa.int32())),
        "weights": pa.ListArray.from_arrays(starts, pa.array(vectors.data, pa.int64())),
    }


def from_lists(batch: pa.RecordBatch, dimensions: int) -> csr_array:
    positions, weights = batch["positions"], batch["weights"]
    starts = np.append(0, np.cumsum(positions.value_lengths().to_numpy()))
    return csr_array(
        (weights.flatten().to_numpy(), positions.flatten().to_numpy(), starts),
        shape=(batch.num_rows, dimensions),
    )
