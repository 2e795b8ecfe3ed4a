"""Sentences to the index vector of each context element."""

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame

from ttr_spark.config.settings import Settings
from ttr_spark.stages.batches import Source, map_batches
from ttr_spark.tables import INDEX_VECTORS
from ttr_spark.terms.mentions import lower_case
from ttr_spark.vectors.index import element_ids


def list_index_vectors(sentences: Source, settings: Settings) -> DataFrame:
    space = settings.space()

    def distinct_elements(batch: pa.RecordBatch) -> pa.RecordBatch:
        words = lower_case(batch[0].flatten().dictionary_encode())
        tags = batch["tags"].flatten().dictionary_encode()
        codes = words.indices.to_numpy() * np.int64(len(tags.dictionary)) + tags.indices.to_numpy()
        pairs = pa.array(codes).unique().to_numpy()
        word, tag = np.divmod(pairs, max(1, len(tags.dictionary)))
        return pa.record_batch({"word": words.dictionary.take(word), "tag": tags.dictionary.take(tag)})

    def with_vectors(batch: pa.RecordBatch) -> pa.RecordBatch:
        ids = element_ids(batch["word"].dictionary_encode(), batch["tag"].dictionary_encode())
        starts = pa.array(np.arange(len(ids) + 1) * space.nonzeros, pa.int32())
        positions, signs = (pa.ListArray.from_arrays(starts, part.ravel()) for part in space.vectors(ids))
        return pa.record_batch(
            [pa.array(ids), batch["word"], batch["tag"], positions, signs], INDEX_VECTORS.names
        )

    tagged = sentences.select(settings.context_column, "tags")
    elements = map_batches(tagged, distinct_elements, "word string, tag string", megabytes=32).distinct()
    return map_batches(elements, with_vectors, INDEX_VECTORS.schema())
