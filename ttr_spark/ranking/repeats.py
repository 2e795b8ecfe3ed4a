"""Terms that only say a better term again: "X method" after "X", "MT" after "machine translation"."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ttr_spark.ranking.words import SIZE_WORDS, VAGUE_WORDS, initials, singular_of, split_words

_REPEAT_COST = 4.0
# From this cosine with a better term, the cost rises to that of a repeat.
_ALIKE_FROM = 0.85
_BLOCK_ROWS = 512

_EMPTY_HEADS = """
    method methodology technique technology algorithm approach procedure process scheme strategy system
    framework paradigm mechanism task problem application module component program tool software
    step stage phase apparatus means arrangement
"""
_HEADS = frozenset(_EMPTY_HEADS.split())
# "Maximum entropy model" repeats "maximum entropy", but "language model" is no "language".
_HEADS_OF_PHRASES = _HEADS | {"model", "modeling", "modelling", "device", "unit", "assembly", "based"}
_MODIFIERS = VAGUE_WORDS | SIZE_WORDS | {"automatic", "automated", "so", "called"}


def repeat_adjustments(
    terms: Sequence[str], scores: np.ndarray, standalone: np.ndarray, vectors: np.ndarray | None
) -> np.ndarray:
    """What to add to each score, so that one term of each family stays up.

    The best stays, unless it is mostly the start of another: "Viterbi algorithm" replaces "Viterbi".
    """
    adjustments = np.zeros(len(terms))
    for family in _families(terms, np.argsort(-scores, kind="stable")):
        best = family[0]
        longer = [row for row in family if terms[row].lower().startswith(f"{terms[best].lower()} ")]
        heir = max([best, *longer], key=lambda row: standalone[row])
        adjustments[family] = -_REPEAT_COST
        adjustments[heir] = scores[best] - scores[heir]
    if vectors is None:
        return adjustments
    order = np.argsort(-(scores + adjustments), kind="stable")
    likeness = np.empty(len(terms))
    likeness[order] = _likeness_to_earlier(vectors[order])
    costs = _REPEAT_COST * np.maximum(0, likeness - _ALIKE_FROM) / (1 - _ALIKE_FROM)
    # The encoder can hardly tell lone words of one stem apart: "parser", "parsing".
    is_lone = np.array([" " not in term for term in terms], bool)
    return np.where(is_lone | (adjustments < 0), adjustments, adjustments - costs)


def _families(terms: Sequence[str], best_first: np.ndarray) -> list[list[int]]:
    """Rows with the same core, best first. An acronym stands for the best term with its initials."""
    long_forms: dict[str, list[str]] = {}
    for row in best_first:
        if len(words := split_words(terms[row])) > 1 and not _acronyms(terms[row]):
            long_forms.setdefault(initials(terms[row]), words)
    families = defaultdict(list)
    for row in best_first:
        known = _acronyms(terms[row]) & long_forms.keys()
        words = [
            part
            for word in split_words(terms[row])
            for part in (long_forms[word] if word in known else [word])
        ]
        families[_core(words)].append(row)
    return list(families.values())


def _acronyms(term: str) -> set[str]:
    return {word.lower() for word in term.replace("-", " ").split() if len(word) > 1 and word.isupper()}


def _core(words: Sequence[str]) -> str:
    kept = [singular_of(word) for word in words[:-1] if word not in _MODIFIERS] + [words[-1]]
    while len(kept) > 1 and kept[-1] in (_HEADS if len(kept) == 2 else _HEADS_OF_PHRASES):
        kept.pop()
    return "".join(kept)


def _likeness_to_earlier(vectors: np.ndarray) -> np.ndarray:
    # Whole numbers, whose products are exact whatever the BLAS library and its threads.
    whole = np.rint(vectors * 1024).astype(np.float32)
    likeness = np.zeros(len(whole))
    for start in range(0, len(whole), _BLOCK_ROWS):
        end = start + _BLOCK_ROWS
        dots = whole[start:end] @ whole[:end].T
        dots[:, start:] = np.tril(dots[:, start:], -1)
        likeness[start:end] = dots.max(axis=1)
    return np.minimum(1, likeness / 1024**2)
