"""k-nn regression for many reference sets and values of k, from one product with the whole set.

A cosine is rounded to 18 bits and packed with its reference's place and label, so that a plain sort of whole
numbers finds the neighbours. That is several times as fast as `ReferenceSet.nearest` for a large k.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ttr_spark.vectors.neighbours import ReferenceSet

SCALE = 2**18 - 2
_ROWS_IN_CACHE = 32


class Trial(NamedTuple):
    """Rows of the reference set, and the values of k to try with them, rising."""

    references: Sequence[int]
    ks: Sequence[int]


class Trials:
    def __init__(self, references: csr_array, is_technology: np.ndarray, trials: Sequence[Trial]) -> None:
        self._references = ReferenceSet(references)
        order = self._references.order
        self._shift = max(13, len(order).bit_length() + 1)
        # Of equally near references the earlier wins, as in a run.
        self._marks = ((len(order) - 1 - order) * 2 + is_technology[order]).astype(
            np.int32 if self._shift == 13 else np.int64
        )
        self._trials = [
            (np.flatnonzero(np.isin(order, trial.references)), np.array(trial.ks)) for trial in trials
        ]

    def scores(self, terms: csr_array) -> np.ndarray:
        """A column for each trial's each k: the summed cosines x `SCALE`."""
        # In a narrow window, many rare terms have one and the same vector.
        fingerprints = terms @ np.random.default_rng(0).integers(-(2**62), 2**62, terms.shape[1])
        _, firsts, copies = np.unique(fingerprints, return_index=True, return_inverse=True)
        scores = np.zeros((len(firsts), sum(len(ks) for _, ks in self._trials)), np.int64)
        for rows, cosines in self._references.cosines(terms[firsts], SCALE):
            for start in range(0, len(rows), _ROWS_IN_CACHE):
                part = slice(start, start + _ROWS_IN_CACHE)
                keys = cosines[part].astype(self._marks.dtype, copy=False)
                keys <<= self._shift
                keys |= self._marks
                scores[rows[part]] = np.hstack([self._sums(keys, *trial) for trial in self._trials])
        return scores[copies]

    def _sums(self, keys: np.ndarray, columns: np.ndarray, ks: np.ndarray) -> np.ndarray:
        keys = keys.copy() if len(columns) == keys.shape[1] else keys.take(columns, axis=1)
        keys.partition(-ks[-1], axis=1)
        nearest = np.sort(keys[:, -ks[-1] :], axis=1)
        values = (nearest >> self._shift) * (nearest & 1)
        return np.add.reduceat(values, ks[-1] - ks[::-1], axis=1, dtype=np.int64)[:, ::-1].cumsum(axis=1)
