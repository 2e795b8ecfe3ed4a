"""The default annotator: ttr_spark.text, run on Arrow batches."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ttr_spark.annotators import SENTENCE_SCHEMA, Jars
from ttr_spark.errors import TtrError
from ttr_spark.text.annotator import TextAnnotator, read_model, shipped_model

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

# Raise this when ttr_spark.text gives other sentences, tokens, tags or lemmas from the same model.
ALGORITHM_VERSION = 1
# Spark 3.5 limits a batch's rows but not its bytes, and the tagger's memory grows with the text.
MAX_BYTES_PER_CALL = 1_500_000

_SENTENCE_COLUMNS = ("sentence", "char_start", "text", "tokens", "tags", "lemmas", "offsets")


class BuiltinAnnotator:
    """Executors read the shipped model from the package; a user's model travels in the closure."""

    jars: Jars = "none"

    def __init__(self, model: bytes | None = None) -> None:
        self._model = model

    @classmethod
    def from_folder(cls, folder: str) -> BuiltinAnnotator:
        path = Path(folder).expanduser()
        if not path.is_dir():
            raise TtrError(
                f"The model {folder} is not a local folder. Give a folder that `ttr train-tagger` wrote, "
                "or no model to use the shipped English one."
            )
        if (path / "metadata").is_dir():
            raise TtrError(f"{folder} holds a Spark model. Use it with `--set annotator=spark-nlp`.")
        return cls(read_model(path))

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(self._model or shipped_model()).hexdigest()
        return f"builtin-{ALGORITHM_VERSION}-{digest[:32]}"

    @property
    def kernel(self) -> Callable[[Iterable[pa.RecordBatch]], Iterator[pa.RecordBatch]]:
        """What `annotate` does to each task's batches."""
        return partial(annotate_batches, model=self._model)

    def annotate(self, paragraphs: DataFrame) -> DataFrame:
        from ttr_spark.stages.batches import on_same_version

        rows = paragraphs.select("text_id", "paragraph", "text")
        return rows.mapInArrow(on_same_version(self.kernel), SENTENCE_SCHEMA)


def annotate_batches(batches: Iterable[pa.RecordBatch], model: bytes | None) -> Iterator[pa.RecordBatch]:
    annotator = TextAnnotator(model)
    for batch in batches:
        for paragraphs in bounded_slices(batch, MAX_BYTES_PER_CALL):
            sentences = annotator.annotate(paragraphs["text"])
            rows = sentences["row"]
            yield pa.RecordBatch.from_pydict(
                {
                    "text_id": paragraphs["text_id"].take(rows).cast(pa.int64()),
                    "paragraph": paragraphs["paragraph"].take(rows).cast(pa.int32()),
                    **{name: sentences[name] for name in _SENTENCE_COLUMNS},
                }
            )


def bounded_slices(batch: pa.RecordBatch, max_bytes: int) -> Iterator[pa.RecordBatch]:
    """Consecutive slices with at most `max_bytes` of text; a longer paragraph goes alone."""
    ends = np.cumsum(pc.binary_length(batch["text"]).fill_null(0).to_numpy(), dtype=np.int64)
    start = 0
    while start < batch.num_rows:
        limit = max_bytes + (ends[start - 1] if start else 0)
        stop = max(start + 1, int(np.searchsorted(ends, limit, side="right")))
        yield batch.slice(start, stop - start)
        start = stop
