"""Records to documents, rejects and facets."""

from collections.abc import Mapping, Sequence

import pyarrow as pa
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from ttr_spark.formats.files import OTHER_LANGUAGE, other_language_detail
from ttr_spark.stages.batches import frame_of
from ttr_spark.stages.duplicates import link_texts
from ttr_spark.tables import DOCUMENT_FACETS, DOCUMENTS, REJECTS, TABLE_PREFIX


def is_foreign(language: str | None) -> Column:
    return F.coalesce(F.col("language") != F.lit(language).cast("string"), F.lit(False))


def list_rejects(records: DataFrame, language: str | None) -> DataFrame:
    detail = F.format_string(other_language_detail("%s", "%s", language), "record_id", "language")
    columns = {
        # A table's rows have no order, and their `position` is a hash.
        "position": F.when(~F.col("source").startswith(TABLE_PREFIX), F.col("position")),
        "reason": F.coalesce("reason", F.lit(OTHER_LANGUAGE)),
        "detail": F.coalesce("detail", detail),
    }
    rejected = records.where(F.col("reason").isNotNull() | is_foreign(language))
    return rejected.withColumns(columns).select(*REJECTS.names)


def without_removed(records: DataFrame, removals: DataFrame) -> DataFrame:
    removed = removals.select(F.col("record_id").alias("removed_id"), F.col("text_id").alias("removed_text"))
    is_that_text = F.col("removed_text").isNull() | (F.col("removed_text") == F.col("text_id"))
    return records.join(removed, (F.col("record_id") == F.col("removed_id")) & is_that_text, how="left_anti")


def choose_documents(records: DataFrame, language: str | None, duplicates_by: Sequence[str]) -> DataFrame:
    """Of its copies, a document has the longest text, the earliest year and all facets."""
    usable = records.where(F.col("text_id").isNotNull() & ~is_foreign(language))
    if duplicates_by and (groups := link_texts(usable, duplicates_by)) is not None:
        usable = usable.join(groups, "text_id", how="left")
    else:
        usable = usable.withColumns({"group": F.col("text_id"), "kinds": F.array().cast("array<string>")})
    best = F.struct((-F.col("characters")).alias("shortness"), "record_id", "text_id", "source", "title")
    documents = (
        usable.fillna({"characters": 0})
        .groupBy(F.coalesce("group", "text_id"))
        .agg(
            F.min(best).alias("best"),
            F.min("year").alias("year"),
            F.count("*").alias("copies"),
            F.min("doi").alias("doi"),
            F.array_sort(F.collect_set("record_id")).alias("record_ids"),
            _all_of("kinds").alias("merged_by"),
            _all_of("facets").alias("facets"),
        )
        .select("best.*", "year", "copies", "doi", "record_ids", "merged_by", "facets")
    )
    id_is_shared = F.count("*").over(Window.partitionBy("record_id")) > 1
    suffix = F.when(id_is_shared, F.lower(F.hex("text_id")))
    return documents.withColumn("doc_id", F.concat_ws("~", "record_id", suffix)).select(*DOCUMENTS.names)


def sample_documents(documents: DataFrame, count: int) -> DataFrame:
    """Ids are hashes, so the least are a random draw that a larger one contains."""
    return documents.orderBy("text_id").limit(count)


def list_document_facets(documents: DataFrame, preferred_names: Mapping[str, str]) -> DataFrame:
    """`preferred_names` goes by lower-cased variants. An empty one drops the name."""
    parts = F.split("entry", ":", 2)
    facets = documents.select("doc_id", F.explode("facets").alias("entry")).select(
        "doc_id", parts[0].alias("facet"), parts[1].alias("value")
    )
    if preferred_names:
        rows = pa.table({"variant": list(preferred_names), "preferred": list(preferred_names.values())})
        names = F.broadcast(frame_of(documents.sparkSession, rows, "variant string, preferred string"))
        facets = facets.join(names, F.lower("value") == F.col("variant"), how="left")
        facets = facets.withColumn("value", F.coalesce("preferred", "value")).where(F.col("value") != "")
    facets = facets.withColumn("key", F.lower("value"))
    spellings = (
        facets.groupBy("facet", "key", "value")
        .count()
        .groupBy("facet", "key")
        .agg(F.max(F.struct("count", "value"))["value"].alias("value"))
    )
    named = facets.select("doc_id", "facet", "key").distinct().join(spellings, ["facet", "key"], how="inner")
    return named.select(*DOCUMENT_FACETS.names)


def _all_of(lists: str) -> Column:
    return F.array_sort(F.array_distinct(F.flatten(F.collect_set(lists))))
