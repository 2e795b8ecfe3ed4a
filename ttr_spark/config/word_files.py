"""What the settings mean once the word lists that they name are read."""

from collections.abc import Callable, Sequence
from typing import Any

from ttr_spark.config.settings import Settings
from ttr_spark.formats.word_lists import read_stop_list, read_thesaurus
from ttr_spark.terms.extractors import STOP_WORDS, Chunks, Extractor, Ngrams
from ttr_spark.terms.forms import to_form
from ttr_spark.terms.vocabulary import Vocabulary

# From a path, and what to call it in an error.
Read = Callable[[str, str], bytes]


def read_vocabulary(settings: Settings, read: Read) -> Vocabulary:
    stop_terms = [*settings.stop_terms, *_read_lists(settings, "stop_lists", read)]
    path = settings.thesaurus
    thesaurus = read_thesaurus(path, read(path, "thesaurus")) if path else []
    return Vocabulary.build(stop_terms, thesaurus, merge_variants=settings.merge_variants)


def read_preferred_names(settings: Settings, read: Read) -> dict[str, str]:
    """Of facets, by their lower-cased variants."""
    path = settings.name_thesaurus
    pairs = read_thesaurus(path, read(path, "name thesaurus")) if path else []
    return {variant.lower(): preferred for variant, preferred in pairs}


def read_ngram_stop_words(settings: Settings, read: Read) -> list[str]:
    if settings.extractor != "ngrams":
        return []
    return sorted(set(map(to_form, _read_lists(settings, "ngram_stop_lists", read) or STOP_WORDS)))


def make_extractor(settings: Settings, ngram_stop_words: Sequence[str]) -> Extractor:
    limits: dict[str, Any] = settings.values("max_words", "clean_words") | {"trim": settings.trimmed}
    if settings.extractor == "ngrams":
        return Ngrams(ngram_stop_words, **limits)
    return Chunks(**limits) if settings.extractor == "chunks" else settings.grammar()


def _read_lists(settings: Settings, name: str, read: Read) -> list[str]:
    paths = getattr(settings, name)
    return [
        entry for path in paths for entry in read_stop_list(path, read(path, f"stop list (setting {name})"))
    ]
