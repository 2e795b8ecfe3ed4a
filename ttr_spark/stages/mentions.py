"""Sentences to the mentions of candidates."""

from functools import partial

from ttr_spark.config.settings import Settings
from ttr_spark.stages.batches import Source
from ttr_spark.stages.sinks import Mapped
from ttr_spark.tables import MENTIONS
from ttr_spark.terms.mentions import find_mentions


def extract_mentions(sentences: Source, settings: Settings) -> Mapped:
    kernel = partial(
        find_mentions,
        grammar=settings.grammar(),
        min_characters=settings.min_characters,
        context_column=settings.context_column,
        reach=settings.reach,
    )
    needed = ["text_id", "paragraph", "sentence", "tokens", "tags", "offsets", settings.context_column]
    return Mapped(sentences.select(*dict.fromkeys(needed)), partial(map, kernel), MENTIONS.schema())
