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
BELOW = -(2**62)
# A term with more entries is common, and so too often near the references to be worth screening.
_MOST_SCREENED_ENTRIES = 200
# Covers all rounding, for each neighbour.
_MARGIN = 1e-4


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
        technologies = np.flatnonzero(is_technology)
        self._technologies = ReferenceSet(references[technologies])
        members = [np.isin(technologies[self._technologies.order], trial.references) for trial in trials]
        self._members = np.array(members, np.float32).T
        self._ks = np.concatenate([trial.ks for trial in trials])
        self._trial_of_k = np.repeat(np.arange(len(trials)), [len(trial.ks) for trial in trials])

    def scores(self, terms: csr_array, floors: np.ndarray | None = None) -> np.ndarray:
        """A column for each k of each trial: summed cosines x `SCALE`, or `BELOW` if under the floor."""
        # In a narrow window, many rare terms have one and the same vector.
        fingerprints = terms @ np.random.default_rng(0).integers(-(2**62), 2**62, terms.shape[1])
        _, firsts, copies = np.unique(fingerprints, return_index=True, return_inverse=True)
        terms = terms[firsts]
        hopeful = np.ones((len(firsts), len(self._trials)), bool)
        if floors is not None:
            self._screen(terms, floors / SCALE, hopeful)
        scores = np.where(hopeful[:, self._trial_of_k], 0, BELOW)
        wanted = np.flatnonzero(hopeful.any(axis=1))
        for part, cosines in self._references.cosines(terms[wanted]):
            rows = wanted[part]
            cosines *= SCALE
            keys = np.rint(cosines, out=cosines).astype(self._marks.dtype)
            keys <<= self._shift
            keys |= self._marks
            for trial in np.flatnonzero(hopeful[rows].any(axis=0)):
                own, first = hopeful[rows, trial], np.searchsorted(self._trial_of_k, trial)
                columns, ks = self._trials[trial]
                scores[rows[own], first : first + len(ks)] = self._sums(keys[own], columns, ks)
        return scores[copies]

    def _screen(self, terms: csr_array, floors: np.ndarray, hopeful: np.ndarray) -> None:
        """k cosines sum to at most k x the greatest, and at most the root of k x the sum of squares."""
        rare = np.flatnonzero(np.diff(terms.indptr) <= _MOST_SCREENED_ENTRIES)
        greatest, squares = np.zeros(len(rare)), np.zeros((len(rare), len(self._trials)))
        for rows, cosines in self._technologies.cosines(terms[rare]):
            greatest[rows] = cosines.max(axis=1, initial=0)
            squares[rows] = np.square(cosines, out=cosines) @ self._members
        bounds = np.minimum(greatest[:, None] * self._ks, np.sqrt(squares[:, self._trial_of_k] * self._ks))
        firsts = np.searchsorted(self._trial_of_k, np.arange(len(self._trials)))
        hopeful[rare] = np.logical_or.reduceat(bounds + _MARGIN * self._ks >= floors, firsts, axis=1)

    def _sums(self, keys: np.ndarray, columns: np.ndarray, ks: np.ndarray) -> np.ndarray:
        keys = keys if len(columns) == keys.shape[1] else keys.take(columns, axis=1)
        keys.partition(-ks[-1], axis=1)
        nearest = np.sort(keys[:, -ks[-1] :], axis=1)
        values = (nearest >> self._shift) * (nearest & 1)
        return np.add.reduceat(values, ks[-1] - ks[::-1], axis=1, dtype=np.int64)[:, ::-1].cumsum(axis=1)
