"""Find where sentences end. Each rule is applied at once to all the places that it concerns."""

import string
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ttr_spark.text.abbreviations import ALSO_WORDS, LEADING, TRAILING
from ttr_spark.text.tokeniser import Tokens

MAX_SENTENCE_TOKENS = 250
_LONGEST_ABBREVIATION = 5

_CLOSERS = (")", "]", "}", '"', "'", "''", "”", "’", "»")
_CONTINUERS = (",", ";", ":", ")", "]", "}", ".")
_BULLETS = ("•", "◦", "▪", "●", "■", "‣", "*")
_INITIALS = tuple(f"{letter}." for letter in string.ascii_uppercase)
_BEFORE_NAMES = ("and", "by", "with", "of", "from", "to", "see", "thank")
# With a capital, these words start a sentence far more often than they stand in a name.
_OPENERS = """
    A After All Also Although An Another As At Because Both But By Each Finally First For From Furthermore
    Given He Hence Here However I If In It Its Many Moreover Most Note On One Our She Since So Some Such That
    The Their Then There Therefore These They This Those Thus To Using We What When Where While With You
    """.split()  # noqa: SIM905
# No heading or sentence ends in one of these.
_LINKS = """
    , ( [ “ ‘ - – — / & = + a an and are as at be between by for from in into is its of on or our than that
    the their to use uses using via was were which with
    """.split()  # noqa: SIM905

# A line is taken as wrapped if the next word would have filled this share of the widest line near it.
_FULL_LINE_SHARE = 0.75
_NARROWEST_COLUMN = 40
_WIDEST_COLUMN = 200


def split_sentences(data: np.ndarray, tokens: Tokens, rows: np.ndarray) -> tuple[Tokens, np.ndarray]:
    """The tokens, with full stops freed from last words ("vitamin C."), and each sentence's first token.

    `rows` gives each token's paragraph, and there is at least one token.
    """
    words = _Words(tokens)
    ends_paragraph = np.append(rows[1:] != rows[:-1], True)
    before_newlines = np.searchsorted(tokens.starts, np.flatnonzero(data == ord("\n"))) - 1
    newlines = np.bincount(before_newlines[before_newlines >= 0], minlength=len(rows))
    ends_line = ends_paragraph | (newlines > 0)

    is_last = ends_paragraph | (newlines > 1)
    is_last[_after_stops(words, rows, ends_paragraph, ends_line)] = True
    is_last[_after_abbreviations(words, ends_paragraph)] = True
    is_last[_after_lines(words, ends_paragraph, ends_line)] = True
    tokens, lasts = _free_full_stops(words, np.flatnonzero(is_last))
    return tokens, _cap_lengths(lasts)


