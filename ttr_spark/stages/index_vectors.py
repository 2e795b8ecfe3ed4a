"""Sentences to the index vector of each context element."""

import numpy as np
import pyarrow as pa

from ttr_spark.config.settings import Settings
from ttr_spark.stages.batches import Source
from ttr_spark.stages.shuffle import aggregate, summing
from ttr_spark.stages.sinks import Mapped
from ttr_spark.tables import INDEX_VECTORS
from ttr_spark.terms.mentions import lower_case
from ttr_spark.vectors.index import element_ids


def list_index_vectors(sentences: Source, settings: Settings, buckets: int) -> Mapped:
    space = settings.space()

    def distinct_elements(batch: pa.RecordBatch) -> pa.RecordBatch:
        words = lower_case(batch[0].flatten().dictionary_encode())
        tags = batch["tags"].flatten().dictionary_encode()
        codes = words.indices.to_numpy() * np.int64(len(tags.dictionary)) + tags.indices.to_numpy()
        pairs = pa.array(codes).unique().to_numpy()
        word, tag = np.divmod(pairs, max(1, len(tags.dictionary)))
        words = pa.DictionaryArray.from_arrays(word, words.dictionary)
        tags = pa.DictionaryArray.from_arrays(tag, tags.dictionary)
        columns = [element_ids(words, tags), words.dictionary_decode(), tags.dictionary_decode()]
        return pa.record_batch(columns, ["element_id", "word", "tag"])

    def with_vectors(batch: pa.RecordBatch) -> pa.RecordBatch:
        ids = batch["element_id"].to_numpy()
        starts = pa.array(np.arange(len(ids) + 1) * space.nonzeros, pa.int32())
        positions, signs = (pa.ListArray.from_arrays(starts, part.ravel()) for part in space.vectors(ids))
        return pa.record_batch(
            [pa.array(ids), batch["word"], batch["tag"], positions, signs], INDEX_VECTORS.names
        )

    tagged = sentences.select(settings.context_column, "tags")
    distinct = summing(("element_id", "word", "tag"))
    return aggregate(
        [(tagged, distinct_elements)],
        "element_id",
        distinct,
        with_vectors,
        INDEX_VECTORS.schema(),
        buckets=buckets,
    )
