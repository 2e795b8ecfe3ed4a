"""Context counts to the best terms under each of a sweep's settings, for one window."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import Window as Partitions
from pyspark.sql import functions as F

from ttr_spark.stages.batches import Batches, Source, map_stream
from ttr_spark.vectors.counts import ContextCounts
from ttr_spark.vectors.index import IndexSpace
from ttr_spark.vectors.sums import sum_window
from ttr_spark.vectors.trials import Trial, Trials
from ttr_spark.vectors.windows import Window

_SCHEMA = "setting int, term_id bigint, score bigint"


def find_best_terms(
    counts: Source,
    window: Window,
    space: IndexSpace,
    references: pa.Table,
    is_technology: np.ndarray,
    trials: Sequence[Trial],
    depth: int,
) -> DataFrame:
    """`references` are rows of `counts`. A `setting` numbers a column of `Trials.scores`."""
    vectors = sum_window(ContextCounts.from_arrow(references), window, space)
    kernel = partial(
        _best, window=window, space=space, trials=Trials(vectors, is_technology, trials), depth=depth
    )
    place = F.row_number().over(Partitions.partitionBy("setting").orderBy(F.desc("score"), "term_id"))
    best_of_each = map_stream(counts, kernel, _SCHEMA, megabytes=32)
    return (
        best_of_each.withColumn("place", place)
        .where(F.col("place") <= depth)
        .select("setting", "place", "term_id")
    )


def _best(
    batches: Batches, window: Window, space: IndexSpace, trials: Trials, depth: int
) -> Iterator[pa.RecordBatch]:
    best: dict[int, tuple[np.ndarray, np.ndarray]] = {}
    nothing = np.empty(0, np.int64), np.empty(0, np.int64)
    for counts in map(ContextCounts.from_arrow, batches):
        for setting, column in enumerate(trials.scores(sum_window(counts, window, space)).T):
            ids, scores = best.get(setting, nothing)
            entering = column >= scores[-1] if len(ids) == depth else slice(None)
            ids, scores = np.append(ids, counts.term_ids[entering]), np.append(scores, column[entering])
            order = np.lexsort((ids, -scores))[:depth]
            best[setting] = ids[order], scores[order]
    for setting, (ids, scores) in best.items():
        yield pa.record_batch({"setting": pa.repeat(setting, len(ids)), "term_id": ids, "score": scores})
