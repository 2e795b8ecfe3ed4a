"""Mentions with their terms: by a look-up in each task while the variants fit there, else by a join."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from ttr_spark.stages.batches import Kernel, Source, as_batch, unchanged
from ttr_spark.stages.sinks import Mapped
from ttr_spark.storage import Location, parquet_dataset
from ttr_spark.tables import VARIANTS, arrow_schema


@dataclass(frozen=True)
class TermMentions:
    """`source` has `term_id` already, unless `variant_files` are given."""

    source: Source | Mapped
    variant_files: list[Location] | None = None

    def through(self, kernel: Kernel, *columns: str) -> tuple[Source, Kernel]:
        """An input for `aggregate`, whose kernel is given `term_id` and these columns."""
        source, key = self.source, "term_id" if self.variant_files is None else "form_id"
        attach = unchanged if self.variant_files is None else _TermsByForm(self.variant_files).attach
        if not isinstance(source, Mapped):
            return source.select(key, *columns), lambda batch: kernel(attach(batch))
        find = source.kernel

        def from_sentences(batch: pa.RecordBatch) -> pa.RecordBatch:
            return kernel(attach(as_batch(pa.Table.from_batches(find([batch]))).select([key, *columns])))

        return source.source, from_sentences


@dataclass
class _TermsByForm:
    files: list[Location]

    @cached_property
    def _sorted(self) -> tuple[np.ndarray, np.ndarray]:
        rows = parquet_dataset(self.files, arrow_schema(VARIANTS.schema("form_id", "term_id"))).to_table()
        order = np.argsort(rows["form_id"].to_numpy())
        return rows["form_id"].to_numpy()[order], rows["term_id"].to_numpy()[order]

    def attach(self, mentions: pa.RecordBatch) -> pa.RecordBatch:
        form_ids, term_ids = self._sorted
        wanted = mentions["form_id"].dictionary_encode()
        # In order, neighbouring searches share their path through memory.
        order = np.argsort(wanted.dictionary.to_numpy())
        distinct = wanted.dictionary.to_numpy()[order]
        found = np.full(len(distinct), -1)
        if len(form_ids):
            places = np.searchsorted(form_ids, distinct).clip(max=len(form_ids) - 1)
            found[order] = np.where(form_ids[places] == distinct, term_ids[places], -1)
        terms = found[wanted.indices.to_numpy()]
        return mentions.drop_columns("form_id").append_column("term_id", pa.array(terms)).filter(terms >= 0)
