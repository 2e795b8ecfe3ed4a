"""Exact cosine k-nn against the reference set, a block of terms at a time (TTR 2.3).

Dot products are taken on whole numbers, in a type that holds them exactly, and only then divided by
the norms. So a term's neighbours do not depend on the terms that share its block.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np
from scipy.sparse import csr_array

_EXACT_IN_FLOAT32 = 2**24
_BLOCK_CELLS = 2**21
# A tile of the reference matrix this wide stays in the CPU's cache while sparse rows pass over it.
_TILE_COLUMNS = 128
# Past this share of non-zero entries, a dense product is the faster.
_DENSE_SHARE = 1 / 12


def choose_k(references: int, share: float | None = None) -> int:
    """k = max(1, floor(p x |R|)). Unless given, p falls from 0.1 at 100 terms to 0.01 at 10,000."""
    if share is None:
        return max(1, min(references // 10, math.isqrt(references)))
    return max(1, math.floor(Fraction(str(share)) * references))


class ReferenceSet:
    def __init__(self, vectors: csr_array) -> None:
        """Of equally similar references, the earlier row is the nearer."""
        self._vectors = vectors
        self._norms = _norms(vectors)
        self._inverse_norms = _inverse(self._norms)
        self._tiles: dict[type, list[np.ndarray]] = {}

    def __len__(self) -> int:
        return self._vectors.shape[0]

    def nearest(self, terms: csr_array, k: int) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """Blocks of (term rows, reference rows, cosines), nearest first. Zero vectors have no neighbours."""
        if not len(self):
            return
        norms = _norms(terms)
        # By Cauchy-Schwarz, no partial sum of a dot product passes the product of the norms.
        is_small = norms * self._norms.max() < _EXACT_IN_FLOAT32
        is_dense = np.diff(terms.indptr) > _DENSE_SHARE * terms.shape[1]
        block_rows = min(4096, max(64, _BLOCK_CELLS // len(self)))
        for dtype, fits in ((np.float32, is_small), (np.float64, ~is_small)):
            for dense in (False, True):
                alike = np.flatnonzero((norms > 0) & fits & (is_dense == dense))
                for start in range(0, len(alike), block_rows):
                    rows = alike[start : start + block_rows]
                    block = terms[rows].astype(dtype)
                    block = block.toarray() if dense else block
                    dots = np.hstack([block @ tile for tile in self._tiles_as(dtype)])
                    columns, scaled = self._top(dots, min(k, len(self)))
                    yield rows, columns, scaled / norms[rows, None]

    def scores(self, terms: csr_array, is_technology: np.ndarray, ks: Sequence[int]) -> np.ndarray:
        """For each term and k, the summed cosines of the technologies among its k nearest references."""
        scores = np.zeros((terms.shape[0], len(ks)))
        last = np.minimum(ks, len(self)) - 1
        for rows, columns, cosines in self.nearest(terms, max(ks)):
            scores[rows] = np.cumsum(np.where(is_technology[columns], cosines, 0.0), axis=1)[:, last]
        return scores

    def _tiles_as(self, dtype: type) -> list[np.ndarray]:
        if dtype not in self._tiles:
            self._tiles[dtype] = [
                self._vectors[start : start + _TILE_COLUMNS].astype(dtype).T.toarray(order="C")
                for start in range(0, len(self), _TILE_COLUMNS)
            ]
        return self._tiles[dtype]

    def _top(self, dots: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        """Shortlists in the block's own precision, with a margin for its rounding, and decides in float64."""
        rough = dots * self._inverse_norms.astype(dots.dtype)
        kth = np.partition(rough, -k, axis=1)[:, -k]
        cells = np.flatnonzero(rough >= (kth - 1e-6 * np.abs(kth))[:, None])
        rows, columns = np.divmod(cells, len(self))
        scaled = dots.ravel()[cells] * self._inverse_norms[columns]
        order = np.lexsort((-scaled, rows.astype(np.int16)))
        chosen = order[np.searchsorted(rows, np.arange(len(dots)))[:, None] + np.arange(k)]
        return columns[chosen], scaled[chosen]


def _norms(vectors: csr_array) -> np.ndarray:
    squares = csr_array(
        (vectors.data.astype(np.float64) ** 2, vectors.indices, vectors.indptr), vectors.shape
    )
    return np.sqrt(squares @ np.ones(vectors.shape[1]))


def _inverse(norms: np.ndarray) -> np.ndarray:
    return np.divide(1.0, norms, out=np.zeros_like(norms), where=norms > 0)
