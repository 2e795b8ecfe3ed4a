"""Mentions to context counts, and those to context vectors, a batch at a time."""

from collections.abc import Sequence
from functools import partial

import pyarrow as pa

from ttr_spark.stages.batches import Source, unchanged
from ttr_spark.stages.shuffle import aggregate
from ttr_spark.stages.sinks import Mapped
from ttr_spark.stages.term_mentions import TermMentions
from ttr_spark.tables import CONTEXT_COUNTS, CONTEXT_VECTORS
from ttr_spark.vectors.counts import ContextCounts, count_contexts, merge_counts
from ttr_spark.vectors.index import IndexSpace
from ttr_spark.vectors.sums import sum_window, to_lists
from ttr_spark.vectors.windows import Window, offset_column


def sum_context_counts(mentions: TermMentions, reach: int, buckets: int) -> Mapped:
    """One shuffle. Each batch is summed before it, so a hot term sends its distinct neighbours only."""
    offsets = Window("around", reach, ordered=False).offsets
    counted = mentions.through(
        lambda rows: count_contexts(rows, offsets).to_arrow(), *map(offset_column, offsets)
    )
    return aggregate([counted], "term_id", merge_counts, unchanged, CONTEXT_COUNTS.schema(), buckets=buckets)


def project_counts(context_counts: Source, windows: Sequence[Window], space: IndexSpace) -> list[Mapped]:
    """A pass for each window, so that each file holds one window and readers can skip the others."""
    kernels = (partial(_project, window=window, space=space) for window in windows)
    return [Mapped(context_counts, partial(map, kernel), CONTEXT_VECTORS.schema(), 4) for kernel in kernels]


def _project(batch: pa.RecordBatch, window: Window, space: IndexSpace) -> pa.RecordBatch:
    vectors = sum_window(ContextCounts.from_arrow(batch), window, space)
    names = pa.repeat(window.name, batch.num_rows)
    return pa.record_batch({"term_id": batch["term_id"], "window": names, **to_lists(vectors)})
