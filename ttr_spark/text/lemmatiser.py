"""Lemmas from words and their tags: rules, a list of plain forms, and exceptions learned from treebanks."""

import functools
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ttr_spark.text.conllu import TaggedSentence
from ttr_spark.text.inflection import BASE_TAGS, PLURAL_TAGS, SINGULARS, uninflect

# Besides inflected words, only these have lemmas other than themselves: "are", "n't", "an", "wo".
_IRREGULAR_TAGS = ("VBP", "MD", "RB", "DT")
_PLAIN_TAGS = {"NN": "NN", "VB": "VB", "VBP": "VB", "JJ": "JJ"}
_PLURAL_ACRONYM = "[A-Z]{2}s$"
_CACHED_WORDS = 100_000
_NEIGHBOURS = 20


class Lemmatiser:
    """`plain_forms` are by base tag, and `exceptions` by tag and then word."""

    def __init__(
        self, plain_forms: Mapping[str, Sequence[str]], exceptions: Mapping[str, Mapping[str, str]]
    ) -> None:
        self.plain_forms = {tag: frozenset(plain_forms[tag]) for tag in sorted(set(BASE_TAGS.values()))}
        self.exceptions = exceptions
        self._cached_lemma = functools.lru_cache(_CACHED_WORDS)(self._lemma)

    def lemmatise(
        self, words: pa.Array, word_ids: np.ndarray, tags: Sequence[str], tag_ids: np.ndarray
    ) -> pa.Array:
        """The lower-case lemma of each token, given as indices into `words` and `tags`."""
        # "HMMs" is a plural whatever the tagger makes of it.
        is_acronym = pc.match_substring_regex(words, _PLURAL_ACRONYM)
        lower = pc.utf8_lower(words)
        lower = pc.if_else(is_acronym, pc.utf8_slice_codeunits(lower, 0, -1), lower)

        changes = np.array([tag in BASE_TAGS or tag in self.exceptions for tag in tags])
        places = np.flatnonzero(changes[tag_ids] & ~is_acronym.to_numpy(zero_copy_only=False)[word_ids])
        pairs = pa.array(word_ids[places].astype(np.int64) * len(tags) + tag_ids[places]).dictionary_encode()
        pair_words, pair_tags = np.divmod(pairs.dictionary.to_numpy(), len(tags))
        lemmas = [
            self._cached_lemma(word, tags[tag_id])
            for word, tag_id in zip(lower.take(pair_words).to_pylist(), pair_tags.tolist(), strict=True)
        ]
        lemma_ids = word_ids.copy()
        lemma_ids[places] = len(words) + pairs.indices.to_numpy()
        return pa.concat_arrays([lower, pa.array(lemmas, pa.string())]).take(lemma_ids)

    def _lemma(self, word: str, tag: str) -> str:
        stem, hyphen, last = word.rpartition("-")
        lemma = self.exceptions.get(tag, {}).get(last.replace("’", "'"))
        if lemma is None:
            lemma = uninflect(last, tag, self.plain_forms) if tag in BASE_TAGS else last
        return stem + hyphen + lemma


def fit_lemmatiser(sentences: Sequence[TaggedSentence]) -> Lemmatiser:
    """Learn plain forms from all the tags, and exceptions from the lemmas that can be trusted."""
    plain_forms: dict[str, set[str]] = {tag: set() for tag in BASE_TAGS.values()}
    votes: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for sentence, is_trusted in zip(sentences, _has_true_lemmas(sentences), strict=True):
        for word, tag, lemma in zip(*sentence, strict=True):
            if tag in _PLAIN_TAGS and word.isalpha() and word.islower():
                plain_forms[_PLAIN_TAGS[tag]].add(word)
            if is_trusted and lemma.isalpha() and (tag in BASE_TAGS or tag in _IRREGULAR_TAGS):
                votes[word.lower().replace("’", "'"), tag][lemma.lower()] += 1

    exceptions: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for (word, tag), lemmas in sorted(votes.items()):
        [(lemma, count)] = lemmas.most_common(1)
        if _is_exception(word, tag, lemma, count, plain_forms):
            exceptions[tag][word] = lemma
    return Lemmatiser({tag: sorted(forms) for tag, forms in plain_forms.items()}, dict(exceptions))


def _is_exception(word: str, tag: str, lemma: str, count: int, plain_forms: Mapping[str, set[str]]) -> bool:
    """Whether to follow a treebank against the rules. Its lemmas also correct typos and spell out units."""
    if tag not in BASE_TAGS:
        return lemma != word and count > 1
    known = plain_forms[BASE_TAGS[tag]]
    by_rule = uninflect(word, tag, plain_forms)
    if lemma == by_rule or "-" in word:
        return False
    if tag in PLURAL_TAGS:
        return count > 1 and by_rule not in known and word not in SINGULARS
    return count > 1 or (lemma[0] == word[0] and lemma in known and by_rule not in known)


def _has_true_lemmas(sentences: Sequence[TaggedSentence]) -> np.ndarray:
    """False for the stretches whose lemmas a program wrote, which shows in digits set to 0 ("Tbx15": "tbx0").

    Each sentence is judged by the nearest sentences that have digits.
    """
    places, is_zeroed = [], []
    for place, sentence in enumerate(sentences):
        lemmas = [
            lemma
            for word, lemma in zip(sentence.words, sentence.lemmas, strict=True)
            if re.search("[1-9]", word)
        ]
        if lemmas:
            places.append(place)
            is_zeroed.append(any("0" in lemma and not re.search("[1-9]", lemma) for lemma in lemmas))
    if not places:
        return np.ones(len(sentences), bool)
    zeroed_nearby = np.convolve(is_zeroed, np.ones(2 * _NEIGHBOURS + 1))[_NEIGHBOURS:-_NEIGHBOURS]
    return np.interp(np.arange(len(sentences)), places, zeroed_nearby) == 0
