"""Acronyms that a text defines, after Schwartz and Hearst (2003).

Their method takes the shortest run of words that holds the acronym's letters in order. This one is
stricter: it takes the run that spells the acronym most nearly by initials, and only if that is near enough.
"""

import re
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ttr_spark.terms.forms import to_form
from ttr_spark.terms.words import FUNCTION_WORDS

# Two capitals in a word that is in or just before round brackets. RE2 and Java read it alike.
MAY_DEFINE = r"\p{Lu}[^ ()]{0,10}\p{Lu}[^ ()]{0,10}(?: ?\(| ?\)|[;,][^()]*\)| for short)"
DEFINITIONS = pa.schema([("row", pa.int32()), ("acronym", pa.string()), ("long_form", pa.string())])

DOMINANT_SHARE = 0.8
_SAME_MEANING_RATIO = 0.85
_LONGEST_LONG_FORM = 150
_INNER_CAPITAL_COST, _SKIPPED_WORD_COST, _SKIPPED_FUNCTION_WORD_COST = 1.0, 2.0, 0.25

_BRACKETS = re.compile(r"\(([^()]{2,300})\)")
_ASIDE = re.compile(
    r"^(?:(?:henceforth|hereafter|hereinafter|abbreviated|called|or|i\.e\.|short for|for|the|an?|as),? )+"
    r"|(?: for short|[;,].*)$"
)
_ACRONYM = re.compile(r"[^\W_](?:[^\W_]|[-&/.]){1,11}")
_PLURAL = re.compile(r"(?<=[A-Z0-9])['’]?s$")
_ROMAN_NUMERAL = re.compile(r"[IVX]+")
_QUOTES = "\"'“”‘’`"
_TOKEN = re.compile(r"[^\W_](?:[^\W_]|[-‐‑–/'’])*|&")
_JOINER = re.compile(r"[-‐‑–/]")
# The function words that a long form may pass over. Any other shows that the run has left the noun phrase.
_LINKS = frozenset({"a", "the", "of", "for", "and", "&", "in", "on", "to", "with", "by", "at", "from", "as"})
_BREAKS = frozenset(FUNCTION_WORDS.split()) - _LINKS


def find_definitions(sentences: pa.Array) -> pa.RecordBatch:
    """Each "long form (ACRONYM)" and "ACRONYM (long form)", once per sentence, in `DEFINITIONS`' columns.

    The acronym is as written, less a plural s; the long form is a form.
    """
    may_define = pc.match_substring_regex(sentences, MAY_DEFINE).fill_null(False)
    rows = np.flatnonzero(may_define.to_numpy(zero_copy_only=False))
    found = [
        {"row": row, "acronym": acronym, "long_form": long_form}
        for row, sentence in zip(rows.tolist(), sentences.take(rows).to_pylist(), strict=True)
        for acronym, long_form in dict.fromkeys(_definitions_in(sentence))
    ]
    return pa.RecordBatch.from_pylist(found, DEFINITIONS)


def choose_long_form(documents_by_long_form: Mapping[str, int]) -> str | None:
    """The long form that an acronym stands for, or None if it has rivals.

    It needs `DOMINANT_SHARE` of the defining documents, counting near-identical long forms with it.
    """
    documents = documents_by_long_form
    needed = DOMINANT_SHARE * sum(documents.values())
    # A meaning that dominates has one of the commonest spellings.
    for long_form in sorted(documents, key=lambda form: (-documents[form], len(form), form))[:3]:
        support = sum(count for other, count in documents.items() if _mean_the_same(long_form, other))
        if support >= needed > 0:
            return long_form
    return None


def _mean_the_same(one: str, other: str) -> bool:
    return SequenceMatcher(None, one, other, autojunk=False).ratio() >= _SAME_MEANING_RATIO


