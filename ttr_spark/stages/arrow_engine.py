"""Mentions to context counts, and those to context vectors, a batch at a time."""

from collections.abc import Sequence
from functools import partial, reduce

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ttr_spark.stages.batches import map_batches, map_stream
from ttr_spark.tables import CONTEXT_COUNTS, CONTEXT_VECTORS
from ttr_spark.vectors.counts import ContextCounts, count_contexts, merge_sorted
from ttr_spark.vectors.index import IndexSpace
from ttr_spark.vectors.sums import sum_window, to_lists
from ttr_spark.vectors.windows import Window, offset_column

_ENTRIES_PER_SHUFFLED_ROW = 512


def sum_context_counts(term_mentions: DataFrame, reach: int) -> DataFrame:
    """One shuffle. Each batch is summed before it, so a hot term sends its distinct neighbours only."""
    offsets = Window("around", reach, ordered=False).offsets

    def presum(batch: pa.RecordBatch) -> pa.RecordBatch:
        return count_contexts(batch, offsets).split(_ENTRIES_PER_SHUFFLED_ROW).to_arrow()

    contexts = term_mentions.select("term_id", *map(offset_column, offsets))
    parts = map_batches(contexts, presum, CONTEXT_COUNTS.schema(), megabytes=32)
    by_term = parts.repartition("term_id").sortWithinPartitions("term_id")
    return map_stream(by_term, merge_sorted, CONTEXT_COUNTS.schema())


def project_counts(context_counts: DataFrame, windows: Sequence[Window], space: IndexSpace) -> DataFrame:
    """A pass for each window, so that each file holds one window and readers can skip the others."""
    schema = CONTEXT_VECTORS.schema("term_id", "positions", "weights")
    by_window = (
        map_batches(context_counts, partial(_project, window=window, space=space), schema, megabytes=4)
        .withColumn("window", F.lit(window.name))
        .select(*CONTEXT_VECTORS.names)
        for window in windows
    )
    return reduce(DataFrame.union, by_window)


def _project(batch: pa.RecordBatch, window: Window, space: IndexSpace) -> pa.RecordBatch:
    vectors = sum_window(ContextCounts.from_arrow(batch), window, space)
    return pa.record_batch({"term_id": batch["term_id"], **to_lists(vectors)})
