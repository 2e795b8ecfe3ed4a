"""Trends as of any year, and among the documents of some organisations, countries or classes."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ttr_spark.analysis.trends import TRENDS, Calendar, describe_trends
from ttr_spark.config.loading import check_settings
from ttr_spark.errors import TtrError
from ttr_spark.formats.countries import country_name
from ttr_spark.formats.facets import FACETS
from ttr_spark.query.files import check_top
from ttr_spark.query.lookup import TermLookup, id_list
from ttr_spark.query.reader import WorkspaceReader
from ttr_spark.tables import as_batch

_SPELLINGS = {"organization": "organisation"}
_RANK_DAMPING = 20
_COLUMNS = (
    *("term", "trend", "growth", "growth_low", "growth_high", "recent_documents", "baseline_documents"),
    *("first_year", "peak_year", "evidence", "climbing", "rank", "term_id"),
)


def read_calendar(reader: WorkspaceReader) -> Calendar:
    settings = check_settings(reader.manifest.settings)
    return Calendar.of(_by_year(reader, "true", [])[0], settings.incomplete_years, settings.trend_years)


def list_trends(
    reader: WorkspaceReader,
    *,
    terms: Sequence[str] = (),
    top: int | None = None,
    as_of: int | None = None,
    where: Sequence[str] = (),
    trend: str | None = None,
    all_terms: bool = False,
    notify: Callable[[str], None],
) -> pa.Table:
    check_top(top)
    if trend not in (None, *TRENDS):
        raise TtrError(f"There is no trend {trend!r}. Choose one of: {', '.join(TRENDS)}.")
    condition, parameters = _facet_condition(reader, where)
    documents, undated = _by_year(reader, condition, parameters)
    if where and not (documents or undated):
        raise TtrError(f"No document fits all of: {'; '.join(where)}. Leave one out.")
    calendar = read_calendar(reader).within(documents, as_of)
    if not calendar.documents:
        if documents:
            raise TtrError(f"No document is as old as {as_of}. The first is of {min(documents)}.")
        raise TtrError("The documents have no years. Name the column with --set year_column=NAME.")
    notify(describe_calendar(calendar, undated))

    wanted = (
        f"term_id IN ({id_list(TermLookup(reader).term_ids(terms))})"
        if terms
        else "true"
        if all_terms
        else "is_technology"
    )
    source = (
        f"(SELECT term_id, year, count(*) AS documents FROM document_terms WHERE {condition} GROUP BY ALL)"
    )
    source = f"(FROM {source} SEMI JOIN term_years USING (term_id, year))"
    counts = reader.table(
        f"""SELECT term_id, year, y.documents FROM {source if where else "term_years"} y
            SEMI JOIN (FROM scored_terms WHERE {wanted}) USING (term_id) WHERE year <= ?""",
        [*parameters, max(calendar.documents)],
    )
    names = reader.table(f"SELECT term_id, term, rank FROM scored_terms WHERE {wanted}")
    rows = pa.table(describe_trends(as_batch(counts), calendar)).join(names, "term_id", join_type="inner")
    rows = rows.filter(pc.field("trend") == trend) if trend else rows
    return rows.take(trend_order(rows)).select(_COLUMNS)[:top]


def describe_calendar(calendar: Calendar, undated: int) -> str:
    def span(years: range) -> str:
        name = f"{years[0]}-{years[-1]}" if len(years) > 1 else str(years[0])
        return f"{name} ({calendar.total(years):,} documents)"

    late = [str(year) for year in sorted(calendar.documents) if year > calendar.last_complete]
    sentences = [
        f"Growth is a term's share of {span(calendar.recent)} over its share of {span(calendar.baseline)}."
        if calendar.can_compare
        else "There are too few complete years with documents to measure growth.",
        f"Left out as incomplete: {', '.join(late)}." if late else "",
        f"Left out as undated: {undated:,} document(s)." if undated else "",
    ]
    return " ".join(filter(None, sentences))


def trend_order(rows: pa.Table) -> pa.Array:
    """New and rising that still climb, those that do not, and fading, each by evidence; then steady."""
    is_up, is_down = pc.is_in(rows["trend"], pa.array(["new", "rising"])), pc.equal(rows["trend"], "fading")
    # Everyday words have the most evidence, and are the least sure to be technologies.
    weight = pc.divide(rows["evidence"], pc.ln(pc.add(rows["rank"], _RANK_DAMPING)))
    keys = {
        "group": pc.if_else(is_up, pc.if_else(rows["climbing"], 0, 1), pc.if_else(is_down, 2, 3)),
        "doubt": pc.if_else(is_up, pc.negate(weight), pc.if_else(is_down, weight, 0.0)),
        "rank": rows["rank"],
    }
    return pc.sort_indices(pa.table(keys), [(name, "ascending") for name in keys])


def _by_year(
    reader: WorkspaceReader, condition: str, parameters: Sequence[Any]
) -> tuple[dict[int, int], int]:
    """The documents of each year, and those with none."""
    rows = reader.rows(
        f"SELECT year, count(*) AS n FROM documents WHERE {condition} GROUP BY year", parameters
    )
    counts = {row["year"]: row["n"] for row in rows}
    undated = counts.pop(None, 0)
    return counts, undated


def _facet_condition(reader: WorkspaceReader, where: Sequence[str]) -> tuple[str, list[Any]]:
    """Any value of one facet, and all facets."""
    values: dict[str, list[str]] = defaultdict(list)
    for clause in where:
        facet, _, pattern = (part.strip() for part in clause.partition("="))
        facet = _SPELLINGS.get(facet.lower(), facet.lower())
        if facet not in FACETS or not pattern:
            raise TtrError(f"--where takes FACET=NAME, not {clause!r}. The facets are: {', '.join(FACETS)}.")
        values[facet] += _matching_values(reader, facet, pattern)
    test = "doc_id IN (SELECT doc_id FROM document_facets WHERE facet = ? AND value IN (SELECT unnest(?)))"
    return " AND ".join([test] * len(values)) or "true", [part for item in values.items() for part in item]


def _matching_values(reader: WorkspaceReader, facet: str, pattern: str) -> list[str]:
    query = "SELECT value FROM document_facets WHERE facet = ? GROUP BY value ORDER BY count(*) DESC, value"
    known = reader.table(query, [facet])["value"]
    if not len(known):
        raise TtrError(
            f"No document has a {facet}. Name the column with --set {facet}_column=NAME, and run again."
        )
    name = (facet == "country" and country_name(pattern)) or pattern
    like = re.sub(r"[\\%_]", r"\\\g<0>", name).replace("*", "%")
    if found := known.filter(pc.match_like(known, like, ignore_case=True)).to_pylist():
        return found
    containing = known.filter(pc.match_like(known, f"%{like}%", ignore_case=True))[:5].to_pylist()
    near = containing or get_close_matches(pattern, known[:10_000].to_pylist(), 5) or known[:5].to_pylist()
    raise TtrError(f"No document has the {facet} {pattern!r}. Use * for any text, or try: {'; '.join(near)}.")
