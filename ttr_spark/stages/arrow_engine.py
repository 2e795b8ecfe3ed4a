"""Mentions to context counts, and those to context vectors, a batch at a time."""

from collections.abc import Callable, Sequence
from functools import partial, reduce

import pyarrow as pa
from pyspark.sql import DataFrame

from ttr_spark.stages.batches import Source, map_batches, map_stream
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


def project_counts(
    context_counts: Source,
    windows: Sequence[Window],
    space: IndexSpace,
    mapper: Callable[..., DataFrame] = map_batches,
) -> DataFrame:
    """A pass for each window, so that each file holds one window and readers can skip the others."""
    kernels = (partial(_project, window=window, space=space) for window in windows)
    by_window = (mapper(context_counts, kernel, CONTEXT_VECTORS.schema(), megabytes=4) for kernel in kernels)
    return reduce(DataFrame.union, by_window)


def _project(batch: pa.RecordBatch, window: Window, space: IndexSpace) -> pa.RecordBatch:
    vectors = sum_window(ContextCounts.from_arrow(batch), window, space)
    names = pa.repeat(window.name, batch.num_rows)
    return pa.record_batch({"term_id": batch["term_id"], "window": names, **to_lists(vectors)})
