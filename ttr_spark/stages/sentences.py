"""Paragraphs to tagged sentences. Those that came with tags skip the annotator."""

from collections.abc import Callable
from functools import partial

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ttr_spark.stages.batches import Batches, Source, map_batches
from ttr_spark.stages.sinks import Mapped
from ttr_spark.tables import SENTENCES, arrow_schema
from ttr_spark.text.tagged import read_tagging

_NEEDED = ("text_id", "paragraph", "text", "tagging")


def annotate_by_kernel(paragraphs: Source, annotate: Callable[[Batches], Batches]) -> Mapped:
    return Mapped(paragraphs.select(*_NEEDED), partial(_annotate, annotate=annotate), SENTENCES.schema(), 4)


def annotate_in_spark(paragraphs: DataFrame, annotate: Callable[[DataFrame], DataFrame]) -> DataFrame:
    is_tagged = F.col("tagging").isNotNull()
    tagged = map_batches(paragraphs.where(is_tagged).select(*_NEEDED), _as_tagged, SENTENCES.schema())
    return annotate(paragraphs.where(~is_tagged)).union(tagged)


def _annotate(batches: Batches, annotate: Callable[[Batches], Batches]) -> Batches:
    for batch in batches:
        if batch["tagging"].null_count < batch.num_rows:
            yield _as_tagged(batch.filter(batch["tagging"].is_valid()))
            batch = batch.filter(batch["tagging"].is_null())
        yield from annotate([batch])


def _as_tagged(batch: pa.RecordBatch) -> pa.RecordBatch:
    return pa.RecordBatch.from_pylist(list(read_tagging(batch.to_pylist())), arrow_schema(SENTENCES.schema()))
