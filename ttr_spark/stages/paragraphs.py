"""Records to the paragraphs that are annotated."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame

from ttr_spark.stages.batches import Batches
from ttr_spark.stages.sinks import Mapped
from ttr_spark.tables import PARAGRAPHS, arrow_schema
from ttr_spark.text.cleaning import prepare_paragraphs

# Each batch becomes a row group, and tasks can share a file by those, even within one long document.
_CHARACTERS_PER_BATCH = 1_500_000


def list_paragraphs(records: DataFrame, *, clean: bool) -> Mapped:
    by_text = records.select("text_id", "paragraphs", "headings", "tagging").repartition("text_id")
    return Mapped(by_text, partial(_prepare, clean=clean), PARAGRAPHS.schema())


def _prepare(batches: Batches, clean: bool) -> Batches:
    schema = arrow_schema(PARAGRAPHS.schema())
    seen: set[int] = set()
    rows: list[dict[str, Any]] = []
    characters = 0
    for record in (record for batch in batches for record in batch.to_pylist()):
        if record["text_id"] in seen:
            continue
        seen.add(record["text_id"])
        for row in _rows(record, clean):
            rows.append(row)
            if (characters := characters + len(row["text"])) >= _CHARACTERS_PER_BATCH:
                yield pa.RecordBatch.from_pylist(rows, schema)
                rows, characters = [], 0
    yield pa.RecordBatch.from_pylist(rows, schema)


def _rows(record: dict[str, Any], clean: bool) -> Iterator[dict[str, Any]]:
    owner = {"text_id": record["text_id"]}
    if record["tagging"]:
        for number, (text, tagging) in enumerate(zip(record["paragraphs"], record["tagging"], strict=True)):
            yield owner | {"paragraph": number, "section": 0, "text": text, "tagging": tagging}
    else:
        for number, found in prepare_paragraphs(record["paragraphs"], record["headings"], clean=clean):
            yield owner | {"paragraph": number, **found._asdict()}
