"""Context vectors to k-nn scores, against a reference set that every task holds."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ttr_spark.config.settings import Settings
from ttr_spark.stages.batches import Batches, Source, collect_arrow, map_batches
from ttr_spark.stages.sinks import Mapped
from ttr_spark.tables import CONTEXT_VECTORS, KNN_SCORES, Table, as_batch
from ttr_spark.vectors.neighbours import ReferenceSet, choose_k
from ttr_spark.vectors.sums import from_lists


def neighbour_counts(settings: Settings, references: int) -> list[int]:
    """The values of k. The first gives `knn_score`."""
    from_shares = [choose_k(references, share) for share in settings.neighbour_share]
    return list(dict.fromkeys(settings.k or from_shares or [choose_k(references)]))


def collect_references(rows: Source, term_ids: Iterable[int], table: Table = CONTEXT_VECTORS) -> pa.Table:
    """The rows of these terms, by id."""
    ids = pa.array(list(term_ids), pa.int64())
    chosen = map_batches(rows, lambda batch: batch.filter(pc.is_in(batch["term_id"], ids)), table.schema())
    return collect_arrow(chosen).sort_by("term_id")


def score_by_neighbours(vectors: Source, is_technology: Mapping[int, bool], settings: Settings) -> Mapped:
    """`is_technology` is the reference set, by `term_id`."""
    references = collect_references(vectors, is_technology)
    ks = neighbour_counts(settings, len(is_technology))
    # PySpark broadcasts a large closure by itself, and this way works under Spark Connect too.
    kernel = partial(_score, references=references, is_technology=is_technology, ks=ks, settings=settings)
    return Mapped(vectors, kernel, KNN_SCORES.schema(), megabytes=16)


def _score(
    batches: Batches,
    references: pa.Table,
    is_technology: Mapping[int, bool],
    ks: Sequence[int],
    settings: Settings,
) -> Batches:
    # A file holds one window, so one reference set at a time is enough.
    @lru_cache(maxsize=1)
    def reference_set(window: str) -> tuple[ReferenceSet, np.ndarray]:
        chosen = as_batch(references.filter(pc.field("window") == window))
        labels = np.array([is_technology[term_id] for term_id in chosen["term_id"].to_pylist()], bool)
        return ReferenceSet(from_lists(chosen, settings.dimensions)), labels

    for batch in batches:
        for window in batch["window"].unique().to_pylist():
            rows = batch.filter(pc.equal(batch["window"], window))
            neighbours, labels = reference_set(window)
            scores = neighbours.scores(from_lists(rows, settings.dimensions), labels, ks)
            yield pa.record_batch(
                {
                    "term_id": np.repeat(rows["term_id"].to_numpy(), len(ks)),
                    "window": pa.repeat(window, scores.size),
                    "k": np.tile(ks, rows.num_rows),
                    "score": scores.ravel(),
                }
            )
