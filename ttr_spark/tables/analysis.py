"""The tables of trends and experiments."""

from ttr_spark.tables import columns as c
from ttr_spark.tables.definition import declare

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
    ("trend", "string", "`new`, `rising`, `fading`, or `steady` if the counts show no change"),
    (
        "growth",
        "double",
        "Its share of the recent documents over its share in the baseline; null if in neither",
    ),
    ("growth_low", "double", "Lower end of the 95% interval of `growth`"),
    ("growth_high", "double", "Upper end"),
    ("recent_documents", "bigint", "Documents that mention it in the last `trend_years` complete years"),
    ("baseline_documents", "bigint", "And in three times as many years before those"),
    ("first_year", "int", "Year of its first mention"),
    ("peak_year", "int", "The year of its surest high share"),
    ("peak_share", "double", "Its share of that year's documents"),
)
