"""The stages from labels to the ranked result. None of them reads the text."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ttr_spark import tables as t
from ttr_spark.pipeline.context import Run, Stage
from ttr_spark.pipeline.request import Request
from ttr_spark.stages.knn import neighbour_counts, score_by_neighbours
from ttr_spark.stages.ranks import rank_terms
from ttr_spark.stages.reference import add_weak_labels, match_labels
from ttr_spark.terms.labelling import TECHNOLOGY


def scoring_stages(request: Request) -> list[Stage]:
    values = request.settings.values
    return [
        Stage(
            t.REFERENCE_TERMS, (t.LABELS, t.VARIANTS, t.TERMS, t.MENTIONS), _reference, values("cue_words")
        ),
        Stage(t.KNN_SCORES, (t.CONTEXT_VECTORS, t.REFERENCE_TERMS), _knn, values("k", "neighbour_share")),
        Stage(t.SCORED_TERMS, (t.TERMS, t.KNN_SCORES, t.REFERENCE_TERMS), _ranks, values("ranker")),
    ]


def _reference(run: Run) -> None:
    labels = run.workspace.read_rows(t.LABELS).to_pylist()
    given = match_labels(labels, run.read(t.VARIANTS), merge_variants=run.settings.merge_variants)
    rows = add_weak_labels(given, run.read(t.TERMS), run.term_mentions(), run.settings.cue_words)
    run.workspace.write_rows(t.REFERENCE_TERMS, rows)


def _reference_set(run: Run) -> dict[int, bool]:
    rows = run.workspace.read_rows(t.REFERENCE_TERMS).to_pylist()
    return {row["term_id"]: row["label"] == TECHNOLOGY for row in rows if row["term_id"] is not None}


def _knn(run: Run) -> DataFrame:
    return score_by_neighbours(run.read(t.CONTEXT_VECTORS), _reference_set(run), run.settings)


def _ranks(run: Run) -> DataFrame:
    k = neighbour_counts(run.settings, len(_reference_set(run)))[0]
    is_first = (F.col("window") == run.settings.windows[0]) & (F.col("k") == k)
    scores = (
        run.read(t.KNN_SCORES).where(is_first).select("term_id", "score", F.col("score").alias("knn_score"))
    )
    return rank_terms(
        run.read(t.TERMS),
        scores.withColumn("term_score", F.lit(None).cast("double")),
        run.read(t.REFERENCE_TERMS),
        threshold=k / 2,
        term_count=run.workspace.rows(t.TERMS),
        run_id=run.run_id,
    )
