"""Records to documents, rejects and the paragraphs to annotate."""

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from ttr_spark.tables import DOCUMENTS, REJECTS, TABLE_PREFIX

_PARAGRAPHS_PER_PIECE = 64


def list_rejects(records: DataFrame) -> DataFrame:
    # A table's rows have no order, and their `position` is a hash.
    position = F.when(~F.col("source").startswith(TABLE_PREFIX), F.col("position"))
    return records.where(F.col("reason").isNotNull()).withColumn("position", position).select(*REJECTS.names)


def without_removed(records: DataFrame, removals: DataFrame) -> DataFrame:
    removed = removals.select(F.col("record_id").alias("removed_id"), F.col("text_id").alias("removed_text"))
    is_that_text = F.col("removed_text").isNull() | (F.col("removed_text") == F.col("text_id"))
    return records.join(removed, (F.col("record_id") == F.col("removed_id")) & is_that_text, how="left_anti")


def choose_documents(records: DataFrame) -> DataFrame:
    """One for each text. Which copy names it never depends on the order of files."""
    texts = (
        records.where(F.col("text_id").isNotNull())
        .groupBy("text_id")
        .agg(
            F.min(F.struct("record_id", "source", "title")).alias("least"),
            F.min("year").alias("year"),
            F.count("*").alias("copies"),
        )
        .select("text_id", "least.*", "year", "copies")
    )
    id_is_shared = F.count("*").over(Window.partitionBy("record_id")) > 1
    suffix = F.when(id_is_shared, F.lower(F.hex("text_id")))
    return texts.withColumn("doc_id", F.concat_ws("~", "record_id", suffix)).select(*DOCUMENTS.names)


def list_paragraphs(records: DataFrame) -> DataFrame:
    """Each text's paragraphs once, spread evenly, even if one file or one document holds most of them."""
    return (
        records.select("text_id", F.posexplode("paragraphs").alias("paragraph", "text"))
        .withColumn("piece", F.floor(F.col("paragraph") / _PARAGRAPHS_PER_PIECE))
        .repartition("text_id", "piece")
        .dropDuplicates(["text_id", "piece", "paragraph"])
        .select("text_id", "paragraph", "text")
    )
