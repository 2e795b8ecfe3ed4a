"""Find candidate terms: the spans of tagged tokens that match a pattern."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ttr_spark.errors import TtrError
from ttr_spark.terms.automaton import DEAD, START, Slot, compile_automaton, parse_pattern
from ttr_spark.terms.forms import to_form
from ttr_spark.terms.words import is_content_tag, is_debris, is_function_word, is_number_word

MAX_WORD_CHARACTERS = 50
# The number of a tag or word that no pattern names, and the symbol of a token that fits no slot.
_NONE = 0
# Kinds of word, under `clean_words`. A literal word in a pattern has a kind of its own, after these.
_PLAIN, _FUNCTION, _NUMBER, _DEBRIS = range(4)


class Grammar:
    """Tag patterns, compiled once and run over whole batches of tokens. docs/terms.md has the syntax.

    No candidate holds a token of an occurrence of a `trim` word or phrase. With `clean_words`, tokens
    that cannot be part of a term fit a slot only as a literal word.
    """

    def __init__(
        self,
        patterns: Sequence[str],
        *,
        max_words: int = 5,
        trim: Sequence[str] = (),
        clean_words: bool = False,
    ) -> None:
        if isinstance(patterns, str) or not patterns:
            raise TtrError(f'Patterns must be a list of one or more, such as ["JJ* NN+"], not {patterns!r}.')
        if isinstance(trim, str):
            raise TtrError(f'The words to trim must be a list, such as ["{trim}"].')
        if max_words < 1:
            raise TtrError(f"max_words must be at least 1, not {max_words}.")
        self.max_words = max_words
        self.clean_words = clean_words
        self._trim = sorted({tuple(to_form(phrase).split()) for phrase in trim} - {()})
        parsed = [[_lower_words(slot) for slot in parse_pattern(pattern)] for pattern in patterns]
        slots = {slot for pattern in parsed for slot in pattern}
        self._tags = sorted({tag for slot in slots for tag in slot.tags})
        self._literals = sorted({word for slot in slots for word in slot.words})
        symbols, self._symbol_table = self._number_symbols(slots)
        self._transitions, self._accepts = compile_automaton(parsed, symbols, max_words)

    def match(
        self, tags: pa.DictionaryArray, words: pa.DictionaryArray, sentence_starts: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The first token and length of every matching span inside a sentence, sorted by both.

        `tags` and the lower-cased `words` are flat over a batch; `sentence_starts` are list offsets.
        """
        continues = np.ones(len(words) + 1, bool)
        continues[sentence_starts] = continues[-1] = False
        symbols = self._symbols_of(tags, words)
        symbols[self._trimmed(words, continues)] = _NONE
        later_symbols = np.append(symbols, symbols.dtype.type(_NONE)) * continues

        states = self._transitions[START][symbols]
        starts = np.flatnonzero(states)
        states = states[starts]
        spans = []
        for length in range(1, self.max_words + 1):
            spans.append(starts[self._accepts[states]] * self.max_words + (length - 1))
            if length == self.max_words or not len(starts):
                break
            states = self._transitions[states, later_symbols[starts + length]]
            alive = np.flatnonzero(states != DEAD)
            starts, states = starts[alive], states[alive]
        # A stable sort merges the runs, which are already in order.
        starts, extra_words = np.divmod(np.sort(np.concatenate(spans), kind="stable"), self.max_words)
        return starts, extra_words + 1

    def _number_symbols(self, slots: set[Slot]) -> tuple[list[frozenset[Slot]], np.ndarray]:
        """The distinct sets of slots that a token can fit, and their numbers by [kind of word, tag]."""
        is_content = [False, *is_content_tag(pa.array(self._tags, pa.string()))]
        literal_kinds = self._kinds_of(pa.array(self._literals, pa.string()))
        kinds = [(None, kind) for kind in range(_DEBRIS + 1)]
        numbers: dict[frozenset[Slot], int] = {frozenset(): _NONE}
        table = []
        for word, kind in [*kinds, *zip(self._literals, literal_kinds, strict=True)]:
            by_word = frozenset(slot for slot in slots if word in slot.words)
            row = []
            for tag, content in zip([None, *self._tags], is_content, strict=True):
                # Barring spelt-out numbers leaves the tag CD to the likes of "5G".
                barred = kind == _DEBRIS or (kind == _FUNCTION and content) or (kind, tag) == (_NUMBER, "CD")
                fits = by_word.union(slot for slot in slots if tag in slot.tags and not barred)
                row.append(numbers.setdefault(fits, len(numbers)))
            table.append(row)
        return list(numbers), np.array(table, np.min_scalar_type(len(numbers)))

    def _kinds_of(self, words: pa.Array) -> np.ndarray:
        kinds = np.full(len(words), _PLAIN, np.int32)
        if self.clean_words:
            kinds[is_function_word(words)] = _FUNCTION
            kinds[is_number_word(words)] = _NUMBER
            kinds[is_debris(words)] = _DEBRIS
        return kinds

    def _symbols_of(self, tags: pa.DictionaryArray, words: pa.DictionaryArray) -> np.ndarray:
        literals = _number_in(words.dictionary, self._literals)
        kinds = np.where(literals != _NONE, literals + _DEBRIS, self._kinds_of(words.dictionary))
        lengths = pc.utf8_length(words.dictionary).fill_null(0).to_numpy()
        kinds[(lengths == 0) | (lengths > MAX_WORD_CHARACTERS)] = _DEBRIS
        cells = _by_token(words, kinds * self._symbol_table.shape[1], _DEBRIS * self._symbol_table.shape[1])
        cells += _by_token(tags, _number_in(tags.dictionary, self._tags), _NONE)
        return self._symbol_table.ravel()[cells]

    def _trimmed(self, words: pa.DictionaryArray, continues: np.ndarray) -> np.ndarray:
        """The positions of the tokens of every occurrence of a trimmed word or phrase."""
        if not self._trim:
            return np.empty(0, np.intp)
        vocabulary = sorted({word for phrase in self._trim for word in phrase})
        number_of = {word: number for number, word in enumerate(vocabulary, 1)}
        numbers = np.append(
            _by_token(words, _number_in(words.dictionary, vocabulary), _NONE), np.int32(_NONE)
        )
        listed = np.flatnonzero(numbers)
        listed_numbers = numbers[listed]
        single_words = [number_of[phrase[0]] for phrase in self._trim if len(phrase) == 1]
        positions = [listed[np.isin(listed_numbers, single_words)]]
        for first, *rest in (phrase for phrase in self._trim if len(phrase) > 1):
            ends = listed[listed_numbers == number_of[first]]
            for word in rest:
                ends = ends[continues[ends + 1] & (numbers[ends + 1] == number_of[word])] + 1
            positions += [ends - back for back in range(len(rest) + 1)]
        return np.concatenate(positions)


def _lower_words(slot: Slot) -> Slot:
    return replace(slot, words=frozenset(map(to_form, slot.words)))


def _number_in(values: pa.Array, listed: list[str]) -> np.ndarray:
    """Each value's place in the list, from 1."""
    return pc.index_in(values, pa.array(listed, values.type)).fill_null(-1).to_numpy() + 1


def _by_token(tokens: pa.DictionaryArray, by_entry: np.ndarray, if_null: int) -> np.ndarray:
    entries = tokens.indices
    if entries.null_count:
        entries = entries.cast(pa.int64()).fill_null(len(by_entry))
    return np.append(by_entry, if_null).astype(np.int32)[entries.to_numpy()]
