"""Forms to the variants of terms, by one shuffle."""

from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from ttr_spark.stages.batches import Source, unchanged
from ttr_spark.stages.shuffle import aggregate
from ttr_spark.stages.sinks import Mapped
from ttr_spark.storage import Location, parquet_dataset
from ttr_spark.tables import ACRONYMS, VARIANTS, arrow_schema, as_batch
from ttr_spark.terms.variants import link_forms, name_terms
from ttr_spark.terms.vocabulary import Vocabulary


def map_variants(
    forms: Source,
    acronym_files: list[Location],
    vocabulary: Vocabulary,
    *,
    min_frequency: int,
    cased: bool,
    buckets: int,
) -> Mapped:
    def link(batch: pa.RecordBatch) -> pa.RecordBatch:
        acronyms = parquet_dataset(acronym_files, arrow_schema(ACRONYMS.schema()))
        return link_forms(
            batch, as_batch(acronyms.to_table(["key", "long_key"], pc.field("linked"))), vocabulary
        )

    name = partial(name_terms, min_frequency=min_frequency, cased=cased)
    return aggregate([(forms, link)], "term_id", unchanged, name, VARIANTS.schema(), buckets=buckets)
