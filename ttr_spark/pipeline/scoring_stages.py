"""The stages from labels to the ranked result. None of them reads the text."""

import json
import math
from dataclasses import asdict

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ttr_spark import tables as t
from ttr_spark.pipeline.context import Rows, Run, Stage
from ttr_spark.pipeline.request import Request
from ttr_spark.ranking.cold_start import choose_seeds
from ttr_spark.ranking.fitting import fit_ranker
from ttr_spark.stages.knn import neighbour_counts, score_by_neighbours
from ttr_spark.stages.other_rankers import score_by_combo_basic, score_by_counts, score_by_vectors
from ttr_spark.stages.ranker import SparkTerms, list_features, score_terms
from ttr_spark.stages.ranks import rank_terms
from ttr_spark.stages.reference import add_weak_labels, match_labels
from ttr_spark.terms.labelling import TECHNOLOGY
from ttr_spark.workspace.folder import Workspace

# About 200 MB as a hash table. It saves shuffling the context counts.
_MOST_BROADCAST_TERMS = 1_000_000


def scoring_stages(request: Request) -> list[Stage]:
    values = request.settings.values
    ranking = _ranker_stages(request)
    by_ranker = tuple(stage.table for stage in ranking if stage.table != t.TERM_FEATURES)
    return [
        Stage(
            t.REFERENCE_TERMS,
            (t.LABELS, t.VARIANTS, t.TERMS, t.CONTEXT_COUNTS),
            _reference,
            values("cue_words"),
        ),
        Stage(t.KNN_SCORES, (t.CONTEXT_VECTORS, t.REFERENCE_TERMS), _knn, values("k", "neighbour_share")),
        *ranking,
        Stage(
            t.SCORED_TERMS,
            (t.TERMS, t.KNN_SCORES, t.REFERENCE_TERMS, *by_ranker),
            _ranks,
            values("ranker", "threshold"),
        ),
    ]


def _ranker_stages(request: Request) -> list[Stage]:
    settings = request.settings
    if settings.ranker == "knn":
        return []
    if settings.ranker != "learned":
        reads = (t.TERMS, t.CONTEXT_VECTORS, t.REFERENCE_TERMS)
        return [
            Stage(t.OTHER_SCORES, reads, _other_scores, settings.values("ranker", "k", "neighbour_share"))
        ]
    fitting = settings.values("shortlist", "threshold") | {
        "seeds": choose_seeds(settings.technology_kinds, settings.seed_technologies, settings.seed_others),
        "encoder": request.encoder and request.encoder.fingerprint,
    }
    return [
        Stage(t.TERM_FEATURES, (t.TERMS, t.CONTEXT_COUNTS), _features, settings.values("cue_words")),
        Stage(t.RANKER, (t.TERM_FEATURES, t.REFERENCE_TERMS), _fit, fitting),
        Stage(t.RANKER_SCORES, (t.TERM_FEATURES, t.RANKER), _ranker_scores),
    ]


def _reference(run: Run) -> None:
    labels = run.workspace.read_rows(t.LABELS).to_pylist()
    given = match_labels(labels, run.read(t.VARIANTS), merge_variants=run.settings.merge_variants)
    rows = add_weak_labels(given, run.read(t.TERMS), run.scan(t.CONTEXT_COUNTS), run.settings.cue_words)
    run.workspace.write_rows(t.REFERENCE_TERMS, rows)


def reference_set(workspace: Workspace) -> dict[int, bool]:
    rows = workspace.read_rows(t.REFERENCE_TERMS).to_pylist()
    return {row["term_id"]: row["label"] == TECHNOLOGY for row in rows if row["term_id"] is not None}


def _knn(run: Run) -> Rows:
    return score_by_neighbours(run.scan(t.CONTEXT_VECTORS), reference_set(run.workspace), run.settings)


def _other_scores(run: Run) -> Rows:
    settings = run.settings
    if settings.ranker in ("knn-vote", "svm"):
        return score_by_vectors(run.scan(t.CONTEXT_VECTORS), reference_set(run.workspace), settings)
    if settings.ranker == "combo-basic":
        return score_by_combo_basic(run.read(t.TERMS), run.read(t.VARIANTS), settings.max_words)
    return score_by_counts(run.read(t.TERMS), settings.ranker, run.workspace.rows(t.DOCUMENTS))


def _features(run: Run) -> DataFrame:
    terms = run.read(t.TERMS).drop("c_value", "tf_idf")
    if run.workspace.rows(t.TERMS) <= _MOST_BROADCAST_TERMS:
        terms = F.broadcast(terms)
    return list_features(terms, run.read(t.CONTEXT_COUNTS), run.settings.cue_words)


def _fit(run: Run) -> None:
    settings = run.settings
    references = run.workspace.read_rows(t.REFERENCE_TERMS).to_pylist()
    fitted = fit_ranker(
        SparkTerms(run.read(t.TERM_FEATURES), run.scan(t.TERM_FEATURES), run.workspace.rows(t.TERM_FEATURES)),
        {
            row["term_id"]: row["label"]
            for row in references
            if row["term_id"] is not None and not row["weak"]
        },
        choose_seeds(settings.technology_kinds, settings.seed_technologies, settings.seed_others),
        run.request.encoder,
        shortlist=settings.shortlist,
        threshold=settings.threshold,
    )
    row = {"labels": fitted.labels, "chosen": json.dumps(fitted.chosen), "model": fitted.ranker.to_bytes()}
    run.workspace.write_rows(t.RANKER, [row | asdict(fitted.verdict)])


def _ranker_scores(run: Run) -> Rows:
    return score_terms(run.scan(t.TERM_FEATURES), run.workspace.read_rows(t.RANKER, "model")[0][0].as_py())


def _ranks(run: Run) -> DataFrame:
    k = neighbour_counts(run.settings, len(reference_set(run.workspace)))[0]
    is_first = (F.col("window") == run.settings.windows[0]) & (F.col("k") == k)
    knn = run.read(t.KNN_SCORES).where(is_first).select("term_id", F.col("score").alias("knn_score"))
    ranker, no_term_score = run.settings.ranker, F.lit(None).cast("double")
    terms = run.read(t.TERMS) if ranker == "knn" else run.read(t.TERMS).join(knn, "term_id", how="inner")
    if ranker == "learned":
        scores = run.read(t.RANKER_SCORES).select("term_id", "score", "term_score")
        threshold = run.workspace.read_rows(t.RANKER, "threshold")[0][0].as_py()
    else:
        own = knn.withColumn("score", F.col("knn_score")) if ranker == "knn" else run.read(t.OTHER_SCORES)
        scores = own.withColumn("term_score", no_term_score)
        # A baseline says nothing of technologies.
        usual = {"knn": k / 2, "knn-vote": (k + 1) / 2, "svm": 0.0}.get(ranker, math.inf)
        threshold = usual if run.settings.threshold is None else run.settings.threshold
    return rank_terms(
        terms,
        scores,
        run.read(t.REFERENCE_TERMS),
        threshold=threshold,
        term_count=run.workspace.rows(t.TERMS),
        run_id=run.run_id,
    )
