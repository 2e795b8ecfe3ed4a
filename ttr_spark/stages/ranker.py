"""Terms to the ranker's features, samples of those for the driver, and a fitted ranker's scores."""

from dataclasses import dataclass
from functools import partial

import pyarrow as pa
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from ttr_spark.ranking.features import describe_terms
from ttr_spark.ranking.model import Ranker
from ttr_spark.stages.batches import Batches, Source, collect_arrow, map_batches, map_stream
from ttr_spark.stages.sinks import Mapped
from ttr_spark.tables import RANKER_SCORES, TERM_FEATURES, as_batch

_HEAD_SUMS = {"head_phrases": "is_phrase", "head_cued": "is_cued_phrase"}


def list_features(terms: DataFrame, context_counts: DataFrame, cue_words: list[str]) -> DataFrame:
    own = TERM_FEATURES.schema(*(name for name in TERM_FEATURES.names if name not in _HEAD_SUMS))
    described = map_batches(
        context_counts.join(terms, "term_id", how="inner"),
        partial(describe_terms, cue_words=cue_words),
        f"{own}, head string, is_phrase boolean, is_cued_phrase boolean",
    )
    sums = {name: F.count_if(flag).over(Window.partitionBy("head")) for name, flag in _HEAD_SUMS.items()}
    return described.withColumns(sums).select(*TERM_FEATURES.names)


@dataclass(frozen=True)
class SparkTerms:
    """A `TermSource`. Each call is one job."""

    features: DataFrame
    # The same rows, by the quicker way to a kernel.
    scan: Source
    size: int

    def sample(self, term_ids: list[int], last_id: int, count: int) -> pa.RecordBatch:
        is_wanted = F.col("term_id") <= last_id
        if term_ids:
            # `isin` would call the JVM once for each id.
            is_wanted |= F.expr(f"term_id IN ({', '.join(f'{term_id}L' for term_id in term_ids)})")
        order = is_wanted.desc(), (F.col("spread") + F.col("wholeness")).desc(), "term_id"
        return as_batch(collect_arrow(self.features.orderBy(*order).limit(count)))

    def best(self, ranker: Ranker, count: int) -> pa.RecordBatch:
        kernel = partial(_best, model=ranker.to_bytes(), count=count)
        best_of_each = map_stream(self.scan, kernel, f"{TERM_FEATURES.schema()}, score double")
        return as_batch(collect_arrow(best_of_each.orderBy(F.desc("score"), "term_id").limit(count)))


def score_terms(features: Source, model: bytes) -> Mapped:
    return Mapped(features, partial(_score, model=model), RANKER_SCORES.schema())


def _best(batches: Batches, model: bytes, count: int) -> Batches:
    return Ranker.from_bytes(model).best(batches, count)


def _score(batches: Batches, model: bytes) -> Batches:
    return map(Ranker.from_bytes(model).score, batches)
