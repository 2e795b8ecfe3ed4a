"""Where technologies stop, and how well the ranker does on labels that it has not seen."""

import math
from dataclasses import dataclass

import numpy as np

from ttr_spark.ranking.learning import FEWEST_TO_VALIDATE, LOG_ODDS_PER_POINT
from ttr_spark.ranking.linear import logistic

_DEVIATION = 2.0
_SHIFTS = np.arange(-150, 151) / 10


@dataclass(frozen=True)
class Verdict:
    """Columns of the table `ranker`. A measure is None where the labels are too few for it."""

    threshold: float
    threshold_from: str
    auc: float | None = None
    precision: float | None = None
    recall: float | None = None


def default_threshold(terms: int) -> float:
    """A larger corpus gives its technologies more evidence, and so higher scores."""
    return round(max(0.0, math.log10(max(1, terms)) - 3), 1)


def judge(scores: np.ndarray, is_technology: np.ndarray, setting: float | None, default: float) -> Verdict:
    """From held-out scores of the user's labels, of which there may be none."""
    has_technologies = is_technology.sum() >= FEWEST_TO_VALIDATE
    has_both = has_technologies and (~is_technology).sum() >= FEWEST_TO_VALIDATE
    auc = _auc(scores[is_technology], scores[~is_technology]) if has_both else None
    if setting is not None:
        threshold, source = setting, "setting"
    # Labels that mostly correct the ranker do not show where technologies stop.
    elif auc is not None and auc > 0.5:
        threshold, source = _even_odds(scores, is_technology, default), "labels"
    else:
        threshold, source = default, "default"
    above = scores >= threshold
    precision = float(is_technology[above].mean()) if has_both and above.any() else None
    recall = float(above[is_technology].mean()) if has_technologies else None
    return Verdict(threshold, source, auc, precision, recall)


def _auc(technologies: np.ndarray, others: np.ndarray) -> float:
    """A tie counts as half a win."""
    wins = sum(np.searchsorted(np.sort(others), technologies, side).sum() for side in ("left", "right")) / 2
    return float(wins / (len(technologies) * len(others)))


def _even_odds(scores: np.ndarray, is_technology: np.ndarray, default: float) -> float:
    """The midpoint of a logistic curve, drawn towards the default: steadier than the best cut."""
    losses = [
        logistic(LOG_ODDS_PER_POINT * (scores - cut), is_technology)[0].sum() for cut in default + _SHIFTS
    ]
    prior = (_SHIFTS / _DEVIATION) ** 2 / 2
    return round(default + float(_SHIFTS[np.argmin(losses + prior)]), 1)
