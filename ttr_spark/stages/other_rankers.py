"""The rankers besides the learned one and k-nn regression. Each gives `term_id` and `score`."""

from collections.abc import Mapping
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ttr_spark.config.settings import Settings
from ttr_spark.stages.batches import Source
from ttr_spark.stages.knn import collect_references, neighbour_counts
from ttr_spark.stages.sinks import Mapped
from ttr_spark.stages.terms import list_parents
from ttr_spark.tables import OTHER_SCORES, as_batch
from ttr_spark.vectors.neighbours import ReferenceSet
from ttr_spark.vectors.sums import from_lists
from ttr_spark.vectors.svm import fit_svm, svm_scores

_LONGER_WEIGHT, _SHORTER_WEIGHT = 0.75, 0.1


def score_by_counts(terms: DataFrame, ranker: str, all_documents: int) -> DataFrame:
    scores = {
        "c-value": F.col("c_value"),
        "tf-idf": F.col("tf_idf"),
        "tf": F.col("frequency").cast("double"),
        "idf": F.log(F.lit(float(all_documents)) / F.col("documents")),
    }
    return terms.select("term_id", scores[ranker].alias("score"))


def score_by_combo_basic(terms: DataFrame, variants: DataFrame, max_words: int) -> DataFrame:
    """Astrakhantsev (2015): words x log(frequency), plus the terms that hold it and those that it holds."""
    parents = list_parents(variants, terms.select("term_id", "frequency"), max_words, fewest_words=1)
    longer = parents.groupBy("term_id").agg(F.count("*").alias("longer"))
    shorter = parents.groupBy(F.col("parent_id").alias("term_id")).agg(F.count("*").alias("shorter"))
    counted = terms.join(longer, "term_id", how="left").join(shorter, "term_id", how="left").fillna(0)
    # As in ATR4S, a lone word gains nothing from the phrases that hold it.
    nesting = F.when(F.col("words") > 1, _LONGER_WEIGHT * F.col("longer")).otherwise(0)
    score = F.col("words") * F.log("frequency") + nesting + _SHORTER_WEIGHT * F.col("shorter")
    return counted.select("term_id", score.alias("score"))


def score_by_vectors(vectors: Source, is_technology: Mapping[int, bool], settings: Settings) -> Mapped:
    """`knn-vote` or `svm`, on the first window."""
    in_window = pc.field("window") == settings.windows[0]
    chosen = as_batch(collect_references(vectors, is_technology).filter(in_window))
    references = from_lists(chosen, settings.dimensions)
    labels = np.array([is_technology[term_id] for term_id in chosen["term_id"].to_pylist()], bool)
    if settings.ranker == "svm":
        score = partial(svm_scores, fit_svm(references, labels))
    else:
        k = neighbour_counts(settings, len(labels))[0]
        score = partial(ReferenceSet(references).votes, is_technology=labels, k=k)

    def kernel(batch: pa.RecordBatch) -> pa.RecordBatch:
        rows = batch.filter(in_window)
        return pa.record_batch(
            {"term_id": rows["term_id"], "score": score(from_lists(rows, settings.dimensions))}
        )

    return Mapped(vectors, partial(map, kernel), OTHER_SCORES.schema())
