"""Mentions with their terms: by a look-up in each task while the variants fit there, else by a join."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ttr_spark.stages.batches import Kernel, Source, as_batch, unchanged
from ttr_spark.stages.sinks import Mapped
from ttr_spark.storage import Location, parquet_dataset
from ttr_spark.tables import VARIANTS, arrow_schema


@dataclass(frozen=True)
class TermMentions:
    """Without `variant_files`, `source` has `term_id` and `spelled_out` (0 for an acronym) already."""

    source: Source | Mapped
    variant_files: list[Location] | None = None

    def through(self, kernel: Kernel, *columns: str) -> tuple[Source, Kernel]:
        """An input for `aggregate`, whose kernel is given `term_id` and these columns."""
        is_joined = self.variant_files is None
        attach = unchanged if self.variant_files is None else _TermsByForm(self.variant_files).attach
        source, needed = self.source, [*(("term_id", "spelled_out") if is_joined else ("form_id",)), *columns]
        if not isinstance(source, Mapped):
            return source.select(*needed), lambda batch: kernel(attach(batch))
        find = source.kernel

        def from_sentences(batch: pa.RecordBatch) -> pa.RecordBatch:
            return kernel(attach(as_batch(pa.Table.from_batches(find([batch]))).select(needed)))

        return source.source, from_sentences


@dataclass
class _TermsByForm:
    files: list[Location]

    @cached_property
    def _sorted(self) -> list[np.ndarray]:
        variants = parquet_dataset(self.files, arrow_schema(VARIANTS.schema()))
        wanted = {name: pc.field(name) for name in ("form_id", "term_id")}
        rows = variants.to_table(wanted | {"spelled_out": pc.field("link") != "acronym"})
        order = np.argsort(rows["form_id"].to_numpy())
        return [column.to_numpy()[order] for column in rows.columns]

    def attach(self, mentions: pa.RecordBatch) -> pa.RecordBatch:
        form_ids, term_ids, spelled_out = self._sorted
        wanted = mentions["form_id"].dictionary_encode()
        # In order, neighbouring searches share their path through memory.
        order = np.argsort(wanted.dictionary.to_numpy())
        distinct = wanted.dictionary.to_numpy()[order]
        found = np.full(len(distinct), -1)
        if len(form_ids):
            places = np.searchsorted(form_ids, distinct).clip(max=len(form_ids) - 1)
            found[order] = np.where(form_ids[places] == distinct, places, -1)
        places = found[wanted.indices.to_numpy()]
        kept, places = mentions.drop_columns("form_id").filter(places >= 0), places[places >= 0]
        kept = kept.append_column("term_id", pa.array(term_ids[places]))
        return kept.append_column("spelled_out", pa.array(spelled_out[places].astype(np.int64)))