class _Words:
    """Tests on tokens, worked out once per distinct word. Places outside the batch read its nearest token."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.is_capitalised = self.where(pc.utf8_is_upper(pc.utf8_slice_codeunits(tokens.words, 0, 1)))
        self.is_lower = self.where(pc.and_(pc.utf8_is_lower(tokens.words), pc.utf8_is_alpha(tokens.words)))
        self.is_number = self.where(pc.utf8_is_digit(tokens.words))
        self.is_stop = self.where(pc.equal(pc.utf8_trim(tokens.words, ".!?…。！？"), ""))
        self.is_abbreviation = self.where(pc.ends_with(tokens.words, ".")) & ~self.is_stop

    def where(self, is_match: pa.Array) -> np.ndarray:
        """A test on distinct words, spread over the tokens."""
        return is_match.to_numpy(zero_copy_only=False)[self.tokens.word_ids]

    def at(self, places: np.ndarray) -> pa.Array:
        return self.tokens.words.take(self.tokens.word_ids.take(places, mode="clip"))

    def among(self, places: np.ndarray, words: Iterable[str]) -> np.ndarray:
        return pc.is_in(self.at(places), pa.array(words)).to_numpy(zero_copy_only=False)

    def abbreviates(self, places: np.ndarray, stems: Iterable[str]) -> np.ndarray:
        abbreviations = pa.array([f"{stem}." for stem in stems])
        return pc.is_in(pc.ascii_lower(self.at(places)), abbreviations).to_numpy(zero_copy_only=False)

    def touches_next(self, places: np.ndarray) -> np.ndarray:
        return self.tokens.ends[places] == self.tokens.starts.take(places + 1, mode="clip")

    def with_closers(self, places: np.ndarray, ends_paragraph: np.ndarray) -> np.ndarray:
        """The places, moved past up to three brackets and quotes that are attached to them."""
        for _ in range(3):
            is_closed = self.touches_next(places) & self.among(places + 1, _CLOSERS)
            places = places + (is_closed & ~ends_paragraph[places])
        return places


def _after_stops(
    words: _Words, rows: np.ndarray, ends_paragraph: np.ndarray, ends_line: np.ndarray
) -> np.ndarray:
    stops = np.flatnonzero(words.is_stop)
    lasts = words.with_closers(stops, ends_paragraph)
    is_inside = ~ends_paragraph[lasts]
    stops, lasts = stops[is_inside], lasts[is_inside]

    has_capitals = np.bincount(rows[words.is_capitalised], minlength=rows[-1] + 1) > 0
    # A small letter next means an unknown abbreviation ("soln. was") or a quoted question.
    sizes = words.tokens.ends[stops - 1] - words.tokens.starts[stops - 1]
    ends_long_word = (sizes > _LONGEST_ABBREVIATION) & ~ends_paragraph[stops - 1] & words.among(lasts, (".",))
    carries_on = words.is_lower[lasts + 1] & has_capitals[rows[lasts]] & ~ends_long_word
    carries_on |= words.among(lasts + 1, _CONTINUERS)
    is_glued = words.touches_next(lasts) & ~words.is_capitalised[lasts + 1]
    is_glued &= ~words.among(stops, ("。", "！", "？"))
    starts_line = np.roll(ends_line, 1)
    numbers_a_line = (
        words.is_number[stops - 1] & starts_line[stops - 1] & ~starts_line[stops] & ~ends_line[stops]
    )
    return lasts[~(carries_on | is_glued | numbers_a_line)]


def _after_abbreviations(words: _Words, ends_paragraph: np.ndarray) -> np.ndarray:
    places = np.flatnonzero(words.is_abbreviation)
    lasts = words.with_closers(places, ends_paragraph)
    is_open = ~ends_paragraph[lasts] & ~words.abbreviates(places, LEADING)
    places, lasts = places[is_open], lasts[is_open]

    # "vitamin C. Patients" and "300 K. Samples" hold a symbol, and "by C. Shannon" an initial.
    before = places - 1
    is_symbol = words.is_lower[before] & ~words.among(before, _BEFORE_NAMES)
    is_symbol |= words.is_number[before] | words.among(before, ("°",))
    is_symbol &= words.among(places, _INITIALS) & ~ends_paragraph[before]
    is_closing = is_symbol | words.abbreviates(places, TRAILING)
    return lasts[words.among(lasts + 1, _OPENERS) | (is_closing & words.is_capitalised[lasts + 1])]


def _after_lines(words: _Words, ends_paragraph: np.ndarray, ends_line: np.ndarray) -> np.ndarray:
    """The ends of headings and list items, which have no full stop, but not of hard-wrapped lines."""
    starts, ends = words.tokens.starts, words.tokens.ends
    lasts = np.flatnonzero(ends_line)
    widths = ends[lasts] - starts[np.append(0, lasts[:-1] + 1)]
    is_inside = ~ends_paragraph[lasts]
    columns = np.maximum(widths, np.maximum(np.roll(widths, -1), np.roll(widths * is_inside, 1)))
    lasts, widths, columns = lasts[is_inside], widths[is_inside], columns[is_inside]
    nexts = lasts + 1

    columns = np.maximum(columns, _NARROWEST_COLUMN * words.is_capitalised[lasts])
    is_full = widths + 1 + ends[nexts] - starts[nexts] >= _FULL_LINE_SHARE * columns
    is_wrapped = is_full & (widths <= _WIDEST_COLUMN)
    could_start = words.is_capitalised[nexts] | words.is_number[nexts] | words.among(nexts, ("-", "–"))
    could_end = ~(words.is_abbreviation[lasts] | words.among(lasts, _LINKS))
    must_start = words.among(nexts, _OPENERS) & ~words.among(nexts, ("A", "I"))
    is_break = could_end & (must_start | (could_start & ~is_wrapped))
    return lasts[is_break | words.among(nexts, _BULLETS)]


def _free_full_stops(words: _Words, lasts: np.ndarray) -> tuple[Tokens, np.ndarray]:
    tokens = words.tokens
    is_word = words.among(lasts, _INITIALS) | words.abbreviates(lasts, ALSO_WORDS)
    places = lasts[is_word]
    bare = pc.utf8_rtrim(words.at(places), ".").dictionary_encode()
    full_stop_id = len(tokens.words)
    stop_ends = tokens.ends[places]
    word_ids, ends = tokens.word_ids.copy(), tokens.ends.copy()
    word_ids[places] = full_stop_id + 1 + bare.indices.to_numpy()
    ends[places] -= 1
    freed = Tokens(
        words=pa.concat_arrays([tokens.words, pa.array(["."]), bare.dictionary]),
        word_ids=np.insert(word_ids, places + 1, full_stop_id),
        starts=np.insert(tokens.starts, places + 1, stop_ends - 1),
        ends=np.insert(ends, places + 1, stop_ends),
    )
    return freed, lasts + is_word.cumsum()


def _cap_lengths(lasts: np.ndarray) -> np.ndarray:
    """The first tokens of sentences, with those that are too long (tables, mostly) cut into parts."""
    firsts = np.append(0, lasts[:-1] + 1)
    parts = (lasts - firsts) // MAX_SENTENCE_TOKENS + 1
    part_numbers = np.arange(parts.sum()) - np.repeat(parts.cumsum() - parts, parts)
    return np.repeat(firsts, parts) + MAX_SENTENCE_TOKENS * part_numbers
