"""Sentences to the acronyms that they define."""

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ttr_spark.stages.batches import Source, map_batches
from ttr_spark.tables import ACRONYMS
from ttr_spark.terms.acronyms import choose_long_form, find_definitions
from ttr_spark.terms.keys import term_keys

_DEFINITIONS = "text_id bigint, acronym string, long_form string, key string, long_key string"


def find_acronyms(
    sentences: Source, forms: DataFrame, *, merge_variants: bool, earlier: DataFrame | None = None
) -> DataFrame:
    """`earlier` are the acronyms of other texts, to which these are added."""

    def definitions(batch: pa.RecordBatch) -> pa.RecordBatch:
        batch = batch.filter(pc.match_substring(batch["text"], "("))
        found = find_definitions(batch["text"])
        short, long = pc.utf8_lower(found["acronym"]), found["long_form"]
        keys = [term_keys(short), term_keys(long)] if merge_variants else [short, long]
        columns = [batch["text_id"].take(found["row"]), found["acronym"], long, *keys]
        return pa.record_batch(columns, ["text_id", "acronym", "long_form", "key", "long_key"])

    spellings = [F.min(name).alias(name) for name in ("acronym", "long_form")]
    meanings = (
        map_batches(sentences.select("text_id", "text"), definitions, _DEFINITIONS)
        .groupBy("key", "long_key")
        .agg(*spellings, F.count_distinct("text_id").alias("documents"))
    )
    if earlier is not None:
        meanings = (
            meanings.unionByName(earlier.drop("linked"))
            .groupBy("key", "long_key")
            .agg(*spellings, F.sum("documents").alias("documents"))
        )
    acronyms = (
        meanings.groupBy("key")
        .agg(F.collect_list(F.struct("acronym", "long_form", "documents", "long_key")).alias("meanings"))
        .join(_keys_written_as_acronyms(forms), "key", how="left")
    )
    return map_batches(acronyms, _with_links, ACRONYMS.schema())


def _keys_written_as_acronyms(forms: DataFrame) -> DataFrame:
    """A text that defines "SET" or "WHO" must not capture the ordinary word."""
    in_capitals = F.when(F.col("spelling").rlike(r"\p{Lu}.*\p{Lu}"), F.col("frequency")).otherwise(0)
    return (
        forms.where(F.col("words") == 1)
        .groupBy("key")
        .agg((2 * F.sum(in_capitals) > F.sum("frequency")).alias("in_capitals"))
    )


def _with_links(acronyms: pa.RecordBatch) -> pa.RecordBatch:
    rows = []
    for acronym in acronyms.to_pylist():
        documents = {meaning["long_key"]: meaning["documents"] for meaning in acronym["meanings"]}
        chosen = choose_long_form(documents) if acronym["in_capitals"] else None
        rows += [m | {"key": acronym["key"], "linked": m["long_key"] == chosen} for m in acronym["meanings"]]
    return pa.RecordBatch.from_pylist(rows)
