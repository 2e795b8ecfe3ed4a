"""What labels add to the cold start.

The labels get a model of their own, which is blended into the cold score. Labels
chosen near the threshold say nothing for the cold score, so a free fit would throw it away.
"""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from scipy.sparse import csr_array

from ttr_spark.ranking.features import Terms
from ttr_spark.ranking.linear import fit_linear
from ttr_spark.ranking.model import COLD_PARTS, Scorer
from ttr_spark.ranking.words import WORD_COLUMNS

# With fewer labels of a class, nothing is cross-validated.
FEWEST_TO_VALIDATE = 5
# The log-odds of a technology rise by about this much for each point of score.
LOG_ODDS_PER_POINT = 0.7

_FOLDS = 5
_PENALTIES = (1.0, 0.3)
_STRENGTHS = (0.25, 0.5, 1.0, 1.5, 2.0, 3.0, 5.0, 8.0)
_USUAL_STRENGTH = 1.5
_SLOPE_DEVIATION, _LOG_STRENGTH_DEVIATION = 0.15, 0.5
# How freely each kind of feature is fitted.
_FEATURE_SCALES = np.repeat([0.5, 1.0], WORD_COLUMNS)
_VECTOR_SCALE = 0.6
# The parts that say how like a technology a term is. Labels blend with these, and leave the others.
_IS_LIKENESS = np.array([float(name in ("cues", "meaning", "context")) for name in COLD_PARTS])
_PART_SCALES = np.array([0.0 if name == "spread" else 0.1 for name in COLD_PARTS])
_TERMHOOD_PRIOR = np.array([0.3 if name in ("cues", "wholeness", "wording") else 0.0 for name in COLD_PARTS])


@dataclass(frozen=True)
class Examples:
    """Rows of the sample, rising, with a target of 0 or 1 and a weight for each."""

    rows: np.ndarray
    targets: np.ndarray
    weights: np.ndarray
    # Not so if one class is guessed, or if the labels mostly correct the cold start.
    is_representative: bool = True

    def where(self, chosen: np.ndarray) -> "Examples":
        return Examples(self.rows[chosen], self.targets[chosen], self.weights[chosen], self.is_representative)


@dataclass(frozen=True)
class Learned:
    scorer: Scorer
    chosen: dict[str, float]
    # Each example's score by a model that never saw it; None if they are too few.
    held_out_scores: np.ndarray | None


def learn_technologies(sample: Terms, cold_parts: np.ndarray, examples: Examples) -> Learned:
    """Cross-validation chooses the penalty of the labels' model, and its strength in the blend."""
    cold = cold_parts.sum(axis=0)[examples.rows]
    if np.cov(cold, examples.targets)[0, 1] <= 0:
        examples = replace(examples, is_representative=False)
    by_penalty = {penalty: _fit(sample, cold_parts, examples, penalty) for penalty in _PENALTIES}
    votes = {penalty: scorer(sample, cold_parts) for penalty, scorer in by_penalty.items()}
    likeness = _IS_LIKENESS @ cold_parts
    centre = float(likeness.mean())

    def shrinkage(penalty: float, strength: float) -> float:
        """Keeps the blend on the cold scale, so that it never drowns wholeness, wording and spread."""
        blended = float(np.std(likeness + strength * votes[penalty]))
        return min(1.0, float(likeness.std()) / blended) if blended else 1.0

    penalty, strength, scores = _PENALTIES[0], _USUAL_STRENGTH, None
    if np.bincount(examples.targets.astype(int), minlength=2).min() >= FEWEST_TO_VALIDATE:
        held_out = {penalty: _held_out(sample, cold_parts, examples, penalty) for penalty in _PENALTIES}
        centred = likeness[examples.rows] - centre
        strengths = _STRENGTHS if examples.is_representative else (_USUAL_STRENGTH,)
        tried = {
            (penalty, strength): cold
            - centred
            + shrinkage(penalty, strength) * (centred + strength * held_out[penalty])
            for penalty, strength in product(_PENALTIES, strengths)
        }
        biases = _selection_biases(sample, examples)
        penalty, strength = min(tried, key=lambda pair: _cost(tried[pair], biases, examples, pair[1]))
        scores = tried[penalty, strength]

    shrink, own = shrinkage(penalty, strength), by_penalty[penalty]
    weight = shrink * strength
    parts, bias = weight * own.parts - (1 - shrink) * _IS_LIKENESS, weight * own.bias + (1 - shrink) * centre
    scorer = Scorer.build(sample, weight * own.features, parts, weight * own.vector, bias)
    return Learned(scorer, {"penalty": penalty, "strength": strength}, scores)


