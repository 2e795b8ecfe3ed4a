"""Parse tag patterns and compile them to one deterministic automaton."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ttr_spark.errors import TtrError

DEAD, START = 0, 1
MAX_STATES = 20_000
_SYNTAX = (
    "A pattern is slots separated by spaces. A slot is tags or single-quoted words joined by |, "
    'then at most one of * ? +, as in "JJ|NN* NN|NNS" or "NN \'of\' NN".'
)
_LITERAL = re.compile(r"'.+'")
# Two apostrophes are Penn's tag for a closing quote. Brackets or a last dot betray a regular expression.
_TAG = re.compile(r"""''|\.|[^'"()\[\]{}*?+]+(?<!\.)""")


@dataclass(frozen=True)
class Slot:
    """One position of a pattern: a token fits it by its tag or by its word."""

    tags: frozenset[str]
    words: frozenset[str]
    optional: bool
    repeats: bool


# The (pattern, next slot) pairs that are still alive. A pair past its last slot is a match.
_State = frozenset[tuple[int, int]]


def parse_pattern(pattern: str) -> list[Slot]:
    """The slots of one pattern, with literal words as written."""
    slots = []
    for text in pattern.split():
        quantifier = text[-1] if text[-1] in "*?+" else ""
        tags, words = set(), set()
        for choice in text.removesuffix(quantifier).split("|"):
            if _LITERAL.fullmatch(choice):
                words.add(choice[1:-1])
            elif _TAG.fullmatch(choice):
                tags.add(choice)
            else:
                raise TtrError(f'Cannot read the slot {text} of the pattern "{pattern}". {_SYNTAX}')
        optional, repeats = quantifier in ("*", "?"), quantifier in ("*", "+")
        slots.append(Slot(frozenset(tags), frozenset(words), optional, repeats))
    if not slots:
        raise TtrError(f'The pattern "{pattern}" is empty. {_SYNTAX}')
    return slots


def compile_automaton(
    patterns: Sequence[Sequence[Slot]], symbols: Sequence[frozenset[Slot]], max_words: int
) -> tuple[np.ndarray, np.ndarray]:
    """Subset construction: the next state by [state, symbol], and whether each state is a match.

    A symbol is the set of slots that a token fits. States beyond `max_words` steps are never built.
    """
    start = _skip_optional(patterns, {(pattern, 0) for pattern in range(len(patterns))})
    numbers: dict[_State, int] = {frozenset(): DEAD, start: START}
    rows = {}
    frontier = [start]
    for _ in range(max_words):
        reached = []
        for state in frontier:
            targets = [_advance(patterns, state, symbol) for symbol in symbols]
            for target in targets:
                if target not in numbers:
                    numbers[target] = len(numbers)
                    reached.append(target)
            rows[numbers[state]] = [numbers[target] for target in targets]
            if len(numbers) > MAX_STATES:
                raise TtrError(
                    f"The patterns need more than {MAX_STATES:,} states. "
                    "Use fewer or simpler patterns, or a lower max_words."
                )
        frontier = reached
    transitions = np.full((len(numbers), len(symbols)), DEAD, np.int16)
    transitions[list(rows)] = list(rows.values())
    accepts = [any(slot == len(patterns[pattern]) for pattern, slot in state) for state in numbers]
    return transitions, np.array(accepts)


def _advance(patterns: Sequence[Sequence[Slot]], state: _State, symbol: frozenset[Slot]) -> _State:
    positions = set()
    for pattern, slot in state:
        if slot < len(patterns[pattern]) and patterns[pattern][slot] in symbol:
            positions.add((pattern, slot + 1))
            if patterns[pattern][slot].repeats:
                positions.add((pattern, slot))
    return _skip_optional(patterns, positions)


def _skip_optional(patterns: Sequence[Sequence[Slot]], positions: set[tuple[int, int]]) -> _State:
    reachable = set(positions)
    for pattern, slot in positions:
        while slot < len(patterns[pattern]) and patterns[pattern][slot].optional:
            slot += 1
            reachable.add((pattern, slot))
    return frozenset(reachable)
