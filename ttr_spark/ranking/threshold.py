"""Where technologies stop, and how well the ranker does on labels that it has not seen."""

from dataclasses import dataclass

import numpy as np

from ttr_spark.ranking.learning import FEWEST_TO_VALIDATE, LOG_ODDS_PER_POINT
from ttr_spark.ranking.linear import logistic

DEFAULT_THRESHOLD = 2.0
_DEVIATION = 2.0
_CANDIDATES = DEFAULT_THRESHOLD + np.arange(-150, 151) / 10


@dataclass(frozen=True)
class Verdict:
    """Columns of the table `ranker`. A measure is None where the labels are too few for it."""

    threshold: float
    threshold_from: str
    auc: float | None = None
    precision: float | None = None
    recall: float | None = None


def judge(scores: np.ndarray, is_technology: np.ndarray, setting: float | None) -> Verdict:
    """From held-out scores of the user's labels, of which there may be none."""
    technologies, others = scores[is_technology], np.sort(scores[~is_technology])
    has_both = min(len(technologies), len(others)) >= FEWEST_TO_VALIDATE
    if setting is not None:
        threshold, source = setting, "setting"
    elif has_both:
        threshold, source = _even_odds(scores, is_technology), "labels"
    else:
        threshold, source = DEFAULT_THRESHOLD, "default"
    above = scores >= threshold
    recall = float(above[is_technology].mean()) if len(technologies) >= FEWEST_TO_VALIDATE else None
    if not has_both:
        return Verdict(threshold, source, recall=recall)
    beaten = sum(np.searchsorted(others, technologies, side).mean() for side in ("left", "right")) / 2
    precision = float(is_technology[above].mean()) if above.any() else None
    return Verdict(threshold, source, float(beaten / len(others)), precision, recall)


def _even_odds(scores: np.ndarray, is_technology: np.ndarray) -> float:
    """The midpoint of a logistic curve, drawn towards the default: steadier than the best cut."""
    losses = [logistic(LOG_ODDS_PER_POINT * (scores - cut), is_technology)[0].sum() for cut in _CANDIDATES]
    prior = ((_CANDIDATES - DEFAULT_THRESHOLD) / _DEVIATION) ** 2 / 2
    return round(float(_CANDIDATES[np.argmin(losses + prior)]), 1)
