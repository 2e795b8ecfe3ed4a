"""What the two words each side of a term's mentions say about it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ttr_spark.ranking.words import COLUMNS, WORD_COLUMNS, initials
from ttr_spark.terms.cues import with_plurals
from ttr_spark.vectors.counts import ContextCounts
from ttr_spark.vectors.index import TAG_BITS, tag_ids, word_ids

_REACH = 2
# A neighbour rarer than this among a term's mentions is no feature, which bounds a row's size.
_RAREST_SHARE = 1 / 300

# Penn and Universal tags.
_NOUNS = "NN NNS NNP NNPS FW NOUN PROPN"
_ADJECTIVES = "JJ AFX ADJ"
_DETERMINERS = "DT PRP$ POS DET"
_USING = """
    use uses used using via apply applies applied applying employ employs employed employing
    perform performs performed performing
"""


@dataclass(frozen=True)
class Neighbours:
    """For each term, the number of its mentions with such neighbours."""

    cue_after: np.ndarray
    noun_after: np.ndarray
    acronym_after: np.ndarray
    for_before: np.ndarray
    using_before: np.ndarray
    determiner_before: np.ndarray
    modifier_before: np.ndarray
    # The one noun or modifier that most often extends it on that side.
    usual_before: np.ndarray
    usual_after: np.ndarray


def count_neighbours(counts: ContextCounts, terms: Sequence[str], cue_words: Iterable[str]) -> Neighbours:
    all_rows, offsets = counts.entry_rows, counts.entries["offset"]

    def at(offset: int) -> "_Side":
        chosen = np.flatnonzero(offsets == offset)
        return _Side(all_rows[chosen], counts.entries[chosen], len(terms))

    far_before, before, after, far_after = map(at, (-2, -1, 1, 2))
    using = _USING.split()
    modifies = before.tagged(f"{_NOUNS} {_ADJECTIVES} VBN VBG CD NUM") & ~before.among(using)

    # Hashing is slow, so only for the terms that a bracket ever follows.
    bracketed = np.flatnonzero(after.total(after.among(["("])))
    acronyms = np.zeros((2, len(terms)), np.int64)
    letters = [initials(terms[row]) for row in bracketed.tolist()]
    acronyms[:, bracketed] = word_ids(letters), word_ids(f"{short}s" for short in letters)
    return Neighbours(
        cue_after=after.total(after.among(with_plurals(cue_words))),
        noun_after=after.total(after.tagged(_NOUNS)),
        acronym_after=far_after.total((far_after.words == acronyms[:, far_after.rows]).any(axis=0)),
        for_before=before.total(before.among(["for"])),
        using_before=before.total(before.among(using)) + far_before.total(far_before.among(using)),
        determiner_before=before.total(before.tagged(_DETERMINERS)),
        modifier_before=before.total(modifies),
        usual_before=before.most(modifies | before.tagged("RB ADV")),
        usual_after=after.most(after.tagged(f"{_NOUNS} {_ADJECTIVES} VBG")),
    )


def context_features(counts: ContextCounts, frequency: np.ndarray) -> csr_array:
    """Hashed (offset, word) and (offset, tag) counts, as logarithms, in rows of length 1."""
    near = np.abs(counts.entries["offset"]) <= _REACH
    rows, entries = counts.entry_rows[near], counts.entries[near]
    elements, totals = entries["element"], entries["count"].astype(np.float64)
    common = totals >= frequency[rows] * _RAREST_SHARE

    def hashed(ids: np.ndarray, chosen: np.ndarray | slice) -> csr_array:
        columns = WORD_COLUMNS + (ids * (2 * _REACH + 1) + entries["offset"])[chosen] % WORD_COLUMNS
        starts = np.searchsorted(rows[chosen], np.arange(len(frequency) + 1))
        part = csr_array((totals[chosen], columns, starts), shape=(len(frequency), COLUMNS), copy=True)
        part.sum_duplicates()
        return part

    features = hashed(elements >> TAG_BITS, common) + hashed(elements & (2**TAG_BITS - 1), slice(None))
    features.data = np.log1p(features.data)
    features.data /= np.repeat(np.sqrt(features.power(2) @ np.ones(COLUMNS)), np.diff(features.indptr))
    return features


class _Side:
    """The entries at one offset."""

    def __init__(self, rows: np.ndarray, entries: np.ndarray, terms: int) -> None:
        self.rows = rows
        self.words = entries["element"] >> TAG_BITS
        self._tags = entries["element"] & (2**TAG_BITS - 1)
        self._counts = entries["count"].astype(np.float64)
        self._terms = terms

    def among(self, words: Iterable[str]) -> np.ndarray:
        return np.isin(self.words, word_ids(words))

    def tagged(self, tags: str) -> np.ndarray:
        return np.isin(self._tags, tag_ids(tags.split()))

    def total(self, chosen: np.ndarray) -> np.ndarray:
        return np.bincount(self.rows[chosen], self._counts[chosen], self._terms)

    def most(self, chosen: np.ndarray) -> np.ndarray:
        most = np.zeros(self._terms)
        np.maximum.at(most, self.rows[chosen], self._counts[chosen])
        return most
