"""Mentions to each document's terms."""

import pyarrow as pa
import pyarrow.compute as pc

from ttr_spark.stages.batches import Source
from ttr_spark.stages.shuffle import aggregate, summing
from ttr_spark.stages.sinks import Mapped
from ttr_spark.stages.term_mentions import TermMentions
from ttr_spark.tables import DOCUMENT_TERMS, arrow_schema

_SCHEMA = arrow_schema(DOCUMENT_TERMS.schema())
_sum = summing(("text_id", "term_id"), ("frequency", "spelled_out"))


def count_document_terms(mentions: TermMentions, documents: Source, buckets: int) -> Mapped:
    """The documents go through the same shuffle, as rows with no term, which saves a join."""
    inputs = [mentions.through(_count, "text_id"), (documents.select("doc_id", "text_id", "year"), _widened)]
    return aggregate(inputs, "text_id", _sum, _with_documents, DOCUMENT_TERMS.schema(), buckets=buckets)


def _count(mentions: pa.RecordBatch) -> pa.RecordBatch:
    return _widened(_sum(mentions.append_column("frequency", pa.repeat(1, mentions.num_rows))))


def _widened(rows: pa.RecordBatch) -> pa.RecordBatch:
    given = rows.schema.names
    columns = [rows[f.name] if f.name in given else pa.nulls(rows.num_rows, f.type) for f in _SCHEMA]
    return pa.record_batch(columns, schema=_SCHEMA)


def _with_documents(rows: pa.RecordBatch) -> pa.RecordBatch:
    documents, counts = rows.filter(rows["term_id"].is_null()), rows.filter(rows["term_id"].is_valid())
    places = pc.index_in(counts["text_id"], documents["text_id"])
    own = {name: documents[name].take(places) for name in ("doc_id", "year")}
    return pa.record_batch({name: counts[name] for name in _SCHEMA.names} | own)
