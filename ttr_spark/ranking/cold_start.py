"""A ranker from no labels: seed phrases teach it meaning, and meaning teaches it the corpus's contexts."""

import tomllib
from collections.abc import Sequence
from importlib.resources import files

import numpy as np

from ttr_spark.ranking.encoder import Encoder
from ttr_spark.ranking.features import Terms
from ttr_spark.ranking.linear import fit_linear
from ttr_spark.ranking.model import Ranker, Scorer
from ttr_spark.ranking.words import WORD_COLUMNS, split_words, word_features

_NEVER_TECHNOLOGIES = ("concepts", "boilerplate", "names")
# A user's own seed counts as this many shipped ones.
_OWN_SEED_WEIGHT = 5.0
_WORDS_WEIGHT, _VECTOR_WEIGHT, _CONTEXT_WEIGHT = 0.4, 0.35, 0.8
_WORDS_PENALTY, _VECTOR_PENALTY, _CONTEXT_PENALTY = 0.3, 0.1, 0.3
# The share of the sample, best in meaning, whose contexts are taken for those of technologies.
_TEACHING_SHARE = 0.1
_NOTHING = np.zeros(0)

# A phrase to whether it names a technology, and its weight.
Seeds = dict[str, tuple[bool, float]]


def choose_seeds(kinds: Sequence[str], technologies: Sequence[str], others: Sequence[str]) -> Seeds:
    """The shipped seeds of these kinds and the user's own. Kinds left out count neither way."""
    shipped = tomllib.loads((files("ttr_spark.ranking") / "seeds.toml").read_text("utf-8"))
    seeds = {
        phrase: (kind in kinds, 1.0) for kind in (*_NEVER_TECHNOLOGIES, *kinds) for phrase in shipped[kind]
    }
    seeds |= dict.fromkeys(others, (False, _OWN_SEED_WEIGHT))
    seeds |= dict.fromkeys(technologies, (True, _OWN_SEED_WEIGHT))
    return dict(sorted(seeds.items()))


def fit_cold_start(sample: Terms, seeds: Seeds, encoder: Encoder | None) -> Ranker:
    meaning = _fit_meaning(sample, seeds, encoder)
    return Ranker(meaning, _fit_context(sample, meaning(sample) + sample.head_cues))


def _fit_meaning(sample: Terms, seeds: Seeds, encoder: Encoder | None) -> Scorer:
    """Words and vectors are fitted apart: together, the words would leave the vectors little to learn."""
    targets, weights = np.array(list(seeds.values()), float).T
    words = word_features(list(map(split_words, seeds)))
    by_words = fit_linear(targets, sparse=words, weights=weights, penalty=_WORDS_PENALTY)
    if encoder is None:
        weight = _WORDS_WEIGHT + _VECTOR_WEIGHT
        return Scorer.build(sample, weight * by_words.sparse, _NOTHING, _NOTHING, weight * by_words.bias)
    by_vector = fit_linear(
        targets, dense=encoder.encode(list(seeds)), weights=weights, penalty=_VECTOR_PENALTY
    )
    bias = _WORDS_WEIGHT * by_words.bias + _VECTOR_WEIGHT * by_vector.bias
    return Scorer.build(
        sample, _WORDS_WEIGHT * by_words.sparse, _NOTHING, _VECTOR_WEIGHT * by_vector.dense, bias
    )


def _fit_context(sample: Terms, by_words: np.ndarray) -> Scorer:
    """Co-training (Blum and Mitchell, 1998), one round: a term's words and its contexts err apart."""
    targets = by_words > np.quantile(by_words, 1 - _TEACHING_SHARE)
    if not targets.any():
        return Scorer()
    fitted = fit_linear(
        targets.astype(float), sparse=sample.features[:, WORD_COLUMNS:], penalty=_CONTEXT_PENALTY
    )
    weights = _CONTEXT_WEIGHT * np.pad(fitted.sparse, (WORD_COLUMNS, 0))
    return Scorer.build(sample, weights, _NOTHING, _NOTHING, -float(np.mean(sample.features @ weights)))