def learn_termhood(sample: Terms, cold_parts: np.ndarray, examples: Examples) -> Scorer:
    """The log-odds of a term against an invalid candidate, were they equally common."""
    prior = _TERMHOOD_PRIOR @ cold_parts[:, examples.rows]
    sparse, dense = _design(sample.take(examples.rows), cold_parts[:, examples.rows])
    fitted = fit_linear(
        examples.targets, sparse=sparse, dense=dense, weights=examples.weights, offset=prior, penalty=0.3
    )
    features, parts, vector = _unscaled(fitted.sparse, fitted.dense)
    return Scorer.build(sample, features, parts + _TERMHOOD_PRIOR, vector, fitted.bias)


def _fit(sample: Terms, cold_parts: np.ndarray, examples: Examples, penalty: float) -> Scorer:
    """The labels' own model, whose mean over the sample is 0. It can score the sample's terms only."""
    sparse, dense = _design(sample.take(examples.rows), cold_parts[:, examples.rows])
    with_biases = np.hstack([dense, _selection_biases(sample, examples)])
    fitted = fit_linear(
        examples.targets, sparse=sparse, dense=with_biases, weights=examples.weights, penalty=penalty
    )
    features, parts, vector = _unscaled(fitted.sparse, fitted.dense[: dense.shape[1]])
    votes = Scorer(features, parts, vector, 0.0, features)(sample, cold_parts)
    likeness = _IS_LIKENESS @ cold_parts
    slope = float(np.mean((votes - votes.mean()) * likeness) / (likeness.var() or 1))
    if slope < 0 and not examples.is_representative:
        # A user who labels only the ranker's mistakes does not want the ranking turned over.
        parts, votes = parts - slope * _IS_LIKENESS, votes - slope * likeness
    bias = -float(votes.mean())
    return Scorer(features, parts, vector, bias, features, bias)


def _held_out(sample: Terms, cold_parts: np.ndarray, examples: Examples, penalty: float) -> np.ndarray:
    # Rows are in the order of a hash, so dealing each class out in turn makes random, stratified folds.
    folds = np.empty(len(examples.rows), int)
    folds[np.argsort(examples.targets, kind="stable")] = np.arange(len(folds)) % _FOLDS
    votes = np.empty(len(folds))
    for fold in range(_FOLDS):
        scorer = _fit(sample, cold_parts, examples.where(folds != fold), penalty)
        rows = examples.rows[folds == fold]
        votes[folds == fold] = scorer(sample.take(rows), cold_parts[:, rows])
    return votes


def _cost(scores: np.ndarray, biases: np.ndarray, examples: Examples, strength: float) -> float:
    """The held-out loss, plus priors that only many labels outweigh: on the strength, and on the slope."""
    centred = scores - scores.mean()
    fitted = fit_linear(
        examples.targets,
        dense=np.column_stack([_SLOPE_DEVIATION * centred, biases]),
        weights=examples.weights,
        offset=LOG_ODDS_PER_POINT * centred,
        penalty=1.0,
    )
    return fitted.cost + (np.log(strength / _USUAL_STRENGTH) / _LOG_STRENGTH_DEVIATION) ** 2 / 2


def _selection_biases(sample: Terms, examples: Examples) -> np.ndarray:
    """How common and how long labelled terms are tells how they were picked, not what is wanted.

    So these are fitted, to keep other features from standing in for them, and then dropped.
    """
    words = sample["words"][examples.rows]
    columns = np.column_stack([sample["spread"][examples.rows], words == 1, words])
    return columns - columns.mean(axis=0)


def _design(terms: Terms, cold_parts: np.ndarray) -> tuple[csr_array, np.ndarray]:
    dense = cold_parts.T * _PART_SCALES
    if terms.vectors is not None:
        dense = np.hstack([dense, terms.vectors * _VECTOR_SCALE])
    sparse = terms.features.copy()
    sparse.data *= _FEATURE_SCALES[sparse.indices]
    return sparse, dense


def _unscaled(sparse: np.ndarray, dense: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    parts, vector = np.split(dense, [len(COLD_PARTS)])
    return sparse * _FEATURE_SCALES, parts * _PART_SCALES, vector * _VECTOR_SCALE
