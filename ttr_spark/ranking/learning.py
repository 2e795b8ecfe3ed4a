"""What labels add to the cold start.

The labels get a model of their own, which is added to the cold score and never replaces it. Labels
chosen near the threshold say nothing for the cold score, so a free fit would throw it away.
"""

from dataclasses import dataclass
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
LOG_ODDS_PER_POINT = 0.5

_FOLDS = 5
_PENALTIES = (1.0, 0.3)
_STRENGTHS = (0.25, 0.5, 1.0, 1.5, 2.0, 3.0, 5.0, 8.0)
_USUAL_STRENGTH = 1.5
_SLOPE_DEVIATION = 0.15
# How freely each kind of feature is fitted.
_FEATURE_SCALES = np.repeat([0.5, 1.0], WORD_COLUMNS)
_VECTOR_SCALE = 0.6
_SPREAD = COLD_PARTS.index("spread")
_PART_SCALES = np.array([0.0 if name == "spread" else 0.1 for name in COLD_PARTS])
_TERMHOOD_PRIOR = np.array([0.3 if name in ("cues", "wholeness", "wording") else 0.0 for name in COLD_PARTS])


@dataclass(frozen=True)
class Examples:
    """Rows of the sample, rising, with a target of 0 or 1 and a weight for each."""

    rows: np.ndarray
    targets: np.ndarray
    weights: np.ndarray

    def where(self, chosen: np.ndarray) -> "Examples":
        return Examples(self.rows[chosen], self.targets[chosen], self.weights[chosen])


@dataclass(frozen=True)
class Learned:
    scorer: Scorer
    chosen: dict[str, float]
    # Each example's score by a model that never saw it; None if they are too few.
    held_out_scores: np.ndarray | None


def learn_technologies(sample: Terms, cold_parts: np.ndarray, examples: Examples) -> Learned:
    """Cross-validation chooses the penalty of the labels' model, and its strength in the score."""
    penalty, strength, scores = _PENALTIES[0], _USUAL_STRENGTH, None
    if np.bincount(examples.targets.astype(int), minlength=2).min() >= FEWEST_TO_VALIDATE:
        held_out = {penalty: _held_out(sample, cold_parts, examples, penalty) for penalty in _PENALTIES}
        parts = cold_parts[:, examples.rows]
        evidence, biases = parts.sum(axis=0) - parts[_SPREAD], _selection_biases(sample, examples)
        penalty, strength = min(
            product(_PENALTIES, _STRENGTHS),
            key=lambda pair: _cost(evidence + pair[1] * held_out[pair[0]], biases, examples, pair[1]),
        )
        scores = parts.sum(axis=0) + strength * held_out[penalty]
    features, parts, vector, bias = _fit(sample, cold_parts, examples, penalty)
    scorer = Scorer.build(sample, strength * features, strength * parts, strength * vector, strength * bias)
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


def _fit(
    sample: Terms, cold_parts: np.ndarray, examples: Examples, penalty: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    """The arguments of `Scorer.build`, with a bias that makes the sample's mean 0."""
    sparse, dense = _design(sample.take(examples.rows), cold_parts[:, examples.rows])
    with_biases = np.hstack([dense, _selection_biases(sample, examples)])
    fitted = fit_linear(
        examples.targets, sparse=sparse, dense=with_biases, weights=examples.weights, penalty=penalty
    )
    features, parts, vector = _unscaled(fitted.sparse, fitted.dense[: dense.shape[1]])
    return (
        features,
        parts,
        vector,
        -float(Scorer(features, parts, vector, 0.0, features)(sample, cold_parts).mean()),
    )


def _held_out(sample: Terms, cold_parts: np.ndarray, examples: Examples, penalty: float) -> np.ndarray:
    # Rows are in the order of a hash, so dealing each class out in turn makes random, stratified folds.
    folds = np.empty(len(examples.rows), int)
    folds[np.argsort(examples.targets, kind="stable")] = np.arange(len(folds)) % _FOLDS
    values = np.empty(len(folds))
    for fold in range(_FOLDS):
        features, parts, vector, bias = _fit(sample, cold_parts, examples.where(folds != fold), penalty)
        rows = examples.rows[folds == fold]
        values[folds == fold] = Scorer(features, parts, vector, bias, features, bias)(
            sample.take(rows), cold_parts[:, rows]
        )
    return values


def _cost(evidence: np.ndarray, biases: np.ndarray, examples: Examples, strength: float) -> float:
    """The held-out loss, plus priors that only many labels outweigh: on the strength, and on the slope."""
    dense = np.column_stack([_SLOPE_DEVIATION * evidence, biases])
    fitted = fit_linear(
        examples.targets,
        dense=dense,
        weights=examples.weights,
        offset=LOG_ODDS_PER_POINT * evidence,
        penalty=1.0,
    )
    return fitted.cost + np.log(strength / _USUAL_STRENGTH) ** 2 * 2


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
