"""Fitting the whole ranker on the driver, from bounded samples of `term_features`."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from ttr_spark.ranking.cold_start import Seeds, fit_cold_start
from ttr_spark.ranking.encoder import Encoder
from ttr_spark.ranking.features import DECIMALS, Terms
from ttr_spark.ranking.learning import FEWEST_TO_VALIDATE, Examples, learn_technologies, learn_termhood
from ttr_spark.ranking.model import PARTS, Ranker, total
from ttr_spark.ranking.repeats import repeat_adjustments
from ttr_spark.ranking.sources import LocalTerms, TermSource
from ttr_spark.ranking.threshold import Verdict, default_threshold, judge
from ttr_spark.terms.labelling import TECHNOLOGY

_RANDOM_TERMS, _COMMON_TERMS = 2500, 4500
_MOST_LABELS = 10_000
_GUESSED_EXAMPLES = 200
_LAST_ID = 2**63 - 1


@dataclass(frozen=True)
class Fitted:
    ranker: Ranker
    verdict: Verdict
    labels: int
    chosen: dict[str, float]


def fit_ranker(
    source: TermSource,
    labels: Mapping[int, str],
    seeds: Seeds,
    encoder: Encoder | None,
    *,
    shortlist: int,
    threshold: float | None,
) -> Fitted:
    """`labels` are the user's own, by `term_id`."""
    default = default_threshold(source.size)
    no_verdict = judge(np.zeros(0), np.zeros(0, bool), threshold, default)
    if not source.size:
        return Fitted(Ranker(), no_verdict, 0, {})
    # Ids are hashes, so the least are a random sample.
    labelled = sorted(labels)[:_MOST_LABELS]
    last_id = min(_LAST_ID, _LAST_ID // source.size * _RANDOM_TERMS)
    vectors: dict[str, np.ndarray] = {}
    rows = source.sample(labelled, last_id, len(labelled) + _RANDOM_TERMS + _COMMON_TERMS)
    sample = _encoded(rows, encoder, vectors)

    ranker, verdict, chosen = fit_cold_start(sample, seeds, encoder), no_verdict, {}
    cold_parts = ranker.cold_parts(sample)
    given = np.array([labels.get(term_id, "") for term_id in sample["term_id"].tolist()])
    examples = _technology_examples(given, cold_parts.sum(axis=0))
    if examples:
        learned = learn_technologies(sample, cold_parts, examples)
        ranker, chosen = replace(ranker, labels=learned.scorer), learned.chosen
        if learned.held_out_scores is not None:
            own = given[examples.rows] != ""
            verdict = judge(learned.held_out_scores[own], examples.targets[own] == 1, threshold, default)
    if examples := _balanced(np.isin(given, (TECHNOLOGY, "term")), given == "invalid"):
        ranker = replace(ranker, termhood=learn_termhood(sample, cold_parts, examples))

    # If the sample is the whole corpus, this saves a Spark job.
    rows = (LocalTerms(rows) if len(sample) == source.size else source).best(ranker, shortlist)
    ranker = _with_shortlist(ranker, _encoded(rows, encoder, vectors))
    return Fitted(ranker, verdict, int((given != "").sum()), chosen)


def _encoded(rows: pa.RecordBatch, encoder: Encoder | None, known: dict[str, np.ndarray]) -> Terms:
    """In the order of their ids. `known` gains the new vectors."""
    rows = rows.sort_by("term_id")
    if encoder is None:
        return Terms.from_arrow(rows)
    phrases = rows["term"].to_pylist()
    new = [phrase for phrase in phrases if phrase not in known]
    known.update(zip(new, encoder.encode(new), strict=True))
    return Terms.from_arrow(rows, np.array([known[phrase] for phrase in phrases], np.float64))


def _technology_examples(given: np.ndarray, cold_scores: np.ndarray) -> Examples | None:
    """A class with too few labels gains guesses: the cold start's best terms, or a sample of the rest."""
    positive, unlabelled = given == TECHNOLOGY, given == ""
    negative = ~positive & ~unlabelled
    if unlabelled.all():
        return None
    weights = (~unlabelled).astype(float)
    by_score = np.flatnonzero(unlabelled)[np.argsort(-cold_scores[unlabelled], kind="stable")]
    best, rest = np.split(by_score, [len(by_score) // 10])
    surplus = int(positive.sum() - negative.sum())
    if surplus < 0 and positive.sum() < FEWEST_TO_VALIDATE:
        guesses = best[:_GUESSED_EXAMPLES]
        positive[guesses] = True
    elif surplus > 0 and negative.sum() < FEWEST_TO_VALIDATE:
        guesses = np.sort(rest)[:: max(1, len(rest) // _GUESSED_EXAMPLES)]
        negative[guesses] = True
    else:
        guesses = by_score[:0]
    weights[guesses] = abs(surplus) / max(1, len(guesses))
    if not (positive.any() and negative.any()):
        return None
    rows = np.flatnonzero(positive | negative)
    return Examples(rows, positive[rows].astype(float), weights[rows], is_representative=not len(guesses))


def _balanced(positive: np.ndarray, negative: np.ndarray) -> Examples | None:
    if not (positive.any() and negative.any()):
        return None
    rows = np.flatnonzero(positive | negative)
    weights = len(rows) / 2 / np.where(positive[rows], positive.sum(), negative.sum())
    return Examples(rows, positive[rows].astype(float), weights)


def _with_shortlist(ranker: Ranker, shortlist: Terms) -> Ranker:
    values = ranker.measure(shortlist)
    phrases = shortlist.rows["term"].to_pylist()
    repeats = repeat_adjustments(
        phrases, total(values), shortlist["standalone"], shortlist["wording"], shortlist.vectors
    )
    values[PARTS.index("repeats")] = repeats.round(DECIMALS)
    return replace(ranker, shortlist_ids=shortlist["term_id"], shortlist_values=values)
