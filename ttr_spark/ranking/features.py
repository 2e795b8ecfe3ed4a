"""The rows of `term_features`: all that the ranker knows of a term before any fitting."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from ttr_spark.ranking import signals
from ttr_spark.ranking.contexts import context_features, count_neighbours
from ttr_spark.ranking.words import COLUMNS, split_words, word_features
from ttr_spark.terms.cues import with_plurals
from ttr_spark.vectors.counts import ContextCounts

# As with context counts, Spark copies one binary value far faster than an array.
_ENTRY = np.dtype([("column", "<i4"), ("value", "<f2")])
# Rounding keeps a logarithm's last bit, which differs between processors, out of the results.
DECIMALS = 4


def describe_terms(terms: pa.RecordBatch, cue_words: Sequence[str]) -> pa.RecordBatch:
    """From the columns of `terms` and `context_counts`. Sums over `head` complete the rows."""
    shown = terms["term"].to_pylist()
    frequency, standalone, documents = (
        terms[name].to_numpy() for name in ("frequency", "standalone", "documents")
    )
    counts = ContextCounts.from_arrow(terms)
    neighbours = count_neighbours(counts, shown, cue_words)
    words = list(map(split_words, shown))
    cues = set(with_plurals(cue_words))
    is_phrase = terms["words"].to_numpy() > 1
    ends_in_cue = is_phrase & np.array([term[-1] in cues for term in words], bool)
    measured = {
        "cues": signals.cues(neighbours, frequency, ends_in_cue),
        "wholeness": signals.wholeness(neighbours, frequency, standalone),
        "spread": signals.spread(documents),
        "wording": signals.wording(shown, terms["tags"].to_pylist(), neighbours, frequency, documents),
    }
    return pa.record_batch(
        {
            **{name: terms[name] for name in ("term_id", "term", "words", "standalone")},
            **{name: values.round(DECIMALS) for name, values in measured.items()},
            "features": _pack(word_features(words) + context_features(counts, frequency)),
            "head": pa.array([term[-1] for term in words], pa.string()),
            "is_phrase": is_phrase,
            "is_cued_phrase": is_phrase & (neighbours.cue_after > 0),
        }
    )


@dataclass(frozen=True)
class Terms:
    """Rows of `term_features`, unpacked, with the encoder's vectors if they have been computed."""

    rows: pa.RecordBatch
    features: csr_array
    vectors: np.ndarray | None = None

    @classmethod
    def from_arrow(cls, rows: pa.RecordBatch, vectors: np.ndarray | None = None) -> "Terms":
        return cls(rows, _unpack(rows["features"]), vectors)

    def __len__(self) -> int:
        return self.rows.num_rows

    def __getitem__(self, column: str) -> np.ndarray:
        return self.rows[column].to_numpy()

    @property
    def head_cues(self) -> np.ndarray:
        return signals.head_cues(self["head_cued"], self["head_phrases"]).round(DECIMALS)

    def take(self, rows: np.ndarray) -> "Terms":
        vectors = None if self.vectors is None else self.vectors[rows]
        return Terms(self.rows.take(rows), self.features[rows], vectors)


def _pack(features: csr_array) -> pa.Array:
    entries = np.empty(features.nnz, _ENTRY)
    entries["column"], entries["value"] = features.indices, features.data
    buffers = [(features.indptr * _ENTRY.itemsize).astype(np.int32), entries.view(np.uint8)]
    return pa.Array.from_buffers(pa.binary(), features.shape[0], [None, *map(pa.py_buffer, buffers)])


def _unpack(packed: pa.Array) -> csr_array:
    if not len(packed):
        return csr_array((0, COLUMNS))
    packed = packed.cast(pa.large_binary())
    _, offsets, data = packed.buffers()
    edges = np.frombuffer(offsets, np.int64, len(packed) + 1, packed.offset * 8)
    entries = np.frombuffer(data, np.uint8)[edges[0] : edges[-1]].view(_ENTRY)
    starts = ((edges - edges[0]) // _ENTRY.itemsize).astype(np.int32)
    values, columns = entries["value"].astype(np.float64), entries["column"].copy()
    return csr_array((values, columns, starts), shape=(len(packed), COLUMNS))
