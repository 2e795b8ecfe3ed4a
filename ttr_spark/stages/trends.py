"""Each document's terms to terms by year, and those to trends."""

from functools import partial

import pyarrow as pa

from ttr_spark.analysis.trends import Calendar, describe_trends, describe_years
from ttr_spark.stages.batches import Source, unchanged
from ttr_spark.stages.shuffle import aggregate, summing
from ttr_spark.stages.sinks import Mapped
from ttr_spark.tables import TERM_TRENDS, TERM_YEARS

_sum = summing(("term_id", "year"), ("documents", "spelled_out"))


def count_term_years(document_terms: Source, calendar: Calendar, buckets: int) -> Mapped:
    inputs = [(document_terms.select("term_id", "year", "spelled_out"), _count)]
    finish = partial(describe_years, calendar=calendar)
    return aggregate(inputs, "term_id", _sum, finish, TERM_YEARS.schema(), buckets=buckets)


def find_trends(term_years: Source, calendar: Calendar, buckets: int) -> Mapped:
    inputs = [(term_years.select("term_id", "year", "documents"), unchanged)]
    finish = partial(describe_trends, calendar=calendar)
    return aggregate(inputs, "term_id", unchanged, finish, TERM_TRENDS.schema(), buckets=buckets)


def _count(rows: pa.RecordBatch) -> pa.RecordBatch:
    dated = rows.filter(rows["year"].is_valid())
    return _sum(dated.append_column("documents", pa.repeat(1, dated.num_rows)))
