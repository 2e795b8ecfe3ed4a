"""Which texts are one document. The answer never depends on the order of files."""

from collections.abc import Sequence

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

# A DOI that more texts carry is a volume's, or a placeholder.
_MOST_TEXTS_PER_DOI = 10


def link_texts(records: DataFrame, kinds: Sequence[str]) -> DataFrame | None:
    """For each `text_id` that is linked to another, however indirectly: their `group`, and its `kinds`."""
    kind = F.substring_index("link", ":", 1)
    links = records.select("text_id", F.explode("links").alias("link")).where(kind.isin(*kinds))
    edges = (
        links.groupBy("link")
        .agg(F.collect_set("text_id").alias("texts"))
        .where((F.size("texts") > 1) & ((kind != "doi") | (F.size("texts") <= _MOST_TEXTS_PER_DOI)))
        .select(F.explode("texts").alias("text_id"), F.array_min("texts").alias("other"), kind.alias("kind"))
    )
    if edges.isEmpty():
        return None
    edges = edges.localCheckpoint()
    kinds_by_text = edges.groupBy("text_id").agg(F.collect_set("kind").alias("kinds"))
    return _components(edges.select("text_id", "other")).join(kinds_by_text, "text_id", how="inner")


def _components(edges: DataFrame) -> DataFrame:
    """Each round links every text, and all its neighbours, to the least among them, which halves a chain.

    This is Hash-to-Min's idea (Rastogi et al., 2013). It ends when each text is linked to one other only.
    """
    while True:
        both_ways = edges.union(edges.select("other", "text_id"))
        least = both_ways.groupBy("text_id").agg(F.least(F.min("other"), "text_id").alias("group"))
        joined = both_ways.join(least, "text_id", how="inner")
        edges = joined.select(F.col("other").alias("text_id"), F.col("group").alias("other"))
        edges = edges.distinct().localCheckpoint()
        if edges.groupBy("text_id").count().where(F.col("count") > 1).isEmpty():
            return edges.withColumnRenamed("other", "group")
