"""A ranking beside gold annotations, under one of two protocols."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ttr_spark.errors import TtrError

HELD_OUT, AS_PUBLISHED = "held-out", "as-published"
TARGETS = {"technologies": ("technology",), "terms": ("technology", "term")}
# A wrong term is 0.
UNJUDGED, RIGHT = -1, 1

# Ending and singular. The first that fits is used.
_PLURALS = [("yses$", "ysis"), ("ies$", "y"), ("(ch|sh|ss|x)es$", r"\1"), ("(^|[^siu])s$", r"\1")]


class Labelled(Protocol):
    @property
    def term(self) -> str: ...
    @property
    def label(self) -> str: ...


def protocol_keys(terms: pa.Array | Sequence[str], protocol: str) -> pa.Array:
    """Fixed, simple rules rather than the run's own, so that any two rankings can be compared."""
    texts = terms if isinstance(terms, pa.Array) else pa.array(terms, pa.string())
    keys = pc.utf8_lower(texts)
    if protocol == AS_PUBLISHED:
        return keys
    keys = pc.replace_substring_regex(keys, r"[\s\p{Z}-]+", "")
    is_plural = pc.ends_with(keys, "s")
    plurals = singulars = keys.filter(is_plural)
    for ending, singular in reversed(_PLURALS):
        fits = pc.match_substring_regex(plurals, ending)
        changed = pc.replace_substring_regex(plurals.filter(fits), ending, singular, max_replacements=1)
        singulars = pc.replace_with_mask(singulars, fits, changed)
    return pc.replace_with_mask(keys, is_plural, singulars)


@dataclass(frozen=True)
class Gold:
    """Where variants disagree, the higher annotation stands."""

    protocol: str
    keys: pa.Array
    is_right: np.ndarray

    @classmethod
    def of(cls, labels: Sequence[Labelled], target: str, protocol: str) -> "Gold":
        if target not in TARGETS:
            raise TtrError(f"The target is {target!r}. Choose {' or '.join(TARGETS)}.")
        if target == "terms" and any(one.label == "other" for one in labels):
            raise TtrError(
                "The gold file does not tell terms from invalid phrases. Use technology, term and invalid."
            )
        encoded = protocol_keys([one.term for one in labels], protocol).dictionary_encode()
        is_right = np.zeros(len(encoded.dictionary), bool)
        is_right[encoded.indices.to_numpy()[[one.label in TARGETS[target] for one in labels]]] = True
        return cls(protocol, encoded.dictionary, is_right)

    def judge(self, best_first: pa.Array, given: Iterable[str]) -> np.ndarray:
        """A verdict for each term, less repeats and, if held out, the terms `given` as labels."""
        keys = protocol_keys(best_first, self.protocol).unique()
        keys = keys.filter(pc.invert(pc.is_in(keys, self._left_out(given))))
        places = pc.index_in(keys, self.keys).fill_null(-1).to_numpy()
        return np.append(self.is_right.astype(np.int8), UNJUDGED)[places]

    def count_right(self, given: Iterable[str]) -> int:
        return int((self.is_right & ~np.asarray(pc.is_in(self.keys, self._left_out(given)))).sum())

    def _left_out(self, given: Iterable[str]) -> pa.Array:
        return protocol_keys(list(given) if self.protocol == HELD_OUT else [], self.protocol)
