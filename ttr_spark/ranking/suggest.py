"""Which terms are most worth a person's label.

Terms right at the threshold are the most uncertain, but labels from there alone say little of the top
of the list. So a batch is spread over the ranks on both sides of it. Common terms are not favoured: at
an equal score they are seldom technologies, and their labels would push the threshold up.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

# Ranks to choose from, as multiples of the number of technologies. A first batch reaches further both
# ways, as the threshold is still a guess and both classes must come back.
_FIRST_SPAN, _LATER_SPAN = (0.05, 2.5), (0.15, 1.6)
_FEWEST_TECHNOLOGIES = 20
# Against a cost of 1 for each term with the same head word that is labelled or chosen.
_COST_PER_LOG_RANK = 4.0
_CUE_WORTH = 4.0
_GOLDEN_RATIO = 0.6180339887


def rank_span(technologies: int, terms: int, *, is_first: bool) -> tuple[float, float]:
    """The least and greatest rank to aim at, given how many terms count as technologies."""
    boundary = min(max(technologies, _FEWEST_TECHNOLOGIES), terms)
    low, high = _FIRST_SPAN if is_first else _LATER_SPAN
    return max(1.0, low * boundary), max(1.0, min(high * boundary, terms))


def choose_batch(pool: pa.Table, span: tuple[float, float], labelled: Sequence[str], count: int) -> list[int]:
    """Rows of a pool with `term`, `rank` and, for a first batch, `cued` (TTR 2.3.1).

    Each aims at its own rank, on a log scale. The aims fill the span evenly wherever the list is cut, so a
    sheet that is only half done is still varied.
    """
    heads, head_of = np.unique([_head(term) for term in pool["term"].to_pylist()], return_inverse=True)
    before = Counter(map(_head, labelled))
    repeats = np.array([before[head] for head in heads], float)
    worth = np.zeros(pool.num_rows)
    if "cued" in pool.column_names:
        worth += _CUE_WORTH * pool["cued"].to_numpy()

    places, (low, high) = np.log(pool["rank"].to_numpy()), np.log(span)
    chosen: list[int] = []
    for turn in range(min(count, pool.num_rows)):
        aim = low + (high - low) * (turn * _GOLDEN_RATIO % 1)
        row = int(np.argmax(worth - _COST_PER_LOG_RANK * np.abs(places - aim) - repeats[head_of]))
        chosen.append(row)
        worth[row] = -np.inf
        repeats[head_of[row]] += 1
    return chosen


def _head(term: str) -> str:
    return term.lower().rpartition(" ")[2]