def _definitions_in(sentence: str) -> Iterator[tuple[str, str]]:
    for brackets in _BRACKETS.finditer(sentence):
        inside = _ASIDE.sub("", " ".join(brackets[1].split())).strip(_QUOTES + " ")
        reach = max(0, brackets.start() - _LONGEST_LONG_FORM)
        # A window that starts in mid-sentence may start in mid-word.
        before = sentence[reach : brackets.start()].rstrip(_QUOTES + " ").split()[1 if reach else 0 :]
        if not before:
            continue
        if (acronym := _as_acronym(inside)) and (long_form := _long_form_before(before, acronym)):
            yield acronym, long_form
        elif acronym := _as_acronym(before[-1].lstrip(_QUOTES)):
            long_form = _long_form_ending(inside.split(), acronym)
            if long_form and long_form == to_form(inside):
                yield acronym, long_form


def _as_acronym(text: str) -> str | None:
    acronym = _PLURAL.sub("", text)
    if not _ACRONYM.fullmatch(acronym) or _ROMAN_NUMERAL.fullmatch(acronym):
        return None
    capitals = sum(map(str.isupper, acronym))
    return acronym if capitals >= 2 and 3 * capitals >= len(acronym) else None


def _long_form_before(tokens: list[str], acronym: str) -> str | None:
    long_form = _long_form_ending(tokens, acronym)
    if long_form is None and len(acronym) >= 3 and tokens[-1].isalpha():
        # "long term evolution network (LTE)": three bare initials are evidence enough to pass a word.
        return _long_form_ending(tokens[:-1], acronym, initials_only=True)
    return long_form


def _long_form_ending(tokens: list[str], acronym: str, *, initials_only: bool = False) -> str | None:
    """The run of last tokens that spells the acronym best, if well enough."""
    letters = "".join(filter(str.isalnum, acronym))
    most_tokens = min(len(letters) + 5, 2 * len(letters))
    best, lowest = None, _INNER_CAPITAL_COST if initials_only else len(letters) - 0.5
    run: list[str] = []
    for written in reversed(tokens[-most_tokens:]):
        token = written.lstrip(_QUOTES + "([")
        word = token.removesuffix(",") if "and" in run else token  # red, green and blue
        if not _TOKEN.fullmatch(word) or acronym in _JOINER.split(_PLURAL.sub("", word)):
            break
        run.insert(0, to_form(token))
        if run[0].rstrip(",") in _BREAKS:
            break
        if _may_start(run[0], letters[0]) and (cost := _cost_of_run(letters, run)) < lowest:
            best, lowest = " ".join(run), cost
        if token != written:
            break
    return best


def _may_start(word: str, letter: str) -> bool:
    return word.startswith(("x", "ex") if letter in "xX" else letter.lower())


def _cost_of_run(letters: str, run: list[str]) -> float:
    form = " ".join(run)
    words = tuple(_JOINER.sub(" ", form).split())
    # Any short word holds some two letters: "system (SM)".
    is_too_short = len(form) < (2 * len(letters) + 4 if len(words) == 1 else len(letters) + 3)
    if is_too_short or run[0] in _LINKS or run[-1] in _LINKS:
        return float("inf")
    return _cost_from_word(letters, words)


@lru_cache(maxsize=1 << 16)
def _cost_from_word(letters: str, words: tuple[str, ...]) -> float:
    """The cheapest spelling in which the first word gives its initial and the last gives a letter too."""
    word, *rest = words
    if not _may_start(word, letters[0]):
        return float("inf")
    lowest, cost, position = float("inf"), 0.0, 0
    for taken in range(1, len(letters)):
        skipped = 0.0
        for start, next_word in enumerate(rest):
            lowest = min(lowest, cost + skipped + _cost_from_word(letters[taken:], tuple(rest[start:])))
            skipped += _SKIPPED_FUNCTION_WORD_COST if next_word in _LINKS else _SKIPPED_WORD_COST
        position = word.find(letters[taken].lower(), position + 1)
        if position < 0:
            return lowest
        cost += _INNER_CAPITAL_COST if letters[taken].isupper() else 0.0
    return lowest if rest else cost
