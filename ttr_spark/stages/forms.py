"""Mentions to forms: each lower-cased string with its counts, usual spelling and merge key."""

import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from ttr_spark.stages.batches import map_batches
from ttr_spark.tables import FORMS
from ttr_spark.terms.keys import term_keys


def count_forms(mentions: DataFrame, *, merge_variants: bool) -> DataFrame:
    writings = mentions.groupBy("form_id", "form", "spelling", "tags", "words").agg(
        F.count("*").alias("frequency"), F.count_if("standalone").alias("standalone")
    )
    spelling = F.coalesce("spelling", "form")
    # Titles and headings capitalise everything, so a capital must be common to be believed.
    weight = F.col("frequency") / F.pow(2, _capitalised_words(F.col("spelling")))
    usual = F.max(F.struct(weight, spelling.alias("spelling"), "tags", "words", "form"))
    forms = (
        writings.groupBy("form_id")
        .agg(
            usual.alias("usual"),
            F.sum("frequency").alias("frequency"),
            F.sum("standalone").alias("standalone"),
        )
        .select(
            "form_id", "usual.form", "usual.spelling", "usual.tags", "usual.words", "frequency", "standalone"
        )
    )
    if not merge_variants:
        return forms.withColumn("key", F.col("form")).select(*FORMS.names)

    def with_keys(batch: pa.RecordBatch) -> pa.RecordBatch:
        return batch.append_column("key", term_keys(batch["form"]))

    return map_batches(forms, with_keys, FORMS.schema())


def _capitalised_words(spelling: Column) -> Column:
    return F.coalesce(F.regexp_count(spelling, F.lit(r"(?<![^ -])\p{Lu}")), F.lit(0))
