"""Sentences to the mentions of candidates."""

from functools import partial

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ttr_spark.config.settings import Settings
from ttr_spark.stages.batches import Source, map_batches
from ttr_spark.tables import MENTIONS
from ttr_spark.terms.mentions import find_mentions
from ttr_spark.vectors.windows import MAX_SIZE, offset_column


def extract_mentions(sentences: Source, settings: Settings) -> DataFrame:
    kernel = partial(
        find_mentions,
        grammar=settings.grammar(),
        min_characters=settings.min_characters,
        context_column=settings.context_column,
        reach=settings.reach,
    )
    needed = ["text_id", "paragraph", "sentence", "tokens", "tags", "offsets", settings.context_column]
    beyond_reach = [
        offset_column(sign * n) for sign in (-1, 1) for n in range(settings.reach + 1, MAX_SIZE + 1)
    ]
    added = {"form_id": F.xxhash64("form")} | dict.fromkeys(beyond_reach, F.lit(None).cast("bigint"))
    found = MENTIONS.schema(*(name for name in MENTIONS.names if name not in added))
    mentions = map_batches(sentences.select(*dict.fromkeys(needed)), kernel, found)
    return mentions.withColumns(added).select(*MENTIONS.names)
