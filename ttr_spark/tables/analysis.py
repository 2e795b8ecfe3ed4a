"""The tables of trends and experiments."""

from dataclasses import replace

from ttr_spark.tables import columns as c
from ttr_spark.tables.definition import declare
from ttr_spark.tables.terms import CONTEXT_COUNTS

TERM_YEARS = declare(
    "term_years",
    "one row per term and year in which it occurs; undated documents are left out",
    "term_id year",
    c.TERM_ID,
    ("year", "int", "The documents' year"),
    c.DOCUMENTS,
    ("share", "double", "Their share of that year's documents"),
    ("incomplete", "boolean", "The year's documents are not all in yet, so it is kept out of growth"),
)
TERM_TRENDS = declare(
    "term_trends",
    "one row per term that a dated document mentions; see [trends](trends.md)",
    "term_id",
    c.TERM_ID,
    ("trend", "string", "`new`, `rising`, `fading`, or `steady`; null if the corpus spans too few years"),
    (
        "growth",
        "double",
        "Its share of the recent documents over its share in the baseline; null if in neither",
    ),
    ("growth_low", "double", "Lower end of the 95% interval of `growth`"),
    ("growth_high", "double", "Upper end"),
    ("evidence", "double", "Cochran-Armitage z for a trend in its share; beyond 2 or -2 it is hardly chance"),
    ("climbing", "boolean", "Its share of the last complete year is at least that of all recent years"),
    ("recent_documents", "bigint", "Documents that mention it in the last `trend_years` complete years"),
    ("baseline_documents", "bigint", "And in three times as many years before those"),
    ("first_year", "int", "Year of its first mention"),
    ("peak_year", "int", "The year of its surest high share"),
    ("peak_share", "double", "Its share of that year's documents"),
)
EVALUATIONS = declare(
    "evaluations",
    "one row per setting and protocol that `ttr study sweep` measured",
    "",
    ("experiment", "string", "`windows` (the paper's Table 4), `sizes` (its Table 5) or `baselines`"),
    ("ranker", "string", "`knn`, `c-value` or `tf-idf`"),
    c.WINDOW,
    ("reference_terms", "int", "Size of the reference set"),
    ("draw", "int", "Seed of the balanced draw, from 1; null for the whole reference set"),
    ("neighbour_share", "double", "The paper's p; null in the column for k = 1"),
    ("k", "int", "Number of neighbours"),
    ("target", "string", "What counts as right: `technologies` or `terms`"),
    ("protocol", "string", "`held-out` or `as-published`"),
    ("n", "int", "How many of the best terms were judged"),
    ("precision", "double", "The share of them that the gold file marks as right"),
    ("unjudged", "double", "The share of them that it lacks, which count as wrong"),
)
# For five words a side, while a sweep is under way.
SWEEP_COUNTS = replace(CONTEXT_COUNTS, name="sweep_counts")
