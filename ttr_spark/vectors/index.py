"""Context elements and their hash-seeded index vectors (TTR 2.2).

Stored workspaces depend on every bit of these hashes: they must never change.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import blake2b

import numpy as np
import pyarrow as pa

TAG_BITS = 16


def word_ids(words: Iterable[str]) -> np.ndarray:
    """An element's upper 48 bits, so `element_id >> TAG_BITS` finds a word under any tag without a join."""
    return _digests(words) >> TAG_BITS


def tag_ids(tags: Iterable[str]) -> np.ndarray:
    """An element's lower 16 bits."""
    return _digests(tags) & (2**TAG_BITS - 1)


def element_ids(words: pa.DictionaryArray, tags: pa.DictionaryArray) -> np.ndarray:
    upper = word_ids(words.dictionary.to_pylist()) << TAG_BITS
    lower = tag_ids(tags.dictionary.to_pylist())
    return upper[words.indices.to_numpy()] | lower[tags.indices.to_numpy()]


@dataclass(frozen=True)
class IndexSpace:
    dimensions: int = 1800
    nonzeros: int = 8
    seed: int = 0

    def vectors(self, elements: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Positions and signs, each elements x nonzeros.

        One entry falls in each of `nonzeros` equal blocks, which keeps positions distinct without redraws.
        """
        salts = _mix(_mix(np.array([self.seed], np.uint64)) + np.arange(self.nonzeros, dtype=np.uint64))
        draws = _mix(elements.astype(np.int64).view(np.uint64)[:, None] ^ salts)
        edges = np.arange(self.nonzeros + 1) * self.dimensions // self.nonzeros
        positions = edges[:-1] + (draws >> np.uint64(1)).astype(np.int64) % np.diff(edges)
        signs = (draws & np.uint64(1)).astype(np.int32) * 2 - 1
        return positions.astype(np.int32), signs


def _digests(texts: Iterable[str]) -> np.ndarray:
    return np.frombuffer(b"".join([blake2b(text.encode(), digest_size=8).digest() for text in texts]), "<i8")


def _mix(values: np.ndarray) -> np.ndarray:
    """One step of SplitMix64 (Steele, Lea and Flood, 2014)."""
    values = values + np.uint64(0x9E3779B97F4A7C15)
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> np.uint64(31))
