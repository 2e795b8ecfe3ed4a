"""Precision at n, average precision and recall, with intervals from a Poisson bootstrap over the terms."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ttr_spark.analysis.gold import RIGHT, UNJUDGED

_RESAMPLES, _AT_ONCE = 1000, 50
_ENDS = (0.025, 0.975)


def precision_at(verdicts: np.ndarray, n: int) -> float:
    """Strict: a term that nobody judged is wrong, and so is an empty place."""
    return float((verdicts[:n] == RIGHT).sum() / n)


def unjudged_at(verdicts: np.ndarray, n: int) -> float:
    return float((verdicts[:n] == UNJUDGED).sum() / n)


def measure_ranking(verdicts: np.ndarray, all_right: int, depths: Sequence[int]) -> list[dict[str, Any]]:
    """`all_right` counts the gold's right terms, ranked or not."""
    random = np.random.default_rng(0)
    strict, judged = verdicts == RIGHT, verdicts[verdicts != UNJUDGED] == RIGHT
    judged_places = np.flatnonzero(verdicts != UNJUDGED)
    rows = []
    for prefix, is_right in (("", strict), ("judged_", judged)):
        values, samples = _precisions(is_right, depths, None)[0], _resample(is_right, depths, random)
        for column, n in enumerate([*depths, None]):
            # For a judged measure: the share that was passed over on the way down.
            reached = n if n and not prefix else len(verdicts)
            if n and prefix and n <= len(judged_places):
                reached = judged_places[n - 1] + 1
            name = prefix + ("precision" if n else "average_precision")
            rows.append(
                _row(name, n, values[column], samples[:, column], unjudged_at(verdicts, max(1, reached)))
            )
    recall = strict.sum() / max(1, all_right)
    samples = random.binomial(all_right, recall, _RESAMPLES) / max(1, all_right)
    return [*rows, _row("recall", None, recall, samples, unjudged_at(verdicts, max(1, len(verdicts))))]


def _row(name: str, n: int | None, value: float, samples: np.ndarray, unjudged: float) -> dict[str, Any]:
    low, high = np.quantile(samples, _ENDS).tolist()
    return {"measure": name, "n": n, "value": float(value), "low": low, "high": high, "unjudged": unjudged}


def _resample(is_right: np.ndarray, depths: Sequence[int], random: np.random.Generator) -> np.ndarray:
    return np.vstack([_precisions(is_right, depths, random) for _ in range(_RESAMPLES // _AT_ONCE)])


def _precisions(
    is_right: np.ndarray, depths: Sequence[int], random: np.random.Generator | None
) -> np.ndarray:
    """At each depth, and last the average. Wrong terms matter only as gaps, so each gap is drawn at once."""
    gaps = np.diff(np.flatnonzero(is_right), prepend=-1)[None, :] - 1
    copies = np.ones_like(gaps)
    if random:
        gaps, copies = (random.poisson(means, (_AT_ONCE, means.size)) for means in (gaps, copies))
    ends = np.cumsum(gaps + copies, axis=1)
    at_depths = [np.clip(n - (ends - copies), 0, copies).sum(axis=1) / n for n in depths]
    precisions = np.cumsum(copies, axis=1) / np.maximum(1, ends)
    return np.column_stack(
        [*at_depths, (copies * precisions).sum(axis=1) / np.maximum(1, copies.sum(axis=1))]
    )
