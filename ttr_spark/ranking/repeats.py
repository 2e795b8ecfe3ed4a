"""Terms that only say a better term again: "X method" after "X", "MT" after "machine translation"."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ttr_spark.ranking.words import AUTOMATIC, SIZE_WORDS, VAGUE_WORDS, initials, singular_of, split_words

_REPEAT_COST, _ELLIPSIS_COST = 4.0, 2.5
# A term is no repeat of one that scores this much less.
_FAR_LOWER = 2.0
# Between these cosines with a commoner term, the cost rises from nothing to that of a repeat.
_ALIKE = (0.85, 0.95)
# To lead its family, a term that is one word longer must stand alone this many times as often.
_WORD_HANDICAP = 3.0
_BLOCK_ROWS = 512

_EMPTY_HEADS = """
    method methodology technique technology algorithm approach procedure process scheme strategy system
    framework paradigm mechanism task problem application module component program tool software
    step stage phase apparatus means arrangement
"""
_HEADS = frozenset(_EMPTY_HEADS.split())
# "Maximum entropy model" repeats "maximum entropy", but "language model" is no "language".
_HEADS_OF_PHRASES = _HEADS | {"model", "device", "unit", "assembly", "based"}
_MODIFIERS = VAGUE_WORDS | SIZE_WORDS | AUTOMATIC | {"so", "called"}


def repeat_adjustments(
    terms: Sequence[str],
    scores: np.ndarray,
    standalone: np.ndarray,
    wording: np.ndarray,
    vectors: np.ndarray | None,
) -> np.ndarray:
    """What to add to each score, so that one term of each family stays up.

    The family's best score goes to the member that most often stands alone, unless that is worse worded:
    "Viterbi algorithm" replaces "Viterbi", but "retrieval" does not replace "retrieval system".
    """
    best_first = np.argsort(-scores, kind="stable")
    words = _spelt_out(terms, best_first)
    families = defaultdict(list)
    for row in best_first:
        families[_core(words[row])].append(row)
    claims = standalone / _WORD_HANDICAP ** np.array(list(map(len, words)))

    adjustments = np.zeros(len(terms))
    is_repeat = np.ones(len(terms), bool)
    for family in families.values():
        best = family[0]
        rivals = (
            row
            for row in family
            if wording[row] >= wording[best] and scores[row] > scores[best] - _REPEAT_COST
        )
        heir = max(rivals, key=lambda row: claims[row])
        adjustments[heir], is_repeat[heir] = scores[best] - scores[heir], False

    # Lone words are left out: the encoder can hardly tell "parser" from "parsing".
    rows = np.flatnonzero(~is_repeat & np.array([" " in term for term in terms], bool))
    rows = rows[np.lexsort((-scores[rows], -standalone[rows]))]
    standing = (scores + adjustments)[rows]
    costs = _ELLIPSIS_COST * _has_earlier_ellipsis([terms[row] for row in rows.tolist()], standing)
    if vectors is not None:
        cosines = _likeness_to_earlier(vectors[rows], standing)
        costs = np.maximum(costs, np.interp(cosines, _ALIKE, (0, _REPEAT_COST)))
    adjustments[rows] -= costs
    return np.where(is_repeat, -_REPEAT_COST, adjustments)


def _spelt_out(terms: Sequence[str], best_first: np.ndarray) -> list[list[str]]:
    """Each term's words. An acronym stands for the best term with its initials."""
    split, acronyms = list(map(split_words, terms)), list(map(_acronyms, terms))
    long_forms: dict[str, list[str]] = {}
    for row in best_first:
        if len(split[row]) > 1 and not acronyms[row]:
            long_forms.setdefault(initials(terms[row]), split[row])
    return [
        [part for word in words for part in (long_forms.get(word, [word]) if word in short else [word])]
        for words, short in zip(split, acronyms, strict=True)
    ]


def _acronyms(term: str) -> set[str]:
    return {word.lower() for word in term.replace("-", " ").split() if len(word) > 1 and word.isupper()}


def _core(words: Sequence[str]) -> str:
    kept = [singular_of(word) for word in words[:-1] if word not in _MODIFIERS] + [words[-1]]
    while len(kept) > 1 and kept[-1] in (_HEADS if len(kept) == 2 else _HEADS_OF_PHRASES):
        kept.pop()
    return "".join(kept)


def _has_earlier_ellipsis(terms: Sequence[str], scores: np.ndarray) -> np.ndarray:
    """An earlier row, not scoring far lower, differs by one inner word: "solar (power) plant"."""
    split = [(*words[:-1], singular_of(words[-1])) for words in (term.lower().split(" ") for term in terms)]
    row_of = {words: row for row, words in enumerate(split)}
    found = np.zeros(len(terms), bool)
    for row, words in enumerate(split):
        for inner in range(1, len(words) - 1):
            if (shorter := row_of.get(words[:inner] + words[inner + 1 :])) is not None:
                earlier, later = sorted((row, shorter))
                found[later] |= scores[earlier] > scores[later] - _FAR_LOWER
    return found


def _likeness_to_earlier(vectors: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Each row's highest cosine with an earlier row that does not score far lower."""
    # Whole numbers, whose products are exact whatever the BLAS library and its threads.
    whole = np.rint(vectors * 1024).astype(np.float32)
    likeness = np.zeros(len(whole))
    for start in range(0, len(whole), _BLOCK_ROWS):
        end = start + _BLOCK_ROWS
        dots = whole[start:end] @ whole[:end].T
        dots[:, start:] = np.tril(dots[:, start:], -1)
        dots *= scores[:end] > scores[start:end, None] - _FAR_LOWER
        likeness[start:end] = dots.max(axis=1)
    return likeness / 1024**2
