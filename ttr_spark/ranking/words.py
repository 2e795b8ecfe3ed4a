"""What a term's own words say: its head, its hashed word features, and English that names nothing."""

from collections.abc import Sequence
from functools import lru_cache
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array

from ttr_spark.terms.plurals import singular

# Words take the first half of the feature columns, and contexts the second.
WORD_COLUMNS = 2**18
COLUMNS = 2 * WORD_COLUMNS

# Modifiers that praise, count or point: "proposed method", "efficient parsing".
_VAGUE = """
    proposed present presented described new novel current previous earlier existing conventional traditional
    standard classical basic baseline simple simpler simplest straightforward different similar identical
    best better good poor efficient effective improved enhanced advanced original overall entire whole
    complete full final initial preliminary general particular specific special main major important possible
    potential alternative additional further subsequent recent early actual typical usual common popular
    well-known known appropriate suitable proper correct successful powerful sophisticated state-of-the-art
    first second third last next above below resulting given many few most practical future related
    relevant accurate precise reliable flexible useful available required necessary individual separate
    modern ideal easy easier detailed careful extensive various only based
    old older used generic superior cheaper developed emerging promising interesting ordinary plain
    high-quality so-called
"""
VAGUE_WORDS = frozenset(_VAGUE.split())
# These begin real terms too: "small molecule", "multiple sclerosis".
SIZE_WORDS = frozenset({"large", "larger", "largest", "small", "smaller", "smallest", "multiple", "single"})
AUTOMATIC = frozenset({"automatic", "automated"})
CONNECTIVES = frozenset({"of", "and", "to"})

_SUFFIX_LENGTHS = (2, 3, 4)
_HEAD_WEIGHT, _OTHER_WEIGHT = 1.0, 0.5

singular_of = lru_cache(maxsize=1 << 17)(singular)


def split_words(term: str) -> list[str]:
    """Lower-cased, without hyphens, and with the head last, in the singular: "rates of return" gives
    "return", "rate"."""
    phrase, _, complement = term.lower().partition(" of ")
    words = _split(f"{complement} {phrase}") or [phrase]
    return [*words[:-1], singular_of(words[-1])]


def initials(term: str) -> str:
    return "".join(word[0] for word in _split(term.lower()) if word not in CONNECTIVES)


def word_features(terms: Sequence[list[str]]) -> csr_array:
    """From `split_words`: the head, its endings, and the modifiers."""
    rows = [(*_head_columns(words[-1]), *map(_modifier_column, words[:-1])) for words in terms]
    starts = np.cumsum([0, *map(len, rows)])
    weights = np.full(starts[-1], _OTHER_WEIGHT)
    weights[starts[:-1]] = _HEAD_WEIGHT
    columns = np.fromiter((column for row in rows for column in row), np.int32, starts[-1])
    return csr_array((weights, columns, starts), shape=(len(rows), COLUMNS))


def _split(text: str) -> list[str]:
    return text.replace("-", " ").replace("/", " ").split()


@lru_cache(maxsize=1 << 17)
def _head_columns(head: str) -> tuple[int, ...]:
    return _column(f"head {head}"), *(_column(f"end {head[-length:]}") for length in _SUFFIX_LENGTHS)


@lru_cache(maxsize=1 << 17)
def _modifier_column(word: str) -> int:
    return _column(f"modifier {word}")


def _column(feature: str) -> int:
    return crc32(feature.encode()) % WORD_COLUMNS
