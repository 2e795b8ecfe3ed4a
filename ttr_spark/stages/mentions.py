"""Sentences to the mentions of candidates."""

from collections.abc import Sequence
from functools import partial

from ttr_spark.config.settings import Settings
from ttr_spark.config.word_files import make_extractor
from ttr_spark.stages.batches import Source
from ttr_spark.stages.sinks import Mapped
from ttr_spark.tables import MENTIONS
from ttr_spark.terms.mentions import find_mentions


def extract_mentions(sentences: Source, settings: Settings, ngram_stop_words: Sequence[str] = ()) -> Mapped:
    kernel = partial(
        find_mentions,
        grammar=make_extractor(settings, ngram_stop_words),
        min_characters=settings.min_characters,
        context_column=settings.context_column,
        reach=settings.reach,
    )
    needed = ["text_id", "paragraph", "sentence", "tokens", "tags", "offsets", settings.context_column]
    return Mapped(sentences.select(*dict.fromkeys(needed)), partial(map, kernel), MENTIONS.schema())
