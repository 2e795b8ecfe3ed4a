"""The RD-TEC's other two ways to find candidates (section 3): n-grams, and noun-phrase chunks."""

import re
from collections.abc import Sequence
from typing import Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ttr_spark.terms.patterns import Grammar
from ttr_spark.terms.words import FUNCTION_WORDS

# The papers use the SMART list, which the setting `ngram_stop_lists` can bring in.
STOP_WORDS = (
    *FUNCTION_WORDS.split(),
    "a",
    "am",
    "being",
    "can",
    "i",
    "it",
    "no",
    "us",
    "who",
    "will",
    "only",
)

_KINDS = {
    "N": "NN NNS NNP NNPS FW",
    "J": "JJ JJR JJS CD AFX",
    "V": "VBN VBG",
    "R": "RB",
    "D": "DT PRP$ POS IN",
}
_KIND_OF_TAG = {tag: ord(kind) for kind, tags in _KINDS.items() for tag in tags.split()}
# A participle or an adverb is inside a noun phrase only after a determiner, preposition or adjective.
_MODIFIERS_AND_NOUNS = re.compile(rb"(?:[JN]|(?<=[DJ])R?V(?=[JN])|(?<=D)R(?=J))++")


class Extractor(Protocol):
    def match(
        self, tags: pa.DictionaryArray, words: pa.DictionaryArray, sentence_starts: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """As `Grammar.match`."""


class _Runs:
    """Every run of words, less what `trim` and `clean_words` bar. A subclass chooses among them."""

    def __init__(self, *, max_words: int, trim: Sequence[str], clean_words: bool) -> None:
        self._grammar = Grammar(["WORD+"], max_words=max_words, trim=trim, clean_words=clean_words)

    def _runs(self, words: pa.DictionaryArray, sentence_starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        is_word = np.asarray(pc.match_substring_regex(words.dictionary, r"[\p{L}\p{N}]"), np.int8)
        kinds = pa.DictionaryArray.from_arrays(is_word[words.indices.to_numpy()], ["MARK", "WORD"])
        return self._grammar.match(kinds, words, sentence_starts)


class Ngrams(_Runs):
    """Runs that hold no punctuation and do not start with a stop word."""

    def __init__(
        self, stop_words: Sequence[str], *, max_words: int, trim: Sequence[str], clean_words: bool
    ) -> None:
        super().__init__(max_words=max_words, trim=trim, clean_words=clean_words)
        self._stop_words = list(stop_words)

    def match(
        self, tags: pa.DictionaryArray, words: pa.DictionaryArray, sentence_starts: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        starts, lengths = self._runs(words, sentence_starts)
        is_stop_word = np.asarray(pc.is_in(words.dictionary, pa.array(self._stop_words, pa.string())))
        kept = ~is_stop_word[words.indices.to_numpy()[starts]]
        return starts[kept], lengths[kept]


class Chunks(_Runs):
    """Whole base noun phrases, less their determiners. Rules over the tags stand in for OpenNLP's chunker."""

    def match(
        self, tags: pa.DictionaryArray, words: pa.DictionaryArray, sentence_starts: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        by_tag = np.array([_KIND_OF_TAG.get(tag, ord("-")) for tag in tags.dictionary.to_pylist()], np.uint8)
        kinds = np.insert(by_tag[tags.indices.to_numpy()], sentence_starts, ord("|"))
        spans = [
            (run.start(), run[0].rfind(b"N") + 1) for run in _MODIFIERS_AND_NOUNS.finditer(kinds.tobytes())
        ]
        places, sizes = np.array(spans, np.int64).reshape(-1, 2).T
        chunk_lengths = np.zeros(len(words), np.int64)
        chunk_lengths[places - np.cumsum(kinds == ord("|"))[places]] = sizes
        starts, lengths = self._runs(words, sentence_starts)
        kept = chunk_lengths[starts] == lengths
        return starts[kept], lengths[kept]
