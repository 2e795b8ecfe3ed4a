"""The lemma dictionary that is saved beside a Spark NLP tagger.

Spark NLP's own lemmatiser ignores tags, so it would turn the noun "parsing" into "parse", and it leaves
a word that its dictionary lacks as it is, as most technical words are.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from os.path import commonprefix

import numpy as np
import pyarrow as pa

from ttr_spark.errors import TtrError
from ttr_spark.text.conllu import TaggedSentence
from ttr_spark.text.model_file import load_model, shipped_model

LEMMA_FILE = "lemmas.tsv"

_LONGEST_ENDING = 6
_FEWEST_WORDS_FOR_A_RULE = 3
_SHORTEST_STEM = 2
_DIGITS = re.compile(r"\d")


class Lemmas:
    """Lemmas by lower-case word and tag. An unlisted word changes as most listed ones that end like it."""

    def __init__(self, listed: dict[tuple[str, str], str]) -> None:
        self._listed = listed
        self._rules = _ending_rules(listed)

    @classmethod
    def learn(cls, sentences: Iterable[TaggedSentence]) -> Lemmas:
        votes: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for sentence in sentences:
            for word, tag, lemma in zip(*sentence, strict=True):
                if lemma.strip() and _keeps_digits(word, lemma):
                    votes[word.lower(), tag][lemma.lower()] += 1
        return cls({key: max(sorted(counts), key=counts.__getitem__) for key, counts in votes.items()})

    @classmethod
    def parse(cls, text: str) -> Lemmas:
        listed = {}
        for number, line in enumerate(text.split("\n"), start=1):
            if not line.strip():
                continue
            fields = [field.strip() for field in line.rstrip().split("\t")]
            if len(fields) != 3 or not all(fields):
                raise TtrError(
                    f"{LEMMA_FILE}, line {number}, in the model's folder: found {line[:60]!r}. "
                    "Write a word, its tag and its lemma, separated by tabs."
                )
            listed[fields[0].lower(), fields[1]] = fields[2].lower()
        return cls(listed)

    def to_text(self) -> str:
        return "".join(f"{word}\t{tag}\t{lemma}\n" for (word, tag), lemma in sorted(self._listed.items()))

    def of(self, word: str, tag: str) -> str:
        word = word.lower()
        if lemma := self._listed.get((word, tag)):
            return lemma
        for length in range(min(_LONGEST_ENDING, len(word) - 1), 0, -1):
            if rule := self._rules.get((word[-length:], tag)):
                cut, added = rule
                return word[: len(word) - cut] + added if len(word) - cut >= _SHORTEST_STEM else word
        return word


def english_lemmas(pairs: Sequence[tuple[str, str]]) -> list[str]:
    """The built-in lemmatiser on (word, tag) pairs. Tags other than Penn's get the word in lower case."""
    if not pairs:
        return []
    words, tags = zip(*pairs, strict=True)
    distinct_tags, tag_ids = np.unique(tags, return_inverse=True)
    lemmatiser = load_model(shipped_model()).lemmatiser
    return lemmatiser.lemmatise(
        pa.array(words), np.arange(len(words)), distinct_tags.tolist(), tag_ids
    ).to_pylist()


def has_true_lemmas(sentences: Iterable[TaggedSentence]) -> bool:
    """False if most lemmas change their word's digits: a program wrote them, and the rest are suspect too."""
    verdicts = [
        _keeps_digits(word, lemma)
        for sentence in sentences
        for word, lemma in zip(sentence.words, sentence.lemmas, strict=True)
        if lemma and _DIGITS.search(word)
    ]
    return 2 * sum(verdicts) >= len(verdicts)


def _keeps_digits(word: str, lemma: str) -> bool:
    """Some treebanks fold digits to 0 in lemmas, as in "Tbx15" -> "tbx0"."""
    return _DIGITS.findall(word) == _DIGITS.findall(lemma)


def _ending_rules(listed: dict[tuple[str, str], str]) -> dict[tuple[str, str], tuple[int, str]]:
    """By (ending, tag): how many letters most such words lose, and what they gain."""
    votes: defaultdict[tuple[str, str], Counter[tuple[int, str]]] = defaultdict(Counter)
    for (word, tag), lemma in listed.items():
        stem = len(commonprefix([word, lemma]))  # noqa: RUF071 (letters are what is compared)
        cut = len(word) - stem
        for length in range(max(cut, 1), min(_LONGEST_ENDING, len(word)) + 1):
            votes[word[-length:], tag][cut, lemma[stem:]] += 1
    rules = {}
    for key, counts in votes.items():
        [(change, count)] = counts.most_common(1)
        if count >= _FEWEST_WORDS_FOR_A_RULE and 2 * count > counts.total():
            rules[key] = change
    return rules
