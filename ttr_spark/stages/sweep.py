"""Context counts to the best terms under each of a sweep's settings, for one window."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
from pyspark.sql import Window as Partitions
from pyspark.sql import functions as F

from ttr_spark.stages.batches import Batches, collect_arrow, map_stream
from ttr_spark.stages.scans import Scan
from ttr_spark.vectors.counts import ContextCounts
from ttr_spark.vectors.index import IndexSpace
from ttr_spark.vectors.sums import sum_window
from ttr_spark.vectors.trials import BELOW, Trial, Trials
from ttr_spark.vectors.windows import Window

# Long tasks, since each gets quicker as its floors rise.
_BYTES_PER_TASK = 2**30


def find_best_terms(
    counts: Scan,
    window: Window,
    space: IndexSpace,
    references: pa.Table,
    is_technology: np.ndarray,
    trials: Sequence[Trial],
    depth: int,
) -> list[np.ndarray]:
    """For each column of `Trials.scores`, the ids of the best terms, until `depth` are no `references`."""
    own = ContextCounts.from_arrow(references)
    vectors = sum_window(own, window, space)
    scorer = Trials(vectors, is_technology, trials)
    kernel = partial(_best, window=window, space=space, trials=scorer, skipped=own.term_ids, depth=depth)
    source = replace(counts, bytes_per_task=_BYTES_PER_TASK)
    best_of_each = map_stream(source, kernel, "setting int, term_id bigint, score bigint", megabytes=32)
    place = F.row_number().over(Partitions.partitionBy("setting").orderBy(F.desc("score"), "term_id"))
    best = collect_arrow(best_of_each.withColumn("place", place).where(F.col("place") <= depth))
    settings, ids, scores = (best[name].to_numpy() for name in ("setting", "term_id", "score"))

    rankings = []
    for setting, own_scores in enumerate(scorer.scores(vectors).T):
        found = settings == setting
        merged, _ = _in_order(np.append(ids[found], own.term_ids), np.append(scores[found], own_scores))
        others = np.flatnonzero(~np.isin(merged, own.term_ids))
        rankings.append(merged[: others[-1] + 1] if len(others) == depth else merged)
    return rankings


def _best(
    batches: Batches, window: Window, space: IndexSpace, trials: Trials, skipped: np.ndarray, depth: int
) -> Iterator[pa.RecordBatch]:
    best: dict[int, tuple[np.ndarray, np.ndarray]] = {}
    floors, nothing = None, (np.empty(0, np.int64), np.empty(0, np.int64))
    for batch in batches:
        counts = ContextCounts.from_arrow(batch.filter(~np.isin(batch["term_id"].to_numpy(), skipped)))
        for setting, column in enumerate(trials.scores(sum_window(counts, window, space), floors).T):
            ids, scores = best.get(setting, nothing)
            entering = slice(None) if floors is None else column >= floors[setting]
            ids, scores = _in_order(
                np.append(ids, counts.term_ids[entering]), np.append(scores, column[entering])
            )
            best[setting] = ids[:depth], scores[:depth]
        floors = np.array([scores[-1] if len(scores) == depth else BELOW for _, scores in best.values()])
    for setting, (ids, scores) in best.items():
        yield pa.record_batch({"setting": pa.repeat(setting, len(ids)), "term_id": ids, "score": scores})


def _in_order(ids: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    order = np.lexsort((ids, -scores))
    return ids[order], scores[order]
