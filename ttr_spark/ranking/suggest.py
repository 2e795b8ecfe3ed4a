"""Which terms are most worth a person's label."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pyarrow as pa


def first_batch(pool: pa.Table, count: int) -> list[int]:
    """Rows of the pool, for a workspace whose labels lack a class: terms by cue words (TTR 2.3.1).

    The best ranked take turns with widespread ones that rank low, so that both classes come back.
    """
    rank, documents, cued = (pool[name].to_numpy() for name in ("rank", "documents", "cued"))
    # Only when the cued terms run out do others follow.
    uncued = 1000.0 * ~cued
    is_low = rank > np.median(rank)
    likely = -np.log(rank) - uncued
    unlikely = np.log(documents) - uncued - 100.0 * ~is_low
    return _varied(pool["term"].to_pylist(), [likely, unlikely], [], count)


def next_batch(pool: pa.Table, boundary: int, labelled: Sequence[str], count: int) -> list[int]:
    """Rows of the pool near the rank at which technologies stop, widespread, and unlike each other."""
    rank, documents = (pool[name].to_numpy() for name in ("rank", "documents"))
    worth = 0.5 * np.log(documents) - 2 * np.abs(np.log(rank / max(boundary, 1)))
    return _varied(pool["term"].to_pylist(), [worth], labelled, count)


def _varied(terms: list[str], worths: list[np.ndarray], labelled: Sequence[str], count: int) -> list[int]:
    heads = [term.lower().split()[-1] for term in terms]
    names, codes = np.unique(heads, return_inverse=True)
    before = Counter(term.lower().split()[-1] for term in labelled)
    seen = np.array([before[name] for name in names], float)
    taken = np.zeros(len(terms))
    chosen: list[int] = []
    for turn in range(min(count, len(terms))):
        row = int(np.argmax(worths[turn % len(worths)] - seen[codes] - taken))
        chosen.append(row)
        taken[row] = np.inf
        seen[codes[row]] += 1
    return chosen
