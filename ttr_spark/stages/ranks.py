"""Scores to the ranked result."""

from itertools import accumulate

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from ttr_spark.tables import SCORED_TERMS
from ttr_spark.terms.labelling import TECHNOLOGY

_SAMPLES_PER_BUCKET = 100
_MOST_BUCKETS = 2000


def rank_terms(
    terms: DataFrame,
    scores: DataFrame,
    reference_terms: DataFrame,
    *,
    threshold: float,
    term_count: int,
    run_id: int,
) -> DataFrame:
    """`scores` has `term_id` and the score columns of `scored_terms`."""
    labels = reference_terms.where(~F.col("weak")).select("term_id", "label")
    scored = terms.join(scores, "term_id", how="inner").join(F.broadcast(labels), "term_id", how="left")
    ranked = with_ranks(scored, scores, term_count)
    is_technology = F.coalesce(F.col("label") == TECHNOLOGY, F.col("score") >= threshold)
    added = {"is_technology": is_technology, "run_id": F.lit(run_id).cast("bigint")}
    return ranked.withColumns(added).select(*SCORED_TERMS.names)


def with_ranks(rows: DataFrame, scores: DataFrame, count: int, rows_per_bucket: int = 500_000) -> DataFrame:
    """Ranks by score, then `term_id`, within ranges of both, so that no task sorts everything.

    `scores` holds the same `term_id` and `score` as `rows`, and is cheaper to read again.
    """
    order = F.struct((-F.col("score")).alias("cost"), "term_id")
    bucket: Column = F.lit(0)
    offsets = [0]
    if count > rows_per_bucket:
        every = max(1, max(rows_per_bucket, count // _MOST_BUCKETS) // _SAMPLES_PER_BUCKET)
        sample = sorted(
            scores.where(F.col("term_id") % every == 0).select(order.alias("o")).select("o.*").collect()
        )
        bounds = [
            F.struct(F.lit(cost).alias("cost"), F.lit(term_id).cast("bigint").alias("term_id"))
            for cost, term_id in sample[:: min(_SAMPLES_PER_BUCKET, rows_per_bucket)]
        ]
        if bounds:
            bucket = F.size(F.filter(F.array(*bounds), lambda bound: bound <= order))
            sizes = {row[0]: row[1] for row in scores.groupBy(bucket).count().collect()}
            offsets = [0, *accumulate(sizes.get(number, 0) for number in range(len(bounds)))]
    offset = F.array(*(F.lit(before).cast("bigint") for before in offsets))[F.col("bucket")]
    place = F.row_number().over(Window.partitionBy("bucket").orderBy(F.desc("score"), "term_id"))
    return rows.withColumn("bucket", bucket).withColumn("rank", offset + place).drop("bucket")
