"""Mentions with their terms: by a look-up in each task while the variants fit there, else by a join."""

from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ttr_spark.stages.batches import Kernel, Source, unchanged
from ttr_spark.stages.sinks import Mapped
from ttr_spark.storage import Location, parquet_dataset
from ttr_spark.tables import VARIANTS, arrow_schema, as_batch
from ttr_spark.vectors.counts import encode_ids


@dataclass(frozen=True)
class TermMentions:
    """Without `variant_files`, `source` has `term_id` and `spelled_out` (0 for an acronym) already."""

    source: Source | Mapped
    variant_files: list[Location] | None = None

    def through(self, kernel: Kernel, *columns: str) -> tuple[Source, Kernel]:
        """An input for `aggregate`, whose kernel is given `term_id` and these columns."""
        is_joined = self.variant_files is None
        attach = (
            unchanged
            if self.variant_files is None
            else partial(_attach_terms, files=tuple(self.variant_files))
        )
        source, needed = self.source, [*(("term_id", "spelled_out") if is_joined else ("form_id",)), *columns]
        if not isinstance(source, Mapped):
            return source.select(*needed), lambda batch: kernel(attach(batch))
        find = source.kernel

        def from_sentences(batch: pa.RecordBatch) -> pa.RecordBatch:
            return kernel(attach(as_batch(pa.Table.from_batches(find([batch]))).select(needed)))

        return source.source, from_sentences


# A file's name is never used twice. Loading for each task would take time by the square of the corpus.
@lru_cache(maxsize=1)
def _terms_by_form(files: tuple[Location, ...]) -> list[np.ndarray]:
    variants = parquet_dataset(files, arrow_schema(VARIANTS.schema()))
    wanted = {name: pc.field(name) for name in ("form_id", "term_id")}
    rows = variants.to_table(wanted | {"spelled_out": pc.field("link") != "acronym"}, use_threads=False)
    order = np.argsort(rows["form_id"].to_numpy())
    return [column.to_numpy()[order] for column in rows.columns]


def _attach_terms(mentions: pa.RecordBatch, files: tuple[Location, ...]) -> pa.RecordBatch:
    form_ids, term_ids, spelled_out = _terms_by_form(files)
    # In order, neighbouring searches share their path through memory.
    distinct, codes = encode_ids(mentions["form_id"].to_numpy())
    found = np.full(len(distinct), -1)
    if len(form_ids):
        places = np.searchsorted(form_ids, distinct).clip(max=len(form_ids) - 1)
        found = np.where(form_ids[places] == distinct, places, -1)
    places = found[codes]
    kept, places = mentions.drop_columns("form_id").filter(places >= 0), places[places >= 0]
    kept = kept.append_column("term_id", pa.array(term_ids[places]))
    return kept.append_column("spelled_out", pa.array(spelled_out[places].astype(np.int64)))
