"""Variants to terms, with their counts, C-value and tf-idf."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from ttr_spark.tables import TERMS


def c_value(words: Column, frequency: Column, mean_parent_frequency: Column) -> Column:
    """RD-TEC equation 1, after Frantzi et al. (2000). Single words score 0."""
    return F.log2(words) * (frequency - F.coalesce(mean_parent_frequency, F.lit(0.0)))


def tf_idf(frequency: Column, documents: Column, all_documents: int) -> Column:
    return frequency * F.log(F.lit(float(all_documents)) / documents)


def count_terms(
    variants: DataFrame, document_terms: DataFrame, *, all_documents: int, max_words: int
) -> DataFrame:
    totals = variants.groupBy("term_id").agg(
        F.sum("frequency").alias("frequency"), F.sum("standalone").alias("standalone")
    )
    spread = document_terms.groupBy("term_id").agg(F.count("*").alias("documents"))
    return (
        variants.where("shown")
        .select("term_id", "term", "words", "tags")
        .join(totals, "term_id", how="inner")
        .join(spread, "term_id", how="inner")
        .join(_mean_parent_frequencies(variants, totals, max_words), "term_id", how="left")
        .withColumn("c_value", c_value(F.col("words"), F.col("frequency"), F.col("mean_parent_frequency")))
        .withColumn("tf_idf", tf_idf(F.col("frequency"), F.col("documents"), all_documents))
        .select(*TERMS.names)
    )


def _mean_parent_frequencies(variants: DataFrame, totals: DataFrame, max_words: int) -> DataFrame:
    mean = (F.sum("frequency") / F.count("*")).alias("mean_parent_frequency")
    return list_parents(variants, totals, max_words).groupBy("term_id").agg(mean)


def list_parents(variants: DataFrame, totals: DataFrame, max_words: int, fewest_words: int = 2) -> DataFrame:
    """Each `term_id` with each longer term that holds its words in a row: its `parent_id` and `frequency`."""
    parts = [
        F.when(
            (F.col("words") > length) & (F.col("words") >= start + length),
            F.xxhash64(F.array_join(F.slice("tokens", start + 1, length), " ")),
        )
        for length in range(fewest_words, max_words)
        for start in range(max_words - length + 1)
    ]
    contained = (
        variants.where(F.col("words") > fewest_words)
        .select("term_id", "words", F.split("form", " ").alias("tokens"))
        .join(totals, "term_id", how="inner")
        .select(
            F.col("term_id").alias("parent_id"),
            "frequency",
            F.explode(F.array(*parts).cast("array<bigint>")).alias("form_id"),
        )
    )
    return (
        contained.join(variants.select("form_id", "term_id"), "form_id", how="inner")
        .where(F.col("term_id") != F.col("parent_id"))
        .select("term_id", "parent_id", "frequency")
        .distinct()
    )
