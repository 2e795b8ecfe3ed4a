"""Exact cosine k-nn against the reference set, a block of terms at a time (TTR 2.3).

Dot products are taken on whole numbers, in a type that holds them exactly, and only then divided by
the norms. So a term's neighbours do not depend on the terms that share its block.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np
from scipy.sparse import csr_array

_BLOCK_CELLS = 2**20
# A tile of the reference matrix this wide stays in the CPU's cache while sparse rows pass over it.
_TILE_COLUMNS = 256
# Past this share of non-zero entries, a dense product is the faster.
_DENSE_SHARE = 1 / 6
_GROUPS_PER_NEIGHBOUR = 8
_ROWS_IN_CACHE = 32


def choose_k(references: int, share: float | None = None) -> int:
    """k = max(1, floor(p x |R|)). Unless given, p falls from 0.1 at 100 terms to 0.01 at 10,000."""
    if share is None:
        return max(1, min(references // 10, math.isqrt(references)))
    return max(1, math.floor(Fraction(str(share)) * references))


class ReferenceSet:
    def __init__(self, vectors: csr_array) -> None:
        """Of equally similar references, the earlier row is the nearer."""
        norms = _norms(vectors)
        # Sorted by norm, most tiles and blocks hold small numbers only, and fit a narrow, fast type.
        self.order = np.argsort(norms, kind="stable")
        self._vectors = vectors[self.order]
        self._norms = norms[self.order]
        self._inverse_norms = _inverse(self._norms)
        self._tiles: dict[tuple[int, type], np.ndarray] = {}

    def __len__(self) -> int:
        return self._vectors.shape[0]

    def nearest(self, terms: csr_array, k: int) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """Blocks of (term rows, reference rows, cosines), nearest first. Zero vectors have no neighbours."""
        for rows, norms, dots in self._blocks(terms):
            references, scaled = self._top(dots, min(k, len(self)))
            yield rows, references, scaled / norms[:, None]

    def cosines(self, terms: csr_array) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Blocks of (term rows, their cosines in single precision), by the references in `order`."""
        inverse_norms = self._inverse_norms.astype(np.float32)
        for rows, norms, dots in self._blocks(terms):
            for start in range(0, len(rows), _ROWS_IN_CACHE):
                part = slice(start, start + _ROWS_IN_CACHE)
                cosines = dots[part].astype(np.float32, copy=False)
                cosines *= inverse_norms
                cosines *= (1 / norms[part, None]).astype(np.float32)
                yield rows[part], cosines

    def _blocks(self, terms: csr_array) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """Of (term rows, their norms, their dot products)."""
        if not len(self):
            return
        norms = _norms(terms)
        is_dense = np.diff(terms.indptr) > _DENSE_SHARE * terms.shape[1]
        block_rows = min(4096, max(64, _BLOCK_CELLS // len(self)))
        for dense in (False, True):
            alike = np.flatnonzero((norms > 0) & (is_dense == dense))
            alike = alike[np.argsort(norms[alike], kind="stable")]
            for start in range(0, len(alike), block_rows):
                rows = alike[start : start + block_rows]
                yield rows, norms[rows], self._dots(terms[rows], norms[rows[-1]], dense)

    def scores(self, terms: csr_array, is_technology: np.ndarray, ks: Sequence[int]) -> np.ndarray:
        """For each term and k, the summed cosines of the technologies among its k nearest references."""
        scores = np.zeros((terms.shape[0], len(ks)))
        last = np.minimum(ks, len(self)) - 1
        for rows, columns, cosines in self.nearest(terms, max(ks)):
            scores[rows] = np.cumsum(np.where(is_technology[columns], cosines, 0.0), axis=1)[:, last]
        return scores

    def votes(self, terms: csr_array, is_technology: np.ndarray, k: int) -> np.ndarray:
        """For each term, the technologies among its k nearest references."""
        votes = np.zeros(terms.shape[0])
        for rows, columns, _ in self.nearest(terms, k):
            votes[rows] = is_technology[columns].sum(axis=1)
        return votes

    def _dots(self, block: csr_array, largest_norm: float, dense: bool) -> np.ndarray:
        dots = np.empty((block.shape[0], len(self)), _exact_type(largest_norm, self._norms[-1], True))
        blocks = {}
        for start in range(0, len(self), _TILE_COLUMNS):
            columns = slice(start, start + _TILE_COLUMNS)
            dtype = _exact_type(largest_norm, self._norms[columns][-1], dense)
            if dtype not in blocks:
                blocks[dtype] = block.astype(dtype).toarray() if dense else block.astype(dtype)
            if (start, dtype) not in self._tiles:
                self._tiles[start, dtype] = self._vectors[columns].astype(dtype).T.toarray(order="C")
            dots[:, columns] = blocks[dtype] @ self._tiles[start, dtype]
        return dots

    def _top(self, dots: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        """Shortlists in the block's own precision, with a margin for its rounding, and decides in float64."""
        rough = dots * self._inverse_norms.astype(dots.dtype)
        # The k-th of some groups' maxima is at most the k-th of all, and much cheaper to find.
        groups = min(len(self), max(128, _GROUPS_PER_NEIGHBOUR * k))
        maxima = rough[:, : len(self) // groups * groups].reshape(len(dots), -1, groups).max(axis=1)
        floor = np.partition(maxima, -k, axis=1)[:, -k]
        cells = np.flatnonzero(rough >= (floor - 1e-6 * np.abs(floor))[:, None])
        rows, columns = np.divmod(cells, len(self))
        scaled = dots.ravel()[cells] * self._inverse_norms[columns]
        references = self.order[columns]
        order = np.lexsort((references, -scaled, rows.astype(np.int16)))
        chosen = order[np.searchsorted(rows, np.arange(len(dots)))[:, None] + np.arange(k)]
        return references[chosen], scaled[chosen]


def _exact_type(term_norm: float, reference_norm: float, floating: bool) -> type:
    """By Cauchy-Schwarz, no entry and no partial sum of a dot product passes the product of the norms."""
    bound = term_norm * max(1.0, reference_norm)
    if bound < 2**15 - 1 and not floating:
        return np.int16
    return np.float32 if bound < 2**24 else np.float64


def _norms(vectors: csr_array) -> np.ndarray:
    squares = csr_array(
        (vectors.data.astype(np.float64) ** 2, vectors.indices, vectors.indptr), vectors.shape
    )
    return np.sqrt(squares @ np.ones(vectors.shape[1]))


def _inverse(norms: np.ndarray) -> np.ndarray:
    return np.divide(1.0, norms, out=np.zeros_like(norms), where=norms > 0)
