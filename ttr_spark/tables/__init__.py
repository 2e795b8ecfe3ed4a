"""Each table of a workspace, once: its grain, key and columns. docs/tables.md is checked against this."""

from ttr_spark.tables.analysis import EVALUATIONS, SWEEP_COUNTS, TERM_TRENDS, TERM_YEARS
from ttr_spark.tables.corpus import (
    DOCUMENT_FACETS,
    DOCUMENTS,
    PARAGRAPHS,
    RECORDS,
    REJECTS,
    REMOVALS,
    SENTENCES,
)
from ttr_spark.tables.definition import Table as Table
from ttr_spark.tables.definition import arrow_schema as arrow_schema
from ttr_spark.tables.definition import as_batch as as_batch
from ttr_spark.tables.ranking import (
    KNN_SCORES,
    LABELS,
    OTHER_SCORES,
    RANK_HISTORY,
    RANKER,
    RANKER_SCORES,
    REFERENCE_TERMS,
    RUNS,
    SCORED_TERMS,
    TERM_FEATURES,
)
from ttr_spark.tables.terms import (
    ACRONYMS,
    CONTEXT_COUNTS,
    CONTEXT_VECTORS,
    DOCUMENT_TERMS,
    FORMS,
    INDEX_VECTORS,
    MENTIONS,
    TERMS,
    VARIANTS,
)

# Marks an input, or a `source`, as a table in Spark's catalog.
TABLE_PREFIX = "table:"

TABLES: dict[str, Table] = {
    table.name: table
    for table in (
        *(RECORDS, REJECTS, REMOVALS, DOCUMENTS, DOCUMENT_FACETS, PARAGRAPHS, SENTENCES),
        *(MENTIONS, INDEX_VECTORS, FORMS, ACRONYMS, VARIANTS, DOCUMENT_TERMS, TERMS),
        *(CONTEXT_COUNTS, CONTEXT_VECTORS, TERM_YEARS, TERM_TRENDS),
        *(LABELS, REFERENCE_TERMS, KNN_SCORES, TERM_FEATURES, RANKER, RANKER_SCORES, SCORED_TERMS),
        *(OTHER_SCORES, RANK_HISTORY, RUNS, EVALUATIONS, SWEEP_COUNTS),
    )
}
