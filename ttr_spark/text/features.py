"""What the tagger sees of a word. Everything is computed by Arrow or NumPy, once per distinct word."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ttr_spark.text.strings import from_bytes, to_bytes

SUFFIX_LENGTHS = (1, 2, 3, 4, 6)
PREFIX_LENGTHS = (2, 3, 5)
FEATURES = (
    "word",
    "shape",
    "stem",
    *(f"suffix{length}" for length in SUFFIX_LENGTHS),
    *(f"prefix{length}" for length in PREFIX_LENGTHS),
    "stem_before_s",
)

# What is cut off to give "battery" and "batteries" one stem.
_INFLECTION = "(?:i?e[sd]|ing|[sey])$"
# Treebanks have such signs only in symbols and numbers, so C++ and H.264 are read as C and H264.
_SIGNED_NAME = r"^([A-Z])(?:\+\+|[#*]|\.(\d))"

_DIGITS_TO_ZERO = np.arange(256, dtype=np.uint8)
_DIGITS_TO_ZERO[ord("0") : ord("9") + 1] = ord("0")

_SHAPES = _DIGITS_TO_ZERO.copy()
_SHAPES[ord("a") : ord("z") + 1] = ord("x")
_SHAPES[ord("A") : ord("Z") + 1] = ord("X")
# By its first UTF-8 byte, a character is an accented Latin letter, of another alphabet, or a symbol.
_SHAPES[0x80:] = ord("s")
_SHAPES[0xC3:0xCA] = ord("x")
_SHAPES[0xCA:0xE2] = ord("g")
_LONGEST_RUN = 3


def describe(words: pa.Array) -> list[pa.Array]:
    """One array of strings for each of `FEATURES`, with null where a feature does not apply."""
    words = pc.replace_substring(words, "’", "'")
    words = pc.replace_substring_regex(words, _SIGNED_NAME, r"\1\2")
    data, offsets = to_bytes(pc.utf8_lower(words))
    lower = from_bytes(_DIGITS_TO_ZERO[data], offsets)
    stems = pc.replace_substring_regex(lower, _INFLECTION, "", max_replacements=1)
    ends_in_s = pc.and_not(pc.ends_with(lower, "s"), pc.ends_with(lower, "ss"))
    return [
        lower,
        _shapes(words),
        stems,
        *(pc.utf8_slice_codeunits(lower, -length) for length in SUFFIX_LENGTHS),
        *(pc.utf8_slice_codeunits(lower, 0, length) for length in PREFIX_LENGTHS),
        pc.if_else(ends_in_s, stems, pa.scalar(None, pa.string())),
    ]


def embedding_rows(words: pa.Array, known: Sequence[pa.Array]) -> np.ndarray:
    """For each feature and word, a row of the embedding table. Row 0 is for values that are not `known`."""
    rows = np.empty((len(FEATURES), len(words)), np.int32)
    first = 1
    for feature, (values, known_values) in enumerate(zip(describe(words), known, strict=True)):
        rows[feature] = pc.index_in(values, known_values).fill_null(-first).to_numpy() + first
        first += len(known_values)
    return rows


def _shapes(words: pa.Array) -> pa.Array:
    """The shape of CRISPR-Cas9 is XXX-Xxx0."""
    data, offsets = to_bytes(words)
    starts_character = (data & 0xC0) != 0x80
    offsets = _count_before(starts_character)[offsets]
    shapes = _SHAPES[data[starts_character]]

    starts_run = np.ones(len(shapes) + 1, bool)
    starts_run[1:-1] = shapes[1:] != shapes[:-1]
    starts_run[offsets] = True
    kept = starts_run.copy()
    for step in range(1, _LONGEST_RUN):
        kept[step:] |= starts_run[:-step]
    return from_bytes(shapes[kept[:-1]], _count_before(kept[:-1])[offsets])


def _count_before(mask: np.ndarray) -> np.ndarray:
    counts = np.zeros(len(mask) + 1, np.int32)
    np.cumsum(mask, out=counts[1:])
    return counts
