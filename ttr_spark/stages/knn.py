"""Context vectors to k-nn scores, against a reference set that every task holds."""

from collections.abc import Mapping, Sequence
from functools import partial, reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from scipy.sparse import csr_array

from ttr_spark.config.settings import Settings
from ttr_spark.stages.batches import Batches, as_batch, collect_arrow, frame_of, map_stream
from ttr_spark.tables import KNN_SCORES
from ttr_spark.vectors.neighbours import ReferenceSet, choose_k
from ttr_spark.vectors.sums import from_lists


def neighbour_counts(settings: Settings, references: int) -> list[int]:
    """The values of k. The first gives `knn_score`."""
    from_shares = [choose_k(references, share) for share in settings.neighbour_share]
    return list(dict.fromkeys(settings.k or from_shares or [choose_k(references)]))


def score_by_neighbours(
    vectors: DataFrame, is_technology: Mapping[int, bool], settings: Settings
) -> DataFrame:
    """`is_technology` is the reference set, by `term_id`."""
    ids = frame_of(vectors.sparkSession, pa.table({"term_id": list(is_technology)}), "term_id bigint")
    references = collect_arrow(vectors.join(F.broadcast(ids), "term_id", how="left_semi")).sort_by("term_id")

    def score_window(window: str) -> DataFrame:
        chosen = as_batch(references.filter(pc.field("window") == window))
        # PySpark broadcasts a large closure by itself, and this way works under Spark Connect too.
        kernel = partial(
            _score,
            references=from_lists(chosen, settings.dimensions),
            is_technology=np.array(
                [is_technology[term_id] for term_id in chosen["term_id"].to_pylist()], bool
            ),
            ks=neighbour_counts(settings, len(is_technology)),
        )
        in_window = vectors.where(F.col("window") == window).drop("window")
        scores = map_stream(in_window, kernel, KNN_SCORES.schema("term_id", "k", "score"), megabytes=16)
        return scores.withColumn("window", F.lit(window)).select(*KNN_SCORES.names)

    return reduce(DataFrame.union, map(score_window, settings.windows))


def _score(batches: Batches, references: csr_array, is_technology: np.ndarray, ks: Sequence[int]) -> Batches:
    reference_set = ReferenceSet(references)
    for batch in batches:
        scores = reference_set.scores(from_lists(batch, references.shape[1]), is_technology, ks)
        term_ids = np.repeat(batch["term_id"].to_numpy(), len(ks))
        yield pa.record_batch(
            {"term_id": term_ids, "k": np.tile(ks, batch.num_rows), "score": scores.ravel()}
        )
