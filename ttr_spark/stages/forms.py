"""Mentions to forms: each lower-cased string with its counts, usual spelling and merge key."""

from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ttr_spark.stages.batches import Source
from ttr_spark.stages.shuffle import aggregate, summing
from ttr_spark.stages.sinks import Mapped
from ttr_spark.tables import FORMS
from ttr_spark.terms.keys import term_keys

_COUNTS = ("frequency", "standalone")
_sum_writings = summing(("form_id", "spelling", "tags"), _COUNTS)


def count_forms(mentions: Source, *, merge_variants: bool, buckets: int) -> Mapped:
    needed = mentions.select("form_id", "form", "spelling", "tags", "words", "standalone")
    finish = partial(_choose_writings, merge_variants=merge_variants)
    return aggregate([(needed, _count)], "form_id", _sum_writings, finish, FORMS.schema(), buckets=buckets)


def _count(mentions: pa.RecordBatch) -> pa.RecordBatch:
    counts = {
        "frequency": pa.repeat(1, mentions.num_rows),
        "standalone": mentions["standalone"].cast(pa.int64()),
    }
    return _sum_writings(pa.record_batch({name: mentions[name] for name in mentions.schema.names} | counts))


def _choose_writings(writings: pa.RecordBatch, merge_variants: bool) -> pa.RecordBatch:
    spaced = pc.binary_join_element_wise("", writings["spelling"], " ")
    capitalised_words = pc.count_substring_regex(spaced, r"[ -]\p{Lu}").fill_null(0).to_numpy()
    columns = {name: writings[name] for name in writings.schema.names} | {
        "spelling": pc.coalesce(writings["spelling"], writings["form"]),
        # Titles and headings capitalise everything, so a capital must be common to be believed.
        "weight": writings["frequency"].to_numpy() / 2.0**capitalised_words,
    }
    ordered = pa.record_batch(columns).sort_by(
        [(name, "descending") for name in ("form_id", "weight", "spelling", "tags")]
    )
    ids = ordered["form_id"].to_numpy()
    firsts = np.flatnonzero(np.append(True, ids[1:] != ids[:-1]))
    forms = ordered.drop_columns(_COUNTS).take(firsts)
    for name in _COUNTS:
        forms = forms.append_column(name, pa.array(np.add.reduceat(ordered[name].to_numpy(), firsts)))
    return forms.append_column("key", term_keys(forms["form"]) if merge_variants else forms["form"])
