"""Evidence that needs no labels and holds in any field. Weights are in points of score."""

import re
from collections.abc import Sequence

import numpy as np

from ttr_spark.ranking.contexts import Neighbours
from ttr_spark.ranking.words import AUTOMATIC, CONNECTIVES, SIZE_WORDS, VAGUE_WORDS

_TITLE_CASE = re.compile(r"[A-Z][a-z]{2}")


def cues(neighbours: Neighbours, frequency: np.ndarray, ends_in_cue: np.ndarray) -> np.ndarray:
    """As in "X technique", "for X", "using X" and "X (ACRONYM)". The added mentions damp rare terms."""
    cued = np.log1p(4 * neighbours.cue_after / np.sqrt(frequency + 20))
    purpose = np.sqrt(neighbours.for_before / (frequency + 10))
    means = np.sqrt(neighbours.using_before / (frequency + 10))
    return 0.7 * cued + 1.5 * (ends_in_cue + purpose + means) + 0.3 * np.log1p(neighbours.acronym_after)


def head_cues(cued_terms: np.ndarray, terms: np.ndarray) -> np.ndarray:
    """From the share of the phrases with the same head word that a cue word ever follows."""
    return 0.7 * np.log(50 * (cued_terms + 0.3) / (terms + 15))


def wholeness(neighbours: Neighbours, frequency: np.ndarray, standalone: np.ndarray) -> np.ndarray:
    """At most 0. A fragment seldom stands alone, and one word tends to complete it."""
    alone = np.log((standalone + 0.5) / (frequency + 2))
    opens_phrase = np.log(1 - neighbours.modifier_before / (frequency + 1))
    ends_phrase = np.log(1 - neighbours.noun_after / (frequency + 1))
    completed = (np.maximum(neighbours.usual_before, neighbours.usual_after) / (frequency + 1)) ** 2
    return 0.3 * alone + 0.5 * (opens_phrase + ends_phrase) - 5 * completed


def spread(documents: np.ndarray) -> np.ndarray:
    return 0.6 * np.log(documents)


def wording(
    terms: Sequence[str],
    tags: Sequence[str],
    neighbours: Neighbours,
    frequency: np.ndarray,
    documents: np.ndarray,
) -> np.ndarray:
    """At most 0: lone words, boilerplate, joined phrases, titles and clauses."""
    shapes = np.array([_shape(term) for term in terms], bool).reshape(-1, 6)
    is_lone, is_hyphenated, is_vague, is_sized, is_joined, is_title = shapes.T
    # A phrase with its own acronym is a name, however it is worded.
    is_unnamed = neighbours.acronym_after == 0
    # "The parsing algorithm" is a noun phrase; "combining parsers" takes no article.
    opens_with_verb = np.array([tag.partition(" ")[0] in ("VBG", "VERB") for tag in tags], bool)
    is_noun_phrase = np.minimum(1, 3 * neighbours.determiner_before / frequency)
    # The more widely a lone word is used, the less it names: "processing", but "lidar".
    return -(
        is_lone * np.minimum(1.5 + 0.5 * np.log(documents), 4.5)
        + 1.0 * is_hyphenated
        + is_unnamed * (4 * is_vague + 2.5 * is_joined + 1.5 * (is_sized + is_title))
        + 3 * opens_with_verb * (1 - is_noun_phrase)
    )


def _shape(term: str) -> tuple[bool, ...]:
    words = term.lower().split(" ")
    return (
        len(words) - (words[0] in AUTOMATIC or words[0] in SIZE_WORDS) == 1 and "-" not in term,
        len(words) == 1 and "-" in term,
        words[0] in VAGUE_WORDS,
        words[0] in SIZE_WORDS,
        not CONNECTIVES.isdisjoint(words),
        len(words) > 1 and _TITLE_CASE.match(term.rpartition(" ")[2]) is not None,
    )
