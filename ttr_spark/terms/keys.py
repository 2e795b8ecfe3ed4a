"""Merge keys: the variants of one term have one key. docs/terms.md lists what merges.

Term ids hash these keys, so a change to any rule changes ids.
"""

from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ttr_spark.terms.forms import to_form
from ttr_spark.terms.plurals import singular
from ttr_spark.terms.spelling import americanize

__all__ = ["term_keys", "to_form"]

# With no modifier to tell, a three-letter word (POS, TTS, GPS) or one of these is taken as an acronym
# that ends in S. After one it is a plural: "base NPs", "plug-ins", "hearing aids".
_SINGULAR_WHEN_ALONE = frozenset({"aids", "cmos", "nmos", "pmos", "dbms", "mems", "nems", "sars", "mers"})
_PLURAL_WHEN_ALONE = frozenset({"ads", "cds", "evs", "pcs", "tvs"})

_IGNORED = r"[®™\x{ad}\x{200b}\x{2060}\x{feff}]"
_FOLDS = [
    # Marks on other scripts tell words apart.
    (r"([\p{Latin}\p{Greek}])\p{Mn}+", r"\1"),
    (r"[\p{Pd}\p{Z}\x{2212}\x{2043}]", " "),
    (r"[’ʼ‘]", "'"),
    (r"'s\b|(s) ?'( |$)", r"\1\2"),
    # "tf/idf" is "tf-idf", but "S/N" is not tin.
    (r"([a-z]{2}) ?/ ?([a-z]{2})", r"\1 \2"),
]
_LETTERS = {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "ς": "σ"}

_cached_singular = lru_cache(maxsize=1 << 17)(singular)


def term_keys(forms: pa.Array) -> pa.Array:
    """The key of each form: a function of its string alone, without spaces, and not for display."""
    if isinstance(forms, pa.ChunkedArray):
        forms = forms.combine_chunks()
    forms = forms.cast(pa.string())
    phrases = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(_fold_characters(forms.fill_null(""))))
    offsets = phrases.offsets.to_numpy()
    words = phrases.values.dictionary_encode()
    entries = words.indices.to_numpy().copy()

    heads = _find_heads(words, offsets)
    head_entries, place = np.unique(entries[heads], return_inverse=True)
    singulars = [_cached_singular(word) for word in words.dictionary.take(head_entries).to_pylist()]
    entries[heads] = len(words.dictionary) + place
    spellings = americanize(pa.concat_arrays([words.dictionary, pa.array(singulars, pa.string())]))

    keys = pc.binary_join(pa.ListArray.from_arrays(offsets, spellings.take(entries)), "")
    # A form of hyphens alone keeps itself, and a null stays null.
    return pc.if_else(pc.equal(keys, ""), forms, keys)


def _fold_characters(forms: pa.Array) -> pa.Array:
    """Lower the case, drop accents and possessives, and turn hyphens into spaces."""
    # Not ascii_lower: in pyarrow 27 it garbles an array whose first offset is not 0.
    forms = pc.replace_substring(pc.utf8_lower(forms), "-", " ")
    is_unusual = pc.match_substring_regex(forms, r"['/]|[^\x00-\x7f]")
    unusual = pc.replace_substring_regex(forms.filter(is_unusual), _IGNORED, "")
    unusual = pc.utf8_lower(pc.utf8_normalize(unusual, "NFKD"))
    for pattern, replacement in _FOLDS:
        unusual = pc.replace_substring_regex(unusual, pattern, replacement)
    for letter, plain in _LETTERS.items():
        unusual = pc.replace_substring(unusual, letter, plain)
    return pc.replace_with_mask(forms, is_unusual, unusual)


def _find_heads(words: pa.DictionaryArray, offsets: np.ndarray) -> np.ndarray:
    """The positions of the words that may be plural: a form's last, and any before "of"."""
    entries = words.indices.to_numpy()
    is_head = np.zeros(len(words), bool)
    is_head[:-1] = entries[1:] == words.dictionary.index("of").as_py()
    is_head[offsets[1:] - 1] = True

    lone = offsets[:-1][np.diff(offsets) == 1]
    lone_words = words.dictionary.take(entries[lone])
    is_short = pc.and_(pc.equal(pc.utf8_length(lone_words), 3), pc.ends_with(lone_words, "s"))
    is_acronym = pc.or_(
        pc.and_not(is_short, pc.is_in(lone_words, pa.array(_PLURAL_WHEN_ALONE))),
        pc.is_in(lone_words, pa.array(_SINGULAR_WHEN_ALONE)),
    )
    is_head[lone[is_acronym.to_numpy(zero_copy_only=False)]] = False
    return np.flatnonzero(is_head)
