"""Cue words: those that tend to follow a technology's name, or to end it."""

from collections.abc import Iterable

from ttr_spark.terms.keys import to_form

DEFAULT_CUE_WORDS = (
    *("technique", "technology", "method", "algorithm", "system", "approach", "procedure", "process"),
    *("module", "tool", "task", "engine", "software", "strategy", "scheme"),
)


def with_plurals(cue_words: Iterable[str]) -> list[str]:
    """Endings that make no word match nothing, so all are tried."""
    words = [to_form(word) for word in cue_words]
    plurals = (plural for word in words for plural in (f"{word}s", f"{word}es", f"{word[:-1]}ies"))
    return sorted({*words, *plurals})
